#include "base/plain_numbers.h"
#include "io/idtech/entity.h"

#include <stdlib.h>

const char *entity_text(const map_reader *r, const char *key) {
    return json_string_value(json_object_get(r->keys, key));
}

bool entity_flag(const map_reader *r, const char *key) {
    const char *text = entity_text(r, key);
    return text && strtol(text, NULL, 10) != 0;
}

static uint32_t parse_numbers(const char *text, uint32_t count, double *out) {
    const number_habits habits = plain_numbers_begin();
    uint32_t found = 0;
    for (char *end = NULL; found < count; found++, text = end) {
        const double number = strtod(text, &end);
        if (end == text) {
            break;
        }
        out[found] = number;
    }
    plain_numbers_end(habits);
    return found;
}

static pcz_status read_numbers(const map_reader *r, const char *key, uint32_t count, double *out) {
    const char *text = entity_text(r, key);
    const uint32_t found = parse_numbers(text, count, out);
    for (uint32_t i = 0; i < found; i++) {
        if (!is_coordinate(out[i])) {
            return FAIL(r->doc->error, PCZ_ERROR_FORMAT,
                        "line %u: this entity's \"%s\", \"%.60s\", " NOT_A_COORDINATE,
                        r->in.block_line, key, text);
        }
    }
    const char *name = entity_text(r, "name");
    return found == count || !text[strspn(text, " \t")]
               ? PCZ_OK
               : document_report(r->doc, PCZ_LOG_WARNING, "bad-property", name ? name : "",
                                 "line %u: its \"%s\" should be %u number%s, but is \"%.60s\", so "
                                 "only %u of them count",
                                 r->in.block_line, key, count, count == 1 ? "" : "s", text, found);
}

pcz_status entity_number(const map_reader *r, const char *key, double *out) {
    if (!entity_text(r, key)) {
        return PCZ_OK;
    }
    *out = 0;
    return read_numbers(r, key, 1, out);
}

pcz_status entity_vector(const map_reader *r, const char *key, pcz_vec3 *out) {
    double v[3] = {0};
    if (entity_text(r, key)) {
        TRY(read_numbers(r, key, 3, v));
        *out = (pcz_vec3){v[0], v[1], v[2]};
    }
    return PCZ_OK;
}

/* The rows of a matrix are the entity's axes; an angle turns it about Z. */
pcz_status entity_axes(const map_reader *r, const char *key, bool turns, pcz_transform *out) {
    double degrees = 0;
    TRY(turns && !entity_text(r, key) ? entity_number(r, "angle", &degrees) : PCZ_OK);
    const double cosine = cos(degrees * PI / 180), sine = sin(degrees * PI / 180);
    double m[9] = {cosine, sine, 0, -sine, cosine, 0, 0, 0, 1};
    TRY(entity_text(r, key) ? read_numbers(r, key, 9, m) : PCZ_OK);
    *out =
        (pcz_transform){.x = {m[0], m[1], m[2]}, .y = {m[3], m[4], m[5]}, .z = {m[6], m[7], m[8]}};
    return PCZ_OK;
}
