# make generate   rewrites the files that are made from the parameter tables

ASSETS += server/describe/routes.json
TEST_PACKAGES += python3-jsonschema

.PHONY: generate lint-generated lint-openapi

generate: $(BUILD)/fxd
	$< describe openapi > api/openapi.json
	$< describe reference > docs/reference.md

lint: lint-generated lint-openapi

lint-generated: $(BUILD)/fxd
	@$< describe openapi | cmp -s - api/openapi.json && $< describe reference | cmp -s - docs/reference.md || \
		{ echo "api/openapi.json or docs/reference.md is stale: run make generate." >&2; exit 1; }

lint-openapi: node-packages
	node tests/lint/openapi.mjs api/openapi.json
