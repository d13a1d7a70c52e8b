// Replays a workload through Embree on one thread, ignoring zones and portals. Boxes are user
// geometry. Queries run on a static scene and updates on a dynamic one, so each is at its best.
// Embree has no frustum query.
#include "peer.h"

#include <algorithm>
#include <embree3/rtcore.h>

namespace {

using Boxes = std::vector<Box>;

struct Cast {
    RTCIntersectContext context; // first, so that the callback can get from it to the rest
    vec3s inverse;
    Answer *all; // null for the nearest hit alone
};

struct Overlap {
    const Box *boxes;
    const workload_query *query;
    Answer *answer;
};

void bound(const RTCBoundsFunctionArguments *call) {
    const Box &box = static_cast<const Box *>(call->geometryUserPtr)[call->primID];
    const vec3s low = box.center - box.half;
    const vec3s high = box.center + box.half;
    *call->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

void intersect(const RTCIntersectFunctionNArguments *call) {
    const Box &box = static_cast<const Box *>(call->geometryUserPtr)[call->primID];
    const Cast &cast = *reinterpret_cast<const Cast *>(call->context);
    RTCRayHit &found = *reinterpret_cast<RTCRayHit *>(call->rayhit);
    const vec3s offset = box.center - vec3s{{found.ray.org_x, found.ray.org_y, found.ray.org_z}};
    float enter = 0;
    float leave = found.ray.tfar;
    for (int axis = 0; axis < 3; axis++) {
        const float middle = offset.raw[axis] * cast.inverse.raw[axis];
        const float spread = box.half.raw[axis] * fabsf(cast.inverse.raw[axis]);
        enter = std::max(enter, middle - spread);
        leave = std::min(leave, middle + spread);
    }
    if (enter > leave) {
        return;
    }
    if (cast.all) {
        cast.all->add(call->primID);
    } else {
        found.ray.tfar = enter;
        found.hit.primID = call->primID;
        found.hit.geomID = call->geomID;
    }
}

RTCGeometry attach(RTCDevice device, RTCScene scene, Boxes &boxes, RTCBuildQuality quality) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(boxes.size()));
    rtcSetGeometryUserData(geometry, boxes.data());
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetGeometryBoundsFunction(geometry, bound, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    return geometry;
}

uint32_t cast_ray(RTCScene scene, const workload_query &ray, Answer *all) {
    const vec3s from = ray.point;
    const vec3s along = ray.vector;
    Cast cast{{}, {{1 / along.x, 1 / along.y, 1 / along.z}}, all};
    rtcInitIntersectContext(&cast.context);
    RTCRayHit found{{from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, INFINITY, ~0U, 0, 0},
                    {}};
    found.hit.geomID = found.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene, &cast.context, &found);
    return all ? all->count() : found.hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

template <bool (Box::*touches)(const workload_query &) const>
uint32_t find_around(RTCScene scene, Overlap overlap, float radius) {
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    const vec3s center = overlap.query->point;
    RTCPointQuery point{center.x, center.y, center.z, 0, radius};
    const auto test = [](RTCPointQueryFunctionArguments *call) {
        const Overlap &self = *static_cast<const Overlap *>(call->userPtr);
        if ((self.boxes[call->primID].*touches)(*self.query)) {
            self.answer->add(call->primID);
        }
        return false;
    };
    overlap.answer->clear();
    rtcPointQuery(scene, &point, &context, test, &overlap);
    return overlap.answer->count();
}

void run_queries(Replay &replay, const workload &load, RTCScene scene, const Boxes &boxes,
                 Answer &answer) {
    replay.queries("ray_all", load.rays, [&](const workload_query &ray) {
        answer.clear();
        return cast_ray(scene, ray, &answer);
    });
    replay.queries("ray_nearest", load.rays,
                   [&](const workload_query &ray) { return cast_ray(scene, ray, nullptr); });
    replay.queries("sphere", load.spheres, [&](const workload_query &sphere) {
        return find_around<&Box::touches_sphere>(scene, {boxes.data(), &sphere, &answer},
                                                 sphere.vector.x);
    });
    // There is no box query, so this is a point query on the sphere round the box.
    replay.queries("box", load.boxes, [&](const workload_query &box) {
        return find_around<&Box::touches_box>(scene, {boxes.data(), &box, &answer},
                                              glms_vec3_norm(box.vector) * 1.0001F);
    });
}

// The movers are a geometry of their own, so a frame refits only them.
void run_update(Replay &replay, const workload &load, RTCDevice device, const Boxes &boxes) {
    Boxes still;
    Boxes moving(load.movers.count);
    for (uint32_t id = 0; id < load.objects.count; id++) {
        const uint32_t mover = load.objects.items[id].part;
        if (mover == WORKLOAD_NONE) {
            still.push_back(boxes[id]);
        } else {
            moving[mover] = boxes[id];
        }
    }
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    attach(device, scene, still, RTC_BUILD_QUALITY_MEDIUM);
    RTCGeometry movers = attach(device, scene, moving, RTC_BUILD_QUALITY_REFIT);
    rtcCommitScene(scene);
    replay.update(
        [&](const vec3s *positions) {
            for (size_t i = 0; i < moving.size(); i++) {
                moving[i].center = positions[i];
            }
            rtcCommitGeometry(movers);
            rtcCommitScene(scene);
        },
        [&](uint32_t id) { return load.objects.items[id].zone; });
    rtcReleaseScene(scene);
}

RTCBuildQuality quality_named(const std::string &name) {
    if (name != "low" && name != "medium") {
        throw std::runtime_error("--quality is low or medium");
    }
    return name == "low" ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
}

void drive(const workload &load, const Options &options) {
    require_flat_motion(load);
    const RTCBuildQuality quality = quality_named(options.at("--quality"));
    const std::string name = "embree-" + options.at("--quality");
    Answer answer(load);
    Boxes boxes(load.objects.count);
    for (uint32_t id = 0; id < load.objects.count; id++) {
        boxes[id] = {workload_object_at(&load, id, load.frames), load.objects.items[id].half};
    }
    RTCDevice device = rtcNewDevice("threads=1");
    Replay replay(load, name.c_str());
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    replay.build([&] {
        attach(device, scene, boxes, quality);
        rtcCommitScene(scene);
    });
    run_queries(replay, load, scene, boxes, answer);
    replay.memory();
    if (load.movers.count > 0) {
        run_update(replay, load, device, boxes);
    }
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
}

} // namespace

int main(int argc, char **argv) {
    return peer_main(argc, argv, {{"--quality", "medium"}}, drive);
}
