/* The registry's insides, for the loader's own files. */
#ifndef PCZ_LOADER_REGISTRY_H
#define PCZ_LOADER_REGISTRY_H

#include "loader/client.h"
#include "loader/loaded_plugin.h"

struct pcz_registry {
    pcz_allocator allocator;
    pcz_log log;
    plugin_list plugins; /* it owns them and their images */
    registry_client *clients;
    uint16_t last_tag;
    pcz_error error;
};

#endif
