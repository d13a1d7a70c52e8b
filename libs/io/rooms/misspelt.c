/* A name that is nearly a room's, a portal's or a bound's is taken as one if the rest of the level
 * bears that out. Otherwise the fault would be laid on everything that depends on it. */
#include "io/rooms/survey.h"

enum { MOST_PORTAL_TRIANGLES = 8 };

typedef struct evidence {
    room_survey *s;
    name_map rooms, targets; /* the stems of well-spelt rooms and portals, in lower case */
    bool *has_portal;        /* for each node, as a child */
    bool *in_room;
} evidence;

static const char *key_of(const evidence *e, span stem) {
    return span_to_lower(&e->s->doc->scratch, stem_without_note(stem));
}

static pcz_status note_stem(const evidence *e, name_map *stems, span stem) {
    const char *key = key_of(e, stem);
    if (!key || !name_map_reserve(&e->s->doc->scratch.allocator, stems)) {
        return FAIL_MEMORY(e->s->doc->error);
    }
    name_map_put(stems, key, 0);
    return PCZ_OK;
}

static bool has_stem(const name_map *stems, span stem) {
    char key[PCZ_MAX_NAME + 1];
    stem = stem_without_note(stem);
    if (stem.size == 0 || stem.size >= sizeof key) {
        return false;
    }
    span_copy_lower(stem, key);
    return name_map_find(stems, key) != NONE;
}

/* A mirror or a teleporter is named after anything but a room. The far end of a teleporter need
 * have no property, but it too is likely to be named after its parent. */
static bool is_warp(const room_survey *s, uint32_t portal) {
    const uint32_t parent = s->doc->nodes.items[portal].parent;
    const span own = s->names[portal].stem;
    const span above = parent == NONE ? (span){0} : s->names[parent].stem;
    return property_is_given(s, portal, "pcz_mirror") || property_is_given(s, portal, "pcz_warp") ||
           (above.size == own.size && own.size > 0 &&
            memcmp(above.bytes, own.bytes, own.size) == 0);
}

static pcz_status gather(evidence *e) {
    const document *doc = e->s->doc;
    TRY(note_stem(e, &e->rooms, span_of("default")));
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const node_name *name = &e->s->names[i];
        const uint32_t parent = doc->nodes.items[i].parent;
        e->in_room[i] = name->role == ROLE_ROOM || (parent != NONE && e->in_room[parent]);
        TRY(name->role == ROLE_ROOM ? note_stem(e, &e->rooms, name->stem) : PCZ_OK);
        if (name->role == ROLE_PORTAL && !name->by_prefix && !is_warp(e->s, i)) {
            TRY(note_stem(e, &e->targets, name->stem));
            e->has_portal[parent == NONE ? i : parent] = true;
        }
    }
    return PCZ_OK;
}

static bool is_missed(const evidence *e, span stem) {
    return has_stem(&e->targets, stem) && !has_stem(&e->rooms, stem);
}

static pcz_status adopt(const evidence *e, uint32_t node, node_name meant) {
    static const char *const words[] = {
        [ROLE_ROOM] = "room", [ROLE_PORTAL] = "portal", [ROLE_BOUND] = "bound"};
    e->s->names[node] = meant;
    return WARN(e->s, "misspelt-name", e->s->doc->nodes.items[node].name,
                "it seems meant to be a %s, and was taken as one; rename it %.*s-%s",
                words[meant.role], (int)meant.stem.size, meant.stem.bytes, words[meant.role]);
}

static pcz_status try_as_room(evidence *e, uint32_t node) {
    node_name whole = e->s->names[node];
    const node_name near = node_name_nearly(whole);
    whole.role = ROLE_ROOM;
    const bool is_near = near.role == ROLE_ROOM &&
                         (is_missed(e, near.stem) || (e->has_portal[node] && !e->in_room[node]));
    const bool lacks_suffix =
        is_missed(e, whole.stem) &&
        (near.role == ROLE_ROOM || (e->rooms.table.count > 1 && !e->in_room[node]));
    if (!is_near && !lacks_suffix) {
        return PCZ_OK;
    }
    const node_name meant = lacks_suffix ? whole : near;
    TRY(note_stem(e, &e->rooms, meant.stem));
    return adopt(e, node, meant);
}

static bool is_flat(const pcz_mesh *mesh) {
    const pcz_vec3 half = box_half_size(&mesh->bounds);
    return mesh->triangle_count <= MOST_PORTAL_TRIANGLES ||
           lesser(lesser(half.x, half.y), half.z) < 1e-3 * vec_length(half);
}

static pcz_status try_as_marker(const evidence *e, uint32_t index) {
    const doc_node *node = &e->s->doc->nodes.items[index];
    const node_name near = node_name_nearly(e->s->names[index]);
    const bool is_meant =
        near.role == ROLE_PORTAL
            ? e->rooms.table.count > 1 && has_stem(&e->rooms, near.stem) && is_flat(node->mesh)
            : near.role == ROLE_BOUND && node->parent != NONE &&
                  e->s->names[node->parent].role == ROLE_ROOM;
    return is_meant ? adopt(e, index, near) : PCZ_OK;
}

static bool is_open_to_doubt(const room_survey *s, uint32_t node) {
    return s->names[node].role == ROLE_PLAIN && !s->doc->nodes.items[node].settled;
}

static pcz_status mend_names(evidence *e) {
    const document *doc = e->s->doc;
    TRY(e->has_portal && e->in_room ? gather(e) : FAIL_MEMORY(doc->error));
    for (uint32_t i = 0; e->targets.table.count > 0 && i + 1 < doc->nodes.count; i++) {
        const bool has_children = doc->nodes.items[i + 1].parent == i;
        TRY(has_children && is_open_to_doubt(e->s, i) ? try_as_room(e, i) : PCZ_OK);
    }
    for (uint32_t i = 0; e->rooms.table.count > 1 && i < doc->nodes.count; i++) {
        TRY(doc->nodes.items[i].mesh && is_open_to_doubt(e->s, i) ? try_as_marker(e, i) : PCZ_OK);
    }
    return PCZ_OK;
}

pcz_status rooms_read_names(room_survey *s) {
    document *doc = s->doc;
    s->names = ARENA_NEW(&doc->scratch, node_name, doc->nodes.count);
    if (!s->names) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        if (!doc->nodes.items[i].settled) {
            s->names[i] = node_name_parse(doc->nodes.items[i].name);
        }
    }
    evidence e = {.s = s,
                  .has_portal = ARENA_NEW(&doc->scratch, bool, doc->nodes.count),
                  .in_room = ARENA_NEW(&doc->scratch, bool, doc->nodes.count)};
    const pcz_status status = mend_names(&e);
    name_map_release(&doc->scratch.allocator, &e.rooms);
    name_map_release(&doc->scratch.allocator, &e.targets);
    return status;
}
