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
    uint32_t *cameras; /* of each of the file's nodes */
    const json_t *lights;
    json_t *
        lost_lights; /* from a node's place, as text, to the saved state of a light that it lacks */
    uint32_t camera_count, light_count;
} node_walk;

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

static void read_transform(gltf_reader *r, const json_t *source, doc_node *node) {
    pcz_node_desc *desc = &node->desc;
    double m[16];
    if (gltf_numbers(r, source, "matrix", 16, m)) {
        const pcz_transform whole = {
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        desc->position = whole.origin;
        if (!transform_split(&whole, &desc->rotation, &desc->scale) && gltf_ok(r)) {
            gltf_check(r, document_report(r->doc, PCZ_LOG_WARNING, "sheared-node", node->name,
                                          "its matrix has a shear, which is lost; apply the "
                                          "transform before exporting"));
        }
    } else {
        gltf_vector(r, source, "translation", &desc->position);
        gltf_rotation(r, source, "rotation", &desc->rotation);
        gltf_vector(r, source, "scale", &desc->scale);
    }
    desc->scale = scale_made_usable(desc->scale);
    if (vec_length(desc->position) > 2 * PCZ_MAX_COORDINATE ||
        !(vec_length(desc->scale) <= 2 * PCZ_MAX_SCALE)) {
        gltf_fail(r, PCZ_ERROR_LIMIT, BEYOND_LIMITS);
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
    uint32_t found = 0;
    gltf_limit_count(r, attributes, name, PCZ_MAX_FILE_NODES, "instances");
    const float *values = gltf_floats(r, attributes, name, use, &found);
    if (values && *count != 0 && found != *count) {
        GLTF_FAULT(r, "its instances have %u of %s, but %u of the rest", found, name, *count);
    }
    *count = values ? found : *count;
    return values;
}

/* Each instance is an object, so each becomes a child that takes the mesh. */
static void read_instances(gltf_reader *r, const json_t *attributes, uint32_t owner) {
    document *doc = r->doc;
    uint32_t count = 0;
    const float *positions = read_instance_values(r, attributes, "TRANSLATION", USE_VECTOR, &count);
    const float *rotations = read_instance_values(r, attributes, "ROTATION", USE_ROTATION, &count);
    const float *scales = read_instance_values(r, attributes, "SCALE", USE_VECTOR, &count);
    const pcz_mesh *mesh = doc->nodes.items[owner].mesh;
    const size_t size = sizeof(doc_node) + strlen(doc->nodes.items[owner].name);
    count_nodes(r, count);
    if (count == 0 || !gltf_afford(r, (uint64_t)count * size)) {
        return;
    }
    doc_node_set_mesh(&doc->nodes.items[owner], NULL);
    for (size_t i = 0; gltf_ok(r) && i < count; i++) {
        const char *name = arena_format(&doc->scratch, "%s/%zu", doc->nodes.items[owner].name, i);
        doc_node node = doc_node_named(
            gltf_allocated(r, (void *)document_unique_name(doc, &doc->node_names, name)));
        node.parent = owner;
        doc_node_set_mesh(&node, mesh);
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
    json_t *shared = mesh == NONE ? NULL : r->mesh_extras[mesh];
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
    if (light != NONE) {
        saved = state ? saved : find_lost_light(w, node_index);
        gltf_read_light(r, gltf_enter(r, w->lights, "lights", light), saved, node_index);
        gltf_leave(r);
    }
    if (state) {
        gltf_read_node_state(r, state, node_index);
        json_object_del(properties, NODE_KEY);
    }
    const json_t *instancing = gltf_object(r, extensions, "EXT_mesh_gpu_instancing");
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

static void read_node(node_walk *w, uint32_t index, const char *name) {
    gltf_reader *r = w->r;
    json_t *source = gltf_enter(r, r->root, "nodes", index);
    doc_node node = doc_node_named(name);
    node.parent = w->parents[index] == NONE ? NONE : r->doc_indices[w->parents[index]];
    read_transform(r, source, &node);
    const uint32_t mesh = gltf_index(r, source, "mesh", r->mesh_count);
    doc_node_set_mesh(&node, mesh == NONE ? NULL : r->meshes[mesh]);
    w->cameras[index] = gltf_index(r, source, "camera", w->camera_count);
    if (add_node(r, &node)) {
        const uint32_t node_index = r->doc_indices[index] = r->doc->nodes.count - 1;
        r->doc->nodes.items[node_index].properties = read_properties(r, source, mesh);
        read_attachments(w, source, node_index);
    }
    const json_t *children = json_object_get(source, "children");
    for (size_t c = json_array_size(children); c-- > 0;) {
        w->stack[w->stack_count++] = (uint32_t)json_number_value(json_array_get(children, c));
    }
    gltf_leave(r);
    discard(source, r->doc->nodes.count);
}

/* Blender shortens long names, so a saved node that has one also carries it in its state. */
static const char *given_name(gltf_reader *r, const json_t *source) {
    const char *name = gltf_text(r, source, "name", "");
    if (strlen(name) >= SHORTENED_NAME) {
        const json_t *state = json_object_get(json_object_get(source, "extras"), NODE_KEY);
        const char *whole = gltf_text(r, state, "name", "");
        return strncmp(whole, name, SHORTENED_NAME) == 0 ? whole : name;
    }
    return name;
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
static const char **name_nodes(const node_walk *w, uint32_t *verdicts) {
    gltf_reader *r = w->r;
    document *doc = r->doc;
    const char **names = GLTF_SCRATCH(r, const char *, r->node_count);
    for (uint32_t i = 0; gltf_ok(r) && i < r->node_count; i++) {
        if (is_in_scene(w, i, verdicts)) {
            const char *given = given_name(r, gltf_enter(r, r->root, "nodes", i));
            const char *name = *given ? arena_copy_text(&doc->scratch, given)
                                      : arena_format(&doc->scratch, "node%u", i);
            names[i] = gltf_allocated(r, (void *)document_unique_name(doc, &doc->node_names, name));
            gltf_leave(r);
        }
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
    const char **names = name_nodes(w, verdicts);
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
    w.lost_lights = gltf_allocated(r, json_object());
    read_trees(&w, scene);
    json_decref(w.lost_lights);
    gltf_read_cameras(r, w.cameras);
}
