# SPDX-License-Identifier: GPL-2.0-or-later
# The device-tree overlays.

DTC ?= dtc
OVERLAYS := $(wildcard dts/*.dtso)

.PHONY: dtbs

dtbs: $(OVERLAYS:%.dtso=$(O)/%.dtbo)

# One overlay may include another. The interrupt parent is in the tree that it goes onto.
$(O)/dts/%.dtbo: dts/%.dtso $(OVERLAYS)
	$(call say,DTC) mkdir -p $(@D) && $(DTC) -@ -Wno-interrupts_property -I dts -O dtb -o $@ $<
