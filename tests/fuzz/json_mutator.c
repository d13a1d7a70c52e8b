/* Changes values, not bytes, most of the time, since few changes of a byte leave valid JSON. */
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

typedef struct spot {
    json_t *owner, *value;
    const char *key; /* null in an array */
    size_t index;
} spot;

static unsigned roll(unsigned *seed, size_t sides) {
    return (unsigned)((size_t)rand_r(seed) % sides);
}

/* Gives every value under `owner` the same chance. */
static void pick(json_t *owner, unsigned *seed, size_t *seen, spot *out) {
    spot at = {.owner = owner};
    json_object_foreach(owner, at.key, at.value) {
        *out = roll(seed, ++*seen) ? *out : at;
        pick(at.value, seed, seen, out);
    }
    json_array_foreach(owner, at.index, at.value) {
        *out = roll(seed, ++*seen) ? *out : at;
        pick(at.value, seed, seen, out);
    }
}

static json_t *changed(const json_t *value, unsigned *seed) {
    static const double edges[] = {0,   1e-300, 1e-12, 1e-9, 1e-6,  0.5,         1,
                                   1e9, 1e15,   1e19,  3e38, 1e300, 2147483647., 4294967295.};
    if (json_is_string(value)) {
        uint8_t text[4096];
        const size_t size = json_string_length(value) % sizeof text;
        memcpy(text, json_string_value(value), size);
        return json_stringn((const char *)text, LLVMFuzzerMutate(text, size, sizeof text));
    }
    if (roll(seed, 2)) {
        return json_real(json_number_value(value) + roll(seed, 9) - 4);
    }
    return json_real(edges[roll(seed, sizeof edges / sizeof *edges)] * (roll(seed, 4) ? 1 : -1));
}

static void mutate(json_t *root, unsigned *seed) {
    spot to = {0}, from = {0};
    pick(root, seed, &(size_t){0}, &to);
    pick(root, seed, &(size_t){0}, &from);
    const unsigned way = roll(seed, 8);
    if (way == 0) {
        (void)(to.key ? json_object_del(to.owner, to.key) : json_array_remove(to.owner, to.index));
    } else if (way == 1 && !to.key) {
        json_array_append_new(to.owner, json_deep_copy(to.value));
    } else if (way == 1) {
        json_object_set_new(to.owner, from.key, json_deep_copy(from.value));
    } else {
        json_t *value = way == 2 ? json_deep_copy(from.value) : changed(to.value, seed);
        (void)(to.key ? json_object_set_new(to.owner, to.key, value)
                      : json_array_set_new(to.owner, to.index, value));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    json_t *root = roll(&seed, 8) ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    mutate(root, &seed);
    const size_t needed = json_dumpb(root, NULL, 0, JSON_COMPACT);
    size = needed && needed <= capacity ? json_dumpb(root, (char *)data, capacity, JSON_COMPACT)
                                        : LLVMFuzzerMutate(data, size, capacity);
    json_decref(root);
    return size;
}
