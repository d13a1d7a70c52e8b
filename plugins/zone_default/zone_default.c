/* The "default" zone type: a flat list with no gaps, tested eight boxes at a time. */
#include "common/kernels.h"
#include "common/services.h"

#include <string.h>

enum { MOST_PREFETCHED = 16 };

struct pcz_index {
    const zone_kernels *kernels;
    zone_blocks blocks;
    uint32_t count;
    zone_seats seats; /* places in the list */
    const pcz_host *host;
};

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    const zone_kernels *kernels = NULL;
    const pcz_status status = zone_kernels_choose(host, desc, &kernels);
    if (status != PCZ_OK) {
        return status;
    }
    pcz_index *index = zone_allocate(host, 1, sizeof *index);
    if (!index) {
        return PCZ_ERROR_MEMORY;
    }
    *index = (pcz_index){.kernels = kernels, .host = host};
    *out = index;
    return PCZ_OK;
}

static void destroy(pcz_index *index) {
    zone_blocks_release(index->host, &index->blocks);
    zone_release_array(index->host, &index->seats);
    zone_release(index->host, index, 1, sizeof *index);
}

static zone_block block_of(const pcz_index *index, uint32_t seat) {
    return block_at(index->blocks.first, seat / BLOCK_LANES);
}

static void put(pcz_index *index, uint32_t seat, const pcz_item *item) {
    block_put(block_of(index, seat), seat % BLOCK_LANES, item);
    index->seats.items[item->slot] = seat;
}

/* The last item fills the gap. */
static void remove_slot(pcz_index *index, uint32_t slot) {
    const uint32_t last = --index->count;
    const pcz_item filler = block_get(block_of(index, last), last % BLOCK_LANES);
    put(index, index->seats.items[slot], &filler);
    block_vacate(block_of(index, last), last % BLOCK_LANES);
}

static void append(pcz_index *index, const pcz_item *item) {
    const uint32_t seat = index->count++;
    if (seat % BLOCK_LANES == 0) {
        block_clear(block_of(index, seat));
    }
    put(index, seat, item);
}

static void move(pcz_index *index, const pcz_item *item) {
    const uint32_t seat = index->seats.items[item->slot];
    block_put(block_of(index, seat), seat % BLOCK_LANES, item);
}

__attribute__((noinline)) static pcz_status apply_many(pcz_index *index,
                                                       const pcz_changes *changes) {
    const uint32_t final_count = index->count - changes->removed_count + changes->added_count;
    if (changes->added_count > 0 &&
        (!zone_seats_reserve(index->host, &index->seats, changes->slot_limit) ||
         !zone_blocks_reserve(index->host, &index->blocks, blocks_for(index->count),
                              blocks_for(final_count)))) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 1; i < changes->moved_count && i < MOST_PREFETCHED; i++) {
        block_prefetch(block_of(index, index->seats.items[changes->moved[i].slot]));
    }
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        remove_slot(index, changes->removed[i]);
    }
    for (uint32_t i = 0; i < changes->moved_count; i++) {
        move(index, &changes->moved[i]);
    }
    for (uint32_t i = 0; i < changes->added_count; i++) {
        append(index, &changes->added[i]);
    }
    return PCZ_OK;
}

/* A room's usual batch is one move, which takes less than setting up the loops would. */
static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    if (changes->removed_count + changes->added_count > 0 || changes->moved_count != 1) {
        return apply_many(index, changes);
    }
    move(index, changes->moved);
    return PCZ_OK;
}

static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    index->kernels->cull_list(index->blocks.first, blocks_for(index->count), region, sink);
    return PCZ_OK;
}

static pcz_status cast(const pcz_index *index, const pcz_index_ray *ray, pcz_sink *sink) {
    index->kernels->cast_list(index->blocks.first, blocks_for(index->count), ray, sink);
    return PCZ_OK;
}

static pcz_status sift(const pcz_index *index, const pcz_region *region, const pcz_sieve *sieve,
                       pcz_sink *sink) {
    index->kernels->sift_list(index->blocks.first, blocks_for(index->count), region, sieve, sink);
    return PCZ_OK;
}

static const void *extension(const pcz_zone_type *type, const char *id) {
    (void)type;
    static const pcz_ext_sieve sieve = {sizeof sieve, sift};
    return strcmp(id, PCZ_EXT_SIEVE) == 0 ? &sieve : NULL;
}

static const pcz_option_info options[] = {ZONE_SIMD_OPTION};

static const pcz_zone_type list_type = {
    .struct_size = sizeof(pcz_zone_type),
    .flags = PCZ_TYPE_EXACT | PCZ_TYPE_CHEAP_MOVES,
    .name = "default",
    .create = create,
    .destroy = destroy,
    .apply = apply,
    .cull = cull,
    .cast = cast,
    .extension = extension,
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .summary = "A flat list tested with vector instructions, for rooms",
};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_zone_type *const types[] = {&list_type};
    static const pcz_plugin plugin = {
        .struct_size = sizeof(pcz_plugin),
        .abi = PCZ_ABI,
        .id = "zone_default",
        .version = 1,
        .flags = PCZ_PLUGIN_CORE,
        .type_count = 1,
        .types = types,
    };
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : NULL;
}
