#include "cli/bench/workload.h"

void workload_release(workload *load) {
    const pcz_allocator *allocator = &load->allocator;
    array_release(allocator, &load->zones);
    array_release(allocator, &load->portals);
    array_release(allocator, &load->objects);
    array_release(allocator, &load->movers);
    array_release(allocator, &load->waypoints);
    array_release(allocator, &load->parts);
    array_release(allocator, &load->cameras);
    array_release(allocator, &load->rays);
    array_release(allocator, &load->spheres);
    array_release(allocator, &load->boxes);
}

vec3s workload_mover_at(const workload *load, const workload_mover *mover, uint32_t frame) {
    const vec3s *loop = &load->waypoints.items[mover->first_waypoint];
    const uint64_t tick = (uint64_t)frame + mover->phase;
    const uint64_t leg = tick / mover->steps;
    const vec3s from = loop[leg % mover->waypoint_count];
    const vec3s to = loop[(leg + 1) % mover->waypoint_count];
    const float along = (float)(tick % mover->steps) / (float)mover->steps;
    return glms_vec3_add(from, glms_vec3_scale(glms_vec3_sub(to, from), along));
}

const workload_mover *workload_mover_of(const workload *load, uint32_t object) {
    const workload_object *root = &load->objects.items[load->objects.items[object].root];
    const uint32_t carrier = load->zones.items[root->zone].carrier;
    const uint32_t part = carrier == WORKLOAD_NONE ? root->part : load->objects.items[carrier].part;
    return part < load->movers.count ? &load->movers.items[part] : NULL;
}

vec3s workload_shift(const workload *load, uint32_t object, uint32_t frame) {
    const workload_mover *mover = object == WORKLOAD_NONE ? NULL : workload_mover_of(load, object);
    if (!mover) {
        return glms_vec3_zero();
    }
    return glms_vec3_sub(workload_mover_at(load, mover, frame),
                         load->objects.items[mover->object].center);
}

vec3s workload_object_at(const workload *load, uint32_t object, uint32_t frame) {
    const workload_object *record = &load->objects.items[object];
    if (record->part < load->movers.count) {
        return workload_mover_at(load, &load->movers.items[record->part], frame);
    }
    return glms_vec3_add(record->center, workload_shift(load, object, frame));
}

uint32_t workload_portal_carrier(const workload *load, const workload_portal *portal) {
    const uint32_t carrier = load->zones.items[portal->from].carrier;
    return carrier != WORKLOAD_NONE ? carrier : load->zones.items[portal->to].carrier;
}

bool workload_zone_contains(const workload *load, uint32_t zone, vec3s point, uint32_t frame) {
    const workload_zone *box = &load->zones.items[zone];
    const vec3s p = glms_vec3_sub(point, workload_shift(load, box->carrier, frame));
    return p.x >= box->min.x && p.y >= box->min.y && p.z >= box->min.z && p.x <= box->max.x &&
           p.y <= box->max.y && p.z <= box->max.z;
}

void workload_camera_planes(const workload_camera *camera, workload_plane out[6]) {
    const float tan_y = tanf(camera->fov_degrees * GLM_PIf / 360);
    const vec3s wide = glms_vec3_scale(camera->forward, tan_y * camera->aspect);
    const vec3s tall = glms_vec3_scale(camera->forward, tan_y);
    const vec3s sides[4] = {glms_vec3_add(wide, camera->right), glms_vec3_sub(wide, camera->right),
                            glms_vec3_add(tall, camera->up), glms_vec3_sub(tall, camera->up)};
    for (int i = 0; i < 4; i++) {
        out[i] = (workload_plane){sides[i], -glms_vec3_dot(sides[i], camera->eye)};
    }
    const float depth = glms_vec3_dot(camera->forward, camera->eye);
    out[4] = (workload_plane){glms_vec3_negate(camera->forward), depth + camera->z_far};
    out[5] = (workload_plane){camera->forward, -depth - camera->z_near};
}
