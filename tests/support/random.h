/* Seeded random numbers that are the same on every platform. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <pcz/base.h>

/* Any value is a good seed: `rng random = {7};`. */
typedef struct rng {
    uint64_t state;
} rng;

uint64_t rng_next(rng *random);
uint32_t rng_below(rng *random, uint32_t limit);
double rng_between(rng *random, double low, double high);
bool rng_chance(rng *random, double probability);
pcz_vec3 rng_in_box(rng *random, pcz_box box);
pcz_vec3 rng_direction(rng *random);
pcz_quat rng_rotation(rng *random);

/* How many seeds to try: `usual`, times the environment's PCZ_TEST_EFFORT if that is set. */
uint32_t seed_count(uint32_t usual);

#endif
