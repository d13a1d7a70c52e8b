#include "check/level/leaks.h"

#include "geom/polygon.h"

#include <pcz/level_zoning.h>

#define RING_PIXELS 9.0 /* round a leak that would be too small to see */

/* Its first edge is along one side of the rectangle round it, if it is one. */
static void measure(const pcz_found_portal *leak, double *width, double *height) {
    const pcz_vec3 normal = vec_unit(polygon_area_normal(leak->corners, leak->corner_count));
    const pcz_vec3 along = vec_unit(vec_sub(leak->corners[1], leak->corners[0]));
    const interval a = points_interval(leak->corners, leak->corner_count, &(pcz_plane){along, 0});
    const interval b = points_interval(leak->corners, leak->corner_count,
                                       &(pcz_plane){vec_cross(normal, along), 0});
    *width = lesser(a.to - a.from, b.to - b.from);
    *height = greater(a.to - a.from, b.to - b.from);
}

static pcz_status report(const inventory *all, const pcz_zoning *found,
                         const pcz_found_portal *leak, pcz_faults *faults) {
    const bool from_outdoors = leak->zone == 0;
    const words own =
        zone_words(all->world, found->zones[from_outdoors ? leak->target : leak->zone].kept);
    const words other = zone_words(all->world, found->zones[from_outdoors ? 0 : leak->target].kept);
    double width = 0, height = 0;
    measure(leak, &width, &height);
    const double scale = 10 * found->metre;
    return faults_add(faults, PCZ_LOG_ERROR, "leak", own.text,
                      "no portal covers an opening of %s by %s at %s, between '%s' and '%s', so "
                      "what lies beyond it vanishes. Add a portal or close the hole, or let `pcz "
                      "find-zones` add one",
                      number_words(width, scale).text, number_words(height, scale).text,
                      point_words(polygon_center(leak->corners, leak->corner_count), scale).text,
                      own.text, other.text);
}

static bool is_undrawn_wall(const pcz_zoning *found, const pcz_found_portal *leak) {
    return found->outdoors_is_solid && (leak->zone == 0 || leak->target == 0);
}

/* The map's own engine hides as much, and one sky may have many faces. So this warns just once. */
static pcz_status report_undrawn_walls(const inventory *all, const pcz_zoning *found,
                                       pcz_faults *faults) {
    const pcz_found_portal *largest = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->portal_count; i++) {
        const pcz_found_portal *leak = &found->portals[i];
        if (is_undrawn_wall(found, leak)) {
            largest = count++ == 0 || leak->open_area > largest->open_area ? leak : largest;
        }
    }
    if (!largest) {
        return PCZ_OK;
    }
    double width = 0, height = 0;
    measure(largest, &width, &height);
    const double scale = 10 * found->metre;
    const uint32_t room = largest->zone ? largest->zone : largest->target;
    return faults_add(
        faults, PCZ_LOG_WARNING, "undrawn-wall",
        zone_words(all->world, found->zones[room].kept).text,
        "no face is drawn in %s by %s of its wall at %s, and what shows through there is culled. "
        "The level has %u such gap%s. Draw the faces, or let `pcz find-zones` add portals",
        number_words(width, scale).text, number_words(height, scale).text,
        point_words(polygon_center(largest->corners, largest->corner_count), scale).text, count,
        count == 1 ? "" : "s");
}

pcz_status check_leaks(const inventory *all, pcz_faults *faults) {
    pcz_zoning *found = NULL;
    pcz_error error;
    pcz_status status = pcz_level_find_leaks(all->level, NULL, &found, &error);
    if (status != PCZ_OK && status != PCZ_ERROR_MEMORY) {
        return faults_add(faults, PCZ_LOG_WARNING, "leaks-unchecked", "level",
                          "leaks were not looked for: %s", error.message);
    }
    for (uint32_t i = 0; status == PCZ_OK && i < found->portal_count; i++) {
        const pcz_found_portal *leak = &found->portals[i];
        status = is_undrawn_wall(found, leak) ? PCZ_OK : report(all, found, leak, faults);
    }
    status = status == PCZ_OK ? report_undrawn_walls(all, found, faults) : status;
    pcz_zoning_destroy(found);
    return status;
}

static void draw_leak(const plan *map, const pcz_zoning *found, const pcz_found_portal *leak) {
    pcz_portal_place place = {.corner_count = leak->corner_count};
    memcpy(place.corners, leak->corners, leak->corner_count * sizeof *leak->corners);
    const height_range heights =
        heights_of(&map->all, points_bounds(place.corners, place.corner_count));
    /* A hole anywhere from the floor to the ceiling is marked. */
    const double slack = (map->storey.high - map->storey.low) / 2;
    if (heights.low > map->storey.high + slack || heights.high < map->storey.low - slack) {
        return;
    }
    const page_polygon shape = section_of_portal(&map->page, &place);
    const page_point at =
        sheet_point(&map->page, polygon_center(place.corners, place.corner_count));
    page_point ring[12];
    for (int i = 0; i < 12; i++) {
        ring[i] = (page_point){at.x + RING_PIXELS * cos(i * PI / 6),
                               at.y + RING_PIXELS * sin(i * PI / 6)};
    }
    fputs("<path class=\"portal leak\" d=\"", map->out);
    svg_loop(map->out, shape.points, shape.count);
    svg_loop(map->out, ring, 12);
    pcz_error title;
    message_set(&title, "leak between %s and %s",
                zone_words(map->all.world, found->zones[leak->zone].kept).text,
                zone_words(map->all.world, found->zones[leak->target].kept).text);
    svg_end_path(map->out, title.message);
}

pcz_status plan_draw_leaks(plan *map) {
    pcz_zoning *found = NULL;
    const pcz_status status = pcz_level_find_leaks(map->all.level, NULL, &found, NULL);
    for (uint32_t i = 0; found && i < found->portal_count; i++) {
        draw_leak(map, found, &found->portals[i]);
    }
    pcz_zoning_destroy(found);
    return status == PCZ_ERROR_MEMORY ? status : PCZ_OK;
}
