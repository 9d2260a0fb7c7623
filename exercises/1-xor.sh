#!/usr/bin/env bash
# Add ^, at the precedence of +.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh"

step 'exclusive or'
try 5 '6^3'
try 4 '1+2^7'
try 7 '6^3+2'
finish
