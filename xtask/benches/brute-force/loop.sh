#!/usr/bin/env bash
# The usual stress test: loop.sh PROBLEM BUILT_SOLUTION SEED ends at the first input on which the two differ.
set -euo pipefail
here=$(dirname "$0")
# Giving up after ten seconds, as gridcheck does, can only flatter the loop.
for ((round = 1; SECONDS < 10; round++)); do
  python3 "$here/generate.py" "$1" "$3-$round" >input
  "$2" <input >actual
  python3 "$here/$1/brute.py" <input >expected
  cmp -s actual expected || break
done
