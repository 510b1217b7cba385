// SPDX-License-Identifier: GPL-2.0-or-later
/* In shared mode on Skylake, someone writes a register through the kernel's msr driver. */
#include <fcntl.h>

#include "guest/guest.h"

#define PERFEVTSEL0 0x186
#define OFFCORE_RSP0 0x1a6
#define PERF_GLOBAL_CTRL 0x38f
#define A_PMC0 0x4c1

static void flip_bits(off_t msr, uint64_t bits)
{
	int fd = open("/dev/cpu/0/msr", O_RDWR | O_CLOEXEC);
	uint64_t value;

	assert_int_equal(pread(fd, &value, sizeof(value), msr), sizeof(value));
	value ^= bits;
	assert_int_equal(pwrite(fd, &value, sizeof(value), msr), sizeof(value));
	close(fd);
}

static void assert_disturbed_by(off_t msr, uint64_t bits)
{
	struct counting counting =
		start_counting("cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", on_cpus("0"));

	assert_int_equal(total(&counting, 0)->mode, PMURAW_MODE_SHARED);
	assert_int_equal(total(&counting, 0)->counter, 0);
	assert_int_equal(total(&counting, 0)->state, PMURAW_SIMULATED);
	flip_bits(msr, bits);
	assert_int_equal(total(&counting, 0)->state, PMURAW_SIMULATED | PMURAW_DISTURBED);
	flip_bits(msr, bits);
	end_counting(&counting);
}

TEST(x86_sharing_intruders, each_register_that_a_count_depends_on_is_watched)
{
	shell(0, "echo on >/sys/module/msr/parameters/allow_writes");
	assert_disturbed_by(PERFEVTSEL0, 1 << 9);
	assert_disturbed_by(OFFCORE_RSP0, 2);
	assert_disturbed_by(PERF_GLOBAL_CTRL, 1);
	assert_disturbed_by(A_PMC0, UINT64_C(1) << 45);
}
