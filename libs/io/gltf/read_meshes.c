/* Meshes, each read when a node first needs it. */
#include "io/gltf/reader.h"
#include "io/model/pose.h"

#include <stdio.h>

/* Indices, and a share of the mesh's search tree. */
enum { BYTES_FOR_TRIANGLE = 32 };

typedef struct gltf_mesh {
    json_t *extras;
    bool is_read;
    /* The last mesh that began with this one, and what went into that. */
    const pcz_mesh *joined;
    const mesh_use *uses;
    uint32_t use_count;
} gltf_mesh;

typedef struct primitive_reader {
    gltf_reader *r;
    mesh_fit fit;
    mesh_primitive *out;
    vertex_attribute *attributes;
} primitive_reader;

static bool has_stem(const char *name, const char *stem) {
    return strncmp(name, stem, strlen(stem)) == 0;
}

static const float *fitted(const primitive_reader *p, const value_array *array, bool are_changes) {
    if (p->fit.scale == 1 && vec_is_zero(p->fit.offset)) {
        return array->values;
    }
    float *moved = gltf_allocate(p->r, array->count, 3 * sizeof *moved);
    for (size_t i = 0; moved && i < 3 * (size_t)array->count; i++) {
        const double offset = are_changes ? 0 : vec_axis(p->fit.offset, (uint32_t)(i % 3));
        moved[i] = (float)clamp(array->values[i] * p->fit.scale + offset, -1e30, 1e30);
    }
    return moved;
}

static accessor_use use_of(const char *name, uint32_t target) {
    return strcmp(name, "POSITION") == 0  ? USE_VECTOR
           : target != NONE               ? USE_ANY
           : strcmp(name, "NORMAL") == 0  ? USE_NORMAL
           : strcmp(name, "TANGENT") == 0 ? USE_TANGENT
           : has_stem(name, "TEXCOORD_")  ? USE_UV
                                          : USE_ANY;
}

/* What only KHR_mesh_quantization allows is saved as floats, so that every program can read it. */
static bool may_stay_integer(const vertex_attribute *attribute, accessor_use use) {
    const value_array *array = &attribute->array;
    const bool is_fraction = array->normalized && (array->component == COMPONENT_U8 ||
                                                   array->component == COMPONENT_U16);
    return attribute->target == NONE && array->component != COMPONENT_U32 &&
           (use == USE_ANY || (use == USE_UV && is_fraction));
}

static void read_attribute(primitive_reader *p, const json_t *owner, const char *name,
                           uint32_t target) {
    gltf_reader *r = p->r;
    const accessor_use use = use_of(name, target);
    const uint32_t vertex_count = p->out->surface.vertex_count;
    vertex_attribute made = {gltf_allocated(r, arena_copy_text(&r->doc->store->memory, name)),
                             target, gltf_values(r, owner, name, use)};
    if (made.array.values && made.array.count != vertex_count) {
        GLTF_FAULT(r, "it has %u positions, but %u of %.60s", vertex_count, made.array.count, name);
    }
    /* Many primitives may share an accessor, and each of them goes through it. */
    const bool deforms = target != NONE || has_stem(name, "JOINTS_");
    if (!gltf_afford(r, sizeof made + (deforms ? vertex_count : 0)) || !made.array.values) {
        return;
    }
    made.array.values =
        use == USE_VECTOR ? fitted(p, &made.array, target != NONE) : made.array.values;
    if (!may_stay_integer(&made, use)) {
        made.array.component = COMPONENT_FLOAT;
        made.array.normalized = false;
    }
    p->attributes[p->out->attribute_count++] = made;
}

/* One that changes no geometry and is not drawn is left out if it is wrong. */
static void read_attributes(primitive_reader *p, const json_t *owner, uint32_t target) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)owner, name, value) {
        const bool matters = strcmp(name, "POSITION") == 0 || has_stem(name, "JOINTS_") ||
                             has_stem(name, "WEIGHTS_") ||
                             (target == NONE && strcmp(name, "NORMAL") == 0);
        if (!gltf_ok(p->r)) {
            return;
        }
        read_attribute(p, owner, name, target);
        if (!matters) {
            gltf_forgive(p->r, "bad-attribute", name, "it is left out");
        }
    }
}

static const float *attribute_named(const mesh_primitive *primitive, const char *name) {
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (primitive->attributes[i].target == NONE &&
            strcmp(primitive->attributes[i].name, name) == 0) {
            return primitive->attributes[i].array.values;
        }
    }
    return NULL;
}

static const float *moved_uvs(gltf_reader *r, const gltf_material *look, const float *uvs,
                              size_t count) {
    float *moved = gltf_allocate(r, count, 2 * sizeof *moved);
    const double cosine = cos(look->uv_rotation), sine = sin(look->uv_rotation);
    for (size_t i = 0; moved && i < count; i++) {
        const double u = uvs[2 * i] * look->uv_scale[0], v = uvs[2 * i + 1] * look->uv_scale[1];
        moved[2 * i] = (float)(look->uv_offset[0] + cosine * u + sine * v);
        moved[2 * i + 1] = (float)(look->uv_offset[1] - sine * u + cosine * v);
    }
    gltf_mend_uvs(moved, moved ? 2 * count : 0);
    return moved;
}

static void read_looks(gltf_reader *r, const json_t *attributes, mesh_primitive *primitive) {
    pcz_surface *surface = &primitive->surface;
    const gltf_material *look =
        primitive->material == NONE ? NULL : &r->materials[primitive->material];
    char uv_set[32];
    snprintf(uv_set, sizeof uv_set, "TEXCOORD_%u", look ? look->uv_set : 0);
    surface->material = look ? &look->material : &unstated_material;
    surface->normals = attribute_named(primitive, "NORMAL");
    surface->uvs = attribute_named(primitive, uv_set);
    if (attribute_named(primitive, "COLOR_0")) {
        surface->colors = gltf_values(r, attributes, "COLOR_0", USE_COLOR).values;
    }
    if (surface->uvs && look && look->moves_uvs) {
        surface->uvs = moved_uvs(r, look, surface->uvs, surface->vertex_count);
    }
}

/* Which of a primitive's vertices is a corner of a triangle. */
static uint32_t corner_in_mode(uint32_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_FAN) {
        return corner == 2 ? 0 : triangle + 1 + corner;
    }
    if (mode == MODE_STRIP) {
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    }
    return 3 * triangle + corner;
}

static void list_triangles(gltf_reader *r, mesh_primitive *primitive) {
    pcz_surface *surface = &primitive->surface;
    const uint32_t *given = primitive->indices, mode = primitive->mode;
    const uint32_t count = given ? primitive->index_count : surface->vertex_count;
    if (mode == MODE_TRIANGLES && count % 3 != 0) {
        GLTF_FAULT(r, "its %u vertices are not whole triangles", count);
    }
    surface->triangle_count = mode < MODE_TRIANGLES || count < 3 ? 0
                              : mode == MODE_TRIANGLES           ? count / 3
                                                                 : count - 2;
    surface->indices = given;
    const uint64_t size =
        (uint64_t)surface->triangle_count * BYTES_FOR_TRIANGLE + surface->vertex_count;
    if (!gltf_afford(r, size) || (given && mode == MODE_TRIANGLES)) {
        return;
    }
    uint32_t *listed = gltf_allocated(
        r, arena_take(&r->doc->store->memory, surface->triangle_count, 3 * sizeof *listed));
    for (size_t i = 0; listed && i < 3 * (size_t)surface->triangle_count; i++) {
        const uint32_t corner = corner_in_mode(mode, (uint32_t)(i / 3), (uint32_t)(i % 3));
        listed[i] = given ? given[corner] : corner;
    }
    surface->indices = listed;
}

/* Returns false if it has no vertices. */
static bool read_primitive(gltf_reader *r, const json_t *source, mesh_fit fit,
                           mesh_primitive *out) {
    static const char *const own_keys[] = {"attributes", "indices", "material",
                                           "mode",       "targets", NULL};
    gltf_need(r, source, "attributes");
    const json_t *attributes = gltf_object(r, source, "attributes");
    const json_t *targets = gltf_array(r, source, "targets");
    *out = (mesh_primitive){
        .mode = (uint32_t)gltf_integer(r, source, "mode", 0, MODE_FAN, MODE_TRIANGLES),
        .material = gltf_index(r, source, "material", r->material_count),
        .rest = gltf_keep_rest(r, source, own_keys)};
    gltf_limit_count(r, attributes, "POSITION", PCZ_MAX_SURFACE_VERTICES, "vertices");
    gltf_limit_count(r, source, "indices", 3 * PCZ_MAX_MESH_TRIANGLES, "indices");
    if (gltf_ok(r) && !gltf_unpack_primitive(r, source, out)) {
        out->indices = gltf_indices(r, source, "indices", &out->index_count);
    }
    out->surface.vertex_count = gltf_values(r, attributes, "POSITION", USE_VECTOR).count;
    size_t most = json_object_size(attributes);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        most += json_object_size(json_array_get(targets, i));
    }
    primitive_reader p = {r, fit, out, gltf_allocate(r, most, sizeof(vertex_attribute))};
    if (!gltf_ok(r) || out->surface.vertex_count == 0 || (out->indices && !out->index_count)) {
        return false;
    }
    out->attributes = p.attributes;
    read_attributes(&p, attributes, NONE);
    for (uint32_t i = 0; gltf_ok(r) && i < json_array_size(targets); i++) {
        read_attributes(&p, gltf_enter(r, source, "targets", i), i);
        gltf_leave(r);
    }
    out->surface.positions = attribute_named(out, "POSITION");
    read_looks(r, attributes, out);
    list_triangles(r, out);
    return true;
}

const float *gltf_read_weights(gltf_reader *r, const json_t *owner, uint32_t count) {
    const json_t *given = count ? gltf_array(r, owner, "weights") : NULL;
    float *weights = given ? gltf_allocate(r, count, sizeof *weights) : NULL;
    for (uint32_t i = 0; weights && i < count; i++) {
        weights[i] = (float)clamp(json_number_value(json_array_get(given, i)), -PCZ_MAX_SCALE,
                                  PCZ_MAX_SCALE);
    }
    return weights;
}

/* Its nodes have taken the properties that are for pcz, and saving has what they meant. */
static json_t *keep_mesh_rest(gltf_reader *r, const json_t *source) {
    static const char *const own_keys[] = {"name", "primitives", "weights", NULL};
    json_t *rest = gltf_keep_rest(r, source, own_keys);
    json_t *extras = json_object_get(rest, "extras"), *others = NULL, *value = NULL;
    const char *key = NULL;
    json_object_foreach(extras, key, value) {
        if (!span_starts_with(span_of(key), "pcz_")) {
            gltf_set(r, &others, key, json_incref(value));
        }
    }
    if (others) {
        gltf_set(r, &rest, "extras", json_incref(others));
    } else if (json_object_size(extras) > 0) {
        json_object_del(rest, "extras");
    }
    return rest;
}

static void read_primitives(gltf_reader *r, const mesh_use *use, mesh_primitive *primitives,
                            mesh_details *details) {
    const json_t *source = gltf_enter(r, r->root, "meshes", use->mesh);
    const uint32_t count = gltf_count(r, source, "primitives");
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        const json_t *primitive = gltf_enter(r, source, "primitives", i);
        const uint32_t target_count = gltf_count(r, primitive, "targets");
        details->primitive_count +=
            read_primitive(r, primitive, use->fit, &primitives[details->primitive_count]);
        details->target_count =
            target_count > details->target_count ? target_count : details->target_count;
        gltf_leave(r);
    }
    gltf_leave(r);
    r->meshes[use->mesh].is_read = true;
    r->meshes[use->mesh].extras = json_object_get(source, "extras");
}

/* Its name, weights and extras are the first one's. */
static const pcz_mesh *read_mesh(gltf_reader *r, const mesh_use *uses, uint32_t count) {
    size_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const json_t *each = json_array_get(json_object_get(r->root, "meshes"), uses[i].mesh);
        most += json_array_size(json_object_get(each, "primitives"));
    }
    mesh_primitive *primitives = gltf_allocate(r, most, sizeof *primitives);
    mesh_details details = {.source = r->source, .primitives = primitives};
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        read_primitives(r, &uses[i], primitives, &details);
    }
    const json_t *source = gltf_enter(r, r->root, "meshes", uses->mesh);
    const char *name = gltf_text(r, source, "name", "");
    gltf_afford(r, strlen(name) + json_object_size(source) +
                       json_object_size(json_object_get(source, "extras")));
    details.rest = keep_mesh_rest(r, source);
    details.weights = gltf_read_weights(r, source, details.target_count);
    const pcz_mesh *mesh = NULL;
    if (gltf_afford(r, (uint64_t)details.target_count * sizeof(pcz_box))) {
        gltf_check(r, mesh_create_detailed(r->doc->store, name, &details, &mesh, r->doc->error));
    }
    if (gltf_ok(r) && mesh_deformation(mesh)) {
        gltf_afford(r, pose_joint_count(mesh) * sizeof(pcz_box));
    }
    gltf_leave(r);
    return gltf_ok(r) ? mesh : NULL;
}

void gltf_begin_meshes(gltf_reader *r) {
    r->mesh_count = gltf_count(r, r->root, "meshes");
    r->meshes = GLTF_SCRATCH(r, gltf_mesh, r->mesh_count);
}

json_t *gltf_mesh_extras(const gltf_reader *r, uint32_t index) {
    return r->meshes[index].extras;
}

bool gltf_mesh_is_read(const gltf_reader *r, uint32_t index) {
    return r->meshes[index].is_read;
}

const pcz_mesh *gltf_join_meshes(gltf_reader *r, const mesh_use *uses, uint32_t count) {
    if (count == 0 || !gltf_ok(r)) {
        return NULL;
    }
    gltf_mesh *slot = &r->meshes[uses->mesh];
    bool is_same = slot->use_count == count;
    for (uint32_t i = 0; is_same && i < count; i++) {
        const mesh_use *last = &slot->uses[i];
        is_same = last->mesh == uses[i].mesh && last->fit.scale == uses[i].fit.scale &&
                  vec_equal(last->fit.offset, uses[i].fit.offset);
    }
    if (!is_same) {
        slot->joined = read_mesh(r, uses, count);
        slot->uses = gltf_allocated(r, ARENA_COPY(&r->doc->scratch, uses, count));
        slot->use_count = count;
    }
    return slot->joined;
}
