/* Picks, from the lamps of an object's zone, those that light it most. */
#include "render/lighting.h"

#include "geom/vector.h"
#include "render/shadows.h"

#define BOUNCE 0.2f /* what a lamp gives to all of its own zone, in shadow or not */
#define FILL_OF_LIT_ROOM 0.65f

typedef struct choice {
    struct {
        const zone_lamp *lamp;
        double weight;
    } best[MAX_LAMPS + 1]; /* heaviest first */
    uint32_t count;
} choice;

static void consider(const zone_lamp *lamp, pcz_box bounds, choice *chosen) {
    const double closeness =
        lamp->reach > 0 ? 1 - sqrt(box_distance2(&bounds, lamp->origin)) / lamp->reach : 1;
    const double weight = lamp->gain * closeness;
    if (closeness > 0) {
        uint32_t at = chosen->count;
        for (; at > 0 && chosen->best[at - 1].weight < weight; at--) {
            chosen->best[at] = chosen->best[at - 1];
        }
        chosen->best[at].lamp = lamp;
        chosen->best[at].weight = weight;
        chosen->count += chosen->count < MAX_LAMPS;
    }
}

/* Leaves the surface program in use. */
static bool send_lamps(const frame *picture, const choice *chosen, bool *upset) {
    vec4 places[MAX_LAMPS] = {{0}}, colors[MAX_LAMPS] = {{0}}, cones[MAX_LAMPS] = {{0}};
    vec4 extras[MAX_LAMPS] = {{0}};
    for (uint32_t i = 0; i < chosen->count; i++) {
        const zone_lamp *lamp = chosen->best[i].lamp;
        lens_point(&picture->lens, lamp->origin, places[i]);
        places[i][3] = (float)lamp->reach;
        memcpy(colors[i], lamp->color, sizeof(vec4));
        memcpy(cones[i], lamp->cone, sizeof(vec4));
        uint32_t map = 0;
        if (frame_has_shadows(picture) &&
            !lamp_map_for(picture, lamp->light, lamp->origin, places[i][3], &map, upset)) {
            return false;
        }
        extras[i][0] = frame_has_shadows(picture) ? (float)(6 * map) : -1;
        extras[i][1] = lamp->at_home ? BOUNCE : 0;
        extras[i][2] = (float)lamp_nearest(picture, places[i][3]);
    }
    const GLuint program = picture->renderer->programs.surface;
    glUseProgram(program);
    uniform_int(program, "lamp_count", (GLint)chosen->count);
    uniform_vec4s(program, "lamp_places", places[0], chosen->count);
    uniform_vec4s(program, "lamp_colors", colors[0], chosen->count);
    uniform_vec4s(program, "lamp_cones", cones[0], chosen->count);
    uniform_vec4s(program, "lamp_extras", extras[0], chosen->count);
    return true;
}

static void send_beams(const frame *picture, const zone_light *light, pcz_box bounds) {
    choice chosen = {0};
    for (uint32_t i = 0; i < light->beam_count; i++) {
        const zone_beam *beam = &picture->renderer->beams.items[light->first_beam + i];
        if (planes_meet_box(beam->planes, beam->plane_count, &bounds)) {
            consider(&beam->lamp, bounds, &chosen);
        }
    }
    const uint32_t count = chosen.count < MAX_BEAMS ? chosen.count : MAX_BEAMS;
    vec4 beams[MAX_BEAMS][3 + MAX_BEAM_PLANES] = {{{0}}};
    for (uint32_t i = 0; i < count; i++) {
        const zone_beam *beam = (const zone_beam *)chosen.best[i].lamp;
        const zone_lamp *lamp = &beam->lamp;
        to_floats(lamp->reach > 0 ? vec_sub(lamp->origin, picture->lens.eye) : lamp->origin,
                  beams[i][0]);
        beams[i][0][3] = (float)lamp->reach;
        memcpy(beams[i][1], lamp->color, sizeof(vec4));
        memcpy(beams[i][2], lamp->cone, sizeof(vec4));
        for (uint32_t k = 0; k < beam->plane_count; k++) {
            to_floats(beam->planes[k].normal, beams[i][3 + k]);
            beams[i][3 + k][3] = (float)plane_distance(&beam->planes[k], picture->lens.eye);
        }
    }
    const GLuint program = picture->renderer->programs.surface;
    uniform_int(program, "beam_count", (GLint)count);
    uniform_vec4s(program, "beams", beams[0][0], count * (3 + MAX_BEAM_PLANES));
}

bool lighting_apply(const frame *picture, pcz_zone home, pcz_box bounds, bool is_outer_wall,
                    bool *upset) {
    const zone_light *light = lighting_of_zone(picture, home);
    if (!light) {
        return false;
    }
    choice chosen = {0};
    for (uint32_t i = 0; i < light->lamp_count; i++) {
        consider(&picture->renderer->lamps.items[light->first_lamp + i], bounds, &chosen);
    }
    if (!send_lamps(picture, &chosen, upset)) {
        return false;
    }
    const GLuint program = picture->renderer->programs.surface;
    send_beams(picture, light, bounds);
    /* The sun need not get into a room to shine on its outside, and only the map can tell which. */
    const bool faces_out = is_outer_wall && picture->renderer->shadows[0].texel > 0;
    uniform_float(program, "fill", light->has_own_lamp ? FILL_OF_LIT_ROOM : 1);
    uniform_int(program, "outdoors", light->outdoors);
    uniform_vector(program, "sun_color",
                   vec_scale(picture->sun.color, faces_out ? 1 : light->sunshine));
    uniform_vector(program, "ambient", light->air.ambient);
    fog_send_own(&picture->fog, program, home, &light->air);
    return true;
}
