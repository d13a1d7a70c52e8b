/* Conveniences over what the host gives a zone type: memory and options. */
#ifndef ZONE_SERVICES_H
#define ZONE_SERVICES_H

#include "common/block.h"

/* An uninitialised array that starts on a cache line, or null. `count` is above zero. */
void *zone_allocate(const pcz_host *host, size_t count, size_t item_size);

/* Takes the count and size that the array was made with. Null is ignored. */
void zone_release(const pcz_host *host, void *items, size_t count, size_t item_size);

/* Returns the array with its first `kept` items and room for `needed`, or as it was if memory ran
 * out. */
void *zone_grow(const pcz_host *host, void *items, size_t item_size, uint32_t kept,
                uint32_t *capacity, uint32_t needed);

/* Makes room in any struct with `items` and `capacity`. False if memory ran out. */
#define zone_reserve(host, array, kept, needed)                                                    \
    ((array)->capacity >= (needed) ||                                                              \
     ((array)->items = zone_grow(host, (array)->items, sizeof *(array)->items, kept,               \
                                 &(array)->capacity, needed),                                      \
      (array)->capacity >= (needed)))

#define zone_release_array(host, array)                                                            \
    (zone_release(host, (array)->items, (array)->capacity, sizeof *(array)->items),                \
     (array)->items = NULL, (void)((array)->capacity = 0))

/* A growable array of blocks. All zero is an empty one. */
typedef struct zone_blocks {
    zone_block first;
    uint32_t capacity;
} zone_blocks;

/* Makes room for `needed` blocks and keeps the first `kept`. False if memory ran out. */
bool zone_blocks_reserve(const pcz_host *host, zone_blocks *blocks, uint32_t kept, uint32_t needed);
void zone_blocks_release(const pcz_host *host, zone_blocks *blocks);

/* Where an index keeps each slot's item. Entries for slots that it does not hold are undefined. */
typedef struct zone_seats {
    uint32_t *items;
    uint32_t capacity;
} zone_seats;

static inline bool zone_seats_reserve(const pcz_host *host, zone_seats *seats, uint32_t limit) {
    return zone_reserve(host, seats, seats->capacity, limit);
}

/* Null if it was not given. */
const pcz_option *zone_find_option(const pcz_index_desc *desc, const char *name);

#endif
