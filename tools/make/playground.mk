# Checks of the playground's JavaScript, which is served as it is written.

.PHONY: lint-playground

lint: lint-playground

lint-playground: node-packages
	tests/node_modules/.bin/eslint --config tests/lint/eslint.config.mjs api/playground tests/lint
	tests/node_modules/.bin/tsc --project tests/lint
