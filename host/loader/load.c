/* The ways into the registry: a file, a linked-in entry, a folder, and the default places. */
#include "base/message.h"
#include "loader/plugin_set.h"

#include <stdio.h>
#include <string.h>

static pcz_status require_path(pcz_registry *registry, const char *path) {
    if (!registry) {
        return PCZ_ERROR_ARGUMENT;
    }
    return path && path[0] ? PCZ_OK
                           : FAIL(&registry->error, PCZ_ERROR_ARGUMENT, "a plugin path is empty");
}

static pcz_status register_image(pcz_registry *registry, plugin_image *image) {
    const pcz_status status =
        plugin_list_bind(&registry->allocator, &registry->plugins, image, &registry->error);
    if (status != PCZ_OK) {
        plugin_image_close(&registry->allocator, image);
    }
    return status;
}

pcz_status pcz_registry_load(pcz_registry *registry, const char *path) {
    TRY(require_path(registry, path));
    plugin_image *image = NULL;
    TRY(plugin_image_open(registry, path, &image));
    return register_image(registry, image);
}

pcz_status pcz_registry_add(pcz_registry *registry, pcz_plugin_entry_fn entry) {
    if (!registry || !entry) {
        return FAIL(registry ? &registry->error : NULL, PCZ_ERROR_ARGUMENT, "the entry is null");
    }
    plugin_image *image = NULL;
    TRY(plugin_image_adopt(registry, entry, &image));
    return register_image(registry, image);
}

pcz_status pcz_registry_load_folder(pcz_registry *registry, const char *folder) {
    TRY(require_path(registry, folder));
    plugin_set set = {.registry = registry};
    return plugin_set_finish(&set, plugin_set_add_folder(&set, folder));
}

/* An empty entry means nothing here, though in PATH it would mean the working directory. */
static pcz_status add_folder_list(plugin_set *set, const char *list) {
    while (*(list += strspn(list, PATH_LIST_SEPARATOR))) {
        const size_t length = strcspn(list, PATH_LIST_SEPARATOR);
        file_path folder;
        if (length >= sizeof folder.text) {
            return FAIL(&set->registry->error, PCZ_ERROR_LIMIT,
                        "a folder in PCZ_PLUGIN_PATH has too long a name");
        }
        memcpy(folder.text, list, length);
        folder.text[length] = '\0';
        list += length;
        if (system_is_folder(folder.text)) {
            TRY(plugin_set_add_folder(set, folder.text));
        } else {
            message_log(&set->registry->log, PCZ_LOG_WARNING,
                        "PCZ_PLUGIN_PATH names %s, which is not a folder", folder.text);
        }
    }
    return PCZ_OK;
}

static pcz_status add_environment_folders(plugin_set *set) {
    char *list = NULL;
    if (system_environment(&set->registry->allocator, "PCZ_PLUGIN_PATH", &list) != PCZ_OK) {
        return FAIL_MEMORY(&set->registry->error);
    }
    const pcz_status status = list ? add_folder_list(set, list) : PCZ_OK;
    memory_release_text(&set->registry->allocator, list);
    return status;
}

static bool join(const file_path *folder, const char *name, file_path *out) {
    return (size_t)snprintf(out->text, sizeof out->text, "%s/%s", folder->text, name) <
           sizeof out->text;
}

static bool find_folder_near_library(file_path *out) {
    file_path own;
    if (!system_own_folder(&own)) {
        return false;
    }
    if (join(&own, UNINSTALLED_MARKER, out) && system_is_file(out->text)) {
        return join(&own, "../plugins", out) && system_is_folder(out->text);
    }
#ifdef PARENT_BUILD_ROOT
    if (join(&own, "", out) &&
        strncmp(out->text, PARENT_BUILD_ROOT, strlen(PARENT_BUILD_ROOT)) == 0) {
        *out = (file_path){PLUGINS_IN_BUILD};
        return system_is_folder(out->text);
    }
#endif
    /* The second is for a DLL, and for a program that has the library linked into it. */
    return (join(&own, "pcz", out) && system_is_folder(out->text)) ||
           (join(&own, PLUGINS_FROM_BINDIR, out) && system_is_folder(out->text));
}

static pcz_status add_installed_folder(plugin_set *set) {
    file_path near;
    if (find_folder_near_library(&near)) {
        return plugin_set_add_folder(set, near.text);
    }
    return system_is_folder(PLUGINS_AT_PREFIX) ? plugin_set_add_folder(set, PLUGINS_AT_PREFIX)
                                               : PCZ_OK;
}

static pcz_status add_defaults(plugin_set *set, const char *const *paths, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        TRY(require_path(set->registry, paths ? paths[i] : NULL));
        TRY(plugin_set_add_file(set, paths[i]));
    }
    TRY(add_environment_folders(set));
    return add_installed_folder(set);
}

pcz_status pcz_registry_load_defaults(pcz_registry *registry, const char *const *paths,
                                      uint32_t count) {
    if (!registry) {
        return PCZ_ERROR_ARGUMENT;
    }
    plugin_set set = {.registry = registry};
    return plugin_set_finish(&set, add_defaults(&set, paths, count));
}
