// SPDX-License-Identifier: GPL-2.0-or-later
/* The driver beside perf, firmware, hypervisors, KVM, hotplug and suspend. */
#include "guest/x86/driver.h"

#define PERIOD 100000
#define COUNTING PLAN(.events = { COUNT(.config = INSTRUCTIONS) })
#define WITH_PEBS PLAN(.events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD) })
#define WITH_IBS PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .events = { COUNT(.period = PERIOD) })

TEST(x86_absent, the_production_module_finds_no_pmu_and_unloads)
{
	struct pmuraw_ioc_cpu cpu = describe_cpu(0);

	assert_int_equal(cpu.mode, PMURAW_IOC_MODE_NONE);
	assert_int_equal(cpu.why, PMURAW_WHY_HYPERVISOR);
	assert_contains(shell(0, "dmesg"), "cpu0: no PMU");
	assert_refused(COUNTING, ENODEV, PMURAW_WHY_HYPERVISOR);
	assert_contains(shell(3, "pmuraw stat --backend raw -e instructions true 2>&1"),
			"hypervisor");
	shell(0, "rmmod pmuraw && [ ! -e /dev/pmuraw ]");
}

TEST(x86_neighbours, the_watchdog_and_perf_keep_the_pmu)
{
	static const char *const models[] = { "skylake", "arrowlake", "zen4" };

	for (size_t i = 0; i < LENGTH(models); i++) {
		struct run run;

		load_model(models[i]);
		set_model("watchdog", "1");
		assert_int_equal(assert_refused(COUNTING, EBUSY, PMURAW_WHY_PERF_BUSY),
				 i < 2 ? FIXED_BIT(1) : 1);
		assert_int_equal(RUN_OPS(WRITE_OP(i < 2 ? 0x187 : 0xc0010202, 0)),
				 PMURAW_WHY_PERF_BUSY);
		assert_contains(shell(3, "pmuraw stat --backend raw -e instructions true 2>&1"),
				"nmi_watchdog=0");
		set_model("watchdog", "0");

		run = start_run(COUNTING);
		if (i != 1)
			shell(1, "echo 1 2>&1 >/sys/module/pmuraw_model/parameters/perf");
		end_run(&run);
		set_model("perf", "1");
		set_model("perf", "0");
	}
}

TEST(x86_neighbours, a_counter_of_firmware_is_named_and_left_alone)
{
	uint64_t select;
	struct run run;

	load_model("skylake firmware=0x100000001");
	select = peek(0x186);
	assert_int_equal(describe_cpu(0).foreign, FIXED_BIT(0) | 1);
	assert_int_equal(assert_refused(PLAN(.events = { COUNT(.config = 0xc4, .allowed = 1) }),
					EBUSY, PMURAW_WHY_FIRMWARE_COUNTER),
			 1);
	assert_int_equal(RUN_OPS(WRITE_OP(0x186, 0)), PMURAW_WHY_WRITE_MASK);
	assert_int_equal(RUN_OPS(WRITE_OP(0x38f, 0), WRITE_OP(0x38d, 0)), PMURAW_WHY_NONE);

	run = start_run(COUNTING);
	assert_int_equal(count_of(&run, 0).index, 1);
	end_run(&run);
	assert_int_equal(peek(0x186), select);
	assert_left_as_found();
}

/* Perf leaves PEBS enabled there, and a counter of ours would write records through it. */
TEST(x86_neighbours, what_perf_left_in_cfg_c_is_cleared_and_restored)
{
	const uint64_t left = UINT64_C(1) << 63 | 0xfffe0000;
	struct pmuraw_ioc_op sequence[] = { WRITE_OP(0x1901, 0x4200c0),
					    WRITE_OP(0x1900, 0xffffffffff00),
					    WRITE_OP(0x38f, 1),
					    { .code = PMURAW_IOC_OP_LOOP, .value = 1000 },
					    READ_OP(0x38e) };
	struct run run;

	load_model("pantherlake");
	poke(0x1903, left);
	poke(0x1983, left);
	run = start_run(PLAN(.events = { ON_COUNTER(0, .config = INSTRUCTIONS),
					 COUNT(.config = INSTRUCTIONS) }));
	assert_int_equal(peek(0x1903) | peek(0x1983), 0);
	end_run(&run);
	assert_int_equal(run_sequence(sequence, LENGTH(sequence)), PMURAW_WHY_NONE);
	assert_int_equal(sequence[4].value, 1);
	assert_int_equal(peek(0x1903), left);
	assert_int_equal(peek(0x1983), left);
	poke(0x1903, 0);
	poke(0x1983, 0);
}

TEST(x86_neighbours, a_register_that_someone_else_changes_marks_the_count)
{
	static const struct {
		const char *model;
		uint32_t msr;
		uint64_t value;
	} changes[] = {
		{ "skylake", 0x186, 0x41003c },	  { "skylake", 0x4c1, 0xffffffff0000 },
		{ "skylake", 0x38f, 0 },	  { "arrowlake", 0x1901, 0 },
		{ "zen2", 0xc0010200, 0x410076 }, { "zen4", 0xc0000301, 0 },
	};

	for (size_t i = 0; i < LENGTH(changes); i++) {
		struct run run;

		load_model(changes[i].model);
		run = start_run(PLAN(.whole_cpus = true,
				     .events = { ON_COUNTER(0, .config = INSTRUCTIONS) }));
		spin(MILLION);
		assert_int_equal(flags_of(&run, 0), 0);
		poke(changes[i].msr, changes[i].value);
		assert_int_equal(flags_of(&run, 0), PMURAW_ST_DISTURBED);
		end_run(&run);

		/* An enabled counter is its new owner's to stop. */
		if (changes[i].value >> 20 == 4) {
			assert_int_equal(peek(changes[i].msr), changes[i].value);
			poke(changes[i].msr, 0);
			if (!strcmp(changes[i].model, "skylake"))
				poke(0x38f, 0xff);
		}
	}
}

TEST(x86_neighbours, an_extra_register_that_someone_else_changes_marks_the_count)
{
	struct run run;

	load_model("skylake");
	run = start_run(
		PLAN(.whole_cpus = true,
		     .events = { COUNT(.config = INSTRUCTIONS),
				 COUNT(.config = 0x1b7, .extra_reg = 0x1a6, .config1 = 0x10001) }));
	assert_int_equal(flags_of(&run, 1), 0);
	poke(0x1a6, 0x10002);
	assert_int_equal(flags_of(&run, 0), 0);
	assert_int_equal(flags_of(&run, 1), PMURAW_ST_DISTURBED);
	end_run(&run);
	poke(0x1a6, 0);
}

TEST(x86_neighbours, perf_may_take_a_counter_where_the_lock_does_nothing)
{
	struct run run;

	load_model("arrowlake");
	run = start_run(PLAN(.events = { ON_COUNTER(0, .config = INSTRUCTIONS) }));
	stop_run(&run);
	set_model("perf", "1");
	assert_int_equal(ioctl(run.fd, PMURAW_IOC_START, 0), 0);
	assert_int_equal(flags_of(&run, 0), PMURAW_ST_LOST);
	assert_int_equal(describe_cpu(0).foreign, 1);
	set_model("perf", "0");
	end_run(&run);
}

TEST(x86_neighbours, pebs_is_disarmed_when_the_ds_area_is_taken)
{
	struct run run;

	load_model("skylake");
	run = start_run(PLAN(.whole_cpus = true, .events = { PRECISE(0, .config = INSTRUCTIONS,
								     .period = INT32_MAX) }));
	assert_refused(WITH_PEBS, EBUSY, PMURAW_WHY_PEBS_BUSY);
	poke(0x600, 0);
	assert_int_equal(flags_of(&run, 0), PMURAW_ST_DISTURBED | PMURAW_ST_GAP);
	assert_int_equal(peek(0x3f1), 0);
	end_run(&run);
}

TEST(x86_neighbours, pebs_is_left_to_whoever_has_armed_it)
{
	struct run run;

	load_model("skylake");
	run = start_run(WITH_PEBS);
	stop_run(&run);
	poke(0x3f1, 0x8);
	assert_int_equal(ioctl(run.fd, PMURAW_IOC_START, 0), 0);
	assert_int_equal(flags_of(&run, 0), PMURAW_ST_LOST);
	end_run(&run);

	assert_refused(WITH_PEBS, EBUSY, PMURAW_WHY_PEBS_BUSY);
	assert_int_equal(peek(0x3f1), 0x8);
	poke(0x3f1, 0);
}

TEST(x86_neighbours, ibs_is_left_to_whoever_has_it)
{
	uint64_t theirs = 0x7f2ffff;
	struct run run;

	load_model("zen4");
	run = start_run(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .whole_cpus = true,
			     .events = { COUNT(.period = 100 * MILLION) }));
	assert_refused(WITH_IBS, EBUSY, PMURAW_WHY_IBS_BUSY);
	poke(0xc0011033, theirs);
	assert_int_equal(flags_of(&run, 0), PMURAW_ST_DISTURBED | PMURAW_ST_GAP);
	end_run(&run);

	assert_int_equal((uint32_t)peek(0xc0011033), theirs);
	assert_int_equal(describe_cpu(0).ibs_op_why, PMURAW_WHY_IBS_BUSY);
	assert_refused(WITH_IBS, EBUSY, PMURAW_WHY_IBS_BUSY);
	poke(0xc0011033, 0);
}

TEST(x86_neighbours, ibs_that_is_taken_while_a_session_is_stopped_is_lost)
{
	uint64_t theirs = 0x7f2ffff;
	struct run run;

	load_model("zen4");
	run = start_run(WITH_IBS);
	stop_run(&run);
	poke(0xc0011033, theirs);
	assert_int_equal(ioctl(run.fd, PMURAW_IOC_START, 0), 0);
	assert_int_equal(flags_of(&run, 0), PMURAW_ST_LOST);
	end_run(&run);
	assert_int_equal((uint32_t)peek(0xc0011033), theirs);
	poke(0xc0011033, 0);
}

/* Perf stops such a unit through its disable bit, and leaves the enable bit set. */
TEST(x86_neighbours, ibs_samples_after_perf_has_disabled_it_on_zen_6)
{
	uint64_t theirs = 0x7f2ffff;
	struct run run;

	load_model("zen6");
	poke(0xc001103e, 1);
	poke(0xc0011033, theirs);
	run = start_run(WITH_IBS);
	spin(MILLION);
	assert_in_range(count_of(&run, 0).taken, 19, 21);
	assert_int_equal(flags_of(&run, 0), 0);
	end_run(&run);
	assert_int_equal(peek(0xc001103e), 1);
	assert_int_equal(peek(0xc0011033), theirs);

	poke(0xc001103e, 0);
	assert_refused(WITH_IBS, EBUSY, PMURAW_WHY_IBS_BUSY);
	poke(0xc0011033, 0);
}

TEST(x86_neighbours, each_obstacle_has_its_own_reason)
{
	const struct {
		const char *model;
		const struct plan *plan;
		int err;
		enum pmuraw_why why;
	} obstacles[] = {
		{ "skylake hypervisor=hidden", COUNTING, ENODEV, PMURAW_WHY_HYPERVISOR },
		{ "skylake hypervisor=faulting", COUNTING, ENODEV, PMURAW_WHY_HYPERVISOR },
		{ "zen4 hypervisor=faulting", COUNTING, ENODEV, PMURAW_WHY_HYPERVISOR },
		{ "zen2 hypervisor=zero", COUNTING, ENODEV, PMURAW_WHY_HYPERVISOR },
		{ "skylake broken_msr=0x188", COUNTING, ENODEV, PMURAW_WHY_BROKEN_REGISTER },
		{ "skylake broken_msr=0x38e", COUNTING, ENODEV, PMURAW_WHY_BROKEN_REGISTER },
		{ "skylake broken_msr=0x4c2", COUNTING, ENODEV, PMURAW_WHY_BROKEN_REGISTER },
		{ "icelake broken_msr=0x3f2", WITH_PEBS, ENODEV, PMURAW_WHY_BROKEN_REGISTER },
		{ "zen4 broken_msr=0xc0011036", WITH_IBS, ENODEV, PMURAW_WHY_BROKEN_REGISTER },
		{ "skylake hypervisor=no-pebs", WITH_PEBS, ENODEV, PMURAW_WHY_HYPERVISOR },
		{ "zen4 hypervisor=no-pebs", WITH_IBS, ENODEV, PMURAW_WHY_HYPERVISOR },
		{ "skylake pti=1",
		  PLAN(.events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD,
					   .pebs_records = 16) }),
		  EOPNOTSUPP, PMURAW_WHY_PEBS_ISOLATION },
		{ "skylake pebs_disabled=1", WITH_PEBS, ENODEV, PMURAW_WHY_PEBS_DISABLED },
		{ "sapphirerapids capabilities=0x6700", WITH_PEBS, ENODEV, PMURAW_WHY_PEBS_FORMAT },
		{ "arrowlake", WITH_PEBS, ENODEV, PMURAW_WHY_PEBS_UNLOCKED },
		{ "pantherlake", WITH_PEBS, ENODEV, PMURAW_WHY_PEBS_ARCHITECTURAL },
		{ "zen4 ibs_routed=0", WITH_IBS, ENODEV, PMURAW_WHY_IBS_UNROUTED },
		{ "skylake id_only=1", COUNTING, ENODEV, PMURAW_WHY_ID_ONLY },
		{ "zen4 id_only=1", WITH_IBS, ENODEV, PMURAW_WHY_ID_ONLY },
		{ "skylake units=events,interrupt", WITH_PEBS, ENODEV, PMURAW_WHY_UNIT_EXCLUDED },
		{ "zen4 units=events,interrupt", WITH_IBS, ENODEV, PMURAW_WHY_UNIT_EXCLUDED },
		{ "skylake units=events,pebs", WITH_PEBS, EOPNOTSUPP, PMURAW_WHY_NO_INTERRUPT },
		{ "skylake",
		  PLAN(.flags = PMURAW_SF_USER_READ, .events = { COUNT(.config = INSTRUCTIONS) }),
		  EOPNOTSUPP, PMURAW_WHY_NO_USER_READ },
	};

	for (size_t i = 0; i < LENGTH(obstacles); i++) {
		load_model(obstacles[i].model);
		assert_refused(obstacles[i].plan, obstacles[i].err, obstacles[i].why);
		assert_left_as_found();
	}
}

/* A crash kernel could meet an NMI that it does not expect, or have PEBS write over its memory. */
static void assert_stopped_by(const char *event, const char *model, struct plan *plan, uint32_t msr,
			      uint64_t enable)
{
	struct run run;
	uint64_t taken;

	load_model(model);
	run = start_run(plan);
	assert_int_equal(peek(msr) & enable, enable);
	set_model("rehearse", event);
	assert_int_equal(peek(msr) & enable, 0);

	taken = count_of(&run, 0).taken;
	spin(10 * PERIOD);
	assert_int_equal(count_of(&run, 0).taken, taken);
	assert_true(flags_of(&run, 0) & PMURAW_ST_LOST);
	end_run(&run);
}

static void assert_each_unit_is_stopped_by(const char *event)
{
	assert_stopped_by(event, "skylake",
			  PLAN(.whole_cpus = true,
			       .events = { PRECISE(PMURAW_CF_INDEX, .config = INSTRUCTIONS,
						   .period = PERIOD) }),
			  0x3f1, 1);
	assert_stopped_by(event, "zen4",
			  PLAN(.whole_cpus = true, .events = { ON_COUNTER(0, .config = INSTRUCTIONS,
									  .period = PERIOD) }),
			  0xc0010200, 1 << 22);
	assert_stopped_by(event, "zen4",
			  PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .whole_cpus = true,
			       .events = { COUNT(.period = 10 * PERIOD) }),
			  0xc0011033, 1 << 17);
}

TEST(x86_neighbours, a_panic_an_oops_or_a_reboot_leaves_nothing_armed)
{
	assert_each_unit_is_stopped_by("panic");
	assert_each_unit_is_stopped_by("oops");
	assert_each_unit_is_stopped_by("reboot");
}

TEST(x86_neighbours, sigkill_leaves_nothing_armed)
{
	pid_t child;

	load_model("sapphirerapids lvtpc=0x10000");
	child = fork();
	if (!child) {
		start_run(PLAN(.whole_cpus = true,
			       .events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD) }));
		pause();
	}
	while (!describe_cpu(0).held)
		usleep(1000);
	usleep(100000);
	assert_int_not_equal(peek(0x3f1), 0);
	stop_child(child);
	assert_left_as_found();
}

TEST(x86_kvm, pebs_stops_when_kvm_arrives_and_is_refused_while_it_stays)
{
	uint64_t taken;
	struct run run;

	load_model("skylake");
	run = start_run(PLAN(.whole_cpus = true,
			     .events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD) }));
	spin(MILLION);
	shell(0, "for module in /lib/modules/*.ko; do insmod $module || exit; done");
	taken = count_of(&run, 0).taken;
	assert_true(taken >= 20);
	assert_left_as_found();
	spin(MILLION);
	assert_int_equal(count_of(&run, 0).taken, taken);
	assert_int_equal(flags_of(&run, 0), PMURAW_ST_KVM | PMURAW_ST_LOST);
	end_run(&run);

	assert_refused(WITH_PEBS, ENODEV, PMURAW_WHY_PEBS_KVM);
	load_model("skylake");
	assert_int_equal(describe_cpu(0).pebs_why, PMURAW_WHY_PEBS_KVM);
	assert_contains(shell(3, "pmuraw record --backend raw -e cycles:pp true 2>&1"),
			"rmmod kvm_intel kvm");
	shell(0, "rmmod $(ls -r /lib/modules)");
	assert_int_equal(describe_cpu(0).pebs_why, PMURAW_WHY_NONE);
}

/* The model loses its registers in hotplug and in suspend, and warns if PEBS is armed. */
static void assert_samples_after(void (*interruption)(void), int cpu)
{
	const struct {
		const char *model;
		const struct plan *plan;
	} cases[] = {
		{ "meteorlake",
		  PLAN(.whole_cpus = true,
		       .events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD) }) },
		{ "zen4", PLAN(.whole_cpus = true,
			       .events = { COUNT(.config = INSTRUCTIONS, .period = PERIOD) }) },
		{ "zen2", PLAN(.whole_cpus = true, .unit = PMURAW_IOC_UNIT_IBS_OP,
			       .events = { COUNT(.period = PERIOD) }) },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct run run;
		uint64_t taken;

		load_model(cases[i].model);
		run = start_run(cases[i].plan);
		interruption();
		pin(cpu);
		taken = count_of(&run, 0).taken;
		spin(2 * MILLION);
		assert_true(count_of(&run, 0).taken >= taken + 20);
		assert_int_equal(flags_of(&run, 0) & ~PMURAW_ST_THROTTLED, PMURAW_ST_OFFLINE);
		unpin();
		end_run(&run);
		assert_left_as_found();
	}
}

static void offline_and_online(void)
{
	set_online(1, false);
	set_online(1, true);
}

/* Every step of a suspend, except the last one into the firmware. */
static void suspend(void)
{
	shell(0,
	      "echo 0 >/sys/module/suspend/parameters/pm_test_delay && cd /sys/power && echo core >pm_test && echo deep >mem_sleep && echo mem >state");
}

TEST(x86_power, sampling_goes_on_after_hotplug)
{
	assert_samples_after(offline_and_online, 1);
}

TEST(x86_power, sampling_goes_on_after_suspend)
{
	assert_samples_after(suspend, 0);
}

TEST(x86_power, each_kind_of_core_is_probed_for_itself)
{
	load_model("meteorlake");
	assert_int_equal(describe_cpu(0).implemented >> 32, 0xf);
	assert_int_equal(describe_cpu(1).implemented >> 32, 0x7);
}

TEST(x86_power, a_session_ends_and_the_module_unloads_with_a_cpu_offline)
{
	struct run run;

	load_model("meteorlake");
	run = start_run(WITH_PEBS);
	set_online(1, false);
	end_run(&run);
	load_model("meteorlake");
	assert_int_equal(describe_cpu(1).why, PMURAW_WHY_CPU_OFFLINE);
	set_online(1, true);
	assert_int_equal(describe_cpu(1).mode, PMURAW_IOC_MODE_OWNER);
}
