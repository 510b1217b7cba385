// SPDX-License-Identifier: GPL-2.0-only
#include "core/core.h"

int pmuraw_netlink_init(void)
{
	return 0;
}

void pmuraw_netlink_exit(void)
{
}

void pmuraw_netlink_notify(void)
{
}
