#!/bin/sh
# Installs those of the named Debian packages that are missing, and says so.
set -eu

if ! command -v dpkg-query > /dev/null; then
    echo "This is not Debian, so nothing is installed for you. The build needs the equivalents of: $*" >&2
    exit 0
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2> /dev/null || true)
missing=
for package; do
    printf '%s\n' "$installed" | grep -qxF "installed $package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing missing packages${sudo:+ through sudo}:$missing"
# Parallel make may get here twice at once, and apt refuses a second caller.
exec 9< "$0"
flock 9
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing 9<&-
