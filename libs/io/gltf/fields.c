/* Typed access to JSON, with faults that say where they are. */
#include "io/gltf/reader.h"

#include "io/support/json_text.h"

#include <stdio.h>

/* Decoding widens bytes to floats and adds search trees, but no real file grows like this. */
#define FREE_BYTES (UINT64_C(64) << 20)
#define GREATEST_GROWTH 64
#define COMPRESSED_FREE_BYTES (UINT64_C(256) << 20)
#define COMPRESSED_GROWTH 512

void gltf_check(gltf_reader *r, pcz_status status) {
    if (status == PCZ_OK || !gltf_ok(r)) {
        return;
    }
    r->status = status;
    for (uint32_t i = r->depth < MAX_PATH_DEPTH ? r->depth : MAX_PATH_DEPTH; i-- > 0;) {
        const struct gltf_step *step = &r->steps[i];
        const char *name = json_string_value(json_object_get(step->object, "name"));
        if (name) {
            message_prepend(r->doc->error, "%s[%u] \"%.80s\": ", step->list, step->index, name);
        } else {
            message_prepend(r->doc->error, "%s[%u]: ", step->list, step->index);
        }
    }
}

void gltf_fail(gltf_reader *r, pcz_status status, const char *format, ...) {
    if (!gltf_ok(r)) {
        return;
    }
    char cause[sizeof(pcz_error) + 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gltf_check(r, FAIL(r->doc->error, status, "%s", cause));
}

bool gltf_forgive(gltf_reader *r, const char *kind, const char *subject, const char *outcome) {
    if (r->status != PCZ_ERROR_FORMAT && r->status != PCZ_ERROR_NOT_FOUND &&
        r->status != PCZ_ERROR_IO) {
        return false;
    }
    const pcz_error cause = *r->doc->error;
    r->doc->error->message[0] = '\0';
    r->status = PCZ_OK;
    gltf_check(r, document_report(r->doc, PCZ_LOG_WARNING, kind, subject, "%s; %s", cause.message,
                                  outcome));
    gltf_afford(r, strlen(cause.message) + strlen(subject));
    return true;
}

void *gltf_allocated(gltf_reader *r, void *block) {
    if (!block) {
        gltf_fail(r, PCZ_ERROR_MEMORY, "out of memory");
    }
    return block;
}

bool gltf_afford(gltf_reader *r, uint64_t size) {
    r->bytes_made += size;
    const uint64_t allowance = r->is_compressed ? COMPRESSED_FREE_BYTES : FREE_BYTES;
    const unsigned growth = r->is_compressed ? COMPRESSED_GROWTH : GREATEST_GROWTH;
    if (r->bytes_made > allowance + growth * r->bytes_read) {
        gltf_fail(r, PCZ_ERROR_LIMIT,
                  "the file's data would unpack to more than %u MiB plus %u times its own size",
                  (unsigned)(allowance >> 20), growth);
    }
    return gltf_ok(r);
}

void *gltf_allocate(gltf_reader *r, size_t count, size_t item_size) {
    return gltf_afford(r, (uint64_t)count * item_size)
               ? gltf_allocated(r, arena_take(&r->doc->store->memory, count, item_size))
               : NULL;
}

json_t *gltf_enter(gltf_reader *r, const json_t *owner, const char *list, uint32_t index) {
    json_t *object = json_array_get(json_object_get(owner, list), index);
    if (r->depth < MAX_PATH_DEPTH) {
        r->steps[r->depth] = (struct gltf_step){list, index, object};
    }
    r->depth++;
    if (!json_is_object(object)) {
        GLTF_FAULT(r, "it should be an object");
    }
    return object;
}

void gltf_leave(gltf_reader *r) {
    r->depth--;
}

static json_t *present(const json_t *owner, const char *key) {
    json_t *value = owner ? json_object_get(owner, key) : NULL;
    return json_is_null(value) ? NULL : value;
}

static json_t *typed(gltf_reader *r, const json_t *owner, const char *key, json_type type,
                     const char *what) {
    json_t *value = present(owner, key);
    if (value && json_typeof(value) != type) {
        GLTF_FAULT(r, "\"%s\" should be %s", key, what);
        return NULL;
    }
    return value;
}

void gltf_need(gltf_reader *r, const json_t *owner, const char *key) {
    if (!present(owner, key)) {
        GLTF_FAULT(r, "\"%s\" is missing", key);
    }
}

json_t *gltf_object(gltf_reader *r, const json_t *owner, const char *key) {
    return typed(r, owner, key, JSON_OBJECT, "an object");
}

json_t *gltf_array(gltf_reader *r, const json_t *owner, const char *key) {
    return typed(r, owner, key, JSON_ARRAY, "a list");
}

uint32_t gltf_count(gltf_reader *r, const json_t *owner, const char *key) {
    return (uint32_t)json_array_size(gltf_array(r, owner, key));
}

json_t *gltf_extension(gltf_reader *r, const json_t *owner, const char *name) {
    return gltf_object(r, gltf_object(r, owner, "extensions"), name);
}

const char *gltf_text(gltf_reader *r, const json_t *owner, const char *key, const char *fallback) {
    const json_t *value = typed(r, owner, key, JSON_STRING, "text");
    return value ? json_string_value(value) : fallback;
}

/* Blender writes true as 1. */
bool gltf_flag(gltf_reader *r, const json_t *owner, const char *key) {
    const json_t *value = present(owner, key);
    if (value && !json_is_boolean(value) && !json_is_number(value)) {
        GLTF_FAULT(r, "\"%s\" should be true or false", key);
    }
    return json_is_true(value) || json_number_value(value) != 0;
}

double gltf_number(gltf_reader *r, const json_t *owner, const char *key, double fallback) {
    const json_t *value = present(owner, key);
    if (value && !json_text_number(value, &fallback)) {
        GLTF_FAULT(r, "\"%s\" should be a number", key);
    }
    return fallback;
}

static bool is_whole(gltf_reader *r, const json_t *value, const char *what, double *number) {
    if (!json_text_number(value, number) || *number != floor(*number)) {
        GLTF_FAULT(r, "\"%s\" should be a whole number", what);
    }
    return gltf_ok(r);
}

int64_t gltf_integer(gltf_reader *r, const json_t *owner, const char *key, int64_t low,
                     int64_t high, int64_t fallback) {
    const json_t *value = present(owner, key);
    double number = 0;
    if (!value || !is_whole(r, value, key, &number)) {
        return fallback;
    }
    if (number < (double)low || number > (double)high) {
        GLTF_FAULT(r, "\"%s\" is %.15g, which is out of range (%lld to %lld)", key, number,
                   (long long)low, (long long)high);
        return fallback;
    }
    return (int64_t)number;
}

uint32_t gltf_as_index(gltf_reader *r, const json_t *value, const char *what, uint32_t count) {
    double number = 0;
    if (!is_whole(r, value, what, &number)) {
        return NONE;
    }
    if (number < 0 || number >= count) {
        GLTF_FAULT(r, "\"%s\" has the index %.15g, which is out of range: the file has %u", what,
                   number, count);
        return NONE;
    }
    return (uint32_t)number;
}

uint32_t gltf_index(gltf_reader *r, const json_t *owner, const char *key, uint32_t count) {
    const json_t *value = present(owner, key);
    return value ? gltf_as_index(r, value, key, count) : NONE;
}

uint32_t gltf_needed_index(gltf_reader *r, const json_t *owner, const char *key, uint32_t count) {
    gltf_need(r, owner, key);
    return gltf_index(r, owner, key, count);
}

uint32_t gltf_as_choice(gltf_reader *r, const json_t *value, const char *what,
                        const char *const *words) {
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    for (uint32_t i = 0; words[i]; i++) {
        if (span_is(span_of(word), words[i])) {
            return i;
        }
    }
    GLTF_FAULT(r, "\"%s\" should be a word such as \"%s\", not \"%.60s\"", what, words[0], word);
    return 0;
}

uint32_t gltf_choice(gltf_reader *r, const json_t *owner, const char *key, const char *const *words,
                     uint32_t fallback) {
    const json_t *value = present(owner, key);
    return value ? gltf_as_choice(r, value, key, words) : fallback;
}

bool gltf_numbers(gltf_reader *r, const json_t *owner, const char *key, size_t count, double *out) {
    const json_t *value = present(owner, key);
    if (!value) {
        return false;
    }
    bool valid = json_array_size(value) == count;
    for (size_t i = 0; valid && i < count; i++) {
        valid = json_text_number(json_array_get(value, i), &(double){0});
    }
    for (size_t i = 0; valid && i < count; i++) {
        json_text_number(json_array_get(value, i), &out[i]);
    }
    if (!valid) {
        GLTF_FAULT(r, "\"%s\" should be a list of %zu numbers", key, count);
    }
    return valid;
}

bool gltf_vector(gltf_reader *r, const json_t *owner, const char *key, pcz_vec3 *out) {
    double v[3];
    if (!gltf_numbers(r, owner, key, 3, v)) {
        return false;
    }
    *out = (pcz_vec3){v[0], v[1], v[2]};
    return true;
}

bool gltf_rotation(gltf_reader *r, const json_t *owner, const char *key, pcz_quat *out) {
    double v[4];
    if (!gltf_numbers(r, owner, key, 4, v)) {
        return false;
    }
    *out = (pcz_quat){v[0], v[1], v[2], v[3]};
    return true;
}
