// Replays a workload through one of the scene managers that fit Ogre's slot: its octree, its
// PCZSceneManager, or our plugin. With "--draw 1" it times whole frames of real entities.
#include "ogre_scene.h"

#include <pcz/ogre.h>

#include <OgreDefaultHardwareBufferManager.h>
#include <OgrePlugin.h>

using namespace Ogre;

namespace {

constexpr uint32_t DRAWN_VIEWS = 32;

Quaternion yaw_of(uint32_t object, uint32_t frame) {
    return {Radian(0.37F * Real(object % 17 + 1) + 0.02F * Real(frame)), Vector3::UNIT_Y};
}

// These singletons are never destroyed: taking a scene down is slow, and is not measured.
RenderWindow *start_ogre(bool draws) {
    (new LogManager)->createLog("", true, false, true);
    Root *root = new Root("", "", "");
    for (const char *plugin : {"PCZSceneManager", "OctreeZone", "OctreeSceneManager"}) {
        root->loadPlugin(String(OGRE_PLUGIN_DIR "/Plugin_") + plugin);
    }
    root->loadPlugin(PCZ_PLUGIN);
    if (draws) {
        root->loadPlugin(OGRE_PLUGIN_DIR "/RenderSystem_GL");
        root->setRenderSystem(root->getAvailableRenderers().at(0));
        root->initialise(false);
        const NameValuePairList settings = {{"vsync", "false"}};
        return root->createRenderWindow("pcz", 320, 180, false, &settings);
    }
    [[maybe_unused]] static const auto *buffers = new DefaultHardwareBufferManager;
    MaterialManager::getSingleton().initialise();
    for (Plugin *plugin : root->getInstalledPlugins()) {
        plugin->initialise(); // which otherwise waits for a window
    }
    return nullptr;
}

struct Slot {
    SceneManager *manager;
    std::vector<SceneNode *> nodes{};
    std::vector<Camera *> cameras{};
    std::vector<PCZone *> pczsm_zones{};
};

void fit_octree(SceneManager &manager, const workload &load) {
    AxisAlignedBox all;
    for (uint32_t i = 0; i < load.zones.count; i++) {
        all.merge({to_ogre(load.zones.items[i].min), to_ogre(load.zones.items[i].max)});
    }
    // A cube is faster than the world's own flat box.
    const Vector3 size = all.getSize();
    all.setMaximum(all.getMinimum() + std::max({size.x, size.y, size.z}));
    const int depth = 8;
    manager.setOption("Size", &all);
    manager.setOption("Depth", &depth);
}

// A workload of one zone has no need of it.
void add_zones(pcz::Zones &zones, const workload &load) {
    std::vector<pcz_zone> made;
    for (uint32_t i = 0; load.portals.count > 0 && i < load.zones.count; i++) {
        const workload_zone &zone = load.zones.items[i];
        made.push_back(zones.createZone(zone.octree ? "octree" : "default", std::to_string(i)));
        zones.setZoneBounds(made.back(), {to_ogre(zone.min), to_ogre(zone.max)});
    }
    for (uint32_t i = 0; i < load.portals.count; i++) {
        const workload_portal &portal = load.portals.items[i];
        std::vector<Vector3> corners(4);
        std::transform(portal.corners, portal.corners + 4, corners.begin(), to_ogre);
        zones.createPortal("", made[portal.from], made[portal.to], corners);
    }
}

Slot build(const String &type, const workload &load, Answer &answer) {
    Root &root = Root::getSingleton();
    if (type == "pczsm") {
        auto *manager = static_cast<PCZSceneManager *>(root.createSceneManager("PCZSceneManager"));
        OgreScene scene(*manager, load, answer);
        scene.build(8, 0, 0);
        return {manager, {scene.nodes.begin(), scene.nodes.end()}, scene.cameras, scene.zones};
    }
    Slot slot{root.createSceneManager(type == "octree" ? "OctreeSceneManager" : type)};
    if (pcz::Zones *zones = pcz::Zones::of(slot.manager)) {
        add_zones(*zones, load);
    } else {
        fit_octree(*slot.manager, load);
    }
    SceneNode *top = slot.manager->getRootSceneNode();
    for (uint32_t id = 0; id < load.objects.count; id++) {
        const workload_object &object = load.objects.items[id];
        slot.nodes.push_back(top->createChildSceneNode(to_ogre(object.center)));
        slot.nodes.back()->attachObject(new Item(id, to_ogre(object.half), answer));
    }
    for (uint32_t i = 0; i < load.cameras.count; i++) {
        const workload_camera &lens = load.cameras.items[i];
        slot.cameras.push_back(make_camera(*slot.manager, lens, i));
        top->createChildSceneNode(to_ogre(lens.eye), orientation_of(lens))
            ->attachObject(slot.cameras.back());
    }
    return slot;
}

// The part from `min` to `max` of a box's face.
void add_rectangle(ManualObject &shape, const Vector3 &min, const Vector3 &max, size_t axis,
                   Real facing) {
    const size_t u = (axis + (facing > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    const auto first = static_cast<uint32>(shape.getCurrentVertexCount());
    for (int i = 0; i < 4; i++) {
        Vector3 corner = min, normal(0);
        corner[u] = i == 1 || i == 2 ? max[u] : min[u];
        corner[v] = i >= 2 ? max[v] : min[v];
        normal[axis] = facing;
        shape.position(corner);
        shape.normal(normal);
    }
    shape.quad(first, first + 1, first + 2, first + 3);
}

// A room faces inwards, and has at most one opening in each wall.
MeshPtr make_box(const String &name, const AxisAlignedBox &box, bool is_room,
                 const std::vector<AxisAlignedBox> &openings) {
    ManualObject shape(name);
    shape.begin("BaseWhite");
    for (size_t face = 0; face < 6; face++) {
        const size_t axis = face % 3;
        const Real facing = (face < 3) == is_room ? 1 : -1;
        Vector3 min = box.getMinimum(), max = box.getMaximum();
        (face < 3 ? max : min)[axis] = (face < 3 ? min : max)[axis];
        const auto hole = std::find_if(openings.begin(), openings.end(), [&](auto &opening) {
            return AxisAlignedBox(min, max).contains(opening);
        });
        if (hole == openings.end()) {
            add_rectangle(shape, min, max, axis, facing);
            continue;
        }
        for (const size_t along : {(axis + 1) % 3, (axis + 2) % 3}) {
            Vector3 before = max, after = min;
            before[along] = hole->getMinimum()[along];
            after[along] = hole->getMaximum()[along];
            add_rectangle(shape, min, before, axis, facing);
            add_rectangle(shape, after, max, axis, facing);
            min[along] = before[along];
            max[along] = after[along];
        }
    }
    shape.end();
    return shape.convertToMesh(name);
}

// Puts an entity in the place of each item, and gives each room its walls.
void dress(Slot &slot, const workload &load) {
    const MeshPtr cube = make_box("cube", {-1, -1, -1, 1, 1, 1}, false, {});
    for (uint32_t id = 0; id < load.objects.count; id++) {
        slot.nodes[id]->detachAllObjects();
        slot.nodes[id]->attachObject(slot.manager->createEntity(cube));
        slot.nodes[id]->setScale(to_ogre(load.objects.items[id].half));
    }
    for (uint32_t i = 0; i < load.zones.count; i++) {
        const AxisAlignedBox room(to_ogre(load.zones.items[i].min),
                                  to_ogre(load.zones.items[i].max));
        const Vector3 center = room.getCenter();
        std::vector<AxisAlignedBox> openings;
        for (const workload_portal *p = load.portals.items;
             p < load.portals.items + load.portals.count; p++) {
            if (p->from == i || p->to == i) {
                openings.emplace_back().merge(to_ogre(p->corners[0]) - center);
                openings.back().merge(to_ogre(p->corners[2]) - center);
            }
        }
        SceneNode *node = slot.manager->getRootSceneNode()->createChildSceneNode(center);
        node->attachObject(slot.manager->createEntity(
            make_box("room" + std::to_string(i), {-room.getHalfSize(), room.getHalfSize()}, true,
                     openings)));
        if (!slot.pczsm_zones.empty()) {
            node->_update(true, true);
            static_cast<PCZSceneManager *>(slot.manager)
                ->addPCZSceneNode(static_cast<PCZSceneNode *>(node), slot.pczsm_zones[i]);
            static_cast<PCZSceneNode *>(node)->allowToVisit(false);
        }
    }
    slot.manager->setAmbientLight(ColourValue(0.3F, 0.3F, 0.3F));
    Light *sun = slot.manager->createLight("sun");
    sun->setType(Light::LT_DIRECTIONAL);
    slot.cameras.front()->getParentSceneNode()->attachObject(sun);
}

// Each view is a frame in which the movers move. The phase is "cull", and it finds batches.
void draw_frames(Slot &slot, const workload &whole, RenderWindow &window, const Options &options) {
    workload load = whole;
    load.cameras.count = std::min(load.cameras.count, DRAWN_VIEWS);
    dress(slot, load);
    Viewport *viewport = window.addViewport(slot.cameras.front());
    Answer batches(load);
    uint32_t frame = 0;
    const auto draw = [&](uint32_t camera) {
        frame++;
        for (const workload_mover *m = load.movers.items; m < load.movers.items + load.movers.count;
             m++) {
            slot.nodes[m->object]->setPosition(to_ogre(workload_mover_at(&load, m, frame)));
        }
        viewport->setCamera(slot.cameras[camera]);
        Root::getSingleton().renderOneFrame(0);
        batches.clear();
        for (size_t i = 0; i < window.getStatistics().batchCount; i++) {
            batches.add(0);
        }
    };
    draw(0);
    if (!options.at("--picture").empty()) {
        Root::getSingleton().loadPlugin(OGRE_PLUGIN_DIR "/Codec_STBI");
        window.writeContentsToFile(options.at("--picture"));
    }
    Replay(load, ("ogre-" + options.at("--manager")).c_str()).cull(draw, batches, "");
}

void run_queries(Replay &replay, const workload &load, SceneManager &manager, Answer &answer) {
    Reporter reporter;
    const auto run = [&](auto *query) {
        answer.clear();
        query->execute(&reporter);
        return answer.count();
    };
    RaySceneQuery *rays = manager.createRayQuery(Ray());
    replay.queries("ray_all", load.rays, [&](const workload_query &ray) {
        rays->setRay(Ray(to_ogre(ray.point), to_ogre(ray.vector)));
        return run(rays);
    });
    SphereSceneQuery *spheres = manager.createSphereQuery(Sphere());
    replay.queries("sphere", load.spheres, [&](const workload_query &sphere) {
        spheres->setSphere(Sphere(to_ogre(sphere.point), sphere.vector.x));
        return run(spheres);
    });
    AxisAlignedBoxSceneQuery *boxes = manager.createAABBQuery(AxisAlignedBox());
    replay.queries("box", load.boxes, [&](const workload_query &box) {
        boxes->setBox({to_ogre(box.point - box.vector), to_ogre(box.point + box.vector)});
        return run(boxes);
    });
}

void drive(const workload &load, const Options &options) {
    require_flat_motion(load);
    const String &type = options.at("--manager");
    const bool turns = options.at("--turn") != "0";
    RenderWindow *window = start_ogre(options.at("--draw") != "0");
    if (load.cameras.count == 0 || (type == "pczsm" && !window)) {
        throw std::runtime_error("it needs a camera, and runs pczsm only with --draw 1");
    }
    Answer answer(load);
    Slot slot = build(type, load, answer);
    for (uint32_t id = 0; turns && id < load.objects.count; id++) {
        slot.nodes[id]->setOrientation(yaw_of(id, 0));
    }
    if (window) {
        draw_frames(slot, load, *window, options);
        return;
    }
    slot.manager->_updateSceneGraph(slot.cameras.front());
    const String name = "ogre-" + type;
    Replay replay(load, name.c_str());
    uint32_t frame = 0;
    replay.update(
        [&](const vec3s *positions) {
            frame++;
            for (uint32_t i = 0; i < load.movers.count; i++) {
                const uint32_t id = load.movers.items[i].object;
                slot.nodes[id]->setPosition(to_ogre(positions[i]));
                if (turns) {
                    slot.nodes[id]->setOrientation(yaw_of(id, frame));
                }
            }
            slot.manager->_updateSceneGraph(slot.cameras.front());
        },
        [&](uint32_t object) { return load.objects.items[object].zone; });
    replay.cull(
        [&](uint32_t camera) {
            answer.clear();
            slot.manager->_findVisibleObjects(slot.cameras[camera], nullptr, false);
        },
        answer, options.at("--dump"));
    run_queries(replay, load, *slot.manager, answer);
}

} // namespace

int main(int argc, char **argv) {
    return peer_main(
        argc, argv,
        {{"--manager", "pcz"}, {"--turn", "0"}, {"--draw", "0"}, {"--dump", ""}, {"--picture", ""}},
        drive);
}
