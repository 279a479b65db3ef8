# make gallery   redraws docs/gallery from api/examples and the samples

.PHONY: gallery

gallery: $(BUILD)/fxd test-packages
	$(PYTHON) tools/draw-gallery.py $< docs/gallery
