"""Tries every order of the jobs."""

from itertools import permutations


def solve() -> int:
    jobs = [tuple(map(int, input().split())) for _ in range(int(input()))]
    best = 0
    for order in permutations(jobs):
        now = done = 0
        for length, deadline in order:
            if now + length <= deadline:
                now += length
                done += 1
        best = max(best, done)
    return best


for _ in range(int(input())):
    print(solve())
