# The npm packages of tests/package.json. A target that needs one depends on node-packages.

NODE_STAMP := tests/node_modules/.package-lock.json

.PHONY: node-packages

test: node-packages

node-packages: $(NODE_STAMP)

# Waits for test-packages, because apt takes one caller at a time.
$(NODE_STAMP): tests/package.json tests/package-lock.json | test-packages
	@command -v npm > /dev/null || $(NEED) nodejs npm
	cd tests && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
