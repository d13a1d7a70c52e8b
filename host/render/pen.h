/* Lines and faint faces, drawn over the picture. Core OpenGL has no wide lines, so each is a
 * ribbon. All points are in the world. */
#ifndef PCZ_RENDER_PEN_H
#define PCZ_RENDER_PEN_H

#include "render/frame.h"

typedef struct pen {
    const frame *picture;
    vec3 color;
    double pixels; /* a line's width */
    bool failed;   /* memory ran out */
} pen;

pen pen_begin(const frame *picture);
void pen_choose(pen *ink, const float color[3], double pixels);

void pen_line(pen *ink, pcz_vec3 from, pcz_vec3 to);
void pen_face(pen *ink, pcz_vec3 a, pcz_vec3 b, pcz_vec3 c);

/* What a map makes of the box from -1 to 1, or of the unit sphere. */
void pen_box(pen *ink, const pcz_transform *solid);
void pen_sphere(pen *ink, const pcz_transform *solid);

/* Draws it all. False if memory ran out. */
bool pen_finish(const pen *ink);

/* Makes the renderer's overlay buffer, as positions and colours, the one to draw from. */
void overlay_bind(const pcz_renderer *renderer, const overlay_vertex *vertices, uint32_t count);

#endif
