/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The generic netlink family "pmuraw": who holds which counter. It changes
 * nothing, and exists in every network namespace.
 *
 * Both the process that opened the socket and the one that sends the request
 * need CAP_PERFMON or CAP_SYS_ADMIN, or the answer is EACCES. Under lockdown it
 * is EPERM. Anyone may join the multicast group.
 *
 * Numbers here never change, and new ones come at the end. Readers skip the
 * commands, attributes and flags that they do not know, and must expect new
 * values of the enumerations. The module is strict: an unknown or repeated
 * attribute, stray bytes or a nonzero reserved field make a request EINVAL, so
 * a program can find out what a module supports by asking for it.
 */
#ifndef _UAPI_PMURAW_NETLINK_H
#define _UAPI_PMURAW_NETLINK_H

#define PMURAW_NL_FAMILY "pmuraw"
/* A request with another is EPROTONOSUPPORT. Additions do not change it. */
#define PMURAW_NL_VERSION 1
#define PMURAW_NL_GROUP "changes"

/* A receive buffer of this size holds any datagram. */
#define PMURAW_NL_BUFFER_BYTES 32768
#define PMURAW_NL_MAX_MASK_BYTES 1024

enum pmuraw_nl_command {
	/*
	 * A dump, with one message for each present CPU in rising order. Each shows
	 * one instant on its CPU, which is interrupted for it. If the generation
	 * moves during the dump, a message carries NLM_F_DUMP_INTR.
	 */
	PMURAW_NL_CMD_GET_CPU = 1,
	/*
	 * To the group, without attributes, whenever the generation moves: a session
	 * has taken or left counters, or a CPU has come or gone. What others do, and
	 * starting or stopping a session that keeps its counters, sends none.
	 */
	PMURAW_NL_CMD_CHANGED = 2,
};

/* Of a request. */
enum pmuraw_nl_request_attr {
	/* Bytes, optional: only the CPUs n that have bit n % 8 set in byte n / 8. */
	PMURAW_NL_REQUEST_CPUS = 1,

	PMURAW_NL_REQUEST_END /* no attribute; it rises as they are added */
};

/* Of a reply. */
enum pmuraw_nl_cpu_attr {
	PMURAW_NL_CPU_ID = 1, /* u32 */
	PMURAW_NL_CPU_GENERATION = 2, /* u32: the same for all CPUs; it wraps */
	PMURAW_NL_CPU_FLAGS = 3, /* u32: PMURAW_NL_CPUF_* */
	PMURAW_NL_CPU_MODE = 4, /* u32: enum pmuraw_ioc_mode */
	PMURAW_NL_CPU_COUNTER = 5, /* nest of PMURAW_NL_UNIT_*, once for each counter */
	PMURAW_NL_CPU_SPE = 6, /* nest of PMURAW_NL_UNIT_*, if the CPU is known to have SPE */
	PMURAW_NL_CPU_IBS_OP = 7, /* likewise */
	PMURAW_NL_CPU_IBS_FETCH = 8,
};

#define PMURAW_NL_CPUF_ONLINE (1U << 0)
#define PMURAW_NL_CPUF_SIMULATED (1U << 1)

/* Of a counter, SPE or IBS. Only the holder is always there. */
enum pmuraw_nl_unit_attr {
	PMURAW_NL_UNIT_PAD = 1,
	PMURAW_NL_UNIT_INDEX = 2, /* u32: of every counter, numbered as in pmuraw.h */
	PMURAW_NL_UNIT_HOLDER = 3, /* u32: enum pmuraw_nl_holder */
	/* For a counter in use, unless the load parameters forbid a look at it: */
	PMURAW_NL_UNIT_EVENT = 4, /* u64: the event number */
	PMURAW_NL_UNIT_TYPE = 5, /* u64: the type register, or what a session will load into it */
	PMURAW_NL_UNIT_LEVELS = 6, /* u32: PMURAW_CF_USER, _KERNEL and _HYP; for SPE and IBS too */
	/* For a session: */
	PMURAW_NL_UNIT_FLAGS = 7, /* u32: PMURAW_NL_UNITF_* */
	PMURAW_NL_UNIT_SHARERS = 8, /* u32: other sessions that take turns on it, if any */
	/* If the process that configured it still exists, in the reader's PID namespace: */
	PMURAW_NL_UNIT_PID = 9, /* u32 */
	PMURAW_NL_UNIT_PROCESS = 10, /* string: its name, which may hold any byte */
};

enum pmuraw_nl_holder {
	PMURAW_NL_HOLDER_FREE = 0,
	PMURAW_NL_HOLDER_SESSION = 1,
	PMURAW_NL_HOLDER_FOREIGN = 2, /* perf, another driver or firmware, at this moment */
	PMURAW_NL_HOLDER_EXCLUDED = 3, /* idle, and the module may not use it */
};

#define PMURAW_NL_UNITF_STARTED (1U << 0)
#define PMURAW_NL_UNITF_SAMPLING (1U << 1)
#define PMURAW_NL_UNITF_TASKS (1U << 2) /* it follows tasks, and not the whole CPU */
#define PMURAW_NL_UNITF_PEBS (1U << 3)

#endif /* _UAPI_PMURAW_NETLINK_H */
