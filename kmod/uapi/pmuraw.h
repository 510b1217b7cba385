/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The interface of /dev/pmuraw.
 *
 * A descriptor owns at most one session, which ends with its last reference.
 *
 * Every argument starts with its own size in bytes, and arrays come with the size of one
 * element. Structures grow at the end only. The module accepts a larger one than it knows if
 * the excess is zero, and answers E2BIG otherwise. It takes what a smaller one of an earlier
 * release lacks as zero. Unknown flags and nonzero reserved fields are EINVAL, unknown
 * commands are ENOTTY. Layouts are the same for 32-bit callers. A command that fails changes
 * nothing, and PMURAW_IOC_ERROR then says why.
 *
 * Registers have the architecture's own numbers: on arm64, the 16 bits op0:op1:CRn:CRm:op2,
 * and on x86 the MSR's. So do counters, and the bits of counter masks: on arm64, 0 to 30 are
 * event counters, 31 counts cycles and 32 instructions; on x86, 0 to 31 are general counters
 * and 32 on are fixed ones. pmuraw-riscv.h has the numbers of RISC-V.
 */
#ifndef _UAPI_PMURAW_H
#define _UAPI_PMURAW_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PMURAW_ABI_VERSION 1

#define PMURAW_MAX_EVENTS 64
#define PMURAW_MAX_TASKS 4096
#define PMURAW_MAX_OPS 256
#define PMURAW_MAX_ID_REGS 32
#define PMURAW_MAX_INITIAL_REGS 144
#define PMURAW_MAX_CHAIN 127
#define PMURAW_MAX_READ_BYTES 64
/* Of one ring or AUX area. */
#define PMURAW_MAX_BUFFER_BYTES (1U << 29)
/* The longest that a sequence may keep interrupts off. */
#define PMURAW_MAX_SEQUENCE_MS 50

#define PMURAW_ARM64_REG(op0, op1, crn, crm, op2) \
	((op0) << 14 | (op1) << 11 | (crn) << 7 | (crm) << 3 | (op2))

/*
 * Three numbers that a sequence without a loop can read as registers. The first two make
 * SMCCC calls, where the kernel knows of SMCCC 1.1: PSCI_VERSION, and the query for a
 * hypervisor's UID, of which W1:W0 is read. The third gives the picoseconds that a read of
 * PMCR_EL0, PMSELR_EL0 or ID_AA64DFR0_EL1 takes, or with 0 an ISB.
 */
#define PMURAW_ARM64_PSCI_VERSION 0x70000000U
#define PMURAW_ARM64_HYPERVISOR_UID 0x70000001U
#define PMURAW_ARM64_TIME(reg) (0x70010000U | (reg))

/*
 * Two ranges in which no MSR lies stand for instructions. Half 0 of a CPUID leaf
 * is EAX, with EBX above it; half 1 is ECX, with EDX above it. A leaf is one of
 * the first 256 from 0, 0x40000000 or 0x80000000.
 */
#define PMURAW_X86_CPUID(leaf, subleaf, half) \
	(0x80000000U | (__u32)(leaf) >> 30 << 24 | ((leaf)&0xff) << 16 | (subleaf) << 8 | (half))
#define PMURAW_X86_RDPMC(counter) (0x90000000U | (counter))
#define PMURAW_X86_FIXED(n) (32 + (n))

/* pmuraw_ioc_info.features */
#define PMURAW_FEAT_COUNT (1U << 0)
#define PMURAW_FEAT_TASKS (1U << 1) /* the kernel has the tracepoint to follow tasks */
#define PMURAW_FEAT_SEQUENCE (1U << 2)
#define PMURAW_FEAT_USER_READ (1U << 3)
#define PMURAW_FEAT_SAMPLE (1U << 4)

/* pmuraw_ioc_info.flags */
#define PMURAW_INFO_SIMULATED (1U << 0) /* a model stands in for the hardware */
#define PMURAW_INFO_TRACED (1U << 1) /* register accesses are logged, which adds to counts */
#define PMURAW_INFO_UNCHECKED (1U << 2) /* sequences may have PMURAW_QF_UNCHECKED */
/* Left out of this build, because the kernel does not export a symbol. */
#define PMURAW_INFO_WITHOUT_TASKS (1U << 8)
#define PMURAW_INFO_WITHOUT_OWNER_SAMPLING (1U << 9) /* never set */
#define PMURAW_INFO_WITHOUT_NMI_SAMPLING (1U << 10) /* in shared mode, with pseudo-NMIs on */
#define PMURAW_INFO_WITHOUT_NAMESPACE_NOTICES (1U << 11) /* outside the first network namespace */

/**
 * struct pmuraw_ioc_info - the module and its build, for PMURAW_IOC_INFO
 * @size: the size of this structure; the only input
 * @abi_version: PMURAW_ABI_VERSION
 * @features: PMURAW_FEAT_* flags
 * @flags: PMURAW_INFO_* flags
 * @machine: the architecture, as an EM_* of <elf.h>
 * @nr_cpus: one more than the highest possible CPU
 * @version: the module's release
 * @build: the module's srcversion, or an empty string
 */
struct pmuraw_ioc_info {
	__u32 size;
	__u32 abi_version;
	__u32 features;
	__u32 flags;
	__u32 machine;
	__u32 nr_cpus;
	char version[32];
	char build[32];
};

/**
 * enum pmuraw_ioc_mode - how the module uses a CPU's counters
 * @PMURAW_IOC_MODE_NONE: it cannot use them
 * @PMURAW_IOC_MODE_OWNER: it programs them itself
 * @PMURAW_IOC_MODE_SHARED: the kernel's driver has the PMU, and counters are reserved from perf
 */
enum pmuraw_ioc_mode {
	PMURAW_IOC_MODE_NONE = 0,
	PMURAW_IOC_MODE_OWNER = 1,
	PMURAW_IOC_MODE_SHARED = 2,
};

/* pmuraw_ioc_cpu.flags */
#define PMURAW_CPUF_ONLINE (1U << 0)
#define PMURAW_CPUF_HYP_KERNEL (1U << 1) /* the kernel itself runs at the hypervisor's level */
#define PMURAW_CPUF_NMI (1U << 2) /* overflows arrive as NMIs; @interrupt is then 2 */
#define PMURAW_CPUF_RDPMC (1U << 3) /* the kernel lets every process use RDPMC */
#define PMURAW_CPUF_FULL_WRITES (1U << 4) /* general counters can be written in full */

/**
 * struct pmuraw_ioc_reg - a register, as probing found it
 * @reg: its number
 * @reserved: 0
 * @value: its value when the CPU was probed
 */
struct pmuraw_ioc_reg {
	__u32 reg;
	__u32 reserved;
	__u64 value;
};

/**
 * struct pmuraw_ioc_cpu - what one CPU has, for PMURAW_IOC_CPU
 * @size: the size of this structure; an input
 * @cpu: the CPU; the only other input
 * @flags: PMURAW_CPUF_* flags
 * @mode: an &enum pmuraw_ioc_mode. On x86 it is chosen for each session, and this is the likely one.
 * @why: with PMURAW_IOC_MODE_NONE, the reason, as an &enum pmuraw_why
 * @counter_bits: the width of a general counter
 * @interrupt: the controller's number for the overflow interrupt; 0 unless the module holds one
 * @nr_id_regs: how many of @id_regs are filled in
 * @implemented: the mask of the counters that the CPU has
 * @usable: those that the load parameters let the module use
 * @held: those that sessions hold
 * @foreign: those that someone else has enabled at this moment
 * @id_regs: the ID registers that the module has read, in no particular order
 * @spe_why: why SPE cannot be used at this moment, or PMURAW_WHY_NONE if it can
 * @spe_interrupt: the controller's number for SPE's interrupt
 * @pebs_why: like @spe_why, for PEBS
 * @ibs_op_why: likewise, for IBS's sampling of ops
 * @ibs_fetch_why: likewise, for IBS's sampling of fetches
 * @fixed_bits: on x86, the width of a fixed counter
 * @pebs_counters: the counters that may have PEBS, as far as the CPU tells
 */
struct pmuraw_ioc_cpu {
	__u32 size;
	__u32 cpu;
	__u32 flags;
	__u32 mode;
	__u32 why;
	__u32 counter_bits;
	__u32 interrupt;
	__u32 nr_id_regs;
	__u64 implemented;
	__u64 usable;
	__u64 held;
	__u64 foreign;
	struct pmuraw_ioc_reg id_regs[PMURAW_MAX_ID_REGS];
	__u32 spe_why;
	__u32 spe_interrupt;
	__u32 pebs_why, ibs_op_why, ibs_fetch_why;
	__u32 fixed_bits;
	__u64 pebs_counters;
};

#define PMURAW_IOC_CPU_SIZE_0 584

/**
 * struct pmuraw_ioc_initial - a PMU as the module first found it, for PMURAW_IOC_INITIAL
 * @size: the size of this structure
 * @cpu: the CPU
 * @nr_regs: the length of @regs. It receives the number of registers, of which those that fit
 *	are stored. There are PMURAW_MAX_INITIAL_REGS at most.
 * @reg_size: the size of one element of @regs
 * @regs: the address of an array of &struct pmuraw_ioc_reg
 *
 * These are the controls and the usable counters, as they were before the module wrote any.
 */
struct pmuraw_ioc_initial {
	__u32 size;
	__u32 cpu;
	__u32 nr_regs;
	__u32 reg_size;
	__u64 regs;
};

/* pmuraw_ioc_counter.flags: the levels to count at, of which one is needed */
#define PMURAW_CF_USER (1U << 0)
#define PMURAW_CF_KERNEL (1U << 1)
#define PMURAW_CF_HYP (1U << 2)
/* Reach the counter through the selector register. */
#define PMURAW_CF_INDIRECT (1U << 3)
/* In owner mode, count in 64 bits of hardware, by chaining if need be. */
#define PMURAW_CF_WIDE (1U << 4)
/* Use the counter that @index names. Owner mode only. */
#define PMURAW_CF_INDEX (1U << 5)
/* @period is in samples a second, and the module finds the period that gives them. */
#define PMURAW_CF_FREQUENCY (1U << 6)
/* Samples carry the frame-pointer call chain of user space, and of the kernel. */
#define PMURAW_CF_USER_CHAIN (1U << 7)
#define PMURAW_CF_KERNEL_CHAIN (1U << 8)
/* Sample through PEBS. */
#define PMURAW_CF_PEBS (1U << 9)
/* The groups of an adaptive record. Older formats have the first two unasked, and refuse XMM. */
#define PMURAW_CF_PEBS_MEMORY (1U << 10)
#define PMURAW_CF_PEBS_GPRS (1U << 11)
#define PMURAW_CF_PEBS_XMM (1U << 12)
/* On x86: in a session that samples, only count, for another event's sake. @period is 0. */
#define PMURAW_CF_AUXILIARY (1U << 13)

/**
 * struct pmuraw_ioc_counter - a request for one event on one CPU
 * @cpu: the CPU. One that has never been online starts to count when it comes online.
 * @event: which of the session's totals it adds to
 * @flags: PMURAW_CF_* flags
 * @index: with PMURAW_CF_INDEX, the counter to use
 * @config: on arm64, the event number. On x86, the event-select register without its USR, OS, INT
 *	and EN bits; event 0 with unit mask n + 1 also names fixed counter n. For IBS, the mode
 *	bits of its control register, as in perf. On RISC-V, as pmuraw-riscv.h says.
 * @preload: the register's first value, in owner mode only; totals still start at 0
 * @period: the events between samples, or 0 to count only. In shared mode the total of a sampled
 *	event is the sum of its samples' periods.
 * @config1: for IBS ops, 0 or a load latency of 128 to 2048 cycles to exceed. For x86's counters,
 *	the value for @extra_reg.
 * @config2: for SPE only
 * @config3: for SPE only
 * @allowed: for x86's counters, the mask of those that can count this event; 0 allows any
 * @extra_reg: for x86's counters, 0 or the MSR that takes @config1: 0x1a6, 0x1a7, 0x3f6 or 0x3f7
 * @pebs_records: how many PEBS records may gather before an interrupt; 0 means one. More than one
 *	needs a fixed period, no call chain, and format 3 or later.
 *
 * For SPE, @config to @config3 have the layout that perf's arm_spe has in sysfs.
 */
struct pmuraw_ioc_counter {
	__u32 cpu;
	__u32 event;
	__u32 flags;
	__u32 index;
	__u64 config;
	__u64 preload;
	__u64 period;
	__u64 config1, config2, config3;
	__u64 allowed;
	__u32 extra_reg;
	__u32 pebs_records;
};

#define PMURAW_IOC_COUNTER_SIZE_0 64
#define PMURAW_MAX_PEBS_RECORDS 64

/**
 * enum pmuraw_ioc_unit - the hardware that a session drives
 * @PMURAW_IOC_UNIT_PMU: the counters, with or without PEBS
 * @PMURAW_IOC_UNIT_SPE: one event, which fills the AUX area
 * @PMURAW_IOC_UNIT_IBS_OP: one sampled event. IBS cannot filter by level, so the module drops the
 *	samples of other levels.
 * @PMURAW_IOC_UNIT_IBS_FETCH: likewise, for fetches
 */
enum pmuraw_ioc_unit {
	PMURAW_IOC_UNIT_PMU = 0,
	PMURAW_IOC_UNIT_SPE = 1,
	PMURAW_IOC_UNIT_IBS_OP = 2,
	PMURAW_IOC_UNIT_IBS_FETCH = 3,
};

/* pmuraw_ioc_task.flags */
#define PMURAW_TF_PROCESS (1U << 0) /* every thread of the process */

/**
 * struct pmuraw_ioc_task - a task to follow
 * @pid: in the caller's PID namespace; 0 is the calling thread
 * @flags: PMURAW_TF_* flags
 */
struct pmuraw_ioc_task {
	__s32 pid;
	__u32 flags;
};

/* pmuraw_ioc_configure.flags */
#define PMURAW_SF_INHERIT (1U << 0) /* follow new threads and children too */
/*
 * Do not count a task until it calls execve(). If that closes a descriptor of this device, any
 * one, counting starts there. Otherwise a timer looks for it every 20 us.
 */
#define PMURAW_SF_ON_EXEC (1U << 1)
#define PMURAW_SF_YIELD (1U << 2) /* hold counters only between START and STOP */
/*
 * Let the calling thread, which must be the only task, read its counters
 * without a system call; see struct pmuraw_user_page. Every present CPU must
 * have every event, and be in owner mode unless pmuraw_ioc_configure.read_end is set.
 */
#define PMURAW_SF_USER_READ (1U << 3)

/**
 * struct pmuraw_ioc_configure - creates the session, stopped, for PMURAW_IOC_CONFIGURE
 * @size: the size of this structure
 * @flags: PMURAW_SF_* flags
 * @nr_events: the number of the session's totals
 * @unit: an &enum pmuraw_ioc_unit
 * @nr_counters: the length of @counters
 * @counter_size: the size of one element of @counters
 * @counters: the address of an array of &struct pmuraw_ioc_counter, sorted by CPU, then event
 * @nr_tasks: the length of @tasks. With no tasks, the session counts whatever its CPUs run.
 * @task_size: the size of one element of @tasks
 * @tasks: the address of an array of &struct pmuraw_ioc_task
 * @ring_bytes: for sampling, the size of the ring on each CPU that has a counter; otherwise 0
 * @aux_bytes: for SPE, the size of the AUX area on each such CPU; otherwise 0
 * @watermark: the unread bytes at which poll() reports POLLIN; 0 means half a ring
 * @reserved: must be 0
 * @read_start: 0; or with PMURAW_SF_USER_READ, to read in shared mode, the address of the code that
 *	loads a selector and reads the counter. See &struct pmuraw_user_snapshot.
 * @read_end: 0, or the address after that read, up to PMURAW_MAX_READ_BYTES further on. RISC-V
 *	ignores both.
 *
 * The sizes of buffers are powers of two, of a page at least, and are charged against
 * RLIMIT_MEMLOCK.
 */
struct pmuraw_ioc_configure {
	__u32 size;
	__u32 flags;
	__u32 nr_events;
	__u32 unit;
	__u32 nr_counters;
	__u32 counter_size;
	__u64 counters;
	__u32 nr_tasks;
	__u32 task_size;
	__u64 tasks;
	__u32 ring_bytes;
	__u32 aux_bytes;
	__u32 watermark;
	__u32 reserved;
	__u64 read_start, read_end;
};

#define PMURAW_IOC_CONFIGURE_SIZE_0 64

/*
 * What has happened to a count, as pmuraw_ioc_count.state. The bits stay set; more may be
 * defined.
 */
#define PMURAW_ST_DISTURBED (1U << 0) /* someone else reprogrammed, stopped or reset it */
#define PMURAW_ST_LOST (1U << 1) /* the counter was taken away */
#define PMURAW_ST_OFFLINE (1U << 2) /* the CPU was offline for a part of the time */
#define PMURAW_ST_LATE (1U << 3) /* unread for so long that a wrap may have been missed */
#define PMURAW_ST_PAUSED (1U << 4) /* a sequence stopped it for a moment */
#define PMURAW_ST_TASK_LOST (1U << 5) /* a new task, or the start of a program, may be missing */
#define PMURAW_ST_SIMULATED (1U << 6)
#define PMURAW_ST_THROTTLED (1U << 7) /* sampling was paused for being too fast */
#define PMURAW_ST_NO_INTERRUPT (1U << 8) /* it overflows, and no interrupt arrives */
#define PMURAW_ST_GAP (1U << 9) /* the hardware lost an unknown number of samples */
#define PMURAW_ST_FAULT \
	(1U << 10) /* the hardware stopped for good; see pmuraw_ioc_count.observed */
#define PMURAW_ST_KVM (1U << 11) /* PEBS was stopped for good, because KVM was loaded */
#define PMURAW_ST_UNFILTERED \
	(1U << 12) /* the counter counts at every level, whatever it is asked */

/**
 * struct pmuraw_ioc_read - the session's totals, for PMURAW_IOC_READ
 * @size: the size of this structure, with @totals
 * @reserved: must be 0
 * @totals: the first totals of the session, as many as @size has room for
 *
 * The call returns the PMURAW_ST_* bits of all counters together.
 */
struct pmuraw_ioc_read {
	__u32 size;
	__u32 reserved;
	__u64 totals[];
};

/**
 * struct pmuraw_ioc_count - the state of one event on one CPU
 * @cpu: the CPU
 * @event: the event's place among the session's totals
 * @state: PMURAW_ST_* bits
 * @mode: an &enum pmuraw_ioc_mode
 * @index: the counter that it last used, or -1
 * @bits: that counter's width; 64 on a CPU with 32-bit counters means a chained pair
 * @value: the count
 * @enabled_ns: how long it should have counted on this CPU
 * @running_ns: how long it did count
 * @programmed: the event-type register, as the module encodes it
 * @observed: that register as it was read, if it has ever differed
 * @wraps: how often the counter has wrapped
 * @interrupts: how many interrupts it has had
 * @taken: its samples, whether or not they reached the ring
 * @lost: those that did not reach the ring
 * @throttles: how often its sampling was paused, whether or not the ring had room to say so
 */
struct pmuraw_ioc_count {
	__u32 cpu;
	__u32 event;
	__u32 state;
	__u32 mode;
	__s32 index;
	__u32 bits;
	__u64 value;
	__u64 enabled_ns;
	__u64 running_ns;
	__u64 programmed;
	__u64 observed;
	__u64 wraps;
	__u64 interrupts;
	__u64 taken;
	__u64 lost;
	__u64 throttles;
};

#define PMURAW_IOC_COUNT_SIZE_0 96

/**
 * struct pmuraw_ioc_status - the state of the session, for PMURAW_IOC_STATUS
 * @size: the size of this structure
 * @state: output: the PMURAW_ST_* bits of all counters together
 * @nr_counts: the length of @counts, which must be the session's nr_counters
 * @count_size: the size of one element of @counts
 * @counts: the address of an array of &struct pmuraw_ioc_count, filled in the order of the
 *	counters
 * @enabled_ns: output: how long the session should have counted, summed over CPUs
 * @switches: output: how often a followed task was put on a CPU
 * @migrations: output: how often one changed its CPU
 * @tasks: output: how many tasks have been followed so far
 *
 * The last four include CPUs on which the session has no counter.
 */
struct pmuraw_ioc_status {
	__u32 size;
	__u32 state;
	__u32 nr_counts;
	__u32 count_size;
	__u64 counts;
	__u64 enabled_ns;
	__u64 switches;
	__u64 migrations;
	__u64 tasks;
};

/* PMUSERENR_EL0 while the snapshots hold: ER, CR, and SW, which perf never sets. */
#define PMURAW_ARM64_SNAPSHOT_ACCESS 0xe
/* What pmuraw_user_snapshot.bits always is on arm64. */
#define PMURAW_ARM64_SNAPSHOT_BITS 30

/**
 * struct pmuraw_user_snapshot - how the thread reads one event in shared mode; it never grows
 * @total: a recent total
 * @value: what the counter held then
 * @selector: one more than the counter's number, which on x86 is what RDPMC takes in ECX; or 0 if
 *	the thread must use PMURAW_IOC_READ
 * @bits: how many bits of the counter's value count
 *
 *	total = @total + ((counter - @value) & ((1 << @bits) - 1))
 *
 * If the thread is interrupted between loading @selector and using it, the module sends it to
 * pmuraw_ioc_configure.read_start.
 *
 * On x86 the sum holds if pmuraw_user_page.generation is the same after the read as before it. The
 * thread has RDPMC while its process has an event of perf's mapped.
 *
 * On arm64 it holds if PMUSERENR_EL0 is PMURAW_ARM64_SNAPSHOT_ACCESS; otherwise the thread must use
 * PMURAW_IOC_READ, which restores that if it may. The check and all loads must be in the code that
 * the session has named. So that a debugger can step it, its first instruction should leave it.
 */
struct pmuraw_user_snapshot {
	__u64 total;
	__u64 value;
	__u32 selector;
	__u32 bits;
};

/**
 * struct pmuraw_user_page - what a PMURAW_SF_USER_READ session maps at PMURAW_MAP_USER_PAGE
 * @size: the size of this structure
 * @nr_events: how many of @events are in use
 * @events: one entry for each event
 * @events.base: its total, as of less than one wrap ago
 * @events.index: its counter, which is the same on every CPU
 * @events.reserved: 0, except on RISC-V, where it is @events.phase
 * @events.phase: counts the counter's starts and stops, and is odd while it runs
 * @generation: on x86, changes whenever @snapshots may have, which is never in user space
 * @snapshots: in shared mode, one entry for each event, in place of @events
 * @why: on arm64 in shared mode, 0, or the &enum pmuraw_why for which the thread has lost its access
 * @reserved: 0
 *
 * The page is read-only. In owner mode, while the thread runs, the low 32 bits of each counter
 * equal those of its total, so:
 *
 *	total = base + (__u32)(counter - base), with base loaded first
 *
 * On arm64 the thread may read the counter whenever PMUSERENR_EL0 reads nonzero. It does so
 * through PMSELR_EL0, which the module preserves across task switches. On x86 that thread, and
 * no other, uses RDPMC on the index, which is a general counter. On RISC-V it reads the index's
 * CSR, and that sum holds if @events.phase is odd and the same before and after. While it is even,
 * the total is @events.base.
 */
struct pmuraw_user_page {
	__u32 size;
	__u32 nr_events;
	struct {
		__u64 base;
		__u32 index;
		union {
			__u32 reserved;
			__u32 phase;
		};
	} events[PMURAW_MAX_EVENTS];
	__u64 generation;
	struct pmuraw_user_snapshot snapshots[PMURAW_MAX_EVENTS];
	__u32 why;
	__u32 reserved;
};

/* Offsets for mmap(). A mapping must be whole. */
#define PMURAW_MAP_USER_PAGE 0ULL
/* A page with struct pmuraw_ring_page, then the ring. */
#define PMURAW_MAP_RING(cpu) ((__u64)(cpu) << 32 | 1U << 30)
/* Read-only. */
#define PMURAW_MAP_AUX(cpu) ((__u64)(cpu) << 32 | 2U << 30)

/**
 * struct pmuraw_ring_page - the control page at the start of a ring's mapping
 * @size: the size of this structure
 * @cpu: the ring's CPU
 * @head: where the module writes next. The reader loads it with acquire semantics.
 * @reserved: 0
 * @tail: where the reader reads next. It stores this with release semantics.
 * @aux_tail: the same for the AUX area
 *
 * Heads and tails count bytes from the start and never wrap; the place in the buffer is that
 * modulo its size. The module reads back only the tails, and a wrong one costs its writer
 * samples and nothing else.
 */
struct pmuraw_ring_page {
	__u32 size;
	__u32 cpu;
	__u64 head;
	__u64 reserved[14];
	__u64 tail;
	__u64 aux_tail;
};

/**
 * enum pmuraw_ring_type - the types of record in a ring
 * @PMURAW_RING_PAD: a header alone, which pads to the end of the ring so that no record wraps
 * @PMURAW_RING_SAMPLE: a &struct pmuraw_ring_sample
 * @PMURAW_RING_LOST: a &struct pmuraw_ring_lost
 * @PMURAW_RING_THROTTLE: a &struct pmuraw_ring_common: the event's sampling is paused
 * @PMURAW_RING_UNTHROTTLE: a &struct pmuraw_ring_common: it has resumed
 * @PMURAW_RING_AUX: a &struct pmuraw_ring_aux
 * @PMURAW_RING_PEBS: a &struct pmuraw_ring_precise
 * @PMURAW_RING_IBS_OP: a &struct pmuraw_ring_precise
 * @PMURAW_RING_IBS_FETCH: a &struct pmuraw_ring_precise
 *
 * Readers skip the types that they do not know, and whatever follows the fields that they
 * know.
 */
enum pmuraw_ring_type {
	PMURAW_RING_PAD = 1,
	PMURAW_RING_SAMPLE = 2,
	PMURAW_RING_LOST = 3,
	PMURAW_RING_THROTTLE = 4,
	PMURAW_RING_UNTHROTTLE = 5,
	PMURAW_RING_AUX = 6,
	PMURAW_RING_PEBS = 7,
	PMURAW_RING_IBS_OP = 8,
	PMURAW_RING_IBS_FETCH = 9,
};

/**
 * struct pmuraw_ring_header - the type and size of a record
 * @type: an &enum pmuraw_ring_type
 * @event: the event's place among the session's totals
 * @size: the size of the whole record; a multiple of 8
 */
struct pmuraw_ring_header {
	__u16 type;
	__u16 event;
	__u32 size;
};

/**
 * struct pmuraw_ring_common - what every record except padding starts with
 * @header: its type and size
 * @time: CLOCK_MONOTONIC_RAW, in nanoseconds
 * @pid: the process, in the PID namespace of the session's creator; 0 for one outside it
 * @tid: the thread, likewise
 */
struct pmuraw_ring_common {
	struct pmuraw_ring_header header;
	__u64 time;
	__u32 pid, tid;
};

/**
 * struct pmuraw_ring_sample - a sample from a counter's overflow
 * @common: the start of every record
 * @pc: the interrupted address
 * @period: the number of events that it stands for
 * @cpu: the CPU
 * @level: PMURAW_CF_USER or PMURAW_CF_KERNEL
 * @nr_kernel: the length of the kernel's call chain
 * @nr_user: the length of user space's call chain
 *
 * The record ends with the chains, in 64-bit addresses: the kernel's, then user space's, each
 * with the innermost frame first.
 */
struct pmuraw_ring_sample {
	struct pmuraw_ring_common common;
	__u64 pc;
	__u64 period;
	__u16 cpu;
	__u16 level;
	__u16 nr_kernel, nr_user;
};

/**
 * struct pmuraw_ring_precise - a sample with what the hardware recorded about it
 * @sample: its PC and level are the interrupt's, or 0 if it had no interrupt of its own. The
 *	precise ones are in the hardware's bytes.
 * @capabilities: IA32_PERF_CAPABILITIES, or EAX of CPUID leaf 0x8000001b
 * @offset: where the hardware's bytes are, from the start of this record
 * @bytes: how many there are. The call chain follows them.
 *
 * IBS's bytes are its registers, in the order of perf's raw samples. For an op that is CTL,
 * RIP, DATA, DATA2, DATA3, DC_LINADDR and DC_PHYSADDR, then the branch target and DATA4 where
 * @capabilities has them. For a fetch it is CTL, LINADDR and PHYSADDR, then the extended
 * control where @capabilities has it.
 */
struct pmuraw_ring_precise {
	struct pmuraw_ring_sample sample;
	__u32 capabilities;
	__u16 offset;
	__u16 bytes;
};

/**
 * struct pmuraw_ring_lost - reports samples that did not reach the ring
 * @common: the start of every record
 * @samples: how many this event has lost since its last such record
 */
struct pmuraw_ring_lost {
	struct pmuraw_ring_common common;
	__u64 samples;
};

/* pmuraw_ring_aux.flags */
#define PMURAW_AF_TRUNCATED (1U << 0) /* samples after these were lost, in unknown number */
#define PMURAW_AF_PARTIAL (1U << 1) /* the last one is incomplete */
#define PMURAW_AF_COLLISION (1U << 2) /* some were dropped, as another was in flight */
#define PMURAW_AF_FAULT (1U << 3) /* no more will come */

/**
 * struct pmuraw_ring_aux - reports bytes that the hardware wrote to the AUX area
 * @common: the start of every record
 * @offset: where they start. When it has read them, the reader sets aux_tail to offset + bytes.
 * @bytes: how many there are. They do not wrap, and there may be none, to report a flag.
 * @flags: PMURAW_AF_* flags
 * @reserved: 0
 * @syndrome: PMBSR_EL1
 */
struct pmuraw_ring_aux {
	struct pmuraw_ring_common common;
	__u64 offset;
	__u64 bytes;
	__u32 flags;
	__u32 reserved;
	__u64 syndrome;
};

/**
 * enum pmuraw_ioc_opcode - the operations of a sequence
 * @PMURAW_IOC_OP_READ: reads the register into the value
 * @PMURAW_IOC_OP_WRITE: writes the value to the register
 * @PMURAW_IOC_OP_ISB: on x86, a serialising instruction
 * @PMURAW_IOC_OP_DSB: on x86, MFENCE
 * @PMURAW_IOC_OP_LOOP: runs its body as many times as the value says. With no body it is a loop
 *	of exactly two instructions. A sequence has at most one loop.
 */
enum pmuraw_ioc_opcode {
	PMURAW_IOC_OP_READ = 1,
	PMURAW_IOC_OP_WRITE = 2,
	PMURAW_IOC_OP_ISB = 3,
	PMURAW_IOC_OP_DSB = 4,
	PMURAW_IOC_OP_LOOP = 5,
};

/**
 * struct pmuraw_ioc_op - one operation of a sequence
 * @code: an &enum pmuraw_ioc_opcode
 * @body: for a loop, how many of the following operations it repeats
 * @reg: the register to read or write
 * @value: the value that was read, the value to write, or a loop's number of rounds
 */
struct pmuraw_ioc_op {
	__u16 code;
	__u16 body;
	__u32 reg;
	__u64 value;
};

/* pmuraw_ioc_sequence.flags: leave the PMU running, and allow no write. */
#define PMURAW_QF_LIVE (1U << 0)
/*
 * Allow reserved bits, writes to the PMU's read-only registers, and on arm64 the IMPLEMENTATION
 * DEFINED registers, which are not restored. It needs the parameter unchecked, and what a write
 * needs. An access that faults ends the sequence with EIO and PMURAW_WHY_FAULTED: unlike other
 * failures, that comes after the earlier operations have run, and their reads are stored.
 */
#define PMURAW_QF_UNCHECKED (1U << 2)

/**
 * struct pmuraw_ioc_sequence - register accesses to run on one CPU, for PMURAW_IOC_SEQUENCE
 * @size: the size of this structure
 * @flags: PMURAW_QF_* flags
 * @cpu: the CPU
 * @reserved: must be 0
 * @nr_ops: the length of @ops
 * @op_size: the size of one element of @ops
 * @ops: the address of an array of &struct pmuraw_ioc_op
 *
 * A sequence runs with interrupts off. It starts with every counter's enable, interrupt and
 * overflow bits clear, and the PMU is restored afterwards. Writing needs CAP_SYS_RAWIO. On x86
 * writing also needs perf to be idle, counters that firmware holds go on running, and a
 * sequence that only reads is always live.
 */
struct pmuraw_ioc_sequence {
	__u32 size;
	__u32 flags;
	__u32 cpu;
	__u32 reserved;
	__u32 nr_ops;
	__u32 op_size;
	__u64 ops;
};

/**
 * enum pmuraw_why - why a command failed, or a unit cannot be used
 * @PMURAW_WHY_NONE: the errno is all that is known; or the unit can be used
 * @PMURAW_WHY_SIZE: a structure has the wrong size [the size that the module knows]
 * @PMURAW_WHY_FLAGS: flags are unknown, or not allowed here [those flags]
 * @PMURAW_WHY_RESERVED: a field is reserved or meaningless here, and is not 0
 * @PMURAW_WHY_RANGE: a number is out of range [the limit]
 * @PMURAW_WHY_ORDER: the counters are not sorted by CPU and event
 * @PMURAW_WHY_CONFIGURED: the descriptor has a session already
 * @PMURAW_WHY_UNCONFIGURED: the descriptor has no session
 * @PMURAW_WHY_NO_CPU: there is no such CPU
 * @PMURAW_WHY_CPU_OFFLINE: the CPU is offline, or has never been online
 * @PMURAW_WHY_CPU_EXCLUDED: the cpus parameter leaves the CPU out
 * @PMURAW_WHY_ID_ONLY: the id_only parameter is set
 * @PMURAW_WHY_UNIT_EXCLUDED: the units parameter leaves out what is needed
 * @PMURAW_WHY_NO_PMU: the ID registers show no PMU
 * @PMURAW_WHY_FOREIGN_PMU: the PMU is not the architecture's
 * @PMURAW_WHY_PERF_REFUSED: perf refused a placeholder event [perf's errno]
 * @PMURAW_WHY_NO_COUNTER: too few counters are free [the mask of the free ones]
 * @PMURAW_WHY_NEEDS_OWNER: the request needs owner mode
 * @PMURAW_WHY_EVENT_RANGE: the event number is too high [the highest]
 * @PMURAW_WHY_LEVELS: the request names no level that this CPU has
 * @PMURAW_WHY_WRONG_COUNTER: the counter is absent, or cannot count the event
 * @PMURAW_WHY_NO_CHAIN: the CPU cannot chain counters
 * @PMURAW_WHY_NO_TASK: there is no such task [its pid]
 * @PMURAW_WHY_NO_TRACEPOINTS: the kernel has no tracepoint for task switches
 * @PMURAW_WHY_NO_USER_READ: the thread cannot be given direct reads on this CPU
 * @PMURAW_WHY_BAD_OP: an operation is malformed
 * @PMURAW_WHY_NO_REGISTER: the register is unknown, or the ID registers show it as absent
 * @PMURAW_WHY_NOT_READABLE: the register can only be written
 * @PMURAW_WHY_WRITE_MASK: a write sets a bit that it may not [the bits that it may set]
 * @PMURAW_WHY_SELECTOR: an indirect access comes without a valid selection
 * @PMURAW_WHY_TOO_LONG: the sequence would take too long [the estimate in nanoseconds]
 * @PMURAW_WHY_NEEDS_RAWIO: writing needs CAP_SYS_RAWIO
 * @PMURAW_WHY_LOCKDOWN: the kernel is locked down
 * @PMURAW_WHY_READ_ONLY: a live sequence has a write
 * @PMURAW_WHY_NO_INTERRUPT: sampling needs an overflow interrupt, and there is none
 * @PMURAW_WHY_BUFFER_SIZE: a buffer is too small, or no power of two [the least size]
 * @PMURAW_WHY_MEMORY_LIMIT: the buffers would pass a limit on memory [the limit in bytes]
 * @PMURAW_WHY_NO_SPE: the CPU has no SPE
 * @PMURAW_WHY_SPE_OWNED_ABOVE: a higher exception level owns SPE's buffer
 * @PMURAW_WHY_SPE_ISOLATION: page-table isolation leaves too little room [pebs_records that fit]
 * @PMURAW_WHY_SPE_DRIVER_BOUND: the kernel's arm_spe_pmu has the unit
 * @PMURAW_WHY_SPE_UNDESCRIBED: firmware names no usable interrupt for SPE
 * @PMURAW_WHY_SPE_BUSY: another session has the unit
 * @PMURAW_WHY_SPE_FEATURE: SPE lacks a feature [0 to 3, for the config field that asks for it]
 * @PMURAW_WHY_SPE_INTERVAL: never given
 * @PMURAW_WHY_HYPERVISOR: a hypervisor hides the unit, or its registers do not work
 * @PMURAW_WHY_BROKEN_REGISTER: an MSR that CPUID promises faults or ignores writes [the MSR]
 * @PMURAW_WHY_PERF_BUSY: perf has the PMU, and the request cannot share it [perf's counters]
 * @PMURAW_WHY_FIRMWARE_COUNTER: someone else has enabled all suitable counters [those counters]
 * @PMURAW_WHY_EVENT_BITS: config has bits that this CPU lacks [the bits that may be set]
 * @PMURAW_WHY_EXTRA_REGISTER: the extra register is absent, or refuses the value [the MSR]
 * @PMURAW_WHY_EXTRA_BUSY: another event needs another value in the extra register [the MSR]
 * @PMURAW_WHY_NO_PEBS: the CPU has no PEBS
 * @PMURAW_WHY_PEBS_DISABLED: IA32_MISC_ENABLE shows PEBS as unavailable
 * @PMURAW_WHY_PEBS_FORMAT: the format of its records is newer than the module [the format]
 * @PMURAW_WHY_PEBS_ARCHITECTURAL: architectural PEBS needs shared mode
 * @PMURAW_WHY_PEBS_ISOLATION: page-table isolation is on
 * @PMURAW_WHY_PEBS_KVM: KVM is loaded, so PEBS needs shared mode
 * @PMURAW_WHY_PEBS_FEATURE: the format lacks a feature [the flags at fault; 0 for pebs_records]
 * @PMURAW_WHY_PEBS_BUSY: another session or driver uses PEBS
 * @PMURAW_WHY_NO_IBS: the CPU has no IBS
 * @PMURAW_WHY_IBS_UNROUTED: IBS's interrupt is not set up as an NMI
 * @PMURAW_WHY_IBS_BUSY: another session or perf uses the unit
 * @PMURAW_WHY_SHORT_PERIOD: the period is too short for the hardware [the least period]
 * @PMURAW_WHY_LEFT_OUT: this build lacks the feature; see PMURAW_INFO_WITHOUT_*
 * @PMURAW_WHY_PEBS_UNLOCKED: perf cannot be locked out, so PEBS needs shared mode
 * @PMURAW_WHY_TRACED_REAL_TIME: trace=1 cannot follow task switches on PREEMPT_RT
 * @PMURAW_WHY_PMU_UNDEFINED: the ID registers show a PMU, but accesses to it are undefined
 * @PMURAW_WHY_PARTITION: MDCR_EL2.HPMN is out of range; the value is the number of event counters
 * @PMURAW_WHY_GUEST_RUNNING: the sequence writes MDCR_EL2, and the CPU is running a guest
 * @PMURAW_WHY_NO_FILTERS: the CPU's counters cannot filter by level
 * @PMURAW_WHY_EVENT_BUSY: only one counter can count the event, and another has it
 * @PMURAW_WHY_UNMAPPED_EVENT: the firmware has no counter for the event
 * @PMURAW_WHY_NO_SBI_PMU: the request needs the SBI's PMU extension, which the firmware lacks
 * @PMURAW_WHY_UNSAFE_CALL: a sequence's SBI call could damage the firmware [the argument, from 0]
 * @PMURAW_WHY_CHECKED_ONLY: the sequence is unchecked, and the parameter unchecked is not set
 * @PMURAW_WHY_FAULTED: an access of an unchecked sequence faulted [on arm64, the syndrome]
 * @PMURAW_WHY_NO_USER_ACCESS: the kernel lacks what direct reads in shared mode need
 * @PMURAW_WHY_USER_ACCESS_OFF: the kernel is set to allow user space no reads of counters
 * @PMURAW_WHY_COUNTER_LOST: perf has taken a counter away, which ends direct reads
 *
 * Brackets say what the value of &struct pmuraw_ioc_error holds.
 */
enum pmuraw_why {
	PMURAW_WHY_NONE = 0,
	PMURAW_WHY_SIZE = 1,
	PMURAW_WHY_FLAGS = 2,
	PMURAW_WHY_RESERVED = 3,
	PMURAW_WHY_RANGE = 4,
	PMURAW_WHY_ORDER = 5,
	PMURAW_WHY_CONFIGURED = 6,
	PMURAW_WHY_UNCONFIGURED = 7,
	PMURAW_WHY_NO_CPU = 8,
	PMURAW_WHY_CPU_OFFLINE = 9,
	PMURAW_WHY_CPU_EXCLUDED = 10,
	PMURAW_WHY_ID_ONLY = 11,
	PMURAW_WHY_UNIT_EXCLUDED = 12,
	PMURAW_WHY_NO_PMU = 13,
	PMURAW_WHY_FOREIGN_PMU = 14,
	PMURAW_WHY_PERF_REFUSED = 15,
	PMURAW_WHY_NO_COUNTER = 16,
	PMURAW_WHY_NEEDS_OWNER = 17,
	PMURAW_WHY_EVENT_RANGE = 18,
	PMURAW_WHY_LEVELS = 19,
	PMURAW_WHY_WRONG_COUNTER = 20,
	PMURAW_WHY_NO_CHAIN = 21,
	PMURAW_WHY_NO_TASK = 22,
	PMURAW_WHY_NO_TRACEPOINTS = 23,
	PMURAW_WHY_NO_USER_READ = 24,
	PMURAW_WHY_BAD_OP = 25,
	PMURAW_WHY_NO_REGISTER = 26,
	PMURAW_WHY_NOT_READABLE = 27,
	PMURAW_WHY_WRITE_MASK = 28,
	PMURAW_WHY_SELECTOR = 29,
	PMURAW_WHY_TOO_LONG = 30,
	PMURAW_WHY_NEEDS_RAWIO = 31,
	PMURAW_WHY_LOCKDOWN = 32,
	PMURAW_WHY_READ_ONLY = 33,
	PMURAW_WHY_NO_INTERRUPT = 34,
	PMURAW_WHY_BUFFER_SIZE = 35,
	PMURAW_WHY_MEMORY_LIMIT = 36,
	PMURAW_WHY_NO_SPE = 37,
	PMURAW_WHY_SPE_OWNED_ABOVE = 38,
	PMURAW_WHY_SPE_ISOLATION = 39,
	PMURAW_WHY_SPE_DRIVER_BOUND = 40,
	PMURAW_WHY_SPE_UNDESCRIBED = 41,
	PMURAW_WHY_SPE_BUSY = 42,
	PMURAW_WHY_SPE_FEATURE = 43,
	PMURAW_WHY_SPE_INTERVAL = 44,
	PMURAW_WHY_HYPERVISOR = 45,
	PMURAW_WHY_BROKEN_REGISTER = 46,
	PMURAW_WHY_PERF_BUSY = 47,
	PMURAW_WHY_FIRMWARE_COUNTER = 48,
	PMURAW_WHY_EVENT_BITS = 49,
	PMURAW_WHY_EXTRA_REGISTER = 50,
	PMURAW_WHY_EXTRA_BUSY = 51,
	PMURAW_WHY_NO_PEBS = 52,
	PMURAW_WHY_PEBS_DISABLED = 53,
	PMURAW_WHY_PEBS_FORMAT = 54,
	PMURAW_WHY_PEBS_ARCHITECTURAL = 55,
	PMURAW_WHY_PEBS_ISOLATION = 56,
	PMURAW_WHY_PEBS_KVM = 57,
	PMURAW_WHY_PEBS_FEATURE = 58,
	PMURAW_WHY_PEBS_BUSY = 59,
	PMURAW_WHY_NO_IBS = 60,
	PMURAW_WHY_IBS_UNROUTED = 61,
	PMURAW_WHY_IBS_BUSY = 62,
	PMURAW_WHY_SHORT_PERIOD = 63,
	PMURAW_WHY_LEFT_OUT = 64,
	PMURAW_WHY_PEBS_UNLOCKED = 65,
	PMURAW_WHY_TRACED_REAL_TIME = 66,
	PMURAW_WHY_PMU_UNDEFINED = 67,
	PMURAW_WHY_PARTITION = 68,
	PMURAW_WHY_GUEST_RUNNING = 69,
	PMURAW_WHY_NO_FILTERS = 70,
	PMURAW_WHY_EVENT_BUSY = 71,
	PMURAW_WHY_UNMAPPED_EVENT = 72,
	PMURAW_WHY_NO_SBI_PMU = 73,
	PMURAW_WHY_UNSAFE_CALL = 74,
	PMURAW_WHY_CHECKED_ONLY = 80,
	PMURAW_WHY_FAULTED = 81,
	PMURAW_WHY_NO_USER_ACCESS = 90,
	PMURAW_WHY_USER_ACCESS_OFF = 91,
	PMURAW_WHY_COUNTER_LOST = 92,
};

/**
 * struct pmuraw_ioc_error - the descriptor's last failure, for PMURAW_IOC_ERROR
 * @size: the size of this structure; the only input
 * @why: an &enum pmuraw_why
 * @cpu: the CPU at fault, or -1
 * @item: the event, task or operation at fault, or -1
 * @value: more about the failure, as &enum pmuraw_why says
 */
struct pmuraw_ioc_error {
	__u32 size;
	__u32 why;
	__s32 cpu;
	__s32 item;
	__u64 value;
};

/* The numbers hold no size, so that they stay the same as the structures grow. */
#define PMURAW_IOC_TYPE 0xBD
#define PMURAW_IOC_INFO _IO(PMURAW_IOC_TYPE, 0x00)
#define PMURAW_IOC_CPU _IO(PMURAW_IOC_TYPE, 0x01)
#define PMURAW_IOC_ERROR _IO(PMURAW_IOC_TYPE, 0x02)
#define PMURAW_IOC_SEQUENCE _IO(PMURAW_IOC_TYPE, 0x03)
#define PMURAW_IOC_INITIAL _IO(PMURAW_IOC_TYPE, 0x04)
#define PMURAW_IOC_CONFIGURE _IO(PMURAW_IOC_TYPE, 0x10)
#define PMURAW_IOC_START _IO(PMURAW_IOC_TYPE, 0x11) /* the argument must be 0 */
#define PMURAW_IOC_STOP _IO(PMURAW_IOC_TYPE, 0x12) /* the argument must be 0 */
#define PMURAW_IOC_READ _IO(PMURAW_IOC_TYPE, 0x13)
#define PMURAW_IOC_STATUS _IO(PMURAW_IOC_TYPE, 0x14)

#endif /* _UAPI_PMURAW_H */
