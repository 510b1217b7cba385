// SPDX-License-Identifier: GPL-2.0-only
/* Lets a test write a register of the CPU that it runs on, as another driver would. */
#include <linux/moduleparam.h>
#include <pmuraw-hw.h>

#include "spe.h"

/* The architecture asks this of whoever changes SPE's settings. */
static void stop_profiling(void)
{
	pmuraw_hw_write(ENCODING(0, 9, 9, 0), 0);
	pmuraw_hw_isb();
	pmuraw_hw_psb();
	pmuraw_hw_dsb_nsh();
}

static int poke(const char *text, const struct kernel_param *parameter)
{
	u64 value;
	u32 reg;

	if (sscanf(text, "%x:%llx", &reg, &value) != 2)
		return -EINVAL;

	local_irq_disable();
	if (spe_has_register(reg))
		stop_profiling();
	pmuraw_hw_write(reg, value);
	pmuraw_hw_isb();
	local_irq_enable();
	return 0;
}

static const struct kernel_param_ops poke_ops = { .set = poke };

module_param_cb(poke, &poke_ops, NULL, 0200);
MODULE_PARM_DESC(poke, "REGISTER:VALUE, in hexadecimal, is written behind the driver's back");
