/* Opening a PNG that may be hostile, for images and heightmaps alike. */
#ifndef PCZ_IO_MODEL_PNG_FILE_H
#define PCZ_IO_MODEL_PNG_FILE_H

#include "io/support/text.h"

#include <spng.h>

typedef struct png_file {
    spng_ctx *decoder; /* free it with spng_ctx_free, even if opening fails */
    uint32_t width, height;
    span bytes;
    size_t at, chunk_end;
} png_file;

/* Reads only the header. The decoder points to `out`. Refuses a file that is too large, or too
 * short for its size. */
pcz_status png_file_open(span bytes, uint32_t longest_side, png_file *out, pcz_error *error);

/* The status for what libspng returned. */
pcz_status png_file_check(int failure, pcz_error *error);

#endif
