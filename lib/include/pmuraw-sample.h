/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: Sampling
 *
 * A sampler hands out records from the module's rings or from perf's. pmuraw.h has the conventions.
 */
#ifndef PMURAW_SAMPLE_H
#define PMURAW_SAMPLE_H

#include "pmuraw.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pmuraw_sampler;
struct pmuraw_access;
struct perf_event_attr;

/* pmuraw_sampling.flags */
#define PMURAW_SAMPLE_CHAINS (1U << 0) /* frame-pointer call chains, user and kernel */
#define PMURAW_SAMPLE_STACKS (1U << 1) /* user registers and stack, for DWARF; perf only */
#define PMURAW_SAMPLE_ADDRESSES (1U << 2) /* data addresses, where the event has them */
/* Perf's own records of tasks and mappings, from one more event after the caller's. */
#define PMURAW_SAMPLE_TASKS (1U << 3)
#define PMURAW_SAMPLE_SWITCHES (1U << 4) /* with TASKS: records of task switches too */
/* With TASKS: each such record wakes the reader at once, while its task may still exist. */
#define PMURAW_SAMPLE_PROMPTLY (1U << 5)

/**
 * struct pmuraw_sampling - how to sample; zero asks for a member's default
 * @size: the size of this structure
 * @flags: PMURAW_SAMPLE_* bits
 * @period: events between samples; for SPE, operations (default: 4096)
 * @frequency: samples a second, if there is no period (default: 4000)
 * @ring_bytes: each CPU's ring: a power of two, of a page or more (default: 512 KiB)
 * @aux_bytes: each CPU's AUX area, likewise (default: 4 MiB)
 * @watermark: how many unread bytes wake the reader (default: half a ring)
 * @stack_bytes: how much stack PMURAW_SAMPLE_STACKS copies (default: 8 KiB)
 *
 * An event's own period= or freq= term overrides @period and @frequency.
 */
struct pmuraw_sampling {
	size_t size;
	unsigned int flags;
	uint64_t period;
	uint64_t frequency;
	size_t ring_bytes;
	size_t aux_bytes;
	size_t watermark;
	size_t stack_bytes;
};

/**
 * enum pmuraw_record_kind - what a record is; later releases may add kinds
 * @PMURAW_RECORD_SAMPLE: a sample
 * @PMURAW_RECORD_LOST: samples were lost because the ring was full
 * @PMURAW_RECORD_THROTTLE: sampling was paused for being too fast
 * @PMURAW_RECORD_UNTHROTTLE: sampling has resumed
 * @PMURAW_RECORD_AUX: bytes that SPE wrote
 * @PMURAW_RECORD_OTHER: another of perf's records, such as a mapping
 */
enum pmuraw_record_kind {
	PMURAW_RECORD_SAMPLE = 1,
	PMURAW_RECORD_LOST,
	PMURAW_RECORD_THROTTLE,
	PMURAW_RECORD_UNTHROTTLE,
	PMURAW_RECORD_AUX,
	PMURAW_RECORD_OTHER,
};

/* pmuraw_record.aux_flags */
#define PMURAW_AUX_TRUNCATED (1U << 0) /* samples after these were lost, in unknown number */
#define PMURAW_AUX_PARTIAL (1U << 1) /* the last one is incomplete */
#define PMURAW_AUX_COLLISION (1U << 2) /* some were dropped, as another was in flight */
#define PMURAW_AUX_FAULT (1U << 3) /* no more will come */

/**
 * enum pmuraw_writer - the unit whose bytes a sample carries; later releases may add units
 * @PMURAW_BY_NOBODY: it carries none
 * @PMURAW_BY_PEBS: PEBS, on the raw back end only, since perf does not pass on PEBS records
 * @PMURAW_BY_IBS_OP: IBS, for an operation
 * @PMURAW_BY_IBS_FETCH: IBS, for a fetch
 */
enum pmuraw_writer {
	PMURAW_BY_NOBODY,
	PMURAW_BY_PEBS,
	PMURAW_BY_IBS_OP,
	PMURAW_BY_IBS_FETCH,
};

/**
 * struct pmuraw_record - one record; it and its pointers are valid until the next is asked for
 * @kind: what it is. Members that do not apply to its kind are zero.
 * @event: the event's index in the sampler
 * @id: one of the event's ids in &struct pmuraw_sampled
 * @cpu: the CPU whose ring held it
 * @pid: the process
 * @tid: the thread
 * @time_ns: by CLOCK_MONOTONIC_RAW
 * @pc: the sampled instruction's address
 * @period: how many events the sample stands for
 * @level: one PMURAW_LEVEL_* bit
 * @kernel_chain: the kernel's call chain, innermost first
 * @user_chain: the user's call chain, likewise. The first of the two chains starts at the PC.
 * @nr_kernel: the length of @kernel_chain
 * @nr_user: the length of @user_chain
 * @lost: how many samples were lost
 * @aux: the bytes of an AUX record
 * @aux_size: how many bytes there are
 * @aux_offset: their position in all that this CPU has written
 * @aux_flags: PMURAW_AUX_* bits
 * @perf_record: the record as perf_event wrote it, with its header; NULL on the raw back end
 * @exact: @pc is the very instruction that caused the event
 * @access: the sample's memory access, as in pmuraw-x86.h; NULL if the event describes none
 * @writer: the unit that wrote @hardware
 * @capabilities: IA32_PERF_CAPABILITIES for PEBS, or the capabilities of IBS
 * @hardware: the unit's own bytes, for the decoders in pmuraw-x86.h
 * @hardware_size: how many bytes there are
 */
struct pmuraw_record {
	enum pmuraw_record_kind kind;
	size_t event;
	uint64_t id;
	int cpu;
	pid_t pid, tid;
	uint64_t time_ns;

	uint64_t pc, period;
	unsigned int level;
	const uint64_t *kernel_chain, *user_chain;
	size_t nr_kernel, nr_user;

	uint64_t lost;

	const void *aux;
	size_t aux_size;
	uint64_t aux_offset;
	unsigned int aux_flags;

	const void *perf_record;

	bool exact;
	const struct pmuraw_access *access;
	enum pmuraw_writer writer;
	uint32_t capabilities;
	const void *hardware;
	size_t hardware_size;
};

/**
 * struct pmuraw_sampled - one event of a sampler
 * @backend: the back end that samples it
 * @mode: the module's mode, on the raw back end
 * @cpus: where it is sampled
 * @attr: what perf was asked for; on the raw back end, what it would have been asked for. It has
 *     attr->size bytes, sample_id_all, and IDENTIFIER, IP, TID, TIME and CPU in its sample_type.
 * @ids: the ids in its records: unique within the sampler, and rising. The list moves if it grows.
 * @nr_ids: how many ids there are
 * @delivered: the samples handed out so far
 * @lost: the samples reported lost so far
 * @taken: the samples taken, as of the last stop. Once the rings are empty, it is @delivered plus
 *     @lost. Perf does not report it, so there it is computed as that sum.
 * @throttles: how often sampling was paused. On the raw back end, each stop adds the pauses
 *     whose records found the ring full.
 * @aux_bytes: the AUX bytes handed out so far
 * @state: as in &struct pmuraw_count; complete as of the last stop
 * @pmu: the name of the PMU whose type @attr has, even if the kernel lacks it; or NULL
 * @note: how the sampling differs from what was asked, and why; or NULL
 * @undecoded: the samples whose hardware bytes could not be decoded
 * @fallback: as in &struct pmuraw_count
 * @guests: whether it samples in guests
 * @erratum: as in &struct pmuraw_count
 */
struct pmuraw_sampled {
	enum pmuraw_backend backend;
	enum pmuraw_mode mode;
	struct pmuraw_cpuset cpus;
	const struct perf_event_attr *attr;
	const uint64_t *ids;
	size_t nr_ids;

	uint64_t delivered, lost, taken, throttles, aux_bytes;
	unsigned int state;

	const char *pmu;
	const char *note;
	uint64_t undecoded;
	const char *fallback;
	enum pmuraw_guests guests;
	const struct pmuraw_erratum *erratum;
};

/**
 * pmuraw_sampler_open() - prepare to sample
 * @events: events of one machine, which must outlive the sampler
 * @nr_events: how many there are
 * @target: what to sample; it is copied
 * @sampling: how to sample; it is copied
 * @sampler: receives the handle, for pmuraw_sampler_close()
 *
 * The sampler starts out stopped.
 *
 * Return: 0 or a negative errno, which is -ENODEV for an event that no CPU can sample.
 */
int pmuraw_sampler_open(const struct pmuraw_event *const *events, size_t nr_events,
			const struct pmuraw_target *target, const struct pmuraw_sampling *sampling,
			struct pmuraw_sampler **sampler);

/**
 * pmuraw_sampler_close() - stop sampling, and free the sampler and its rings
 * @sampler: the handle, or NULL
 */
void pmuraw_sampler_close(struct pmuraw_sampler *sampler);

/**
 * pmuraw_sampler_start() - start sampling, or continue after a stop
 * @sampler: the handle
 *
 * Return: 0 or a negative errno.
 */
int pmuraw_sampler_start(struct pmuraw_sampler *sampler);

/**
 * pmuraw_sampler_stop() - stop sampling; what is in the rings can still be read
 * @sampler: the handle
 *
 * Return: 0 or a negative errno.
 */
int pmuraw_sampler_stop(struct pmuraw_sampler *sampler);

/**
 * pmuraw_sampler_attach() - follow a process again after a set-ID exec
 * @sampler: a sampler that is running, and is between two rounds
 * @process: the process
 *
 * Perf_event stops following a process that runs a set-ID program: it reports the exec, and then an
 * exit. This opens the events for that process again, if the caller is permitted to. They gain ids.
 *
 * Return: 0 or a negative errno.
 */
int pmuraw_sampler_attach(struct pmuraw_sampler *sampler, pid_t process);

/**
 * pmuraw_sampler_fd() - a descriptor for poll()
 * @sampler: the handle, which owns the descriptor
 *
 * Return: a descriptor that is readable when a ring has reached its watermark, or when CPUs may
 * have come or gone.
 */
int pmuraw_sampler_fd(const struct pmuraw_sampler *sampler);

/**
 * pmuraw_sampler_next() - take the next record
 * @sampler: the handle
 * @record: receives the record
 *
 * A round goes once through every ring, and ends with a result of 0; the next call begins another.
 * Each ring's records are in order of time. A round also opens perf's events on CPUs that have come
 * online, which adds ids.
 *
 * Return: 1 with a record, 0 at the end of a round, or a negative errno.
 */
int pmuraw_sampler_next(struct pmuraw_sampler *sampler, const struct pmuraw_record **record);

/**
 * pmuraw_sampler_event() - one event's description and totals
 * @sampler: the handle, which owns the result
 * @event: the event's index. PMURAW_SAMPLE_TASKS adds one event after the caller's, unless the
 *     kernel has no perf_event.
 *
 * Return: the event, or NULL past the last.
 */
const struct pmuraw_sampled *pmuraw_sampler_event(const struct pmuraw_sampler *sampler,
						  size_t event);

#ifdef __cplusplus
}
#endif

#endif /* PMURAW_SAMPLE_H */
