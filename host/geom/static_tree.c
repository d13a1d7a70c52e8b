#include "geom/static_tree.h"

enum { LEAF_SIZE = 8 };

typedef struct tree_range tree_range;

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
    pcz_box centers = box_nothing();
    for (uint32_t i = range.first; i < range.end; i++) {
        centers = box_with_point(centers, vec_of_floats(entries[i].center));
    }
    const pcz_vec3 size = box_half_size(&centers);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* Hoare's selection: afterwards nothing before the middle is greater than anything after it. */
static void split_at_middle(builder *b, tree_range range, uint32_t axis) {
    entry *entries = b->entries;
    const int64_t middle = low_half(range).end;
    for (int64_t low = range.first, high = range.end - 1; low < high;) {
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
    builder b = {memory_allocate(allocator, count * sizeof(entry)), storage, box_of, user, 1};
    if (!b.entries) {
        return false;
    }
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
    memory_release(allocator, b.entries, count * sizeof(entry));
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

static bool meets(const tree_search *search, pcz_box box) {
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
        if (!meets(search, search->tree->boxes[range.branch])) {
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
