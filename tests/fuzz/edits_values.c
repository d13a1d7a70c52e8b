#include "edits.h"

/* Most are on a grid, where things coincide; some are off it, and a few are extreme. */
double number_at(const session *s, int at) {
    static const double extremes[] = {5e-324, 1e-9, 1e-3, 30, 1e7, 1e15, HUGE_VAL, NAN};
    const int byte = s->step[at];
    if (byte >= 240) {
        return extremes[byte % 8] * (byte >= 248 ? -1 : 1);
    }
    return byte < 130 ? ((byte + 6) % 13 - 6) * 0.5 : 3 * sin(byte);
}

pcz_vec3 point_at(const session *s, int at) {
    return v3(number_at(s, at), number_at(s, at + 1), number_at(s, at + 2));
}

pcz_quat rotation_at(const session *s, int at) {
    const uint32_t byte = s->step[at];
    return byte < 128 ? turn_about(v3_axis(byte % 3), degrees(90.0 * (byte % 4)))
                      : turn_about(v3(sin(byte), cos(3.0 * byte), 0.5), number_at(s, at));
}

pcz_box bounds_at(const session *s, int at) {
    const double size = fabs(number_at(s, at));
    return s->step[at] % 4 ? cube_of(size) : (pcz_box){{0, -0.25, -size}, {0.5, 0.25, 0}};
}

pcz_node *node_at(session *s, int at) {
    return &s->nodes[s->step[at] % NODES];
}

pcz_zone *zone_at(session *s, int at) {
    return &s->zones[s->step[at] % ZONES];
}

pcz_portal *portal_at(session *s, int at) {
    return &s->portals[s->step[at] % PORTALS];
}

pcz_light *light_at(session *s, int at) {
    return &s->lights[s->step[at] % LIGHTS];
}

pcz_node node_or_none_at(session *s, int at) {
    return s->step[at] < 128 ? (pcz_node){0} : *node_at(s, at);
}

pcz_zone zone_or_none_at(session *s, int at) {
    return s->step[at] < 128 ? (pcz_zone){0} : *zone_at(s, at);
}

pcz_volume volume_at(session *s, int at) {
    static const pcz_branch tree[] = {{{{1, 0, 0}, 0}, 1, -2}, {{{0, 1, 0}, 0}, -1, 0}};
    static const pcz_plane planes[] = {
        {{1, 1, 0}, 1}, {{-1, 0, 0}, 1}, {{0, -1, 0}, 2}, {{0, 0, 1}, -2}};
    static const uint32_t sizes[] = {3, 1};
    const uint32_t variant = s->step[at] / 5 % 2;
    return (pcz_volume){.kind = s->step[at] % 5,
                        .node = node_or_none_at(s, at + 1),
                        .box = box_round(point_at(s, at + 2), v3(2, 2, fabs(number_at(s, at + 5)))),
                        .planes = planes,
                        .piece_sizes = sizes,
                        .piece_count = 1 + variant,
                        .branch_count = COUNT_OF(tree),
                        .branches = tree,
                        .label = variant};
}

pcz_shape shape_at(const session *s, int at, pcz_vec3 corners[4]) {
    static const pcz_vec3 square[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    const uint32_t form = s->step[at] % 8;
    const pcz_vec3 center = point_at(s, at + 1);
    const pcz_quat turn = rotation_at(s, at + 4);
    const double size = fabs(2 + number_at(s, at + 5) / 2);
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = v3_step(center, v3_turn(turn, square[i]), size);
    }
    return form < 6 ? (pcz_shape){.corner_count = form == 5 ? 3 : 4, .corners = corners}
                    : (pcz_shape){.kind = form == 6 ? PCZ_SHAPE_BOX : PCZ_SHAPE_SPHERE,
                                  .center = center,
                                  .half_size = {1, size, 1},
                                  .rotation = turn,
                                  .radius = size,
                                  .inward = s->step[at] & 8};
}
