#include "io/level/level.h"

const pcz_animation *pcz_level_animation(const pcz_level *level, uint32_t index) {
    return level && index < level->animations.count ? &level->animations.items[index].facts : NULL;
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
    for (uint32_t i = 0; i < played->channel_count; i++) {
        const doc_channel *channel = &played->channels[i];
        const pcz_status status =
            pcz_keys_apply(&channel->keys, seconds, level->world,
                           &(pcz_key_target){.node = played->nodes[channel->node]});
        /* A node that has gone is no reason to stop the others. */
        TRY(status == PCZ_ERROR_HANDLE ? PCZ_OK : level_check(level, status));
    }
    doors_follow_leaves(level, played->part);
    return PCZ_OK;
}
