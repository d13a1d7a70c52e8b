#include "random.h"

#include "vec.h"

#include <stdlib.h>

/* SplitMix64. */
uint64_t rng_next(rng *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

uint32_t rng_below(rng *random, uint32_t limit) {
    return (uint32_t)((rng_next(random) >> 32) * limit >> 32);
}

double rng_between(rng *random, double low, double high) {
    return low + (high - low) * ((double)(rng_next(random) >> 11) * 0x1p-53);
}

bool rng_chance(rng *random, double probability) {
    return rng_between(random, 0, 1) < probability;
}

pcz_vec3 rng_in_box(rng *random, pcz_box box) {
    const double x = rng_between(random, box.min.x, box.max.x);
    const double y = rng_between(random, box.min.y, box.max.y);
    const double z = rng_between(random, box.min.z, box.max.z);
    return v3(x, y, z);
}

pcz_vec3 rng_direction(rng *random) {
    const double z = rng_between(random, -1, 1);
    const double angle = rng_between(random, 0, 2 * TEST_PI);
    const double radius = sqrt(1 - z * z);
    return v3(radius * cos(angle), radius * sin(angle), z);
}

pcz_quat rng_rotation(rng *random) {
    const pcz_vec3 axis = rng_direction(random);
    return turn_about(axis, rng_between(random, 0, 2 * TEST_PI));
}

uint32_t seed_count(uint32_t usual) {
    const char *text = getenv("PCZ_TEST_EFFORT");
    const unsigned long effort = text ? strtoul(text, NULL, 10) : 1;
    return effort > 1 ? usual * (uint32_t)effort : usual;
}
