// The scene manager with no render system: edits and queries against the default manager's, zones,
// levels, errors and leaks.
#include "stage.h"

#include <OgreDefaultHardwareBufferManager.h>
#include <OgreMeshManager.h>

#include <dlfcn.h>
#include <fstream>
#include <malloc.h>
#include <numeric>
#include <random>

namespace {

using Names = std::multiset<String>;

Logs *logs;

// Ogre asks a listener about each object that a cull gives it.
struct Sightings final : MovableObject::Listener {
    bool objectRendering(const MovableObject *object, const Camera * /*camera*/) override {
        names.insert(object->getName());
        return false;
    }
    Names names;
} sightings;

Names seen_by(Camera *camera) {
    SceneManager *scene = camera->getSceneManager();
    for (const auto &[name, object] : scene->getMovableObjects("Entity")) {
        object->setListener(&sightings);
    }
    sightings.names.clear();
    scene->_updateSceneGraph(camera);
    scene->_findVisibleObjects(camera, nullptr, false);
    // What is on a bone follows its entity only when that is drawn.
    for (const auto &[name, object] : scene->getMovableObjects("Entity")) {
        if (object->isParentTagPoint()) {
            object->getParentNode()->_update(true, true);
            object->getWorldBoundingBox(true);
        }
    }
    return sightings.names;
}

bool sees(Camera *camera, const MovableObject *object) {
    return seen_by(camera).count(object->getName()) == 1;
}

void assert_same(const Names &names, const Names &expected) {
    const auto text_of = [](const Names &all) {
        return std::accumulate(all.begin(), all.end(), String(),
                               [](const String &text, auto &name) { return text + name + ", "; });
    };
    assert_string_equal(text_of(names).c_str(), text_of(expected).c_str());
}

Entity *add_crate(SceneManager *scene, const Vector3 &at) {
    return add_box(scene, at - 0.25F, at + 0.25F);
}

template <class Call> void assert_throws(Call call, const char *words) {
    String message;
    try {
        call();
    } catch (const Exception &error) {
        message = error.getDescription();
    }
    if (message.find(words) == String::npos || logs->complaints.find(words) == String::npos) {
        fail_msg("expected '%s' in the exception and the log, but got '%s'", words,
                 message.c_str());
    }
    logs->complaints.clear();
}

// Random scenes

struct Dice {
    std::mt19937 engine;
    size_t below(size_t limit) {
        return engine() % limit;
    }
    Real between(Real low, Real high) {
        return low + (high - low) * Real(below(100003)) / 100003;
    }
    Vector3 within(Real reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    Vector3 near_house() {
        return Vector3(12, 2, 0) + within(1) * Vector3(16, 3, 6);
    }
};

// The same seed makes the same edits to any scene.
struct Editor {
    SceneManager *scene;
    Dice dice;
    std::vector<SceneNode *> nodes{};
    std::vector<Entity *> entities{};
    int made = 0;

    void add() {
        const bool is_child = !nodes.empty() && dice.below(3) == 0;
        SceneNode *node =
            is_child ? nodes[dice.below(nodes.size())]->createChildSceneNode(dice.within(2))
                     : add_node(scene, dice.near_house());
        nodes.push_back(node);
        for (size_t i = dice.below(3); i > 0; i--) {
            const bool is_puppet = dice.below(8) == 0;
            entities.push_back(
                scene->createEntity(std::to_string(made++), is_puppet ? "puppet" : "cube"));
            entities.back()->setQueryFlags(1U << dice.below(3));
            node->attachObject(entities.back());
            if (is_puppet) {
                Entity *held = scene->createEntity(std::to_string(made++), "cube");
                entities.back()->attachObjectToBone("hand", held, Quaternion::IDENTITY,
                                                    dice.within(3));
            }
        }
    }

    void adopt(SceneNode *node, SceneNode *parent) {
        for (const Node *above = parent; above; above = above->getParent()) {
            parent = above == node ? nullptr : parent;
        }
        if (node->getParent()) {
            node->getParent()->removeChild(node);
        }
        if (parent) {
            parent->addChild(node);
        }
    }

    void edit() {
        const size_t index = dice.below(nodes.size());
        SceneNode *node = nodes[index];
        SceneNode *other = nodes[dice.below(nodes.size())];
        Entity *&entity = entities[dice.below(entities.size())];
        switch (dice.below(16)) {
        case 0:
            return adopt(node, other);
        case 1:
            return adopt(node, dice.below(4) ? scene->getRootSceneNode() : nullptr);
        case 2:
            scene->destroySceneNode(node);
            nodes.erase(nodes.begin() + long(index));
            return add();
        case 3:
            scene->destroyEntity(entity);
            entity = entities.back();
            entities.pop_back();
            return add();
        case 4:
            entity->detachFromParent();
            return node->attachObject(entity);
        case 5:
            if (node->numAttachedObjects() > 0) {
                dice.below(2) ? node->detachObject(static_cast<unsigned short>(0))
                              : node->detachObject(node->getAttachedObject(0)->getName());
            }
            return;
        case 6:
            return dice.below(2) ? node->detachAllObjects() : node->removeAllChildren();
        case 7:
            return node->setScale(Vector3(dice.below(6) ? dice.between(-2, 2) : 0));
        case 8:
            return node->rotate(dice.within(1).normalisedCopy(), Radian(1));
        case 9:
            node->translate(dice.within(1));
            return node->_update(true, false);
        case 10:
            return node->setPosition(node->getParent() == scene->getRootSceneNode()
                                         ? dice.near_house()
                                         : dice.within(2));
        default:
            return node->translate(dice.within(1));
        }
    }
};

Names names_of(SceneManager *scene, RegionSceneQuery *query) {
    Names names;
    for (const MovableObject *object : query->execute().movables) {
        names.insert(object->getName());
    }
    scene->destroyQuery(query);
    return names;
}

// The answers to one query of each kind but the sphere, and the scene's bounds.
std::vector<Names> answers_of(SceneManager *scene, Dice dice) {
    const Vector3 at = dice.near_house();
    const uint32 mask = 1 + uint32(dice.below(7));
    PlaneBoundedVolumeList volumes(2);
    volumes[1].outside = Plane::POSITIVE_SIDE;
    for (int i = 0; i < 6; i++) {
        volumes[i % 2].planes.emplace_back(dice.within(1).normalisedCopy(), at + dice.within(2));
    }
    std::vector<Names> answers = {
        names_of(scene, scene->createAABBQuery({at - 3, at + 3}, mask)),
        names_of(scene, scene->createAABBQuery(AxisAlignedBox::BOX_INFINITE, mask)),
        names_of(scene, scene->createPlaneBoundedVolumeQuery(volumes, mask)),
        {},
        {}};
    RaySceneQuery *ray = scene->createRayQuery({at, dice.within(1) * Vector3(5, 0.2F, 1)}, mask);
    for (const RaySceneQueryResultEntry &hit : ray->execute()) {
        answers[3].insert(hit.movable->getName() + " at " + std::to_string(hit.distance));
    }
    scene->destroyQuery(ray);
    IntersectionSceneQuery *pairs = scene->createIntersectionQuery(mask);
    for (const auto &[a, b] : pairs->execute().movables2movables) {
        answers[4].insert(std::min(a->getName(), b->getName()) + " and " +
                          std::max(a->getName(), b->getName()));
    }
    scene->destroyQuery(pairs);
    return answers;
}

// The default manager tests bounding spheres. We test boxes, as Ogre's other managers do.
void check_sphere(SceneManager *scene, const Sphere &sphere) {
    Names expected;
    for (const auto &[name, object] : scene->getMovableObjects("Entity")) {
        if (object->isInScene() && sphere.intersects(object->getWorldBoundingBox())) {
            expected.insert(name);
        }
    }
    assert_true(names_of(scene, scene->createSphereQuery(sphere)) == expected);
}

// Whether a line from the eye reaches a point through no wall but at an opening.
bool is_in_sight(const Vector3 &eye, const Vector3 &point) {
    const Ray line(eye, point - eye);
    const auto room_at = [&](Real t) {
        const Vector3 p = line.getPoint(t);
        return AxisAlignedBox(0, 0, -4, 24, 4, 4).contains(p) ? std::min(int(p.x / 8), 2) : -1;
    };
    for (int step = 0; step < 500; step++) {
        const Real t = Real(step) / 500;
        const Vector3 p = line.getPoint(t);
        const int i = std::clamp(int(std::lround(p.x / 8)), 0, 3);
        const bool is_in_opening = std::abs(p.x - 8.0F * Real(i)) < 0.1F && p.y > 0.4F &&
                                   p.y < 2.9F && std::abs(p.z - OPENING_Z[i]) < 0.9F;
        if (room_at(t) != room_at(t + 1.0F / 500) && !is_in_opening) {
            return false;
        }
    }
    return true;
}

void test_random_edits(void **) {
    size_t found[5] = {}, in_sight = 0, ours = 0, theirs = 0;
    for (uint32 seed = 1; seed <= 6; seed++) {
        const Scene plain("DefaultSceneManager"), zoned("pcz");
        Editor editors[] = {{plain, {std::mt19937(seed)}}, {zoned, {std::mt19937(seed)}}};
        Camera *cameras[] = {add_camera(plain, "eye"), add_camera(zoned, "eye")};
        Dice dice{std::mt19937(seed + 100)};
        for (int frame = 0; frame < 40; frame++) {
            const Vector3 eye = dice.near_house(), target = dice.near_house();
            for (int i = 0; i < 2; i++) {
                for (int k = 0; k < (frame ? 12 : seed % 2 ? 150 : 50); k++) {
                    frame ? editors[i].edit() : editors[i].add();
                }
                aim(cameras[i], eye, target);
            }
            if (frame == int(seed) * 3 - 3) {
                add_rooms(zoned);
            }
            const Names all = seen_by(cameras[0]), seen = seen_by(cameras[1]);
            theirs += all.size();
            ours += seen.size();
            for (const String &name : all) {
                const Entity *entity = zoned->getEntity(name);
                const Vector3 center = entity->getWorldBoundingBox().getCenter();
                if (!entity->isParentTagPoint() && cameras[1]->isVisible(center) &&
                    is_in_sight(eye, center)) {
                    assert_int_equal(seen.count(name), 1);
                    in_sight++;
                }
            }
            for (const String &name : seen) {
                assert_true(zoned->getEntity(name)->isInScene());
            }
            const auto expected = answers_of(plain, dice), answers = answers_of(zoned, dice);
            for (size_t kind = 0; kind < 5; kind++) {
                assert_same(answers[kind], expected[kind]);
                found[kind] += answers[kind].size();
            }
            check_sphere(zoned, {dice.near_house(), dice.between(0, 6)});
            for (const auto &[name, object] : zoned->getMovableObjects("Entity")) {
                AxisAlignedBox whole = zoned->getRootSceneNode()->_getWorldAABB();
                whole.setExtents(whole.getMinimum() - 1e-3F, whole.getMaximum() + 1e-3F);
                assert_true(!object->isInScene() || object->isParentTagPoint() ||
                            whole.contains(object->getWorldBoundingBox()));
            }
        }
    }
    assert_in_range(*std::min_element(found, found + 5), 100, SIZE_MAX);
    assert_in_range(in_sight, 500, SIZE_MAX);
    assert_in_range(ours, 0, theirs * 3 / 4);
    assert_string_equal(logs->complaints.c_str(), "");
}

void test_odd_shapes_and_cameras(void **) {
    const Scene scene("pcz");
    Camera *camera = add_camera(scene, "eye");
    const Entity *near = add_crate(scene, {0, 0, -5});
    const Entity *far = add_box(scene, Vector3(1e20F), Vector3(2e20F));
    assert_true(sees(camera, near));
    RaySceneQuery *still = scene->createRayQuery({{0, 0, -5}, Vector3::ZERO});
    assert_int_equal(still->execute().size(), 1);
    scene->destroyQuery(still);
    assert_true(names_of(scene, scene->createAABBQuery({Vector3(1e19F), Vector3(3e20F)})) ==
                Names{far->getName()});
    assert_true(names_of(scene, scene->createAABBQuery({})).empty());

    camera->setCustomViewMatrix(true, Affine3::getScale(0, 1, 1));
    assert_true(sees(camera, near));
    assert_true(std::exchange(logs->complaints, "").find("'eye'") != String::npos);
}

void test_a_listener_destroys_what_is_yet_to_be_reported(void **) {
    struct Wrecker final : SceneQueryListener {
        bool queryResult(MovableObject *object) override {
            count++;
            object->_getManager()->destroyAllEntities();
            return true;
        }
        bool queryResult(SceneQuery::WorldFragment * /*fragment*/) override {
            return true;
        }
        int count = 0;
    } wrecker;
    const Scene scene("pcz");
    for (int i = 0; i < 40; i++) {
        add_crate(scene, Vector3(Real(i)));
    }
    scene->_updateSceneGraph(nullptr);
    RegionSceneQuery *all = scene->createAABBQuery(AxisAlignedBox::BOX_INFINITE);
    all->execute(&wrecker);
    scene->destroyQuery(all);
    assert_int_equal(wrecker.count, 1);
}

// As under an overlay.
void test_nodes_under_one_of_ogres_own(void **) {
    const Scene scene("pcz");
    SceneNode top(nullptr);
    SceneNode *child = scene->createSceneNode();
    SceneNode *grandchild = child->createChildSceneNode();
    grandchild->attachObject(scene->createEntity("cube"));
    top.addChild(child);
    for (const Real x : {1.0F, 2.0F}) {
        grandchild->setPosition(x, 0, 0);
        top._update(true, false);
        assert_true(top._getWorldAABB().getCenter() == Vector3(x, 0, 0));
    }
    assert_true(names_of(scene, scene->createAABBQuery(AxisAlignedBox::BOX_INFINITE)).empty());
}

// Zones

void test_rooms_and_a_door(void **) {
    const Scene scene("pcz");
    Camera *camera = add_camera(scene, "eye");
    aim(camera, {4, 1, 0}, {4, 1, -10});
    Entity *crate = add_crate(scene, {4, 1, -8});
    Entity *hidden = add_crate(scene, {0.5F, 1, -5});

    // docs/ogre.md shows this.
    pcz::Zones *zones = pcz::Zones::of(scene);
    const pcz_zone hall = zones->createZone("default", "hall");
    const pcz_zone kitchen = zones->createZone("octree", "kitchen");
    zones->setZoneBounds(hall, {0, 0, -4, 8, 3, 4});
    zones->setZoneBounds(kitchen, {0, 0, -12, 8, 3, -4});
    const pcz_portal door = zones->createPortal("door", hall, kitchen,
                                                {{3, 0, -4}, {5, 0, -4}, {5, 2, -4}, {3, 2, -4}});
    zones->setPortalEnabled(door, false);

    assert_false(sees(camera, crate) || zones->getPortalEnabled(door));
    zones->setPortalEnabled(zones->getPortalByName("door"), true);
    assert_true(sees(camera, crate) && !sees(camera, hidden));
    const bool off = false, on = true;
    assert_true(scene->setOption("UsePortals", &off) && sees(camera, hidden));
    assert_true(scene->setOption("UsePortals", &on) && !sees(camera, hidden));

    const pcz_portal screen =
        zones->createAntiPortal("", kitchen, {{3, 0, -6}, {5, 0, -6}, {5, 2, -6}, {3, 2, -6}});
    assert_false(sees(camera, crate));
    zones->destroyPortal(screen);
    assert_true(sees(camera, crate));

    SceneNode *node = crate->getParentSceneNode();
    assert_true(zones->getHomeZone(node).bits == kitchen.bits);
    node->setPosition(4, 1, -2);
    assert_true(zones->getHomeZone(node).bits == hall.bits);
    zones->anchorToHomeZone(node, hall);
    node->setPosition(0.5F, 1, -5);
    assert_true(zones->getHomeZone(node).bits == hall.bits && sees(camera, crate));

    hidden->getParentSceneNode()->setPosition(1, 1, -4.1F); // through the wall
    assert_true(sees(camera, hidden));
    zones->allowToVisit(hidden->getParentSceneNode(), false);
    assert_false(sees(camera, hidden));

    zones->destroyZone(kitchen);
    assert_false(zones->getZoneByName("kitchen").bits);
    assert_true(zones->findZoneForPoint({4, 1, -8}).bits == zones->getDefaultZone().bits);
}

void test_a_wall_inside_a_loose_volume_is_seen_from_outdoors(void **) {
    const Scene scene("pcz");
    pcz::Zones *zones = pcz::Zones::of(scene);
    zones->setZoneBounds(zones->createZone("default", "hut"), {-5, -1, -5, 5, 4, 5});
    const Entity *wall = add_box(scene, {-4, 0, 3.8F}, {4, 3, 4});
    const Entity *crate = add_crate(scene, {0, 1, 0});
    Camera *camera = add_camera(scene, "eye");
    aim(camera, {0, 1, 20}, {0, 1, 0});
    assert_true(sees(camera, wall) && !sees(camera, crate));
}

// As PCZSM's sample does: enclosures and halves of portals on nodes, joined by location.
void test_a_building_on_a_node(void **) {
    const Scene scene("pcz");
    pcz::Zones *zones = pcz::Zones::of(scene);
    SceneNode *building = add_node(scene, {0, 0, -10});
    SceneNode *shell = building->createChildSceneNode();
    shell->setScale(Vector3(4));
    shell->attachObject(scene->createEntity("cube"));
    const pcz_zone room = zones->createZone("ZoneType_Octree", "room");
    zones->setEnclosureNode(room, shell);
    std::vector<Vector3> corners = {{-1, -1, 2}, {1, -1, 2}, {1, 1, 2}, {-1, 1, 2}};
    zones->createPortal("in", zones->getDefaultZone(), {}, corners, building);
    std::reverse(corners.begin(), corners.end());
    zones->createPortal("out", room, {}, corners, building);
    const pcz_portal lone = zones->createPortal("lone", room, {}, opening(3));
    const std::vector<pcz_portal> left = zones->connectPortalsToTargetZonesByLocation();
    assert_true(left.size() == 1 && left[0].bits == lone.bits);

    Entity *crate = scene->createEntity("cube");
    building->createChildSceneNode()->attachObject(crate);
    Camera *camera = add_camera(scene, "eye");
    assert_true(sees(camera, crate));
    building->translate(3, 0, -5);
    building->yaw(Degree(180));
    assert_true(!sees(camera, crate) && sees(camera, shell->getAttachedObject(0)));
    assert_true(zones->getHomeZone(crate->getParentSceneNode()).bits == room.bits);
    building->yaw(Degree(180));
    assert_true(sees(camera, crate));
    scene->destroySceneNode(building);
    assert_false(zones->getPortalByName("in").bits);
}

void test_a_camera_is_followed_through_zones_with_no_volume(void **) {
    const Scene scene("pcz");
    pcz::Zones *zones = pcz::Zones::of(scene);
    const pcz_zone a = zones->createZone("default", "a"), b = zones->createZone("default", "b");
    zones->createPortal("door", a, b, opening(1));
    SceneNode *node = add_node(scene, {12, 1, 6});
    zones->setNodeHomeZone(node, b);
    node->attachObject(scene->createEntity("crate", "cube"));
    Camera *camera = add_camera(scene, "eye");
    aim(camera, {6, 1, -2}, {12, 1, 6});
    zones->setNodeHomeZone(camera->getParentSceneNode(), a);
    assert_true(seen_by(camera).empty());
    aim(camera, {10, 1, -2}, {12, 1, 6});
    assert_true(seen_by(camera) == Names{"crate"});
}

void test_options(void **) {
    const Scene scene("pcz");
    add_rooms(scene);
    const Entity *crate = add_crate(scene, {12, 1, -2});
    Camera *camera = add_camera(scene, "eye");
    aim(camera, {4, 1, -2}, {12, 1, -2});
    const auto type_of = [&](const String &key) {
        String type;
        return scene->getOption(key, &type) ? type : "none";
    };
    assert_true(type_of("ZoneType") == "octree" && type_of("ZoneType/b") == "default");
    StringVector types, keys;
    assert_true(scene->getOptionValues("ZoneType", types) && types.size() >= 3);
    for (const String type : {"bsp", "default", "octree"}) {
        assert_true(std::count(types.begin(), types.end(), type) == 1);
        assert_true(scene->setOption("ZoneType", &type) && sees(camera, crate));
        assert_true(type_of("ZoneType/b") == type);
    }
    const String bsp = "bsp", unknown = "hexagons";
    assert_true(scene->setOption("ZoneType/b", &bsp));
    assert_throws([&] { scene->setOption("ZoneType", &unknown); }, "hexagons");
    assert_true(type_of("ZoneType/a") == "octree" && type_of("ZoneType/b") == "bsp");
    assert_false(scene->setOption("ZoneType/cellar", &bsp) || scene->setOption("Size", &bsp));
    assert_true(scene->getOptionKeys(keys));
    for (const String &key : keys) {
        assert_true(scene->hasOption(key));
    }
}

void test_errors(void **) {
    const Scene scene("pcz"), plain("DefaultSceneManager");
    assert_null(pcz::Zones::of(plain));
    add_rooms(scene);
    pcz::Zones *zones = pcz::Zones::of(scene);
    const pcz_zone a = zones->getZoneByName("a");
    assert_throws([&] { zones->createZone("default", "a"); }, "has that name");
    assert_throws([&] { zones->createZone("hexagons", "d"); }, "hexagons");
    assert_throws([&] { zones->createPortal("slit", a, {}, {{0, 0, 0}, {1, 0, 0}}); }, "corners");
    assert_throws([&] { zones->setZoneBounds(a, {}); }, "null or infinite");
    assert_throws([&] { zones->destroyZone(zones->getDefaultZone()); }, "default");
    assert_throws([&] { zones->getHomeZone(add_node(plain, Vector3::ZERO)); }, "another scene");
    scene->clearScene();
    assert_throws([&] { zones->setNodeHomeZone(add_node(scene, Vector3::ZERO), a); }, "handle");
}

// Levels

size_t count_of(ResourceManager &resources) {
    size_t count = 0;
    for (auto each = resources.getResourceIterator(); each.hasMoreElements(); each.moveNext()) {
        count += each.peekNextValue()->getName().rfind("pcz/", 0) == 0;
    }
    return count;
}

DataStreamPtr stream_of(const String &name, String bytes) {
    auto stream = std::make_shared<MemoryDataStream>(name, bytes.size());
    std::copy(bytes.begin(), bytes.end(), stream->getPtr());
    return stream;
}

Camera *start_in(SceneManager *scene) {
    Camera *camera = add_camera(scene, "eye");
    camera->getParentSceneNode()->setPosition(scene->getSuggestedViewpoint().position);
    camera->getParentSceneNode()->setOrientation(scene->getSuggestedViewpoint().orientation);
    return camera;
}

void test_the_town(void **) {
    const Scene scene("pcz");
    scene->setWorldGeometry(TOWN);
    Camera *camera = start_in(scene);
    const Names seen = seen_by(camera);
    const size_t entity_count = scene->getMovableObjects("Entity").size();
    const bool off = false, on = true;
    scene->setOption("UsePortals", &off);
    assert_true(entity_count > 400);
    assert_in_range(seen.size(), 1, seen_by(camera).size() * 2 / 3);
    scene->setOption("UsePortals", &on);

    // A load that fails leaves the level as it was.
    DataStreamPtr broken = stream_of("broken.glb", "glTF, but no more");
    assert_throws([&] { scene->setWorldGeometry(broken); }, "broken.glb");
    assert_throws([&] { scene->setWorldGeometry("absent.glb"); }, "absent.glb");
    assert_true(seen_by(camera) == seen);

    // One that succeeds replaces it, though the program has destroyed a part.
    const size_t mesh_count = count_of(MeshManager::getSingleton());
    scene->destroyEntity(*seen.begin());
    scene->destroySceneNode(*seen.rbegin());
    std::ifstream file(TOWN, std::ios::binary);
    DataStreamPtr stream = stream_of("", {std::istreambuf_iterator<char>(file), {}});
    scene->setWorldGeometry(stream, "glb");
    assert_true(seen_by(camera) == seen);
    assert_int_equal(count_of(MeshManager::getSingleton()), mesh_count);

    // It can be moved as a whole.
    scene->getSceneNode("pcz/level")->translate(500, 20, 0);
    camera->getParentSceneNode()->translate(500, 20, 0);
    const Names moved = seen_by(camera);
    assert_true(std::includes(moved.begin(), moved.end(), seen.begin(), seen.end()));

    scene->clearScene();
    assert_int_equal(count_of(MeshManager::getSingleton()), 0);
    assert_int_equal(count_of(MaterialManager::getSingleton()), 0);
    scene->createSceneNode(*seen.begin());
    assert_throws([&] { scene->setWorldGeometry(TOWN); }, "and so has the scene");
    assert_true(scene->getMovableObjects("Entity").empty());
}

void test_a_level_from_a_resource_group_with_no_entities(void **) {
    auto &resources = ResourceGroupManager::getSingleton();
    String name, folder;
    StringUtil::splitFilename(TOWN, name, folder);
    resources.addResourceLocation(folder, "FileSystem", "levels");
    const Scene whole("pcz"), bare("pcz");
    whole->setWorldGeometry(name);
    const bool off = false;
    bare->setOption("WorldEntities", &off);
    bare->setWorldGeometry(name);
    resources.destroyResourceGroup("levels");
    assert_true(bare->getMovableObjects("Entity").empty());

    // The program's own copies are culled by the level's rooms.
    for (const auto &[own_name, object] : whole->getMovableObjects("Entity")) {
        const Node *source = object->getParentNode();
        SceneNode *node = bare->getRootSceneNode()->createChildSceneNode(
            own_name, source->_getDerivedPosition(), source->_getDerivedOrientation());
        node->setScale(source->_getDerivedScale());
        node->attachObject(bare->createEntity(own_name, static_cast<Entity *>(object)->getMesh()));
    }
    Camera *camera = start_in(whole), *own_camera = add_camera(bare, "eye");
    aim(own_camera, camera->getDerivedPosition(),
        camera->getDerivedPosition() + camera->getDerivedDirection());
    const Names least = seen_by(camera), seen = seen_by(own_camera);
    bare->setOption("UsePortals", &off);
    assert_true(least.size() <= seen.size() && seen.size() < seen_by(own_camera).size());
}

// The cottage has two rooms, a shut door, and a crate under a mirrored and stretched node.
void test_a_levels_door_opens_when_its_leaf_moves(void **) {
    const Scene scene("pcz");
    scene->setWorldGeometry(COTTAGE);
    Camera *camera = add_camera(scene, "eye");
    const Entity *crate = scene->getEntity("crate");
    assert_false(sees(camera, crate));
    assert_true(crate->getWorldBoundingBox().getCenter().positionEquals({-0.5F, 0, -8}));
    assert_true(crate->getWorldBoundingBox().getHalfSize().positionEquals({0.5F, 0.2F, 0.1F}));
    scene->getSceneNode("leaf")->translate(2, 0, 0);
    assert_true(sees(camera, crate));
}

void test_a_room_is_added_round_a_levels_entity(void **) {
    const Scene scene("pcz");
    scene->setWorldGeometry(COTTAGE);
    pcz::Zones *zones = pcz::Zones::of(scene);
    zones->setZoneBounds(zones->createZone("default", "closet"), {-2, -1, -9, 1, 1, -6});
    Camera *camera = add_camera(scene, "eye");
    aim(camera, {0, 0, -6.5F}, {0, 0, -9});
    assert_true(sees(camera, scene->getEntity("crate")));
    assert_true(zones->getHomeZone(scene->getSceneNode("crate")).bits ==
                zones->getZoneByName("closet").bits);
    assert_false(zones->getPortalEnabled(zones->getPortalByName("study-portal")));
}

// Lifetimes

void use_and_unload_the_plugin() {
    Root &root = Root::getSingleton();
    for (const char *name : {"first", "second"}) {
        SceneManager *scene = root.createSceneManager("pcz", name);
        Camera *camera = add_camera(scene, "eye");
        for (int i = 0; i < 2; i++) {
            scene->clearScene();
            scene->setWorldGeometry(COTTAGE);
            add_rooms(scene);
            pcz::Zones::of(scene)->createAntiPortal("", pcz::Zones::of(scene)->getDefaultZone(),
                                                    opening(0), scene->getRootSceneNode());
            assert_false(seen_by(camera).empty());
        }
    }
    root.unloadPlugin(PCZ_PLUGIN); // which destroys them
    assert_false(root.hasSceneManager("first"));
    assert_null(dlopen(PCZ_PLUGIN, RTLD_NOW | RTLD_NOLOAD));
    root.loadPlugin(PCZ_PLUGIN);
}

// The address sanitizer, whose heap this cannot see, has its own check.
void test_nothing_leaks(void **) {
    const auto heap_after = [](int rounds) {
        for (int i = 0; i < rounds; i++) {
            use_and_unload_the_plugin();
        }
        logs->complaints.clear();
        return mallinfo2().uordblks + mallinfo2().hblkhd;
    };
    const size_t before = heap_after(3);
    assert_in_range(heap_after(10), 0, before + 1024);
}

} // namespace

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): it then fails
    Logs own_logs;
    logs = &own_logs;
    std::unique_ptr<DefaultHardwareBufferManager> buffers; // outlasts the meshes
    Root root("", "", "");
    buffers = std::make_unique<DefaultHardwareBufferManager>();
    MaterialManager::getSingleton().initialise();
    root.loadPlugin(PCZ_PLUGIN);
    make_meshes();

    const CMUnitTest tests[] = {
        cmocka_unit_test(test_random_edits),
        cmocka_unit_test(test_odd_shapes_and_cameras),
        cmocka_unit_test(test_a_listener_destroys_what_is_yet_to_be_reported),
        cmocka_unit_test(test_nodes_under_one_of_ogres_own),
        cmocka_unit_test(test_rooms_and_a_door),
        cmocka_unit_test(test_a_wall_inside_a_loose_volume_is_seen_from_outdoors),
        cmocka_unit_test(test_a_building_on_a_node),
        cmocka_unit_test(test_a_camera_is_followed_through_zones_with_no_volume),
        cmocka_unit_test(test_options),
        cmocka_unit_test(test_errors),
        cmocka_unit_test(test_the_town),
        cmocka_unit_test(test_a_level_from_a_resource_group_with_no_entities),
        cmocka_unit_test(test_a_levels_door_opens_when_its_leaf_moves),
        cmocka_unit_test(test_a_room_is_added_round_a_levels_entity),
        cmocka_unit_test(test_nothing_leaks),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    add_walls(root.createSceneManager("pcz")); // left for Ogre's shutdown to destroy
    return failures;
}
