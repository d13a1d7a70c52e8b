#include "io/idtech/idtech.h"

#include "io/support/file.h"

#include <string.h>

static pcz_status read_map_beside(document *doc, const char *proc_path, const proc_extras *extras,
                                  bool open_doors) {
    static const char *const extensions[] = {"map", "MAP", "Map"};
    const int stem = (int)(strlen(proc_path) - strlen("proc"));
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        const char *path = arena_format(&doc->scratch, "%.*s%s", stem, proc_path, extensions[i]);
        if (!path) {
            return FAIL_MEMORY(doc->error);
        }
        span file = {0};
        pcz_status status = file_read(&doc->scratch, path, &file, doc->error);
        if (status == PCZ_ERROR_NOT_FOUND) {
            continue;
        }
        TRY(document_note_file(doc, NULL, path));
        status = status == PCZ_OK ? map_read(doc, file, extras, open_doors) : status;
        if (status != PCZ_OK) {
            const char *slash = strrchr(path, '/');
            message_prepend(doc->error, "%s: ", slash ? slash + 1 : path);
        }
        return status;
    }
    if (extras->models.count == 0) {
        return PCZ_OK;
    }
    return document_report(doc, PCZ_LOG_INFO, "no-map", extras->models.items[0]->name,
                           "%u entity models are left out, because only the .map says where they "
                           "stand; put it beside the .proc to have them",
                           extras->models.count);
}

pcz_status idtech_read(document *doc, const char *path, span file, uint32_t flags) {
    proc_extras extras = {0};
    doc->z_up = true;
    pcz_status status = proc_read(doc, file, &extras);
    if (status == PCZ_OK && !(flags & PCZ_LOAD_NO_ENTITIES)) {
        status = read_map_beside(doc, path, &extras, flags & PCZ_LOAD_OPEN_DOORS);
    }
    array_release(&doc->scratch.allocator, &extras.models);
    name_map_release(&doc->scratch.allocator, &extras.model_names);
    return status;
}
