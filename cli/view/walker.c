/* Moving the camera: flying freely, or walking on the level's triangles. */
#include "base/vec3.h"
#include "cli/terminal.h"
#include "cli/view/viewer.h"
#include "geom/affine.h"

/* In metres and seconds. */
#define SPEED 3.0
#define HURRY 5.0
#define EYE_HEIGHT 1.6
#define ELBOW_ROOM 0.25
#define STEP_HEIGHT 0.5
#define FALL_SPEED 6.0
#define DEEPEST_DROP 100.0
#define TURN_RATE 1.6 /* radians */
#define STEEPEST 1.5

static pcz_vec3 up_of(const viewer *app) {
    return pcz_level_up(app->stage.open.level);
}

static pcz_vec3 level_forward(const viewer *app) {
    const pcz_vec3 up = up_of(app);
    const pcz_vec3 flat =
        vec_unit(vec_along(app->camera.forward, up, -vec_dot(app->camera.forward, up)));
    return vec_is_zero(flat) ? vec_perpendicular(up) : flat;
}

void walker_turn(viewer *app, double yaw, double pitch) {
    const pcz_vec3 up = up_of(app);
    const pcz_vec3 ahead = level_forward(app);
    const pcz_vec3 flat = vec_along(vec_scale(ahead, cos(yaw)), vec_cross(ahead, up), sin(yaw));
    pitch = clamp(pitch + asin(clamp(vec_dot(vec_unit(app->camera.forward), up), -1, 1)), -STEEPEST,
                  STEEPEST);
    app->camera.forward = vec_along(vec_scale(flat, cos(pitch)), up, sin(pitch));
    app->camera.up = up;
}

static double axis(SDL_Scancode more, SDL_Scancode less) {
    return key_is_down(more) - key_is_down(less);
}

/* How far the eye could go before it met a triangle; `most` if it would meet none. */
static double clearance(const viewer *app, pcz_vec3 direction, double most) {
    const pcz_ray_desc ray = {app->camera.eye,
                              direction,
                              most,
                              app->camera.zone,
                              .through = PCZ_CHANNEL_MOVEMENT,
                              .refine = pcz_level_refine,
                              .user = app->stage.open.level};
    const pcz_hits *hits = NULL;
    const bool hit =
        pcz_query_ray(app->query, app->stage.open.world, &ray, &hits) == PCZ_OK && hits->count > 0;
    return hit ? hits->hits[0].distance : most;
}

/* As much of a step as keeps clear of walls and shut doors. */
static pcz_vec3 free_part(const viewer *app, pcz_vec3 step) {
    const double room = ELBOW_ROOM * app->stage.metre;
    const double reach = vec_length(step) + room;
    const pcz_vec3 direction = vec_unit(step);
    if (vec_is_zero(direction)) {
        return direction;
    }
    const pcz_trace_desc line = {app->camera.eye, vec_along(app->camera.eye, direction, reach),
                                 app->camera.zone, .through = PCZ_CHANNEL_MOVEMENT};
    double open = clearance(app, direction, reach);
    const pcz_trace *trace = NULL;
    if (pcz_query_trace(app->query, app->stage.open.world, &line, &trace) == PCZ_OK) {
        open = lesser(open, trace->fraction * reach);
    }
    return vec_scale(direction, greater(0, open - room));
}

/* With nothing below, it stays at its height. */
static pcz_vec3 toward_eye_height(const viewer *app, double seconds) {
    const double metre = app->stage.metre;
    const double height = clearance(app, vec_scale(up_of(app), -1), DEEPEST_DROP * metre);
    const double most = FALL_SPEED * metre * seconds;
    const double rise =
        clamp(EYE_HEIGHT * metre - height, -most, lesser(most, STEP_HEIGHT * metre));
    return height < DEEPEST_DROP * metre ? free_part(app, vec_scale(up_of(app), rise))
                                         : vec_splat(0);
}

static pcz_vec3 choose_step(const viewer *app, double seconds) {
    const bool hurry = SDL_GetModState() & KMOD_SHIFT;
    const double pace = SPEED * (hurry ? HURRY : 1) * app->stage.metre * seconds;
    const pcz_vec3 ahead =
        vec_scale(app->flying ? vec_unit(app->camera.forward) : level_forward(app),
                  pace * axis(SDL_SCANCODE_W, SDL_SCANCODE_S));
    const pcz_vec3 aside = vec_scale(vec_cross(level_forward(app), up_of(app)),
                                     pace * axis(SDL_SCANCODE_D, SDL_SCANCODE_A));
    if (app->flying) {
        return vec_along(vec_add(ahead, aside), up_of(app),
                         pace * axis(SDL_SCANCODE_SPACE, SDL_SCANCODE_C));
    }
    return vec_add(free_part(app, vec_add(ahead, aside)), toward_eye_height(app, seconds));
}

static void follow_events(viewer *app, const pcz_update *report) {
    for (uint32_t i = 0; i < report->event_count; i++) {
        const pcz_event *event = &report->events[i];
        if (event->node.bits != app->stage.eye.bits) {
            continue;
        }
        if (event->warp) {
            app->camera.forward = affine_vector(event->warp, app->camera.forward);
            walker_turn(app, 0, 0);
        }
        if (event->kind == PCZ_EVENT_CROSSED || event->kind == PCZ_EVENT_RELOCATED) {
            viewer_tell(app, "now in %s", session_zone_name(&app->stage.open, event->to));
        }
    }
}

int walker_step(viewer *app, double seconds) {
    const session *open = &app->stage.open;
    const double yaw = axis(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT);
    const double pitch = axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN);
    if (yaw != 0 || pitch != 0) {
        walker_turn(app, TURN_RATE * seconds * yaw, TURN_RATE * seconds * pitch);
    }
    /* A node that is given no position rides with its zone, as in a lift. */
    const pcz_vec3 step = choose_step(app, seconds);
    if (vec_length(step) > 1e-4 * app->stage.metre) {
        TRY_EXIT(session_check(open, pcz_node_set_position(open->world, app->stage.eye,
                                                           vec_add(app->camera.eye, step))));
    }
    const pcz_update *report = NULL;
    pcz_transform pose;
    TRY_EXIT(session_check(open, pcz_world_update(open->world, &report)));
    TRY_EXIT(session_check(open, pcz_node_world_transform(open->world, app->stage.eye, &pose)));
    app->camera.eye = pose.origin;
    follow_events(app, report);
    return session_check(open, pcz_node_home(open->world, app->stage.eye, &app->camera.zone));
}
