# make soak         overloads a server for SOAK_SECONDS while killing its workers; see tests/soak.py
# make soak-quick   the same, briefly
# make limits       times the refusal of input past each limit; see tests/bench/limits.py

SOAK_SECONDS ?= 600
SOAK = FXD=$(abspath $(BUILD)/fxd) $(PYTHON) tests/soak.py

.PHONY: soak soak-quick limits

soak: $(BUILD)/fxd test-packages
	$(SOAK) --seconds $(SOAK_SECONDS)

soak-quick: $(BUILD)/fxd test-packages
	$(SOAK) --seconds 20 --cases 14

limits: $(BUILD)/fxd test-packages
	@FXD=$(abspath $<) PYTHONPATH=tests $(PYTHON) -m bench.limits
