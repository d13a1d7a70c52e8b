#include "loader/plugin_image.h"

#include "base/message.h"
#include "loader/registry.h"
#include "loader/tables.h"

#include <string.h>

static pcz_status read_types(pcz_registry *registry, plugin_image *image) {
    const pcz_allocator *allocator = &registry->allocator;
    const uint32_t count = image->table.type_count;
    const pcz_type_info **infos = memory_allocate(allocator, count * sizeof *infos);
    image->types = memory_allocate(allocator, count * sizeof *image->types);
    image->info.types = infos;
    image->info.type_count = count;
    if (!infos || !image->types) {
        return FAIL_MEMORY(&registry->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(tables_read_type(image->table.types[i], &registry->log, &image->types[i],
                             &registry->error));
        image->types[i].info.plugin_version = image->table.version;
        infos[i] = &image->types[i].info;
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(infos[j]->name, infos[i]->name) == 0) {
                return FAIL(&registry->error, PCZ_ERROR_DUPLICATE,
                            "it has two zone types named '%s'", infos[i]->name);
            }
        }
    }
    return PCZ_OK;
}

static pcz_status read_image(pcz_registry *registry, pcz_plugin_entry_fn entry, const char *path,
                             plugin_image *image) {
    TRY(tables_read_plugin(entry, &image->table, &registry->error));
    image->info.id = image->table.id;
    image->info.version = image->table.version;
    image->info.path = memory_copy_text(&registry->allocator, path);
    return image->info.path ? read_types(registry, image) : FAIL_MEMORY(&registry->error);
}

static pcz_status read_file(pcz_registry *registry, const char *path, plugin_image *image) {
    pcz_error *error = &registry->error;
    file_path absolute;
    if (!system_absolute_path(path, &absolute)) {
        return FAIL(error, PCZ_ERROR_LIMIT, "its full path is unknown or too long");
    }
    char *setting = NULL;
    if (system_environment(&registry->allocator, "PCZ_PLUGIN_IN_PLACE", &setting) != PCZ_OK) {
        return FAIL_MEMORY(error);
    }
    const bool in_place = setting && strcmp(setting, "1") == 0;
    memory_release_text(&registry->allocator, setting);

    TRY(system_open_library(absolute.text, in_place, &image->library, error));
    const pcz_plugin_entry_fn entry = system_find_entry(&image->library);
    if (!entry) {
        return FAIL(error, PCZ_ERROR_PLUGIN,
                    "it is not a pcz plugin: it does not export pcz_plugin_entry");
    }
    TRY(read_image(registry, entry, absolute.text, image));
    size_t length = strlen(absolute.text);
    while (length > 0 && !strchr(FOLDER_SEPARATORS, absolute.text[length - 1])) {
        absolute.text[--length] = '\0';
    }
    image->folder = memory_copy_text(&registry->allocator, absolute.text);
    return image->folder ? PCZ_OK : FAIL_MEMORY(error);
}

static pcz_status hand_over(pcz_registry *registry, pcz_status status, const char *label,
                            plugin_image *image, plugin_image **out) {
    if (status != PCZ_OK) {
        message_prepend(&registry->error, "%.512s: ", label);
        plugin_image_close(&registry->allocator, image);
        image = NULL;
    }
    *out = image;
    return status;
}

pcz_status plugin_image_open(pcz_registry *registry, const char *path, plugin_image **out) {
    plugin_image *image = memory_allocate_zeroed(&registry->allocator, sizeof *image);
    const pcz_status status =
        image ? read_file(registry, path, image) : FAIL_MEMORY(&registry->error);
    return hand_over(registry, status, path, image, out);
}

pcz_status plugin_image_adopt(pcz_registry *registry, pcz_plugin_entry_fn entry,
                              plugin_image **out) {
    plugin_image *image = memory_allocate_zeroed(&registry->allocator, sizeof *image);
    const pcz_status status =
        image ? read_image(registry, entry, "", image) : FAIL_MEMORY(&registry->error);
    const char *label = image && image->info.id ? image->info.id : "a linked-in plugin";
    return hand_over(registry, status, label, image, out);
}

void plugin_image_close(const pcz_allocator *allocator, plugin_image *image) {
    if (image) {
        const uint32_t count = image->info.type_count;
        memory_release(allocator, image->types, count * sizeof *image->types);
        memory_release(allocator, image->info.types, count * sizeof *image->info.types);
        memory_release_text(allocator, image->info.path);
        memory_release_text(allocator, image->folder);
        system_close_library(&image->library);
        memory_release(allocator, image, sizeof *image);
    }
}

const char *plugin_image_label(const plugin_image *image) {
    return image->info.path[0] ? image->info.path : image->info.id;
}
