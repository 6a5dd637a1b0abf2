#!/bin/sh
# Builds the release archives and their checksums in dist/.
#
#   scripts/release.sh VERSION [OS/ARCH...]
set -eu
cd "$(dirname "$0")/.."

version=${1:-}
case $version in
'' | -* | *[!0-9A-Za-z.+-]*)
	echo "usage: scripts/release.sh VERSION [OS/ARCH...], with a version such as v1.2.3" >&2
	exit 2
	;;
esac
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
mkdir -p dist

archives=
for target; do
	name=clienterrors-$version-${target%/*}-${target#*/}
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
		go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/clienterrors" ./cmd/clienterrors
	# Tracked files alone, so that a local deploy/.env and its secrets stay here.
	git ls-files -z '*.md' 'LICENSE*' openapi.yaml docs sql deploy \
		':!sdk' ':!examples' ':!*testdata*' ':!*.go' >"$stage/files"
	tar -cf - --null -T "$stage/files" | tar -xf - -C "$stage/$name"
	tar -czf "dist/$name.tar.gz" --owner=0 --group=0 -C "$stage" "$name"
	archives="$archives $name.tar.gz"
	echo "dist/$name.tar.gz"
done

cd dist
# shellcheck disable=SC2086 # one word for each archive
shasum -a 256 $archives >"clienterrors-$version.sha256"
echo "dist/clienterrors-$version.sha256"
