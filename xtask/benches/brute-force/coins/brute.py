"""Tries every number of each large coin."""


def solve() -> int:
    a, b, amount = map(int, input().split())
    best = amount
    for of_b in range(amount // b + 1):
        for of_a in range((amount - of_b * b) // a + 1):
            best = min(best, of_a + of_b + amount - of_a * a - of_b * b)
    return best


for _ in range(int(input())):
    print(solve())
