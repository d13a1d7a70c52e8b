/* A level opened as the command line asks, with the world and the plugins that it needs. */
#ifndef PCZ_CLI_SESSION_H
#define PCZ_CLI_SESSION_H

#include "cli/arguments.h"
#include "cli/progress.h"

#include <pcz/level.h>

/* How a level is loaded, and its doors set. A command that has them has plugin_options too. */
extern const option level_options[];
extern const option time_options[];

typedef struct session {
    const arguments *args;
    pcz_registry *registry;
    pcz_world *world; /* updated */
    pcz_level *level;
    progress *meter; /* that the level reports to */
} session;

/* Opens the level that the first operand names, does `work`, and closes it. Each returns an exit
 * status, having said what is wrong. */
int session_run(const arguments *args, int (*work)(const session *));

/* As session_run, for a command that prints the level's findings itself. */
int session_run_quietly(const arguments *args, int (*work)(const session *));

/* For a command that opens its level more than once. Close `out` whatever the exit status. */
int session_open(const arguments *args, progress *meter, session *out);
void session_close(session *open);

/* These return an exit status. The first takes the status of an edit of the world. */
int session_check(const session *open, pcz_status status);
int session_update(const session *open);

/* Sets all the level's animations to a time, and does not update the world. */
int session_animate(const session *open, double seconds, bool looping);

/* Refuses to let an output replace a file that the level was read from. */
int session_check_output(const session *open, const char *path);

/* Saves the level, and shows all its findings: any may tell of something that the new file lacks.
 */
int session_save(const session *open, const char *path);

/* Whether the command line asks for occlusion. */
bool session_occludes(const session *open);

/* The zone that --zone names, or null without that option. */
int session_start_zone(const session *open, pcz_zone *out);

/* Never null. */
const char *session_zone_name(const session *open, pcz_zone zone);
const char *session_portal_name(const session *open, pcz_portal portal);
const char *session_node_name(const session *open, pcz_node node);
const char *session_light_name(const session *open, pcz_light light);

#endif
