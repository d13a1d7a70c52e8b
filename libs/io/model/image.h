#ifndef PCZ_IO_MODEL_IMAGE_H
#define PCZ_IO_MODEL_IMAGE_H

#include "io/model/assets.h"
#include "io/support/text.h"

#include <pcz/mesh.h>

/* By its first bytes; null if they are of no format that glTF has. */
const char *image_media_type(span bytes);

/* Reads only the header of a PNG, a JPEG or a WebP, whose bytes must last as long as `store`. */
pcz_status image_describe(assets *store, const char *name, span bytes, const pcz_image **out,
                          pcz_error *error);

#endif
