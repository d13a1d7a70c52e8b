/* Levels placed in levels, and copies of subtrees. */
#include "sketch.h"
#include "support/scenes.h"

#include <stdio.h>

/* Rooms A and B with a door between, a front door at z = 10, a shell, a lamp and a swinging sign.
 */
static void write_house(studio *s) {
    static const float times[] = {0, 1}, places[] = {0, 3, 11, 1, 3, 11};
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    const int sign = sketch_box(&k, SCENE, "sign", v3(0, 3, 11), v3(0.2, 0.2, 0.2));
    assert_int_equal(sign, 6);
    sketch_door(&k, rooms.a, "B-portal", v3(0, 0, 0), -1);
    sketch_door(&k, rooms.a, "default-portal", v3(0, 0, 10), 1);
    sketch_box(&k, SCENE, "shell", v3(0, 0, 0), v3(5.2, 2.2, 10.2));
    sketch_node(&k, rooms.b,
                "'name':'lamp','translation':[0,1,-5],"
                "'extensions':{'KHR_lights_punctual':{'light':0}}");
    sketch_set(&k, "{'KHR_lights_punctual':{'lights':[{'type':'point'}]}}", "extensions");
    sketch_accessor(&k, times, 2, 1);
    sketch_accessor(&k, places, 2, 3);
    sketch_set(&k,
               "[{'name':'swing','samplers':[{'input':2,'output':3}],"
               "'channels':[{'sampler':0,'target':{'node':6,'path':'translation'}}]}]",
               "animations");
    sketch_write(&k, s, "house.gltf");
}

static pcz_part place(studio *s, const char *file, const char *name, pcz_vec3 position) {
    pcz_load_desc desc = {0};
    assert_done(s, pcz_level_add_node(s->level, name, NULL, &(pcz_node_desc){.position = position},
                                      &desc.node));
    return load_with(s, file, desc);
}

static const char *within(const char *building, const char *name) {
    static char names[4][128];
    static size_t next;
    char *joined = names[next++ % 4];
    snprintf(joined, sizeof names[0], "%s/%s", building, name);
    return joined;
}

static void assert_house_stands(const studio *s, const char *building, double x,
                                const char *street) {
    assert_string_equal(zone_name_at(s, v3(x, 0, -5)), within(building, "B"));
    assert_joins(s, within(building, "B-portal"), within(building, "A"), within(building, "B"));
    assert_joins(s, within(building, "default-portal"), within(building, "A"), street);
    assert_string_equal(home_name(s, within(building, "shell")), street);
    assert_string_equal(home_name(s, within(building, "sign")), street);
    assert_string_equal(home_name(s, within(building, "lamp")), within(building, "B"));
    assert_true(sees_named(s, v3(x, 0, 15), AHEAD, within(building, "crate")));
    assert_true(sees_named(s, v3(x, 0, 15), AHEAD, within(building, "sign")));
    assert_false(sees_named(s, v3(x, 0, 15), AHEAD, within(building, "barrel")));
}

LEVEL_TEST(buildings_are_placed_moved_saved_and_removed) {
    fixture *f = s->f;
    write_house(s);
    add_room(f, "street", cube_of(100));
    add_room(f, "harbour", box_round(v3(500, 0, 0), v3(100, 100, 100)));
    const pcz_part first = place(s, "house.gltf", "inn", v3(-20, 0, 0));
    place(s, "house.gltf", "shop", v3(20, 0, 0));
    assert_house_stands(s, "inn", -20, "street");
    assert_house_stands(s, "shop", 20, "street");
    assert_false(look(f, NO_ZONE, v3(0, 0, 900), AHEAD)->sky);

    move_node(f, node_named(s, "shop"), v3(50, 0, 0));
    assert_house_stands(s, "shop", 50, "street");
    assert_ok(f, pcz_node_teleport(f->world, node_named(s, "shop"), v3(500, 0, 0), NO_ZONE));
    update(f);
    assert_house_stands(s, "shop", 500, "harbour");

    assert_done(s, pcz_level_unload(s->level, first));
    assert_level(s, pcz_level_unload(s->level, first), PCZ_ERROR_HANDLE);
    update(f);
    pcz_node gone;
    assert_level(s, pcz_level_find(s->level, "inn/crate", &gone), PCZ_ERROR_NOT_FOUND);
    assert_string_equal(zone_name_at(s, v3(-20, 0, -5)), "street");
    assert_int_equal(pcz_world_portals(f->world, NULL, 0), 4);
    assert_int_equal(pcz_world_lights(f->world, NULL, 0), 1);
    assert_string_equal(pcz_level_animation(s->level, 0)->name, "shop/swing");
    load_with(s, "house.gltf", (pcz_load_desc){.node = node_named(s, "inn")});

    save_and_reopen(s, "town.glb");
    assert_house_stands(s, "inn", -20, "street");
    assert_house_stands(s, "shop", 500, "harbour");
    move_node(f, node_named(s, "inn"), v3(0, 0, 0));
    assert_house_stands(s, "inn", 0, "street");
}

LEVEL_TEST(a_saved_town_is_placed_whole) {
    write_house(s);
    place(s, "house.gltf", "inn", v3(20, 0, 0));
    load(s, "house.gltf");
    save(s, "town.glb");
    studio_reset(s);
    add_room(s->f, "plain", cube_of(1000));
    place(s, "town.glb", "east", v3(300, 0, 0));
    move_node(s->f, node_named(s, "east"), v3(400, 0, 0));
    assert_house_stands(s, "east", 400, "plain");
    assert_house_stands(s, "east/inn", 420, "plain");
}

LEVEL_TEST(a_portal_that_was_made_from_outside_joins_the_new_surroundings) {
    const pcz_zone hut = add_room(s->f, "hut", hall_room(1));
    const doorway door = doorway_at(0, -1, 1);
    add_portal(s->f, (pcz_portal_desc){.name = "door",
                                       .zone = outdoors(s->f),
                                       .target = hut,
                                       .shape = doorway_shape(&door)});
    add_cube(s->f, hut, v3(0, 0, -5));
    save(s, "hut.glb");
    studio_reset(s);
    add_room(s->f, "wood", cube_of(100));
    place(s, "hut.glb", "h", v3(30, 0, 0));
    assert_joins(s, "h/door", "h/hut", "wood");
    assert_true(sees_named(s, v3(30, 0, 5), AHEAD, "h/node0"));
}

LEVEL_TEST(a_name_cannot_be_placed_twice) {
    write_house(s);
    place(s, "house.gltf", "inn", v3(0, 0, 0));
    save(s, "before.glb");
    const pcz_load_desc again = {.node = node_named(s, "inn")};
    assert_level(s, pcz_level_load(s->level, path_of(s, "house.gltf"), &again, NULL),
                 PCZ_ERROR_DUPLICATE);
    save(s, "after.glb");
    assert_true(same_files(s, "before.glb", "after.glb"));
}

LEVEL_TEST(a_copy_has_relations_of_its_own_and_outlives_the_original) {
    fixture *f = s->f;
    write_house(s);
    add_room(f, "street", cube_of(100));
    add_room(f, "harbour", box_round(v3(500, 0, 0), v3(100, 100, 100)));
    const pcz_part original = place(s, "house.gltf", "inn", v3(0, 0, 0));
    assert_ok(f, pcz_portal_set_openness(f->world, portal_named(s, "inn/B-portal"), 0.5));
    const pcz_copy_desc desc = {.name = "barn", .position = {500, 0, 0}};
    pcz_node root;
    assert_done(s, pcz_level_replicate(s->level, node_named(s, "inn"), &desc, &root, NULL));
    assert_level(s, pcz_level_replicate(s->level, root, &desc, NULL, NULL), PCZ_ERROR_DUPLICATE);
    update(f);
    assert_same(root, node_named(s, "barn"));
    assert_house_stands(s, "inn", 0, "street");
    assert_ptr_equal(pcz_level_mesh(s->level, node_named(s, "barn/crate")),
                     pcz_level_mesh(s->level, node_named(s, "inn/crate")));
    assert_int_equal(pcz_world_lights(f->world, NULL, 0), 2);

    assert_done(s, pcz_level_unload(s->level, original));
    assert_done(s, pcz_level_animate(s->level, 0, 1));
    update(f);
    assert_house_stands(s, "barn", 500, "harbour");
    assert_near(position_of(f, node_named(s, "barn/sign")).x, 501, 0);
    assert_near(portal_info(f, portal_named(s, "barn/B-portal")).openness, 0.5, 0);
    save_and_reopen(s, "barn.glb");
}

LEVEL_TEST(a_room_and_a_prop_are_copied_from_a_level_that_was_not_placed) {
    write_house(s);
    load(s, "house.gltf");
    const pcz_copy_desc annex = {.name = "annex", .position = {40, 0, 0}};
    const pcz_copy_desc spare = {.name = "spare", .position = {1, 0, 5}};
    assert_done(s, pcz_level_replicate(s->level, node_named(s, "B-room"), &annex, NULL, NULL));
    assert_done(s, pcz_level_replicate(s->level, node_named(s, "crate"), &spare, NULL, NULL));
    update(s->f);
    assert_string_equal(zone_name_at(s, v3(40, 0, -5)), "annex/B");
    assert_string_equal(home_name(s, "annex/crate"), "annex/B");
    assert_string_equal(home_name(s, "spare"), "A");
}

LEVEL_TEST(an_outdoor_occluder_follows_its_building_from_zone_to_zone) {
    sketch k;
    sketch_two_rooms(&k);
    sketch_set(&k, "{'pcz_occluder':1}", "nodes/%d/extras",
               sketch_door(&k, SCENE, "fence", v3(0, 0, 20), 1));
    sketch_box(&k, SCENE, "bin", v3(0, 0, 15), v3(0.1, 0.1, 0.1));
    sketch_write(&k, s, "yard.gltf");
    add_room(s->f, "street", box_round(v3(200, 0, 0), v3(100, 100, 100)));
    add_room(s->f, "harbour", box_round(v3(500, 0, 0), v3(100, 100, 100)));
    update(s->f);
    place(s, "yard.gltf", "inn", v3(200, 0, 0));
    assert_joins(s, "inn/fence", "street", NULL);
    move_node(s->f, node_named(s, "inn"), v3(230, 0, 0));
    assert_false(sees_named(s, v3(230, 0, 25), AHEAD, "inn/bin"));
    assert_true(sees_named(s, v3(240, 0, 30), AHEAD, "inn/bin"));

    const pcz_copy_desc desc = {.name = "barn", .position = {500, 0, 0}};
    assert_done(s, pcz_level_replicate(s->level, node_named(s, "inn"), &desc, NULL, NULL));
    update(s->f);
    assert_joins(s, "barn/fence", "harbour", NULL);
    assert_false(sees_named(s, v3(500, 0, 25), AHEAD, "barn/bin"));

    assert_done(s, pcz_level_save(s->level, path_of(s, "saved.glb")));
    studio_reset(s);
    load_with(s, "saved.glb", (pcz_load_desc){0});
    move_node(s->f, node_named(s, "inn"), v3(450, 0, 0));
    assert_joins(s, "inn/fence", "harbour", NULL);
    assert_false(sees_named(s, v3(450, 0, 25), AHEAD, "inn/bin"));
}

LEVEL_TEST(zones_and_portals_load_without_the_objects) {
    write_house(s);
    load_with(s, "house.gltf", (pcz_load_desc){.flags = PCZ_LOAD_ZONES_ONLY});
    assert_string_equal(zone_name_at(s, v3(0, 0, -5)), "B");
    assert_joins(s, "B-portal", "A", "B");
    assert_joins(s, "default-portal", "A", "default");
    assert_int_equal(pcz_world_nodes(s->f->world, NULL, 0), 4); /* two rooms and two portals */
    assert_int_equal(pcz_world_lights(s->f->world, NULL, 0), 0);
    assert_null(pcz_level_animation(s->level, 0));
    assert_false(sees_named(s, v3(0, 0, 5), AHEAD, "B-portal"));
    add_named(s, "mine", (pcz_node_desc){.position = {0, 0, -5}, .bounds = {.max = {1, 1, 1}}});
    update(s->f);
    assert_true(sees_named(s, v3(0, 0, 15), AHEAD, "mine"));
}

ONE_LEVEL_TEST(a_building_that_is_removed_with_its_node_leaves_no_memory_behind) {
    write_house(s);
    size_t blocks = 0;
    pcz_part part = {0};
    for (int i = 0; i < 20; i++) {
        part = place(s, "house.gltf", "inn", v3(0, 0, 0));
        assert_done(s, pcz_level_remove_node(s->level, node_named(s, "inn")));
        update(s->f);
        blocks = i == 4 ? s->f->memory.live_blocks : blocks;
    }
    assert_int_equal(s->f->memory.live_blocks, blocks);
    assert_null(pcz_level_animation(s->level, 0));
    assert_done(s, pcz_level_unload(s->level, part));
    assert_level(s, pcz_level_unload(s->level, part), PCZ_ERROR_HANDLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(buildings_are_placed_moved_saved_and_removed),
        world_test(zones_and_portals_load_without_the_objects),
        world_test(a_building_that_is_removed_with_its_node_leaves_no_memory_behind),
        world_test(a_saved_town_is_placed_whole),
        world_test(a_portal_that_was_made_from_outside_joins_the_new_surroundings),
        world_test(a_name_cannot_be_placed_twice),
        world_test(a_copy_has_relations_of_its_own_and_outlives_the_original),
        world_test(a_room_and_a_prop_are_copied_from_a_level_that_was_not_placed),
        world_test(an_outdoor_occluder_follows_its_building_from_zone_to_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
