// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli.h"

const struct command record_command = { .name = "record", .summary = "", .usage = "" };
