/* Noticing that a level or a plugin has been written again. */
#include "cli/terminal.h"
#include "cli/view/viewer.h"

bool file_is_ready(const char *path, watched_file *known) {
    struct stat now;
    if (stat(path, &now) != 0) {
        return false;
    }
    const struct stat *was = &known->facts;
    const bool differs = now.st_mtim.tv_sec != was->st_mtim.tv_sec ||
                         now.st_mtim.tv_nsec != was->st_mtim.tv_nsec ||
                         now.st_size != was->st_size || now.st_ino != was->st_ino;
    const bool is_ready = known->has_changed && !differs;
    *known = (watched_file){now, .is_known = true, .has_changed = differs && known->is_known};
    return is_ready;
}

static int reload_plugin(viewer *app, const char *own_id) {
    stage *level = &app->stage;
    char id[PCZ_MAX_NAME + 1]; /* the registry's goes with the old code */
    snprintf(id, sizeof id, "%s", own_id);
    if (pcz_registry_reload(level->open.registry, id) != PCZ_OK) {
        warn("%s", pcz_registry_error(level->open.registry));
        viewer_tell(app, "%s changed but does not load, so the old one stays", id);
        return EXIT_DONE;
    }
    viewer_tell(app, "reloaded %s", id);
    TRY_EXIT(session_update(&level->open));
    return census_take(&level->open, NULL, &level->whole);
}

int watch_plugins(viewer *app) {
    stage *level = &app->stage;
    uint32_t count = 0;
    while (pcz_registry_plugin(level->open.registry, count)) {
        count++;
    }
    if (!level->plugin_files && !(level->plugin_files = calloc(count + 1, sizeof(watched_file)))) {
        return fail("out of memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        const pcz_plugin_info *plugin = pcz_registry_plugin(level->open.registry, i);
        if (file_is_ready(plugin->path, &level->plugin_files[i])) {
            TRY_EXIT(reload_plugin(app, plugin->id));
        }
    }
    return EXIT_DONE;
}
