/* The window, the level in it, and the loop. */
#include "base/vec3.h"
#include "cli/camera.h"
#include "cli/drawing.h"
#include "cli/plugins.h"
#include "cli/sight.h"
#include "cli/terminal.h"
#include "cli/view/viewer.h"

#include <stdarg.h>

#define RADIANS_PER_PIXEL 0.004
#define LONGEST_STEP 0.25   /* seconds, so that a stall throws nobody through a wall */
#define WATCH_INTERVAL 0.25 /* seconds */
#define USE_RENDER "; 'pcz render' draws a picture with no window"

void viewer_tell(viewer *app, const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    vsnprintf(app->news, sizeof app->news, format, rest);
    va_end(rest);
    if (!app->stage.open.args->json) {
        print_line("%s", app->news);
        fflush(stdout);
    }
}

static void stage_close(stage *level) {
    pcz_renderer_destroy(level->renderer);
    session_close(&level->open);
    free(level->plugin_files);
}

/* Puts the eye in a level that is open, and gives the camera its zone. */
static int stage_furnish(stage *level, pcz_camera *camera) {
    const session *open = &level->open;
    pcz_error error;
    TRY_EXIT(drawing_choose_metre(open, &level->metre));
    TRY_EXIT(census_take(open, NULL, &level->whole));
    const pcz_node_desc eye = {.zone = camera->zone, .position = camera->eye};
    TRY_EXIT(session_check(open, pcz_node_create(open->world, &eye, &level->eye)));
    TRY_EXIT(session_update(open));
    TRY_EXIT(session_check(open, pcz_node_home(open->world, level->eye, &camera->zone)));
    return pcz_renderer_create(open->level, &level->renderer, &error) == PCZ_OK
               ? EXIT_DONE
               : fail("%s", error.message);
}

/* A file that does not open, as one that is half written may not, leaves the old level in place. */
static void reload(viewer *app) {
    const session *old = &app->stage.open;
    stage fresh = {0};
    pcz_camera camera = app->camera;
    camera.zone = (pcz_zone){0};
    if (session_open(old->args, old->meter, &fresh.open) != EXIT_DONE ||
        stage_furnish(&fresh, &camera) != EXIT_DONE) {
        stage_close(&fresh);
        viewer_tell(app, "the level changed but does not open, so the old one stays");
        return;
    }
    stage_close(&app->stage);
    app->stage = fresh;
    app->camera = camera;
    app->frozen_camera.zone = (pcz_zone){0};
    viewer_tell(app, "reloaded");
}

static int handle_events(viewer *app) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        app->done |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && !event.key.repeat) {
            TRY_EXIT(keys_handle(app, key_named_by(event.key.keysym)));
        } else if (event.type == SDL_MOUSEMOTION && event.motion.state) {
            walker_turn(app, RADIANS_PER_PIXEL * event.motion.xrel,
                        -RADIANS_PER_PIXEL * event.motion.yrel);
        }
    }
    return EXIT_DONE;
}

static double seconds_now(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static int run_frames(viewer *app) {
    const char *path = arguments_operand(app->stage.open.args, 0);
    watched_file file = {0};
    file_is_ready(path, &file);
    TRY_EXIT(watch_plugins(app));
    TRY_EXIT(picture_draw(app));
    viewer_tell(app, "starts in %s", session_zone_name(&app->stage.open, app->camera.zone));
    double last = seconds_now();
    double watched = last;
    while (!app->done) {
        const double now = seconds_now();
        app->frame_seconds = now - last;
        app->clock += app->paused ? 0 : app->frame_seconds;
        last = now;
        if (now - watched > WATCH_INTERVAL) {
            watched = now;
            if (file_is_ready(path, &file)) {
                reload(app);
            }
            TRY_EXIT(watch_plugins(app));
        }
        TRY_EXIT(handle_events(app));
        TRY_EXIT(session_animate(&app->stage.open, app->clock, true));
        TRY_EXIT(walker_step(app, lesser(app->frame_seconds, LONGEST_STEP)));
        TRY_EXIT(picture_draw(app));
    }
    return EXIT_DONE;
}

/* With no display SDL falls back on a driver that shows nothing, which would look like a hang. */
static int open_window(viewer *app, uint32_t width, uint32_t height) {
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0) {
        return fail("there is no display to open a window on" USE_RENDER);
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8);
    app->window = SDL_CreateWindow("pcz", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   width ? (int)width : 1280, height ? (int)height : 720,
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (!app->window || !SDL_GL_CreateContext(app->window)) {
        return fail("cannot open a window with OpenGL 3.3 (%s)" USE_RENDER, SDL_GetError());
    }
    SDL_GL_SetSwapInterval(1);
    return EXIT_DONE;
}

static int start(viewer *app, const arguments *args, progress *meter) {
    uint32_t width = 0;
    uint32_t height = 0;
    TRY_EXIT(drawing_read_size(args, &width, &height));
    TRY_EXIT(session_open(args, meter, &app->stage.open));
    TRY_EXIT(camera_read(&app->stage.open, &app->camera));
    TRY_EXIT(open_window(app, width, height));
    TRY_EXIT(stage_furnish(&app->stage, &app->camera));
    if (pcz_view_create(NULL, &app->view) != PCZ_OK ||
        pcz_query_create(NULL, &app->query) != PCZ_OK) {
        return fail("out of memory");
    }
    return run_frames(app);
}

static int run(const arguments *args) {
    progress meter = {0};
    viewer app = {.flying = arguments_has(args, "--fly"),
                  .occludes = arguments_has(args, "--occlusion")};
    const int status = start(&app, args, &meter);
    stage_close(&app.stage);
    pcz_view_destroy(app.view);
    pcz_query_destroy(app.query);
    if (app.window) {
        SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
        SDL_DestroyWindow(app.window);
    }
    SDL_Quit();
    return status;
}

static const option options[] = {
    {"--size", OPTION_TEXT, 0, "WxH", "of the window, in pixels; 1280x720"},
    {"--fly", OPTION_SWITCH, 0, NULL, "start in flight, through walls"},
    {"--metre", OPTION_NUMBER, 0, "UNITS", "the level's units in a metre; else guessed"},
    {0},
};

const command command_view = {
    .name = "view",
    .operands = "LEVEL",
    .summary = "Walk about in a window",
    .details =
        "The window lists the keys. The level or a plugin is loaded again when its file changes.",
    .options = {options, camera_options, occlusion_options, level_options, plugin_options},
    .needs_blockers = true,
    .run = run,
};
