/* Every edit, on anything, many to an update, with no regard for whether the level makes sense and
 * now and then with no memory. No oracle can follow that, but some promises must still hold. */
#include "oracle/geometry.h"
#include "support/random.h"
#include "support/scenes.h"

#include <stdio.h>

enum { NODES = 24, ZONES = 8, PORTALS = 16, LIGHTS = 3, MOST_PRESENCES = 1024 };

typedef struct presence {
    pcz_node node;
    pcz_zone zone;
} presence;

/* Handles stay in their places after they go stale, so those get used too. */
typedef struct chaos {
    fixture *f;
    rng random;
    pcz_node nodes[NODES];
    pcz_zone zones[ZONES];
    pcz_portal portals[PORTALS];
    pcz_light lights[LIGHTS];
    presence entered[MOST_PRESENCES]; /* by the events alone */
    uint32_t entered_count;
    uint32_t accepted, crossings;
} chaos;

static pcz_node *any_node(chaos *c) {
    return &c->nodes[rng_below(&c->random, NODES)];
}

static pcz_zone *any_zone(chaos *c) {
    return &c->zones[rng_below(&c->random, ZONES)];
}

static pcz_portal *any_portal(chaos *c) {
    return &c->portals[rng_below(&c->random, PORTALS)];
}

static pcz_node some_node(chaos *c, double chance) {
    return rng_chance(&c->random, chance) ? *any_node(c) : NO_NODE;
}

static pcz_zone some_zone(chaos *c, double chance) {
    return rng_chance(&c->random, chance) ? *any_zone(c) : NO_ZONE;
}

/* Half are on a grid, where things coincide. */
static pcz_vec3 any_point(chaos *c) {
    const pcz_vec3 p = rng_in_box(&c->random, cube_of(3));
    return rng_chance(&c->random, 0.5) ? p : v3(round(p.x), round(p.y), round(p.z));
}

static pcz_quat any_rotation(chaos *c) {
    const pcz_vec3 axis = v3_axis(rng_below(&c->random, 3));
    return rng_chance(&c->random, 0.5) ? rng_rotation(&c->random)
                                       : turn_about(axis, degrees(90.0 * rng_below(&c->random, 4)));
}

static pcz_box any_bounds(chaos *c) {
    static const double sizes[] = {0, 0.25, 0.25, 0.5, 1, 1, 3, HUGE_VAL};
    return cube_of(sizes[rng_below(&c->random, COUNT_OF(sizes))]);
}

static pcz_volume any_volume(chaos *c) {
    static const pcz_branch tree[] = {{{{1, 0, 0}, 0}, 1, -2}, {{{0, 1, 0}, 0}, -1, 0}};
    static const pcz_plane wedge[] = {{{1, 1, 0}, 1}, {{-1, 0, 0}, 1}, {{0, -1, 0}, 2}};
    static const uint32_t sizes[] = {3};
    pcz_volume volume = {.kind = rng_below(&c->random, 5),
                         .planes = wedge,
                         .piece_sizes = sizes,
                         .piece_count = 1,
                         .branch_count = 2,
                         .branches = tree};
    volume.node = some_node(c, volume.kind == PCZ_VOLUME_ENCLOSURE ? 1 : 0.3);
    volume.box = box_round(any_point(c), v3(2, 2, 2));
    return volume;
}

static pcz_shape any_shape(chaos *c, doorway *door) {
    *door = doorway_at(round(rng_between(&c->random, -2, 2)), -2, 2);
    *door = rng_chance(&c->random, 0.5) ? *door : doorway_reversed(*door);
    if (rng_chance(&c->random, 0.7)) {
        return doorway_shape(door);
    }
    pcz_shape solid = {.center = any_point(c), .half_size = {1, 2, 1}, .radius = 2};
    solid.kind = PCZ_SHAPE_BOX + rng_below(&c->random, 2);
    solid.inward = rng_chance(&c->random, 0.5);
    return solid;
}

static pcz_status make_node(chaos *c) {
    pcz_node *slot = any_node(c);
    pcz_node_desc desc = {0};
    if (pcz_node_get(c->f->world, *slot, &desc) == PCZ_OK) {
        return rng_chance(&c->random, 0.15) ? pcz_node_destroy(c->f->world, *slot) : PCZ_OK;
    }
    desc = (pcz_node_desc){.parent = some_node(c, 0.3)};
    desc.zone = some_zone(c, 0.3);
    desc.position = any_point(c);
    desc.bounds = any_bounds(c);
    desc.flags = rng_chance(&c->random, 0.2) ? rng_below(&c->random, PCZ_NODE_QUIET) : 0;
    return pcz_node_create(c->f->world, &desc, slot);
}

static pcz_status make_zone(chaos *c) {
    pcz_zone *slot = any_zone(c);
    pcz_zone_desc desc = {0};
    if (pcz_zone_get(c->f->world, *slot, &desc) == PCZ_OK) {
        return rng_chance(&c->random, 0.15) ? pcz_zone_destroy(c->f->world, *slot) : PCZ_OK;
    }
    desc = (pcz_zone_desc){.carrier = some_node(c, 0.6)};
    desc.volume = any_volume(c);
    desc.flags = rng_below(&c->random, 4);
    return pcz_zone_create(c->f->world, &desc, slot);
}

static pcz_status make_portal(chaos *c) {
    static const uint32_t flags[] = {0,
                                     0,
                                     0,
                                     PCZ_PORTAL_ONE_WAY,
                                     PCZ_PORTAL_OUTER,
                                     PCZ_PORTAL_OUTER,
                                     PCZ_PORTAL_ANTI,
                                     PCZ_PORTAL_MIRROR};
    pcz_portal *slot = any_portal(c);
    pcz_portal_info info = {0};
    if (pcz_portal_get(c->f->world, *slot, &info) == PCZ_OK) {
        return rng_chance(&c->random, 0.15) ? pcz_portal_destroy(c->f->world, *slot) : PCZ_OK;
    }
    doorway door;
    pcz_portal_desc desc = {.zone = *any_zone(c)};
    desc.target = some_zone(c, 0.6);
    desc.node = some_node(c, 0.4);
    desc.shape = any_shape(c, &door);
    desc.flags = flags[rng_below(&c->random, COUNT_OF(flags))];
    return pcz_portal_create(c->f->world, &desc, slot);
}

static pcz_status make_light(chaos *c) {
    pcz_light *slot = &c->lights[rng_below(&c->random, LIGHTS)];
    pcz_light_desc desc = {.node = *any_node(c), .range = 5};
    desc.kind = rng_below(&c->random, 3);
    return pcz_light_destroy(c->f->world, *slot) == PCZ_OK
               ? PCZ_OK
               : pcz_light_create(c->f->world, &desc, slot);
}

static pcz_status edit_node(chaos *c) {
    pcz_world *world = c->f->world;
    const pcz_node node = *any_node(c);
    const pcz_vec3 point = any_point(c);
    const uint32_t number = rng_below(&c->random, 16);
    switch (rng_below(&c->random, 14)) {
    case 0:
        return pcz_node_set_rotation(world, node, any_rotation(c));
    case 1:
        return pcz_node_set_scale(world, node, v3(number & 1 ? -1 : 1, number & 2 ? 1.5 : 1, 1));
    case 2:
        return pcz_node_set_bounds(world, node, any_bounds(c));
    case 3:
        return pcz_node_set_tracking_point(world, node, v3_scale(point, 0.5));
    case 4:
        return pcz_node_set_flags(world, node, number < 6 ? 1u << number % 4 : 0);
    case 5:
        return pcz_node_set_mask(world, node, number % 4);
    case 6:
    case 7:
        return pcz_node_set_parent(world, node, some_node(c, 0.5), number % 2);
    case 8:
        return pcz_node_teleport(world, node, point, some_zone(c, 0.3));
    case 9:
        return pcz_node_set_zone(world, node, *any_zone(c));
    default:
        return pcz_node_set_position(world, node, point);
    }
}

static pcz_status load_zone(chaos *c, pcz_zone zone, uint32_t count) {
    pcz_content_object objects[4] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        objects[i].bounds = box_round(any_point(c), v3(1, 1, 1));
    }
    const pcz_content_desc desc = {c->f->zone_type, .object_count = count, .objects = objects};
    pcz_content *content = NULL;
    pcz_status status = pcz_content_create(c->f->world, &desc, &content, NULL);
    status = status ? status : pcz_zone_attach(c->f->world, zone, content);
    pcz_content_destroy(content);
    return status;
}

static pcz_status edit_structure(chaos *c) {
    pcz_world *world = c->f->world;
    const pcz_portal portal = *any_portal(c);
    const pcz_zone zone = *any_zone(c);
    const uint32_t number = rng_below(&c->random, 4);
    doorway door;
    const pcz_shape shape = any_shape(c, &door);
    const pcz_volume volume = any_volume(c);
    switch (rng_below(&c->random, 13)) {
    case 0:
        return pcz_portal_link(world, portal, *any_portal(c));
    case 1:
        return pcz_portal_unlink(world, portal);
    case 2:
        return pcz_portal_link_all(world, 2, NULL, 0, NULL);
    case 3:
        return pcz_portal_set_openness(world, portal, number / 3.0);
    case 4:
        return pcz_portal_set_shape(world, portal, &shape);
    case 5:
        return pcz_zone_set_volume(world, zone, &volume);
    case 6:
        return pcz_zone_set_priority(world, zone, (int32_t)number);
    case 7:
        return pcz_zone_set_flags(world, zone, number);
    case 8:
        return pcz_zone_set_type(world, zone, number % 2 ? "default" : c->f->zone_type, NULL, 0);
    case 9:
        return pcz_portal_link_warp(world, portal, *any_portal(c));
    case 10:
        return load_zone(c, zone, number);
    case 11:
        return pcz_zone_unload(world, zone, NULL);
    default:
        return pcz_world_relocate(world, cube_of(number));
    }
}

static void edit(chaos *c) {
    static pcz_status (*const edits[])(chaos *) = {
        make_node, make_node, make_zone, make_portal, make_portal,    make_light,    edit_node,
        edit_node, edit_node, edit_node, edit_node,   edit_structure, edit_structure};
    c->accepted += edits[rng_below(&c->random, COUNT_OF(edits))](c) == PCZ_OK;
}

static presence *find_presence(chaos *c, pcz_node node, pcz_zone zone) {
    for (uint32_t i = 0; i < c->entered_count; i++) {
        if (c->entered[i].node.bits == node.bits && c->entered[i].zone.bits == zone.bits) {
            return &c->entered[i];
        }
    }
    return NULL;
}

static void note_events(chaos *c) {
    for (uint32_t i = 0; i < c->f->update->event_count; i++) {
        const pcz_event *event = &c->f->update->events[i];
        c->crossings += event->kind == PCZ_EVENT_CROSSED;
        if (event->kind == PCZ_EVENT_ENTERED) {
            assert_true(!find_presence(c, event->node, event->to) &&
                        c->entered_count < MOST_PRESENCES);
            c->entered[c->entered_count++] = (presence){event->node, event->to};
        } else if (event->kind == PCZ_EVENT_LEFT) {
            presence *ended = find_presence(c, event->node, event->from);
            assert_true(ended != NULL);
            *(ended ? ended : c->entered) = c->entered[--c->entered_count];
        }
    }
}

/* Whatever has bounds is found at its place, from each zone that the events say it is in. */
static uint32_t check_node(chaos *c, pcz_node node) {
    fixture *f = c->f;
    pcz_zone zones[ZONES + 1] = {{0}};
    uint32_t count = 0;
    pcz_node_desc desc = {0};
    if (pcz_node_get(f->world, node, &desc) != PCZ_OK) {
        return 0;
    }
    assert_ok(f, pcz_node_zones(f->world, node, zones, COUNT_OF(zones), &count));
    const pcz_vec3 place = position_of(f, node);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(find_presence(c, node, zones[i]) != NULL);
        const bool findable = desc.mask != 0 && desc.bounds.max.x > 0;
        const pcz_hits *hits = overlap(f, (pcz_overlap_desc){.center = place, .zone = zones[i]});
        assert_int_equal(hit_on(hits, node) != NULL, findable);
        pcz_view_desc view = {square_camera(zones[i], v3_add(place, BEHIND), AHEAD),
                              .flags = PCZ_VIEW_NO_ANTI_PORTALS};
        view.budget = i;
        assert_int_equal(sees(cull(f, view), node), findable);
    }
    cast_ray(
        f, (pcz_ray_desc){place, rng_direction(&c->random), .zone = zones[0], .mode = PCZ_RAY_ALL});
    cull(f, (pcz_view_desc){.camera = {.node = node, .ortho_height = count % 2 * 4.0}});
    return count;
}

static void run_round(chaos *c) {
    fixture *f = c->f;
    const bool starved = rng_chance(&c->random, 0.2);
    for (uint32_t i = 1 + rng_below(&c->random, 10); i > 0; i--) {
        if (starved) {
            counting_allocator_fail_once(&f->memory, rng_below(&c->random, 3));
        }
        edit(c);
        if (starved && pcz_world_update(f->world, &f->update) == PCZ_OK) {
            note_events(c);
        }
    }
    counting_allocator_recover(&f->memory);
    assert_ok(f, pcz_world_update(f->world, &f->update));
    note_events(c);
    /* An index that ran out of memory takes a few updates to come back. */
    for (uint32_t i = 0; starved && i < 1100; i++) {
        assert_ok(f, pcz_world_update(f->world, &f->update));
        assert_int_equal(f->update->event_count, 0);
    }
    assert_int_equal(update(f)->nodes_touched, 0);
    uint32_t presences = 0;
    for (uint32_t i = 0; i < NODES; i++) {
        presences += check_node(c, c->nodes[i]);
    }
    assert_int_equal(presences, c->entered_count);
}

WORLD_TEST(senseless_edits_leave_a_sound_world) {
    static chaos c;
    uint32_t crossings = 0;
    for (uint32_t seed = 0; seed < seed_count(20); seed++) {
        fixture_reset(f);
        c = (chaos){.f = f, .random = {seed}, .zones = {outdoors(f)}};
        for (uint32_t step = 0; step < 200; step++) {
            snprintf(f->context, sizeof f->context, "seed %u, step %u", seed, step);
            run_round(&c);
        }
        assert_true(c.accepted > 200);
        crossings += c.crossings;
    }
    assert_true(crossings > 100);
}

/* Returns the fewest bytes in use after an update, which a leak would raise. The most depends on
 * how many ways a light has between mirrors. */
static size_t soak(chaos *c, uint32_t edit_count) {
    size_t least = SIZE_MAX;
    for (uint32_t i = 0; i < edit_count; i++) {
        edit(c);
        if (i % 10 == 9) {
            snprintf(c->f->context, sizeof c->f->context, "edit %u", i);
            update(c->f);
            const size_t now = c->f->memory.live_bytes;
            least = now < least ? now : least;
        }
    }
    return least;
}

/* A world keeps room for the most records that it has held, and random edits go on setting such
 * records now and then. So it first holds more than they can make. */
static void overfill(fixture *f) {
    const pcz_node root = add_node(f, (pcz_node_desc){0});
    const pcz_zone room = add_zone(f, (pcz_zone_desc){0});
    const doorway door = doorway_at(0, -1, 1);
    for (uint32_t i = 0; i < 2 * NODES; i++) {
        const pcz_node node = add_node(f, (pcz_node_desc){.parent = root});
        add_portal(f, (pcz_portal_desc){.zone = outdoors(f),
                                        .target = room,
                                        .node = node,
                                        .shape = doorway_shape(&door)});
    }
    update(f);
    move_node(f, root, v3(1, 0, 0));
    assert_ok(f, pcz_node_destroy(f->world, root));
    assert_ok(f, pcz_zone_destroy(f->world, room));
    update(f);
}

ONE_WORLD_TEST(memory_is_flat_over_a_million_edits) {
    static chaos c;
    f->zone_type = "octree";
    for (uint32_t seed = 1; seed <= seed_count(1); seed++) {
        fixture_reset(f);
        c = (chaos){.f = f, .random = {seed}, .zones = {outdoors(f)}};
        overfill(f);
        soak(&c, 250000);
        const size_t early = soak(&c, 250000);
        soak(&c, 250000);
        const size_t late = soak(&c, 250000);
        print_message("# seed %u: %zu bytes, and then %zu\n", seed, early, late);
        assert_true(c.accepted > 250000);
        assert_true(late < early + early / 16);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(senseless_edits_leave_a_sound_world),
        world_test(memory_is_flat_over_a_million_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
