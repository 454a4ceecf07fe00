#!/bin/sh
# Writes the client package's type declarations, for `npm pack`. Run from the repository's root.
set -eu
client=referee/web/static/client

[ -x .venv/bin/python ] || ./run --help >/dev/null
[ -x node_modules/.bin/tsc ] || npm install --silent --no-package-lock --no-audit --no-fund --include=dev

.venv/bin/python -m tools.web_types
node_modules/.bin/tsc --ignoreConfig --allowJs --declaration --emitDeclarationOnly --strict --skipLibCheck \
    --target es2023 --module nodenext --rootDir $client --outDir $client/types $client/index.js referee/web/wire.d.ts
cp referee/web/wire.d.ts $client/types/
exports=$(cat $client/types/index.d.ts)
printf '/// <reference path="./wire.d.ts" />\n%s\n' "$exports" >$client/types/index.d.ts
