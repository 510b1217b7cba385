// SPDX-License-Identifier: GPL-2.0-or-later
/* Learns from the module's answers which units and registers are worth asking for. */
#include <elf.h>
#include <fcntl.h>
#include <sched.h>

#include "stress/stress.h"

#define ARM64_BLOCK(op1, crn)                                                             \
	{                                                                                 \
		PMURAW_ARM64_REG(3, op1, crn, 0, 0), PMURAW_ARM64_REG(3, op1, crn, 15, 7) \
	}

struct range {
	uint32_t first, last;
};

static const struct range arm64_ranges[] = { ARM64_BLOCK(0, 9), ARM64_BLOCK(3, 9),
					     ARM64_BLOCK(3, 14) };
static const struct range x86_ranges[] = {
	{ 0xc1, 0xc8 },
	{ 0x186, 0x18d },
	{ 0x1a6, 0x1a7 },
	{ 0x309, 0x30c },
	{ 0x38d, 0x392 },
	{ 0x3f1, 0x3f7 },
	{ 0x4c1, 0x4c8 },
	{ 0x600, 0x600 },
	{ 0xc0000300, 0xc0000303 },
	{ 0xc0010200, 0xc001020b },
	{ 0xc0011030, 0xc001103d },
	{ PMURAW_X86_RDPMC(0), PMURAW_X86_RDPMC(7) },
};
static const struct range riscv_ranges[] = {
	{ PMURAW_RISCV_CSR(0x100), PMURAW_RISCV_CSR(0x152) },
	{ PMURAW_RISCV_CSR(0xc00), PMURAW_RISCV_CSR(0xc1f) },
	{ PMURAW_RISCV_CSR(0xda0), PMURAW_RISCV_CSR(0xda0) },
	{ PMURAW_RISCV_TRAPS(0xc10), PMURAW_RISCV_TRAPS(0xc17) },
	{ PMURAW_RISCV_DELEGATED_COUNT(0), PMURAW_RISCV_DELEGATED_COUNT(7) },
	{ PMURAW_RISCV_DELEGATED_EVENT(0), PMURAW_RISCV_DELEGATED_EVENT(7) },
	{ PMURAW_RISCV_COUNTER_INFO(0), PMURAW_RISCV_COUNTER_INFO(3) },
	{ PMURAW_RISCV_SBI_ERROR, PMURAW_RISCV_SBI_VALUE },
};

/* Random calls would hardly ever be valid. These bits make them likely to start a counter. */
static const struct known_register sbi_registers[] = {
	{ PMURAW_RISCV_SBI_ARGUMENT(1), false, true, 0x7fffd },
	{ PMURAW_RISCV_SBI_ARGUMENT(2), false, true, 0x66 },
	{ PMURAW_RISCV_SBI_ARGUMENT(3), false, true, 3 },
	{ PMURAW_RISCV_SBI_CALL, false, true, 6 },
	{ PMURAW_RISCV_SBI_CALL, false, true, 3 },
};

struct machine machine;

int open_device(void)
{
	return open("/dev/pmuraw", O_RDWR | O_CLOEXEC);
}

struct pmuraw_ioc_error last_error(int fd)
{
	struct pmuraw_ioc_error error = { .size = sizeof(error) };

	require(!ioctl(fd, PMURAW_IOC_ERROR, &error));
	return error;
}

int run_one_op(int fd, unsigned int cpu, uint32_t flags, struct pmuraw_ioc_op *op)
{
	struct pmuraw_ioc_sequence sequence = { .size = sizeof(sequence),
						.flags = flags,
						.cpu = cpu,
						.nr_ops = 1,
						.op_size = sizeof(*op),
						.ops = (uintptr_t)op };

	return ioctl(fd, PMURAW_IOC_SEQUENCE, &sequence) ? errno : 0;
}

static void probe_register(int fd, uint32_t number)
{
	struct pmuraw_ioc_op op = { .code = PMURAW_IOC_OP_READ, .reg = number };
	struct known_register known = { .number = number, .write_mask = UINT64_MAX };

	known.readable = !run_one_op(fd, 0, PMURAW_QF_LIVE, &op);
	if (!known.readable && last_error(fd).why == PMURAW_WHY_NO_REGISTER)
		return;

	op = (struct pmuraw_ioc_op){ PMURAW_IOC_OP_WRITE, 0, number, UINT64_MAX };
	if (run_one_op(fd, 0, 0, &op) && last_error(fd).why == PMURAW_WHY_WRITE_MASK)
		known.write_mask = last_error(fd).value;
	known.writable = known.write_mask;

	require(machine.nr_registers < LENGTH(machine.registers));
	machine.registers[machine.nr_registers++] = known;
}

static void probe_registers(int fd, const struct range *ranges, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (uint32_t number = ranges[i].first; number <= ranges[i].last; number++)
			probe_register(fd, number);
}

static void add_unit(enum pmuraw_ioc_unit unit, uint32_t why)
{
	if (why == PMURAW_WHY_NONE)
		machine.units[machine.nr_units++] = unit;
}

static bool watchdog_is_on(void)
{
	FILE *file = fopen("/proc/sys/kernel/nmi_watchdog", "re");
	bool on = file && fgetc(file) == '1';

	if (file)
		fclose(file);
	return on;
}

void probe_machine(void)
{
	struct pmuraw_ioc_info info = { .size = sizeof(info) };
	int fd = open_device();

	machine = (struct machine){ .cpu.size = sizeof(machine.cpu) };
	require(!ioctl(fd, PMURAW_IOC_INFO, &info) && info.nr_cpus == NR_CPUS);
	require(!ioctl(fd, PMURAW_IOC_CPU, &machine.cpu) && machine.cpu.mode);
	machine.model = !access("/sys/module/pmuraw_model", F_OK);
	machine.x86 = info.machine == EM_X86_64;
	machine.riscv = info.machine == EM_RISCV;
	machine.watchdog = machine.x86 && watchdog_is_on();

	add_unit(PMURAW_IOC_UNIT_PMU, PMURAW_WHY_NONE);
	add_unit(PMURAW_IOC_UNIT_SPE, machine.cpu.spe_why);
	add_unit(PMURAW_IOC_UNIT_IBS_OP, machine.cpu.ibs_op_why);
	add_unit(PMURAW_IOC_UNIT_IBS_FETCH, machine.cpu.ibs_fetch_why);
	for (size_t i = 0; machine.riscv && i < 8 * LENGTH(sbi_registers); i++)
		machine.registers[machine.nr_registers++] =
			sbi_registers[i % LENGTH(sbi_registers)];
	if (machine.riscv)
		probe_registers(fd, riscv_ranges, LENGTH(riscv_ranges));
	else if (machine.x86)
		probe_registers(fd, x86_ranges, LENGTH(x86_ranges));
	else
		probe_registers(fd, arm64_ranges, LENGTH(arm64_ranges));
	close(fd);
}

static bool holds_counters(int fd)
{
	for (uint32_t id = 0; id < NR_CPUS; id++) {
		struct pmuraw_ioc_cpu cpu = { .size = sizeof(cpu), .cpu = id };

		require(!ioctl(fd, PMURAW_IOC_CPU, &cpu));
		if (cpu.held)
			return true;
	}
	return false;
}

void require_nothing_held(void)
{
	int fd = open_device();

	for (int tries = 0; holds_counters(fd); tries++) {
		require(tries < 100);
		usleep(100000);
	}
	close(fd);
}

uint64_t direct_access(void)
{
	uint64_t access = 0;

#ifdef __aarch64__
	__asm__ __volatile__("mrs %0, pmuserenr_el0" : "=r"(access));
#endif
	return access;
}

/* Access that outlasts a task switch was left behind on that CPU, and not just revoked late. */
void require_no_access(const char *who)
{
	uint64_t access = direct_access();
	int cpu;

	if (!access)
		return;
	cpu = sched_getcpu();
	usleep(1000);
	give_up("%s has PMUSERENR_EL0=%#llx on CPU %d, and after a sleep %#llx on CPU %d", who,
		(unsigned long long)access, cpu, (unsigned long long)direct_access(),
		sched_getcpu());
}
