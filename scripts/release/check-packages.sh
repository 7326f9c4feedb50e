#!/usr/bin/env bash
# Installs each package of dist/ in a clean place outside the checkout, and uses it there.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
ask=$checkout/scripts/release/ask.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A user's folder may have spaces and any letters in its path.
place="$scratch/clean plâce"
mkdir "$place"
cd "$place"
# Either of these would lead to something other than what is installed here.
unset INTEL_QUERY_BIN PYTHONPATH
set -x

mkdir prefix
tar -xzf "$checkout"/dist/*.tar.gz --strip-components=1 -C prefix
"$ask" "$place/prefix/bin/intel-query"
grep -q callers prefix/share/man/man1/intel-query.1
grep -q callers prefix/share/bash-completion/completions/intel-query
grep -q '^tree-sitter-python ' prefix/share/doc/intel-query/THIRD-PARTY.txt

# npm is offline, so an install that had to download something would fail.
npm_options=(--offline --cache "$place/npm-cache" --no-audit --no-fund)
npm install "${npm_options[@]}" --prefix "$place/project" "$checkout"/dist/*.tgz
"$ask" "$place/project/node_modules/.bin/intel-query"
npm install "${npm_options[@]}" --global --prefix "$place/global" "$checkout"/dist/*.tgz
"$ask" "$place/global/bin/intel-query"

python3 -m venv venv
export PIP_DISABLE_PIP_VERSION_CHECK=1
venv/bin/python -m pip install --quiet --no-index "$checkout"/dist/*.whl
"$ask" "$place/venv/bin/intel-query"
venv/bin/python -m pip install --quiet --constraint "$checkout/.ci/requirements.txt" pytest
venv/bin/python -m pytest --quiet -p no:cacheprovider "$checkout/python/tests"
