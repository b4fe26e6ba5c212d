"""The shell loop's generator: `generate.py PROBLEM SEED` prints small cases, as a contestant would write it."""

import sys
from random import choice, randint, seed


def numbers(count: int, most: int) -> str:
    return " ".join(str(randint(1, most)) for _ in range(count))


def lines(count: int, most: int) -> str:
    return "\n".join(numbers(2, most) for _ in range(count))


def case(problem: str) -> str:
    n = randint(1, 6)
    longer = randint(2, 8)
    if problem == "deadlines":
        return f"{n}\n{lines(n, 10)}"
    if problem in ("piles", "ends"):
        return f"{longer}\n{numbers(longer, 10)}"
    if problem == "coins":
        a = randint(2, 10)
        return f"{a} {randint(a, 10)} {randint(1, 100)}"
    if problem == "joined":
        return f"{n}\n{numbers(n, 200)}"
    if problem == "palindromes":
        return f"{n + 4}\n" + "".join(choice("ab") for _ in range(n + 4))
    if problem == "bits":
        low = randint(0, 30)
        return f"{low} {randint(low + 1, 31)}"
    if problem == "tour":
        return f"{n}\n{lines(n, 10)}"
    if problem == "guards":
        return f"{longer}\n" + "\n".join(f"{randint(1, v - 1)} {v}" for v in range(2, longer + 1))
    if problem == "multiples":
        return f"{randint(1, 100)} {numbers(3, 10)}"
    if problem == "turns":
        width = randint(1, 6)
        return f"{n} {width}\n" + "\n".join("".join(choice("...#") for _ in range(width)) for _ in range(n))
    return f"{longer} {randint(0, 5)}\n{numbers(longer, 10)}"


problem = sys.argv[1]
seed(sys.argv[2])
if problem in ("deadlines", "piles", "coins", "joined", "palindromes", "bits"):
    print(100, *(case(problem) for _ in range(100)), sep="\n")
else:
    print(case(problem))
