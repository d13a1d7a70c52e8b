/* Finds the sun, and what lights each zone, once in a picture. */
#include "base/vec3.h"
#include "render/lighting.h"

#define UNRANGED_REACH 12.0 /* metres */
#define LONGEST_REACH 1e5   /* beyond which floats could not place a shadow */
#define LIGHT_GAIN 1.3
/* With no shadows, a lamp in another zone gives only what might bounce through a door. */
#define SPILL 0.2

/* Exporters disagree on units by thousands of times, so strength above one counts for little. */
static double brightness(double strength) {
    return strength < 1 ? strength : 1 + 0.1 * log10(strength);
}

/* False if it has been destroyed, or its node has had no update. */
static bool read_light(const pcz_world *world, pcz_light handle, pcz_light_desc *light,
                       pcz_transform *place) {
    return pcz_light_get(world, handle, light) == PCZ_OK &&
           pcz_node_world_transform(world, light->node, place) == PCZ_OK;
}

bool lighting_begin(pcz_renderer *renderer, sunlight *out) {
    const pcz_world *world = renderer->world;
    renderer->lamps.count = renderer->beams.count = 0;
    const uint32_t count = pcz_world_lights(world, NULL, 0);
    if (!array_reserve(&renderer->allocator, &renderer->lights, count)) {
        return false;
    }
    pcz_world_lights(world, renderer->lights.items, count);
    for (uint32_t i = 0; i < count; i++) {
        pcz_light_desc light;
        pcz_transform place;
        if (read_light(world, renderer->lights.items[i], &light, &place) &&
            light.kind == PCZ_LIGHT_SUN) {
            out->direction = vec_unit(place.z);
            out->color = vec_scale(light.color, LIGHT_GAIN * brightness(light.strength));
            out->light = renderer->lights.items[i];
            return true;
        }
    }
    const pcz_vec3 up = renderer->source.up;
    out->direction = vec_unit(vec_along((pcz_vec3){0.6, 0.35, 0.35}, up, 0.5));
    out->color = (pcz_vec3){0.95, 0.86, 0.7};
    return true;
}

/* The most of a light that the doors let straight into a zone. Negative if memory ran out. Leaves
 * all its paths in the renderer's. */
static double share_in(pcz_renderer *renderer, pcz_light light, pcz_zone zone) {
    uint32_t count = renderer->paths.count = 0;
    pcz_light_paths(renderer->world, light, NULL, 0, &count);
    if (!array_reserve(&renderer->allocator, &renderer->paths, count)) {
        return -1;
    }
    pcz_light_paths(renderer->world, light, renderer->paths.items, count, &count);
    renderer->paths.count = count;
    double most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_light_path *path = &renderer->paths.items[i];
        most = path->zone.bits == zone.bits && !path->warped ? greater(most, path->share) : most;
    }
    return most;
}

static zone_lamp lamp_of(const frame *picture, pcz_light handle, const pcz_light_desc *light,
                         pcz_vec3 origin, pcz_vec3 direction, double share) {
    const bool sun = light->kind == PCZ_LIGHT_SUN;
    const bool spot = light->kind == PCZ_LIGHT_SPOT;
    const double reach = light->range > 0 ? lesser(light->range, LONGEST_REACH * picture->metre)
                                          : UNRANGED_REACH * picture->metre;
    zone_lamp made = {.light = handle,
                      .origin = sun ? vec_scale(direction, -1) : origin,
                      .reach = sun ? 0 : reach,
                      .gain = LIGHT_GAIN * brightness(light->strength) * share};
    to_floats(vec_scale(light->color, made.gain), made.color);
    to_floats(direction, made.cone);
    made.cone[3] = spot ? (float)cos(light->outer_angle) : -3;
    made.color[3] = spot ? fmaxf((float)cos(light->inner_angle), made.cone[3] + 1e-4f) : -2;
    return made;
}

/* One for each of the renderer's paths that gets to the zone by a warp. The last plane is the one
 * that it comes in by, so of a beam with many sides it is those that are thinned out. */
static bool add_beams(const frame *picture, pcz_light handle, const pcz_light_desc *light,
                      pcz_zone zone) {
    pcz_renderer *renderer = picture->renderer;
    for (uint32_t i = 0; i < renderer->paths.count; i++) {
        const pcz_light_path *path = &renderer->paths.items[i];
        pcz_plane planes[PCZ_MAX_CORNERS + 1];
        uint32_t count = 0;
        if (!path->warped || path->merged || path->zone.bits != zone.bits ||
            pcz_light_path_planes(renderer->world, handle, i, planes, PCZ_MAX_CORNERS + 1,
                                  &count) != PCZ_OK) {
            continue;
        }
        zone_beam beam = {
            lamp_of(picture, handle, light, path->origin, path->direction, path->share),
            .plane_count = count < MAX_BEAM_PLANES ? count : MAX_BEAM_PLANES};
        for (uint32_t k = 0; k < beam.plane_count; k++) {
            beam.planes[k] =
                planes[k + 1 < beam.plane_count ? k * (count - 1) / (beam.plane_count - 1)
                                                : count - 1];
        }
        if (!array_push(&renderer->allocator, &renderer->beams, beam)) {
            return false;
        }
    }
    return true;
}

static bool add_lamp(const frame *picture, pcz_light handle, zone_light *out) {
    pcz_renderer *renderer = picture->renderer;
    pcz_light_desc light;
    pcz_transform place;
    if (!read_light(renderer->world, handle, &light, &place)) {
        return true;
    }
    const double share = share_in(renderer, handle, out->zone);
    if (share < 0 || !add_beams(picture, handle, &light, out->zone)) {
        return false;
    }
    if (light.kind == PCZ_LIGHT_SUN) {
        return true;
    }
    pcz_zone own = {0};
    pcz_node_home(renderer->world, light.node, &own);
    const bool at_home = own.bits == out->zone.bits;
    out->has_own_lamp |= at_home;
    zone_lamp made =
        lamp_of(picture, handle, &light, place.origin, vec_scale(vec_unit(place.z), -1),
                share * (at_home || frame_has_shadows(picture) ? 1 : SPILL));
    made.at_home = at_home;
    return share == 0 || array_push(&renderer->allocator, &renderer->lamps, made);
}

static bool add_lamps(const frame *picture, zone_light *out) {
    pcz_renderer *renderer = picture->renderer;
    uint32_t count = 0;
    pcz_zone_lights(renderer->world, out->zone, NULL, 0, &count);
    bool done = array_reserve(&renderer->allocator, &renderer->lights, count);
    pcz_zone_lights(renderer->world, out->zone, renderer->lights.items, renderer->lights.capacity,
                    &count);
    out->first_lamp = renderer->lamps.count;
    out->first_beam = renderer->beams.count;
    for (uint32_t i = 0; done && i < count; i++) {
        done = add_lamp(picture, renderer->lights.items[i], out);
    }
    out->lamp_count = renderer->lamps.count - out->first_lamp;
    out->beam_count = renderer->beams.count - out->first_beam;
    return done;
}

const zone_light *lighting_of_zone(const frame *picture, pcz_zone zone) {
    pcz_renderer *renderer = picture->renderer;
    if (!array_fit_zeroed(&renderer->allocator, &renderer->zone_lights, PCZ_SLOT(zone) + 1)) {
        return NULL;
    }
    zone_light *known = &renderer->zone_lights.items[PCZ_SLOT(zone)];
    if (known->found_in == renderer->picture_count && known->zone.bits == zone.bits) {
        return known;
    }
    pcz_zone_desc desc = {0};
    pcz_zone_get(renderer->world, zone, &desc);
    *known = (zone_light){.zone = zone,
                          .found_in = renderer->picture_count,
                          .air = desc.air,
                          .outdoors = desc.flags & PCZ_ZONE_SKY};
    known->sunshine = known->outdoors ? 1 : share_in(renderer, picture->sun.light, zone);
    return known->sunshine >= 0 && add_lamps(picture, known) ? known : NULL;
}
