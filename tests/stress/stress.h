/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Misuses the module from inside a guest; "run" beside this file says how.
 * It needs only libc and the module's headers, so that it builds for 32 bits too.
 */
#ifndef PMURAW_STRESS_H
#define PMURAW_STRESS_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "uapi/pmuraw-riscv.h"
#include "uapi/pmuraw.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define PAGE ((size_t)4096)
#define NR_CPUS 4
#define NR_WORKERS 4

/* main.c */
void give_up(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
#define require(condition) \
	((condition) ? (void)0 : give_up("%s:%d: %s (%m)", __FILE__, __LINE__, #condition))

/* Each thread has a stream of random numbers, which follows from the run's seed. */
void choose_stream(uint64_t stream);
uint64_t random_bits(void);
uint32_t below(uint32_t limit);
bool one_in(uint32_t chances);
#define PICK(array) ((array)[below(LENGTH(array))])

/* machine.c: what the module says that it has. */
struct known_register {
	uint32_t number;
	bool readable, writable;
	uint64_t write_mask;
};

struct machine {
	bool model, x86, riscv;
	bool watchdog; /* x86's, which keeps sessions in shared mode */
	struct pmuraw_ioc_cpu cpu; /* the first */
	enum pmuraw_ioc_unit units[4];
	unsigned int nr_units;
	struct known_register registers[256];
	unsigned int nr_registers;
};

extern struct machine machine;
int open_device(void);
void probe_machine(void);
struct pmuraw_ioc_error last_error(int fd);
/* Returns 0 or an errno. */
int run_one_op(int fd, unsigned int cpu, uint32_t flags, struct pmuraw_ioc_op *op);
/* Closing ends a session only with its last reference, so this waits for a while. */
void require_nothing_held(void);
/* Nonzero if this thread may read counters from user space. */
uint64_t direct_access(void);
/* @who names the thread in the message. */
void require_no_access(const char *who);

/* requests.c: an ioctl's memory. The array comes last, before a page that faults. */
struct request {
	union {
		struct pmuraw_ioc_info info;
		struct pmuraw_ioc_cpu cpu;
		struct pmuraw_ioc_error error;
		struct pmuraw_ioc_configure configure;
		struct pmuraw_ioc_sequence sequence;
		struct pmuraw_ioc_status status;
		char bytes[PAGE];
	};
	struct pmuraw_ioc_task tasks[PAGE / sizeof(struct pmuraw_ioc_task)];
	union {
		struct pmuraw_ioc_counter counters[NR_CPUS * 8];
		struct pmuraw_ioc_count counts[NR_CPUS * 8];
		struct pmuraw_ioc_op ops[PMURAW_MAX_OPS];
	};
};

struct request *new_request(void);
/* These are well formed, though the machine may lack what they ask for. */
void make_session(struct request *request);
bool is_precise(const struct request *request);
bool needs_barriers(const struct request *request);
void make_sequence(struct request *request);
void make_status(struct request *request, uint32_t nr_counters);
/* Changes a bit or a word. */
void corrupt(void *bytes, size_t size);
uint64_t bad_address(const struct request *request);

/* netlink.c: these return 0 or an errno. */
int open_netlink(void);
int dump_holders(int socket, bool corrupted);

/* The commands */
void run_basics(unsigned long unused);
void run_calls(unsigned long count);
void run_failures(unsigned long kinds);
void run_loads(unsigned long count);
void run_sessions(unsigned long unused);
void print_registers(unsigned long with_counters);

/* loads.c: each returns 0 or an errno. */
int load_module(void);
int unload_module(void);

#endif /* PMURAW_STRESS_H */
