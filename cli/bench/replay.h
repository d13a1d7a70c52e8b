/* Times the phases of a workload and prints one JSON line for each. pcz and its peers all run
 * through this code, so they are timed alike. */
#ifndef PCZ_BENCH_REPLAY_H
#define PCZ_BENCH_REPLAY_H

#include "base/message.h"
#include "cli/bench/workload.h"

PCZ_BEGIN_DECLS

typedef struct replay {
    const workload *load;
    const char *name; /* of the engine */
    void *engine;     /* given to each function below; one that fails writes to `error` */
    pcz_error *error;
    double resident_before;
} replay;

/* Creates everything, ready for the first query. */
typedef pcz_status (*replay_build_fn)(void *engine);
/* Puts each mover at its position and brings the scene up to date. */
typedef pcz_status (*replay_move_fn)(void *engine, const vec3s *positions);
/* The zone of one of the workload's parts, or none. Not timed. */
typedef uint32_t (*replay_home_fn)(void *engine, uint32_t object);
/* Lists what a camera sees, in the engine's own memory. */
typedef pcz_status (*replay_cull_fn)(void *engine, uint32_t camera, uint32_t *count);
/* One id of the last such list. Not timed. */
typedef uint32_t (*replay_seen_fn)(void *engine, uint32_t index);
typedef pcz_status (*replay_query_fn)(void *engine, const workload_query *query, uint32_t *hits);
typedef pcz_status (*replay_pairs_fn)(void *engine, uint32_t *count);

/* Memory is counted from here on. */
replay replay_begin(const workload *load, const char *name, void *engine, pcz_error *error);

pcz_status replay_build(const replay *run, replay_build_fn build);
pcz_status replay_update(const replay *run, replay_move_fn move, replay_home_fn home);
/* `dump_path` may be null. */
pcz_status replay_cull(const replay *run, replay_cull_fn cull, replay_seen_fn seen,
                       const char *dump_path);
/* These two do nothing if the workload does not ask for them. */
pcz_status replay_queries(const replay *run, const char *phase, const workload_queries *queries,
                          replay_query_fn ask);
pcz_status replay_pairs(const replay *run, replay_pairs_fn find);
void replay_memory(const replay *run);

/* Prints a phase, as "phase:tag" if there is a tag. `format` gives the rest of its members. */
PRINTF_LIKE(4)
void replay_print(const replay *run, const char *phase, const char *tag, const char *format, ...);

PCZ_END_DECLS

#endif
