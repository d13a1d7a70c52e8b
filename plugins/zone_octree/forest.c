#include "zone_octree/forest.h"

#include <string.h>

/* A seat is a tree's number above a place among its leaves' lanes, or one of these two. */
enum { PLACE_BITS = 28, PLACE_LIMIT = 1 << PLACE_BITS };
#define SEAT_HUGE ((uint32_t)FOREST_MAX_TREES << PLACE_BITS)
#define SEAT_NONE UINT32_MAX

enum {
    /* A tree is merged with newcomers that number at least its items over this. */
    MERGE_RATIO = 12,
    /* Movers stay in a tree if they are at least its items over this. It is above MERGE_RATIO, or
     * they could leave a tree only to be merged with it again, every update. */
    REFIT_RATIO = 16,
    /* A tree this small is always worth merging or refitting. */
    SMALL_TREE = 64,
    PREFETCH_AHEAD = 8
};

/* See octree_refit. */
static const float MAX_WEAR = 1.35f;

/* One call of apply. */
typedef struct update {
    octree_forest *forest;
    const pcz_changes *changes;
    bool refits[FOREST_MAX_TREES + 1]; /* the last is for SEAT_HUGE, and stays false */
    uint32_t unseated_count;           /* of the moved items */
} update;

static bool is_huge(const octree_forest *forest, const pcz_item *item) {
    return box_longest_side(&item->box) > forest->huge_side;
}

static zone_block leaf_of(const octree_forest *forest, uint32_t seat) {
    return block_at(forest->trees[seat >> PLACE_BITS].tree.leaves,
                    seat % PLACE_LIMIT / BLOCK_LANES);
}

/* Huge items are few, so they go to their list one at a time. */
static pcz_status change_huge_list(const update *work, pcz_changes change) {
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

static pcz_status unseat(const update *work, uint32_t slot) {
    octree_forest *forest = work->forest;
    const uint32_t seat = forest->seats.items[slot];
    forest->seats.items[slot] = SEAT_NONE;
    if (seat == SEAT_HUGE) {
        return change_huge_list(work, (pcz_changes){.removed_count = 1, .removed = &slot});
    }
    block_vacate(leaf_of(forest, seat), seat % BLOCK_LANES);
    forest->trees[seat >> PLACE_BITS].live_count--;
    return PCZ_OK;
}

static pcz_status remove_items(const update *work) {
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; i < work->changes->removed_count && status == PCZ_OK; i++) {
        status = unseat(work, work->changes->removed[i]);
    }
    return status;
}

static void choose_refits(update *work) {
    const octree_forest *forest = work->forest;
    uint32_t movers[FOREST_MAX_TREES + 1] = {0};
    for (uint32_t i = 0; i < work->changes->moved_count; i++) {
        movers[forest->seats.items[work->changes->moved[i].slot] >> PLACE_BITS]++;
    }
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        const uint32_t live = forest->trees[i].live_count;
        work->refits[i] = movers[i] > 0 && (live <= SMALL_TREE || movers[i] >= live / REFIT_RATIO);
    }
}

static pcz_status move_items(update *work) {
    const octree_forest *forest = work->forest;
    const pcz_item *moved = work->changes->moved;
    const uint32_t count = work->changes->moved_count;
    choose_refits(work);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t later = i + PREFETCH_AHEAD < count ? i + PREFETCH_AHEAD : i;
        const uint32_t later_seat = forest->seats.items[moved[later].slot];
        if (later_seat != SEAT_HUGE) {
            block_prefetch(leaf_of(forest, later_seat));
        }
        const uint32_t seat = forest->seats.items[moved[i].slot];
        if (work->refits[seat >> PLACE_BITS] && !is_huge(forest, &moved[i])) {
            block_put(leaf_of(forest, seat), seat % BLOCK_LANES, &moved[i]);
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

/* Refits as it goes, and returns how many trees, from the first, need no rebuilding. */
static uint32_t count_sound_trees(const update *work) {
    for (uint32_t i = 0; i < work->forest->tree_count; i++) {
        octree *tree = &work->forest->trees[i];
        if (tree->live_count <= tree->built_count / 2 ||
            (work->refits[i] && octree_refit(tree) > MAX_WEAR)) {
            return i;
        }
    }
    return work->forest->tree_count;
}

static void seat_items(octree_forest *forest, uint32_t which) {
    const octree *tree = &forest->trees[which];
    for (uint32_t place = 0; place < tree->leaf_count * BLOCK_LANES; place++) {
        const zone_block leaf = block_at(tree->tree.leaves, place / BLOCK_LANES);
        if (leaf.tags->masks[place % BLOCK_LANES]) {
            forest->seats.items[leaf.tags->ids[place % BLOCK_LANES]] = which << PLACE_BITS | place;
        }
    }
}

static pcz_status add_tree(octree_forest *forest, const item_selection *selection) {
    octree *tree = &forest->trees[forest->tree_count];
    if (!octree_build(forest->host, selection, forest->uncut_axis, tree)) {
        return PCZ_ERROR_MEMORY;
    }
    forest->tree_count++;
    return tree->leaf_count <= PLACE_LIMIT / BLOCK_LANES ? PCZ_OK : PCZ_ERROR_LIMIT;
}

/* Puts the huge items in their list, and picks the others. */
static pcz_status sift(const update *work, uint32_t item_count, item_selection *selection) {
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

static pcz_status plant(const update *work, const pcz_item *items, uint32_t count) {
    octree_forest *forest = work->forest;
    item_selection selection = {items, zone_allocate(forest->host, count, sizeof(uint32_t)), 0};
    pcz_status status = selection.picks ? sift(work, count, &selection) : PCZ_ERROR_MEMORY;
    if (status == PCZ_OK && selection.count > 0) {
        status = add_tree(forest, &selection);
    }
    zone_release(forest->host, selection.picks, count, sizeof(uint32_t));
    /* Only now, so that the picks and a large index's fresh seats never take memory together. */
    if (status == PCZ_OK && selection.count > 0) {
        seat_items(forest, forest->tree_count - 1);
    }
    return status;
}

static void fell(octree_forest *forest, uint32_t kept) {
    while (forest->tree_count > kept) {
        octree_release(forest->host, &forest->trees[--forest->tree_count]);
    }
}

/* Copies out all that needs a seat, once the trees after the first `kept` are gone. */
static void gather(const update *work, uint32_t kept, pcz_item *out) {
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

/* Builds one tree from the newcomers and from every tree that is unsound or not much larger. */
static pcz_status replant(const update *work) {
    octree_forest *forest = work->forest;
    const uint32_t sound = count_sound_trees(work);
    uint32_t count = work->unseated_count + work->changes->added_count;
    uint32_t kept = forest->tree_count;
    for (; kept > 0; kept--) {
        const uint32_t live = forest->trees[kept - 1].live_count;
        const bool merges = count > 0 && (live <= SMALL_TREE || live / MERGE_RATIO <= count);
        if (kept <= sound && !merges) {
            break;
        }
        count += live;
    }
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

pcz_status octree_forest_apply(octree_forest *forest, const pcz_changes *changes) {
    if (!zone_seats_reserve(forest->host, &forest->seats, changes->slot_limit)) {
        return PCZ_ERROR_MEMORY;
    }
    update work = {.forest = forest, .changes = changes};
    pcz_status status = remove_items(&work);
    if (status == PCZ_OK) {
        status = move_items(&work);
    }
    return status == PCZ_OK ? replant(&work) : status;
}

void octree_forest_release(octree_forest *forest) {
    fell(forest, 0);
    if (forest->huge_list) {
        forest->list_type->destroy(forest->huge_list);
    }
    zone_release_array(forest->host, &forest->seats);
}
