/* Heightmaps that are bare samples, with nothing to say what form they have. */
#ifndef PCZ_IO_MODEL_RAW_HEIGHTS_H
#define PCZ_IO_MODEL_RAW_HEIGHTS_H

#include "io/model/heightmap.h"

/* In the order of the PCZ_HEIGHTS_ values, and then null. */
extern const char *const height_format_names[];

/* Fills in the layout's format, columns and rows, or says why the file's length fits none. */
pcz_status raw_heights_measure(span file, bool may_be_8_bit, heightmap_layout *layout,
                               pcz_error *error);

/* Floats set the layout's size, and move its origin, if it has no size and they are not shares. */
pcz_status raw_heights_decode(span file, heightmap_layout *layout, uint16_t *out, pcz_error *error);

/* Reports another reading if that is far smoother. `given` is what the caller asked for. */
pcz_status raw_heights_doubt(document *doc, const char *name, span file,
                             const heightmap_layout *given, const heightmap_layout *taken);

#endif
