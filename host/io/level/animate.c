#include "io/level/level.h"

const pcz_animation *pcz_level_animation(const pcz_level *level, uint32_t index) {
    return level && index < level->animations.count ? &level->animations.items[index].facts : NULL;
}

static pcz_status play_channel(pcz_world *world, pcz_node node, const keyframes *keys,
                               double seconds) {
    double v[4];
    keyframes_sample(keys, seconds, v);
    const pcz_vec3 vector = {v[0], v[1], v[2]};
    switch (keys->property) {
    case KEYED_POSITION:
        return pcz_node_set_position(world, node, vector);
    case KEYED_ROTATION:
        return pcz_node_set_rotation(world, node, (pcz_quat){v[0], v[1], v[2], v[3]});
    default:
        return pcz_node_set_scale(world, node, scale_made_usable(vector));
    }
}

pcz_status pcz_level_animate(pcz_level *level, uint32_t index, double seconds) {
    if (!level || isnan(seconds)) {
        return FAIL(level ? &level->error : NULL, PCZ_ERROR_ARGUMENT, "the time is not a number");
    }
    if (index >= level->animations.count) {
        return FAIL(&level->error, PCZ_ERROR_NOT_FOUND, "there is no animation %u: there are %u",
                    index, level->animations.count);
    }
    const animation *played = &level->animations.items[index];
    for (uint32_t i = 0; i < played->channel_count; i++) {
        const doc_channel *channel = &played->channels[i];
        const pcz_status status =
            play_channel(level->world, played->nodes[channel->node], &channel->keys, seconds);
        /* A node that has gone is no reason to stop the others. */
        TRY(status == PCZ_ERROR_HANDLE ? PCZ_OK : level_check(level, status));
    }
    return PCZ_OK;
}
