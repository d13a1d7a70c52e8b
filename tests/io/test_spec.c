/* Corners of glTF 2.0 and its extensions, each with the answer that the specification gives. */
#include "sketch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ASSET "\"asset\":{\"version\":\"2.0\"}"

static void load_text(studio *s, const char *text) {
    write_text(s, "text.gltf", text);
    load(s, "text.gltf");
}

/* An accessor over raw bytes, whose size is a multiple of four. */
static int add_raw(sketch *k, const void *bytes, size_t size, const char *fields) {
    float words[16];
    char accessor[256];
    memcpy(words, bytes, size);
    const int index = sketch_accessor(k, words, size / 4, 1);
    snprintf(accessor, sizeof accessor, "{'bufferView':%d,%s}", index, fields);
    sketch_set(k, accessor, "raw");
    json_array_set(json_object_get(k->root, "accessors"), (size_t)index,
                   json_object_get(k->root, "raw"));
    return index;
}

ONE_LEVEL_TEST(json_may_repeat_a_key_hold_a_zero_and_spell_an_integer_as_a_real) {
    load_text(s, "{" ASSET ",\"scene\":0e0,\"scenes\":[{\"nodes\":[1.0]}],\"nodes\":[{},"
                 "{\"name\":\"first\",\"name\":\"last\\u0000\","
                 "\"extras\":{\"n\":100000000000000000000}}]}");
    pcz_option number;
    assert_done(s, pcz_level_property(s->level, node_named(s, "last"), "n", &number));
    assert_near(number.real, 1e20, 0);
    assert_int_equal(pcz_world_nodes(s->f->world, NULL, 0), 1);
}

ONE_LEVEL_TEST(a_later_minor_version_opens_unless_it_says_that_it_cannot) {
    load_text(s, "{\"asset\":{\"version\":\"2.1\"}}");
    write_text(s, "later.gltf", "{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.1\"}}");
    assert_refused(s, "later.gltf", "glTF 2.1");
}

ONE_LEVEL_TEST(a_chunk_of_an_unknown_type_is_passed_over) {
    static const char file[] = "glTF\2\0\0\0\x3c\0\0\0\x1c\0\0\0JSON{" ASSET "} \4\0\0\0NOTEhush";
    write_file(s, "chunks.glb", file, sizeof file - 1);
    load(s, "chunks.glb");
}

ONE_LEVEL_TEST(integers_are_normalised_strided_and_replaced_sparsely) {
    static const int8_t corners[] = {-128, 0, 0, 9, 127, -127, 0, 9, 0, 127, 0, 9};
    static const uint16_t colors[] = {65535, 0, 13107, 65535, 0, 0, 0, 0, 0, 0, 0, 0};
    static const uint8_t place[] = {2, 0, 0, 0};
    static const float uv[] = {0.25f, 4};
    sketch k;
    sketch_begin(&k);
    add_raw(&k, corners, 12, "'componentType':5120,'normalized':true,'type':'VEC3','count':3");
    sketch_set(&k, "4", "bufferViews/2/byteStride");
    add_raw(&k, colors, 24, "'componentType':5123,'normalized':true,'type':'VEC3','count':3");
    add_raw(&k, place, 4, "'componentType':5121,'type':'SCALAR','count':1");
    add_raw(&k, uv, 8,
            "'bufferView':null,'componentType':5126,'type':'VEC2','count':3,'sparse':{'count':1,"
            "'indices':{'bufferView':4,'componentType':5121},'values':{'bufferView':5}}");
    sketch_set(&k, "{'POSITION':2,'COLOR_0':3,'TEXCOORD_0':5}", "meshes/0/primitives/0/attributes");
    sketch_node(&k, SCENE, "'name':'it','mesh':0");
    sketch_load(&k, s);
    const pcz_surface *it = surface_of(s, "it");
    assert_memory_equal(it->positions, ((float[]){-1, 0, 0, 1, -1, 0, 0, 1, 0}), 36);
    assert_memory_equal(it->colors, ((float[]){1, 0, 0.2f, 1}), 16);
    assert_memory_equal(it->uvs, ((float[]){0, 0, 0, 0, 0.25f, 4}), 24);
}

ONE_LEVEL_TEST(a_matrix_is_not_a_vector) {
    static const float colors[24] = {0};
    sketch k;
    sketch_begin(&k);
    sketch_set(&k, "'MAT2'", "accessors/%d/type", sketch_accessor(&k, colors, 6, 4));
    sketch_set(&k, "2", "meshes/%d/primitives/0/attributes/COLOR_0", QUAD);
    sketch_load(&k, s);
    assert_findings(s, "bad-attribute COLOR_0");
    assert_non_null(strstr(pcz_level_finding(s->level, 0)->message, "needs the type VEC4"));
}

/* The extension's own example, which shows the lower left quarter of an image, turned. */
ONE_LEVEL_TEST(a_texture_transform_moves_the_set_that_it_names) {
    static const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1};
    static const float expected[] = {0, 1, 0, 0.5f, 0.5f, 0.5f};
    sketch k;
    sketch_textured(&k, PNG_URI);
    sketch_accessor(&k, uvs, 6, 2);
    sketch_set(&k, "2", "meshes/%d/primitives/0/attributes/TEXCOORD_1", QUAD);
    sketch_set(&k,
               "{'KHR_texture_transform':{'offset':[0,1],'rotation':1.57079632679,"
               "'scale':[0.5,0.5],'texCoord':1}}",
               "materials/0/pbrMetallicRoughness/baseColorTexture/extensions");
    sketch_set(&k, "1.5", "materials/0/alphaCutoff"); /* which hides all of it */
    sketch_load(&k, s);
    for (size_t i = 0; i < 6; i++) {
        assert_near(surface_of(s, "poster")->uvs[i], expected[i], 1e-6);
    }
    assert_near(surface_of(s, "poster")->material->alpha_cutoff, 1.5, 0);
}

ONE_LEVEL_TEST(no_material_is_metal_in_a_file_and_plain_in_code) {
    sketch k;
    sketch_begin(&k);
    sketch_node(&k, SCENE, "'name':'theirs','mesh':%d", QUAD);
    sketch_set(&k, "[{'POSITION':1}]", "meshes/%d/primitives/0/targets", QUAD);
    sketch_load(&k, s);
    assert_int_equal(surface_of(s, "theirs")->flags, PCZ_SURFACE_DEFORMS);
    pcz_surface bare = *surface_of(s, "theirs");
    bare.material = NULL;
    const pcz_mesh *mesh = NULL;
    assert_done(s, pcz_level_add_mesh(s->level, NULL, &bare, 1, &mesh));
    assert_done(s, pcz_level_add_node(s->level, "ours", mesh, NULL, NULL));
    save_and_reopen(s, "both.glb");
    assert_near(surface_of(s, "theirs")->material->metallic, 1, 0);
    assert_near(surface_of(s, "ours")->material->metallic, 0, 0);
}

ONE_LEVEL_TEST(a_sun_has_no_range_and_a_spot_has_its_default_cone) {
    load_text(s, "{" ASSET ",\"extensions\":{\"KHR_lights_punctual\":{\"lights\":["
                 "{\"type\":\"directional\",\"range\":5},{\"type\":\"spot\",\"spot\":{}}]}},"
                 "\"nodes\":[{\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}}},"
                 "{\"extensions\":{\"KHR_lights_punctual\":{\"light\":1}}}]}");
    pcz_light lights[2];
    pcz_light_desc sun, spot;
    assert_int_equal(pcz_world_lights(s->f->world, lights, 2), 2);
    assert_ok(s->f, pcz_light_get(s->f->world, lights[0], &sun));
    assert_ok(s->f, pcz_light_get(s->f->world, lights[1], &spot));
    assert_true(sun.range == 0 && sun.strength == 1 && spot.inner_angle == 0);
    assert_near(spot.outer_angle, degrees(45), 1e-12);
}

ONE_LEVEL_TEST(a_camera_that_loads_can_be_looked_through_and_saved) {
    static const char *const cameras[] = {
        "[{'type':'perspective','perspective':{'yfov':1,'aspectRatio':1e300,'znear':1}}]",
        "[{'type':'perspective','perspective':{'yfov':1,'znear':0,'zfar':1e-9}}]",
        "[{'type':'orthographic','orthographic':{'xmag':1e-300,'ymag':-1,'znear':0,'zfar':9}}]"};
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++) {
        sketch k;
        sketch_begin(&k);
        sketch_node(&k, SCENE, "'camera':0");
        sketch_set(&k, cameras[i], "cameras");
        studio_reset(s);
        sketch_load(&k, s);
        save(s, "camera.glb");
        studio_reset(s);
        load(s, "camera.glb");
        pcz_view_desc desc = {0};
        assert_done(s, pcz_level_start(s->level, &desc.camera));
        assert_int_equal(cull(s->f, desc)->zone_count, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(json_may_repeat_a_key_hold_a_zero_and_spell_an_integer_as_a_real),
        world_test(a_later_minor_version_opens_unless_it_says_that_it_cannot),
        world_test(a_chunk_of_an_unknown_type_is_passed_over),
        world_test(integers_are_normalised_strided_and_replaced_sparsely),
        world_test(a_matrix_is_not_a_vector),
        world_test(a_texture_transform_moves_the_set_that_it_names),
        world_test(no_material_is_metal_in_a_file_and_plain_in_code),
        world_test(a_sun_has_no_range_and_a_spot_has_its_default_cone),
        world_test(a_camera_that_loads_can_be_looked_through_and_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
