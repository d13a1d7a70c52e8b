// Replays a workload through Ogre 1.12's PCZSceneManager, with no render system or window.
#include "ogre_scene.h"

#include <OgreDefaultHardwareBufferManager.h>
#include <OgrePCZSceneQuery.h>
#include <OgrePlugin.h>

using namespace Ogre;

namespace {

// These singletons are never destroyed: taking a scene down is slow, and is not measured.
PCZSceneManager &start_ogre() {
    (new LogManager)->createLog("", true, false, true);
    new Root("", "", "");
    new DefaultHardwareBufferManager;
    MaterialManager::getSingleton().initialise();
    Root &root = Root::getSingleton();
    root.loadPlugin(OGRE_PLUGIN_DIR "/Plugin_PCZSceneManager");
    root.loadPlugin(OGRE_PLUGIN_DIR "/Plugin_OctreeZone");
    for (Plugin *plugin : root.getInstalledPlugins()) {
        plugin->initialise(); // which otherwise waits for a window
    }
    return *static_cast<PCZSceneManager *>(root.createSceneManager("PCZSceneManager"));
}

void next_frame() {
    Root::getSingleton()._fireFrameRenderingQueued();
}

void run_queries(Replay &replay, const workload &load, PCZSceneManager &manager,
                 const OgreScene &scene, Answer &answer) {
    Reporter reporter;
    const auto run = [&](auto *query, uint32_t zone) {
        answer.clear();
        query->setStartZone(scene.zones[zone]);
        query->execute(&reporter);
        return answer.count();
    };
    auto *rays = static_cast<PCZRaySceneQuery *>(manager.createRayQuery(Ray()));
    replay.queries("ray_all", load.rays, [&](const workload_query &ray) {
        rays->setRay(Ray(to_ogre(ray.point), to_ogre(ray.vector)));
        return run(rays, ray.zone);
    });
    auto *spheres = static_cast<PCZSphereSceneQuery *>(manager.createSphereQuery(Sphere()));
    replay.queries("sphere", load.spheres, [&](const workload_query &sphere) {
        spheres->setSphere(Sphere(to_ogre(sphere.point), sphere.vector.x));
        return run(spheres, sphere.zone);
    });
    auto *boxes =
        static_cast<PCZAxisAlignedBoxSceneQuery *>(manager.createAABBQuery(AxisAlignedBox()));
    replay.queries("box", load.boxes, [&](const workload_query &box) {
        boxes->setBox({to_ogre(box.point - box.vector), to_ogre(box.point + box.vector)});
        return run(boxes, box.zone);
    });
}

void drive(const workload &load, const Options &options) {
    if (load.cameras.count == 0) {
        throw std::runtime_error("Ogre needs a camera to update a scene");
    }
    const int octree_depth = std::stoi(options.at("--depth"));
    const auto count = [&](const char *name) {
        return static_cast<uint32_t>(std::stoul(options.at(name)));
    };
    PCZSceneManager &manager = start_ogre();
    Answer answer(load);
    OgreScene scene(manager, load, answer, count("--turn") > 0);
    Replay replay(load, "ogre-pcz");
    replay.build([&] { scene.build(octree_depth, count("--lights"), count("--moving-lights")); });
    replay.update(
        [&](const vec3s *positions) {
            next_frame();
            scene.move(positions);
        },
        [&](uint32_t object) { return scene.home(object); });
    // A camera that is asked twice in one frame gets a cached answer, so each pass is a new frame.
    uint32_t previous = UINT32_MAX;
    replay.cull(
        [&](uint32_t camera) {
            if (camera <= previous) {
                next_frame();
            }
            previous = camera;
            answer.clear();
            manager._findVisibleObjects(scene.cameras[camera], nullptr, false);
        },
        answer, options.at("--dump"));
    run_queries(replay, load, manager, scene, answer);
    replay.memory();
}

} // namespace

int main(int argc, char **argv) {
    return peer_main(argc, argv,
                     {{"--dump", ""},
                      {"--depth", "8"},
                      {"--lights", "0"},
                      {"--moving-lights", "0"},
                      {"--turn", "0"}},
                     drive);
}
