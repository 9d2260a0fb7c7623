#!/usr/bin/env bash
# Add until (cond) stmt.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh"

step 'until'
try 64 'int n = 1; until (n > 50) n *= 2; n'
step 'the test comes first'
try 1 'int n = 1; until (7) n = 2; n'
step 'break and continue'
try 9 'int i = 0, odd = 0; until (0) { if (++i > 6) break; if (i % 2 == 0) continue; odd += i; } odd'
finish
