# shellcheck shell=bash
# The words that test.sh and the exercises are written in.
#
#   chapter N           stops here if CHAPTER is less than N
#   step WORDS          names what the next cases need
#   try STATUS TEXT     compiles TEXT, runs it, and compares its exit status
#   has WORD            the last assembly must have this word; `lacks` is the opposite
#
# MINIC is the compiler, which takes the text as its last argument and prints assembly.
# CC_FLAGS are for cc, which assembles and links that.
set -eu
compiler=("${MINIC:-./minic}")
# It may be a command of several words, such as 'python3 mine.py'.
[ -x "${compiler[0]}" ] || read -ra compiler <<<"${compiler[0]}"
compiler+=("$@")
read -ra cc_flags <<<"${CC_FLAGS:-}"
if ! command -v "${compiler[0]}" >/dev/null; then
  echo "'${compiler[0]}' is no program that can be run. Build it, or give its path: MINIC=./mine" >&2
  exit 2
fi
if [[ -n ${CHAPTER:-} && ! $CHAPTER =~ ^[1-9][0-9]*$ ]]; then
  echo "CHAPTER is a number from 1 up, not '$CHAPTER'" >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
place='' step='' input=''
echo "Testing ${compiler[*]}"

chapter() {
  if [ "$1" -gt "${CHAPTER:-$1}" ]; then
    echo OK
    exit 0
  fi
  place="chapter $1, "
  echo "Chapter $1"
}

step() {
  step=$1
  echo "  $step"
}

# Shows the case, the lines given, the last that the tools said, and the assembly.
fail() {
  {
    printf '\nFAILED at %s%s\n' "$place" "$step"
    printf '  %s\n' "input:    $input" "$@"
    tail -n 20 "$work/said" | sed 's/^/  /'
    [ ! -s "$work/tmp.s" ] || printf '  assembly:\n'
    sed 's/^/    /' "$work/tmp.s"
  } >&2
  exit 1
}

# An endless loop ends when it has had five seconds of the processor.
limited() {
  (ulimit -c 0 && ulimit -St 5 && "$@" </dev/null; exit $?) 2>"$work/said"
}

# Assembly that takes a global's address as a constant links only at a fixed address.
link() {
  cc "${cc_flags[@]}" -o "$work/tmp" "$work/tmp.s" 2>"$work/said" ||
    { [ -z "${cc_flags[*]}" ] && cc -no-pie -o "$work/tmp" "$work/tmp.s" 2>/dev/null; }
}

# What a status may mean, as the shell gives 128 plus the number of a signal.
meaning() {
  case $1 in
  136) echo ' (a division by zero, or an idiv with no cqo?)' ;;
  139) echo ' (a crash? Look at the stack, and at each address)' ;;
  152) echo ' (an endless loop?)' ;;
  esac
}

try() {
  local expected="expected: $1" actual=0
  input=$2
  limited "${compiler[@]}" "$input" >"$work/tmp.s" ||
    fail "$expected" "actual:   none, as the compiler failed with status $?"
  [ -s "$work/tmp.s" ] || fail "$expected" "actual:   none, as the compiler printed nothing"
  link || fail "$expected" "actual:   none, as cc refused the assembly"
  limited "$work/tmp" >/dev/null || actual=$?
  : >"$work/said"
  [ "$actual" = "$1" ] || fail "$expected" "actual:   $actual$(meaning "$actual")"
  echo "    ${input//$'\n'/} => $actual"
}

has() {
  grep -qw -- "$1" "$work/tmp.s" || fail "the status is right, but the assembly lacks '$1'"
}

lacks() {
  ! grep -qw -- "$1" "$work/tmp.s" || fail "the status is right, but the assembly has '$1'"
}
