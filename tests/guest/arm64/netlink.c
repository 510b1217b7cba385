// SPDX-License-Identifier: GPL-2.0-or-later
/* The netlink family, the library's snapshots and notices, and status and monitor. */
#include <libmnl/libmnl.h>
#include <linux/capability.h>
#include <linux/genetlink.h>
#include <pmuraw-sample.h>
#include <pmuraw-status.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "guest/guest.h"
#include "uapi/pmuraw-netlink.h"

#define CYCLE_COUNTER 31
#define INST_RETIRED 0x08
#define CPU_CYCLES 0x11
#define TYPE_U (1U << 30)
#define TYPE_P (1U << 31)
#define EVERY_COUNTER "cycles,r8,r8,r8,r8,r8,r8"
/* More notices than a socket's default buffer holds. */
#define FLOOD 1000

/* These last until the next call. */
static const struct pmuraw_status *snapshot(void)
{
	static struct pmuraw_status *status;

	pmuraw_status_free(status);
	assert_ok(pmuraw_status_read(NULL, &status));
	return status;
}

static const struct pmuraw_holding *holding_of(int cpu, unsigned int counter)
{
	const struct pmuraw_holding *holding = pmuraw_status_holding(snapshot(), cpu, counter);

	assert_non_null(holding);
	return holding;
}

static int count_held(int cpu, enum pmuraw_holder holder)
{
	const struct pmuraw_status *status = snapshot();
	int count = 0;

	for (unsigned int unit = 0; unit < PMURAW_HELD_SPE; unit++)
		if (pmuraw_status_holding(status, cpu, unit))
			count += pmuraw_status_holding(status, cpu, unit)->holder == holder;
	return count;
}

static struct counting start_through_perf(const char *events)
{
	struct pmuraw_target target = on_cpus("0");

	target.backend = PMURAW_BACKEND_PERF;
	return start_counting(events, target);
}

static void take_and_leave(int times)
{
	struct pmuraw_target target = on_cpus("0");
	struct counting counting;

	target.flags = PMURAW_YIELD;
	assert_ok(try_counting(&counting, "instructions", target));
	while (times--) {
		assert_ok(pmuraw_session_start(counting.session));
		assert_ok(pmuraw_session_stop(counting.session));
	}
	end_counting(&counting);
}

TEST(netlink, an_idle_pmu_is_free)
{
	assert_true(pmuraw_status_consistent(snapshot()));
	assert_true(pmuraw_status_cpu(snapshot(), 0)->online);
	assert_int_equal(pmuraw_status_cpu(snapshot(), 0)->mode, booted_mode());
	assert_int_equal(count_held(0, PMURAW_HOLDER_FREE), 7);
	assert_false(holding_of(0, 0)->has_event);
	assert_null(pmuraw_status_holding(snapshot(), 0, 6));
	assert_null(pmuraw_status_holding(snapshot(), 0, PMURAW_HELD_SPE));
	assert_null(pmuraw_status_holding(snapshot(), 0, PMURAW_HELD_UNITS));
	assert_null(pmuraw_status_cpu(snapshot(), -1));
}

TEST(netlink, a_session_is_followed_through_its_life)
{
	const struct pmuraw_holding *holding;
	struct counting counting;

	assert_ok(try_counting(&counting, "instructions:u,cycles:k", THIS_THREAD));
	holding = holding_of(0, 0);
	assert_int_equal(holding->holder, PMURAW_HOLDER_SESSION);
	assert_int_equal(holding->pid, getpid());
	assert_string_equal(holding->process, "guest");
	assert_int_equal(holding->event, INST_RETIRED);
	assert_int_equal(holding->type, TYPE_P | INST_RETIRED);
	assert_int_equal(holding->levels, PMURAW_LEVEL_USER);
	assert_true(holding->follows_tasks && !holding->started && !holding->sampling);

	assert_ok(pmuraw_session_start(counting.session));
	holding = holding_of(0, CYCLE_COUNTER);
	assert_true(holding->started);
	assert_int_equal(holding->event, CPU_CYCLES);
	assert_int_equal(holding->levels, PMURAW_LEVEL_KERNEL);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 2);
	assert_int_equal(total(&counting, 0)->state & PMURAW_INEXACT, 0);

	end_counting(&counting);
	assert_int_equal(count_held(0, PMURAW_HOLDER_FREE), 7);
}

static void assert_shown_sampling(const char *event, unsigned int unit)
{
	struct pmuraw_sampling sampling = { .size = sizeof(sampling), .period = MILLION };
	struct pmuraw_target target = on_cpus("0");
	struct counting parsed = { 0 };
	struct pmuraw_sampler *sampler;

	target.size = sizeof(target);
	target.backend = PMURAW_BACKEND_RAW;
	assert_ok(pmuraw_machine_open(&parsed.machine));
	assert_ok(pmuraw_events_new(parsed.machine, &parsed.events));
	assert_ok(pmuraw_events_parse(parsed.events, event));
	assert_ok(pmuraw_sampler_open(pmuraw_events_array(parsed.events), 1, &target, &sampling,
				      &sampler));
	assert_ok(pmuraw_sampler_start(sampler));

	assert_true(holding_of(0, unit)->sampling && holding_of(0, unit)->started);
	assert_int_equal(holding_of(0, unit)->pid, getpid());
	assert_int_equal(holding_of(0, unit)->levels, PMURAW_LEVEL_USER);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), unit != PMURAW_HELD_SPE);
	assert_contains(shell(0, "pmuraw status"), "), sampling the CPU\n");

	pmuraw_sampler_close(sampler);
	end_counting(&parsed);
	assert_int_equal(holding_of(0, unit)->holder, PMURAW_HOLDER_FREE);
}

TEST(netlink, a_sampler_is_shown_as_one)
{
	assert_shown_sampling("cycles:u", CYCLE_COUNTER);
}

/* Needs the model of SPE. */
TEST(netlink_spe, its_holder_has_no_counter)
{
	assert_shown_sampling("arm_spe_0//u", PMURAW_HELD_SPE);
	assert_string_equal(string_at(shell_json(0, "pmuraw status -j"), "cpus.0.spe.holder"),
			    "free");
}

TEST(netlink, excluded_counters_are_not_touched)
{
	struct counting counting;

	reload_module("units=cycles trace=1");
	counting = start_counting("cycles", on_cpus("0"));
	assert_int_equal(count_held(0, PMURAW_HOLDER_EXCLUDED), 6);
	assert_int_equal(holding_of(0, CYCLE_COUNTER)->holder, PMURAW_HOLDER_SESSION);
	end_counting(&counting);
	shell(1, "dmesg | grep PMEV");

	reload_module("id_only=1 trace=1");
	assert_contains(shell(0, "pmuraw status"), "0    none     -\n");
	shell(1, "dmesg | grep ' PM'");
	reload_module("");
}

TEST(netlink_shared, perf_events_are_foreign)
{
	struct counting foreign = start_through_perf("instructions:k");
	struct counting ours = start_counting("r11:u,r11:u", on_cpus("0"));
	const struct pmuraw_holding *holding;
	unsigned int counter = 0;

	assert_int_equal(count_held(0, PMURAW_HOLDER_FOREIGN), 1);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 2);
	while ((holding = holding_of(0, counter))->holder != PMURAW_HOLDER_FOREIGN)
		counter++;
	assert_int_equal(holding->event, INST_RETIRED);
	assert_true(holding->type & TYPE_U);
	assert_int_equal(holding->levels, PMURAW_LEVEL_KERNEL);
	assert_int_equal(holding->pid, 0);
	assert_contains(shell(0, "pmuraw status"), "foreign  INST_RETIRED       k ");

	end_counting(&ours);
	end_counting(&foreign);
	assert_int_equal(count_held(0, PMURAW_HOLDER_FREE), 7);
}

TEST(netlink_owner, direct_readers_take_turns)
{
	struct counting counting = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
	pid_t child = fork();

	if (!child) {
		start_counting("r11:u", WITH_FLAGS(PMURAW_DIRECT));
		_exit(holding_of(0, 0)->sharers != 1 || holding_of(0, 0)->pid != getppid() ||
		      holding_of(0, 0)->event != INST_RETIRED);
	}
	wait_for_success(child);
	assert_int_equal(holding_of(0, 0)->sharers, 0);
	end_counting(&counting);
}

/* Needs the model, as QEMU cannot chain. */
TEST(netlink_chain, both_halves_are_held)
{
	struct counting counting = start_counting("cpu/event=8,long/u", on_cpus("0"));

	assert_true(pmuraw_status_cpu(snapshot(), 0)->simulated);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 2);
	assert_string_equal(string_at(shell_json(0, "pmuraw status -j"), "cpus.0.counters.1.name"),
			    "CHAIN");
	end_counting(&counting);
}

static unsigned int take_notices(struct pmuraw_monitor *monitor)
{
	struct pollfd source = { pmuraw_monitor_fd(monitor), POLLIN, 0 };
	int ready = poll(&source, 1, 0);
	unsigned int notices;

	assert_ok(pmuraw_monitor_take(monitor, &notices));
	assert_int_equal(ready, notices != 0);
	return notices;
}

static bool sees_only_its_own_namespace(void)
{
	struct pmuraw_monitor *monitor;

	assert_ok(pmuraw_monitor_open(&monitor));
	start_counting("instructions", on_cpus("0"));
	return take_notices(monitor) == PMURAW_NOTICE_CHANGED && holding_of(0, 0)->pid == 1 &&
	       holding_of(0, CYCLE_COUNTER)->holder == PMURAW_HOLDER_SESSION &&
	       !holding_of(0, CYCLE_COUNTER)->pid && !*holding_of(0, CYCLE_COUNTER)->process;
}

TEST(netlink, a_container_sees_its_own_pids)
{
	struct counting counting = start_counting("cycles", on_cpus("0"));
	pid_t child = fork();
	int status;

	if (!child) {
		if (unshare(CLONE_NEWPID | CLONE_NEWNET))
			_exit(2);
		if (!fork())
			_exit(!sees_only_its_own_namespace());
		_exit(wait(&status) < 0 || status);
	}
	wait_for_success(child);
	end_counting(&counting);
}

TEST(netlink, notices_survive_an_overrun)
{
	uint32_t generation = pmuraw_status_generation(snapshot());
	struct pmuraw_monitor *monitor;

	assert_ok(pmuraw_monitor_open(&monitor));
	assert_int_equal(take_notices(monitor), 0);
	take_and_leave(FLOOD);
	assert_int_equal(take_notices(monitor), PMURAW_NOTICE_CHANGED | PMURAW_NOTICE_OVERRUN);
	assert_int_not_equal(pmuraw_status_generation(snapshot()), generation);
	take_and_leave(1);
	assert_int_equal(take_notices(monitor), PMURAW_NOTICE_CHANGED);

	/* The controller's word of this is among what is lost. */
	take_and_leave(FLOOD);
	reload_module("");
	assert_true(take_notices(monitor) & PMURAW_NOTICE_UNLOADED);
	pmuraw_monitor_close(monitor);
}

/* The protocol, without the library */

struct request {
	struct nlmsghdr header;
	struct genlmsghdr generic;
	struct nlattr mask;
	uint32_t bits;
	struct nlattr second;
	char room[PMURAW_NL_MAX_MASK_BYTES];
};

static union {
	struct nlmsghdr header;
	char bytes[PMURAW_NL_BUFFER_BYTES];
} buffer;

static struct mnl_socket *open_socket(void)
{
	struct mnl_socket *socket = mnl_socket_open(NETLINK_GENERIC);

	assert_non_null(socket);
	return socket;
}

static int take_family(const struct nlattr *attribute, void *family)
{
	if (mnl_attr_get_type(attribute) == CTRL_ATTR_FAMILY_ID)
		*(uint16_t *)family = mnl_attr_get_u16(attribute);
	return MNL_CB_OK;
}

static uint16_t find_family(void)
{
	struct nlmsghdr *message = mnl_nlmsg_put_header(&buffer);
	struct genlmsghdr *generic = mnl_nlmsg_put_extra_header(message, sizeof(*generic));
	struct mnl_socket *socket = open_socket();
	uint16_t family = 0;

	message->nlmsg_type = GENL_ID_CTRL;
	message->nlmsg_flags = NLM_F_REQUEST;
	generic->cmd = CTRL_CMD_GETFAMILY;
	mnl_attr_put_strz(message, CTRL_ATTR_FAMILY_NAME, PMURAW_NL_FAMILY);
	assert_true(mnl_socket_sendto(socket, message, message->nlmsg_len) > 0);
	assert_true(mnl_socket_recvfrom(socket, &buffer, sizeof(buffer)) > 0);
	mnl_attr_parse(message, GENL_HDRLEN, take_family, &family);
	mnl_socket_close(socket);
	assert_int_not_equal(family, 0);
	return family;
}

static struct request good_request(uint32_t cpus)
{
	return (struct request){
		.header = { offsetof(struct request, second), find_family(),
			    NLM_F_REQUEST | NLM_F_DUMP },
		.generic = { PMURAW_NL_CMD_GET_CPU, PMURAW_NL_VERSION },
		.mask = { NLA_HDRLEN + sizeof(cpus), PMURAW_NL_REQUEST_CPUS },
		.bits = cpus,
	};
}

struct answer {
	int err, datagrams, cpus;
	bool interrupted;
};

static void send_request(struct mnl_socket *socket, const struct request *request)
{
	assert_true(mnl_socket_sendto(socket, request, request->header.nlmsg_len) > 0);
}

static struct answer read_answer(struct mnl_socket *socket)
{
	struct answer answer = { 0 };

	for (;;) {
		int left = (int)mnl_socket_recvfrom(socket, &buffer, sizeof(buffer));
		struct nlmsghdr *message = &buffer.header;

		assert_true(left > 0);
		answer.datagrams += message->nlmsg_type >= NLMSG_MIN_TYPE;
		for (; mnl_nlmsg_ok(message, left); message = mnl_nlmsg_next(message, &left)) {
			answer.interrupted |= !!(message->nlmsg_flags & NLM_F_DUMP_INTR);
			if (message->nlmsg_type < NLMSG_MIN_TYPE) {
				answer.err = -*(int *)mnl_nlmsg_get_payload(message);
				return answer;
			}
			answer.cpus++;
		}
	}
}

static struct answer ask(struct mnl_socket *socket, const struct request *request)
{
	send_request(socket, request);
	return read_answer(socket);
}

#define ASSERT_REFUSED(wanted, ...)                                  \
	do {                                                         \
		struct request request = good_request(1);            \
                                                                     \
		__VA_ARGS__;                                         \
		assert_int_equal(ask(socket, &request).err, wanted); \
	} while (0)

/* Each request has exactly one thing wrong with it. */
TEST(netlink, malformed_requests_are_refused)
{
	struct mnl_socket *socket = open_socket();
	struct request good = good_request(1), nobody = good_request(1U << 31);

	ASSERT_REFUSED(EOPNOTSUPP, request.generic.cmd = 0);
	ASSERT_REFUSED(EOPNOTSUPP, request.generic.cmd = PMURAW_NL_CMD_CHANGED);
	ASSERT_REFUSED(EOPNOTSUPP, request.header.nlmsg_flags = NLM_F_REQUEST);
	ASSERT_REFUSED(EPROTONOSUPPORT, request.generic.version++);
	ASSERT_REFUSED(EINVAL, request.generic.reserved = 1);
	ASSERT_REFUSED(EINVAL, request.header.nlmsg_flags |= NLM_F_ATOMIC);
	ASSERT_REFUSED(EINVAL, request.header.nlmsg_len = NLMSG_HDRLEN);
	ASSERT_REFUSED(EINVAL, request.header.nlmsg_len += 2);
	ASSERT_REFUSED(EINVAL, request.mask.nla_type = 0);
	ASSERT_REFUSED(EINVAL, request.mask.nla_type = PMURAW_NL_REQUEST_END);
	ASSERT_REFUSED(EINVAL, request.mask.nla_type |= NLA_F_NESTED);
	ASSERT_REFUSED(EINVAL, request.mask.nla_len = 2);
	ASSERT_REFUSED(EINVAL, request.mask.nla_len = 200);
	ASSERT_REFUSED(EINVAL, request.header.nlmsg_len += NLA_HDRLEN,
		       request.second = (struct nlattr){ NLA_HDRLEN, PMURAW_NL_REQUEST_CPUS });
	ASSERT_REFUSED(ERANGE, request.header.nlmsg_len += PMURAW_NL_MAX_MASK_BYTES,
		       request.mask.nla_len += PMURAW_NL_MAX_MASK_BYTES);

	assert_int_equal(ask(socket, &good).cpus, 1);
	assert_int_equal(ask(socket, &nobody).cpus, 0);
	assert_int_equal(ask(socket, &nobody).err, 0);
	mnl_socket_close(socket);
}

/* The others stay permitted, so that they can be had back. */
static void use_capabilities(uint64_t wanted)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2];

	assert_int_equal(syscall(SYS_capget, &header, data), 0);
	data[0].effective = data[0].permitted & (uint32_t)wanted;
	data[1].effective = data[1].permitted & (uint32_t)(wanted >> 32);
	assert_int_equal(syscall(SYS_capset, &header, data), 0);
}

static int answer_with(uint64_t opener, uint64_t sender)
{
	struct request request = good_request(1);
	struct mnl_socket *socket;
	int err;

	use_capabilities(opener);
	socket = open_socket();
	use_capabilities(sender);
	err = ask(socket, &request).err;
	use_capabilities(UINT64_MAX);
	mnl_socket_close(socket);
	return err;
}

TEST(netlink, opener_and_sender_need_a_capability)
{
	uint64_t perfmon = UINT64_C(1) << CAP_PERFMON, admin = UINT64_C(1) << CAP_SYS_ADMIN;

	assert_int_equal(answer_with(perfmon, perfmon), has_cap_perfmon() ? 0 : EACCES);
	assert_int_equal(answer_with(admin, admin), 0);
	assert_int_equal(answer_with(perfmon, ~(perfmon | admin)), EACCES);
	assert_int_equal(answer_with(~(perfmon | admin), perfmon), EACCES);

	shell(0, "mkdir -p /etc && echo user:x:1000:1000::/:/bin/sh >/etc/passwd");
	assert_contains(shell(3, "su user -c 'pmuraw status' 2>&1"), "CAP_PERFMON");
	assert_contains(shell(3, "su user -c 'pmuraw monitor' 2>&1"), "CAP_PERFMON");
}

/* Needs 16 CPUs, whose holders do not fit into one datagram. */
TEST(netlink_many, a_long_dump_tells_of_changes)
{
	struct counting counting = start_counting(EVERY_COUNTER, on_cpus("0-15"));
	struct mnl_socket *calm = open_socket(), *upset = open_socket();
	struct request request = good_request(UINT32_MAX);
	struct answer answer = ask(calm, &request);

	assert_true(answer.datagrams > 1 && !answer.interrupted);
	assert_int_equal(answer.cpus, 16);
	assert_int_equal(count_held(15, PMURAW_HOLDER_SESSION), 7);

	/* The unread dump must not keep the session from ending. */
	send_request(upset, &request);
	end_counting(&counting);
	answer = read_answer(upset);
	assert_true(answer.interrupted);
	assert_int_equal(answer.cpus, 16);
	mnl_socket_close(calm);
	mnl_socket_close(upset);
}

/* The commands */

TEST(netlink, status_names_events_and_processes)
{
	struct counting counting = start_counting("instructions:u,r3f5:k", on_cpus("0"));
	json_t *result = shell_json(0, "pmuraw status --json -C 0");
	const char *table;

	assert_int_equal(json_array_size(at(result, "cpus")), 1);
	assert_string_equal(string_at(result, "cpus.0.counters.0.name"), "INST_RETIRED");
	assert_string_equal(string_at(result, "cpus.0.counters.0.type"), "0x80000008");
	assert_int_equal(integer_at(result, "cpus.0.counters.0.session.pid"), getpid());
	assert_string_equal(string_at(result, "cpus.0.counters.1.event"), "0x3f5");
	assert_true(json_is_null(at(result, "cpus.0.counters.1.name")));
	assert_string_equal(string_at(result, "cpus.0.counters.6.holder"), "free");

	prctl(PR_SET_NAME, "\033[2Jx");
	table = shell(0, "pmuraw status");
	prctl(PR_SET_NAME, "guest");
	assert_contains(table, "pmuraw   INST_RETIRED       u       0x80000008  \\x1b[2Jx (");
	assert_contains(table, "pmuraw   r3f5               k ");
	assert_contains(table, "cycle    free\n");
	end_counting(&counting);

	assert_contains(shell(2, "pmuraw status -C 99 2>&1"), "no CPU 99");
	assert_contains(shell(2, "pmuraw monitor now 2>&1"), "takes no 'now'");
}

struct follower {
	FILE *lines;
	pid_t pid;
};

/* The next line that reports such a change. It lasts until the next call. */
static json_t *await_line(struct follower *follower, const char *change)
{
	static char text[8192];
	static json_t *line;

	do {
		if (!fgets(text, sizeof(text), follower->lines))
			fail_msg("monitor has ended without reporting '%s'", change);
		json_decref(line);
		line = json_loads(text, 0, NULL);
		assert_int_equal(integer_at(line, "schema"), 1);
	} while (strcmp(string_at(line, "change"), change) != 0);
	return line;
}

static struct follower start_monitor(void)
{
	struct follower follower = { 0 };
	char text[32];

	follower.lines =
		popen("echo $$; exec pmuraw monitor --json --duration 30 2>/dev/null", "re");
	assert_non_null(fgets(text, sizeof(text), follower.lines));
	follower.pid = (pid_t)strtol(text, NULL, 10);
	assert_string_equal(string_at(await_line(&follower, "start"), "command"), "monitor");
	return follower;
}

static void interrupt_monitor(struct follower *follower)
{
	kill(follower->pid, SIGINT);
	assert_int_equal(pclose(follower->lines), 0);
}

static void assert_next_holder(struct follower *follower, const char *holder)
{
	assert_string_equal(string_at(await_line(follower, "counter"), "holder"), holder);
}

static void assert_next_flag(struct follower *follower, const char *change, const char *path,
			     bool wanted)
{
	assert_ptr_equal(at(await_line(follower, change), path), json_boolean(wanted));
}

static void take_and_leave_unseen(const struct follower *follower, int times)
{
	kill(follower->pid, SIGSTOP);
	assert_int_equal(waitpid(follower->pid, NULL, WUNTRACED), follower->pid);
	take_and_leave(times);
	kill(follower->pid, SIGCONT);
}

TEST(netlink, monitor_follows_sessions)
{
	struct follower follower = start_monitor();
	struct counting counting;

	take_and_leave_unseen(&follower, 1);
	await_line(&follower, "brief");
	take_and_leave_unseen(&follower, FLOOD);
	await_line(&follower, "overrun");

	assert_ok(try_counting(&counting, "cycles", on_cpus("0")));
	assert_next_flag(&follower, "counter", "session.started", false);
	assert_ok(pmuraw_session_start(counting.session));
	assert_next_flag(&follower, "counter", "session.started", true);
	assert_contains(shell(0, "pmuraw monitor --duration 0.3"), "cycle    pmuraw   CPU_CYCLES");
	end_counting(&counting);
	assert_next_holder(&follower, "free");
	interrupt_monitor(&follower);
}

TEST(netlink_shared, monitor_finds_foreign_events)
{
	struct follower follower = start_monitor();
	struct counting foreign = start_through_perf("cycles:u");

	assert_next_holder(&follower, "foreign");
	end_counting(&foreign);
	assert_next_holder(&follower, "free");
	interrupt_monitor(&follower);
}

TEST(netlink, monitor_reports_unloading)
{
	struct follower follower = start_monitor();

	/* A dump holds the module for as long as it lasts. */
	shell(0, "for i in 1 2 3 4 5; do rmmod $(cut -d' ' -f1 /proc/modules) && exit; done");
	await_line(&follower, "unloaded");
	assert_int_equal(pclose(follower.lines), 3 << 8);
	assert_contains(shell(3, "pmuraw status 2>&1"), "insmod");
	assert_contains(shell(3, "pmuraw monitor 2>&1"), "insmod");
	reload_module("");
}

TEST(netlink_smp, hotplug_is_reported)
{
	struct counting counting = start_counting("cycles", on_cpus("1"));
	struct follower follower = start_monitor();
	bool keeps_counters = booted_mode() == PMURAW_MODE_OWNER;

	assert_int_equal(integer_at(await_line(&follower, "counter"), "cpu"), 1);
	set_online(1, false);
	assert_next_flag(&follower, "cpu", "online", false);
	assert_int_equal(count_held(1, PMURAW_HOLDER_SESSION), keeps_counters);
	assert_contains(shell(0, "pmuraw status -C 1"), "1    offline  cycle ");

	set_online(1, true);
	assert_next_flag(&follower, "cpu", "online", true);
	assert_int_equal(count_held(1, PMURAW_HOLDER_SESSION), 1);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 0);
	interrupt_monitor(&follower);
	end_counting(&counting);
}

/* Notices come from hotplug and from sessions, while dumps want the same locks. */
TEST(netlink_smp, dumps_race_with_hotplug_and_sessions)
{
	pid_t child = fork();
	int status;

	if (!child) {
		for (int round = 0; round < 5; round++) {
			set_online(1, false);
			take_and_leave(10);
			set_online(1, true);
		}
		_exit(0);
	}
	while (!waitpid(child, &status, WNOHANG))
		assert_non_null(pmuraw_status_cpu(snapshot(), 1));
	assert_int_equal(status, 0);
}

/* Lockdown lasts, so this comes last in its guest. */
TEST(netlink_lockdown, bars_the_dump)
{
	shell(0,
	      "mount -t securityfs none /sys/kernel/security && echo confidentiality >/sys/kernel/security/lockdown");
	assert_contains(shell(3, "pmuraw status 2>&1"), "lockdown");
}
