/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Who holds which counter, and notice of changes. The conventions are those of
 * pmuraw.h. These calls use netlink: they need no device node, and do not keep
 * the module from being unloaded. Without the module they fail with ENODEV.
 */
#ifndef PMURAW_STATUS_H
#define PMURAW_STATUS_H

#include "pmuraw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A snapshot, which does not change and may be shared */

struct pmuraw_status;

/* More may be defined. */
enum pmuraw_holder {
	PMURAW_HOLDER_FREE,
	PMURAW_HOLDER_SESSION, /* of the raw back end */
	PMURAW_HOLDER_FOREIGN, /* perf, another driver or firmware, at that moment */
	PMURAW_HOLDER_EXCLUDED, /* idle, and the module may not use it */
};

/* A unit is a counter, by the hardware's number, or SPE, or one of IBS's two. */
#define PMURAW_HELD_SPE 64
#define PMURAW_HELD_IBS_OP 65
#define PMURAW_HELD_IBS_FETCH 66
#define PMURAW_HELD_UNITS 67

struct pmuraw_holding {
	enum pmuraw_holder holder;
	unsigned int levels; /* PMURAW_LEVEL_*; 0 if it is not known */
	bool has_event; /* @event and @type are known */
	uint64_t event;
	uint64_t type; /* the event-type register, or what a session will load into it */

	/* Of a session: */
	bool started, sampling, follows_tasks;
	unsigned int sharers; /* other sessions that take turns on the counter */
	pid_t pid; /* that opened it; 0 if it has ended, or is outside the caller's namespace */
	char process[32]; /* its name, which may hold any byte; empty if @pid is 0 */
	bool pebs; /* it samples through PEBS */
};

struct pmuraw_cpu_status {
	bool online;
	bool simulated;
	enum pmuraw_mode mode;
};

/*
 * Interrupts each of @cpus for a moment; NULL is all of them. It needs
 * CAP_PERFMON or CAP_SYS_ADMIN.
 */
int pmuraw_status_read(const struct pmuraw_cpuset *cpus, struct pmuraw_status **status);
void pmuraw_status_free(struct pmuraw_status *status);

/* Those of the CPUs asked for that are present, online or not. */
const struct pmuraw_cpuset *pmuraw_status_cpus(const struct pmuraw_status *status);
/* These are NULL if there is no such CPU or unit. */
const struct pmuraw_cpu_status *pmuraw_status_cpu(const struct pmuraw_status *status, int cpu);
const struct pmuraw_holding *pmuraw_status_holding(const struct pmuraw_status *status, int cpu,
						   unsigned int unit);
/* False if sessions came or went during every attempt. Each CPU is still right in itself. */
bool pmuraw_status_consistent(const struct pmuraw_status *status);
/* Differs between two snapshots if a notice was sent in between, for any CPU. */
uint32_t pmuraw_status_generation(const struct pmuraw_status *status);

/*
 * Notices. One comes when a session takes or leaves counters, and when a CPU
 * comes or goes. What others do, and starting or stopping a session that keeps
 * its counters, shows only in the next snapshot. To miss nothing, open the
 * monitor before reading the first.
 */

struct pmuraw_monitor;

#define PMURAW_NOTICE_CHANGED (1U << 0)
#define PMURAW_NOTICE_OVERRUN (1U << 1) /* some were lost; the monitor carries on */
#define PMURAW_NOTICE_UNLOADED (1U << 2) /* no more will come, even if it is loaded again */

int pmuraw_monitor_open(struct pmuraw_monitor **monitor);
void pmuraw_monitor_close(struct pmuraw_monitor *monitor);
/* For poll(): take the notices after POLLIN or POLLERR. The monitor owns it. */
int pmuraw_monitor_fd(const struct pmuraw_monitor *monitor);
/* Never waits. @notices gets the PMURAW_NOTICE_* bits of what has come, which may be none. */
int pmuraw_monitor_take(struct pmuraw_monitor *monitor, unsigned int *notices);

#ifdef __cplusplus
}
#endif

#endif /* PMURAW_STATUS_H */
