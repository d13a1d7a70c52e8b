/* Buffers, views and accessors. All are checked at once; each is decoded when first used. */
#include "io/gltf/reader.h"

#include <string.h>

typedef struct gltf_view {
    span bytes;
    size_t stride; /* zero if it is packed */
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
    const float *floats[USE_COUNT];
    const uint32_t *indices;
} gltf_accessor;

static span read_buffer(gltf_reader *r, uint32_t index) {
    const json_t *buffer = gltf_enter(r, r->root, "buffers", index);
    gltf_need(r, buffer, "byteLength");
    const size_t size = (size_t)gltf_integer(r, buffer, "byteLength", 0, PCZ_MAX_FILE_SIZE, 0);
    const char *uri = gltf_text(r, buffer, "uri", NULL);
    span bytes = index == 0 ? r->binary_chunk : (span){0};
    if (uri) {
        gltf_fetch(r, uri, true, &bytes);
    } else if (!bytes.bytes) {
        GLTF_FAULT(r, "it has no URI, and the file has no binary chunk for it");
    }
    if (bytes.size < size) {
        GLTF_FAULT(r, "\"%.100s\" is cut short: it has %zu bytes of %zu",
                   uri && !span_starts_with(span_of(uri), "data:") ? uri : "data", bytes.size,
                   size);
    }
    gltf_leave(r);
    return (span){bytes.bytes, size};
}

static gltf_view read_view(gltf_reader *r, const json_t *view, const span *buffers,
                           uint32_t buffer_count) {
    const uint32_t buffer = gltf_needed_index(r, view, "buffer", buffer_count);
    gltf_need(r, view, "byteLength");
    const int64_t offset = gltf_integer(r, view, "byteOffset", 0, UINT32_MAX, 0);
    const int64_t size = gltf_integer(r, view, "byteLength", 0, UINT32_MAX, 0);
    const int64_t stride = gltf_integer(r, view, "byteStride", 0, 252, 0);
    if (gltf_ok(r) && (uint64_t)(offset + size) > buffers[buffer].size) {
        GLTF_FAULT(r, "it is out of range: it ends at byte %lld of a buffer of %zu",
                   (long long)(offset + size), buffers[buffer].size);
    }
    if (!gltf_ok(r)) {
        return (gltf_view){0};
    }
    return (gltf_view){{buffers[buffer].bytes + offset, (size_t)size}, (size_t)stride};
}

static size_t component_size(uint32_t component) {
    return component <= COMPONENT_U8 ? 1 : component <= COMPONENT_U16 ? 2 : 4;
}

static bool is_unsigned(uint32_t component) {
    return component == COMPONENT_U8 || component == COMPONENT_U16 || component == COMPONENT_U32;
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
    if (!is_unsigned(component)) {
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
    accessor->dense = locate(r, source, count, read_component(r, source), accessor->width);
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
        buffers[i] = read_buffer(r, i);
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
    const double largest = (double)(UINT32_MAX >> (32 - 8 * size + !is_unsigned(from->component)));
    const double whole = from->component == COMPONENT_I8    ? (double)value.i8
                         : from->component == COMPONENT_I16 ? (double)value.i16
                                                            : (double)value.bits;
    return normalized ? greater(whole / largest, -1) : whole;
}

/* Writes `width` floats for each element, or with a null `floats`, one index. */
static void decode(gltf_reader *r, const gltf_accessor *a, uint32_t width, float *floats,
                   uint32_t *indices) {
    const size_t count = a->dense.count;
    for (size_t i = 0; i < count + a->sparse_indices.count; i++) {
        const elements *from = i < count ? &a->dense : &a->sparse_values;
        const size_t element = i < count ? i : i - count;
        const size_t to = i < count ? i : (size_t)number_at(&a->sparse_indices, element, 0, false);
        if (to >= count) {
            GLTF_FAULT(r, "its sparse index %zu is out of range: it has %zu elements", to, count);
            return;
        }
        for (size_t part = 0; floats && part < width; part++) {
            const double value =
                part < a->width ? number_at(from, element, part, a->normalized) : 1;
            floats[to * width + part] = (float)value;
            if (!isfinite(value)) {
                GLTF_FAULT(r, "its element %zu is not a finite number", to);
            }
        }
        if (!floats) {
            indices[to] = (uint32_t)number_at(from, element, 0, false);
        }
    }
}

static void *allocate_decoded(gltf_reader *r, uint32_t count, size_t size) {
    return gltf_afford(r, (uint64_t)count * size)
               ? gltf_allocated(r, arena_zeroed(&r->doc->store->memory, count, size))
               : NULL;
}

static const float *decode_floats(gltf_reader *r, const gltf_accessor *accessor, accessor_use use,
                                  const char *key) {
    static const uint32_t widths[USE_COUNT] = {3, 3, 2, 4, 1, 4};
    const uint32_t width = widths[use], count = accessor->dense.count;
    if (accessor->is_matrix ||
        (accessor->width != width && !(use == USE_COLOR && accessor->width == 3))) {
        GLTF_FAULT(r, "\"%s\" needs the type %s", key, accessor_types[width - 1]);
    }
    float *values = allocate_decoded(r, count, width * sizeof(float));
    if (!values) {
        return NULL;
    }
    decode(r, accessor, width, values, NULL);
    if (use == USE_NORMAL) {
        mesh_mend_normals(values, count, 3);
    }
    for (size_t i = 0; use == USE_COLOR && i < (size_t)count * width; i++) {
        values[i] = (float)clamp(values[i], 0, 1);
    }
    return values;
}

void gltf_limit_count(gltf_reader *r, const json_t *owner, const char *key, uint32_t limit,
                      const char *things) {
    const uint32_t index = gltf_index(r, owner, key, r->accessor_count);
    if (index != NONE && r->accessors[index].dense.count > limit) {
        gltf_fail(r, PCZ_ERROR_LIMIT, "it has %u %s, and the limit is %u",
                  r->accessors[index].dense.count, things, limit);
    }
}

const float *gltf_floats(gltf_reader *r, const json_t *owner, const char *key, accessor_use use,
                         uint32_t *count) {
    const uint32_t index = gltf_index(r, owner, key, r->accessor_count);
    if (index == NONE) {
        return NULL;
    }
    gltf_accessor *accessor = &r->accessors[index];
    if (!accessor->floats[use]) {
        gltf_enter(r, r->root, "accessors", index);
        accessor->floats[use] = decode_floats(r, accessor, use, key);
        gltf_leave(r);
    }
    *count = accessor->dense.count;
    return gltf_ok(r) ? accessor->floats[use] : NULL;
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
        if (accessor->width != 1 || !is_unsigned(accessor->dense.component)) {
            GLTF_FAULT(r, "indices should be unsigned integers of the type SCALAR");
        }
        uint32_t *indices = allocate_decoded(r, accessor->dense.count, sizeof *indices);
        if (indices) {
            decode(r, accessor, 1, NULL, indices);
        }
        accessor->indices = indices;
        gltf_leave(r);
    }
    *count = accessor->dense.count;
    return gltf_ok(r) ? accessor->indices : NULL;
}
