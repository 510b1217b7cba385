# SPDX-License-Identifier: GPL-2.0-only

ifneq ($(CONFIG_ARM64),)
pmuraw-arch := arm64
else ifeq ($(filter %clean,$(MAKECMDGOALS) $(firstword $(MAKEFILE_LIST))),)
$(error the module supports arm64 kernels; pass ARCH=arm64 and the KDIR of one)
endif

pmuraw-objects := \
	$(addprefix kmod/core/, main.o params.o device.o argument.o cpu.o claim.o \
				configure.o session.o task.o sequence.o) \
	$(addprefix kmod/arm64/, init.o probe.o registers.o counter.o owner.o shared.o \
				 interrupt.o firmware.o sequence.o)

# The test build differs in one header, which routes register accesses to a model.
ifeq ($(PMURAW_MODEL),)
obj-m := pmuraw.o
pmuraw-y := $(pmuraw-objects)
ccflags-y := -I$(src)/kmod/$(pmuraw-arch)/hw
else
obj-m := pmuraw-model.o
pmuraw-model-y := $(pmuraw-objects) $(addprefix tests/model/, pmuv3.o qemu.o faults.o idle.o)
ccflags-y := -I$(src)/tests/model/hw
endif

ccflags-y += -I$(src)/kmod -I$(obj)/kmod -DPMURAW_VERSION='"$(shell cat $(src)/VERSION)"'

include $(src)/kmod/compat/Kbuild.probes
