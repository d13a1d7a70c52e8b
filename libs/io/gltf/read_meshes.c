#include "io/gltf/reader.h"

#include <stdio.h>

/* Indices, and a share of the mesh's search tree. */
enum { BYTES_FOR_TRIANGLE = 32 };

static const float *read_attribute(gltf_reader *r, const json_t *attributes, const char *name,
                                   accessor_use use, uint32_t vertex_count) {
    uint32_t count = 0;
    const float *values = gltf_floats(r, attributes, name, use, &count);
    if (values && count != vertex_count) {
        GLTF_FAULT(r, "it has %u positions, but %u of %s", vertex_count, count, name);
    }
    return gltf_ok(r) ? values : NULL;
}

static const float *transformed_uvs(gltf_reader *r, const json_t *transform, const float *uvs,
                                    size_t count) {
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_numbers(r, transform, "offset", 2, offset);
    gltf_numbers(r, transform, "scale", 2, scale);
    const double angle = gltf_number(r, transform, "rotation", 0);
    float *moved = gltf_afford(r, 2 * count * sizeof *moved)
                       ? gltf_allocated(r, ARENA_NEW(&r->doc->store->memory, float, 2 * count))
                       : NULL;
    const double cosine = cos(angle), sine = sin(angle);
    for (size_t i = 0; moved && i < count; i++) {
        const double u = uvs[2 * i] * scale[0], v = uvs[2 * i + 1] * scale[1];
        moved[2 * i] = (float)(offset[0] + cosine * u + sine * v);
        moved[2 * i + 1] = (float)(offset[1] - sine * u + cosine * v);
    }
    return moved;
}

/* Which of a primitive's vertices is a corner of a triangle. */
static uint32_t corner_in_mode(int64_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_FAN) {
        return corner == 2 ? 0 : triangle + 1 + corner;
    }
    if (mode == MODE_STRIP) {
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    }
    return 3 * triangle + corner;
}

static void read_triangles(gltf_reader *r, const json_t *primitive, int64_t mode,
                           pcz_surface *surface) {
    uint32_t count = surface->vertex_count;
    const uint32_t *given = gltf_indices(r, primitive, "indices", &count);
    if (mode == MODE_TRIANGLES && count % 3 != 0) {
        GLTF_FAULT(r, "its %u vertices are not whole triangles", count);
    }
    surface->triangle_count = mode == MODE_TRIANGLES ? count / 3 : count < 3 ? 0 : count - 2;
    surface->indices = given;
    const uint64_t size =
        (uint64_t)surface->triangle_count * BYTES_FOR_TRIANGLE + surface->vertex_count;
    if (!gltf_afford(r, size) || (given && mode == MODE_TRIANGLES)) {
        return;
    }
    uint32_t *listed = gltf_allocated(
        r, ARENA_NEW(&r->doc->store->memory, uint32_t, 3 * (size_t)surface->triangle_count));
    for (size_t i = 0; listed && i < 3 * (size_t)surface->triangle_count; i++) {
        const uint32_t corner = corner_in_mode(mode, (uint32_t)(i / 3), (uint32_t)(i % 3));
        listed[i] = given ? given[corner] : corner;
    }
    surface->indices = listed;
}

/* Returns false if any of it is left out. */
static bool read_primitive(gltf_reader *r, const json_t *primitive, pcz_surface *surface) {
    gltf_need(r, primitive, "attributes");
    const json_t *attributes = gltf_object(r, primitive, "attributes");
    const int64_t mode = gltf_integer(r, primitive, "mode", 0, MODE_FAN, MODE_TRIANGLES);
    const uint32_t material = gltf_index(r, primitive, "material", r->material_count);
    const gltf_material look =
        material == NONE ? (gltf_material){.material = &unstated_material} : r->materials[material];
    if (mode < MODE_TRIANGLES) {
        return false;
    }
    gltf_limit_count(r, attributes, "POSITION", PCZ_MAX_SURFACE_VERTICES, "vertices");
    gltf_limit_count(r, primitive, "indices", 3 * PCZ_MAX_MESH_TRIANGLES, "indices");
    surface->positions = gltf_floats(r, attributes, "POSITION", USE_VECTOR, &surface->vertex_count);
    if (!surface->positions) {
        return true;
    }
    const uint32_t count = surface->vertex_count;
    char uv_set[32];
    snprintf(uv_set, sizeof uv_set, "TEXCOORD_%u", look.uv_set);
    surface->material = look.material;
    surface->normals = read_attribute(r, attributes, "NORMAL", USE_NORMAL, count);
    surface->colors = read_attribute(r, attributes, "COLOR_0", USE_COLOR, count);
    surface->uvs = read_attribute(r, attributes, uv_set, USE_UV, count);
    if (surface->uvs && look.uv_transform) {
        surface->uvs = transformed_uvs(r, look.uv_transform, surface->uvs, count);
    }
    read_triangles(r, primitive, mode, surface);
    return gltf_count(r, primitive, "targets") == 0;
}

static const pcz_mesh *read_mesh(gltf_reader *r, const json_t *source) {
    const char *name = gltf_text(r, source, "name", "");
    const uint32_t count = gltf_count(r, source, "primitives");
    pcz_surface *surfaces = GLTF_SCRATCH(r, pcz_surface, count);
    bool all_kept = true;
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        all_kept &= read_primitive(r, gltf_enter(r, source, "primitives", i), &surfaces[i]);
        gltf_leave(r);
    }
    if (gltf_ok(r) && !all_kept) {
        gltf_check(r, document_report(r->doc, PCZ_LOG_INFO, "not-kept", name,
                                      "the mesh's points, lines and morph targets are left out"));
    }
    const pcz_mesh *mesh = NULL;
    if (gltf_ok(r)) {
        gltf_check(r, mesh_create(r->doc->store, name, surfaces, count, &mesh, r->doc->error));
    }
    return mesh;
}

void gltf_read_meshes(gltf_reader *r) {
    r->mesh_count = gltf_count(r, r->root, "meshes");
    r->mesh_extras = GLTF_SCRATCH(r, json_t *, r->mesh_count);
    r->meshes = GLTF_SCRATCH(r, const pcz_mesh *, r->mesh_count);
    for (uint32_t i = 0; gltf_ok(r) && i < r->mesh_count; i++) {
        const json_t *source = gltf_enter(r, r->root, "meshes", i);
        r->meshes[i] = read_mesh(r, source);
        r->mesh_extras[i] = json_object_get(source, "extras");
        gltf_leave(r);
        progress_step(&r->doc->progress, "reading meshes", i, r->mesh_count);
    }
}
