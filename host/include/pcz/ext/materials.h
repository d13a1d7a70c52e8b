/* A zone type's extension: what its surface is made of. It needs <pcz/ext/geometry.h>, and is
 * called only for an index that has a surface. */
#ifndef PCZ_EXT_MATERIALS_H
#define PCZ_EXT_MATERIALS_H

#include <pcz/ext/geometry.h>

#define PCZ_EXT_MATERIALS "pcz.materials/1"

/* The host's buffers. They arrive holding their defaults, so write only what you need. */
typedef struct pcz_geometry_paint {
    uint32_t struct_size;
    float *uvs;          /* two to a vertex, with v = 0 at an image's top; zero */
    float *colors;       /* red, green, blue and an unused one to a vertex; one */
    uint32_t *materials; /* one to a triangle, as places in the list; zero */
} pcz_geometry_paint;

typedef struct pcz_ext_materials {
    uint32_t struct_size;
    /* [shared] From 1 to PCZ_MAX_GEOMETRY_MATERIALS. They, and what they point to, stay as they are
     * until the index is destroyed. */
    const pcz_geometry_material *(*list)(const pcz_index *index, uint32_t *count);
    /* [shared] Follows a `mesh` that succeeded, and gets what that wrote, normals too. A chunk's
     * version changes whenever its paint does. */
    void (*paint)(const pcz_index *index, const pcz_geometry_mesh *mesh,
                  const pcz_geometry_paint *paint);
} pcz_ext_materials;

#endif
