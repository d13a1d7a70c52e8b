/* Mirrors and teleporters, case by case. */
#include "support/digest.h"
#include "support/scenes.h"

#include <string.h>

typedef struct gateway {
    pcz_node node;
    pcz_portal portal;
} gateway;

/* Two by two, facing the node's +Z. */
static gateway add_half(fixture *f, pcz_zone zone, pcz_vec3 at, pcz_quat rotation, uint32_t flags) {
    const doorway door = doorway_at(0, -1, 1);
    const pcz_node node = add_node(f, (pcz_node_desc){.position = at, .rotation = rotation});
    return (gateway){node, add_portal(f, (pcz_portal_desc){.zone = zone,
                                                           .node = node,
                                                           .shape = doorway_shape(&door),
                                                           .flags = flags})};
}

static pcz_quat yaw(double angle) {
    return turn_about(v3(0, 1, 0), degrees(angle));
}

typedef struct linked_hall {
    hall h;
    gateway in, out;
} linked_hall;

/* What goes along -Z into (3, 0, 3) in A comes out along +X from (-3, 0, -25) in D. */
static linked_hall build_linked_hall(fixture *f) {
    linked_hall made = {.h = build_hall(f)};
    made.in = add_half(f, made.h.a, v3(3, 0, 3), yaw(0), 0);
    made.out = add_half(f, made.h.d, v3(-3, 0, -25), yaw(90), 0);
    assert_ok(f, pcz_portal_link_warp(f->world, made.in.portal, made.out.portal));
    return made;
}

WORLD_TEST(a_mirror_shows_what_is_behind_the_camera) {
    const hall h = build_hall(f);
    const gateway mirror = add_half(f, h.b, v3(0, 0, -8), yaw(0), PCZ_PORTAL_MIRROR);
    const pcz_node behind = add_cube(f, h.a, v3(0, 0, 5));
    const pcz_node out_of_line = add_cube(f, h.a, v3(4, 0, 1));
    const pcz_node back_of_mirror = add_cube(f, h.b, v3(0, 0, -9));
    update(f);
    const pcz_visible *top = look(f, h.b, v3(0, 0, -4), AHEAD);
    assert_true(!sees(top, behind) && top->child_count == 1 && top->warp_limits == 0);
    const pcz_child_view *child = top->children;
    assert_true(sees(child->visible, behind) && !sees(child->visible, out_of_line) &&
                !sees(child->visible, back_of_mirror));
    assert_true(child->mirrored && child->depth == 1 && child->corner_count == 4);
    assert_same(child->portal, mirror.portal);
    assert_at(child->transform.origin, v3(0, 0, -16), 1e-12);
    assert_at(child->clip.normal, BEHIND, 1e-12);
    assert_at(child->corners[0], v3(-1, -1, -8), 1e-12);
    assert_near(child->scissor.max_x, 0.25, 1e-4);

    const pcz_explanation *why = NULL;
    assert_ok(f, pcz_view_explain(child->view, f->world, out_of_line, &why));
    assert_int_not_equal(why->reason, PCZ_REASON_VISIBLE);
    assert_int_equal(look(f, h.b, v3(0, 0, -9), BEHIND)->child_count, 0);
    const pcz_camera camera = square_camera(h.b, v3(0, 0, -4), AHEAD);
    assert_int_equal(cull(f, (pcz_view_desc){camera, .flags = PCZ_VIEW_NO_WARPS})->child_count, 0);
    assert_int_equal(cull(f, (pcz_view_desc){camera, .second_eye = &camera})->child_count, 1);
}

WORLD_TEST(a_mirror_stops_queries_reflects_sight_and_lets_nodes_by) {
    const hall h = build_hall(f);
    const gateway mirror = add_half(f, h.b, v3(0, 0, -8), yaw(0), PCZ_PORTAL_MIRROR);
    const pcz_node cube = add_cube(f, h.b, v3(0, 0, -2));
    update(f);
    pcz_ray_desc ray = {{0, 0, -4}, AHEAD, .zone = h.b};
    assert_int_equal(cast_ray(f, ray)->count, 0);
    ray.through = PCZ_CHANNEL_SIGHT;
    assert_near(cast_ray(f, ray)->hits[0].distance, 9.9, 1e-6);
    assert_ok(f, pcz_portal_set_openness(f->world, mirror.portal, 0));
    move_node(f, cube, v3(0, 0, -9));
    assert_at(position_of(f, cube), v3(0, 0, -9), 0);
    assert_int_equal(look(f, h.b, v3(0, 0, -4), AHEAD)->child_count, 0);
}

WORLD_TEST(a_node_crosses_with_its_children_and_its_event_has_the_transform) {
    const linked_hall l = build_linked_hall(f);
    const pcz_node walker = add_cube(f, l.h.a, v3(3.5, 0, 4));
    const pcz_node torch = add_node(f, (pcz_node_desc){.parent = walker, .position = {0, 0, -0.5}});
    update(f);
    const pcz_event *event = move_node(f, walker, v3(3.5, 0, 1))->events;
    assert_true(event->kind == PCZ_EVENT_CROSSED && event->warp && event->reserved == 0);
    assert_same(event->portal, l.in.portal);
    assert_same(event->to, l.h.d);
    assert_at(event->warp->z, v3(-1, 0, 0), 1e-12);
    assert_int_equal(count_events(f, walker, PCZ_EVENT_RELOCATED), 0);
    assert_at(position_of(f, walker), v3(-1, 0, -24.5), 1e-12);
    assert_at(position_of(f, torch), v3(-0.5, 0, -24.5), 1e-12);
    assert_same(home_of(f, torch), l.h.d);

    move_node(f, walker, v3(-4, 0, -24.5));
    assert_at(position_of(f, walker), v3(3.5, 0, 4), 1e-12);
    assert_int_equal(update(f)->nodes_touched, 0);
}

static bool hits_unit_ball(void *user, pcz_object object, const pcz_ray_part *part,
                           double *distance) {
    const pcz_vec3 center = position_of(user, object.node);
    *distance = v3_dot(v3_sub(center, part->origin), part->direction) - 0.5;
    return v3_distance(v3_step(part->origin, part->direction, *distance), center) < 0.501;
}

WORLD_TEST(an_object_halfway_through_is_on_both_sides) {
    const linked_hall l = build_linked_hall(f);
    const pcz_node crate =
        add_node(f, (pcz_node_desc){.position = {3, 0, 3.1}, .bounds = cube_of(0.5)});
    const pcz_node nudged = add_cube(f, l.h.d, v3(-2.55, 0.4, -25));
    add_node(f, (pcz_node_desc){.position = {0, -1, 5},
                                .bounds = box_round(v3(0, 0, 0), v3(5, 0.1, 5))});
    update(f);
    const pcz_visible *visible = look(f, l.h.d, v3(0, 0, -25), v3(-1, 0, 0));
    assert_int_equal(visible->echo_count, 1);
    assert_same(visible->echoes[0].object.node, crate);
    assert_same(visible->echoes[0].portal, l.out.portal);
    assert_at(visible->echoes[0].clip.normal, v3(1, 0, 0), 1e-12);
    assert_true(sees(visible->children[0].visible, crate));
    assert_int_equal(look(f, l.h.d, v3(0, 0, -25), v3(1, 0, 0))->echo_count, 0);

    pcz_ray_desc ray = {{0, 0, -25}, {-1, 0, 0}, .zone = l.h.d};
    assert_near(cast_ray(f, ray)->hits[0].distance, 2.6, 1e-6);
    ray.refine = hits_unit_ball;
    ray.user = f;
    assert_near(cast_ray(f, ray)->hits[0].distance, 2.6, 1e-6);
    assert_true(hit_on(overlap(f, (pcz_overlap_desc){.center = {-2.7, 0, -25}}), crate));
    assert_false(hit_on(overlap(f, (pcz_overlap_desc){.center = {-3.3, 0, -25}}), crate));
    const pcz_pairs *pairs = NULL;
    assert_ok(f, pcz_query_pairs(f->query, f->world, NULL, &pairs));
    assert_int_equal(pairs->count, 1);
    assert_same(pairs->pairs[0].second.node, nudged);
}

WORLD_TEST(a_sphere_finds_nothing_behind_the_exit_and_sorts_by_the_way_there) {
    const linked_hall l = build_linked_hall(f);
    const pcz_node in_front = add_cube(f, l.h.d, v3(-2.5, 0, -25));
    add_cube(f, l.h.d, v3(-3.5, 0, -25));
    update(f);
    const pcz_hits *hits =
        overlap(f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, .center = {3, 0, 4}, .radius = 2,
                                      .order = PCZ_ORDER_FRONT_TO_BACK});
    assert_int_equal(hits->count, 1);
    assert_same(hits->hits[0].node, in_front);
    assert_near(hits->hits[0].distance, 1.5, 1e-6);
    const pcz_trace *way = trace(f, (pcz_trace_desc){.from = {3, 0, 4}, .to = {3, 0, 1}});
    assert_same(way->zone, l.h.d);
    assert_true(way->warp != NULL);
    assert_at(way->position, v3(-1, 0, -25), 1e-12);
}

WORLD_TEST(two_ends_that_face_each_other_stay_bounded) {
    const gateway floor =
        add_half(f, outdoors(f), v3(0, 0, 0), turn_about(v3(1, 0, 0), degrees(-90)), 0);
    const gateway roof = add_half(f, outdoors(f), v3(0, 4, 0), (pcz_quat){0, -1, 1, 0}, 0);
    assert_ok(f, pcz_portal_link_warp(f->world, floor.portal, roof.portal));
    const pcz_node faller = add_cube(f, NO_ZONE, v3(0, 2, 0));
    const pcz_light light = add_light(f, (pcz_light_desc){.node = faller});
    update(f);
    for (uint32_t i = 0; i < 2000; i++) {
        move_node(f, faller, v3_add(position_of(f, faller), v3(0, -0.37 * (1 + i % 40), 0)));
        assert_at(position_of(f, faller), v3(0, 2, 0), 2 + 1e-9);
    }
    move_node(f, faller, v3(0, -1e12, 0));
    assert_int_equal(count_events(f, faller, PCZ_EVENT_CROSSED), PCZ_MAX_WARPS);

    pcz_view_desc desc = {square_camera(NO_ZONE, v3(0.5, 2, 0), v3(0, -1, 0)), .warp_depth = 7};
    assert_int_equal(cull(f, desc)->child_count, 7);
    assert_int_equal(cull(f, desc)->warp_limits, PCZ_WARP_DEPTH_MET);
    desc.warp_count = 3;
    assert_int_equal(cull(f, desc)->warp_limits, PCZ_WARP_COUNT_MET);
    desc.warp_count = PCZ_MAX_CHILD_VIEWS + 1;
    const pcz_visible *visible;
    assert_status(f, pcz_view_cull(f->view, f->world, &desc, &visible), PCZ_ERROR_LIMIT);

    const pcz_hits *hits =
        cast_ray(f, (pcz_ray_desc){.origin = {0.5, 2, 0}, .direction = {0, -1, 0}});
    assert_true(!hits->exact && hits->leg_count == PCZ_MAX_WARPS);
    assert_false(
        overlap(f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, .center = {0, 2, 0}, .radius = 1e6})
            ->exact);
    assert_ok(f, pcz_query_casters(f->query, f->world, light, 0, &hits));
    assert_false(hits->exact);
}

WORLD_TEST(a_room_can_be_larger_inside_than_out) {
    const pcz_zone inside = add_room(f, "inside", box_round(v3(0, 1000, -50), v3(50, 5, 50)));
    const gateway door = add_half(f, outdoors(f), v3(0, 0, 0), yaw(0), 0);
    assert_ok(f, pcz_portal_link_warp(f->world, door.portal,
                                      add_half(f, inside, v3(0, 1000, 0), yaw(180), 0).portal));
    const pcz_node far_wall = add_cube(f, inside, v3(0, 1000, -99));
    const pcz_node visitor = add_cube(f, NO_ZONE, v3(0, 0, 1));
    update(f);
    assert_true(sees(look(f, NO_ZONE, v3(0, 0, 3), AHEAD)->children[0].visible, far_wall));
    assert_true(sees(look(f, NO_ZONE, v3(0, 0, 0), AHEAD)->children[0].visible, far_wall));
    move_node(f, visitor, v3(0, 0, -80));
    assert_same(home_of(f, visitor), inside);
}

static uint32_t zones_lit(fixture *f, pcz_light light) {
    uint32_t count = 0;
    update(f);
    assert_ok(f, pcz_light_zones(f->world, light, NULL, 0, &count));
    return count;
}

WORLD_TEST(warps_are_made_moved_and_unmade_at_run_time) {
    const linked_hall l = build_linked_hall(f);
    const pcz_light light =
        add_light(f, (pcz_light_desc){.node = add_cube(f, l.h.a, v3(3, 0, 4)), .range = 3});
    const pcz_node still = add_cube(f, l.h.a, v3(3, 0.5, 3.5));
    assert_int_equal(zones_lit(f, light), 2);
    assert_ok(f, pcz_node_teleport(f->world, l.out.node, v3(0, 0, -21), NO_ZONE));
    assert_ok(f, pcz_node_set_rotation(f->world, l.out.node, yaw(0)));
    assert_int_equal(zones_lit(f, light), 3);

    move_node(f, l.in.node, v3(3, 0, 3.75));
    assert_at(position_of(f, still), v3(0, 0.5, -20.75), 1e-12);
    assert_same(home_of(f, still), l.h.d);

    assert_ok(f, pcz_portal_unlink(f->world, l.out.portal));
    assert_int_equal(zones_lit(f, light), 1);
    assert_int_equal(pcz_world_warps(f->world, NULL, 0), 0);
    assert_status(f, pcz_portal_warp(f->world, l.in.portal, &(pcz_transform){0}),
                  PCZ_ERROR_NOT_FOUND);
    assert_ok(f, pcz_portal_link_warp(f->world, l.out.portal, l.in.portal));
    assert_int_equal(zones_lit(f, light), 3);
    assert_ok(f, pcz_zone_destroy(f->world, l.h.d));
    assert_int_equal(zones_lit(f, light), 1);
    assert_int_equal(portal_info(f, l.in.portal).desc.flags, 0);
}

WORLD_TEST(a_ship_goes_through_with_its_passengers_but_not_through_its_own_teleporter) {
    const town t = build_town(f);
    const pcz_node passenger = add_cube(f, t.first.zone, v3(1, 0, 1));
    const gateway in = add_half(f, t.outdoors, v3(20, 0, 0), yaw(-90), 0);
    assert_ok(f, pcz_portal_link_warp(f->world, in.portal,
                                      add_half(f, t.outdoors, v3(0, 0, 500), yaw(0), 0).portal));
    update(f);
    move_node(f, t.first.carrier, v3(30, 0, 0));
    assert_at(position_of(f, passenger), v3(-1, 0, 511), 1e-9);
    assert_same(home_of(f, passenger), t.first.zone);
    move_node(f, in.node, v3(25, 0, 0));
    assert_at(position_of(f, in.node), v3(25, 0, 0), 0);
}

ONE_WORLD_TEST(what_cannot_be_a_warp_is_refused) {
    const linked_hall l = build_linked_hall(f);
    const doorway door = doorway_at(0, -1, 1);
    const pcz_portal half = add_half(f, l.h.a, v3(0, 0, 8), yaw(0), 0).portal;
    assert_status(f, pcz_portal_link_warp(f->world, half, half), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_portal_link_warp(f->world, half, l.in.portal), PCZ_ERROR_ARGUMENT);
    pcz_portal_desc desc = {NULL, l.h.a, l.h.b, .shape = doorway_shape(&door),
                            .flags = PCZ_PORTAL_MIRROR};
    assert_status(f, pcz_portal_create(f->world, &desc, NULL), PCZ_ERROR_ARGUMENT);
    desc.flags = PCZ_PORTAL_WARP;
    assert_status(f, pcz_portal_create(f->world, &desc, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(pcz_world_error(f->world), "pcz_portal_link_warp"));
}

ONE_WORLD_TEST(the_world_lists_its_warps) {
    const linked_hall l = build_linked_hall(f);
    update(f);
    pcz_portal listed[3] = {{0}};
    assert_int_equal(pcz_world_warps(f->world, listed, 1), 2);
    assert_int_equal(listed[1].bits, 0);
    assert_int_equal(pcz_world_warps(f->world, listed, 3), 2);
    assert_same(listed[0], l.in.portal);
    assert_same(listed[1], l.out.portal);
}

ONE_WORLD_TEST(in_a_floor_minus_z_stands_in_for_up) {
    const pcz_vec3 corners[] = {{-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}};
    const pcz_shape shape = {.corner_count = 4, .corners = corners};
    const pcz_portal pit = add_portal(f, (pcz_portal_desc){.zone = outdoors(f), .shape = shape});
    const gateway out = add_half(f, outdoors(f), v3(9, 0, 0), yaw(0), 0);
    assert_ok(f, pcz_portal_link_warp(f->world, pit, out.portal));
    update(f);
    pcz_transform warp;
    assert_ok(f, pcz_portal_warp(f->world, pit, &warp));
    assert_at(warp.z, v3(0, -1, 0), 1e-12);
    assert_at(warp.y, v3(0, 0, -1), 1e-12);
    assert_at(warp.origin, v3(9, 0, 0), 1e-12);
}

ONE_WORLD_TEST(a_view_that_ignores_portals_does_so_in_a_mirror_too) {
    const hall h = build_hall(f);
    add_half(f, h.b, v3(0, 0, -8), yaw(0), PCZ_PORTAL_MIRROR);
    const pcz_node behind_wall = add_cube(f, h.a, v3(3, 0, 5));
    update(f);
    pcz_view_desc desc = {.camera = square_camera(h.b, v3(0, 0, -4), AHEAD)};
    assert_false(sees(cull(f, desc)->children->visible, behind_wall));
    desc.flags = PCZ_VIEW_NO_PORTALS;
    assert_true(sees(cull(f, desc)->children->visible, behind_wall));
}

static uint64_t digest_answers(fixture *f, const linked_hall *made) {
    const pcz_visible *visible = look(f, made->h.d, v3(0, 0, -25), v3(-1, 0, 0));
    const pcz_hits *hits =
        overlap(f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, .center = {-2.8, 0, -25}, .radius = 0.1});
    assert_true(visible->echo_count == 1 && visible->child_count == 1 && hits->count == 1);
    uint64_t digest = digest_pair(visible->light_count, visible->object_count);
    digest = digest_pair(digest, visible->children->visible->object_count);
    return digest_point(digest, visible->echoes->transform.origin);
}

static pcz_status make_edit(fixture *f, const linked_hall *made, pcz_node crate, uint32_t which) {
    pcz_world *world = f->world;
    switch (which) {
    case 0:
        return pcz_node_set_flags(world, crate, PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS);
    case 1:
        return pcz_node_set_mask(world, crate, 0);
    case 2:
        return pcz_node_set_bounds(world, crate, cube_of(0.01));
    case 3:
        return pcz_node_set_scale(world, crate, v3(0.01, 1, 0.01));
    case 4:
        return pcz_node_teleport(world, crate, v3(0, 0, -5), made->h.b);
    case 5:
        return pcz_node_set_parent(world, crate, made->in.node, PCZ_KEEP_LOCAL);
    case 6:
        return pcz_node_set_rotation(world, made->out.node, yaw(10));
    case 7:
        return pcz_portal_unlink(world, made->in.portal);
    case 8:
        return pcz_portal_set_openness(world, made->in.portal, 0);
    case 9:
        return pcz_zone_set_volume(world, made->h.d, NULL);
    case 10:
        return pcz_node_destroy(world, crate);
    case 11:
        return pcz_node_destroy(world, made->in.node);
    default:
        return pcz_zone_destroy(world, made->h.a);
    }
}

WORLD_TEST(no_edit_changes_an_answer_before_the_update) {
    for (uint32_t which = 0; which <= 12; which++) {
        fixture_reset(f);
        const linked_hall made = build_linked_hall(f);
        const pcz_node crate =
            add_node(f, (pcz_node_desc){.position = {3, 0, 3.1}, .bounds = cube_of(0.5)});
        add_light(f, (pcz_light_desc){.node = crate});
        update(f);
        const uint64_t before = digest_answers(f, &made);
        assert_ok(f, make_edit(f, &made, crate, which));
        assert_int_equal(digest_answers(f, &made), before);
        update(f);
    }
}

WORLD_TEST(the_largest_warps_on_the_screen_get_the_children) {
    const pcz_zone zone = outdoors(f);
    for (int i = 0; i < 20; i++) {
        add_half(f, zone, v3(3 * i - 30, 30, -60), yaw(0), PCZ_PORTAL_MIRROR);
    }
    const gateway large = add_half(f, zone, v3(0, 0, -3), yaw(0), PCZ_PORTAL_MIRROR);
    const pcz_node behind = add_cube(f, zone, v3(0, 0, 5));
    update(f);
    const pcz_visible *top = look(f, zone, v3(0, 0, 0), AHEAD);
    assert_true(top->child_count == 16 && top->warp_limits == PCZ_WARP_COUNT_MET);
    assert_same(top->children->portal, large.portal);
    const pcz_explanation *why = NULL;
    assert_ok(f, pcz_view_explain(f->view, f->world, behind, &why));
    assert_int_equal(why->reason, PCZ_REASON_VISIBLE);
}

WORLD_TEST(an_echo_casts_a_shadow) {
    build_linked_hall(f);
    const pcz_node crate =
        add_node(f, (pcz_node_desc){.position = {3, 0, 3.1}, .bounds = cube_of(0.5)});
    const pcz_node holder = add_node(f, (pcz_node_desc){.position = {-2.5, 1.5, -25}});
    const pcz_light lamp = add_light(f, (pcz_light_desc){.node = holder, .range = 3});
    update(f);
    const pcz_hits *casters = NULL;
    assert_ok(f, pcz_query_casters(f->query, f->world, lamp, 0, &casters));
    assert_int_equal(casters->echo_count, 1);
    assert_same(casters->echoes->object.node, crate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_mirror_shows_what_is_behind_the_camera),
        world_test(a_mirror_stops_queries_reflects_sight_and_lets_nodes_by),
        world_test(a_node_crosses_with_its_children_and_its_event_has_the_transform),
        world_test(an_object_halfway_through_is_on_both_sides),
        world_test(a_sphere_finds_nothing_behind_the_exit_and_sorts_by_the_way_there),
        world_test(two_ends_that_face_each_other_stay_bounded),
        world_test(a_room_can_be_larger_inside_than_out),
        world_test(warps_are_made_moved_and_unmade_at_run_time),
        world_test(a_ship_goes_through_with_its_passengers_but_not_through_its_own_teleporter),
        world_test(what_cannot_be_a_warp_is_refused),
        world_test(the_world_lists_its_warps),
        world_test(in_a_floor_minus_z_stands_in_for_up),
        world_test(a_view_that_ignores_portals_does_so_in_a_mirror_too),
        world_test(no_edit_changes_an_answer_before_the_update),
        world_test(the_largest_warps_on_the_screen_get_the_children),
        world_test(an_echo_casts_a_shadow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
