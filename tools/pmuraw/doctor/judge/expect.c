// SPDX-License-Identifier: GPL-2.0-or-later
/* Which of the options that were asked for did not reach the built kernel. */
#include "doctor/judge/judge.h"

/* What an option needs; or, for one that has no prompt, what to set in its place. */
static const struct {
	const char *name, *needs, *through;
} dependencies[] = {
	{ "ARM_PMU", "PERF_EVENTS", NULL },
	{ "ARM_SPE_PMU", "PERF_EVENTS", NULL },
	{ "ARM_DSU_PMU", "PERF_EVENTS", NULL },
	{ "CGROUP_PERF", "PERF_EVENTS", NULL },
	{ "CGROUP_PERF", "CGROUPS", NULL },
	{ "MODULE_UNLOAD", "MODULES", NULL },
	{ "MODVERSIONS", "MODULES", NULL },
	{ "IKCONFIG_PROC", "IKCONFIG", NULL },
	{ "ENABLE_DEFAULT_TRACERS", "FTRACE", NULL },
	{ "HW_PERF_EVENTS", NULL, "CONFIG_PERF_EVENTS=y\nCONFIG_ARM_PMU=y" },
	{ "TRACEPOINTS", NULL, "CONFIG_FTRACE=y\nCONFIG_ENABLE_DEFAULT_TRACERS=y" },
};

static const char *as_line(const char *name, const char *value)
{
	char *safe = printable(value);
	const char *line = strcmp(value, "n") ? phrase("CONFIG_%s=%s", shell_word(name), safe) :
						phrase("# CONFIG_%s is not set", shell_word(name));

	free(safe);
	return line;
}

static const char *remedy(const json_t *config, const char *name, const char *wanted)
{
	const char *line = as_line(name, wanted);

	if (!strcmp(wanted, "n"))
		return phrase(
			"# Another option selects it, or a later fragment sets it again; '/' in\n"
			"# 'make menuconfig' shows which. Then, in the last fragment:\n%s",
			line);
	for (size_t i = 0; i < ARRAY_SIZE(dependencies); i++) {
		const char *needs = dependencies[i].needs;

		if (strcmp(name, dependencies[i].name) != 0)
			continue;
		if (!needs)
			return phrase("# It cannot be set by itself, and follows from:\n%s",
				      dependencies[i].through);
		if (config_off(config, needs))
			return phrase("# It depends on an option that is off:\nCONFIG_%s=y\n%s",
				      needs, line);
	}
	if (!json_object_get(fact(config, "options"), name))
		return phrase(
			"# Its dependencies are not met, or this kernel has no such option; '/' in\n"
			"# 'make menuconfig' shows which. Then:\n%s",
			line);
	return phrase(
		"# The build used another defconfig, or a later fragment overrides it. In the\n"
		"# last one that the build reads:\n%s",
		line);
}

static bool same_value(const char *built, const char *wanted)
{
	uint64_t a, b;

	return !strcmp(built, wanted) || (parse_u64(built, &a) && parse_u64(wanted, &b) && a == b);
}

static void judge_expectation(struct exam *exam, const char *name, const char *wanted,
			      json_t *unknown)
{
	const json_t *config = fact(exam->facts, "config");
	struct setting built = config_setting(config, name);
	const char *real = real_option(config, name);

	if (real && strcmp(wanted, "n") != 0)
		found(exam, "option-nonexistent", LAYER_KERNEL, SEVERITY_ERROR, 0,
		      phrase("CONFIG_%s=%s was wanted, but this kernel has no such option", name,
			     wanted),
		      real);
	/* A running kernel's own CONFIG_CMDLINE is not kept. */
	else if (!built.value || (!strcmp(name, "CMDLINE") && !fact_true(config, "given")))
		json_array_append_new(unknown, json_text(phrase("CONFIG_%s", name)));
	else if (!same_value(built.value, wanted))
		found(exam, "option-not-reached", LAYER_KERNEL, SEVERITY_ERROR, 0,
		      phrase("CONFIG_%s was to be %s, and is %s", name, wanted,
			     strcmp(built.reason, "absent") ? built.value : "absent"),
		      remedy(config, name, wanted));
}

void judge_expectations(struct exam *exam)
{
	const json_t *bad_lines = fact(exam->facts, "expect.bad_lines");
	json_t *unknown = json_array(), *value;
	const char *name;

	json_object_foreach(fact(exam->facts, "expect.options"), name, value)
		judge_expectation(exam, name, fact_string(value), unknown);

	if (json_array_size(bad_lines))
		found(exam, "expect-bad-lines", LAYER_KERNEL, SEVERITY_ERROR, 0,
		      phrase("among the wanted options, Kconfig would not take %s",
			     some_of(bad_lines)),
		      SETTING_FORMS);
	if (json_array_size(unknown))
		found(exam, "option-unknown", LAYER_KERNEL, SEVERITY_WARNING, 0,
		      phrase("this configuration does not tell what became of %s",
			     some_of(unknown)),
		      "pmuraw doctor --config /path/to/kernel/output/.config --expect WANTED");
	json_decref(unknown);
}
