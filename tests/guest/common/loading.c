// SPDX-License-Identifier: GPL-2.0-or-later
/* The load parameters that every architecture has. */
#include "guest/guest.h"

TEST(parameters, id_only_refuses_counting_and_sequences)
{
	reload_module_adding("id_only=1");
	assert_contains(shell(3, "pmuraw regs %s 2>&1", arch.control_register_name), "id_only");
	assert_contains(shell(3, "pmuraw stat --backend raw true 2>&1"), "id_only");
	reload_module_adding("");
}

TEST(parameters, units_may_leave_no_counter)
{
	reload_module_adding("units=interrupt");
	assert_contains(shell(3, "pmuraw stat --backend raw -e cycles true 2>&1"), "units=");
	reload_module_adding("");
}

void assert_parameter_is_refused(const char *parameter)
{
	shell(0, "rmmod $(cut -d' ' -f1 /proc/modules)");
	assert_contains(shell(0, "! insmod /pmuraw.ko %s 2>/dev/null && dmesg -c", parameter),
			parameter);
	reload_module_adding("");
}

TEST(parameters, a_bad_value_is_named_in_the_kernel_log)
{
	static const char *const bad[] = { "cpus=7", "cpus=x", "units=all", "poll_ms=0" };

	for (size_t i = 0; i < LENGTH(bad); i++)
		assert_parameter_is_refused(bad[i]);
}
