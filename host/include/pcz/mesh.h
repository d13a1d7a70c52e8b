/* What a level's objects look like. Part of libpcz-io: see <pcz/level.h>.
 *
 * The level owns all that it hands out, and none of it ever changes. Later versions may add fields
 * at the end of a mesh or an image, so hold them by pointer.
 */
#ifndef PCZ_MESH_H
#define PCZ_MESH_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_IMAGE_SIDE 16384u
#define PCZ_MAX_SURFACE_VERTICES (1u << 26)
#define PCZ_MAX_MESH_TRIANGLES (1u << 26)

/* Kept as it came, so that a program that draws nothing decodes nothing. */
typedef struct pcz_image {
    uint64_t key; /* for caches: no other mesh or image of this level ever has it */
    const char *name;
    const char *media_type; /* "image/png", "image/jpeg" or "image/webp" */
    const void *bytes;
    uint64_t byte_count;
    uint32_t width, height;
} pcz_image;

/* For an image of your own, of which you have set the bytes: sets its media type, width and height.
 * Safe on any thread. */
PCZ_API pcz_status pcz_image_measure(pcz_image *image, pcz_error *error);

/* Fills `rgba`, which has room for width * height * 4 bytes, with sRGB and straight alpha. The
 * first row is the top one, where a texture coordinate's v is zero. Safe on any thread. */
PCZ_API pcz_status pcz_image_decode(const pcz_image *image, uint8_t *rgba, pcz_error *error);

typedef uint32_t pcz_alpha_mode;
enum { PCZ_ALPHA_OPAQUE = 0, PCZ_ALPHA_MASK = 1, PCZ_ALPHA_BLEND = 2 };

typedef uint32_t pcz_wrap;
enum { PCZ_WRAP_REPEAT = 0, PCZ_WRAP_CLAMP = 1, PCZ_WRAP_MIRROR = 2 };

enum {
    PCZ_MATERIAL_NEAREST = 1 << 0,  /* its images are enlarged as sharp squares */
    PCZ_MATERIAL_NAME_ONLY = 1 << 1 /* its file gives nothing but its name, as a .proc does */
};

/* Glass that a file describes by its transmission is blended here, with a low alpha. */
typedef struct pcz_material {
    const char *name;  /* may be empty */
    float color[4];    /* linear red, green, blue and alpha; it multiplies the image */
    float emissive[3]; /* linear */
    float metallic, roughness;
    pcz_alpha_mode alpha_mode;
    float alpha_cutoff; /* not negative; a mask hides what has less alpha */
    bool double_sided;
    const pcz_image *image; /* may be null */
    pcz_wrap wrap_u, wrap_v;
    const pcz_image *emissive_image; /* may be null; it adds to `emissive` */
    float emissive_tint[3];          /* linear; it multiplies that image */
    uint32_t flags;
    uint64_t reserved[1];
} pcz_material;

/* A surface with neither of these is opaque and rigid, and so hides what is behind it. */
enum {
    PCZ_SURFACE_SEE_THROUGH = 1 << 0, /* glass, a cut-out, or a material known only by name */
    PCZ_SURFACE_DEFORMS = 1 << 1      /* skinned or morphed, so these are not its posed vertices */
};

/* Triangles of one material, anticlockwise from the front. */
typedef struct pcz_surface {
    const float *positions;  /* three to a vertex */
    const float *normals;    /* three to a vertex, unit length; null means flat shading */
    const float *uvs;        /* two to a vertex; may be null */
    const float *colors;     /* four to a vertex, linear, multiplying the material's; may be null */
    const uint32_t *indices; /* three to a triangle */
    uint32_t vertex_count, triangle_count;
    const pcz_material *material; /* never null in a level's mesh */
    uint64_t flags;               /* the level works them out, whatever it is given */
    uint64_t reserved[1];
} pcz_surface;

typedef struct pcz_mesh {
    uint64_t key; /* for caches: no other mesh or image of this level ever has it */
    const char *name;
    const pcz_surface *surfaces;
    uint32_t surface_count;
    uint32_t triangle_count; /* of all surfaces; above zero */
    pcz_box bounds;
} pcz_mesh;

PCZ_END_DECLS

#endif
