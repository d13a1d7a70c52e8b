/* Changes a document's up axis by exchanging coordinates everywhere, local ones too. A rotation
 * at the root would be less work, but it would round every plane and corner. */
#include "base/key_map.h"
#include "io/model/heightmap.h"

typedef struct turning {
    document *doc;
    double sign;        /* x, y, z becomes x, sign * z, -sign * y */
    key_map mesh_users; /* from a mesh as it was to the first node that had it */
} turning;

/* Subtracting from zero, unlike negating, leaves no minus zero to be written. */
static pcz_vec3 turn_vec(const turning *t, pcz_vec3 v) {
    return t->sign > 0 ? (pcz_vec3){v.x, v.z, 0 - v.y} : (pcz_vec3){v.x, 0 - v.z, v.y};
}

static pcz_vec3 turn_size(pcz_vec3 size) {
    return (pcz_vec3){size.x, size.z, size.y};
}

static pcz_quat turn_quat(const turning *t, pcz_quat q) {
    const pcz_vec3 axis = turn_vec(t, (pcz_vec3){q.x, q.y, q.z});
    return (pcz_quat){axis.x, axis.y, axis.z, q.w};
}

static pcz_box turn_box(const turning *t, pcz_box box) {
    const pcz_vec3 a = turn_vec(t, box.min), b = turn_vec(t, box.max);
    return t->sign > 0 ? (pcz_box){{a.x, a.y, b.z}, {b.x, b.y, a.z}}
                       : (pcz_box){{a.x, b.y, a.z}, {b.x, a.y, b.z}};
}

static const float *turn_floats(const turning *t, const float *values, size_t count, size_t width,
                                bool are_sizes) {
    float *turned = ARENA_COPY(&t->doc->store->memory, values, count * width);
    for (float *v = turned; turned && v < turned + count * width; v += width) {
        const pcz_vec3 to = are_sizes ? turn_size(vec_of_floats(v)) : turn_vec(t, vec_of_floats(v));
        v[1] = (float)to.y;
        v[2] = (float)to.z;
    }
    return turned;
}

static pcz_status turn_mesh(const turning *t, const pcz_mesh **mesh) {
    document *doc = t->doc;
    const uint32_t count = (*mesh)->surface_count;
    pcz_surface *surfaces = ARENA_COPY(&doc->scratch, (*mesh)->surfaces, count);
    if (!surfaces) {
        return FAIL_MEMORY(doc->error);
    }
    for (pcz_surface *s = surfaces; s < surfaces + count; s++) {
        const bool smooth = s->normals != NULL;
        s->positions = turn_floats(t, s->positions, s->vertex_count, 3, false);
        s->normals = smooth ? turn_floats(t, s->normals, s->vertex_count, 3, false) : NULL;
        if (!s->positions || (smooth && !s->normals)) {
            return FAIL_MEMORY(doc->error);
        }
    }
    return mesh_create(doc->store, (*mesh)->name, surfaces, count, mesh, doc->error);
}

static pcz_status turn_node(turning *t, uint32_t index) {
    doc_node *node = &t->doc->nodes.items[index];
    pcz_node_desc *desc = &node->desc;
    desc->position = turn_vec(t, desc->position);
    desc->rotation = turn_quat(t, desc->rotation);
    desc->scale = turn_size(desc->scale);
    desc->bounds = turn_box(t, desc->bounds);
    desc->tracking_point = turn_vec(t, desc->tracking_point);
    if (!node->mesh) {
        return PCZ_OK;
    }
    const uint32_t first = key_map_find(&t->mesh_users, (uintptr_t)node->mesh);
    if (first != NONE) {
        node->mesh = t->doc->nodes.items[first].mesh;
        return PCZ_OK;
    }
    if (!key_map_add(&t->doc->scratch.allocator, &t->mesh_users, (uintptr_t)node->mesh, index)) {
        return FAIL_MEMORY(t->doc->error);
    }
    return turn_mesh(t, &node->mesh);
}

/* Zones may share a tree, so the one turned last is remembered. */
static pcz_status turn_volumes(const turning *t) {
    document *doc = t->doc;
    const pcz_branch *tree = NULL, *turned_tree = NULL;
    for (uint32_t z = 0; z < doc->zones.count; z++) {
        pcz_volume *volume = &doc->zones.items[z].desc.volume;
        volume->box = turn_box(t, volume->box);
        if (tree && volume->branches == tree) {
            volume->branches = turned_tree;
            continue;
        }
        tree = volume->branches;
        if (!volume_copy_arrays(&doc->scratch, volume)) {
            return FAIL_MEMORY(doc->error);
        }
        turned_tree = volume->branches;
        pcz_plane *planes = (pcz_plane *)volume->planes;
        for (uint32_t i = volume_plane_count(volume); i-- > 0;) {
            planes[i].normal = turn_vec(t, planes[i].normal);
        }
        pcz_branch *branches = (pcz_branch *)volume->branches;
        for (uint32_t i = 0; i < volume->branch_count; i++) {
            branches[i].plane.normal = turn_vec(t, branches[i].plane.normal);
        }
    }
    return PCZ_OK;
}

static void turn_shape(const turning *t, pcz_shape *shape) {
    pcz_vec3 *corners = (pcz_vec3 *)shape->corners;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        corners[i] = turn_vec(t, corners[i]);
    }
    shape->center = turn_vec(t, shape->center);
    shape->half_size = turn_size(shape->half_size);
    shape->rotation = turn_quat(t, shape->rotation);
}

static pcz_status turn_animation(const turning *t, const doc_animation *animation) {
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        pcz_keys *keys = &animation->channels[i].keys;
        keys->values = turn_floats(t, keys->values, keyframes_value_count(keys),
                                   keyframes_width(keys), keys->property == PCZ_KEYED_SCALE);
        if (!keys->values) {
            return FAIL_MEMORY(t->doc->error);
        }
    }
    return PCZ_OK;
}

/* Marks the nodes whose own axes something else depends on. The last mark is for NONE. */
static bool *find_frames_in_use(document *doc) {
    const uint32_t count = doc->nodes.count;
    bool *used = ARENA_NEW(&doc->scratch, bool, count + 1);
    if (!used) {
        return NULL;
    }
#define MARK(node) (used[(node) == NONE ? count : (node)] = true)
    for (uint32_t i = 0; i < count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        used[i] = !box_is_zero(node->desc.bounds) || !vec_is_zero(node->desc.tracking_point);
        MARK(node->parent);
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        MARK(doc->portals.items[i].node);
    }
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        MARK(doc->zones.items[i].carrier);
        MARK(doc->zones.items[i].volume_node);
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        for (uint32_t c = 0; c < doc->animations.items[i].channel_count; c++) {
            MARK(doc->animations.items[i].channels[c].node);
        }
    }
#undef MARK
    return used;
}

/* Lights and cameras point along -Z whichever way is up, so their node needs a quarter turn more.
 * If others depend on that node's axes, a new child takes the turn. */
static pcz_status aim(const turning *t, const bool *in_use, uint32_t *mounts, uint32_t *node) {
    document *doc = t->doc;
    const uint32_t owner = *node;
    if (mounts[owner] == 0) {
        uint32_t mount = owner;
        if (in_use[owner]) {
            const doc_node *parent = &doc->nodes.items[owner];
            /* With room for a number that sets it apart. */
            const char *name = strlen(parent->name) < PCZ_MAX_NAME - sizeof "/aim#4294967295"
                                   ? arena_format(&doc->scratch, "%s/aim", parent->name)
                                   : "aim";
            doc_node child = doc_node_named(document_unique_name(doc, &doc->node_names, name));
            child.parent = owner;
            child.home = parent->home;
            mount = doc->nodes.count;
            TRY(child.name ? DOCUMENT_ADD(doc, nodes, child) : FAIL_MEMORY(doc->error));
        }
        pcz_node_desc *desc = &doc->nodes.items[mount].desc;
        desc->rotation = quat_multiply(desc->rotation, quat_unit((pcz_quat){-t->sign, 0, 0, 1}));
        desc->scale = turn_size(desc->scale);
        mounts[owner] = mount + 1;
    }
    *node = mounts[owner] - 1;
    return PCZ_OK;
}

static pcz_status aim_all(const turning *t) {
    document *doc = t->doc;
    const bool *in_use = find_frames_in_use(doc);
    uint32_t *mounts = ARENA_NEW(&doc->scratch, uint32_t, doc->nodes.count);
    if (!in_use || !mounts) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < doc->lights.count; i++) {
        if (doc->lights.items[i].desc.kind != PCZ_LIGHT_POINT) {
            TRY(aim(t, in_use, mounts, &doc->lights.items[i].node));
        }
    }
    for (uint32_t i = 0; i < doc->cameras.count; i++) {
        TRY(aim(t, in_use, mounts, &doc->cameras.items[i].node));
    }
    return PCZ_OK;
}

static pcz_status refuse_surfaces(const document *doc) {
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        const pcz_zone_desc *zone = &doc->zones.items[i].desc;
        if (zone_has_surface(zone)) {
            return FAIL(doc->error, PCZ_ERROR_UNSUPPORTED,
                        "zone \"%s\" has terrain, which needs a level whose up is +Y",
                        zone->name ? zone->name : "");
        }
    }
    return PCZ_OK;
}

static pcz_status turn_all(turning *t) {
    const document *doc = t->doc;
    TRY(refuse_surfaces(doc));
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        TRY(turn_node(t, i));
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        turn_shape(t, &doc->portals.items[i].desc.shape);
    }
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        TRY(turn_animation(t, &doc->animations.items[i]));
    }
    TRY(turn_volumes(t));
    return aim_all(t);
}

pcz_status document_turn(document *doc) {
    turning t = {.doc = doc, .sign = doc->z_up ? 1 : -1};
    const pcz_status status = turn_all(&t);
    key_map_release(&doc->scratch.allocator, &t.mesh_users);
    doc->z_up = !doc->z_up;
    return status;
}
