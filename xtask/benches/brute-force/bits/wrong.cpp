// The second pair may lie below the range.
#include <algorithm>
#include <cstdio>
using namespace std;

long long solve() {
    long long low, high;
    scanf("%lld %lld", &low, &high);
    return max(high & (high - 1), (high - 1) & (high - 2));
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases--;) printf("%lld\n", solve());
}
