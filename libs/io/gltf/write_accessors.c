/* Arrays of numbers, each written once however many things share it. */
#include "io/gltf/writer.h"

enum { TARGET_NONE = 0, TARGET_VERTICES = 34962, TARGET_INDICES = 34963 };

static char *put_view(gltf_writer *w, json_t *user, const void *bytes, size_t size, int target,
                      size_t stride) {
    gltf_put_bytes(w, &w->binary, NULL, (4 - w->binary.count % 4) % 4);
    uint32_t index = 0;
    json_t *view = gltf_append(w, w->root, "bufferViews", json_object(), &index);
    gltf_put_integer(w, user, "bufferView", index);
    gltf_put_integer(w, view, "buffer", 0);
    gltf_put_integer(w, view, "byteOffset", w->binary.count);
    gltf_put_integer(w, view, "byteLength", (int64_t)size);
    if (stride) {
        gltf_put_integer(w, view, "byteStride", (int64_t)stride);
    }
    if (target != TARGET_NONE) {
        gltf_put_integer(w, view, "target", target);
    }
    return gltf_put_bytes(w, &w->binary, bytes, size);
}

void gltf_put_view(gltf_writer *w, json_t *user, span bytes) {
    put_view(w, user, bytes.bytes, bytes.size, TARGET_NONE, 0);
}

static void describe(gltf_writer *w, json_t *accessor, const value_array *array) {
    gltf_put_integer(w, accessor, "componentType", array->component);
    if (array->normalized) {
        gltf_put(w, accessor, "normalized", json_true());
    }
    gltf_put_integer(w, accessor, "count", array->count);
    gltf_put_text(w, accessor, "type",
                  array->width > 4 ? "MAT4" : accessor_types[array->width - 1]);
}

static void put_range(gltf_writer *w, json_t *accessor, const value_array *array) {
    for (size_t part = 0; part < array->width; part++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < array->count; i++) {
            low = lesser(low, array->values[i * array->width + part]);
            high = greater(high, array->values[i * array->width + part]);
        }
        gltf_put_numbers(w, accessor, "min", &low, 1);
        gltf_put_numbers(w, accessor, "max", &high, 1);
    }
}

/* Each vertex starts at a multiple of four bytes. */
static void put_integers(gltf_writer *w, json_t *accessor, const value_array *array, int target) {
    const size_t size = component_size(array->component), packed = size * array->width;
    const size_t stride = target == TARGET_VERTICES ? (packed + 3) / 4 * 4 : packed;
    const double largest = component_largest(array->component);
    const double least = component_is_unsigned(array->component) ? 0 : -largest - 1;
    char *bytes =
        put_view(w, accessor, NULL, stride * array->count, target, stride == packed ? 0 : stride);
    for (size_t i = 0; bytes && i < (size_t)array->count * array->width; i++) {
        const double value = array->values[i] * (array->normalized ? largest : 1);
        const int64_t whole = (int64_t)round(clamp(value, least, largest));
        memcpy(bytes + i / array->width * stride + i % array->width * size, &whole, size);
    }
}

static bool is_zero_at(const value_array *array, size_t element) {
    for (size_t part = 0; part < array->width; part++) {
        if (array->values[element * array->width + part] != 0) {
            return false;
        }
    }
    return true;
}

/* Returns false, having written nothing, unless most elements are zero. */
static bool put_sparsely(gltf_writer *w, json_t *accessor, const value_array *array) {
    const size_t size = array->width * sizeof(float);
    uint32_t count = 0;
    for (uint32_t i = 0; i < array->count; i++) {
        count += !is_zero_at(array, i);
    }
    if (count == 0 || count > array->count / 2) {
        return false;
    }
    json_t *sparse = gltf_member(w, accessor, "sparse");
    gltf_put_integer(w, sparse, "count", count);
    gltf_put_integer(w, gltf_member(w, sparse, "indices"), "componentType", COMPONENT_U32);
    for (int values = 0; values < 2; values++) {
        const size_t step = values ? size : sizeof(uint32_t);
        char *out = put_view(w, gltf_member(w, sparse, values ? "values" : "indices"), NULL,
                             count * step, TARGET_NONE, 0);
        for (uint32_t i = 0; out && i < array->count; i++) {
            if (!is_zero_at(array, i)) {
                memcpy(out, values ? (const void *)&array->values[(size_t)i * array->width] : &i,
                       step);
                out += step;
            }
        }
    }
    return true;
}

void gltf_put_values(gltf_writer *w, json_t *owner, const char *key, value_array array,
                     values_role role) {
    if (!array.values) {
        return;
    }
    const bool has_range = role == VALUES_TIMES || strcmp(key, "POSITION") == 0;
    const int target =
        role == VALUES_VERTICES || role == VALUES_CHANGES ? TARGET_VERTICES : TARGET_NONE;
    const uint64_t variant =
        (uint64_t)role << 2 | (array.component != COMPONENT_FLOAT ? 2u : 0u) | has_range;
    uint32_t index = 0;
    json_t *accessor = gltf_begin_once(w, array.values, variant, "accessors", &index);
    gltf_put_integer(w, owner, key, index);
    if (!accessor) {
        return;
    }
    if (array.component != COMPONENT_FLOAT) {
        put_integers(w, accessor, &array, target);
    } else if (role != VALUES_CHANGES || !put_sparsely(w, accessor, &array)) {
        put_view(w, accessor, array.values, (size_t)array.count * array.width * sizeof(float),
                 target, 0);
    }
    describe(w, accessor, &array);
    if (has_range) {
        put_range(w, accessor, &array);
    }
}

void gltf_put_indices(gltf_writer *w, json_t *primitive, const uint32_t *indices, uint32_t count) {
    uint32_t index = 0, highest = 0;
    json_t *accessor = gltf_begin_once(w, indices, 0, "accessors", &index);
    gltf_put_integer(w, primitive, "indices", index);
    if (!accessor) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        highest = indices[i] > highest ? indices[i] : highest;
    }
    const uint32_t component = highest < UINT16_MAX ? COMPONENT_U16 : COMPONENT_U32;
    const size_t size = component_size(component);
    char *bytes = put_view(w, accessor, NULL, count * size, TARGET_INDICES, 0);
    for (size_t i = 0; bytes && i < count; i++) {
        memcpy(bytes + i * size, &indices[i], size);
    }
    describe(w, accessor, &(value_array){.count = count, .width = 1, .component = component});
}
