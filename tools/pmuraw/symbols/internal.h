/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the sources of symbols share. */
#ifndef PMURAW_SYMBOLS_INTERNAL_H
#define PMURAW_SYMBOLS_INTERNAL_H

#include <elfutils/libdw.h>
#include <gelf.h>

#include "symbols/symbols.h"

/* An ELF file that matches the recording. */
struct binary {
	char *path; /* NULL for the vDSO */
	Elf *elf, *debug; /* the second is its separate debugging file, or NULL */
	Elf *mini; /* the symbols that it has packed inside, or NULL */
	char *mini_image;
	Dwarf *dwarf;
	bool dwarf_sought;
};

struct id_text {
	char text[2 * BUILD_ID_MAX + 1];
};

/* dso.c */
void complain(struct symbols *symbols, const char *format, ...) PRINTF_LIKE(2, 3);
bool same_id(const struct binary_id *a, const struct binary_id *b);
struct id_text id_text(const struct binary_id *id);
bool is_regular_file(const char *path);
/* Whether this is the machine and the kernel that the recording names. */
bool recorded_here(const struct symbols *symbols);

/* binary.c: NULL if there is none. With @quietly, its absence is not reported. */
struct binary *binary_of(struct symbols *symbols, struct dso *dso, bool quietly);
void free_binary(struct binary *binary);
/* The file of that name in perf's cache for @id, or NULL. The caller frees it. */
char *cached_by_perf(const struct binary_id *id, const char *name);

/* elf.c */
struct binary_id id_in_notes(const void *notes, size_t size);
struct binary_id id_of_elf(Elf *elf);
void load_segments(struct dso *dso);
/* Returns the address of the symbol @wanted, or 0. */
uint64_t load_elf_symbols(struct dso *dso, const char *wanted);

/* minidebug.c: sets binary->mini, and returns it. */
Elf *open_mini_debug(struct binary *binary);

/* kernel.c */
void load_kernel(struct symbols *symbols, struct dso *dso);
void load_module(struct symbols *symbols, struct dso *dso);
void free_kallsyms(struct kallsyms *kallsyms);

#endif /* PMURAW_SYMBOLS_INTERNAL_H */
