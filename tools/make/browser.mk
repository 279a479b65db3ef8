# What tests/support/browser.py drives.

TEST_PACKAGES += chromium chromium-driver python3-selenium
