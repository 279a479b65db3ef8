# make corpus DIR=FOLDER   compares every picture under a folder with what an independent decoder reads

TEST_PACKAGES += imagemagick webp libheif-examples libavif-bin time

.PHONY: corpus

corpus: $(BUILD)/fxd test-packages
	@test -d "$(DIR)" || { echo "Name a folder of pictures: make corpus DIR=FOLDER" >&2; exit 2; }
	$(PYTHON) tests/corpus.py $(BUILD)/fxd "$(DIR)"
