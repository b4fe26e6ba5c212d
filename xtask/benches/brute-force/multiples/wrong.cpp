// The common multiple of all three allows only for the greater of two common divisors.
#include <algorithm>
#include <cstdio>
#include <numeric>
using namespace std;

long long solve() {
    long long n, a, b, c;
    scanf("%lld %lld %lld %lld", &n, &a, &b, &c);
    long long all = lcm(a, b) * c / max(gcd(a, c), gcd(b, c));
    return n / a + n / b + n / c - n / lcm(a, b) - n / lcm(a, c) - n / lcm(b, c) + n / all;
}

int main() {
    printf("%lld\n", solve());
}
