# make run     install what is missing, build and serve
# make test    install what is missing, build and run every test
# The other targets are in tools/make/, one topic a file.

VERSION := 0.1.0
BUILD ?= build
# HEIF=0 builds without libheif, and so without HEIC, AVIF and the GPL code that Debian links into it.
HEIF ?= 1
PYTHON := /usr/bin/python3
NEED := tools/need-packages.sh
MAKEFLAGS += -j$(shell nproc) --no-print-directory

BUILD_PACKAGES := gcc libc6-dev libmicrohttpd-dev libcjson-dev libegl-dev libgles-dev libegl-mesa0 \
	libgl1-mesa-dri libpng-dev zlib1g-dev libisal-dev libjpeg62-turbo-dev libwebp-dev libgif-dev libexif-dev \
	liblcms2-dev libcglm-dev libcurl4-openssl-dev nettle-dev libsqlite3-dev \
	libhiredis-dev libseccomp-dev ca-certificates $(if $(filter 1,$(HEIF)),libheif-dev)
RUN_PACKAGES := ffmpeg
TEST_PACKAGES := libcmocka-dev python3-pytest python3-pil python3-numpy python3-requests curl redis-tools

CFLAGS ?= -O3 -g
# Floating-point contraction stays off (ISO C mode), so every vector path rounds alike.
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -DFXD_VERSION='"$(VERSION)"' -DFXD_HEIF=$(HEIF) -Iserver \
	-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wformat-security -Werror \
	-fno-math-errno -fno-trapping-math -fstack-protector-strong -pthread
LDLIBS := -Wl,--as-needed -lmicrohttpd -lcjson -lEGL -lGLESv2 -lpng -lz -lisal -ljpeg -lwebp -lwebpdemux \
	-lgif -lexif -llcms2 -lcurl -lnettle -lsqlite3 -lhiredis -lseccomp -lm \
	$(if $(filter 1,$(HEIF)),-lheif)

SOURCES := $(sort $(shell find server -name '*.c'))
MAIN := $(BUILD)/server/cli/main.o
OBJECTS := $(filter-out $(MAIN),$(SOURCES:%.c=$(BUILD)/%.o)) $(BUILD)/assets.o
SHADER_FILES := $(sort $(shell find shaders -type f))
SHADERS := $(addprefix $(BUILD)/,$(filter %.vert %.frag %.comp,$(SHADER_FILES)))
ASSETS := $(SHADERS) $(sort $(wildcard api/samples/*.png api/samples/*.jpg api/playground/*.*)) \
	server/jobs/schema.sql server/jobs/store.lua
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/test_*.c)))

.PHONY: all run test clean build-packages run-packages test-packages
.DELETE_ON_ERROR:

all: $(BUILD)/fxd

include $(sort $(wildcard tools/make/*.mk))

# Each waits for the one before, because apt takes one caller at a time.
build-packages:
	@$(NEED) $(BUILD_PACKAGES)
run-packages: build-packages
	@$(NEED) $(RUN_PACKAGES)
test-packages: run-packages
	@$(NEED) $(TEST_PACKAGES)

run: $(BUILD)/fxd run-packages
	@FXD_ALLOWED_SOURCES="$${FXD_ALLOWED_SOURCES-*}" exec $(BUILD)/fxd serve

# PYTEST_FLAGS='-k tear' picks among the black-box tests.
test: $(BUILD)/fxd $(UNIT_TESTS) test-packages
	@for unit in $(UNIT_TESTS); do $$unit || exit 1; done
	PATH="$(abspath build/tools):$$PATH" FXD=$(abspath $(BUILD)/fxd) $(PYTHON) -m pytest -q tests $(PYTEST_FLAGS)

clean:
	rm -rf $(BUILD)

$(BUILD)/fxd: $(MAIN) $(BUILD)/libfxd.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--build-id $^ $(LDLIBS) -o $@

$(BUILD)/libfxd.a: $(OBJECTS)
	@rm -f $@ && $(AR) qcsT $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/libfxd.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ $(LDLIBS) -lcmocka -o $@
$(UNIT_TESTS:=.o): | test-packages

$(BUILD)/%.o: %.c | build-packages
	@mkdir -p $(@D) && echo "cc $<"
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# The decoders are compiled again when HEIF changes.
$(filter $(BUILD)/server/image/%,$(OBJECTS)): $(BUILD)/heif-$(HEIF)
$(BUILD)/heif-$(HEIF):
	@mkdir -p $(@D) && rm -f $(BUILD)/heif-* && touch $@

$(SHADERS): $(BUILD)/%: % $(filter %.glsl,$(SHADER_FILES)) tools/expand-includes.awk
	@mkdir -p $(@D) && awk -f tools/expand-includes.awk $< > $@

$(BUILD)/assets.o: $(ASSETS) tools/embed-assets.sh | build-packages
	@mkdir -p $(@D) && tools/embed-assets.sh $(BUILD) $(ASSETS) | $(CC) $(PROJECT_FLAGS) $(CFLAGS) -x c -c - -o $@

-include $(OBJECTS:.o=.d) $(MAIN:.o=.d) $(UNIT_TESTS:=.d)
