"""Tries every order of the points."""

from itertools import permutations


def solve() -> int:
    points = [tuple(map(int, input().split())) for _ in range(int(input()))]
    return min(
        sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in zip(order, order[1:])) for order in permutations(points)
    )


print(solve())
