#include "io/support/box_tree.h"

#include "io/support/space.h"

enum { LEAF_SIZE = 8 };

typedef struct box_span box_span;

typedef struct entry {
    float center[3];
    uint32_t item;
} entry;

typedef struct builder {
    entry *entries;
    pcz_box *boxes;
    box_of_item box_of;
    const void *user;
    uint64_t random; /* picks pivots, so that no ordinary order of input is slow */
} builder;

static bool is_leaf(box_span span) {
    return span.end - span.first <= LEAF_SIZE;
}

static box_span low_half(box_span span) {
    return (box_span){2 * span.branch + 1, span.first, span.first + (span.end - span.first) / 2};
}

static box_span high_half(box_span span) {
    return (box_span){2 * span.branch + 2, low_half(span).end, span.end};
}

static uint32_t widest_axis(const entry *entries, box_span span) {
    pcz_box centers = box_nothing();
    for (uint32_t i = span.first; i < span.end; i++) {
        centers = box_with_point(centers, vec_of_floats(entries[i].center));
    }
    const pcz_vec3 size = box_half_size(&centers);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* Hoare's selection: afterwards nothing before the middle is greater than anything after it. */
static void split_at_middle(builder *b, box_span span, uint32_t axis) {
    entry *entries = b->entries;
    const int64_t middle = low_half(span).end;
    for (int64_t low = span.first, high = span.end - 1; low < high;) {
        b->random = b->random * UINT64_C(6364136223846793005) + 1;
        const float pivot = entries[low + (int64_t)(b->random >> 33) % (high - low)].center[axis];
        int64_t up = low, down = high;
        while (up <= down) {
            while (entries[up].center[axis] < pivot) {
                up++;
            }
            while (entries[down].center[axis] > pivot) {
                down--;
            }
            if (up <= down) {
                const entry kept = entries[up];
                entries[up++] = entries[down];
                entries[down--] = kept;
            }
        }
        low = down < middle ? up : low;
        high = up > middle ? down : high;
    }
}

static pcz_box build_branch(builder *b, box_span span) {
    pcz_box box = box_nothing();
    if (is_leaf(span)) {
        for (uint32_t i = span.first; i < span.end; i++) {
            box = box_union(box, b->box_of(b->user, b->entries[i].item));
        }
    } else {
        split_at_middle(b, span, widest_axis(b->entries, span));
        box = build_branch(b, low_half(span));
        box = box_union(box, build_branch(b, high_half(span)));
    }
    return b->boxes[span.branch] = box;
}

static float sort_key(double value) {
    return fabs(value) < 1e30 ? (float)value : 0;
}

bool box_tree_build(arena *memory, uint32_t count, box_of_item box_of, const void *user,
                    box_tree *out) {
    size_t branch_count = 1;
    for (uint32_t largest = count; largest > LEAF_SIZE; largest -= largest / 2) {
        branch_count = 2 * branch_count + 1;
    }
    uint32_t *items = ARENA_NEW(memory, uint32_t, count);
    builder b = {NULL, ARENA_NEW(memory, pcz_box, branch_count), box_of, user, 1};
    if (!items || !b.boxes) {
        return false;
    }
    b.entries = memory_allocate(&memory->allocator, count * sizeof(entry));
    if (!b.entries) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const pcz_box box = box_of(user, i);
        const pcz_vec3 center = box_center(&box);
        b.entries[i] = (entry){{sort_key(center.x), sort_key(center.y), sort_key(center.z)}, i};
    }
    build_branch(&b, (box_span){0, 0, count});
    for (uint32_t i = 0; i < count; i++) {
        items[i] = b.entries[i].item;
    }
    memory_release(&memory->allocator, b.entries, count * sizeof(entry));
    *out = (box_tree){b.boxes, items, count};
    return true;
}

void box_search_begin(box_search *search, const box_tree *tree, pcz_box box) {
    search->tree = tree;
    search->box = box;
    search->is_ray = false;
    search->leaf = (box_span){0};
    search->pending[0] = (box_span){0, 0, tree->count};
    search->pending_count = tree->count > 0;
}

void box_search_begin_ray(box_search *search, const box_tree *tree, pcz_vec3 origin,
                          pcz_vec3 direction, double from, double to) {
    box_search_begin(search, tree, box_nothing());
    search->is_ray = true;
    search->origin = origin;
    search->direction = direction;
    search->from = from;
    search->to = to;
}

static bool meets(const box_search *search, pcz_box box) {
    if (!search->is_ray) {
        return box_meets(&search->box, &box);
    }
    /* The margin keeps a ray that grazes a flat box from being lost to rounding. */
    const pcz_vec3 size = box_half_size(&box);
    double from = search->from, to = search->to;
    return box_clip_ray(box_grown(box, 1e-6 * (size.x + size.y + size.z)), search->origin,
                        search->direction, &from, &to);
}

bool box_search_next(box_search *search, uint32_t *item) {
    while (search->leaf.first == search->leaf.end) {
        if (search->pending_count == 0) {
            return false;
        }
        const box_span span = search->pending[--search->pending_count];
        if (!meets(search, search->tree->boxes[span.branch])) {
            continue;
        }
        if (is_leaf(span)) {
            search->leaf = span;
        } else {
            search->pending[search->pending_count++] = high_half(span);
            search->pending[search->pending_count++] = low_half(span);
        }
    }
    *item = search->tree->items[search->leaf.first++];
    return true;
}
