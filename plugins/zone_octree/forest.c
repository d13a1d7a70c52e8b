#include "zone_octree/forest.h"

#include "zone_octree/merge.h"

#include <string.h>

enum {
    /* A tree is merged with newcomers that are at least 1 / MERGE_RATIO of its items. */
    MERGE_RATIO = 12,
    /* Movers stay in a tree if they are at least 1 / REFIT_RATIO of it. It is above MERGE_RATIO, or
     * they could leave a tree only to be merged with it again, every update. */
    REFIT_RATIO = 16,
    /* A tree this small is always worth merging or refitting. */
    SMALL_TREE = 64,
    /* A merge is spread over updates only if that leaves room for so many trees after it. */
    SPARE_TREES = 3,
    PREFETCH_AHEAD = 8
};

/* See octree_refit. */
static const float MAX_WEAR = 1.35f;

/* One call of apply. */
typedef struct batch {
    octree_forest *forest;
    const pcz_changes *changes;
    bool refits[FOREST_MAX_TREES + 1]; /* by id; the last is for SEAT_HUGE, and stays false */
    uint32_t unseated_count;           /* of the moved items */
} batch;

static bool is_huge(const octree_forest *forest, const pcz_item *item) {
    return box_longest_side(&item->box) > forest->huge_side;
}

/* Huge items are few, so they go to their list one at a time. */
static pcz_status change_huge_list(const batch *work, pcz_changes change) {
    octree_forest *forest = work->forest;
    if (!forest->huge_list) {
        const pcz_index_desc desc = {.struct_size = sizeof desc};
        pcz_index *list = NULL;
        const pcz_status status =
            forest->list_type->create(forest->list_type, forest->host, &desc, &list);
        if (status != PCZ_OK) {
            return status;
        }
        forest->huge_list = list;
    }
    change.struct_size = sizeof change;
    change.slot_limit = work->changes->slot_limit;
    return forest->list_type->apply(forest->huge_list, &change);
}

static pcz_status unseat(const batch *work, uint32_t slot) {
    octree_forest *forest = work->forest;
    const uint32_t seat = forest->seats.items[slot];
    forest->seats.items[slot] = SEAT_NONE;
    if (seat == SEAT_HUGE) {
        return change_huge_list(work, (pcz_changes){.removed_count = 1, .removed = &slot});
    }
    block_vacate(forest_leaf_of(forest, seat), seat % BLOCK_LANES);
    forest_tree_of(forest, seat)->live_count--;
    return PCZ_OK;
}

static pcz_status remove_items(const batch *work) {
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < work->changes->removed_count && status == PCZ_OK; i++) {
        status = unseat(work, work->changes->removed[i]);
    }
    return status;
}

static void choose_refits(batch *work) {
    const octree_forest *forest = work->forest;
    uint32_t movers[FOREST_MAX_TREES + 1] = {0};
    for (uint32_t i = 0; i < work->changes->moved_count; i++) {
        movers[forest->seats.items[work->changes->moved[i].slot] >> PLACE_BITS]++;
    }
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        const octree *tree = &forest->trees[i];
        work->refits[tree->id] =
            movers[tree->id] > 0 && !tree->is_merging &&
            (tree->live_count <= SMALL_TREE || movers[tree->id] >= tree->live_count / REFIT_RATIO);
    }
}

static pcz_status move_items(batch *work) {
    octree_forest *forest = work->forest;
    const pcz_item *moved = work->changes->moved;
    const uint32_t count = work->changes->moved_count;
    choose_refits(work);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t later = i + PREFETCH_AHEAD < count ? i + PREFETCH_AHEAD : i;
        const uint32_t later_seat = forest->seats.items[moved[later].slot];
        if (later_seat != SEAT_HUGE) {
            block_prefetch(forest_leaf_of(forest, later_seat));
        }
        const uint32_t seat = forest->seats.items[moved[i].slot];
        if (work->refits[seat >> PLACE_BITS] && !is_huge(forest, &moved[i])) {
            block_put(forest_leaf_of(forest, seat), seat % BLOCK_LANES, &moved[i]);
            continue;
        }
        const pcz_status status = unseat(work, moved[i].slot);
        if (status != PCZ_OK) {
            return status;
        }
        work->unseated_count++;
    }
    return PCZ_OK;
}

static void refit_trees(const batch *work) {
    for (uint32_t i = 0; i < work->forest->tree_count; i++) {
        octree *tree = &work->forest->trees[i];
        tree->is_worn = (work->refits[tree->id] && octree_refit(tree) > MAX_WEAR) ||
                        tree->is_worn || tree->live_count <= tree->built_count / 2;
    }
}

static pcz_status add_tree(octree_forest *forest, const item_selection *selection) {
    octree *tree = &forest->trees[forest->tree_count];
    if (!octree_build(forest->host, selection, forest->uncut_axis, tree)) {
        return PCZ_ERROR_MEMORY;
    }
    forest_adopt(forest);
    return tree->leaf_count <= PLACE_LIMIT / BLOCK_LANES ? PCZ_OK : PCZ_ERROR_LIMIT;
}

/* Puts the huge items in their list, and picks the others. */
static pcz_status sift(const batch *work, uint32_t item_count, item_selection *selection) {
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < item_count && status == PCZ_OK; i++) {
        const pcz_item *item = &selection->items[i];
        if (is_huge(work->forest, item)) {
            work->forest->seats.items[item->slot] = SEAT_HUGE;
            status = change_huge_list(work, (pcz_changes){.added_count = 1, .added = item});
        } else {
            selection->picks[selection->count++] = i;
        }
    }
    return status;
}

static pcz_status plant(const batch *work, const pcz_item *items, uint32_t count) {
    octree_forest *forest = work->forest;
    item_selection selection = {items, zone_allocate(forest->host, count, sizeof(uint32_t)), 0};
    pcz_status status = selection.picks ? sift(work, count, &selection) : PCZ_ERROR_MEMORY;
    if (status == PCZ_OK && selection.count > 0) {
        status = add_tree(forest, &selection);
    }
    zone_release(forest->host, selection.picks, count, sizeof(uint32_t));
    /* Only now, so that the picks and a large index's fresh seats never take memory together. */
    if (status == PCZ_OK && selection.count > 0) {
        forest_seat(forest, &forest->trees[forest->tree_count - 1], 0);
    }
    return status;
}

static void fell(octree_forest *forest, uint32_t kept) {
    while (forest->tree_count > kept) {
        octree_release(forest->host, &forest->trees[--forest->tree_count]);
    }
}

/* Copies out all that needs a seat, once the trees after the first `kept` are gone. */
static void gather(const batch *work, uint32_t kept, pcz_item *out) {
    const octree_forest *forest = work->forest;
    const pcz_changes *changes = work->changes;
    for (uint32_t i = kept; i < forest->tree_count; i++) {
        for (uint32_t leaf = 0; leaf < forest->trees[i].leaf_count; leaf++) {
            out = block_unpack(block_at(forest->trees[i].tree.leaves, leaf), out);
        }
    }
    for (uint32_t i = 0; i < changes->moved_count; i++) {
        if (forest->seats.items[changes->moved[i].slot] == SEAT_NONE) {
            *out++ = changes->moved[i];
        }
    }
    if (changes->added_count > 0) {
        memcpy(out, changes->added, changes->added_count * sizeof *out);
    }
}

/* The last trees of a forest, and their items with the newcomers. */
typedef struct tail {
    uint32_t first, count;
} tail;

/* The trees that are worn, or not much larger than what comes after them, up to `most` items. */
static tail choose_tail(const batch *work, uint64_t most) {
    const octree_forest *forest = work->forest;
    uint32_t free_from = 0;
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        free_from = forest->trees[i].is_merging ? i + 1 : free_from;
    }
    uint32_t sound = free_from;
    while (sound < forest->tree_count && !forest->trees[sound].is_worn) {
        sound++;
    }
    tail chosen = {forest->tree_count, work->unseated_count + work->changes->added_count};
    for (; chosen.first > free_from; chosen.first--) {
        const uint32_t live = forest->trees[chosen.first - 1].live_count;
        const bool merges =
            chosen.count > 0 && (live <= SMALL_TREE || live / MERGE_RATIO <= chosen.count ||
                                 chosen.first == FOREST_MAX_TREES);
        if ((chosen.first <= sound && !merges) || (uint64_t)chosen.count + live > most) {
            break;
        }
        chosen.count += live;
    }
    return chosen;
}

/* Builds one tree from the newcomers and a tail. */
static pcz_status replant(const batch *work, tail chosen) {
    octree_forest *forest = work->forest;
    const uint32_t kept = chosen.first;
    const uint32_t count = chosen.count;
    if (count == work->changes->added_count) {
        fell(forest, kept);
        return count > 0 ? plant(work, work->changes->added, count) : PCZ_OK;
    }
    pcz_item *items = zone_allocate(forest->host, count, sizeof *items);
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    gather(work, kept, items);
    fell(forest, kept);
    const pcz_status status = plant(work, items, count);
    zone_release(forest->host, items, count, sizeof *items);
    return status;
}

/* An update builds no more at once than a few times what it changes. */
static pcz_status tend(const batch *work) {
    octree_forest *forest = work->forest;
    const pcz_changes *changes = work->changes;
    const uint64_t edits =
        (uint64_t)changes->added_count + changes->moved_count + changes->removed_count;
    refit_trees(work);
    const tail all = choose_tail(work, UINT64_MAX);
    const uint64_t most = REGROWTH_LEAST_ITEMS + 2 * edits;
    const tail now = all.count <= most ? all : choose_tail(work, most);
    const bool spreads = now.first != all.first && now.first + 2 + SPARE_TREES <= FOREST_MAX_TREES;
    pcz_status status = replant(work, spreads ? now : all);
    if (status == PCZ_OK && spreads) {
        status = merge_begin(forest, all.first);
    }
    return status == PCZ_OK && forest->merges
               ? merges_continue(forest, REGROWTH_LEAST_WORK + changes->added_count * 2 +
                                             changes->moved_count / 4)
               : status;
}

pcz_status octree_forest_apply(octree_forest *forest, const pcz_changes *changes) {
    if (!zone_seats_reserve(forest->host, &forest->seats, changes->slot_limit)) {
        return PCZ_ERROR_MEMORY;
    }
    batch work = {.forest = forest, .changes = changes};
    pcz_status status = remove_items(&work);
    if (status == PCZ_OK) {
        status = move_items(&work);
    }
    return status == PCZ_OK ? tend(&work) : status;
}

void octree_forest_release(octree_forest *forest) {
    merges_release(forest);
    fell(forest, 0);
    if (forest->huge_list) {
        forest->list_type->destroy(forest->huge_list);
    }
    zone_release_array(forest->host, &forest->seats);
}
