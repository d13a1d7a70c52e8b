#include "sketch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *parse(const char *text) {
    char copy[4096];
    snprintf(copy, sizeof copy, "%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    json_error_t fault;
    json_t *value = json_loads(copy, JSON_DECODE_ANY, &fault);
    if (!value) {
        fail_msg("%s: %s", copy, fault.text);
    }
    return value;
}

static int append(json_t *owner, const char *list, json_t *value) {
    if (!json_object_get(owner, list)) {
        json_object_set_new(owner, list, json_array());
    }
    assert_int_equal(json_array_append_new(json_object_get(owner, list), value), 0);
    return (int)json_array_size(json_object_get(owner, list)) - 1;
}

int sketch_accessor(sketch *k, const float *values, size_t count, size_t width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const size_t size = count * width * sizeof *values;
    assert_true(k->float_count + count * width <= sizeof k->data / sizeof *k->data);
    memcpy(k->data + k->float_count, values, size);
    const int view =
        append(k->root, "bufferViews",
               json_pack("{sisisi}", "buffer", 0, "byteOffset",
                         (int)(k->float_count * sizeof *values), "byteLength", (int)size));
    k->float_count += count * width;
    json_object_set_new(json_array_get(json_object_get(k->root, "buffers"), 0), "byteLength",
                        json_integer((json_int_t)k->float_count * 4));
    return append(k->root, "accessors",
                  json_pack("{sisisiss}", "bufferView", view, "componentType", 5126, "count",
                            (int)count, "type", types[width - 1]));
}

int sketch_mesh(sketch *k, const float *corners, size_t triangle_count) {
    const int positions = sketch_accessor(k, corners, 3 * triangle_count, 3);
    return append(k->root, "meshes",
                  json_pack("{s[{s{si}}]}", "primitives", "attributes", "POSITION", positions));
}

void sketch_begin(sketch *k) {
    static const float quad[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    k->root = parse("{'asset':{'version':'2.0'},'scenes':[{}],'buffers':[{'uri':'sketch.bin'}]}");
    k->float_count = 0;
    float cube[36 * 3];
    for (size_t i = 0; i < 36; i++) {
        const size_t axis = i / 12;
        const float side = i / 6 % 2 ? -1 : 1;
        cube[3 * i + axis] = side;
        cube[3 * i + (axis + 1) % 3] = quad[3 * (i % 6)] * side;
        cube[3 * i + (axis + 2) % 3] = quad[3 * (i % 6) + 1];
    }
    sketch_mesh(k, cube, 12);
    sketch_mesh(k, quad, 2);
}

int sketch_node(sketch *k, int parent, const char *fields, ...) {
    char inner[2048], whole[2052];
    va_list arguments;
    va_start(arguments, fields);
    vsnprintf(inner, sizeof inner, fields, arguments);
    va_end(arguments);
    snprintf(whole, sizeof whole, "{%s}", inner);
    const int index = append(k->root, "nodes", parse(whole));
    json_t *owner = json_array_get(json_object_get(k->root, parent == SCENE ? "scenes" : "nodes"),
                                   parent == SCENE ? 0 : (size_t)parent);
    append(owner, parent == SCENE ? "nodes" : "children", json_integer(index));
    return index;
}

int sketch_box(sketch *k, int parent, const char *name, pcz_vec3 center, pcz_vec3 half_size) {
    return sketch_node(k, parent,
                       "'name':'%s','mesh':%d,'translation':[%g,%g,%g],'scale':[%g,%g,%g]", name,
                       CUBE, center.x, center.y, center.z, half_size.x, half_size.y, half_size.z);
}

int sketch_room(sketch *k, int parent, const char *name, pcz_vec3 center, pcz_vec3 half_size) {
    char walls[128];
    snprintf(walls, sizeof walls, "(%s) walls", name);
    const int room = sketch_node(k, parent, "'name':'%s'", name);
    sketch_box(k, room, walls, center, half_size);
    return room;
}

int sketch_door(sketch *k, int parent, const char *name, pcz_vec3 center, int facing) {
    return sketch_node(k, parent, "'name':'%s','mesh':%d,'translation':[%g,%g,%g],'rotation':%s",
                       name, QUAD, center.x, center.y, center.z,
                       facing > 0 ? "[0,0,0,1]" : "[0,1,0,0]");
}

void sketch_set(sketch *k, const char *json, const char *path, ...) {
    char steps[256];
    va_list arguments;
    va_start(arguments, path);
    vsnprintf(steps, sizeof steps, path, arguments);
    va_end(arguments);
    json_t *owner = k->root;
    char *step = steps;
    for (char *slash = NULL; (slash = strchr(step, '/')); step = slash + 1) {
        *slash = '\0';
        owner = json_is_array(owner) ? json_array_get(owner, strtoul(step, NULL, 10))
                                     : json_object_get(owner, step);
    }
    assert_int_equal(json_object_set_new(owner, step, parse(json)), 0);
}

void sketch_write(sketch *k, studio *s, const char *name) {
    write_file(s, "sketch.bin", k->data, k->float_count * sizeof *k->data);
    assert_int_equal(json_dump_file(k->root, path_of(s, name), JSON_COMPACT), 0);
    json_decref(k->root);
}

void sketch_load(sketch *k, studio *s) {
    sketch_write(k, s, "sketch.gltf");
    load(s, "sketch.gltf");
}

void sketch_textured(sketch *k, const char *uri) {
    char images[1024];
    snprintf(images, sizeof images, "[{'uri':'%s'}]", uri);
    sketch_begin(k);
    sketch_node(k, SCENE, "'name':'poster','mesh':%d", QUAD);
    sketch_set(k, images, "images");
    sketch_set(k, "[{'wrapS':33071}]", "samplers");
    sketch_set(k, "[{'source':0,'sampler':0}]", "textures");
    sketch_set(k,
               "[{'name':'paper','alphaMode':'MASK','pbrMetallicRoughness':"
               "{'baseColorFactor':[1,0.5,0.25,1],'baseColorTexture':{'index':0}}}]",
               "materials");
    sketch_set(k, "0", "meshes/%d/primitives/0/material", QUAD);
}

two_rooms sketch_two_rooms(sketch *k) {
    sketch_begin(k);
    two_rooms rooms;
    rooms.a = sketch_room(k, SCENE, "A-room", v3(0, 0, 5), v3(5, 2, 5));
    rooms.b = sketch_room(k, SCENE, "B-room", v3(0, 0, -5), v3(5, 2, 5));
    sketch_box(k, rooms.b, "crate", v3(0, 0, -5), v3(0.1, 0.1, 0.1));
    sketch_box(k, rooms.b, "barrel", v3(3, 0, -5), v3(0.1, 0.1, 0.1));
    return rooms;
}
