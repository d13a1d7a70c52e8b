/* What is kept from a glTF file, and which files are refused. */
#include "sketch.h"
#include "support/scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

LEVEL_TEST(colours_and_textures_are_kept_and_saved) {
    sketch k;
    sketch_textured(&k, PNG_URI);
    sketch_load(&k, s);
    save_and_reopen(s, "poster.gltf");
    const pcz_material *paper = surface_of(s, "poster")->material;
    assert_string_equal(paper->name, "paper");
    assert_near(paper->color[2], 0.25, 0);
    assert_int_equal(paper->alpha_mode, PCZ_ALPHA_MASK);
    assert_int_equal(paper->wrap_u, PCZ_WRAP_CLAMP);
    assert_int_equal(paper->image->width * 10 + paper->image->height, 21);
    uint8_t pixels[8 * 8 * 4];
    assert_done(s, pcz_image_decode(paper->image, pixels, NULL));
    assert_memory_equal(pixels, "\xff\0\0\xff\0\0\xff\x80", 8);

    sketch_textured(&k, JPEG_URI);
    studio_reset(s);
    sketch_load(&k, s);
    pcz_image photo = *surface_of(s, "poster")->material->image;
    assert_done(s, pcz_image_decode(&photo, pixels, NULL));
    assert_near(pixels[4], 200, 3);
    assert_near(pixels[6], 50, 3);
    pcz_error error;
    photo.byte_count -= 6;
    assert_level(s, pcz_image_decode(&photo, pixels, &error), PCZ_ERROR_FORMAT);
    assert_non_null(strstr(error.message, "JPEG"));
}

LEVEL_TEST(a_missing_or_broken_image_is_only_a_warning) {
    write_text(s, "broken one.png", "\x89PNG and no more");
    static const char *const uris[] = {"absent.png", "broken%20one.png"};
    for (size_t i = 0; i < 2; i++) {
        sketch k;
        sketch_textured(&k, uris[i]);
        sketch_load(&k, s);
    }
    assert_findings(s, "missing-image absent.png; missing-image broken one.png");
    assert_null(surface_of(s, "poster#2")->material->image);
}

/* Each file numbers its materials, textures and images from zero. */
ONE_LEVEL_TEST(files_that_are_saved_together_keep_their_own_looks_and_copyrights) {
    static const char *const uris[] = {PNG_URI, JPEG_URI}, *const owners[] = {"'Ash'", "'Elm'"};
    for (size_t i = 0; i < 2; i++) {
        sketch k;
        sketch_textured(&k, uris[i]);
        sketch_set(&k, owners[i], "asset/copyright");
        sketch_set(&k, i ? "[{'wrapS':33648}]" : "[{}]", "samplers");
        sketch_load(&k, s);
    }
    save_and_reopen(s, "both.gltf");
    assert_string_equal(surface_of(s, "poster")->material->image->media_type, "image/png");
    assert_string_equal(surface_of(s, "poster#2")->material->image->media_type, "image/jpeg");
    assert_int_equal(surface_of(s, "poster#2")->material->wrap_u, PCZ_WRAP_MIRROR);
    assert_int_equal(surface_of(s, "poster")->flags, PCZ_SURFACE_SEE_THROUGH);
    size_t size = 0;
    char *text = read_file(s, "both.gltf", &size);
    assert_non_null(strstr(text, "\"Ash; Elm\""));
    free(text);
}

LEVEL_TEST(hierarchy_instances_cameras_and_lights_are_kept) {
    static const float offsets[] = {0, 0, 0, 0, 4, 0};
    sketch k;
    sketch_begin(&k);
    const int arm =
        sketch_node(&k, SCENE, "'name':'arm','matrix':[0,0,2,0,0,2,0,0,2,0,0,0,1,2,3,1]");
    sketch_node(&k, arm, "'name':'hand','mesh':0,'translation':[1,0,0]");
    sketch_node(&k, SCENE,
                "'name':'trees','mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                "{'attributes':{'TRANSLATION':%d}}}",
                sketch_accessor(&k, offsets, 2, 3));
    sketch_node(&k, SCENE, "'name':'plan','camera':1");
    sketch_node(&k, SCENE,
                "'name':'eye','camera':0,'translation':[0,0,9],'rotation':[0,1,0,0],"
                "'extensions':{'KHR_lights_punctual':{'light':0}}");
    sketch_set(&k,
               "[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.1}},"
               "{'type':'orthographic','orthographic':{'xmag':7,'ymag':3,'znear':0,'zfar':9}}]",
               "cameras");
    sketch_set(&k, "{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':7,'range':20}]}}",
               "extensions");
    sketch_load(&k, s);
    for (int saved = 0; saved < 2; saved++) {
        assert_near(v3_distance(position_of(s->f, node_named(s, "hand")), v3(1, 2, 5)), 0, 1e-12);
        assert_near(position_of(s->f, node_named(s, "trees/1")).y, 4, 0);
        assert_ptr_equal(surface_of(s, "trees/1"), surface_of(s, "hand"));
        pcz_camera camera;
        assert_done(s, pcz_level_start(s->level, &camera));
        assert_near(camera.fov + camera.eye.z + camera.forward.z, 0.5 + 9 + 1, 1e-12);
        assert_done(s, pcz_level_camera(s->level, 1, &camera));
        assert_same(camera.node, node_named(s, "plan"));
        assert_near(camera.ortho_height, 6, 0);
        pcz_light light;
        pcz_light_desc desc;
        assert_int_equal(pcz_world_lights(s->f->world, &light, 1), 1);
        assert_ok(s->f, pcz_light_get(s->f->world, light, &desc));
        assert_int_equal(desc.kind, PCZ_LIGHT_SPOT);
        assert_near(desc.strength + desc.range, 27, 0);
        save_and_reopen(s, "kept.glb");
    }
}

LEVEL_TEST(animations_follow_the_formulas_and_are_saved) {
    static const float times[] = {1, 3}, places[] = {0, 0, 0, 8, 0, 0};
    static const float turns[] = {0, 0, 0, 1, 0, -0.70710678f, 0, -0.70710678f};
    static const float curve[] = {0, 0, 0, 0, 0, 0, 1, 0, 0, 3, 0, 0, 8, 0, 0, 0, 0, 0};
    sketch k;
    sketch_begin(&k);
    sketch_node(&k, sketch_node(&k, SCENE, "'name':'line'"), "'name':'tip','translation':[0,0,1]");
    sketch_node(&k, SCENE, "'name':'step'");
    sketch_node(&k, SCENE, "'name':'curve'");
    assert_int_equal(sketch_accessor(&k, times, 2, 1), 2);
    sketch_accessor(&k, places, 2, 3);
    sketch_accessor(&k, turns, 2, 4);
    sketch_accessor(&k, curve, 6, 3);
    sketch_set(&k,
               "[{'name':'go','samplers':[{'input':2,'output':3},{'input':2,'output':4},"
               "{'input':2,'output':3,'interpolation':'STEP'},"
               "{'input':2,'output':5,'interpolation':'CUBICSPLINE'}],'channels':["
               "{'sampler':0,'target':{'node':0,'path':'translation'}},"
               "{'sampler':1,'target':{'node':0,'path':'rotation'}},"
               "{'sampler':2,'target':{'node':2,'path':'translation'}},"
               "{'sampler':3,'target':{'node':3,'path':'translation'}}]}]",
               "animations");
    sketch_load(&k, s);
    save_and_reopen(s, "moving.glb");
    assert_string_equal(pcz_level_animation(s->level, 0)->name, "go");
    assert_near(pcz_level_animation(s->level, 0)->duration, 3, 0);
    assert_done(s, pcz_level_animate(s->level, 0, 1.5));
    update(s->f);
    assert_near(position_of(s->f, node_named(s, "tip")).x, 2 + sin(degrees(22.5)), 1e-6);
    assert_near(position_of(s->f, node_named(s, "step")).x, 0, 0);
    assert_near(position_of(s->f, node_named(s, "curve")).x,
                2 * 0.140625 * 1 + 0.15625 * 8 - 2 * 0.046875 * 3, 1e-12);
    assert_done(s, pcz_level_animate(s->level, 0, 99));
    update(s->f);
    assert_near(position_of(s->f, node_named(s, "step")).x, 8, 0);
    assert_level(s, pcz_level_animate(s->level, 1, 0), PCZ_ERROR_NOT_FOUND);
}

LEVEL_TEST(strips_and_fans_face_the_same_way) {
    static const float strip[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    static const float fan[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    sketch k;
    sketch_begin(&k);
    sketch_accessor(&k, strip, 4, 3);
    sketch_accessor(&k, fan, 4, 3);
    sketch_set(&k,
               "[{'attributes':{'POSITION':2},'mode':5},{'attributes':{'POSITION':2},'mode':1},"
               "{'attributes':{'POSITION':3},'mode':6}]",
               "meshes/0/primitives");
    sketch_node(&k, SCENE, "'name':'both','mesh':0");
    sketch_load(&k, s);
    assert_int_equal(pcz_level_mesh(s->level, node_named(s, "both"))->triangle_count, 4);
    assert_memory_equal(surface_of(s, "both")[0].indices, ((uint32_t[]){0, 1, 2, 1, 3, 2}), 24);
    assert_memory_equal(surface_of(s, "both")[1].indices, ((uint32_t[]){1, 2, 0, 2, 3, 0}), 24);
}

LEVEL_TEST(faults_are_named_and_change_nothing) {
    static const struct {
        const char *path, *value, *cause;
    } faults[] = {
        {"asset/version", "'1.0'", "glTF 1.0"},
        {"asset", "null", "not glTF"},
        {"extensionsRequired", "['ACME_mesh_origami']", "the extension ACME_mesh_origami"},
        {"scenes/0/extras", "{'pcz_version':2}", "format version 2, which is newer"},
        {"scene", "1", "\"scene\" has the index 1, which is out of range"},
        {"nodes/1/mesh", "2", "nodes[1] \"(A-room) walls\": \"mesh\" has the index 2"},
        {"nodes/1/mesh", "'0'", "\"mesh\" should be a whole number"},
        {"nodes/1/translation", "[1,2]", "\"translation\" should be a list of 3 numbers"},
        {"nodes/1/translation", "[1e30,0,0]", "up to 1e15"},
        {"nodes/1/children", "[0]", "cycle"},
        {"nodes/1/children", "[1]", "cycle"},
        {"nodes/1/children", "[3]", "already a child"},
        {"nodes/1/children", "[-1]", "out of range"},
        {"accessors/0/count", "39", "accessors[0]: it is out of range"},
        {"accessors/0/count", "4000000000", "accessors[0]: it is out of range"},
        {"accessors/0/count", "35", "not whole triangles"},
        {"accessors/0/type", "'VEC2'", "\"POSITION\" needs the type VEC3"},
        {"accessors/0/sparse", "{'indices':{},'values':{}}", "\"count\" is missing"},
        {"accessors/0/sparse",
         "{'count':1,'indices':{'bufferView':0,'componentType':5125},'values':{'bufferView':0}}",
         "sparse index"},
        {"meshes/1/primitives/0/indices", "2", "is out of range: there are 6 vertices"},
        {"meshes/1/primitives/0/indices", "0", "indices should be unsigned"},
        {"meshes/1/primitives/0/attributes/NORMAL", "0", "6 positions, but 36 of NORMAL"},
        {"meshes/1/primitives/0/attributes/POSITION", "3", "not a finite number"},
        {"bufferViews/1/byteOffset", "9000", "bufferViews[1]: it is out of range"},
        {"buffers/0/byteLength", "9000", "\"sketch.bin\" is cut short"},
        {"buffers/0/uri", "'gone.bin'", "\"gone.bin\": cannot open it"},
        {"buffers/0/uri", "'data:application/octet-stream;base64,*'", "not base64"},
        {"nodes/0/name", "'taken-room'", "taken"},
        {"nodes/1/extras", "{'pcz_node':{'id':'-1'}}", "\"id\" should be a whole number in quotes"},
        {"nodes/1/extras", "{'pcz_node':{'mask_off':'4294967296'}}", "up to 4294967295"},
        {"scenes/0/extras", "{'pcz_world':{'zones':[{'fog_density':-1}]}}", "default"},
    };
    static const float numbers[] = {1, 1, 1, NAN, 0, 0};
    add_room(s->f, "taken", cube_of(1));
    add_cube(s->f, NO_ZONE, v3(0, 0, 0));
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sketch k;
        sketch_two_rooms(&k);
        sketch_set(&k, "5125", "accessors/%d/componentType", sketch_accessor(&k, numbers, 3, 1));
        sketch_accessor(&k, numbers, 2, 3);
        sketch_set(&k, faults[i].value, "%s", faults[i].path);
        sketch_write(&k, s, "faulty.gltf");
        assert_refused(s, "faulty.gltf", faults[i].cause);
    }
    write_text(s, "syntax.gltf", "{\n\"asset\": {},\n}");
    assert_refused(s, "syntax.gltf", "line 3");
    assert_refused(s, "absent.glb", "cannot open it");
    assert_refused(s, "level.obj", ".gltf, .glb or .proc");
}

LEVEL_TEST(a_uri_stays_in_the_levels_folder) {
    sketch k;
    sketch_begin(&k);
    sketch_write(&k, s, "outer.gltf");
    assert_int_equal(mkdir(path_of(s, "level"), 0700), 0);
    assert_int_equal(symlink("../sketch.bin", path_of(s, "level/link.bin")), 0);
    char absolute[600];
    snprintf(absolute, sizeof absolute, "%s", path_of(s, "sketch.bin"));
    const char *const uris[] = {"../sketch.bin",
                                "%2e%2e/sketch.bin",
                                "..\\\\sketch.bin",
                                "a/../../sketch.bin",
                                "link.bin",
                                "C:/sketch.bin",
                                absolute,
                                "https://level.invalid/sketch.bin",
                                "//level.invalid/sketch.bin"};
    for (size_t i = 0; i < 2 * sizeof uris / sizeof *uris; i++) {
        char quoted[640];
        snprintf(quoted, sizeof quoted, "'%s'", uris[i / 2]);
        sketch_textured(&k, PNG_URI);
        write_file(s, "level/sketch.bin", k.data, k.float_count * sizeof *k.data);
        sketch_set(&k, quoted, "%s/0/uri", i % 2 ? "images" : "buffers");
        sketch_write(&k, s, "level/level.gltf");
        const char *cause = strstr(quoted, "//") ? "names a host" : "leaves the level's folder";
        if (i % 2 == 0) {
            assert_refused(s, "level/level.gltf", cause);
            continue;
        }
        const pcz_part part = load(s, "level/level.gltf");
        assert_string_equal(pcz_level_finding(s->level, 0)->kind, "missing-image");
        assert_non_null(strstr(pcz_level_finding(s->level, 0)->message, cause));
        assert_done(s, pcz_level_unload(s->level, part));
        update(s->f);
    }
    sketch_begin(&k);
    sketch_set(&k, "'./level/../level/sketch.bin'", "buffers/0/uri");
    sketch_load(&k, s);
}

ONE_LEVEL_TEST(a_file_cut_anywhere_is_refused) {
    sketch k;
    sketch_door(&k, sketch_two_rooms(&k).a, "B-portal", v3(0, 0, 0), -1);
    sketch_load(&k, s);
    save(s, "whole.glb");
    studio_reset(s);
    static const char *const names[] = {"whole.glb", "sketch.gltf"};
    for (size_t i = 0; i < 2; i++) {
        size_t size = 0;
        char *bytes = read_file(s, names[i], &size);
        for (pcz_load_desc cut = {.bytes = bytes}; cut.byte_count < size; cut.byte_count++) {
            assert_level(s, pcz_level_load(s->level, path_of(s, names[i]), &cut, NULL),
                         PCZ_ERROR_FORMAT);
            assert_true(cut.byte_count < 4 || strstr(pcz_level_error(s->level), "cut short"));
        }
        free(bytes);
    }
    assert_int_equal(pcz_world_nodes(s->f->world, NULL, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(colours_and_textures_are_kept_and_saved),
        world_test(a_missing_or_broken_image_is_only_a_warning),
        world_test(files_that_are_saved_together_keep_their_own_looks_and_copyrights),
        world_test(hierarchy_instances_cameras_and_lights_are_kept),
        world_test(animations_follow_the_formulas_and_are_saved),
        world_test(strips_and_fans_face_the_same_way),
        world_test(faults_are_named_and_change_nothing),
        world_test(a_uri_stays_in_the_levels_folder),
        world_test(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
