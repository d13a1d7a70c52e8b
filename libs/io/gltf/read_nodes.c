/* The nodes of one scene, parents first. Nothing here recurses, so depth is no limit. */
#include "io/gltf/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_SIZE = 12 };
enum { PROPERTY_SIZE = 512 }; /* about, with the finding that it may cause */

typedef struct node_walk {
    gltf_reader *r;
    uint32_t *parents; /* in the file */
    uint32_t *stack;
    uint32_t stack_count;
    uint32_t *cameras, *skins; /* of each of the file's nodes */
    const bool *pinned;        /* see gltf_find_pinned */
    mesh_use *uses;            /* of the node being read */
    const json_t *lights;
    json_t *lost_lights; /* from a node's index, as text, to the saved state of a light it lacks */
    uint32_t camera_count, light_count, skin_count;
} node_walk;

typedef struct node_naming {
    const char *name;
    uint32_t made_up; /* see doc_node */
} node_naming;

static uint32_t *nones(gltf_reader *r, uint32_t count) {
    uint32_t *ids = GLTF_SCRATCH(r, uint32_t, count);
    return ids ? memset(ids, 0xff, count * sizeof *ids) : NULL;
}

static void find_parents(node_walk *w) {
    gltf_reader *r = w->r;
    for (uint32_t i = 0; gltf_ok(r) && i < r->node_count; i++) {
        const json_t *children = gltf_array(r, gltf_enter(r, r->root, "nodes", i), "children");
        for (size_t c = 0; gltf_ok(r) && c < json_array_size(children); c++) {
            const uint32_t child =
                gltf_as_index(r, json_array_get(children, c), "children", r->node_count);
            if (child != NONE && w->parents[child] != NONE) {
                GLTF_FAULT(r,
                           "its child %u is already a child of node %u, so the nodes are not "
                           "a tree but share a child or form a cycle",
                           child, w->parents[child]);
            } else if (child != NONE) {
                w->parents[child] = i;
            }
        }
        gltf_leave(r);
    }
}

/* Climbs from each node until it meets one that an earlier climb found to be sound. */
static void refuse_cycles(const node_walk *w) {
    gltf_reader *r = w->r;
    uint32_t *climbs = nones(r, r->node_count);
    for (uint32_t start = 0; gltf_ok(r) && start < r->node_count; start++) {
        uint32_t at = start;
        for (; at != NONE && climbs[at] == NONE; at = w->parents[at]) {
            climbs[at] = start;
        }
        if (at != NONE && climbs[at] == start) {
            gltf_enter(r, r->root, "nodes", at);
            GLTF_FAULT(r, "it is its own ancestor: the nodes form a cycle");
        }
    }
}

static bool add_node(gltf_reader *r, const doc_node *node) {
    if (gltf_ok(r)) {
        gltf_check(r, DOCUMENT_ADD(r->doc, nodes, *node));
    }
    return gltf_ok(r);
}

static void count_nodes(gltf_reader *r, uint32_t count) {
    r->nodes_made += count;
    if (r->nodes_made > PCZ_MAX_FILE_NODES) {
        gltf_fail(r, PCZ_ERROR_LIMIT, "a file may have at most %u nodes", PCZ_MAX_FILE_NODES);
    }
}

static const float *read_instance_values(gltf_reader *r, const json_t *attributes, const char *name,
                                         accessor_use use, uint32_t *count) {
    gltf_limit_count(r, attributes, name, PCZ_MAX_FILE_NODES, "instances");
    const value_array found = gltf_values(r, attributes, name, use);
    if (found.values && *count != 0 && found.count != *count) {
        GLTF_FAULT(r, "its instances have %u of %s, but %u of the rest", found.count, name, *count);
    }
    *count = found.values ? found.count : *count;
    return found.values;
}

/* Each instance is an object, so each becomes a child that takes the mesh. */
static void read_instances(gltf_reader *r, const json_t *attributes, uint32_t index) {
    document *doc = r->doc;
    uint32_t count = 0;
    const float *positions = read_instance_values(r, attributes, "TRANSLATION", USE_VECTOR, &count);
    const float *rotations = read_instance_values(r, attributes, "ROTATION", USE_ROTATION, &count);
    const float *scales = read_instance_values(r, attributes, "SCALE", USE_VECTOR, &count);
    const doc_node owner = doc->nodes.items[index];
    count_nodes(r, count);
    if (count == 0 || !gltf_afford(r, (uint64_t)count * (sizeof owner + strlen(owner.name)))) {
        return;
    }
    const size_t known = (size_t) !!positions + !!rotations + !!scales;
    GLTF_LOSS(r, owner.name, "its %u instances are saved as nodes%s", count,
              json_object_size(attributes) > known ? ", without their custom attributes" : "");
    doc_node_set_mesh(&doc->nodes.items[index], NULL);
    for (size_t i = 0; gltf_ok(r) && i < count; i++) {
        const char *name = arena_format(&doc->scratch, "%s/%zu", owner.name, i);
        doc_node node = doc_node_named(
            gltf_allocated(r, (void *)document_unique_name(doc, &doc->node_names, name)));
        node.parent = index;
        node.weights = owner.weights;
        node.is_instance = true;
        doc_node_set_mesh(&node, owner.mesh);
        if (positions) {
            node.desc.position = vec_of_floats(positions + 3 * i);
        }
        if (rotations) {
            const float *q = rotations + 4 * i;
            node.desc.rotation = (pcz_quat){q[0], q[1], q[2], q[3]};
        }
        if (scales) {
            node.desc.scale = scale_made_usable(vec_of_floats(scales + 3 * i));
        }
        add_node(r, &node);
    }
}

/* Blender offers custom properties on an object and on its mesh, and people use either. */
static json_t *read_properties(gltf_reader *r, const json_t *source, uint32_t mesh) {
    json_t *own = json_object_get(source, "extras");
    own = json_is_object(own) ? json_incref(own) : NULL;
    json_t *shared = mesh == NONE ? NULL : gltf_mesh_extras(r, mesh);
    if (!gltf_afford(r, json_object_size(shared))) {
        return own;
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(shared, key, value) {
        const bool wanted = span_starts_with(span_of(key), "pcz_") && strcmp(key, NODE_KEY) != 0;
        if (wanted && gltf_afford(r, PROPERTY_SIZE + strlen(key)) && !json_object_get(own, key)) {
            own = own ? own : json_object();
            if (json_object_set(own, key, value) != 0) {
                gltf_allocated(r, NULL);
            }
        }
    }
    return own;
}

static const char *index_key(uint32_t node_index, char key[KEY_SIZE]) {
    snprintf(key, KEY_SIZE, "%u", node_index);
    return key;
}

/* Blender moves a light to a new child or grandchild of its node, and leaves the saved state, which
 * has the range that it would lose, behind. */
static const json_t *find_lost_light(const node_walk *w, uint32_t node_index) {
    const json_t *saved = NULL;
    for (int depth = 0; depth < 2 && !saved && node_index != NONE; depth++) {
        char key[KEY_SIZE];
        node_index = w->r->doc->nodes.items[node_index].parent;
        saved = json_object_get(w->lost_lights, index_key(node_index, key));
    }
    return saved;
}

static void read_attachments(const node_walk *w, const json_t *source, uint32_t node_index) {
    gltf_reader *r = w->r;
    json_t *properties = r->doc->nodes.items[node_index].properties;
    const json_t *state = gltf_object(r, properties, NODE_KEY);
    const json_t *extensions = gltf_object(r, source, "extensions");
    const uint32_t light =
        gltf_index(r, gltf_object(r, extensions, LIGHTS_EXTENSION), "light", w->light_count);
    const json_t *saved = gltf_object(r, state, "light");
    if (light == NONE && saved) {
        char key[KEY_SIZE];
        if (json_object_set(w->lost_lights, index_key(node_index, key), (json_t *)saved) != 0) {
            gltf_allocated(r, NULL);
        }
    }
    if (light != NONE && gltf_ok(r)) {
        saved = state ? saved : find_lost_light(w, node_index);
        gltf_read_light(r, gltf_enter(r, w->lights, "lights", light), saved, node_index);
        gltf_forgive(r, "unusable-light", r->doc->nodes.items[node_index].name, "it is left out");
        gltf_leave(r);
    }
    const json_t *visibility = gltf_object(r, extensions, VISIBILITY_EXTENSION);
    r->doc->nodes.items[node_index].is_invisible =
        json_object_get(visibility, "visible") && !gltf_flag(r, visibility, "visible");
    if (state) {
        gltf_read_node_state(r, state, node_index);
        json_object_del(properties, NODE_KEY);
    }
    const json_t *instancing = gltf_object(r, extensions, INSTANCING_EXTENSION);
    if (instancing) {
        read_instances(r, gltf_object(r, instancing, "attributes"), node_index);
    }
}

/* Freeing JSON while it is in the cache takes a quarter off a large load. glibc puts off merging
 * small blocks until a large one is asked for, so now and then one is. */
static void discard(json_t *source, uint32_t serial) {
    json_object_clear(source);
    if (serial % 32 == 0) {
        void *volatile large = malloc(4096);
        free(large);
    }
}

/* A node has no shear of its own, so a new parent takes all but a rotation. */
static void read_pose(gltf_reader *r, const json_t *source, uint32_t index, doc_node *node) {
    document *doc = r->doc;
    pcz_quat inner = QUAT_IDENTITY;
    if (!gltf_read_transform(r, source, &node->desc, &inner)) {
        return;
    }
    doc_node outer = *node;
    outer.name = gltf_allocated(
        r, (void *)document_unique_name(doc, &doc->node_names,
                                        arena_format(&doc->scratch, "shear%u", index)));
    outer.made_up = 0;
    node->desc = doc_node_named(NULL).desc;
    node->desc.rotation = inner;
    node->parent = doc->nodes.count;
    count_nodes(r, 1);
    add_node(r, &outer);
}

static void keep_details(gltf_reader *r, const json_t *source, const pcz_mesh *mesh,
                         uint32_t node_index) {
    static const char *const own_keys[] = {"name",  "mesh",     "translation", "rotation",
                                           "scale", "children", "extras",      "matrix",
                                           "skin",  "weights",  "camera",      NULL};
    json_t *rest = gltf_keep_rest(r, source, own_keys);
    json_t *extras = json_object_get(source, "extras");
    extras = json_is_object(extras) ? json_object_get(json_object_get(extras, NODE_KEY), "extras")
                                    : extras;
    if (extras) {
        gltf_set(r, &rest, "extras", json_incref(extras));
    }
    const pcz_mesh *undrawn = mesh && mesh->surface_count == 0 ? mesh : NULL;
    node_details *details = rest || undrawn ? gltf_node_details(r, node_index) : NULL;
    if (details) {
        details->rest = rest;
        details->undrawn_mesh = undrawn;
    }
}

static void read_node(node_walk *w, uint32_t index, node_naming naming) {
    gltf_reader *r = w->r;
    json_t *source = gltf_enter(r, r->root, "nodes", index);
    doc_node node = doc_node_named(naming.name);
    node.made_up = naming.made_up;
    node.parent = w->parents[index] == NONE ? NONE : r->doc_indices[w->parents[index]];
    read_pose(r, source, index, &node);
    const uint32_t use_count = gltf_find_meshes(r, index, w->pinned, w->uses);
    const json_t *holder = use_count && w->uses->node != index
                               ? json_array_get(json_object_get(r->root, "nodes"), w->uses->node)
                               : source;
    const uint32_t mesh_index = use_count ? w->uses->mesh : NONE;
    const bool may_have_moved = use_count && holder == source && w->pinned && !w->pinned[index] &&
                                !json_object_get(source, "children");
    const pcz_mesh *mesh = may_have_moved ? gltf_undo_quantization(r, source, w->uses, &node.desc)
                                          : gltf_join_meshes(r, w->uses, use_count);
    doc_node_set_mesh(&node, mesh && mesh->surface_count > 0 ? mesh : NULL);
    node.weights = mesh ? gltf_read_weights(r, holder, mesh_details_of(mesh)->target_count) : NULL;
    w->skins[index] = w->skin_count ? gltf_index(r, holder, "skin", w->skin_count) : NONE;
    w->cameras[index] = gltf_index(r, source, "camera", w->camera_count);
    if (add_node(r, &node)) {
        const uint32_t node_index = r->doc_indices[index] = r->doc->nodes.count - 1;
        for (uint32_t i = 0; i < use_count; i++) {
            r->doc_indices[w->uses[i].node] = node_index;
        }
        r->doc->nodes.items[node_index].properties = read_properties(r, source, mesh_index);
        keep_details(r, source, mesh, node_index);
        read_attachments(w, source, node_index);
    }
    const json_t *children = json_object_get(source, "children");
    for (size_t c = json_array_size(children); c-- > 0;) {
        w->stack[w->stack_count] = (uint32_t)json_number_value(json_array_get(children, c));
        w->stack_count += r->doc_indices[w->stack[w->stack_count]] == NONE;
    }
    gltf_leave(r);
    discard(source, r->doc->nodes.count);
}

/* A saved node carries its whole name in its state if Blender would shorten it, or if pcz made
 * part of it up. That counts for as long as nobody has renamed the node. */
static node_naming given_name(gltf_reader *r, const json_t *source) {
    const char *name = gltf_text(r, source, "name", "");
    const json_t *state = json_object_get(json_object_get(source, "extras"), NODE_KEY);
    if (!state) {
        return (node_naming){name, 0};
    }
    const char *whole = gltf_text(r, state, "name", "");
    const size_t length = strlen(whole);
    const size_t made_up = (size_t)gltf_integer(r, state, "made_up", 0, (int64_t)length, 0);
    const size_t own = length - made_up;
    const bool is_same = own < SHORTENED_NAME
                             ? strlen(name) == own && strncmp(whole, name, own) == 0
                             : strncmp(whole, name, SHORTENED_NAME) == 0;
    return is_same ? (node_naming){whole, (uint32_t)made_up} : (node_naming){name, 0};
}

/* Climbs once from each node, with the stack as a trail, to learn if its root is in the scene. */
static bool is_in_scene(const node_walk *w, uint32_t node, uint32_t *verdicts) {
    uint32_t count = 0;
    for (; verdicts[node] == NONE && w->parents[node] != NONE; node = w->parents[node]) {
        w->stack[count++] = node;
    }
    while (count > 0) {
        verdicts[w->stack[--count]] = verdicts[node] == 1;
    }
    return verdicts[node] == 1;
}

/* In the order of the file, which decides which of two namesakes gets a number. */
static const node_naming *name_nodes(const node_walk *w, uint32_t *verdicts) {
    gltf_reader *r = w->r;
    document *doc = r->doc;
    node_naming *names = GLTF_SCRATCH(r, node_naming, r->node_count);
    for (uint32_t i = 0; gltf_ok(r) && i < r->node_count; i++) {
        if (!is_in_scene(w, i, verdicts)) {
            continue;
        }
        const node_naming given = given_name(r, gltf_enter(r, r->root, "nodes", i));
        const char *name = *given.name ? arena_copy_text(&doc->scratch, given.name)
                                       : arena_format(&doc->scratch, "node%u", i);
        name = gltf_allocated(r, (void *)document_unique_name(doc, &doc->node_names, name));
        names[i] = (node_naming){
            name, name ? (uint32_t)(strlen(name) - strlen(given.name)) + given.made_up : 0};
        gltf_leave(r);
    }
    return names;
}

/* With no scene, every tree in the file is taken. */
static uint32_t list_roots(const node_walk *w, const json_t *scene, uint32_t *roots,
                           uint32_t *verdicts) {
    gltf_reader *r = w->r;
    const json_t *listed = gltf_array(r, scene, "nodes");
    const size_t candidates = scene ? json_array_size(listed) : r->node_count;
    uint32_t count = 0;
    for (uint32_t i = 0; gltf_ok(r) && i < candidates; i++) {
        const uint32_t root =
            scene ? gltf_as_index(r, json_array_get(listed, i), "a scene's nodes", r->node_count)
                  : i;
        if (root != NONE && scene && w->parents[root] != NONE) {
            GLTF_FAULT(r, "the scene lists node %u as a root, but it is a child of node %u", root,
                       w->parents[root]);
        } else if (root != NONE && w->parents[root] == NONE && verdicts[root] == NONE) {
            verdicts[root] = 1;
            roots[count++] = root;
        }
    }
    return count;
}

static void read_trees(node_walk *w, const json_t *scene) {
    gltf_reader *r = w->r;
    uint32_t *roots = nones(r, r->node_count), *verdicts = nones(r, r->node_count);
    const uint32_t root_count = list_roots(w, scene, roots, verdicts);
    const node_naming *names = name_nodes(w, verdicts);
    for (uint32_t i = 0; gltf_ok(r) && i < root_count; i++) {
        for (w->stack[w->stack_count++] = roots[i]; gltf_ok(r) && w->stack_count > 0;) {
            const uint32_t index = w->stack[--w->stack_count];
            progress_step(&r->doc->progress, "reading nodes", r->doc->nodes.count % r->node_count,
                          r->node_count);
            read_node(w, index, names[index]);
        }
    }
}

void gltf_read_nodes(gltf_reader *r, const json_t *scene) {
    const uint32_t count = r->node_count = gltf_count(r, r->root, "nodes");
    count_nodes(r, count);
    if (!gltf_ok(r)) {
        return;
    }
    node_walk w = {.r = r,
                   .parents = nones(r, count),
                   .stack = nones(r, count),
                   .cameras = nones(r, count),
                   .skins = nones(r, count),
                   .skin_count = gltf_count(r, r->root, "skins"),
                   .lights = gltf_extension(r, r->root, LIGHTS_EXTENSION),
                   .camera_count = gltf_count(r, r->root, "cameras")};
    w.light_count = gltf_count(r, w.lights, "lights");
    r->doc_indices = nones(r, count);
    if (!w.parents || !w.stack ||
        !array_reserve(&r->doc->scratch.allocator, &r->doc->nodes, count)) {
        gltf_allocated(r, NULL);
        return;
    }
    find_parents(&w);
    refuse_cycles(&w);
    w.pinned = gltf_find_pinned(r);
    w.uses = GLTF_SCRATCH(r, mesh_use, w.pinned ? count : 1);
    w.lost_lights = gltf_allocated(r, json_object());
    read_trees(&w, scene);
    json_decref(w.lost_lights);
    gltf_read_cameras(r, w.cameras);
    gltf_read_skins(r, w.skins);
}
