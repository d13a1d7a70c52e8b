/* Levels of id Tech 4: the compiled .proc, and the entities of the .map that it came from. */
#ifndef PCZ_IO_IDTECH_IDTECH_H
#define PCZ_IO_IDTECH_IDTECH_H

#include "io/model/document.h"
#include "io/support/text.h"

/* What a .proc holds that only its .map can put to use. */
typedef struct proc_extras {
    ARRAY(const pcz_mesh *) models;
    name_map model_names; /* in lower case */
    const pcz_branch *branches;
    uint32_t branch_count;
} proc_extras;

static inline uint32_t zone_of_area(int32_t area) {
    return (uint32_t)area + 1;
}

pcz_status proc_read(document *doc, span file, proc_extras *extras);

/* Puts a box round the volume of each area that has an end, which makes it quicker to find. */
pcz_status area_bounds_find(document *doc, const proc_extras *extras);

pcz_status map_read(document *doc, span file, const proc_extras *extras, bool open_doors);

/* Both files. `flags` are those of pcz_load_desc. */
pcz_status idtech_read(document *doc, const char *path, span file, uint32_t flags);

#endif
