/* Every kind of edit in any order, on levels that make no sense, while allocations fail. No oracle
 * can say where things belong in such a world, so these tests hold it to its own promises. */
#include "support/random.h"
#include "support/shorthand.h"

#include <stdio.h>
#include <string.h>

enum { MOST = 256, UPDATES = 12 };

typedef struct touch {
    pcz_node node;
    pcz_zone zone;
} touch;

typedef struct run {
    fixture *f;
    pcz_world *world;
    rng random;
    bool starved;        /* allocations fail now and then */
    bool extreme;        /* numbers range over all that the API allows */
    bool warped;         /* there are mirrors and teleporters */
    touch touches[4096]; /* by the events so far */
    uint32_t touch_count;
} run;

static bool chance(run *r, double probability) {
    return rng_chance(&r->random, probability);
}

/* Each bit of `bits`, with the same probability. */
static uint32_t some_of(run *r, uint32_t bits, double probability) {
    uint32_t chosen = 0;
    for (uint32_t bit = 1; bit <= bits; bit *= 2) {
        chosen |= chance(r, probability) ? bit : 0;
    }
    return chosen & bits;
}

#define PICKER(name, type, list)                                                                   \
    static type name(run *r) {                                                                     \
        type all[MOST];                                                                            \
        const uint32_t count = list(r->world, all, MOST);                                          \
        return count ? all[rng_below(&r->random, count)] : (type){0};                              \
    }

PICKER(any_node, pcz_node, pcz_world_nodes)
PICKER(any_zone, pcz_zone, pcz_world_zones)
PICKER(any_portal, pcz_portal, pcz_world_portals)
PICKER(any_light, pcz_light, pcz_world_lights)

static pcz_node maybe_node(run *r, double probability) {
    return chance(r, probability) ? any_node(r) : NO_NODE;
}

static pcz_zone maybe_zone(run *r, double probability) {
    return chance(r, probability) ? any_zone(r) : NO_ZONE;
}

static double stretch(run *r, double least_power, double most_power) {
    return r->extreme && chance(r, 0.3) ? pow(10, rng_between(&r->random, least_power, most_power))
                                        : 1;
}

static pcz_vec3 any_point(run *r) {
    const double factor = stretch(r, -14, 14);
    return v3_scale(rng_in_box(&r->random, cube_of(4)), factor);
}

static pcz_vec3 any_size(run *r) {
    const double factor = stretch(r, -11, 14);
    return v3_scale(rng_in_box(&r->random, (pcz_box){{0.2, 0.2, 0.2}, {4, 4, 4}}), factor);
}

static pcz_box any_box(run *r) {
    const pcz_vec3 center = chance(r, 0.6) ? v3(0, 0, 0) : any_point(r);
    return box_round(center, any_size(r));
}

static pcz_box any_bounds(run *r) {
    return chance(r, 0.8) ? any_box(r) : cube_of(chance(r, 0.7) ? 0 : INFINITY);
}

static pcz_vec3 any_scale(run *r) {
    pcz_vec3 scale = rng_in_box(&r->random, (pcz_box){{0.7, 0.7, 0.7}, {1.4, 1.4, 1.4}});
    scale.x *= chance(r, 0.2) ? -1 : 1;
    scale.y *= stretch(r, -4, 4);
    return v3_scale(scale, stretch(r, -8, 8));
}

static pcz_shape any_shape(run *r, pcz_vec3 corners[4]) {
    pcz_shape shape = {.corner_count = 4, .corners = corners};
    shape.kind = chance(r, 0.7) ? PCZ_SHAPE_POLYGON : 1 + rng_below(&r->random, 2);
    shape.center = any_point(r);
    shape.half_size = any_size(r);
    shape.rotation = rng_rotation(&r->random);
    shape.radius = shape.half_size.x;
    shape.inward = chance(r, 0.5);
    for (int i = 0; i < 4; i++) {
        const pcz_vec3 unit = v3(i == 1 || i == 2 ? 2 : -2, i >= 2 ? 2 : -2, 0);
        corners[i] = v3_add(shape.center, v3_turn(shape.rotation, v3_mul(unit, shape.half_size)));
    }
    return shape;
}

static pcz_volume any_volume(run *r) {
    pcz_volume volume = {.kind = rng_below(&r->random, PCZ_VOLUME_ENCLOSURE + 1)};
    volume.node = maybe_node(r, volume.kind == PCZ_VOLUME_ENCLOSURE ? 1 : 0.3);
    volume.box = any_box(r);
    return volume;
}

static uint32_t any_node_flags(run *r) {
    return some_of(r, PCZ_NODE_QUIET - 1, 0.15);
}

static pcz_status create_node(run *r) {
    pcz_node_desc desc = {.parent = maybe_node(r, 0.35)};
    desc.zone = maybe_zone(r, 0.5);
    desc.position = any_point(r);
    desc.bounds = any_bounds(r);
    desc.flags = any_node_flags(r);
    desc.tracking_point = chance(r, 0.1) ? any_point(r) : v3(0, 0, 0);
    return pcz_node_create(r->world, &desc, NULL);
}

static pcz_status move_some_node(run *r) {
    const pcz_node node = any_node(r);
    const pcz_vec3 position = any_point(r);
    if (!r->warped) {
        return pcz_node_set_position(r->world, node, position);
    }
    const pcz_quat rotation = rng_rotation(&r->random);
    const pcz_node_arrays arrays = {.nodes.first = &node,
                                    .positions.first = &position,
                                    .rotations.first = chance(r, 0.5) ? &rotation : NULL};
    return pcz_node_set_many(r->world, &arrays, 1);
}

static pcz_status edit_node(run *r) {
    const pcz_node node = any_node(r);
    const pcz_vec3 point = any_point(r);
    switch (rng_below(&r->random, 12)) {
    case 0:
        return pcz_node_destroy(r->world, node);
    case 1:
        return pcz_node_set_rotation(r->world, node, rng_rotation(&r->random));
    case 2:
        return pcz_node_set_scale(r->world, node, any_scale(r));
    case 3:
        return pcz_node_set_bounds(r->world, node, any_bounds(r));
    case 4:
        return pcz_node_set_tracking_point(r->world, node, point);
    case 5:
        return pcz_node_set_flags(r->world, node, any_node_flags(r));
    case 6:
        return pcz_node_set_mask(r->world, node, rng_below(&r->random, 3));
    case 7:
        return pcz_node_teleport(r->world, node, point, maybe_zone(r, 0.5));
    case 8:
        return pcz_node_set_zone(r->world, node, any_zone(r));
    case 9:
        return pcz_node_set_parent(r->world, node, maybe_node(r, 0.7), PCZ_KEEP_LOCAL);
    default:
        return pcz_node_set_parent(r->world, node, maybe_node(r, 0.7), PCZ_KEEP_WORLD);
    }
}

static pcz_status create_zone(run *r) {
    pcz_zone_desc desc = {.carrier = maybe_node(r, 0.7)};
    desc.flags = some_of(r, PCZ_ZONE_SKY | PCZ_ZONE_ROUGH_VOLUME, 0.3);
    desc.volume = any_volume(r);
    return pcz_zone_create(r->world, &desc, NULL);
}

static pcz_status edit_zone(run *r) {
    const pcz_zone zone = any_zone(r);
    const pcz_volume volume = any_volume(r);
    switch (rng_below(&r->random, 6)) {
    case 0:
        return pcz_zone_destroy(r->world, zone);
    case 1:
        return pcz_zone_set_flags(r->world, zone, rng_below(&r->random, 4));
    case 2:
        return pcz_zone_set_priority(r->world, zone, (int32_t)rng_below(&r->random, 3));
    case 3:
        return pcz_zone_set_volume(r->world, zone, &volume);
    case 4:
        return pcz_zone_set_type(r->world, zone, r->f->zone_type, NULL, 0);
    default:
        return pcz_world_relocate(r->world, any_box(r));
    }
}

static pcz_status create_portal(run *r) {
    pcz_vec3 corners[4];
    char name[16];
    snprintf(name, sizeof name, "door %u", rng_below(&r->random, 50));
    pcz_portal_desc desc = {.name = name, .zone = any_zone(r)};
    desc.target = maybe_zone(r, 0.6);
    desc.node = maybe_node(r, 0.4);
    desc.shape = any_shape(r, corners);
    desc.flags = some_of(r, PCZ_PORTAL_ONE_WAY | PCZ_PORTAL_ANTI, 0.1);
    desc.flags |= some_of(r, PCZ_PORTAL_OUTER, 0.3);
    if (!r->warped || chance(r, 0.4)) {
        return pcz_portal_create(r->world, &desc, NULL);
    }
    desc.name = NULL;
    desc.target = NO_ZONE;
    desc.shape.kind = PCZ_SHAPE_POLYGON;
    desc.flags = some_of(r, PCZ_PORTAL_MIRROR | PCZ_PORTAL_FOLLOWS_NODE, 0.2);
    pcz_portal ends[2] = {{0}};
    pcz_portal_create(r->world, &desc, &ends[0]);
    desc.zone = any_zone(r);
    desc.node = maybe_node(r, 0.5);
    pcz_portal_create(r->world, &desc, &ends[1]);
    return pcz_portal_link_warp(r->world, ends[0], ends[1]);
}

static pcz_status edit_portal(run *r) {
    const pcz_portal portal = any_portal(r);
    pcz_vec3 corners[4];
    const pcz_shape shape = any_shape(r, corners);
    switch (rng_below(&r->random, 9)) {
    case 0:
        return pcz_portal_destroy(r->world, portal);
    case 1:
        return pcz_portal_unlink(r->world, portal);
    case 2:
        return pcz_portal_link_all(r->world, 20, NULL, 0, NULL);
    case 3:
        return pcz_portal_set_openness(r->world, portal, rng_below(&r->random, 2));
    case 4:
        return pcz_portal_set_blocks(r->world, portal, some_of(r, 2 * PCZ_CHANNEL_SOUND - 1, 0.2));
    case 5:
        return pcz_portal_set_shape(r->world, portal, &shape);
    default:
        return pcz_portal_link(r->world, portal, any_portal(r));
    }
}

static pcz_status edit_lights(run *r) {
    const pcz_light light = any_light(r);
    pcz_light_desc desc = {.kind = rng_below(&r->random, 3)};
    desc.range = 2 * any_size(r).x;
    switch (rng_below(&r->random, 4)) {
    case 0:
        return pcz_light_destroy(r->world, light);
    case 1:
        return pcz_light_set(r->world, light, &desc);
    default:
        desc.node = any_node(r);
        return pcz_light_create(r->world, &desc, NULL);
    }
}

static void maybe_starve(run *r, double probability, uint32_t most_granted) {
    if (r->starved && chance(r, probability)) {
        counting_allocator_fail_from(&r->f->memory, rng_below(&r->random, most_granted + 1));
    }
}

/* Many are refused, as a cycle or a link that makes no sense must be. */
static void make_edits(run *r) {
    static pcz_status (*const edits[])(run *) = {
        create_node, create_node, move_some_node, move_some_node, move_some_node,
        edit_node,   edit_node,   edit_node,      create_zone,    edit_zone,
        edit_lights, edit_portal, create_portal,  create_portal};
    for (uint32_t left = 1 + rng_below(&r->random, chance(r, 0.5) ? 3 : 16); left > 0; left--) {
        maybe_starve(r, 0.1, 4);
        edits[rng_below(&r->random, COUNT_OF(edits))](r);
        counting_allocator_recover(&r->f->memory);
    }
}

static uint32_t find_touch(const run *r, pcz_node node, pcz_zone zone) {
    uint32_t at = 0;
    while (at < r->touch_count &&
           (r->touches[at].node.bits != node.bits || r->touches[at].zone.bits != zone.bits)) {
        at++;
    }
    return at;
}

static void follow_events(run *r, const pcz_update *report) {
    for (uint32_t i = 0; i < report->event_count; i++) {
        const pcz_event *event = &report->events[i];
        if (event->kind == PCZ_EVENT_ENTERED) {
            assert_int_equal(find_touch(r, event->node, event->to), r->touch_count);
            assert_true(r->touch_count < COUNT_OF(r->touches));
            r->touches[r->touch_count++] = (touch){event->node, event->to};
        } else if (event->kind == PCZ_EVENT_LEFT) {
            const uint32_t at = find_touch(r, event->node, event->from);
            assert_true(at < r->touch_count);
            r->touches[at] = r->touches[--r->touch_count];
        }
    }
    pcz_node nodes[MOST];
    uint32_t total = 0;
    for (uint32_t i = pcz_world_nodes(r->world, nodes, MOST); i-- > 0;) {
        total += zones_touched(r->f, nodes[i]);
    }
    assert_int_equal(total, r->touch_count);
    for (uint32_t i = 0; i < r->touch_count; i++) {
        assert_true(touches(r->f, r->touches[i].node, r->touches[i].zone));
    }
}

/* Each node is where its own numbers and its parent put it. */
static void check_poses(run *r) {
    pcz_node nodes[MOST];
    for (uint32_t i = pcz_world_nodes(r->world, nodes, MOST); i-- > 0;) {
        pcz_node_desc desc;
        pcz_transform own;
        pcz_transform above = {.x.x = 1, .y.y = 1, .z.z = 1};
        assert_ok(r->f, pcz_node_get(r->world, nodes[i], &desc));
        assert_ok(r->f, pcz_node_world_transform(r->world, nodes[i], &own));
        if (desc.parent.bits) {
            assert_ok(r->f, pcz_node_world_transform(r->world, desc.parent, &above));
        }
        pcz_vec3 expected = v3_step(above.origin, above.x, desc.position.x);
        expected = v3_step(v3_step(expected, above.y, desc.position.y), above.z, desc.position.z);
        assert_near(v3_distance(own.origin, expected), 0, 1e-6);
    }
}

/* Those that fail leave work half done, and more edits come before the next. */
static void update_at_last(run *r) {
    const pcz_update *report = NULL;
    for (;;) {
        maybe_starve(r, 0.7, 12);
        const pcz_status status = pcz_world_update(r->world, &report);
        counting_allocator_recover(&r->f->memory);
        if (status == PCZ_OK) {
            break;
        }
        assert_status(r->f, status, PCZ_ERROR_MEMORY);
        if (pcz_world_nodes(r->world, NULL, 0) < 40 && pcz_world_portals(r->world, NULL, 0) < 60) {
            make_edits(r);
        }
    }
    pcz_error error = {{0}};
    if (!r->extreme && pcz_world_validate(r->world, &error) != PCZ_OK) {
        fail_msg("the world is not valid: %s", error.message);
    }
    follow_events(r, report);
}

static uint64_t mix(uint64_t digest, uint64_t value) {
    return (digest ^ value) * UINT64_C(0x100000001b3);
}

static uint64_t mix_hits(uint64_t digest, const pcz_hits *hits) {
    for (uint32_t i = 0; i < hits->count; i++) {
        assert_true(hits->hits[i].distance >= 0);
        digest = mix(mix(digest, hits->hits[i].node.bits), hits->hits[i].zone.bits);
    }
    return digest;
}

static uint64_t digest_of_answers(run *r, pcz_vec3 from, pcz_vec3 direction) {
    const pcz_order order = PCZ_ORDER_FRONT_TO_BACK; /* a new index may have another of its own */
    const pcz_camera camera = square_camera(NO_ZONE, from, direction);
    const pcz_visible *seen = cull(r->f, (pcz_view_desc){.camera = camera, .order = order});
    uint64_t digest = mix(seen->light_count, seen->dead_end_count);
    for (uint32_t i = 0; i < seen->object_count; i++) {
        digest = mix(digest, seen->objects[i].node.bits);
    }
    for (uint32_t i = 0; i < seen->zone_count; i++) {
        assert_true(seen->zones[i].scissor.min_x <= seen->zones[i].scissor.max_x);
        digest = mix(digest, seen->zones[i].zone.bits);
    }
    const pcz_ray_desc ray = {.origin = from, .direction = direction, .mode = PCZ_RAY_ALL};
    digest = mix_hits(digest, cast_ray(r->f, ray));
    for (pcz_spread spread = 0; spread <= PCZ_SPREAD_EVERYWHERE; spread++) {
        const pcz_overlap_desc ball = {.kind = PCZ_OVERLAP_SPHERE,
                                       .spread = spread,
                                       .center = from,
                                       .radius = 4,
                                       .order = order};
        digest = mix_hits(digest, overlap(r->f, ball));
    }
    const pcz_pairs *pairs = NULL;
    assert_ok(r->f, pcz_query_pairs(r->f->query, r->world, NULL, &pairs));
    return mix(digest, pairs->count);
}

static void expect_same_reach(run *r, pcz_light old) {
    pcz_light_desc desc;
    assert_ok(r->f, pcz_light_get(r->world, old, &desc));
    const pcz_light fresh = add_light(r->f, desc);
    assert_ok(r->f, pcz_world_update(r->world, NULL));
    uint32_t counts[2];
    assert_ok(r->f, pcz_light_zones(r->world, old, NULL, 0, &counts[0]));
    assert_ok(r->f, pcz_light_zones(r->world, fresh, NULL, 0, &counts[1]));
    assert_int_equal(counts[0], counts[1]);
}

/* If working everything out again changes anything, an update missed something. */
static void expect_nothing_stale(run *r) {
    pcz_light lights[MOST];
    for (uint32_t i = pcz_world_lights(r->world, lights, MOST); i-- > 0;) {
        expect_same_reach(r, lights[i]);
    }
    pcz_node nodes[MOST];
    for (uint32_t i = pcz_world_nodes(r->world, nodes, MOST); i-- > 0;) {
        pcz_node_desc desc;
        assert_ok(r->f, pcz_node_get(r->world, nodes[i], &desc));
        assert_ok(r->f, pcz_node_set_mask(r->world, nodes[i], desc.mask));
    }
    const pcz_update *report = NULL;
    assert_ok(r->f, pcz_world_update(r->world, &report));
    /* Unless an outer portal changed its mind, as it may where portals contradict each other. */
    assert_true(report->event_count == 0 || report->portals_touched > 0);
}

static void run_seed(fixture *f, uint32_t seed, run r) {
    fixture_reset(f);
    r.f = f;
    r.world = f->world;
    r.random = (rng){seed};
    update(f);
    for (uint32_t step = 0; step < UPDATES; step++) {
        snprintf(f->context, sizeof f->context, "seed %u, update %u", seed, step);
        const pcz_vec3 from = any_point(&r);
        const pcz_vec3 direction = rng_direction(&r.random);
        const uint64_t before = digest_of_answers(&r, from, direction);
        make_edits(&r);
        assert_int_equal(digest_of_answers(&r, from, direction), before);
        update_at_last(&r);
        if (!r.extreme && !r.warped) {
            check_poses(&r);
        }
    }
    if (!r.extreme) {
        expect_nothing_stale(&r);
    }
}

static void run_seeds(fixture *f, uint32_t usual_count, run kind) {
    for (uint32_t seed = 0; seed < seed_count(usual_count); seed++) {
        run_seed(f, seed, kind);
    }
}

WORLD_TEST(edits_in_any_order_leave_a_sound_world) {
    run_seeds(f, 400, (run){0});
}

WORLD_TEST(edits_between_failed_updates_leave_a_sound_world) {
    run_seeds(f, 100, (run){.starved = true});
}

WORLD_TEST(extreme_numbers_keep_events_balanced_and_answers_finite) {
    run_seeds(f, 60, (run){.extreme = true});
}

WORLD_TEST(edits_among_mirrors_and_teleporters_leave_a_sound_world) {
    run_seeds(f, 100, (run){.warped = true});
    run_seeds(f, 30, (run){.warped = true, .starved = true});
}

/* Each is about one world in thousands. */
WORLD_TEST(rare_tangles_settle_too) {
    run_seed(f, 11270, (run){0});              /* an enclosure grows round a lamp in its doorway */
    run_seed(f, 4866, (run){.warped = true});  /* a teleporter moves a frame a second time */
    run_seed(f, 28924, (run){.warped = true}); /* a child moves the teleporter that it is beyond */
    run_seed(f, 29999, (run){.warped = true}); /* two carriers stand in each other */
    run_seed(f, 1248, (run){.warped = true, .starved = true});  /* a child's teleporter is gone */
    run_seed(f, 32715, (run){.warped = true, .starved = true}); /* frames go round in a circle */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(edits_in_any_order_leave_a_sound_world),
        world_test(edits_between_failed_updates_leave_a_sound_world),
        world_test(extreme_numbers_keep_events_balanced_and_answers_finite),
        world_test(edits_among_mirrors_and_teleporters_leave_a_sound_world),
        world_test(rare_tangles_settle_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
