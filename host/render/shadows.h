/* Shadow maps. Their casters come from each light and never from the view. */
#ifndef PCZ_RENDER_SHADOWS_H
#define PCZ_RENDER_SHADOWS_H

#include "render/frame.h"

/* Fills the sun's map, and sets the fields of picture.sun for it. */
pcz_status draw_sun_shadows(frame *picture);

/* Which of the maps holds a lamp's shadows, for at least the next MAX_LAMPS calls. Sets `drew` if
 * it had to be filled, which upsets OpenGL's state. False if memory ran out. */
bool lamp_map_for(const frame *picture, pcz_light light, pcz_vec3 origin, double reach,
                  uint32_t *out, bool *drew);

/* Has the surface program read the maps, which must be there even if no lamp uses them. */
void lamp_maps_bind(lamp_maps *all);

/* Lists in the renderer's portals those that stop a light on its way: a door shades even if the
 * level gives it no leaf. False if memory ran out. */
bool find_shut_doors(pcz_renderer *renderer, pcz_light light);

/* Clears the framebuffer's depth, and draws the renderer's casters and those doors. */
void draw_casters(const frame *from_light);

#endif
