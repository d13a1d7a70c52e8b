// Replays a workload through Bullet's dynamic tree, btDbvt, ignoring zones and portals.
#include "peer.h"

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized" // raised by Bullet's own inline code
#endif

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

namespace {

constexpr float RAY_LENGTH = 1e5F;

btVector3 to_bullet(vec3s v) {
    return {v.x, v.y, v.z};
}

vec3s from_bullet(const btVector3 &v) {
    return {{v.x(), v.y(), v.z()}};
}

btDbvtVolume volume(vec3s center, vec3s half) {
    return btDbvtVolume::FromCE(to_bullet(center), to_bullet(half));
}

uint32_t id_of(const btDbvtNode *leaf) {
    return static_cast<uint32_t>(leaf->dataAsInt);
}

struct Collect : btDbvt::ICollide {
    explicit Collect(Answer &into) : answer(into) {
    }
    void Process(const btDbvtNode *leaf) override {
        answer.add(id_of(leaf));
    }
    Answer &answer;
};

struct CollectInSphere : Collect {
    using Collect::Collect;
    void Process(const btDbvtNode *leaf) override {
        const Box box{from_bullet(leaf->volume.Center()), from_bullet(leaf->volume.Extents())};
        if (box.touches_sphere(*sphere)) {
            answer.add(id_of(leaf));
        }
    }
    const workload_query *sphere = nullptr;
};

struct CollectPairs : btDbvt::ICollide {
    void Process(const btDbvtNode *first, const btDbvtNode *second) override {
        pairs.emplace_back(id_of(first), id_of(second));
    }
    std::vector<std::pair<uint32_t, uint32_t>> pairs;
};

void cull(const btDbvt &tree, const workload_camera &camera, Collect &collect) {
    workload_plane planes[6];
    btVector3 normals[6];
    btScalar offsets[6];
    workload_camera_planes(&camera, planes);
    for (int i = 0; i < 6; i++) {
        normals[i] = to_bullet(planes[i].normal);
        offsets[i] = planes[i].offset;
    }
    collect.answer.clear();
    btDbvt::collideKDOP(tree.m_root, normals, offsets, 6, collect);
}

void run_queries(Replay &replay, const workload &load, btDbvt &tree, Answer &answer) {
    Collect collect(answer);
    CollectInSphere in_sphere(answer);
    btNodeStack stack;
    stack.resize(btDbvt::DOUBLE_STACKSIZE);
    replay.queries("ray_all", load.rays, [&](const workload_query &ray) {
        const vec3s along = ray.vector;
        const btVector3 inverse(1 / along.x, 1 / along.y, 1 / along.z);
        const btVector3 zero(0, 0, 0);
        unsigned signs[3] = {along.x < 0, along.y < 0, along.z < 0};
        answer.clear();
        tree.rayTestInternal(tree.m_root, to_bullet(ray.point),
                             to_bullet(ray.point + along * RAY_LENGTH), inverse, signs, RAY_LENGTH,
                             zero, zero, stack, collect);
        return answer.count();
    });
    const auto overlap = [&](const workload_query &query, btDbvt::ICollide &policy) {
        answer.clear();
        tree.collideTVNoStackAlloc(tree.m_root, volume(query.point, query.vector), stack, policy);
        return answer.count();
    };
    replay.queries("sphere", load.spheres, [&](const workload_query &sphere) {
        in_sphere.sphere = &sphere;
        return overlap(sphere, in_sphere);
    });
    replay.queries("box", load.boxes,
                   [&](const workload_query &box) { return overlap(box, collect); });
    CollectPairs found;
    replay.pairs([&] {
        found.pairs.clear();
        tree.collideTTpersistentStack(tree.m_root, tree.m_root, found);
        return static_cast<uint32_t>(found.pairs.size());
    });
}

void drive(const workload &load, const Options &options) {
    require_flat_motion(load);
    const workload_object *objects = load.objects.items;
    Answer answer(load);
    Collect collect(answer);
    btDbvt tree;
    std::vector<btDbvtNode *> leaves(load.objects.count);
    Replay replay(load, "bullet");
    // Plain insertion: optimizeTopDown makes no query faster on these scenes.
    replay.build([&] {
        for (uint32_t id = 0; id < load.objects.count; id++) {
            leaves[id] = tree.insert(volume(objects[id].center, objects[id].half), nullptr);
            leaves[id]->dataAsInt = static_cast<int>(id);
        }
    });
    replay.update(
        [&](const vec3s *positions) {
            for (uint32_t i = 0; i < load.movers.count; i++) {
                const uint32_t id = load.movers.items[i].object;
                btDbvtVolume moved = volume(positions[i], objects[id].half);
                tree.update(leaves[id], moved);
            }
        },
        [&](uint32_t id) { return objects[id].zone; });
    replay.cull([&](uint32_t camera) { cull(tree, load.cameras.items[camera], collect); }, answer,
                options.at("--dump"));
    run_queries(replay, load, tree, answer);
    replay.memory();
}

} // namespace

int main(int argc, char **argv) {
    return peer_main(argc, argv, {{"--dump", ""}}, drive);
}
