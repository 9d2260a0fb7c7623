#!/usr/bin/env bash
# Add *, which binds tighter than +.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh"

step 'multiplying'
try 42 '6*7'
try 24 '2*3*4'
step 'multiplying comes before adding'
try 47 '5+6*7'
try 14 '2*10-2*3'
finish
