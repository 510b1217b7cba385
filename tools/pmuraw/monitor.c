// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli.h"

const struct command monitor_command = { .name = "monitor", .summary = "", .usage = "" };
