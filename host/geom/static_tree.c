#include "geom/static_tree.h"

#include <string.h>

enum { LEAF_SIZE = 8 };

typedef struct tree_range tree_range;

typedef struct entry {
    float center[3];
    uint32_t item;
} entry;

typedef struct builder {
    entry *entries, *spare;
    pcz_box *boxes;
    box_of_item box_of;
    const void *user;
    uint64_t random; /* picks pivots, so that no ordinary order of input is slow */
} builder;

static bool is_leaf(tree_range range) {
    return range.end - range.first <= LEAF_SIZE;
}

static tree_range low_half(tree_range range) {
    return (tree_range){2 * range.branch + 1, range.first,
                        range.first + (range.end - range.first) / 2};
}

static tree_range high_half(tree_range range) {
    return (tree_range){2 * range.branch + 2, low_half(range).end, range.end};
}

static uint32_t widest_axis(const entry *entries, tree_range range) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = range.first; i < range.end; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const float value = entries[i].center[axis];
            low[axis] = low[axis] < value ? low[axis] : value;
            high[axis] = high[axis] > value ? high[axis] : value;
        }
    }
    const float x = high[0] - low[0], y = high[1] - low[1], z = high[2] - low[2];
    return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

/* The median of three at random. */
static float pick_pivot(builder *b, uint32_t first, uint32_t end, uint32_t axis) {
    double keys[3];
    for (int i = 0; i < 3; i++) {
        b->random = b->random * UINT64_C(6364136223846793005) + 1;
        keys[i] = b->entries[first + ((b->random >> 32) * (end - first) >> 32)].center[axis];
    }
    return (float)greater(lesser(keys[0], keys[1]), lesser(greater(keys[0], keys[1]), keys[2]));
}

/* Puts first those below `limit`, and returns where they end. Each entry is written to both sides
 * and counted on one, since a branch here could not be predicted. */
static uint32_t partition(const builder *b, uint32_t first, uint32_t end, uint32_t axis,
                          float limit) {
    entry *below = b->entries + first, *above = b->spare;
    for (const entry *each = below, *last = b->entries + end; each < last; each++) {
        const size_t is_below = each->center[axis] < limit;
        *below = *above = *each;
        below += is_below;
        above += 1 - is_below;
    }
    memcpy(below, b->spare, (size_t)(above - b->spare) * sizeof *above);
    return (uint32_t)(below - b->entries);
}

/* Afterwards nothing before the middle is greater than anything after it. */
static void split_at_middle(builder *b, tree_range range, uint32_t axis) {
    const uint32_t middle = low_half(range).end;
    for (uint32_t first = range.first, end = range.end; first < middle && middle < end;) {
        const float pivot = pick_pivot(b, first, end, axis);
        const uint32_t split = partition(b, first, end, axis, pivot);
        if (split == first) { /* the pivot is the least, so its equals go first instead */
            first = partition(b, first, end, axis, nextafterf(pivot, INFINITY));
        } else if (split <= middle) {
            first = split;
        } else {
            end = split;
        }
    }
}

static pcz_box build_branch(builder *b, tree_range range) {
    pcz_box box = box_nothing();
    if (is_leaf(range)) {
        for (uint32_t i = range.first; i < range.end; i++) {
            box = box_union(box, b->box_of(b->user, b->entries[i].item));
        }
    } else {
        split_at_middle(b, range, widest_axis(b->entries, range));
        box = build_branch(b, low_half(range));
        box = box_union(box, build_branch(b, high_half(range)));
    }
    return b->boxes[range.branch] = box;
}

static float sort_key(double value) {
    return fabs(value) < 1e30 ? (float)value : 0;
}

static size_t branches_for(uint32_t count) {
    size_t branch_count = 1;
    for (uint32_t largest = count; largest > LEAF_SIZE; largest -= largest / 2) {
        branch_count = 2 * branch_count + 1;
    }
    return branch_count;
}

size_t static_tree_size(uint32_t count) {
    return branches_for(count) * sizeof(pcz_box) + count * sizeof(uint32_t);
}

bool static_tree_build(const pcz_allocator *allocator, void *storage, uint32_t count,
                       box_of_item box_of, const void *user, static_tree *out) {
    const size_t scratch_size = 2 * sizeof(entry) * count;
    entry *scratch = memory_allocate(allocator, scratch_size);
    if (!scratch) {
        return false;
    }
    builder b = {scratch, scratch + count, storage, box_of, user, 1};
    uint32_t *items = (uint32_t *)(b.boxes + branches_for(count));
    for (uint32_t i = 0; i < count; i++) {
        const pcz_box box = box_of(user, i);
        const pcz_vec3 center = box_center(&box);
        b.entries[i] = (entry){{sort_key(center.x), sort_key(center.y), sort_key(center.z)}, i};
    }
    build_branch(&b, (tree_range){0, 0, count});
    for (uint32_t i = 0; i < count; i++) {
        items[i] = b.entries[i].item;
    }
    memory_release(allocator, scratch, scratch_size);
    *out = (static_tree){b.boxes, items, count};
    return true;
}

void tree_search_begin(tree_search *search, const static_tree *tree, pcz_box box) {
    search->tree = tree;
    search->box = box;
    search->is_ray = false;
    search->leaf = (tree_range){0};
    search->pending[0] = (tree_range){0, 0, tree->count};
    search->pending_count = tree->count > 0;
}

void tree_search_begin_ray(tree_search *search, const static_tree *tree, pcz_vec3 origin,
                           pcz_vec3 direction, double from, double to) {
    tree_search_begin(search, tree, box_nothing());
    search->is_ray = true;
    search->ray = line_make(origin, direction);
    search->from = from;
    search->to = to;
}

bool tree_search_meets(const tree_search *search, pcz_box box) {
    if (!search->is_ray) {
        return box_meets(&search->box, &box);
    }
    /* The margin keeps a ray that grazes a flat box from being lost to rounding. */
    const pcz_vec3 size = box_half_size(&box);
    const pcz_box roomy = box_grown(box, 1e-6 * (size.x + size.y + size.z));
    const interval inside =
        line_within_box(&search->ray, (interval){search->from, search->to}, &roomy);
    return inside.from <= inside.to;
}

bool tree_search_next(tree_search *search, uint32_t *item) {
    while (search->leaf.first == search->leaf.end) {
        if (search->pending_count == 0) {
            return false;
        }
        const tree_range range = search->pending[--search->pending_count];
        if (!tree_search_meets(search, search->tree->boxes[range.branch])) {
            continue;
        }
        if (is_leaf(range)) {
            search->leaf = range;
        } else {
            search->pending[search->pending_count++] = high_half(range);
            search->pending[search->pending_count++] = low_half(range);
        }
    }
    *item = search->tree->items[search->leaf.first++];
    return true;
}
