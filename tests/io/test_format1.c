/* format1.gltf was saved by the first release, with all that saving can write. Every later release
 * must open it whole. NEVER EDIT OR REGENERATE IT: a later format gets a file of its own. */
#include "studio.h"

#include <stdlib.h>
#include <string.h>

#define RIDER "a rider with a name that is longer than any that Blender would keep whole"

#define assert_vec(v, x, y, z) assert_at(v, v3(x, y, z), 0)
#define assert_floats(values, ...)                                                                 \
    assert_memory_equal(values, ((const float[]){__VA_ARGS__}),                                    \
                        sizeof((const float[]){__VA_ARGS__}))

ONE_LEVEL_TEST(the_file_is_as_it_was_released) {
    size_t size = 0;
    char *text = read_file(s, FORMAT_1, &size);
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++) {
        hash = text[i] == '\r' ? hash : (hash ^ (unsigned char)text[i]) * 16777619u;
    }
    free(text);
    assert_int_equal(hash, 3688845495u);
}

static void assert_zones(studio *s) {
    pcz_zone zones[9];
    assert_int_equal(pcz_world_zones(s->f->world, zones, 9), 9);
    const pcz_zone_desc outside = zone_desc(s, "default"), hall = zone_desc(s, "hall");
    assert_string_equal(outside.type, "octree");
    assert_int_equal(outside.option_count, 2);
    assert_string_equal(outside.options[0].name, "quadtree");
    assert_string_equal(outside.options[0].string, "y");
    assert_near(outside.options[1].real, 1000.5, 0);
    assert_true(outside.flags == PCZ_ZONE_SKY && outside.priority == -7);
    assert_vec(outside.air.ambient, 0.5, 0.5, 1);
    assert_string_equal(hall.type, "default");
    assert_true(hall.id == UINT64_MAX && hall.priority == -2 && hall.air.fog_density == 0.125);
    assert_vec(hall.air.ambient, 0.25, 0.5, 0.75);
    assert_vec(hall.air.fog_color, 1, 0.5, 0);
    assert_int_equal(zone_desc(s, "tent").flags, PCZ_ZONE_ROUGH_VOLUME | PCZ_ZONE_UNLOADED);
    assert_string_equal(zone_desc(s, "cave").type, "bsp");
    assert_same(zone_desc(s, "cabin").carrier, node_named(s, "ship"));
    assert_string_equal(pcz_level_missing_type(s->level, zone_named(s, "hive")), "honeycomb");
    pcz_zone_desc nameless;
    assert_ok(s->f, pcz_zone_get(s->f->world, zones[8], &nameless));
    assert_true(!nameless.name && nameless.id == 77);
    pcz_ground ground;
    assert_ok(s->f, pcz_zone_ground(s->f->world, zone_named(s, "land"), v3(0.5, 9, 0.25), &ground));
    assert_near(ground.position.y, 1.25, 1e-6);
}

static void assert_volumes(studio *s) {
    const pcz_volume box = zone_desc(s, "hall").volume, pieces = zone_desc(s, "cave").volume;
    const pcz_volume tree = zone_desc(s, "wedge").volume, tent = zone_desc(s, "tent").volume;
    assert_int_equal(box.kind, PCZ_VOLUME_BOX);
    assert_vec(box.box.min, -5, -2, 0);
    assert_vec(box.box.max, 5, 2, 10);
    assert_true(pieces.kind == PCZ_VOLUME_PIECES && pieces.piece_count == 2);
    assert_same(pieces.node, node_named(s, "rock"));
    assert_true(tree.kind == PCZ_VOLUME_TREE && tree.label == 3);
    assert_int_equal(tent.kind, PCZ_VOLUME_ENCLOSURE);
    assert_same(tent.node, node_named(s, "canvas"));
    static const struct {
        pcz_vec3 point;
        const char *zone;
    } places[] = {{{4, 1, -9}, "cave"},    {{4, 3, -9}, "default"},  {{1001, 0, 0}, "cave"},
                  {{25, 1, 0}, "wedge"},   {{25, -1, 0}, "default"}, {{15, 1, 0}, "default"},
                  {{31, 1, 0}, "default"}, {{-31.9, 0, 0}, "tent"},  {{0, 52, 0}, "cabin"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        assert_string_equal(zone_name_at(s, places[i].point), places[i].zone);
    }
}

static pcz_portal_info side(const studio *s, const char *name) {
    return portal_info(s->f, portal_named(s, name));
}

static void assert_portals(studio *s) {
    static const struct {
        const char *name, *from, *to;
        uint64_t id;
        uint32_t flags, blocks;
        double openness;
        pcz_vec3 center;
    } sides[] = {
        {"door", "hall", "cave", 21, 0, PCZ_CHANNEL_LIGHT | PCZ_CHANNEL_SOUND, 0.25, {0, 0, 0}},
        {"near",
         "hall",
         "cave",
         22,
         0,
         PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_MOVEMENT | PCZ_CHANNEL_QUERIES,
         1,
         {2.5, 0, 0}},
        {"far",
         "cave",
         "hall",
         23,
         0,
         PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_MOVEMENT | PCZ_CHANNEL_QUERIES,
         1,
         {2.5, 0, 0}},
        {"half", "hall", NULL, 0, 0, 0, 0, {-3.5, 0, 0}},
        {"bubble", "default", "tent", 0, PCZ_PORTAL_ONE_WAY, 0, 1, {-30, 0, 0}},
        {"hull", "cabin", "default", 0, PCZ_PORTAL_OUTER, 0, 1, {0, 50.5, 0}},
        {"screen", "cave", NULL, 0, PCZ_PORTAL_ANTI, 0, 1, {0, 0, -5}},
        {"glass", "hall", "hall", 0, PCZ_PORTAL_MIRROR, 0, 1, {4, 0, 0.5}},
        {"entry", "hall", "cave", 0, PCZ_PORTAL_WARP, 0, 1, {-3, 0, 1}},
        {"exit", "cave", "hall", 0, PCZ_PORTAL_WARP, 0, 1, {-3, 0, -9}},
    };
    assert_int_equal(pcz_world_portals(s->f->world, NULL, 0), 12);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const pcz_portal_info info = side(s, sides[i].name);
        pcz_portal_place place;
        assert_ok(s->f,
                  pcz_portal_world_place(s->f->world, portal_named(s, sides[i].name), &place));
        assert_joins(s, sides[i].name, sides[i].from, sides[i].to);
        assert_int_equal(info.desc.id, sides[i].id);
        assert_int_equal(info.desc.flags, sides[i].flags);
        assert_int_equal(info.desc.blocks, sides[i].blocks);
        assert_near(info.openness, sides[i].openness, 0);
        assert_at(place.center, sides[i].center, 1e-9);
    }
    assert_same(side(s, "near").other_side, portal_named(s, "far"));
    assert_same(side(s, "entry").other_side, portal_named(s, "exit"));
    assert_same(side(s, "screen").desc.node, node_named(s, "rock"));
    const pcz_shape door = side(s, "door").desc.shape, ball = side(s, "bubble").desc.shape;
    const pcz_shape box = side(s, "hull").desc.shape;
    assert_int_equal(door.corner_count, 4);
    assert_vec(door.corners[1], 1, -1, 0);
    assert_true(ball.kind == PCZ_SHAPE_SPHERE && ball.radius == 1.5 && !ball.inward);
    assert_true(box.kind == PCZ_SHAPE_BOX && box.inward);
    assert_vec(box.half_size, 1, 2, 3);
    assert_near(box.rotation.y / box.rotation.w, 0.75, 1e-12);
}

static void assert_nodes(studio *s) {
    assert_int_equal(pcz_world_nodes(s->f->world, NULL, 0), 13);
    const pcz_node_desc stray = node_desc(s, "stray-room"), rider = node_desc(s, RIDER);
    assert_true(stray.id == UINT64_C(9007199254740993) && stray.mask == 5);
    assert_int_equal(stray.flags, PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS | PCZ_NODE_QUIET);
    assert_vec(stray.position, 0.1, 0, 2);
    assert_near(stray.rotation.y / stray.rotation.w, 0.75, 1e-12);
    assert_vec(stray.scale, -1, 2, 0.3);
    assert_vec(stray.bounds.min, -1, -2, -3);
    assert_vec(stray.bounds.max, 0.25, 0.5, 0.75);
    assert_vec(stray.tracking_point, 0.25, 0, 0);
    assert_string_equal(home_name(s, "stray-room"), "cave");
    assert_same(rider.parent, node_named(s, "stray-room"));
    assert_int_equal(rider.flags, PCZ_NODE_FOLLOWS_PARENT | PCZ_NODE_VISITS_BY_VOLUME);
    assert_true(node_desc(s, "sky").bounds.min.x == -INFINITY);
    assert_int_equal(node_desc(s, "hidden").mask, 0);
    assert_string_equal(home_name(s, "passenger"), "cabin");
    assert_vec(position_of(s->f, node_named(s, "passenger")), 1, 50, 0);
    assert_vec(node_desc(s, "poster").tracking_point, 0.5, 1, 0);

    static const char *const names[] = {"score", "weight", "lit", "motto"};
    pcz_option values[4];
    for (size_t i = 0; i < 4; i++) {
        assert_done(s, pcz_level_property(s->level, node_named(s, "poster"), names[i], &values[i]));
    }
    assert_true(values[0].integer == 3 && values[1].real == 1.5 && values[2].integer == 1);
    assert_string_equal(values[3].string, "caf\xc3\xa9");
}

static void assert_mesh(studio *s) {
    const pcz_mesh *mesh = pcz_level_mesh(s->level, node_named(s, "poster"));
    assert_ptr_equal(mesh, pcz_level_mesh(s->level, node_named(s, "dancer")));
    assert_string_equal(mesh->name, "flag");
    assert_true(mesh->surface_count == 3 && mesh->triangle_count == 3);
    const pcz_surface *first = mesh->surfaces;
    assert_floats(first->positions, 0, 0, 0, 1, 0, 0, 0, 2, 0);
    assert_floats(first->normals, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    assert_floats(first->uvs, 0, 0, 1, 0, 0, 0.5f);
    assert_floats(first->colors, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0.5f);
    assert_memory_equal(first->indices, ((uint32_t[]){0, 1, 2}), 12);
    const pcz_material *paper = first->material;
    assert_string_equal(paper->name, "paper");
    assert_floats(paper->color, 1, 0.5f, 0.25f, 0.75f);
    assert_floats(paper->emissive, 0.5f, 0.25f, 0.125f);
    assert_true(paper->metallic == 0.5f && paper->roughness == 0.125f && paper->double_sided);
    assert_true(paper->alpha_mode == PCZ_ALPHA_MASK && paper->alpha_cutoff == 0.25f);
    assert_true(paper->wrap_u == PCZ_WRAP_CLAMP && paper->wrap_v == PCZ_WRAP_MIRROR);
    uint8_t pixels[8];
    assert_string_equal(paper->image->name, "dots");
    assert_done(s, pcz_image_decode(paper->image, pixels, NULL));
    assert_memory_equal(pixels, "\xff\0\0\xff\0\0\xff\x80", 8);
    assert_int_equal(first[1].material->alpha_mode, PCZ_ALPHA_BLEND);
    assert_true(!first[2].normals && !*first[2].material->name);
}

static void assert_lights_and_cameras(studio *s) {
    pcz_light lights[3];
    pcz_light_desc of[3];
    assert_int_equal(pcz_world_lights(s->f->world, lights, 3), 3);
    for (size_t i = 0; i < 3; i++) {
        assert_ok(s->f, pcz_light_get(s->f->world, lights[i], &of[i]));
        assert_same(of[i].node, node_named(s, "lamp"));
    }
    assert_true(of[0].kind == PCZ_LIGHT_SPOT && of[0].id == 11 && of[0].strength == 7);
    assert_true(of[0].range == 20 && of[0].inner_angle == 0.25 && of[0].outer_angle == 0.75);
    assert_int_equal(of[0].mobility, PCZ_MOBILITY_STATIC);
    assert_vec(of[0].color, 1, 0.5, 0.25);
    assert_true(of[1].kind == PCZ_LIGHT_POINT && of[1].id == 12 && of[1].range == 4);
    assert_int_equal(of[1].mobility, PCZ_MOBILITY_ADJUSTABLE);
    assert_vec(of[1].color, 3, 2, 1);
    assert_true(of[2].kind == PCZ_LIGHT_SUN && of[2].strength == 2);

    pcz_camera eye, plan;
    assert_done(s, pcz_level_camera(s->level, 0, &eye));
    assert_done(s, pcz_level_camera(s->level, 1, &plan));
    assert_same(eye.node, node_named(s, "eye"));
    assert_true(eye.fov == 0.5 && eye.aspect == 2 && eye.z_near == 0.25 && eye.z_far == 64);
    assert_same(plan.node, node_named(s, "plan"));
    assert_true(plan.ortho_height == 6 && plan.aspect == 3 && plan.z_near == 1 && plan.z_far == 9);
}

static void assert_animation(studio *s) {
    assert_string_equal(pcz_level_animation(s->level, 0)->name, "dance");
    assert_near(pcz_level_animation(s->level, 0)->duration, 3, 0);
    assert_done(s, pcz_level_animate(s->level, 0, 2));
    assert_vec(node_desc(s, "dancer").position, 4, 0, 0);
    assert_near(node_desc(s, "dancer").rotation.w, 1, 0);
    assert_vec(node_desc(s, "dancer").scale, 5 + 0.25 * (1 - 3), 1, 1);
    assert_done(s, pcz_level_animate(s->level, 0, 3));
    assert_near(node_desc(s, "dancer").rotation.y, 1, 0);
}

static void assert_whole(studio *s) {
    assert_findings(s, "missing-zone-type hive");
    assert_zones(s);
    assert_volumes(s);
    assert_portals(s);
    assert_nodes(s);
    assert_mesh(s);
    assert_lights_and_cameras(s);
    assert_animation(s);
}

LEVEL_TEST(every_part_of_it_opens) {
    load(s, FORMAT_1);
    assert_whole(s);
}

ONE_LEVEL_TEST(every_part_of_it_is_saved_again) {
    load(s, FORMAT_1);
    save(s, "again.gltf");
    size_t size = 0;
    char *text = read_file(s, "again.gltf", &size);
    assert_non_null(strstr(text, "\"-9007199254740993\"")); /* an option of the missing type */
    free(text);
    save_and_reopen(s, "again.glb");
    assert_whole(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_file_is_as_it_was_released),
        world_test(every_part_of_it_opens),
        world_test(every_part_of_it_is_saved_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
