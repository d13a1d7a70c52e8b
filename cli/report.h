/* Builds one JSON object, and writes it on one line. In a list, pass null for the key. */
#ifndef PCZ_CLI_REPORT_H
#define PCZ_CLI_REPORT_H

#include <pcz/base.h>

#include <jansson.h>
#include <stdio.h>

enum { MOST_REPORT_DEPTH = 8 };

typedef struct report {
    FILE *stream;
    json_t *open[MOST_REPORT_DEPTH]; /* the object, then each list or object that is being filled */
    uint32_t depth;
    int digits; /* that its numbers need, to read back the same */
    bool failed;
} report;

report report_begin(FILE *stream);

/* If memory ran out, it says so and ends the program. */
void report_end(report *out);

void report_begin_list(report *out, const char *key);
void report_end_list(report *out);
void report_begin_object(report *out, const char *key);
void report_end_object(report *out);

/* Null text, and a number that is not finite, become null. Broken UTF-8 becomes U+FFFD. */
void report_text(report *out, const char *key, const char *text);
void report_number(report *out, const char *key, double number);
void report_count(report *out, const char *key, uint64_t count);
void report_bool(report *out, const char *key, bool value);
void report_vector(report *out, const char *key, pcz_vec3 vector);

#endif
