#include "io/gltf/writer.h"

#include "io/support/json_text.h"

#include <string.h>

void gltf_out_of_memory(gltf_writer *w) {
    if (w->status == PCZ_OK) {
        w->status = FAIL_MEMORY(w->doc->error);
    }
}

json_t *gltf_put(gltf_writer *w, json_t *owner, const char *key, json_t *value) {
    if (json_object_set_new(owner, key, value) != 0) {
        gltf_out_of_memory(w);
        return NULL;
    }
    return value;
}

json_t *gltf_append(gltf_writer *w, json_t *owner, const char *list, json_t *value,
                    uint32_t *index) {
    json_t *array = json_object_get(owner, list);
    array = array ? array : gltf_put(w, owner, list, json_array());
    if (index) {
        *index = (uint32_t)json_array_size(array);
    }
    if (json_array_append_new(array, value) != 0) {
        gltf_out_of_memory(w);
        return NULL;
    }
    return value;
}

json_t *gltf_member(gltf_writer *w, json_t *owner, const char *key) {
    json_t *member = json_object_get(owner, key);
    return member ? member : gltf_put(w, owner, key, json_object());
}

void gltf_put_text(gltf_writer *w, json_t *owner, const char *key, const char *text) {
    if (!text || w->status != PCZ_OK) {
        return;
    }
    if (text_is_utf8(text)) {
        gltf_put(w, owner, key, json_string(text));
    } else {
        w->status = FAIL(w->doc->error, PCZ_ERROR_ARGUMENT,
                         "the %s \"%s\" is not UTF-8, so glTF cannot hold it", key, text);
    }
}

void gltf_put_integer(gltf_writer *w, json_t *owner, const char *key, int64_t value) {
    gltf_put(w, owner, key, json_integer(value));
}

/* Whole numbers are written without a point, which is shorter, and makes minus zero plain zero. */
static json_t *number_of(double value) {
    const bool whole = fabs(value) <= INT32_MAX && value == floor(value);
    return whole ? json_integer((json_int_t)value)
                 : json_real(isinf(value) ? copysign(SAVED_INFINITY, value) : value);
}

void gltf_put_number(gltf_writer *w, json_t *owner, const char *key, double value) {
    gltf_put(w, owner, key, number_of(value));
}

void gltf_put_numbers(gltf_writer *w, json_t *owner, const char *key, const double *values,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        gltf_append(w, owner, key, number_of(values[i]), NULL);
    }
}

void gltf_put_vector(gltf_writer *w, json_t *owner, const char *key, pcz_vec3 v) {
    gltf_put_numbers(w, owner, key, (const double[]){v.x, v.y, v.z}, 3);
}

void gltf_put_rotation(gltf_writer *w, json_t *owner, const char *key, pcz_quat q) {
    const double parts[] = {q.x, q.y, q.z, q.w};
    gltf_put_numbers(w, owner, key, parts, 4);
}

void gltf_put_blob(gltf_writer *w, json_t *owner, const char *key, const char *prefix, span bytes) {
    gltf_put(w, owner, key, json_text_blob(prefix, w->blobs.count));
    if (!array_push(&w->doc->scratch.allocator, &w->blobs, bytes)) {
        gltf_out_of_memory(w);
    }
}

void gltf_remember(gltf_writer *w, uint64_t key, uint32_t index) {
    if (!key_map_add(&w->doc->scratch.allocator, &w->written, key, index)) {
        gltf_out_of_memory(w);
    }
}

json_t *gltf_begin_once(gltf_writer *w, const void *thing, uint64_t variant, const char *list,
                        uint32_t *index) {
    *index = key_map_find(&w->written, gltf_key_of(thing, variant));
    if (*index != NONE) {
        return NULL;
    }
    json_t *object = gltf_append(w, w->root, list, json_object(), index);
    gltf_remember(w, gltf_key_of(thing, variant), *index);
    return object;
}

void gltf_attach_light(gltf_writer *w, json_t *node, json_t *light) {
    uint32_t index = 0;
    json_t *all = gltf_member(w, gltf_member(w, w->root, "extensions"), LIGHTS_EXTENSION);
    gltf_append(w, all, "lights", light, &index);
    json_t *use = gltf_member(w, gltf_member(w, node, "extensions"), LIGHTS_EXTENSION);
    gltf_put_integer(w, use, "light", index);
}

char *gltf_put_bytes(gltf_writer *w, byte_array *to, const void *bytes, size_t size) {
    if (w->status == PCZ_OK && size > PCZ_MAX_FILE_SIZE - to->count) {
        w->status = FAIL(w->doc->error, PCZ_ERROR_LIMIT, "it would be over the limit of 2 GiB");
    }
    if (w->status == PCZ_OK && !array_reserve(&w->doc->scratch.allocator, to, size + 1)) {
        gltf_out_of_memory(w);
    }
    if (w->status != PCZ_OK) {
        return NULL;
    }
    char *end = to->items + to->count;
    to->count += (uint32_t)size;
    return bytes ? memcpy(end, bytes, size) : memset(end, 0, size);
}
