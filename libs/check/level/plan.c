/* Fits a level to a page, and writes the page round the plan's layers. */
#include "check/level/plan.h"

#include "base/whole_file.h"
#include "check/level/leaks.h"
#include "check/level/words.h"

#include <stdlib.h>

/* In pixels. */
#define LONGEST_SIDE 1120.0
#define LEAST_WIDTH 760.0
#define MARGIN 40.0
#define HEADER 44.0
#define FOOTER 40.0

#define STOREY_REACH 0.35 /* of a usual room's height, above and below the cut */

static const char style[] =
    "text{font-family:'DejaVu Sans',Verdana,sans-serif;fill:#22272e}\n"
    "path{stroke-linejoin:round}\n"
    ".room,.door{text-anchor:middle;paint-order:stroke;stroke:#fff;stroke-width:2.5px;"
    "stroke-opacity:.7;stroke-linejoin:round}\n"
    ".door{fill:#0b6b38}.title{font-weight:bold}\n"
    ".tint0{fill:#fde3b8}.tint1{fill:#cfe5f7}.tint2{fill:#d9edc8}\n"
    ".tint3{fill:#f7d4d4}.tint4{fill:#e3d9f5}.tint5{fill:#cdeee8}\n"
    ".seen{fill:#fff1cc}.unseen{fill:#dfe3e9}\n"
    ".beam{fill:#ffb81f;fill-opacity:.4;stroke:#e08a00;stroke-width:.7}\n"
    ".outdoors .beam{fill-opacity:.16}\n"
    ".wall,.low{fill:none;stroke:#22272e;stroke-linecap:round;stroke-width:1.4}\n"
    ".low{stroke-width:.8}.culled{stroke:#98a1ae}\n"
    ".contour{fill:none;stroke:#8a7350;stroke-width:.6}.contour.culled{stroke:#cfc6b8}\n"
    ".portal{fill:none;stroke-width:4}.hatch{stroke-width:2;stroke-dasharray:5 3}\n"
    ".open{stroke:#14a35a}.shut{stroke:#e0342b}.unlinked{stroke:#d428d4}.occluder{stroke:#7a4b12}\n"
    ".leak{stroke:#ff6a00;stroke-width:3}\n"
    ".camera{fill:#1f5fe0;stroke:#fff;stroke-width:1.5}\n";

static int winner_last(const void *first, const void *second) {
    const room_entry *a = *(const room_entry *const *)first,
                     *b = *(const room_entry *const *)second;
    if (a->desc.priority != b->desc.priority) {
        return a->desc.priority < b->desc.priority ? -1 : 1;
    }
    const float size_a = (float)box_diagonal(a->bounds), size_b = (float)box_diagonal(b->bounds);
    return size_a != size_b ? (size_a < size_b) - (size_a > size_b) : (a > b) - (a < b);
}

/* Gives the box that the page must show. */
static pcz_status choose_rooms(plan *map, pcz_box *shown) {
    const inventory *all = &map->all;
    if (!array_reserve(&all->allocator, &map->rooms, all->rooms.count)) {
        return PCZ_ERROR_MEMORY;
    }
    pcz_box whole = *shown = box_nothing();
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        const room_entry *room = &all->rooms.items[i];
        const height_range heights = heights_of(all, room->bounds);
        whole = room_shapes_plan(all, room) ? box_union(whole, room->bounds) : whole;
        if (!room_is_outdoors(all, room) && heights.low <= map->desc->height &&
            map->desc->height <= heights.high) {
            array_put(&map->rooms, room);
            *shown = box_union(*shown, room->bounds);
        }
    }
    qsort(map->rooms.items, map->rooms.count, sizeof *map->rooms.items, winner_last);
    if (map->rooms.count == 0) {
        *shown = box_thickness(whole) >= 0 ? whole : (pcz_box){{-1, -1, -1}, {1, 1, 1}};
    }
    return PCZ_OK;
}

static sheet fit_page(pcz_vec3 up, pcz_box shown) {
    sheet page = {.right = {1, 0, 0}, .up = up};
    page.down = vec_cross(page.right, up);
    const pcz_vec3 size = vec_sub(shown.max, shown.min);
    const page_point extent = {size.x, fabs(vec_dot(size, page.down))};
    page.scale = LONGEST_SIDE / fmax(fmax(extent.x, extent.y), 1e-9);
    page.size.x = round(fmax(extent.x * page.scale + 2 * MARGIN, LEAST_WIDTH));
    page.size.y = round(extent.y * page.scale + 2 * MARGIN);
    pcz_vec3 corner = box_center(&shown);
    corner = vec_along(corner, up, -vec_dot(corner, up));
    corner = vec_along(corner, page.right, -page.size.x / 2 / page.scale);
    page.corner = vec_along(corner, page.down, -page.size.y / 2 / page.scale);
    return page;
}

static pcz_status look(plan *map, pcz_error *error) {
    const inventory *all = &map->all;
    if (pcz_view_create(&all->allocator, &map->view) != PCZ_OK) {
        return FAIL_MEMORY(error);
    }
    const pcz_view_desc desc = {.camera = *map->desc->camera, .flags = PCZ_VIEW_BEAMS};
    const pcz_status status = pcz_view_cull(map->view, all->world, &desc, &map->visible);
    if (status != PCZ_OK) {
        return FAIL(error, status, "%s", pcz_view_error(map->view));
    }
    if (pcz_view_chunks(map->view, all->world, NULL, &map->chunks) != PCZ_OK ||
        pcz_camera_ray(all->world, &desc.camera, 0, 0, &map->gaze) != PCZ_OK ||
        !array_reserve(&all->allocator, &map->seen, map->visible->object_count + 1)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < map->visible->object_count; i++) {
        array_put(&map->seen, map->visible->objects[i]);
    }
    qsort(map->seen.items, map->seen.count, sizeof(pcz_object), by_node_handle);
    return PCZ_OK;
}

static void draw_header(const plan *map) {
    const bool z_up = map->page.up.z > 0;
    pcz_error note;
    message_set(&note, "cut at %c = %s; +X is right, %s", z_up ? 'Z' : 'Y',
                number_words(map->desc->height, 1000 / map->page.scale).text,
                z_up ? "+Y is up" : "+Z is down");
    if (map->visible) {
        message_append(&note, "; the camera sees %u of %u objects", map->visible->object_count,
                       map->all.objects.count);
    }
    svg_label(map->out, "title", (page_point){MARGIN, 18}, 16,
              map->desc->title ? map->desc->title : "");
    svg_label(map->out, "note", (page_point){MARGIN, 36}, 11, note.message);
}

static void draw_footer(const plan *map) {
    static const struct {
        const char *style, *text;
    } keys[] = {{"portal open", "open"},         {"portal shut", "shut"},
                {"portal unlinked", "unlinked"}, {"portal occluder", "occluder"},
                {"portal leak", "leak"},         {"wall", "seen"},
                {"wall culled", "culled"}};
    page_point at = {MARGIN, HEADER + map->page.size.y + FOOTER / 2};
    for (int i = 0; i < (map->visible ? 7 : 5); i++) {
        fprintf(map->out, "<path class=\"key %s\" d=\"", keys[i].style);
        svg_line(map->out, (page_point[]){at, {at.x + 18, at.y}}, 2);
        fputs("\"/>\n", map->out);
        svg_label(map->out, "note", (page_point){at.x + 24, at.y}, 11, keys[i].text);
        at.x += 40 + 11 * svg_label_width(keys[i].text);
    }
    const double decade = pow(10, floor(log10(120 / map->page.scale)));
    const double length = decade * map->page.scale > 60   ? decade
                          : decade * map->page.scale > 24 ? 2 * decade
                                                          : 5 * decade;
    const double right = map->page.size.x - MARGIN - 40, left = right - length * map->page.scale;
    fputs("<path class=\"key wall\" d=\"", map->out);
    svg_line(map->out,
             (page_point[]){{left, at.y - 4}, {left, at.y}, {right, at.y}, {right, at.y - 4}}, 4);
    fputs("\"/>\n", map->out);
    svg_label(map->out, "note", (page_point){right + 6, at.y}, 11,
              number_words(length, length).text);
}

static pcz_status write_page(FILE *out, void *user, pcz_error *error) {
    plan *map = user;
    map->out = out;
    const int width = (int)map->page.size.x, height = (int)map->page.size.y;
    const int full_height = height + (int)(HEADER + FOOTER);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\">\n<style>\n%s</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<svg y=\"%d\" width=\"%d\" height=\"%d\">\n",
            width, full_height, width, full_height, style, (int)HEADER, width, height);
    plan_draw_rooms(map);
    const pcz_status status = plan_draw_surfaces(map);
    if (status != PCZ_OK) {
        return FAIL(error, status, "a zone's surface cannot be drawn: %s", pcz_status_text(status));
    }
    plan_draw_objects(map);
    plan_draw_portals(map);
    TRY(plan_draw_leaks(map) == PCZ_OK ? PCZ_OK : FAIL_MEMORY(error));
    if (map->visible) {
        plan_draw_camera(map);
    }
    plan_draw_labels(map);
    fputs("</svg>\n", out);
    draw_header(map);
    draw_footer(map);
    fputs("</svg>\n", out);
    return PCZ_OK;
}

static pcz_status make_plan(plan *map, const pcz_level *level, const char *path, pcz_error *error) {
    TRY(inventory_take(level, &map->all, error));
    pcz_box shown;
    if (choose_rooms(map, &shown) != PCZ_OK) {
        return FAIL_MEMORY(error);
    }
    if (map->desc->camera) {
        TRY(look(map, error));
        shown = box_with_point(shown, map->gaze.origin);
    }
    const double reach = STOREY_REACH * usual_height(&map->all);
    map->storey = (height_range){map->desc->height - reach, map->desc->height + reach};
    map->page = fit_page(pcz_level_up(level), shown);
    return whole_file_write(path, write_page, map, error);
}

pcz_status pcz_level_map(const pcz_level *level, const pcz_map_desc *desc, const char *path,
                         pcz_error *error) {
    if (!level || !desc || !path || !RESERVED_IS_ZERO(desc)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an argument is null, or a reserved field is set");
    }
    if (!(fabs(desc->height) <= PCZ_MAX_COORDINATE)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the height of the cut is not finite, or too large");
    }
    if (pcz_level_uses_file(level, path)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%s is one of the level's own files", path);
    }
    plan map = {.desc = desc};
    const pcz_status status = make_plan(&map, level, path, error);
    pcz_view_destroy(map.view);
    array_release(&map.all.allocator, &map.seen);
    array_release(&map.all.allocator, &map.rooms);
    inventory_release(&map.all);
    return status;
}
