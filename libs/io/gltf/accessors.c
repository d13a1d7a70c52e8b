/* Buffers, views and accessors. All are checked at once; each is decoded when first used. */
#include "io/gltf/reader.h"

#include <string.h>

typedef struct gltf_view {
    span bytes;
    size_t stride; /* zero if it is packed */
    bool is_kept;
} gltf_view;

/* Elements in a view, all known to lie within it. */
typedef struct elements {
    const char *bytes; /* null if there are none */
    size_t stride;
    uint32_t count, component;
} elements;

typedef struct gltf_accessor {
    elements dense, sparse_indices, sparse_values;
    uint32_t width;
    bool is_matrix;
    bool normalized;
    uint32_t component; /* as the file declares it, which decompressed values need not have */
    const float *floats[USE_COUNT];
    const uint32_t *indices;
} gltf_accessor;

/* A buffer that compressed views only pretend to be in has no bytes, or none that are needed. */
static bool is_stand_in(gltf_reader *r, const json_t *buffer, uint32_t index) {
    return HAS_MESHOPT && (gltf_flag(r, gltf_extension(r, buffer, MESHOPT_EXTENSION), "fallback") ||
                           (index > 0 && !json_object_get(buffer, "uri")));
}

static span read_buffer(gltf_reader *r, const json_t *buffer, uint32_t index) {
    gltf_need(r, buffer, "byteLength");
    if (is_stand_in(r, buffer, index)) {
        return (span){0};
    }
    const size_t size = (size_t)gltf_integer(r, buffer, "byteLength", 0, PCZ_MAX_FILE_SIZE, 0);
    const char *uri = gltf_text(r, buffer, "uri", NULL);
    span bytes = index == 0 ? r->binary_chunk : (span){0};
    if (uri) {
        gltf_fetch(r, uri, false, &bytes);
    } else if (!bytes.bytes) {
        GLTF_FAULT(r, "it has no URI, and the file has no binary chunk for it");
    }
    if (bytes.size < size) {
        GLTF_FAULT(r, "\"%.100s\" is cut short: it has %zu bytes of %zu",
                   uri && !span_starts_with(span_of(uri), "data:") ? uri : "data", bytes.size,
                   size);
    }
    return (span){bytes.bytes, size};
}

static span read_range(gltf_reader *r, const json_t *view, const span *buffers,
                       uint32_t buffer_count) {
    const uint32_t buffer = gltf_needed_index(r, view, "buffer", buffer_count);
    gltf_need(r, view, "byteLength");
    const int64_t offset = gltf_integer(r, view, "byteOffset", 0, UINT32_MAX, 0);
    const int64_t size = gltf_integer(r, view, "byteLength", 0, UINT32_MAX, 0);
    if (gltf_ok(r) && !buffers[buffer].bytes) {
        GLTF_FAULT(r, "its buffer has no URI, and the file has no binary chunk for it");
    } else if (gltf_ok(r) && (uint64_t)(offset + size) > buffers[buffer].size) {
        GLTF_FAULT(r, "it is out of range: it ends at byte %lld of a buffer of %zu",
                   (long long)(offset + size), buffers[buffer].size);
    }
    return gltf_ok(r) ? (span){buffers[buffer].bytes + offset, (size_t)size} : (span){0};
}

static gltf_view read_view(gltf_reader *r, const json_t *view, const span *buffers,
                           uint32_t buffer_count) {
    const json_t *packing = HAS_MESHOPT ? gltf_extension(r, view, MESHOPT_EXTENSION) : NULL;
    const span bytes = read_range(r, packing ? packing : view, buffers, buffer_count);
    return (gltf_view){packing && gltf_ok(r) ? gltf_unpack_view(r, packing, bytes) : bytes,
                       (size_t)gltf_integer(r, view, "byteStride", 0, 252, 0), false};
}

static uint32_t read_component(gltf_reader *r, const json_t *owner) {
    gltf_need(r, owner, "componentType");
    const int64_t type = gltf_integer(r, owner, "componentType", COMPONENT_I8, COMPONENT_FLOAT, 0);
    if (type == COMPONENT_U32 - 1) {
        GLTF_FAULT(r, "glTF has no \"componentType\" %d", (int)type);
    }
    return (uint32_t)type;
}

static elements locate(gltf_reader *r, const json_t *owner, uint32_t count, uint32_t component,
                       uint32_t width) {
    const size_t size = component_size(component) * width;
    const uint32_t index = gltf_index(r, owner, "bufferView", r->view_count);
    const uint64_t offset = (uint64_t)gltf_integer(r, owner, "byteOffset", 0, UINT32_MAX, 0);
    elements found = {NULL, size, count, component};
    if (index == NONE || count == 0) {
        return found;
    }
    const gltf_view *view = &r->views[index];
    found.stride = view->stride ? view->stride : size;
    const uint64_t end = offset + (uint64_t)(count - 1) * found.stride + size;
    if (found.stride < size) {
        GLTF_FAULT(r, "its elements take %zu bytes, more than their stride", size);
    } else if (end > view->bytes.size) {
        GLTF_FAULT(r, "it is out of range: its %u elements end at byte %llu of a view of %zu",
                   count, (unsigned long long)end, view->bytes.size);
    } else {
        found.bytes = view->bytes.bytes + offset;
    }
    return found;
}

static void read_sparse(gltf_reader *r, const json_t *sparse, gltf_accessor *accessor) {
    const json_t *indices = gltf_object(r, sparse, "indices");
    const json_t *values = gltf_object(r, sparse, "values");
    const uint32_t count = (uint32_t)gltf_integer(r, sparse, "count", 0, accessor->dense.count, 0);
    gltf_need(r, sparse, "count");
    gltf_need(r, indices, "bufferView");
    gltf_need(r, values, "bufferView");
    const uint32_t component = read_component(r, indices);
    if (!component_is_unsigned(component)) {
        GLTF_FAULT(r, "its sparse indices should be unsigned integers");
    }
    accessor->sparse_indices = locate(r, indices, count, component, 1);
    accessor->sparse_values = locate(r, values, count, accessor->dense.component, accessor->width);
}

static void read_accessor(gltf_reader *r, const json_t *source, gltf_accessor *accessor) {
    static const uint32_t widths[] = {1, 2, 3, 4, 4, 9, 16};
    gltf_need(r, source, "type");
    gltf_need(r, source, "count");
    const uint32_t count = (uint32_t)gltf_integer(r, source, "count", 0, UINT32_MAX, 0);
    const uint32_t type = gltf_choice(r, source, "type", accessor_types, 0);
    accessor->width = widths[type];
    accessor->is_matrix = accessor->width != type + 1;
    accessor->normalized = gltf_flag(r, source, "normalized");
    accessor->component = read_component(r, source);
    accessor->dense = locate(r, source, count, accessor->component, accessor->width);
    const json_t *sparse = gltf_object(r, source, "sparse");
    if (sparse) {
        read_sparse(r, sparse, accessor);
    }
}

void gltf_read_accessors(gltf_reader *r) {
    const uint32_t buffer_count = gltf_count(r, r->root, "buffers");
    r->view_count = gltf_count(r, r->root, "bufferViews");
    r->accessor_count = gltf_count(r, r->root, "accessors");
    span *buffers = GLTF_SCRATCH(r, span, buffer_count);
    r->views = GLTF_SCRATCH(r, gltf_view, r->view_count);
    r->accessors = GLTF_SCRATCH(r, gltf_accessor, r->accessor_count);
    for (uint32_t i = 0; gltf_ok(r) && i < buffer_count; i++) {
        buffers[i] = read_buffer(r, gltf_enter(r, r->root, "buffers", i), i);
        gltf_leave(r);
    }
    for (uint32_t i = 0; gltf_ok(r) && i < r->view_count; i++) {
        r->views[i] = read_view(r, gltf_enter(r, r->root, "bufferViews", i), buffers, buffer_count);
        gltf_leave(r);
    }
    for (uint32_t i = 0; gltf_ok(r) && i < r->accessor_count; i++) {
        read_accessor(r, gltf_enter(r, r->root, "accessors", i), &r->accessors[i]);
        gltf_leave(r);
    }
}

span gltf_view_bytes(const gltf_reader *r, uint32_t view) {
    return r->views[view].bytes;
}

span gltf_keep_view(gltf_reader *r, uint32_t view) {
    span *bytes = &r->views[view].bytes;
    char *copy = r->views[view].is_kept ? NULL : gltf_allocate(r, bytes->size, 1);
    if (copy) {
        bytes->bytes = memcpy(copy, bytes->bytes, bytes->size);
        r->views[view].is_kept = true;
    }
    return *bytes;
}

static double number_at(const elements *from, size_t element, size_t part, bool normalized) {
    const size_t size = component_size(from->component);
    union {
        int8_t i8;
        int16_t i16;
        uint32_t bits;
        float real;
    } value = {.bits = 0};
    if (from->bytes) {
        memcpy(&value, from->bytes + element * from->stride + part * size, size);
    }
    if (from->component == COMPONENT_FLOAT) {
        return value.real;
    }
    const double whole = from->component == COMPONENT_I8    ? (double)value.i8
                         : from->component == COMPONENT_I16 ? (double)value.i16
                                                            : (double)value.bits;
    return normalized ? greater(whole / component_largest(from->component), -1) : whole;
}

/* The usual forms are copied as they are. Returns how many elements that took. */
static size_t copy_plain(const gltf_accessor *a, uint32_t width, float *floats, uint32_t *indices) {
    const elements *from = &a->dense;
    const size_t size = component_size(from->component) * a->width;
    const bool is_plain = indices || (from->component == COMPONENT_FLOAT && a->width == width);
    if (!from->bytes || !is_plain) {
        return 0;
    }
    for (size_t i = 0; floats && i < from->count; i++) {
        for (size_t part = 0; part < width; part++) {
            memcpy(&floats[i * width + part], from->bytes + i * from->stride + 4 * part, 4);
        }
    }
    for (size_t i = 0; indices && i < from->count; i++) {
        const unsigned char *bytes = (const unsigned char *)from->bytes + i * from->stride;
        indices[i] = bytes[0];
        for (size_t k = 1; k < size; k++) {
            indices[i] |= (uint32_t)bytes[k] << 8 * k;
        }
    }
    return from->count;
}

/* Writes `width` floats for each element, or with a null `floats`, one index. */
static void decode(gltf_reader *r, const gltf_accessor *a, uint32_t width, float *floats,
                   uint32_t *indices) {
    const size_t count = a->dense.count;
    for (size_t i = copy_plain(a, width, floats, indices); i < count + a->sparse_indices.count;
         i++) {
        const elements *from = i < count ? &a->dense : &a->sparse_values;
        const size_t element = i < count ? i : i - count;
        const size_t to = i < count ? i : (size_t)number_at(&a->sparse_indices, element, 0, false);
        if (to >= count) {
            GLTF_FAULT(r, "its sparse index %zu is out of range: it has %zu elements", to, count);
            return;
        }
        for (size_t part = 0; floats && part < width; part++) {
            floats[to * width + part] =
                part < a->width ? (float)number_at(from, element, part, a->normalized) : 1;
        }
        if (!floats) {
            indices[to] = (uint32_t)number_at(from, element, 0, false);
        }
    }
}

void gltf_mend_uvs(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = fabsf(values[i]) <= PCZ_MAX_COORDINATE ? values[i] : 0;
    }
}

static void mend(gltf_reader *r, accessor_use use, float *values, uint32_t count, uint32_t width) {
    const size_t total = (size_t)count * width;
    for (size_t i = 0; i < total; i++) {
        if (!isfinite(values[i]) && use < USE_NORMAL) {
            GLTF_FAULT(r, "its element %zu is not a finite number", i / width);
            return;
        }
        if (!isfinite(values[i])) {
            values[i] = 0;
        }
    }
    if (use == USE_NORMAL || use == USE_TANGENT) {
        mesh_mend_normals(values, count, width);
    }
    for (size_t i = 3; use == USE_TANGENT && i < total; i += 4) {
        values[i] = values[i] < 0 ? -1 : 1;
    }
    for (size_t i = 0; use == USE_COLOR && i < total; i++) {
        values[i] = (float)clamp(values[i], 0, 1);
    }
    gltf_mend_uvs(values, use == USE_UV ? total : 0);
}

static uint32_t width_for(const gltf_accessor *accessor, accessor_use use) {
    static const uint32_t widths[USE_COUNT] = {3, 1, 4, 16, 3, 4, 2, 4};
    return use == USE_ANY ? accessor->width : widths[use];
}

static const float *decode_floats(gltf_reader *r, const gltf_accessor *accessor, accessor_use use,
                                  const char *key) {
    const uint32_t width = width_for(accessor, use), count = accessor->dense.count;
    if (accessor->is_matrix != (use == USE_MATRIX) ||
        (accessor->width != width && !(use == USE_COLOR && accessor->width == 3))) {
        GLTF_FAULT(r, "\"%.60s\" needs the type %s", key,
                   use == USE_MATRIX ? "MAT4" : accessor_types[width < 4 ? width - 1 : 3]);
    }
    /* Morph targets that move a few vertices each are far smaller in a file than in memory. */
    r->is_compressed = r->is_compressed || accessor->sparse_values.count > 0;
    float *values = gltf_allocate(r, count, width * sizeof(float));
    if (!values) {
        return NULL;
    }
    decode(r, accessor, width, values, NULL);
    if (gltf_ok(r)) {
        mend(r, use, values, count, width);
    }
    return gltf_ok(r) ? values : NULL;
}

void gltf_fill_accessor(gltf_reader *r, uint32_t index, float *values, uint32_t count,
                        uint32_t width, bool are_integers) {
    gltf_accessor *accessor = &r->accessors[index];
    if (width < accessor->width) {
        GLTF_FAULT(r, "its compressed data has %u numbers to a vertex, but accessor %u needs %u",
                   width, index, accessor->width);
    }
    const uint32_t component = accessor->component;
    const bool scales = are_integers && accessor->normalized && component != COMPONENT_FLOAT;
    for (size_t i = 0; scales && i < (size_t)count * width; i++) {
        values[i] = (float)greater(values[i] / component_largest(component), -1);
    }
    *accessor = (gltf_accessor){
        .dense = {(const char *)values, width * sizeof *values, count, COMPONENT_FLOAT},
        .width = accessor->width,
        .is_matrix = accessor->is_matrix,
        .normalized = accessor->normalized,
        .component = component};
}

void gltf_limit_count(gltf_reader *r, const json_t *owner, const char *key, uint32_t limit,
                      const char *things) {
    const uint32_t index = gltf_index(r, owner, key, r->accessor_count);
    if (index != NONE && r->accessors[index].dense.count > limit) {
        gltf_fail(r, PCZ_ERROR_LIMIT, "it has %u %s, and the limit is %u",
                  r->accessors[index].dense.count, things, limit);
    }
}

value_array gltf_values(gltf_reader *r, const json_t *owner, const char *key, accessor_use use) {
    const uint32_t index = gltf_index(r, owner, key, r->accessor_count);
    if (index == NONE) {
        return (value_array){0};
    }
    gltf_accessor *accessor = &r->accessors[index];
    if (!accessor->floats[use]) {
        gltf_enter(r, r->root, "accessors", index);
        accessor->floats[use] = decode_floats(r, accessor, use, key);
        gltf_leave(r);
    }
    const bool normalized = accessor->normalized && accessor->component != COMPONENT_FLOAT;
    return gltf_ok(r) ? (value_array){accessor->floats[use], accessor->dense.count,
                                      width_for(accessor, use), accessor->component, normalized}
                      : (value_array){0};
}

const uint32_t *gltf_indices(gltf_reader *r, const json_t *owner, const char *key,
                             uint32_t *count) {
    const uint32_t index = gltf_index(r, owner, key, r->accessor_count);
    if (index == NONE) {
        return NULL;
    }
    gltf_accessor *accessor = &r->accessors[index];
    if (!accessor->indices) {
        gltf_enter(r, r->root, "accessors", index);
        if (accessor->width != 1 || !component_is_unsigned(accessor->dense.component)) {
            GLTF_FAULT(r, "indices should be unsigned integers of the type SCALAR");
        }
        uint32_t *indices = gltf_allocate(r, accessor->dense.count, sizeof *indices);
        if (indices) {
            decode(r, accessor, 1, NULL, indices);
        }
        accessor->indices = indices;
        gltf_leave(r);
    }
    *count = accessor->dense.count;
    return gltf_ok(r) ? accessor->indices : NULL;
}
