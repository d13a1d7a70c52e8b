/* One zone's instance of a zone type, and the host services that its plugin sees. */
#ifndef PCZ_LOADER_ZONE_INDEX_H
#define PCZ_LOADER_ZONE_INDEX_H

#include <pcz/ext/cells.h>
#include <pcz/ext/geometry.h>
#include <pcz/ext/order.h>
#include <pcz/registry.h>

/* A zone type in the registry. */
typedef struct loaded_type {
    pcz_zone_type table;         /* the plugin's, brought to this host's size */
    const pcz_zone_type *origin; /* the plugin's own, which `create` and `extension` get back */
    const pcz_ext_order *order;  /* null unless it has that extension, whole */
    const pcz_ext_geometry *geometry; /* likewise */
    const pcz_ext_cells *cells;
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
    const pcz_option *options; /* our own deep copy */
    uint32_t option_count;
    size_t options_size;
    size_t plugin_bytes;   /* that it has allocated and not released */
    pcz_error *call_error; /* set only during `create` and `patch` */
} zone_index;

/* Checks and copies the options, then starts an empty index. Options that the type does not
 * declare are an error, or with `drop_unknown` are left out. */
pcz_status zone_index_create(const loaded_type *type, const pcz_option *options,
                             uint32_t option_count, bool drop_unknown,
                             const pcz_allocator *allocator, const pcz_log *log, zone_index **out,
                             pcz_error *error);

/* Null is ignored. */
void zone_index_destroy(zone_index *index);

/* Gives up the plugin's state, if any, and keeps the type, options and surface. */
void zone_index_stop(zone_index *index);

/* Gives a stopped index a new, empty state. */
pcz_status zone_index_start(zone_index *index, pcz_error *error);

/* For an index with a surface, whose type can edit it. */
pcz_status zone_index_patch(zone_index *index, const pcz_geometry_patch *patch, pcz_error *error);

#endif
