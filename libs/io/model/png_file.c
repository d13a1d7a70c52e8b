#include "io/model/png_file.h"

/* libspng would otherwise allocate whatever a chunk of text or a colour profile claims to need. */
enum { MOST_METADATA = 32 << 20 };

enum { BEST_DEFLATE_RATIO = 1032 };

pcz_status png_file_check(int failure, pcz_error *error) {
    if (failure == SPNG_EMEM) {
        return FAIL_MEMORY(error);
    }
    if (failure == SPNG_ECHUNK_LIMITS) {
        return FAIL(error, PCZ_ERROR_LIMIT, "its metadata is over the limit of 32 MiB");
    }
    return failure ? FAIL(error, PCZ_ERROR_FORMAT, "bad PNG: %s", spng_strerror(failure)) : PCZ_OK;
}

pcz_status png_file_open(span bytes, uint32_t longest_side, png_file *out, pcz_error *error) {
    *out = (png_file){.decoder = spng_ctx_new(0)};
    if (!out->decoder) {
        return FAIL_MEMORY(error);
    }
    struct spng_ihdr header = {0};
    TRY(png_file_check(spng_set_chunk_limits(out->decoder, MOST_METADATA, MOST_METADATA), error));
    TRY(png_file_check(spng_set_png_buffer(out->decoder, bytes.bytes, bytes.size), error));
    TRY(png_file_check(spng_get_ihdr(out->decoder, &header), error));
    out->width = header.width;
    out->height = header.height;
    if (header.width > longest_side || header.height > longest_side) {
        return FAIL(error, PCZ_ERROR_LIMIT, "it is %u by %u pixels, and the limit is %u a side",
                    header.width, header.height, longest_side);
    }
    const uint64_t least_bits = (uint64_t)header.width * header.height * header.bit_depth;
    if (least_bits / 8 / BEST_DEFLATE_RATIO > bytes.size) {
        return FAIL(error, PCZ_ERROR_FORMAT, "bad PNG: it is too short for %u by %u pixels",
                    header.width, header.height);
    }
    return PCZ_OK;
}
