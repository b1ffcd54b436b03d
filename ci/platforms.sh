#!/usr/bin/env bash
# Compiles for macOS and Windows, one on each processor; the tests have built both for Linux. No file is particular to
# one pair of system and processor, and ci/release.sh builds all six.
set -euo pipefail
cd "$(dirname "$0")/.."

for platform in darwin/arm64 windows/amd64; do
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build -o /dev/null .
done
