/* The renderer's state, and what the passes of one picture share. */
#ifndef PCZ_RENDER_FRAME_H
#define PCZ_RENDER_FRAME_H

#include "base/array.h"
#include "render/chunks.h"
#include "render/depth_target.h"
#include "render/fog.h"
#include "render/lens.h"
#include "render/program.h"
#include "render/uploads.h"

#include <pcz/render.h>

typedef struct drawable {
    pcz_node node;
    const pcz_echo *echo; /* null unless it is one */
    const pcz_mesh *mesh;
    const gpu_surface *surfaces;
    bool is_posed;
    pcz_transform place;
    pcz_box bounds;
    double distance;
} drawable;

typedef ARRAY(drawable) drawables;

typedef struct overlay_vertex {
    vec3 position;
    vec4 color;
} overlay_vertex;

enum { CASCADE_COUNT = 2 }; /* of the sun's shadows: the near, and the far */
enum {
    LAMP_TEXTURE_UNIT = 1,
    SHADOW_TEXTURE_UNIT = 2, /* and one more for each cascade */
    EMISSIVE_TEXTURE_UNIT = SHADOW_TEXTURE_UNIT + CASCADE_COUNT,
    DETAIL_TEXTURE_UNIT = EMISSIVE_TEXTURE_UNIT + 1
};

/* All zero until it is first needed. */
typedef struct shadow_map {
    depth_target target;
    GLsizei side;
    uint64_t filled_in; /* which picture */
    pcz_vec3 middle;
    picture_lens lens;
    float texel; /* its width in the world; zero if it is not in use */
} shadow_map;

enum { MAX_LAMPS = 16 /* on one object, as in surface.frag */, LAMP_MAP_COUNT = 2 * MAX_LAMPS };

/* Six layers of a texture array. */
typedef struct lamp_map {
    pcz_light light;
    uint64_t contents; /* a hash of all that was drawn in it */
    uint64_t checked_in, last_use;
} lamp_map;

/* All zero until they are first needed. */
typedef struct lamp_maps {
    depth_target target;
    lamp_map maps[LAMP_MAP_COUNT];
    uint64_t uses;
} lamp_maps;

/* A point or spot light, as one zone gets it. */
typedef struct zone_lamp {
    pcz_light light;
    pcz_vec3 origin;
    double reach, gain;
    vec4 color, cone; /* as surface.frag has them */
    bool at_home;
} zone_lamp;

enum { MAX_BEAMS = 4, MAX_BEAM_PLANES = 6 }; /* on one object, as in surface.frag */

/* Light that has come through a mirror or a teleporter. A sun's has no reach, and its origin is
 * its direction. */
typedef struct zone_beam {
    zone_lamp lamp;
    uint32_t plane_count;
    pcz_plane planes[MAX_BEAM_PLANES];
} zone_beam;

/* What lights a zone in one picture. */
typedef struct zone_light {
    pcz_zone zone;
    uint64_t found_in; /* which picture */
    pcz_air air;
    double sunshine;
    uint32_t first_lamp, lamp_count; /* in the renderer's `lamps` */
    uint32_t first_beam, beam_count; /* likewise */
    bool outdoors, has_own_lamp;
} zone_light;

struct pcz_renderer {
    pcz_renderer_desc source;
    const pcz_world *world;
    const pcz_level *level; /* null if its meshes come from elsewhere */
    pcz_allocator allocator;
    pcz_error error;
    programs programs;
    uploads uploads;
    uploads poses; /* for one picture */
    held_chunks chunks;
    shadow_map shadows[CASCADE_COUNT];
    lamp_maps lamp_shadows;
    pcz_query *query;
    pcz_view *caster_view, *fog_view;
    const pcz_visible *in_sight; /* of fog_view; null until a picture needs it */
    uint64_t picture_count;
    GLuint blank_vertex_array, overlay_vertex_array, overlay_buffer, panel_texture;

    /* Scratch, kept from one picture to the next. */
    drawables drawables, casters;
    ARRAY(zone_light) zone_lights; /* by slot */
    ARRAY(zone_lamp) lamps;
    ARRAY(zone_beam) beams;
    ARRAY(pcz_chunk) caster_chunks;
    ARRAY(pcz_light) lights;
    ARRAY(pcz_light_path) paths;
    ARRAY(pcz_zone) zones;
    ARRAY(pcz_portal) portals;
    ARRAY(pcz_cell) cells;
    ARRAY(overlay_vertex) overlay;
    ARRAY(uint8_t) panel;
};

typedef struct sunlight {
    pcz_vec3 direction; /* towards it */
    pcz_vec3 color;
    pcz_light light; /* null if the world has none; a stand-in casts no shadows */
} sunlight;

/* One view of a picture: the camera's own, or a child. */
typedef struct frame {
    pcz_renderer *renderer;
    const pcz_draw_desc *desc;
    const pcz_visible *visible;
    const pcz_child_view *child; /* null for the top view */
    picture_lens lens;           /* where the camera seems to be from the view's objects */
    const picture_lens *top_lens;
    double metre;
    sunlight sun;
    fog_banks fog;
} frame;

static inline bool frame_has_shadows(const frame *picture) {
    return !(picture->desc->flags & PCZ_DRAW_NO_SHADOWS);
}

/* Puts a program in use, with the uniforms of common.glsl set. */
static inline void frame_use_program(const frame *picture, GLuint program) {
    glUseProgram(program);
    uniform_mat4(program, "to_clip", picture->lens.to_clip[0]);
    uniform_vector(program, "world_up", picture->renderer->source.up);
    uniform_float(program, "metre", (float)picture->metre);
    uniform_vector(program, "sun_direction", picture->sun.direction);
}

/* Draws from now on only in the view's part of the picture. */
static inline void frame_enter(const frame *picture) {
    glViewport(0, 0, (GLsizei)picture->desc->width, (GLsizei)picture->desc->height);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, picture->child ? (GLint)picture->child->depth : 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
}

#endif
