// A short number is padded with its first digit, which ties 12 with 121.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>
using namespace std;

string padded(string number) {
    number.resize(12, number[0]);
    return number;
}

long long solve() {
    int n;
    scanf("%d", &n);
    vector<string> numbers;
    for (char number[16]; n--; numbers.push_back(number)) scanf("%s", number);
    stable_sort(numbers.begin(), numbers.end(), [](auto& a, auto& b) { return padded(a) > padded(b); });
    long long joined = 0;
    for (auto& number : numbers)
        for (char digit : number) joined = (joined * 10 + digit - '0') % 1000000007;
    return joined;
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases--;) printf("%lld\n", solve());
}
