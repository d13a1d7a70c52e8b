/* Which lights shade an object. They come from its home zone and never from the view, so that
 * culling cannot change its colour. */
#ifndef PCZ_RENDER_LIGHTING_H
#define PCZ_RENDER_LIGHTING_H

#include "render/frame.h"

/* The world's first sun; if it has none, one that suits any level. False if memory ran out. */
bool lighting_find_sun(pcz_renderer *renderer, sunlight *out);

/* Puts the surface program in use and sets its light uniforms. Sets `upset` if it had to draw a
 * shadow map first. False if memory ran out. */
bool lighting_apply(const frame *picture, pcz_zone home, pcz_box bounds, bool *upset);

#endif
