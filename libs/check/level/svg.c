#include "check/level/svg.h"

#include "base/utf8.h"

#include <math.h>
#include <stdlib.h>

#define FAR_OFF_THE_PAGE 1e8
#define LETTER_WIDTH 0.58

void svg_text(FILE *out, const char *text) {
    while (*text) {
        const char *start = text;
        const uint32_t code = utf8_next(&text);
        if (code == UTF8_INVALID || utf8_is_control(code) || code == 0xfffe || code == 0xffff) {
            fputs("&#xfffd;", out);
        } else if (code == '&' || code == '<' || code == '>' || code == '"') {
            fputs(code == '&'   ? "&amp;"
                  : code == '<' ? "&lt;"
                  : code == '>' ? "&gt;"
                                : "&quot;",
                  out);
        } else {
            fwrite(start, 1, (size_t)(text - start), out);
        }
    }
}

void svg_number(FILE *out, double number) {
    const long tenths = lround(10 * fmax(-FAR_OFF_THE_PAGE, fmin(FAR_OFF_THE_PAGE, number)));
    fprintf(out, "%s%ld", tenths < 0 ? "-" : "", labs(tenths) / 10);
    if (tenths % 10) {
        fprintf(out, ".%ld", labs(tenths) % 10);
    }
}

void svg_attribute(FILE *out, const char *name, double number) {
    fprintf(out, " %s=\"", name);
    svg_number(out, number);
    fputc('"', out);
}

void svg_line(FILE *out, const page_point *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fputc(i ? 'L' : 'M', out);
        svg_number(out, points[i].x);
        fputc(' ', out);
        svg_number(out, points[i].y);
    }
}

void svg_loop(FILE *out, const page_point *points, uint32_t count) {
    svg_line(out, points, count);
    fputs(count ? "Z" : "", out);
}

void svg_end_path(FILE *out, const char *title) {
    fputs("\"><title>", out);
    svg_text(out, title);
    fputs("</title></path>\n", out);
}

void svg_label(FILE *out, const char *style, page_point at, double size, const char *text) {
    fprintf(out, "<text class=\"%s\"", style);
    svg_attribute(out, "x", at.x);
    svg_attribute(out, "y", at.y + 0.35 * size);
    svg_attribute(out, "font-size", size);
    fputc('>', out);
    svg_text(out, text);
    fputs("</text>\n", out);
}

double svg_label_width(const char *text) {
    double width = 0;
    while (*text) {
        width += utf8_next(&text) < 0x2e80 ? LETTER_WIDTH : 1; /* East Asian letters are square */
    }
    return width;
}
