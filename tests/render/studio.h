/* A level with a renderer and a small framebuffer. */
#ifndef TESTS_RENDER_STUDIO_H
#define TESTS_RENDER_STUDIO_H

#include "support/scenes.h"

#include <pcz/render.h>

enum { SIDE = 40, PICTURE_BYTES = SIDE * SIDE * 4 };

typedef struct studio {
    fixture *f;
    pcz_level *level;
    pcz_offscreen *target;
    pcz_renderer *renderer;
    pcz_node poster;
} studio;

/* With a poster at `origin`, and no sky. */
studio open_studio(fixture *f, pcz_vec3 origin);
void close_studio(studio *s);

/* A red square from 1 to 3 in X and Y, that faces +Z. */
pcz_node add_poster(studio *s, const char *name, pcz_vec3 position);

pcz_camera from_five(pcz_vec3 origin);
pcz_draw_desc shot(studio *s, pcz_camera camera);

/* A scene, and a shot of it, that take every path of the renderer: an image, glass, terrain, sky,
 * fog, a mirror, a shut door, both kinds of shadow, and the overlays. */
studio open_busy_studio(fixture *f);
pcz_draw_desc busy_shot(studio *s);

extern const pcz_text_desc caption;

/* These draw and read, or fail the test. */
void take(studio *s, const pcz_draw_desc *desc, uint8_t *rgba);
void take_with_text(studio *s, const pcz_draw_desc *desc, uint8_t *rgba);

#endif
