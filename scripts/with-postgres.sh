#!/bin/sh
# Runs a command whose tests use one major version of PostgreSQL, which it installs from conda-forge.
#
#   scripts/with-postgres.sh 14 go test ./...
set -eu
major=$1
shift

# Under root the server runs as another user, who cannot reach root's home.
cache=${XDG_CACHE_HOME:-$HOME/.cache}
[ "$(id -u)" != 0 ] || cache=/var/cache
prefix=$cache/clienterrors-tests/postgresql-$major

if [ ! -x "$prefix/bin/initdb" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "Install micromamba, which fetches PostgreSQL $major, then run this again." >&2
		exit 1
	fi
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "postgresql=$major"
fi
PATH=$prefix/bin:$PATH CLIENTERRORS_TEST_POSTGRES=$major exec "$@"
