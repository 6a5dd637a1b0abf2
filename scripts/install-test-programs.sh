#!/bin/sh
# Installs the programs that the tests run, where they are missing, from Debian's
# packages. Elsewhere it names them.
set -eu
PATH=$PATH:/usr/sbin:$(printf '%s:' /usr/lib/postgresql/*/bin)/sbin

missing=
for pair in initdb:postgresql redis-server:redis-server pgbouncer:pgbouncer nginx:nginx caddy:caddy \
	prometheus:prometheus chromium:chromium firefox-esr:firefox-esr WebKitWebDriver:webkit2gtk-driver Xvfb:xvfb \
	node:nodejs npm:npm gcc:gcc aiosmtpd:python3-aiosmtpd; do
	command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
	echo "Install these, then run this again:$missing" >&2
	exit 1
fi
sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=sudo
	if ! command -v sudo >/dev/null; then
		echo "The tests need more programs. Have root run this, then try again: apt-get install$missing" >&2
		exit 1
	fi
fi
echo "Installing:$missing"
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
