// It takes the longest palindrome each time, from the better of the two ends.
#include <algorithm>
#include <cstdio>
#include <string>
using namespace std;

long long greedy(const string& word) {
    long long pieces = 0;
    for (auto start = word.begin(); start != word.end(); pieces++) {
        auto end = word.end();
        while (!equal(start, end, make_reverse_iterator(end))) end--;
        start = end;
    }
    return pieces;
}

long long solve() {
    char text[1001];
    scanf("%*d %s", text);
    string word = text;
    return min(greedy(word), greedy(string(word.rbegin(), word.rend())));
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases--;) printf("%lld\n", solve());
}
