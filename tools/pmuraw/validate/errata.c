// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Defects that have been published, and the checks that meet them. Those of the
 * Cortex-A53 are in Arm's errata notice, and SPE's in Arm's sysreport; the others
 * are named in Linux's perf, in its event tables or its driver for Intel.
 */
#include "validate/waivers.h"

#define LEAK(check, part, erratum)                      \
	check " part=" part " Intel's erratum " erratum \
	      ": memory events leak between sibling threads\n"
#define LEAKS(part, erratum) \
	LEAK("*events.loads", part, erratum) LEAK("*events.stores", part, erratum)

/* clang-format off */
const char errata[] =
	LEAKS("0x62a", "BJ122") LEAKS("0x62d", "BJ122")
	LEAKS("0x63a", "BV98") LEAKS("0x63e", "BV98")
	LEAKS("0x63c", "HSD29") LEAKS("0x63f", "HSD29") LEAKS("0x645", "HSD29") LEAKS("0x646", "HSD29")
	"events.instructions part=0x41d03 revisions=r0p0-r0p4 "
	"Cortex-A53 erratum 855827: INST_RETIRED may count too much around immediate branches\n"
	"events.exceptions.level part=0x41d03 revisions=r0p0-r0p4 "
	"Cortex-A53 erratum 855827: exceptions are filtered by the level that they go to\n"
	"spe.pc.uniform part=0x41d0c revisions=r0p0-r4p0 "
	"Neoverse N1 erratum 1694299: SPE's sampling is biased\n"
	"spe.pc.uniform part=0x41d40 revisions=r0p0-r1p0 "
	"Neoverse V1 erratum 1694300: SPE's sampling is biased\n"
	"events.stalls.slots part=0x41d49 revisions=r0p0-r0p2 "
	"Neoverse N2 before r0p3: STALL_SLOT counts one slot too many in each cycle\n"
	"events.stalls.frontend part=0xc0ac3 "
	"AmpereOne erratum AC03_CPU_29: STALL_FRONTEND is wrong\n"
	"events.stalls.frontend part=0xc0ac4 "
	"AmpereOne erratum AC03_CPU_29: STALL_FRONTEND is wrong\n";
/* clang-format on */
