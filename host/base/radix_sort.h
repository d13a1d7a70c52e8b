/* Sorting many integers. */
#ifndef PCZ_BASE_RADIX_SORT_H
#define PCZ_BASE_RADIX_SORT_H

#include <stdint.h>

/* Sorts by the bits from `low_bit` up, and keeps the order of ties. `spare` has room for as many.
 * Returns whichever of the two then holds them. */
uint64_t *radix_sort(uint64_t *keys, uint64_t *spare, uint32_t count, uint32_t low_bit);

#endif
