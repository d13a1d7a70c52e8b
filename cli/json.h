/* Writes one JSON object on one line. In a list, pass null for the key. */
#ifndef PCZ_CLI_JSON_H
#define PCZ_CLI_JSON_H

#include <pcz/base.h>

#include <stdio.h>

typedef struct json {
    FILE *stream;
    bool needs_comma;
} json;

json json_begin(FILE *stream);
void json_end(json *out);

void json_begin_list(json *out, const char *key);
void json_end_list(json *out);
void json_begin_object(json *out, const char *key);
void json_end_object(json *out);

/* Null text, and a number that is not finite, become null. Broken UTF-8 becomes U+FFFD. */
void json_text(json *out, const char *key, const char *text);
void json_number(json *out, const char *key, double number);
void json_count(json *out, const char *key, uint64_t count);
void json_bool(json *out, const char *key, bool value);
void json_vector(json *out, const char *key, pcz_vec3 vector);

#endif
