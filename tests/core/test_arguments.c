/* Every function of libpcz, with every argument spoilt. test_bad_input.c checks what is said. */
#include "sweep.h"

#include <pcz/plugin.h>
#include <string.h>

/* What the calls make. */
static struct made {
    pcz_registry *registry, *spare;
    pcz_world *world;
    pcz_view *view;
    pcz_query *query;
    pcz_content *content;
} made;

static void build_nothing(fixture *f) {
    (void)f;
}

static bool registry_has_spoken(void) {
    return made.spare && *pcz_registry_error(made.spare);
}

static void release_made(void) {
    pcz_content_destroy(made.content);
    pcz_query_destroy(made.query);
    pcz_view_destroy(made.view);
    pcz_world_destroy(made.world);
    assert_int_equal(pcz_registry_destroy(made.registry), PCZ_OK);
    assert_int_equal(pcz_registry_destroy(made.spare), PCZ_OK);
    made = (struct made){0};
}

static const sweep_extras extras = {build_nothing, registry_has_spoken, release_made};

static const char *path_of(const fixture *f, const char *id) {
    const pcz_plugin_info *plugin = NULL;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(f->registry, i)) != NULL; i++) {
        if (strcmp(plugin->id, id) == 0) {
            return plugin->path;
        }
    }
    return NULL;
}

/* A registry with no message yet, and the first so many of two plugins. */
static pcz_registry *spare(fixture *f, uint32_t plugin_count) {
    static const char *const ids[] = {"zone_default", "zone_octree"};
    assert_ok(f, pcz_registry_create(NULL, &made.spare));
    for (uint32_t i = 0; i < plugin_count && i < COUNT_OF(ids); i++) {
        assert_ok(f, pcz_registry_load(made.spare, path_of(f, ids[i])));
    }
    return made.spare;
}

const pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);

#define OPTION(name, value)                                                                        \
    NEED(&(pcz_option){NEED(NAME(name)), CODE(PCZ_OPTION_REAL), .real = ENDLESS(value)})

SWEEP_TEST(registries, &extras) {
    const char *path = path_of(f, "zone_default");
    QUIET(
        pcz_registry_create(MAY(&(pcz_registry_desc){ALLOCATOR, RESERVED}), NEED(&made.registry)));
    LOUD(pcz_registry_load(SELF(spare(f, 0)), NEED(NAME(path))));
    LOUD(pcz_registry_load_folder(SELF(spare(f, 0)), NEED(NAME(PLUGIN_FOLDER))));
    LOUD(
        pcz_registry_load_defaults(SELF(spare(f, 0)), NEED((const char *[]){NEED(NAME(path))}), 1));
    LOUD(pcz_registry_add(SELF(spare(f, 0)), NEED(pcz_zone_default_entry)));
    LOUD(pcz_registry_unload(SELF(spare(f, 2)), NEED(NAME("zone_octree")), MAY(NAME("default"))));
    LOUD(pcz_registry_reload(SELF(spare(f, 2)), NEED(NAME("zone_octree"))));
    NEUTRAL(pcz_registry_destroy(NULL) == PCZ_OK);
    NEUTRAL(pcz_registry_error(NULL)[0] != 0);
    NEUTRAL(pcz_registry_plugin(NULL, 0) == NULL && !pcz_registry_plugin(f->registry, UINT32_MAX));
    NEUTRAL(pcz_registry_type(NULL, "default") == NULL && !pcz_registry_type(f->registry, NULL) &&
            !pcz_registry_type(f->registry, sweep_long_name()));
    NEUTRAL(pcz_status_text(-1)[0] != 0 && pcz_status_text(INT32_MAX)[0] != 0);
    NEUTRAL(pcz_version()[0] == '0' + PCZ_VERSION_MAJOR);
}

static void run_in_turn(void *user, void (*task)(void *work, uint32_t index), void *work,
                        uint32_t count) {
    (void)user;
    for (uint32_t i = 0; i < count; i++) {
        task(work, i);
    }
}

SWEEP_TEST(worlds, &extras) {
    LOUD(pcz_world_create(SELF(spare(f, 2)),
                          MAY(&(pcz_world_desc){NAME("octree"), OPTION("huge_size", 9), 1, CODE(9),
                                                ALLOCATOR, RESERVED}),
                          NEED(&made.world)));
    LOUD(pcz_world_update(WORLD, MAY(&f->update)));
    LOUD(pcz_world_set_jobs(WORLD, MAY(&(pcz_jobs){NEED(run_in_turn), NULL, CODE(2), RESERVED})));
    LOUD(pcz_world_hide_bits(WORLD, 0));
    LOUD(pcz_world_relocate(WORLD, ENDLESS_BOX));
    LOUD(pcz_world_validate(NEED(f->world), MAY(&s.error)));
    QUIET(pcz_world_locate(WORLD, POINT(0, 0, 1), OUT(pcz_zone)));
    IGNORED(pcz_world_destroy(NULL));
    NEUTRAL(pcz_world_error(NULL)[0] != 0);
    NEUTRAL(pcz_world_registry(NULL) == NULL);
    NEUTRAL(pcz_world_allocator(NULL).user == NULL);
    NEUTRAL(pcz_world_log(NULL).write == NULL);
    NEUTRAL(pcz_world_default_zone(NULL).bits == 0);
    NEUTRAL(pcz_world_zones(NULL, NULL, 9) == 0 && pcz_world_zones(f->world, NULL, 9) == 6);
    NEUTRAL(pcz_world_nodes(NULL, NULL, 9) == 0 && pcz_world_nodes(f->world, NULL, 9) == 3);
    NEUTRAL(pcz_world_portals(NULL, NULL, 9) == 0 && pcz_world_portals(f->world, NULL, 9) == 9);
    NEUTRAL(pcz_world_lights(NULL, NULL, 9) == 0 && pcz_world_lights(f->world, NULL, 9) == 1);
    NEUTRAL(pcz_world_warps(NULL, NULL, 9) == 0 && pcz_world_warps(f->world, NULL, 9) == 1);
}

#define NODE_DESC                                                                                  \
    NEED(&(pcz_node_desc){1, NODE_OR_NULL(s.node), ZONE_OR_NULL(s.h.b), POINT(0, 0, 1), ROTATION,  \
                          POINT(1, 1, 1), ENDLESS_BOX, POINT(0, 0, 0), 1, CODE(0), RESERVED})

SWEEP_TEST(nodes, &extras) {
    LOUD(pcz_node_create(WORLD, NODE_DESC, MAY(&(pcz_node){0})));
    LOUD(pcz_node_create_many(
        WORLD,
        NEED((pcz_node_desc[]){{0}, {.parent = NODE_OR_NULL(s.node), .position = {REAL(0), 0, 0}}}),
        2, MAY((pcz_node[2]){0})));
    LOUD(pcz_node_destroy(WORLD, NODE(s.node)));
    LOUD(pcz_node_set_position(WORLD, NODE(s.node), POINT(0, 0, 1)));
    LOUD(pcz_node_set_rotation(WORLD, NODE(s.node), ROTATION));
    LOUD(pcz_node_set_scale(WORLD, NODE(s.node), POINT(1, 2, 1)));
    LOUD(pcz_node_set_bounds(WORLD, NODE(s.node), ENDLESS_BOX));
    LOUD(pcz_node_set_tracking_point(WORLD, NODE(s.node), POINT(0, 0, 1)));
    LOUD(pcz_node_set_flags(WORLD, NODE(s.node), CODE(PCZ_NODE_ANCHORED)));
    LOUD(pcz_node_set_mask(WORLD, NODE(s.node), 2));
    LOUD(pcz_node_set_many(
        WORLD,
        NEED(&(pcz_node_arrays){{NEED((pcz_node[]){NODE(s.node)}), .flags = CODE(0)},
                                {MAY((pcz_vec3[]){POINT(0, 0, 1)}), .flags = CODE(0)},
                                {MAY((pcz_quat[]){ROTATION}), .flags = CODE(0)},
                                {MAY((pcz_vec3[]){POINT(1, 2, 1)}), .flags = CODE(0)},
                                {MAY((pcz_box[]){ENDLESS_BOX}), .flags = CODE(0)},
                                RESERVED}),
        1));
    LOUD(pcz_node_set_id(WORLD, NODE(s.node), 2));
    LOUD(pcz_node_set_positions(WORLD, NEED((pcz_node[]){s.child, NODE(s.node)}),
                                NEED((pcz_vec3[]){{0, 0, 1}, POINT(0, 0, 1)}), 2));
    LOUD(
        pcz_node_set_parent(WORLD, NODE(s.grandchild), NODE_OR_NULL(s.node), CODE(PCZ_KEEP_LOCAL)));
    LOUD(pcz_node_teleport(WORLD, NODE(s.node), POINT(0, 0, 1), ZONE_OR_NULL(s.h.a)));
    LOUD(pcz_node_set_zone(WORLD, NODE(s.node), ZONE(s.h.a)));
    QUIET(pcz_node_get(WORLD, NODE(s.node), OUT(pcz_node_desc)));
    QUIET(pcz_node_children(WORLD, NODE(s.node), LIST(pcz_node)));
    QUIET(pcz_node_home(WORLD, NODE(s.node), OUT(pcz_zone)));
    QUIET(pcz_node_zones(WORLD, NODE(s.node), LIST(pcz_zone)));
    QUIET(pcz_node_world_transform(WORLD, NODE(s.node), OUT(pcz_transform)));
    QUIET(pcz_node_world_bounds(WORLD, NODE(s.node), OUT(pcz_box)));
}

#define AIR                                                                                        \
    { POINT(1, 1, 1), POINT(1, 1, 1), REAL(1), RESERVED }

SWEEP_TEST(zones, &extras) {
    LOUD(pcz_zone_create(
        WORLD,
        NEED(&(pcz_zone_desc){MAY(NAME("new")), MAY(NAME("octree")), OPTION("huge_size", 9), 1,
                              CODE(0),
                              .volume = {CODE(PCZ_VOLUME_BOX), .box = {.max = {REAL(1), 1, 1}}},
                              NODE_OR_NULL(s.node), .air = AIR, RESERVED}),
        MAY(&(pcz_zone){0})));
    LOUD(pcz_zone_destroy(WORLD, ZONE(s.h.b)));
    LOUD(pcz_zone_set_flags(WORLD, ZONE(s.h.b), CODE(PCZ_ZONE_SKY)));
    LOUD(pcz_zone_set_priority(WORLD, ZONE(s.h.b), INT32_MIN));
    LOUD(pcz_zone_set_air(WORLD, ZONE(s.h.b), NEED(&(pcz_air)AIR)));
    LOUD(pcz_zone_set_volume(
        WORLD, ZONE(s.h.b),
        MAY(&(pcz_volume){CODE(PCZ_VOLUME_BOX), NODE_OR_NULL(s.node), ENDLESS_BOX, RESERVED})));
    LOUD(pcz_zone_set_volume(f->world, s.h.b,
                             &(pcz_volume){PCZ_VOLUME_ENCLOSURE, .node = NODE_OR_NULL(s.node)}));
    LOUD(pcz_zone_set_volume(f->world, s.h.b,
                             &(pcz_volume){PCZ_VOLUME_PIECES,
                                           .planes = NEED((pcz_plane[]){PLANE(0, 0, -1, 0)}),
                                           NEED(&(uint32_t){CODE(1)}), CODE(1)}));
    LOUD(pcz_zone_set_volume(f->world, s.h.b,
                             &(pcz_volume){PCZ_VOLUME_TREE, .box = ENDLESS_BOX,
                                           .branch_count = CODE(1),
                                           NEED(&(pcz_branch){PLANE(0, 0, -1, 0), -1, 0})}));
    LOUD(pcz_zone_set_type(WORLD, ZONE(s.h.b), NAME("octree"), OPTION("huge_size", 9), 1));
    LOUD(pcz_zone_set_type(f->world, s.h.b, NEED("octree"), MAY(hill_options), 0));
    QUIET(pcz_zone_find(WORLD, NEED(NAME("A")), OUT(pcz_zone)));
    QUIET(pcz_zone_get(WORLD, ZONE(s.h.b), OUT(pcz_zone_desc)));
    QUIET(pcz_zone_bounds(WORLD, ZONE(s.h.b), OUT(pcz_box)));
    QUIET(pcz_zone_contains(WORLD, ZONE(s.h.b), POINT(0, 0, 1), OUT(bool)));
    QUIET(pcz_zone_nodes(WORLD, ZONE(s.h.b), LIST(pcz_object)));
    QUIET(pcz_zone_portals(WORLD, ZONE(s.h.b), LIST(pcz_portal)));
    QUIET(pcz_zone_cells(WORLD, ZONE(s.h.b), LIST(pcz_cell)));
    QUIET(pcz_zone_get_versions(WORLD, ZONE(s.h.b), OUT(pcz_zone_versions)));
}

#define TRIANGLE                                                                                   \
    {                                                                                              \
        CODE(PCZ_SHAPE_POLYGON), CODE(3),                                                          \
            .corners = NEED((pcz_vec3[]){{0, 0, 0}, {1, 0, 0}, POINT(0, 1, 0)}), RESERVED          \
    }

SWEEP_TEST(portals, &extras) {
    LOUD(pcz_portal_create(
        WORLD,
        NEED(&(pcz_portal_desc){MAY(NAME("new")), ZONE(s.h.a), ZONE_OR_NULL(s.h.b),
                                NODE_OR_NULL(s.node), TRIANGLE, CODE(0), CODE(0), RESERVED}),
        MAY(&(pcz_portal){0})));
    LOUD(pcz_portal_create(f->world,
                           &(pcz_portal_desc){NULL, s.h.a, s.h.b,
                                              .shape = {PCZ_SHAPE_BOX, .center = POINT(0, 0, 0),
                                                        POINT(1, 1, 1), ROTATION}},
                           NULL));
    LOUD(pcz_portal_create(f->world,
                           &(pcz_portal_desc){NULL, s.h.a, s.h.b,
                                              .shape = {PCZ_SHAPE_SPHERE, .center = POINT(0, 0, 0),
                                                        .radius = REAL(1)}},
                           NULL));
    LOUD(pcz_portal_destroy(WORLD, PORTAL(s.h.ab)));
    LOUD(pcz_portal_link(WORLD, PORTAL(s.half), PORTAL(s.other_half)));
    LOUD(pcz_portal_link_warp(WORLD, PORTAL(s.half), PORTAL(s.other_half)));
    LOUD(pcz_portal_unlink(WORLD, PORTAL(s.h.ab)));
    LOUD(pcz_portal_link_all(WORLD, REAL(1), MAY(&(pcz_portal){0}), 1, MAY(&(uint32_t){0})));
    LOUD(pcz_portal_set_openness(WORLD, PORTAL(s.h.ab), REAL(0.5)));
    LOUD(pcz_portal_set_blocks(WORLD, PORTAL(s.h.ab), CODE(PCZ_CHANNEL_SOUND)));
    LOUD(pcz_portal_set_shape(WORLD, PORTAL(s.h.ab), NEED(&(pcz_shape)TRIANGLE)));
    QUIET(pcz_portal_find(WORLD, NEED(NAME("AB")), OUT(pcz_portal)));
    QUIET(pcz_portal_get(WORLD, PORTAL(s.h.ab), OUT(pcz_portal_info)));
    QUIET(pcz_portal_world_place(WORLD, PORTAL(s.h.ab), OUT(pcz_portal_place)));
    QUIET(pcz_portal_warp(WORLD, PORTAL(s.mirror), OUT(pcz_transform)));
}

#define LIGHT_DESC(node)                                                                           \
    NEED(&(pcz_light_desc){1, node, CODE(PCZ_LIGHT_SPOT), CODE(0), POINT(1, 1, 1), REAL(1),        \
                           ENDLESS(9), REAL(1), REAL(0.5), RESERVED})

SWEEP_TEST(lights, &extras) {
    LOUD(pcz_light_create(WORLD, LIGHT_DESC(NODE(s.node)), MAY(&(pcz_light){0})));
    LOUD(pcz_light_set(WORLD, LIGHT(s.light), LIGHT_DESC(NODE_OR_NULL(s.node))));
    LOUD(pcz_light_set_color(WORLD, LIGHT(s.light), POINT(1, 1, 1), REAL(2)));
    LOUD(pcz_light_destroy(WORLD, LIGHT(s.light)));
    QUIET(pcz_light_get(WORLD, LIGHT(s.light), OUT(pcz_light_desc)));
    QUIET(pcz_light_zones(WORLD, LIGHT(s.light), LIST(pcz_zone)));
    QUIET(pcz_light_paths(WORLD, LIGHT(s.light), LIST(pcz_light_path)));
    QUIET(pcz_light_path_planes(WORLD, LIGHT(s.light), 0, LIST(pcz_plane)));
    QUIET(pcz_zone_lights(WORLD, ZONE(s.h.b), LIST(pcz_light)));
    QUIET(pcz_node_lights(WORLD, NODE(s.node), LIST(pcz_light_share)));
    NEUTRAL(pcz_light_path_planes(f->world, s.light, UINT32_MAX, NULL, 0, &(uint32_t){0}) ==
            PCZ_ERROR_NOT_FOUND);
}

#define CAMERA                                                                                     \
    {                                                                                              \
        POINT(0, 0, 1), DIRECTION(0, 0, -1), DIRECTION(0, 1, 0), REAL(1), REAL(1), REAL(0.1),      \
            ENDLESS(99), REAL(0), NULL, NODE_OR_NULL(s.node), ZONE_OR_NULL(s.h.b), RESERVED        \
    }
#define BRIEF_CAMERA                                                                               \
    { {REAL(0), 0, 0}, .node = NODE_OR_NULL(s.node), ZONE_OR_NULL(s.h.b), RESERVED }

SWEEP_TEST(views, &extras) {
    const pcz_visible *visible = NULL;
    const pcz_explanation *why = NULL;
    QUIET(pcz_view_create(MAY(&(pcz_allocator)ALLOCATOR), NEED(&made.view)));
    LOUD(pcz_view_cull(
        SELF(f->view), NEED(f->world),
        NEED(&(pcz_view_desc){CAMERA, MAY(&(pcz_camera)BRIEF_CAMERA), 1, CODE(0), CODE(0), 0,
                              NEED((pcz_plane[]){PLANE(0, 1, 0, 1)}), CODE(1), 1,
                              NEED((pcz_zone[]){ZONE(s.h.c)}), UINT32_MAX, CODE(1), RESERVED}),
        NEED(&visible)));
    LOUD(pcz_view_cull(
        f->view, f->world,
        &(pcz_view_desc){
            .camera = {.matrices = &(
                           pcz_matrices){{ENDLESS(1), [5] = 1, [10] = 1, [14] = REAL(-5), 1},
                                         {ENDLESS(1), [5] = 1, [10] = -1, -1, [14] = ENDLESS(-0.2)},
                                         CODE(0)}}},
        &visible));
    LOUD(pcz_view_explain(SELF(f->view), NEED(f->world), NODE(s.node), NEED(&why)));
    QUIET(pcz_camera_ray(WORLD, NEED(&(pcz_camera)BRIEF_CAMERA), REAL(0), REAL(0),
                         OUT(pcz_ray_desc)));
    IGNORED(pcz_view_destroy(NULL));
    NEUTRAL(pcz_view_error(NULL)[0] != 0);
}

#define QUERY SELF(f->query), NEED(f->world)

SWEEP_TEST(queries, &extras) {
    const pcz_hits *hits = NULL;
    const pcz_trace *way = NULL;
    const pcz_pairs *pairs = NULL;
    const pcz_exits *exits = NULL;
    QUIET(pcz_query_create(MAY(&(pcz_allocator)ALLOCATOR), NEED(&made.query)));
    LOUD(pcz_query_ray(QUERY,
                       NEED(&(pcz_ray_desc){POINT(0, 0, 1),
                                            DIRECTION(0, 0, -1),
                                            ENDLESS(9),
                                            ZONE_OR_NULL(s.h.a),
                                            CODE(0),
                                            1,
                                            CODE(0),
                                            NODE_OR_NULL(s.node),
                                            .flags = CODE(0),
                                            {SPOIL(SWEEP_CODE, "reserved")}}),
                       NEED(&hits)));
    LOUD(pcz_query_overlap(
        QUERY,
        NEED(&(pcz_overlap_desc){CODE(PCZ_OVERLAP_CAPSULE), CODE(0), POINT(0, 0, 1), POINT(0, 0, 2),
                                 ENDLESS(1), .zone = ZONE_OR_NULL(s.h.a), CODE(0), CODE(0),
                                 NODE_OR_NULL(s.node), CODE(PCZ_QUERY_SURFACES), RESERVED}),
        NEED(&hits)));
    LOUD(pcz_query_overlap(
        f->query, f->world,
        &(pcz_overlap_desc){PCZ_OVERLAP_BOX, .half_size = DIRECTION(1, 1, 1), ROTATION}, &hits));
    LOUD(pcz_query_overlap(f->query, f->world,
                           &(pcz_overlap_desc){PCZ_OVERLAP_PLANES,
                                               .planes = NEED((pcz_plane[]){PLANE(0, 1, 0, 1)}),
                                               CODE(1)},
                           &hits));
    LOUD(
        pcz_query_trace(QUERY,
                        NEED(&(pcz_trace_desc){POINT(0, 0, 1), POINT(0, 0, -1), ZONE_OR_NULL(s.h.a),
                                               CODE(0), CODE(PCZ_QUERY_SURFACES), RESERVED}),
                        NEED(&way)));
    LOUD(pcz_query_pairs(QUERY, MAY(&(pcz_pairs_desc){RESERVED}), NEED(&pairs)));
    LOUD(pcz_query_casters(QUERY, LIGHT(s.light), 0, NEED(&hits)));
    LOUD(pcz_query_exits(QUERY, ZONE(s.h.b), MAY((pcz_box[]){ENDLESS_BOX}), NEED(&exits)));
    IGNORED(pcz_query_destroy(NULL));
    NEUTRAL(pcz_query_error(NULL)[0] != 0);
}

static pcz_content *empty_content(fixture *f) {
    assert_ok(f, pcz_content_create(f->world, &(pcz_content_desc){0}, &made.content, NULL));
    return made.content;
}

SWEEP_TEST(content, &extras) {
    LOUD(pcz_content_create(
        NEED(f->world),
        NEED(&(pcz_content_desc){NAME("octree"), OPTION("huge_size", 9), 1, CODE(1),
                                 NEED(&(pcz_content_object){1, BOX(1), 1, CODE(0)}), RESERVED}),
        NEED(&made.content), MAY(&s.error)));
    LOUD(pcz_zone_attach(WORLD, ZONE(s.h.b), NEED(empty_content(f))));
    LOUD(pcz_zone_unload(WORLD, ZONE(s.h.b), MAY(&made.content)));
    LOUD(pcz_zone_adopt(WORLD, ZONE(s.h.b), NODE(s.node)));
    LOUD(pcz_query_ray(f->query, f->world,
                       &(pcz_ray_desc){.direction = {0, 0, 1}, .min_distance = REAL(1), CODE(0)},
                       (const pcz_hits *[1]){0}));
    QUIET(pcz_zone_content(WORLD, ZONE(s.h.b), LIST(pcz_node)));
    IGNORED(pcz_content_destroy(NULL));
    NEUTRAL(pcz_content_size(NULL) == 0);
}

static const pcz_chunk *chunk_in(pcz_zone zone) {
    s.chunk.zone = zone;
    return &s.chunk;
}

SWEEP_TEST(surfaces, &extras) {
    static float positions[1024], normals[1024];
    static uint32_t indices[1024];
    const pcz_chunks *chunks = NULL;
    LOUD(pcz_view_chunks(
        SELF(f->view), NEED(f->world),
        MAY(&(pcz_detail){REAL(100), REAL(1), MAY(&(pcz_camera)BRIEF_CAMERA), RESERVED}),
        NEED(&chunks)));
    QUIET(pcz_chunk_mesh(WORLD, NEED(chunk_in(ZONE(s.hill))), NEED(positions), MAY(normals),
                         NEED(indices)));
    QUIET(pcz_zone_geometry_bounds(WORLD, ZONE(s.hill), OUT(pcz_box)));
    QUIET(pcz_zone_ground(WORLD, ZONE(s.hill), POINT(1, 0, 1), OUT(pcz_ground)));
    LOUD(pcz_zone_patch(
        WORLD, ZONE(s.hill),
        NEED(&(pcz_patch){NEED(NAME("heights")), CODE(1), CODE(1), CODE(1), CODE(1),
                          NEED(&(float){(float)REAL(2)}), CODE(sizeof(float)), CODE(0), CODE(1),
                          .reserved = {SPOIL(SWEEP_CODE, "reserved")}})));
    static float uvs[1024], colors[2048];
    static uint32_t materials[1024];
    QUIET(pcz_chunk_painted_mesh(
        WORLD, NEED(chunk_in(ZONE(s.hill))),
        NEED(&(pcz_chunk_arrays){NEED(positions), NEED(normals), NEED(uvs), NEED(colors),
                                 NEED(indices), NEED(materials), RESERVED})));
    QUIET(pcz_zone_materials(WORLD, ZONE(s.hill), OUT(pcz_geometry_materials)));
    QUIET(pcz_zone_chunks(WORLD, ZONE(s.hill), MAY((pcz_box[]){ENDLESS_BOX}), REAL(0),
                          LIST(pcz_chunk)));
    NEUTRAL(pcz_content_geometry_bounds(NULL, &(pcz_box){0}) == PCZ_ERROR_ARGUMENT);
    LOUD(pcz_zone_drop_geometry(WORLD, ZONE(s.hill)));
}

#define BLOCKER_MESH                                                                               \
    NEED((float[]){0, 0, 0, 1, 0, 0, 0, (float)REAL(1), 0}), 0, 3, NEED((uint32_t[]){0, 1, CODE(2)})

/* Spoilt, it is one that has gone. */
static pcz_blocker blocker(fixture *f, uint32_t spoilt) {
    const pcz_blocker_desc desc = {(float[9]){[3] = 1, [7] = 1}, 0, 3,
                                   (uint32_t[]){0, 1, 2},        1, .reserved = {0}};
    pcz_blocker made_here;
    assert_ok(f, pcz_blocker_create(f->world, &desc, &made_here));
    if (spoilt) {
        assert_ok(f, pcz_blocker_release(f->world, made_here));
    }
    return made_here;
}

#define BLOCKER blocker(f, SPOIL(SWEEP_OPTIONAL_HANDLE, "blocker"))

SWEEP_TEST(occlusion, &extras) {
    const pcz_depths *depths = NULL;
    LOUD(pcz_blocker_create(WORLD,
                            NEED(&(pcz_blocker_desc){BLOCKER_MESH, CODE(1), CODE(1), RESERVED}),
                            MAY((pcz_blocker[1]){0})));
    LOUD(pcz_blocker_release(WORLD, BLOCKER));
    LOUD(pcz_node_set_blocker(WORLD, NODE(s.node), BLOCKER));
    LOUD(pcz_node_set_exempt(WORLD, NODE(s.node), true));
    QUIET(pcz_node_get_occlusion(WORLD, NODE(s.node), OUT(pcz_node_occlusion)));
    LOUD(pcz_view_cull(
        f->view, f->world,
        &(pcz_view_desc){
            .flags = PCZ_VIEW_OCCLUSION,
            .occlusion = MAY(&(pcz_occlusion_desc){
                CODE(64), CODE(64), 1, 1, REAL(1), MAY(&(pcz_detail){REAL(100), RESERVED}),
                MAY(&(pcz_jobs){NEED(run_in_turn), RESERVED}), MAY(NAME("scalar")), RESERVED})},
        (const pcz_visible *[1]){0}));
    LOUD(pcz_view_depths(SELF(f->view), NEED(&depths)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(registries), world_test(worlds),   world_test(nodes),     world_test(zones),
        world_test(portals),    world_test(lights),   world_test(views),     world_test(queries),
        world_test(content),    world_test(surfaces), world_test(occlusion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
