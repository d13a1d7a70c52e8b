#include "io/gltf/reader.h"

static void read_keys(gltf_reader *r, const json_t *sampler, pcz_keys *keys) {
    gltf_need(r, sampler, "input");
    gltf_need(r, sampler, "output");
    const accessor_use use = keys->property == PCZ_KEYED_ROTATION ? USE_ROTATION : USE_VECTOR;
    uint32_t value_count = 0;
    keys->interpolation = (pcz_interpolation)gltf_choice(r, sampler, "interpolation",
                                                         interpolations, PCZ_INTERPOLATE_LINEAR);
    keys->times = gltf_floats(r, sampler, "input", USE_TIME, &keys->count);
    keys->values = gltf_floats(r, sampler, "output", use, &value_count);
    if (keys->count == 0 || value_count != keyframes_value_count(keys)) {
        GLTF_FAULT(r, "it has %u times, but %u values", keys->count, value_count);
    }
    gltf_afford(r, value_count);
    const double largest = keys->property == PCZ_KEYED_SCALE ? PCZ_MAX_SCALE : PCZ_MAX_COORDINATE;
    for (size_t i = 0; gltf_ok(r) && i < (size_t)value_count * keyframes_width(keys); i++) {
        if (fabsf(keys->values[i]) > largest) {
            gltf_fail(r, PCZ_ERROR_LIMIT, BEYOND_LIMITS);
        }
    }
    for (uint32_t i = 1; gltf_ok(r) && i < keys->count; i++) {
        if (keys->times[i] < keys->times[i - 1]) {
            GLTF_FAULT(r, "its times go backwards at key %u", i);
        }
    }
}

/* Returns false for a channel that moves nothing that a level has, such as a morph's weights. */
static bool read_channel(gltf_reader *r, const json_t *animation, uint32_t index,
                         doc_channel *out) {
    const json_t *channel = gltf_enter(r, animation, "channels", index);
    const json_t *target = gltf_object(r, channel, "target");
    const uint32_t node = gltf_index(r, target, "node", r->node_count);
    const uint32_t sampler =
        gltf_needed_index(r, channel, "sampler", gltf_count(r, animation, "samplers"));
    const span path = span_of(gltf_text(r, target, "path", ""));
    gltf_leave(r);
    uint32_t property = 0;
    while (keyed_properties[property] && !span_is(path, keyed_properties[property])) {
        property++;
    }
    if (!gltf_ok(r) || node == NONE || r->doc_indices[node] == NONE ||
        !keyed_properties[property]) {
        return false;
    }
    *out = (doc_channel){r->doc_indices[node], {.property = (pcz_keyed)property}};
    read_keys(r, gltf_enter(r, animation, "samplers", sampler), &out->keys);
    gltf_leave(r);
    return true;
}

static void read_animation(gltf_reader *r, const json_t *source, uint32_t index) {
    arena *scratch = &r->doc->scratch;
    const char *name = gltf_text(r, source, "name", "");
    const uint32_t count = gltf_count(r, source, "channels");
    doc_animation animation = {gltf_allocated(r, *name
                                                     ? arena_copy_text(scratch, name)
                                                     : arena_format(scratch, "animation%u", index)),
                               GLTF_SCRATCH(r, doc_channel, count), 0};
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        doc_channel *next = &animation.channels[animation.channel_count];
        animation.channel_count += read_channel(r, source, i, next);
    }
    if (gltf_ok(r) && animation.channel_count > 0) {
        gltf_check(r, DOCUMENT_ADD(r->doc, animations, animation));
    }
}

void gltf_read_animations(gltf_reader *r) {
    const uint32_t count = gltf_count(r, r->root, "animations");
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        read_animation(r, gltf_enter(r, r->root, "animations", i), i);
        gltf_leave(r);
    }
}
