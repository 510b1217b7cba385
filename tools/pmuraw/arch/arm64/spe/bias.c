// SPDX-License-Identifier: GPL-2.0-or-later
/* How samples are spread over instructions that differ only in their address. */
#include "arch/arm64/spe/spe.h"

#define SAMPLES 800
/* The target is one instruction, and so gets few of them. */
#define SAMPLES_FOR_TARGET (3 * SAMPLES)
#define SLOTS 4
#define FAIRNESS ARM_ARM("D17.3.1", "Operation sampling")

struct histogram {
	int64_t total, at[ADDITIONS];
	int64_t sampled; /* how many of the additions are operations of their own */
};

static struct histogram sample_additions(struct test_case *test, unsigned int samples)
{
	struct capture capture =
		spe_capture(test, (struct request){ .loop = addition_loop, .samples = samples });
	int64_t *insns = test_allocate(test, capture.count, sizeof(*insns));
	struct histogram histogram = { 0 };

	for_each_record(record, &capture) {
		int insn = spe_insn_index(&capture, record);

		if (insn >= 0 && insn < ADDITIONS) {
			insns[histogram.total++] = insn;
			histogram.at[insn]++;
		}
	}
	expect_sampled(test, &capture, (size_t)histogram.total, "the additions");
	test_plot(test, "Where samples fall among identical instructions", "instruction", insns,
		  (size_t)histogram.total);
	/* One that is merged into another's micro-operation is never sampled. */
	for (int insn = 0; insn < ADDITIONS; insn++)
		histogram.sampled += histogram.at[insn] || !spe_samples_micro_ops(test);
	return histogram;
}

/* Half of a fair share is seven standard deviations. */
static void check_uniform(struct test_case *test)
{
	struct histogram histogram = sample_additions(test, SAMPLES);

	for (int slot = 0; slot < SLOTS; slot++) {
		int64_t samples = 0, operations = 0, share;

		for (int insn = slot; insn < ADDITIONS; insn += SLOTS) {
			samples += histogram.at[insn];
			operations += histogram.at[insn] || !spe_samples_micro_ops(test);
		}
		share = histogram.total * operations / histogram.sampled;
		test_measuring(test, histogram.total, sampling_noise(samples),
			       "the share of samples at the instructions 4n + %d", slot);
		expect_between(test, samples, share / 2, share * 3 / 2,
			       "samples, of %" PRId64 ", at the identical instructions 4n + %d",
			       histogram.total, slot);
	}
}

/* The loop's branch goes to the first addition. Chance exceeds the bound less than once in 10^8 runs. */
static void check_target(struct test_case *test)
{
	struct histogram histogram = sample_additions(test, SAMPLES_FOR_TARGET);

	test_measuring(test, histogram.total, sampling_noise(histogram.at[0]),
		       "the share of samples at the branch's target");
	expect_between(test, histogram.at[0], 0, 2 * histogram.total / histogram.sampled + 12,
		       "samples, of %" PRId64
		       ", at the branch's target, which is one of %d identical instructions",
		       histogram.total, ADDITIONS);
}

const struct check spe_bias_checks[] = {
	{ "spe.pc.uniform", "identical instructions are sampled equally often", FAIRNESS, 0,
	  check_uniform, NULL },
	{ "spe.pc.branch-target",
	  "a branch's target is sampled no more often than the instructions after it", FAIRNESS, 0,
	  check_target, NULL },
	{ 0 },
};
