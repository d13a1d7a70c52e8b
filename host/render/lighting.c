#include "render/lighting.h"

#include "base/vec3.h"

enum { MAX_LAMPS = 16 }; /* as in surface.frag */

#define UNRANGED_REACH 12.0 /* metres */
#define SUN_GAIN 1.3
#define LAMP_GAIN 1.3
/* Lamps cast no shadows, so one in another zone gives only what might bounce through a door. */
#define SPILL 0.2
#define FILL_OF_LIT_ROOM 0.65f

typedef struct lamp {
    vec4 place, color, cone; /* as surface.frag has them */
    double weight;
} lamp;

typedef struct lamps {
    lamp best[MAX_LAMPS + 1]; /* heaviest first */
    uint32_t count;
    bool any_at_home;
} lamps;

/* Exporters disagree on units by thousands of times, so strength above one counts for little. */
static double brightness(double strength) {
    return strength < 1 ? strength : 1 + 0.1 * log10(strength);
}

static pcz_transform place_of(const pcz_world *world, pcz_node node) {
    pcz_transform place = {0};
    pcz_node_world_transform(world, node, &place);
    return place;
}

bool lighting_find_sun(pcz_renderer *renderer, sunlight *out) {
    const pcz_world *world = renderer->world;
    const uint32_t count = pcz_world_lights(world, NULL, 0);
    if (!array_reserve(&renderer->allocator, &renderer->lights, count)) {
        return false;
    }
    pcz_world_lights(world, renderer->lights.items, count);
    for (uint32_t i = 0; i < count; i++) {
        pcz_light_desc light;
        if (pcz_light_get(world, renderer->lights.items[i], &light) == PCZ_OK &&
            light.kind == PCZ_LIGHT_SUN) {
            out->direction = vec_unit(place_of(world, light.node).z);
            out->color = vec_scale(light.color, SUN_GAIN * brightness(light.strength));
            out->light = renderer->lights.items[i];
            return true;
        }
    }
    const pcz_vec3 up = pcz_level_up(renderer->level);
    out->direction = vec_unit(vec_along((pcz_vec3){0.6, 0.35, 0.35}, up, 0.5));
    out->color = (pcz_vec3){0.95, 0.86, 0.7};
    return true;
}

static void keep_if_heavy(lamps *chosen, const lamp *candidate) {
    uint32_t at = chosen->count;
    for (; at > 0 && chosen->best[at - 1].weight < candidate->weight; at--) {
        chosen->best[at] = chosen->best[at - 1];
    }
    chosen->best[at] = *candidate;
    chosen->count += chosen->count < MAX_LAMPS;
}

static void consider(const frame *picture, const pcz_light_desc *light, pcz_zone home,
                     pcz_box bounds, lamps *chosen) {
    const pcz_world *world = picture->renderer->world;
    pcz_zone own = {0};
    pcz_node_home(world, light->node, &own);
    chosen->any_at_home |= own.bits == home.bits;

    const pcz_transform place = place_of(world, light->node);
    const double reach = light->range > 0 ? light->range : UNRANGED_REACH * picture->metre;
    const pcz_vec3 nearest = vec_max(bounds.min, vec_min(bounds.max, place.origin));
    const double closeness = 1 - vec_length(vec_sub(nearest, place.origin)) / reach;
    if (closeness <= 0) {
        return;
    }
    const double gain =
        LAMP_GAIN * brightness(light->strength) * (own.bits == home.bits ? 1 : SPILL);
    const bool spot = light->kind == PCZ_LIGHT_SPOT;
    lamp made = {.weight = gain * closeness};
    lens_point(&picture->lens, place.origin, made.place);
    to_floats(vec_scale(light->color, gain), made.color);
    to_floats(vec_scale(vec_unit(place.z), -1), made.cone);
    made.place[3] = (float)reach;
    made.cone[3] = spot ? (float)cos(light->outer_angle) : -3;
    made.color[3] = spot ? fmaxf((float)cos(light->inner_angle), made.cone[3] + 1e-4f) : -2;
    keep_if_heavy(chosen, &made);
}

static void send(GLuint program, lamps *chosen) {
    vec4 places[MAX_LAMPS] = {{0}}, colors[MAX_LAMPS] = {{0}}, cones[MAX_LAMPS] = {{0}};
    for (uint32_t i = 0; i < chosen->count; i++) {
        glm_vec4_copy(chosen->best[i].place, places[i]);
        glm_vec4_copy(chosen->best[i].color, colors[i]);
        glm_vec4_copy(chosen->best[i].cone, cones[i]);
    }
    uniform_int(program, "lamp_count", (GLint)chosen->count);
    uniform_vec4s(program, "lamp_places", places[0], chosen->count);
    uniform_vec4s(program, "lamp_colors", colors[0], chosen->count);
    uniform_vec4s(program, "lamp_cones", cones[0], chosen->count);
    uniform_float(program, "fill", chosen->any_at_home ? FILL_OF_LIT_ROOM : 1);
}

bool lighting_apply(const frame *picture, pcz_zone home, pcz_box bounds) {
    pcz_renderer *renderer = picture->renderer;
    uint32_t count = 0;
    pcz_zone_lights(renderer->world, home, NULL, 0, &count);
    if (!array_reserve(&renderer->allocator, &renderer->lights, count)) {
        return false;
    }
    pcz_zone_lights(renderer->world, home, renderer->lights.items, count, &count);
    lamps chosen = {0};
    bool sunlit = false;
    for (uint32_t i = 0; i < count; i++) {
        sunlit |= renderer->lights.items[i].bits == picture->sun.light.bits;
        pcz_light_desc light;
        if (pcz_light_get(renderer->world, renderer->lights.items[i], &light) == PCZ_OK &&
            light.kind != PCZ_LIGHT_SUN) {
            consider(picture, &light, home, bounds, &chosen);
        }
    }
    pcz_zone_desc zone = {0};
    pcz_zone_get(renderer->world, home, &zone);
    const GLuint program = renderer->programs.surface;
    send(program, &chosen);
    const bool outdoors = zone.flags & PCZ_ZONE_SKY;
    uniform_int(program, "outdoors", outdoors);
    uniform_vector(program, "sun_color", outdoors || sunlit ? picture->sun.color : (pcz_vec3){0});
    return true;
}
