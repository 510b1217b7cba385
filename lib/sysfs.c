// SPDX-License-Identifier: LGPL-2.1-or-later
/* Reads the kernel's small text files, and the list of perf's PMUs. */
#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"

static bool make_path(char *path, const struct pmuraw_machine *machine, const char *format,
		      va_list arguments)
{
	int root = snprintf(path, PATH_MAX, "%s", machine->root);

	return root < PATH_MAX && vsnprintf(path + root, (size_t)(PATH_MAX - root), format,
					    arguments) < PATH_MAX - root;
}

/* Leaves out trailing white space. On failure errno says why. */
bool pmr_read_text(const struct pmuraw_machine *machine, char *text, size_t size,
		   const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;
	ssize_t length;
	int fd = -1;

	errno = ENAMETOOLONG;
	va_start(arguments, format);
	if (make_path(path, machine, format, arguments))
		fd = open(path, O_RDONLY | O_CLOEXEC);
	va_end(arguments);
	if (fd < 0)
		return false;

	length = read(fd, text, size - 1);
	close(fd);
	if (length < 0)
		return false;

	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	text[length] = '\0';
	return true;
}

/* In order of name, until @visit returns nonzero. What cannot be listed is empty. */
int pmr_each_entry(const struct pmuraw_machine *machine, entry_fn *visit, void *context,
		   const char *format, ...)
{
	struct dirent **entries = NULL;
	char path[PATH_MAX];
	va_list arguments;
	int count = 0, result = 0;

	va_start(arguments, format);
	if (make_path(path, machine, format, arguments))
		count = scandir(path, &entries, NULL, alphasort);
	va_end(arguments);

	for (int i = 0; i < count; i++) {
		if (!result && entries[i]->d_name[0] != '.')
			result = visit(context, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return result;
}

static bool read_cpus(const struct pmuraw_machine *machine, struct pmu *pmu, const char *file)
{
	char text[4096];

	if (!pmr_read_text(machine, text, sizeof(text), PMU_DIRECTORY "/%s/%s", pmu->name, file))
		return false;
	/* The list is empty while all its CPUs are offline. */
	return !*text || !pmuraw_cpuset_parse(&pmu->cpus, text);
}

int pmr_add_pmu(struct pmuraw_machine *machine, const struct pmu *pmu)
{
	struct pmu *grown = realloc(machine->pmus, (machine->nr_pmus + 1) * sizeof(*grown));

	if (!grown)
		return pmr_no_memory();
	machine->pmus = grown;
	machine->pmus[machine->nr_pmus++] = *pmu;
	return 0;
}

static int load_pmu(void *context, const char *name)
{
	struct pmuraw_machine *machine = context;
	struct pmu pmu = { 0 };
	char type[32];

	if (!pmr_read_text(machine, type, sizeof(type), PMU_DIRECTORY "/%s/type", name))
		return 0;

	pmu.type = (uint32_t)strtoul(type, NULL, 10);
	snprintf(pmu.name, sizeof(pmu.name), "%s", name);
	if (!strcmp(name, "cpu")) {
		pmu.core = true;
		pmu.cpus = machine->present;
	} else if (!strcmp(name, "ibs_op") || !strcmp(name, "ibs_fetch")) {
		pmu.unit = !strcmp(name, "ibs_op") ? PMURAW_IOC_UNIT_IBS_OP :
						     PMURAW_IOC_UNIT_IBS_FETCH;
		pmu.cpus = machine->present;
	} else if (!strncmp(name, SPE_PMU "_", strlen(SPE_PMU "_"))) {
		pmu.spe = true;
		if (!read_cpus(machine, &pmu, "cpumask"))
			pmu.cpus = machine->present;
	} else {
		pmu.core = read_cpus(machine, &pmu, "cpus");
		pmu.cpu_wide = !pmu.core && read_cpus(machine, &pmu, "cpumask");
	}
	return pmr_add_pmu(machine, &pmu);
}

int pmr_load_pmus(struct pmuraw_machine *machine)
{
	return pmr_each_entry(machine, load_pmu, machine, PMU_DIRECTORY);
}
