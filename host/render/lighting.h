/* Which lights shade an object. They come from its home zone and never from the view, so that
 * culling cannot change its colour. */
#ifndef PCZ_RENDER_LIGHTING_H
#define PCZ_RENDER_LIGHTING_H

#include "render/frame.h"

/* Starts a picture, and gives the world's first sun; if it has none, one that suits any level.
 * False if memory ran out. */
bool lighting_begin(pcz_renderer *renderer, sunlight *out);

/* Valid until the next call. Null if memory ran out. */
const zone_light *lighting_of_zone(const frame *picture, pcz_zone zone);

/* Puts the surface program in use and sets its light uniforms. Sets `upset` if it had to draw a
 * shadow map first. False if memory ran out. */
bool lighting_apply(const frame *picture, pcz_zone home, pcz_box bounds, bool is_outer_wall,
                    bool *upset);

#endif
