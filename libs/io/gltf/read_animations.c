/* Animations. A channel names what it moves by a node and a path, or by KHR_animation_pointer. */
#include "io/gltf/reader.h"

#include <stdlib.h>

/* Returns the sampler's output. */
static value_array read_keys(gltf_reader *r, const json_t *sampler, accessor_use use,
                             pcz_keys *keys) {
    gltf_need(r, sampler, "input");
    gltf_need(r, sampler, "output");
    keys->interpolation = (pcz_interpolation)gltf_choice(r, sampler, "interpolation",
                                                         interpolations, PCZ_INTERPOLATE_LINEAR);
    const value_array times = gltf_values(r, sampler, "input", USE_TIME);
    const value_array output = gltf_values(r, sampler, "output", use);
    keys->times = times.values;
    keys->count = times.count;
    keys->values = output.values;
    const uint32_t wanted = keyframes_value_count(keys);
    if (wanted == 0 || output.count == 0 ||
        (use == USE_ANY ? output.count % wanted != 0 : output.count != wanted)) {
        GLTF_FAULT(r, "it has %u times, but %u values", keys->count, output.count);
    }
    gltf_afford(r, output.count);
    const double largest =
        keys->property == PCZ_KEYED_SCALE || use == USE_ANY ? PCZ_MAX_SCALE : PCZ_MAX_COORDINATE;
    for (size_t i = 0; gltf_ok(r) && i < (size_t)output.count * output.width; i++) {
        if (fabsf(output.values[i]) > largest) {
            gltf_fail(r, PCZ_ERROR_LIMIT, BEYOND_LIMITS);
        }
    }
    for (uint32_t i = 1; gltf_ok(r) && i < keys->count; i++) {
        if (keys->times[i] < keys->times[i - 1]) {
            GLTF_FAULT(r, "its times go backwards at key %u", i);
        }
    }
    return output;
}

/* Takes "<prefix><index>/" off the start of a pointer, if it is there. */
static bool take_index(const char **pointer, const char *prefix, uint32_t *out) {
    const size_t length = strlen(prefix);
    if (strncmp(*pointer, prefix, length) != 0) {
        return false;
    }
    const char *digits = *pointer + length;
    const size_t count = strspn(digits, "0123456789");
    if (count == 0 || count > 9 || digits[count] != '/') {
        return false;
    }
    *out = (uint32_t)strtoul(digits, NULL, 10);
    *pointer = digits + count + 1;
    return true;
}

static uint32_t first_user(const gltf_reader *r, const char *list, const json_t *owner,
                           uint32_t index) {
    return key_map_find(&r->first_users,
                        (uintptr_t)json_array_get(json_object_get(owner, list), index));
}

/* Sets the kind, the node or the material, and the path. False if it is nothing that is saved. */
static bool read_target(gltf_reader *r, const json_t *target, doc_track *out) {
    const char *pointer =
        gltf_text(r, gltf_extension(r, target, POINTER_EXTENSION), "pointer", NULL);
    uint32_t index = gltf_index(r, target, "node", r->node_count);
    *out = (doc_track){.kind = TRACK_NODE, .node = NONE, .store = r->doc->store};
    out->path = pointer ? pointer : gltf_text(r, target, "path", "");
    if (!pointer || take_index(&out->path, "/nodes/", &index)) {
        out->node = index < r->node_count ? r->doc_indices[index] : NONE;
        out->kind = strcmp(out->path, VISIBLE_PATH) == 0     ? TRACK_VISIBLE
                    : span_is(span_of(out->path), "weights") ? TRACK_WEIGHTS
                    : strncmp(out->path, "weights/", 8) == 0 ? TRACK_WEIGHTS
                                                             : TRACK_NODE;
        if (out->kind == TRACK_WEIGHTS && out->path[7]) {
            out->first_weight = (uint32_t)strtoul(out->path + 8, NULL, 10);
        }
    } else if (take_index(&out->path, "/cameras/", &index)) {
        out->kind = TRACK_CAMERA;
        out->node = first_user(r, "cameras", r->root, index);
    } else if (take_index(&out->path, "/extensions/" LIGHTS_EXTENSION "/lights/", &index)) {
        out->kind = TRACK_LIGHT;
        out->node = first_user(r, "lights", gltf_extension(r, r->root, LIGHTS_EXTENSION), index);
    } else if (take_index(&out->path, "/materials/", &out->material)) {
        out->kind = TRACK_MATERIAL;
        return out->material < r->material_count;
    }
    return out->node != NONE;
}

/* Returns false if it is left out. */
static bool read_channel(gltf_reader *r, const json_t *source, uint32_t index,
                         doc_animation *animation) {
    const json_t *channel = gltf_enter(r, source, "channels", index);
    const uint32_t sampler_index =
        gltf_needed_index(r, channel, "sampler", gltf_count(r, source, "samplers"));
    doc_track track;
    const bool is_known = read_target(r, gltf_object(r, channel, "target"), &track);
    gltf_leave(r);
    if (!gltf_ok(r) || !is_known) {
        return false;
    }
    /* An optimiser gives a channel to each part of a mesh, and those parts are joined again. */
    const doc_track *last =
        animation->track_count ? &animation->tracks[animation->track_count - 1] : NULL;
    if (last && track.kind == TRACK_WEIGHTS && last->node == track.node &&
        strcmp(last->path, track.path) == 0) {
        return true;
    }
    uint32_t property = 0;
    while (keyed_properties[property] &&
           !span_is(span_of(track.path), keyed_properties[property])) {
        property++;
    }
    const json_t *sampler = gltf_enter(r, source, "samplers", sampler_index);
    const bool is_pose = track.kind == TRACK_NODE && keyed_properties[property];
    if (is_pose) {
        doc_channel *made = &animation->channels[animation->channel_count++];
        *made = (doc_channel){track.node, {.property = (pcz_keyed)property}};
        read_keys(r, sampler, property == PCZ_KEYED_ROTATION ? USE_ROTATION : USE_VECTOR,
                  &made->keys);
    } else {
        track.path = gltf_allocated(r, arena_copy_text(&r->doc->store->memory, track.path));
        track.output = read_keys(r, sampler, USE_ANY, &track.keys);
        animation->tracks[animation->track_count++] = track;
    }
    gltf_leave(r);
    return true;
}

static void read_animation(gltf_reader *r, const json_t *source, uint32_t index) {
    static const char *const own_keys[] = {"name", "channels", "samplers", NULL};
    arena *scratch = &r->doc->scratch;
    const char *name = gltf_text(r, source, "name", "");
    const uint32_t count = gltf_count(r, source, "channels");
    doc_animation animation = {
        .name = gltf_allocated(r, *name ? arena_copy_text(scratch, name)
                                        : arena_format(scratch, "animation%u", index)),
        .channels = GLTF_SCRATCH(r, doc_channel, count),
        .tracks = GLTF_SCRATCH(r, doc_track, count),
        .is_unnamed = !*name,
        .rest = gltf_keep_rest(r, source, own_keys),
        .store = r->doc->store};
    uint32_t lost = 0;
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        lost += !read_channel(r, source, i, &animation);
    }
    if (lost > 0) {
        GLTF_LOSS(r, animation.name,
                  "%u of its channels move nothing in the scene that pcz knows, and saving leaves "
                  "them out",
                  lost);
    }
    gltf_note_lost_rests(r, source, "channels");
    gltf_note_lost_rests(r, source, "samplers");
    if (gltf_ok(r) && lost < count) {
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

void gltf_find_animated(gltf_reader *r, bool *animated) {
    const json_t *animations = json_object_get(r->root, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *listed = json_object_get(json_array_get(animations, i), "channels");
        for (size_t k = 0; k < json_array_size(listed); k++) {
            const json_t *target = json_object_get(json_array_get(listed, k), "target");
            const char *path =
                gltf_text(r, gltf_extension(r, target, POINTER_EXTENSION), "pointer", NULL);
            uint32_t node = gltf_index(r, target, "node", r->node_count);
            if (!path || !take_index(&path, "/nodes/", &node)) {
                path = gltf_text(r, target, "path", "");
            }
            if (node < r->node_count && strncmp(path, "weights", 7) != 0) {
                animated[node] = true;
            }
        }
    }
}
