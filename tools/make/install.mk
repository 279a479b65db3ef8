# make install, make uninstall   the program, its man page and a systemd unit, under PREFIX and DESTDIR
# make deb                       the same as a Debian package, in the build folder

PREFIX ?= /usr/local
DEB := $(BUILD)/deb
TEST_PACKAGES += dpkg-dev groff-base systemd

.PHONY: install uninstall deb

# $(call install_files,DESTDIR,PREFIX)
define install_files
install -D $(BUILD)/fxd "$1$2/bin/fxd"
install -D -m 644 $(BUILD)/fxd.1 "$1$2/share/man/man1/fxd.1"
install -D -m 644 LICENSE "$1$2/share/doc/fxd/copyright"
install -D -m 644 packaging/fxd.env "$1$2/share/doc/fxd/fxd.env"
sed 's|@PREFIX@|$2|' packaging/fxd.service.in | install -D -m 644 /dev/stdin "$1$2/lib/systemd/system/fxd.service"
endef

$(BUILD)/fxd.1: packaging/fxd.1.in packaging/man-page.awk $(BUILD)/fxd
	awk -v program=$(BUILD)/fxd -v version=$(VERSION) -f packaging/man-page.awk $< > $@

install: $(BUILD)/fxd $(BUILD)/fxd.1
	$(call install_files,$(DESTDIR),$(PREFIX))

uninstall:
	rm -f $(foreach name,bin/fxd share/man/man1/fxd.1 lib/systemd/system/fxd.service,"$(DESTDIR)$(PREFIX)/$(name)")
	rm -rf "$(DESTDIR)$(PREFIX)/share/doc/fxd"

# Linked libraries are read from the program. What it loads or runs comes from the Makefile's lists.
deb: $(BUILD)/fxd $(BUILD)/fxd.1
	@$(NEED) dpkg-dev
	rm -rf $(DEB)
	$(call install_files,$(DEB)/debian/fxd,/usr)
	packaging/build-deb.sh $(DEB) $(VERSION) '$(filter-out gcc %-dev,$(BUILD_PACKAGES))' '$(RUN_PACKAGES)'
