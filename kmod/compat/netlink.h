/* SPDX-License-Identifier: GPL-2.0-only */
/* What differs in generic netlink between the kernels from 4.14 on. */
#ifndef PMURAW_COMPAT_NETLINK_H
#define PMURAW_COMPAT_NETLINK_H

#include <net/genetlink.h>
#include <net/sock.h>

#include "compat/compat.h"

/* Kernels that have no policy in the family do not check the requests of dumps at all. */
static inline void compat_genl_set_policy(struct genl_family *family,
					  const struct nla_policy *policy)
{
#ifdef PMURAW_HAVE_GENL_FAMILY_POLICY
	family->policy = policy;
#endif
}

/* To the family's first group, in every network namespace if it can. Consumes @skb. */
static inline void compat_genl_broadcast(const struct genl_family *family, struct sk_buff *skb)
{
#if !COMPAT_HAS_ALLNS
	genlmsg_multicast(family, skb, 0, 0, GFP_KERNEL);
#elif defined(PMURAW_HAVE_GENL_ALLNS_GFP)
	rcu_read_lock();
	genlmsg_multicast_allns(family, skb, 0, 0, GFP_ATOMIC);
	rcu_read_unlock();
#else
	genlmsg_multicast_allns(family, skb, 0, 0);
#endif
}

/* compat_may_monitor(), for whoever opened @file. */
static inline bool compat_opener_may_monitor(const struct file *file)
{
#ifdef CAP_PERFMON
	if (compat_opener_capable(file, CAP_PERFMON))
		return true;
#endif
	return compat_opener_capable(file, CAP_SYS_ADMIN);
}

#endif /* PMURAW_COMPAT_NETLINK_H */
