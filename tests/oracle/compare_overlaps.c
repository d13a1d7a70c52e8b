/* Overlap queries and collision pairs. */
#include "route.h"
#include "stage.h"

/* A query's shape in the model: a capsule, which may be a sphere or a point, or else a block. */
typedef struct probe {
    pcz_overlap_kind kind;
    pcz_vec3 center, end;
    double radius;
    pcz_vec3 half_size;
    pcz_quat rotation;
    pcz_plane sides[6];
    uint32_t zone;
    uint32_t mask;
    pcz_channels channels;
} probe;

typedef struct target {
    const model_portal *portal; /* or, if that is null: */
    pcz_box box;
} target;

static bool is_block(const probe *shape) {
    return shape->kind == PCZ_OVERLAP_BOX || shape->kind == PCZ_OVERLAP_PLANES;
}

static double distance_at(const probe *shape, target thing, double fraction) {
    const pcz_vec3 point = v3_mix(shape->center, shape->end, fraction);
    return thing.portal
               ? polygon_distance(&thing.portal->outline, thing.portal->plane.normal, point)
               : box_distance(thing.box, point);
}

/* The distance from a convex set is convex along a segment, so thirds can be thrown away. */
static bool capsule_meets(const probe *shape, target thing, double margin) {
    if (distance_at(shape, thing, 0) >
        v3_distance(shape->center, shape->end) + shape->radius + fabs(margin)) {
        return false;
    }
    double low = 0;
    double high = shape->kind == PCZ_OVERLAP_CAPSULE ? 1 : 0;
    while (high - low > 1e-8) {
        const double third = (high - low) / 3;
        if (distance_at(shape, thing, low + third) < distance_at(shape, thing, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return distance_at(shape, thing, low) <= fmax(shape->radius + margin, 0);
}

static bool probe_meets_box(const probe *shape, pcz_box box, double margin) {
    if (!is_block(shape)) {
        return capsule_meets(shape, (target){.box = box_grown(box, margin)}, 0);
    }
    return planes_admit_box(shape->sides, 6, box, margin) &&
           (shape->kind == PCZ_OVERLAP_PLANES ||
            region_meets_solid(shape->sides, 6, shape->center, transform_onto(box), margin));
}

/* Solids need no test: whatever is beyond one that the shape misses visits this side too. */
static bool probe_meets_portal(const probe *shape, const model_portal *portal, double margin) {
    if (portal->kind != PCZ_SHAPE_POLYGON) {
        return margin > 0 || shape->kind != PCZ_OVERLAP_PLANES;
    }
    if (!is_block(shape)) {
        return capsule_meets(shape, (target){.portal = portal}, margin);
    }
    polygon rest;
    polygon_set(&rest, portal->outline.corners, portal->outline.count);
    return polygon_clip(&rest, shape->sides, 6, margin);
}

static void spread_from(const model *m, const probe *shape, uint32_t zone, double margin,
                        sighting *reached) {
    reached->zones.has[zone] = true;
    for (uint32_t i = 0; i < m->node_count; i++) {
        reached->nodes[i] |= model_findable(&m->nodes[i], zone, shape->mask);
    }
    for (uint32_t i = 0; i < m->portal_count; i++) {
        const model_portal *portal = &m->portals[i];
        uint32_t beyond = NONE;
        if (model_side(portal, zone, &beyond) && beyond != NONE && !reached->zones.has[beyond] &&
            model_passes(portal, shape->channels) && probe_meets_portal(shape, portal, margin)) {
            spread_from(m, shape, beyond, margin, reached);
        }
    }
}

static bool probe_holds(const probe *shape, pcz_vec3 point, double margin) {
    return is_block(shape) ? planes_hold(shape->sides, 6, point, margin)
                           : capsule_meets(shape, (target){.box = {point, point}}, margin);
}

/* Draws lines from the centre to points that both the shape and the node hold. */
static bool is_in_plain_sight(stage *s, const probe *shape, const model_node *node) {
    for (uint32_t i = 0; i < 16; i++) {
        const pcz_vec3 point = rng_in_box(&s->random, box_grown(node->box, -s->m->margin));
        if (probe_holds(shape, point, -s->m->margin)) {
            const route way =
                follow_segment(s->m, shape->zone, shape->center, point, shape->channels);
            if (!way.grazed && !way.close && last_leg(&way)->exit == NONE &&
                model_findable(node, last_leg(&way)->zone, shape->mask)) {
                return true;
            }
        }
    }
    return false;
}

static void keep_those_in_sight(stage *s, const probe *shape, double margin, sighting *found) {
    const model *m = s->m;
    sighting lit;
    sighting_clear(&lit);
    if (margin > 0) {
        const radiance source = {shape->center, shape->zone, shape->channels, .range = HUGE_VAL};
        radiate_by_beams(m, &source, margin, &lit);
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        found->nodes[i] = found->nodes[i] &&
                          (margin > 0 ? lit.nodes[i] : is_in_plain_sight(s, shape, &m->nodes[i]));
    }
}

static void find_overlaps(stage *s, const probe *shape, pcz_spread spread, double margin,
                          sighting *found) {
    const model *m = s->m;
    sighting_clear(found);
    for (uint32_t zone = 0; zone < m->zone_count; zone++) {
        if (zone == shape->zone || spread == PCZ_SPREAD_EVERYWHERE) {
            spread_from(m, shape, zone, margin, found);
        }
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        found->nodes[i] = found->nodes[i] && probe_meets_box(shape, m->nodes[i].box, margin);
    }
    if (spread == PCZ_SPREAD_IN_SIGHT) {
        keep_those_in_sight(s, shape, margin, found);
    }
}

static probe random_probe(stage *s, pcz_overlap_kind kind) {
    rng *random = &s->random;
    const double unit = s->m->margin * 1e4;
    probe shape = {.kind = kind, .center = generate_point(s->m, random)};
    shape.rotation = rng_chance(random, 0.3) ? (pcz_quat){0, 0, 0, 1} : rng_rotation(random);
    shape.half_size = v3_scale(rng_in_box(random, (pcz_box){{0.2, 0.2, 0.2}, {7, 7, 7}}), unit);
    shape.radius = unit * rng_between(random, 0.1, kind == PCZ_OVERLAP_CAPSULE ? 4 : 9);
    if (kind == PCZ_OVERLAP_POINT) {
        shape.center = rng_in_box(random, s->m->nodes[rng_below(random, s->m->node_count)].box);
        shape.radius = 0;
    }
    shape.end = kind == PCZ_OVERLAP_CAPSULE ? generate_point(s->m, random) : shape.center;
    solid_planes(transform_of(shape.center, shape.rotation, shape.half_size), shape.sides);
    shape.zone = model_zone_at(s->m, shape.center);
    shape.mask = rng_below(random, 3);
    shape.channels = rng_chance(random, 0.7) ? PCZ_CHANNEL_QUERIES : PCZ_CHANNEL_SOUND;
    return shape;
}

static const pcz_hits *run_probe(stage *s, const probe *shape, pcz_spread spread, pcz_order order) {
    pcz_overlap_desc desc = {.kind = shape->kind,
                             .spread = spread,
                             .center = stage_point(s, shape->center),
                             .end = stage_point(s, shape->end),
                             .radius = shape->radius,
                             .half_size = shape->half_size,
                             .rotation = stage_rotation(s, shape->rotation),
                             .mask = shape->mask,
                             .zone = s->m->zones[shape->zone].handle,
                             .through =
                                 shape->channels == PCZ_CHANNEL_QUERIES ? 0 : shape->channels,
                             .order = order};
    pcz_plane planes[6];
    if (shape->kind == PCZ_OVERLAP_PLANES) {
        solid_planes(transform_of(desc.center, desc.rotation, desc.half_size), planes);
        desc.planes = planes;
        desc.plane_count = 6;
    }
    return overlap(s->f, desc);
}

static void expect_sorted(const stage *s, const pcz_hits *hits, pcz_vec3 center, pcz_order order) {
    for (uint32_t i = 0; i < hits->count; i++) {
        const pcz_hit *hit = &hits->hits[i];
        const model_node *node = &s->m->nodes[stage_node_index(s, hit->node, hit->id)];
        assert_near(hit->distance, v3_distance(box_center(node->box), center), s->m->margin);
        const double step = i > 0 ? hit->distance - hits->hits[i - 1].distance : 0;
        assert_true(order == PCZ_ORDER_FRONT_TO_BACK ? step >= 0 : step <= 0);
    }
}

void compare_overlap(stage *s, pcz_overlap_kind kind, pcz_spread spread) {
    const probe shape = random_probe(s, kind);
    const pcz_order order = rng_below(&s->random, 3);
    const pcz_hits *hits = run_probe(s, &shape, spread, order);
    sighting least;
    sighting most;
    find_overlaps(s, &shape, spread, -s->m->margin, &least);
    find_overlaps(s, &shape, spread, s->m->margin, &most);
    for (uint32_t i = 0; i < s->m->node_count; i++) {
        const bool found = s->m->nodes[i].alive && hit_on(hits, s->m->nodes[i].handle);
        /* Beams may let in a little more, as for a view; the tally says how much. */
        const bool allowed = most.nodes[i] || spread == PCZ_SPREAD_IN_SIGHT;
        if (found ? !allowed : least.nodes[i]) {
            fail_msg(
                "overlap of kind %u and spread %u from zone %u should %sfind node %u of zone %u",
                kind, spread, shape.zone, found ? "not " : "", i, s->m->nodes[i].home);
        }
        s->sum.hits_allowed += most.nodes[i];
    }
    s->sum.hits += hits->count;
    if (order != PCZ_ORDER_ANY) {
        expect_sorted(s, hits, shape.center, order);
    }
}

static bool is_pair(const model *m, uint32_t first, uint32_t second, const pcz_pairs_desc *desc,
                    double margin) {
    const model_node *a = &m->nodes[first];
    const model_node *b = &m->nodes[second];
    if (!boxes_meet(a->box, b->box, margin)) {
        return false;
    }
    for (uint32_t zone = 0; zone < m->zone_count; zone++) {
        if ((model_findable(a, zone, desc->mask) && model_findable(b, zone, desc->other_mask)) ||
            (model_findable(b, zone, desc->mask) && model_findable(a, zone, desc->other_mask))) {
            return true;
        }
    }
    return false;
}

static uint32_t times_paired(const pcz_pairs *pairs, uint64_t a, uint64_t b) {
    uint32_t times = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        const pcz_pair *pair = &pairs->pairs[i];
        times += (pair->first.id == a && pair->second.id == b) ||
                 (pair->first.id == b && pair->second.id == a);
    }
    return times;
}

void compare_pairs(stage *s) {
    const model *m = s->m;
    pcz_pairs_desc desc = {.mask = rng_below(&s->random, 3)};
    desc.other_mask = rng_below(&s->random, 3);
    const pcz_pairs *pairs = NULL;
    assert_ok(s->f, pcz_query_pairs(s->f->query, s->f->world, &desc, &pairs));
    uint32_t accounted = 0;
    for (uint32_t a = 0; a < m->node_count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (is_pair(m, a, b, &desc, m->margin)) {
                const uint32_t times = times_paired(pairs, a + 1, b + 1);
                if (times > 1 || (times == 0 && is_pair(m, a, b, &desc, -m->margin))) {
                    fail_msg("nodes %u and %u are paired %u times", a, b, times);
                }
                accounted += times;
            }
        }
    }
    assert_int_equal(pairs->count, accounted);
    s->sum.hits += pairs->count;
}
