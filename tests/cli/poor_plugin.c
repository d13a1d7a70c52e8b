/* The default zone type, made either very slow or quick by finding nothing. */
#include <pcz/plugin.h>

enum { DAWDLE = 20000 };

struct pcz_index {
    const pcz_host *host;
    const pcz_zone_type *list;
    pcz_index *items;
};

static void destroy(pcz_index *index) {
    if (index->items) {
        index->list->destroy(index->items);
    }
    index->host->release(index->host, index, sizeof *index, _Alignof(pcz_index));
}

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    pcz_index *index = *out = host->allocate(host, sizeof *index, _Alignof(pcz_index));
    if (!index) {
        return PCZ_ERROR_MEMORY;
    }
    *index = (pcz_index){host, host->find_type(host, "default"), NULL};
    const pcz_status status = index->list->create(index->list, host, desc, &index->items);
    if (status != PCZ_OK) {
        destroy(index);
    }
    return status;
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    return index->list->apply(index->items, changes);
}

static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    for (volatile int i = 0; IS_SLOW && i < DAWDLE; i++) {
    }
    return IS_SLOW ? index->list->cull(index->items, region, sink) : PCZ_OK;
}

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_zone_type type = {sizeof type,      .name = IS_SLOW ? "slow" : "forgetful",
                                       .create = create, .destroy = destroy,
                                       .apply = apply,   .cull = cull};
    static const pcz_zone_type *const types[] = {&type};
    static const pcz_need need = {"zone_default", 1};
    static const pcz_plugin plugin = {sizeof plugin,
                                      PCZ_ABI,
                                      IS_SLOW ? "zone_slow" : "zone_forgetful",
                                      1,
                                      .need_count = 1,
                                      .type_count = 1,
                                      .needs = &need,
                                      .types = types};
    (void)host_abi;
    return &plugin;
}
