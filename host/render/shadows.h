/* Shadow maps. Their casters come from each light and never from the view. */
#ifndef PCZ_RENDER_SHADOWS_H
#define PCZ_RENDER_SHADOWS_H

#include "render/frame.h"

/* Makes the sun's maps those for a view, which upsets OpenGL's state. */
pcz_status draw_sun_shadows(const frame *picture);
void sun_shadows_send(const frame *picture, GLuint program);

/* Finds all that a camera's frustum holds, whatever the portals. Its terrain goes in the renderer's
 * `caster_chunks`, as fine as the picture's own, so that the ground does not shade itself. */
pcz_status find_casters_in(const frame *picture, const pcz_camera *camera, const pcz_visible **out);

/* In metres: how near to a lamp a thing can be, and still cast a shadow. */
#define NEAREST_CASTER 0.05

/* As a share of its reach. */
static inline double lamp_nearest(const frame *picture, double reach) {
    return fmin(0.002, NEAREST_CASTER * picture->metre / reach);
}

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
