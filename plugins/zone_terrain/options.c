/* Reading and checking a terrain's options. */
#include "common/services.h"
#include "zone_terrain/terrain.h"

#include <math.h>

enum { MOST_SIDE = (1 << MOST_SHIFT) + 1, DEFAULT_CHUNK_SIZE = 32, DEFAULT_PIXEL_ERROR = 3 };

static const double LEAST_SIZE = 1e-6;
static const double MOST_SIZE = 1e12;
static const double MOST_ORIGIN = 1e15;
static const float MOST_SAMPLE = 1e9f;

pcz_status terrain_refuse(const terrain *land, const char *why) {
    land->host->write_log(land->host, PCZ_LOG_ERROR, why);
    return PCZ_ERROR_ARGUMENT;
}

pcz_status terrain_check_samples(const terrain *land, const unsigned char *samples, size_t count) {
    for (size_t i = 0; land->floats && i < count; i++) {
        if (!(fabsf(read_sample(samples, true, i)) <= MOST_SAMPLE)) {
            return terrain_refuse(land, "a height is NaN, infinite or beyond 1e9");
        }
    }
    return PCZ_OK;
}

static int64_t integer_or(const pcz_index_desc *desc, const char *name, int64_t otherwise) {
    const pcz_option *option = zone_find_option(desc, name);
    return option ? option->integer : otherwise;
}

static double real_or(const pcz_index_desc *desc, const char *name, double otherwise) {
    const pcz_option *option = zone_find_option(desc, name);
    return option ? option->real : otherwise;
}

static pcz_status read_grid(terrain *land, const pcz_index_desc *desc, const pcz_option *heights) {
    const pcz_option *format = zone_find_option(desc, "format");
    land->floats = format && strcmp(format->string, "f32") == 0;
    if (format && !land->floats && strcmp(format->string, "u16") != 0) {
        return terrain_refuse(land, "option \"format\" must be u16 or f32");
    }
    const int64_t columns = integer_or(desc, "columns", 0);
    const int64_t rows = integer_or(desc, "rows", 0);
    if (columns < 2 || columns > MOST_SIDE || rows < 2 || rows > MOST_SIDE) {
        return terrain_refuse(land, "options \"columns\" and \"rows\" must be from 2 to 32769");
    }
    if (heights->byte_count != (uint64_t)(columns * rows) * sample_size(land)) {
        return terrain_refuse(land, "option \"heights\" has the wrong length for its columns, "
                                    "rows and format");
    }
    land->samples = heights->bytes;
    land->columns = (uint32_t)columns - 1;
    land->rows = (uint32_t)rows - 1;

    const pcz_option *holes = zone_find_option(desc, "holes");
    if (holes && holes->byte_count != (uint64_t)land->columns * land->rows) {
        return terrain_refuse(land, "option \"holes\" must have (columns - 1) * (rows - 1) bytes");
    }
    land->holes = holes ? holes->bytes : NULL;
    return terrain_check_samples(land, land->samples, (size_t)(columns * rows));
}

static pcz_status read_placement(terrain *land, const pcz_index_desc *desc) {
    static const char *const sizes[] = {"size_x", "size_y", "size_z"};
    static const char *const origins[] = {"origin_x", "origin_y", "origin_z"};
    const double usual[] = {land->columns, 1, land->rows};
    const double steps[] = {land->columns, land->floats ? 1 : UINT16_MAX, land->rows};
    for (int axis = 0; axis < 3; axis++) {
        land->size[axis] = real_or(desc, sizes[axis], usual[axis]);
        land->origin[axis] = real_or(desc, origins[axis], 0);
        land->scale[axis] = land->size[axis] / steps[axis];
        if (!(land->size[axis] >= LEAST_SIZE && land->size[axis] <= MOST_SIZE)) {
            return terrain_refuse(land, "options \"size_x\", \"size_y\" and \"size_z\" must be "
                                        "from 1e-6 to 1e12");
        }
        if (!(fabs(land->origin[axis]) <= MOST_ORIGIN)) {
            return terrain_refuse(land, "options \"origin_x\", \"origin_y\" and \"origin_z\" must "
                                        "be within 1e15");
        }
    }
    return PCZ_OK;
}

static pcz_status read_drawing(terrain *land, const pcz_index_desc *desc) {
    const int64_t chunk_size = integer_or(desc, "chunk_size", DEFAULT_CHUNK_SIZE);
    for (uint32_t shift = LEAF_SHIFT; shift <= MOST_CHUNK_SHIFT; shift++) {
        land->chunk_shift = chunk_size == 1 << shift ? shift : land->chunk_shift;
    }
    if (!land->chunk_shift) {
        return terrain_refuse(land, "option \"chunk_size\" must be 8, 16, 32, 64 or 128");
    }
    land->pixel_error = real_or(desc, "pixel_error", DEFAULT_PIXEL_ERROR);
    if (!(land->pixel_error >= 0 && isfinite(land->pixel_error))) {
        return terrain_refuse(land, "option \"pixel_error\" must be finite and not negative");
    }
    const int64_t mask = integer_or(desc, "mask", UINT32_MAX);
    if (mask < 0 || mask > UINT32_MAX) {
        return terrain_refuse(land, "option \"mask\" must fit in 32 bits, with no sign");
    }
    land->mask = (uint32_t)mask;
    return PCZ_OK;
}

pcz_status terrain_read_options(terrain *land, const pcz_index_desc *desc) {
    const pcz_option *heights = zone_find_option(desc, "heights");
    if (!heights) {
        return desc->option_count ? terrain_refuse(land, "its other options need \"heights\"")
                                  : PCZ_OK;
    }
    pcz_status status = read_grid(land, desc, heights);
    if (status == PCZ_OK) {
        status = read_placement(land, desc);
    }
    if (status == PCZ_OK) {
        status = terrain_read_material(land, desc);
    }
    return status == PCZ_OK ? read_drawing(land, desc) : status;
}
