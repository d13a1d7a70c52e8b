/* Blender's custom properties. A designer may make one a number, a tick box or text. */
#include "io/rooms/rooms.h"
#include "io/rooms/survey.h"
#include "io/support/json_text.h"

static json_t *find(const room_survey *s, uint32_t node, const char *wanted) {
    json_t *properties = s->doc->nodes.items[node].properties;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(properties, key, value) {
        if (span_is(span_of(key), wanted) && !json_is_null(value)) {
            return value;
        }
    }
    return NULL;
}

static bool as_number(const json_t *value, double *out) {
    if (json_text_number(value, out)) {
        return true;
    }
    if (!json_is_string(value)) {
        *out = json_is_true(value);
        return json_is_boolean(value);
    }
    const span text = span_of(json_string_value(value));
    *out = span_is(text, "true") || span_is(text, "yes");
    return *out == 1 || span_is(text, "false") || span_is(text, "no") || span_to_number(text, out);
}

static pcz_status refuse(room_survey *s, uint32_t node, const char *key, const char *wanted) {
    return WARN(s, "bad-property", s->doc->nodes.items[node].name, "its %s is ignored; make it %s",
                key, wanted);
}

pcz_status property_number(room_survey *s, uint32_t node, const char *key, double low, double high,
                           double *out) {
    const json_t *value = find(s, node, key);
    double number = 0;
    if (!value) {
        return PCZ_OK;
    }
    if (!as_number(value, &number) || number < low || number > high) {
        return refuse(s, node, key, low == 0 ? "a number from 0 to 1" : "a whole number");
    }
    *out = number;
    return PCZ_OK;
}

pcz_status property_flag(room_survey *s, uint32_t node, const char *key, bool *out) {
    const json_t *value = find(s, node, key);
    double number = *out;
    if (value && !as_number(value, &number)) {
        return refuse(s, node, key, "1 or 0");
    }
    *out = number != 0;
    return PCZ_OK;
}

pcz_status property_text(room_survey *s, uint32_t node, const char *key, const char **out) {
    const json_t *value = find(s, node, key);
    if (value && !json_is_string(value)) {
        return refuse(s, node, key, "text");
    }
    *out = value && *json_string_value(value) ? json_string_value(value) : *out;
    return PCZ_OK;
}

bool property_is_given(const room_survey *s, uint32_t node, const char *key) {
    return find(s, node, key) != NULL;
}

json_t *property_peek(const room_survey *s, uint32_t node, const char *key) {
    return find(s, node, key);
}

bool property_is_set(const room_survey *s, uint32_t node, const char *key) {
    double number = 0;
    return as_number(find(s, node, key), &number) && number != 0;
}

const char *property_peek_text(const room_survey *s, uint32_t node, const char *key) {
    return json_string_value(find(s, node, key));
}

static pcz_status read_triple(room_survey *s, uint32_t node, const char *key, bool may_be_zero,
                              pcz_vec3 *out) {
    const json_t *value = find(s, node, key);
    double parts[3] = {0};
    if (!value) {
        return PCZ_OK;
    }
    for (size_t i = 0; i < 3; i++) {
        if (json_array_size(value) != 3 || !as_number(json_array_get(value, i), &parts[i]) ||
            parts[i] < 0 || (parts[i] == 0 && !may_be_zero) || !is_coordinate(parts[i])) {
            return refuse(s, node, key,
                          may_be_zero ? "an array of red, green and blue"
                                      : "an array of three numbers above zero");
        }
    }
    *out = (pcz_vec3){parts[0], parts[1], parts[2]};
    return PCZ_OK;
}

pcz_status property_size(room_survey *s, uint32_t node, const char *key, pcz_vec3 *out) {
    return read_triple(s, node, key, false, out);
}

pcz_status property_color(room_survey *s, uint32_t node, const char *key, pcz_vec3 *out) {
    return read_triple(s, node, key, true, out);
}

/* The role of the nodes that a property belongs on, where plain means any; null if it is unknown.
 */
static const role *role_for(const char *key) {
    static const struct {
        const char *key;
        role role;
    } known[] = {{"pcz_type", ROLE_ROOM},      {"pcz_sky", ROLE_ROOM},
                 {"pcz_priority", ROLE_ROOM},  {"pcz_heightmap", ROLE_ROOM},
                 {"pcz_size", ROLE_ROOM},      {"pcz_ambient", ROLE_ROOM},
                 {"pcz_fog", ROLE_ROOM},       {"pcz_fog_color", ROLE_ROOM},
                 {"pcz_open", ROLE_PORTAL},    {"pcz_one_way", ROLE_PORTAL},
                 {"pcz_shape", ROLE_PORTAL},   {"pcz_mirror", ROLE_PORTAL},
                 {"pcz_warp", ROLE_PORTAL},    {"pcz_door", ROLE_PORTAL},
                 {"pcz_occluder", ROLE_PLAIN}, {"pcz_heightmap_format", ROLE_ROOM},
                 {"pcz_options", ROLE_ROOM}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (span_is(span_of(key), known[i].key)) {
            return &known[i].role;
        }
    }
    return NULL;
}

static pcz_status check_name(room_survey *s, uint32_t node, const char *key) {
    const char *name = s->doc->nodes.items[node].name;
    const role own = s->nodes[node].role == ROLE_GROUP ? ROLE_ROOM : s->nodes[node].role;
    const role *wanted = role_for(key);
    if (s->doc->nodes.items[node].settled) {
        return !wanted || (s->nodes[node].has_saved_portal && span_is(span_of(key), "pcz_open"))
                   ? PCZ_OK
                   : WARN(s, "bad-property", name,
                          "its %s is ignored, since pcz saved this node with its rooms and portals "
                          "settled; set it in the file that the level was made from",
                          key);
    }
    if (!wanted) {
        return WARN(s, "bad-property", name, "pcz has no property %s; check its spelling", key);
    }
    return *wanted == ROLE_PLAIN || *wanted == own
               ? PCZ_OK
               : WARN(s, "bad-property", name, "its %s is ignored; move it to a node named *%s",
                      key, *wanted == ROLE_ROOM ? "-room" : "-portal");
}

pcz_status properties_check_names(room_survey *s, uint32_t node) {
    json_t *properties = s->doc->nodes.items[node].properties;
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at)) {
        const char *key = json_object_iter_key(at);
        TRY(span_starts_with(span_of(key), "pcz_") ? check_name(s, node, key) : PCZ_OK);
    }
    return PCZ_OK;
}

static bool has_known_key(json_t *properties) {
    void *at = json_object_iter(properties);
    while (at && !role_for(json_object_iter_key(at))) {
        at = json_object_iter_next(properties, at);
    }
    return at != NULL;
}

pcz_status rooms_drop_properties(document *doc) {
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        doc_node *node = &doc->nodes.items[i];
        json_t *all = node->properties, *value = NULL; /* the level has these too */
        if (!has_known_key(all)) {
            continue;
        }
        node->properties = json_object();
        const char *key = NULL;
        bool whole = true;
        json_object_foreach(all, key, value) {
            whole = whole && (role_for(key) || json_object_set(node->properties, key, value) == 0);
        }
        json_decref(all);
        TRY(whole ? PCZ_OK : FAIL_MEMORY(doc->error));
    }
    return PCZ_OK;
}
