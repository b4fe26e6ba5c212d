// A late job replaces only the last one taken, and not the longest.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

long long solve() {
    int n;
    scanf("%d", &n);
    vector<pair<long long, long long>> jobs(n);
    for (auto& [deadline, length] : jobs) scanf("%lld %lld", &length, &deadline);
    sort(jobs.begin(), jobs.end());
    vector<long long> taken;
    long long now = 0;
    for (auto [deadline, length] : jobs) {
        if (now + length <= deadline) {
            taken.push_back(length);
            now += length;
        } else if (!taken.empty() && length < taken.back()) {
            now += length - taken.back();
            taken.back() = length;
        }
    }
    return taken.size();
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases--;) printf("%lld\n", solve());
}
