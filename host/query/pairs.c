/* Collision candidates: a sweep along one axis, in each zone. */
#include "query/query.h"
#include "scene/frame.h"

typedef struct pairer {
    pcz_query *query;
    const pcz_world *world;
    uint32_t mask, other_mask;
} pairer;

static bool collect(const pairer *job, const zone *place) {
    pcz_query *query = job->query;
    query->sweep.count = 0;
    if (!array_reserve(&query->walk.allocator, &query->sweep, place->indexed_count)) {
        return false;
    }
    for (uint32_t slot = 0; slot < place->seats.count; slot++) {
        const seat *spot = &place->seats.items[slot];
        if (!(spot->state & SEAT_INDEXED)) {
            continue;
        }
        const node *item = &job->world->nodes.items[spot->node];
        if (item->mask & (job->mask | job->other_mask)) {
            array_put(&query->sweep, (sweep_box){node_box_in(job->world, item, place->frame),
                                                 spot->node, item->mask});
        }
    }
    return true;
}

static int widest_axis(const sweep_box *boxes, uint32_t count) {
    pcz_box centers = box_nothing();
    for (uint32_t i = 0; i < count; i++) {
        centers = box_with_point(centers, box_center(&boxes[i].box));
    }
    const pcz_vec3 size = box_half_size(&centers);
    return size.x >= greater(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

static bool add_pair(const pairer *job, const sweep_box *a, const sweep_box *b) {
    const bool wanted = ((a->mask & job->mask) && (b->mask & job->other_mask)) ||
                        ((b->mask & job->mask) && (a->mask & job->other_mask));
    const bool in_order = a->node < b->node;
    return !wanted || array_push(&job->query->walk.allocator, &job->query->pairs,
                                 (pcz_pair){node_object(job->world, (in_order ? a : b)->node),
                                            node_object(job->world, (in_order ? b : a)->node)});
}

static bool sweep_zone(const pairer *job) {
    pcz_query *query = job->query;
    sweep_box *boxes = query->sweep.items;
    const uint32_t count = query->sweep.count;
    const int axis = widest_axis(boxes, count);
    rank *ranks = ranking_begin(&query->walk.allocator, &query->order, count, sizeof *boxes);
    if (!ranks) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = (rank){vec_axis(boxes[i].box.min, axis), 0, i};
    }
    ranking_apply(&query->order, boxes, count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        const double end = vec_axis(boxes[i].box.max, axis);
        for (uint32_t j = i + 1; j < count && vec_axis(boxes[j].box.min, axis) <= end; j++) {
            if (box_meets(&boxes[i].box, &boxes[j].box) && !add_pair(job, &boxes[i], &boxes[j])) {
                return false;
            }
        }
    }
    return true;
}

/* Two objects that share several zones were paired in each. */
static bool sort_and_merge(pcz_query *query) {
    pcz_pair *pairs = query->pairs.items;
    const uint32_t count = query->pairs.count;
    rank *ranks = ranking_begin(&query->walk.allocator, &query->order, count, sizeof *pairs);
    if (!ranks) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = (rank){handle_index(pairs[i].first.node.bits),
                          handle_index(pairs[i].second.node.bits), i};
    }
    ranking_apply(&query->order, pairs, count, sizeof *pairs);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept == 0 || pairs[i].first.node.bits != pairs[kept - 1].first.node.bits ||
            pairs[i].second.node.bits != pairs[kept - 1].second.node.bits) {
            pairs[kept++] = pairs[i];
        }
    }
    query->pairs.count = kept;
    return true;
}

pcz_status pcz_query_pairs(pcz_query *query, const pcz_world *world, const pcz_pairs_desc *desc,
                           const pcz_pairs **out) {
    const pcz_pairs_desc defaults = {0};
    desc = desc ? desc : &defaults;
    TRY(query_begin(query, world, desc, out));
    CHECK_RESERVED(desc, &query->error);
    const pairer job = {query, world, desc->mask ? desc->mask : UINT32_MAX,
                        desc->other_mask ? desc->other_mask : UINT32_MAX};
    query->pairs.count = 0;
    for (uint32_t i = 0; i < world->zones.count; i++) {
        const zone *place = &world->zones.items[i];
        if (place->indexed_count > 1 && !(collect(&job, place) && sweep_zone(&job))) {
            return FAIL_MEMORY(&query->error);
        }
    }
    if (!sort_and_merge(query)) {
        return FAIL_MEMORY(&query->error);
    }
    query->pair_answer = (pcz_pairs){query->pairs.items, query->pairs.count};
    *out = &query->pair_answer;
    return PCZ_OK;
}
