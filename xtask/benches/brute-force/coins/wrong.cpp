// It gives back at most three of the largest coins.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

long long solve() {
    long long a, b, amount;
    scanf("%lld %lld %lld", &a, &b, &amount);
    long long best = amount;
    for (long long of_b = max(0LL, amount / b - 3); of_b <= amount / b; of_b++) {
        long long rest = amount - of_b * b;
        best = min(best, of_b + rest / a + rest % a);
    }
    return best;
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases--;) printf("%lld\n", solve());
}
