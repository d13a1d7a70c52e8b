/* A document's nodes, lights and cameras as glTF, and the file round them. */
#include "base/plain_numbers.h"
#include "io/gltf/writer.h"
#include "io/support/base64.h"
#include "io/support/file.h"

static json_t *node_at(const gltf_writer *w, uint32_t index) {
    return json_array_get(json_object_get(w->root, "nodes"), index);
}

static void write_node(gltf_writer *w, json_t *scene, uint32_t index) {
    const doc_node *node = &w->doc->nodes.items[index];
    const pcz_node_desc *desc = &node->desc;
    json_t *object = gltf_append(w, w->root, "nodes", json_object(), NULL);
    const bool is_root = node->parent == NONE;
    gltf_append(w, is_root ? scene : node_at(w, node->parent), is_root ? "nodes" : "children",
                json_integer(index), NULL);
    gltf_put_text(w, object, "name", node->name);
    const pcz_quat q = desc->rotation;
    if (!vec_is_zero(desc->position)) {
        gltf_put_vector(w, object, "translation", desc->position);
    }
    if (!vec_is_zero((pcz_vec3){q.x, q.y, q.z})) {
        gltf_put_rotation(w, object, "rotation", q);
    }
    if (!vec_equal(desc->scale, (pcz_vec3){1, 1, 1})) {
        gltf_put_vector(w, object, "scale", desc->scale);
    }
    if (node->mesh) {
        gltf_put_integer(w, object, "mesh", gltf_write_mesh(w, node->mesh));
    }
    json_t *extras = gltf_put(w, object, "extras",
                              node->properties ? json_copy(node->properties) : json_object());
    if (json_object_size(extras) != json_object_size(node->properties)) {
        gltf_out_of_memory(w); /* json_copy leaves out what it has no room for */
    }
    gltf_write_node_state(w, gltf_put(w, extras, NODE_KEY, json_object()), index);
}

static void describe_light(gltf_writer *w, json_t *object, const pcz_light_desc *light) {
    gltf_put_text(w, object, "type", light_kinds[light->kind]);
    gltf_put_vector(w, object, "color", light->color);
    gltf_put_number(w, object, "intensity", light->strength);
    if (light->range > 0) {
        gltf_put_number(w, object, "range", light->range);
    }
    if (light->kind == PCZ_LIGHT_SPOT) {
        json_t *spot = gltf_member(w, object, "spot");
        gltf_put_number(w, spot, "innerConeAngle", light->inner_angle);
        gltf_put_number(w, spot, "outerConeAngle", light->outer_angle);
    }
}

static void put_own_fields(gltf_writer *w, json_t *object, const pcz_light_desc *light) {
    gltf_put_id(w, object, "id", light->id);
    gltf_put_text(w, object, "mobility", light->mobility ? mobilities[light->mobility] : NULL);
}

static bool extension_can_hold(const pcz_light_desc *light) {
    return box_holds(&(pcz_box){{0, 0, 0}, {1, 1, 1}}, light->color) &&
           (light->kind != PCZ_LIGHT_SUN || light->range == 0) &&
           (light->kind != PCZ_LIGHT_SPOT || light->inner_angle < light->outer_angle);
}

/* The extension gives a node one light. Any more go in the node's state. */
static void write_light(gltf_writer *w, const doc_light *light, bool is_first) {
    json_t *node = node_at(w, light->node);
    json_t *state = json_object_get(json_object_get(node, "extras"), NODE_KEY);
    if (!is_first || !extension_can_hold(&light->desc)) {
        json_t *object = gltf_append(w, state, "lights", json_object(), NULL);
        describe_light(w, object, &light->desc);
        put_own_fields(w, object, &light->desc);
        return;
    }
    uint32_t index = 0;
    json_t *all = gltf_member(w, gltf_member(w, w->root, "extensions"), LIGHTS_EXTENSION);
    describe_light(w, gltf_append(w, all, "lights", json_object(), &index), &light->desc);
    json_t *use = gltf_member(w, gltf_member(w, node, "extensions"), LIGHTS_EXTENSION);
    gltf_put_integer(w, use, "light", index);
    /* Blender would lose these. */
    json_t *rest = light->desc.id || light->desc.mobility || light->desc.range > 0
                       ? gltf_member(w, state, "light")
                       : NULL;
    put_own_fields(w, rest, &light->desc);
    if (light->desc.range > 0) {
        gltf_put_number(w, rest, "range", light->desc.range);
    }
    if (index == 0) {
        gltf_append(w, w->root, "extensionsUsed", json_string(LIGHTS_EXTENSION), NULL);
    }
}

/* In the order of their nodes, which is the order in which they are read. */
static void write_lights(gltf_writer *w) {
    document *doc = w->doc;
    /* Each holds one more than the index of a light, or zero at the end of a chain. */
    uint32_t *firsts = ARENA_NEW(&doc->scratch, uint32_t, doc->nodes.count);
    uint32_t *nexts = ARENA_NEW(&doc->scratch, uint32_t, doc->lights.count);
    if (!firsts || !nexts) {
        gltf_out_of_memory(w);
        return;
    }
    for (uint32_t i = doc->lights.count; i-- > 0;) {
        nexts[i] = firsts[doc->lights.items[i].node];
        firsts[doc->lights.items[i].node] = i + 1;
    }
    for (uint32_t node = 0; node < doc->nodes.count; node++) {
        for (uint32_t link = firsts[node]; link; link = nexts[link - 1]) {
            write_light(w, &doc->lights.items[link - 1], link == firsts[node]);
        }
    }
}

static void write_camera(gltf_writer *w, const doc_camera *camera) {
    const pcz_camera *lens = &camera->lens;
    const bool flat = lens->ortho_height > 0;
    const char *kind = flat ? "orthographic" : "perspective";
    uint32_t index = 0;
    json_t *object = gltf_append(w, w->root, "cameras", json_object(), &index);
    gltf_put_integer(w, node_at(w, camera->node), "camera", index);
    gltf_put_text(w, object, "type", kind);
    json_t *values = gltf_member(w, object, kind);
    if (flat) {
        /* Rounded, so that dividing it again on loading leaves no trace. */
        gltf_put_number(w, values, "xmag", (float)(lens->aspect * lens->ortho_height / 2));
        gltf_put_number(w, values, "ymag", lens->ortho_height / 2);
    } else {
        gltf_put_number(w, values, "yfov", lens->fov > 0 ? lens->fov : PI / 3);
    }
    if (!flat && lens->aspect > 0) {
        gltf_put_number(w, values, "aspectRatio", lens->aspect);
    }
    /* glTF needs a near plane for a perspective, and a far one otherwise. */
    const double least_near = lens->z_far > 0 ? lesser(1e-6, lens->z_far / 2) : 1e-6;
    gltf_put_number(w, values, "znear", flat || lens->z_near > 0 ? lens->z_near : least_near);
    if (flat || lens->z_far > 0) {
        gltf_put_number(w, values, "zfar", lens->z_far > 0 ? lens->z_far : PCZ_MAX_COORDINATE);
    }
}

static void write_scene(gltf_writer *w) {
    const document *doc = w->doc;
    json_t *asset = gltf_member(w, w->root, "asset");
    gltf_put_text(w, asset, "version", "2.0");
    gltf_put_text(w, asset, "generator", "pcz");
    gltf_put_integer(w, w->root, "scene", 0);
    json_t *scene = gltf_append(w, w->root, "scenes", json_object(), NULL);
    json_t *extras = gltf_member(w, scene, "extras");
    gltf_put_integer(w, extras, VERSION_KEY, PCZ_LEVEL_FORMAT_VERSION);
    gltf_write_world(w, gltf_member(w, extras, WORLD_KEY));
    for (uint32_t i = 0; w->status == PCZ_OK && i < doc->nodes.count; i++) {
        write_node(w, scene, i);
        progress_step(&doc->progress, "writing", i, doc->nodes.count);
    }
    write_lights(w);
    for (uint32_t i = 0; i < doc->cameras.count; i++) {
        write_camera(w, &doc->cameras.items[i]);
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        gltf_write_animation(w, &doc->animations.items[i]);
    }
}

static void write_buffer(gltf_writer *w, bool binary) {
    gltf_put_bytes(w, &w->binary, NULL, (4 - w->binary.count % 4) % 4);
    json_t *buffer = gltf_append(w, w->root, "buffers", json_object(), NULL);
    gltf_put_integer(w, buffer, "byteLength", w->binary.count);
    if (!binary) {
        const char *uri = base64_encode(&w->doc->scratch, "data:application/octet-stream;base64,",
                                        (span){w->binary.items, w->binary.count});
        gltf_put(w, buffer, "uri", json_string_nocheck(uri));
    }
}

typedef struct text_sink {
    gltf_writer *writer;
    byte_array text;
} text_sink;

static int take_text(const char *bytes, size_t size, void *user) {
    text_sink *sink = user;
    return gltf_put_bytes(sink->writer, &sink->text, bytes, size) ? 0 : -1;
}

static pcz_status write_glb(const gltf_writer *w, const char *path, span json) {
    const uint32_t padding = (uint32_t)(4 - json.size % 4) % 4, data_size = w->binary.count;
    const uint64_t size = 20 + json.size + padding + (data_size ? 8 + (uint64_t)data_size : 0);
    if (size > PCZ_MAX_FILE_SIZE) {
        return FAIL(w->doc->error, PCZ_ERROR_LIMIT, "it would be over the limit of 2 GiB");
    }
    const uint32_t header[] = {GLB_MAGIC, 2, (uint32_t)size, (uint32_t)json.size + padding,
                               GLB_JSON_CHUNK};
    const uint32_t data_header[] = {data_size, GLB_BINARY_CHUNK};
    const span pieces[] = {{(const char *)header, sizeof header},
                           json,
                           {"   ", padding},
                           {(const char *)data_header, sizeof data_header},
                           {w->binary.items, data_size}};
    return file_replace(path, pieces, data_size ? 5 : 3, w->doc->error);
}

pcz_status gltf_write(document *doc, const char *path, bool binary) {
    gltf_writer w = {.doc = doc, .root = json_object()};
    write_scene(&w);
    if (w.binary.count > 0) {
        write_buffer(&w, binary);
    }
    text_sink sink = {.writer = &w};
    const number_habits habits = plain_numbers_begin();
    if (json_dump_callback(w.root, take_text, &sink, binary ? JSON_COMPACT : JSON_INDENT(1)) != 0) {
        gltf_out_of_memory(&w);
    }
    plain_numbers_end(habits);
    const span text[] = {{sink.text.items, sink.text.count}, {"\n", 1}};
    if (w.status == PCZ_OK) {
        w.status = binary ? write_glb(&w, path, text[0]) : file_replace(path, text, 2, doc->error);
    }
    json_decref(w.root);
    array_release(&doc->scratch.allocator, &sink.text);
    array_release(&doc->scratch.allocator, &w.binary);
    key_map_release(&doc->scratch.allocator, &w.written);
    return w.status;
}
