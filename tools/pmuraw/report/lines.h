/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The output of pmuraw script. */
#ifndef PMURAW_REPORT_LINES_H
#define PMURAW_REPORT_LINES_H

#include "report/selection.h"

struct script {
	struct selection selection;
	enum { FRAMES_IF_RECORDED, FRAMES_ALWAYS, FRAMES_NEVER } frames;
	bool json, nanoseconds;
	FILE *stream;
	struct reader *reader;
	uint64_t nr_selected;

	size_t used;
	char buffer[1 << 16];
};

/* Reads the recording that is open, and prints its samples. */
void print_samples(struct script *script);

#endif /* PMURAW_REPORT_LINES_H */
