"""Tries every order of the numbers."""

from itertools import permutations


def solve() -> int:
    input()
    return int(max("".join(order) for order in permutations(input().split()))) % (10**9 + 7)


for _ in range(int(input())):
    print(solve())
