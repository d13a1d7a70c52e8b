#include "render/lighting.h"

#include "base/vec3.h"
#include "render/shadows.h"

#define UNRANGED_REACH 12.0 /* metres */
#define SUN_GAIN 1.3
#define LAMP_GAIN 1.3
#define BOUNCE 0.2f /* what a lamp gives to all of its own zone, in shadow or not */
/* With no shadows, a lamp in another zone gives only what might bounce through a door. */
#define SPILL 0.2
#define FILL_OF_LIT_ROOM 0.65f

typedef struct lamp {
    vec4 place, color, cone, extras; /* as surface.frag has them */
    pcz_light light;
    pcz_vec3 origin;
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

static bool casts_shadows(const frame *picture) {
    return !(picture->desc->flags & PCZ_DRAW_NO_SHADOWS);
}

/* The most of a light that the doors let straight into a zone. Negative if memory ran out. */
static double share_in(pcz_renderer *renderer, pcz_light light, pcz_zone zone) {
    uint32_t count = 0;
    pcz_light_paths(renderer->world, light, NULL, 0, &count);
    if (!array_reserve(&renderer->allocator, &renderer->paths, count)) {
        return -1;
    }
    pcz_light_paths(renderer->world, light, renderer->paths.items, count, &count);
    double most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_light_path *path = &renderer->paths.items[i];
        most = path->zone.bits == zone.bits && !path->warped ? greater(most, path->share) : most;
    }
    return most;
}

static bool consider(const frame *picture, pcz_light handle, const pcz_light_desc *light,
                     pcz_zone home, pcz_box bounds, lamps *chosen) {
    const pcz_world *world = picture->renderer->world;
    pcz_zone own = {0};
    pcz_node_home(world, light->node, &own);
    chosen->any_at_home |= own.bits == home.bits;

    const pcz_transform place = place_of(world, light->node);
    const double reach = light->range > 0 ? light->range : UNRANGED_REACH * picture->metre;
    const pcz_vec3 nearest = vec_max(bounds.min, vec_min(bounds.max, place.origin));
    const double closeness = 1 - vec_length(vec_sub(nearest, place.origin)) / reach;
    const double share = closeness > 0 ? share_in(picture->renderer, handle, home) : 0;
    if (share <= 0) {
        return share == 0;
    }
    const bool at_home = own.bits == home.bits;
    const double gain = LAMP_GAIN * brightness(light->strength) * share *
                        (at_home || casts_shadows(picture) ? 1 : SPILL);
    const bool spot = light->kind == PCZ_LIGHT_SPOT;
    lamp made = {.extras = {-1, at_home ? BOUNCE : 0},
                 .light = handle,
                 .origin = place.origin,
                 .weight = gain * closeness};
    lens_point(&picture->lens, place.origin, made.place);
    to_floats(vec_scale(light->color, gain), made.color);
    to_floats(vec_scale(vec_unit(place.z), -1), made.cone);
    made.place[3] = (float)reach;
    made.cone[3] = spot ? (float)cos(light->outer_angle) : -3;
    made.color[3] = spot ? fmaxf((float)cos(light->inner_angle), made.cone[3] + 1e-4f) : -2;
    keep_if_heavy(chosen, &made);
    return true;
}

static void send(GLuint program, lamps *chosen) {
    vec4 places[MAX_LAMPS] = {{0}}, colors[MAX_LAMPS] = {{0}}, cones[MAX_LAMPS] = {{0}};
    vec4 extras[MAX_LAMPS] = {{0}};
    for (uint32_t i = 0; i < chosen->count; i++) {
        glm_vec4_copy(chosen->best[i].place, places[i]);
        glm_vec4_copy(chosen->best[i].color, colors[i]);
        glm_vec4_copy(chosen->best[i].cone, cones[i]);
        glm_vec4_copy(chosen->best[i].extras, extras[i]);
    }
    uniform_int(program, "lamp_count", (GLint)chosen->count);
    uniform_vec4s(program, "lamp_places", places[0], chosen->count);
    uniform_vec4s(program, "lamp_colors", colors[0], chosen->count);
    uniform_vec4s(program, "lamp_cones", cones[0], chosen->count);
    uniform_vec4s(program, "lamp_extras", extras[0], chosen->count);
    uniform_float(program, "fill", chosen->any_at_home ? FILL_OF_LIT_ROOM : 1);
}

static bool choose_lamps(const frame *picture, pcz_zone home, pcz_box bounds, lamps *chosen,
                         bool *upset) {
    pcz_renderer *renderer = picture->renderer;
    uint32_t count = 0;
    pcz_zone_lights(renderer->world, home, NULL, 0, &count);
    bool done = array_reserve(&renderer->allocator, &renderer->lights, count);
    pcz_zone_lights(renderer->world, home, renderer->lights.items, renderer->lights.capacity,
                    &count);
    for (uint32_t i = 0; done && i < count; i++) {
        const pcz_light handle = renderer->lights.items[i];
        pcz_light_desc light;
        done = pcz_light_get(renderer->world, handle, &light) != PCZ_OK ||
               light.kind == PCZ_LIGHT_SUN ||
               consider(picture, handle, &light, home, bounds, chosen);
    }
    for (uint32_t i = 0; done && casts_shadows(picture) && i < chosen->count; i++) {
        lamp *own = &chosen->best[i];
        uint32_t map = 0;
        done = lamp_map_for(picture, own->light, own->origin, own->place[3], &map, upset);
        own->extras[0] = (float)(6 * map);
    }
    return done;
}

/* Fog fills a zone's bounds, so that it thickens only the part of a line of sight that is in them.
 * That of a zone with none, or past the limit, lies on the zone's own objects all the way. */
static void send_fog(const frame *picture, GLuint program, pcz_zone home, pcz_air own) {
    vec4 banks[3 * MAX_FOG_BANKS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < picture->visible->zone_count && count < MAX_FOG_BANKS; i++) {
        const pcz_zone handle = picture->visible->zones[i].zone;
        pcz_zone_desc zone = {0};
        pcz_box box = {0};
        pcz_zone_get(picture->renderer->world, handle, &zone);
        if (zone.air.fog_density > 0 && !pcz_zone_bounds(picture->renderer->world, handle, &box) &&
            vec_magnitude(vec_sub(box.max, box.min)) < PCZ_MAX_COORDINATE) {
            vec4 *bank = &banks[(size_t)3 * count++];
            to_floats(vec_sub(box.min, picture->lens.eye), bank[0]);
            to_floats(vec_sub(box.max, picture->lens.eye), bank[1]);
            to_floats(zone.air.fog_color, bank[2]);
            bank[2][3] = (float)zone.air.fog_density;
            own.fog_density = handle.bits == home.bits ? 0 : own.fog_density;
        }
    }
    vec4 fog = {0, 0, 0, (float)own.fog_density};
    to_floats(own.fog_color, fog);
    uniform_vec4s(program, "fog", fog, 1);
    uniform_int(program, "fog_bank_count", (int)count);
    uniform_vec4s(program, "fog_banks", banks[0], 3 * MAX_FOG_BANKS);
}

bool lighting_apply(const frame *picture, pcz_zone home, pcz_box bounds, bool *upset) {
    pcz_renderer *renderer = picture->renderer;
    pcz_zone_desc zone = {0};
    pcz_zone_get(renderer->world, home, &zone);
    const bool outdoors = zone.flags & PCZ_ZONE_SKY;
    const double sunshine = outdoors ? 1 : share_in(renderer, picture->sun.light, home);
    lamps chosen = {0};
    if (sunshine < 0 || !choose_lamps(picture, home, bounds, &chosen, upset)) {
        return false;
    }
    const GLuint program = renderer->programs.surface;
    glUseProgram(program);
    send(program, &chosen);
    uniform_int(program, "outdoors", outdoors);
    uniform_vector(program, "sun_color", vec_scale(picture->sun.color, sunshine));
    uniform_vector(program, "ambient", zone.air.ambient);
    send_fog(picture, program, home, zone.air);
    return true;
}
