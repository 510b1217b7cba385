/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counters and sequences through the bare ioctls. */
#ifndef PMURAW_GUEST_ABI_H
#define PMURAW_GUEST_ABI_H

#include "guest/guest.h"
#include "uapi/pmuraw.h"

#define READ(number)                                        \
	{                                                   \
		.code = PMURAW_IOC_OP_READ, .reg = (number) \
	}
#define WRITE(number, bits)                                                   \
	{                                                                     \
		.code = PMURAW_IOC_OP_WRITE, .reg = (number), .value = (bits) \
	}
#define LOOP(rounds, ops)                                                    \
	{                                                                    \
		.code = PMURAW_IOC_OP_LOOP, .body = (ops), .value = (rounds) \
	}

bool counter_is_refused(struct pmuraw_ioc_counter counter, int err, enum pmuraw_why why);
bool sequence_is_refused(uint32_t flags, int err, enum pmuraw_why why, struct pmuraw_ioc_op *ops,
			 uint32_t count);

#define SEQUENCE_REFUSED(flags, err, why, ...)                                                     \
	sequence_is_refused(flags, err, PMURAW_WHY_##why, (struct pmuraw_ioc_op[]){ __VA_ARGS__ }, \
			    LENGTH(((struct pmuraw_ioc_op[]){ __VA_ARGS__ })))

#endif /* PMURAW_GUEST_ABI_H */
