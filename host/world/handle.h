/* A handle's bits are the world's tag, a generation and an index. */
#ifndef PCZ_WORLD_HANDLE_H
#define PCZ_WORLD_HANDLE_H

#include "world/world.h"

enum { HANDLE_GENERATION_SHIFT = 32, HANDLE_TAG_SHIFT = 48 };

static inline uint64_t handle_pack(uint64_t tag, uint16_t generation, uint32_t index) {
    return tag | (uint64_t)generation << HANDLE_GENERATION_SHIFT | index;
}

static inline uint32_t handle_index(uint64_t bits) {
    return (uint32_t)bits;
}

/* Says why `bits` is not a good handle of that kind. */
void handle_explain(const pcz_world *world, uint64_t bits, const char *kind, pcz_error *error);

/* For each kind:
 *   KIND_handle   the handle of an index, or null for NONE
 *   KIND_resolve  the index of a handle, or an error
 *   KIND_resolve_optional  the same, but NONE for null */
#define HANDLE_FUNCTIONS(kind, type, pool, word)                                                   \
    static inline type kind##_handle(const pcz_world *world, uint32_t index) {                     \
        return (type){                                                                             \
            index == NONE                                                                          \
                ? 0                                                                                \
                : handle_pack(world->tag, world->pool.items[index].head.generation, index)};       \
    }                                                                                              \
    __attribute__((always_inline)) static inline pcz_status kind##_resolve(                        \
        const pcz_world *world, type handle, uint32_t *index, pcz_error *error) {                  \
        if (!world) {                                                                              \
            return PCZ_ERROR_ARGUMENT;                                                             \
        }                                                                                          \
        *index = handle_index(handle.bits);                                                        \
        if (*index < world->pool.count && (world->pool.items[*index].head.state & ALIVE) &&        \
            kind##_handle(world, *index).bits == handle.bits) {                                    \
            return PCZ_OK;                                                                         \
        }                                                                                          \
        handle_explain(world, handle.bits, word, error);                                           \
        return PCZ_ERROR_HANDLE;                                                                   \
    }                                                                                              \
    static inline pcz_status kind##_resolve_optional(const pcz_world *world, type handle,          \
                                                     uint32_t *index, pcz_error *error) {          \
        *index = NONE;                                                                             \
        return handle.bits ? kind##_resolve(world, handle, index, error) : PCZ_OK;                 \
    }

HANDLE_FUNCTIONS(node, pcz_node, nodes, "node")
HANDLE_FUNCTIONS(zone, pcz_zone, zones, "zone")
HANDLE_FUNCTIONS(side, pcz_portal, sides, "portal")
HANDLE_FUNCTIONS(light, pcz_light, lights, "light")

static inline bool node_is_alive(const pcz_world *world, pcz_node handle) {
    const uint32_t index = handle_index(handle.bits);
    return (world->nodes.items[index].head.state & ALIVE) &&
           node_handle(world, index).bits == handle.bits;
}

static inline pcz_object slot_object(const pcz_world *world, const zone_slot *held) {
    return (pcz_object){{handle_pack(world->tag, held->generation, held->node)}, held->id};
}

static inline pcz_object node_object(const pcz_world *world, uint32_t index) {
    return (pcz_object){node_handle(world, index), node_id(world, &world->nodes.items[index])};
}

/* Where an edit leaves its message. */
static inline pcz_error *error_of(pcz_world *world) {
    return world ? &world->error : NULL;
}

/* The checks that every view and query starts with. */
pcz_status world_check_readable(const pcz_world *world, pcz_error *error);
pcz_status zone_resolve_start(const pcz_world *world, pcz_zone handle, uint32_t *index,
                              pcz_error *error);

/* Refuses a name that is too long or taken. Null is fine. */
pcz_status name_check(const name_map *names, const char *name, const char *kind, pcz_error *error);

/* Fills a caller's array as far as it goes, and counts all that would have gone in. */
#define LIST_PUT(out, capacity, count, value)                                                      \
    do {                                                                                           \
        if ((out) && (count) < (capacity)) {                                                       \
            (out)[count] = (value);                                                                \
        }                                                                                          \
        (count)++;                                                                                 \
    } while (0)

#endif
