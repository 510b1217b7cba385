// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Changed bytes seldom leave JSON well formed, and then try only the JSON library. So most
 * of the time one value of the tree is changed, which tries the code that reads it.
 */
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_STRING 256

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned int seed);

/* A member of an object, or with no key an element of an array. */
struct place {
	json_t *parent, *value;
	const char *key;
	size_t index;
};

struct draw {
	unsigned int seed;
	size_t seen;
	struct place chosen;
};

static size_t below(struct draw *draw, size_t limit)
{
	return (size_t)rand_r(&draw->seed) % limit;
}

static void visit(struct draw *draw, struct place place)
{
	struct place inner = { .parent = place.value };

	if (place.parent && !below(draw, ++draw->seen))
		draw->chosen = place;
	json_array_foreach(place.value, inner.index, inner.value)
		visit(draw, inner);
	json_object_foreach(place.value, inner.key, inner.value)
		visit(draw, inner);
}

/* Each is as likely as any other. The parent is NULL if the tree is empty. */
static struct place any_place(struct draw *draw, json_t *root)
{
	draw->seen = 0;
	draw->chosen = (struct place){ 0 };
	visit(draw, (struct place){ .value = root });
	return draw->chosen;
}

static json_t *odd_value(struct draw *draw)
{
	static const char *const texts[] = {
		"null",
		"true",
		"false",
		"0",
		"-1",
		"1.5",
		"1e300",
		"4096",
		"4294967296",
		"9223372036854775807",
		"-9223372036854775808",
		"[]",
		"{}",
		"[null]",
		"[{}]",
		"\"\"",
		"\"0x\"",
		"\"0xffffffffffffffff\"",
		"\"%n%s\"",
		"\"\\u001b[2J<\\n\"",
	};

	return json_loads(texts[below(draw, sizeof(texts) / sizeof(*texts))], JSON_DECODE_ANY,
			  NULL);
}

/* libFuzzer knows what the target has lately compared things with. NULL if that is no UTF-8. */
static json_t *changed_value(const json_t *value)
{
	json_int_t number = json_integer_value(value);
	uint8_t text[LONGEST_STRING];
	size_t size;

	if (json_is_boolean(value))
		return json_boolean(json_is_false(value));
	if (!json_is_string(value)) {
		LLVMFuzzerMutate((uint8_t *)&number, sizeof(number), sizeof(number));
		return json_integer(number);
	}
	size = strnlen(json_string_value(value), sizeof(text));
	memcpy(text, json_string_value(value), size);
	return json_stringn((char *)text, LLVMFuzzerMutate(text, size, sizeof(text)));
}

/* Without a @value, the place is removed. */
static void put(struct place place, json_t *value)
{
	if (place.key && value)
		json_object_set_new(place.parent, place.key, value);
	else if (place.key)
		json_object_del(place.parent, place.key);
	else if (value)
		json_array_set_new(place.parent, place.index, value);
	else
		json_array_remove(place.parent, place.index);
}

static void change_tree(struct draw *draw, json_t *root)
{
	struct place place = any_place(draw, root), other = any_place(draw, root);

	switch (place.parent ? below(draw, 6) : SIZE_MAX) {
	case 0:
		put(place, NULL);
		break;
	case 1:
		put(place, odd_value(draw));
		break;
	case 2:
		put(place, json_deep_copy(other.value));
		break;
	case 3:
		if (!place.key)
			json_array_append_new(place.parent, json_deep_copy(place.value));
		else if (other.key)
			json_object_set_new(place.parent, other.key, json_deep_copy(other.value));
		break;
	case 4:
	case 5:
		put(place, changed_value(place.value));
		break;
	}
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned int seed)
{
	struct draw draw = { .seed = seed };
	json_t *root = below(&draw, 4) ? json_loadb((char *)bytes, size, 0, NULL) : NULL;

	if (!root)
		return LLVMFuzzerMutate(bytes, size, capacity);

	change_tree(&draw, root);
	size = json_dumpb(root, (char *)bytes, capacity, JSON_COMPACT);
	json_decref(root);
	return size < capacity ? size : capacity;
}
