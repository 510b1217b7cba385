// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts past 2^32. */
#include "guest/guest.h"

/* With --icount-shift 4 an instruction takes 16 cycles. The second event is on an event counter. */
#define ROUNDS (150 * MILLION)
#define CYCLES (ROUNDS * 2 * 16)

static void assert_cycles(const char *events, struct pmuraw_target target, size_t event)
{
	struct counting counting = start_counting(events, target);

	assert_int_equal(count_extra(&counting, event, spin, ROUNDS), CYCLES);
	assert_int_equal(total(&counting, event)->state & PMURAW_INEXACT, 0);
	assert_ok(pmuraw_session_stop(counting.session));
	assert_int_equal(total(&counting, 0)->value, total(&counting, 1)->value);
	end_counting(&counting);
}

TEST(wrap, cycles_on_both_kinds_of_counter)
{
	assert_cycles("cycles:u,cycles:u", THIS_THREAD, 1);
}

TEST(wrap_owner, cycles_read_directly)
{
	assert_cycles("cycles:u,cycles:u", WITH_FLAGS(PMURAW_DIRECT), 0);
}

static void spin_while_reloaded(uint64_t rounds)
{
	struct counting other;

	spin(rounds);
	if (!fork()) {
		try_counting(&other, "r8", on_cpus("0"));
		_exit(0);
	}
	usleep(100000);
}

/* Perf's interrupt never comes, and a new pinned event then makes it reload the counter. */
TEST(wrap_no_interrupt, cycles_without_an_interrupt)
{
	struct counting counting = start_counting("cycles:u,cycles:u", THIS_THREAD);

	assert_int_equal(count_extra(&counting, 1, spin_while_reloaded, ROUNDS / 2), CYCLES / 2);
	assert_int_equal(total(&counting, 1)->interrupts, 0);
	assert_int_equal(total(&counting, 1)->state, 0);
	end_counting(&counting);
}

TEST(wrap_slow, instructions_beside_perf)
{
	json_t *result = shell_json(0, "pmuraw compare --json -r 1 --workload loop:2200000000");

	assert_int_equal(integer_at(result, "rows.0.raw"), 4400000000);
}

/* Perf's event runs on while the session is stopped, and no poll keeps it within its period. */
TEST(wrap_no_interrupt, cycles_after_a_long_stop)
{
	struct counting counting = start_counting("cycles:u,cycles:u", THIS_THREAD);

	assert_ok(pmuraw_session_stop(counting.session));
	spin(ROUNDS / 2);
	assert_ok(pmuraw_session_start(counting.session));
	assert_int_equal(count_extra(&counting, 1, spin_while_reloaded, ROUNDS / 10), CYCLES / 10);
	assert_in_range(total(&counting, 1)->value, CYCLES / 10, CYCLES / 2);
	assert_int_equal(total(&counting, 1)->state, 0);
	end_counting(&counting);
}
