// It always takes the vertex with the most open edges.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

long long solve() {
    int n;
    scanf("%d", &n);
    vector<pair<int, int>> edges(n - 1);
    for (auto& [u, v] : edges) scanf("%d %d", &u, &v);
    long long guards = 0;
    for (; !edges.empty(); guards++) {
        vector<int> degree(n + 1);
        for (auto [u, v] : edges) degree[u]++, degree[v]++;
        int best = max_element(degree.begin(), degree.end()) - degree.begin();
        auto touches = [&](auto edge) { return edge.first == best || edge.second == best; };
        edges.erase(remove_if(edges.begin(), edges.end(), touches), edges.end());
    }
    return guards;
}

int main() {
    printf("%lld\n", solve());
}
