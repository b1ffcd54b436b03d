#!/usr/bin/env bash
# release.sh VERSION [PLATFORM...] builds archives and their checksums in dist/, by default for all six platforms.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${1:?usage: ci/release.sh VERSION [linux/amd64 ...]}
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}

commit=$(git describe --always --dirty --abbrev=12 --exclude '*')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
dist=${DIST:-$PWD/dist}
mkdir -p "$dist"
for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=repro-$version-$os-$arch
  mkdir "$scratch/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X example.org/repro/study.version=$version+$commit" -o "$scratch/$name/" .
  ci/notices.sh "$scratch/$name"/repro* >"$scratch/notices"
  mv "$scratch/notices" "$scratch/$name/THIRD-PARTY-NOTICES.txt"
  git ls-files -z LICENSE README.md CHANGELOG.md CITATION.cff CONTRIBUTING.md docs examples | tar -c --null -T - | tar -x -C "$scratch/$name"
  if [ "$os" = windows ]; then
    rm -f "$dist/$name.zip"
    (cd "$scratch" && zip -q -r "$dist/$name.zip" "$name")
  else
    tar -czf "$dist/$name.tar.gz" -C "$scratch" "$name"
  fi
done
cd "$dist"
shasum -a 256 repro-"$version"-* | tee "SHA256SUMS-$version"
