// It merges a peak with its neighbours once, and does not look back at the result.
#include <algorithm>
#include <cstdio>
#include <deque>
using namespace std;

long long solve() {
    int n;
    deque<long long> row;
    for (scanf("%d", &n); n--;) {
        long long value;
        scanf("%lld", &value);
        int size = row.size();
        if (size >= 2 && row[size - 1] >= max(row[size - 2], value)) {
            value += row[size - 2] - row[size - 1];
            row.resize(size - 2);
        }
        row.push_back(value);
    }
    long long lead = 0;
    for (int sign = 1; !row.empty(); sign = -sign) {
        lead += sign * max(row.front(), row.back());
        row.front() > row.back() ? row.pop_front() : row.pop_back();
    }
    return lead;
}

int main() {
    printf("%lld\n", solve());
}
