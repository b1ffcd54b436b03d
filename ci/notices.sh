#!/usr/bin/env bash
# notices.sh BINARY prints the licences of Go and of every module, with its fonts, that the binary links. It fails if a
# module has none.
set -euo pipefail
binary=$(realpath "$1")
cd "$(dirname "$0")/.."

mapfile -t modules < <(go version -m "$binary" | awk '$1 == "dep" { print $2 }')
{
  echo "Go $(go env GOVERSION GOROOT | paste -sd ' ')"
  go list -m -f '{{.Path}} {{.Version}} {{.Dir}}' "${modules[@]}"
} | while read -r module version dir; do
  mapfile -t files < <(cd "$dir" && find . -maxdepth 2 -type f | grep -iE '^\./[^/]*(licen[cs]e|copying|notice|patents)' | grep -v '\.go$' | sort)
  [ ${#files[@]} -gt 0 ] || { echo "$module has no licence file" >&2; exit 1; }
  for file in "${files[@]}"; do
    printf '======== %s %s: %s\n\n' "$module" "$version" "${file#./}"
    cat "$dir/$file"
    echo
  done
done
