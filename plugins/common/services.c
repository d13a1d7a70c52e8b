// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's switch for madvise
#define _DEFAULT_SOURCE

#include "common/services.h"

#include "common/block.h"

#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Searches jump about in large arrays, and with small pages each jump also misses the TLB. */
static void prefer_huge_pages(char *start, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    if (start && size >= 2 * page) {
        const size_t lead = (page - (uintptr_t)start % page) % page;
        (void)madvise(start + lead, (size - lead) / page * page, MADV_HUGEPAGE);
    }
#else
    (void)start;
    (void)size;
#endif
}

void *zone_allocate(const pcz_host *host, size_t count, size_t item_size) {
    if (count > SIZE_MAX / item_size) {
        return NULL;
    }
    void *items = host->allocate(host, count * item_size, CACHE_LINE);
    prefer_huge_pages(items, count * item_size);
    return items;
}

void zone_release(const pcz_host *host, void *items, size_t count, size_t item_size) {
    if (items) {
        host->release(host, items, count * item_size, CACHE_LINE);
    }
}

void *zone_grow(const pcz_host *host, void *items, size_t item_size, uint32_t kept,
                uint32_t *capacity, uint32_t needed) {
    /* The first size is exact and growth is modest, since most zones are filled once. */
    const uint64_t roomy = (uint64_t)*capacity + *capacity / 4;
    const uint32_t count = roomy > needed && roomy <= UINT32_MAX ? (uint32_t)roomy : needed;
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

const pcz_option *zone_find_option(const pcz_index_desc *desc, const char *name) {
    for (uint32_t i = 0; i < desc->option_count; i++) {
        if (!strcmp(desc->options[i].name, name)) {
            return &desc->options[i];
        }
    }
    return NULL;
}
