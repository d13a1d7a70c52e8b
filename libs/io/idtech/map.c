/* Reads the entities of a .map. Each becomes a node, with its keys as properties. Brushes are
 * passed over, since the .proc has them compiled. */
#include "geom/static_tree.h"
#include "io/idtech/idtech.h"
#include "io/idtech/tokens.h"

#include <float.h>
#include <string.h>

#define EYE_HEIGHT 68.0
#define DEFAULT_LIGHT_RADIUS 300.0
#define DOOR_MARGIN 2.0 /* a leaf may stand this far from its portal */
#define UP ((pcz_vec3){0, 0, 1})

typedef struct map_reader {
    document *doc;
    tokens in;
    const proc_extras *proc;
    bool open_doors;
    static_tree portals;
    uint32_t *pending; /* room for a walk of the whole plane tree */
    json_t *keys;      /* of the entity being read, in lower case */
    uint32_t entity;
    uint32_t start_count; /* cameras that are single-player starts, which come first */
} map_reader;

static const char *text_of(const map_reader *r, const char *key) {
    return json_string_value(json_object_get(r->keys, key));
}

static bool is_set(const map_reader *r, const char *key) {
    const char *text = text_of(r, key);
    double value = 0;
    return text && span_to_number(span_of(text), &value) && value != 0;
}

/* Leaves `out` as it is if the key is absent or blank. */
static pcz_status numbers_of(const map_reader *r, const char *key, uint32_t count, double *out) {
    const char *text = text_of(r, key);
    const char *at = text ? text + strspn(text, " \t") : "";
    uint32_t found = 0;
    for (; *at && found < count; found++) {
        const span word = {at, strcspn(at, " \t")};
        if (!span_to_number(word, &out[found]) || !is_coordinate(out[found])) {
            break;
        }
        at += word.size + strspn(at + word.size, " \t");
    }
    if (*at || (found != 0 && found != count)) {
        return FAIL(r->doc->error, PCZ_ERROR_FORMAT,
                    "line %u: this entity's \"%s\" should be %u number%s, but is \"%.60s\"",
                    r->in.block_line, key, count, count == 1 ? "" : "s", text);
    }
    return PCZ_OK;
}

static pcz_status vector_of(const map_reader *r, const char *key, pcz_vec3 *out) {
    double v[3] = {out->x, out->y, out->z};
    TRY(numbers_of(r, key, 3, v));
    *out = (pcz_vec3){v[0], v[1], v[2]};
    return PCZ_OK;
}

/* The zone of some area that a box reaches into, or NONE. A point is in just one. */
static uint32_t zone_meeting(const map_reader *r, pcz_box box) {
    uint32_t count = 0;
    for (r->pending[count++] = 0; count > 0;) {
        const pcz_branch *branch = &r->proc->branches[r->pending[--count]];
        const double distance = plane_distance(&branch->plane, box_center(&box));
        const double reach = box_reach(box, branch->plane.normal);
        const int32_t children[] = {distance + reach > 0 ? branch->front : 0,
                                    distance - reach <= 0 ? branch->back : 0};
        for (uint32_t i = 0; i < 2; i++) {
            if (children[i] < 0) {
                return zone_of_area(-1 - children[i]);
            }
            if (children[i] > 0) {
                r->pending[count++] = (uint32_t)children[i];
            }
        }
    }
    return NONE;
}

static pcz_transform transform_of(const doc_node *node) {
    return node_desc_transform(&node->desc);
}

/* Editors leave many an origin on a floor or in a wall. Those are anchored in the nearest area. */
static void find_home(const map_reader *r, doc_node *node) {
    const pcz_transform transform = transform_of(node);
    const pcz_vec3 point = affine_point(&transform, node->desc.tracking_point);
    node->home = zone_meeting(r, (pcz_box){point, point});
    for (int power = 0; node->home == NONE && power < 20; power++) {
        node->home = zone_meeting(r, box_grown((pcz_box){point, point}, ldexp(1, power)));
        node->desc.flags |= PCZ_NODE_ANCHORED;
    }
}

/* The rows of "rotation" are the entity's axes; "angle" turns it about Z. */
static pcz_status read_place(const map_reader *r, pcz_node_desc *desc) {
    double degrees = 0;
    TRY(numbers_of(r, "angle", 1, &degrees));
    const double cosine = cos(degrees * PI / 180), sine = sin(degrees * PI / 180);
    double m[9] = {cosine, sine, 0, -sine, cosine, 0, 0, 0, 1};
    TRY(numbers_of(r, "rotation", 9, m));
    const pcz_transform axes = {
        .x = {m[0], m[1], m[2]}, .y = {m[3], m[4], m[5]}, .z = {m[6], m[7], m[8]}};
    pcz_vec3 scale;
    transform_split(&axes, &desc->rotation, &scale);
    if (vec_length(vec_sub(scale, desc->scale)) > 1e-4) {
        desc->scale = scale_made_usable(scale);
    }
    return vector_of(r, "origin", &desc->position);
}

static pcz_status find_model(const map_reader *r, const char *name, const pcz_mesh **out) {
    const char *model = text_of(r, "model");
    const char *key = span_to_lower(&r->doc->scratch, span_of(model ? model : name));
    if (!key) {
        return FAIL_MEMORY(r->doc->error);
    }
    const uint32_t index = name_map_find(&r->proc->model_names, key);
    *out = index == NONE ? NULL : r->proc->models.items[index];
    return PCZ_OK;
}

/* The engine projects a pyramid along "light_target"; this is the cone round it. */
static pcz_status read_spot(const map_reader *r, doc_node *node, pcz_light_desc *light) {
    pcz_vec3 target = {0}, right = {0}, up = {0};
    TRY(vector_of(r, "light_target", &target));
    TRY(vector_of(r, "light_right", &right));
    TRY(vector_of(r, "light_up", &up));
    if (vec_is_zero(target)) {
        return PCZ_OK;
    }
    const double spread = hypot(vec_length(right), vec_length(up));
    light->range = hypot(vec_length(target), spread);
    if (!node->mesh) {
        light->kind = PCZ_LIGHT_SPOT;
        light->outer_angle = atan2(spread, vec_length(target));
        node->desc.rotation = quat_multiply(node->desc.rotation, quat_looking(target, UP));
    }
    return PCZ_OK;
}

static pcz_status add_light(const map_reader *r, doc_node *node) {
    pcz_light_desc light = {.color = {1, 1, 1}};
    double radius = DEFAULT_LIGHT_RADIUS;
    TRY(numbers_of(r, "light", 1, &radius));
    pcz_vec3 radii = {radius, radius, radius};
    TRY(vector_of(r, "light_radius", &radii));
    TRY(vector_of(r, "_color", &light.color));
    light.range = greater(greater(1, radii.x), greater(radii.y, radii.z));
    TRY(read_spot(r, node, &light));
    /* As bright as its colour at half of its range. */
    light.strength = light.range * light.range / 4;
    const pcz_vec3 color = vec_max(light.color, vec_splat(0));
    const double peak = greater(1, vec_magnitude(color));
    light.color = vec_scale(color, 1 / peak);
    light.strength *= vec_is_zero(color) || is_set(r, "start_off") ? FLT_MIN : peak;
    return DOCUMENT_ADD(r->doc, lights, (doc_light){r->doc->nodes.count, light});
}

static pcz_status add_player_start(map_reader *r, doc_node *node, bool single_player) {
    document *doc = r->doc;
    node->desc.rotation = quat_looking(transform_of(node).x, UP);
    node->desc.position.z += EYE_HEIGHT;
    const doc_camera camera = {doc->nodes.count, {.z_near = 1}};
    TRY(DOCUMENT_ADD(doc, cameras, camera));
    if (single_player) {
        doc_camera *slot = &doc->cameras.items[r->start_count++];
        memmove(slot + 1, slot, (doc->cameras.count - r->start_count) * sizeof camera);
        *slot = camera;
    }
    return PCZ_OK;
}

static pcz_box portal_box(const void *doc, uint32_t index) {
    const pcz_shape *shape = &((const document *)doc)->portals.items[index].desc.shape;
    pcz_box box = box_nothing();
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        box = box_with_point(box, shape->corners[i]);
    }
    return box;
}

/* The engine shuts any portal that a door touches. Asking for the portal's middle keeps a hatch
 * or a drawer from blacking out a larger opening beside it. */
static pcz_status hang_door(const map_reader *r, const doc_node *door) {
    const pcz_transform transform = transform_of(door);
    const pcz_box leaf = box_grown(affine_box(&transform, &door->mesh->bounds), DOOR_MARGIN);
    const bool open = r->open_doors || is_set(r, "open") || is_set(r, "start_open");
    tree_search search;
    tree_search_begin(&search, &r->portals, leaf);
    for (uint32_t index = 0; tree_search_next(&search, &index);) {
        const pcz_box opening = portal_box(r->doc, index);
        doc_portal *portal = &r->doc->portals.items[index];
        if (!box_holds(&leaf, box_center(&opening))) {
            continue;
        }
        portal->openness = open ? portal->openness : 0;
        if (json_object_set_new(r->keys, "pcz_portal", json_string(portal->desc.name)) != 0) {
            return FAIL_MEMORY(r->doc->error);
        }
    }
    return PCZ_OK;
}

static pcz_status add_entity(map_reader *r) {
    document *doc = r->doc;
    const span kind = span_of(text_of(r, "classname") ? text_of(r, "classname") : "");
    if (span_is(kind, "worldspawn")) {
        return PCZ_OK;
    }
    const char *given = text_of(r, "name");
    const char *name = given && *given ? arena_copy_text(&doc->scratch, given)
                                       : arena_format(&doc->scratch, "entity%u", r->entity);
    doc_node node = doc_node_named(document_unique_name(doc, &doc->node_names, name));
    if (!node.name) {
        return FAIL_MEMORY(doc->error);
    }
    TRY(read_place(r, &node.desc));
    TRY(find_model(r, name, &node.mesh));
    doc_node_set_mesh(&node, node.mesh);
    node.desc.flags = node.mesh ? PCZ_NODE_VISITS_BY_VOLUME : 0;
    if (span_is(kind, "light") || text_of(r, "light_radius") || text_of(r, "light_target")) {
        TRY(add_light(r, &node));
    } else if (span_is(kind, "info_player_start") || span_is(kind, "info_player_deathmatch")) {
        TRY(add_player_start(r, &node, span_is(kind, "info_player_start")));
    } else if (node.mesh && span_contains(kind, "door")) {
        TRY(hang_door(r, &node));
    }
    find_home(r, &node);
    TRY(DOCUMENT_ADD(doc, nodes, node));
    doc->nodes.items[doc->nodes.count - 1].properties = json_incref(r->keys);
    return PCZ_OK;
}

static pcz_status read_pair(map_reader *r) {
    arena *scratch = &r->doc->scratch;
    span key = {0}, value = {0};
    TRY(tokens_string(&r->in, "a key in quotes, a brush or \"}\"", &key));
    TRY(tokens_string(&r->in, "a value in quotes", &value));
    const char *name = span_to_utf8(scratch, key);
    const char *lower = name ? span_to_lower(scratch, span_of(name)) : NULL;
    const char *text = span_to_utf8(scratch, value);
    if (!lower || !text || json_object_set_new(r->keys, lower, json_string(text)) != 0) {
        return FAIL_MEMORY(r->doc->error);
    }
    return PCZ_OK;
}

static pcz_status read_entity(map_reader *r) {
    tokens *in = &r->in;
    tokens_enter(in, "the entity");
    TRY(tokens_mark(in, '{'));
    while (!tokens_at(in, '}')) {
        if (tokens_at(in, '{')) {
            TRY(tokens_advance(in));
            TRY(tokens_skip_block(in));
        } else {
            TRY(read_pair(r));
        }
    }
    TRY(add_entity(r));
    return tokens_advance(in);
}

pcz_status map_read(document *doc, span file, const proc_extras *extras, bool open_doors) {
    map_reader r = {.doc = doc, .proc = extras, .open_doors = open_doors};
    r.pending = ARENA_NEW(&doc->scratch, uint32_t, extras->branch_count + 1);
    if (!r.pending || !arena_tree(&doc->scratch, doc->portals.count, portal_box, doc, &r.portals)) {
        return FAIL_MEMORY(doc->error);
    }
    TRY(tokens_begin(&r.in, &doc->scratch, file, doc->error));
    if (r.in.kind == TOKEN_END) {
        return FAIL(doc->error, PCZ_ERROR_FORMAT, "the file is empty");
    }
    const size_t size = r.in.rest.size;
    if (span_is(r.in.text, "Version")) {
        int32_t version = 0;
        TRY(tokens_advance(&r.in));
        TRY(tokens_integer(&r.in, "the version", 1, 3, &version));
    }
    do {
        r.keys = json_object();
        const pcz_status status = r.keys ? read_entity(&r) : FAIL_MEMORY(doc->error);
        json_decref(r.keys);
        TRY(status);
        r.entity++;
        progress_report(&doc->progress, "reading entities", size - r.in.rest.size, size);
    } while (r.in.kind != TOKEN_END);
    return PCZ_OK;
}
