// Loading levels, and getting their memory back.
#include "headless.h"

#include <dlfcn.h>
#include <fstream>
#include <malloc.h>

namespace {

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
    const CMUnitTest tests[] = {
        cmocka_unit_test(test_the_town),
        cmocka_unit_test(test_a_level_from_a_resource_group_with_no_entities),
        cmocka_unit_test(test_a_levels_door_opens_when_its_leaf_moves),
        cmocka_unit_test(test_a_room_is_added_round_a_levels_entity),
        cmocka_unit_test(test_nothing_leaks),
    };
    return run_headless(tests, argc, argv);
}
