#include "cli/census.h"

#include "base/box.h"
#include "cli/command.h"
#include "cli/terminal.h"

#include <stdlib.h>

/* Returns whether the default zone is home to any. */
static bool count_objects(const session *open, const census_visitor *visitor, const pcz_node *nodes,
                          uint32_t count, census *out) {
    bool any_in_default = false;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(open->level, nodes[i]);
        pcz_node_desc desc = {0};
        pcz_node_get(open->world, nodes[i], &desc);
        if (!mesh && (box_is_zero(desc.bounds) || desc.mask == 0)) {
            continue;
        }
        pcz_zone home = {0};
        pcz_node_home(open->world, nodes[i], &home);
        any_in_default |= home.bits == pcz_world_default_zone(open->world).bits;
        out->objects++;
        out->triangles += mesh ? mesh->triangle_count : 0;
        if (visitor->object) {
            visitor->object(open, nodes[i], visitor->user);
        }
    }
    return any_in_default;
}

static void count_portals(const session *open, const census_visitor *visitor,
                          const pcz_portal *sides, uint32_t count, census *out) {
    for (uint32_t i = 0; i < count; i++) {
        pcz_portal_info info = {0};
        pcz_portal_get(open->world, sides[i], &info);
        if (info.desc.flags & PCZ_PORTAL_ANTI) {
            out->occluders++;
        } else if (info.is_first || !info.other_side.bits) {
            out->portals++;
            out->shut_portals += info.openness == 0;
            if (visitor->portal) {
                visitor->portal(open, sides[i], visitor->user);
            }
        }
    }
}

static bool add_surface_triangles(const session *open, pcz_zone zone, uint64_t *sum) {
    uint32_t count = 0;
    pcz_zone_chunks(open->world, zone, NULL, 0, NULL, 0, &count);
    pcz_chunk *chunks = calloc((size_t)count + 1, sizeof *chunks);
    if (!chunks) {
        return false;
    }
    pcz_zone_chunks(open->world, zone, NULL, 0, chunks, count, &(uint32_t){0});
    for (uint32_t i = 0; i < count; i++) {
        *sum += chunks[i].triangle_count;
    }
    free(chunks);
    return true;
}

/* False if memory ran out. */
static bool count_zones(const session *open, const census_visitor *visitor, const pcz_zone *zones,
                        uint32_t count, bool default_has_objects, census *out) {
    const pcz_zone outside = pcz_world_default_zone(open->world);
    uint32_t portals = 0;
    pcz_zone_portals(open->world, outside, NULL, 0, &portals);
    for (uint32_t i = 0; i < count; i++) {
        pcz_box ground;
        const bool has_ground = pcz_zone_geometry_bounds(open->world, zones[i], &ground) == PCZ_OK;
        if (has_ground && !add_surface_triangles(open, zones[i], &out->surface_triangles)) {
            return false;
        }
        if (zones[i].bits != outside.bits || default_has_objects || portals > 0 || has_ground) {
            out->zones++;
            if (visitor->zone) {
                visitor->zone(open, zones[i], visitor->user);
            }
        }
    }
    return true;
}

int census_take(const session *open, const census_visitor *visitor, census *out) {
    const pcz_world *world = open->world;
    const census_visitor nobody = {0};
    visitor = visitor ? visitor : &nobody;
    *out = (census){.lights = pcz_world_lights(world, NULL, 0)};
    const uint32_t node_count = pcz_world_nodes(world, NULL, 0);
    const uint32_t side_count = pcz_world_portals(world, NULL, 0);
    const uint32_t zone_count = pcz_world_zones(world, NULL, 0);
    pcz_node *nodes = calloc(node_count + 1, sizeof *nodes);
    pcz_portal *sides = calloc(side_count + 1, sizeof *sides);
    pcz_zone *zones = calloc(zone_count + 1, sizeof *zones);
    pcz_light *lights = calloc(out->lights + 1, sizeof *lights);
    bool enough = nodes && sides && zones && lights;
    if (enough) {
        pcz_world_nodes(world, nodes, node_count);
        pcz_world_portals(world, sides, side_count);
        pcz_world_zones(world, zones, zone_count);
        pcz_world_lights(world, lights, out->lights);
        const bool any_in_default = count_objects(open, visitor, nodes, node_count, out);
        count_portals(open, visitor, sides, side_count, out);
        enough = count_zones(open, visitor, zones, zone_count, any_in_default, out);
        for (uint32_t i = 0; visitor->light && i < out->lights; i++) {
            visitor->light(open, lights[i], visitor->user);
        }
    }
    free(nodes);
    free(sides);
    free(zones);
    free(lights);
    return enough ? EXIT_DONE : fail("out of memory");
}
