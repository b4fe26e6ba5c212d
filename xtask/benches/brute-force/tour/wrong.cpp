// From each start it always goes to the nearest point.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace std;

long long solve() {
    int n;
    scanf("%d", &n);
    vector<long long> x(n), y(n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &x[i], &y[i]);
    auto distance = [&](int i, int j) { return llabs(x[i] - x[j]) + llabs(y[i] - y[j]); };
    long long best = 1e18;
    for (int start = 0; start < n; start++) {
        vector<bool> seen(n);
        long long length = 0;
        for (int here = start, step = 1; step < n; step++) {
            seen[here] = true;
            int next = -1;
            for (int i = 0; i < n; i++)
                if (!seen[i] && (next < 0 || distance(here, i) < distance(here, next))) next = i;
            length += distance(here, next);
            here = next;
        }
        best = min(best, length);
    }
    return best;
}

int main() {
    printf("%lld\n", solve());
}
