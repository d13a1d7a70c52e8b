/* The state of `pcz view`. Functions that return an int return an exit status. */
#ifndef PCZ_CLI_VIEW_VIEWER_H
#define PCZ_CLI_VIEW_VIEWER_H

#include "base/message.h"
#include "cli/census.h"
#include "cli/command.h"

#include <pcz/render.h>

#include <SDL.h>
#include <sys/stat.h>

typedef struct watched_file {
    struct stat facts;
    bool is_known, has_changed;
} watched_file;

/* The level, and all that must be made again when it is reloaded. */
typedef struct stage {
    session open;
    pcz_renderer *renderer;
    pcz_node eye; /* that the world tracks through portals; it is never drawn */
    census whole;
    double metre;
    watched_file *plugin_files; /* in load order */
} stage;

typedef struct viewer {
    stage stage;
    SDL_Window *window;
    pcz_view *view;
    pcz_query *query;
    pcz_camera camera; /* in the world, with its zone */
    pcz_camera frozen_camera;
    uint32_t draw_flags;
    bool flying, frozen, occludes, paused, hides_help, wants_screenshot, done;
    double clock; /* of the animations */
    double frame_seconds;
    char news[200];
} viewer;

/* command_view.c: shows a line in the window, and prints it. */
PRINTF_LIKE(2) void viewer_tell(viewer *app, const char *format, ...);

/* keys.c */
extern const char key_help[];
/* Keys go by their names on an American keyboard. A letter is wherever the layout has it, or if it
 * has no such letter, where that keyboard does. These two translate, each way. */
SDL_Scancode key_named_by(SDL_Keysym pressed);
bool key_is_down(SDL_Scancode key);
int keys_handle(viewer *app, SDL_Scancode key);

/* watch.c: a file is ready when it has changed, and then stayed the same since the last look. */
bool file_is_ready(const char *path, watched_file *known);
/* Reloads the plugins whose files are ready. */
int watch_plugins(viewer *app);

/* walker.c: turns by angles to the right and upwards. */
void walker_turn(viewer *app, double yaw, double pitch);
/* Moves as the keys that are down say, and updates the world. */
int walker_step(viewer *app, double seconds);

/* picture.c */
int picture_draw(viewer *app);

#endif
