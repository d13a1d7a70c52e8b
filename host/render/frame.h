/* The renderer's state, and what the passes of one picture share. */
#ifndef PCZ_RENDER_FRAME_H
#define PCZ_RENDER_FRAME_H

#include "base/array.h"
#include "render/chunks.h"
#include "render/lens.h"
#include "render/program.h"
#include "render/uploads.h"

#include <pcz/render.h>

typedef struct drawable {
    pcz_node node;
    const pcz_mesh *mesh;
    const gpu_surface *surfaces;
    pcz_box bounds;
    double distance;
} drawable;

typedef struct overlay_vertex {
    vec3 position;
    vec4 color;
} overlay_vertex;

enum { SHADOW_TEXTURE_UNIT = 1 };

/* All zero until it is first needed. */
typedef struct shadow_map {
    pcz_view *view;
    GLuint framebuffer, texture;
    GLsizei side;
} shadow_map;

void shadow_map_release(shadow_map *map);

struct pcz_renderer {
    const pcz_level *level;
    const pcz_world *world;
    pcz_allocator allocator;
    pcz_error error;
    programs programs;
    uploads uploads;
    held_chunks chunks;
    shadow_map shadows;
    GLuint blank_vertex_array, overlay_vertex_array, overlay_buffer, panel_texture;

    /* Scratch, kept from one picture to the next. */
    ARRAY(drawable) drawables;
    ARRAY(pcz_light) lights;
    ARRAY(pcz_portal) portals;
    ARRAY(overlay_vertex) overlay;
    ARRAY(uint8_t) panel;
};

typedef struct sunlight {
    pcz_vec3 direction; /* towards it */
    pcz_vec3 color;
    pcz_light light; /* null if the world has none; a stand-in casts no shadows */
} sunlight;

typedef struct frame {
    pcz_renderer *renderer;
    const pcz_draw_desc *desc;
    lens lens;
    double metre;
    sunlight sun;
    mat4 to_shadow;
    float shadow_texel; /* its width in the world; zero if there is no shadow map */
} frame;

/* Puts a program in use, with the uniforms of common.glsl set. */
static inline void frame_use_program(const frame *picture, GLuint program) {
    glUseProgram(program);
    uniform_mat4(program, "to_clip", picture->lens.to_clip[0]);
    uniform_vector(program, "world_up", pcz_level_up(picture->renderer->level));
    uniform_float(program, "metre", (float)picture->metre);
    uniform_vector(program, "sun_direction", picture->sun.direction);
}

#endif
