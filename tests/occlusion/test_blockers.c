/* Blockers and their nodes, and how occlusion works with the rest of a view. */
#include "props.h"

#include <string.h>

static const site origin = {0};

static const pcz_visible *look_with(fixture *f, pcz_view_desc desc) {
    desc.camera = site_camera(&origin, v3(0, 0, 5), AHEAD);
    return cull_occluded(f, desc);
}

static const pcz_visible *look_ahead(fixture *f) {
    return look_with(f, (pcz_view_desc){0});
}

static const soup *square_of(double half) {
    static soup mesh;
    mesh.count = 0;
    soup_add_quad(&mesh, v3(-half, -half, 0), v3(half, -half, 0), v3(half, half, 0),
                  v3(-half, half, 0));
    return &mesh;
}

WORLD_TEST(a_wall_hides_only_with_the_flag_and_from_its_front) {
    static const float positions[][3] = {{-9, -9, 0}, {9, -9, 0}, {9, 9, 0}, {-9, 9, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    pcz_world *world = f->world;
    const pcz_node wall = add_node(f, (pcz_node_desc){.bounds = {{-9, -9, 0}, {9, 9, 0}}});
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, -5));

    const pcz_blocker_desc mesh = {
        .positions = positions[0], .vertex_count = 4, .indices = indices, .triangle_count = 2};
    pcz_blocker blocker;
    pcz_blocker_create(world, &mesh, &blocker);
    pcz_node_set_blocker(world, wall, blocker);
    pcz_blocker_release(world, blocker); /* it goes with the last node that has it */
    pcz_world_update(world, NULL);

    const pcz_view_desc desc = {.camera.eye = {0, 0, 5}, .flags = PCZ_VIEW_OCCLUSION};
    const pcz_visible *visible = cull(f, desc);
    assert_true(sees(visible, wall) && !sees(visible, cube) && visible->exact);
    assert_int_equal(visible->blockers_drawn, 1);
    assert_int_equal(visible->blocker_edges, 4);
    assert_int_equal(explain(f, cube)->reason, PCZ_REASON_BLOCKED);
    assert_same(explain(f, cube)->blocker, wall);
    assert_true(sees(cull(f, (pcz_view_desc){.camera = desc.camera}), cube));

    assert_ok(f, pcz_node_set_scale(world, wall, v3(-1, 1, 1)));
    update(f);
    assert_false(sees(look_ahead(f), cube));
    assert_ok(f, pcz_node_set_rotation(world, wall, turn_about(v3(0, 1, 0), TEST_PI)));
    update(f);
    assert_true(sees(look_ahead(f), cube));
}

WORLD_TEST(edits_wait_for_the_update) {
    const pcz_node wall = add_node(f, (pcz_node_desc){.bounds = {{-9, -9, 0}, {9, 9, 0}}});
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, -5));
    const pcz_blocker blocker = add_blocker(f, square_of(9));
    update(f);
    assert_ok(f, pcz_node_set_blocker(f->world, wall, blocker));
    assert_true(sees(look_ahead(f), cube));
    update(f);
    assert_ok(f, pcz_node_set_exempt(f->world, cube, true));
    assert_false(sees(look_ahead(f), cube));
    update(f);
    assert_true(sees(look_ahead(f), cube));
    assert_ok(f, pcz_node_set_exempt(f->world, cube, false));
    update(f);

    assert_ok(f, pcz_blocker_release(f->world, blocker));
    pcz_node_occlusion role;
    assert_ok(f, pcz_node_get_occlusion(f->world, wall, &role));
    assert_same(role.blocker, blocker);
    assert_ok(f, pcz_node_destroy(f->world, wall));
    assert_false(sees(look_ahead(f), cube));
    update(f);
    assert_status(f, pcz_node_set_blocker(f->world, cube, blocker), PCZ_ERROR_HANDLE);
    const pcz_node heir = add_node(f, (pcz_node_desc){.bounds = {{-9, -9, 0}, {9, 9, 0}}});
    update(f);
    assert_int_equal(PCZ_SLOT(heir), PCZ_SLOT(wall));
    assert_true(sees(look_ahead(f), cube));
}

ONE_WORLD_TEST(a_bad_index_or_a_nan_is_refused_and_changes_nothing) {
    float positions[9] = {[3] = 1, [7] = 1};
    uint32_t indices[3] = {0, 1, 3};
    const pcz_blocker_desc desc = {positions, 0, 3, indices, .triangle_count = 1};
    const size_t requests = f->memory.requests;
    assert_status(f, pcz_blocker_create(f->world, &desc, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(pcz_world_error(f->world), "triangle 0 of the blocker has the index 3"));
    indices[2] = 2;
    positions[4] = NAN;
    assert_status(f, pcz_blocker_create(f->world, &desc, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(pcz_world_error(f->world), "vertex 1 of the blocker is NaN"));
    assert_int_equal(f->memory.requests, requests);
}

WORLD_TEST(only_what_the_view_would_draw_hides) {
    pcz_node_desc desc = {.mask = 2};
    const pcz_node wall = add_solid(f, square_of(9), desc);
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, -5));
    update(f);
    assert_true(sees(look_with(f, (pcz_view_desc){.mask = 1}), cube));
    const pcz_visible *visible = look_with(
        f, (pcz_view_desc){.mask = 1, .occlusion = &(pcz_occlusion_desc){.stand_in_mask = 2}});
    assert_int_equal(visible->object_count, 0);

    assert_ok(f, pcz_node_set_bounds(f->world, wall, (pcz_box){{-9, -9, -2}, {9, 9, -1}}));
    update(f);
    visible = look_ahead(f);
    assert_true(sees(visible, wall) && sees(visible, cube));
}

WORLD_TEST(an_anti_portal_goes_with_its_masked_node) {
    const doorway pane = doorway_at(0, -1, 1);
    const pcz_node wall = add_node(f, (pcz_node_desc){.bounds = cube_of(1), .mask = 2});
    add_portal(f, (pcz_portal_desc){.zone = outdoors(f),
                                    .node = wall,
                                    .shape = doorway_shape(&pane),
                                    .flags = PCZ_PORTAL_ANTI});
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, -5));
    update(f);
    assert_false(sees(look_with(f, (pcz_view_desc){.mask = 3}), cube));
    assert_true(sees(look_with(f, (pcz_view_desc){.mask = 1}), cube));
}

WORLD_TEST(a_hidden_portal_takes_its_zones_but_they_are_still_wanted) {
    const hall h = build_hall(f);
    const pcz_node screen = add_solid(f, square_of(1.9), (pcz_node_desc){.position = {0, 0, -5}});
    const pcz_node near = add_cube(f, h.b, v3(0, 0, -2));
    const pcz_node far = add_cube(f, h.c, v3(0, 0, -15));
    const pcz_node marker = add_cube(f, h.c, v3(0, 0, -16));
    const pcz_light lamp = add_light(f, (pcz_light_desc){.node = far, .range = 1});
    assert_ok(f, pcz_node_set_exempt(f->world, marker, true));
    assert_ok(f, pcz_zone_set_flags(f->world, h.d, PCZ_ZONE_UNLOADED));
    update(f);
    const pcz_visible *visible = look_with(f, (pcz_view_desc){.flags = PCZ_VIEW_BEAMS});
    assert_true(sees(visible, near) && sees(visible, marker) && !sees(visible, far));
    assert_int_equal(visible->zone_count, 2);
    assert_int_equal(visible->beam_count, 2);
    assert_int_equal(visible->light_count, 0);
    assert_int_equal(visible->blocked_zone_count, 2);
    assert_int_equal(visible->wanted_count, 1);
    assert_same(visible->wanted[0], h.d);
    const pcz_explanation *why = explain(f, far);
    assert_int_equal(why->reason, PCZ_REASON_BLOCKED);
    assert_same(why->blocker, screen);
    assert_same(why->portal, h.bc);

    const pcz_hits *casters = NULL;
    assert_ok(f, pcz_query_casters(f->query, f->world, lamp, 0, &casters));
    assert_non_null(hit_on(casters, marker));
}

WORLD_TEST(a_blocker_does_not_hide_the_portal_that_it_is_seen_through) {
    const hall h = build_hall(f);
    static soup plug;
    plug.count = 0;
    soup_add_box(&plug, (pcz_box){{-1.5, -1.5, -2}, {1.5, 1.5, 1}});
    const pcz_node node = add_solid(
        f, &plug, (pcz_node_desc){.zone = h.b, .flags = PCZ_NODE_NO_VISITS | PCZ_NODE_ANCHORED});
    update(f);
    const pcz_visible *visible = look_ahead(f);
    assert_true(sees(visible, node) && sees_zone(visible, h.b) && !sees_zone(visible, h.c));
}

static pcz_portal add_end(fixture *f, pcz_vec3 position, double turn) {
    const doorway pane = doorway_at(0, -1, 1);
    const pcz_node_desc mount = {.position = position, .rotation = turn_about(v3(0, 1, 0), turn)};
    return add_portal(f, (pcz_portal_desc){.zone = outdoors(f),
                                           .node = add_node(f, mount),
                                           .shape = doorway_shape(&pane)});
}

WORLD_TEST(a_teleporter_has_its_own_blockers_and_what_is_in_it_hides_nothing) {
    assert_ok(f, pcz_portal_link_warp(f->world, add_end(f, v3(0, 0, 0), 0),
                                      add_end(f, v3(0, 0, 500), TEST_PI)));
    add_solid(f, square_of(9), (pcz_node_desc){.position = {0, 0, 502}}); /* behind the exit */
    const pcz_node shown = add_cube(f, NO_ZONE, v3(0, 0, 497));
    add_solid(f, square_of(9), (pcz_node_desc){.position = {0, 0, 495}});
    const pcz_node hidden = add_cube(f, NO_ZONE, v3(0, 0, 490));
    static soup pole;
    pole.count = 0;
    soup_add_box(&pole, (pcz_box){{0.5, -0.5, -4}, {0.9, 0.5, 1}});
    add_solid(f, &pole, (pcz_node_desc){.position = {0, 0, 0.5}});
    const pcz_node past_pole = add_cube(f, NO_ZONE, v3(-3, 0, -2));
    update(f);
    const pcz_visible *visible = look_ahead(f);
    assert_int_equal(visible->child_count, 1);
    assert_true(sees(visible->children[0].visible, shown));
    assert_false(sees(visible->children[0].visible, hidden));

    const pcz_camera beside = site_camera(&origin, v3(4, 0, -2), v3(-1, 0, 0));
    assert_true(sees(cull_occluded(f, (pcz_view_desc){.camera = beside}), past_pole));
}

ONE_WORLD_TEST(the_seam_between_two_meshes_is_closed) {
    for (int i = 0; i < 4; i++) {
        add_solid(f, square_of(4),
                  (pcz_node_desc){.position = {i & 1 ? 4 : -4, i & 2 ? 4 : -4, 0}});
    }
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, -5));
    update(f);
    const pcz_camera camera = site_camera(&origin, v3(0.3, 0.2, 5), v3(0.1, 0.2, -1));
    assert_false(sees(cull_occluded(f, (pcz_view_desc){.camera = camera}), cube));
}

static pcz_status build_and_cull(fixture *f, const pcz_blocker_desc *mesh, pcz_node wall) {
    pcz_blocker blocker;
    pcz_status status = pcz_blocker_create(f->world, mesh, &blocker);
    status = status ? status : pcz_node_set_blocker(f->world, wall, blocker);
    status = status ? status : pcz_node_set_exempt(f->world, wall, true);
    status = status ? status : pcz_world_update(f->world, NULL);
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    pcz_view *view = NULL;
    status = status ? status : pcz_view_create(&allocator, &view);
    const pcz_view_desc desc = {.camera = {.eye = {1, 1, 5}, .zone = home_of(f, wall)},
                                .flags = PCZ_VIEW_OCCLUSION};
    const pcz_visible *visible = NULL;
    status = status ? status : pcz_view_cull(view, f->world, &desc, &visible);
    status = status ? status : pcz_view_depths(view, (const pcz_depths *[1]){0});
    assert_true(status || (visible->object_count == 1 && visible->blockers_drawn == 2));
    pcz_view_destroy(view);
    return status;
}

ONE_WORLD_TEST(any_allocation_may_fail) {
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    const pcz_blocker_desc mesh = {(const float *)square_of(9)->corners, 0, 6, indices,
                                   .triangle_count = 2};
    pcz_status status = PCZ_ERROR_MEMORY;
    size_t granted = 0;
    for (; status == PCZ_ERROR_MEMORY; granted++) {
        fixture_reset(f);
        const pcz_zone hill = add_hill(f, (pcz_zone_desc){0});
        const pcz_node wall = add_node(f, (pcz_node_desc){.zone = hill, .bounds = cube_of(9)});
        add_cube(f, hill, v3(0, 0, -5));
        update(f);
        counting_allocator_fail_once(&f->memory, granted);
        status = build_and_cull(f, &mesh, wall);
        counting_allocator_recover(&f->memory);
    }
    assert_ok(f, status);
    assert_true(granted > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_wall_hides_only_with_the_flag_and_from_its_front),
        world_test(edits_wait_for_the_update),
        world_test(a_bad_index_or_a_nan_is_refused_and_changes_nothing),
        world_test(only_what_the_view_would_draw_hides),
        world_test(an_anti_portal_goes_with_its_masked_node),
        world_test(a_hidden_portal_takes_its_zones_but_they_are_still_wanted),
        world_test(a_blocker_does_not_hide_the_portal_that_it_is_seen_through),
        world_test(a_teleporter_has_its_own_blockers_and_what_is_in_it_hides_nothing),
        world_test(the_seam_between_two_meshes_is_closed),
        world_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
