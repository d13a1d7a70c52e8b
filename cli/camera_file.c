#include "cli/camera_file.h"

#include "cli/command.h"
#include "cli/terminal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS = 9, MAX_LINE = 4096 };

static const char separators[] = " \t\r\n,";

typedef struct reader {
    FILE *stream;
    const char *path;
    uint32_t line_number;
    bool after_return;
    char line[MAX_LINE];
} reader;

/* Passes over the second byte of a CRLF. */
static int next_byte(reader *in) {
    const int byte = getc(in->stream);
    const bool ends_pair = in->after_return && byte == '\n';
    in->after_return = byte == '\r';
    return ends_pair ? next_byte(in) : byte;
}

/* Leaves the line empty at the end of the file. */
static int read_line(reader *in) {
    size_t length = 0;
    in->line_number++;
    for (int byte = 0; byte != '\n' && byte != '\r' && (byte = next_byte(in)) != EOF;) {
        if (byte == '\0' || length + 1 == MAX_LINE) {
            return fail("%s:%u: %s", in->path, in->line_number,
                        byte ? "the line is too long" : "this is not UTF-8 text");
        }
        in->line[length++] = (char)byte;
    }
    in->line[length] = '\0';
    return ferror(in->stream) ? fail("cannot read %s: %s", in->path, strerror(errno)) : EXIT_DONE;
}

/* A spreadsheet writes a cell that has no value as #N/A, #REF! or the like: that is no comment. */
static bool is_comment(const char *text) {
    const char *end = text + strspn(text, "#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const bool is_failed_cell = strncmp(text, "#N/A", 4) == 0 ||
                                ((*end == '!' || *end == '?') && (end[1] == ',' || end[1] == '\t'));
    return *text == '#' && !is_failed_cell;
}

static int parse_pose(const reader *in, const char *text, pose *out) {
    double n[NUMBERS];
    uint32_t count = 0;
    for (; *text && !is_comment(text); text += strspn(text, separators), count++) {
        const size_t length = 1 + strcspn(text + 1, " \t\r\n,#");
        char *end = NULL;
        const double number = strtod(text, &end);
        if (end != text + length || !(fabs(number) <= PCZ_MAX_COORDINATE)) {
            return fail("%s:%u: '%.*s' is not a finite number up to %g", in->path, in->line_number,
                        (int)length, text, PCZ_MAX_COORDINATE);
        }
        n[count % NUMBERS] = number;
        text = end;
    }
    if (count != NUMBERS) {
        return fail("%s:%u: a camera is nine numbers (eye, direction, up), not %u", in->path,
                    in->line_number, count);
    }
    if ((n[3] == 0 && n[4] == 0 && n[5] == 0) || (n[6] == 0 && n[7] == 0 && n[8] == 0)) {
        return fail("%s:%u: neither the direction nor up may be all zero", in->path,
                    in->line_number);
    }
    *out = (pose){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}};
    return EXIT_DONE;
}

static int read_poses(reader *in, const pcz_allocator *allocator, pose_array *out) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    for (;;) {
        TRY_EXIT(read_line(in));
        const char *text = in->line;
        if (!*text) {
            return EXIT_DONE;
        }
        text += strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
        text += strspn(text, separators);
        if (!*text || is_comment(text)) {
            continue;
        }
        pose next = {0};
        TRY_EXIT(parse_pose(in, text, &next));
        if (!array_push(allocator, out, next)) {
            return fail("out of memory");
        }
    }
}

int camera_file_read(const char *path, const pcz_allocator *allocator, pose_array *out) {
    const bool piped = strcmp(path, "-") == 0;
    reader in = {.stream = piped ? stdin : fopen(path, "rb"), .path = path};
    if (!in.stream) {
        return fail("cannot read %s: %s", path, strerror(errno));
    }
    int status = read_poses(&in, allocator, out);
    if (status == EXIT_DONE && out->count == 0) {
        status = fail("%s: there is no camera in it", path);
    }
    if (!piped) {
        fclose(in.stream);
    }
    return status;
}
