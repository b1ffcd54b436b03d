#!/usr/bin/env bash
# Runs the tests that need outside programs: those in files with the build tag "integration", and no others again.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t files < <(grep -rl --include='*_test.go' --exclude-dir=gen '^//go:build.*integration' .)
mapfile -t packages < <(dirname "${files[@]}" | sort -u)
tests=$(sed -n 's/^func \(Test[A-Za-z0-9_]*\)(t .*/\1/p' "${files[@]}" | sort -u | paste -sd '|')
go test -tags integration -count=1 -run "^($tests)\$" "${packages[@]}"
