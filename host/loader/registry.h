/* The registry's insides, for the loader's own files. */
#ifndef PCZ_LOADER_REGISTRY_H
#define PCZ_LOADER_REGISTRY_H

#include "loader/client.h"
#include "loader/loaded_plugin.h"

#include <stdatomic.h>

struct pcz_registry {
    pcz_allocator allocator;
    pcz_log log;
    plugin_list plugins; /* it owns them and their images */
    registry_client *clients;
    atomic_int content_count;
    uint16_t last_tag;
    pcz_error error;
};

/* PCZ_ERROR_BUSY while any content exists. */
pcz_status registry_check_no_content(pcz_registry *registry);

#endif
