#include "edits.h"

static const char *type_at(const session *s, int at) {
    static const char *const types[] = {"default", "octree", "bsp", "terrain"};
    return types[s->step[at] % COUNT_OF(types)];
}

static pcz_status make_node(session *s) {
    const uint8_t flags = s->step[9];
    const pcz_node_desc desc = {.parent = node_or_none_at(s, 2),
                                .zone = zone_or_none_at(s, 3),
                                .position = point_at(s, 4),
                                .rotation = rotation_at(s, 7),
                                .bounds = bounds_at(s, 8),
                                .flags = flags < 192 ? 0 : flags % 32u};
    return pcz_node_create(s->world, &desc, node_at(s, 1));
}

/* Enough that an index has to divide them. */
static pcz_status make_crowd(session *s) {
    pcz_node_desc descs[40];
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        descs[i] = (pcz_node_desc){
            .position = v3_step(point_at(s, 1), v3(sin(i), cos(3.0 * i), 0.1 * i), number_at(s, 4)),
            .bounds = bounds_at(s, 5),
            .flags = PCZ_NODE_QUIET};
    }
    return pcz_world_nodes(s->world, NULL, 0) < 100 && s->step[6] % 4 == 0
               ? pcz_node_create_many(s->world, descs, COUNT_OF(descs), NULL)
               : PCZ_ERROR_LIMIT;
}

static pcz_status make_zone(session *s) {
    static const float heights[] = {0, 1, 0, -1, 2, 1, 0, 0, 1};
    static const pcz_option hill[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = sizeof heights},
        {"format", PCZ_OPTION_STRING, .string = "f32"},
        {"columns", PCZ_OPTION_INTEGER, .integer = 3},
        {"rows", PCZ_OPTION_INTEGER, .integer = 3}};
    const pcz_zone_desc desc = {.type = type_at(s, 2),
                                .options = hill,
                                .option_count = s->step[2] % 8 == 7 ? COUNT_OF(hill) : 0,
                                .flags = s->step[3] % 8,
                                .carrier = node_or_none_at(s, 4),
                                .volume = volume_at(s, 5)};
    return pcz_zone_create(s->world, &desc, &s->zones[1 + s->step[1] % (ZONES - 1)]);
}

static pcz_status make_portal(session *s) {
    static const uint32_t flags[8] = {[3] = PCZ_PORTAL_ONE_WAY,
                                      PCZ_PORTAL_OUTER,
                                      PCZ_PORTAL_OUTER,
                                      PCZ_PORTAL_ANTI,
                                      PCZ_PORTAL_MIRROR};
    pcz_vec3 corners[4];
    const pcz_portal_desc desc = {.zone = *zone_at(s, 2),
                                  .target = zone_or_none_at(s, 3),
                                  .node = node_or_none_at(s, 4),
                                  .flags = flags[s->step[5] % COUNT_OF(flags)],
                                  .shape = shape_at(s, 6, corners)};
    return pcz_portal_create(s->world, &desc, portal_at(s, 1));
}

static pcz_light_desc light_desc(const session *s, pcz_node node) {
    return (pcz_light_desc){.node = node,
                            .kind = s->step[3] % 3,
                            .range = 2 * fabs(number_at(s, 4)),
                            .outer_angle = fabs(number_at(s, 5)) / 2};
}

static pcz_status make_light(session *s) {
    const pcz_light_desc desc = light_desc(s, *node_at(s, 2));
    return pcz_world_lights(s->world, NULL, 0) < 2 * LIGHTS
               ? pcz_light_create(s->world, &desc, light_at(s, 1))
               : PCZ_ERROR_LIMIT;
}

static pcz_status destroy(session *s) {
    switch (s->step[2] % 4) {
    case 0:
        return pcz_node_destroy(s->world, *node_at(s, 1));
    case 1:
        return pcz_zone_destroy(s->world, *zone_at(s, 1));
    case 2:
        return pcz_portal_destroy(s->world, *portal_at(s, 1));
    default:
        return pcz_light_destroy(s->world, *light_at(s, 1));
    }
}

static pcz_status move_node(session *s) {
    return pcz_node_set_position(s->world, *node_at(s, 1), point_at(s, 2));
}

static pcz_status change_node(session *s) {
    const pcz_node node = *node_at(s, 1);
    switch (s->step[2] % 10) {
    case 0:
        return pcz_node_set_rotation(s->world, node, rotation_at(s, 3));
    case 1:
        return pcz_node_set_scale(s->world, node, point_at(s, 3));
    case 2:
        return pcz_node_set_bounds(s->world, node, bounds_at(s, 3));
    case 3:
        return pcz_node_set_tracking_point(s->world, node, point_at(s, 3));
    case 4:
        return pcz_node_set_flags(s->world, node, s->step[3] % 32);
    case 5:
        return pcz_node_set_mask(s->world, node, s->step[3] % 4);
    case 6:
        return pcz_node_teleport(s->world, node, point_at(s, 3), zone_or_none_at(s, 6));
    case 7:
        return pcz_node_set_zone(s->world, node, *zone_at(s, 3));
    default:
        return pcz_node_set_parent(s->world, node, node_or_none_at(s, 3), s->step[4] % 2);
    }
}

static pcz_status change_portal(session *s) {
    const pcz_portal portal = *portal_at(s, 1);
    pcz_vec3 corners[4];
    const pcz_shape shape = shape_at(s, 3, corners);
    switch (s->step[2] % 9) {
    case 0:
        return pcz_portal_link(s->world, portal, *portal_at(s, 3));
    case 1:
        return pcz_portal_unlink(s->world, portal);
    case 2:
        return pcz_portal_link_all(s->world, number_at(s, 3), NULL, 0, NULL);
    case 3:
        return pcz_portal_set_openness(s->world, portal, s->step[3] % 3 / 2.0);
    case 4:
        return pcz_portal_set_blocks(s->world, portal, s->step[3] % 32);
    case 5:
        return pcz_portal_set_shape(s->world, portal, &shape);
    default:
        return pcz_portal_link_warp(s->world, portal, *portal_at(s, 3));
    }
}

static pcz_status load_zone(session *s, pcz_zone zone) {
    const pcz_content_object objects[] = {
        {.bounds = box_round(point_at(s, 5), v3(1, 1, 1))},
        {.bounds = bounds_at(s, 8),
         .flags = s->step[9] & (PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS)}};
    const pcz_content_desc desc = {type_at(s, 3), .object_count = s->step[4] % 3,
                                   .objects = objects};
    pcz_content *content = NULL;
    pcz_status status = pcz_content_create(s->world, &desc, &content, NULL);
    status = status == PCZ_OK ? pcz_zone_attach(s->world, zone, content) : status;
    pcz_content_destroy(content);
    return status;
}

static pcz_status change_zone(session *s) {
    const pcz_zone zone = *zone_at(s, 1);
    const pcz_volume volume = volume_at(s, 3);
    const float height = (float)number_at(s, 3);
    const pcz_patch patch = {
        "heights", s->step[4] % 4, s->step[5] % 4, 1, 1, &height, .byte_count = sizeof height};
    switch (s->step[2] % 9) {
    case 0:
        return pcz_zone_set_volume(s->world, zone, &volume);
    case 1:
        return pcz_zone_set_priority(s->world, zone, s->step[3] % 3 - 1);
    case 2:
        return pcz_zone_set_flags(s->world, zone, s->step[3] % 8);
    case 3:
        return pcz_zone_set_type(s->world, zone, type_at(s, 3), NULL, 0);
    case 4:
        return load_zone(s, zone);
    case 5:
        return pcz_zone_unload(s->world, zone, NULL);
    case 6:
        return pcz_zone_patch(s->world, zone, &patch);
    case 7:
        return pcz_zone_drop_geometry(s->world, zone);
    default:
        return pcz_world_relocate(s->world, bounds_at(s, 3));
    }
}

static pcz_status change_light(session *s) {
    const pcz_light_desc desc = light_desc(s, (pcz_node){0});
    return pcz_light_set(s->world, *light_at(s, 1), &desc);
}

pcz_status make_change(session *s, uint32_t choice) {
    static pcz_status (*const changes[])(session *) = {
        make_node,     make_node,     make_crowd,  make_zone,   make_portal,
        make_portal,   make_portal,   make_light,  destroy,     move_node,
        move_node,     move_node,     change_node, change_node, change_node,
        change_portal, change_portal, change_zone, change_light};
    return changes[choice % COUNT_OF(changes)](s);
}
