/* glTF 2.0, in and out. docs/format.md says what is kept, and how a world is saved in it. */
#ifndef PCZ_IO_GLTF_GLTF_H
#define PCZ_IO_GLTF_GLTF_H

#include "io/model/document.h"
#include "io/support/text.h"

/* Reads either form. What the names of nodes mean is left to rooms_interpret. */
pcz_status gltf_read(document *doc, const char *path, span file);

/* The document must have Y up, and a home for each node that is to keep one. */
pcz_status gltf_write(document *doc, const char *path, bool binary);

#endif
