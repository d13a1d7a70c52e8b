#include "base/radix_sort.h"

#include <string.h>

enum { FEW = 32, MANY = 4096, NARROW_DIGIT = 8, WIDE_DIGIT = 11 };

static void insertion_sort(uint64_t *keys, uint32_t count, uint32_t low_bit) {
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] >> low_bit > key >> low_bit; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

static void sort_by_digit(const uint64_t *keys, uint64_t *out, uint32_t count, uint32_t shift,
                          uint32_t mask) {
    uint32_t starts[1 << WIDE_DIGIT];
    memset(starts, 0, (mask + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[keys[i] >> shift & mask]++;
    }
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
        sum += starts[digit];
        starts[digit] = sum - starts[digit];
    }
    for (uint32_t i = 0; i < count; i++) {
        out[starts[keys[i] >> shift & mask]++] = keys[i];
    }
}

uint64_t *radix_sort(uint64_t *keys, uint64_t *spare, uint32_t count, uint32_t low_bit) {
    if (count <= FEW) {
        insertion_sort(keys, count, low_bit);
        return keys;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++) {
        differing |= keys[i] ^ keys[0];
    }
    const uint32_t mask = (1u << (count < MANY ? NARROW_DIGIT : WIDE_DIGIT)) - 1;
    for (differing = differing >> low_bit << low_bit; differing;) {
        const uint32_t shift = (uint32_t)__builtin_ctzll(differing);
        sort_by_digit(keys, spare, count, shift, mask);
        differing &= ~((uint64_t)mask << shift);
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
