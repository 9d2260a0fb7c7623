#!/usr/bin/env bash
# Add rbx to the pool.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh"

step 'five values wait for a call, and one of them in rbx'
try 15 'int none() { return 0; }
  int main() { int a=1, b=2, c=3, d=4, e=5; none(); return a+b+c+d+e; }'
has rbx
step 'a function puts rbx back as it found it'
try 165 'int none() { return 0; }
  int f() { int a=10, b=20, c=30, d=40, e=50; none(); return a+b+c+d+e; }
  int main() { int a=1, b=2, c=3, d=4, e=5; return f()+a+b+c+d+e; }'
finish
