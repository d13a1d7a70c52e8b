/* A game that plays itself, and links libpcz alone. The player opens a door, shoots, and rides a
 * lift. It "draws" by naming what has come into view. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_PER_ACTION = 20 };

void check(const game *g, pcz_status status) {
    if (status != PCZ_OK) {
        fprintf(stderr, "game: %s. %s%s\n", pcz_status_text(status),
                pcz_registry_error(g->registry), g->world ? pcz_world_error(g->world) : "");
        exit(EXIT_FAILURE);
    }
}

static pcz_transform pose_of(const game *g, pcz_node node) {
    pcz_transform pose = {0};
    check(g, pcz_node_world_transform(g->world, node, &pose));
    return pose;
}

/* Along the house's axis: a `way` of -1 is inwards. */
static pcz_vec3 heading(const game *g, double way) {
    const pcz_vec3 axis = pose_of(g, g->house).z;
    return (pcz_vec3){way * axis.x, 0, way * axis.z};
}

static pcz_camera player_camera(const game *g, double way) {
    pcz_camera camera = {.eye = pose_of(g, g->player).origin, .forward = heading(g, way)};
    check(g, pcz_node_home(g->world, g->player, &camera.zone));
    return camera;
}

static void frame(game *g, double way) {
    const pcz_update *update = NULL;
    check(g, pcz_world_update(g->world, &update));
    for (uint32_t i = 0; i < update->event_count; i++) {
        const pcz_event *event = &update->events[i];
        pcz_zone_desc zone;
        if (event->kind == PCZ_EVENT_CROSSED && !pcz_zone_get(g->world, event->to, &zone)) {
            printf("%s enters %s\n", g->things[event->id].name, zone.name);
        }
    }

    const pcz_visible *seen = NULL;
    const pcz_view_desc desc = {.camera = player_camera(g, way)};
    check(g, pcz_view_cull(g->view, g->world, &desc, &seen));
    const uint32_t before = g->drawn;
    g->drawn = 0;
    for (uint32_t i = 0; i < seen->object_count; i++) {
        const pcz_object *object = &seen->objects[i];
        g->drawn |= 1u << object->id;
        if (!(before >> object->id & 1) && object->node.bits != g->player.bits) {
            printf("draw %s\n", g->things[object->id].name);
        }
    }
}

/* pcz stops no node, so each step is traced first. */
static void walk(game *g, double way, double metres) {
    const double stride = metres / FRAMES_PER_ACTION;
    for (uint32_t i = 0; i < FRAMES_PER_ACTION; i++) {
        const pcz_camera at = player_camera(g, way);
        const pcz_vec3 to = {at.eye.x + stride * at.forward.x, at.eye.y,
                             at.eye.z + stride * at.forward.z};
        const pcz_trace *trace = NULL;
        const pcz_trace_desc step = {at.eye, to, at.zone, .through = PCZ_CHANNEL_MOVEMENT};
        check(g, pcz_query_trace(g->query, g->world, &step, &trace));
        if (trace->stopped_by.bits) {
            puts("the door is shut");
            return;
        }
        check(g, pcz_node_set_position(g->world, g->player, to));
        frame(g, way);
    }
}

static void shoot(game *g, double way) {
    const pcz_camera camera = player_camera(g, way);
    const pcz_hits *hits = NULL;
    pcz_ray_desc ray = {.ignore = g->player};
    check(g, pcz_camera_ray(g->world, &camera, 0, 0, &ray));
    check(g, pcz_query_ray(g->query, g->world, &ray, &hits));
    printf("the shot hits %s\n", hits->count ? g->things[hits->hits[0].id].name : "nothing");
    if (hits->count) {
        check(g, pcz_node_destroy(g->world, hits->hits[0].node));
    }
    frame(g, way);
}

/* The player is a passenger, and is carried along. */
static void ride_lift(game *g) {
    for (uint32_t i = 1; i <= FRAMES_PER_ACTION; i++) {
        const pcz_vec3 at = {0, STOREY * i / FRAMES_PER_ACTION, LIFT_Z};
        check(g, pcz_node_set_position(g->world, g->lift, at));
        frame(g, 1);
    }
}

int main(void) {
    game g = {0};
    check(&g, pcz_registry_create(NULL, &g.registry));
    check(&g, pcz_registry_load_defaults(g.registry, NULL, 0));
    check(&g, pcz_world_create(g.registry, NULL, &g.world));
    check(&g, pcz_view_create(NULL, &g.view));
    check(&g, pcz_query_create(NULL, &g.query));
    build_level(&g);

    walk(&g, -1, 8);
    shoot(&g, -1);
    check(&g, pcz_portal_set_openness(g.world, g.front_door, 1));
    frame(&g, -1);
    shoot(&g, -1);
    walk(&g, -1, 9.6);
    ride_lift(&g);
    walk(&g, 1, 3);
    shoot(&g, 1);

    pcz_query_destroy(g.query);
    pcz_view_destroy(g.view);
    pcz_world_destroy(g.world);
    return pcz_registry_destroy(g.registry) != PCZ_OK;
}
