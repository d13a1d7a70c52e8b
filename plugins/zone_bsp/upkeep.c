#include "zone_bsp/upkeep.h"

#include "common/select.h"

#include <string.h>

/* Items still to be placed. */
typedef struct item_span {
    const pcz_item *items;
    uint32_t count;
} item_span;

static bool is_regrowing(const bsp_index *index) {
    return index->growth.bucket_count > 0;
}

static bsp_tree *tree_of(bsp_index *index, uint32_t seat) {
    return &index->trees[(seat & SEAT_TAG) != index->trees[0].tag];
}

static void release_tree(bsp_tree *tree) {
    zone_blocks_release(tree->host, &tree->nodes);
    zone_blocks_release(tree->host, &tree->leaves);
    zone_release_array(tree->host, &tree->partitions);
    zone_release_array(tree->host, &tree->spans);
    *tree = (bsp_tree){.seats = tree->seats, .tag = tree->tag, .host = tree->host};
}

static void release_trees(bsp_index *index) {
    regrowth_release(index->trees[0].host, &index->growth);
    release_tree(&index->trees[0]);
    release_tree(&index->trees[1]);
}

/* Reserves what a typical tree takes. A large one gets room for all that edits will add before it
 * is rebuilt, since to grow its arrays would be to copy them. */
static bool reserve_for(bsp_tree *tree, uint32_t item_count) {
    const uint32_t leaves = blocks_for(item_count) + item_count / 32;
    const bool is_large = item_count > REGROWTH_LEAST_ITEMS;
    return zone_blocks_reserve(tree->host, &tree->leaves, 0, is_large ? 3 * leaves : leaves) &&
           bsp_reserve_nodes(tree, is_large ? leaves : leaves / 4 + 1);
}

static bool is_spoilt(const bsp_tree *tree) {
    return tree->edit_count >= tree->item_count / 2 ||
           tree->leaf_count / 2 > tree->built_leaf_count ||
           (tree->item_count > REGROWTH_LEAST_ITEMS &&
            (tree->leaf_count > tree->leaves.capacity / 4 * 3 ||
             tree->node_count > tree->nodes.capacity / 4 * 3));
}

static pcz_item *append(pcz_item *out, item_span span) {
    if (span.count > 0) {
        memcpy(out, span.items, span.count * sizeof *out);
    }
    return out + span.count;
}

static void note_built(bsp_tree *tree) {
    const zone_tree searched = bsp_search_tree(tree);
    tree->free_path = tree_free_path(&searched, tree->leaf_count);
    tree->built_leaf_count = tree->leaf_count;
}

static pcz_status rebuild_all(bsp_index *index, item_span moved, item_span added) {
    bsp_tree *tree = &index->trees[0];
    const uint32_t count = tree[0].item_count + tree[1].item_count + moved.count + added.count;
    if (count == 0) {
        release_trees(index);
        return PCZ_OK;
    }
    pcz_item *items = zone_allocate(tree->host, count, sizeof *items);
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    uint32_t held = 0;
    for (int i = 0; i < 2; i++) {
        held += tree[i].item_count > 0 ? bsp_collect(&tree[i], 0, items + held) : 0;
    }
    append(append(items + held, moved), added);
    release_trees(index);
    pcz_item root;
    const pcz_status status =
        reserve_for(tree, count) ? bsp_build(tree, items, count, 0, &root) : PCZ_ERROR_MEMORY;
    zone_release(tree->host, items, count, sizeof *items);
    tree->item_count = count;
    note_built(tree);
    return status;
}

static bsp_partition partition_of(const regrowth_plane planes[BLOCK_LANES - 1]) {
    bsp_partition partition = {.top = BSP_PLANE, .patience = UINT32_MAX};
    for (uint32_t i = 0; i < BLOCK_LANES - 1; i++) {
        const uint32_t below = 2 * i + 1;
        const uint8_t side =
            (uint8_t)(below < BLOCK_LANES - 1 ? BSP_PLANE + below : below - (BLOCK_LANES - 1));
        partition.planes[i] = (bsp_plane){
            planes[i].position, (uint8_t)planes[i].axis, {side, (uint8_t)(side + 1), BSP_NOTHING}};
    }
    return partition;
}

static bool begin_regrowth(bsp_index *index) {
    const bsp_tree *old = &index->trees[0];
    bsp_tree *next = &index->trees[1];
    regrowth *growth = &index->growth;
    *next = (bsp_tree){.seats = old->seats, .tag = old->tag ^ SEAT_TAG, .host = old->host};
    index->listed_leaves = 0;
    if (!regrowth_begin(old->host, growth, &(leaf_run){old->leaves.first, old->leaf_count}, 1,
                        old->item_count, NO_AXIS) ||
        !reserve_for(next, old->item_count)) {
        return false;
    }
    const zone_tree top = bsp_search_tree(next);
    regrowth_clear_top(growth, &top);
    for (; next->node_count < growth->top_count; next->node_count++) {
        next->partitions.items[next->node_count] = partition_of(growth->planes[next->node_count]);
    }
    return true;
}

/* An item goes to the successor if its bucket has been built there. */
static pcz_status insert(bsp_index *index, const pcz_item *item) {
    if (is_regrowing(index)) {
        const uint32_t bucket = regrowth_bucket_of(&index->growth, &item->box);
        if (bucket < index->growth.built_count) {
            return bsp_insert(&index->trees[1], item);
        }
        regrowth_list(&index->growth, bucket, item->slot);
    }
    return bsp_insert(&index->trees[0], item);
}

/* A leaf that a local rebuild abandoned still names items that sit elsewhere. */
static void list_leaf(bsp_index *index) {
    const bsp_tree *old = &index->trees[0];
    const uint32_t leaf = index->listed_leaves++;
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        const pcz_item item = block_get(bsp_leaf(old, leaf), lane);
        if (item.mask && index->seats.items[item.slot] == old->tag + leaf * BLOCK_LANES + lane) {
            regrowth_list(&index->growth, regrowth_bucket_of(&index->growth, &item.box), item.slot);
        }
    }
}

static pcz_status build_bucket(bsp_index *index, uint32_t most) {
    bsp_tree *old = &index->trees[0];
    bsp_tree *next = &index->trees[1];
    pcz_item *items = zone_allocate(old->host, most, sizeof *items);
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    uint32_t count = 0;
    for (uint32_t slot; (slot = regrowth_take(&index->growth)) != NO_SLOT;) {
        const uint32_t seat = index->seats.items[slot];
        if (seat != SEAT_NONE && tree_of(index, seat) == old) {
            items[count++] =
                block_get(bsp_leaf(old, seat % SEAT_TAG / BLOCK_LANES), seat % BLOCK_LANES);
            bsp_vacate(old, slot);
        }
    }
    pcz_item lane;
    const pcz_status status = count > 0 ? bsp_build(next, items, count, REGROWTH_MOST_DEPTH, &lane)
                                        : bsp_build_empty(next, &lane);
    zone_release(old->host, items, most, sizeof *items);
    if (status == PCZ_OK) {
        const zone_tree tree = bsp_search_tree(next);
        regrowth_attach(&index->growth, &tree, &lane);
        next->item_count += count;
    }
    return status;
}

static pcz_status regrow(bsp_index *index, int64_t work) {
    regrowth *growth = &index->growth;
    bsp_tree *old = &index->trees[0];
    for (; work > 0 && growth->built_count == 0 && index->listed_leaves < old->leaf_count; work--) {
        list_leaf(index);
    }
    pcz_status status = PCZ_OK;
    while (status == PCZ_OK && work > 0 && growth->built_count < growth->bucket_count) {
        const uint32_t most = growth->buckets[growth->built_count].count + 1;
        status = build_bucket(index, most);
        work -= most;
    }
    if (status == PCZ_OK && growth->built_count == growth->bucket_count) {
        const bsp_tree next = index->trees[1];
        index->trees[1] = (bsp_tree){.host = next.host};
        release_trees(index);
        *old = next;
        note_built(old);
    }
    return status;
}

pcz_status bsp_apply(bsp_index *index, const pcz_changes *changes) {
    bsp_tree *tree = &index->trees[0];
    tree->seats = &index->seats;
    if (!zone_seats_reserve(tree->host, &index->seats, changes->slot_limit)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < changes->removed_count + changes->moved_count; i++) {
        const uint32_t slot = i < changes->removed_count
                                  ? changes->removed[i]
                                  : changes->moved[i - changes->removed_count].slot;
        bsp_vacate(tree_of(index, index->seats.items[slot]), slot);
    }
    item_span moved = {changes->moved, changes->moved_count};
    item_span added = {changes->added, changes->added_count};
    const uint32_t edits = changes->removed_count + moved.count + added.count;
    const uint32_t held = tree[0].item_count + tree[1].item_count;
    const bool is_quick = held <= REGROWTH_LEAST_ITEMS || held / 4 <= edits;
    tree->edit_count += edits;
    if (!is_quick && !is_regrowing(index) && is_spoilt(tree) && !begin_regrowth(index)) {
        return PCZ_ERROR_MEMORY;
    }
    if (is_regrowing(index) && !regrowth_reserve(tree->host, &index->growth, changes->slot_limit)) {
        return PCZ_ERROR_MEMORY;
    }
    while (!is_quick || !(is_regrowing(index) || is_spoilt(tree))) {
        item_span *next = moved.count > 0 ? &moved : &added;
        if (next->count == 0) {
            return is_regrowing(index) ? regrow(index, REGROWTH_LEAST_WORK + 4 * (int64_t)edits)
                                       : PCZ_OK;
        }
        const pcz_status status = insert(index, next->items);
        if (status == PCZ_ERROR_LIMIT) {
            break; /* too deep to mend in place */
        }
        if (status != PCZ_OK) {
            return status;
        }
        *next = (item_span){next->items + 1, next->count - 1};
    }
    return rebuild_all(index, moved, added);
}

void bsp_release(bsp_index *index) {
    release_trees(index);
    zone_release_array(index->trees[0].host, &index->seats);
}
