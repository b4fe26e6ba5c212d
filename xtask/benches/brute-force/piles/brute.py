"""Tries every subset as the first pile."""


def solve() -> int:
    n = int(input())
    weights = list(map(int, input().split()))
    piles = (sum(weights[i] for i in range(n) if mask >> i & 1) for mask in range(1 << n))
    return min(abs(sum(weights) - 2 * pile) for pile in piles)


for _ in range(int(input())):
    print(solve())
