/* Meshes, materials, images and animations, in the order in which they are first used. */
#include "io/gltf/writer.h"

#include <string.h>

enum { TARGET_NONE = 0, TARGET_VERTICES = 34962, TARGET_INDICES = 34963 };

/* Returns null, with the index that it has, if `thing` was written before. */
static json_t *begin_once(gltf_writer *w, const void *thing, const char *list, uint32_t *index) {
    *index = key_map_find(&w->written, (uintptr_t)thing);
    if (*index != NONE) {
        return NULL;
    }
    json_t *object = gltf_append(w, w->root, list, json_object(), index);
    if (!key_map_add(&w->doc->scratch.allocator, &w->written, (uintptr_t)thing, *index)) {
        gltf_out_of_memory(w);
    }
    return object;
}

/* Gives `user` a view of its own. Returns the bytes, as gltf_put_bytes does. */
static char *put_view(gltf_writer *w, json_t *user, const void *bytes, size_t size, int target) {
    gltf_put_bytes(w, &w->binary, NULL, (4 - w->binary.count % 4) % 4);
    uint32_t index = 0;
    json_t *view = gltf_append(w, w->root, "bufferViews", json_object(), &index);
    gltf_put_integer(w, user, "bufferView", index);
    gltf_put_integer(w, view, "buffer", 0);
    gltf_put_integer(w, view, "byteOffset", w->binary.count);
    gltf_put_integer(w, view, "byteLength", (int64_t)size);
    if (target != TARGET_NONE) {
        gltf_put_integer(w, view, "target", target);
    }
    return gltf_put_bytes(w, &w->binary, bytes, size);
}

static void describe_accessor(gltf_writer *w, json_t *accessor, int component, size_t count,
                              size_t width) {
    gltf_put_integer(w, accessor, "componentType", component);
    gltf_put_integer(w, accessor, "count", (int64_t)count);
    gltf_put_text(w, accessor, "type", accessor_types[width - 1]);
}

static void put_range(gltf_writer *w, json_t *accessor, const float *values, size_t count,
                      size_t width) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count * width; i++) {
        low[i % width] = lesser(low[i % width], values[i]);
        high[i % width] = greater(high[i % width], values[i]);
    }
    gltf_put_numbers(w, accessor, "min", low, width);
    gltf_put_numbers(w, accessor, "max", high, width);
}

/* Leaves out null values. */
static void put_floats(gltf_writer *w, json_t *owner, const char *key, const float *values,
                       size_t count, size_t width) {
    if (!values) {
        return;
    }
    const bool is_time = strcmp(key, "input") == 0, is_key = is_time || strcmp(key, "output") == 0;
    uint32_t index = 0;
    json_t *accessor = begin_once(w, values, "accessors", &index);
    gltf_put_integer(w, owner, key, index);
    if (accessor) {
        put_view(w, accessor, values, count * width * sizeof *values,
                 is_key ? TARGET_NONE : TARGET_VERTICES);
        describe_accessor(w, accessor, COMPONENT_FLOAT, count, width);
    }
    if (accessor && (is_time || strcmp(key, "POSITION") == 0)) {
        put_range(w, accessor, values, count, width);
    }
}

static uint32_t write_indices(gltf_writer *w, const pcz_surface *surface) {
    uint32_t index = 0;
    json_t *accessor = begin_once(w, surface->indices, "accessors", &index);
    if (accessor) {
        const size_t count = 3 * (size_t)surface->triangle_count;
        const size_t size = surface->vertex_count < UINT16_MAX ? 2 : 4;
        char *bytes = put_view(w, accessor, NULL, count * size, TARGET_INDICES);
        for (size_t i = 0; bytes && i < count; i++) {
            memcpy(bytes + i * size, &surface->indices[i], size);
        }
        describe_accessor(w, accessor, size == 2 ? COMPONENT_U16 : COMPONENT_U32, count, 1);
    }
    return index;
}

static uint32_t write_texture(gltf_writer *w, const pcz_material *material) {
    const pcz_image *image = material->image;
    uint32_t source = 0, sampler = 0, index = 0;
    json_t *picture = begin_once(w, image, "images", &source);
    if (picture) {
        gltf_put_text(w, picture, "name", image->name);
        gltf_put_text(w, picture, "mimeType", image->media_type);
        put_view(w, picture, image->bytes, (size_t)image->byte_count, TARGET_NONE);
    }
    json_t *settings = gltf_append(w, w->root, "samplers", json_object(), &sampler);
    gltf_put_integer(w, settings, "wrapS", wrap_codes[material->wrap_u]);
    gltf_put_integer(w, settings, "wrapT", wrap_codes[material->wrap_v]);
    json_t *texture = gltf_append(w, w->root, "textures", json_object(), &index);
    gltf_put_integer(w, texture, "source", source);
    gltf_put_integer(w, texture, "sampler", sampler);
    return index;
}

static uint32_t write_material(gltf_writer *w, const pcz_material *m) {
    uint32_t index = 0;
    json_t *material = begin_once(w, m, "materials", &index);
    if (!material) {
        return index;
    }
    gltf_put_text(w, material, "name", m->name);
    json_t *surface = gltf_member(w, material, "pbrMetallicRoughness");
    gltf_put_vector(w, surface, "baseColorFactor", vec_of_floats(m->color));
    gltf_put_numbers(w, surface, "baseColorFactor", &(double){m->color[3]}, 1);
    gltf_put_number(w, surface, "metallicFactor", m->metallic);
    gltf_put_number(w, surface, "roughnessFactor", m->roughness);
    if (m->image) {
        gltf_put_integer(w, gltf_member(w, surface, "baseColorTexture"), "index",
                         write_texture(w, m));
    }
    gltf_put_vector(w, material, "emissiveFactor", vec_of_floats(m->emissive));
    gltf_put_text(w, material, "alphaMode", alpha_modes[m->alpha_mode]);
    if (m->alpha_mode == PCZ_ALPHA_MASK) {
        gltf_put_number(w, material, "alphaCutoff", m->alpha_cutoff);
    }
    gltf_put(w, material, "doubleSided", json_boolean(m->double_sided));
    return index;
}

uint32_t gltf_write_mesh(gltf_writer *w, const pcz_mesh *mesh) {
    uint32_t index = 0;
    json_t *object = begin_once(w, mesh, "meshes", &index);
    if (!object) {
        return index;
    }
    gltf_put_text(w, object, "name", mesh->name);
    for (const pcz_surface *s = mesh->surfaces; s < mesh->surfaces + mesh->surface_count; s++) {
        json_t *primitive = gltf_append(w, object, "primitives", json_object(), NULL);
        json_t *attributes = gltf_member(w, primitive, "attributes");
        put_floats(w, attributes, "POSITION", s->positions, s->vertex_count, 3);
        put_floats(w, attributes, "NORMAL", s->normals, s->vertex_count, 3);
        put_floats(w, attributes, "TEXCOORD_0", s->uvs, s->vertex_count, 2);
        put_floats(w, attributes, "COLOR_0", s->colors, s->vertex_count, 4);
        gltf_put_integer(w, primitive, "indices", write_indices(w, s));
        if (s->material != &unstated_material) {
            gltf_put_integer(w, primitive, "material", write_material(w, s->material));
        }
    }
    return index;
}

void gltf_write_animation(gltf_writer *w, const doc_animation *animation) {
    json_t *object = gltf_append(w, w->root, "animations", json_object(), NULL);
    gltf_put_text(w, object, "name", animation->name);
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const pcz_keys *keys = &animation->channels[i].keys;
        json_t *sampler = gltf_append(w, object, "samplers", json_object(), NULL);
        put_floats(w, sampler, "input", keys->times, keys->count, 1);
        put_floats(w, sampler, "output", keys->values, keyframes_value_count(keys),
                   keyframes_width(keys));
        gltf_put_text(w, sampler, "interpolation", interpolations[keys->interpolation]);
        json_t *channel = gltf_append(w, object, "channels", json_object(), NULL);
        gltf_put_integer(w, channel, "sampler", i);
        json_t *target = gltf_member(w, channel, "target");
        gltf_put_integer(w, target, "node", animation->channels[i].node);
        gltf_put_text(w, target, "path", keyed_properties[keys->property]);
    }
}
