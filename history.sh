#!/usr/bin/env bash
# The history as a tutorial. The Makefile has a target for each command.
#
#   history.sh chapters        lists the tutorial's chapters, and checks that their commits exist
#   history.sh lesson AT       builds a chapter's end, or one commit, in lessons/
#   history.sh exercise NAME   tests an exercise, in its lesson or else on $MINIC
#   history.sh solutions       checks that each exercise fails without its solution, and passes with it
#   history.sh test [RANGE]    runs $CHECK, by default `make test`, at every commit
#                              A..B is those after A up to B, ..B all up to B, and B just B.
set -euo pipefail
cd "$(dirname "$0")"
unset MAKEFLAGS MAKELEVEL # Each commit's make starts afresh.

fail() {
  echo "history.sh: $*" >&2
  exit 1
}

# Prints a line for each chapter: number, title, number of commits and the latest, between tabs.
# A page of the course has a heading "# 3. Title" for a chapter, and "- *Subject*" for a commit.
chapter_table() {
  git log --reverse --format='%h%x09%s' |
    awk -F '\t' -v OFS='\t' '
      FILENAME == "-" { hash[$2] = $1; age[$2] = NR; next }
      match($0, /^#+ [0-9]+\. /) {
        chapter = substr($0, index($0, " ")) + 0
        title[chapter] = substr($0, RLENGTH + 1)
      }
      match($0, /^- \*[^*]+\*(\. |$)/) {
        subject = substr($0, 4)
        sub(/\*.*/, "", subject)
        if (!(subject in hash)) {
          print FILENAME ": no commit is called: " subject >"/dev/stderr"
          failed = 1
          next
        }
        if (!count[chapter]++ || age[subject] > age[latest[chapter]]) latest[chapter] = subject
      }
      END {
        for (n = 1; n in title; n++) print n, title[n], count[n], hash[latest[n]]
        exit failed
      }' - docs/course/*.md
}

chapters() {
  chapter_table | awk -F '\t' '{ printf "%2d  %-32s %3d commits, to %s\n", $1, $2, $3, $4 }'
}

# Prints the folder's name and the commit for a chapter's number or title, a subject, or a commit.
find_lesson() {
  local number title subject commit
  shopt -s nocasematch
  while IFS=$'\t' read -r number title _ commit; do
    if [[ $1 == "$number" || $1 == "$title" ]]; then
      echo "chapter-$number $commit"
      return
    fi
  done < <(chapter_table)
  while read -r commit subject; do
    if [[ $1 == "$subject" ]]; then
      echo "$commit $commit"
      return
    fi
  done < <(git log --format='%h %s')
  commit=$(git rev-parse --quiet --verify --short --end-of-options "$1^{commit}") &&
    echo "$commit $commit"
}

lesson() {
  local found folder commit
  [ -n "$1" ] || fail "say which lesson, as in: make lesson AT=3"
  found=$(find_lesson "$1") || fail "'$1' is no chapter, subject or commit; see: make chapters"
  folder=lessons/${found% *} commit=${found#* }
  if [ -e "$folder" ]; then
    echo "$folder exists, and is kept as you left it. Remove it to start again."
  else
    # --force lets a folder that was removed by hand be made again.
    git worktree add --quiet --force --detach "$folder" "$commit"
  fi
  make --no-print-directory -C "$folder"
  git -C "$folder" log -1 --format='%nAt "%s". Now:'
  echo "  cd $folder"
}

# An exercise's name starts with the number of its chapter.
exercise() {
  local chapter=${1%%-*}
  local folder=lessons/chapter-$chapter
  [ -x "exercises/$1.sh" ] ||
    fail "'$1' is no exercise; they are: $(basename -s .sh exercises/*.sh | xargs)"
  if [ -z "${MINIC:-}" ]; then
    [ -e "$folder" ] || fail "$folder is not there; make it with: make lesson AT=$chapter"
    make --no-print-directory -C "$folder"
  fi
  MINIC=${MINIC:-$folder/minic} "exercises/$1.sh"
}

# Each is tried on a fresh copy of its lesson. The chapter's own cases must still pass.
solutions() {
  local home=$PWD/target/solutions script name chapter found
  export CARGO_TARGET_DIR=$home/target MINIC=$home/target/debug/minic
  for script in exercises/*.sh; do
    name=$(basename "$script" .sh)
    chapter=${name%%-*}
    found=$(find_lesson "$chapter")
    rm -rf "$home/tree"
    mkdir -p "$home/tree"
    git archive "${found#* }" | tar --extract --touch -C "$home/tree"
    (cd "$home/tree" && cargo build --quiet)
    ! "$script" >/dev/null 2>&1 || fail "$name passes without its solution"
    git apply --directory=target/solutions/tree "exercises/$name.patch"
    (cd "$home/tree" && cargo build --quiet)
    "$script" >/dev/null
    CHAPTER=$chapter ./test.sh >/dev/null
    echo "ok     $name"
  done
}

# One worktree and one target folder serve all commits, so each build redoes only what changed.
# A pass is remembered by the commit's files, and so outlasts an interruption or a rewording.
test_commits() {
  local check=${CHECK:-make test} home=$PWD/target/history commits commit title record
  local failures=() count=0
  [[ $1 == *..* ]] || set -- "$1^!"
  commits=$(git rev-list --reverse "${1#..}" --)
  [ -n "$commits" ] || fail "there are no commits in $1"
  mkdir -p "$home"
  tree=$home/tree
  [ ! -e "$tree" ] || fail "$tree is in use; remove it if no other run is going"
  git worktree add --quiet --force --detach "$tree"
  trap 'git worktree remove --force "$tree"' EXIT
  export CARGO_TARGET_DIR=$home/target CARGO_PROFILE_DEV_DEBUG=false
  for commit in $commits; do
    count=$((count + 1))
    title=$(git log -1 --format='%h %s' "$commit")
    record=$home/$({ git rev-parse "$commit^{tree}" && echo "$check"; } | git hash-object --stdin)
    if [ ! -e "$record.passed" ]; then
      git -C "$tree" checkout --quiet --force --detach "$commit"
      git -C "$tree" clean --quiet -dfx
      if ! (cd "$tree" && bash -c "$check") </dev/null >"$record.log" 2>&1; then
        failures+=("$title"$'\n'"    see $record.log")
        echo "FAILED $title"
        continue
      fi
      mv "$record.log" "$record.passed"
    fi
    echo "ok     $title"
  done
  printf '\n%d of %d commits passed.\n' $((count - ${#failures[@]})) "$count"
  [ "${#failures[@]}" -eq 0 ] || { printf 'FAILED %s\n' "${failures[@]}" && exit 1; }
}

[ -e .git ] || fail "this needs a git clone, which has the history"
[ "$(git rev-parse --is-shallow-repository)" = false ] ||
  fail "this clone lacks the early commits; get them with: git fetch --unshallow"
case ${1-} in
chapters) chapters ;;
lesson) lesson "${2-}" ;;
exercise) exercise "${2-}" ;;
solutions) solutions ;;
test) test_commits "${2:-..HEAD}" ;;
*) fail "usage: history.sh chapters | lesson AT | exercise NAME | solutions | test [RANGE]" ;;
esac
