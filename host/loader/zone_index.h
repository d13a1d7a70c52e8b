/* One zone's instance of a zone type, and the host services that its plugin sees. */
#ifndef PCZ_LOADER_ZONE_INDEX_H
#define PCZ_LOADER_ZONE_INDEX_H

#include <pcz/ext/cells.h>
#include <pcz/ext/grids.h>
#include <pcz/ext/hits.h>
#include <pcz/ext/materials.h>
#include <pcz/ext/order.h>
#include <pcz/ext/sieve.h>
#include <pcz/ext/upgrade.h>
#include <pcz/registry.h>

/* A zone type in the registry. */
typedef struct loaded_type {
    pcz_zone_type table;         /* the plugin's, brought to this host's size */
    const pcz_zone_type *origin; /* the plugin's own, which `create` and `extension` get back */
    /* Each is null unless the type has that extension, whole. */
    const pcz_ext_order *order;
    const pcz_ext_cells *cells;
    const pcz_ext_geometry *geometry;
    const pcz_ext_materials *materials;
    const pcz_ext_hits *hits;
    const pcz_ext_grids *grids;
    const pcz_ext_upgrade *upgrade;
    const pcz_ext_sieve *sieve;
    struct loaded_plugin *plugin;
    pcz_type_info info;
    pcz_zone_type lent; /* `table` as other plugins get it; its calls pass `origin` on */
} loaded_type;

typedef struct zone_index {
    pcz_host host; /* first, so that the services can find the rest */
    const loaded_type *type;
    pcz_index *state; /* null while stopped */
    /* The last state, if it has a surface. The host cannot make up for a lost surface as it can
     * for a lost index, so this outlives a stop. */
    pcz_index *surface;
    uint32_t start_count; /* its forerunners' in the zone too */
    pcz_allocator allocator;
    pcz_log log;
    const pcz_option *options; /* our own deep copy; PCZ_OPTION_TURNS, if any, is the last */
    uint32_t option_count;
    uint32_t turns;
    size_t options_size;
    size_t plugin_bytes;   /* that it has allocated and not released */
    pcz_error *call_error; /* set only during `create` and edits */
} zone_index;

/* Checks and copies the options, then starts an empty index. Options that the type does not
 * declare are an error, unless they were those of `former`, a type that it replaces. */
pcz_status zone_index_create(const loaded_type *type, const pcz_option *options,
                             uint32_t option_count, const loaded_type *former,
                             const pcz_allocator *allocator, const pcz_log *log, zone_index **out,
                             pcz_error *error);

/* Null is ignored. */
void zone_index_destroy(zone_index *index);

/* Gives up the plugin's state, if any, and keeps the type, options and surface. */
void zone_index_stop(zone_index *index);

/* Gives a stopped index a new, empty state. */
pcz_status zone_index_start(zone_index *index, pcz_error *error);

/* Between these two, the plugin's first error line goes to `said`. The second makes that, or else
 * `call`, the message of a failure. */
void zone_index_listen(zone_index *index, pcz_error *said);
pcz_status zone_index_heard(zone_index *index, pcz_status status, const char *call,
                            pcz_error *error);

#endif
