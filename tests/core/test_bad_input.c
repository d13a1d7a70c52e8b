/* Bad input is refused with a message that says why, and changes nothing. */
#include "support/scenes.h"

#include <ctype.h>
#include <string.h>

#define refused(f, call, status, words) expect_refusal(f, call, status, words, __LINE__)
#define invalid(f, call, words) refused(f, call, PCZ_ERROR_ARGUMENT, words)

/* `words` is a list of alternatives, such as "concave|convex". Case does not matter. */
static void expect_mention(const char *message, const char *words, int line) {
    char lower[1024] = "";
    for (size_t i = 0; message[i] && i + 1 < sizeof lower; i++) {
        lower[i] = (char)tolower((unsigned char)message[i]);
    }
    for (const char *word = words; *word; word += *word == '|') {
        char sought[64] = "";
        const size_t length = strcspn(word, "|");
        memcpy(sought, word, length);
        if (strstr(lower, sought)) {
            return;
        }
        word += length;
    }
    fail_msg("line %d: \"%s\" does not mention %s", line, message, words);
}

static void expect_refusal(fixture *f, pcz_status status, pcz_status expected, const char *words,
                           int line) {
    fixture_expect(f, status, expected, "the call", __FILE__, line);
    expect_mention(pcz_world_error(f->world), words, line);
    fixture_expect(f, pcz_world_validate(f->world, NULL), PCZ_OK, "validation", __FILE__, line);
}

typedef struct scene {
    hall h;
    pcz_node node, child;
} scene;

static scene build_scene(fixture *f) {
    scene s = {.h = build_hall(f)};
    s.node = add_cube(f, s.h.b, v3(0, 0, -5));
    s.child = add_node(f, (pcz_node_desc){.parent = s.node});
    update(f);
    return s;
}

static void expect_unchanged(fixture *f, const scene *s) {
    const pcz_update *done = update(f);
    assert_int_equal(done->nodes_touched + done->portals_touched + done->event_count, 0);
    assert_int_equal(pcz_world_zones(f->world, NULL, 0), 5);
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 2);
    assert_int_equal(pcz_world_portals(f->world, NULL, 0), 6);
    assert_int_equal(pcz_world_lights(f->world, NULL, 0), 0);
    assert_near(position_of(f, s->node).z, -5, 0);
    const pcz_visible *visible = look_down_hall(f, &s->h);
    assert_true(visible->zone_count == 4 && sees(visible, s->node));
}

WORLD_TEST(numbers_that_make_no_sense_for_a_node) {
    const scene s = build_scene(f);
    pcz_world *world = f->world;
    const double bad[] = {NAN, HUGE_VAL, -2 * PCZ_MAX_COORDINATE};
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        const pcz_vec3 point = {0, bad[i], 0};
        pcz_node made = {0};
        invalid(f, pcz_node_create(world, &(pcz_node_desc){.position = point}, &made), "position");
        invalid(f, pcz_node_set_position(world, s.node, point), "position");
        invalid(f, pcz_node_teleport(world, s.node, point, NO_ZONE), "position");
        invalid(f, pcz_node_set_tracking_point(world, s.node, point), "tracking");
        invalid(f, pcz_node_set_scale(world, s.node, v3(1, bad[i], 1)), "scale");
    }
    invalid(f, pcz_node_set_rotation(world, s.node, (pcz_quat){0, NAN, 0, 1}), "rotation");
    invalid(f, pcz_node_set_bounds(world, s.node, cube_of(NAN)), "bound");
    invalid(f, pcz_world_relocate(world, cube_of(NAN)), "region");
    invalid(f, pcz_node_set_flags(world, s.node, 1u << 30), "flag");
    invalid(f, pcz_node_set_flags(world, s.node, PCZ_NODE_QUIET), "quiet");
    invalid(f, pcz_node_set_parent(world, s.node, s.child, PCZ_KEEP_WORLD),
            "under|ancestor|descend");
    invalid(f, pcz_node_set_parent(world, s.node, s.node, PCZ_KEEP_LOCAL), "under|ancestor|itself");
    expect_unchanged(f, &s);
}

WORLD_TEST(a_batch_with_one_bad_member_does_nothing) {
    const scene s = build_scene(f);
    const pcz_node_desc descs[] = {{.parent = s.node}, {.id = 1}, {.scale = {1, 1, NAN}}};
    invalid(f, pcz_node_create_many(f->world, descs, 3, NULL), "scale");
    const pcz_node nodes[] = {s.node, s.child};
    const pcz_vec3 positions[] = {{0, 0, 5}, {NAN, 0, 0}};
    invalid(f, pcz_node_set_positions(f->world, nodes, positions, 2), "position");
    expect_unchanged(f, &s);
}

WORLD_TEST(outlines_that_are_not_convex_polygons) {
    static const struct {
        const char *words;
        uint32_t count;
        pcz_vec3 corners[6];
    } cases[] = {
        {"plane|bent|flat", 4, {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0.1}, {-1, 1, 0}}},
        {"concave|convex", 4, {{-1, -1, 0}, {1, -1, 0}, {-0.5, -0.5, 0}, {-1, 1, 0}}},
        {"cross|convex|area", 4, {{-1, -1, 0}, {1, 1, 0}, {1, -1, 0}, {-1, 1, 0}}},
        {"cross|convex", 5, {{0, 3, 0}, {-2, -3, 0}, {3, 1, 0}, {-3, 1, 0}, {2, -3, 0}}},
        {"twice", 6, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}},
        {"area", 3, {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}},
        {"area|corners", 4, {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}}},
        {"corners", 2, {{0, 0, 0}, {1, 1, 1}}},
        {"finite|nan|number", 3, {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}}},
    };
    const scene s = build_scene(f);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const pcz_shape shape = {.corner_count = cases[i].count, .corners = cases[i].corners};
        const pcz_portal_desc desc = {"hatch", s.h.a, s.h.b, .shape = shape};
        invalid(f, pcz_portal_create(f->world, &desc, NULL), cases[i].words);
        expect_mention(pcz_world_error(f->world), "hatch", __LINE__);
        invalid(f, pcz_portal_set_shape(f->world, s.h.ab, &shape), cases[i].words);
    }
    expect_unchanged(f, &s);
}

WORLD_TEST(portals_that_make_no_sense) {
    const scene s = build_scene(f);
    pcz_world *world = f->world;
    const doorway door = doorway_at(0, 2, 3);
    const pcz_portal_desc good = {.zone = s.h.a, .target = s.h.b, .shape = doorway_shape(&door)};
    pcz_portal_desc desc = good;
    desc.name = "BC";
    refused(f, pcz_portal_create(world, &desc, NULL), PCZ_ERROR_DUPLICATE, "bc");
    desc = good;
    desc.target = NO_ZONE;
    desc.flags = PCZ_PORTAL_ONE_WAY;
    invalid(f, pcz_portal_create(world, &desc, NULL), "target");
    desc = good;
    desc.flags = PCZ_PORTAL_ANTI;
    invalid(f, pcz_portal_create(world, &desc, NULL), "anti");
    desc = good;
    desc.shape.corner_count = UINT32_MAX;
    refused(f, pcz_portal_create(world, &desc, NULL), PCZ_ERROR_LIMIT, "corners");
    desc.shape = (pcz_shape){PCZ_SHAPE_SPHERE, .radius = -1};
    invalid(f, pcz_portal_create(world, &desc, NULL), "radius");
    desc.shape = (pcz_shape){PCZ_SHAPE_BOX, .half_size = {1, 0, 1}};
    invalid(f, pcz_portal_create(world, &desc, NULL), "size");
    invalid(f, pcz_portal_set_shape(world, s.h.ab, &(pcz_shape){PCZ_SHAPE_SPHERE, .radius = 1}),
            "kind");
    invalid(f, pcz_portal_set_openness(world, s.h.ab, 1.5), "openness");
    invalid(f, pcz_portal_set_openness(world, s.h.ab, NAN), "openness");
    invalid(f, pcz_portal_link(world, s.h.ab, s.h.bc), "already|nowhere");
    invalid(f, pcz_portal_link_all(world, NAN, NULL, 0, NULL), "tolerance");
    expect_unchanged(f, &s);
}

WORLD_TEST(zones_that_make_no_sense) {
    const scene s = build_scene(f);
    pcz_world *world = f->world;
    pcz_zone made = {0};
    refused(f, pcz_zone_create(world, &(pcz_zone_desc){.name = "default"}, &made),
            PCZ_ERROR_DUPLICATE, "default");
    refused(f, pcz_zone_create(world, &(pcz_zone_desc){.type = "voxel"}, &made),
            PCZ_ERROR_NOT_FOUND, "voxel");
    refused(f, pcz_zone_set_type(world, s.h.b, "voxel", NULL, 0), PCZ_ERROR_NOT_FOUND, "voxel");
    const pcz_option option = {.name = "flavour", .kind = PCZ_OPTION_INTEGER};
    invalid(f,
            pcz_zone_create(world, &(pcz_zone_desc){.options = &option, .option_count = 1}, &made),
            "flavour");
    static char long_name[PCZ_MAX_NAME + 2];
    memset(long_name, 'x', PCZ_MAX_NAME + 1);
    refused(f, pcz_zone_create(world, &(pcz_zone_desc){.name = long_name}, &made), PCZ_ERROR_LIMIT,
            "name");
    invalid(f, pcz_zone_destroy(world, outdoors(f)), "default");
    invalid(f,
            pcz_zone_set_volume(world, s.h.a, &(pcz_volume){PCZ_VOLUME_BOX, .box = cube_of(NAN)}),
            "box");
    invalid(f, pcz_zone_set_volume(world, s.h.a, &(pcz_volume){.kind = 99}), "kind");
    const pcz_branch loop[] = {{{{1, 0, 0}, 0}, 1, -1}, {{{0, 1, 0}, 0}, 1, -1}};
    const pcz_branch shared[] = {{{{1, 0, 0}, 0}, 1, 1}, {{{0, 1, 0}, 0}, 0, -1}};
    for (uint32_t i = 0; i < 3; i++) {
        const pcz_volume tree = {PCZ_VOLUME_TREE, .branch_count = i == 2 ? 1 : 2,
                                 .branches = i ? loop : shared};
        invalid(f, pcz_zone_set_volume(world, s.h.a, &tree), "branch");
    }
    expect_unchanged(f, &s);
}

WORLD_TEST(lights_that_make_no_sense) {
    const scene s = build_scene(f);
    pcz_light made = {0};
    pcz_world *world = f->world;
    refused(f, pcz_light_create(world, &(pcz_light_desc){0}, &made), PCZ_ERROR_HANDLE, "node");
    invalid(f, pcz_light_create(world, &(pcz_light_desc){.node = s.node, .range = -1}, &made),
            "range");
    invalid(f, pcz_light_create(world, &(pcz_light_desc){.node = s.node, .kind = 9}, &made),
            "kind");
    const pcz_light_desc wide = {.node = s.node, .kind = PCZ_LIGHT_SPOT, .outer_angle = 2};
    invalid(f, pcz_light_create(world, &wide, &made), "angle");
    expect_unchanged(f, &s);
}

static void expect_handles_refused(fixture *f, const scene *own, const scene *other) {
    pcz_world *world = f->world;
    const pcz_status handle = PCZ_ERROR_HANDLE;
    pcz_node made = {0};
    refused(f, pcz_node_set_position(world, other->node, v3(0, 0, 0)), handle, "node");
    refused(f, pcz_node_set_parent(world, own->node, other->node, PCZ_KEEP_WORLD), handle,
            "node|parent");
    refused(f, pcz_node_create(world, &(pcz_node_desc){.zone = other->h.a}, &made), handle, "zone");
    refused(f, pcz_node_teleport(world, own->node, v3(0, 0, 0), other->h.a), handle, "zone");
    refused(f, pcz_node_destroy(world, other->node), handle, "node");
    refused(f, pcz_zone_destroy(world, other->h.b), handle, "zone");
    refused(f, pcz_portal_set_openness(world, other->h.ab, 0), handle, "portal");
    refused(f, pcz_portal_destroy(world, other->h.ab), handle, "portal");
    pcz_zone home = {0};
    assert_status(f, pcz_node_home(world, other->node, &home), handle);
    const pcz_visible *visible = NULL;
    assert_status(
        f,
        pcz_view_cull(f->view, world, &(pcz_view_desc){.camera = {.node = other->node}}, &visible),
        handle);
    const pcz_hits *hits = NULL;
    assert_status(
        f, pcz_query_overlap(f->query, world, &(pcz_overlap_desc){.zone = other->h.a}, &hits),
        handle);
    expect_unchanged(f, own);
}

WORLD_TEST(handles_of_another_world) {
    const scene foreign = build_scene(f);
    pcz_world *first = f->world;
    f->world = NULL;
    fixture_reset(f);
    scene own = build_scene(f);
    expect_handles_refused(f, &own, &foreign);
    pcz_world_destroy(first);
    fixture_reset(f);
    own = build_scene(f);
    expect_handles_refused(f, &own, &foreign);
}

WORLD_TEST(handles_that_are_stale_or_made_up) {
    const scene stale = build_scene(f);
    const pcz_zone rooms[] = {stale.h.a, stale.h.b, stale.h.c, stale.h.d};
    for (uint32_t i = 0; i < COUNT_OF(rooms); i++) {
        assert_ok(f, pcz_zone_destroy(f->world, rooms[i]));
    }
    assert_ok(f, pcz_node_destroy(f->world, stale.node));
    update(f);
    const scene own = build_scene(f);
    expect_handles_refused(f, &own, &stale);
    const uint64_t junk = UINT64_MAX;
    expect_handles_refused(f, &own,
                           &(scene){{.a = {junk}, .b = {junk}, .ab = {junk}}, .node = {junk}});
}

WORLD_TEST(cameras_that_make_no_sense) {
    static const pcz_matrices singular = {.clip = 0};
    static const pcz_plane bad_plane = {{NAN, 0, 0}, 0};
    static const struct {
        const char *words;
        pcz_view_desc desc;
    } cases[] = {
        {"eye", {.camera = {.eye = {NAN, 0, 0}}}},
        {"forward|direction", {.camera = {.forward = {0, HUGE_VAL, 0}}}},
        {"fov|field", {.camera = {.fov = TEST_PI}}},
        {"aspect", {.camera = {.aspect = -1}}},
        {"near|far", {.camera = {.z_near = 2, .z_far = 1}}},
        {"matri", {.camera = {.matrices = &singular}}},
        {"plane", {.planes = &bad_plane, .plane_count = 1}},
        {"plane", {.plane_count = 1}},
        {"order", {.order = 99}},
    };
    const scene s = build_scene(f);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const pcz_visible *visible = NULL;
        f->doing = cases[i].words;
        assert_status(f, pcz_view_cull(f->view, f->world, &cases[i].desc, &visible),
                      PCZ_ERROR_ARGUMENT);
        expect_mention(pcz_view_error(f->view), cases[i].words, __LINE__);
    }
    expect_unchanged(f, &s);
}

static void expect_query_refused(fixture *f, pcz_status status, const char *words) {
    f->doing = words;
    assert_status(f, status, PCZ_ERROR_ARGUMENT);
    expect_mention(pcz_query_error(f->query), words, __LINE__);
}

WORLD_TEST(queries_that_make_no_sense) {
    const scene s = build_scene(f);
    pcz_query *query = f->query;
    const pcz_hits *hits = NULL;
    const pcz_trace *path = NULL;
    expect_query_refused(f, pcz_query_ray(query, f->world, &(pcz_ray_desc){0}, &hits), "direction");
    const pcz_ray_desc ray = {.direction = AHEAD, .max_distance = NAN};
    expect_query_refused(f, pcz_query_ray(query, f->world, &ray, &hits), "distance");
    const pcz_overlap_desc sphere = {PCZ_OVERLAP_SPHERE, .radius = -1};
    expect_query_refused(f, pcz_query_overlap(query, f->world, &sphere, &hits), "radius");
    expect_query_refused(
        f, pcz_query_overlap(query, f->world, &(pcz_overlap_desc){.kind = 9}, &hits), "kind");
    const pcz_trace_desc lost = {.to = {NAN, 0, 0}};
    expect_query_refused(f, pcz_query_trace(query, f->world, &lost, &path), "finite|nan|number");
    pcz_zone zone = {0};
    assert_status(f, pcz_world_locate(f->world, v3(NAN, 0, 0), &zone), PCZ_ERROR_ARGUMENT);
    expect_unchanged(f, &s);
}

WORLD_TEST(reserved_fields_and_null_pointers) {
    const scene s = build_scene(f);
    pcz_node node = {0};
    pcz_zone zone = {0};
    const pcz_visible *visible = NULL;
    invalid(f, pcz_node_create(f->world, &(pcz_node_desc){.reserved = {0, 1}}, &node), "reserved");
    invalid(f, pcz_zone_create(f->world, &(pcz_zone_desc){.reserved = {1}}, &zone), "reserved");
    assert_status(f, pcz_portal_create(f->world, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_node_create_many(f->world, NULL, 2, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_node_home(f->world, s.node, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_zone_find(f->world, NULL, &zone), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_world_update(NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_node_destroy(NULL, s.node), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_view_cull(f->view, NULL, &(pcz_view_desc){0}, &visible),
                  PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_registry_destroy(f->registry), PCZ_ERROR_BUSY);
    expect_unchanged(f, &s);
}

ONE_WORLD_TEST(volumes_that_are_flat_or_too_deep) {
    const scene s = build_scene(f);
    const pcz_volume flat = {.kind = PCZ_VOLUME_BOX, .box = {{0, 0, 0}, {1, 0, 1}}};
    invalid(f, pcz_zone_set_volume(f->world, s.h.a, &flat), "empty");

    static pcz_branch chain[PCZ_MAX_TREE_DEPTH + 1];
    for (uint32_t i = 0; i < COUNT_OF(chain); i++) {
        chain[i] = (pcz_branch){{{1, 0, 0}, i}, i < PCZ_MAX_TREE_DEPTH ? (int32_t)i + 1 : -1, 0};
    }
    pcz_volume tree = {.kind = PCZ_VOLUME_TREE, .branches = chain, .branch_count = COUNT_OF(chain)};
    refused(f, pcz_zone_set_volume(f->world, s.h.a, &tree), PCZ_ERROR_LIMIT, "1024 deep");
    expect_unchanged(f, &s);

    chain[--tree.branch_count - 1].front = -1;
    const pcz_zone deepest = add_zone(f, (pcz_zone_desc){.volume = tree});
    update(f);
    assert_same(zone_at(f, v3(50, 0, 0)), deepest);
    assert_same(zone_at(f, v3(-50, 0, 0)), outdoors(f));
}

ONE_WORLD_TEST(a_light_keeps_its_node) {
    const scene s = build_scene(f);
    const pcz_light lamp = add_light(f, (pcz_light_desc){.node = s.node, .range = 1});
    update(f);
    const pcz_light_desc moved = {.node = s.child, .range = 1};
    invalid(f, pcz_light_set(f->world, lamp, &moved), "cannot change its node");
}

ONE_WORLD_TEST(cameras_that_have_no_place_or_direction_yet) {
    build_scene(f);
    const pcz_zone annex = add_zone(f, (pcz_zone_desc){.name = "annex"});
    const pcz_node tripod = add_node(f, (pcz_node_desc){0});
    const struct {
        pcz_view_desc desc;
        pcz_status status;
        const char *words;
    } cases[] = {
        {{.camera.zone = annex}, PCZ_ERROR_UNFINISHED, "'annex' is new"},
        {{.camera.node = tripod}, PCZ_ERROR_UNFINISHED, "node"},
        {{.camera.forward = {1e-200, 0, 0}}, PCZ_ERROR_ARGUMENT, "too short"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const pcz_visible *visible = NULL;
        assert_status(f, pcz_view_cull(f->view, f->world, &cases[i].desc, &visible),
                      cases[i].status);
        expect_mention(pcz_view_error(f->view), cases[i].words, __LINE__);
    }
}

ONE_WORLD_TEST(a_child_that_its_parent_throws_out_of_range_stays_with_it) {
    const pcz_node giant =
        add_node(f, (pcz_node_desc){.position = {1, 2, 3}, .scale = {1e9, 1e9, 1e9}});
    const pcz_node child = add_node(f, (pcz_node_desc){.parent = giant, .position = {1e9, 0, 0}});
    update(f);
    assert_at(position_of(f, child), v3(1, 2, 3), 0);
}

ONE_WORLD_TEST(terrain_with_no_heights_and_chunks_that_are_made_up) {
    const pcz_option rows = {"rows", PCZ_OPTION_INTEGER, .integer = 3};
    const pcz_zone_desc bare = {.type = "terrain", .options = &rows, .option_count = 1};
    pcz_zone zone;
    update(f);
    invalid(f, pcz_zone_create(f->world, &bare, &zone), "heights");

    zone = add_hill(f, (pcz_zone_desc){0});
    update(f);
    look(f, zone, v3(1, 1, 5), AHEAD);
    const pcz_chunks *chunks = NULL;
    assert_ok(f, pcz_view_chunks(f->view, f->world, NULL, &chunks));
    pcz_chunk chunk = chunks->chunks[0];
    chunk.key = UINT64_MAX;
    float positions[3] = {0};
    uint32_t indices[3] = {0};
    assert_status(f, pcz_chunk_mesh(f->world, &chunk, positions, NULL, indices),
                  PCZ_ERROR_NOT_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(numbers_that_make_no_sense_for_a_node),
        world_test(a_batch_with_one_bad_member_does_nothing),
        world_test(outlines_that_are_not_convex_polygons),
        world_test(portals_that_make_no_sense),
        world_test(zones_that_make_no_sense),
        world_test(lights_that_make_no_sense),
        world_test(handles_of_another_world),
        world_test(handles_that_are_stale_or_made_up),
        world_test(cameras_that_make_no_sense),
        world_test(queries_that_make_no_sense),
        world_test(reserved_fields_and_null_pointers),
        world_test(volumes_that_are_flat_or_too_deep),
        world_test(a_light_keeps_its_node),
        world_test(cameras_that_have_no_place_or_direction_yet),
        world_test(a_child_that_its_parent_throws_out_of_range_stays_with_it),
        world_test(terrain_with_no_heights_and_chunks_that_are_made_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
