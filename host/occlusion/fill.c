/* Filling a sheet: the depths of its faces, then the layers within its contours. */
#include "occlusion/brush.h"

/* More layers than any sheet has. */
#define MANY_LAYERS 65536.0f

/* What evaluating a plane in floats can lose, as a share of its terms. */
#define DEPTH_SLACK 1e-6

/* In pixels. A face that is larger both ways is deepened strip by strip, not by its box. */
#define LARGE_FACE 24.0f

enum { MOST_STRIPS = CANVAS_COLUMNS / (TILE + 1) };

/* Of the far side of a face's slab. */
static face_depth depth_of_face(const brush *tool, uint16_t index) {
    const stroke *drawn = tool->stroke;
    const blocker_face *face = &drawn->cluster->faces[index];
    const bool parallel = tool->buffer->parallel;
    const double level =
        tool->facing[index] > 0 ? face->back - drawn->error : face->front + drawn->error;
    const pcz_plane plane =
        affine_plane_back(&tool->from_camera, (pcz_plane){vec_of_floats(face->normal), -level});
    const double scale = parallel ? 1 / plane.normal.z : -1 / plane.offset;
    const double per_x = plane.normal.x * scale;
    const double per_y = plane.normal.y * scale;
    const double at_origin = (parallel ? plane.offset : plane.normal.z) * scale;
    const double steepness = fabs(per_x) + fabs(per_y);
    const double terms = steepness * (tool->buffer->width + tool->buffer->height) + fabs(at_origin);

    const double reach = (face->reach + drawn->error) * tool->depth_scale;
    const double corner = tool->faces[index].farthest;
    const double limit = parallel ? corner - reach : corner / (1 + reach * corner);
    const float farthest = (float)(limit - DEPTH_SLACK * fabs(limit));
    if (!(terms < 1e30)) {
        return (face_depth){0, 0, farthest, farthest};
    }
    return (face_depth){(float)per_x, (float)per_y,
                        (float)(at_origin + lesser(per_x, 0) + lesser(per_y, 0) -
                                steepness * drawn->slack - DEPTH_SLACK * terms),
                        farthest};
}

static void deepen_by_strips(const brush *tool, const canvas *area, const seen_face *face,
                             pixel_rect rect, const face_depth *depth) {
    const float slack = tool->stroke->slack;
    const int32_t first = rect.bottom / TILE;
    const int32_t last = rect.top / TILE;
    float spans[MOST_STRIPS][2];
    for (int32_t strip = first; strip <= last; strip++) {
        spans[strip - first][0] = FLT_MAX;
        spans[strip - first][1] = -FLT_MAX;
    }
    for (uint32_t i = 0; i < face->edge_count; i++) {
        const screen_point *a = &tool->points[face->edges[i].from];
        const screen_point *b = &tool->points[face->edges[i].to];
        const screen_point *low = a->y < b->y ? a : b;
        const screen_point *high = a->y < b->y ? b : a;
        const float rise = high->y - low->y;
        const float per_row = 1 / most_float(rise, 1e-10f);
        const int32_t end = pixel_within((high->y + slack) / TILE, first - 1, last);
        for (int32_t strip = pixel_within((low->y - slack) / TILE, first, last + 1); strip <= end;
             strip++) {
            const float bottom = (float)(strip * TILE) - slack - low->y;
            const float top = bottom + TILE + 2 * slack;
            const float enter = low->x + (high->x - low->x) * most_float(bottom * per_row, 0);
            const float leave = top >= rise ? high->x : low->x + (high->x - low->x) * top * per_row;
            float *span = spans[strip - first];
            span[0] = least_float(span[0], least_float(enter, leave));
            span[1] = most_float(span[1], most_float(enter, leave));
        }
    }
    for (int32_t strip = first; strip <= last; strip++) {
        const float *span = spans[strip - first];
        const float bottom = (float)(strip * TILE);
        const pixel_rect part =
            rect_touched(span[0] - slack, bottom, span[1] + slack, bottom + TILE - 1, rect);
        if (!rect_is_empty(part)) {
            tool->kernels->deepen(area, part, depth);
        }
    }
}

static void set_depths(const brush *tool, const sheet *drawn, const canvas *area) {
    if (tool->faces[drawn->first_face].next == NO_FACE) {
        const face_depth depth = depth_of_face(tool, drawn->first_face);
        tool->kernels->prime(area, &depth);
        return;
    }
    tool->kernels->prime(area, &(face_depth){0, 0, drawn->box.nearest, drawn->box.nearest});
    for (uint16_t at = drawn->first_face; at != NO_FACE; at = tool->faces[at].next) {
        const screen_box *box = &tool->faces[at].box;
        const pixel_rect rect =
            rect_touched(box->left, box->bottom, box->right, box->top, area->rect);
        if (rect_is_empty(rect)) {
            continue;
        }
        const face_depth depth = depth_of_face(tool, at);
        if (least_float(box->right - box->left, box->top - box->bottom) > LARGE_FACE) {
            deepen_by_strips(tool, area, &tool->faces[at], rect, &depth);
        } else {
            tool->kernels->deepen(area, rect, &depth);
        }
    }
}

/* A contour from its lower end, so that it is the same from both sides, and the rows that it
 * touches. Those from `first_crossed` to `last_crossed` have their centres level with it. */
typedef struct edge_scan {
    float x, y, slope, left, right;
    float spread; /* how far along a row it is touched, from where it is at the row's centre */
    float slack;
    bool descends; /* so the inside is to its right */
    int32_t first, last, first_crossed, last_crossed;
} edge_scan;

static inline bool scan_begin(const contour *edge, float slack, pixel_rect rect, edge_scan *out) {
    const bool descends = edge->to[1] < edge->from[1] ||
                          (edge->to[1] == edge->from[1] && edge->to[0] < edge->from[0]);
    const float *low = descends ? edge->to : edge->from;
    const float *high = descends ? edge->from : edge->to;
    if (high[1] + slack < (float)rect.bottom || low[1] - slack >= (float)(rect.top + 1)) {
        return false;
    }
    out->first = pixel_within(low[1] - slack, rect.bottom, rect.top + 1);
    out->last = pixel_within(high[1] + slack, rect.bottom - 1, rect.top);
    out->left = least_float(low[0], high[0]) - slack;
    out->right = most_float(low[0], high[0]) + slack;
    if (out->first > out->last || out->left >= (float)(rect.right + 1)) {
        return false;
    }
    out->first_crossed = pixel_within(low[1] + 0.5f, out->first, out->last + 1);
    out->last_crossed = pixel_within(high[1] + 0.5f, out->first, out->last + 1) - 1;
    out->x = low[0];
    out->y = low[1] - 0.5f;
    out->slope = (high[0] - low[0]) / most_float(high[1] - low[1], 1e-10f);
    out->spread = fabsf(out->slope) * (0.5f + slack) + slack;
    out->slack = slack;
    out->descends = descends;
    return true;
}

static inline float scan_at(const edge_scan *scan, int32_t y) {
    return scan->x + ((float)y - scan->y) * scan->slope;
}

/* A row that the contour only touches loses a layer where its centres are on the inner side. */
static inline void graze_row(const edge_scan *scan, const canvas *area, int32_t y) {
    const float at = scan_at(scan, y);
    const float doubt = PIXEL_SLACK * (1 + fabsf(scan->slope));
    float from = most_float(at - scan->spread, scan->left);
    float to = least_float(at + scan->spread, scan->right) + 1;
    from = scan->descends ? most_float(from, at + 0.5f - doubt) : from;
    to = scan->descends ? to : least_float(to, at + 0.5f + doubt);
    const int32_t first = pixel_within(from, area->rect.left, area->rect.right + 1);
    const int32_t end = pixel_within(to, first, area->rect.right + 1);
    const int32_t row = canvas_row(area, y);
    area->layers[row + first * TILE] -= 1;
    area->layers[row + end * TILE] += 1;
}

/* A layer begins after the last pixel that it touches, and ends at the first. */
static void draw_silhouette(const canvas *area, const contour *edge, float slack) {
    edge_scan scan;
    if (!scan_begin(edge, slack, area->rect, &scan)) {
        return;
    }
    const float step = scan.descends ? 1 : -1;
    const float shift = scan.descends ? scan.spread + 1 : -scan.spread;
    const float edge_of_canvas = (float)(area->rect.right + 1);
    const float low = least_float(most_float(scan.left, (float)area->rect.left), edge_of_canvas);
    const float high = least_float(most_float(scan.right + 1, low), edge_of_canvas);
    for (int32_t y = scan.first; y < scan.first_crossed; y++) {
        graze_row(&scan, area, y);
    }
    for (int32_t y = scan.first_crossed; y <= scan.last_crossed;) {
        /* Most long contours are upright, and cross a whole strip in one column. */
        const int32_t x = (int32_t)least_float(most_float(scan_at(&scan, y) + shift, low), high);
        float *layers = area->layers + (canvas_row(area, y) + x * TILE);
        const bool spans_strip =
            y % TILE == 0 && y + TILE - 1 <= scan.last_crossed &&
            x == (int32_t)least_float(most_float(scan_at(&scan, y + TILE - 1) + shift, low), high);
        if (spans_strip) {
            for (int i = 0; i < TILE; i++) {
                layers[i] += step;
            }
            y += TILE;
        } else {
            *layers += step;
            y++;
        }
    }
    for (int32_t y = scan.last_crossed + 1; y <= scan.last; y++) {
        graze_row(&scan, area, y);
    }
}

/* Another mesh may go on from an open edge, so the pixels that it touches are set aside for the
 * seams, with their layers counted at their centres. */
static void draw_open_edge(brush *tool, const canvas *area, const contour *edge, uint32_t *count) {
    edge_scan scan;
    const pixel_rect rect = area->rect;
    if (!scan_begin(edge, tool->stroke->slack, rect, &scan)) {
        return;
    }
    const uint64_t key =
        scan.descends ? -seam_key(edge->to, edge->from) : seam_key(edge->from, edge->to);
    for (int32_t y = scan.first; y <= scan.last; y++) {
        const float at = scan_at(&scan, y);
        const int32_t row = canvas_row(area, y);
        if (y >= scan.first_crossed && y <= scan.last_crossed) {
            const float within = least_float(most_float(at, scan.left), scan.right);
            area->layers[row + pixel_within(within + 0.5f, rect.left, rect.right + 1) * TILE] +=
                scan.descends ? 1 : -1;
        }
        const int32_t last =
            pixel_within(least_float(at + scan.spread, scan.right), rect.left - 1, rect.right);
        int32_t x =
            pixel_within(most_float(at - scan.spread, scan.left), rect.left, rect.right + 1);
        const float *tiles = area->buffer->farthest.items + depths_tile(area->buffer, 0, y);
        for (; x <= last; x++) {
            const int32_t pixel = row + x * TILE;
            if (tiles[x / TILE] >= area->nearest) {
                continue;
            }
            if (area->farthest[pixel] != UNCOVERED) {
                tool->touch_of[pixel] = (uint16_t)*count;
                tool->touches[(*count)++] =
                    (seam_touch){0, area->farthest[pixel], (uint16_t)x, (uint16_t)y};
                area->farthest[pixel] = UNCOVERED;
            }
            tool->touches[tool->touch_of[pixel]].keys += key;
        }
    }
}

static void apply_scissor(const canvas *area, pixel_rect scissor) {
    const pixel_rect rect = area->rect;
    const pixel_rect kept = rect_intersection(rect, scissor);
    if (memcmp(&kept, &rect, sizeof rect) == 0) {
        return;
    }
    for (int32_t y = rect.bottom; y <= rect.top; y++) {
        const int32_t row = canvas_row(area, y);
        area->layers[row + rect.left * TILE] -= MANY_LAYERS;
        if (y >= kept.bottom && y <= kept.top) {
            area->layers[row + kept.left * TILE] += MANY_LAYERS;
            area->layers[row + (kept.right + 1) * TILE] -= MANY_LAYERS;
        }
    }
}

static void fill_canvas(brush *tool, const sheet *drawn, const canvas *area) {
    set_depths(tool, drawn, area);
    apply_scissor(area, tool->stroke->scissor);
    for (uint32_t i = 0; i < tool->silhouette_count; i++) {
        draw_silhouette(area, &tool->contours[i], tool->stroke->slack);
    }
    uint32_t touch_count = 0;
    for (uint32_t i = CONTOUR_ROOM - tool->open_count; i < CONTOUR_ROOM; i++) {
        draw_open_edge(tool, area, &tool->contours[i], &touch_count);
    }
    tool->kernels->merge(area, touch_count > 0);
    if (touch_count == 0) {
        return;
    }
    if (seams_mend(tool->seams, tool->buffer, area, tool->touches, touch_count)) {
        tool->kernels->refresh(tool->buffer, area->rect);
    }
    const int32_t strips = (area->rect.top + 1 - area->rect.bottom) / TILE;
    memset(area->layers, 0, (size_t)strips * (size_t)area->pitch * sizeof *area->layers);
}

void brush_fill(brush *tool, const sheet *drawn, pixel_rect rect) {
    const int32_t left = rect.left & -TILE;
    const int32_t right = rect.right | (TILE - 1);
    const int32_t columns = right - left + 2;
    const int32_t rows = CANVAS_COLUMNS / columns * TILE;
    float *memory = tool->canvas_memory + (-(uintptr_t)tool->canvas_memory % 64) / sizeof(float);
    canvas area = {.buffer = tool->buffer,
                   .nearest = drawn->box.nearest,
                   .pitch = columns * TILE,
                   .layers = memory,
                   .farthest = memory + CANVAS_PIXELS + TILE};
    for (int32_t y = rect.bottom & -TILE; y <= rect.top; y += rows) {
        area.rect = (pixel_rect){left, y, right, least_int(y + rows - 1, rect.top | (TILE - 1))};
        fill_canvas(tool, drawn, &area);
    }
}
