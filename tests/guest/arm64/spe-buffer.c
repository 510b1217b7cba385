// SPDX-License-Identifier: GPL-2.0-or-later
/* SPE's buffer when it is small, unread, faulty, or loses its CPU or its reader. */
#include <poll.h>
#include <signal.h>

#include "guest/arm64/spe.h"

#define INTERVAL UINT64_C(4096)
#define PAGE ((size_t)4096)
/* More instructions than there are between two of the module's polls. */
#define POLL_INSTRUCTIONS (11 * MILLION)

static struct profile start_with(size_t ring_bytes, size_t aux_bytes)
{
	struct pmuraw_sampling sampling = { .period = INTERVAL,
					    .ring_bytes = ring_bytes,
					    .aux_bytes = aux_bytes };

	return start_profile("arm_spe/ts_enable=1/u", THIS_THREAD, sampling);
}

static void loop_and_read(struct profile *profile, int rounds, uint64_t samples)
{
	for (int i = 0; i < rounds; i++) {
		spe_loop(samples * INTERVAL);
		read_profile(profile);
	}
}

static bool is_readable(const struct profile *profile)
{
	struct pollfd wanted = { .fd = pmuraw_sampler_fd(profile->sampler), .events = POLLIN };

	return poll(&wanted, 1, 0) == 1;
}

TEST(spe, the_buffer_wraps_without_loss_on_every_version_and_alignment)
{
	static const struct {
		const char *parameters;
		size_t aux_bytes;
	} parts[] = {
		{ "spe_version=1", 4 * PAGE },
		{ "spe_version=2 spe_align=4", 4 * PAGE },
		{ "spe_version=4 spe_align=6", 4 * PAGE },
		{ "spe_version=5 spe_align=8 spe_max_size=11", 16 * PAGE },
		{ "spe_version=6 spe_align=11 spe_max_size=11", 256 * PAGE },
	};

	for (size_t i = 0; i < LENGTH(parts); i++) {
		struct profile profile;

		load_spe(parts[i].parameters);
		profile = start_with(0, parts[i].aux_bytes);
		loop_and_read(&profile, 40, 50);
		assert_int_equal(stop_profile(&profile), 0);
		assert_int_equal(profile.flags, 0);
		assert_true(profile.bytes[0] > 3 * parts[i].aux_bytes);
		assert_within(5, samples_at(&profile, STEPS), 2000);
		end_profile(&profile);
	}
}

TEST(spe, a_stalled_reader_gets_a_flagged_gap_and_sampling_resumes)
{
	static const size_t sizes[] = { PAGE, 8 * PAGE };

	load_spe("");
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		struct profile profile = start_with(PAGE, sizes[i]);

		assert_false(is_readable(&profile));
		spe_loop(2 * POLL_INSTRUCTIONS);
		assert_true(is_readable(&profile));
		read_profile(&profile);
		assert_int_equal(profile.bytes[0], sizes[i]);
		assert_int_equal(profile.gaps, 1);

		spe_loop(2 * POLL_INSTRUCTIONS);
		assert_int_equal(stop_profile(&profile), PMURAW_GAP);
		assert_int_equal(profile.bytes[0], 2 * sizes[i]);
		assert_int_equal(profile.gaps, 2);
		assert_int_equal(profile.flags, PMURAW_AUX_TRUNCATED);
		end_profile(&profile);
	}
}

/* Each sleep ends an AUX range, and a page of the ring holds the records of 73. */
TEST(spe, a_full_ring_is_a_flagged_gap)
{
	struct profile profile;
	size_t before;

	load_spe("");
	profile = start_with(PAGE, 0);
	for (int i = 0; i < 200; i++) {
		spe_loop(10 * INTERVAL);
		usleep(100);
	}
	read_profile(&profile);
	assert_int_equal(profile.gaps, 1);
	before = samples_at(&profile, STEPS);
	assert_in_range(before, 600, 800);

	usleep(100);
	spe_loop(1000 * INTERVAL);
	assert_int_equal(stop_profile(&profile), PMURAW_GAP);
	assert_int_equal(profile.gaps, 1);
	assert_within(5, samples_at(&profile, STEPS) - before, 1000);
	end_profile(&profile);
}

/* Each of some 130 polls reports an AUX range, and only 73 records fit into the ring. */
TEST(spe, a_full_ring_extends_its_last_record)
{
	struct profile profile;

	load_spe("poll_ms=1");
	profile = start_profile("arm_spe//u", on_cpus("0"),
				(struct pmuraw_sampling){ .period = 65536, .ring_bytes = PAGE });
	spe_loop(UINT64_C(2000) * 65536);
	assert_int_equal(stop_profile(&profile), 0);
	assert_within(5, samples_at(&profile, STEPS), 2000);
	end_profile(&profile);
}

TEST(spe, the_shortest_interval_leaves_the_machine_running)
{
	struct profile profile;

	load_spe("spe_interval=0");
	profile = start_profile("arm_spe//", on_cpus("0"),
				(struct pmuraw_sampling){ .period = 256, .aux_bytes = 16 * PAGE });
	shell(0, "guest spin 1000000");
	assert_int_equal(stop_profile(&profile), PMURAW_GAP);
	assert_int_equal(profile.bytes[0], 16 * PAGE);
	end_profile(&profile);
}

static struct profile profile_with_fault(const char *parameters, unsigned int state)
{
	struct profile profile;

	load_spe(parameters);
	profile = start_with(0, 4 * PAGE);
	loop_and_read(&profile, 160, 50);
	assert_int_equal(stop_profile(&profile), state);
	return profile;
}

TEST(spe, collisions_and_lost_data_are_flagged)
{
	struct profile profile = profile_with_fault("fault=spe-collision", PMURAW_GAP);

	assert_int_equal(profile.flags, PMURAW_AUX_COLLISION);
	assert_within(5, samples_at(&profile, STEPS), 8000 * 63 / 64);
	end_profile(&profile);

	profile = profile_with_fault("fault=spe-data-loss spe_align=4", PMURAW_GAP);
	assert_int_equal(profile.flags, PMURAW_AUX_PARTIAL | PMURAW_AUX_TRUNCATED);
	assert_int_equal(profile.cut_short, profile.bytes[0] / PAGE);
	assert_within(5, samples_at(&profile, STEPS) + profile.cut_short, 8000);
	end_profile(&profile);
}

TEST(spe, a_fault_ends_the_session_and_not_the_next)
{
	static const char *const faults[] = { "fault=spe-translation-fault",
					      "fault=spe-external-abort" };

	for (size_t i = 0; i < LENGTH(faults); i++) {
		struct profile profile = profile_with_fault(faults[i], PMURAW_GAP | PMURAW_FAULT);

		assert_int_equal(profile.flags & ~PMURAW_AUX_PARTIAL,
				 PMURAW_AUX_FAULT | PMURAW_AUX_TRUNCATED);
		assert_int_equal(profile.cut_short, i);
		assert_int_equal(profile.count, 99);
		end_profile(&profile);

		profile = start_with(0, 0);
		spe_loop(1000 * INTERVAL);
		assert_int_equal(stop_profile(&profile), 0);
		assert_within(5, samples_at(&profile, STEPS), 1000);
		end_profile(&profile);
	}
}

TEST(spe, an_endless_interrupt_is_masked)
{
	struct profile profile =
		profile_with_fault("fault=spe-stuck-service", PMURAW_GAP | PMURAW_FAULT);

	assert_int_equal(profile.bytes[0], PAGE);
	assert_contains(shell(0, "dmesg"), "fires without a cause");
	end_profile(&profile);
}

TEST(spe, without_its_interrupt_the_buffer_is_polled_and_the_result_is_marked)
{
	static const char *const causes[] = { "spe_irq=20", "units=events,spe" };

	for (size_t i = 0; i < LENGTH(causes); i++) {
		struct profile profile =
			profile_with_fault(causes[i], PMURAW_GAP | PMURAW_NO_INTERRUPT);

		assert_int_equal(profile.flags, PMURAW_AUX_TRUNCATED);
		assert_true(profile.bytes[0] >= 3 * PAGE);
		end_profile(&profile);
	}
}

TEST(spe, power_loss_without_notice_is_a_flagged_gap)
{
	struct profile profile;

	load_spe("fault=silent-power-loss");
	/* The CPU must reach idle before the first poll, so let the work left by insmod end. */
	usleep(200000);
	profile = start_profile("arm_spe//u", on_cpus("0"), EVERY(INTERVAL));
	usleep(4000);
	spe_loop(2 * POLL_INSTRUCTIONS);
	assert_int_equal(stop_profile(&profile), PMURAW_GAP | PMURAW_DISTURBED);
	assert_int_equal(profile.gaps, 1);
	assert_true(samples_at(&profile, STEPS) > POLL_INSTRUCTIONS / INTERVAL);
	end_profile(&profile);
}

/* The model warns at a write to memory that is gone, and at being unloaded while enabled. */
TEST(spe, sigkill_releases_spe)
{
	struct profile profile;
	int ready[2];
	pid_t child;
	char byte;

	load_spe("");
	assert_int_equal(pipe(ready), 0);
	child = fork();
	if (!child) {
		start_profile("arm_spe//", on_cpus("0"), EVERY(INTERVAL));
		assert_int_equal(write(ready[1], "", 1), 1);
		spin(UINT64_MAX);
	}
	close(ready[1]);
	assert_int_equal(read(ready[0], &byte, 1), 1);
	assert_int_equal(try_profile(&profile, "arm_spe//", THIS_THREAD, EVERY(0)), -EBUSY);
	end_profile(&profile);
	stop_child(child);

	spe_loop(POLL_INSTRUCTIONS);
	profile = start_with(0, 0);
	spe_loop(1000 * INTERVAL);
	assert_int_equal(stop_profile(&profile), 0);
	assert_within(5, samples_at(&profile, STEPS), 1000);
	end_profile(&profile);
	load_spe("");
}

/* The model's warnings show that the hardware has stopped, and not only the driver. */
TEST(spe, a_panic_an_oops_or_a_reboot_stops_the_buffer_for_good)
{
	static const char *const events[] = { "panic", "oops", "reboot" };

	for (size_t i = 0; i < LENGTH(events); i++) {
		struct profile profile;

		/* A unit that nobody holds is not touched, and the model would warn if it were. */
		load_spe("spe_owned_above=1");
		set_model("rehearse", events[i]);

		load_spe("");
		profile = start_profile("arm_spe//u", on_cpus("0"), EVERY(INTERVAL));
		set_model("rehearse", events[i]);
		spe_loop(2 * POLL_INSTRUCTIONS);
		assert_int_equal(stop_profile(&profile), PMURAW_GAP | PMURAW_FAULT);
		assert_int_equal(samples_at(&profile, STEPS), 0);
		end_profile(&profile);
	}
	load_spe("");
}

/* With several CPUs, QEMU's clock also runs for the others, and intervals are not exact. */
static size_t samples_added_on(struct profile *profile, int cpu)
{
	size_t before = profile->on_cpu[cpu];

	pin(cpu);
	spe_loop(2 * POLL_INSTRUCTIONS);
	pin(0);
	usleep(20000);
	read_profile(profile);
	return profile->on_cpu[cpu] - before;
}

TEST(spe_smp, a_cpu_goes_and_comes_back_in_mid_run)
{
	const struct pmuraw_target targets[] = { THIS_THREAD, on_cpus("0-3") };

	load_spe("spe_align=4");
	for (size_t i = 0; i < LENGTH(targets); i++) {
		struct profile profile = start_profile("arm_spe//u", targets[i], EVERY(65536));

		assert_true(samples_added_on(&profile, 1) > 100);
		set_online(1, false);
		assert_true(samples_added_on(&profile, 2) > 100);
		set_online(1, true);
		assert_true(samples_added_on(&profile, 1) > 100);
		assert_int_equal(stop_profile(&profile), i ? PMURAW_OFFLINE | PMURAW_PARTIAL : 0);
		assert_int_equal(profile.flags, 0);
		end_profile(&profile);
	}
	unpin();
}

TEST(spe_smp, only_cpus_with_spe_are_profiled)
{
	static const char *const causes[] = { "spe_cpus=0x3", "cpus=0-1" };

	for (size_t i = 0; i < LENGTH(causes); i++) {
		struct profile profile;

		load_spe(causes[i]);
		profile = start_profile("arm_spe//u", THIS_THREAD, EVERY(65536));
		for (int cpu = 0; cpu < PROFILED_CPUS; cpu++) {
			assert_int_equal(!pmuraw_machine_cpu(profile.machine, cpu)->spe_unavailable,
					 cpu < 2);
			assert_int_equal(samples_added_on(&profile, cpu) > 100, cpu < 2);
		}
		end_profile(&profile);
		assert_int_equal(try_profile(&profile, "arm_spe//", on_cpus("2-3"), EVERY(0)),
				 -ENODEV);
		end_profile(&profile);
	}
	unpin();
}
