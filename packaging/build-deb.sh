#!/bin/sh
# build-deb.sh FOLDER VERSION DEPENDS RECOMMENDS
# Packs what is installed in FOLDER/debian/fxd, and leaves the package beside FOLDER.
set -eu
umask 022

packaging=$(realpath "$(dirname "$0")")
version=$2
root=debian/fxd
commas() { echo "$1" | xargs | sed 's/ /, /g'; }
cd "$1"

strip $root/usr/bin/fxd
gzip -9n $root/usr/share/man/man1/fxd.1
install -D -m 600 $root/usr/share/doc/fxd/fxd.env $root/etc/default/fxd
rm $root/usr/share/doc/fxd/fxd.env
install -D -t $root/DEBIAN "$packaging"/debian/postinst "$packaging"/debian/prerm "$packaging"/debian/postrm
echo /etc/default/fxd > $root/DEBIAN/conffiles
(cd $root && find usr -type f | sort | xargs md5sum > DEBIAN/md5sums)

cp "$packaging/debian/control" debian/
# dpkg-gencontrol reads the version from a changelog.
printf 'fxd (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- The fxd authors <>  %s\n' \
    "$version" "$(date -R)" > debian/changelog
dpkg-shlibdeps $root/usr/bin/fxd
dpkg-gencontrol -P$root -Vfxd:Depends="$(commas "$3")" -Vfxd:Recommends="$(commas "$4")"
dpkg-deb --root-owner-group --build $root ..
