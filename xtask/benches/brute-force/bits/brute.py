"""Tries every pair."""


def solve() -> int:
    low, high = map(int, input().split())
    return max(x & y for y in range(low, high + 1) for x in range(low, y))


for _ in range(int(input())):
    print(solve())
