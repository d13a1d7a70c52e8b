/* Lights, by the keys that the engine's ParseSpawnArgsToRenderLight reads. It lights a box or a
 * pyramid; these are the sphere or the cone round that. */
#include "io/idtech/entity.h"

#include <float.h>

#define DEFAULT_RADIUS 300.0

typedef struct placed_light {
    pcz_light_desc desc;
    pcz_vec3 position;
    pcz_quat rotation; /* of a spot */
    double size;       /* that its brightness goes by */
} placed_light;

static pcz_status read_pyramid(const map_reader *r, const pcz_transform *axes,
                               placed_light *light) {
    pcz_vec3 target = {0}, right = {0}, up = {0};
    TRY(entity_vector(r, "light_target", &target));
    TRY(entity_vector(r, "light_right", &right));
    TRY(entity_vector(r, "light_up", &up));
    pcz_vec3 end = target;
    TRY(entity_vector(r, "light_end", &end));
    const pcz_vec3 way = vec_is_zero(target) ? (pcz_vec3){0, 0, -1} : vec_unit(target);
    const double depth = greater(vec_length(target), 1);
    const double spread = greater(vec_length(vec_add(right, up)), vec_length(vec_sub(right, up)));
    light->desc.kind = PCZ_LIGHT_SPOT;
    light->desc.outer_angle = greater(atan2(spread, depth), 1e-3);
    light->size = hypot(depth, spread);
    light->desc.range =
        lesser(light->size * greater(vec_length(end), 1) / depth, PCZ_MAX_COORDINATE);
    light->rotation = quat_looking(affine_vector(axes, way), UP);
    return PCZ_OK;
}

/* It shines from its "light_center", unless that is in solid rock or only gives a direction. */
static pcz_status read_box(const map_reader *r, const pcz_transform *axes, placed_light *light) {
    double radius = DEFAULT_RADIUS;
    TRY(entity_text(r, "light_radius") ? PCZ_OK : entity_number(r, "light", &radius));
    pcz_vec3 radii = vec_splat(radius), center = {0};
    TRY(entity_vector(r, "light_radius", &radii));
    TRY(entity_vector(r, "light_center", &center));
    const pcz_vec3 source = vec_add(light->position, affine_vector(axes, center));
    if (entity_flag(r, "parallel") || map_zone_meeting(r, (pcz_box){source, source}) == NONE) {
        center = vec_splat(0);
    } else {
        light->position = source;
    }
    light->size = greater(1, vec_magnitude(radii));
    light->desc.range =
        clamp(vec_length(vec_add(vec_abs(radii), vec_abs(center))), 1, PCZ_MAX_COORDINATE);
    return PCZ_OK;
}

/* As bright as its colour at half of its size. */
static pcz_status read_color(const map_reader *r, placed_light *light) {
    pcz_vec3 color = {1, 1, 1};
    TRY(entity_vector(r, "_color", &color));
    color = vec_max(color, vec_splat(0));
    const double peak = greater(1, vec_magnitude(color));
    const bool is_off = vec_is_zero(color) || entity_flag(r, "start_off") || entity_flag(r, "hide");
    light->desc.color = vec_scale(color, 1 / peak);
    light->desc.strength = is_off ? FLT_MIN : light->size * light->size / 4 * peak;
    return PCZ_OK;
}

static pcz_status read_light(const map_reader *r, bool is_projected, placed_light *light) {
    pcz_transform axes;
    pcz_quat rotation;
    pcz_vec3 scale;
    TRY(entity_vector(r, "light_origin", &light->position));
    TRY(entity_axes(r, entity_text(r, "light_rotation") ? "light_rotation" : "rotation", true,
                    &axes));
    transform_split(&axes, &rotation, &scale);
    axes = affine_make(vec_splat(0), quat_unit(rotation), (pcz_vec3){copysign(1, scale.x), 1, 1});
    TRY((is_projected ? read_pyramid : read_box)(r, &axes, light));
    return read_color(r, light);
}

static pcz_status add_node(const map_reader *r, doc_node node) {
    map_find_home(r, &node);
    return node.name ? DOCUMENT_ADD(r->doc, nodes, node) : FAIL_MEMORY(r->doc->error);
}

/* The model must stay where it is, so a child takes the light. */
static pcz_status add_mount(const map_reader *r, const doc_node *owner, const placed_light *light) {
    document *doc = r->doc;
    const char *name = arena_format(&doc->scratch, "%.900s/light", owner->name);
    doc_node mount = doc_node_named(document_unique_name(doc, &doc->node_names, name));
    mount.desc.position = light->position;
    map_find_home(r, &mount);
    const pcz_transform to_world = node_desc_transform(&owner->desc);
    const pcz_transform to_owner = affine_inverse(&to_world);
    mount.parent = doc->nodes.count - 1;
    mount.desc.position = affine_point(&to_owner, light->position);
    mount.desc.rotation = quat_looking(
        affine_vector(&to_owner, affine_make(vec_splat(0), light->rotation, vec_splat(-1)).z), UP);
    return mount.name ? DOCUMENT_ADD(doc, nodes, mount) : FAIL_MEMORY(doc->error);
}

pcz_status entity_add_light(const map_reader *r, doc_node node) {
    const int given = !!entity_text(r, "light_target") + !!entity_text(r, "light_right") +
                      !!entity_text(r, "light_up");
    if (given == 1 || given == 2) {
        TRY(document_report(r->doc, PCZ_LOG_WARNING, "bad-property", node.name,
                            "it gives no light, as in the engine; give it all of light_target, "
                            "light_right and light_up, or none"));
        return add_node(r, node);
    }
    placed_light light = {.position = node.desc.position, .rotation = node.desc.rotation};
    TRY(read_light(r, given == 3, &light));
    const bool needs_mount =
        node.mesh && (given == 3 || !vec_equal(light.position, node.desc.position));
    if (!node.mesh) {
        node.desc.position = light.position;
        node.desc.rotation = light.rotation;
        node.desc.scale = vec_splat(1);
    }
    TRY(add_node(r, node));
    TRY(needs_mount ? add_mount(r, &node, &light) : PCZ_OK);
    return DOCUMENT_ADD(r->doc, lights, (doc_light){r->doc->nodes.count - 1, light.desc});
}
