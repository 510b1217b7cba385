// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes PEBS records on the course, and decodes them. */
#include "validate/x86/samples.h"

void need_pebs(struct trial *trial, int format)
{
	need_intel(trial);
	if (trial->pmu->pebs.text)
		trial_skip(trial, "%s", trial->pmu->pebs.text);
	if (x86_of(trial)->pebs_format < format)
		trial_skip(trial, "records have this from format %d on", format);
}

void need_adaptive_pebs(struct trial *trial)
{
	need_pebs(trial, 0);
	if (!(x86_of(trial)->features & PMURAW_X86_PEBS_ADAPTIVE))
		trial_skip(trial, "the CPU has no adaptive PEBS");
}

struct samples *sample_with_pebs(struct trial *trial, const char *terms, uint64_t per_round)
{
	char event[128];

	snprintf(event, sizeof(event), "%s/%s/up", core_pmu_name(trial), terms);
	return sample_course(trial, event, per_round, pebs_records_wanted(trial));
}

/* A record may be off the course in either of its PCs, but not in both. */
struct records *records_of(const struct samples *samples)
{
	struct trial *trial = samples->trial;
	struct records *records = trial_allocate(trial, 1, sizeof(*records));

	records->samples = samples;
	for (const struct sample *at = samples->at; at < samples->at + samples->count; at++) {
		struct pmuraw_pebs_record *record = &records->at[records->count];

		record->size = sizeof(*record);
		if (pmuraw_pebs_decode(at->bytes, at->size, PMURAW_PEBS_FORMAT_OF(at->capabilities),
				       record)) {
			trial_cause(trial, "PEBS records are malformed");
			trial_fail(trial, "a record cannot be decoded: %s", pmuraw_error());
		}
		records->count += course_step_at(record->pc) != OFF_COURSE ||
				  course_step_at(record->next_pc) != OFF_COURSE;
	}
	if (!records->count) {
		trial_cause(trial, "PEBS gives no usable records");
		trial_fail(trial, "of %zu records, none is from the loop that ran", samples->count);
	}
	return records;
}
