/* Finding a cluster's sheets and their contours. */
#include "occlusion/brush.h"

#include "geom/float4.h"

/* In square pixels. A sheet whose box is smaller would cover next to nothing. */
#define LEAST_SHEET 3.0f

static void find_facing(brush *tool) {
    const blocker_cluster *cluster = tool->stroke->cluster;
    const bool parallel = tool->buffer->parallel;
    const pcz_vec3 eye = parallel ? vec_scale(tool->from_camera.z, -1) : tool->from_camera.origin;
    for (uint32_t i = 0; i < cluster->face_count; i++) {
        const blocker_face *face = &cluster->faces[i];
        const double height = vec_dot(vec_of_floats(face->normal), eye);
        const bool from_front = height > (parallel ? 0 : face->front);
        const bool from_behind = face->two_sided & (height < (parallel ? 0 : face->back));
        tool->facing[i] = (int8_t)(from_front - from_behind);
        tool->faces[i].edges = cluster->edges + face->first_edge;
        tool->faces[i].edge_count = face->edge_count;
        tool->faces[i].farthest = FLT_MAX;
    }
}

static uint16_t leader_of(brush *tool, uint16_t face) {
    uint16_t *leaders = tool->leaders;
    while (leaders[face] != face) {
        leaders[face] = leaders[leaders[face]];
        face = leaders[face];
    }
    return face;
}

/* False if it is off the screen. That must not depend on the band, or the sheets would. */
static bool measure_face(const brush *tool, seen_face *face) {
    float4 low = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
    float4 high = -low;
    for (uint32_t i = 0; i < face->edge_count; i++) {
        float4 point;
        memcpy(&point, &tool->points[face->edges[i].from], sizeof point);
        low = float4_min(low, point);
        high = float4_max(high, point);
    }
    const float slack = tool->stroke->slack;
    const pixel_rect scissor = tool->stroke->scissor;
    face->box =
        (screen_box){low[0] - slack, low[1] - slack, high[0] + slack, high[1] + slack, high[2]};
    face->farthest = least_float(face->farthest, low[2]);
    return (face->box.right >= (float)(scissor.left - 1)) &
           (face->box.left <= (float)(scissor.right + 2)) &
           (face->box.top >= (float)(scissor.bottom - 1)) &
           (face->box.bottom <= (float)(scissor.top + 2));
}

/* Each sheet is led by its first face. */
static void join_faces(brush *tool) {
    for (uint16_t i = 0; i < (uint16_t)tool->stroke->cluster->face_count; i++) {
        seen_face *face = &tool->faces[i];
        if (!tool->facing[i] || !measure_face(tool, face)) {
            tool->facing[i] = 0;
            continue;
        }
        uint16_t own = tool->leaders[i] = i;
        for (uint32_t k = 0; k < face->edge_count; k++) {
            const uint16_t beyond = face->edges[k].beyond;
            if (beyond < i && tool->facing[beyond] == tool->facing[i]) {
                const uint16_t other = leader_of(tool, beyond);
                tool->leaders[other < own ? own : other] = other < own ? other : own;
                own = other < own ? other : own;
            }
        }
    }
}

static uint32_t list_sheets(brush *tool) {
    uint16_t count = 0;
    for (uint16_t i = 0; i < (uint16_t)tool->stroke->cluster->face_count; i++) {
        if (!tool->facing[i]) {
            continue;
        }
        seen_face *face = &tool->faces[i];
        if (tool->leaders[i] == i) {
            face->next = NO_FACE;
            tool->sheet_of[i] = count;
            tool->sheets[count++] = (sheet){face->box, i};
            continue;
        }
        tool->sheet_of[i] = tool->sheet_of[tool->leaders[i]];
        sheet *own = &tool->sheets[tool->sheet_of[i]];
        face->next = own->first_face;
        *own = (sheet){{least_float(own->box.left, face->box.left),
                        least_float(own->box.bottom, face->box.bottom),
                        most_float(own->box.right, face->box.right),
                        most_float(own->box.top, face->box.top),
                        most_float(own->box.nearest, face->box.nearest)},
                       i};
    }
    return count;
}

/* Drops the specks, and puts the rest nearest first. */
static uint32_t sort_sheets(brush *tool, uint32_t count) {
    sheet *sheets = tool->sheets;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sheet next = sheets[i];
        if ((next.box.right - next.box.left) * (next.box.top - next.box.bottom) < LEAST_SHEET) {
            continue;
        }
        uint32_t at = kept++;
        for (; at > 0 && sheets[at - 1].box.nearest < next.box.nearest; at--) {
            sheets[at] = sheets[at - 1];
        }
        sheets[at] = next;
    }
    return kept;
}

static void list_contours(brush *tool, const sheet *drawn) {
    const int8_t facing = tool->facing[drawn->first_face];
    const bool reversed = (facing < 0) != tool->turns_over;
    uint32_t silhouettes = 0;
    uint32_t open = 0;
    for (uint16_t at = drawn->first_face; at != NO_FACE; at = tool->faces[at].next) {
        const seen_face *face = &tool->faces[at];
        for (uint32_t i = 0; i < face->edge_count; i++) {
            const blocker_edge edge = face->edges[i];
            if (edge.beyond < BEYOND_CUT && tool->facing[edge.beyond] == facing) {
                continue;
            }
            const screen_point *from = &tool->points[reversed ? edge.to : edge.from];
            const screen_point *to = &tool->points[reversed ? edge.from : edge.to];
            tool->contours[edge.beyond == BEYOND_NOTHING ? CONTOUR_ROOM - ++open : silhouettes++] =
                (contour){{from->x, from->y}, {to->x, to->y}};
        }
    }
    tool->silhouette_count = silhouettes;
    tool->open_count = open;
}

void brush_draw(brush *tool, const stroke *drawn, const clip_planes *clip) {
    const footprint in_band = {rect_intersection(drawn->print.rect, tool->band),
                               drawn->print.nearest};
    if (!tool->kernels->shows(tool->buffer, &in_band)) {
        return;
    }
    tool->stroke = drawn;
    tool->from_camera = affine_inverse(&drawn->to_camera);
    tool->depth_scale = vec_length(affine_transposed(&drawn->to_camera, (pcz_vec3){0, 0, 1}));
    tool->turns_over = affine_determinant(&drawn->to_camera) > 0;
    find_facing(tool);
    brush_clip(tool, clip);
    join_faces(tool);
    const uint32_t count = sort_sheets(tool, list_sheets(tool));
    for (uint32_t i = 0; i < count; i++) {
        const screen_box *box = &tool->sheets[i].box;
        const footprint print = {
            rect_touched(box->left, box->bottom, box->right, box->top, in_band.rect), box->nearest};
        if (tool->kernels->shows(tool->buffer, &print)) {
            list_contours(tool, &tool->sheets[i]);
            brush_fill(tool, &tool->sheets[i], tool->kernels->trim(tool->buffer, &print));
        }
    }
}
