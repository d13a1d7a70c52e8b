/* The plugin on trial and those that it needs, opened directly so that no host stands between. */
#ifndef PCZ_CHECK_PLUGIN_SUBJECT_H
#define PCZ_CHECK_PLUGIN_SUBJECT_H

#include "base/array.h"

#include <pcz/plugin.h>
#include <pcz/plugin_check.h>
#include <pcz/registry.h>

typedef struct subject_type {
    pcz_zone_type table; /* first; at this host's size, and its calls pass `origin` on */
    const pcz_zone_type *origin;
} subject_type;

typedef ARRAY(subject_type) type_list;

typedef struct plugin_folder {
    const char *id;
    char *path;
} plugin_folder;

typedef struct subject {
    pcz_registry *registry;
    const char *path;
    pcz_plugin_entry_fn entry;
    type_list own, needed;
    ARRAY(plugin_folder) folders; /* its own, and those of its needs */
} subject;

/* A real registry goes first, so all that follows may trust the tables. Nothing closes it. */
pcz_status subject_open(const pcz_plugin_check_desc *desc, subject *out, pcz_error *error);

/* As pcz_ext_files gives it. */
const char *subject_folder(const subject *s, const char *id);

/* The table of an extension, or null. */
const void *subject_extension(const subject_type *type, const char *id);

#endif
