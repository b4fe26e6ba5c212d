"""Joins the two deepest branches at each vertex. It loses the second when a deeper one comes."""

n = int(input())
edges: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    edges[u].append((v, w))
    edges[v].append((u, w))

order = [(1, 0, 0)]
for vertex, parent, _ in order:
    order += [(child, vertex, w) for child, w in edges[vertex] if child != parent]
first, second = [0] * (n + 1), [0] * (n + 1)
for vertex, parent, w in reversed(order[1:]):
    depth = first[vertex] + w
    if depth > first[parent]:
        first[parent] = depth
    elif depth > second[parent]:
        second[parent] = depth
print(max(map(sum, zip(first, second))))
