#!/usr/bin/env bash
# Checks a minic that is built for another host against ./minic. The arguments start that other one.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
other=$work/minic
printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "$@")" >"$other"
chmod +x "$other"

for example in examples/*.c; do
  for command in compile run; do
    diff <("$other" $command -O2 "$example" 2>&1) <(./minic $command -O2 --own-headers "$example")
  done
done
echo "The examples give the same assembly and output."

# It passes a compiler that is right, and fails one that adds where it should subtract.
INTERPRETER=$other CHAPTER=2 ./test.sh
printf '#!/bin/sh\n./minic "$@" | sed "s/^  sub rdi/  add rdi/"\n' >"$work/wrong"
chmod +x "$work/wrong"
if INTERPRETER=$other CHAPTER=1 MINIC=$work/wrong TMPDIR=$work ./test.sh >"$work/said" 2>&1; then
  echo "A wrong compiler has passed." >&2
  exit 1
fi
grep -F '5+20-4' "$work/said"
