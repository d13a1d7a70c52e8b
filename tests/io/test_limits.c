/* Files at and past the limits of docs/format.md, with little memory, time and stack to spend. */
#include "sketch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NEXT_TO_NOTHING = 1 << 18, UNPACKING = 96 << 20 };

#define ASSET "{\"asset\":{\"version\":\"2.0\"},"
#define AREA "mapProcFile003 model { \"_area0\" 0 } "

/* What the world, the level and jansson may still ask for. Giving back earns nothing. */
static size_t allowance = SIZE_MAX;

static void *allocate(void *user, size_t size, size_t align) {
    (void)user;
    const bool granted = size <= allowance;
    allowance -= granted ? size : 0;
    return granted ? aligned_alloc(align, (size + align - 1) / align * align) : NULL;
}

static void *spend(size_t size) {
    return allocate(NULL, size, 16);
}

static void release(void *user, void *block, size_t size, size_t align) {
    (void)user, (void)size, (void)align;
    free(block);
}

/* A file that loads must have `cause` in its first finding instead. */
static void expect_with(studio *s, const char *name, pcz_load_desc desc, size_t memory,
                        pcz_status expected, const char *cause) {
    pcz_world *world = NULL;
    pcz_level *level = NULL;
    const pcz_world_desc capped = {.allocator = {allocate, release, NULL}};
    assert_ok(s->f, pcz_world_create(s->f->registry, &capped, &world));
    assert_ok(s->f, pcz_level_create(world, NULL, &level));
    allowance = memory;
    const pcz_status status = pcz_level_load(level, path_of(s, name), &desc, NULL);
    allowance = SIZE_MAX;
    const pcz_finding *finding = pcz_level_finding(level, 0);
    const char *message = finding ? finding->message : pcz_level_error(level);
    if (status != expected || !strstr(message, cause) || (status && !strstr(message, name))) {
        fail_msg("wanted \"%s\", but got %s: %s", cause, pcz_status_text(status), message);
    }
    assert_true(status == PCZ_OK || pcz_world_nodes(world, NULL, 0) == 0);
    pcz_level_destroy(level);
    pcz_world_destroy(world);
}

static void expect(studio *s, const char *name, size_t memory, pcz_status expected,
                   const char *cause) {
    expect_with(s, name, (pcz_load_desc){0}, memory, expected, cause);
}

/* Writes each text so many times, with the number of the time for any %d in it. */
typedef struct run {
    const char *text;
    int times;
} run;

static void write_runs(studio *s, const char *name, const run *runs) {
    FILE *file = fopen(path_of(s, name), "w");
    assert_non_null(file);
    for (; runs->text; runs++) {
        const char *mark = strstr(runs->text, "%d");
        for (int i = 1; i <= runs->times; i++) {
            if (mark) {
                fprintf(file, "%.*s%d%s", (int)(mark - runs->text), runs->text, i, mark + 2);
            } else {
                fputs(runs->text, file);
            }
        }
    }
    assert_int_equal(fclose(file), 0);
}

#define WRITE(s, name, ...) write_runs(s, name, (const run[]){__VA_ARGS__, {0}})

ONE_LEVEL_TEST(a_file_over_2_gib_is_not_read) {
    write_text(s, "vast.glb", "");
    assert_int_equal(truncate(path_of(s, "vast.glb"), (off_t)PCZ_MAX_FILE_SIZE + 1), 0);
    expect(s, "vast.glb", NEXT_TO_NOTHING, PCZ_ERROR_LIMIT, "limit of 2 GiB");
    write_file(s, "boast.glb", "glTF\2\0\0\0\0\0\0\x70", 12);
    expect(s, "boast.glb", NEXT_TO_NOTHING, PCZ_ERROR_FORMAT, "12 bytes of 1879048192");
}

ONE_LEVEL_TEST(a_tiny_gltf_that_claims_a_billion_allocates_nothing) {
    static const struct {
        const char *path, *value;
        pcz_status status;
        const char *cause;
    } claims[] = {
        {"accessors/0/count", "1000000000", PCZ_ERROR_FORMAT, "it is out of range"},
        {"buffers/0/byteLength", "1000000000", PCZ_ERROR_FORMAT, "cut short"},
        {"meshes/0/primitives/0/attributes/POSITION", "2", PCZ_ERROR_LIMIT,
         "1000000000 vertices, and the limit is 67108864"},
        {"meshes/0/primitives/0/attributes/NORMAL", "2", PCZ_ERROR_LIMIT, "would unpack"},
        {"meshes/0/primitives/0/indices", "2", PCZ_ERROR_LIMIT, "the limit is 201326592"},
        {"nodes/0/extensions", "{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':2}}}",
         PCZ_ERROR_LIMIT, "1000000000 instances, and the limit is 16777216"},
        {"animations",
         "[{'samplers':[{'input':3,'output':2}],"
         "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
         PCZ_ERROR_LIMIT, "would unpack"},
    };
    for (size_t i = 0; i < sizeof claims / sizeof *claims; i++) {
        sketch k;
        sketch_begin(&k);
        sketch_node(&k, SCENE, "'mesh':0");
        for (size_t made = 0; made < 2; made++) {
            const int zeros = sketch_accessor(&k, (const float[3]){0}, 1, made ? 1 : 3);
            sketch_set(&k, "null", "accessors/%d/bufferView", zeros);
            sketch_set(&k, "1000000000", "accessors/%d/count", zeros);
        }
        sketch_set(&k, claims[i].value, "%s", claims[i].path);
        sketch_write(&k, s, "boast.gltf");
        expect(s, "boast.gltf", NEXT_TO_NOTHING, claims[i].status, claims[i].cause);
    }
}

ONE_LEVEL_TEST(a_tiny_proc_that_claims_a_billion_allocates_nothing) {
    static const char *const claims[] = {AREA "model { \"m\" 1000000000 }",
                                         AREA "model { \"m\" 1 { \"t\" 1000000000 3 } }",
                                         AREA "model { \"m\" 1 { \"t\" 0 1000000000 } }",
                                         AREA "interAreaPortals { 1000000000 0 }",
                                         AREA "interAreaPortals { 1 1000000000 }",
                                         AREA "nodes { 1000000000 }"};
    for (size_t i = 0; i < sizeof claims / sizeof *claims; i++) {
        write_text(s, "boast.proc", claims[i]);
        expect(s, "boast.proc", NEXT_TO_NOTHING, PCZ_ERROR_FORMAT, "is 1000000000");
    }
    write_text(s, "boast.proc", AREA "model { \"_area1048576\" 0 }");
    expect(s, "boast.proc", NEXT_TO_NOTHING, PCZ_ERROR_LIMIT, "at most 1048576 areas");
}

ONE_LEVEL_TEST(what_is_shared_cannot_multiply_without_end) {
    WRITE(s, "names.gltf",
          {ASSET "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":100000}],"
                 "\"nodes\":[{\"extensions\":{\"EXT_mesh_gpu_instancing\":"
                 "{\"attributes\":{\"SCALE\":0}}},\"name\":\"",
           1},
          {"n", 20000}, {"\"}]}", 1});
    expect(s, "names.gltf", 2 << 20, PCZ_ERROR_LIMIT, "would unpack");
    WRITE(s, "extras.gltf", {ASSET "\"meshes\":[{\"extras\":{", 1}, {"\"pcz_%d\":0,", 3000},
          {"\"\":0}}],\"nodes\":[", 1}, {"{\"mesh\":0},", 3000}, {"{}]}", 1});
    expect(s, "extras.gltf", UNPACKING, PCZ_ERROR_LIMIT, "would unpack");
    WRITE(s, "screens.gltf",
          {ASSET "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":30000}],"
                 "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}],"
                 "\"extras\":{\"pcz_occluder\":1}}],\"nodes\":[",
           1},
          {"{\"mesh\":0},", 1000}, {"{}]}", 1});
    expect(s, "screens.gltf", 4 << 20, PCZ_ERROR_LIMIT, "at most 8388608 triangles");
}

static void write_polygon(studio *s, int count) {
    char corners[4096] = "";
    for (int i = 0; i < count; i++) {
        const size_t used = strlen(corners);
        snprintf(corners + used, sizeof corners - used, "( 0 %f %f ) ",
                 99 * cos(degrees(360.0 * i / count)), 99 * sin(degrees(360.0 * i / count)));
    }
    WRITE(s, "round.proc", {AREA "model { \"_area1\" 0 } nodes { 1 ( 1 0 0 0 ) -1 -2 }", 1},
          {count == 64 ? "interAreaPortals { 2 1 64 0 1 " : "interAreaPortals { 2 1 65 0 1 ", 1},
          {corners, 1}, {"}", 1});
}

ONE_LEVEL_TEST(nesting_corners_and_names_stop_at_their_limits) {
    enum { SOME = 4 << 20 };
    for (int over = 0; over < 2; over++) {
        const pcz_status status = over ? PCZ_ERROR_LIMIT : PCZ_OK;
        WRITE(s, "nest.gltf", {ASSET "\"extras\":", 1}, {"[", 2047 + over}, {"]", 2047 + over},
              {"}", 1});
        expect(s, "nest.gltf", SOME, status, over ? "nested at most 2048 deep" : "");
        WRITE(s, "name.gltf", {ASSET "\"nodes\":[{\"name\":\"", 1}, {"n", 1023 + over},
              {"\"}]}", 1});
        expect(s, "name.gltf", SOME, status, over ? "at most 1023 bytes" : "");
        WRITE(s, "tree.proc", {AREA, 1}, {over ? "nodes { 1025 " : "nodes { 1024 ", 1},
              {"( 1 0 0 0 ) %d 0 ", 1023 + over}, {"( 1 0 0 0 ) -1 0 }", 1});
        expect(s, "tree.proc", SOME, status, over ? "1024" : "");
        write_polygon(s, 64 + over);
        expect(s, "round.proc", SOME, over ? PCZ_ERROR_FORMAT : PCZ_OK, over ? "(3 to 64)" : "");
    }
    WRITE(s, "round.gltf",
          {ASSET "\"scenes\":[{\"extras\":{\"pcz_world\":{\"zones\":[{}],\"portals\":"
                 "[{\"zone\":0,\"shape\":{\"corners\":[0,0,0",
           1},
          {",%d,1,0", 64}, {"]}}]}}}]}", 1});
    expect(s, "round.gltf", SOME, PCZ_ERROR_LIMIT, "64");
}

ONE_LEVEL_TEST(a_keyframe_is_held_to_the_limits_of_a_node) {
    sketch k;
    sketch_begin(&k);
    sketch_node(&k, SCENE, "'mesh':0");
    sketch_accessor(&k, (const float[]){0}, 1, 1);
    sketch_accessor(&k, (const float[]){1, 1, 1e10f}, 1, 3);
    sketch_set(&k,
               "[{'samplers':[{'input':2,'output':3}],"
               "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
               "animations");
    sketch_write(&k, s, "swell.gltf");
    expect(s, "swell.gltf", NEXT_TO_NOTHING, PCZ_ERROR_LIMIT, "a scale up to 1e9");
}

/* Either would make a level that saves, and then does not load. */
ONE_LEVEL_TEST(a_name_never_grows_past_its_limit) {
    WRITE(s, "name.gltf", {ASSET "\"nodes\":[{\"name\":\"", 1}, {"n", 1023}, {"\"}]}", 1});
    load(s, "name.gltf");
    assert_refused(s, "name.gltf", "at most 1023 bytes");

    studio_reset(s);
    write_text(s, "z.proc", AREA);
    load(s, "z.proc");
    char name[PCZ_MAX_NAME + 1] = "";
    const pcz_node_desc box = {.bounds = cube_of(1)};
    const pcz_node lamp = add_named(s, memset(name, 'n', PCZ_MAX_NAME), box);
    add_light(s->f, (pcz_light_desc){.node = lamp, .kind = PCZ_LIGHT_SPOT});
    save_and_reopen(s, "turned.glb");
}

static void put_word(uint8_t *at, uint32_t word) {
    for (int i = 0; i < 4; i++) {
        at[i] = (uint8_t)(word >> (24 - 8 * i));
    }
}

static uint8_t png[1 << 18];

/* The header of a PNG of one bit a pixel, and a chunk that runs to the end of the file. */
static void write_png(studio *s, uint32_t side, const char *chunk, uint32_t size) {
    memcpy(png, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR........\1", 26);
    put_word(png + 16, side);
    put_word(png + 20, side);
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < (size_t)17 * 8; bit++) {
        crc = crc >> 1 ^ ((crc ^ (uint32_t)png[12 + bit / 8] >> bit % 8) & 1 ? 0xEDB88320u : 0);
    }
    put_word(png + 29, ~crc);
    put_word(png + 33, size - 45);
    memcpy(png + 37, chunk, 4);
    write_file(s, "boast.png", png, size);
}

ONE_LEVEL_TEST(a_tiny_image_that_claims_a_billion_pixels_allocates_nothing) {
    sketch k;
    sketch_textured(&k, "boast.png");
    sketch_write(&k, s, "poster.gltf");
    write_png(s, 32768, "IDAT", 64);
    expect(s, "poster.gltf", NEXT_TO_NOTHING, PCZ_OK, "the limit is 16384 a side");
    expect(s, "boast.png", NEXT_TO_NOTHING, PCZ_ERROR_LIMIT, "the limit is 16385 a side");
    write_png(s, 16384, "IDAT", 64);
    expect(s, "poster.gltf", NEXT_TO_NOTHING, PCZ_OK, "too short for 16384 by 16384");
    expect(s, "boast.png", NEXT_TO_NOTHING, PCZ_ERROR_FORMAT, "too short for 16384 by 16384");

    uint8_t jpeg[] = "\xff\xd8\xff\xc0\0\x0b\x08\x80\0\x80\0\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f";
    write_file(s, "boast.png", jpeg, sizeof jpeg);
    expect(s, "poster.gltf", NEXT_TO_NOTHING, PCZ_OK, "the limit is 16384 a side");
    jpeg[7] = jpeg[9] = 0x40;
    write_file(s, "boast.png", jpeg, sizeof jpeg);
    expect(s, "poster.gltf", NEXT_TO_NOTHING, PCZ_OK, "too short for 16384 by 16384");
}

/* The text is deflate's fixed code for a zero, then again and again that for 258 more. */
ONE_LEVEL_TEST(text_in_a_png_is_never_unpacked) {
    static const char start[] = "11000110000", more[] = "1100010100000";
    memcpy(png + 41, "k\0\0\x78\1", 6);
    for (size_t bit = 0; bit < 8 * (sizeof png - 46); bit++) {
        const bool set = (bit < 11 ? start[bit] : more[(bit - 11) % 13]) == '1';
        png[46 + bit / 8] |= (uint8_t)(set << bit % 8);
    }
    write_png(s, 2, "zTXt", sizeof png);
    expect(s, "boast.png", 2 * sizeof png, PCZ_ERROR_FORMAT, "end of stream");
}

ONE_LEVEL_TEST(heightmaps_are_limited_alone_and_together) {
    write_text(s, "small.raw", "four");
    expect_with(s, "small.raw", (pcz_load_desc){.terrain_columns = 40000, .terrain_rows = 40000},
                NEXT_TO_NOTHING, PCZ_ERROR_FORMAT, "not 40000 by 40000");
    write_png(s, PCZ_MAX_HEIGHTMAP_SIDE, "IDAT", 1 << 16);
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    sketch_set(&k, "{'pcz_heightmap':'small.raw'}", "nodes/%d/extras", rooms.a);
    sketch_set(&k, "{'pcz_heightmap':'boast.png'}", "nodes/%d/extras", rooms.b);
    sketch_write(&k, s, "lands.gltf");
    expect(s, "lands.gltf", NEXT_TO_NOTHING, PCZ_ERROR_LIMIT, "together have at most 16385");
}

ONE_LEVEL_TEST(a_hierarchy_100000_deep_loads_saves_and_goes) {
    WRITE(s, "deep.gltf", {ASSET "\"nodes\":[", 1}, {"{\"children\":[%d]},", 99999},
          {"{\"name\":\"tip\",\"translation\":[7,0,0]}]}", 1});
    const pcz_part part = load(s, "deep.gltf");
    assert_done(s, pcz_level_save(s->level, path_of(s, "deep.glb")));
    assert_done(s, pcz_level_unload(s->level, part));
    assert_int_equal(pcz_world_nodes(s->f->world, NULL, 0), 0);
    load(s, "deep.glb");
    move_node(s->f, node_named(s, "node0"), v3(1, 0, 0));
    assert_near(position_of(s->f, node_named(s, "tip")).x, 8, 0);
    assert_done(s, pcz_level_remove_node(s->level, node_named(s, "node0")));
    assert_int_equal(pcz_world_nodes(s->f->world, NULL, 0), 0);
}

static bool cap(int resource, rlim_t most) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 &&
           (limit.rlim_cur <= most || setrlimit(resource, &(struct rlimit){most, most}) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_file_over_2_gib_is_not_read),
        world_test(a_tiny_gltf_that_claims_a_billion_allocates_nothing),
        world_test(a_tiny_proc_that_claims_a_billion_allocates_nothing),
        world_test(what_is_shared_cannot_multiply_without_end),
        world_test(nesting_corners_and_names_stop_at_their_limits),
        world_test(a_keyframe_is_held_to_the_limits_of_a_node),
        world_test(a_name_never_grows_past_its_limit),
        world_test(a_tiny_image_that_claims_a_billion_pixels_allocates_nothing),
        world_test(text_in_a_png_is_never_unpacked),
        world_test(heightmaps_are_limited_alone_and_together),
        world_test(a_hierarchy_100000_deep_loads_saves_and_goes),
    };
    json_set_alloc_funcs(spend, free);
    /* The address space is for the image libraries. A sanitizer needs all of it. */
    const bool capped = cap(RLIMIT_CPU, 100) && cap(RLIMIT_STACK, 1 << 20) &&
                        (SANITIZED || cap(RLIMIT_AS, 1 << 30));
    return capped ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
