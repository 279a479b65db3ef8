# make soak         overloads a server for SOAK_SECONDS while killing its workers; see tests/soak.py
# make soak-quick   the same, briefly

SOAK_SECONDS ?= 600
SOAK = FXD=$(abspath $(BUILD)/fxd) $(PYTHON) tests/soak.py

.PHONY: soak soak-quick

soak: $(BUILD)/fxd test-packages
	$(SOAK) --seconds $(SOAK_SECONDS)

soak-quick: $(BUILD)/fxd test-packages
	$(SOAK) --seconds 20 --cases 14
