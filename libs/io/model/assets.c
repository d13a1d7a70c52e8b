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

bool assets_need(assets *store, assets *other) {
    for (uint32_t i = store->needed.count; i-- > 0;) {
        if (store->needed.items[i] == other) {
            return true;
        }
    }
    return !other || other == store ||
           array_push(&store->memory.allocator, &store->needed, assets_hold(other));
}

json_t *assets_keep_json(assets *store, json_t *value) {
    store->json = store->json ? store->json : json_array();
    return json_array_append_new(store->json, value) == 0 ? value : NULL;
}

void assets_drop(assets *store) {
    if (store && --store->users == 0) {
        const pcz_allocator allocator = store->memory.allocator;
        for (uint32_t i = 0; i < store->needed.count; i++) {
            assets_drop(store->needed.items[i]);
        }
        array_release(&allocator, &store->needed);
        json_decref(store->json);
        arena_clear(&store->memory);
        memory_release(&allocator, store, sizeof *store);
    }
}
