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

# The npm package is the same in every archive. It is built in a copy of its tracked files.
mkdir "$stage/npm"
git ls-files -z sdk/browser | tar -cf - --null -T - | tar -xf - -C "$stage"
# It takes the release's number, so that npm can tell it from the last. A name such as "nightly" is no version to npm.
case ${version#v} in
[0-9]*.[0-9]*.[0-9]*) (cd "$stage/sdk/browser" && npm version --no-git-tag-version --allow-same-version "$version") >&2 ;;
esac
(cd "$stage/sdk/browser" && npm ci && npm pack --pack-destination "$stage/npm") >&2

# The files belong to root, whoever builds them. GNU tar and the BSD tar of macOS spell that differently.
case $(tar --version) in
*GNU*) as_root='--owner=0 --group=0' ;;
*) as_root='--uid 0 --gid 0 --no-xattrs' ;;
esac
export COPYFILE_DISABLE=1 # or macOS adds a ._ file beside each file

archives=
for target; do
	name=clienterrors-$version-${target%/*}-${target#*/}
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
		go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/clienterrors" ./cmd/clienterrors
	# Tracked files alone, so that a local deploy/.env and its secrets stay here.
	git ls-files -z '*.md' '*LICENSE*' openapi.yaml docs sql deploy \
		':!sdk' ':!examples' ':!*testdata*' ':!*.go' >"$stage/files"
	tar -cf - --null -T "$stage/files" | tar -xf - -C "$stage/$name"
	cp "$stage"/npm/*.tgz "$stage/$name"
	# shellcheck disable=SC2086 # one word for each option
	tar -czf "dist/$name.tar.gz" $as_root -C "$stage" "$name"
	archives="$archives $name.tar.gz"
	echo "dist/$name.tar.gz"
done

cd dist
# shellcheck disable=SC2086 # one word for each archive
shasum -a 256 $archives >"clienterrors-$version.sha256"
echo "dist/clienterrors-$version.sha256"
