#include "io/level/level.h"

const pcz_animation *pcz_level_animation(const pcz_level *level, uint32_t index) {
    return level && index < level->animations.count ? &level->animations.items[index].facts : NULL;
}

/* One number of a track's value. Only the two keys round the time are gathered to be sampled. */
static double sample_track(const doc_track *track, size_t width, size_t part, double seconds) {
    const pcz_keys *all = &track->keys;
    uint32_t first = 0;
    for (uint32_t last = all->count; last - first > 1;) {
        const uint32_t middle = first + (last - first) / 2;
        *(all->times[middle] <= seconds ? &first : &last) = middle;
    }
    float values[6];
    const pcz_keys two = {.property = PCZ_KEYED_STRENGTH,
                          .interpolation = all->interpolation,
                          .count = first + 1 < all->count ? 2 : 1,
                          .times = all->times + first,
                          .values = values};
    const size_t skipped = (size_t)first * (keyframes_value_count(&two) / two.count);
    for (size_t i = 0; i < keyframes_value_count(&two); i++) {
        values[i] = all->values[(skipped + i) * width + part];
    }
    double sampled[4] = {0};
    pcz_keys_sample(&two, seconds, sampled);
    return sampled[0];
}

static pcz_status play_track(pcz_level *level, const doc_track *track, pcz_node node,
                             double seconds) {
    const size_t width =
        (size_t)track->output.count * track->output.width / keyframes_value_count(&track->keys);
    if (track->kind == TRACK_VISIBLE) {
        return level_set_visible(level, node, sample_track(track, width, 0, seconds) != 0);
    }
    const node_entry *entry = records_find(level, node);
    const size_t count = entry && entry->weights ? mesh_details_of(entry->mesh)->target_count : 0;
    for (size_t i = 0; i < width && track->first_weight + i < count; i++) {
        entry->weights[track->first_weight + i] =
            (float)clamp(sample_track(track, width, i, seconds), -PCZ_MAX_SCALE, PCZ_MAX_SCALE);
    }
    return PCZ_OK;
}

pcz_status pcz_level_animate(pcz_level *level, uint32_t index, double seconds) {
    if (!level || isnan(seconds)) {
        return FAIL(level ? &level->error : NULL, PCZ_ERROR_ARGUMENT, "the time is not a number");
    }
    if (index >= level->animations.count) {
        return FAIL(&level->error, PCZ_ERROR_NOT_FOUND, "there is no animation %u: there are %u",
                    index, level->animations.count);
    }
    const level_animation *played = &level->animations.items[index];
    for (uint32_t i = 0; i < played->content.channel_count; i++) {
        const doc_channel *channel = &played->content.channels[i];
        const pcz_status status =
            pcz_keys_apply(&channel->keys, seconds, level->world,
                           &(pcz_key_target){.node = played->nodes[channel->node]});
        /* A node that has gone is no reason to stop the others. */
        TRY(status == PCZ_ERROR_HANDLE ? PCZ_OK : level_check(level, status));
    }
    for (uint32_t i = 0; i < played->content.track_count; i++) {
        const doc_track *track = &played->content.tracks[i];
        if (track->kind == TRACK_WEIGHTS || track->kind == TRACK_VISIBLE) {
            TRY(play_track(level, track, played->nodes[track->node], seconds));
        }
    }
    TRY(played->has_poses ? part_fit_poses(level, part_find(level, played->part)) : PCZ_OK);
    doors_follow_leaves(level, played->part);
    return PCZ_OK;
}
