#include "io/model/image.h"

#include "io/model/png_file.h"

#include <pcz/level.h>

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

/* JPEG spends a bit at the very least on each block of 64, and this allows for twice as many. */
enum { MOST_PIXELS_IN_JPEG_BYTE = 1024 };

/* Both readers set the size in `image`, and decode only if they are given `rgba` and that is the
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

/* A warning means damaged data, which libjpeg would print and then paint grey. */
static void on_jpeg_message(j_common_ptr jpeg, int level) {
    if (level < 0) {
        escape_from_jpeg(jpeg);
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
        jpeg->out_color_space = JCS_EXT_RGBA;
        jpeg_start_decompress(jpeg);
        while (jpeg->output_scanline < jpeg->output_height) {
            JSAMPROW row = rgba + (size_t)jpeg->output_scanline * image->width * 4;
            jpeg_read_scanlines(jpeg, &row, 1);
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
    } else if (image->width * image->height / MOST_PIXELS_IN_JPEG_BYTE > image->byte_count) {
        status = FAIL(error, PCZ_ERROR_FORMAT, "bad JPEG: it is too short for %u by %u pixels",
                      image->width, image->height);
    }
    jpeg_destroy_decompress(&reader.jpeg);
    return status;
}

static pcz_status read_image(pcz_image *image, uint8_t *rgba, pcz_error *error) {
    if (image->byte_count > PCZ_MAX_FILE_SIZE) {
        return FAIL(error, PCZ_ERROR_LIMIT, "it is larger than the limit of 2 GiB");
    }
    if (image->byte_count > 4 && memcmp(image->bytes, "\x89PNG", 4) == 0) {
        image->media_type = "image/png";
        return read_png(image, rgba, error);
    }
    if (image->byte_count > 2 && memcmp(image->bytes, "\xff\xd8", 2) == 0) {
        image->media_type = "image/jpeg";
        return read_jpeg(image, rgba, error);
    }
    return FAIL(error, PCZ_ERROR_FORMAT, "it is neither a PNG nor a JPEG");
}

pcz_status image_create(assets *store, const char *name, span bytes, const pcz_image **out,
                        pcz_error *error) {
    pcz_image image = {.key = ++*store->last_key, .bytes = bytes.bytes, .byte_count = bytes.size};
    TRY(read_image(&image, NULL, error));
    image.name = arena_copy_text(&store->memory, name);
    image.bytes = ARENA_COPY(&store->memory, bytes.bytes, bytes.size);
    *out = ARENA_COPY(&store->memory, &image, 1);
    return image.name && image.bytes && *out ? PCZ_OK : FAIL_MEMORY(error);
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
