"""Tries every subsequence."""


def solve() -> int:
    n, k = map(int, input().split())
    numbers = list(map(int, input().split()))
    chains = ([numbers[i] for i in range(n) if mask >> i & 1] for mask in range(1 << n))
    return max(len(chain) for chain in chains if all(abs(a - b) <= k for a, b in zip(chain, chain[1:])))


print(solve())
