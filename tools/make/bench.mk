# make bench                    times the stages, the peers and the service, and prints Markdown
# make bench BENCH='stages wide'   picks sections; `wide` takes long and runs only when named
# make bench PICTURES=FOLDER    uses that folder's photographs instead of generated ones

BENCH ?= stages peers scaling service
PEER_PACKAGES := godot3 xvfb xauth libvips42
PEER_STAMP := tests/bench/node_modules/.package-lock.json

.PHONY: bench peer-packages

bench: $(BUILD)/fxd test-packages $(if $(filter peers,$(BENCH)),$(PEER_STAMP))
	@FXD=$(abspath $<) PYTHONPATH=tests $(PYTHON) -m bench $(if $(PICTURES),--pictures "$(PICTURES)") $(BENCH)

peer-packages: test-packages
	@$(NEED) $(PEER_PACKAGES)
	@command -v npm > /dev/null || $(NEED) nodejs npm

$(PEER_STAMP): tests/bench/package.json tests/bench/package-lock.json | peer-packages
	cd tests/bench && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
