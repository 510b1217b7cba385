// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Names and mappings from /proc, for what perf_event does not report. A process
 * that was already running is read before the start, and again when it is first
 * sampled, for what changed in between. Without perf_event, or once it has lost
 * a CPU, a process is read after every round in which it was sampled.
 */
#include <dirent.h>
#include <search.h>
#include <sys/mman.h>

#include "record/record.h"

/* Where the name starts in the body of a record of a mapping. */
#define MMAP_NAME_OFFSET 32
#define MMAP2_NAME_OFFSET 64

struct process {
	pid_t pid;
	bool queued;
	bool reported; /* from here on, perf_event's records say all that there is to say */
	uint64_t changed_ns; /* when it was last reported to start, or to take a new name */
	/* What the file has of it. Each line is between two newlines. */
	char *threads, *mappings;
};

static int compare_processes(const void *a, const void *b)
{
	return ((const struct process *)a)->pid - ((const struct process *)b)->pid;
}

static struct process *find_process(struct recording *rec, pid_t pid)
{
	struct process key = { .pid = pid }, *process;
	struct process **found = tfind(&key, &rec->processes, compare_processes);

	if (found)
		return *found;
	process = allocate(1, sizeof(*process));
	process->pid = pid;
	allocated(tsearch(process, &rec->processes, compare_processes));
	return process;
}

/* Adds @line to @now, and returns whether @before lacks it. */
static bool is_news(const char *before, struct bytes *now, const char *line)
{
	char *framed = format("\n%s\n", line);
	bool known = before && strstr(before, framed);

	put_bytes(now, framed, strlen(framed));
	free(framed);
	return !known;
}

static void remember(char **before, struct bytes *now)
{
	put_bytes(now, "", 1);
	free(*before);
	*before = now->data;
}

static void write_name(struct recording *rec, pid_t pid, pid_t tid, const char *name, uint64_t ns)
{
	struct pmuraw_record origin = own_origin(rec, pid, tid, ns);
	struct bytes *body = begin_record(rec, PERF_RECORD_COMM, 0);

	put_u32(body, (uint32_t)pid);
	put_u32(body, (uint32_t)tid);
	put_name(body, name);
	end_record_from(rec, &origin);
}

/* The next entry that is a number, or 0. */
static pid_t next_task(DIR *directory)
{
	const struct dirent *entry;
	pid_t pid = 0;

	while (!pid && directory && (entry = readdir(directory)))
		pid = (pid_t)strtol(entry->d_name, NULL, 10);
	return pid;
}

static void describe_threads(struct recording *rec, struct process *process, uint64_t ns)
{
	char *path = format("/proc/%d/task", process->pid);
	DIR *directory = opendir(path);
	struct bytes now = { 0 };
	pid_t tid;

	while ((tid = next_task(directory))) {
		struct bytes name = read_bytes("%s/%d/comm", path, tid);
		char *line = format("%d %s", tid, name.data);

		if (name.size && is_news(process->threads, &now, line)) {
			/* Kernel threads have longer names than the record has room for. */
			name.data[name.size > 16 ? 15 : name.size - 1] = '\0';
			write_name(rec, process->pid, tid, name.data, ns);
		}
		free(line);
		free(name.data);
	}
	remember(&process->threads, &now);
	if (directory)
		closedir(directory);
	free(path);
}

struct mapping {
	uint64_t start, end, offset, inode;
	uint32_t major, minor, protection, flags;
	const char *name;
};

/* "START-END rwxp OFFSET MAJOR:MINOR INODE NAME" */
static bool parse_mapping(const char *line, struct mapping *map)
{
	char access[5];
	int name = 0;

	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %x:%x %" SCNu64 " %n",
		   &map->start, &map->end, access, &map->offset, &map->major, &map->minor,
		   &map->inode, &name) != 7)
		return false;

	map->protection = (strchr(access, 'r') ? PROT_READ : 0) |
			  (strchr(access, 'w') ? PROT_WRITE : 0) |
			  (strchr(access, 'x') ? PROT_EXEC : 0);
	map->flags = strchr(access, 's') ? MAP_SHARED : MAP_PRIVATE;
	map->name = line[name] ? line + name : "//anon";
	return true;
}

static void write_mapping(struct recording *rec, pid_t pid, const struct mapping *map, uint64_t ns)
{
	struct pmuraw_record origin = own_origin(rec, pid, pid, ns);
	bool code = map->protection & PROT_EXEC;
	struct bytes *body =
		begin_record(rec, PERF_RECORD_MMAP2,
			     PERF_RECORD_MISC_USER | (code ? 0 : PERF_RECORD_MISC_MMAP_DATA));

	put_u32(body, (uint32_t)pid);
	put_u32(body, (uint32_t)pid);
	put_u64(body, map->start);
	put_u64(body, map->end - map->start);
	put_u64(body, map->offset);
	put_u32(body, map->major);
	put_u32(body, map->minor);
	put_u64(body, map->inode);
	put_u64(body, 0); /* the inode's generation */
	put_u32(body, map->protection);
	put_u32(body, map->flags);
	put_name(body, map->name);
	end_record_from(rec, &origin);

	if (code)
		add_file_build_id(rec, pid, map->name);
}

static void describe_mappings(struct recording *rec, struct process *process, uint64_t ns)
{
	uint32_t wanted = rec->sampling.flags & PMURAW_SAMPLE_ADDRESSES ? ~0U : PROT_EXEC;
	struct bytes maps = read_bytes("/proc/%d/maps", process->pid), now = { 0 };
	struct mapping map;

	for (char *rest = maps.data; rest;) {
		const char *line = strsep(&rest, "\n");

		if (parse_mapping(line, &map) && map.protection & wanted &&
		    is_news(process->mappings, &now, line))
			write_mapping(rec, process->pid, &map, ns);
	}
	remember(&process->mappings, &now);
	free(maps.data);
}

static void describe_process(struct recording *rec, pid_t pid, uint64_t ns)
{
	struct process *process = find_process(rec, pid);

	/* What is there now came after all that was reported. */
	if (process->changed_ns && ns <= process->changed_ns)
		ns = process->changed_ns + 1;
	describe_threads(rec, process, ns);
	describe_mappings(rec, process, ns);
}

static void describe_everyone(struct recording *rec, uint64_t ns)
{
	DIR *directory = opendir("/proc");
	pid_t pid;

	while ((pid = next_task(directory)))
		describe_process(rec, pid, ns);
	if (directory)
		closedir(directory);
}

static void describe_processes_of(struct recording *rec, const struct pids *tasks)
{
	for (size_t i = 0; i < tasks->count; i++) {
		struct bytes status = read_bytes("/proc/%d/status", tasks->items[i]);
		char *leader = field_of(status.data, "Tgid");

		if (*leader)
			describe_process(rec, (pid_t)strtol(leader, NULL, 10), 0);
		free(leader);
		free(status.data);
	}
}

void describe_targets(struct recording *rec)
{
	const struct options *options = &rec->options;

	if (counts_command(options))
		write_name(rec, rec->command, rec->command, "pmuraw-exec", 0);
	else if (!names_tasks(options))
		describe_everyone(rec, 0);
	describe_processes_of(rec, &options->processes);
	describe_processes_of(rec, &options->threads);
}

static void notice_mapping(struct recording *rec, const struct perf_event_header *header,
			   size_t name_offset)
{
	const pid_t *pid = (const void *)(header + 1);

	if (!(header->misc & PERF_RECORD_MISC_MMAP_DATA))
		add_file_build_id(rec, *pid, (const char *)(header + 1) + name_offset);
}

/* What /proc said before no longer holds. @anew is for a new process or a new program. */
static void notice_change(struct process *process, uint64_t ns, bool anew)
{
	process->reported |= anew;
	if (ns > process->changed_ns)
		process->changed_ns = ns;
	free(process->threads);
	process->threads = NULL;
	if (anew) {
		free(process->mappings);
		process->mappings = NULL;
	}
}

/* The body of each of these starts with a PID; that of a fork goes on with the parent's. */
static void notice_report(struct recording *rec, const struct pmuraw_record *record)
{
	const struct perf_event_header *header = record->perf_record;
	const pid_t *pids = (const void *)(header + 1);

	if (header->type == PERF_RECORD_MMAP)
		notice_mapping(rec, header, MMAP_NAME_OFFSET);
	else if (header->type == PERF_RECORD_MMAP2)
		notice_mapping(rec, header, MMAP2_NAME_OFFSET);
	else if (header->type == PERF_RECORD_FORK && pids[0] != pids[1])
		notice_change(find_process(rec, pids[0]), record->time_ns, true);
	else if (header->type == PERF_RECORD_COMM)
		notice_change(find_process(rec, pids[0]), record->time_ns,
			      header->misc & PERF_RECORD_MISC_COMM_EXEC);
}

void notice_tasks(struct recording *rec, const struct pmuraw_record *record)
{
	struct pids *queue = &rec->to_scan;
	struct process *process;

	if (record->kind == PMURAW_RECORD_OTHER)
		notice_report(rec, record);
	if (record->pid <= 0)
		return;

	process = find_process(rec, record->pid);
	if (process->queued || (process->reported && !relies_on_proc(rec)))
		return;
	process->queued = true;
	queue->items = allocated(realloc(queue->items, (queue->count + 1) * sizeof(pid_t)));
	queue->items[queue->count++] = record->pid;
}

void describe_noticed(struct recording *rec, uint64_t ns)
{
	/* Only a decoder could tell which tasks SPE has sampled. */
	if (rec->spe && relies_on_proc(rec))
		describe_everyone(rec, ns);

	for (size_t i = 0; i < rec->to_scan.count; i++) {
		struct process *process = find_process(rec, rec->to_scan.items[i]);

		if (!process->reported || relies_on_proc(rec))
			describe_process(rec, process->pid, ns);
		process->reported = true;
		process->queued = false;
	}
	rec->to_scan.count = 0;
}
