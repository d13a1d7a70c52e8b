/* The registry holds plugins. Worlds share one, and it outlives them.
 *
 * A call that takes a mutable registry needs it to itself. Loading may run beside views and
 * queries, but not beside edits; unloading and reloading need every world of it idle.
 */
#ifndef PCZ_REGISTRY_H
#define PCZ_REGISTRY_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

struct pcz_plugin;

typedef struct pcz_registry_desc {
    pcz_allocator allocator;
    pcz_log log;
    uint64_t reserved[4];
} pcz_registry_desc;

/* `desc` may be null. The new registry has no plugins. */
PCZ_API pcz_status pcz_registry_create(const pcz_registry_desc *desc, pcz_registry **out);

/* PCZ_ERROR_BUSY while it has worlds or content. Null is ignored. */
PCZ_API pcz_status pcz_registry_destroy(pcz_registry *registry);

/* Why the last call on it failed; valid until the next. Never null. */
PCZ_API const char *pcz_registry_error(const pcz_registry *registry);

/* Loads one plugin file, whose needs must be loaded already. No folder is searched: a bare name is
 * a file in the working directory, as for fopen. */
PCZ_API pcz_status pcz_registry_load(pcz_registry *registry, const char *path);

/* Loads every plugin in a folder, all or none: the core plugin first, then by needs, then by id.
 * A file whose id is loaded already is passed over. */
PCZ_API pcz_status pcz_registry_load_folder(pcz_registry *registry, const char *folder);

/* As pcz_registry_load_folder, for one set made of the `count` files in `paths`, the folders in the
 * environment's PCZ_PLUGIN_PATH, and the installed folder. The first of each id wins. */
PCZ_API pcz_status pcz_registry_load_defaults(pcz_registry *registry, const char *const *paths,
                                              uint32_t count);

/* Registers a plugin that is linked into the program, for platforms with no dlopen. */
PCZ_API pcz_status pcz_registry_add(pcz_registry *registry,
                                    const struct pcz_plugin *(*entry)(uint32_t host_abi));

/* PCZ_ERROR_BUSY, naming them, if other plugins need it or zones use it. Given `fallback_type`,
 * those zones move to that type instead, all or none. */
PCZ_API pcz_status pcz_registry_unload(pcz_registry *registry, const char *id,
                                       const char *fallback_type);

/* Loads a plugin's file afresh and rebuilds every index that rests on it, in every world. On any
 * failure the old code stays in use. */
PCZ_API pcz_status pcz_registry_reload(pcz_registry *registry, const char *id);

typedef struct pcz_type_info {
    const char *name;
    const char *summary; /* may be empty */
    const pcz_option_info *options;
    uint32_t option_count;
    uint32_t plugin_version;
    bool makes_surfaces; /* it has <pcz/ext/geometry.h> */
} pcz_type_info;

typedef struct pcz_plugin_info {
    const char *id;
    const char *path; /* empty if it was linked in */
    uint32_t version;
    uint32_t type_count;
    const pcz_type_info *const *types;
} pcz_plugin_info;

/* Plugins in load order, and null past the last. The registry owns what these two return, which
 * is valid until that plugin is unloaded or reloaded. */
PCZ_API const pcz_plugin_info *pcz_registry_plugin(const pcz_registry *registry, uint32_t index);

/* Null if no loaded plugin has that zone type. */
PCZ_API const pcz_type_info *pcz_registry_type(const pcz_registry *registry, const char *name);

PCZ_END_DECLS

#endif
