#include "io/model/assets.h"

assets *assets_create(const pcz_allocator *allocator, uint64_t *last_key) {
    assets *store = memory_allocate_zeroed(allocator, sizeof *store);
    if (store) {
        store->memory.allocator = *allocator;
        store->last_key = last_key;
        store->users = 1;
    }
    return store;
}

assets *assets_hold(assets *store) {
    store->users++;
    return store;
}

void assets_drop(assets *store) {
    if (store && --store->users == 0) {
        const pcz_allocator allocator = store->memory.allocator;
        arena_clear(&store->memory);
        memory_release(&allocator, store, sizeof *store);
    }
}
