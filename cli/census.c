#include "cli/census.h"

#include "cli/command.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

/* Returns whether the default zone is home to any. */
static bool count_objects(const session *open, const census_visitor *visitor, const pcz_node *nodes,
                          uint32_t count, census *out) {
    bool any_in_default = false;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_mesh *mesh = pcz_level_mesh(open->level, nodes[i]);
        if (!mesh) {
            continue;
        }
        pcz_zone home = {0};
        pcz_node_home(open->world, nodes[i], &home);
        any_in_default |= home.bits == pcz_world_default_zone(open->world).bits;
        out->objects++;
        out->triangles += mesh->triangle_count;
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

/* Two for each cell that is not a hole, going by the options of the terrain type. */
static uint64_t terrain_triangles(const session *open, pcz_zone zone) {
    pcz_zone_desc desc = {0};
    pcz_zone_get(open->world, zone, &desc);
    int64_t columns = 1, rows = 1, holes = 0;
    for (uint32_t i = 0; i < desc.option_count; i++) {
        const pcz_option *each = &desc.options[i];
        columns = strcmp(each->name, "columns") == 0 ? each->integer : columns;
        rows = strcmp(each->name, "rows") == 0 ? each->integer : rows;
        const uint64_t cell_count = strcmp(each->name, "holes") == 0 ? each->byte_count : 0;
        for (uint64_t cell = 0; cell < cell_count; cell++) {
            holes += ((const uint8_t *)each->bytes)[cell] != 0;
        }
    }
    const int64_t cells = (columns - 1) * (rows - 1) - holes;
    return cells > 0 ? 2 * (uint64_t)cells : 0;
}

static void count_zones(const session *open, const census_visitor *visitor, const pcz_zone *zones,
                        uint32_t count, bool default_has_objects, census *out) {
    const pcz_zone outside = pcz_world_default_zone(open->world);
    uint32_t portals = 0;
    pcz_zone_portals(open->world, outside, NULL, 0, &portals);
    for (uint32_t i = 0; i < count; i++) {
        pcz_box ground;
        const bool has_ground = pcz_zone_geometry_bounds(open->world, zones[i], &ground) == PCZ_OK;
        out->terrain_triangles += has_ground ? terrain_triangles(open, zones[i]) : 0;
        if (zones[i].bits != outside.bits || default_has_objects || portals > 0 || has_ground) {
            out->zones++;
            if (visitor->zone) {
                visitor->zone(open, zones[i], visitor->user);
            }
        }
    }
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
    const bool enough = nodes && sides && zones && lights;
    if (enough) {
        pcz_world_nodes(world, nodes, node_count);
        pcz_world_portals(world, sides, side_count);
        pcz_world_zones(world, zones, zone_count);
        pcz_world_lights(world, lights, out->lights);
        const bool any_in_default = count_objects(open, visitor, nodes, node_count, out);
        count_portals(open, visitor, sides, side_count, out);
        count_zones(open, visitor, zones, zone_count, any_in_default, out);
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
