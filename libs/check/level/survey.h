/* Lists of all that a world holds, for the tools to go through. */
#ifndef PCZ_CHECK_LEVEL_SURVEY_H
#define PCZ_CHECK_LEVEL_SURVEY_H

#include "base/array.h"
#include "base/box.h"

#include <pcz/level.h>

typedef struct room {
    pcz_zone zone;
    pcz_zone_desc desc;
    /* Round its volume if that is bounded, else round its objects. Empty if it has neither. */
    pcz_box bounds;
    bool bounded;
    uint32_t object_count;
    uint32_t first_side, side_count; /* in the survey's `sides` */
} room;

typedef struct object {
    pcz_node node;
    const room *home;
    pcz_box bounds; /* finite */
    uint32_t flags;
} object;

typedef struct survey {
    const pcz_level *level;
    const pcz_world *world;
    pcz_allocator allocator;
    ARRAY(room) rooms; /* every zone, the default one too, in the order of their handles */
    ARRAY(object) objects;
    ARRAY(pcz_portal) sides;
} survey;

/* Release `out` whatever the status. */
pcz_status survey_take(const pcz_level *level, survey *out, pcz_error *error);
void survey_release(survey *all);

/* Null for a null or a destroyed zone. */
const room *survey_room(const survey *all, pcz_zone zone);

/* Never null: the place of a zone that has been destroyed since the update is outdoors. */
const room *survey_room_at(const survey *all, pcz_vec3 point);

bool room_contains(const survey *all, const room *place, pcz_vec3 point);

static inline bool room_has_volume(const room *place) {
    return place && place->desc.volume.kind != PCZ_VOLUME_NONE;
}

static inline bool room_is_outdoors(const survey *all, const room *place) {
    return place->zone.bits == pcz_world_default_zone(all->world).bits;
}

/* Below zero if it is empty. */
static inline double box_thickness(pcz_box box) {
    const pcz_vec3 size = vec_sub(box.max, box.min);
    return fmin(size.x, fmin(size.y, size.z));
}

/* Each fraction runs from 0 at its min to 1 at its max. */
static inline pcz_vec3 box_point(pcz_box box, pcz_vec3 fractions) {
    return vec_add(box.min, vec_mul(vec_sub(box.max, box.min), fractions));
}

/* An endless, evenly spread series of points in the unit cube, that starts at its centre. */
static inline pcz_vec3 spread_point(uint32_t index) {
    return (pcz_vec3){fmod(0.5 + 0.8191725134 * index, 1), fmod(0.5 + 0.6710436067 * index, 1),
                      fmod(0.5 + 0.5497004779 * index, 1)};
}

#endif
