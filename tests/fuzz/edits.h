/* A fuzzing target that reads its input as calls on one world. Each call is a step of STEP_SIZE
 * bytes: the first picks it, and its arguments are at fixed places in the rest, so that an input
 * means the same whatever order a compiler evaluates them in. */
#ifndef TESTS_FUZZ_EDITS_H
#define TESTS_FUZZ_EDITS_H

#include "support/counting_allocator.h"
#include "support/vec.h"
#include "target.h"

#include <pcz/kit/sound.h>
#include <pcz/kit/watcher.h>

enum { STEP_SIZE = 16, NODES = 12, ZONES = 6, PORTALS = 8, LIGHTS = 3, MOST_PRESENCES = 4096 };

typedef struct presence {
    pcz_node node;
    pcz_zone zone;
} presence;

/* Handles stay in their places after they go stale, so those get used too. */
typedef struct session {
    const uint8_t *step;
    counting_allocator memory;
    pcz_world *world;
    pcz_view *view;
    pcz_query *query;
    pcz_graph *graph;
    pcz_soundscape *scape;
    pcz_watcher *watcher;
    pcz_node nodes[NODES];
    pcz_zone zones[ZONES];
    pcz_portal portals[PORTALS];
    pcz_light lights[LIGHTS];
    uint32_t edits_made, objects_found;
    uint32_t presence_count;
    presence presences[MOST_PRESENCES]; /* by the events alone */
} session;

#define REQUIRE(claim) fuzz_require(claim, __func__, #claim)

/* edits_values.c: what the step's bytes mean, from `at` on. The comments say how many they take. */
double number_at(const session *s, int at);
pcz_vec3 point_at(const session *s, int at); /* 3 */
pcz_quat rotation_at(const session *s, int at);
pcz_box bounds_at(const session *s, int at);
pcz_node *node_at(session *s, int at);
pcz_zone *zone_at(session *s, int at);
pcz_portal *portal_at(session *s, int at);
pcz_light *light_at(session *s, int at);
pcz_node node_or_none_at(session *s, int at);
pcz_zone zone_or_none_at(session *s, int at);
pcz_volume volume_at(session *s, int at);                          /* 6 */
pcz_shape shape_at(const session *s, int at, pcz_vec3 corners[4]); /* 6 */

/* edits_changes.c and edits_questions.c: each makes one call, as `choice` picks. */
pcz_status make_change(session *s, uint32_t choice);
pcz_status ask_question(session *s, uint32_t choice);

#endif
