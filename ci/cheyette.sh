#!/usr/bin/env bash
# Checks the optional model cheyette, at full scale and from an empty cache, against its golden set. To replace the set:
#   go run . golden update --models cheyette --golden testdata/cheyette-golden
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/repro" .
golden=$PWD/testdata/cheyette-golden
cd "$scratch"
REPRO_REMOTE='' ./repro check --quiet --cache cache --models cheyette --golden "$golden"
