# The tests check /metrics with promtool. Installing its package would start a Prometheus server on this
# machine, so the one program is unpacked instead.

test: build/tools/promtool

build/tools/promtool: | test-packages
	@echo "Unpacking promtool from Debian's prometheus package"
	@mkdir -p $(@D) && cd $(@D) && apt-get download -qq prometheus 2> /dev/null && \
		dpkg-deb --fsys-tarfile prometheus_*.deb | tar -xm --strip-components=3 ./usr/bin/promtool && \
		rm prometheus_*.deb
