/* A zone type's extension: what a ray hit on its surface. It needs <pcz/ext/geometry.h>, and is
 * called only for an index that has a surface. */
#ifndef PCZ_EXT_HITS_H
#define PCZ_EXT_HITS_H

#include <pcz/ext/geometry.h>

#define PCZ_EXT_HITS "pcz.hits/1"

typedef struct pcz_geometry_hit {
    double distance;
    double normal[3]; /* unit length, out of the front, whichever side the ray met */
    uint64_t feature; /* your own number for what is there, such as a block's */
} pcz_geometry_hit;

typedef struct pcz_ext_hits {
    uint32_t struct_size;
    /* [shared] Finds what the geometry's `cast` does. The host calls this in place of that. */
    bool (*cast)(const pcz_index *index, const pcz_geometry_ray *ray, pcz_geometry_hit *hit);
} pcz_ext_hits;

#endif
