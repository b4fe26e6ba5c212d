"""Tries every walk."""


def solve() -> int:
    h, w = map(int, input().split())
    rows = [input().strip() for _ in range(h)]

    def fewest(row: int, column: int, heading: str) -> int:
        if row == h or column == w or rows[row][column] == "#":
            return 10**9
        if (row, column) == (h - 1, w - 1):
            return 0
        return min(fewest(row + 1, column, "D") + (heading == "R"), fewest(row, column + 1, "R") + (heading == "D"))

    turns = fewest(0, 0, "")
    return turns if turns < 10**9 else -1


print(solve())
