// Zones, portals and options that a program gives the scene manager.
#include "headless.h"

namespace {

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

} // namespace

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): it then fails
    const CMUnitTest tests[] = {
        cmocka_unit_test(test_rooms_and_a_door),
        cmocka_unit_test(test_a_wall_inside_a_loose_volume_is_seen_from_outdoors),
        cmocka_unit_test(test_a_building_on_a_node),
        cmocka_unit_test(test_a_camera_is_followed_through_zones_with_no_volume),
        cmocka_unit_test(test_options),
        cmocka_unit_test(test_errors),
    };
    return run_headless(tests, argc, argv);
}
