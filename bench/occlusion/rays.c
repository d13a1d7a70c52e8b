#include "rays.h"

#include "geom/affine.h"

#include <embree3/rtcore.h>
#include <stdlib.h>
#include <string.h>

#define HALF_HEIGHT 0.5773502691896258
#define HALF_WIDTH (HALF_HEIGHT * 16 / 9)
#define NO_SLOT UINT32_MAX
#define RIVAL_LEAST_AREA (2.5 * 2.5)

typedef struct triangle_facts {
    uint32_t slot; /* of its node */
    bool two_sided;
} triangle_facts;

/* Triangles in the world, so that rays need no transforms. */
typedef struct soup {
    float *corners;
    triangle_facts *facts;
    size_t count, capacity;
    RTCScene scene;
} soup;

struct ray_scenes {
    RTCDevice device;
    soup solid, sheer, rival;
    float depths[RIVAL_HEIGHT][RIVAL_WIDTH];
};

static void add_surface(soup *all, const pcz_surface *surface, const pcz_transform *pose,
                        pcz_node node) {
    if (all->count + surface->triangle_count >= all->capacity) {
        all->capacity = 2 * (all->count + surface->triangle_count);
        all->corners = realloc(all->corners, all->capacity * sizeof(float[9]));
        all->facts = realloc(all->facts, all->capacity * sizeof *all->facts);
        require(all->corners && all->facts, "out of memory");
    }
    const bool mirrored = affine_determinant(pose) < 0;
    for (size_t i = 0; i < surface->triangle_count; i++, all->count++) {
        all->facts[all->count] = (triangle_facts){PCZ_SLOT(node), surface->material->double_sided};
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = surface->indices[3 * i + (mirrored ? 2 - k : k)];
            const pcz_vec3 at = affine_point(pose, vec_of_floats(surface->positions + 3 * vertex));
            memcpy(all->corners + 9 * all->count + 3 * k,
                   (float[3]){(float)at.x, (float)at.y, (float)at.z}, sizeof(float[3]));
        }
    }
}

typedef struct tally {
    struct RTCIntersectContext context; /* first */
    bool *seen;                         /* if given, hits are noted and the ray goes on */
} tally;

static void filter(const struct RTCFilterFunctionNArguments *hits) {
    const triangle_facts *facts = hits->geometryUserPtr;
    bool *seen = ((const tally *)hits->context)->seen;
    /* Each field of the rays and the hits is an array of n. */
    const size_t n = hits->N;
    const float *directions = (const float *)hits->ray + offsetof(struct RTCRay, dir_x) / 4 * n;
    const float *normals = (const float *)hits->hit;
    const uint32_t *triangles =
        (const uint32_t *)hits->hit + offsetof(struct RTCHit, primID) / 4 * n;
    for (size_t i = 0; i < n; i++) {
        if (!hits->valid[i]) {
            continue;
        }
        const triangle_facts own = facts[triangles[i]];
        const float facing = normals[i] * directions[i] + normals[n + i] * directions[n + i] +
                             normals[2 * n + i] * directions[2 * n + i];
        const bool drawn = own.two_sided || facing < 0;
        if (drawn && seen) {
            seen[own.slot] = true;
        }
        hits->valid[i] = drawn && !seen ? -1 : 0;
    }
}

static void build(RTCDevice device, soup *all, bool is_truth) {
    all->scene = rtcNewScene(device);
    rtcSetSceneFlags(all->scene, is_truth ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
    rtcSetSceneBuildQuality(all->scene,
                            is_truth ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH);
    if (all->count > 0) {
        RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, all->corners,
                                   0, sizeof(float[3]), 3 * all->count);
        uint32_t *indices = rtcSetNewGeometryBuffer(
            mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uint32_t[3]), all->count);
        require(indices, "out of memory");
        for (uint32_t i = 0; i < 3 * all->count; i++) {
            indices[i] = i;
        }
        rtcSetGeometryUserData(mesh, all->facts);
        rtcSetGeometryIntersectFilterFunction(mesh, is_truth ? filter : NULL);
        rtcCommitGeometry(mesh);
        rtcAttachGeometry(all->scene, mesh);
        rtcReleaseGeometry(mesh);
    }
    rtcCommitScene(all->scene);
}

static void add_node(ray_scenes *scenes, const pcz_level *level, pcz_node node) {
    const pcz_mesh *mesh = pcz_level_mesh(level, node);
    pcz_transform pose;
    if (!mesh || pcz_level_is_hidden(level, node) ||
        pcz_node_world_transform(pcz_level_world(level), node, &pose) != PCZ_OK) {
        return;
    }
    const pcz_box box = affine_box(&pose, &mesh->bounds);
    const pcz_vec3 size = vec_sub(box.max, box.min);
    const bool large =
        greater(size.x * greater(size.y, size.z), size.y * size.z) >= RIVAL_LEAST_AREA;
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        const bool sheer = mesh->surfaces[i].flags != 0;
        add_surface(sheer ? &scenes->sheer : &scenes->solid, &mesh->surfaces[i], &pose, node);
        if (large && !sheer) {
            add_surface(&scenes->rival, &mesh->surfaces[i], &pose, node);
        }
    }
}

static void add_chunk(ray_scenes *scenes, const pcz_world *world, const pcz_chunk *chunk) {
    float *positions = calloc(chunk->vertex_count + 1, sizeof(float[3]));
    uint32_t *indices = calloc(chunk->triangle_count + 1, sizeof(uint32_t[3]));
    require(positions && indices &&
                pcz_chunk_mesh(world, chunk, positions, NULL, indices) == PCZ_OK,
            "a zone's surface cannot be read");
    const pcz_surface surface = {.positions = positions,
                                 .indices = indices,
                                 .triangle_count = chunk->triangle_count,
                                 .material = &(pcz_material){0}};
    add_surface(&scenes->solid, &surface, &chunk->to_world, (pcz_node){NO_SLOT});
    add_surface(&scenes->rival, &surface, &chunk->to_world, (pcz_node){NO_SLOT});
    free(positions);
    free(indices);
}

/* At full resolution. */
static void add_zone_surfaces(ray_scenes *scenes, const pcz_world *world) {
    const uint32_t zone_count = pcz_world_zones(world, NULL, 0);
    pcz_zone *zones = calloc(zone_count, sizeof *zones);
    require(zones, "out of memory");
    pcz_world_zones(world, zones, zone_count);
    for (uint32_t i = 0; i < zone_count; i++) {
        uint32_t count = 0;
        pcz_zone_chunks(world, zones[i], NULL, 0, NULL, 0, &count);
        pcz_chunk *chunks = calloc(count + 1, sizeof *chunks);
        require(chunks, "out of memory");
        pcz_zone_chunks(world, zones[i], NULL, 0, chunks, count, &count);
        for (uint32_t k = 0; k < count; k++) {
            add_chunk(scenes, world, &chunks[k]);
        }
        free(chunks);
    }
    free(zones);
}

ray_scenes *ray_scenes_create(const pcz_level *level) {
    const uint32_t count = pcz_world_nodes(pcz_level_world(level), NULL, 0);
    pcz_node *nodes = calloc(count + 1, sizeof *nodes);
    ray_scenes *scenes = calloc(1, sizeof *scenes);
    require(nodes && scenes, "out of memory");
    pcz_world_nodes(pcz_level_world(level), nodes, count);
    for (uint32_t i = 0; i < count; i++) {
        add_node(scenes, level, nodes[i]);
    }
    free(nodes);
    add_zone_surfaces(scenes, pcz_level_world(level));
    scenes->device = rtcNewDevice("threads=1");
    require(
        scenes->device &&
            rtcGetDeviceProperty(scenes->device, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) &&
            !rtcGetDeviceProperty(scenes->device, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED),
        "this Embree has no filters, or drops back faces itself");
    build(scenes->device, &scenes->solid, true);
    build(scenes->device, &scenes->sheer, true);
    build(scenes->device, &scenes->rival, false);
    return scenes;
}

void ray_scenes_destroy(ray_scenes *scenes) {
    soup *soups[] = {&scenes->solid, &scenes->sheer, &scenes->rival};
    for (int i = 0; i < 3; i++) {
        rtcReleaseScene(soups[i]->scene);
        free(soups[i]->corners);
        free(soups[i]->facts);
    }
    rtcReleaseDevice(scenes->device);
    free(scenes);
}

/* From a point of the screen, at a depth of one, to the world. */
static pcz_transform screen_of(const pcz_camera *camera, int width, int height) {
    const pcz_vec3 forward = vec_unit(camera->forward);
    const pcz_vec3 right = vec_unit(vec_cross(forward, camera->up));
    const pcz_vec3 up = vec_cross(right, forward);
    return (pcz_transform){
        vec_scale(right, 2 * HALF_WIDTH / width), vec_scale(up, -2 * HALF_HEIGHT / height),
        vec_along(vec_along(forward, right, -HALF_WIDTH), up, HALF_HEIGHT), camera->eye};
}

/* The rays of four by four pixels. Distances along them are depths. */
static void aim(const pcz_transform *screen, int left, int top, struct RTCRayHit16 *packet) {
    const pcz_vec3 first = affine_vector(screen, (pcz_vec3){left + 0.5, top + 0.5, 1});
    for (int i = 0; i < 16; i++) {
        const float x = (float)(i & 3);
        const float y = (float)(i >> 2);
        packet->ray.org_x[i] = (float)screen->origin.x;
        packet->ray.org_y[i] = (float)screen->origin.y;
        packet->ray.org_z[i] = (float)screen->origin.z;
        packet->ray.dir_x[i] = (float)first.x + x * (float)screen->x.x + y * (float)screen->y.x;
        packet->ray.dir_y[i] = (float)first.y + x * (float)screen->x.y + y * (float)screen->y.y;
        packet->ray.dir_z[i] = (float)first.z + x * (float)screen->x.z + y * (float)screen->y.z;
        packet->ray.tfar[i] = INFINITY;
        packet->ray.mask[i] = UINT32_MAX;
        packet->hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

static void cast(RTCScene scene, bool *seen, struct RTCRayHit16 *packet) {
    static const _Alignas(64) int all[16] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                             -1, -1, -1, -1, -1, -1, -1, -1};
    tally job;
    rtcInitIntersectContext(&job.context);
    job.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    job.seen = seen;
    rtcIntersect16(all, scene, &job.context, packet);
}

void rays_find_seen(const ray_scenes *scenes, const pcz_camera *camera, int width, int height,
                    bool *seen) {
    const pcz_transform screen = screen_of(camera, width, height);
    struct RTCRayHit16 packet = {0};
    for (int top = 0; top < height; top += 4) {
        for (int left = 0; left < width; left += 4) {
            aim(&screen, left, top, &packet);
            cast(scenes->solid.scene, NULL, &packet);
            for (int i = 0; i < 16; i++) {
                if (packet.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID &&
                    scenes->solid.facts[packet.hit.primID[i]].slot != NO_SLOT) {
                    seen[scenes->solid.facts[packet.hit.primID[i]].slot] = true;
                }
            }
            cast(scenes->sheer.scene, seen, &packet); /* as far as the solid hit */
        }
    }
}

void rival_draw(ray_scenes *scenes, const pcz_camera *camera) {
    const pcz_transform screen = screen_of(camera, RIVAL_WIDTH, RIVAL_HEIGHT);
    struct RTCRayHit16 packet = {0};
    for (int top = 0; top < RIVAL_HEIGHT; top += 4) {
        for (int left = 0; left < RIVAL_WIDTH; left += 4) {
            aim(&screen, left, top, &packet);
            cast(scenes->rival.scene, NULL, &packet);
            for (int i = 0; i < 16; i++) {
                scenes->depths[top + i / 4][left + i % 4] = packet.ray.tfar[i];
            }
        }
    }
}

bool rival_shows(const ray_scenes *scenes, const pcz_camera *camera, const pcz_box *box) {
    const pcz_transform screen = screen_of(camera, RIVAL_WIDTH, RIVAL_HEIGHT);
    const pcz_transform to_screen = affine_inverse(&screen);
    pcz_box taken = box_nothing();
    for (int corner = 0; corner < 8; corner++) {
        const pcz_vec3 at = affine_point(&to_screen, box_corner(box, corner));
        if (at.z <= 0) {
            return true;
        }
        taken = box_with_point(taken, (pcz_vec3){at.x / at.z, at.y / at.z, at.z});
    }
    const int right = (int)clamp(taken.max.x + 1, 0, RIVAL_WIDTH - 1);
    const int bottom = (int)clamp(taken.max.y + 1, 0, RIVAL_HEIGHT - 1);
    for (int y = (int)clamp(taken.min.y - 1, 0, RIVAL_HEIGHT - 1); y <= bottom; y++) {
        for (int x = (int)clamp(taken.min.x - 1, 0, RIVAL_WIDTH - 1); x <= right; x++) {
            if (scenes->depths[y][x] >= taken.min.z * 0.9999) {
                return true;
            }
        }
    }
    return false;
}
