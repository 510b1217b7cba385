// SPDX-License-Identifier: GPL-2.0-or-later
/* The unit tests run from the top of the checkout. */
#include <signal.h>

#include "support/test.h"

static void do_nothing(int number)
{
	(void)number;
}

/*
 * Under nohup or in the background some signals are ignored, and the commands that the tests send
 * them to would inherit that. A handler is not inherited.
 */
static void keep_ignored_signals_to_ourselves(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGQUIT };

	for (size_t i = 0; i < LENGTH(numbers); i++)
		if (signal(numbers[i], do_nothing) == SIG_DFL)
			signal(numbers[i], SIG_DFL);
}

int main(int argc, char **argv)
{
	(void)argc;
	keep_ignored_signals_to_ourselves();
	expect_missing(shell(0, "tests/support/missing-features"));
	return run_tests_named(argv + 1, NULL);
}
