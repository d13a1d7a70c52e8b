/* Collision candidates. Each zone is cut into strips across one axis, and each strip is swept along
 * another, so that the work follows the number of objects even in a wide, open zone. */
#include "base/radix_sort.h"
#include "query/query.h"
#include "trace/warp.h"
#include "world/frame.h"

enum { PREFETCH_AHEAD = 12 };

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
        if (slot + PREFETCH_AHEAD < zone->slots.count &&
            (held[PREFETCH_AHEAD].state & SLOT_INDEXED)) {
            node_prefetch(&job->world->nodes.items[held[PREFETCH_AHEAD].node]);
        }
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
    int along, across, other; /* axes */
    uint32_t count;
    pcz_vec3 origin; /* of the floats */
    double start, per_unit;
} strips;

/* Strips are a few boxes wide, so that most boxes lie in just one. */
static strips plan_strips(const sweep_box *boxes, uint32_t count, pcz_vec3 origin) {
    pcz_box corners = box_nothing();
    pcz_vec3 sizes = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        corners = box_with_point(corners, boxes[i].box.min);
        sizes = vec_add(sizes, vec_sub(boxes[i].box.max, boxes[i].box.min));
    }
    const pcz_vec3 spread = vec_sub(corners.max, corners.min);
    strips plan = {.count = 1, .origin = origin};
    plan.along = spread.x >= greater(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    const int next = (plan.along + 1) % 3;
    const int last = (plan.along + 2) % 3;
    plan.across = vec_axis(spread, next) >= vec_axis(spread, last) ? next : last;
    plan.other = next + last - plan.across;

    const double width = vec_axis(spread, plan.across);
    const double wanted =
        lesser(count / 64.0, width * count / (4 * vec_axis(sizes, plan.across) + 1e-100));
    if (wanted >= 2) {
        plan.count = (uint32_t)wanted;
        plan.start = vec_axis(corners.min, plan.across);
        plan.per_unit = plan.count / width;
    }
    return plan;
}

static uint32_t strip_at(const strips *plan, const pcz_vec3 *point) {
    const double strip = (vec_axis(*point, plan->across) - plan->start) * plan->per_unit;
    return (uint32_t)clamp(strip, 0, plan->count - 1);
}

/* Rounding keeps the order of coordinates, so boxes that meet still do in floats. */
static float float_at(const strips *plan, const pcz_vec3 *point, int axis) {
    return (float)(vec_axis(*point, axis) - vec_axis(plan->origin, axis));
}

/* An integer that sorts as the float does. */
static uint64_t sort_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (bits >> 31 ? UINT32_MAX : 1u << 31);
}

/* Lists each strip's boxes in order along it, and leaves in strip_ends where each list ends. */
static bool deal_into_strips(pcz_query *query, const strips *plan) {
    const pcz_allocator *allocator = &query->walk.allocator;
    const sweep_box *boxes = query->sweep.items;
    const uint32_t count = query->sweep.count;
    if (!array_reserve(allocator, &query->strip_ends, plan->count + 1) ||
        !array_reserve(allocator, &query->sweep_keys, 2 * (uint64_t)count)) {
        return false;
    }
    uint64_t *keys = query->sweep_keys.items;
    uint32_t *ends = memset(query->strip_ends.items, 0, (plan->count + 1) * sizeof *ends);
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(float_at(plan, &boxes[i].box.min, plan->along)) << 32 | i;
        const uint32_t last = strip_at(plan, &boxes[i].box.max);
        for (uint32_t strip = strip_at(plan, &boxes[i].box.min); strip <= last; strip++) {
            ends[strip + 1]++;
            total++;
        }
    }
    for (uint32_t strip = 0; strip < plan->count; strip++) {
        ends[strip + 1] += ends[strip];
    }
    if (!array_reserve(allocator, &query->strip_boxes, total)) {
        return false;
    }
    keys = radix_sort(keys, keys + count, count, 32);
    for (uint32_t i = 0; i < count; i++) {
        const pcz_box *later =
            &boxes[(uint32_t)keys[i + PREFETCH_AHEAD < count ? i + PREFETCH_AHEAD : i]].box;
        __builtin_prefetch(&later->min.x);
        __builtin_prefetch(&later->max.z);
        const pcz_box *box = &boxes[(uint32_t)keys[i]].box;
        strip_box dealt = {
            {float_at(plan, &box->min, plan->across), float_at(plan, &box->min, plan->other),
             -float_at(plan, &box->max, plan->across), -float_at(plan, &box->max, plan->other)},
            float_at(plan, &box->min, plan->along),
            float_at(plan, &box->max, plan->along),
            (uint32_t)keys[i],
            true};
        const uint32_t last = strip_at(plan, &box->max);
        for (uint32_t strip = strip_at(plan, &box->min); strip <= last; strip++) {
            query->strip_boxes.items[ends[strip]++] = dealt;
            dealt.starts_here = false;
        }
    }
    return true;
}

/* Turns the candidates from `first` on into pairs of nodes, and drops those that fail the masks or
 * the exact test. */
static void confirm_pairs(const pairer *job, uint32_t first) {
    const sweep_box *boxes = job->query->sweep.items;
    uint64_t *keys = job->query->pair_keys.items;
    uint32_t kept = first;
    for (uint32_t i = first; i < job->query->pair_keys.count; i++) {
        const sweep_box *a = &boxes[keys[i] >> 32];
        const sweep_box *b = &boxes[(uint32_t)keys[i]];
        const uint64_t low = a->node < b->node ? a->node : b->node;
        keys[kept] = low << 32 | (a->node ^ b->node ^ low);
        kept += (((a->mask & job->mask) && (b->mask & job->other_mask)) ||
                 ((b->mask & job->mask) && (a->mask & job->other_mask))) &&
                a->node != b->node && box_meets(&a->box, &b->box);
    }
    job->query->pair_keys.count = kept;
}

/* A pair belongs to the strip in which its overlap begins, where one of the two starts. */
static bool sweep_strip(const pairer *job, const strip_box *a, const strip_box *end) {
    pcz_query *query = job->query;
    const uint32_t first = query->pair_keys.count;
    for (; a < end; a++) {
        if (!array_reserve(&query->walk.allocator, &query->pair_keys, (uint64_t)(end - a))) {
            return false;
        }
        const float4 most = {-a->across[2], -a->across[3], -a->across[0], -a->across[1]};
        uint64_t *out = query->pair_keys.items + query->pair_keys.count;
        for (const strip_box *b = a + 1; b < end && b->from <= a->to; b++) {
            *out = (uint64_t)a->box << 32 | b->box;
            out += float4_all_at_most(b->across, most) & (a->starts_here | b->starts_here);
        }
        query->pair_keys.count = (uint32_t)(out - query->pair_keys.items);
    }
    confirm_pairs(job, first);
    return true;
}

static bool sweep_zone(const pairer *job, const zone_record *zone) {
    pcz_query *query = job->query;
    if (query->sweep.count < 2) {
        return true;
    }
    const strips plan = plan_strips(query->sweep.items, query->sweep.count, zone->origin);
    bool done = deal_into_strips(query, &plan);
    const uint32_t *ends = query->strip_ends.items;
    for (uint32_t strip = 0; done && strip < plan.count; strip++) {
        done = sweep_strip(job, query->strip_boxes.items + (strip ? ends[strip - 1] : 0),
                           query->strip_boxes.items + ends[strip]);
    }
    return done;
}

/* Two objects that share several zones were paired in each. */
static bool list_pairs(pcz_query *query, const pcz_world *world) {
    const uint32_t count = query->pair_keys.count;
    if (!array_reserve(&query->walk.allocator, &query->pair_keys, count + 1) ||
        !array_reserve(&query->walk.allocator, &query->pairs, count)) {
        return false;
    }
    const uint64_t *keys =
        radix_sort(query->pair_keys.items, query->pair_keys.items + count, count, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            node_prefetch(&world->nodes.items[(uint32_t)keys[i + PREFETCH_AHEAD]]);
        }
        if (i == 0 || keys[i] != keys[i - 1]) {
            array_put(&query->pairs, (pcz_pair){node_object(world, (uint32_t)(keys[i] >> 32)),
                                                node_object(world, (uint32_t)keys[i])});
        }
    }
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
    query->pairs.count = query->pair_keys.count = 0;
    for (uint32_t i = 0; i < world->zones.count; i++) {
        const zone_record *zone = &world->zones.items[i];
        if (zone->indexed_count + zone->warps.count > 1 &&
            !(collect(&job, zone) && sweep_zone(&job, zone))) {
            return FAIL_MEMORY(&query->error);
        }
    }
    if (!list_pairs(query, world)) {
        return FAIL_MEMORY(&query->error);
    }
    query->pair_answer = (pcz_pairs){query->pairs.items, query->pairs.count};
    *out = &query->pair_answer;
    return PCZ_OK;
}
