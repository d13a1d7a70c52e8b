/* The flat, convex polygon that stands for a mesh. */
#ifndef PCZ_IO_ROOMS_OUTLINE_H
#define PCZ_IO_ROOMS_OUTLINE_H

#include "io/model/mesh.h"

typedef struct outline {
    pcz_vec3 *corners; /* anticlockwise round `normal` */
    uint32_t count;    /* zero if the mesh has no area */
    pcz_vec3 normal, center;
    double area;
    bool bent;    /* noticeably off its plane */
    bool concave; /* noticeably smaller than its outline */
} outline;

typedef enum outline_fit {
    OUTLINE_AROUND, /* holds all of the mesh, as an opening must */
    OUTLINE_WITHIN  /* lies on the mesh's largest face and within it, as an occluder must */
} outline_fit;

/* Gives corners in the world and the facing that glTF would draw; false if memory ran out. */
bool outline_find(arena *memory, const pcz_mesh *mesh, const pcz_transform *transform,
                  outline_fit fit, outline *out);

void outline_turn_round(outline *shape);

#endif
