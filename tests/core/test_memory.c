/* Warm views allocate nothing, and any allocation may fail. */
#include "oracle/stage.h"
#include "support/digest.h"
#include "support/scenes.h"

#include <stdio.h>

static void ask_many_things(stage *s) {
    rng random = {5};
    for (uint32_t i = 0; i < 40; i++) {
        const lens view = generate_lens(s->m, i % 5 == 0, &random);
        const pcz_camera camera = stage_camera(s, &view);
        cull(s->f, (pcz_view_desc){camera, .flags = i % 3 ? 0 : PCZ_VIEW_BEAMS, .order = i % 4,
                                   .budget = i % 7 ? 0 : 2});
        cast_ray(s->f, (pcz_ray_desc){camera.eye, camera.forward, .mode = i % 3});
        overlap(s->f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, i % 3, camera.eye, .radius = 9,
                                         .order = i % 4});
        trace(s->f, (pcz_trace_desc){camera.eye, .to = v3_step(camera.eye, camera.forward, 30)});
    }
    const pcz_pairs *pairs = NULL;
    assert_ok(s->f, pcz_query_pairs(s->f->query, s->f->world, NULL, &pairs));
}

WORLD_TEST(warm_views_and_queries_allocate_nothing) {
    stage s = {.f = f};
    stage_build(&s, generate_level(&level_plans[PLAN_EVERYTHING], NULL, &s.random), (staging){0});
    const size_t cold = f->memory.requests;
    ask_many_things(&s);
    const size_t warm = f->memory.requests;
    assert_true(warm > cold);
    ask_many_things(&s);
    assert_int_equal(f->memory.requests, warm);
}

/* A story in which every call that runs out of memory is simply made again. It is first told with
 * no failure, and nothing that is learnt when it is told again may differ from that. */
enum { MOST_CALLS = 512 };

typedef struct story {
    fixture *f;
    const struct story *expected; /* null the first time */
    uint32_t calls;
    uint64_t worlds[MOST_CALLS]; /* before each call; kept the first time */
    uint64_t events, answers;    /* sums of digests, in which order does not count */
    pcz_node carrier, nodes[150];
    pcz_zone rooms[3];
} story;

static uint64_t digest_now(const story *s) {
    const pcz_world *world = s->f->world;
    const bool settled = pcz_world_validate(world, NULL) == PCZ_OK;
    return digest_pair(digest_settings(world), settled ? digest_outcome(world) : 0);
}

static void begin_call(story *s, const char *text) {
    s->f->doing = text;
    assert_true(s->calls < MOST_CALLS);
    s->worlds[s->calls++] = s->expected ? 0 : digest_now(s);
}

static bool ran_out(story *s, pcz_status status) {
    if (status != PCZ_ERROR_MEMORY) {
        assert_ok(s->f, status);
        return false;
    }
    assert_true(s->f->memory.refusals > 0 && s->f->memory.last_refused != 0);
    counting_allocator_recover(&s->f->memory);
    return true;
}

static void expect_world_as_it_was(const story *s) {
    assert_true(s->expected && digest_now(s) == s->expected->worlds[s->calls - 1]);
}

#define persist(s, call)                                                                           \
    for (begin_call(s, #call); ran_out(s, call);)                                                  \
    expect_world_as_it_was(s)

static void tell_update(story *s) {
    fixture *f = s->f;
    f->doing = "update";
    while (ran_out(s, pcz_world_update(f->world, &f->update))) {
        const pcz_visible *visible = NULL;
        assert_status(f, pcz_view_cull(f->view, f->world, &(pcz_view_desc){0}, &visible),
                      PCZ_ERROR_UNFINISHED);
    }
    for (uint32_t i = 0; i < f->update->event_count; i++) {
        const pcz_event *event = &f->update->events[i];
        uint64_t digest = digest_handle(digest_pair(event->id, event->kind), event->portal);
        digest = digest_handle(digest_handle(digest, event->from), event->to);
        s->events += event->warp ? digest_point(digest, event->warp->origin) : digest;
    }
    s->answers = digest_pair(s->answers, digest_outcome(f->world));
}

static void note_visible(story *s, const pcz_visible *visible) {
    s->answers = digest_point(s->answers,
                              v3(visible->zone_count, visible->light_count, visible->echo_count));
    for (uint32_t i = 0; i < visible->object_count; i++) {
        s->answers += digest_handle(0, visible->objects[i].node);
    }
    for (uint32_t i = 0; i < visible->child_count; i++) {
        note_visible(s, visible->children[i].visible);
    }
}

static void note_hits(story *s, const pcz_hits *hits) {
    s->answers = digest_pair(s->answers, hits->leg_count);
    for (uint32_t i = 0; i < hits->count; i++) {
        s->answers += digest_point(0, v3(PCZ_SLOT(hits->hits[i].node), hits->hits[i].distance, 0));
    }
}

static void tell_answers(story *s, pcz_vec3 eye) {
    fixture *f = s->f;
    const pcz_visible *visible = NULL;
    pcz_view_desc view = {square_camera(NO_ZONE, eye, AHEAD), .flags = PCZ_VIEW_BEAMS, .order = 1};
    for (view.budget = 0; view.budget < 2; view.budget++) {
        persist(s, pcz_view_cull(f->view, f->world, &view, &visible));
        note_visible(s, visible);
    }
    const pcz_hits *hits = NULL;
    const pcz_ray_desc ray = {eye, AHEAD, .mode = PCZ_RAY_ALL};
    persist(s, pcz_query_ray(f->query, f->world, &ray, &hits));
    note_hits(s, hits);
    pcz_overlap_desc blast = {PCZ_OVERLAP_SPHERE, .center = eye, .radius = 20, .order = 2};
    for (; blast.spread <= PCZ_SPREAD_EVERYWHERE; blast.spread++) {
        persist(s, pcz_query_overlap(f->query, f->world, &blast, &hits));
        note_hits(s, hits);
    }
    const pcz_trace *path = NULL;
    const pcz_trace_desc walk = {eye, .to = v3_step(eye, AHEAD, 30)};
    persist(s, pcz_query_trace(f->query, f->world, &walk, &path));
    const pcz_pairs *pairs = NULL;
    persist(s, pcz_query_pairs(f->query, f->world, NULL, &pairs));
    s->answers = digest_pair(digest_pair(s->answers, path->portal_count), pairs->count);
}

static void tell_of_rooms(story *s) {
    static const char *const names[] = {"fore", "middle", "aft"};
    pcz_world *world = s->f->world;
    persist(s, pcz_node_create(world, &(pcz_node_desc){.id = 1000}, &s->carrier));
    for (uint32_t i = 0; i < 3; i++) {
        pcz_plane planes[6];
        const uint32_t size = 6;
        solid_planes(transform_onto(hall_room(i)), planes);
        const pcz_volume volume = {i == 1 ? PCZ_VOLUME_PIECES : PCZ_VOLUME_BOX, .box = hall_room(i),
                                   .planes = planes, .piece_sizes = &size, .piece_count = 1};
        const pcz_zone_desc room = {.name = names[i], .volume = volume, .carrier = s->carrier};
        persist(s, pcz_zone_create(world, &room, &s->rooms[i]));
        const doorway doors[] = {doorway_at(-10.0 * i, -1, 1),
                                 doorway_reversed(doorway_at(10 - 10.0 * i, -1, 1))};
        for (uint32_t k = 0; k < 2; k++) {
            const pcz_portal_desc half = {k ? NULL : names[i], s->rooms[i],
                                          .shape = doorway_shape(&doors[k]),
                                          .flags = i == 2 && k == 0 ? PCZ_PORTAL_OUTER : 0};
            persist(s, pcz_portal_create(world, &half, NULL));
        }
    }
    persist(s, pcz_portal_link_all(world, 0, NULL, 0, NULL));
}

static void tell_of_contents(story *s) {
    pcz_world *world = s->f->world;
    pcz_node_desc descs[COUNT_OF(s->nodes)];
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        descs[i] = (pcz_node_desc){
            .id = i, .position = {0.9 * sin(i), 0, 9 - 0.23 * i}, .bounds = cube_of(0.4)};
    }
    persist(s, pcz_node_create_many(world, descs, COUNT_OF(descs), s->nodes));
    const pcz_node_desc rod = {1001, s->nodes[0], .bounds = {{0, 0, -35}, {0.1, 0.1, 0}}};
    pcz_node made = {0};
    persist(s, pcz_node_create(world, &rod, &made));
    pcz_light light = {0};
    persist(s, pcz_light_create(world, &(pcz_light_desc){.node = made}, &light));
}

static void tell_of_changes(story *s) {
    pcz_world *world = s->f->world;
    for (uint32_t i = 0; i < COUNT_OF(s->nodes); i += 2) {
        persist(s, pcz_node_set_position(world, s->nodes[i], v3(0, 0.5, -27 + 0.21 * i)));
    }
    persist(s, pcz_node_set_position(world, s->carrier, v3(0, 0, -3.03)));
    persist(s, pcz_node_set_parent(world, s->nodes[5], s->nodes[7], PCZ_KEEP_WORLD));
    persist(s, pcz_node_teleport(world, s->nodes[9], v3(0, 0, -40), NO_ZONE));
    tell_update(s);
    tell_answers(s, v3(0, 0, 5));
    persist(s, pcz_zone_set_type(world, s->rooms[0], "default", NULL, 0));
    persist(s, pcz_zone_destroy(world, s->rooms[1]));
    persist(s, pcz_node_destroy(world, s->nodes[7]));
    persist(s, pcz_world_relocate(world, cube_of(50)));
    tell_update(s);
    tell_answers(s, v3(0, 0, -8));
    persist(s, pcz_node_destroy(world, s->carrier));
    tell_update(s);
}

static void tell_of_a_ship(story *s) {
    tell_of_rooms(s);
    tell_of_contents(s);
    tell_update(s);
    tell_answers(s, v3(0, 0, 5));
    tell_of_changes(s);
}

/* The second story has all that the first lacks. */
typedef struct fittings {
    pcz_zone hill;
    pcz_portal entry, exit, mirror;
    pcz_light lights[3];
    pcz_node boat;
} fittings;

static pcz_portal tell_of_a_portal(story *s, pcz_portal_desc desc, doorway door) {
    pcz_portal made = {0};
    desc.shape = doorway_shape(&door);
    persist(s, pcz_portal_create(s->f->world, &desc, &made));
    return made;
}

static void tell_of_fittings(story *s, fittings *own) {
    pcz_world *world = s->f->world;
    own->entry =
        tell_of_a_portal(s, (pcz_portal_desc){"in", .zone = s->rooms[0]}, doorway_at(3, 2, 4));
    own->exit = tell_of_a_portal(s, (pcz_portal_desc){.zone = s->rooms[2]},
                                 doorway_reversed(doorway_at(-12, 2, 4)));
    persist(s, pcz_portal_link_warp(world, own->entry, own->exit));
    own->mirror =
        tell_of_a_portal(s, (pcz_portal_desc){.zone = s->rooms[0], .flags = PCZ_PORTAL_MIRROR},
                         doorway_at(1, -4, -2));
    tell_of_a_portal(s, (pcz_portal_desc){.zone = s->rooms[1], .flags = PCZ_PORTAL_ANTI},
                     doorway_at(-3, 0.5, 2));

    const pcz_zone_desc hill = {"hill", "terrain", hill_options, COUNT_OF(hill_options),
                                .flags = PCZ_ZONE_SKY};
    persist(s, pcz_zone_create(world, &hill, &own->hill));
    const pcz_shape dome = {PCZ_SHAPE_SPHERE, .center = {1, 0, 1}, .radius = 0.9};
    persist(s, pcz_portal_create(
                   world, &(pcz_portal_desc){NULL, s->rooms[0], own->hill, .shape = dome}, NULL));

    /* A carrier within a carrier. */
    pcz_zone cabin = {0};
    persist(s, pcz_node_create(world, &(pcz_node_desc){.position = {-3, 0, 7}}, &own->boat));
    const pcz_zone_desc aboard = {.volume = {PCZ_VOLUME_BOX, .box = cube_of(1)},
                                  .carrier = own->boat};
    persist(s, pcz_zone_create(world, &aboard, &cabin));
    tell_of_a_portal(s, (pcz_portal_desc){.zone = cabin, .flags = PCZ_PORTAL_OUTER},
                     doorway_at(-1, -1, 1));

    const pcz_vec3 places[] = {{3, 0, 3.05}, {-3, 0, 6.05}, {0, 0, -5}};
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        const pcz_node_desc lamp = {i, .position = places[i], .bounds = cube_of(0.2)};
        persist(s, pcz_node_create(world, &lamp, &s->nodes[i]));
        persist(s, pcz_light_create(world, &(pcz_light_desc){i, s->nodes[i], .kind = i},
                                    &own->lights[i]));
    }
}

static pcz_status load(pcz_world *world, pcz_zone zone, const pcz_content_desc *desc) {
    pcz_content *content = NULL;
    pcz_status status = pcz_content_create(world, desc, &content, NULL);
    status = status == PCZ_OK ? pcz_zone_attach(world, zone, content) : status;
    pcz_content_destroy(content);
    return status;
}

static void tell_of_loading(story *s, pcz_zone zone, const pcz_content_desc *desc) {
    persist(s, load(s->f->world, zone, desc));
}

static void tell_more_answers(story *s, const fittings *own) {
    fixture *f = s->f;
    const pcz_visible *visible = NULL;
    const pcz_chunks *chunks = NULL;
    const pcz_explanation *why = NULL;
    const pcz_exits *exits = NULL;
    const pcz_hits *hits = NULL;
    const pcz_camera plan = {{0, 0, 8}, .ortho_height = 6};
    const pcz_view_desc both = {{.eye = {1, 0.5, 8}}, &plan, .order = PCZ_ORDER_NEAR_FIRST};
    tell_answers(s, v3(3, 0, 6));
    persist(s, pcz_view_cull(f->view, f->world, &both, &visible));
    note_visible(s, visible);
    assert_true(visible->child_count >= 2);
    persist(s, pcz_view_chunks(f->view, f->world, NULL, &chunks));
    assert_int_equal(chunks->count, 1);
    persist(s, pcz_view_explain(f->view, f->world, s->nodes[2], &why));
    persist(s, pcz_query_exits(f->query, f->world, s->rooms[0], NULL, &exits));
    s->answers = digest_point(s->answers, v3(why->reason, why->portal_count, exits->count));
    for (uint32_t i = 0; i < COUNT_OF(own->lights); i++) {
        persist(s, pcz_query_casters(f->query, f->world, own->lights[i], 0, &hits));
        note_hits(s, hits);
    }
}

static void tell_of_refitting(story *s, const fittings *own) {
    static const pcz_branch tree[] = {{{{0, 0, 1}, 20}, 1, 0}, {{{0, 0, -1}, -10}, -1, 0}};
    static const char *const types[] = {"default", "bsp", "terrain", "octree"};
    pcz_world *world = s->f->world;
    const doorway wide = doorway_at(1, -5, -1);
    const pcz_shape shape = doorway_shape(&wide);
    const float height = 0.5f;
    const pcz_patch patch = {"heights", 1, 1, 1, 1, &height, .byte_count = sizeof height};
    const pcz_volume volume = {PCZ_VOLUME_TREE, .branch_count = 2, .branches = tree};
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        persist(s, pcz_zone_set_type(world, s->rooms[1], types[i], NULL, 0));
    }
    persist(s, pcz_zone_patch(world, own->hill, &patch));
    persist(s, pcz_zone_set_volume(world, s->rooms[2], &volume));
    persist(s, pcz_zone_set_priority(world, s->rooms[2], 1));
    persist(s, pcz_zone_set_flags(world, s->rooms[1], PCZ_ZONE_SKY));
    persist(s, pcz_portal_set_shape(world, own->mirror, &shape));
    persist(s, pcz_portal_set_openness(world, own->entry, 0.5));
    persist(s, pcz_light_set(world, own->lights[0], &(pcz_light_desc){.range = 12}));
    persist(s, pcz_node_set_position(world, s->nodes[0], v3(3, 0, 1)));
    persist(s, pcz_node_set_position(world, own->boat, v3(0, 0, 0.5)));
    persist(s, pcz_node_set_rotation(world, own->boat, turn_about(v3(0, 1, 0), 0.3)));
    pcz_node props[6];
    persist(s, pcz_zone_content(world, s->rooms[1], props, COUNT_OF(props), &(uint32_t){0}));
    persist(s, pcz_node_set_scale(world, props[0], v3(2, 2, 2)));
    persist(s, pcz_node_set_bounds(world, props[1], cube_of(HUGE_VAL)));
    persist(s, pcz_node_set_tracking_point(world, props[2], v3(0, 0, 9)));
    persist(s, pcz_node_set_flags(world, props[3], PCZ_NODE_QUIET | PCZ_NODE_VISITS_BY_VOLUME));
    persist(s, pcz_node_set_mask(world, props[4], 0));
    persist(s, pcz_node_set_zone(world, props[5], s->rooms[0]));
}

static void tell_of_everything_else(story *s) {
    pcz_world *world = s->f->world;
    fittings own;
    pcz_content_object objects[40];
    for (uint32_t i = 0; i < COUNT_OF(objects); i++) {
        objects[i] = (pcz_content_object){
            i, .bounds = box_round(v3(sin(i), 0, -0.25 * i), v3(0.3, 0.3, 0.3))};
    }
    tell_of_rooms(s);
    tell_of_fittings(s, &own);
    tell_update(s);
    tell_of_loading(s, s->rooms[1],
                    &(pcz_content_desc){"bsp", .object_count = COUNT_OF(objects), objects});
    tell_of_loading(
        s, own.hill,
        &(pcz_content_desc){"terrain", hill_options, .option_count = COUNT_OF(hill_options)});
    tell_update(s);
    tell_more_answers(s, &own);
    tell_of_refitting(s, &own);
    tell_update(s);
    assert_same(home_of(s->f, s->nodes[0]), s->rooms[2]);
    tell_more_answers(s, &own);
    persist(s, pcz_zone_unload(world, s->rooms[1], NULL));
    persist(s, pcz_zone_drop_geometry(world, own.hill));
    persist(s, pcz_portal_unlink(world, own.entry));
    persist(s, pcz_portal_destroy(world, own.mirror));
    persist(s, pcz_light_destroy(world, own.lights[1]));
    persist(s, pcz_node_destroy(world, own.boat));
    tell_update(s);
}

static void tell_story(story *s, void (*plot)(story *s)) {
    fixture *f = s->f;
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    const pcz_world_desc desc = {.zone_type = f->zone_type, .allocator = allocator};
    persist(s, pcz_world_create(f->registry, &desc, &f->world));
    persist(s, pcz_view_create(&allocator, &f->view));
    persist(s, pcz_query_create(&allocator, &f->query));
    plot(s);
    tell_answers(s, v3(0, 0, 5));
    counting_allocator_recover(&f->memory);
    assert_ok(f, pcz_world_update(f->world, NULL));
    assert_int_equal(update(f)->event_count, 0);
    s->answers = digest_pair(s->answers, digest_settings(f->world));
}

static void fail_each_allocation(fixture *f, void (*plot)(story *s),
                                 void (*sabotage)(counting_allocator *, size_t)) {
    fixture_clear(f);
    const size_t before = f->memory.requests;
    story expected = {.f = f};
    tell_story(&expected, plot);
    const size_t total = f->memory.requests - before;
    assert_true(total > 20);
    for (size_t granted = 0; granted < total; granted++) {
        fixture_clear(f);
        assert_int_equal(f->memory.live_blocks, 0);
        snprintf(f->context, sizeof f->context, "after %lu allocations", (unsigned long)granted);
        sabotage(&f->memory, granted);
        story told = {f, .expected = &expected};
        tell_story(&told, plot);
        assert_true(told.events == expected.events);
        assert_true(told.answers == expected.answers);
    }
}

WORLD_TEST(each_allocation_fails_in_turn) {
    fail_each_allocation(f, tell_of_a_ship, counting_allocator_fail_once);
}

WORLD_TEST(memory_runs_out_at_each_allocation_in_turn) {
    fail_each_allocation(f, tell_of_a_ship, counting_allocator_fail_from);
}

ONE_WORLD_TEST(so_it_does_with_warps_lights_terrain_content_and_swaps) {
    fail_each_allocation(f, tell_of_everything_else, counting_allocator_fail_once);
    fail_each_allocation(f, tell_of_everything_else, counting_allocator_fail_from);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(warm_views_and_queries_allocate_nothing),
        world_test(each_allocation_fails_in_turn),
        world_test(memory_runs_out_at_each_allocation_in_turn),
        world_test(so_it_does_with_warps_lights_terrain_content_and_swaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
