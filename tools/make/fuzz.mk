# make fuzz         runs each libFuzzer target of tests/fuzz/ for FUZZ_SECONDS; make fuzz-NAME runs one
# make fuzz-quick   runs each from its seeds alone, a fixed number of times
# An input that fails is saved as $(FUZZ)/NAME-crash-*. Give it to $(FUZZ)/fuzz_NAME to see it fail again.

FUZZ := $(BUILD)/fuzz
FUZZ_SECONDS ?= 600
FUZZ_QUICK_RUNS := 20000
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CFLAGS = -O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link
# These are instrumented. The rest of what they call comes from the ordinary build.
FUZZ_OBJECTS := $(patsubst %.c,$(FUZZ)/%.o,tests/fuzz/fuzz.c server/http/multipart.c \
	$(filter $(addprefix server/,base/% param/% curve/% image/% render/request.c render/target.c),$(SOURCES)))
FUZZ_RUN = @echo "fuzz $*" && $< -dict=$(FUZZ)/seeds/$*.dict -artifact_prefix=$(FUZZ)/$*- -max_len=4096 -timeout=25 \
	-malloc_limit_mb=64 -verbosity=0 -print_funcs=0 -print_final_stats=1

.PHONY: fuzz fuzz-quick fuzz-packages $(FUZZ_NAMES:%=fuzz-%) $(FUZZ_NAMES:%=fuzz-quick-%)

fuzz: $(FUZZ_NAMES:%=fuzz-%)
fuzz-quick: $(FUZZ_NAMES:%=fuzz-quick-%)

# What a run discovers is kept for the next.
$(FUZZ_NAMES:%=fuzz-%): fuzz-%: $(FUZZ)/fuzz_% $(FUZZ)/seeds
	@mkdir -p $(FUZZ)/corpus/$*
	$(FUZZ_RUN) -max_total_time=$(FUZZ_SECONDS) $(FUZZ)/corpus/$* $(FUZZ)/seeds/$*

$(FUZZ_NAMES:%=fuzz-quick-%): fuzz-quick-%: $(FUZZ)/fuzz_% $(FUZZ)/seeds
	@rm -rf $(FUZZ)/quick/$* && mkdir -p $(FUZZ)/quick/$*
	$(FUZZ_RUN) -seed=1 -runs=$(FUZZ_QUICK_RUNS) $(FUZZ)/quick/$* $(FUZZ)/seeds/$*

fuzz-packages: test-packages
	@$(NEED) clang libclang-rt-dev llvm

$(FUZZ)/seeds: tests/fuzz/seeds.py api/openapi.json $(wildcard api/examples/*.json) | test-packages
	rm -rf $@ && $(PYTHON) $< $@

$(FUZZ_NAMES:%=$(FUZZ)/fuzz_%): $(FUZZ)/%: $(FUZZ)/tests/fuzz/%.o $(FUZZ_OBJECTS) $(BUILD)/libfxd.a
	@clang $(FUZZ_CFLAGS) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

$(FUZZ)/%.o: %.c | fuzz-packages
	@mkdir -p $(@D) && echo "clang $<"
	@clang $(PROJECT_FLAGS) $(FUZZ_CFLAGS) -MMD -MP -c $< -o $@

-include $(FUZZ_OBJECTS:.o=.d) $(FUZZ_NAMES:%=$(FUZZ)/tests/fuzz/fuzz_%.d)
