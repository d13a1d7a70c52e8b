/* Heightmaps, as the options of a zone of the type "terrain". */
#ifndef PCZ_IO_MODEL_HEIGHTMAP_H
#define PCZ_IO_MODEL_HEIGHTMAP_H

#include "io/model/document.h"
#include "io/support/text.h"

typedef struct heightmap_layout {
    pcz_vec3 origin;
    pcz_vec3 size; /* all zero means one for each cell, and a tenth as high as it is long */
    uint32_t columns, rows; /* of a raw file; both zero means that it is square */
    uint32_t format;        /* of a raw file: one of PCZ_HEIGHTS_ */
} heightmap_layout;

bool is_heightmap(const char *name);

/* Gives a zone its type and options, and fills in the layout's defaults. `name` gives the format.
 */
pcz_status heightmap_read(document *doc, const char *name, span file, heightmap_layout *layout,
                          pcz_zone_desc *zone);

/* A level of one terrain zone, which fills all space. */
pcz_status heightmap_read_level(document *doc, const char *name, span file,
                                heightmap_layout layout);

#endif
