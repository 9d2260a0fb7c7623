#!/usr/bin/env bash
# Lints the pages' scripts, and checks the types in their comments.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=target/lint-scripts
if [ ! -x $tools/node_modules/.bin/tsc ]; then
  npm install --prefix $tools --no-audit --no-fund eslint@9.39.5 @eslint/js@9.39.5 typescript@5.9.3
fi
# Its imports are looked for beside it.
cp .ci/eslint.config.mjs $tools
$tools/node_modules/.bin/eslint --config $tools/eslint.config.mjs src .ci

check() {
  $tools/node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --target es2023 --lib "$@"
}
page=src/toolbox/views/explain
scripts=()
for script in "$page"/script/*.js "$page"/playground/*.js; do
  [[ $script == */worker.js ]] || scripts+=("$script")
done
check es2023,dom,dom.iterable "${scripts[@]}"
check es2023,webworker $page/playground/{worker,messages}.js
