/* Materials that no glTF file described, and the bytes of all images. */
#include "io/gltf/writer.h"

uint32_t gltf_add_image(gltf_writer *w, json_t *image, span bytes) {
    uint32_t index = 0;
    gltf_append(w, w->root, "images", image, &index);
    if (!array_push(&w->doc->scratch.allocator, &w->images, bytes)) {
        gltf_out_of_memory(w);
    }
    return index;
}

void gltf_write_image_bytes(gltf_writer *w) {
    for (uint32_t i = 0; w->status == PCZ_OK && i < w->images.count; i++) {
        json_t *image = json_array_get(json_object_get(w->root, "images"), i);
        const span bytes = w->images.items[i];
        /* Several images may name one file. */
        const uint32_t known = key_map_find(&w->image_views, (uintptr_t)bytes.bytes);
        if (known != NONE) {
            gltf_put_integer(w, image, "bufferView", known);
        } else if (bytes.size > 0) {
            const size_t view = json_array_size(json_object_get(w->root, "bufferViews"));
            gltf_put_view(w, image, bytes);
            if (!key_map_add(&w->doc->scratch.allocator, &w->image_views, (uintptr_t)bytes.bytes,
                             (uint32_t)view)) {
                gltf_out_of_memory(w);
            }
        }
    }
}

static uint32_t write_image(gltf_writer *w, const pcz_image *image) {
    uint32_t index = key_map_find(&w->written, gltf_key_of(image, 0));
    if (index == NONE) {
        json_t *object = json_object();
        gltf_put_text(w, object, "name", image->name);
        gltf_put_text(w, object, "mimeType", image->media_type);
        index = gltf_add_image(w, object, (span){image->bytes, (size_t)image->byte_count});
        gltf_remember(w, gltf_key_of(image, 0), index);
    }
    return index;
}

static void put_texture(gltf_writer *w, json_t *owner, const char *key,
                        const pcz_material *material, const pcz_image *image) {
    if (!image) {
        return;
    }
    uint32_t sampler = 0, index = 0;
    json_t *settings = gltf_append(w, w->root, "samplers", json_object(), &sampler);
    gltf_put_integer(w, settings, "wrapS", wrap_codes[material->wrap_u]);
    gltf_put_integer(w, settings, "wrapT", wrap_codes[material->wrap_v]);
    if (material->flags & PCZ_MATERIAL_NEAREST) {
        gltf_put_integer(w, settings, "magFilter", FILTER_NEAREST);
    }
    json_t *texture = gltf_append(w, w->root, "textures", json_object(), &index);
    gltf_put_integer(w, texture, "sampler", sampler);
    if (strcmp(image->media_type, "image/webp") == 0) {
        texture = gltf_member(w, gltf_member(w, texture, "extensions"), WEBP_EXTENSION);
        gltf_put(w, w->required, WEBP_EXTENSION, json_null());
    }
    gltf_put_integer(w, texture, "source", write_image(w, image));
    gltf_put_integer(w, gltf_member(w, owner, key), "index", index);
}

uint32_t gltf_write_material(gltf_writer *w, const pcz_material *m) {
    uint32_t index = 0;
    json_t *material = gltf_begin_once(w, m, 0, "materials", &index);
    if (!material) {
        return index;
    }
    gltf_put_text(w, material, "name", m->name);
    json_t *surface = gltf_member(w, material, "pbrMetallicRoughness");
    gltf_put_vector(w, surface, "baseColorFactor", vec_of_floats(m->color));
    gltf_put_numbers(w, surface, "baseColorFactor", &(double){m->color[3]}, 1);
    gltf_put_number(w, surface, "metallicFactor", m->metallic);
    gltf_put_number(w, surface, "roughnessFactor", m->roughness);
    put_texture(w, surface, "baseColorTexture", m, m->image);
    put_texture(w, material, "emissiveTexture", m, m->emissive_image);
    gltf_put_vector(w, material, "emissiveFactor",
                    vec_of_floats(m->emissive_image ? m->emissive_tint : m->emissive));
    gltf_put_text(w, material, "alphaMode", alpha_modes[m->alpha_mode]);
    if (m->alpha_mode == PCZ_ALPHA_MASK) {
        gltf_put_number(w, material, "alphaCutoff", m->alpha_cutoff);
    }
    gltf_put(w, material, "doubleSided", json_boolean(m->double_sided));
    if (m->flags & PCZ_MATERIAL_NAME_ONLY) {
        gltf_put(w, gltf_member(w, material, "extras"), NAME_ONLY_KEY, json_true());
    }
    return index;
}
