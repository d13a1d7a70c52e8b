/* Changes a document's up axis by exchanging coordinates everywhere, local ones too. A rotation
 * at the root would be less work, but it would round every plane and corner. */
#include "base/key_map.h"
#include "io/model/zone_options.h"

typedef struct turning {
    document *doc;
    double sign;    /* x, y, z becomes x, sign * z, -sign * y */
    key_map turned; /* the skins, and from each mesh as it was to its index in `meshes` */
    ARRAY(const pcz_mesh *) meshes;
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

static const float *turn_attribute(const turning *t, const vertex_attribute *attribute) {
    const value_array *array = &attribute->array;
    const bool is_direction = strcmp(attribute->name, "POSITION") == 0 ||
                              strcmp(attribute->name, "NORMAL") == 0 ||
                              strcmp(attribute->name, "TANGENT") == 0;
    return is_direction && array->width >= 3
               ? turn_floats(t, array->values, array->count, array->width, false)
               : array->values;
}

static bool turn_primitive(const turning *t, mesh_primitive *primitive) {
    const pcz_surface before = primitive->surface;
    vertex_attribute *attributes =
        ARENA_COPY(&t->doc->store->memory, primitive->attributes, primitive->attribute_count);
    for (uint32_t i = 0; attributes && i < primitive->attribute_count; i++) {
        const float *values = turn_attribute(t, &attributes[i]);
        if (!values) {
            return false;
        }
        if (attributes[i].array.values == before.positions) {
            primitive->surface.positions = values;
        } else if (attributes[i].array.values == before.normals) {
            primitive->surface.normals = values;
        }
        attributes[i].array.values = values;
    }
    primitive->attributes = attributes;
    return attributes != NULL;
}

static pcz_status turn_detailed_mesh(const turning *t, const pcz_mesh **mesh) {
    document *doc = t->doc;
    mesh_details details = *mesh_details_of(*mesh);
    mesh_primitive *primitives =
        ARENA_COPY(&doc->store->memory, details.primitives, details.primitive_count);
    bool done = primitives != NULL;
    for (uint32_t i = 0; done && i < details.primitive_count; i++) {
        done = turn_primitive(t, &primitives[i]);
    }
    details.primitives = primitives;
    return done ? mesh_create_detailed(doc->store, (*mesh)->name, &details, mesh, doc->error)
                : FAIL_MEMORY(doc->error);
}

static pcz_status turn_plain_mesh(const turning *t, const pcz_mesh **mesh) {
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

/* Those that nodes share stay shared. */
static pcz_status turn_mesh(turning *t, const pcz_mesh **mesh) {
    const pcz_allocator *allocator = &t->doc->scratch.allocator;
    const uint64_t key = (uintptr_t)*mesh;
    const uint32_t known = key_map_find(&t->turned, key);
    if (known < t->meshes.count) {
        *mesh = t->meshes.items[known];
        return PCZ_OK;
    }
    TRY((mesh_details_of(*mesh)->primitives ? turn_detailed_mesh : turn_plain_mesh)(t, mesh));
    return key_map_add(allocator, &t->turned, key, t->meshes.count) &&
                   array_push(allocator, &t->meshes, *mesh)
               ? PCZ_OK
               : FAIL_MEMORY(t->doc->error);
}

/* Each column is turned, and then the columns are exchanged as coordinates are. */
static pcz_status turn_skin(turning *t, doc_skin *skin) {
    skin_binding *binding = &skin->binding;
    if (!binding->inverse_binds || key_map_find(&t->turned, (uintptr_t)skin) != NONE) {
        return PCZ_OK;
    }
    float *binds =
        (float *)turn_floats(t, binding->inverse_binds, 4 * (size_t)binding->joint_count, 4, false);
    for (size_t i = 0; binds && i < 4 * (size_t)binding->joint_count; i++) {
        float *row = binds + 16 * (i / 4) + i % 4;
        const pcz_vec3 turned = turn_vec(t, (pcz_vec3){row[0], row[4], row[8]});
        row[4] = (float)turned.y;
        row[8] = (float)turned.z;
    }
    binding->inverse_binds = binds;
    return binds && key_map_add(&t->doc->scratch.allocator, &t->turned, (uintptr_t)skin, 0)
               ? PCZ_OK
               : FAIL_MEMORY(t->doc->error);
}

static pcz_status turn_node(turning *t, doc_node *node) {
    pcz_node_desc *desc = &node->desc;
    desc->position = turn_vec(t, desc->position);
    desc->rotation = turn_quat(t, desc->rotation);
    desc->scale = turn_size(desc->scale);
    desc->bounds = turn_box(t, desc->bounds);
    desc->tracking_point = turn_vec(t, desc->tracking_point);
    if (node->details && node->details->undrawn_mesh) {
        node_details *details = ARENA_COPY(&t->doc->store->memory, node->details, 1);
        TRY(details ? turn_mesh(t, &details->undrawn_mesh) : FAIL_MEMORY(t->doc->error));
        node->details = details;
    }
    TRY(node->skin ? turn_skin(t, node->skin) : PCZ_OK);
    return node->mesh ? turn_mesh(t, &node->mesh) : PCZ_OK;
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
        used[i] = used[i] || !box_is_zero(node->desc.bounds) ||
                  !vec_is_zero(node->desc.tracking_point) ||
                  (node->details && node->details->undrawn_mesh);
        MARK(node->parent);
        for (uint32_t k = 0;
             doc_node_deforms(node) && node->skin && k < node->skin->binding.joint_count; k++) {
            MARK(node->skin->joints[k]);
        }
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

static pcz_status pass_on_fixtures(document *doc, const doc_node *parent, doc_node *child) {
    if (!parent->details) {
        return PCZ_OK;
    }
    const node_details details = {.store = parent->details->store,
                                  .camera_rest = parent->details->camera_rest,
                                  .light_rest = parent->details->light_rest};
    child->details = ARENA_COPY(&doc->store->memory, &details, 1);
    return child->details ? PCZ_OK : FAIL_MEMORY(doc->error);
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
            TRY(pass_on_fixtures(doc, parent, &child));
            mount = doc->nodes.count;
            TRY(child.name ? DOCUMENT_ADD(doc, nodes, child) : FAIL_MEMORY(doc->error));
        }
        pcz_node_desc *desc = &doc->nodes.items[mount].desc;
        desc->rotation = quat_multiply(desc->rotation, quat_unit((pcz_quat){-t->sign, 0, 0, 1}));
        desc->rotation = doc->z_up ? rotation_steadied(desc->rotation) : desc->rotation;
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
    for (uint32_t i = 0; i < doc->animations.count; i++) {
        for (uint32_t k = 0; k < doc->animations.items[i].track_count; k++) {
            doc_track *track = &doc->animations.items[i].tracks[k];
            if ((track->kind == TRACK_CAMERA || track->kind == TRACK_LIGHT) &&
                mounts[track->node]) {
                track->node = mounts[track->node] - 1;
            }
        }
    }
    return PCZ_OK;
}

static pcz_status turn_all(turning *t) {
    const document *doc = t->doc;
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        TRY(zone_turn_surface(t->doc, &doc->zones.items[i].desc, doc->z_up ? 3 : 1));
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        TRY(turn_node(t, &doc->nodes.items[i]));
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
    key_map_release(&doc->scratch.allocator, &t.turned);
    array_release(&doc->scratch.allocator, &t.meshes);
    doc->z_up = !doc->z_up;
    return status;
}
