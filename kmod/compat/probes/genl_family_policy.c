// SPDX-License-Identifier: GPL-2.0-only
#include <net/genetlink.h>

int probe = offsetof(struct genl_family, policy);
