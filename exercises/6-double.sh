#!/usr/bin/env bash
# Make x * 2 an addition.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh" -O

step 'doubling'
try 42 'int twice(int x) { return x * 2; } int main() { return twice(21); }'
lacks imul
step 'other products stay'
try 63 'int thrice(int x) { return x * 3; } int main() { return thrice(21); }'
finish
