"""Plays every game to its end."""


def lead(row: list[int]) -> int:
    return max(row[0] - lead(row[1:]), row[-1] - lead(row[:-1])) if row else 0


def solve() -> int:
    input()
    return lead(list(map(int, input().split())))


print(solve())
