/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by the tests of the SPE decoder. */
#ifndef PMURAW_TEST_SPE_H
#define PMURAW_TEST_SPE_H

#include "support/test.h"

#define BYTES(literal) literal, sizeof(literal) - 1

#define PC "\xb0\x00\x10\x40\x00\x00\x00\x00\x80" /* 0x401000 at EL0 */
#define TIMESTAMP "\x71\x09\x00\x00\x00\x00\x00\x00\x00"
#define LOAD PC "\x49\x00\x52\x16\x00\x98\x08\x00\xb2\x10\x32\x54\x76\x00\x00\x00\x00" TIMESTAMP
#define LOAD_SIZE 35
#define BRANCH "\xb0\x04\x20\x40\x00\x00\x00\x00\x80\x4a\x01\x42\x42\x01"
#define BRANCH_SIZE 14

/* Returns the name of a file with these bytes, which the next call replaces. */
const char *spe_file(const void *bytes, size_t size);
size_t spe_random(uint64_t *seed, size_t limit);
size_t count_lines(const char *text);

#endif /* PMURAW_TEST_SPE_H */
