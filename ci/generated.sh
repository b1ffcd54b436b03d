#!/usr/bin/env bash
# Fails if the generated kernels or go.mod are out of date. The journeys check the generated reference pages.
set -euo pipefail
cd "$(dirname "$0")/.."

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R go.mod go.sum simkernel "$copy"
find "$copy" -name 'kernels_gen*' -delete
(cd "$copy" && go generate ./simkernel)
diff -r -q simkernel "$copy/simkernel" || { echo "run: go generate ./simkernel" >&2; exit 1; }
go mod tidy -diff
