// The two heaviest stones need not lie in different piles.
#include <cstdio>
#include <queue>
using namespace std;

long long solve() {
    int n, weight;
    priority_queue<int> stones;
    for (scanf("%d", &n); n--; stones.push(weight)) scanf("%d", &weight);
    while (stones.size() > 1) {
        int heaviest = stones.top();
        stones.pop();
        int next = stones.top();
        stones.pop();
        stones.push(heaviest - next);
    }
    return stones.top();
}

int main() {
    int cases;
    for (scanf("%d", &cases); cases--;) printf("%lld\n", solve());
}
