#include "io/model/heightmap.h"

#include "io/model/png_file.h"
#include "io/model/raw_heights.h"

enum { CHANNELS = 4 };

typedef struct samples {
    uint16_t *values;
    uint32_t columns, rows;
} samples;

bool is_heightmap(const char *name) {
    const span text = span_of(name);
    return span_ends_with(text, ".png") || span_ends_with(text, ".r16") ||
           span_ends_with(text, ".r32") || span_ends_with(text, ".raw");
}

static pcz_status allocate_samples(document *doc, uint32_t columns, uint32_t rows, samples *out) {
    if (columns < 2 || rows < 2 || columns > PCZ_MAX_HEIGHTMAP_SIDE ||
        rows > PCZ_MAX_HEIGHTMAP_SIDE) {
        return FAIL(doc->error, PCZ_ERROR_LIMIT,
                    "it has %u by %u samples, and a heightmap has from 2 to %u each way", columns,
                    rows, PCZ_MAX_HEIGHTMAP_SIDE);
    }
    /* Many rooms may name one small file that unpacks to a great size. */
    doc->height_count += (uint64_t)columns * rows;
    if (doc->height_count > (uint64_t)PCZ_MAX_HEIGHTMAP_SIDE * PCZ_MAX_HEIGHTMAP_SIDE) {
        return FAIL(doc->error, PCZ_ERROR_LIMIT,
                    "a file's heightmaps may together have at most %u by %u samples",
                    PCZ_MAX_HEIGHTMAP_SIDE, PCZ_MAX_HEIGHTMAP_SIDE);
    }
    *out = (samples){ARENA_NEW(&doc->scratch, uint16_t, (size_t)columns * rows), columns, rows};
    return out->values ? PCZ_OK : FAIL_MEMORY(doc->error);
}

static pcz_status read_raw(document *doc, span name, span file, heightmap_layout *layout,
                           samples *out) {
    if (layout->format == PCZ_HEIGHTS_AUTO && span_ends_with(name, ".r32")) {
        layout->format = PCZ_HEIGHTS_F32;
    }
    const heightmap_layout given = *layout;
    TRY(raw_heights_measure(file, span_ends_with(name, ".raw"), layout, doc->error));
    TRY(allocate_samples(doc, layout->columns, layout->rows, out));
    TRY(raw_heights_decode(file, layout, out->values, doc->error));
    return raw_heights_doubt(doc, name.bytes, file, &given, layout);
}

/* An interlaced file visits a row several times, and each pass writes only its own pixels. */
static int decode_rows(spng_ctx *png, uint16_t *pixels, const samples *out) {
    int failure = spng_decode_image(png, NULL, 0, SPNG_FMT_RGBA16, SPNG_DECODE_PROGRESSIVE);
    struct spng_row_info next = {0};
    while (!failure && !(failure = spng_get_row_info(png, &next))) {
        uint16_t *row = out->values + (size_t)next.row_num * out->columns;
        for (size_t i = 0; i < CHANNELS * (size_t)out->columns; i++) {
            pixels[i] = row[i / CHANNELS];
        }
        failure = spng_decode_row(png, pixels, out->columns * sizeof(uint16_t[CHANNELS]));
        for (size_t i = 0; i < out->columns; i++) {
            const uint16_t *pixel = &pixels[CHANNELS * i];
            row[i] = (uint16_t)((pixel[0] + pixel[1] + pixel[2]) / 3);
        }
    }
    return failure == SPNG_EOI ? 0 : failure;
}

static pcz_status decode_png(document *doc, span file, png_file *png, samples *out) {
    TRY(png_file_open(file, PCZ_MAX_HEIGHTMAP_SIDE, png, doc->error));
    TRY(allocate_samples(doc, png->width, png->height, out));
    uint16_t *pixels = ARENA_NEW(&doc->scratch, uint16_t, CHANNELS * (size_t)png->width);
    return pixels ? png_file_check(decode_rows(png->decoder, pixels, out), doc->error)
                  : FAIL_MEMORY(doc->error);
}

static pcz_status read_png(document *doc, span file, samples *out) {
    png_file png;
    const pcz_status status = decode_png(doc, file, &png, out);
    spng_ctx_free(png.decoder);
    return status;
}

static pcz_status read_samples(document *doc, span name, span file, heightmap_layout *layout,
                               samples *out) {
    if (!is_heightmap(name.bytes)) {
        return FAIL(doc->error, PCZ_ERROR_UNSUPPORTED,
                    "a heightmap's name ends with .png, .r16, .r32 or .raw");
    }
    return span_ends_with(name, ".png") ? read_png(doc, file, out)
                                        : read_raw(doc, name, file, layout, out);
}

pcz_status heightmap_read(document *doc, const char *name, span file, heightmap_layout *layout,
                          pcz_zone_desc *zone) {
    samples grid = {0};
    TRY(read_samples(doc, span_of(name), file, layout, &grid));
    if (vec_is_zero(layout->size)) {
        const double width = grid.columns - 1, depth = grid.rows - 1;
        layout->size = (pcz_vec3){width, greater(width, depth) / 10, depth};
    }
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = grid.values,
         .byte_count = (uint64_t)grid.columns * grid.rows * sizeof *grid.values},
        {"columns", PCZ_OPTION_INTEGER, .integer = grid.columns},
        {"rows", PCZ_OPTION_INTEGER, .integer = grid.rows},
        {"size_x", PCZ_OPTION_REAL, .real = layout->size.x},
        {"size_y", PCZ_OPTION_REAL, .real = layout->size.y},
        {"size_z", PCZ_OPTION_REAL, .real = layout->size.z},
        {"origin_x", PCZ_OPTION_REAL, .real = layout->origin.x},
        {"origin_y", PCZ_OPTION_REAL, .real = layout->origin.y},
        {"origin_z", PCZ_OPTION_REAL, .real = layout->origin.z}};
    zone->type = "terrain";
    zone->option_count = sizeof options / sizeof *options;
    zone->options = arena_copy(&doc->scratch, options, zone->option_count, sizeof *options);
    return zone->options ? PCZ_OK : FAIL_MEMORY(doc->error);
}

pcz_status heightmap_read_level(document *doc, const char *name, span file,
                                heightmap_layout layout) {
    static const pcz_plane halves[] = {{{0, 1, 0}, 1}, {{0, -1, 0}, 1}};
    static const uint32_t sizes[] = {1, 1};
    doc_zone zone = doc_zone_named("terrain");
    zone.desc.flags = PCZ_ZONE_SKY;
    zone.desc.volume = (pcz_volume){
        .kind = PCZ_VOLUME_PIECES, .planes = halves, .piece_sizes = sizes, .piece_count = 2};
    TRY(heightmap_read(doc, name, file, &layout, &zone.desc));
    return DOCUMENT_ADD(doc, zones, zone);
}
