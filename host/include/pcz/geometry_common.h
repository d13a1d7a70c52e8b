/* What applications and plugins share about a zone's own surface. */
#ifndef PCZ_GEOMETRY_COMMON_H
#define PCZ_GEOMETRY_COMMON_H

#include <pcz/common.h>

#define PCZ_MAX_GEOMETRY_MATERIALS 4096u

/* As an error to allow, it asks for level zero everywhere, even where the surface is flat. */
#define PCZ_FINEST 1e-300

/* The bytes of a PNG, a JPEG or a WebP file. Null means white. */
typedef struct pcz_geometry_image {
    const void *bytes;
    uint64_t byte_count;
} pcz_geometry_image;

enum {
    PCZ_GEOMETRY_NEAREST = 1 << 0, /* its images are enlarged as sharp squares */
    PCZ_GEOMETRY_CLAMP = 1 << 1    /* `image` does not repeat */
};

/* It is opaque. A point's colour is the product of `color`, both images and its vertices' colours.
 * Colours are linear. */
typedef struct pcz_geometry_material {
    const char *name; /* never null */
    float color[3], emissive[3];
    float roughness; /* from 0 to 1 */
    uint32_t flags;
    pcz_geometry_image image, detail_image;
    float detail_repeats[2]; /* the detail's texture coordinates are the vertex's times these */
} pcz_geometry_material;

#endif
