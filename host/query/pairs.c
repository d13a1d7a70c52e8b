/* Collision candidates. Each zone is cut into strips across one axis, and each strip is swept along
 * another, so that the work follows the number of objects even in a wide, open zone. */
#include "query/query.h"
#include "trace/warp.h"
#include "world/frame.h"

typedef struct pairer {
    pcz_query *query;
    const pcz_world *world;
    uint32_t mask, other_mask;
} pairer;

static bool collect_echo(void *user, const echo *found) {
    const pairer *job = user;
    return array_push(
        &job->query->walk.allocator, &job->query->sweep,
        (sweep_box){found->box, found->node, job->world->nodes.items[found->node].mask});
}

static bool collect(pairer *job, const zone_record *zone) {
    pcz_query *query = job->query;
    query->sweep.count = 0;
    if (!array_reserve(&query->walk.allocator, &query->sweep, zone->indexed_count)) {
        return false;
    }
    for (uint32_t slot = 0; slot < zone->slots.count; slot++) {
        const zone_slot *held = &zone->slots.items[slot];
        if (!(held->state & SLOT_INDEXED)) {
            continue;
        }
        const node_record *node = &job->world->nodes.items[held->node];
        if (node->mask & (job->mask | job->other_mask)) {
            array_put(&query->sweep, (sweep_box){node_box_in(job->world, node, zone->frame),
                                                 held->node, node->mask});
        }
    }
    const pcz_box all = box_everything();
    return echoes_each(job->world, zone, &all, job->mask | job->other_mask, collect_echo, job);
}

typedef struct strips {
    int along, across; /* axes */
    uint32_t count;
    double start, per_unit;
} strips;

/* Strips are a few boxes wide, so that most boxes lie in just one. */
static strips plan_strips(const sweep_box *boxes, uint32_t count) {
    pcz_box corners = box_nothing();
    pcz_vec3 sizes = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        corners = box_with_point(corners, boxes[i].box.min);
        sizes = vec_add(sizes, vec_sub(boxes[i].box.max, boxes[i].box.min));
    }
    const pcz_vec3 spread = vec_sub(corners.max, corners.min);
    strips plan = {.count = 1};
    plan.along = spread.x >= greater(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    const int next = (plan.along + 1) % 3;
    const int last = (plan.along + 2) % 3;
    plan.across = vec_axis(spread, next) >= vec_axis(spread, last) ? next : last;

    const double width = vec_axis(spread, plan.across);
    const double wanted =
        lesser(sqrt(count) / 4, width * count / (4 * vec_axis(sizes, plan.across) + 1e-100));
    if (wanted >= 2) {
        plan.count = (uint32_t)wanted;
        plan.start = vec_axis(corners.min, plan.across);
        plan.per_unit = plan.count / width;
    }
    return plan;
}

static uint32_t strip_at(const strips *plan, pcz_vec3 point) {
    const double strip = (vec_axis(point, plan->across) - plan->start) * plan->per_unit;
    return (uint32_t)clamp(strip, 0, plan->count - 1);
}

static bool add_pair(const pairer *job, const sweep_box *a, const sweep_box *b) {
    const bool wanted = ((a->mask & job->mask) && (b->mask & job->other_mask)) ||
                        ((b->mask & job->mask) && (a->mask & job->other_mask));
    const bool in_order = a->node < b->node;
    return !wanted || a->node == b->node ||
           array_push(&job->query->walk.allocator, &job->query->pairs,
                      (pcz_pair){node_object(job->world, (in_order ? a : b)->node),
                                 node_object(job->world, (in_order ? b : a)->node)});
}

static bool sort_along(pcz_query *query, int axis) {
    sweep_box *boxes = query->sweep.items;
    const uint32_t count = query->sweep.count;
    rank *ranks = ranking_begin(&query->walk.allocator, &query->order, count, sizeof *boxes);
    for (uint32_t i = 0; ranks && i < count; i++) {
        ranks[i] = (rank){vec_axis(boxes[i].box.min, axis), 0, i};
    }
    if (ranks) {
        ranking_apply(&query->order, boxes, count, sizeof *boxes);
    }
    return ranks != NULL;
}

/* Lists each strip's boxes, still in order, and leaves in strip_ends where each list ends. */
static bool deal_into_strips(pcz_query *query, const strips *plan) {
    const sweep_box *boxes = query->sweep.items;
    if (!array_reserve(&query->walk.allocator, &query->strip_ends, plan->count + 1)) {
        return false;
    }
    uint32_t *ends = memset(query->strip_ends.items, 0, (plan->count + 1) * sizeof *ends);
    for (uint32_t i = 0; i < query->sweep.count; i++) {
        const uint32_t last = strip_at(plan, boxes[i].box.max);
        for (uint32_t strip = strip_at(plan, boxes[i].box.min); strip <= last; strip++) {
            ends[strip + 1]++;
        }
    }
    for (uint32_t strip = 0; strip < plan->count; strip++) {
        ends[strip + 1] += ends[strip];
    }
    if (!array_reserve(&query->walk.allocator, &query->strip_boxes, ends[plan->count])) {
        return false;
    }
    for (uint32_t i = 0; i < query->sweep.count; i++) {
        const uint32_t last = strip_at(plan, boxes[i].box.max);
        for (uint32_t strip = strip_at(plan, boxes[i].box.min); strip <= last; strip++) {
            query->strip_boxes.items[ends[strip]++] = i;
        }
    }
    return true;
}

static bool sweep_strip(const pairer *job, const strips *plan, uint32_t strip) {
    const sweep_box *boxes = job->query->sweep.items;
    const uint32_t *listed = job->query->strip_boxes.items;
    const uint32_t *ends = job->query->strip_ends.items;
    for (uint32_t i = strip ? ends[strip - 1] : 0; i < ends[strip]; i++) {
        const sweep_box *a = &boxes[listed[i]];
        const double reach = vec_axis(a->box.max, plan->along);
        for (uint32_t j = i + 1; j < ends[strip]; j++) {
            const sweep_box *b = &boxes[listed[j]];
            if (vec_axis(b->box.min, plan->along) > reach) {
                break;
            }
            /* A pair belongs to the strip in which its overlap begins. */
            if (box_meets(&a->box, &b->box) &&
                strip_at(plan, vec_max(a->box.min, b->box.min)) == strip && !add_pair(job, a, b)) {
                return false;
            }
        }
    }
    return true;
}

static bool sweep_zone(const pairer *job) {
    pcz_query *query = job->query;
    if (query->sweep.count < 2) {
        return true;
    }
    const strips plan = plan_strips(query->sweep.items, query->sweep.count);
    bool done = sort_along(query, plan.along) && deal_into_strips(query, &plan);
    for (uint32_t strip = 0; done && strip < plan.count; strip++) {
        done = sweep_strip(job, &plan, strip);
    }
    return done;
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
    pairer job = {query, world, desc->mask ? desc->mask : UINT32_MAX,
                  desc->other_mask ? desc->other_mask : UINT32_MAX};
    query->pairs.count = 0;
    for (uint32_t i = 0; i < world->zones.count; i++) {
        const zone_record *zone = &world->zones.items[i];
        if (zone->indexed_count + zone->warps.count > 1 &&
            !(collect(&job, zone) && sweep_zone(&job))) {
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
