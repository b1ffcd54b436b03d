#!/usr/bin/env bash
# Builds a release archive for each system and processor, and checks the default run with the one that runs here.
# No file is particular to one pair of them, so three builds stand for all six.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
DIST=$scratch ci/release.sh test linux/amd64 darwin/arm64 windows/amd64
commit=$(git rev-parse --short=12 HEAD)
cd "$scratch"
tar -xzf repro-test-linux-amd64.tar.gz
grep -q "SIL OPEN FONT LICENSE" repro-test-linux-amd64/THIRD-PARTY-NOTICES.txt
repro-test-linux-amd64/repro version | grep "^repro test+$commit"
REPRO_REMOTE='' repro-test-linux-amd64/repro check --quiet --cache cache
