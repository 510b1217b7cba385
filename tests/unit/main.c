// SPDX-License-Identifier: GPL-2.0-or-later
#include "support/test.h"

int main(int argc, char **argv)
{
	(void)argc;
	return run_tests_named(argv + 1, NULL);
}
