# make gallery   redraws docs/gallery from api/examples and the samples
# make samples   redraws api/samples

.PHONY: gallery samples

gallery: $(BUILD)/fxd test-packages
	$(PYTHON) tools/draw-gallery.py $< docs/gallery

samples:
	@$(NEED) python3-cairo python3-pil python3-numpy fonts-league-spartan
	$(PYTHON) tools/draw-samples.py
