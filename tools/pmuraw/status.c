// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli.h"

const struct command status_command = { .name = "status", .summary = "", .usage = "" };
