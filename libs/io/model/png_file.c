#include "io/model/png_file.h"

#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12 /* its length, its type and its checksum */ };
enum { BEST_DEFLATE_RATIO = 1032 };

pcz_status png_file_check(int failure, pcz_error *error) {
    if (failure == SPNG_EMEM) {
        return FAIL_MEMORY(error);
    }
    return failure ? FAIL(error, PCZ_ERROR_FORMAT, "bad PNG: %s", spng_strerror(failure)) : PCZ_OK;
}

/* Returns where the next chunk that bears on the pixels ends, having moved to its start. */
static size_t skip_metadata(png_file *png) {
    while (png->bytes.size - png->at >= CHUNK_FRAME) {
        const unsigned char *chunk = (const unsigned char *)png->bytes.bytes + png->at;
        const uint64_t size = CHUNK_FRAME + ((uint64_t)chunk[0] << 24 | (uint64_t)chunk[1] << 16 |
                                             (uint64_t)chunk[2] << 8 | chunk[3]);
        if (size > png->bytes.size - png->at) {
            break;
        }
        if (chunk[4] < 'a' || memcmp(chunk + 4, "tRNS", 4) == 0) {
            return png->at + (size_t)size;
        }
        png->at += (size_t)size;
    }
    return png->bytes.size;
}

/* libspng is never shown text or colour profiles. It would unpack them whatever their size, and
 * refuse a file that has over a thousand. */
static int feed_decoder(spng_ctx *decoder, void *user, void *out, size_t size) {
    (void)decoder;
    png_file *png = user;
    for (char *to = out; size > 0;) {
        png->chunk_end = png->at == png->chunk_end ? skip_metadata(png) : png->chunk_end;
        const size_t part = size < png->chunk_end - png->at ? size : png->chunk_end - png->at;
        if (part == 0) {
            return SPNG_IO_EOF;
        }
        memcpy(to, png->bytes.bytes + png->at, part);
        png->at += part;
        to += part;
        size -= part;
    }
    return 0;
}

pcz_status png_file_open(span bytes, uint32_t longest_side, png_file *out, pcz_error *error) {
    *out = (png_file){.decoder = spng_ctx_new(0),
                      .bytes = bytes,
                      .chunk_end = bytes.size < SIGNATURE_SIZE ? bytes.size : SIGNATURE_SIZE};
    if (!out->decoder) {
        return FAIL_MEMORY(error);
    }
    struct spng_ihdr header = {0};
    TRY(png_file_check(spng_set_png_stream(out->decoder, feed_decoder, out), error));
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
