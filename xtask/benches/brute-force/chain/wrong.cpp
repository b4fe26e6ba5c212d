// It extends only the nearest chain that fits, which need not be the longest.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace std;

long long solve() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<int> numbers(n), longest(n, 1);
    for (int i = 0; i < n; i++) {
        scanf("%d", &numbers[i]);
        int j = i - 1;
        while (j >= 0 && abs(numbers[i] - numbers[j]) > k) j--;
        if (j >= 0) longest[i] = longest[j] + 1;
    }
    return *max_element(longest.begin(), longest.end());
}

int main() {
    printf("%lld\n", solve());
}
