/* A zone's volume in its own coordinates: checked, owned, and ready for tests. */
#ifndef PCZ_GEOM_VOLUME_H
#define PCZ_GEOM_VOLUME_H

#include "geom/affine.h"

#include <pcz/zone.h>

typedef struct zone_volume {
    pcz_volume desc; /* its arrays follow this struct in one block */
    pcz_box bounds;  /* FAR_AWAY where it is unbounded; an enclosure's owner keeps it up to date */
    size_t block_size;
} zone_volume;

/* `out` is null for PCZ_VOLUME_NONE. */
pcz_status volume_create(const pcz_allocator *allocator, const pcz_volume *desc, zone_volume **out,
                         pcz_error *error);
void volume_destroy(const pcz_allocator *allocator, zone_volume *volume);

bool volume_holds(const zone_volume *volume, pcz_vec3 point);

/* Whether it may meet the image of the box from -1 to 1. It errs towards yes. */
bool volume_meets_cube(const zone_volume *volume, const pcz_transform *cube);

/* Whether one convex part of it holds all of that image. It errs towards no. */
bool volume_encloses_cube(const zone_volume *volume, const pcz_transform *cube);

#endif
