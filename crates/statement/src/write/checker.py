"""Decides whether an output is right. Complete check_case, which is called once for each case of the input."""

import re
import sys
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    """Gives the verdict "wrong answer"."""
    print(reason, file=sys.stderr)
    sys.exit(1)


class Reader:
    """Reads a file word by word. A missing or malformed word is a wrong answer, if the program printed the file."""

    def __init__(self, path: str, is_programs: bool = False) -> None:
        self.is_programs = is_programs
        with open(path, errors="replace") as file:
            self.text = file.read()
        self.place = 0

    def take(self, pattern: str, what: str) -> str:
        found = re.compile(rf"\s*({pattern})(?!\S)").match(self.text, self.place)
        if not found:
            rest = self.next_line()[:40]
            reason = f"expected {what}, found {rest!r}" if rest else f"expected {what}, but the file ends"
            if not self.is_programs:
                raise ValueError(reason)
            reject(reason)
        self.place = found.end()
        return found[1]

    def word(self) -> str:
        return self.take(r"\S+", "a word")

    def line(self) -> str:
        return self.take(r"\S.*", "a line").rstrip()

    def number(self) -> int:
        return int(self.take(r"-?\d+", "a whole number"))

    def decimal(self) -> float:
        return float(self.take(r"-?\d+\.?\d*(?:[eE][-+]?\d+)?", "a number"))

    def next_line(self) -> str:
        """What line() would take, without taking it. It is empty at the end of the file."""
        found = re.compile(r"\s*(.*)").match(self.text, self.place)
        return found[1].rstrip() if found else ""


def check_case(given: Reader, output: Reader, answer: Reader) -> None:
    # READ

    # Read what the program printed from `output`, and call reject("why") if that is wrong.
    # `answer` has what the reference printed, such as the best value or whether there is a solution.
    raise NotImplementedError("this checker is only a template: fill in its function check_case")


def main() -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    given, output, answer = Reader(sys.argv[1]), Reader(sys.argv[2], is_programs=True), Reader(sys.argv[3])
    check_case(given, output, answer)
    if output.next_line():
        reject("the output goes on after the last case")


main()
