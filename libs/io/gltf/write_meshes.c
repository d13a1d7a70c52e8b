/* Meshes and skins, in the order in which they are first used. */
#include "io/gltf/writer.h"

static void write_surface(gltf_writer *w, json_t *object, const pcz_surface *s) {
    const uint32_t count = s->vertex_count;
    json_t *attributes = gltf_member(w, object, "attributes");
    gltf_put_values(w, attributes, "POSITION", floats_of(s->positions, count, 3), VALUES_VERTICES);
    gltf_put_values(w, attributes, "NORMAL", floats_of(s->normals, count, 3), VALUES_VERTICES);
    gltf_put_values(w, attributes, "TEXCOORD_0", floats_of(s->uvs, count, 2), VALUES_VERTICES);
    gltf_put_values(w, attributes, "COLOR_0", floats_of(s->colors, count, 4), VALUES_VERTICES);
    gltf_put_indices(w, object, s->indices, 3 * s->triangle_count);
    if (s->material != &unstated_material) {
        gltf_put_integer(w, object, "material", gltf_write_material(w, s->material));
    }
}

static void renumber_variants(gltf_writer *w, json_t *primitive, source_offsets offsets) {
    json_t *extensions = json_object_get(primitive, "extensions");
    const json_t *shared = json_object_get(extensions, VARIANTS_EXTENSION);
    json_t *own =
        shared ? gltf_put(w, extensions, VARIANTS_EXTENSION, json_deep_copy(shared)) : NULL;
    const json_t *mappings = json_object_get(own, "mappings");
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i);
        const json_t *variants = json_object_get(mapping, "variants");
        gltf_shift_index(json_object_get(mapping, "material"), offsets.materials);
        for (size_t k = 0; k < json_array_size(variants); k++) {
            gltf_shift_index(json_array_get(variants, k), offsets.variants);
        }
    }
}

static void write_primitive(gltf_writer *w, json_t *object, const mesh_details *mesh,
                            const mesh_primitive *primitive) {
    const source_offsets offsets = gltf_write_source(w, mesh->source);
    json_t *attributes = gltf_member(w, object, "attributes");
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        gltf_append(w, object, "targets", json_object(), NULL);
    }
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const vertex_attribute *attribute = &primitive->attributes[i];
        const bool is_base = attribute->target == NONE;
        json_t *owner = is_base
                            ? attributes
                            : json_array_get(json_object_get(object, "targets"), attribute->target);
        gltf_put_values(w, owner, attribute->name, attribute->array,
                        is_base ? VALUES_VERTICES : VALUES_CHANGES);
    }
    if (primitive->indices) {
        gltf_put_indices(w, object, primitive->indices, primitive->index_count);
    }
    if (primitive->material != NONE) {
        gltf_put_integer(w, object, "material", offsets.materials + primitive->material);
    }
    if (primitive->mode != MODE_TRIANGLES) {
        gltf_put_integer(w, object, "mode", primitive->mode);
    }
    gltf_put_rest(w, object, primitive->rest, mesh->source);
    renumber_variants(w, object, offsets);
}

void gltf_put_weights(gltf_writer *w, json_t *owner, const float *weights, uint32_t count) {
    for (uint32_t i = 0; weights && i < count; i++) {
        gltf_put_numbers(w, owner, "weights", &(double){weights[i]}, 1);
    }
}

uint32_t gltf_write_mesh(gltf_writer *w, const pcz_mesh *mesh) {
    const mesh_details *details = mesh_details_of(mesh);
    uint32_t index = NONE;
    if (mesh->surface_count == 0 && details->primitive_count == 0) {
        return NONE;
    }
    json_t *object = gltf_begin_once(w, mesh, 0, "meshes", &index);
    if (!object) {
        return index;
    }
    gltf_put_text(w, object, "name", *mesh->name ? mesh->name : NULL);
    for (uint32_t i = 0; i < details->primitive_count; i++) {
        write_primitive(w, gltf_append(w, object, "primitives", json_object(), NULL), details,
                        &details->primitives[i]);
    }
    for (uint32_t i = 0; !details->primitives && i < mesh->surface_count; i++) {
        write_surface(w, gltf_append(w, object, "primitives", json_object(), NULL),
                      &mesh->surfaces[i]);
    }
    gltf_put_weights(w, object, details->weights, details->target_count);
    gltf_put_rest(w, object, details->rest, details->source);
    return index;
}

uint32_t gltf_write_skin(gltf_writer *w, const doc_skin *skin) {
    const skin_binding *binding = &skin->binding;
    uint32_t index = 0;
    json_t *object = gltf_begin_once(w, skin, 0, "skins", &index);
    if (!object) {
        return index;
    }
    for (uint32_t i = 0; i < binding->joint_count; i++) {
        gltf_append(w, object, "joints", json_integer(skin->joints[i]), NULL);
    }
    if (skin->skeleton != NONE) {
        gltf_put_integer(w, object, "skeleton", skin->skeleton);
    }
    /* Skins that share a list of matrices may each use another length of it. */
    const float *own = binding->inverse_binds ? ARENA_COPY(&w->doc->scratch, binding->inverse_binds,
                                                           16 * (size_t)binding->joint_count)
                                              : NULL;
    if (binding->inverse_binds && !own) {
        gltf_out_of_memory(w);
    }
    gltf_put_values(w, object, "inverseBindMatrices", floats_of(own, binding->joint_count, 16),
                    VALUES_OTHER);
    gltf_put_rest(w, object, binding->rest, binding->store->source);
    return index;
}
