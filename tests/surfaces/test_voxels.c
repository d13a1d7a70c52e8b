/* The host's side of a surface, on the voxel example: random blocks, turned each way, against
 * answers worked out from the blocks one by one. */
#include "support/random.h"
#include "support/shorthand.h"

#include <pcz/ext/geometry.h>
#include <pcz/measure.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 19, ROWS = 5, LAYERS = 18, SEEDS = 8, TRIES = 60 };

typedef struct rock {
    uint8_t blocks[LAYERS][ROWS][COLUMNS];
    uint32_t turns;
    pcz_zone zone;
    pcz_option options[5];
} rock;

/* A square between a block and the air, as a flat box in the world. */
typedef struct square {
    pcz_box box;
    pcz_vec3 normal;
    uint64_t block;
} square;

static square squares[6 * COLUMNS * ROWS * LAYERS];
static uint32_t square_count;

static pcz_vec3 turned(pcz_vec3 v, uint32_t turns) {
    return turns ? turned(v3(v.x, -v.z, v.y), turns - 1) : v;
}

static pcz_box box_of(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_box){v3(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)),
                     v3(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z))};
}

static bool is_solid(const rock *made, pcz_vec3 at) {
    return at.x >= 0 && at.x < COLUMNS && at.y >= 0 && at.y < LAYERS && at.z >= 0 && at.z < ROWS &&
           made->blocks[(int)at.y][(int)at.z][(int)at.x];
}

static void list_squares(const rock *made) {
    static const pcz_vec3 ways[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                    {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    square_count = 0;
    for (uint32_t i = 0; i < 6 * sizeof made->blocks; i++) {
        const uint32_t block = i / 6, row = block / COLUMNS % ROWS, layer = block / COLUMNS / ROWS;
        const pcz_vec3 way = ways[i % 6],
                       middle = v3(block % COLUMNS + 0.5, layer + 0.5, row + 0.5);
        if (is_solid(made, middle) && !is_solid(made, v3_add(middle, way))) {
            const pcz_vec3 center = v3_add(middle, v3_scale(way, 0.5));
            const pcz_vec3 half =
                v3_scale(v3(1 - fabs(way.x), 1 - fabs(way.y), 1 - fabs(way.z)), 0.5);
            squares[square_count++] = (square){box_of(turned(v3_sub(center, half), made->turns),
                                                      turned(v3_add(center, half), made->turns)),
                                               turned(way, made->turns), block};
        }
    }
}

static void make_rock(fixture *f, rock *made, rng *random, uint32_t turns) {
    if (!pcz_registry_type(f->registry, "voxel")) {
        assert_ok(f, pcz_registry_load(f->registry, VOXEL_PLUGIN));
    }
    *made = (rock){.turns = turns,
                   .options = {{"blocks", PCZ_OPTION_BYTES, .bytes = made->blocks,
                                .byte_count = sizeof made->blocks},
                               {PCZ_OPTION_TURNS, PCZ_OPTION_INTEGER, .integer = turns},
                               {"columns", PCZ_OPTION_INTEGER, .integer = COLUMNS},
                               {"rows", PCZ_OPTION_INTEGER, .integer = ROWS},
                               {"layers", PCZ_OPTION_INTEGER, .integer = LAYERS}}};
    for (size_t i = 0; i < sizeof made->blocks; i++) {
        ((uint8_t *)made->blocks)[i] =
            rng_below(random, 8) ? 0 : (uint8_t)(1 + rng_below(random, 4));
    }
    const pcz_zone_desc desc = {"rock", "voxel", made->options, .option_count = 5};
    assert_ok(f, pcz_zone_create(f->world, &desc, &made->zone));
    update(f);
    list_squares(made);
}

static pcz_vec3 point_in(const rock *made, rng *random) {
    const double x = rng_between(random, -1, COLUMNS + 1), y = rng_between(random, -1, LAYERS + 1);
    return turned(v3(x, y, rng_between(random, -1, ROWS + 1)), made->turns);
}

static double gap_to(const pcz_box *box, pcz_vec3 p) {
    return v3_distance(p, v3(fmin(fmax(p.x, box->min.x), box->max.x),
                             fmin(fmax(p.y, box->min.y), box->max.y),
                             fmin(fmax(p.z, box->min.z), box->max.z)));
}

/* Null if there is none between the two. */
static const square *first_square(pcz_vec3 from, pcz_vec3 to, double *fraction) {
    const square *first = NULL;
    const pcz_vec3 step = v3_sub(to, from);
    *fraction = 1;
    for (const square *at = squares; at < squares + square_count; at++) {
        const double t = v3_dot(v3_sub(at->box.min, from), at->normal) / v3_dot(step, at->normal);
        if (t >= 0 && t < *fraction && gap_to(&at->box, v3_add(from, v3_scale(step, t))) < 1e-9) {
            *fraction = t;
            first = at;
        }
    }
    return first;
}

static void assert_lines_agree(fixture *f, const rock *made, rng *random, bool has_hits) {
    uint32_t hit_count = 0;
    for (int i = 0; i < TRIES; i++) {
        pcz_trace_desc line = {point_in(made, random), .zone = made->zone};
        line.to = point_in(made, random);
        double fraction;
        const square *first = first_square(line.from, line.to, &fraction);
        const pcz_trace *trace = NULL;
        assert_ok(f, pcz_query_trace(f->query, f->world, &line, &trace));
        assert_true(trace->fraction == 1 && !trace->surface);
        line.flags = PCZ_QUERY_SURFACES;
        assert_ok(f, pcz_query_trace(f->query, f->world, &line, &trace));
        assert_near(trace->fraction, fraction, 1e-9);
        assert_int_equal(trace->surface != NULL, first != NULL);
        if (first && trace->surface) {
            assert_at(trace->surface->normal, first->normal, 0);
            assert_near(gap_to(&first->box, trace->position), 0, 1e-9);
        }
        const pcz_ray_desc ray = {line.from, v3_sub(line.to, line.from),
                                  v3_distance(line.from, line.to), .zone = made->zone,
                                  .flags = has_hits ? 0 : PCZ_RAY_NORMALS};
        const pcz_hits *hits = NULL;
        assert_ok(f, pcz_query_ray(f->query, f->world, &ray, &hits));
        assert_true(hits->count == (first != NULL) && !hits->surfaces == !first);
        if (first && hits->surfaces) {
            assert_at(hits->surfaces[0].normal, first->normal, 0);
            assert_int_equal(hits->surfaces[0].feature, has_hits ? first->block : 0);
            hit_count++;
        }
    }
    assert_true(hit_count > 5);
}

ONE_WORLD_TEST(rays_and_traces_give_the_first_face_with_its_normal_and_block) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        rng random = {seed};
        rock made;
        fixture_reset(f);
        make_rock(f, &made, &random, seed % 4);
        assert_lines_agree(f, &made, &random, true);
    }
}

static const pcz_zone_type *voxel_type;

static const void *geometry_alone(const pcz_zone_type *type, const char *id) {
    (void)type;
    return strcmp(id, PCZ_EXT_GEOMETRY) == 0 ? voxel_type->extension(voxel_type, id) : NULL;
}

/* The example as 1.0 would have had it. */
static const pcz_plugin *plain_voxel_entry(uint32_t host_abi) {
    static pcz_zone_type type;
    static const pcz_zone_type *const types[] = {&type};
    static pcz_plugin plugin;
    void *symbol = dlsym(dlopen(VOXEL_PLUGIN, RTLD_NOW), "pcz_plugin_entry");
    pcz_plugin_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry);
    plugin = *entry(host_abi);
    voxel_type = plugin.types[0];
    type = *voxel_type;
    type.extension = geometry_alone;
    plugin.types = types;
    return &plugin;
}

ONE_WORLD_TEST(a_type_that_gives_no_normals_has_those_of_its_triangles) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        rng random = {seed};
        rock made;
        fixture_reset(f);
        if (!pcz_registry_type(f->registry, "voxel")) {
            assert_ok(f, pcz_registry_add(f->registry, plain_voxel_entry));
        }
        make_rock(f, &made, &random, seed);
        assert_lines_agree(f, &made, &random, false);
    }
}

static bool shape_meets(const pcz_overlap_desc *shape, const pcz_box *box) {
    const pcz_vec3 half = shape->half_size;
    const pcz_box grown = {v3_sub(box->min, half), v3_add(box->max, half)};
    double least = gap_to(&grown, shape->center);
    for (int i = 1; shape->kind == PCZ_OVERLAP_CAPSULE && least < 3 && i <= 2000; i++) {
        const pcz_vec3 along = v3_scale(v3_sub(shape->end, shape->center), i / 2000.0);
        least = fmin(least, gap_to(box, v3_add(shape->center, along)));
    }
    return least <= shape->radius;
}

ONE_WORLD_TEST(an_overlap_that_asks_finds_a_surface_just_when_it_touches_a_face) {
    static const pcz_overlap_kind kinds[] = {PCZ_OVERLAP_SPHERE, PCZ_OVERLAP_BOX,
                                             PCZ_OVERLAP_CAPSULE};
    uint32_t counts[2] = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        rng random = {seed};
        rock made;
        fixture_reset(f);
        make_rock(f, &made, &random, seed % 4);
        for (uint32_t i = 0; i < TRIES; i++) {
            pcz_overlap_desc shape = {kinds[i % 3], i / 3 % 3, point_in(&made, &random),
                                      .zone = made.zone};
            const double size = rng_between(&random, 0.05, 0.9);
            shape.end = v3_add(shape.center, v3(0.7, -0.4, 0.2));
            shape.radius = shape.kind == PCZ_OVERLAP_BOX ? 0 : size;
            shape.half_size = v3_scale(v3(1, 0.5, 0.8), size - shape.radius);
            bool expected = false;
            for (uint32_t k = 0; k < square_count && !expected; k++) {
                expected = shape_meets(&shape, &squares[k].box);
            }
            const pcz_hits *hits = NULL;
            assert_ok(f, pcz_query_overlap(f->query, f->world, &shape, &hits));
            assert_int_equal(hits->count, 0);
            shape.flags = PCZ_QUERY_SURFACES;
            assert_ok(f, pcz_query_overlap(f->query, f->world, &shape, &hits));
            assert_int_equal(hits->count, expected);
            assert_true(!expected ||
                        (!hits->hits[0].node.bits && hits->hits[0].zone.bits == made.zone.bits));
            counts[expected]++;
        }
    }
    assert_true(counts[0] > 50 && counts[1] > 50);
}

static void assert_chunk_is_of_squares(fixture *f, const rock *made, const pcz_chunk *chunk) {
    static float positions[3 << 14], normals[3 << 14], uvs[2 << 14], colors[4 << 14];
    static uint32_t indices[3 << 13], materials[1 << 13];
    const pcz_chunk_arrays arrays = {positions, normals, uvs,
                                     colors,    indices, .materials = materials};
    assert_ok(f, pcz_chunk_painted_mesh(f->world, chunk, &arrays));
    for (size_t i = 0; i < chunk->triangle_count; i++) {
        pcz_vec3 corners[3], middle = chunk->to_world.origin;
        for (size_t k = 0; k < 3; k++) {
            const float *at = positions + 3 * (size_t)indices[3 * i + k];
            corners[k] = v3(at[0], at[1], at[2]);
            middle = v3_add(middle, v3_scale(corners[k], 1.0 / 3));
        }
        const square *own = squares;
        while (gap_to(&own->box, middle) > 1e-6) {
            assert_true(++own < squares + square_count);
        }
        const float *normal = normals + 3 * (size_t)indices[3 * i];
        assert_at(v3(normal[0], normal[1], normal[2]), own->normal, 0);
        assert_at(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])),
                  own->normal, 1e-6);
        assert_int_equal(materials[i] + 1, ((const uint8_t *)made->blocks)[own->block]);
        assert_near(gap_to(&chunk->bounds, middle), 0, 1e-6);
    }
}

ONE_WORLD_TEST(chunks_are_the_faces_in_their_materials) {
    for (uint32_t turns = 0; turns < 4; turns++) {
        rock made;
        fixture_reset(f);
        make_rock(f, &made, &(rng){turns}, turns);
        pcz_chunk chunks[4];
        uint32_t count = 0, triangles = 0;
        assert_ok(f, pcz_zone_chunks(f->world, made.zone, NULL, 0, chunks, 4, &count));
        for (uint32_t i = 0; i < count; i++) {
            assert_chunk_is_of_squares(f, &made, &chunks[i]);
            triangles += chunks[i].triangle_count;
        }
        assert_int_equal(triangles, 2 * square_count);
        const pcz_box corner = box_of(turned(v3(1, 1, 1), turns), turned(v3(2, 2, 2), turns));
        assert_ok(f, pcz_zone_chunks(f->world, made.zone, &corner, 0, NULL, 0, &count));
        assert_int_equal(count, 1);

        pcz_geometry_materials list;
        assert_ok(f, pcz_zone_materials(f->world, made.zone, &list));
        assert_string_equal(list.materials[list.count - 1].name, "crystal");
        assert_memory_equal(list.materials[0].image.bytes, "\x89PNG",
                            4); /* from beside the plugin */
    }
}

static void edit_a_box(fixture *f, rock *made, rng *random) {
    uint8_t cells[3 * 2 * 4];
    pcz_patch patch = {"blocks",       .columns = 3, .rows = 2,
                       .bytes = cells, sizeof cells, .layers = 4};
    patch.column = rng_below(random, COLUMNS - 2);
    patch.row = rng_below(random, ROWS - 1);
    patch.layer = rng_below(random, LAYERS - 3);
    for (uint32_t i = 0; i < sizeof cells; i++) {
        cells[i] = made->blocks[patch.layer + i / 6][patch.row + i / 3 % 2][patch.column + i % 3] =
            (uint8_t)rng_below(random, 2);
    }
    assert_ok(f, pcz_zone_patch(f->world, made->zone, &patch));
    patch.layer = LAYERS - 3;
    assert_status(f, pcz_zone_patch(f->world, made->zone, &patch), PCZ_ERROR_ARGUMENT);
}

ONE_WORLD_TEST(edits_in_three_dimensions_outlast_unloading) {
    rng random = {5};
    rock made;
    make_rock(f, &made, &random, 1);
    uint8_t first[sizeof made.blocks];
    made.options[0].bytes = memcpy(first, made.blocks, sizeof first);
    for (int i = 0; i < 30; i++) {
        edit_a_box(f, &made, &random);
    }
    list_squares(&made);
    assert_lines_agree(f, &made, &random, true);

    pcz_content *content = NULL;
    pcz_box box;
    assert_ok(f, pcz_zone_unload(f->world, made.zone, NULL));
    assert_ok(f, pcz_content_create(f->world,
                                    &(pcz_content_desc){"voxel", made.options, .option_count = 5},
                                    &content, NULL));
    assert_ok(f, pcz_content_geometry_bounds(content, &box));
    assert_at(box.max, v3(COLUMNS, 0, LAYERS), 0);
    assert_ok(f, pcz_zone_attach(f->world, made.zone, content));
    pcz_content_destroy(content);
    update(f);
    pcz_zone_desc desc;
    assert_ok(f, pcz_zone_get(f->world, made.zone, &desc));
    assert_memory_equal(desc.options[0].bytes, made.blocks, sizeof made.blocks);
    assert_lines_agree(f, &made, &random, true);
}

/* Saves the world from a level with one up axis, and loads it into one with another. */
static void pass_through_file(fixture *f, rock *made, pcz_vec3 from_up, pcz_vec3 to_up) {
    char folder[] = "/tmp/pcz-voxels-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/rock.glb", folder);
    pcz_level *level = NULL;
    assert_ok(f, pcz_level_create(f->world, &(pcz_level_desc){.up = from_up}, &level));
    assert_ok(f, pcz_level_save(level, path));
    pcz_level_destroy(level);
    fixture_reset(f);
    assert_ok(f, pcz_level_create(f->world, &(pcz_level_desc){.up = to_up}, &level));
    assert_ok(f, pcz_level_load(level, path, NULL, NULL));
    pcz_level_destroy(level);
    update(f);
    assert_ok(f, pcz_zone_find(f->world, "rock", &made->zone));
    assert_true(remove(path) == 0 && remove(folder) == 0);
}

ONE_WORLD_TEST(a_surface_stands_upright_in_a_level_whose_up_is_z) {
    const pcz_vec3 y = {0, 1, 0}, z = {0, 0, 1};
    const pcz_vec3 ups[] = {y, z, z, y};
    rng random = {7};
    rock made;
    make_rock(f, &made, &random, 0);
    for (int i = 1; i < 4; i++) {
        pass_through_file(f, &made, ups[i - 1], ups[i]);
        made.turns = ups[i].z > 0;
        list_squares(&made);
        assert_lines_agree(f, &made, &random, true);
        const square *top = squares;
        while (v3_dot(top->normal, ups[i]) < 1) {
            top++;
        }
        const pcz_vec3 middle = v3_scale(v3_add(top->box.min, top->box.max), 0.5);
        pcz_ground ground;
        assert_ok(f, pcz_zone_ground(f->world, made.zone, v3_add(middle, v3_scale(ups[i], 0.4)),
                                     &ground));
        assert_at(ground.position, middle, 1e-12);
        assert_at(ground.normal, ups[i], 0);
    }
}

static pcz_status load_dig_and_measure(fixture *f, pcz_level *level) {
    static const char text[] = "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": "
                               "[0]}], \"nodes\": [{\"name\": \"pit-room\", "
                               "\"extras\": {\"pcz_type\": \"voxel\", \"pcz_options\": "
                               "\"blocks=data:,%01%01%01%01 columns=2 rows=2\"}}]}";
    const pcz_load_desc load = {.bytes = text,
                                .byte_count = sizeof text - 1,
                                .options = (const char *[]){"layers=1", NULL}};
    const pcz_overlap_desc sphere = {PCZ_OVERLAP_SPHERE, .center = {1, 1.5, 1}, .radius = 1,
                                     .flags = PCZ_QUERY_SURFACES};
    pcz_zone zone = {0};
    pcz_measurement *facts = NULL;
    const pcz_hits *hits = NULL;
    pcz_status status = pcz_level_load(level, "pit.gltf", &load, NULL);
    status = status ? status : pcz_zone_find(f->world, "pit", &zone);
    status = status ? status
                    : pcz_zone_patch(f->world, zone,
                                     &(pcz_patch){"blocks", 0, 0, 1, 1, "", .byte_count = 1});
    status = status ? status : pcz_world_update(f->world, NULL);
    status = status ? status : pcz_query_overlap(f->query, f->world, &sphere, &hits);
    assert_true(status || hits->count == 1);
    status = status
                 ? status
                 : pcz_level_measure(level, &(pcz_measure_desc){.view_count = 2, .ray_count = 20},
                                     &facts, NULL);
    assert_true(status || (facts->view_count == 2 && facts->miss_count == 0));
    pcz_measurement_destroy(facts);
    return status;
}

ONE_WORLD_TEST(any_allocation_may_fail) {
    assert_ok(f, pcz_registry_load(f->registry, VOXEL_PLUGIN));
    size_t granted = 0;
    for (bool was_refused = true; was_refused; granted++) {
        pcz_level *level = NULL;
        fixture_reset(f);
        assert_ok(f, pcz_level_create(f->world, NULL, &level));
        const size_t before = f->memory.refusals;
        counting_allocator_fail_once(&f->memory, granted);
        const pcz_status status = load_dig_and_measure(f, level);
        counting_allocator_recover(&f->memory);
        was_refused = f->memory.refusals > before;
        assert_true(status == PCZ_OK || (was_refused && status == PCZ_ERROR_MEMORY));
        pcz_level_destroy(level);
    }
    assert_true(granted > 50);
}

ONE_WORLD_TEST(a_turned_surface_hides_only_what_is_behind_it) {
    for (uint32_t turns = 0; turns < 4; turns++) {
        rock made;
        fixture_reset(f);
        make_rock(f, &made, &(rng){turns}, turns);
        memset(made.blocks, 0, sizeof made.blocks);
        memset(made.blocks[9], 1, sizeof made.blocks[9]);
        assert_ok(f, pcz_zone_set_type(f->world, made.zone, "voxel", made.options, 5));
        const pcz_node over = add_cube(f, made.zone, turned(v3(9, 12, 2.5), turns));
        add_cube(f, made.zone, turned(v3(9, 7, 2.5), turns));
        update(f);
        const pcz_view_desc down = {.camera = {turned(v3(9, 16, 2.5), turns),
                                               turned(v3(0, -1, 0), turns), .zone = made.zone},
                                    .flags = PCZ_VIEW_OCCLUSION};
        const pcz_visible *visible = NULL;
        assert_ok(f, pcz_view_cull(f->view, f->world, &down, &visible));
        assert_int_equal(visible->object_count, 1);
        assert_same(visible->objects[0].node, over);
    }
}

ONE_WORLD_TEST(a_surface_is_met_through_a_door_and_turns_with_its_carrier) {
    static const uint8_t block = 1;
    const pcz_option options[] = {{"blocks", PCZ_OPTION_BYTES, .bytes = &block, .byte_count = 1},
                                  {"columns", PCZ_OPTION_INTEGER, .integer = 1},
                                  {"rows", PCZ_OPTION_INTEGER, .integer = 1},
                                  {"layers", PCZ_OPTION_INTEGER, .integer = 1}};
    assert_ok(f, pcz_registry_load(f->registry, VOXEL_PLUGIN));
    /* Half a turn about Y puts the block between x = -0.5 and 0.5, and z = -6 and -5. */
    pcz_zone_desc desc = {"rock", "voxel", options, .option_count = 4};
    assert_ok(
        f, pcz_node_create(f->world,
                           &(pcz_node_desc){.position = {0.5, -0.5, -5}, .rotation = {0, 1, 0, 0}},
                           &desc.carrier));
    const pcz_vec3 corners[] = {{-1, -1, -2}, {1, -1, -2}, {1, 1, -2}, {-1, 1, -2}};
    pcz_portal_desc door = {.zone = pcz_world_default_zone(f->world),
                            .shape = {.corners = corners, .corner_count = 4}};
    pcz_portal portal;
    assert_ok(f, pcz_zone_create(f->world, &desc, &door.target));
    assert_ok(f, pcz_portal_create(f->world, &door, &portal));
    const pcz_trace_desc line = {
        {0, 0, 0}, {0, 0, -10}, .through = PCZ_CHANNEL_MOVEMENT, .flags = PCZ_QUERY_SURFACES};
    const pcz_overlap_desc sphere = {PCZ_OVERLAP_SPHERE, .radius = 5.1,
                                     .flags = PCZ_QUERY_SURFACES};
    for (int is_open = 1; is_open >= 0; is_open--) {
        const pcz_trace *trace = NULL;
        const pcz_hits *hits = NULL;
        assert_ok(f, pcz_portal_set_openness(f->world, portal, is_open));
        update(f);
        assert_ok(f, pcz_query_trace(f->query, f->world, &line, &trace));
        assert_near(trace->fraction, is_open ? 0.5 : 0.2, 1e-9);
        assert_true((trace->surface != NULL) == is_open &&
                    (trace->stopped_by.bits == 0) == is_open);
        assert_true(!trace->surface || v3_distance(trace->surface->normal, v3(0, 0, 1)) < 1e-9);
        assert_ok(f, pcz_query_overlap(f->query, f->world, &sphere, &hits));
        assert_int_equal(hits->count, is_open);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(rays_and_traces_give_the_first_face_with_its_normal_and_block),
        world_test(a_type_that_gives_no_normals_has_those_of_its_triangles),
        world_test(an_overlap_that_asks_finds_a_surface_just_when_it_touches_a_face),
        world_test(chunks_are_the_faces_in_their_materials),
        world_test(edits_in_three_dimensions_outlast_unloading),
        world_test(a_surface_stands_upright_in_a_level_whose_up_is_z),
        world_test(any_allocation_may_fail),
        world_test(a_turned_surface_hides_only_what_is_behind_it),
        world_test(a_surface_is_met_through_a_door_and_turns_with_its_carrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
