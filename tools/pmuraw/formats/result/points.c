// SPDX-License-Identifier: GPL-2.0-or-later
/* The measurements of results, lined up so that runs and cores can be compared. */
#include <math.h>

#include "base/json-input.h"
#include "base/memory.h"
#include "formats/result/outcome.h"
#include "formats/result/points.h"

static void add_point(struct points *points, struct point point)
{
	points->items = with_room(points->items, points->count, sizeof(point));
	points->items[points->count++] = point;
}

static void add_entry(struct points *points, const json_t *entry, unsigned int result)
{
	enum outcome outcome = entry_outcome(entry);
	struct point point = { json_get_text(entry, "id"),
			       "",
			       (int)json_integer_value(json_object_get(entry, "cpu")),
			       result,
			       outcome == OUTCOME_PASS,
			       { .value = outcome != OUTCOME_PASS, .count = 1 } };
	json_t *item;
	size_t i;

	if (is_skip(outcome))
		return;
	add_point(points, point);
	json_array_foreach(json_object_get(entry, "measured"), i, item) {
		point.name = json_get_text(item, "name");
		point.measurement = measurement_from_json(item);
		if (*point.name && point.measurement.count)
			add_point(points, point);
	}
}

static int compare_quantities(const struct point *a, const struct point *b)
{
	return strcmp(a->id, b->id) ?: strcmp(a->name, b->name);
}

static int compare_points(const void *left, const void *right)
{
	const struct point *a = left, *b = right;

	return compare_quantities(a, b) ?: COMPARE(a->cpu, b->cpu) ?: COMPARE(a->result, b->result);
}

struct points list_points(json_t *const *results, size_t count)
{
	struct points points = { 0 };
	json_t *entry;
	size_t i;

	for (unsigned int result = 0; result < count; result++)
		json_array_foreach(json_object_get(results[result], "checks"), i, entry)
			add_entry(&points, entry, result);
	if (points.count)
		qsort(points.items, points.count, sizeof(*points.items), compare_points);
	return points;
}

struct points next_quantity(struct points *rest)
{
	struct points first = { 0, rest->items };

	for (; rest->count && !compare_quantities(first.items, rest->items); rest->count--) {
		first.count++;
		rest->items++;
	}
	return first;
}

/* The range of many readings bounds the error of their mean. */
static double noise_of(const struct measurement *measurement)
{
	return fmax(measurement->noise,
		    (measurement->max - measurement->min) / sqrt((double)measurement->count));
}

bool measurements_differ(const struct measurement *a, const struct measurement *b,
			 unsigned int percent)
{
	double distance = fabs(a->value - b->value);
	double allowed = fmax(a->upper_bound - a->lower_bound, b->upper_bound - b->lower_bound);

	if (distance <= fmax(noise_of(a), noise_of(b)))
		return false;
	return distance >= fmax(fabs(a->value), fabs(b->value)) / 100 * percent ||
	       (allowed > 0 && distance >= allowed / 4);
}

char *number_text(double number)
{
	if (fabs(number) >= 1e6 && fabs(number) < 1e15)
		return format("%.0f", number);
	return format("%.6g", number);
}

char *bounds_text(double lower, double upper)
{
	char *least = number_text(lower), *most = number_text(upper), *text;

	if (isinf(lower))
		text = isinf(upper) ? format("any") : format("at most %s", most);
	else if (isinf(upper))
		text = format("at least %s", least);
	else if (!strcmp(least, most))
		text = format("%s", least);
	else
		text = format("%s to %s", least, most);
	free(most);
	free(least);
	return text;
}
