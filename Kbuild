# SPDX-License-Identifier: GPL-2.0-only

# An architecture is a folder of kmod/, and a line here.
pmuraw-arch-$(CONFIG_ARM64) := arm64
pmuraw-arch-$(CONFIG_X86_64) := x86
pmuraw-arch-$(CONFIG_ARCH_RV64I) := riscv
pmuraw-arch := $(pmuraw-arch-y)

ifeq ($(pmuraw-arch)$(filter %clean,$(MAKECMDGOALS) $(firstword $(MAKEFILE_LIST))),)
$(error the module supports arm64, x86-64 and riscv64 kernels; pass the ARCH and the KDIR of one)
endif

pmuraw-objects-in = $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(src)/$(1)/*.c)))
pmuraw-objects := $(foreach folder,kmod/core kmod/units kmod/$(pmuraw-arch),$(call pmuraw-objects-in,$(folder)))

# The test build differs in one header, which routes register accesses to a model.
ifeq ($(PMURAW_MODEL),)
obj-m := pmuraw.o
pmuraw-y := $(pmuraw-objects)
ccflags-y := -I$(src)/kmod/$(pmuraw-arch)/hw
else
obj-m := pmuraw-model.o
pmuraw-model-y := $(pmuraw-objects) $(call pmuraw-objects-in,tests/model/$(pmuraw-arch)) \
	$(call pmuraw-objects-in,tests/model/$(pmuraw-arch)/kernel) \
	$(call pmuraw-objects-in,tests/model/common)
ccflags-y := -I$(src)/tests/model/$(pmuraw-arch)/hw
endif

ccflags-y += -I$(src)/kmod -I$(obj)/kmod -DPMURAW_VERSION='"$(shell cat $(src)/VERSION)"'

include $(src)/kmod/compat/Kbuild.probes
include $(if $(PMURAW_COVERAGE),$(src)/tests/model/coverage/Kbuild.coverage)
