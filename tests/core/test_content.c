/* Content that is built apart from a zone, attached and unloaded. */
#include "support/random.h"
#include "support/scenes.h"

#include <string.h>

static pcz_content *make_content(fixture *f, const pcz_content_object *objects, uint32_t count) {
    pcz_content *content = NULL;
    const pcz_content_desc desc = {f->zone_type, .objects = objects, .object_count = count};
    assert_ok(f, pcz_content_create(f->world, &desc, &content, NULL));
    return content;
}

static void attach(fixture *f, pcz_zone zone, const pcz_content_object *objects, uint32_t count) {
    pcz_content *content = make_content(f, objects, count);
    assert_ok(f, pcz_zone_attach(f->world, zone, content));
    pcz_content_destroy(content);
}

static pcz_content_object cube_at(uint64_t id, pcz_vec3 center) {
    return (pcz_content_object){id, .bounds = box_round(center, v3(0.2, 0.2, 0.2))};
}

WORLD_TEST(an_unloaded_zone_keeps_its_portals_and_its_visitors_and_is_wanted) {
    const hall h = build_hall(f);
    const pcz_node player = add_cube(f, h.b, v3(0, 0, -3));
    const pcz_node beyond = add_cube(f, h.c, v3(0, 0, -15));
    update(f);
    assert_ok(f, pcz_zone_unload(f->world, h.b, NULL));
    const pcz_visible *visible = look_down_hall(f, &h);
    assert_true(visible->wanted_count == 1 && sees(visible, player) && sees(visible, beyond));
    assert_same(visible->wanted[0], h.b);
    assert_int_equal(look(f, h.a, v3(0, 0, 5), BEHIND)->wanted_count, 0);

    const pcz_content_object objects[] = {cube_at(7, v3(0, 0, -5)), cube_at(8, v3(0, 0, -0.1))};
    attach(f, h.b, objects, 2);
    pcz_node nodes[2];
    uint32_t count = 0;
    assert_ok(f, pcz_zone_content(f->world, h.b, nodes, 2, &count));
    visible = look_down_hall(f, &h);
    assert_true(count == 2 && visible->wanted_count == 0 && sees(visible, nodes[0]) &&
                sees(visible, player));
    assert_int_equal(update(f)->nodes_touched, 1);
    assert_true(touches(f, nodes[1], h.a) && f->update->event_count == 0);

    move_node(f, nodes[0], v3(0, 0, -14));
    assert_ok(f, pcz_zone_unload(f->world, h.b, NULL));
    update(f);
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 2);
}

WORLD_TEST(attaching_allocates_nothing_and_leaves_an_update_nothing_to_do) {
    static pcz_content_object objects[3000];
    rng random = {1};
    for (uint32_t i = 0; i < COUNT_OF(objects); i++) {
        objects[i] = cube_at(i, rng_in_box(&random, (pcz_box){{-4, -1, -9}, {4, 1, -1}}));
    }
    const hall h = build_hall(f);
    update(f);
    attach(f, h.b, objects, COUNT_OF(objects));
    assert_ok(f, pcz_zone_unload(f->world, h.b, NULL));
    assert_int_equal(update(f)->nodes_touched, 0);

    const size_t before = f->memory.live_bytes;
    pcz_content *content = make_content(f, objects, COUNT_OF(objects));
    assert_near((double)pcz_content_size(content), (double)(f->memory.live_bytes - before), 0);
    const size_t requests = f->memory.requests;
    assert_ok(f, pcz_zone_attach(f->world, h.b, content));
    assert_int_equal(f->memory.requests, requests);
    assert_int_equal(update(f)->nodes_touched, 0);
    assert_status(f, pcz_zone_attach(f->world, h.c, content), PCZ_ERROR_ARGUMENT);
    pcz_content_destroy(content);
}

WORLD_TEST(content_of_a_carried_zone_is_in_its_carriers_coordinates) {
    const pcz_node carrier =
        add_node(f, (pcz_node_desc){.position = {1e7, 0, 0}, .rotation = {0, 1, 0, 0}});
    const hall h = build_carried_hall(f, carrier);
    update(f);
    const pcz_content_object object = cube_at(1, v3(1, 0, -5));
    attach(f, h.b, &object, 1);
    update(f);
    assert_int_equal(overlap(f, (pcz_overlap_desc){.center = {1e7 - 1, 0, 5}})->count, 1);
}

ONE_WORLD_TEST(bad_content_is_refused_and_waiting_content_holds_its_plugin) {
    pcz_error error;
    pcz_content *content = NULL;
    const pcz_content_object objects[] = {cube_at(1, v3(0, 0, 0)), cube_at(42, v3(NAN, 0, 0))};
    assert_status(f,
                  pcz_content_create(f->world,
                                     &(pcz_content_desc){.objects = objects, .object_count = 2},
                                     &content, &error),
                  PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "object 2 of 2 (id 42)"));
    assert_status(
        f, pcz_content_create(f->world, &(pcz_content_desc){.type = "nothing"}, &content, &error),
        PCZ_ERROR_NOT_FOUND);

    content = make_content(f, objects, 1);
    const pcz_zone fresh = add_zone(f, (pcz_zone_desc){0});
    assert_status(f, pcz_zone_attach(f->world, fresh, content), PCZ_ERROR_UNFINISHED);
    assert_status(f, pcz_registry_reload(f->registry, "zone_octree"), PCZ_ERROR_BUSY);
    pcz_content_destroy(content);
    assert_ok(f, pcz_registry_reload(f->registry, "zone_octree"));
}

static double height_after_reloading(fixture *f, pcz_zone tile) {
    const pcz_content_desc desc = {"terrain", hill_options, .option_count = COUNT_OF(hill_options)};
    pcz_content *content = NULL;
    assert_ok(f, pcz_zone_unload(f->world, tile, NULL));
    update(f);
    assert_ok(f, pcz_content_create(f->world, &desc, &content, NULL));
    assert_ok(f, pcz_zone_attach(f->world, tile, content));
    pcz_content_destroy(content);
    update(f);
    pcz_ground ground;
    assert_ok(f, pcz_zone_ground(f->world, tile, v3(1, 5, 1), &ground));
    return ground.position.y;
}

ONE_WORLD_TEST(a_crater_is_still_there_when_its_tile_comes_back) {
    const pcz_zone tile = add_hill(f, (pcz_zone_desc){0});
    update(f);
    assert_near(height_after_reloading(f, tile), 1, 0);
    for (int depth = 1; depth < 3; depth++) {
        const float height = (float)-depth;
        assert_ok(f, pcz_zone_patch(f->world, tile,
                                    &(pcz_patch){"heights", 1, 1, 1, 1, &height,
                                                 .byte_count = sizeof height}));
        assert_near(height_after_reloading(f, tile), -depth, 0);
        assert_near(height_after_reloading(f, tile), -depth, 0);
    }
    assert_ok(f, pcz_zone_drop_geometry(f->world, tile));
    assert_near(height_after_reloading(f, tile), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(an_unloaded_zone_keeps_its_portals_and_its_visitors_and_is_wanted),
        world_test(attaching_allocates_nothing_and_leaves_an_update_nothing_to_do),
        world_test(content_of_a_carried_zone_is_in_its_carriers_coordinates),
        world_test(bad_content_is_refused_and_waiting_content_holds_its_plugin),
        world_test(a_crater_is_still_there_when_its_tile_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
