/* Saving worlds that code made, and opening them again. */
#include "sketch.h"
#include "support/random.h"
#include "support/scenes.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

LEVEL_TEST(nodes_keep_their_homes_anchors_masks_and_ids) {
    fixture *f = s->f;
    const hall h = build_hall(f);
    const pcz_node stray = add_named(s, "stray-room",
                                     (pcz_node_desc){.id = UINT64_MAX - 1,
                                                     .zone = h.c,
                                                     .position = {0.1, 0, 2},
                                                     .rotation = {1, 2, 3, 4},
                                                     .scale = {-1, 2, 0.3},
                                                     .bounds = cube_of(0.1),
                                                     .tracking_point = {0.1, 0, 0},
                                                     .mask = 5,
                                                     .flags = PCZ_NODE_ANCHORED});
    add_named(s, "rider", (pcz_node_desc){.parent = stray, .flags = PCZ_NODE_FOLLOWS_PARENT});
    add_named(s, "sky", (pcz_node_desc){.bounds = cube_of(INFINITY)});
    assert_ok(f, pcz_node_set_mask(f->world, add_named(s, "node4", (pcz_node_desc){0}), 0));
    add_cube(f, h.b, v3(0, 0, -5));
    add_light(f, (pcz_light_desc){.node = stray, .id = 7, .color = {3, 2, 1}});
    add_light(f, (pcz_light_desc){.node = stray, .id = 8, .kind = PCZ_LIGHT_SUN});
    save_and_reopen(s, "hall.gltf");

    assert_null(pcz_level_finding(s->level, 0));
    const pcz_node_desc desc = node_desc(s, "stray-room");
    assert_true(desc.id == UINT64_MAX - 1 && desc.mask == 5 && desc.flags == PCZ_NODE_ANCHORED);
    assert_true(desc.position.x == 0.1 && desc.scale.z == 0.3);
    assert_near(desc.tracking_point.x, 0.1, 1e-7);
    assert_string_equal(home_name(s, "rider"), "C");
    assert_same(node_desc(s, "rider").parent, node_named(s, "stray-room"));
    assert_int_equal(node_desc(s, "node4").mask, 0);
    assert_true(sees_named(s, v3(0, 0, -25), AHEAD, "sky"));
    assert_true(sees_named(s, v3(0, 0, 5), AHEAD, "node4#2"));
    pcz_light lights[2];
    pcz_light_desc first, second;
    assert_int_equal(pcz_world_lights(f->world, lights, 2), 2);
    assert_ok(f, pcz_light_get(f->world, lights[0], &first));
    assert_ok(f, pcz_light_get(f->world, lights[1], &second));
    assert_true(first.id == 7 && first.color.x == 3 && second.kind == PCZ_LIGHT_SUN);
}

LEVEL_TEST(portals_keep_their_shapes_links_and_state) {
    fixture *f = s->f;
    const hall h = build_hall(f);
    assert_ok(f, pcz_portal_destroy(f->world, h.ab));
    const doorway front = doorway_at(0, -1, 1), back = doorway_reversed(front);
    const pcz_portal near = add_portal(
        f, (pcz_portal_desc){.name = "near", .zone = h.a, .shape = doorway_shape(&front)});
    const pcz_portal far = add_portal(
        f, (pcz_portal_desc){.name = "far", .id = 9, .zone = h.b, .shape = doorway_shape(&back)});
    assert_ok(f, pcz_portal_set_openness(f->world, near, 0));
    add_portal(f,
               (pcz_portal_desc){.name = "bubble",
                                 .zone = h.d,
                                 .target = outdoors(f),
                                 .flags = PCZ_PORTAL_ONE_WAY,
                                 .blocks = PCZ_CHANNEL_SOUND | PCZ_CHANNEL_LIGHT,
                                 .shape = {PCZ_SHAPE_SPHERE, .center = {0, 0, -25}, .radius = 1}});
    add_portal(f, (pcz_portal_desc){.name = "crate",
                                    .zone = h.d,
                                    .shape = {PCZ_SHAPE_BOX, .half_size = {1, 2, 3},
                                              .rotation = {1, 1, 0, 1}, .inward = true}});
    save(s, "unlinked.glb");
    assert_ok(f, pcz_portal_link(f->world, near, far));
    assert_ok(f, pcz_portal_set_openness(f->world, near, 0.3));
    add_cube(f, h.b, v3(0, 0, -5));
    save_and_reopen(s, "linked.glb");

    assert_joins(s, "near", "A", "B");
    assert_joins(s, "far", "B", "A");
    assert_int_equal(portal_info(f, portal_named(s, "far")).desc.id, 9);
    assert_near(portal_info(f, portal_named(s, "far")).openness, 0.3, 0);
    assert_true(sees_named(s, v3(0, 0, 5), AHEAD, "node0"));
    const pcz_portal_info bubble = portal_info(f, portal_named(s, "bubble"));
    assert_true(bubble.desc.blocks == (PCZ_CHANNEL_SOUND | PCZ_CHANNEL_LIGHT) &&
                !bubble.other_side.bits);
    const pcz_shape crate = portal_info(f, portal_named(s, "crate")).desc.shape;
    assert_true(crate.inward && crate.half_size.z == 3 && crate.rotation.x > 0.5);

    studio_reset(s);
    load(s, "unlinked.glb");
    assert_joins(s, "near", "A", NULL);
    assert_near(portal_info(f, portal_named(s, "near")).openness, 0, 0);
}

LEVEL_TEST(carried_zones_and_their_passengers_are_saved_after_a_journey) {
    fixture *f = s->f;
    const pcz_node ship = add_named(s, "ship", (pcz_node_desc){.position = {1e7, 3, 0.1}});
    const hall h = build_carried_hall(f, ship);
    add_named(s, "passenger",
              (pcz_node_desc){.zone = h.b, .position = {1e7 + 0.3, 3, -5}, .bounds = cube_of(0.1)});
    rng random = {3};
    for (uint32_t i = 0; i < 200; i++) {
        add_node(f, (pcz_node_desc){.zone = h.a,
                                    .position =
                                        rng_in_box(&random, box_round(v3(1e7, 3, 5), v3(4, 1, 4))),
                                    .rotation = rng_rotation(&random)});
    }
    const pcz_node tent = add_named(s, "tent", (pcz_node_desc){.bounds = cube_of(2)});
    add_zone(f, (pcz_zone_desc){.name = "canvas",
                                .id = 4,
                                .priority = -2,
                                .flags = PCZ_ZONE_SKY | PCZ_ZONE_ROUGH_VOLUME,
                                .volume = {PCZ_VOLUME_ENCLOSURE, .node = tent}});
    update(f);
    assert_ok(f, pcz_node_set_rotation(f->world, ship, turn_about(v3(1, 2, 3), 0.7)));
    move_node(f, ship, v3(123.456, 7, 1e6 / 3));
    const pcz_vec3 arrived = position_of(f, node_named(s, "passenger"));
    save_and_reopen(s, "ship.glb");

    assert_near(v3_distance(position_of(f, node_named(s, "passenger")), arrived), 0, 2e-8);
    assert_string_equal(zone_name_at(s, arrived), "B");
    assert_string_equal(zone_name_at(s, v3(1, 1, 1)), "canvas");
    assert_true(zone_desc(s, "canvas").priority == -2 && zone_desc(s, "canvas").id == 4);
    assert_int_equal(zone_desc(s, "canvas").flags, PCZ_ZONE_SKY | PCZ_ZONE_ROUGH_VOLUME);
    move_node(f, node_named(s, "ship"), v3(123.456, 107, 1e6 / 3));
    assert_near(position_of(f, node_named(s, "passenger")).y, arrived.y + 100, 2e-8);
}

LEVEL_TEST(a_type_that_is_not_loaded_keeps_its_name_and_options) {
    sketch k;
    sketch_begin(&k);
    sketch_set(&k,
               "{'pcz_version':1,'pcz_world':{'zones':[{'name':'default'},{'name':'hive',"
               "'type':'honeycomb','options':[{'name':'cells','integer':'-9007199254740993'},"
               "{'name':'size','real':2},{'name':'queen','string':'bee'},"
               "{'name':'wax','bytes':'AAH/'}]}]}}",
               "scenes/0/extras");
    sketch_load(&k, s);
    assert_findings(s, "missing-zone-type hive");
    assert_string_equal(zone_desc(s, "hive").type, s->f->zone_type);
    save_and_reopen(s, "hive.gltf");
    assert_string_equal(pcz_level_missing_type(s->level, zone_named(s, "hive")), "honeycomb");
    assert_null(pcz_level_missing_type(s->level, outdoors(s->f)));
    size_t size = 0;
    char *text = read_file(s, "hive.gltf", &size);
    static const char *const kept[] = {"\"integer\": \"-9007199254740993\"", "\"real\": 2",
                                       "\"string\": \"bee\"", "\"bytes\": \"AAH/\""};
    for (size_t i = 0; i < 4; i++) {
        assert_non_null(strstr(text, kept[i]));
    }
    free(text);
}

LEVEL_TEST(zone_types_and_options_are_restored) {
    const pcz_option option = {"quadtree", PCZ_OPTION_STRING, .string = "y"};
    add_zone(s->f, (pcz_zone_desc){.name = "tree", .type = "octree", &option, 1});
    assert_ok(s->f, pcz_zone_set_type(s->f->world, outdoors(s->f), "octree", &option, 1));
    save_and_reopen(s, "typed.glb");
    assert_string_equal(zone_desc(s, "tree").type, "octree");
    assert_string_equal(zone_desc(s, "tree").options->string, "y");
    assert_string_equal(zone_desc(s, "default").type, "octree");
    assert_int_equal(zone_desc(s, "default").option_count, 1);
}

/* Opens "hall.gltf" as if a designer had given one of its nodes a property. */
static void load_edited(studio *s, size_t node, const char *key, double value) {
    json_t *root = json_load_file(path_of(s, "hall.gltf"), 0, NULL);
    json_t *extras =
        json_object_get(json_array_get(json_object_get(root, "nodes"), node), "extras");
    assert_int_equal(json_object_set_new(extras, key, json_real(value)), 0);
    assert_int_equal(json_dump_file(root, path_of(s, "edited.gltf"), 0), 0);
    json_decref(root);
    studio_reset(s);
    load(s, "edited.gltf");
}

ONE_LEVEL_TEST(a_property_is_saved_as_what_it_did_and_a_later_one_counts) {
    enum { DOOR = 2 }; /* after A and its walls */
    sketch k;
    sketch_set(&k, "{'pcz_open':0,'creak':1}", "nodes/%d/extras",
               sketch_door(&k, sketch_two_rooms(&k).a, "B-portal", v3(0, 0, 0), -1));
    sketch_load(&k, s);
    assert_ok(s->f, pcz_portal_set_openness(s->f->world, portal_named(s, "B-portal"), 0.75));
    save(s, "hall.gltf");
    pcz_option value;
    assert_done(s, pcz_level_property(s->level, node_named(s, "B-portal"), "pcz_open", &value));
    save_and_reopen(s, "hall.gltf");
    assert_findings(s, "");
    assert_near(portal_info(s->f, portal_named(s, "B-portal")).openness, 0.75, 0);
    assert_done(s, pcz_level_property(s->level, node_named(s, "B-portal"), "creak", &value));

    load_edited(s, DOOR, "pcz_open", 0.25);
    assert_findings(s, "");
    assert_near(portal_info(s->f, portal_named(s, "B-portal")).openness, 0.25, 0);
    load_edited(s, DOOR, "pcz_open", 7);
    assert_findings(s, "bad-property B-portal");
    load_edited(s, DOOR, "pcz_one_way", 1);
    assert_findings(s, "bad-property B-portal");
    load_edited(s, 0, "pcz_open", 0);
    assert_findings(s, "bad-property A-room");
}

ONE_LEVEL_TEST(the_greatest_bounds_are_saved_and_copied) {
    const pcz_node vast = add_named(s, "vast",
                                    (pcz_node_desc){.bounds = cube_of(PCZ_MAX_COORDINATE),
                                                    .tracking_point.x = PCZ_MAX_COORDINATE});
    assert_done(s,
                pcz_level_replicate(s->level, vast, &(pcz_copy_desc){.name = "twin"}, NULL, NULL));
    save_and_reopen(s, "vast.glb");
    assert_near(node_desc(s, "twin").bounds.min.x, -PCZ_MAX_COORDINATE, 1e8);
}

LEVEL_TEST(a_save_that_fails_leaves_the_old_file) {
    save(s, "level.glb");
    save(s, "old.glb");
    build_hall(s->f);
    update(s->f);
    const uint32_t files = count_files(s);

    /* As when the disk fills up. */
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    const pcz_status status = pcz_level_save(s->level, path_of(s, "level.glb"));
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_level(s, status, PCZ_ERROR_IO);

    assert_level(s, pcz_level_save(s->level, path_of(s, "level.proc")), PCZ_ERROR_UNSUPPORTED);
    assert_level(s, pcz_level_save(s->level, path_of(s, "no/level.glb")), PCZ_ERROR_IO);
    add_named(s, "caf\xe9", (pcz_node_desc){0});
    assert_level(s, pcz_level_save(s->level, path_of(s, "level.glb")), PCZ_ERROR_ARGUMENT);
    assert_true(same_files(s, "level.glb", "old.glb"));
    assert_int_equal(count_files(s), files);
}

LEVEL_TEST(a_save_follows_a_link_and_keeps_permissions) {
    write_text(s, "private.glb", "old");
    assert_int_equal(chmod(path_of(s, "private.glb"), 0600), 0);
    assert_int_equal(symlink("private.glb", path_of(s, "link.glb")), 0);
    save(s, "link.glb");
    struct stat facts;
    assert_int_equal(lstat(path_of(s, "private.glb"), &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);
    load(s, "private.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(nodes_keep_their_homes_anchors_masks_and_ids),
        world_test(portals_keep_their_shapes_links_and_state),
        world_test(carried_zones_and_their_passengers_are_saved_after_a_journey),
        world_test(a_type_that_is_not_loaded_keeps_its_name_and_options),
        world_test(zone_types_and_options_are_restored),
        world_test(a_property_is_saved_as_what_it_did_and_a_later_one_counts),
        world_test(the_greatest_bounds_are_saved_and_copied),
        world_test(a_save_that_fails_leaves_the_old_file),
        world_test(a_save_follows_a_link_and_keeps_permissions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
