/* Zones' own surfaces on a plan: a wall where the cut meets one, and contours below that. */
#include "base/message.h"
#include "check/level/plan.h"
#include "check/level/words.h"
#include "geom/affine.h"

enum { CONTOURS = 4 };

#define PIXEL_ERROR 1.0

typedef struct surface_pen {
    plan *map;
    const room_entry *room;
    ARRAY(pcz_chunk) chunks;
    ARRAY(float) positions;
    id_array indices;
} surface_pen;

/* The view's chunks are at other levels of detail, so the two are matched by where they are. */
static bool is_culled(const plan *map, const pcz_chunk *chunk) {
    const pcz_box inner =
        box_around(box_center(&chunk->bounds), vec_scale(box_half_size(&chunk->bounds), 0.99));
    for (uint32_t i = 0; map->chunks && i < map->chunks->count; i++) {
        const pcz_chunk *seen = &map->chunks->chunks[i];
        if (seen->zone.bits == chunk->zone.bits && box_meets(&seen->bounds, &inner)) {
            return false;
        }
    }
    return map->chunks != NULL;
}

static void cut_chunk(const surface_pen *pen, const pcz_chunk *chunk, double height,
                      const char *style) {
    const plan *map = pen->map;
    const height_range heights = heights_of(&map->all, chunk->bounds);
    if (height < heights.low || height > heights.high) {
        return;
    }
    fprintf(map->out, "<path class=\"%s%s\" d=\"", style, is_culled(map, chunk) ? " culled" : "");
    for (size_t i = 0; i < chunk->triangle_count; i++) {
        pcz_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = pen->indices.items[3 * i + k];
            corners[k] =
                affine_point(&chunk->to_world, vec_of_floats(pen->positions.items + 3 * vertex));
        }
        section_of_triangle(&map->page, corners, height, map->out);
    }
    svg_end_path(map->out, zone_words(map->all.world, chunk->zone).text);
}

static pcz_status draw_chunk(surface_pen *pen, const pcz_chunk *chunk) {
    const inventory *all = &pen->map->all;
    if (!array_reserve(&all->allocator, &pen->positions, 3 * (uint64_t)chunk->vertex_count + 1) ||
        !array_reserve(&all->allocator, &pen->indices, 3 * (uint64_t)chunk->triangle_count + 1)) {
        return PCZ_ERROR_MEMORY;
    }
    TRY(pcz_chunk_mesh(all->world, chunk, pen->positions.items, NULL, pen->indices.items));
    const height_range whole = heights_of(all, pen->room->surface);
    const double cut = pen->map->desc->height, top = lesser(cut, whole.high);
    for (int i = 1; i <= CONTOURS && top > whole.low; i++) {
        cut_chunk(pen, chunk, whole.low + (top - whole.low) * i / (CONTOURS + 1), "contour");
    }
    cut_chunk(pen, chunk, cut, "wall");
    return PCZ_OK;
}

static pcz_status draw_surface(surface_pen *pen) {
    const inventory *all = &pen->map->all;
    const sheet *page = &pen->map->page;
    const pcz_vec3 far_corner =
        vec_along(vec_along(page->corner, page->right, page->size.x / page->scale), page->down,
                  page->size.y / page->scale);
    const pcz_box shown = box_between(vec_along(page->corner, page->up, -PCZ_MAX_COORDINATE),
                                      vec_along(far_corner, page->up, pen->map->desc->height));
    const double error = lesser(PIXEL_ERROR / page->scale, PCZ_MAX_COORDINATE);
    uint32_t count = 0;
    TRY(pcz_zone_chunks(all->world, pen->room->zone, &shown, error, NULL, 0, &count));
    if (!array_reserve(&all->allocator, &pen->chunks, count)) {
        return PCZ_ERROR_MEMORY;
    }
    TRY(pcz_zone_chunks(all->world, pen->room->zone, &shown, error, pen->chunks.items, count,
                        &(uint32_t){0}));
    for (uint32_t i = 0; i < count; i++) {
        TRY(draw_chunk(pen, &pen->chunks.items[i]));
    }
    return PCZ_OK;
}

pcz_status plan_draw_surfaces(plan *map) {
    surface_pen pen = {.map = map};
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; status == PCZ_OK && i < map->all.rooms.count; i++) {
        pen.room = &map->all.rooms.items[i];
        status = box_is_empty(&pen.room->surface) ? PCZ_OK : draw_surface(&pen);
    }
    array_release(&map->all.allocator, &pen.chunks);
    array_release(&map->all.allocator, &pen.positions);
    array_release(&map->all.allocator, &pen.indices);
    return status;
}
