/* Rays and traces. */
#include "route.h"
#include "stage.h"

static pcz_channels random_channels(stage *s) {
    return rng_chance(&s->random, 0.6) ? 0 : 2 + 2 * rng_below(&s->random, 15);
}

/* Half the time it is left for pcz to locate. */
static pcz_zone start_zone(stage *s, pcz_vec3 point) {
    const uint32_t zone = model_zone_at(s->m, point);
    const bool locatable = zone == model_locate(s->m, point) && !model_near_boundary(s->m, point);
    return locatable && rng_chance(&s->random, 0.5) ? NO_ZONE : s->m->zones[zone].handle;
}

static bool is_doubtful(stage *s, const route *way) {
    s->sum.compared++;
    s->sum.doubtful += way->grazed || way->close;
    return way->grazed || way->close;
}

/* A ray that meets no portal ends a little outside its room, and how far depends on what it hits.
 */
static route stopped_at_zone_bounds(const model *m, line path, route way, bool generous) {
    leg *last = &way.legs[way.leg_count - 1];
    if (last->exit != NONE || m->zones[last->zone].cell_count == 0) {
        return way;
    }
    const pcz_box bounds = model_zone_bounds(m, last->zone);
    const pcz_vec3 size = v3_sub(bounds.max, bounds.min);
    const double margin = fmin(fmin(size.x, size.y), size.z) / 2 * (generous ? 0.2501 : 0.0499);
    last->to = box_cuts_line(box_grown(bounds, margin), &path) ? path.to : last->to;
    return way;
}

/* Infinite if it is not met. */
static double distance_to(const model_node *node, line path, const route *way, uint32_t mask,
                          double margin) {
    for (uint32_t i = 0; i < way->leg_count; i++) {
        path.from = way->legs[i].from - margin;
        path.to = way->legs[i].to + margin;
        if (model_findable(node, way->legs[i].zone, mask) &&
            box_cuts_line(box_grown(node->box, margin), &path)) {
            return path.from;
        }
    }
    return HUGE_VAL;
}

/* For each node, the least and the greatest distance that a right answer could give. */
typedef struct brackets {
    double least[MAX_NODES], most[MAX_NODES];
    double nearest_certain;
} brackets;

static void expect_hits_within(stage *s, const pcz_hits *hits, const brackets *range) {
    for (uint32_t i = 0; i < hits->count; i++) {
        const pcz_hit *hit = &hits->hits[i];
        const uint32_t node = stage_node_index(s, hit->node, hit->id);
        if (!(hit->distance >= range->least[node] && hit->distance <= range->most[node])) {
            fail_msg("node %u is hit at %g, not between %g and %g", node, hit->distance,
                     range->least[node], range->most[node]);
        }
        assert_true(hit_on(hits, hit->node) == hit);
        assert_true(s->m->nodes[node].zones.has[stage_zone_index(s, hit->zone)]);
        assert_true(i == 0 || hits->hits[i - 1].distance <= hit->distance);
    }
    s->sum.hits += hits->count;
}

static void compare_ray_modes(stage *s, pcz_ray_desc desc, const brackets *range) {
    for (desc.mode = PCZ_RAY_NEAREST; desc.mode <= PCZ_RAY_ALL; desc.mode++) {
        const pcz_hits *hits = cast_ray(s->f, desc);
        expect_hits_within(s, hits, range);
        assert_true(desc.mode == PCZ_RAY_ALL || hits->count <= 1);
        if (range->nearest_certain < HUGE_VAL) {
            assert_true(hits->count > 0);
            assert_true(desc.mode == PCZ_RAY_ANY ||
                        hits->hits[0].distance <= range->nearest_certain);
        }
        for (uint32_t i = 0; i < s->m->node_count && desc.mode == PCZ_RAY_ALL; i++) {
            if (range->most[i] < HUGE_VAL && !hit_on(hits, s->m->nodes[i].handle)) {
                fail_msg("the ray misses node %u at %g", i, range->most[i]);
            }
        }
    }
}

static pcz_vec3 random_heading(stage *s, pcz_vec3 origin) {
    const model *m = s->m;
    const double choice = rng_between(&s->random, 0, 1);
    if (choice < 0.15) {
        return v3_scale(v3_axis(rng_below(&s->random, 3)), choice < 0.075 ? 1 : -1);
    }
    const pcz_box target = choice < 0.6 ? m->portals[rng_below(&s->random, m->portal_count)].bounds
                                        : m->nodes[rng_below(&s->random, m->node_count)].box;
    return v3_unit(v3_sub(rng_in_box(&s->random, target), origin));
}

void compare_ray(stage *s) {
    const model *m = s->m;
    const pcz_vec3 origin = generate_point(m, &s->random);
    const double length =
        rng_chance(&s->random, 0.5) ? 0 : rng_between(&s->random, 1e4, 3e5) * m->margin;
    const line path = {origin, random_heading(s, origin), 0, length > 0 ? length : HUGE_VAL};
    pcz_ray_desc desc = {.origin = stage_point(s, origin),
                         .direction = v3_scale(v3_turn(s->how.turn, path.direction), 3),
                         .max_distance = length,
                         .zone = start_zone(s, origin)};
    desc.mask = rng_below(&s->random, 3);
    desc.through = random_channels(s);
    const uint32_t ignored = rng_below(&s->random, m->node_count);
    desc.ignore = m->nodes[ignored].alive ? m->nodes[ignored].handle : NO_NODE;

    route way = follow_line(m, model_zone_at(m, origin), path,
                            desc.through ? desc.through : PCZ_CHANNEL_QUERIES);
    if (is_doubtful(s, &way)) {
        return;
    }
    const route longest = stopped_at_zone_bounds(m, path, way, true);
    const route shortest = stopped_at_zone_bounds(m, path, way, false);
    static brackets range;
    range.nearest_certain = HUGE_VAL;
    for (uint32_t i = 0; i < m->node_count; i++) {
        const model_node *node = &m->nodes[i];
        range.least[i] =
            i == ignored ? HUGE_VAL : distance_to(node, path, &longest, desc.mask, m->margin);
        range.most[i] =
            i == ignored ? HUGE_VAL : distance_to(node, path, &shortest, desc.mask, -m->margin);
        range.nearest_certain = fmin(range.nearest_certain, range.most[i]);
    }
    compare_ray_modes(s, desc, &range);
    s->sum.crossings += way.leg_count - 1;
}

static void expect_side(const stage *s, pcz_portal side, const leg *part) {
    const model_portal *portal = &s->m->portals[part->exit];
    const pcz_portal other = portal_info(s->f, portal->handle).other_side;
    assert_same(side, portal->zone == part->zone ? portal->handle : other);
}

void compare_trace(stage *s) {
    const model *m = s->m;
    const pcz_vec3 from = generate_point(m, &s->random);
    const pcz_vec3 heading = random_heading(s, from);
    const pcz_vec3 to = v3_step(from, heading, rng_between(&s->random, 0, 3e5) * m->margin);
    pcz_trace_desc desc = {stage_point(s, from), stage_point(s, to), .zone = start_zone(s, from)};
    desc.through = random_channels(s);
    const route way = follow_segment(m, model_zone_at(m, from), from, to, desc.through);
    if (is_doubtful(s, &way)) {
        return;
    }
    const pcz_trace *result = trace(s->f, desc);
    const leg *last = last_leg(&way);
    assert_same(result->zone, m->zones[last->zone].handle);
    assert_int_equal(result->portal_count, way.leg_count - 1);
    for (uint32_t i = 0; i + 1 < way.leg_count; i++) {
        expect_side(s, result->portals[i], &way.legs[i]);
    }
    if (last->exit == NONE) {
        assert_int_equal(result->stopped_by.bits, 0);
    } else {
        expect_side(s, result->stopped_by, last);
    }
    assert_near(result->fraction, last->to, 1e-4);
    assert_near(v3_distance(result->position, v3_mix(desc.from, desc.to, result->fraction)), 0,
                m->margin);
    s->sum.crossings += result->portal_count;
}
