# shellcheck shell=bash
# The words that test.sh and the exercises are written in.
#
#   chapter N           stops here if CHAPTER is less than N
#   step WORDS          names what the next cases need
#   extra WORDS         the same, for a step that holds nobody back
#   try STATUS TEXT     compiles TEXT, runs it, and compares its exit status
#   has WORD            the last assembly must have this word; `lacks` is the opposite
#   finish              prints the verdict
#
# With ALL=1 it goes on past a failure, to a table of the steps. MINIC is the compiler, and
# `find_habits` learns how it takes its input. INTERPRETER is the minic that runs its assembly.
# CC_FLAGS are for cc, which builds it too where it can.
set -eu
compiler=("${MINIC:-./minic}")
# It may be a command of several words, such as 'python3 mine.py'.
[ -x "${compiler[0]}" ] || read -ra compiler <<<"${compiler[0]}"
compiler+=("$@")
interpreter=${INTERPRETER:-$(dirname "${BASH_SOURCE[0]}")/../minic}
read -ra cc_flags <<<"${CC_FLAGS:-}"

refuse() {
  echo "$1" >&2
  exit 2
}

command -v "${compiler[0]}" >/dev/null ||
  refuse "'${compiler[0]}' is no program that can be run. Build it, or give its path: MINIC=./mine"
[ -x "$interpreter" ] || refuse "minic itself runs the assembly. Build it first: make"
[[ ${CHAPTER:-1} =~ ^[1-9][0-9]*$ ]] || refuse "CHAPTER is a number from 1 up, not '$CHAPTER'"
work=$(mktemp -d)
# The folder outlives the run if a failure has left its assembly there.
trap 'rm -f "$work"/tmp*; rmdir "$work" 2>/dev/null || true' EXIT
# How the compiler is given a text, and what stands for an expression and for statements in it.
delivery='' expression='' body=''
place='' step='' input='' cases=0
is_extra='' verdict='' table='' failures=0
echo "Testing ${compiler[*]}"

chapter() {
  [ "$1" -le "${CHAPTER:-$1}" ] || finish
  close_step
  place="chapter $1, "
  echo "Chapter $1"
}

step() {
  close_step
  step=$1 verdict=passed is_extra=''
  echo "  $step"
}

extra() {
  step "$1 (extra)"
  is_extra=1
}

close_step() {
  [ -z "$verdict" ] || table+=$(printf '%-8s %s' "$verdict" "$place$step")$'\n'
  verdict=''
}

finish() {
  close_step
  [ -z "${ALL:-}" ] || printf '\n%s' "$table"
  [ "$failures" = 0 ] || exit 1
  echo OK
  exit 0
}

# Ends the step with the verdict that comes first. The other arguments are lines for the report.
fail() {
  verdict=$1
  shift
  if [ -n "$is_extra" ] && [[ -z ${ALL:-} || $verdict = refused ]]; then
    echo "    ${input//$'\n'/} => not yet: $verdict"
    return
  fi
  report "$@"
  [ -n "$is_extra" ] || failures=$((failures + 1))
  [ -n "${ALL:-}" ] || exit 1
}

# Shows the case, the lines given, and what the tools said. Keeps the assembly.
report() {
  {
    printf '\nFAILED at %s%s\n' "$place" "$step"
    printf '  %s\n' "input:    $input" "$@"
    if [ -s "$work/tmp.s" ]; then
      cp "$work/tmp.s" "$work/case$cases.s"
      echo "  assembly: $work/case$cases.s"
    fi
    head -n 30 "$work/tmp.said" | sed "s|$work/tmp.s|case$cases.s|; s/^/  /"
  } >&2
}

# An endless loop ends when it has had five seconds of the processor.
limited() {
  (ulimit -c 0 && ulimit -St 5 && "$@" </dev/null; exit $?) 2>"$work/tmp.said"
}

interpret() {
  "$interpreter" run --steps 200000000 "$work/tmp.s" </dev/null >/dev/null 2>"$work/tmp.said"
}

# A Mac's `_main` means nothing to Linux.
can_run_natively() {
  [ "$(uname -sm)" = 'Linux x86_64' ] && command -v cc >/dev/null && ! grep -qw _main "$work/tmp.s"
}

# Whether the interpreter has only met something that it lacks.
is_beyond_interpreter() {
  grep -Eq 'error: .*(that minic (can run|knows)|is not supported|library lacks it)' "$work/tmp.said"
}

# Assembly that takes a global's address as a constant links only at a fixed address.
link() {
  cc ${cc_flags[@]+"${cc_flags[@]}"} -o "$work/tmp" "$work/tmp.s" 2>"$work/tmp.said" ||
    { [ -z "${CC_FLAGS:-}" ] && cc -no-pie -o "$work/tmp" "$work/tmp.s" 2>/dev/null; }
}

# Prints the status of the assembly, or why it has none.
outcome() {
  local status=0
  interpret || status=$?
  if grep -q 'error: ' "$work/tmp.said"; then
    if ! is_beyond_interpreter || ! can_run_natively; then
      echo 'none, as minic found a fault' && return
    fi
  elif [ "$status" != "$1" ] || ! can_run_natively; then
    echo "$status" && return
  fi
  link || { echo 'none, as cc refused the assembly' && return; }
  status=0
  limited "$work/tmp" >/dev/null || status=$?
  [ "$status" = "$1" ] && echo "$status" || echo "$status, on the real processor"
}

# Leaves the assembly in tmp.s, where a compiler that writes FILE.s puts it by itself.
compile() {
  local argument=$1
  if [ "$delivery" = file ]; then
    argument=$work/tmp.c
    printf '%s\n' "$1" >"$argument"
  fi
  rm -f "$work/tmp.s"
  limited "${compiler[@]}" "$argument" >"$work/tmp.out" || return
  [ -e "$work/tmp.s" ] || mv "$work/tmp.out" "$work/tmp.s"
}

# Tries each way to ask for 42, and keeps the first that gives it, or else the first that compiles.
find_habits() {
  local habit fallback=''
  local habits=('%s|%s' '%s;|%s' 'return %s;|%s')
  for habit in 'int main() ' 'int main(void) ' 'main() ' ''; do
    habits+=("${habit}{ return %s; }|${habit}{ %s }")
  done
  for habit in "${habits[@]/#/argument|}" "${habits[@]/#/file|}"; do
    IFS='|' read -r delivery expression body <<<"$habit"
    compile "$(spelt 42)" 2>/dev/null || continue
    interpret || [ $? != 42 ] || return 0
    ! grep -qw 42 "$work/tmp.s" || fallback=${fallback:-$habit}
  done
  IFS='|' read -r delivery expression body <<<"${fallback:-argument|%s|%s}"
}

# A case as this compiler would have it: an expression, statements, or functions.
spelt() {
  local text=$1
  if [[ $text == *'main('* ]]; then
    [[ $body != *void* ]] || text=$(sed -E 's/(int [a-z]+)\(\)/\1(void)/g' <<<"$text")
  elif [[ $text == *';'* ]]; then
    text=${body%%\%s*}$text${body#*%s}
  else
    text=${expression%%\%s*}$text${expression#*%s}
  fi
  printf '%s' "$text"
}

# Early compilers have no declarations of functions, or no types at all.
compile_somehow() {
  local undeclared untyped text
  compile "$input" && return
  undeclared=$(sed -E 's/^(int|long) [a-z]+\([^)]*\); //' <<<"$input")
  untyped=$(sed -E 's/int [a-z_0-9]+; //g; s/(^|[^a-z])int /\1/g' <<<"$undeclared")
  for text in "$undeclared" "$untyped"; do
    [ "$text" != "$input" ] && compile "$text" && input=$text && return
  done
  # Once more, for what the compiler says of the case itself.
  compile "$input"
}

try() {
  local expected="expected: $1" actual
  [ "$verdict" = passed ] || return 0
  [ -n "$delivery" ] || find_habits
  input=$(spelt "$2") cases=$((cases + 1))
  local status=0
  compile_somehow || status=$?
  if [ $status != 0 ]; then
    fail refused "$expected" "actual:   none, as the compiler failed with status $status"
  elif [ ! -s "$work/tmp.s" ]; then
    fail refused "$expected" "actual:   none, as the compiler printed nothing"
  elif actual=$(outcome "$1") && [ "$actual" = "$1" ]; then
    echo "    ${input//$'\n'/} => $actual"
  else
    fail wrong "$expected" "actual:   $actual"
  fi
}

has() {
  grep -qw -- "$1" "$work/tmp.s" || fail wrong "the status is right, but the assembly lacks '$1'"
}

lacks() {
  ! grep -qw -- "$1" "$work/tmp.s" || fail wrong "the status is right, but the assembly has '$1'"
}
