// SPDX-License-Identifier: GPL-2.0-only
#include <net/genetlink.h>

int (*probe)(const struct genl_family *family, struct sk_buff *skb, u32 portid, unsigned int group,
	     gfp_t flags) = genlmsg_multicast_allns;
