#ifndef PCZ_IO_MODEL_IMAGE_H
#define PCZ_IO_MODEL_IMAGE_H

#include "io/model/assets.h"
#include "io/support/text.h"

#include <pcz/mesh.h>

/* Copies a PNG or a JPEG, reading only its header. */
pcz_status image_create(assets *store, const char *name, span bytes, const pcz_image **out,
                        pcz_error *error);

#endif
