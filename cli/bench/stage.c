#include "cli/bench/stage.h"

#include "base/message.h"

#include <stdlib.h>

enum { BATCH_SIZE = 64 }; /* few enough for the descriptors to stay in the first-level cache */

static pcz_status world_status(const stage *scene, pcz_status status) {
    return status == PCZ_OK
               ? PCZ_OK
               : FAIL(scene->error, status, "%s: %s", scene->path, pcz_world_error(scene->world));
}

static pcz_node node_of(const stage *scene, uint32_t object) {
    return object == WORKLOAD_NONE ? (pcz_node){0}
                                   : scene->parts[scene->load->objects.items[object].part];
}

/* A point of the world in the coordinates of an object, or of none. */
static pcz_vec3 relative_to(const stage *scene, uint32_t object, vec3s point) {
    if (object == WORKLOAD_NONE) {
        return stage_vector(point);
    }
    const pcz_vec3 origin = stage_vector(scene->load->objects.items[object].center);
    return (pcz_vec3){point.x - origin.x, point.y - origin.y, point.z - origin.z};
}

static versors yaw_of(uint32_t object, uint32_t frame) {
    const float half = workload_yaw(object, frame) / 2;
    return (versors){{0, sinf(half), 0, cosf(half)}};
}

/* Sets the same fields every time, so a descriptor that began as zero can be used again. */
static void describe_object(const stage *scene, uint32_t id, pcz_node_desc *desc) {
    const workload_object *object = &scene->load->objects.items[id];
    const pcz_vec3 half = stage_vector(object->half);
    desc->id = id;
    desc->parent = node_of(scene, object->parent);
    desc->zone = scene->zones[object->zone];
    desc->position = relative_to(scene, object->parent, object->center);
    desc->bounds = (pcz_box){{-half.x, -half.y, -half.z}, half};
    if (scene->turn) {
        const versors yaw = yaw_of(id, 0);
        desc->rotation = (pcz_quat){0, yaw.y, 0, yaw.w};
    }
    desc->flags = object->part == WORKLOAD_NONE ? PCZ_NODE_QUIET : 0;
}

static pcz_status create_zone(stage *scene, uint32_t id) {
    const workload_zone *zone = &scene->load->zones.items[id];
    const char *own_type = zone->octree ? "octree" : "default";
    const pcz_box box = {relative_to(scene, zone->carrier, zone->min),
                         relative_to(scene, zone->carrier, zone->max)};
    const pcz_zone_desc desc = {
        .type = scene->zone_type ? scene->zone_type : own_type,
        .volume = {scene->volumes ? PCZ_VOLUME_BOX : PCZ_VOLUME_NONE, .box = box},
        .carrier = node_of(scene, zone->carrier),
        .id = id};
    return world_status(scene, pcz_zone_create(scene->world, &desc, &scene->zones[id]));
}

static pcz_status create_carrier(stage *scene, uint32_t id) {
    pcz_node *node = &scene->parts[scene->load->objects.items[id].part];
    if (node->bits != 0) {
        return PCZ_OK;
    }
    pcz_node_desc desc = {0};
    describe_object(scene, id, &desc);
    return world_status(scene, pcz_node_create(scene->world, &desc, node));
}

/* A carrier comes after the zone that it stands in and before those that it carries. */
static pcz_status create_zones(stage *scene) {
    const workload *load = scene->load;
    for (uint32_t id = 0; id < load->zones.count; id++) {
        if (load->zones.items[id].carrier == WORKLOAD_NONE) {
            TRY(create_zone(scene, id));
        }
    }
    for (uint32_t id = 0; id < load->zones.count; id++) {
        if (load->zones.items[id].carrier != WORKLOAD_NONE) {
            TRY(create_carrier(scene, load->zones.items[id].carrier));
            TRY(create_zone(scene, id));
        }
    }
    return PCZ_OK;
}

static pcz_status create_portal(stage *scene, const workload_portal *portal) {
    const uint32_t carrier = workload_portal_carrier(scene->load, portal);
    pcz_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = relative_to(scene, carrier, portal->corners[i]);
    }
    const pcz_portal_desc desc = {.zone = scene->zones[portal->from],
                                  .target = scene->zones[portal->to],
                                  .node = node_of(scene, carrier),
                                  .shape = {.corner_count = 4, .corners = corners}};
    const pcz_status status = pcz_portal_create(scene->world, &desc, NULL);
    return status == PCZ_OK ? PCZ_OK
                            : FAIL(scene->error, status, "%s:%u: %s", scene->path, portal->line,
                                   pcz_world_error(scene->world));
}

typedef struct node_batch {
    pcz_node_desc descs[BATCH_SIZE];
    uint32_t count;
} node_batch;

static pcz_status flush_batch(stage *scene, node_batch *batch) {
    pcz_node nodes[BATCH_SIZE];
    TRY(world_status(scene, pcz_node_create_many(scene->world, batch->descs, batch->count, nodes)));
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t part = scene->load->objects.items[batch->descs[i].id].part;
        if (part != WORKLOAD_NONE) {
            scene->parts[part] = nodes[i];
        }
    }
    batch->count = 0;
    return PCZ_OK;
}

static pcz_status create_objects(stage *scene) {
    node_batch batch = {0};
    for (uint32_t id = 0; id < scene->load->objects.count; id++) {
        const workload_object *object = &scene->load->objects.items[id];
        if (object->part != WORKLOAD_NONE && node_of(scene, id).bits != 0) {
            continue; /* a carrier, made with its zones */
        }
        const bool parent_waits =
            object->parent != WORKLOAD_NONE && node_of(scene, object->parent).bits == 0;
        if (batch.count == BATCH_SIZE || parent_waits) {
            TRY(flush_batch(scene, &batch));
        }
        describe_object(scene, id, &batch.descs[batch.count++]);
    }
    return batch.count > 0 ? flush_batch(scene, &batch) : PCZ_OK;
}

static pcz_status create_lights(stage *scene) {
    const workload *load = scene->load;
    if (scene->moving_lights > scene->lights || scene->moving_lights > load->movers.count ||
        (scene->lights > 0 && load->objects.count == 0)) {
        return FAIL(scene->error, PCZ_ERROR_ARGUMENT,
                    "%s: lights need objects, and each moving one a mover", scene->path);
    }
    for (uint32_t i = 0; i < scene->lights; i++) {
        const uint32_t id = workload_light_object(load, i, scene->lights, scene->moving_lights);
        const workload_object *object = &load->objects.items[id];
        const pcz_node_desc stand = {.zone = scene->zones[object->zone],
                                     .position = stage_vector(object->center)};
        pcz_light_desc light = {.node =
                                    node_of(scene, i < scene->moving_lights ? id : WORKLOAD_NONE),
                                .range = WORKLOAD_LIGHT_RANGE};
        TRY(world_status(scene, i < scene->moving_lights
                                    ? PCZ_OK
                                    : pcz_node_create(scene->world, &stand, &light.node)));
        TRY(world_status(scene, pcz_light_create(scene->world, &light, NULL)));
    }
    return PCZ_OK;
}

pcz_status stage_build(stage *scene) {
    const workload *load = scene->load;
    scene->zones = calloc(load->zones.count, sizeof *scene->zones);
    scene->parts = calloc(load->parts.count + 1, sizeof *scene->parts);
    scene->rotations = calloc(load->movers.count + 1, sizeof *scene->rotations);
    if (!scene->zones || !scene->parts || !scene->rotations) {
        return FAIL_MEMORY(scene->error);
    }
    const pcz_world_desc desc = {.zone_type = scene->zone_type,
                                 .node_capacity = load->objects.count};
    const pcz_status status = pcz_world_create(scene->registry, &desc, &scene->world);
    if (status != PCZ_OK) {
        return FAIL(scene->error, status, "%s", pcz_registry_error(scene->registry));
    }
    TRY(create_zones(scene));
    for (uint32_t i = 0; i < load->portals.count; i++) {
        TRY(create_portal(scene, &load->portals.items[i]));
    }
    TRY(create_objects(scene));
    TRY(create_lights(scene));
    return world_status(scene, pcz_world_update(scene->world, NULL));
}

void stage_release(stage *scene) {
    pcz_world_destroy(scene->world);
    free(scene->zones);
    free(scene->parts);
    free(scene->rotations);
}

pcz_status stage_move(stage *scene, const vec3s *positions) {
    const uint32_t count = scene->load->movers.count;
    scene->frame++;
    for (uint32_t i = 0; scene->turn && i < count; i++) {
        scene->rotations[i] = yaw_of(scene->load->movers.items[i].object, scene->frame);
    }
    const pcz_node_arrays arrays = {
        .nodes.first = scene->parts,
        .positions = {positions, sizeof *positions, PCZ_ARRAY_FLOATS},
        .rotations = {scene->turn ? scene->rotations : NULL, .flags = PCZ_ARRAY_FLOATS}};
    TRY(world_status(scene, pcz_node_set_many(scene->world, &arrays, count)));
    return world_status(scene, pcz_world_update(scene->world, NULL));
}

uint32_t stage_home(const stage *scene, uint32_t object) {
    pcz_zone home;
    pcz_zone_desc desc;
    if (pcz_node_home(scene->world, node_of(scene, object), &home) != PCZ_OK ||
        home.bits == pcz_world_default_zone(scene->world).bits ||
        pcz_zone_get(scene->world, home, &desc) != PCZ_OK) {
        return WORKLOAD_NONE;
    }
    return (uint32_t)desc.id;
}

pcz_view_desc stage_view(const stage *scene, uint32_t camera, uint32_t budget) {
    const workload_camera *lens = &scene->load->cameras.items[camera];
    return (pcz_view_desc){.camera = {.eye = stage_vector(lens->eye),
                                      .forward = stage_vector(lens->forward),
                                      .fov = lens->fov_degrees * (GLM_PI / 180),
                                      .aspect = lens->aspect,
                                      .z_near = lens->z_near,
                                      .z_far = lens->z_far,
                                      .zone = scene->zones[lens->zone]},
                           .budget = budget};
}
