/* Draws a world with OpenGL 3.3, well enough to read it. Link libpcz-render. The conventions of
 * <pcz/pcz.h> apply.
 *
 * A renderer draws into whatever context and framebuffer are current: a window's, or those of a
 * pcz_offscreen. Use it on one thread at a time, with the context that it was made in current; with
 * none, calls fail with PCZ_ERROR_UNSUPPORTED. It only reads its level and world. Calls set the
 * OpenGL state that they need, and do not restore it.
 */
#ifndef PCZ_RENDER_H
#define PCZ_RENDER_H

#include <pcz/level.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_PICTURE_SIDE 16384u

/* Keeps a level's meshes and images on the GPU, each from when it is first drawn. */
typedef struct pcz_renderer pcz_renderer;

/* Needs a current context of OpenGL 3.3 or later, else PCZ_ERROR_UNSUPPORTED. The level and its
 * world, whose allocator and log it uses, must outlive it. */
PCZ_API pcz_status pcz_renderer_create(const pcz_level *level, pcz_renderer **out,
                                       pcz_error *error);

typedef struct pcz_renderer_desc {
    /* A node's mesh, or null. A mesh or an image is uploaded once for its `key`, so give each one
     * of its own, and a new one when it changes. Each surface needs a material. */
    const pcz_mesh *(*mesh_of)(void *user, pcz_node node);
    void *user;
    pcz_vec3 up; /* all zero means +Y */
    uint64_t reserved[4];
} pcz_renderer_desc;

/* The same for a world that came from no level. */
PCZ_API pcz_status pcz_renderer_create_for_world(const pcz_world *world,
                                                 const pcz_renderer_desc *desc, pcz_renderer **out,
                                                 pcz_error *error);

/* With no context current, what it has on the GPU is left to go with its own. Null is ignored. */
PCZ_API void pcz_renderer_destroy(pcz_renderer *renderer);

/* Why the last call on it failed; valid until the next. Never null. */
PCZ_API const char *pcz_renderer_error(const pcz_renderer *renderer);

/* Frees all that it has uploaded. Call it when meshes have been unloaded. Null is ignored. */
PCZ_API void pcz_renderer_trim(pcz_renderer *renderer);

enum {
    PCZ_DRAW_ZONE_TINTS = 1 << 0, /* each object in the colour of its home */
    /* Those in sight: green if open, red if shut, magenta if they lead nowhere, and
     * orange for anti-portals. */
    PCZ_DRAW_PORTALS = 1 << 1,
    PCZ_DRAW_BOUNDS = 1 << 2, /* of the visible objects and chunks */
    PCZ_DRAW_CELLS = 1 << 3,  /* of the visible zones' indexes, where their types tell them */
    PCZ_DRAW_NO_SHADOWS = 1 << 4
};

typedef struct pcz_draw_desc {
    pcz_camera camera;          /* need not be the one that `visible` was culled for */
    const pcz_visible *visible; /* of the level's world, since its last update */
    uint32_t width, height;     /* of the framebuffer, which needs depth and 8 bits of stencil */
    uint32_t flags;
    /* From PCZ_MIN_SCALE to PCZ_MAX_SCALE; zero means one. It scales the nearest distance drawn,
     * the haze, and lights that have no range. */
    double units_per_meter;
    /* From pcz_view_chunks, which it then runs itself on the child views. May be null. */
    const pcz_chunks *chunks;
    /* The camera that `visible` was culled for, if you want to look at that from outside: its
     * frustum is outlined, and so are the beams if the view had PCZ_VIEW_BEAMS. May be null. */
    const pcz_camera *culling_camera;
    uint64_t reserved[6];
} pcz_draw_desc;

/* [updated] Clears the framebuffer and draws the objects, echoes and children of `visible`, and the
 * sky if it has that. An object looks the same whatever else is drawn, so culling changes no pixel
 * of a sealed level. Colours come out as sRGB. An image that cannot be decoded is logged and drawn
 * white. A failure may leave part of a picture. */
PCZ_API pcz_status pcz_renderer_draw(pcz_renderer *renderer, const pcz_draw_desc *desc);

#define PCZ_MAX_TEXT 65536u /* bytes */

typedef struct pcz_text_desc {
    const char *text;       /* lines of ASCII; any other character is drawn as a box */
    uint32_t width, height; /* of the framebuffer */
    /* Pixels from the left and the top to the panel. Below zero, from the right or the bottom. */
    int32_t x, y;
    uint32_t scale; /* a character takes 6 by 11 pixels, times this, up to 64; zero means one */
    uint64_t reserved[4];
} pcz_text_desc;

/* Draws white text on a dark panel, over what is in the framebuffer. */
PCZ_API pcz_status pcz_renderer_text(pcz_renderer *renderer, const pcz_text_desc *desc);

/* Fills width * height * 4 bytes from a window's framebuffer, the top row first. Call it before
 * the buffers are swapped. */
PCZ_API pcz_status pcz_renderer_read(pcz_renderer *renderer, uint32_t width, uint32_t height,
                                     uint8_t *rgba);

/* An OpenGL context and a framebuffer with depth and stencil, through EGL, with no window. It is
 * current on one thread at a time, and PCZ_ERROR_BUSY on any other. */
typedef struct pcz_offscreen pcz_offscreen;

typedef struct pcz_offscreen_desc {
    uint32_t width, height;
    uint32_t samples; /* to a pixel, as near as the driver can; zero means four */
    pcz_allocator allocator;
    uint64_t reserved[4];
} pcz_offscreen_desc;

/* Makes both current on this thread. PCZ_ERROR_UNSUPPORTED if no EGL driver can, and
 * PCZ_ERROR_LIMIT if the picture is too large for it. */
PCZ_API pcz_status pcz_offscreen_create(const pcz_offscreen_desc *desc, pcz_offscreen **out,
                                        pcz_error *error);

/* Null is ignored. */
PCZ_API void pcz_offscreen_destroy(pcz_offscreen *offscreen);

/* Makes it current again, after another was. */
PCZ_API pcz_status pcz_offscreen_use(pcz_offscreen *offscreen, pcz_error *error);

/* Makes it current, and fills width * height * 4 bytes, the top row first. */
PCZ_API pcz_status pcz_offscreen_read(pcz_offscreen *offscreen, uint8_t *rgba, pcz_error *error);

/* Writes width * height * 4 bytes, the top row first. The file appears whole or not at all. It
 * needs no context, and is safe on any thread. */
PCZ_API pcz_status pcz_png_write(const char *path, const uint8_t *rgba, uint32_t width,
                                 uint32_t height, pcz_error *error);

PCZ_END_DECLS

#endif
