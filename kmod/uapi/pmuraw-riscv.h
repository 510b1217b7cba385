/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The numbers of counters, events and registers on RISC-V, for the interface in pmuraw.h.
 *
 * Counter n, from 0 to 31, is the one in CSR 0xc00 + n: 0 is cycle and 2 is instret. The
 * firmware's counters follow from 32 on. SBI calls in a sequence take the firmware's own
 * numbers instead, which PMURAW_RISCV_COUNTER_INFO() explains.
 */
#ifndef _UAPI_PMURAW_RISCV_H
#define _UAPI_PMURAW_RISCV_H

#define PMURAW_RISCV_CYCLE 0
#define PMURAW_RISCV_INSTRET 2
#define PMURAW_RISCV_FIXED_COUNTERS 0x5ULL
#define PMURAW_RISCV_HPM_COUNTERS 0xfffffff8ULL
#define PMURAW_RISCV_FIRMWARE_COUNTERS 0xffffffff00000000ULL
#define PMURAW_RISCV_FIRST_FIRMWARE_COUNTER 32

/*
 * An event's number is the config of perf's raw events, whose top two bits give its kind. Perf
 * leaves one kind unused, which here holds the SBI's index of a general or a cache event.
 */
#define PMURAW_RISCV_EVENT_KIND (3ULL << 62)
#define PMURAW_RISCV_RAW_EVENT (0ULL << 62) /* with a selector of up to 56 bits */
#define PMURAW_RISCV_STANDARD_EVENT (1ULL << 62) /* with an index of 17 bits */
#define PMURAW_RISCV_FIRMWARE_EVENT (2ULL << 62) /* with a code of 16 bits */
#define PMURAW_RISCV_PLATFORM_EVENT (3ULL << 62) /* with 62 bits for the platform's firmware */

#define PMURAW_RISCV_CYCLES (PMURAW_RISCV_STANDARD_EVENT | 1)
#define PMURAW_RISCV_INSTRUCTIONS (PMURAW_RISCV_STANDARD_EVENT | 2)
#define PMURAW_RISCV_CACHE_EVENT(code) (PMURAW_RISCV_STANDARD_EVENT | 0x10000 | (code))

/*
 * Sscofpmf's bits of mhpmevent. A count's "programmed" has those of them that were asked for,
 * above the low 56 bits of the event's number.
 */
#define PMURAW_RISCV_OF (1ULL << 63)
#define PMURAW_RISCV_MINH (1ULL << 62)
#define PMURAW_RISCV_SINH (1ULL << 61)
#define PMURAW_RISCV_UINH (1ULL << 60)
#define PMURAW_RISCV_VSINH (1ULL << 59)
#define PMURAW_RISCV_VUINH (1ULL << 58)
#define PMURAW_RISCV_SELECTOR ((1ULL << 56) - 1)

/* A CSR that did not trap when it was probed. If it does, it reads all ones, and writes fail. */
#define PMURAW_RISCV_CSR(number) (0x72000000U | (number))
/* Reads as 1 if reading that CSR traps, and as 0 if not. */
#define PMURAW_RISCV_TRAPS(number) (0x72010000U | (number))
/* With Ssccfg, a delegated counter and its event selector, as sireg and sireg2 show them. */
#define PMURAW_RISCV_DELEGATED_COUNT(counter) (0x72020000U | (counter))
#define PMURAW_RISCV_DELEGATED_EVENT(counter) (0x72020100U | (counter))
/* The value of sbi_pmu_counter_get_info() for the firmware's numbers 0 to 63; all ones on error. */
#define PMURAW_RISCV_COUNTER_INFO(number) (0x72030000U | (number))

/*
 * A sequence calls the SBI's PMU extension by writing the function's ID to SBI_CALL. That may be
 * 0 to 6, or SBI_UNDEFINED_FUNCTION; the others take addresses. The five arguments start as 0,
 * and keep their values from call to call. SBI_ERROR and SBI_VALUE hold the last call's answer.
 * Arguments that are known to damage some firmware need PMURAW_QF_UNCHECKED.
 */
#define PMURAW_RISCV_SBI_ARGUMENT(n) (0x72040000U | (n))
#define PMURAW_RISCV_SBI_CALL 0x72040010U
#define PMURAW_RISCV_SBI_ERROR 0x72040011U
#define PMURAW_RISCV_SBI_VALUE 0x72040012U
#define PMURAW_RISCV_NR_SBI_ARGUMENTS 5
#define PMURAW_RISCV_SBI_UNDEFINED_FUNCTION 0xffff

/* ID registers, which hold what probing found. The first six are the SBI's base extension's. */
#define PMURAW_RISCV_SBI_VERSION 0x72050000U
#define PMURAW_RISCV_SBI_IMPL_ID 0x72050001U
#define PMURAW_RISCV_SBI_IMPL_VERSION 0x72050002U
#define PMURAW_RISCV_MVENDORID 0x72050004U
#define PMURAW_RISCV_MARCHID 0x72050005U
#define PMURAW_RISCV_MIMPID 0x72050006U
#define PMURAW_RISCV_SBI_COUNTERS 0x72050010U /* sbi_pmu_num_counters() */
#define PMURAW_RISCV_FEATURES 0x72050011U /* PMURAW_RISCV_HAS_* flags */
/* Bit n is set if the firmware has a counter for the event of that type with code n. */
#define PMURAW_RISCV_GENERAL_EVENTS 0x72050012U
#define PMURAW_RISCV_CACHE_EVENTS 0x72050013U
#define PMURAW_RISCV_FIRMWARE_EVENTS 0x72050014U
/* Masks of counters: those that the firmware reports but whose CSR traps, and delegated ones. */
#define PMURAW_RISCV_UNREADABLE 0x72050015U
#define PMURAW_RISCV_DELEGATED 0x72050016U
/* The counters that units= excluded or perf had, and whose events the three lists may lack. */
#define PMURAW_RISCV_UNASKED 0x72050017U

#define PMURAW_RISCV_HAS_SBI_PMU (1U << 0)
#define PMURAW_RISCV_HAS_SSCOFPMF (1U << 1) /* by the kernel's ISA string */
/* The rest are found by trying: mode filters work on hpmcounters, and on cycle and instret. */
#define PMURAW_RISCV_HAS_FILTERS (1U << 8)
#define PMURAW_RISCV_HAS_FIXED_FILTERS (1U << 9)
/* Of two hpmcounters, or two of the firmware's, that have the same event, only one counts. */
#define PMURAW_RISCV_HAS_EXCLUSIVE_EVENTS (1U << 10)
#define PMURAW_RISCV_HAS_EXCLUSIVE_FIRMWARE_EVENTS (1U << 11)

#endif /* _UAPI_PMURAW_RISCV_H */
