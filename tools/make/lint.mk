# make lint, make format, make sanitize

LINT_PACKAGES := clang-format clang-tidy glslang-tools flake8
C_FILES := $(sort $(shell find server tests -name '*.[ch]'))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: lint lint-packages format sanitize

lint-packages: test-packages
	@$(NEED) $(LINT_PACKAGES)

# The compiler's -Wall -Wextra -Werror is part of every build, so lint builds everything.
lint: lint-packages $(BUILD)/fxd $(UNIT_TESTS) $(SHADERS) $(TIDY_STAMPS)
	@clang-format --dry-run --Werror $(C_FILES) $(SHADER_FILES)
	@for shader in $(SHADERS); do glslangValidator --quiet $$shader || exit 1; done
	$(PYTHON) -m flake8
	tools/check-includes.sh

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy | lint-packages
	@echo "clang-tidy $<"
	@mkdir -p $(@D) && { clang-tidy --quiet $< -- $(PROJECT_FLAGS) > $@ 2>&1 || { cat $@; exit 1; }; }

format: lint-packages
	@clang-format -i $(C_FILES) $(SHADER_FILES)

sanitize:
	$(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'
