/* A panel of text: set in memory, and drawn as one rectangle. */
#include "base/vec3.h"
#include "render/font.h"
#include "render/frame.h"
#include "render/picture.h"

#include <string.h>

enum { MARGIN = 4, MAX_SCALE = 64 };

typedef struct panel {
    uint32_t columns, rows; /* of characters */
    uint32_t width, height; /* before scaling */
} panel;

static bool starts_a_character(char byte) {
    return ((unsigned char)byte & 0xc0) != 0x80;
}

/* What could not fit in the framebuffer, or in a texture, is cut off. */
static panel measure(const pcz_text_desc *desc) {
    panel size = {0};
    uint32_t column = 0, row = 0;
    for (const char *at = desc->text; *at; at++) {
        size.rows = row + 1;
        row += *at == '\n';
        column = *at == '\n' ? 0 : column + starts_a_character(*at);
        size.columns = column > size.columns ? column : size.columns;
    }
    const double room = picture_largest_texture() - 2.0 * MARGIN;
    size.columns =
        (uint32_t)lesser(size.columns, floor(lesser(desc->width, room) / FONT_CELL_WIDTH));
    size.rows = (uint32_t)lesser(size.rows, floor(lesser(desc->height, room) / FONT_CELL_HEIGHT));
    size.width = size.columns * FONT_CELL_WIDTH + 2 * MARGIN;
    size.height = size.rows * FONT_CELL_HEIGHT + 2 * MARGIN;
    return size;
}

static void typeset(const char *text, panel size, uint8_t *pixels) {
    memset(pixels, 0, (size_t)size.width * size.height);
    size_t column = 0, row = 0;
    for (; *text && row < size.rows; text++) {
        if (*text == '\n') {
            column = 0;
            row++;
        } else if (starts_a_character(*text) && column < size.columns) {
            const size_t x = MARGIN + column++ * FONT_CELL_WIDTH;
            const size_t y = MARGIN + row * FONT_CELL_HEIGHT;
            font_draw((unsigned char)*text, &pixels[y * size.width + x], size.width);
        }
    }
}

/* Where the panel starts, from 0 to 1 of the framebuffer. */
static double start_of(int32_t offset, double length, uint32_t whole) {
    return (offset < 0 ? whole + (double)offset - length : offset) / whole;
}

static void draw_panel(const pcz_renderer *renderer, const pcz_text_desc *desc, panel size) {
    const double scale = desc->scale ? desc->scale : 1;
    const double width = scale * size.width, height = scale * size.height;
    const vec4 place = {(float)start_of(desc->x, width, desc->width),
                        (float)start_of(desc->y, height, desc->height),
                        (float)(width / desc->width), (float)(height / desc->height)};
    picture_reset_state();
    glBindTexture(GL_TEXTURE_2D, renderer->panel_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, (GLsizei)size.width, (GLsizei)size.height, 0, GL_RED,
                 GL_UNSIGNED_BYTE, renderer->panel.items);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glViewport(0, 0, (GLsizei)desc->width, (GLsizei)desc->height);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glUseProgram(renderer->programs.text);
    uniform_vec4s(renderer->programs.text, "place", place, 1);
    glBindVertexArray(renderer->blank_vertex_array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

pcz_status pcz_renderer_text(pcz_renderer *renderer, const pcz_text_desc *desc) {
    if (!renderer) {
        return PCZ_ERROR_ARGUMENT;
    }
    pcz_error *error = &renderer->error;
    if (!desc || !desc->text || !RESERVED_IS_ZERO(desc)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the text is null, or a reserved field is set");
    }
    if (desc->scale > MAX_SCALE || strlen(desc->text) > PCZ_MAX_TEXT) {
        return FAIL(error, PCZ_ERROR_LIMIT, "text may have %u bytes and a scale of %d, at most",
                    PCZ_MAX_TEXT, MAX_SCALE);
    }
    TRY(picture_check_size(desc->width, desc->height, error));
    TRY(picture_check_context(error));
    const panel size = measure(desc);
    if (size.columns == 0) {
        return PCZ_OK;
    }
    if (!array_reserve(&renderer->allocator, &renderer->panel,
                       (uint64_t)size.width * size.height)) {
        return FAIL_MEMORY(error);
    }
    typeset(desc->text, size, renderer->panel.items);
    draw_panel(renderer, desc, size);
    return picture_check_driver(error);
}
