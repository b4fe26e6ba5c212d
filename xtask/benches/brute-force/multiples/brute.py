"""Counts up to n."""


def solve() -> int:
    n, a, b, c = map(int, input().split())
    return sum(x % a == 0 or x % b == 0 or x % c == 0 for x in range(1, n + 1))


print(solve())
