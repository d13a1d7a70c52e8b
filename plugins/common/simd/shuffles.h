/* For each choice among four words, the byte shuffle that brings the chosen ones to the front. */
#ifndef ZONE_SIMD_SHUFFLES_H
#define ZONE_SIMD_SHUFFLES_H

#include <stdint.h>

#define W0 0, 1, 2, 3
#define W1 4, 5, 6, 7
#define W2 8, 9, 10, 11
#define W3 12, 13, 14, 15

static const _Alignas(16) uint8_t shuffles[16][16] = {
    {0},  {W0},     {W1},     {W0, W1},     {W2},     {W0, W2},     {W1, W2},     {W0, W1, W2},
    {W3}, {W0, W3}, {W1, W3}, {W0, W1, W3}, {W2, W3}, {W0, W2, W3}, {W1, W2, W3}, {W0, W1, W2, W3},
};

#endif
