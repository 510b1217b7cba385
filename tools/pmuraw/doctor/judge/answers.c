// SPDX-License-Identifier: GPL-2.0-or-later
/* The closing answer. Only a trial earns a yes. */
#include "doctor/judge/judge.h"

const struct use pmu_uses[NR_USES] = {
	{ "counting", "raw", "raw_count" },  { "counting", "perf", "perf_count" },
	{ "sampling", "raw", "raw_sample" }, { "sampling", "perf", "perf_sample" },
	{ "precise", "raw", "raw_precise" }, { "precise", "perf", "perf_precise" },
};

bool is_explained(const struct exam *exam, unsigned int use)
{
	uint64_t cpu = (uint64_t)fact_number(exam->cpu, "cpu", 0) % PMURAW_MAX_CPUS;

	return (exam->blocked_everywhere | exam->blocked_on[cpu]) & use;
}

/* A failure that no judge has a name for is still reported, in the library's words. */
void explain_the_rest(struct exam *exam)
{
	for (unsigned int i = 0; i < NR_USES; i++) {
		const json_t *trial = fact(fact(exam->cpu, "tried"), pmu_uses[i].trial);
		unsigned int use = 1U << i;
		bool raw = use & ALL_RAW, precise = use & ALL_PRECISE;

		if (!trial || fact_equals(trial, "outcome", "worked") || is_explained(exam, use))
			continue;
		found(exam, "trial-failed", raw ? LAYER_DRIVER : LAYER_KERNEL,
		      precise ? SEVERITY_WARNING : SEVERITY_ERROR,
		      /* What cannot count cannot sample either. */
		      use & (RAW_COUNT | PERF_COUNT) ? use | use << 2 : use,
		      phrase("%s%s through %s failed: %s", pmu_uses[i].purpose,
			     precise ? " sampling" : "", pmu_uses[i].way,
			     fact(trial, "reason") ? fact_text(trial, "reason") :
						     "it opened, and gave nothing"),
		      "# If that does not say enough, attach this file to a bug report:\n"
		      "pmuraw doctor --save doctor.json");
	}
}

static json_t *obstacles_to(const struct exam *exam, const struct use *use)
{
	json_t *ids = json_array(), *entry;
	const char *key;

	json_object_foreach(exam->findings, key, entry)
		if (list_has(fact(entry, "blocks"), use->trial) &&
		    !list_has(ids, fact_text(entry, "id")))
			json_array_append(ids, fact(entry, "id"));
	return ids;
}

static json_t *answer_for(const struct exam *exam, unsigned int index)
{
	const json_t *cpus = fact(exam->facts, "cpus");
	const struct use *use = &pmu_uses[index];
	struct pmuraw_cpuset proven = { 0 };
	bool worked = false, failed = false;
	const char *answer;

	for (size_t i = 0; i < json_array_size(cpus); i++) {
		const json_t *cpu = json_array_get(cpus, i);
		const json_t *trial = fact(fact(cpu, "tried"), use->trial);
		bool good = fact_equals(trial, "outcome", "worked");

		worked |= good;
		failed |= trial && !good;
		if (good)
			pmuraw_cpuset_add(&proven, (int)((uint64_t)fact_number(cpu, "cpu", 0) %
							 PMURAW_MAX_CPUS));
	}

	if (worked)
		answer = failed ? "partly" : "yes";
	else if (failed || exam->blocked & BIT(index))
		answer = "no";
	else
		answer = !cpus && (exam->configured | exam->described) & BIT(index) ? "possible" :
										      "unknown";
	return json_pack("{ss so so}", "answer", answer, "proven_on",
			 worked ? json_cpus(&proven) : json_null(), "because",
			 worked && !failed ? json_array() : obstacles_to(exam, use));
}

json_t *closing_answers(const struct exam *exam)
{
	json_t *answers = json_object();

	for (unsigned int i = 0; i < NR_USES; i++) {
		if (!fact(answers, pmu_uses[i].purpose))
			json_put(answers, pmu_uses[i].purpose, json_object());
		json_put(fact(answers, pmu_uses[i].purpose), pmu_uses[i].way, answer_for(exam, i));
	}
	return answers;
}
