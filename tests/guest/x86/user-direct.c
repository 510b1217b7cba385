// SPDX-License-Identifier: GPL-2.0-or-later
/* The inline read. QEMU faults on RDPMC, so a signal handler asks the model what it would give. */
#include <pmuraw-x86.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "guest/guest.h"

#define RDPMC_BYTES 2

static struct counting counting;
static struct pmuraw_reader reader;
static volatile int emulated;

static void emulate_rdpmc(int signal, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	struct pmuraw_op op = { .code = PMURAW_OP_READ,
				.reg = PMURAW_RDPMC((uint32_t)registers[REG_RCX]) };

	(void)signal, (void)info;
	if (memcmp((const void *)registers[REG_RIP], "\x0f\x33", RDPMC_BYTES) != 0 ||
	    pmuraw_sequence_run(counting.machine, 0, PMURAW_SEQUENCE_LIVE, &op, 1, NULL))
		abort();
	registers[REG_RAX] = (uint32_t)op.value;
	registers[REG_RDX] = (uint32_t)(op.value >> 32);
	registers[REG_RIP] += RDPMC_BYTES;
	emulated++;
}

static void start(const char *parameters)
{
	struct sigaction action = { .sa_sigaction = emulate_rdpmc, .sa_flags = SA_SIGINFO };

	reload_module(parameters);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGILL, &action, NULL);
	emulated = 0;
	counting = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
	assert_ok(pmuraw_reader_init(&reader, counting.session, 0));
}

TEST(x86_direct, without_the_kernels_leave_it_is_a_system_call)
{
	start("model=skylake");
	assert_false(pmuraw_reader_is_direct(&reader));
	assert_int_equal(count_extra(&counting, 0, spin, MILLION), 2 * MILLION);
	assert_int_equal(emulated, 0);
	end_counting(&counting);
}

TEST(x86_direct, with_it_the_thread_reads_the_counter)
{
	start("model=skylake rdpmc=1");
	assert_true(pmuraw_reader_is_direct(&reader));
	assert_int_equal(count_extra(&counting, 0, spin, MILLION), 2 * MILLION);
	assert_true(emulated > 0);
	end_counting(&counting);
}

static void *read_into(void *value)
{
	*(uint64_t *)value = pmuraw_read(&reader);
	return NULL;
}

TEST(x86_direct, other_threads_and_children_get_the_owners_total)
{
	uint64_t before, seen;
	pthread_t thread;
	pid_t child;

	start("model=zen4 rdpmc=1");
	spin(MILLION);
	before = pmuraw_read(&reader);
	assert_int_equal(emulated, 1);

	assert_int_equal(pthread_create(&thread, NULL, read_into, &seen), 0);
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_in_range(seen, before, pmuraw_session_value(counting.session, 0));
	assert_int_equal(emulated, 1);

	child = fork();
	if (!child) {
		seen = pmuraw_read(&reader);
		_exit(emulated != 1 || seen < before || seen > before + MILLION);
	}
	wait_for_success(child);
	end_counting(&counting);
}
