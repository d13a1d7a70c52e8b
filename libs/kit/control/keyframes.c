/* The keyframe controller. */
#include "base/vec3.h"
#include "kit/control/controls.h"

typedef struct track {
    pcz_keyframes_desc desc; /* whose arrays are not set, since a state may be copied */
    float numbers[];         /* the times, then the values */
} track;

static pcz_status run(void *state, pcz_world *world, double seconds) {
    const track *own = state;
    const double period = own->desc.period;
    pcz_keys keys = own->desc.keys;
    keys.times = own->numbers;
    keys.values = own->numbers + keys.count;
    seconds -= own->desc.start;
    seconds -= period > 0 && seconds > 0 ? period * floor(seconds / period) : 0;
    return pcz_keys_apply(&keys, seconds, world, &own->desc.target);
}

static bool retarget(void *state, const pcz_copies *copies) {
    pcz_keyframes_desc *desc = &((track *)state)->desc;
    const pcz_keyed property = desc->keys.property;
    return property <= PCZ_KEYED_SCALE      ? pcz_copies_node(copies, &desc->target.node)
           : property <= PCZ_KEYED_STRENGTH ? pcz_copies_light(copies, &desc->target.light)
           : property == PCZ_KEYED_OPENNESS ? pcz_copies_portal(copies, &desc->target.portal)
                                            : pcz_copies_zone(copies, &desc->target.zone);
}

static pcz_status find_target(const pcz_world *world, pcz_keyed property,
                              const pcz_key_target *target) {
    return property <= PCZ_KEYED_SCALE ? pcz_node_get(world, target->node, &(pcz_node_desc){0})
           : property <= PCZ_KEYED_STRENGTH
               ? pcz_light_get(world, target->light, &(pcz_light_desc){0})
           : property == PCZ_KEYED_OPENNESS
               ? pcz_portal_get(world, target->portal, &(pcz_portal_info){0})
               : pcz_zone_get(world, target->zone, &(pcz_zone_desc){0});
}

static pcz_status check_desc(pcz_controls *controls, const pcz_keyframes_desc *desc,
                             size_t value_count) {
    pcz_error *error = &controls->error;
    const pcz_keys *keys = &desc->keys;
    CHECK_RESERVED(desc, error);
    if (!is_coordinate(desc->start) || !is_coordinate(desc->period) || desc->period < 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the period is negative, or it or the start " NOT_A_COORDINATE);
    }
    for (uint32_t i = 0; i < keys->count; i++) {
        if (!is_coordinate(keys->times[i]) || (i > 0 && keys->times[i] <= keys->times[i - 1])) {
            return FAIL(error, PCZ_ERROR_ARGUMENT,
                        "the time of key %u is %g; they must be finite and rise", i,
                        (double)keys->times[i]);
        }
    }
    for (size_t i = 0; i < value_count; i++) {
        if (!is_coordinate(keys->values[i])) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "number %zu of the values " NOT_A_COORDINATE, i);
        }
    }
    return find_target(controls->world, keys->property, &desc->target) == PCZ_OK
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_HANDLE,
                      "what the keys drive is null, stale, or from another world");
}

pcz_status pcz_controls_add_keyframes(pcz_controls *controls, const pcz_keyframes_desc *desc,
                                      pcz_controller *out) {
    if (!controls || !desc || !keys_are_whole(&desc->keys)) {
        return FAIL(controls ? &controls->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the keys are null or empty, or have an unknown property or blend");
    }
    const pcz_keys *keys = &desc->keys;
    const size_t value_count = (size_t)keys->count * keys_width(keys->property) *
                               (keys->interpolation == PCZ_INTERPOLATE_CUBIC ? 3 : 1);
    TRY(check_desc(controls, desc, value_count));
    const size_t size = sizeof(track) + (keys->count + value_count) * sizeof(float);
    track *made = memory_allocate(&controls->allocator, size);
    if (made) {
        made->desc = *desc;
        made->desc.keys.times = made->desc.keys.values = NULL;
        memcpy(made->numbers, keys->times, keys->count * sizeof(float));
        memcpy(made->numbers + keys->count, keys->values, value_count * sizeof(float));
    }
    return controls_adopt(controls, (pcz_controller_desc){run, retarget, made, .state_size = size},
                          0, out);
}
