/* Geometry that is compressed with meshopt or Draco. Each needs a library that a build may lack. */
#include "io/gltf/reader.h"

#if HAS_DRACO
#include "io/codecs/draco.h"
#endif
#if HAS_MESHOPT
#include <meshoptimizer.h>
#endif

#if HAS_MESHOPT

enum { PACKED_VERTICES, PACKED_TRIANGLES, PACKED_INDICES };
enum { UNFILTERED, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL };

/* The library asserts these, so they are checked first. */
static bool is_valid_layout(uint32_t mode, uint32_t filter, size_t count, size_t stride) {
    if (mode != PACKED_VERTICES) {
        return filter == UNFILTERED && (stride == 2 || stride == 4) &&
               (mode == PACKED_INDICES || count % 3 == 0);
    }
    return stride > 0 && stride % 4 == 0 && (filter != FILTER_OCTAHEDRAL || stride <= 8) &&
           (filter != FILTER_QUATERNION || stride == 8);
}

span gltf_unpack_view(gltf_reader *r, const json_t *packing, span packed) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    gltf_need(r, packing, "mode");
    gltf_need(r, packing, "count");
    const uint32_t mode = gltf_choice(r, packing, "mode", modes, 0);
    const uint32_t filter = gltf_choice(r, packing, "filter", filters, UNFILTERED);
    const size_t count = (size_t)gltf_integer(r, packing, "count", 1, UINT32_MAX, 0);
    const size_t stride = (size_t)gltf_integer(r, packing, "byteStride", 0, 256, 0);
    if (!is_valid_layout(mode, filter, count, stride)) {
        GLTF_FAULT(r, "meshopt cannot hold %zu elements of %zu bytes as %s with the filter %s",
                   count, stride, modes[mode], filters[filter]);
    }
    r->is_compressed = true;
    char *bytes = gltf_afford(r, (uint64_t)count * stride)
                      ? gltf_allocated(r, arena_take(&r->doc->scratch, count, stride))
                      : NULL;
    if (bytes &&
        decoders[mode](bytes, count, stride, (const unsigned char *)packed.bytes, packed.size)) {
        GLTF_FAULT(r, "its meshopt data is damaged");
    }
    if (gltf_ok(r) && filter != UNFILTERED) {
        unfilters[filter](bytes, count, stride);
    }
    return gltf_ok(r) ? (span){bytes, count * stride} : (span){0};
}

#else

span gltf_unpack_view(gltf_reader *r, const json_t *packing, span packed) {
    (void)r;
    (void)packing;
    return packed;
}

#endif

#if HAS_DRACO

enum { DRACO_WORKING_BYTES = 32 }; /* about, for each vertex or triangle while it is decoded */

static void unpack_attribute(gltf_reader *r, draco_mesh *mesh, const char *name, uint32_t id,
                             uint32_t accessor) {
    bool is_integer = false;
    const uint32_t width = draco_attribute_width(mesh, id, &is_integer);
    const uint32_t count = draco_vertex_count(mesh);
    if (width == 0) {
        GLTF_FAULT(r, "its Draco data has no attribute %u for %.60s", id, name);
    }
    float *values = gltf_afford(r, (uint64_t)count * width * sizeof *values)
                        ? GLTF_SCRATCH(r, float, (size_t)count *width)
                        : NULL;
    if (values && !draco_copy_attribute(mesh, id, values)) {
        GLTF_FAULT(r, "its Draco data for %.60s is damaged", name);
    }
    if (gltf_ok(r)) {
        gltf_fill_accessor(r, accessor, values, count, width, is_integer);
    }
}

static void unpack_mesh(gltf_reader *r, draco_mesh *mesh, const json_t *ids,
                        const json_t *accessors, mesh_primitive *out) {
    const char *name = NULL;
    json_t *id = NULL;
    json_object_foreach((json_t *)ids, name, id) {
        const uint32_t accessor = gltf_index(r, accessors, name, r->accessor_count);
        if (accessor != NONE) {
            unpack_attribute(r, mesh, name, gltf_as_index(r, id, name, UINT32_MAX), accessor);
        }
    }
    const uint32_t count = draco_triangle_count(mesh);
    uint32_t *indices = gltf_allocate(r, count, 3 * sizeof *indices);
    if (indices) {
        draco_copy_indices(mesh, indices);
        out->indices = indices;
        out->index_count = 3 * count;
        out->mode = MODE_TRIANGLES;
    }
}

bool gltf_unpack_primitive(gltf_reader *r, const json_t *primitive, mesh_primitive *out) {
    const json_t *packing = gltf_extension(r, primitive, DRACO_EXTENSION);
    const uint32_t view =
        packing ? gltf_needed_index(r, packing, "bufferView", r->view_count) : NONE;
    if (view == NONE) {
        return false;
    }
    const span packed = gltf_view_bytes(r, view);
    uint64_t size = 0;
    if (!draco_claimed_size(packed.bytes, packed.size, &size)) {
        GLTF_FAULT(r, "its Draco data is not a mesh in version 2.2 of that format");
    } else if (size > (uint64_t)PCZ_MAX_SURFACE_VERTICES + PCZ_MAX_MESH_TRIANGLES) {
        gltf_fail(r, PCZ_ERROR_LIMIT, "its Draco data has more than %u vertices or triangles",
                  PCZ_MAX_MESH_TRIANGLES);
    }
    r->is_compressed = true;
    if (!gltf_afford(r, packed.size + size * DRACO_WORKING_BYTES)) {
        return false;
    }
    draco_mesh *mesh = NULL;
    pcz_error cause;
    const pcz_status status = draco_decode(packed.bytes, packed.size, &mesh, &cause);
    if (status != PCZ_OK) {
        gltf_fail(r, status, "its Draco data is damaged: %s", cause.message);
        return false;
    }
    unpack_mesh(r, mesh, gltf_object(r, packing, "attributes"),
                gltf_object(r, primitive, "attributes"), out);
    draco_release(mesh);
    return true;
}

#else

bool gltf_unpack_primitive(gltf_reader *r, const json_t *primitive, mesh_primitive *out) {
    (void)r;
    (void)primitive;
    (void)out;
    return false;
}

#endif
