# Two effects define scene_open; this goes when their symbols carry module prefixes.
$(BUILD)/server/effects/disintegrate/%.o: PROJECT_FLAGS += -Dscene_open=particle_scene_open
