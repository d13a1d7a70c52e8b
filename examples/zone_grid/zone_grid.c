/* A zone type for pcz: a hashed grid. Each item is filed under the cell of its lowest corner. */
#include <pcz/plugin.h>

#include <math.h>
#include <string.h>

#define END UINT32_MAX /* of a chain */

typedef struct entry {
    pcz_item item; /* a mask of zero marks a free slot */
    int32_t cell[3];
    uint32_t chain, previous, next;
} entry;

struct pcz_index {
    const pcz_host *host;
    double cell_size;
    uint32_t capacity; /* zero or a power of two */
    entry *entries;    /* by slot */
    uint32_t *chains;  /* one for each hash, and a last for items that span over two cells */
};

static int32_t cell_of(const pcz_index *grid, float coordinate) {
    return (int32_t)fmax(-1e9, fmin(floor(coordinate / grid->cell_size), 1e9));
}

static uint32_t hash(const pcz_index *grid, const int32_t cell[3]) {
    const uint32_t mixed = (uint32_t)cell[0] * 0x9E3779B1u + (uint32_t)cell[1] * 0x85EBCA77u +
                           (uint32_t)cell[2] * 0xC2B2AE3Du;
    return (mixed ^ mixed >> 15) & (grid->capacity - 1);
}

static void insert(pcz_index *grid, const pcz_item *item) {
    entry *filed = &grid->entries[item->slot];
    *filed = (entry){.item = *item, .previous = END};
    bool large = false;
    for (int axis = 0; axis < 3; axis++) {
        filed->cell[axis] = cell_of(grid, item->box.min[axis]);
        large |= cell_of(grid, item->box.max[axis]) > filed->cell[axis] + 1;
    }
    filed->chain = large ? grid->capacity : hash(grid, filed->cell);
    filed->next = grid->chains[filed->chain];
    grid->chains[filed->chain] = item->slot;
    if (filed->next != END) {
        grid->entries[filed->next].previous = item->slot;
    }
}

static void erase(pcz_index *grid, uint32_t slot) {
    entry *gone = &grid->entries[slot];
    gone->item.mask = 0;
    if (gone->previous == END) {
        grid->chains[gone->chain] = gone->next;
    } else {
        grid->entries[gone->previous].next = gone->next;
    }
    if (gone->next != END) {
        grid->entries[gone->next].previous = gone->previous;
    }
}

/* The entries and the chains share one block. */
static size_t block_size(size_t capacity) {
    return capacity * sizeof(entry) + (capacity + 1) * sizeof(uint32_t);
}

static pcz_status grow(pcz_index *grid, uint32_t slot_limit) {
    const pcz_index old = *grid;
    size_t capacity = 16;
    while (capacity < slot_limit) {
        capacity *= 2;
    }
    entry *block = old.host->allocate(old.host, block_size(capacity), _Alignof(entry));
    if (!block) {
        return PCZ_ERROR_MEMORY;
    }
    grid->capacity = (uint32_t)capacity;
    grid->entries = memset(block, 0, capacity * sizeof(entry));
    grid->chains = memset(block + capacity, 0xFF, (capacity + 1) * sizeof(uint32_t));
    for (uint32_t slot = 0; slot < old.capacity; slot++) {
        if (old.entries[slot].item.mask) {
            insert(grid, &old.entries[slot].item);
        }
    }
    old.host->release(old.host, old.entries, block_size(old.capacity), _Alignof(entry));
    return PCZ_OK;
}

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    const double cell_size = desc->option_count ? desc->options[0].real : 8;
    if (cell_size <= 0) {
        host->write_log(host, PCZ_LOG_ERROR, "cell_size must be above zero");
        return PCZ_ERROR_ARGUMENT;
    }
    *out = host->allocate(host, sizeof **out, _Alignof(pcz_index));
    if (!*out) {
        return PCZ_ERROR_MEMORY;
    }
    **out = (pcz_index){.host = host, .cell_size = cell_size};
    return PCZ_OK;
}

static void destroy(pcz_index *grid) {
    const pcz_host *host = grid->host;
    host->release(host, grid->entries, block_size(grid->capacity), _Alignof(entry));
    host->release(host, grid, sizeof *grid, _Alignof(pcz_index));
}

static pcz_status apply(pcz_index *grid, const pcz_changes *changes) {
    if (changes->slot_limit > grid->capacity && grow(grid, changes->slot_limit) != PCZ_OK) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        erase(grid, changes->removed[i]);
    }
    for (uint32_t i = 0; i < changes->moved_count; i++) {
        erase(grid, changes->moved[i].slot);
        insert(grid, &changes->moved[i]);
    }
    for (uint32_t i = 0; i < changes->added_count; i++) {
        insert(grid, &changes->added[i]);
    }
    return PCZ_OK;
}

/* Cells share chains, so with a `cell` it takes only that one's items. False means stop. */
static bool report(const pcz_index *grid, uint32_t chain, const int32_t *cell,
                   const pcz_region *region, pcz_sink *sink) {
    for (uint32_t slot = grid->chains[chain]; slot != END; slot = grid->entries[slot].next) {
        const entry *found = &grid->entries[slot];
        if ((!cell || memcmp(found->cell, cell, sizeof found->cell) == 0) &&
            pcz_region_meets(region, &found->item.box, found->item.mask) &&
            !pcz_sink_push(sink, slot)) {
            return false;
        }
    }
    return true;
}

static pcz_status cull(const pcz_index *grid, const pcz_region *region, pcz_sink *sink) {
    int32_t first[3], span[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = cell_of(grid, region->bounds.min[axis]) - 1; /* its items reach one up */
        span[axis] = cell_of(grid, region->bounds.max[axis]) - first[axis] + 1;
    }
    /* With more cells than chains it is quicker to read every chain. */
    const bool wide = (double)span[0] * span[1] * span[2] > grid->capacity;
    const int32_t count = wide ? (int32_t)grid->capacity : span[0] * span[1] * span[2];
    bool more = grid->capacity && report(grid, grid->capacity, NULL, region, sink);
    for (int32_t i = 0; more && i < count; i++) {
        const int32_t cell[3] = {first[0] + i % span[0], first[1] + i / span[0] % span[1],
                                 first[2] + i / span[0] / span[1]};
        more = wide ? report(grid, (uint32_t)i, NULL, region, sink)
                    : report(grid, hash(grid, cell), cell, region, sink);
    }
    return PCZ_OK;
}

static const pcz_option_info options[] = {
    {"cell_size", PCZ_OPTION_REAL, "a little more than most objects; 8 by default"},
};

static const pcz_zone_type grid_type = {
    .struct_size = sizeof grid_type,
    .flags = PCZ_TYPE_EXACT,
    .name = "grid",
    .create = create,
    .destroy = destroy,
    .apply = apply,
    .cull = cull,
    .options = options,
    .option_count = 1,
    .summary = "A hashed grid, for small queries among objects of one size",
};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_zone_type *const types[] = {&grid_type};
    static const pcz_plugin plugin = {
        .struct_size = sizeof plugin,
        .abi = PCZ_ABI,
        .id = "zone_grid",
        .version = 1,
        .types = types,
        .type_count = 1,
    };
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : NULL;
}
