#include "edits.h"

static bool is_finite(pcz_vec3 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static void check_visible(session *s, const pcz_visible *visible) {
    s->objects_found += visible->object_count;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            REQUIRE(visible->objects[i].node.bits != visible->objects[k].node.bits);
        }
    }
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        const pcz_rect *rect = &visible->zones[i].scissor;
        REQUIRE(rect->min_x >= -1 && rect->max_x <= 1 && rect->min_y >= -1 && rect->max_y <= 1);
    }
    for (uint32_t i = 0; i < visible->child_count; i++) {
        REQUIRE(visible->children[i].parent == PCZ_NO_PARENT || visible->children[i].parent < i);
        check_visible(s, visible->children[i].visible);
    }
}

static pcz_status check_hits(session *s, pcz_status status, const pcz_hits *const *answer) {
    for (uint32_t i = 0; status == PCZ_OK && i < (*answer)->count; i++) {
        const pcz_hit *hits = (*answer)->hits;
        s->objects_found++;
        REQUIRE(hits[i].distance >= 0);
        for (uint32_t k = 0; k < i && hits[i].node.bits; k++) {
            REQUIRE(hits[i].node.bits != hits[k].node.bits);
        }
    }
    return status;
}

/* The explanation must agree with the answer. */
static pcz_status explain(session *s, const pcz_visible *visible, pcz_node node) {
    const pcz_explanation *why = NULL;
    const pcz_status status = pcz_view_explain(s->view, s->world, node, &why);
    bool listed = false;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        listed = listed || visible->objects[i].node.bits == node.bits;
    }
    REQUIRE(status != PCZ_OK || listed == (why->reason == PCZ_REASON_VISIBLE));
    return status;
}

static pcz_status look(session *s) {
    const uint8_t lens = s->step[9];
    const pcz_camera camera = {.eye = point_at(s, 1),
                               .forward = point_at(s, 4),
                               .z_far = lens & 1 ? fabs(number_at(s, 10)) : 0,
                               .ortho_height = lens % 8 == 2 ? fabs(number_at(s, 10)) : 0,
                               .node = node_or_none_at(s, 7),
                               .zone = zone_or_none_at(s, 8)};
    const pcz_view_desc desc = {
        camera, .second_eye = lens >= 224 ? &(pcz_camera){.eye = camera.forward} : NULL,
        .flags = s->step[11] % 32, .order = s->step[12] % 4, .budget = s->step[13] % 4};
    const pcz_visible *visible = NULL;
    const pcz_chunks *chunks = NULL;
    const pcz_status status = pcz_view_cull(s->view, s->world, &desc, &visible);
    if (status != PCZ_OK) {
        return status;
    }
    check_visible(s, visible);
    return s->step[14] % 4 ? explain(s, visible, *node_at(s, 15))
                           : pcz_view_chunks(s->view, s->world, NULL, &chunks);
}

static pcz_status cast_ray(session *s) {
    const pcz_ray_desc desc = {
        point_at(s, 1),        point_at(s, 4), fabs(number_at(s, 7)),
        zone_or_none_at(s, 8), s->step[9] % 3, .through = s->step[10] % 2 ? PCZ_CHANNEL_SIGHT : 0};
    const pcz_hits *hits = NULL;
    return check_hits(s, pcz_query_ray(s->query, s->world, &desc, &hits), &hits);
}

static pcz_status overlap(session *s) {
    const double size = fabs(number_at(s, 7));
    const pcz_plane plane = {point_at(s, 4), size};
    const pcz_overlap_desc desc = {.kind = s->step[9] % 5,
                                   .spread = s->step[10] % 3,
                                   .center = point_at(s, 1),
                                   .end = plane.normal,
                                   .radius = size,
                                   .half_size = {size, 1, 2},
                                   .rotation = rotation_at(s, 11),
                                   .planes = &plane,
                                   .plane_count = 1,
                                   .zone = zone_or_none_at(s, 8),
                                   .order = s->step[12] % 4};
    const pcz_hits *hits = NULL;
    return check_hits(s, pcz_query_overlap(s->query, s->world, &desc, &hits), &hits);
}

static pcz_status trace(session *s) {
    const pcz_trace_desc desc = {point_at(s, 1), point_at(s, 4), zone_or_none_at(s, 8),
                                 .through = s->step[9] % 32};
    const pcz_trace *way = NULL;
    const pcz_status status = pcz_query_trace(s->query, s->world, &desc, &way);
    REQUIRE(status != PCZ_OK ||
            (way->fraction >= 0 && way->fraction <= 1 && is_finite(way->position)));
    return status;
}

static pcz_status list(session *s) {
    const pcz_hits *hits = NULL;
    const pcz_pairs *pairs = NULL;
    const pcz_exits *exits = NULL;
    pcz_light_share shares[4];
    pcz_light_path paths[4];
    pcz_plane planes[4];
    pcz_cell cells[4];
    pcz_ground ground;
    uint32_t count = 0;
    switch (s->step[2] % 8) {
    case 0:
        return pcz_query_pairs(s->query, s->world, NULL, &pairs);
    case 1:
        return check_hits(s, pcz_query_casters(s->query, s->world, *light_at(s, 1), 0, &hits),
                          &hits);
    case 2:
        return pcz_query_exits(s->query, s->world, *zone_at(s, 1), NULL, &exits);
    case 3:
        return pcz_node_lights(s->world, *node_at(s, 1), shares, 4, &count);
    case 4:
        return pcz_light_paths(s->world, *light_at(s, 1), paths, 4, &count);
    case 5:
        return pcz_light_path_planes(s->world, *light_at(s, 1), s->step[3] % 8, planes, 4, &count);
    case 6:
        return pcz_zone_cells(s->world, *zone_at(s, 1), cells, 4, &count);
    default:
        return pcz_zone_ground(s->world, *zone_at(s, 1), point_at(s, 3), &ground);
    }
}

static pcz_status search(session *s) {
    const pcz_spot from = {node_or_none_at(s, 7), point_at(s, 1), zone_or_none_at(s, 8)};
    const pcz_spot to = {.position = point_at(s, 4), .zone = zone_or_none_at(s, 10)};
    const pcz_active_set *active = NULL;
    const pcz_hearing *hearing = NULL;
    const pcz_path *path = NULL;
    const pcz_zone_set *set = NULL;
    pcz_status status = PCZ_OK;
    switch (s->step[9] % 4) {
    case 0:
        /* Where portals contradict each other, the whole of the usual budget takes seconds. */
        return pcz_graph_visible_set(s->graph, s->world,
                                     &(pcz_visible_set_desc){*zone_at(s, 8), .budget = 200}, &set);
    case 1:
        return pcz_watcher_update(s->watcher, s->graph, s->world, from, &active);
    case 2:
        status = pcz_soundscape_listen(s->scape, s->world, from, &to, 1, &hearing);
        REQUIRE(status != PCZ_OK ||
                (hearing->sources->gain >= 0 && hearing->sources->gain <= 1 &&
                 is_finite(hearing->sources->position) && isfinite(hearing->environment.gain)));
        return status;
    default:
        status = pcz_graph_path(s->graph, s->world, &(pcz_path_desc){from, .to = to}, &path);
        REQUIRE(status != PCZ_OK || (path->length >= 0 && isfinite(path->length)));
        return status;
    }
}

pcz_status ask_question(session *s, uint32_t choice) {
    static pcz_status (*const questions[])(session *) = {look,  look, cast_ray, overlap,
                                                         trace, list, search};
    return questions[choice % COUNT_OF(questions)](s);
}
