#!/bin/bash
# Lints the TypeScript and the table page, generates clients with three generators and compiles
# each, and then tests the packed client and its manual, outside the checkout, on a real server.
# Needs Node 20, Python 3 with venv, Java 11, and a built Fray: FRAY_BIN, or else the debug build.
set -euo pipefail
cd "$(dirname "$0")"
client=$PWD
spec=$(realpath ../../openapi/openapi.json)
FRAY_BIN=$(realpath "${FRAY_BIN:-${CARGO_TARGET_DIR:-../../target}/debug/fray}")
export FRAY_BIN PATH=$client/node_modules/.bin:$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

compile() {
    tsc --strict --noEmit --target es2022 --module preserve --lib es2022,dom,dom.iterable "$@"
}

code_in() {
    awk '/^```/ { inside = ($0 == "```ts"); next } inside' "$1"
}

echo "== Lint"
npm ci --no-audit --no-fund
npm run --silent lint

echo "== openapi-typescript, and the client on top of it"
npm pack --silent --pack-destination "$scratch"

cd "$scratch"
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check openapi-generator-cli==7.26.0
cp "$spec" whole.json
"$FRAY_BIN" openapi --ruleset scarterra >one-game.json
for document in whole one-game; do
    echo "== Three generators on $document.json"
    openapi-typescript "$document.json" --output "$document/types.ts"
    openapi-ts --input "./$document.json" --output "$document/hey"
    python/bin/openapi-generator-cli generate -g typescript-fetch -i "$document.json" -o "$document/fetch" \
        >fetch.log 2>&1 || { tail -n 40 fetch.log; exit 1; }
    compile "$document"/{types.ts,hey/index.ts,fetch/index.ts}
done

echo "== The packed client, against a real server"
cp -r "$client/test" app
cd app
code_in "$client/README.md" >readme.ts
code_in "$client/../../docs/client.md" >manual.ts
cp "$client/../../examples/play-by-post/bot.js" .
echo '{"type": "module", "private": true}' >package.json
npm install --no-audit --no-fund ../fray-client-*.tgz "$client/node_modules/discord-api-types"
tsc --typeRoots "$client/node_modules/@types"
node --test --test-reporter=spec --test-timeout=150000 built/*.test.js
