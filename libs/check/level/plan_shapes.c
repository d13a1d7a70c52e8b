#include "check/level/plan.h"
#include "check/level/words.h"

#include <stdlib.h>

enum { ROOM_COLORS = 6 };

#define ARROW_PIXELS 16.0
#define FURNITURE_DROP 0.6 /* of the way from the cut down to the bottom of the storey */

static void write_piece(void *out, const page_polygon *piece) {
    svg_loop(out, piece->points, piece->count);
}

static bool is_seen(const pcz_visible *visible, pcz_zone zone) {
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        if (visible->zones[i].zone.bits == zone.bits) {
            return true;
        }
    }
    return false;
}

static void draw_beams(const plan *map, pcz_zone zone) {
    for (uint32_t i = 0; map->visible && i < map->visible->beam_count; i++) {
        const pcz_beam *beam = &map->visible->beams[i];
        if (beam->zone.bits != zone.bits) {
            continue;
        }
        const page_polygon shape = section_of_beam(&map->page, beam, map->storey);
        if (shape.count >= 3) {
            fputs("<path class=\"beam\" d=\"", map->out);
            svg_loop(map->out, shape.points, shape.count);
            svg_end_path(map->out, beam->portal.bits
                                       ? portal_words(map->all.world, beam->portal).text
                                       : "the camera's view");
        }
    }
}

static void count_piece(void *count, const page_polygon *piece) {
    (void)piece;
    ++*(uint32_t *)count;
}

static void draw_room(const plan *map, uint32_t index) {
    const room_entry *room = map->rooms.items[index];
    const double height = map->desc->height;
    uint32_t pieces = 0;
    section_of_room(&map->all, &map->page, room, height, count_piece, &pieces);
    if (pieces == 0) {
        return;
    }
    const bool seen = map->visible && is_seen(map->visible, room->zone);
    if (map->visible) {
        fprintf(map->out, "<path class=\"zone %s\" d=\"", seen ? "seen" : "unseen");
    } else {
        fprintf(map->out, "<path class=\"zone tint%u\" d=\"", index % ROOM_COLORS);
    }
    section_of_room(&map->all, &map->page, room, height, write_piece, map->out);
    svg_end_path(map->out, zone_words(map->all.world, room->zone).text);
    if (seen) {
        fprintf(map->out, "<clipPath id=\"zone%u\"><path d=\"", index);
        section_of_room(&map->all, &map->page, room, height, write_piece, map->out);
        fprintf(map->out, "\"/></clipPath>\n<g clip-path=\"url(#zone%u)\">\n", index);
        draw_beams(map, room->zone);
        fputs("</g>\n", map->out);
    }
}

/* The outdoors has no outline, so its beams go first and the rooms cover them. */
void plan_draw_rooms(plan *map) {
    fputs("<g class=\"outdoors\">\n", map->out);
    draw_beams(map, pcz_world_default_zone(map->all.world));
    fputs("</g>\n", map->out);
    for (uint32_t i = 0; i < map->rooms.count; i++) {
        draw_room(map, i);
    }
}

int by_node_handle(const void *first, const void *second) {
    const pcz_object *a = first, *b = second;
    return (a->node.bits > b->node.bits) - (a->node.bits < b->node.bits);
}

static bool is_culled(const plan *map, pcz_node node) {
    return map->visible && !bsearch(&(pcz_object){.node = node}, map->seen.items, map->seen.count,
                                    sizeof(pcz_object), by_node_handle);
}

/* What the cut passes over, such as furniture, is cut lower down and drawn finer. */
static void draw_object(const plan *map, const object_entry *item) {
    const height_range heights = heights_of(&map->all, item->bounds);
    const double cut = map->desc->height;
    const bool tall = heights.high > cut;
    const double at = tall ? cut : cut - FURNITURE_DROP * (cut - map->storey.low);
    if (heights.low > at || heights.high <= at) {
        return;
    }
    fprintf(map->out, "<path class=\"%s%s\" d=\"", tall ? "wall" : "low",
            is_culled(map, item->node) ? " culled" : "");
    section_of_object(&map->all, &map->page, item, at, map->out);
    svg_end_path(map->out, node_words(map->all.level, item->node).text);
}

void plan_draw_objects(plan *map) {
    for (uint32_t i = 0; i < map->all.objects.count; i++) {
        draw_object(map, &map->all.objects.items[i]);
    }
}

bool plan_shows_portal(const plan *map, pcz_portal side, pcz_portal_info *info,
                       pcz_portal_place *placement) {
    if (pcz_portal_get(map->all.world, side, info) != PCZ_OK ||
        pcz_portal_world_place(map->all.world, side, placement) != PCZ_OK ||
        (info->other_side.bits && !info->is_first)) {
        return false;
    }
    const height_range heights = heights_of(&map->all, placement->bounds);
    /* A hatch in the floor or the ceiling is shown, but not the windows of the next storey. */
    const double reach = map->storey.high - map->storey.low;
    const double slack = heights.high - heights.low < reach / 8 ? reach / 4 : 0;
    return heights.low <= map->storey.high + slack && heights.high >= map->storey.low - slack;
}

#define MOST_LEAN 0.25 /* the sine of the angle up to which a portal is a door, not a hatch */

static const char *portal_style(const pcz_portal_info *info) {
    if (info->desc.flags & PCZ_PORTAL_ANTI) {
        return "occluder";
    }
    if (!info->desc.target.bits) {
        return "unlinked";
    }
    return info->openness > 0 && !(info->desc.blocks & PCZ_CHANNEL_SIGHT) ? "open" : "shut";
}

void plan_draw_portals(plan *map) {
    for (uint32_t i = 0; i < map->all.sides.count; i++) {
        pcz_portal_info info;
        pcz_portal_place placement;
        if (plan_shows_portal(map, map->all.sides.items[i], &info, &placement)) {
            const page_polygon shape = section_of_portal(&map->page, &placement);
            const pcz_vec3 up = vec_cross(map->page.right, map->page.down);
            const bool is_upright = placement.kind == PCZ_SHAPE_POLYGON &&
                                    fabs(vec_dot(placement.plane.normal, up)) < MOST_LEAN;
            fprintf(map->out, "<path class=\"portal %s%s\" d=\"", portal_style(&info),
                    shape.count > 2 && !is_upright ? " hatch" : "");
            svg_loop(map->out, shape.points, shape.count);
            svg_end_path(map->out, portal_words(map->all.world, map->all.sides.items[i]).text);
        }
    }
}

void plan_draw_camera(plan *map) {
    const page_point eye = sheet_point(&map->page, map->gaze.origin);
    const double angle = atan2(vec_dot(map->gaze.direction, map->page.down),
                               vec_dot(map->gaze.direction, map->page.right));
    const page_point arrow[] = {{1, 0}, {-0.5, 0.5}, {-0.2, 0}, {-0.5, -0.5}};
    page_point placed[4];
    for (int i = 0; i < 4; i++) {
        placed[i].x = eye.x + ARROW_PIXELS * (arrow[i].x * cos(angle) - arrow[i].y * sin(angle));
        placed[i].y = eye.y + ARROW_PIXELS * (arrow[i].x * sin(angle) + arrow[i].y * cos(angle));
    }
    fputs("<path class=\"camera\" d=\"", map->out);
    svg_loop(map->out, placed, 4);
    svg_end_path(map->out, "camera");
    map->labels[map->label_count++] = (struct label_box){eye, {ARROW_PIXELS, ARROW_PIXELS}};
}
