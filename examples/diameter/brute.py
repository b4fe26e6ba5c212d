"""Walks the tree from every vertex."""

n = int(input())
edges: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    edges[u].append((v, w))
    edges[v].append((u, w))

longest = 0
for start in range(1, n + 1):
    walks = [(start, 0, 0)]
    for vertex, parent, length in walks:
        longest = max(longest, length)
        walks += [(child, vertex, length + w) for child, w in edges[vertex] if child != parent]
print(longest)
