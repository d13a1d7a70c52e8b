/* Fails each allocation of each job in turn. A failure must say so and leave no trace, and a job
 * that gets by without the memory must do all that it would have done. */
#include "sketch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char proc[] =
    "\xef\xbb\xbfmapProcFile003 model { \"_area1\" 0 } model { \"_area0\" 1 { \"stone\" 3 3"
    "( 9 0 0 0 0 0 0 1 ) ( 9 9 0 0 0 0 0 1 ) ( 9 0 9 0 0 0 0 1 ) 0 1 2 } }"
    "model { \"leaf\" 1 { \"caf\xe9\" 3 3"
    "( 0 -32 0 0 0 1 0 0 ) ( 0 32 0 0 0 1 0 0 ) ( 0 0 96 0 0 1 0 0 ) 0 1 2 } }"
    "interAreaPortals { 2 1 4 0 1 ( 0 -32 0 ) ( 0 -32 96 ) ( 0 32 96 ) ( 0 32 0 ) }"
    "nodes { 1 ( 1 0 0 0 ) -1 -2 }";

static const char map[] = "{ \"classname\" \"func_door\" \"model\" \"leaf\" }"
                          "{ \"classname\" \"info_player_start\" \"origin\" \"5 0 0\" }"
                          "{ \"light_target\" \"0 0 -9\" \"light_up\" \"0 4 0\" }";

/* Two samples by two. */
static const char png[] =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00"
    "\x00\x02\x08\x00\x00\x00\x00\x57\xdd\x52\xf8\x00\x00\x00\x0e\x49\x44\x41\x54\x78\x9c\x63"
    "\x60\x64\x62\x60\x64\x02\x00\x00\x17\x00\x07\x18\x9f\xf8\x7c\x00\x00\x00\x00\x49\x45\x4e"
    "\x44\xae\x42\x60\x82";

/* Rooms with a bound, terrain, doors, a teleporter, an occluder, instances and a finding. */
static void write_house(studio *s) {
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    sketch_box(&k, rooms.a, "A-bound", v3(0, 0, 5), v3(5, 2, 5));
    sketch_set(&k, "{'pcz_heightmap':'land.raw'}", "nodes/%d/extras", rooms.b);
    sketch_door(&k, rooms.a, "B-portal", v3(0, 0, 0), 1);
    sketch_door(&k, rooms.a, "default-portal", v3(0, 0, 10), 1);
    sketch_set(&k, "{'pcz_warp':'out-portal','hum':1}", "nodes/%d/extras",
               sketch_door(&k, rooms.a, "in-portal", v3(3, 0, 5), 1));
    sketch_door(&k, rooms.a, "out-portal", v3(-3, 0, 5), 1);
    sketch_set(&k, "{'pcz_occluder':1}", "nodes/%d/extras",
               sketch_door(&k, SCENE, "fence", v3(0, 0, 20), 1));
    sketch_node(&k, SCENE,
                "'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                "{'attributes':{'TRANSLATION':%d}}}",
                sketch_accessor(&k, (const float[]){0, 9, 0}, 1, 3));
    sketch_set(&k, "{'pcz_sky':1}", "meshes/%d/extras", QUAD);
    sketch_write(&k, s, "house.gltf");
}

typedef struct job {
    const char *first; /* a file that is loaded beforehand, on the node "site"; may be null */
    pcz_status (*work)(studio *s, const char *file);
    const char *file;
} job;

static pcz_part first_part;

static pcz_status open_file(studio *s, const char *file) {
    return pcz_level_load(s->level, path_of(s, file), NULL, NULL);
}

static pcz_status place_file(studio *s, const char *file) {
    const pcz_load_desc desc = {.node = node_named(s, "site"), .name = "inn"};
    return pcz_level_load(s->level, path_of(s, file), &desc, NULL);
}

static pcz_status save_file(studio *s, const char *file) {
    return pcz_level_save(s->level, path_of(s, file));
}

static pcz_status copy_site(studio *s, const char *name) {
    const pcz_copy_desc desc = {.name = name, .position = {500, 0, 0}};
    return pcz_level_replicate(s->level, node_named(s, "site"), &desc, NULL, NULL);
}

static pcz_status unload_first(studio *s, const char *unused) {
    (void)unused;
    return pcz_level_unload(s->level, first_part);
}

static pcz_status remove_node(studio *s, const char *name) {
    return pcz_level_remove_node(s->level, node_named(s, name));
}

static pcz_status add_poster(studio *s, const char *name) {
    const pcz_mesh *mesh = NULL;
    const pcz_status status =
        pcz_level_add_mesh(s->level, name, surface_of(s, "site/poster"), 1, &mesh);
    return status == PCZ_OK ? pcz_level_add_node(s->level, name, mesh, NULL, NULL) : status;
}

static void prepare(studio *s, const job *chore) {
    studio_reset(s);
    const pcz_node site = add_named(s, "site", (pcz_node_desc){.bounds = cube_of(1)});
    if (chore->first) {
        first_part = load_with(s, chore->first, (pcz_load_desc){.node = site});
    }
    update(s->f);
    if (chore->work == save_file) {
        write_text(s, chore->file, "old");
    }
}

/* jansson has an allocator of its own. */
static counting_allocator json_memory;

/* Its parser aborts, or drops a letter, if its token cannot double, so no such size is refused. */
static void *json_allocate(size_t size) {
    if ((size & (size - 1)) == 0) {
        return malloc(size);
    }
    const size_t number = ++json_memory.requests;
    if (number >= json_memory.first_refused && number <= json_memory.last_refused) {
        json_memory.refusals++;
        errno = ENOMEM;
        return NULL;
    }
    return malloc(size);
}

typedef enum famine { ONCE, FOR_GOOD, IN_JANSSON } famine;

/* Returns whether anything was refused. */
static bool attempt(studio *s, const job *chore, famine kind, size_t granted) {
    counting_allocator *memory = kind < IN_JANSSON ? &s->f->memory : &json_memory;
    prepare(s, chore);
    const uint32_t findings = count_findings(s), files = count_files(s);
    const size_t refusals = memory->refusals;
    if (kind != FOR_GOOD) {
        counting_allocator_fail_once(memory, granted);
    } else {
        counting_allocator_fail_from(memory, granted);
    }
    const pcz_status status = chore->work(s, chore->file);
    counting_allocator_recover(memory);
    if (status != PCZ_OK) {
        assert_level(s, status, PCZ_ERROR_MEMORY);
        assert_non_null(strstr(pcz_level_error(s->level), "memory"));
        assert_int_equal(update(s->f)->event_count, 0);
        assert_true(count_findings(s) == findings && count_files(s) == files);
    }
    if (chore->work == save_file) {
        assert_true(same_files(s, chore->file, status ? "old" : "done"));
    } else {
        save(s, "now.glb");
        assert_true(same_files(s, "now.glb", status ? "before.glb" : "after.glb"));
    }
    return memory->refusals > refusals;
}

static void starve(studio *s, job chore, famine last) {
    write_house(s);
    write_text(s, "two.proc", proc);
    write_text(s, "two.map", map);
    write_text(s, "land.raw", "123456789");
    write_file(s, "land.png", png, sizeof png - 1);
    write_text(s, "old", "old");
    prepare(s, &chore);
    save(s, "before.glb");
    assert_done(s, chore.work(s, chore.file));
    save(s, "after.glb");
    if (chore.work == save_file) {
        size_t size = 0;
        char *bytes = read_file(s, chore.file, &size);
        write_file(s, "done", bytes, size);
        free(bytes);
    }
    for (famine kind = ONCE; kind <= last; kind++) {
        size_t granted = 0;
        do {
            snprintf(s->f->context, sizeof s->f->context, "%s, famine %d after %zu", chore.file,
                     kind, granted);
        } while (attempt(s, &chore, kind, granted++));
        assert_true(granted > 1);
    }
}

ONE_LEVEL_TEST(loading_and_placing_gltf) {
    starve(s, (job){NULL, open_file, FORMAT_1}, FOR_GOOD);
    starve(s, (job){NULL, place_file, "house.gltf"}, FOR_GOOD);
}

ONE_LEVEL_TEST(loading_a_proc_with_its_map_as_it_is_and_turned) {
    starve(s, (job){NULL, open_file, "two.proc"}, IN_JANSSON);
    starve(s, (job){"land.raw", open_file, "two.proc"}, ONCE);
}

ONE_LEVEL_TEST(loading_heightmaps_and_a_glb) {
    starve(s, (job){NULL, open_file, "land.raw"}, FOR_GOOD);
    starve(s, (job){NULL, open_file, "land.png"}, FOR_GOOD);
    save(s, "land.glb");
    starve(s, (job){NULL, place_file, "land.glb"}, IN_JANSSON);
}

ONE_LEVEL_TEST(a_model_with_skins_morphs_and_all_that_is_only_kept) {
    starve(s, (job){NULL, place_file, PUPPET}, IN_JANSSON);
    starve(s, (job){PUPPET, copy_site, "copy"}, FOR_GOOD);
    starve(s, (job){PUPPET, save_file, "saved.glb"}, IN_JANSSON);
}

ONE_LEVEL_TEST(saving_over_a_file) {
    starve(s, (job){FORMAT_1, save_file, "saved.gltf"}, FOR_GOOD);
    starve(s, (job){"two.proc", save_file, "saved.glb"}, IN_JANSSON);
    starve(s, (job){"house.gltf", save_file, "saved.glb"}, ONCE);
}

ONE_LEVEL_TEST(copying_adding_and_removing) {
    starve(s, (job){FORMAT_1, copy_site, "copy"}, FOR_GOOD);
    starve(s, (job){FORMAT_1, add_poster, "extra"}, FOR_GOOD);
    starve(s, (job){FORMAT_1, unload_first, ""}, FOR_GOOD);
    starve(s, (job){FORMAT_1, remove_node, "site"}, FOR_GOOD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(loading_and_placing_gltf),
        world_test(loading_a_proc_with_its_map_as_it_is_and_turned),
        world_test(loading_heightmaps_and_a_glb),
        world_test(a_model_with_skins_morphs_and_all_that_is_only_kept),
        world_test(saving_over_a_file),
        world_test(copying_adding_and_removing),
    };
    json_set_alloc_funcs(json_allocate, free);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
