// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * How fast the library decodes SPE records on one core. The stream has the layouts
 * of real cores, in an order that no branch predictor can learn, and outgrows the caches.
 */
#include <pmuraw-spe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define STREAM_SIZE (64 << 20)
#define CHUNK_SIZE 65521 /* a prime, so that records straddle chunks */
#define ROUNDS 7

static uint8_t stream[STREAM_SIZE], *end;
static uint64_t seed = 1;

static uint64_t below(uint64_t limit)
{
	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (seed >> 24) % limit;
}

static void put(uint8_t header, uint64_t payload)
{
	*end++ = header;
	for (int i = 0; i < 1 << (header >> 4 & 3); i++)
		*end++ = (uint8_t)(payload >> 8 * i);
}

/* Half are loads and stores, and a fifth branches. Padded, each takes 64 bytes, as on Neoverse. */
static uint64_t put_record(bool padded)
{
	uint64_t pc = 0xaaaa00000000 + 4 * below(1 << 20), kind = below(10);
	uint8_t *start = end;

	put(0xb0, 1ULL << 63 | pc);
	end += padded ? 5 : 0;
	put(0x65, 1000 + below(8));
	put(kind < 5 ? 0x49 : kind < 7 ? 0x4a : 0x48, below(2));
	put(0x52, 2 | below(1 << 11));
	put(0x99, below(40));
	put(0x98, below(400));
	if (kind < 5) {
		put(0xb2, 0xffff00000000 + below(1 << 30));
		put(0x9a, below(4));
		put(0xb3, 1ULL << 63 | below(1ULL << 36));
	} else if (kind < 7) {
		put(0xb1, 1ULL << 63 | (pc + 4 * below(64)));
	}
	if (kind < 3)
		put(0x43, below(14));
	end = padded ? start + 55 : end;
	put(0x71, (uint64_t)(start - stream));
	return pc;
}

/* Returns the sum of the PCs. */
static uint64_t make_stream(bool padded)
{
	uint64_t sum = 0;

	memset(stream, 0, sizeof(stream));
	for (end = stream; end + 64 <= stream + STREAM_SIZE;)
		sum += put_record(padded);
	return sum;
}

static uint64_t decode_stream(struct pmuraw_spe_decoder *decoder)
{
	const struct pmuraw_spe_record *record;
	uint64_t sum = 0;

	pmuraw_spe_restart(decoder, 0);
	for (const uint8_t *at = stream; at < end;) {
		size_t size = end - at < CHUNK_SIZE ? (size_t)(end - at) : CHUNK_SIZE;

		if (pmuraw_spe_feed(decoder, at, size))
			break;
		at += size;
		while ((record = pmuraw_spe_next_record(decoder)))
			sum += record->damage ? 0 : record->pc;
	}
	return sum;
}

/* Of this thread, so that other work on the machine counts for little. */
static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double best_mbps(struct pmuraw_spe_decoder *decoder, bool padded)
{
	uint64_t sum = make_stream(padded);
	double best = 0;

	for (int round = 0; round < ROUNDS; round++) {
		double start = cpu_seconds(), mbps;

		if (decode_stream(decoder) != sum) {
			fputs("the decoder did not return the PCs that were written\n", stderr);
			exit(1);
		}
		mbps = (double)(end - stream) / 1e6 / (cpu_seconds() - start);
		best = mbps > best ? mbps : best;
	}
	return best;
}

int main(void)
{
	struct pmuraw_spe_decoder *decoder;
	struct rusage usage;

	if (pmuraw_spe_new(&decoder)) {
		fprintf(stderr, "%s\n", pmuraw_error());
		return 1;
	}
	printf("decode.mbps %.0f\n", best_mbps(decoder, true));
	printf("decode.packed_mbps %.0f\n", best_mbps(decoder, false));
	pmuraw_spe_free(decoder);

	/* The stream is the benchmark's own, and is left out. */
	getrusage(RUSAGE_SELF, &usage);
	printf("decode.peak_rss_kib %ld\n", usage.ru_maxrss - STREAM_SIZE / 1024);
	return 0;
}
