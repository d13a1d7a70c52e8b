/* A zone type whose options changed. Version 1 had `reach` and `width`, both in centimetres, and
 * `fast`. Version 2 calls the first `range`, has both in metres, and is always fast. */
#include <pcz/ext/upgrade.h>

#include <string.h>

static const pcz_option_info options[2][3] = {
    {{"reach", PCZ_OPTION_INTEGER, ""},
     {"width", PCZ_OPTION_REAL, ""},
     {"fast", PCZ_OPTION_INTEGER, ""}},
    {{"range", PCZ_OPTION_REAL, ""},
     {"width", PCZ_OPTION_REAL, ""},
     {"label", PCZ_OPTION_STRING, ""}},
};

static pcz_status upgrade(const pcz_zone_type *type, pcz_upgrade *job) {
    (void)type;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->option_count; i++) {
        pcz_option option = job->options[i];
        if (strcmp(option.name, "reach") == 0) {
            option = (pcz_option){"range", PCZ_OPTION_REAL, .real = (double)option.integer / 100};
        } else if (strcmp(option.name, "width") == 0 && job->version == 1) {
            option.real /= 100;
        }
        job->options[kept] = option;
        kept += strcmp(option.name, "fast") != 0;
        if (option.real < 0) {
            job->refusal = "no length may be negative now";
            return PCZ_ERROR_ARGUMENT;
        }
    }
    char *label = job->allocate(job, sizeof "old");
    if (!label) {
        return PCZ_ERROR_MEMORY;
    }
    job->options[kept] =
        (pcz_option){"label", PCZ_OPTION_STRING, .string = memcpy(label, "old", sizeof "old")};
    job->option_count = kept + 1;
    return PCZ_OK;
}

static const void *extension(const pcz_zone_type *type, const char *id) {
    static const pcz_ext_upgrade table = {sizeof table, .upgrade = upgrade};
    (void)type;
    return VERSION > 1 && strcmp(id, PCZ_EXT_UPGRADE) == 0 ? &table : NULL;
}

/* Its zones are always empty, so the host serves as the index. */
static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type, (void)desc;
    *out = (pcz_index *)host;
    return PCZ_OK;
}

static void destroy(pcz_index *index) {
    (void)index;
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    (void)index, (void)changes;
    return PCZ_OK;
}

static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    (void)index, (void)region, (void)sink;
    return PCZ_OK;
}

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_zone_type type = {
        sizeof type,      .name = "aging", .create = create,       .destroy = destroy,
        .apply = apply,   .cull = cull,    .extension = extension, .options = options[VERSION - 1],
        .option_count = 3};
    static const pcz_zone_type *const types[] = {&type};
    static const pcz_plugin plugin = {sizeof plugin, PCZ_ABI,         "aging",
                                      VERSION,       .type_count = 1, .types = types};
    (void)host_abi;
    return &plugin;
}
