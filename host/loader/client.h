/* The registry as its worlds see it. It knows them only through this table. */
#ifndef PCZ_LOADER_CLIENT_H
#define PCZ_LOADER_CLIENT_H

#include "loader/zone_index.h"

/* A change of plugins, as a map from each type in use to the one that should take its place. */
typedef struct type_change {
    /* The same type if it is not affected; null if it goes and nothing replaces it. */
    const loaded_type *(*successor)(const struct type_change *change, const loaded_type *type);
} type_change;

typedef struct registry_client {
    /* Builds a new index, beside the old, for each affected zone. If some have no successor it
     * fails with PCZ_ERROR_BUSY, and the message is a list of their names. */
    pcz_status (*prepare)(struct registry_client *client, const type_change *change,
                          pcz_error *error);
    /* Switches to the prepared indexes or drops them. It follows any `prepare`, a failed one too,
     * and is harmless without one. */
    void (*finish)(struct registry_client *client, bool commit);
    struct registry_client *previous, *next; /* the registry's */
} registry_client;

/* Returns a tag for the world's handles, which differs from those of the 65,534 before it. */
uint16_t registry_attach(pcz_registry *registry, registry_client *client);
void registry_detach(pcz_registry *registry, registry_client *client);

/* Counts indexes that are in no world, whose plugins must stay as they are. Safe on any thread. */
void registry_count_content(pcz_registry *registry, int change);

/* PCZ_ERROR_NOT_FOUND lists the types that there are. */
pcz_status registry_find_type(const pcz_registry *registry, const char *name,
                              const loaded_type **out, pcz_error *error);

const pcz_allocator *registry_allocator(const pcz_registry *registry);
const pcz_log *registry_log(const pcz_registry *registry);
pcz_error *registry_error(pcz_registry *registry);

#endif
