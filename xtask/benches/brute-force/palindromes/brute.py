"""Tries every first piece, and recurses on the rest."""


def fewest(word: str) -> int:
    ends = (end for end in range(1, len(word) + 1) if word[:end] == word[:end][::-1])
    return min((1 + fewest(word[end:]) for end in ends), default=0)


def solve() -> int:
    input()
    return fewest(input().strip())


for _ in range(int(input())):
    print(solve())
