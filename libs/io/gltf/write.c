/* A document's nodes, lights and cameras as glTF, and the file round them. */
#include "base/plain_numbers.h"
#include "base/whole_file.h"
#include "io/gltf/writer.h"
#include "io/support/json_text.h"

#include <float.h>

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor) TEXT_OF(major) "." TEXT_OF(minor)

/* A joint that has been destroyed takes the skin with it. */
static bool is_whole(const doc_skin *skin) {
    for (uint32_t i = 0; i < skin->binding.joint_count; i++) {
        if (skin->joints[i] == NONE) {
            return false;
        }
    }
    return true;
}

static void put_mesh(gltf_writer *w, json_t *object, const doc_node *node) {
    const pcz_mesh *mesh = node->mesh      ? node->mesh
                           : node->details ? node->details->undrawn_mesh
                                           : NULL;
    const uint32_t index = mesh ? gltf_write_mesh(w, mesh) : NONE;
    if (index == NONE) {
        return;
    }
    gltf_put_integer(w, object, "mesh", index);
    gltf_put_weights(w, object, node->weights, mesh_details_of(mesh)->target_count);
    if (node->skin && is_whole(node->skin)) {
        gltf_put_integer(w, object, "skin", gltf_write_skin(w, node->skin));
    }
}

/* Its extras must be an object, to hold its state. Any other value is put in that. */
static void put_details(gltf_writer *w, json_t *object, json_t *state,
                        const node_details *details) {
    json_t *extras = json_object_get(details->rest, "extras");
    if (extras) {
        gltf_put(w, state, "extras", json_incref(extras));
    }
    gltf_put_rest(w, object, details->rest, details->store->source);
}

static void write_node(gltf_writer *w, json_t *scene, uint32_t index) {
    const doc_node *node = &w->doc->nodes.items[index];
    const pcz_node_desc *desc = &node->desc;
    json_t *object = gltf_append(w, w->root, "nodes", json_object(), NULL);
    const bool is_root = node->parent == NONE;
    gltf_append(w, is_root ? scene : gltf_node_at(w, node->parent), is_root ? "nodes" : "children",
                json_integer(index), NULL);
    const size_t own_length = strlen(node->name) - node->made_up;
    if (node->made_up == 0) {
        gltf_put_text(w, object, "name", node->name);
    } else if (own_length > 0) {
        gltf_put(w, object, "name", json_stringn(node->name, own_length));
    }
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
    put_mesh(w, object, node);
    json_t *extras = gltf_put(w, object, "extras",
                              node->properties ? json_copy(node->properties) : json_object());
    if (json_object_size(extras) != json_object_size(node->properties)) {
        gltf_out_of_memory(w); /* json_copy leaves out what it has no room for */
    }
    json_t *state = gltf_put(w, extras, NODE_KEY, json_object());
    gltf_write_node_state(w, state, index);
    if (node->details) {
        put_details(w, object, state, node->details);
    }
    if (node->is_invisible) {
        gltf_put(w, gltf_member(w, gltf_member(w, object, "extensions"), VISIBILITY_EXTENSION),
                 "visible", json_false());
    }
}

static void describe_light(gltf_writer *w, json_t *object, const pcz_light_desc *light) {
    gltf_put_text(w, object, "type", light_kinds[light->kind]);
    gltf_put_vector(w, object, "color", light->color);
    gltf_put_number(w, object, "intensity", light->strength == FLT_MIN ? 0 : light->strength);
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
    json_t *node = gltf_node_at(w, light->node);
    json_t *state = json_object_get(json_object_get(node, "extras"), NODE_KEY);
    if (!is_first || !extension_can_hold(&light->desc)) {
        json_t *object = gltf_append(w, state, "lights", json_object(), NULL);
        describe_light(w, object, &light->desc);
        put_own_fields(w, object, &light->desc);
        return;
    }
    json_t *object = json_object();
    describe_light(w, object, &light->desc);
    const node_details *details = w->doc->nodes.items[light->node].details;
    if (details) {
        gltf_put_rest(w, object, details->light_rest, details->store->source);
    }
    gltf_attach_light(w, node, object);
    /* Blender would lose these. */
    json_t *rest = light->desc.id || light->desc.mobility || light->desc.range > 0
                       ? gltf_member(w, state, "light")
                       : NULL;
    put_own_fields(w, rest, &light->desc);
    if (light->desc.range > 0) {
        gltf_put_number(w, rest, "range", light->desc.range);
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
    gltf_put_integer(w, gltf_node_at(w, camera->node), "camera", index);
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
    const node_details *details = w->doc->nodes.items[camera->node].details;
    if (details) {
        gltf_put_rest(w, object, details->camera_rest, details->store->source);
    }
}

static void write_scene(gltf_writer *w) {
    const document *doc = w->doc;
    json_t *asset = gltf_member(w, w->root, "asset");
    gltf_put_text(w, asset, "version", "2.0");
    gltf_put_text(w, asset, "generator", "pcz " VERSION_TEXT(PCZ_VERSION_MAJOR, PCZ_VERSION_MINOR));
    gltf_put_integer(w, w->root, "scene", 0);
    json_t *scene = gltf_append(w, w->root, "scenes", json_object(), NULL);
    json_t *extras = gltf_member(w, scene, "extras");
    gltf_put_integer(w, extras, VERSION_KEY, PCZ_LEVEL_FORMAT_VERSION);
    gltf_write_world(w, gltf_member(w, extras, WORLD_KEY));
    if (doc->store->source) {
        gltf_write_source(w, doc->store->source);
    }
    for (uint32_t i = 0; i < doc->store->needed.count; i++) {
        if (doc->store->needed.items[i]->source) {
            gltf_write_source(w, doc->store->needed.items[i]->source);
        }
    }
    for (uint32_t i = 0; w->status == PCZ_OK && i < doc->nodes.count; i++) {
        write_node(w, scene, i);
        progress_step(&doc->progress, "writing", i, doc->nodes.count);
    }
    gltf_mark_world_nodes(w);
    write_lights(w);
    for (uint32_t i = 0; i < doc->cameras.count; i++) {
        write_camera(w, &doc->cameras.items[i]);
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        gltf_write_animation(w, &doc->animations.items[i]);
    }
    gltf_write_spares(w);
    gltf_write_image_bytes(w);
    gltf_declare_extensions(w);
}

static void write_buffer(gltf_writer *w, bool binary) {
    gltf_put_bytes(w, &w->binary, NULL, (4 - w->binary.count % 4) % 4);
    json_t *buffer = gltf_append(w, w->root, "buffers", json_object(), NULL);
    gltf_put_integer(w, buffer, "byteLength", w->binary.count);
    if (!binary) {
        gltf_put_blob(w, buffer, "uri", "data:application/octet-stream;base64,",
                      (span){w->binary.items, w->binary.count});
    }
}

/* The order in which they were first needed depends on where the level came from. */
static json_t *root_in_order(gltf_writer *w) {
    json_t *ordered = json_object();
    for (const char *const *key = root_keys; *key; key++) {
        json_t *member = json_object_get(w->root, *key);
        if (member) {
            gltf_put(w, ordered, *key, json_incref(member));
        }
    }
    if (json_object_update_missing(ordered, w->root) != 0 ||
        json_object_size(ordered) != json_object_size(w->root)) {
        gltf_out_of_memory(w);
    }
    return ordered;
}

typedef struct file_output {
    gltf_writer *writer;
    bool is_binary;
    byte_array text;
    uint64_t text_size; /* once it is written */
} file_output;

static int take_text(const char *bytes, size_t size, void *user) {
    file_output *output = user;
    return gltf_put_bytes(output->writer, &output->text, bytes, size) ? 0 : -1;
}

static uint64_t write_text(const file_output *output, FILE *stream) {
    const gltf_writer *w = output->writer;
    return json_text_write(stream, (span){output->text.items, output->text.count}, w->blobs.items,
                           w->blobs.count);
}

static uint32_t padding_of(const file_output *output) {
    return (uint32_t)(4 - output->text_size % 4) % 4;
}

static uint64_t size_of(const file_output *output) {
    const uint64_t data_size = output->writer->binary.count;
    return output->is_binary
               ? 20 + output->text_size + padding_of(output) + (data_size ? 8 + data_size : 0)
               : output->text_size + 1;
}

static pcz_status write_file(FILE *stream, void *user, pcz_error *error) {
    (void)error;
    const file_output *output = user;
    const byte_array *data = &output->writer->binary;
    if (!output->is_binary) {
        write_text(output, stream);
        fputc('\n', stream);
        return PCZ_OK;
    }
    const uint32_t header[] = {GLB_MAGIC, 2, (uint32_t)size_of(output),
                               (uint32_t)output->text_size + padding_of(output), GLB_JSON_CHUNK};
    fwrite(header, sizeof header, 1, stream);
    write_text(output, stream);
    fwrite("   ", 1, padding_of(output), stream);
    if (data->count > 0) {
        const uint32_t data_header[] = {data->count, GLB_BINARY_CHUNK};
        fwrite(data_header, sizeof data_header, 1, stream);
        fwrite(data->items, 1, data->count, stream);
    }
    return PCZ_OK;
}

static pcz_status finish_file(gltf_writer *w, file_output *output, const char *path) {
    json_t *ordered = root_in_order(w);
    const number_habits habits = plain_numbers_begin();
    if (json_dump_callback(ordered, take_text, output,
                           output->is_binary ? JSON_COMPACT : JSON_INDENT(1)) != 0) {
        gltf_out_of_memory(w);
    }
    plain_numbers_end(habits);
    json_decref(ordered);
    TRY(w->status);
    output->text_size = write_text(output, NULL);
    return size_of(output) > PCZ_MAX_FILE_SIZE
               ? FAIL(w->doc->error, PCZ_ERROR_LIMIT, "it would be over the limit of 2 GiB")
               : whole_file_write(path, write_file, output, w->doc->error);
}

pcz_status gltf_write(document *doc, const char *path, bool binary) {
    const pcz_allocator *allocator = &doc->scratch.allocator;
    gltf_writer w = {.doc = doc, .root = json_object(), .required = json_object()};
    if (!w.required) {
        gltf_out_of_memory(&w);
    }
    write_scene(&w);
    if (w.binary.count > 0) {
        write_buffer(&w, binary);
    }
    file_output output = {.writer = &w, .is_binary = binary};
    const pcz_status status = finish_file(&w, &output, path);
    json_decref(w.root);
    json_decref(w.required);
    array_release(allocator, &output.text);
    array_release(allocator, &w.binary);
    array_release(allocator, &w.sources);
    array_release(allocator, &w.images);
    array_release(allocator, &w.blobs);
    key_map_release(allocator, &w.written);
    key_map_release(allocator, &w.image_views);
    return status;
}
