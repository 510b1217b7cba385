// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli.h"

static int run(int argc, char **argv)
{
	(void)argc;
	die(STATUS_USAGE, "%s is not written yet", argv[0]);
}

const struct command diff_command = { "diff", "", "", run };
