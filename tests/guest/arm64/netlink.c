// SPDX-License-Identifier: GPL-2.0-or-later
/* Snapshots of what only arm64 has: SPE, chains, shared counters and the units parameter. */
#include "guest/common/netlink.h"

#define CYCLE_COUNTER 31
#define INST_RETIRED 0x08
#define TYPE_U (1U << 30)

/* Needs the model of SPE. */
TEST(netlink_spe, the_holder_of_spe_has_no_counter)
{
	assert_shown_sampling("arm_spe_0//u", PMURAW_HELD_SPE);
	assert_string_equal(string_at(shell_json(0, "pmuraw status -j"), "cpus.0.spe.holder"),
			    "free");
}

TEST(netlink, excluded_counters_are_not_touched)
{
	struct counting counting;

	reload_module("units=cycles trace=1");
	counting = start_counting("cycles", on_cpus("0"));
	assert_int_equal(count_held(0, PMURAW_HOLDER_EXCLUDED), 6);
	assert_int_equal(holding_of(0, CYCLE_COUNTER)->holder, PMURAW_HOLDER_SESSION);
	end_counting(&counting);
	shell(1, "dmesg | grep PMEV");

	reload_module("id_only=1 trace=1");
	assert_contains(shell(0, "pmuraw status"), "0    none     -\n");
	shell(1, "dmesg | grep ' PM'");
	reload_module("");
}

TEST(netlink_shared, perf_events_are_foreign)
{
	struct counting foreign = start_through_perf("instructions:k");
	struct counting ours = start_counting("r11:u,r11:u", on_cpus("0"));
	const struct pmuraw_holding *holding;
	unsigned int counter = 0;

	assert_int_equal(count_held(0, PMURAW_HOLDER_FOREIGN), 1);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 2);
	while ((holding = holding_of(0, counter))->holder != PMURAW_HOLDER_FOREIGN)
		counter++;
	assert_int_equal(holding->event, INST_RETIRED);
	assert_true(holding->type & TYPE_U);
	assert_int_equal(holding->levels, PMURAW_LEVEL_KERNEL);
	assert_int_equal(holding->pid, 0);
	assert_contains(shell(0, "pmuraw status"), "foreign  INST_RETIRED       k ");

	end_counting(&ours);
	end_counting(&foreign);
	assert_int_equal(count_held(0, PMURAW_HOLDER_FREE), 7);
}

TEST(el2, a_kernel_at_el2_is_shown_as_the_kernel_and_not_as_a_hypervisor)
{
	struct counting counting = start_counting("instructions:k", on_cpus("0"));

	assert_int_equal(holding_of(0, (unsigned int)total(&counting, 0)->counter)->levels,
			 PMURAW_LEVEL_KERNEL);
	end_counting(&counting);
}

TEST(netlink_owner, direct_readers_take_turns)
{
	struct counting counting = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
	pid_t child = fork();

	if (!child) {
		start_counting("r11:u", WITH_FLAGS(PMURAW_DIRECT));
		_exit(holding_of(0, 0)->sharers != 1 || holding_of(0, 0)->pid != getppid() ||
		      holding_of(0, 0)->event != INST_RETIRED);
	}
	wait_for_success(child);
	assert_int_equal(holding_of(0, 0)->sharers, 0);
	end_counting(&counting);
}

/* Needs the model, as QEMU cannot chain. */
TEST(netlink_chain, both_halves_of_a_chained_pair_are_held)
{
	struct counting counting = start_counting("cpu/event=8,long/u", on_cpus("0"));

	assert_true(pmuraw_status_cpu(snapshot(), 0)->simulated);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 2);
	assert_string_equal(string_at(shell_json(0, "pmuraw status -j"), "cpus.0.counters.1.name"),
			    "CHAIN");
	end_counting(&counting);
}
