#!/usr/bin/env bash
# Lower the right operand first if the left one is a number.
# shellcheck source=tests/try.sh
. "$(dirname "$0")/../tests/try.sh"

step 'a sum that leans to the right needs no frame'
try 45 '1+(2+(3+(4+(5+(6+(7+(8+9)))))))'
lacks rbp
step 'the operands keep their sides'
try 9 '10-(3-2)'
try 5 '20/(1+3)'
finish
