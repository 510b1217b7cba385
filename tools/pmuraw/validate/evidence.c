// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a sequence that has run into a line for pmuraw regs, and its readings into evidence. */
#include "regs/registers.h"
#include "validate/check.h"

static void write_step(FILE *stream, const struct pmuraw_op *op)
{
	struct register_name name = register_name(op->reg);
	const char *level = strstr(name.text, "_EL");
	int stem = (int)(level ? (size_t)(level - name.text) : strlen(name.text));

	if (op->code == PMURAW_OP_READ)
		fprintf(stream, "%.*s", stem, name.text);
	else if (op->code == PMURAW_OP_WRITE)
		fprintf(stream, "%.*s=%#" PRIx64, stem, name.text, op->value);
	else if (op->code == PMURAW_OP_LOOP)
		fprintf(stream, "loop %" PRIu64 "%s", op->value, op->body ? " {" : "");
	else
		fputs("isb", stream);
}

void trial_show_sequence(struct trial *trial, const struct pmuraw_op *ops, size_t steps)
{
	size_t size, body_end = SIZE_MAX;
	char *text;
	FILE *stream = allocated(open_memstream(&text, &size));

	trial_forget_registers(trial);
	for (size_t i = 0; i < steps; i++) {
		const struct pmuraw_op *op = &ops[i];

		fputs(!i ? "" : op[-1].body ? " " : "; ", stream);
		write_step(stream, op);
		body_end = op->body ? i + op->body : body_end;
		fputs(i == body_end ? " }" : "", stream);
		if (op->code == PMURAW_OP_READ)
			trial_register(trial, register_name(op->reg).text, op->value);
	}
	fclose(stream);
	trial_reproduce(trial, "pmuraw regs -C %d '%s'", trial->cpu, text);
	free(text);
}
