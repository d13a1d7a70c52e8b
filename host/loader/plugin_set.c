#include "loader/plugin_set.h"

#include "base/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const plugin_image *find_image(const plugin_set *set, const char *id) {
    for (uint32_t i = 0; i < set->images.count; i++) {
        if (strcmp(set->images.items[i]->info.id, id) == 0) {
            return set->images.items[i];
        }
    }
    return NULL;
}

pcz_status plugin_set_add_file(plugin_set *set, const char *path) {
    pcz_registry *registry = set->registry;
    if (!array_reserve(&registry->allocator, &set->images, 1)) {
        return FAIL_MEMORY(&registry->error);
    }
    plugin_image *image = NULL;
    TRY(plugin_image_open(registry, path, &image));
    if (find_image(set, image->info.id) || plugin_list_find(&registry->plugins, image->info.id)) {
        message_log(&registry->log, PCZ_LOG_INFO, "%s is passed over for an earlier '%s'", path,
                    image->info.id);
        plugin_image_close(&registry->allocator, image);
    } else {
        array_put(&set->images, image);
    }
    return PCZ_OK;
}

typedef struct folder_scan {
    pcz_registry *registry;
    const char *folder;
    ARRAY(char *) paths;
} folder_scan;

static pcz_status note_plugin_file(void *context, const char *name) {
    folder_scan *scan = context;
    const char *suffix = strrchr(name, '.');
    if (name[0] == '.' || !suffix || strcmp(suffix, PLUGIN_SUFFIX) != 0) {
        return PCZ_OK;
    }
    file_path path;
    const char *slash = scan->folder[strlen(scan->folder) - 1] == '/' ? "" : "/";
    if ((size_t)snprintf(path.text, sizeof path.text, "%s%s%s", scan->folder, slash, name) >=
        sizeof path.text) {
        return FAIL(&scan->registry->error, PCZ_ERROR_LIMIT, "the path of %s is too long", name);
    }
    if (system_is_folder(path.text)) {
        return PCZ_OK;
    }
    const pcz_allocator *allocator = &scan->registry->allocator;
    char *copy =
        array_reserve(allocator, &scan->paths, 1) ? memory_copy_text(allocator, path.text) : NULL;
    if (!copy) {
        return FAIL_MEMORY(&scan->registry->error);
    }
    array_put(&scan->paths, copy);
    return PCZ_OK;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

pcz_status plugin_set_add_folder(plugin_set *set, const char *folder) {
    pcz_registry *registry = set->registry;
    folder_scan scan = {.registry = registry, .folder = folder};
    pcz_status status = system_list_folder(folder, note_plugin_file, &scan, &registry->error);
    if (status != PCZ_OK) {
        message_prepend(&registry->error, "%.512s: ", folder);
    } else if (scan.paths.count) {
        qsort(scan.paths.items, scan.paths.count, sizeof *scan.paths.items, compare_paths);
    }
    for (uint32_t i = 0; i < scan.paths.count; i++) {
        if (status == PCZ_OK) {
            status = plugin_set_add_file(set, scan.paths.items[i]);
        }
        memory_release_text(&registry->allocator, scan.paths.items[i]);
    }
    array_release(&registry->allocator, &scan.paths);
    return status;
}

/* The first of its needs that is still in the set, if any. */
static const plugin_image *waits_for(const plugin_set *set, const plugin_image *image) {
    const plugin_image *needed = NULL;
    for (uint32_t i = 0; !needed && i < image->table.need_count; i++) {
        needed = find_image(set, image->table.needs[i].id);
    }
    return needed;
}

static bool comes_before(const plugin_image *a, const plugin_image *b) {
    const bool a_is_core = a->table.flags & PCZ_PLUGIN_CORE;
    const bool b_is_core = b->table.flags & PCZ_PLUGIN_CORE;
    return a_is_core != b_is_core ? a_is_core : strcmp(a->info.id, b->info.id) < 0;
}

/* Every plugin left waits for another, so following needs for long enough ends on a cycle. */
static pcz_status fail_with_cycle(const plugin_set *set) {
    const plugin_image *start = set->images.items[0];
    for (uint32_t i = 0; i < set->images.count; i++) {
        start = waits_for(set, start);
    }
    pcz_error *error = &set->registry->error;
    message_set(error, "%.512s: its needs form a cycle: '%s'", start->info.path, start->info.id);
    const plugin_image *image = start;
    do {
        image = waits_for(set, image);
        message_append(error, " needs '%s'", image->info.id);
    } while (image != start);
    return PCZ_ERROR_PLUGIN;
}

static pcz_status register_next(plugin_set *set) {
    plugin_image **next = NULL;
    for (uint32_t i = 0; i < set->images.count; i++) {
        plugin_image **image = &set->images.items[i];
        if (!waits_for(set, *image) && (!next || comes_before(*image, *next))) {
            next = image;
        }
    }
    if (!next) {
        return fail_with_cycle(set);
    }
    pcz_registry *registry = set->registry;
    TRY(plugin_list_bind(&registry->allocator, &registry->plugins, *next, &registry->error));
    *next = set->images.items[--set->images.count];
    return PCZ_OK;
}

pcz_status plugin_set_finish(plugin_set *set, pcz_status gathered) {
    const pcz_allocator *allocator = &set->registry->allocator;
    plugin_list *plugins = &set->registry->plugins;
    const uint32_t count_before = plugins->count;
    pcz_status status = gathered;
    while (status == PCZ_OK && set->images.count) {
        status = register_next(set);
    }
    while (status != PCZ_OK && plugins->count > count_before) {
        loaded_plugin_destroy(allocator, plugins->items[--plugins->count]);
    }
    while (set->images.count) {
        plugin_image_close(allocator, set->images.items[--set->images.count]);
    }
    array_release(allocator, &set->images);
    return status;
}
