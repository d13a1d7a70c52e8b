/* A zone type's extension: taking over the options of an earlier version of its plugin. */
#ifndef PCZ_EXT_UPGRADE_H
#define PCZ_EXT_UPGRADE_H

#include <pcz/plugin.h>

#define PCZ_EXT_UPGRADE "pcz.upgrade/1"

typedef struct pcz_upgrade {
    uint32_t struct_size;
    /* Of the plugin that the options were for. Zero means that it is not known, and that some of
     * them are not declared, or not of their declared kind. */
    uint32_t version;
    /* Rename, change, remove and add them in place, and leave those that you do not know. Each has
     * a name, and a value of its kind. Do not write to what they point to. */
    pcz_option *options;
    uint32_t option_count;
    uint32_t capacity; /* has room for each option that the type declares, besides those */
    /* Memory for a new name or value, which the host frees. Null if there is none. */
    void *(*allocate)(struct pcz_upgrade *upgrade, size_t size);
    const char *refusal; /* may be set when failing, and becomes the error that the caller sees */
} pcz_upgrade;

typedef struct pcz_ext_upgrade {
    uint32_t struct_size;
    /* [any] Runs before `create`. What it leaves is checked as any options are, and is what the
     * zone has and saves from then on. */
    pcz_status (*upgrade)(const pcz_zone_type *type, pcz_upgrade *upgrade);
    /* An earlier version's options, for `pcz plugin-check` to try it on. */
    const pcz_option *sample_options;
    uint32_t sample_option_count, sample_version;
} pcz_ext_upgrade;

#endif
