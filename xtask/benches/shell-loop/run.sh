#!/usr/bin/env bash
# Checks one fast C++ thief program for ten seconds in the usual shell loop, then with gridcheck.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$here"
cargo xtask --version >/dev/null
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
c++ -O2 -o "$work/fast" fast.cpp
c++ -O2 -o "$work/brute" -x c++ ../../tests/cli/programs/thief.c
# The interpreter itself: a version manager's wrapper would slow the loop unfairly.
python=$(python3 -c 'import sys; print(sys.executable)')

cases=0
now() { "$python" -c 'import time; print(time.time())'; }
start=$(now)
SECONDS=0
while ((SECONDS < 10)); do
  "$python" generate.py "$cases" >"$work/in"
  diff -b <("$work/fast" <"$work/in") <("$work/brute" <"$work/in")
  cases=$((cases + 1))
done
end=$(now)

for jobs in 1 2; do
  cargo -q xtask check thief --cmd "'$work/fast'" --family uniform --no-corpus --jobs "$jobs" --json 2>/dev/null |
    "$python" -c "
import json, sys
stage = json.load(sys.stdin)['stages'][0]
loop, ours = $cases / ($end - $start), stage['cases'] / stage['seconds']
print(f'--jobs $jobs: {ours:.0f} a second, shell loop {loop:.1f}: {ours / loop:.0f}x')"
done
