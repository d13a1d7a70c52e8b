#include "io/model/pose.h"

#include <stdio.h>

enum { JOINTS_IN_SET = 4, MOST_JOINT_SETS = 8, CACHED_JOINTS = 128 };

typedef struct morph_target {
    uint32_t index;                   /* among the mesh's */
    const float *positions, *normals; /* the changes; either may be null */
} morph_target;

typedef struct deformed_surface {
    const float *joints[MOST_JOINT_SETS], *weights[MOST_JOINT_SETS];
    uint32_t set_count;
    morph_target *targets;
    uint32_t target_count;
} deformed_surface;

struct deformation {
    deformed_surface *surfaces;
    pcz_box *joint_boxes; /* round the vertices that follow each */
    uint32_t joint_count;
    pcz_box unskinned_box; /* round the rest */
    pcz_box *target_boxes; /* round each one's changes, and zero */
};

static const float *find_attribute(const mesh_primitive *primitive, const char *stem,
                                   uint32_t set) {
    char name[32];
    snprintf(name, sizeof name, "%s_%u", stem, set);
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const vertex_attribute *attribute = &primitive->attributes[i];
        if (attribute->target == NONE && strcmp(attribute->name, name) == 0) {
            return attribute->array.width == JOINTS_IN_SET ? attribute->array.values : NULL;
        }
    }
    return NULL;
}

/* The attributes of morph targets come last. */
bool primitive_deforms(const mesh_primitive *primitive) {
    return find_attribute(primitive, "JOINTS", 0) ||
           primitive->attributes[primitive->attribute_count - 1].target != NONE;
}

static bool describe_surface(arena *memory, const mesh_primitive *primitive,
                             deformed_surface *out) {
    for (uint32_t set = 0; set < MOST_JOINT_SETS && out->set_count == set; set++) {
        out->joints[set] = find_attribute(primitive, "JOINTS", set);
        out->weights[set] = find_attribute(primitive, "WEIGHTS", set);
        out->set_count += out->joints[set] && out->weights[set];
    }
    out->targets = ARENA_NEW(memory, morph_target, primitive->attribute_count);
    morph_target *target = NULL;
    for (uint32_t i = 0; out->targets && i < primitive->attribute_count; i++) {
        const vertex_attribute *attribute = &primitive->attributes[i];
        if (attribute->target == NONE || attribute->array.width != 3) {
            continue;
        }
        if (!target || target->index != attribute->target) {
            target = &out->targets[out->target_count++];
            target->index = attribute->target;
        }
        if (strcmp(attribute->name, "POSITION") == 0) {
            target->positions = attribute->array.values;
        } else if (strcmp(attribute->name, "NORMAL") == 0) {
            target->normals = attribute->array.values;
        }
    }
    return out->targets != NULL;
}

typedef struct influence {
    uint32_t joint;
    double weight;
} influence;

/* The weights are made to add up to one, which keeps a vertex among its joints' boxes. */
static uint32_t influences_of(const deformed_surface *surface, size_t vertex, influence *out) {
    uint32_t count = 0;
    double total = 0;
    for (uint32_t i = 0; i < JOINTS_IN_SET * surface->set_count; i++) {
        const size_t at = JOINTS_IN_SET * vertex + i % JOINTS_IN_SET;
        const float joint = surface->joints[i / JOINTS_IN_SET][at];
        const float weight = surface->weights[i / JOINTS_IN_SET][at];
        if (weight > 0 && joint >= 0 && joint <= UINT16_MAX) {
            out[count++] = (influence){(uint32_t)joint, weight};
            total += weight;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i].weight /= total;
    }
    return count;
}

/* With no `joint_boxes` yet, it only counts the joints. */
static void measure_joints(deformation *d, const pcz_mesh *mesh) {
    for (uint32_t s = 0; s < mesh->surface_count; s++) {
        for (uint32_t vertex = 0; vertex < mesh->surfaces[s].vertex_count; vertex++) {
            const pcz_vec3 position = surface_vertex(&mesh->surfaces[s], vertex);
            influence found[JOINTS_IN_SET * MOST_JOINT_SETS];
            const uint32_t count = influences_of(&d->surfaces[s], vertex, found);
            if (count == 0) {
                d->unskinned_box = box_with_point(d->unskinned_box, position);
            }
            for (const influence *each = found; each < found + count; each++) {
                d->joint_count = each->joint < d->joint_count ? d->joint_count : each->joint + 1;
                if (d->joint_boxes) {
                    d->joint_boxes[each->joint] =
                        box_with_point(d->joint_boxes[each->joint], position);
                }
            }
        }
    }
}

static void measure_targets(const deformation *d, const deformed_surface *surface, size_t count) {
    for (uint32_t i = 0; i < surface->target_count; i++) {
        const morph_target *target = &surface->targets[i];
        pcz_box *box = &d->target_boxes[target->index];
        for (size_t vertex = 0; target->positions && vertex < count; vertex++) {
            *box = box_with_point(*box, vec_of_floats(target->positions + 3 * vertex));
        }
    }
}

const deformation *deformation_create(arena *memory, const pcz_mesh *mesh) {
    deformation d = {.surfaces = ARENA_NEW(memory, deformed_surface, mesh->surface_count),
                     .unskinned_box = box_nothing(),
                     .target_boxes =
                         ARENA_NEW(memory, pcz_box, mesh_details_of(mesh)->target_count)};
    if (!d.surfaces || !d.target_boxes) {
        return NULL;
    }
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        if (!describe_surface(memory, mesh_primitive_of(mesh, i), &d.surfaces[i])) {
            return NULL;
        }
        measure_targets(&d, &d.surfaces[i], mesh->surfaces[i].vertex_count);
    }
    measure_joints(&d, mesh);
    d.joint_boxes = ARENA_NEW(memory, pcz_box, d.joint_count);
    if (!d.joint_boxes) {
        return NULL;
    }
    for (uint32_t i = 0; i < d.joint_count; i++) {
        d.joint_boxes[i] = box_nothing();
    }
    measure_joints(&d, mesh);
    return ARENA_COPY(memory, &d, 1);
}

uint32_t pose_joint_count(const pcz_mesh *mesh) {
    return mesh_deformation(mesh)->joint_count;
}

static pcz_box box_sum(pcz_box a, pcz_box b) {
    return (pcz_box){vec_add(a.min, b.min), vec_add(a.max, b.max)};
}

static pcz_vec3 within_limits(pcz_vec3 point) {
    return vec_min(vec_max(point, vec_splat(-PCZ_MAX_COORDINATE)), vec_splat(PCZ_MAX_COORDINATE));
}

pcz_box pose_bounds(const pcz_mesh *mesh, const mesh_pose *pose) {
    const deformation *d = mesh_deformation(mesh);
    pcz_box morphed = {0};
    for (uint32_t i = 0; pose->weights && i < mesh_details_of(mesh)->target_count; i++) {
        const pcz_vec3 a = vec_scale(d->target_boxes[i].min, pose->weights[i]);
        const pcz_vec3 b = vec_scale(d->target_boxes[i].max, pose->weights[i]);
        morphed = box_sum(morphed, (pcz_box){vec_min(a, b), vec_max(a, b)});
    }
    const pcz_box still = pose->joint ? d->unskinned_box : mesh->bounds;
    pcz_box bounds = box_is_empty(&still) ? box_nothing() : box_sum(still, morphed);
    for (uint32_t i = 0; pose->joint && i < d->joint_count; i++) {
        if (!box_is_empty(&d->joint_boxes[i])) {
            const pcz_transform joint = pose->joint(pose->user, i);
            const pcz_box box = box_sum(d->joint_boxes[i], morphed);
            bounds = box_union(bounds, affine_box(&joint, &box));
        }
    }
    /* Scales that multiply down a deep hierarchy can overflow. */
    return isfinite(box_diagonal(bounds))
               ? (pcz_box){within_limits(bounds.min), within_limits(bounds.max)}
               : mesh->bounds;
}

typedef struct poser {
    const mesh_pose *pose;
    const pcz_surface *surface;
    const deformed_surface *deformed;
    uint32_t cached[CACHED_JOINTS]; /* one more than the joint in each slot */
    pcz_transform joints[CACHED_JOINTS];
} poser;

static void poser_begin(poser *p, const pcz_mesh *mesh, const mesh_pose *pose, uint32_t surface) {
    p->pose = pose;
    p->surface = &mesh->surfaces[surface];
    p->deformed = &mesh_deformation(mesh)->surfaces[surface];
    memset(p->cached, 0, sizeof p->cached);
}

static const pcz_transform *joint_of(poser *p, uint32_t joint) {
    const uint32_t slot = joint % CACHED_JOINTS;
    if (p->cached[slot] != joint + 1) {
        p->cached[slot] = joint + 1;
        p->joints[slot] = p->pose->joint(p->pose->user, joint);
    }
    return &p->joints[slot];
}

/* Its position, or its normal at any length. */
static pcz_vec3 posed_vertex(poser *p, size_t vertex, bool is_normal) {
    const float *rest = is_normal ? p->surface->normals : p->surface->positions;
    pcz_vec3 morphed = vec_of_floats(rest + 3 * vertex);
    for (uint32_t i = 0; p->pose->weights && i < p->deformed->target_count; i++) {
        const morph_target *target = &p->deformed->targets[i];
        const float *changes = is_normal ? target->normals : target->positions;
        const float weight = p->pose->weights[target->index];
        if (changes && weight != 0) {
            morphed = vec_along(morphed, vec_of_floats(changes + 3 * vertex), weight);
        }
    }
    influence found[JOINTS_IN_SET * MOST_JOINT_SETS];
    const uint32_t count = p->pose->joint ? influences_of(p->deformed, vertex, found) : 0;
    pcz_vec3 sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        const pcz_transform *joint = joint_of(p, found[i].joint);
        sum =
            vec_along(sum, is_normal ? affine_vector(joint, morphed) : affine_point(joint, morphed),
                      found[i].weight);
    }
    return count ? sum : morphed;
}

static void put_vector(float *out, pcz_vec3 v) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

void pose_vertices(const pcz_mesh *mesh, const mesh_pose *pose, uint32_t surface, float *positions,
                   float *normals) {
    poser p;
    poser_begin(&p, mesh, pose, surface);
    for (size_t i = 0; i < p.surface->vertex_count; i++) {
        put_vector(positions + 3 * i, within_limits(posed_vertex(&p, i, false)));
        if (normals && p.surface->normals) {
            put_vector(normals + 3 * i, vec_unit(posed_vertex(&p, i, true)));
        }
    }
}

bool pose_cast_ray(const pcz_mesh *mesh, const mesh_pose *pose, pcz_vec3 origin, pcz_vec3 direction,
                   double from, double *to) {
    bool hit = false;
    poser p;
    for (uint32_t surface = 0; surface < mesh->surface_count; surface++) {
        poser_begin(&p, mesh, pose, surface);
        for (size_t i = 0; i < 3 * (size_t)p.surface->triangle_count; i += 3) {
            const uint32_t *vertices = p.surface->indices + i;
            const pcz_vec3 corners[3] = {posed_vertex(&p, vertices[0], false),
                                         posed_vertex(&p, vertices[1], false),
                                         posed_vertex(&p, vertices[2], false)};
            hit |= triangle_cast_ray(corners, origin, direction, from, to);
        }
    }
    return hit;
}
