/* The steps of one picture, in order. False means that memory ran out. */
#ifndef PCZ_RENDER_PASSES_H
#define PCZ_RENDER_PASSES_H

#include "render/frame.h"

/* Fills the shadow map, and sets the picture's fields for it. */
pcz_status draw_sun_shadows(frame *picture);

/* Lists the visible objects that have meshes, nearest first, and uploads what is new. */
bool gather_objects(const frame *picture, const pcz_visible *visible);
void draw_object_depths(const frame *picture);
bool draw_opaque_objects(const frame *picture);
bool draw_chunks(const frame *picture); /* in the state that the last one leaves */
void draw_sky(const frame *picture);
bool draw_blended_objects(const frame *picture);
bool draw_portals(const frame *picture);

#endif
