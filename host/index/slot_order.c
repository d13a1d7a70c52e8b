/* An answer reads the slot of each thing that it finds. In a large zone those would each be a cache
 * miss, so slots that are made together are numbered along a Morton curve. */
#include "index/batches.h"
#include "world/frame.h"

enum { LEAST_ORDERED = 4096, MOST_KEY_BITS = 20, MOST_AXIS_BITS = 10, PREFETCH_DISTANCE = 16 };

typedef struct curve {
    pcz_vec3 origin, scale, last_column;
    uint32_t key_bits[3][1 << MOST_AXIS_BITS]; /* what each column along an axis adds to a key */
} curve;

typedef struct keyed_slot {
    uint32_t key, node;
    uint64_t id;
} keyed_slot;

static pcz_vec3 position_of(const pcz_world *world, const zone_record *zone,
                            const node_record *node) {
    return world->frames.count == 1
               ? node->position
               : frame_point(world, node_frame(world, node), zone->frame, node->position);
}

/* The bounds of a sample. What lies outside them counts as on their edge. */
static pcz_box rough_bounds(const pcz_world *world, const zone_record *zone, uint32_t count) {
    pcz_box bounds = box_nothing();
    for (uint32_t i = 0; i < count; i += 1 + count / 1024) {
        const node_record *node = &world->nodes.items[zone->slots.items[zone->old_slots + i].node];
        bounds = box_with_point(bounds, position_of(world, zone, node));
    }
    return bounds;
}

/* Each bit halves the cells across their longest side. */
static void lay_curve(curve *out, const pcz_box *bounds, uint32_t bits) {
    const pcz_vec3 size = vec_max(vec_sub(bounds->max, bounds->min), vec_splat(1e-30));
    double sides[3] = {size.x, size.y, size.z};
    uint32_t columns[3] = {1, 1, 1};
    out->key_bits[0][0] = out->key_bits[1][0] = out->key_bits[2][0] = 0;
    for (uint32_t bit = bits; bit-- > 0;) {
        const int wider = sides[1] > sides[0];
        const int axis = sides[2] > sides[wider] ? 2 : wider;
        for (uint32_t column = columns[axis]; column-- > 0;) {
            out->key_bits[axis][2 * column + 1] = out->key_bits[axis][column] | 1u << bit;
            out->key_bits[axis][2 * column] = out->key_bits[axis][column];
        }
        columns[axis] *= 2;
        sides[axis] = columns[axis] < 1 << MOST_AXIS_BITS ? sides[axis] / 2 : 0;
    }
    out->origin = bounds->min;
    out->scale = (pcz_vec3){columns[0] / size.x, columns[1] / size.y, columns[2] / size.z};
    out->last_column = (pcz_vec3){columns[0] - 1, columns[1] - 1, columns[2] - 1};
}

static uint32_t key_of(const curve *path, pcz_vec3 point) {
    const pcz_vec3 free = vec_mul(vec_sub(point, path->origin), path->scale);
    const pcz_vec3 column = vec_min(vec_max(free, vec_splat(0)), path->last_column);
    return path->key_bits[0][(int)column.x] | path->key_bits[1][(int)column.y] |
           path->key_bits[2][(int)column.z];
}

/* A counting sort. `starts` is all zero, and one longer than there are keys. */
__attribute__((noinline)) static void reseat(pcz_world *world, uint32_t index, uint32_t bits,
                                             keyed_slot *keyed, uint32_t *starts) {
    const zone_record *zone = &world->zones.items[index];
    zone_slot *fresh = zone->slots.items + zone->old_slots;
    const uint32_t count = zone->slots.count - zone->old_slots;
    const pcz_box bounds = rough_bounds(world, zone, count);
    curve path;
    lay_curve(&path, &bounds, bits);
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 point = position_of(world, zone, &world->nodes.items[fresh[i].node]);
        keyed[i] = (keyed_slot){key_of(&path, point), fresh[i].node, fresh[i].id};
        starts[keyed[i].key + 1]++;
    }
    for (uint32_t key = 1; key < 1u << bits; key++) {
        starts[key] += starts[key - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) {
            __builtin_prefetch(&fresh[starts[keyed[i + PREFETCH_DISTANCE].key]], 1);
        }
        node_record *node = &world->nodes.items[keyed[i].node];
        const uint32_t at = starts[keyed[i].key]++;
        fresh[at] = (zone_slot){keyed[i].node, node->head.generation, SLOT_TAKEN | SLOT_CHANGED,
                                keyed[i].id};
        *node_slot_in(world, node, index) = zone->old_slots + at;
    }
}

static bool all_are_taken(const zone_record *zone) {
    for (uint32_t slot = zone->old_slots; slot < zone->slots.count; slot++) {
        if (!(zone->slots.items[slot].state & SLOT_TAKEN)) {
            return false;
        }
    }
    return true;
}

bool slots_put_in_order(pcz_world *world, uint32_t index) {
    const zone_record *zone = &world->zones.items[index];
    const uint32_t count = zone->slots.count - zone->old_slots;
    if (count < LEAST_ORDERED || !all_are_taken(zone)) {
        return true;
    }
    uint32_t bits = 1;
    while (bits < MOST_KEY_BITS && count >> bits > 4) {
        bits++;
    }
    const size_t start_bytes = (((size_t)1 << bits) + 1) * sizeof(uint32_t);
    const size_t bytes = count * sizeof(keyed_slot) + start_bytes;
    keyed_slot *keyed = memory_allocate(&world->allocator, bytes);
    if (!keyed) {
        return false;
    }
    reseat(world, index, bits, keyed, memset(keyed + count, 0, start_bytes));
    memory_release(&world->allocator, keyed, bytes);
    return true;
}
