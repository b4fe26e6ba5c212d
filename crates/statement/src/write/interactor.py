"""Talks with a solution, and judges it. Complete play_case, which main calls to play one case."""

import sys
from typing import NoReturn, Optional

# The most queries that the statement allows in one case, or None for no limit.
QUERY_LIMIT: Optional[int] = None


def reject(reason: str) -> NoReturn:
    """Gives the verdict "wrong answer"."""
    print(reason, file=sys.stderr)
    sys.exit(1)


def unfinished() -> NoReturn:
    """Exit status 3 says that the interactor has failed, and not the solution."""
    print(f"nothing was tested, since the interactor is only a template. Fill in play_case in {sys.argv[0]}", file=sys.stderr)
    sys.exit(3)


def send(*values: object) -> None:
    """Sends one line to the solution."""
    print(*values, flush=True)


def receive() -> list[str]:
    """The words of the solution's next line."""
    while line := sys.stdin.buffer.readline():
        if words := line.decode(errors="replace").split():
            return words
    reject("the solution has ended too early")


def number(word: str, least: int, most: int) -> int:
    """A word of the solution's, which must be a number in this range."""
    if len(word) > 100 or not word.removeprefix("-").isdecimal() or not least <= int(word) <= most:
        reject(f"expected a number from {least} to {most}, found {word[:40]!r}")
    return int(word)


class Queries:
    """Counts the queries of one case."""

    def __init__(self, limit: Optional[int]) -> None:
        self.limit = limit
        self.count = 0

    def add(self) -> None:
        self.count += 1
        if self.limit is not None and self.count > self.limit:
            reject(f"more than {self.limit} queries")


class Reader:
    """Reads the hidden input, which is known to be valid."""

    def __init__(self, path: str) -> None:
        with open(path) as file:
            self.lines = [line.split()[::-1] for line in file if line.strip()][::-1]

    def word(self) -> str:
        word = self.lines[-1].pop()
        if not self.lines[-1]:
            self.lines.pop()
        return word

    def number(self) -> int:
        return int(self.word())

    def decimal(self) -> float:
        return float(self.word())

    def line(self) -> str:
        return " ".join(self.lines.pop()[::-1])

    def next_line(self) -> str:
        return " ".join(self.lines[-1][::-1]) if self.lines else ""


def play_case(given: Reader) -> None:
    # READ
    queries = Queries(QUERY_LIMIT)  # Check QUERY_LIMIT above. A limit such as 2 * n goes here instead.

    # Call send(...) with what the solution reads first. Then fill in the two branches.
    unfinished()  # Delete this line when play_case is complete.
    while True:
        words = receive()
        if words[0] == "!":  # Change "!" if the statement starts the final answer with another word.
            # Call reject("why") unless the rest of `words` is the right answer.
            return
        queries.add()
        # Call send(...) with the reply to this query.


def main() -> None:
    given = Reader(sys.argv[1])
    play_case(given)


main()
