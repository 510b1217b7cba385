# SPDX-License-Identifier: GPL-2.0-or-later

KDIR ?= /lib/modules/$(shell uname -r)/build

# To kbuild, O names the kernel's own output directory. Ours must not reach it.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
unexport O

# kbuild before 6.13 writes beside the sources, so it is given a tree of links.
define kbuild
	@test -f '$(KDIR)/Makefile' || { \
		echo 'No kernel tree in $(KDIR). Pass KDIR=, or install the headers.' >&2; exit 1; }
	@test -z '$(SYMVERS)' || grep -qsw misc_register '$(SYMVERS)' || { \
		echo '$(SYMVERS) is neither a Module.symvers nor a whole symbol list.' >&2; exit 1; }
	@mkdir -p $(1)/tests
	@cp -rsf $(addprefix $(CURDIR)/,Kbuild VERSION kmod) $(1)/
	@cp -rsf $(CURDIR)/tests/model $(1)/tests/
	@find $(1) -xtype l -delete
	+$(MAKE) -C '$(KDIR)' M=$(abspath $(1)) SYMVERS='$(abspath $(SYMVERS))' $(2) modules
endef

.PHONY: kmod kmod-model

kmod:
	$(call kbuild,$(O)/kmod)
	@cp -p $(O)/kmod/pmuraw.ko $(O)/

kmod-model:
	$(call kbuild,$(O)/kmod-model,PMURAW_MODEL=1)
	@cp -p $(O)/kmod-model/pmuraw-model.ko $(O)/
