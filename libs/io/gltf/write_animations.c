#include "io/gltf/writer.h"

/* Returns the channel's target. */
static json_t *add_channel(gltf_writer *w, json_t *animation, const pcz_keys *keys,
                           value_array output) {
    uint32_t index = 0;
    json_t *sampler = gltf_append(w, animation, "samplers", json_object(), &index);
    gltf_put_values(w, sampler, "input", floats_of(keys->times, keys->count, 1), VALUES_TIMES);
    gltf_put_values(w, sampler, "output", output, VALUES_OTHER);
    gltf_put_text(w, sampler, "interpolation", interpolations[keys->interpolation]);
    json_t *channel = gltf_append(w, animation, "channels", json_object(), NULL);
    gltf_put_integer(w, channel, "sampler", index);
    return gltf_member(w, channel, "target");
}

/* The start of a pointer to the object that a track changes, and that object's index. The index is
 * NONE if the object is not in the file. */
static const char *find_object(gltf_writer *w, const doc_track *track, uint32_t *index) {
    if (track->kind == TRACK_MATERIAL) {
        *index = gltf_write_source(w, track->store->source).materials + track->material;
        return "/materials";
    }
    json_t *node = gltf_node_at(w, track->node);
    const json_t *light = json_object_get(json_object_get(node, "extensions"), LIGHTS_EXTENSION);
    if (track->kind == TRACK_CAMERA || track->kind == TRACK_LIGHT) {
        const json_t *found = track->kind == TRACK_LIGHT ? json_object_get(light, "light")
                                                         : json_object_get(node, "camera");
        *index = found ? (uint32_t)json_integer_value(found) : NONE;
        return track->kind == TRACK_LIGHT ? "/extensions/" LIGHTS_EXTENSION "/lights" : "/cameras";
    }
    if (track->kind == TRACK_VISIBLE) {
        gltf_member(w, gltf_member(w, node, "extensions"), VISIBILITY_EXTENSION);
    }
    *index = track->kind != TRACK_WEIGHTS || json_object_get(node, "mesh") ? track->node : NONE;
    return "/nodes";
}

static void write_track(gltf_writer *w, json_t *animation, const doc_track *track) {
    uint32_t index = NONE;
    const char *list = find_object(w, track, &index);
    if (index == NONE) {
        return;
    }
    json_t *target = add_channel(w, animation, &track->keys, track->output);
    if (track->kind == TRACK_WEIGHTS && !strchr(track->path, '/')) {
        gltf_put_integer(w, target, "node", index);
        gltf_put_text(w, target, "path", "weights");
        return;
    }
    gltf_put_text(w, target, "path", "pointer");
    gltf_put(w, gltf_member(w, gltf_member(w, target, "extensions"), POINTER_EXTENSION), "pointer",
             json_sprintf("%s/%u/%s", list, index, track->path));
}

void gltf_write_animation(gltf_writer *w, const doc_animation *animation) {
    json_t *object = json_object();
    gltf_put_text(w, object, "name", animation->is_unnamed ? NULL : animation->name);
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const pcz_keys *keys = &animation->channels[i].keys;
        json_t *target = add_channel(
            w, object, keys,
            floats_of(keys->values, keyframes_value_count(keys), keyframes_width(keys)));
        gltf_put_integer(w, target, "node", animation->channels[i].node);
        gltf_put_text(w, target, "path", keyed_properties[keys->property]);
    }
    for (uint32_t i = 0; i < animation->track_count; i++) {
        write_track(w, object, &animation->tracks[i]);
    }
    gltf_put_rest(w, object, animation->rest, animation->rest ? animation->store->source : NULL);
    if (json_object_get(object, "channels")) {
        gltf_append(w, w->root, "animations", json_incref(object), NULL);
    }
    json_decref(object);
}
