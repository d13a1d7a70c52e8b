/* Names on a plan. One that has no room is left off; its shape still names it under the pointer. */
#include "check/level/plan.h"
#include "check/level/words.h"

#include <string.h>

#define LARGEST_ROOM_LABEL 16.0
#define SMALLEST_LABEL 9.0
#define LONGEST_PORTAL_LABEL 80.0 /* pixels */

static bool claim_space(plan *map, page_point middle, page_point half_size) {
    if (map->label_count == MAX_LABELS || middle.x < half_size.x || middle.y < half_size.y ||
        middle.x + half_size.x > map->page.size.x || middle.y + half_size.y > map->page.size.y) {
        return false;
    }
    for (uint32_t i = 0; i < map->label_count; i++) {
        const struct label_box *taken = &map->labels[i];
        if (fabs(taken->middle.x - middle.x) < taken->half_size.x + half_size.x &&
            fabs(taken->middle.y - middle.y) < taken->half_size.y + half_size.y) {
            return false;
        }
    }
    map->labels[map->label_count++] = (struct label_box){middle, half_size};
    return true;
}

typedef struct widest_piece {
    page_point middle;
    double width, roominess;
} widest_piece;

static void note_piece(void *user, const page_polygon *piece) {
    widest_piece *best = user;
    page_point low = piece->points[0], high = low, sum = {0};
    for (uint32_t i = 0; i < piece->count; i++) {
        const page_point at = piece->points[i];
        low = (page_point){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (page_point){fmax(high.x, at.x), fmax(high.y, at.y)};
        sum = (page_point){sum.x + at.x, sum.y + at.y};
    }
    const double roominess = fmin(high.x - low.x, 2 * (high.y - low.y));
    if (roominess > best->roominess) {
        const page_point middle = {sum.x / piece->count, sum.y / piece->count};
        *best = (widest_piece){middle, high.x - low.x, roominess};
    }
}

/* A placed building's name goes on a line above its room's. */
static void label_room(plan *map, const room_entry *room) {
    widest_piece spot = {0};
    section_of_room(&map->all, &map->page, room, map->desc->height, note_piece, &spot);
    words name = zone_words(map->all.world, room->zone);
    char *slash = strrchr(name.text, '/');
    const char *lines[] = {name.text, slash ? slash + 1 : ""};
    if (slash) {
        slash[0] = '\0';
    }
    const double width = fmax(svg_label_width(lines[0]), svg_label_width(lines[1]));
    const double size =
        fmax(SMALLEST_LABEL + 1, fmin(LARGEST_ROOM_LABEL, 0.8 * spot.width / width));
    const double rise = slash ? 0.6 * size : 0;
    if (spot.roominess > 0 &&
        claim_space(map, spot.middle, (page_point){size * width / 2, 0.6 * size + rise})) {
        svg_label(map->out, "room", (page_point){spot.middle.x, spot.middle.y - rise}, size,
                  lines[0]);
        if (slash) {
            svg_label(map->out, "room", (page_point){spot.middle.x, spot.middle.y + rise}, size,
                      lines[1]);
        }
    }
}

static void label_portal(plan *map, pcz_portal side, const pcz_portal_place *placement) {
    const words name = portal_words(map->all.world, side);
    const page_point half_size = {SMALLEST_LABEL * svg_label_width(name.text) / 2,
                                  0.6 * SMALLEST_LABEL};
    const page_point middle = sheet_point(&map->page, placement->center);
    const bool runs_across = fabs(vec_dot(placement->plane.normal, map->page.right)) < 0.7;
    for (int way = -1; way <= 1 && 2 * half_size.x < LONGEST_PORTAL_LABEL; way += 2) {
        const page_point at = runs_across
                                  ? (page_point){middle.x, middle.y + way * (half_size.y + 4)}
                                  : (page_point){middle.x - way * (half_size.x + 4), middle.y};
        if (claim_space(map, at, half_size)) {
            svg_label(map->out, "door", at, SMALLEST_LABEL, name.text);
            return;
        }
    }
}

void plan_draw_labels(plan *map) {
    for (uint32_t i = 0; i < map->rooms.count; i++) {
        label_room(map, map->rooms.items[i]);
    }
    for (uint32_t i = 0; i < map->all.sides.count; i++) {
        pcz_portal_info info;
        pcz_portal_place placement;
        if (plan_shows_portal(map, map->all.sides.items[i], &info, &placement)) {
            label_portal(map, map->all.sides.items[i], &placement);
        }
    }
}
