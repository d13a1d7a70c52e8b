#include "io/model/image.h"

#include "io/model/png_file.h"

#include <pcz/level.h>

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>
#if HAS_WEBP
#include <webp/decode.h>
#endif

/* Huffman coding spends at least a bit on each block of 64, and this allows for twice as many. */
enum { MOST_PIXELS_IN_JPEG_BYTE = 1024 };

/* The readers set the size in `image`, and decode only if they are given `rgba` and that is the
 * size that the caller made room for. */
static bool adopt_size(pcz_image *image, uint32_t width, uint32_t height) {
    const bool expected = image->width == width && image->height == height;
    image->width = width;
    image->height = height;
    return expected;
}

static pcz_status read_png(pcz_image *image, uint8_t *rgba, pcz_error *error) {
    png_file png;
    const span bytes = {image->bytes, (size_t)image->byte_count};
    pcz_status status = png_file_open(bytes, PCZ_MAX_IMAGE_SIDE, &png, error);
    if (status == PCZ_OK && adopt_size(image, png.width, png.height) && rgba) {
        const size_t size = (size_t)png.width * png.height * 4;
        status = png_file_check(
            spng_decode_image(png.decoder, rgba, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), error);
    }
    spng_ctx_free(png.decoder);
    return status;
}

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} jpeg_reader;

static void escape_from_jpeg(j_common_ptr jpeg) {
    longjmp(((jpeg_reader *)jpeg)->escape, 1);
}

/* Most warnings mean damaged data, which libjpeg would paint grey. These leave the picture whole.
 */
static void on_jpeg_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JPEG_EOF &&
        code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL) {
        escape_from_jpeg(jpeg);
    }
}

/* Adobe's programs, which write nearly all such files, store each ink inverted. */
static void inks_to_rgba(uint8_t *row, size_t width, bool inverted) {
    const unsigned flip = inverted ? 0 : 255;
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        for (size_t i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)((pixel[i] ^ flip) * (pixel[3] ^ flip) / 255);
        }
        pixel[3] = 255;
    }
}

static bool run_jpeg(jpeg_reader *reader, pcz_image *image, uint8_t *rgba) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->escape)) {
        return false;
    }
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, image->bytes, (unsigned long)image->byte_count);
    jpeg_read_header(jpeg, TRUE);
    if (adopt_size(image, jpeg->image_width, jpeg->image_height) && rgba) {
        const bool is_printed = jpeg->out_color_space == JCS_CMYK;
        jpeg->out_color_space = is_printed ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg_start_decompress(jpeg);
        while (jpeg->output_scanline < jpeg->output_height) {
            JSAMPROW row = rgba + (size_t)jpeg->output_scanline * image->width * 4;
            jpeg_read_scanlines(jpeg, &row, 1);
            inks_to_rgba(row, is_printed ? image->width : 0, jpeg->saw_Adobe_marker);
        }
    }
    return true;
}

static pcz_status read_jpeg(pcz_image *image, uint8_t *rgba, pcz_error *error) {
    jpeg_reader reader = {0};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = escape_from_jpeg;
    reader.errors.emit_message = on_jpeg_message;
    pcz_status status = PCZ_OK;
    if (!run_jpeg(&reader, image, rgba)) {
        char cause[JMSG_LENGTH_MAX];
        reader.errors.format_message((j_common_ptr)&reader.jpeg, cause);
        status = FAIL(error, PCZ_ERROR_FORMAT, "bad JPEG: %s", cause);
    } else if (image->width > PCZ_MAX_IMAGE_SIDE || image->height > PCZ_MAX_IMAGE_SIDE) {
        status = FAIL(error, PCZ_ERROR_LIMIT, "it is %u by %u pixels, and the limit is %u a side",
                      image->width, image->height, PCZ_MAX_IMAGE_SIDE);
    } else if (!reader.jpeg.arith_code &&
               image->width * image->height / MOST_PIXELS_IN_JPEG_BYTE > image->byte_count) {
        status = FAIL(error, PCZ_ERROR_FORMAT, "bad JPEG: it is too short for %u by %u pixels",
                      image->width, image->height);
    }
    jpeg_destroy_decompress(&reader.jpeg);
    return status;
}

static pcz_status read_webp(pcz_image *image, uint8_t *rgba, pcz_error *error) {
#if HAS_WEBP
    const size_t size = (size_t)image->byte_count;
    int width = 0, height = 0;
    bool is_read = WebPGetInfo(image->bytes, size, &width, &height) &&
                   width <= (int)PCZ_MAX_IMAGE_SIDE && height <= (int)PCZ_MAX_IMAGE_SIDE;
    if (is_read && adopt_size(image, (uint32_t)width, (uint32_t)height) && rgba) {
        is_read = WebPDecodeRGBAInto(image->bytes, size, rgba,
                                     (size_t)image->width * image->height * 4, 4 * width);
    }
    return is_read
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_FORMAT, "bad WebP: it is damaged, animated or too large");
#else
    (void)image;
    (void)rgba;
    return FAIL(error, PCZ_ERROR_UNSUPPORTED,
                "it is a WebP, and this pcz was built without libwebp-dev");
#endif
}

typedef struct image_format {
    const char *media_type;
    size_t offset;
    const char *signature;
    pcz_status (*read)(pcz_image *image, uint8_t *rgba, pcz_error *error); /* may be null */
} image_format;

static const image_format *format_of(span bytes) {
    static const image_format formats[] = {{"image/png", 0, "\x89PNG", read_png},
                                           {"image/jpeg", 0, "\xff\xd8", read_jpeg},
                                           {"image/webp", 8, "WEBP", read_webp},
                                           {"image/ktx2", 0, "\xabKTX 20", NULL},
                                           {"image/avif", 4, "ftypavif", NULL}};
    for (const image_format *f = formats; f < formats + sizeof formats / sizeof *formats; f++) {
        const size_t size = strlen(f->signature);
        if (bytes.size > f->offset + size &&
            memcmp(bytes.bytes + f->offset, f->signature, size) == 0) {
            return f;
        }
    }
    return NULL;
}

const char *image_media_type(span bytes) {
    const image_format *format = format_of(bytes);
    return format ? format->media_type : NULL;
}

static pcz_status read_image(pcz_image *image, uint8_t *rgba, pcz_error *error) {
    if (image->byte_count > PCZ_MAX_FILE_SIZE) {
        return FAIL(error, PCZ_ERROR_LIMIT, "it is larger than the limit of 2 GiB");
    }
    const image_format *format = format_of((span){image->bytes, (size_t)image->byte_count});
    if (!format || !format->read) {
        return FAIL(error, PCZ_ERROR_FORMAT, "it is not a PNG, a JPEG or a WebP");
    }
    image->media_type = format->media_type;
    return format->read(image, rgba, error);
}

pcz_status image_describe(assets *store, const char *name, span bytes, const pcz_image **out,
                          pcz_error *error) {
    pcz_image image = {.key = ++*store->last_key, .bytes = bytes.bytes, .byte_count = bytes.size};
    TRY(read_image(&image, NULL, error));
    image.name = arena_copy_text(&store->memory, name);
    *out = ARENA_COPY(&store->memory, &image, 1);
    return image.name && *out ? PCZ_OK : FAIL_MEMORY(error);
}

pcz_status pcz_image_measure(pcz_image *image, pcz_error *error) {
    if (!image || !image->bytes) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the image or its bytes are null");
    }
    pcz_image found = *image;
    TRY(read_image(&found, NULL, error));
    *image = found;
    return PCZ_OK;
}

pcz_status pcz_image_decode(const pcz_image *image, uint8_t *rgba, pcz_error *error) {
    if (!image || !image->bytes || !rgba) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an image and room for its pixels are needed");
    }
    pcz_image found = *image;
    pcz_status status = read_image(&found, rgba, error);
    if (status == PCZ_OK && (found.width != image->width || found.height != image->height)) {
        status = FAIL(error, PCZ_ERROR_ARGUMENT, "it is %u by %u pixels, not %u by %u", found.width,
                      found.height, image->width, image->height);
    }
    if (status != PCZ_OK) {
        message_prepend(error, "image \"%s\": ", image->name ? image->name : "");
    }
    return status;
}
