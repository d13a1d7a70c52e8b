#include "io/model/raw_heights.h"

enum { PROBES = 4096, LEAST_JUDGED_SAMPLES = 64 };

#define FAR_SMOOTHER 0.5 /* of the roughness of the reading that was taken */

const char *const height_format_names[] = {"auto", "u8", "u16", "u16be", "f32", "f32be", NULL};

static size_t sample_size(uint32_t format) {
    return format == PCZ_HEIGHTS_U8 ? 1 : format < PCZ_HEIGHTS_F32 ? 2 : 4;
}

static double sample_at(span file, uint32_t format, size_t index) {
    const size_t size = sample_size(format);
    const bool is_big = format == PCZ_HEIGHTS_U16_BIG || format == PCZ_HEIGHTS_F32_BIG;
    const unsigned char *bytes = (const unsigned char *)file.bytes + index * size;
    union {
        uint32_t bits;
        float real;
    } sample = {0};
    for (size_t i = 0; i < size; i++) {
        sample.bits = sample.bits << 8 | bytes[is_big ? i : size - 1 - i];
    }
    return size == 4 ? (double)sample.real : sample.bits * (size == 1 ? 257.0 : 1);
}

/* The side of a square of so many samples, or zero. */
static uint32_t square_side(size_t count) {
    const uint32_t side = (uint32_t)round(sqrt((double)count));
    return (size_t)side * side == count ? side : 0;
}

/* No square is twice another, so a square file's length tells 8 bits from 16. */
pcz_status raw_heights_measure(span file, bool may_be_8_bit, heightmap_layout *layout,
                               pcz_error *error) {
    const bool is_square = layout->columns == 0 && layout->rows == 0;
    const char *depth = layout->format ? height_format_names[layout->format]
                        : may_be_8_bit ? "8- or 16-bit"
                                       : "16-bit";
    if (layout->format == PCZ_HEIGHTS_AUTO) {
        const bool fits_bytes = is_square ? square_side(file.size) != 0
                                          : file.size == (uint64_t)layout->columns * layout->rows;
        layout->format = may_be_8_bit && fits_bytes ? PCZ_HEIGHTS_U8 : PCZ_HEIGHTS_U16;
    }
    const size_t size = sample_size(layout->format);
    if (is_square) {
        layout->columns = layout->rows = square_side(file.size / size);
    }
    if (file.size % size == 0 && file.size / size == (uint64_t)layout->columns * layout->rows) {
        return PCZ_OK;
    }
    return is_square ? FAIL(error, PCZ_ERROR_FORMAT,
                            "its %zu bytes are not a square of %s samples; if it is whole, give "
                            "its columns and rows, or its format",
                            file.size, depth)
                     : FAIL(error, PCZ_ERROR_FORMAT, "its %zu bytes are not %u by %u %s samples",
                            file.size, layout->columns, layout->rows, depth);
}

pcz_status raw_heights_decode(span file, heightmap_layout *layout, uint16_t *out,
                              pcz_error *error) {
    const size_t count = (size_t)layout->columns * layout->rows;
    const bool is_real = sample_size(layout->format) == 4;
    double low = is_real ? INFINITY : 0, high = is_real ? -INFINITY : UINT16_MAX;
    for (size_t i = 0; is_real && i < count; i++) {
        const double height = sample_at(file, layout->format, i);
        if (!is_coordinate(height)) {
            return FAIL(error, PCZ_ERROR_FORMAT,
                        "the sample in row %zu, column %zu " NOT_A_COORDINATE, i / layout->columns,
                        i % layout->columns);
        }
        low = lesser(low, height);
        high = greater(high, height);
    }
    if (is_real && low >= 0 && high <= 1) {
        low = 0;
        high = 1;
    } else if (is_real) {
        high = high > low ? high : low + 1;
        layout->origin.y += vec_is_zero(layout->size) ? low : 0;
        layout->size = vec_is_zero(layout->size)
                           ? (pcz_vec3){layout->columns - 1, high - low, layout->rows - 1}
                           : layout->size;
    }
    const double scale = UINT16_MAX / (high - low);
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint16_t)lround((sample_at(file, layout->format, i) - low) * scale);
    }
    return PCZ_OK;
}

/* How much neighbours differ, beside how much samples that are far apart do. It is about one for
 * noise, and near zero for land. */
static double roughness_of(span file, const heightmap_layout *reading) {
    const size_t columns = reading->columns, span_of_rows = columns * (reading->rows - 1) - 1;
    double near = 0, far = 0, last = sample_at(file, reading->format, 0);
    for (uint64_t i = 0; i < PROBES; i++) {
        const size_t at = (size_t)((i * UINT64_C(0x9E3779B97F4A7C15) >> 24) % span_of_rows);
        const double height = sample_at(file, reading->format, at);
        if (!(fabs(height) < 1e6) || (height != 0 && fabs(height) < 1e-20)) {
            return INFINITY;
        }
        near += fabs(height - sample_at(file, reading->format, at + columns));
        near += (at + 1) % columns ? fabs(height - sample_at(file, reading->format, at + 1)) : 0;
        far += 2 * fabs(height - last);
        last = height;
    }
    return far > 0 && !isnan(near) ? near / far : INFINITY;
}

pcz_status raw_heights_doubt(document *doc, const char *name, span file,
                             const heightmap_layout *given, const heightmap_layout *taken) {
    if (given->format != PCZ_HEIGHTS_AUTO || file.size < LEAST_JUDGED_SAMPLES) {
        return PCZ_OK;
    }
    heightmap_layout best = {0};
    double least = lesser(roughness_of(file, taken), 1) * FAR_SMOOTHER;
    for (uint32_t format = PCZ_HEIGHTS_U8; format <= PCZ_HEIGHTS_F32_BIG; format++) {
        const size_t count = file.size / sample_size(format);
        const uint32_t side = square_side(count), half = square_side(count / 2);
        const uint32_t shapes[][2] = {
            {given->columns, given->rows}, {side, side}, {2 * half, half}, {half, 2 * half}};
        for (size_t i = 0; i < (given->columns ? 1 : 4); i++) {
            const heightmap_layout other = {
                .format = format, .columns = shapes[i][0], .rows = shapes[i][1]};
            const bool fits =
                other.columns > 1 && other.rows > 1 &&
                (uint64_t)other.columns * other.rows * sample_size(format) == file.size;
            const double roughness = fits ? roughness_of(file, &other) : INFINITY;
            if (roughness < least) {
                least = roughness;
                best = other;
            }
        }
    }
    return best.format == PCZ_HEIGHTS_AUTO
               ? PCZ_OK
               : document_report(doc, PCZ_LOG_WARNING, "doubtful-heightmap", name,
                                 "it was read as %u by %u samples of %s, but is far smoother as %u "
                                 "by %u of %s; if that is right, name its format%s",
                                 taken->columns, taken->rows, height_format_names[taken->format],
                                 best.columns, best.rows, height_format_names[best.format],
                                 best.columns == best.rows ? "" : ", columns and rows");
}
