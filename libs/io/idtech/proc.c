/* Reads a .proc: the surfaces of each area, the portals between areas, and the plane tree. */
#include "io/idtech/idtech.h"
#include "io/idtech/tokens.h"

#include <string.h>

enum { MAX_AREAS = 1 << 20 };

/* The fewest bytes in which each can be written. */
enum { SURFACE_SIZE = 7, VERTEX_SIZE = 17, INDEX_SIZE = 2, PORTAL_SIZE = 26, BRANCH_SIZE = 12 };

typedef struct proc_reader {
    document *doc;
    tokens in;
    size_t file_size;
    proc_extras *extras;
    ARRAY(const pcz_material *) materials;
    name_map material_names;
    id_array model_lines; /* of each area's model; zero if it has none */
    int32_t area_count;   /* as the portals' block has it; -1 until then */
    uint32_t tree_line;
} proc_reader;

/* A .proc has only the name of each. */
static pcz_status read_material(proc_reader *r, const pcz_material **out) {
    document *doc = r->doc;
    const pcz_allocator *allocator = &doc->scratch.allocator;
    span text = {0};
    TRY(tokens_string(&r->in, "a material's name in quotes", &text));
    const char *name = span_to_utf8(&doc->store->memory, text);
    if (!name || !name_map_reserve(allocator, &r->material_names)) {
        return FAIL_MEMORY(doc->error);
    }
    if (name_map_find(&r->material_names, name) == NONE) {
        pcz_material made = plain_material;
        made.name = name;
        made.flags = PCZ_MATERIAL_NAME_ONLY;
        const pcz_material *kept = ARENA_COPY(&doc->store->memory, &made, 1);
        if (!kept || !array_push(allocator, &r->materials, kept)) {
            return FAIL_MEMORY(doc->error);
        }
        name_map_put(&r->material_names, name, r->materials.count - 1);
    }
    *out = r->materials.items[name_map_find(&r->material_names, name)];
    return PCZ_OK;
}

static pcz_status read_vertices(proc_reader *r, pcz_surface *surface) {
    const size_t count = surface->vertex_count;
    float *positions = ARENA_NEW(&r->doc->store->memory, float, 8 * count);
    if (!positions) {
        return FAIL_MEMORY(r->doc->error);
    }
    float *uvs = positions + 3 * count, *normals = uvs + 2 * count;
    for (size_t i = 0; i < count; i++) {
        double numbers[8];
        TRY(tokens_tuple(&r->in, 8, numbers));
        for (size_t axis = 0; axis < 3; axis++) {
            positions[3 * i + axis] = (float)numbers[axis];
            normals[3 * i + axis] = (float)numbers[5 + axis];
        }
        uvs[2 * i] = (float)numbers[3];
        uvs[2 * i + 1] = (float)numbers[4];
    }
    mesh_mend_normals(normals, surface->vertex_count, 3);
    surface->positions = positions;
    surface->uvs = uvs;
    surface->normals = normals;
    return PCZ_OK;
}

static pcz_status read_triangles(proc_reader *r, pcz_surface *surface) {
    uint32_t *indices = ARENA_NEW(&r->doc->store->memory, uint32_t, 3 * surface->triangle_count);
    if (!indices) {
        return FAIL_MEMORY(r->doc->error);
    }
    for (uint32_t i = 0; i < 3 * surface->triangle_count; i++) {
        int32_t index = 0;
        TRY(tokens_integer(&r->in, "a vertex index", 0, (int32_t)surface->vertex_count - 1,
                           &index));
        indices[i - i % 3 + (2 - i % 3)] = (uint32_t)index; /* they are clockwise in the file */
    }
    surface->indices = indices;
    return PCZ_OK;
}

static pcz_status read_surface(proc_reader *r, pcz_surface *surface) {
    tokens *in = &r->in;
    TRY(tokens_mark(in, '{'));
    TRY(read_material(r, &surface->material));
    TRY(tokens_count(in, "the number of vertices", VERTEX_SIZE, &surface->vertex_count));
    const uint32_t line = in->line;
    if (surface->vertex_count > PCZ_MAX_SURFACE_VERTICES) {
        return FAIL(in->error, PCZ_ERROR_LIMIT, "line %u: a surface may have at most %u vertices",
                    line, PCZ_MAX_SURFACE_VERTICES);
    }
    uint32_t index_count = 0;
    TRY(tokens_count(in, "the number of indices", INDEX_SIZE, &index_count));
    if (index_count % 3 != 0) {
        return FAIL(in->error, PCZ_ERROR_FORMAT, "line %u: %u indices are not whole triangles",
                    line, index_count);
    }
    surface->triangle_count = index_count / 3;
    TRY(read_vertices(r, surface));
    TRY(read_triangles(r, surface));
    progress_report(&r->doc->progress, "reading", r->file_size - in->rest.size, r->file_size);
    return tokens_mark(in, '}');
}

static pcz_status add_area_model(proc_reader *r, int32_t area, const pcz_surface *surfaces,
                                 uint32_t count) {
    document *doc = r->doc;
    while (r->model_lines.count <= (uint32_t)area) {
        if (!array_push(&doc->scratch.allocator, &r->model_lines, 0)) {
            return FAIL_MEMORY(doc->error);
        }
    }
    uint32_t *line = &r->model_lines.items[area];
    if (*line) {
        return FAIL(doc->error, PCZ_ERROR_FORMAT, "line %u: _area%d was already given on line %u",
                    r->in.block_line, area, *line);
    }
    *line = r->in.block_line;
    for (uint32_t i = 0; i < count; i++) {
        doc_node node = doc_node_named(arena_format(&doc->scratch, "area%d/%u", area, i));
        if (!document_unique_name(doc, &doc->node_names, node.name)) {
            return FAIL_MEMORY(doc->error);
        }
        const pcz_mesh *mesh = NULL;
        TRY(mesh_create(doc->store, node.name, &surfaces[i], 1, &mesh, doc->error));
        doc_node_set_mesh(&node, mesh);
        node.home = zone_of_area(area);
        node.desc.flags = PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS;
        TRY(mesh ? DOCUMENT_ADD(doc, nodes, node) : PCZ_OK);
    }
    return PCZ_OK;
}

static pcz_status add_entity_model(proc_reader *r, span text, const pcz_surface *surfaces,
                                   uint32_t count) {
    document *doc = r->doc;
    proc_extras *extras = r->extras;
    const char *name = span_to_utf8(&doc->scratch, text);
    const char *key = name ? span_to_lower(&doc->scratch, span_of(name)) : NULL;
    if (!key || !name_map_reserve(&doc->scratch.allocator, &extras->model_names) ||
        !array_reserve(&doc->scratch.allocator, &extras->models, 1)) {
        return FAIL_MEMORY(doc->error);
    }
    const pcz_mesh *mesh = NULL;
    TRY(mesh_create(doc->store, name, surfaces, count, &mesh, doc->error));
    if (mesh) {
        name_map_put(&extras->model_names, key, extras->models.count);
        array_put(&extras->models, mesh);
    }
    return PCZ_OK;
}

static bool is_area_name(span name, double *area) {
    return span_starts_with(name, "_area") && span_to_number(span_after(name, 5), area) &&
           *area >= 0 && *area == floor(*area);
}

static pcz_status read_model(proc_reader *r) {
    span name = {0};
    uint32_t count = 0;
    TRY(tokens_string(&r->in, "the model's name in quotes", &name));
    TRY(tokens_count(&r->in, "the number of surfaces", SURFACE_SIZE, &count));
    pcz_surface *surfaces = ARENA_NEW(&r->doc->scratch, pcz_surface, count);
    if (!surfaces) {
        return FAIL_MEMORY(r->doc->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(read_surface(r, &surfaces[i]));
    }
    TRY(tokens_mark(&r->in, '}'));
    double area = 0;
    if (!is_area_name(name, &area)) {
        return add_entity_model(r, name, surfaces, count);
    }
    if (area >= MAX_AREAS) {
        return FAIL(r->doc->error, PCZ_ERROR_LIMIT, "line %u: a level may have at most %d areas",
                    r->in.block_line, MAX_AREAS);
    }
    return add_area_model(r, (int32_t)area, surfaces, count);
}

static pcz_status read_portal(proc_reader *r, uint32_t index) {
    document *doc = r->doc;
    const uint32_t line = r->in.line;
    int32_t count = 0, first = 0, second = 0;
    TRY(tokens_integer(&r->in, "a portal's number of points", 3, PCZ_MAX_CORNERS, &count));
    TRY(tokens_integer(&r->in, "a portal's first area", 0, r->area_count - 1, &first));
    TRY(tokens_integer(&r->in, "a portal's second area", 0, r->area_count - 1, &second));
    const char *name = arena_format(&doc->scratch, "portal%u", index);
    pcz_vec3 *corners = ARENA_NEW(&doc->scratch, pcz_vec3, (size_t)count);
    if (!name || !corners) {
        return FAIL_MEMORY(doc->error);
    }
    /* In the file they are clockwise from the first area. */
    for (int32_t i = count; i-- > 0;) {
        double point[3];
        TRY(tokens_tuple(&r->in, 3, point));
        corners[i] = (pcz_vec3){point[0], point[1], point[2]};
    }
    doc_portal portal = doc_portal_named(name, zone_of_area(first));
    portal.target = zone_of_area(second);
    portal.desc.shape = (pcz_shape){.corners = corners, .corner_count = (uint32_t)count};
    portal.line = line;
    return DOCUMENT_ADD(doc, portals, portal);
}

static pcz_status read_portals(proc_reader *r) {
    if (r->area_count >= 0) {
        return FAIL(r->doc->error, PCZ_ERROR_FORMAT, "line %u: a second interAreaPortals block",
                    r->in.block_line);
    }
    uint32_t count = 0;
    TRY(tokens_integer(&r->in, "the number of areas", 0, MAX_AREAS, &r->area_count));
    TRY(tokens_count(&r->in, "the number of portals", PORTAL_SIZE, &count));
    for (uint32_t i = 0; i < count; i++) {
        TRY(read_portal(r, i));
    }
    return tokens_mark(&r->in, '}');
}

static pcz_status read_child(proc_reader *r, int32_t parent, bool *has_parent, int32_t *child) {
    const uint32_t line = r->in.line;
    const int32_t last = (int32_t)r->extras->branch_count - 1;
    TRY(tokens_integer(&r->in, "a node's child", -MAX_AREAS, last, child));
    if (*child > 0 && (*child <= parent || has_parent[*child])) {
        return FAIL(r->doc->error, PCZ_ERROR_FORMAT,
                    "line %u: node %d has the child %d, which %s, so the nodes are not a tree",
                    line, parent, *child,
                    *child <= parent ? "does not come after it" : "has a parent already");
    }
    has_parent[*child > 0 ? *child : 0] = true;
    return PCZ_OK;
}

static pcz_status read_tree(proc_reader *r) {
    if (r->tree_line) {
        return FAIL(r->doc->error, PCZ_ERROR_FORMAT, "line %u: a second nodes block",
                    r->in.block_line);
    }
    r->tree_line = r->in.block_line;
    TRY(tokens_count(&r->in, "the number of nodes", BRANCH_SIZE, &r->extras->branch_count));
    const uint32_t count = r->extras->branch_count;
    pcz_branch *branches = ARENA_NEW(&r->doc->scratch, pcz_branch, count);
    bool *has_parent = ARENA_NEW(&r->doc->scratch, bool, count);
    if (!branches || !has_parent) {
        return FAIL_MEMORY(r->doc->error);
    }
    for (int32_t i = 0; i < (int32_t)count; i++) {
        double plane[4];
        TRY(tokens_tuple(&r->in, 4, plane));
        branches[i].plane = (pcz_plane){{plane[0], plane[1], plane[2]}, plane[3]};
        TRY(read_child(r, i, has_parent, &branches[i].front));
        TRY(read_child(r, i, has_parent, &branches[i].back));
    }
    r->extras->branches = branches;
    return tokens_mark(&r->in, '}');
}

static pcz_status skip_shadow(proc_reader *r) {
    return tokens_skip_block(&r->in);
}

static pcz_status read_block(proc_reader *r) {
    static const struct {
        const char *keyword, *description;
        pcz_status (*read)(proc_reader *r);
    } blocks[] = {{"model", "the model", read_model},
                  {"interAreaPortals", "the interAreaPortals block", read_portals},
                  {"nodes", "the nodes block", read_tree},
                  {"shadowModel", "the shadowModel", skip_shadow}};
    tokens_enter(&r->in, "the block");
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        if (r->in.kind == TOKEN_WORD && span_is(r->in.text, blocks[i].keyword)) {
            tokens_enter(&r->in, blocks[i].description);
            TRY(tokens_advance(&r->in));
            TRY(tokens_mark(&r->in, '{'));
            return blocks[i].read(r);
        }
    }
    return tokens_unexpected(&r->in, "model, interAreaPortals, nodes or shadowModel");
}

/* A file that stops between two blocks is well formed, so it is known by what it lacks. */
static pcz_status check_whole(const proc_reader *r) {
    pcz_error *error = r->doc->error;
    const uint32_t models = r->model_lines.count;
    const uint32_t areas = r->area_count > 0 ? (uint32_t)r->area_count : models;
    const char *missing = models == 0                                 ? "model of an area"
                          : areas > 1 && r->area_count <= 0           ? "interAreaPortals block"
                          : areas > 1 && r->extras->branch_count == 0 ? "nodes block"
                                                                      : NULL;
    if (missing) {
        return FAIL(error, PCZ_ERROR_FORMAT, "line %u: the file has no %s; it may be cut off",
                    r->in.line, missing);
    }
    if (models > areas) {
        return FAIL(error, PCZ_ERROR_FORMAT, "line %u: there is no area %u: the level has %u",
                    r->model_lines.items[models - 1], models - 1, areas);
    }
    const uint32_t absent = id_array_find(&r->model_lines, 0);
    if (absent < areas) {
        return FAIL(error, PCZ_ERROR_FORMAT,
                    "line %u: the file has no model _area%u; it may be cut off", r->in.line,
                    absent);
    }
    return PCZ_OK;
}

static pcz_status add_zones(proc_reader *r) {
    static const pcz_branch everywhere = {.front = -1, .back = -1};
    document *doc = r->doc;
    proc_extras *extras = r->extras;
    if (extras->branch_count == 0) {
        extras->branches = &everywhere;
        extras->branch_count = 1;
    }
    for (uint32_t area = 0; area < r->model_lines.count; area++) {
        const doc_zone zone = doc_zone_named(arena_format(&doc->scratch, "area%u", area));
        TRY(zone.desc.name ? DOCUMENT_ADD(doc, zones, zone) : FAIL_MEMORY(doc->error));
    }
    for (uint32_t i = 0; i < 2 * extras->branch_count; i++) {
        const pcz_branch *branch = &extras->branches[i / 2];
        const int32_t area = -1 - (i % 2 ? branch->back : branch->front);
        if (area >= (int32_t)r->model_lines.count) {
            return FAIL(doc->error, PCZ_ERROR_FORMAT,
                        "line %u: node %u of this block leads to area %d, but the level has %u",
                        r->tree_line, i / 2, area, r->model_lines.count);
        }
        if (area >= 0) {
            doc->zones.items[zone_of_area(area)].desc.volume =
                (pcz_volume){.kind = PCZ_VOLUME_TREE,
                             .branches = extras->branches,
                             .branch_count = extras->branch_count,
                             .label = (uint32_t)area};
        }
    }
    return PCZ_OK;
}

static pcz_status read_file(proc_reader *r, span file) {
    tokens *in = &r->in;
    TRY(tokens_begin(in, &r->doc->scratch, file, r->doc->error));
    r->file_size = in->text.size + in->rest.size;
    if (in->kind == TOKEN_END) {
        return FAIL(in->error, PCZ_ERROR_FORMAT, "the file is empty");
    }
    if (!span_is(in->text, "mapProcFile003")) {
        return tokens_unexpected(in, "mapProcFile003, the only kind of .proc that pcz reads");
    }
    TRY(tokens_advance(in));
    while (in->kind != TOKEN_END) {
        TRY(read_block(r));
    }
    progress_report(&r->doc->progress, "reading", 1, 1);
    TRY(check_whole(r));
    TRY(add_zones(r));
    return area_bounds_find(r->doc, r->extras);
}

pcz_status proc_read(document *doc, span file, proc_extras *extras) {
    proc_reader r = {.doc = doc, .extras = extras, .area_count = -1};
    const pcz_status status = read_file(&r, file);
    array_release(&doc->scratch.allocator, &r.materials);
    array_release(&doc->scratch.allocator, &r.model_lines);
    name_map_release(&doc->scratch.allocator, &r.material_names);
    return status;
}
