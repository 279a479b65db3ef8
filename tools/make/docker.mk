# make docker-check   builds both images with buildah, renders through them and prints their sizes (as root)
# make image-files    what docker/Dockerfile copies out of its build stages

IMAGE := $(BUILD)/image
IMAGE_SHADER_CACHE := $(IMAGE)/root/var/cache/fxd
IMAGE_STORE := $(IMAGE)/root/var/lib/fxd
# What is loaded or run rather than linked. The packages of linked libraries are read from the program.
IMAGE_PACKAGES = $(filter-out gcc %-dev,$(BUILD_PACKAGES)) $(RUN_PACKAGES) tini

.PHONY: image-files docker-check

# Rendering the examples fills the shader cache. It and the store's folder are open to any user id.
image-files: $(BUILD)/fxd
	rm -rf $(IMAGE)
	install -D -s $< $(IMAGE)/root/usr/local/bin/fxd
	install -D -m 644 LICENSE $(IMAGE)/root/usr/local/share/fxd/LICENSE
	objdump -p $< | awk '$$1 == "NEEDED" { print "*/" $$2 }' | xargs dpkg-query -S > $(IMAGE)/owners
	{ cut -d: -f1 $(IMAGE)/owners; printf '%s\n' $(IMAGE_PACKAGES); } | sort -u > $(IMAGE)/packages
	mkdir -p $(IMAGE_SHADER_CACHE) $(IMAGE_STORE)
	for example in api/examples/*.json; do \
		MESA_SHADER_CACHE_DIR=$(IMAGE_SHADER_CACHE) $< render $$example -o $(IMAGE)/example.webp || exit 1; \
	done
	chmod -R a+rwX $(IMAGE_SHADER_CACHE) $(IMAGE_STORE)

docker-check: test-packages
	@$(NEED) buildah debootstrap
	$(PYTHON) docker/check.py $(BUILD)/containers
