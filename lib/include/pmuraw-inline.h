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
 * On x86 the read is direct only where the kernel lets every process use RDPMC,
 * and that must not be taken back while a reader is in use.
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

/* On x86 a reader's base leads to one of these. It is the library's own, and never grows. */
struct pmuraw_guard {
	uint64_t token; /* of the thread that is counted; 0 in a forked child */
	const volatile uint64_t *base;
};

extern __thread uint64_t pmuraw_thread_token;

#ifdef __x86_64__
/* The LFENCE keeps the reading in its place among the instructions that are measured. */
static inline __attribute__((always_inline)) uint64_t pmuraw_rdpmc(uint32_t counter)
{
	uint32_t low, high;

	__asm__ __volatile__("lfence\n\trdpmc" : "=a"(low), "=d"(high) : "c"(counter) : "memory");
	return (uint64_t)high << 32 | low;
}
#endif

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
#elif defined(__x86_64__)
	const volatile struct pmuraw_guard *guard =
		(const volatile struct pmuraw_guard *)reader->base;

	if (__builtin_expect(pmuraw_reader_is_direct(reader) && guard->token == pmuraw_thread_token,
			     1)) {
		uint64_t base = *guard->base;

		return base + (uint32_t)(pmuraw_rdpmc((uint32_t)reader->counter) - base);
	}
#endif
	return pmuraw_session_value(reader->session, reader->event);
}

#ifdef __cplusplus
}
#endif

#endif /* PMURAW_INLINE_H */
