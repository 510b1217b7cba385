// SPDX-License-Identifier: GPL-2.0-or-later
/* Build IDs, by which perf refuses symbols from any other build than the one that ran. */
#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <search.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/record.h"

struct build_id {
	uint8_t bytes[BUILD_ID_MAX];
	uint8_t size, reserved[3];
};

static bool take_note(const GElf_Nhdr *note, const char *owner, const char *content,
		      struct build_id *id)
{
	if (note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof(ELF_NOTE_GNU) ||
	    memcmp(owner, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0)
		return false;

	/* Perf compares only so much of a longer one. */
	id->size = note->n_descsz < BUILD_ID_MAX ? (uint8_t)note->n_descsz : BUILD_ID_MAX;
	memcpy(id->bytes, content, id->size);
	return id->size;
}

static bool search_segment(Elf *elf, const GElf_Phdr *segment, struct build_id *id)
{
	Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz,
					      segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
	size_t offset = 0, owner, content;
	GElf_Nhdr note;

	while (data && (offset = gelf_getnote(data, offset, &note, &owner, &content)))
		if (take_note(&note, (char *)data->d_buf + owner, (char *)data->d_buf + content,
			      id))
			return true;
	return false;
}

static bool search_file(int fd, struct build_id *id)
{
	GElf_Phdr segment;
	bool found = false;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	for (int i = 0; !found && gelf_getphdr(elf, i, &segment); i++)
		found = segment.p_type == PT_NOTE && search_segment(elf, &segment, id);
	elf_end(elf);
	return found;
}

/* Devices can be mapped too, and opening one may do something. */
static int open_regular(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return -1;
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* While the process lives, the path is taken as it sees it, which in a container differs. */
static int open_mapped(pid_t pid, const char *path)
{
	char *inside = format("/proc/%d/root%s", pid, path);
	int fd = open_regular(inside);

	free(inside);
	return fd >= 0 ? fd : open_regular(path);
}

static void add_entry(struct recording *rec, uint16_t mode, const char *name,
		      const struct build_id *id)
{
	struct bytes *body = begin_record(rec, 0, mode | MISC_BUILD_ID_SIZE);
	const struct bytes *entry;

	put_u32(body, (uint32_t)NOBODY);
	put_bytes(body, id, sizeof(*id));
	put_name(body, name);
	entry = seal_record(rec);
	put_bytes(&rec->features[FEATURE_BUILD_ID], entry->data, entry->size);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

void add_file_build_id(struct recording *rec, pid_t pid, const char *path)
{
	struct build_id id = { 0 };
	int fd;

	/* Perf reads the name, with its padding, into PATH_MAX bytes. */
	if (path[0] != '/' || strlen(path) + 8 > PATH_MAX ||
	    tfind(path, &rec->binaries, compare_paths))
		return;
	allocated(tsearch(format("%s", path), &rec->binaries, compare_paths));

	fd = open_mapped(pid, path);
	if (fd < 0)
		return;
	if (search_file(fd, &id))
		add_entry(rec, PERF_RECORD_MISC_USER, path, &id);
	close(fd);
}

static uint64_t padded(uint64_t size)
{
	return (size + 3) / 4 * 4;
}

/* The kernel shows bare notes, with no ELF file around them for libelf to open. */
void add_kernel_build_id(struct recording *rec, const char *name, const char *notes_path)
{
	struct bytes notes = read_bytes("%s", notes_path);
	struct build_id id = { 0 };
	GElf_Nhdr note;

	for (uint64_t at = 0; at + sizeof(note) <= notes.size;) {
		uint64_t owner = at + sizeof(note), content;

		memcpy(&note, notes.data + at, sizeof(note));
		content = owner + padded(note.n_namesz);
		at = content + padded(note.n_descsz);
		if (at <= notes.size &&
		    take_note(&note, notes.data + owner, notes.data + content, &id)) {
			add_entry(rec, PERF_RECORD_MISC_KERNEL, name, &id);
			break;
		}
	}
	free(notes.data);
}
