#!/usr/bin/env bash
# Add a pass that cancels ~~a and - -a.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh" -O

step 'two complements'
try 7 'int same(int a) { return ~~a; } int main() { return same(7); }'
lacks not
step 'two negations'
try 7 'int same(int a) { return - -a; } int main() { return same(7); }'
lacks neg
step 'different operators, and an operand that has changed'
try 8 'int next(int a) { return -~a; } int main() { return next(7); }'
try 15 'int f(int a) { int b = ~a; a++; return ~b + a; } int main() { return f(7); }'
finish
