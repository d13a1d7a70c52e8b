/* A plugin file with one mock type, built in several variants. The type is named after the plugin,
 * and each `create` logs which version of the code it is. */
#include "loader/mock_type.h"

#ifndef ID
#define ID "plain"
#endif
#ifndef TYPE
#define TYPE ID
#endif
#ifndef VERSION
#define VERSION 1
#endif
#ifndef ABI
#define ABI PCZ_ABI
#endif
#ifndef VICE
#define VICE MOCK_BEHAVES
#endif
#ifndef NEED
#define NEED NULL
#endif

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

static const pcz_need need = {NEED, 1};

/* A dependant's indexes are really those of the type that it needs. */
static pcz_status create_needed(const pcz_zone_type *type, const pcz_host *host,
                                const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    const pcz_zone_type *needed = host->find_type(host, need.id);
    return needed ? needed->create(needed, host, desc, out) : PCZ_ERROR_NOT_FOUND;
}

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    (void)host_abi;
    static mock state = {.vice = VICE, .greeting = ID " version " TEXT_OF(VERSION)};
    static pcz_zone_type type;
    static const pcz_zone_type *const types[] = {&type};
    static pcz_plugin plugin = {.struct_size = sizeof plugin,
                                .abi = ABI,
                                .id = ID,
                                .version = VERSION,
                                .type_count = 1,
                                .needs = &need,
                                .types = types};
    type = make_mock_type(TYPE, &state);
    type.create = need.id ? create_needed : type.create;
    plugin.need_count = need.id ? 1 : 0;
    return &plugin;
}
