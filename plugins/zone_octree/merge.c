#include "zone_octree/merge.h"

typedef struct octree_merge {
    struct octree_merge *next;
    regrowth growth;
    uint32_t id;           /* of the tree that it fills */
    uint32_t source_count; /* the trees just before that one */
    uint32_t listed_trees, listed_leaves;
} octree_merge;

pcz_status merge_begin(octree_forest *forest, uint32_t first) {
    octree_merge *merge = zone_allocate(forest->host, 1, sizeof *merge);
    if (!merge) {
        return PCZ_ERROR_MEMORY;
    }
    *merge = (octree_merge){.next = forest->merges, .source_count = forest->tree_count - first};
    forest->merges = merge;
    leaf_run runs[FOREST_MAX_TREES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < merge->source_count; i++) {
        octree *source = &forest->trees[first + i];
        source->is_merging = true;
        runs[i] = (leaf_run){source->tree.leaves, source->leaf_count};
        count += source->live_count;
    }
    octree *tree = &forest->trees[forest->tree_count];
    if (!regrowth_begin(forest->host, &merge->growth, runs, merge->source_count, count,
                        forest->uncut_axis) ||
        !regrowth_reserve(forest->host, &merge->growth, forest->seats.capacity) ||
        !octree_reserve(forest->host, &merge->growth, count, tree)) {
        return PCZ_ERROR_MEMORY;
    }
    forest_adopt(forest);
    tree->is_merging = true;
    merge->id = tree->id;
    return tree->leaf_capacity <= PLACE_LIMIT / BLOCK_LANES ? PCZ_OK : PCZ_ERROR_LIMIT;
}

static octree *sources_of(octree_forest *forest, const octree_merge *merge) {
    return &forest->trees[forest->numbers[merge->id] - merge->source_count];
}

static void list_leaf(octree_merge *merge, const octree *source) {
    const zone_block leaf = block_at(source->tree.leaves, merge->listed_leaves++);
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        const pcz_item item = block_get(leaf, lane);
        if (item.mask) {
            regrowth_list(&merge->growth, regrowth_bucket_of(&merge->growth, &item.box), item.slot);
        }
    }
    if (merge->listed_leaves == source->leaf_count) {
        merge->listed_leaves = 0;
        merge->listed_trees++;
    }
}

/* A listed slot may since have been removed, or have moved to a later tree. */
static uint32_t gather_bucket(octree_forest *forest, octree_merge *merge, pcz_item *items,
                              uint32_t *picks) {
    const octree *sources = sources_of(forest, merge);
    uint32_t count = 0;
    for (uint32_t slot; (slot = regrowth_take(&merge->growth)) != NO_SLOT;) {
        const uint32_t seat = forest->seats.items[slot];
        const octree *tree = seat < SEAT_HUGE ? forest_tree_of(forest, seat) : NULL;
        if (tree && tree >= sources && tree < sources + merge->source_count) {
            items[count] = block_get(forest_leaf_of(forest, seat), seat % BLOCK_LANES);
            picks[count] = count;
            count++;
        }
    }
    return count;
}

static pcz_status build_bucket(octree_forest *forest, octree_merge *merge, uint32_t most) {
    pcz_item *items = zone_allocate(forest->host, most, sizeof *items + sizeof(uint32_t));
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    item_selection selection = {.items = items, .picks = (uint32_t *)(items + most)};
    selection.count = gather_bucket(forest, merge, items, selection.picks);
    octree *tree = &forest->trees[forest->numbers[merge->id]];
    const uint32_t first_leaf = tree->leaf_count;
    const pcz_status status =
        octree_graft(forest->host, tree, &merge->growth, &selection, forest->uncut_axis);
    for (uint32_t i = 0; status == PCZ_OK && i < selection.count; i++) {
        const uint32_t seat = forest->seats.items[items[i].slot];
        block_vacate(forest_leaf_of(forest, seat), seat % BLOCK_LANES);
        forest_tree_of(forest, seat)->live_count--;
    }
    forest_seat(forest, tree, first_leaf);
    zone_release(forest->host, items, most, sizeof *items + sizeof(uint32_t));
    return status;
}

static void drop(octree_forest *forest, octree_merge **link) {
    octree_merge *merge = *link;
    *link = merge->next;
    regrowth_release(forest->host, &merge->growth);
    zone_release(forest->host, merge, 1, sizeof *merge);
}

/* If the new tree filled up, the sources that still hold items are kept. */
static void finish(octree_forest *forest, octree_merge **link) {
    const uint32_t last = forest->numbers[(*link)->id];
    const uint32_t first = last - (*link)->source_count;
    uint32_t kept = first;
    for (uint32_t i = first; i < forest->tree_count; i++) {
        octree tree = forest->trees[i];
        tree.is_merging = tree.is_merging && i > last;
        if (i <= last && tree.live_count == 0) {
            octree_release(forest->host, &tree);
        } else {
            forest->numbers[tree.id] = (uint8_t)kept;
            forest->trees[kept++] = tree;
        }
    }
    forest->tree_count = kept;
    drop(forest, link);
}

static pcz_status work_on(octree_forest *forest, octree_merge *merge, int64_t work) {
    regrowth *growth = &merge->growth;
    for (; work > 0 && merge->listed_trees < merge->source_count;
         work -= BLOCK_LANES / REGROWTH_LISTINGS_PER_BUILD) {
        list_leaf(merge, &sources_of(forest, merge)[merge->listed_trees]);
    }
    pcz_status status = PCZ_OK;
    while (status == PCZ_OK && work > 0 && growth->built_count < growth->bucket_count) {
        const uint32_t most = growth->buckets[growth->built_count].count + 1;
        status = build_bucket(forest, merge, most);
        work -= most;
    }
    return status;
}

pcz_status merges_continue(octree_forest *forest, uint32_t work) {
    for (octree_merge **link = &forest->merges; *link;) {
        const pcz_status status = work_on(forest, *link, work);
        if (status == PCZ_ERROR_MEMORY) {
            return status;
        }
        if (status != PCZ_OK || (*link)->growth.built_count == (*link)->growth.bucket_count) {
            finish(forest, link);
        } else {
            link = &(*link)->next;
        }
    }
    return PCZ_OK;
}

void merges_release(octree_forest *forest) {
    while (forest->merges) {
        drop(forest, &forest->merges);
    }
}
