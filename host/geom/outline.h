/* A portal's shape in its own coordinates: checked, tidied and owned. */
#ifndef PCZ_GEOM_OUTLINE_H
#define PCZ_GEOM_OUTLINE_H

#include "geom/affine.h"

#include <pcz/portal.h>

/* The copy has no repeated corners and none of the fields that its kind ignores. */
pcz_status outline_copy(const pcz_allocator *allocator, const pcz_shape *shape, pcz_shape *out,
                        pcz_error *error);

/* A checked shape as seen from the other side. False if memory ran out. */
bool outline_copy_reversed(const pcz_allocator *allocator, const pcz_shape *shape, pcz_shape *out);
void outline_release(const pcz_allocator *allocator, pcz_shape *owned);

pcz_vec3 outline_center(const pcz_shape *shape);

/* Takes the box from -1 to 1, or the unit sphere, to a box or sphere shape. */
pcz_transform outline_solid(const pcz_shape *shape);

#endif
