/* A small fixed-width font of ASCII. */
#ifndef PCZ_RENDER_FONT_H
#define PCZ_RENDER_FONT_H

#include <stddef.h>
#include <stdint.h>

enum { FONT_CELL_WIDTH = 6, FONT_CELL_HEIGHT = 11 };

/* Sets a character's pixels to 255, in the cell whose top left is `cell`. */
void font_draw(unsigned char character, uint8_t *cell, size_t stride);

#endif
