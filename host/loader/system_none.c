/* For systems that cannot load code. Plugins are linked in, and given to pcz_registry_add. */
#include "loader/system.h"

#include "base/message.h"

#include <stdio.h>

static pcz_status refuse(pcz_error *error) {
    return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                "this build of pcz opens no plugin files; link the plugin in");
}

pcz_status system_open_library(const char *path, bool in_place, shared_library *out,
                               pcz_error *error) {
    (void)path, (void)in_place, (void)out;
    return refuse(error);
}

void system_close_library(shared_library *library) {
    (void)library;
}

pcz_plugin_entry_fn system_find_entry(const shared_library *library) {
    (void)library;
    return NULL;
}

pcz_status system_list_folder(const char *folder, name_visitor visit, void *context,
                              pcz_error *error) {
    (void)folder, (void)visit, (void)context;
    return refuse(error);
}

bool system_is_file(const char *path) {
    (void)path;
    return false;
}

bool system_is_folder(const char *path) {
    (void)path;
    return false;
}

bool system_absolute_path(const char *path, file_path *out) {
    return (size_t)snprintf(out->text, sizeof out->text, "%s", path) < sizeof out->text;
}

bool system_own_folder(file_path *out) {
    (void)out;
    return false;
}

pcz_status system_environment(const pcz_allocator *allocator, const char *name, char **out) {
    (void)allocator, (void)name;
    *out = NULL;
    return PCZ_OK;
}
