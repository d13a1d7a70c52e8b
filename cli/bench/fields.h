/* Reads a text file as lines of fields. The first fault is kept and later reads give zeros, so a
 * caller takes a whole record and then checks once. */
#ifndef PCZ_BENCH_FIELDS_H
#define PCZ_BENCH_FIELDS_H

#include "base/message.h"
#include "cli/bench/workload.h"

#include <stdio.h>

typedef struct fields {
    FILE *file;
    const char *path;
    pcz_error *error;
    pcz_status status;
    uint32_t line;
    char *rest;
    char text[WORKLOAD_MAX_LINE + 2];
} fields;

/* Moves to the next line that is neither blank nor a comment. False at the end or after a fault,
 * such as a field left over on the line before. */
bool fields_next_line(fields *in);

/* Records a fault on this line unless `holds`. Returns whether all is still well. */
PRINTF_LIKE(3) bool fields_require(fields *in, bool holds, const char *format, ...);

/* `what` names the field in messages. A word has only characters that are safe to print. */
const char *fields_word(fields *in, const char *what);
void fields_name(fields *in, const char *what, char out[WORKLOAD_MAX_NAME + 1]);
uint32_t fields_integer(fields *in, const char *what, uint32_t least, uint32_t most);
float fields_real(fields *in, const char *what);
vec3s fields_vector(fields *in, const char *what);

#endif
