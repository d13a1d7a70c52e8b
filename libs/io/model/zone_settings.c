/* Options as people write them: in a room's pcz_options, and in the settings of a load. */
#include "io/model/zone_options.h"
#include "io/support/file.h"
#include "io/support/json_text.h"
#include "io/support/uri.h"

#include <stdlib.h>

enum { MOST_OPTIONS = 512 }; /* twice what a type may declare */

static const char spaces[] = " \t\r\n";

/* With a null `beside`, the text is a path. Otherwise it is a URI of the level there. */
static pcz_status read_bytes(document *doc, const char *beside, const char *text, span *out,
                             pcz_error *error) {
    if (beside && uri_is_data(text)) {
        return uri_decode_data(&doc->scratch, text, out, error);
    }
    const char *name = beside ? uri_file_name(&doc->scratch, text) : text;
    if (!name) {
        return FAIL_MEMORY(error);
    }
    TRY(beside ? uri_check_file(text, name, error) : PCZ_OK);
    const pcz_status status = beside ? file_read_within(&doc->scratch, beside, name, out, error)
                                     : file_read(&doc->scratch, name, out, error);
    if (status != PCZ_OK) {
        message_prepend(error, "\"%.200s\": ", name);
        return status;
    }
    /* Many rooms may name one large file. */
    doc->option_bytes += out->size;
    if (doc->option_bytes > PCZ_MAX_FILE_SIZE) {
        return FAIL(error, PCZ_ERROR_LIMIT, "a level's options may together name at most 2 GiB");
    }
    return document_note_file(doc, beside, name) == PCZ_OK ? PCZ_OK : FAIL_MEMORY(error);
}

static void set_number(pcz_option *option, double number) {
    const bool is_whole = number == floor(number) && fabs(number) <= 0x1p53;
    option->kind = is_whole ? PCZ_OPTION_INTEGER : PCZ_OPTION_REAL;
    option->integer = is_whole ? (int64_t)number : 0;
    option->real = number;
}

/* False, with nothing changed, if it is no number. Digits alone keep all 64 bits, as a seed needs.
 */
static bool read_number(const char *text, pcz_option *option) {
    const span word = span_of(text);
    double number = span_is(word, "true");
    if (number == 0 && !span_is(word, "false") && !span_to_number(word, &number)) {
        return false;
    }
    set_number(option, number);
    char *end = NULL;
    const long long whole = strtoll(text, &end, 10);
    if (!*end && whole > INT64_MIN && whole < INT64_MAX) {
        *option = (pcz_option){option->name, PCZ_OPTION_INTEGER, .integer = whole};
    }
    return true;
}

/* Where no kind is declared, as when the plugin is absent, a file that is there is taken. */
static pcz_status set_from_text(document *doc, const char *beside, const char *name,
                                const char *text, pcz_zone_desc *zone) {
    const pcz_option_info *declared = type_find_option(zone_type_info(doc, zone), name);
    const pcz_option_kind kind = declared ? declared->kind : 0;
    pcz_option option = {name, PCZ_OPTION_STRING, .string = text};
    if (kind == PCZ_OPTION_STRING || (kind != PCZ_OPTION_BYTES && read_number(text, &option)) ||
        (kind && kind != PCZ_OPTION_BYTES)) {
        return zone_set_option(doc, zone, option);
    }
    span bytes = {0};
    pcz_error cause;
    const pcz_status status = read_bytes(doc, beside, text, &bytes, &cause);
    if (status == PCZ_OK) {
        option =
            (pcz_option){name, PCZ_OPTION_BYTES, .bytes = bytes.bytes, .byte_count = bytes.size};
    } else if (kind || status == PCZ_ERROR_MEMORY || status == PCZ_ERROR_LIMIT) {
        return FAIL(doc->error, status, "the option '%s': %s", name, cause.message);
    }
    return zone_set_option(doc, zone, option);
}

static pcz_status check_count(document *doc, const pcz_zone_desc *zone) {
    return zone->option_count < MOST_OPTIONS
               ? PCZ_OK
               : FAIL(doc->error, PCZ_ERROR_LIMIT, "it has more than %d options", MOST_OPTIONS);
}

/* Pairs of name=value with spaces between. A value in double quotes may have spaces in it. */
static pcz_status read_pairs(document *doc, const char *path, const char *text,
                             pcz_zone_desc *zone) {
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        const span name = {text, strcspn(text, "= \t\r\n")};
        text += name.size;
        text += strspn(text, spaces);
        if (name.size == 0 || *text != '=') {
            return FAIL(doc->error, PCZ_ERROR_FORMAT,
                        "write them as name=value name=value, not \"%.100s\"", name.bytes);
        }
        text += 1 + strspn(text + 1, spaces);
        const bool is_quoted = *text == '"';
        const span value = {text + is_quoted, strcspn(text + is_quoted, is_quoted ? "\"" : spaces)};
        text = value.bytes + value.size;
        if (is_quoted && *text++ != '"') {
            return FAIL(doc->error, PCZ_ERROR_FORMAT, "a quote is not closed in \"%.100s\"",
                        name.bytes);
        }
        const char *key = arena_text(&doc->scratch, name.bytes, name.size);
        const char *word = arena_text(&doc->scratch, value.bytes, value.size);
        TRY(key && word ? check_count(doc, zone) : FAIL_MEMORY(doc->error));
        TRY(set_from_text(doc, path, key, word, zone));
    }
    return PCZ_OK;
}

static pcz_status read_member(document *doc, const char *path, const char *name,
                              const json_t *value, pcz_zone_desc *zone) {
    pcz_option option = {name, PCZ_OPTION_INTEGER, .integer = json_is_true(value)};
    double number = 0;
    if (json_is_integer(value)) {
        option.integer = json_integer_value(value);
    } else if (json_text_number(value, &number)) {
        set_number(&option, number);
    } else if (json_is_string(value)) {
        return set_from_text(doc, path, name, json_string_value(value), zone);
    } else if (!json_is_boolean(value)) {
        /* Of no kind that any type takes, so the world says what this one does take. */
        option.kind = PCZ_OPTION_BYTES + 1;
    }
    return zone_set_option(doc, zone, option);
}

pcz_status zone_read_options(document *doc, const char *path, json_t *property,
                             pcz_zone_desc *zone) {
    if (json_is_string(property)) {
        return read_pairs(doc, path, json_string_value(property), zone);
    }
    if (!json_is_object(property)) {
        return FAIL(doc->error, PCZ_ERROR_FORMAT,
                    "make it a group of properties, or text such as name=value name=value");
    }
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(property, name, value) {
        TRY(check_count(doc, zone));
        TRY(json_is_null(value) ? PCZ_OK : read_member(doc, path, name, value, zone));
    }
    return PCZ_OK;
}

typedef struct setting {
    const char *zone; /* null for every zone whose type declares it */
    const char *name, *value;
} setting;

static pcz_status read_setting(document *doc, const char *text, setting *out) {
    const size_t length = strcspn(text, "=");
    char *left = arena_text(&doc->scratch, text, length);
    if (!left) {
        return FAIL_MEMORY(doc->error);
    }
    char *colon = strrchr(left, ':');
    *out = (setting){colon ? left : NULL, colon ? colon + 1 : left, text + length + 1};
    if (colon) {
        *colon = '\0';
    }
    return text[length] && *out->name
               ? PCZ_OK
               : FAIL(doc->error, PCZ_ERROR_ARGUMENT,
                      "an option is NAME=VALUE or ZONE:NAME=VALUE, not \"%.200s\"", text);
}

/* The zone as it will be made, once the load's type has taken the place of its own. */
static pcz_zone_desc with_chosen_type(const document *doc, pcz_zone_desc zone) {
    if (doc->zone_type && !(zone.type && strcmp(zone.type, doc->zone_type) == 0) &&
        !zone_has_surface(doc, &zone)) {
        zone.type = doc->zone_type;
        zone.option_count = 0;
    }
    const pcz_type_info *type = zone_type_info(doc, &zone);
    zone.type = type ? type->name : zone.type;
    return zone;
}

static const char *name_of(const document *doc, const doc_zone *zone) {
    return zone == doc->zones.items ? "default" : zone->desc.name ? zone->desc.name : "";
}

static bool is_for(const document *doc, const setting *given, const char *zone_name,
                   const pcz_zone_desc *zone) {
    return given->zone ? strcmp(given->zone, zone_name) == 0
                       : type_find_option(zone_type_info(doc, zone), given->name) != NULL;
}

pcz_status zone_take_settings(document *doc, doc_zone *zone) {
    if (!doc->settings || zone->has_settings) {
        return PCZ_OK;
    }
    zone->has_settings = true;
    pcz_zone_desc chosen = with_chosen_type(doc, zone->desc);
    for (const char *const *text = doc->settings; *text; text++) {
        setting given;
        TRY(read_setting(doc, *text, &given));
        if (is_for(doc, &given, name_of(doc, zone), &chosen)) {
            TRY(set_from_text(doc, NULL, given.name, given.value, &chosen));
            zone->desc = chosen;
        }
    }
    return PCZ_OK;
}

static pcz_status check_is_taken(document *doc, const setting *given) {
    for (const doc_zone *zone = doc->zones.items; zone < doc->zones.items + doc->zones.count;
         zone++) {
        if (is_for(doc, given, name_of(doc, zone), &zone->desc)) {
            return PCZ_OK;
        }
    }
    if (given->zone) {
        return FAIL(doc->error, PCZ_ERROR_NOT_FOUND, "it has no zone '%.200s' to give '%.200s' to",
                    given->zone, given->name);
    }
    message_set(doc->error, "no zone's type has the option '%.200s'", given->name);
    for (uint32_t i = doc->zones.count; i-- > 0;) {
        const pcz_zone_desc zone = with_chosen_type(doc, doc->zones.items[i].desc);
        const pcz_type_info *type = zone_type_info(doc, &zone);
        pcz_error phrase;
        message_set(&phrase, "; '%s' takes", zone.type);
        if (type && !strstr(doc->error->message, phrase.message)) {
            message_append(doc->error, "%s%s", phrase.message, type->option_count ? "" : " none");
            for (uint32_t k = 0; k < type->option_count; k++) {
                message_append(doc->error, "%s %s", k ? "," : "", type->options[k].name);
            }
        }
    }
    return PCZ_ERROR_NOT_FOUND;
}

pcz_status document_take_settings(document *doc) {
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        TRY(zone_take_settings(doc, &doc->zones.items[i]));
    }
    for (const char *const *text = doc->settings; text && *text; text++) {
        setting given;
        TRY(read_setting(doc, *text, &given));
        TRY(check_is_taken(doc, &given));
    }
    return PCZ_OK;
}
