#include "base/whole_file.h"
#include "render/picture.h"

#include <spng.h>

typedef struct pixels {
    const char *path;
    const uint8_t *rgba;
    uint32_t width, height;
} pixels;

static int encode(spng_ctx *encoder, FILE *stream, const pixels *picture) {
    struct spng_ihdr header = {
        .width = picture->width,
        .height = picture->height,
        .bit_depth = 8,
        .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA,
    };
    TRY(spng_set_png_file(encoder, stream));
    TRY(spng_set_ihdr(encoder, &header));
    return spng_encode_image(encoder, picture->rgba, (size_t)picture->width * picture->height * 4,
                             SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
}

static pcz_status write_png(FILE *stream, void *user, pcz_error *error) {
    const pixels *picture = user;
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!encoder) {
        return FAIL_MEMORY(error);
    }
    const int result = encode(encoder, stream, picture);
    spng_ctx_free(encoder);
    if (result != SPNG_OK) {
        return FAIL(error, result == SPNG_EMEM ? PCZ_ERROR_MEMORY : PCZ_ERROR_IO,
                    "cannot write %s: %s", picture->path, spng_strerror(result));
    }
    return PCZ_OK;
}

pcz_status pcz_png_write(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height,
                         pcz_error *error) {
    if (!path || !rgba) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a picture needs a path and pixels");
    }
    TRY(picture_check_size(width, height, error));
    return whole_file_write(path, write_png, &(pixels){path, rgba, width, height}, error);
}
