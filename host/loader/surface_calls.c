#include "loader/surface_calls.h"

#include "base/vec3.h"

/* Exchanging coordinates rounds nothing. */
static inline void turn(double point[3], uint32_t turns) {
    for (; turns > 0; turns--) {
        const double y = point[1];
        point[1] = 0 - point[2];
        point[2] = y;
    }
}

static inline void turn_back(double point[3], uint32_t turns) {
    turn(point, (4 - turns) % 4);
}

static void turn_floats(float *points, size_t count, uint32_t turns) {
    for (size_t i = 0; points && turns > 0 && i < count; i++) {
        double point[3] = {0, points[3 * i + 1], points[3 * i + 2]};
        turn(point, turns);
        points[3 * i + 1] = (float)point[1];
        points[3 * i + 2] = (float)point[2];
    }
}

static pcz_geometry_box turned_box(pcz_geometry_box box, uint32_t turns) {
    pcz_geometry_box out;
    turn(box.min, turns);
    turn(box.max, turns);
    for (int axis = 0; axis < 3; axis++) {
        out.min[axis] = lesser(box.min[axis], box.max[axis]);
        out.max[axis] = greater(box.min[axis], box.max[axis]);
    }
    return out;
}

bool surface_bounds(const zone_index *index, pcz_geometry_box *out) {
    if (!index->type->geometry->bounds(index->surface, out)) {
        return false;
    }
    *out = turned_box(*out, index->turns);
    return true;
}

typedef struct turned_search {
    pcz_geometry_search plugins; /* first */
    pcz_geometry_search *callers;
    uint32_t turns;
} turned_search;

static bool wants_turned(pcz_geometry_search *search, const pcz_geometry_box *box) {
    const turned_search *job = (const turned_search *)search;
    const pcz_geometry_box turned = turned_box(*box, job->turns);
    return job->callers->wants(job->callers, &turned);
}

static bool take_turned(pcz_geometry_search *search, const pcz_geometry_chunk *chunk) {
    const turned_search *job = (const turned_search *)search;
    pcz_geometry_chunk turned = *chunk;
    turn(turned.origin, job->turns);
    turned.box = turned_box(chunk->box, job->turns);
    return job->callers->take(job->callers, &turned);
}

void surface_chunks(const zone_index *index, pcz_geometry_search *search) {
    turned_search job = {*search, search, index->turns};
    turn_back(job.plugins.eye, index->turns);
    job.plugins.wants = wants_turned;
    job.plugins.take = take_turned;
    index->type->geometry->chunks(index->surface, index->turns ? &job.plugins : search);
}

static bool are_below(const uint32_t *numbers, size_t count, uint32_t limit) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        all &= numbers[i] < limit;
    }
    return all;
}

static const pcz_geometry_material *own_materials(const zone_index *index, uint32_t *count) {
    *count = 0;
    const pcz_ext_materials *calls = index->type->materials;
    const pcz_geometry_material *list = calls ? calls->list(index->surface, count) : NULL;
    return *count > 0 && *count <= PCZ_MAX_GEOMETRY_MATERIALS ? list : NULL;
}

const pcz_geometry_material *surface_materials(const zone_index *index, uint32_t *count) {
    static const pcz_geometry_material grey = {"", {0.35f, 0.35f, 0.35f}, .roughness = 1};
    const pcz_geometry_material *list = own_materials(index, count);
    *count = list ? *count : 1;
    return list ? list : &grey;
}

static bool paint_mesh(const zone_index *index, const pcz_geometry_mesh *mesh,
                       const pcz_geometry_paint *paint) {
    for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
        paint->uvs[i / 2] = 0;
        paint->colors[i] = 1;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        paint->materials[i] = 0;
    }
    uint32_t count;
    if (!own_materials(index, &count)) {
        return true;
    }
    index->type->materials->paint(index->surface, mesh, paint);
    return are_below(paint->materials, mesh->triangle_count, count);
}

pcz_status surface_mesh(const zone_index *index, const pcz_geometry_mesh *mesh,
                        const pcz_geometry_paint *paint) {
    if (!index->type->geometry->mesh(index->surface, mesh)) {
        return PCZ_ERROR_NOT_FOUND;
    }
    if (!are_below(mesh->indices, 3 * (size_t)mesh->triangle_count, mesh->vertex_count) ||
        (paint && !paint_mesh(index, mesh, paint))) {
        return PCZ_ERROR_PLUGIN;
    }
    turn_floats(mesh->positions, mesh->vertex_count, index->turns);
    turn_floats(mesh->normals, mesh->vertex_count, index->turns);
    return PCZ_OK;
}

bool surface_cast(const zone_index *index, pcz_geometry_ray ray, pcz_geometry_hit *hit) {
    const loaded_type *type = index->type;
    turn_back(ray.origin, index->turns);
    turn_back(ray.direction, index->turns);
    *hit = (pcz_geometry_hit){0};
    const bool found = type->hits ? type->hits->cast(index->surface, &ray, hit)
                                  : type->geometry->cast(index->surface, &ray, &hit->distance);
    turn(hit->normal, index->turns);
    return found && hit->distance >= ray.from && hit->distance <= ray.to;
}

bool surface_ground(const zone_index *index, double point[3], double normal[3]) {
    turn_back(point, index->turns);
    const bool found = index->type->geometry->ground(index->surface, point, normal);
    turn(point, index->turns);
    turn(normal, index->turns);
    return found;
}
