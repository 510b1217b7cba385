/* SPDX-License-Identifier: MIT */
/*
 * Reads one event's 64-bit total, for measuring a region of one's own code.
 *
 * In a session opened with PMURAW_DIRECT, in owner mode, the thread that opened
 * it reads the register itself, on whichever CPU it is. In every other case,
 * another thread or a forked child included, the read is a system call; it
 * never raises SIGILL. A thread with a direct session of its own must not use
 * another's reader, and a signal handler must not use one at all.
 *
 * A read does not tell whether the count was disturbed: ask
 * pmuraw_session_read() afterwards.
 */
#ifndef PMURAW_INLINE_H
#define PMURAW_INLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmuraw_session;

#define PMURAW_READ_FAILED UINT64_MAX
#define PMURAW_NOT_DIRECT UINT64_MAX

/* Valid until its session is closed. As a local variable it stays in registers. */
struct pmuraw_reader {
	uint64_t counter; /* or PMURAW_NOT_DIRECT */
	const volatile uint64_t *base;
	struct pmuraw_session *session;
	size_t event;
};

int pmuraw_session_reader(struct pmuraw_session *session, size_t event,
			  struct pmuraw_reader *reader);
/* The system call. Returns PMURAW_READ_FAILED, with a reason, if it fails. */
uint64_t pmuraw_session_value(struct pmuraw_session *session, size_t event);

/* The copy keeps the address of @reader from escaping, which would pin it in memory. */
static inline int pmuraw_reader_init(struct pmuraw_reader *reader, struct pmuraw_session *session,
				     size_t event)
{
	struct pmuraw_reader filled = { PMURAW_NOT_DIRECT, NULL, session, event };
	int err = pmuraw_session_reader(session, event, &filled);

	*reader = filled;
	return err;
}

static inline bool pmuraw_reader_is_direct(const struct pmuraw_reader *reader)
{
	return reader->counter != PMURAW_NOT_DIRECT;
}

#ifdef __aarch64__
/* PMUSERENR_EL0 can always be read, and the module sets its ER bit for one thread only. */
static inline __attribute__((always_inline)) bool pmuraw_thread_has_access(void)
{
	uint64_t access;

	__asm__ __volatile__("mrs %0, pmuserenr_el0" : "=r"(access));
	return access & 8;
}
#endif

static inline __attribute__((always_inline)) uint64_t pmuraw_read(
	const struct pmuraw_reader *reader)
{
#ifdef __aarch64__
	uint64_t base, now;

	/* The ISB keeps the reading in its place among the instructions that are measured. */
	if (__builtin_expect(reader->counter == 0, 1)) {
		if (__builtin_expect(pmuraw_thread_has_access(), 1)) {
			base = *reader->base;
			__asm__ __volatile__("isb\n\tmrs %0, pmevcntr0_el0"
					     : "=r"(now)
					     :
					     : "memory");
			return base + (uint32_t)(now - base);
		}
	} else if (pmuraw_reader_is_direct(reader) && pmuraw_thread_has_access()) {
		base = *reader->base;
		__asm__ __volatile__("msr pmselr_el0, %1\n\tisb\n\tmrs %0, pmxevcntr_el0"
				     : "=r"(now)
				     : "r"(reader->counter)
				     : "memory");
		return base + (uint32_t)(now - base);
	}
#endif
	return pmuraw_session_value(reader->session, reader->event);
}

#ifdef __cplusplus
}
#endif

#endif /* PMURAW_INLINE_H */
