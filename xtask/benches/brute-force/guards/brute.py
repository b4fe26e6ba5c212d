"""Tries every subset of the vertices."""


def solve() -> int:
    n = int(input())
    edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
    covers = (mask for mask in range(0, 2 << n, 2) if all(mask >> u & 1 or mask >> v & 1 for u, v in edges))
    return min(bin(mask).count("1") for mask in covers)


print(solve())
