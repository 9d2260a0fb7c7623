#!/usr/bin/env bash
# Add _Countof.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh"

step 'the elements of an array'
try 5 'int a[5]; return _Countof a;'
try 4 'return _Countof("abc");'
step 'an array of arrays'
try 23 'long m[2][3]; return _Countof m * 10 + _Countof m[0];'
finish
