/* The pieces of an SVG file. Coordinates are pixels, rightwards and downwards. */
#ifndef PCZ_CHECK_LEVEL_SVG_H
#define PCZ_CHECK_LEVEL_SVG_H

#include <stdint.h>
#include <stdio.h>

typedef struct page_point {
    double x, y;
} page_point;

/* Escaped, so that it stays text. What XML cannot hold becomes U+FFFD. */
void svg_text(FILE *out, const char *text);

/* To a tenth, with a full stop in any locale. */
void svg_number(FILE *out, double number);
void svg_attribute(FILE *out, const char *name, double number);

/* Path data: a line through the points, and one that also closes. */
void svg_line(FILE *out, const page_point *points, uint32_t count);
void svg_loop(FILE *out, const page_point *points, uint32_t count);

/* Ends the data of a <path>, and the element, with a name that shows under the pointer. */
void svg_end_path(FILE *out, const char *title);

void svg_label(FILE *out, const char *style, page_point at, double size, const char *text);

/* About how wide a label is, for a size of one. */
double svg_label_width(const char *text);

#endif
