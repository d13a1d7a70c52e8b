#include "common/services.h"

#include <string.h>

void *zone_allocate(const pcz_host *host, size_t count, size_t item_size) {
    if (count > SIZE_MAX / item_size) {
        return NULL;
    }
    return host->allocate(host, count * item_size, CACHE_LINE);
}

void zone_release(const pcz_host *host, void *items, size_t count, size_t item_size) {
    if (items) {
        host->release(host, items, count * item_size, CACHE_LINE);
    }
}

/* The first size is exact and growth is modest, since most zones are filled once. */
static uint32_t next_capacity(uint32_t capacity, uint32_t needed) {
    const uint64_t roomy = (uint64_t)capacity + capacity / 4;
    return roomy > needed && roomy <= UINT32_MAX ? (uint32_t)roomy : needed;
}

void *zone_grow(const pcz_host *host, void *items, size_t item_size, uint32_t kept,
                uint32_t *capacity, uint32_t needed) {
    const uint32_t count = next_capacity(*capacity, needed);
    void *grown = zone_allocate(host, count, item_size);
    if (!grown) {
        return items;
    }
    if (kept > 0) {
        memcpy(grown, items, kept * item_size);
    }
    zone_release(host, items, *capacity, item_size);
    *capacity = count;
    return grown;
}

bool zone_blocks_reserve(const pcz_host *host, zone_blocks *blocks, uint32_t kept,
                         uint32_t needed) {
    if (blocks->capacity >= needed) {
        return true;
    }
    const uint32_t count = next_capacity(blocks->capacity, needed);
    void *memory = zone_allocate(host, count, BLOCK_BYTES);
    if (!memory) {
        return false;
    }
    const zone_block first = blocks_in(memory, count);
    if (kept > 0) {
        memcpy(first.boxes, blocks->first.boxes, kept * sizeof *first.boxes);
        memcpy(first.tags, blocks->first.tags, kept * sizeof *first.tags);
    }
    zone_blocks_release(host, blocks);
    *blocks = (zone_blocks){first, count};
    return true;
}

void zone_blocks_release(const pcz_host *host, zone_blocks *blocks) {
    zone_release(host, blocks->first.boxes, blocks->capacity, BLOCK_BYTES);
    *blocks = (zone_blocks){0};
}

const pcz_option *zone_find_option(const pcz_index_desc *desc, const char *name) {
    for (uint32_t i = 0; i < desc->option_count; i++) {
        if (!strcmp(desc->options[i].name, name)) {
            return &desc->options[i];
        }
    }
    return NULL;
}
