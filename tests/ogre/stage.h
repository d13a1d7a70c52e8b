// What all the test programs use: Ogre with the plugin, a few meshes, and a house of three rooms.
#ifndef TESTS_OGRE_STAGE_H
#define TESTS_OGRE_STAGE_H

#include <pcz/ogre.h>

#include <OgreCamera.h>
#include <OgreEntity.h>
#include <OgreLogManager.h>
#include <OgreManualObject.h>
#include <OgreMaterialManager.h>
#include <OgreMesh.h>
#include <OgreRoot.h>
#include <OgreSkeletonInstance.h>
#include <OgreSkeletonManager.h>
#include <OgreSubMesh.h>
#include <OgreTagPoint.h>

#include <csetjmp>
#include <cstdarg>
#include <utility>
extern "C" {
#include <cmocka.h>
}

using namespace Ogre;

// From -0.5 to 0.5.
inline MeshPtr make_cube(const String &name) {
    ManualObject shape(name);
    shape.begin("BaseWhite");
    for (uint32 face = 0; face < 6; face++) {
        Vector3 normal(0), across(0);
        normal[face % 3] = face < 3 ? 1 : -1;
        across[(face + 1) % 3] = 1;
        for (const auto &[u, v] : {std::pair<Real, Real>{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
            shape.position((normal + across * u + normal.crossProduct(across) * v) / 2);
            shape.normal(normal);
            shape.textureCoord(u, v);
        }
        shape.quad(4 * face, 4 * face + 1, 4 * face + 2, 4 * face + 3);
    }
    shape.end();
    MeshPtr mesh = shape.convertToMesh(name);
    mesh->_setBounds(shape.getBoundingBox(), false);
    return mesh;
}

// "cube", and "puppet", which is a cube with the bones "body" and "hand".
inline void make_meshes() {
    make_cube("cube");
    const SkeletonPtr skeleton =
        SkeletonManager::getSingleton().create("puppet", RGN_DEFAULT, true);
    skeleton->createBone("body")->addChild(skeleton->createBone("hand"));
    skeleton->setBindingPose();
    skeleton->load();
    const MeshPtr puppet = make_cube("puppet");
    puppet->_notifySkeleton(const_cast<SkeletonPtr &>(skeleton));
    for (uint32 vertex = 0; vertex < 24; vertex++) {
        puppet->getSubMesh(0)->addBoneAssignment({vertex, 0, 1});
    }
    puppet->getSubMesh(0)->_compileBoneAssignments();
}

inline SceneNode *add_node(SceneManager *scene, const Vector3 &position) {
    return scene->getRootSceneNode()->createChildSceneNode(position);
}

inline Entity *add_box(SceneManager *scene, const Vector3 &min, const Vector3 &max,
                       const String &material = "BaseWhite") {
    Entity *box = scene->createEntity("cube");
    box->setMaterialName(material);
    SceneNode *node = add_node(scene, min.midPoint(max));
    node->setScale(max - min);
    node->attachObject(box);
    return box;
}

inline Camera *add_camera(SceneManager *scene, const String &name) {
    Camera *camera = scene->createCamera(name);
    camera->setNearClipDistance(0.1F);
    camera->setFarClipDistance(200);
    camera->setFOVy(Degree(70));
    add_node(scene, Vector3::ZERO)->attachObject(camera);
    camera->getParentSceneNode()->setFixedYawAxis(true);
    return camera;
}

inline void aim(Camera *camera, const Vector3 &eye, const Vector3 &target) {
    camera->getParentSceneNode()->setPosition(eye);
    camera->getParentSceneNode()->lookAt(target, Node::TS_WORLD);
}

// The rooms "a", "b" and "c" stand in a row along X, each 8 by 4 by 8 with its walls, from x = 0.
// Opening i is at x = 8 * i: the front door, two inner doors, and a window.
constexpr Real OPENING_Z[] = {0, -2, 2, 0};
constexpr Real WALL = 0.25F;

inline std::vector<Vector3> opening(int i) {
    const Real x = 8.0F * Real(i), z = OPENING_Z[i];
    return {{x, WALL, z - 1}, {x, WALL, z + 1}, {x, 3, z + 1}, {x, 3, z - 1}}; // from lower X
}

inline void add_walls(SceneManager *scene) {
    for (int room = 0; room < 3; room++) {
        const Real low = 8.0F * Real(room), high = low + 8, top = 4 - WALL, side = 4 - WALL;
        add_box(scene, {low, 0, -4}, {high, WALL, 4});
        add_box(scene, {low, top, -4}, {high, 4, 4});
        add_box(scene, {low, WALL, -4}, {high, top, -side});
        add_box(scene, {low, WALL, side}, {high, top, 4});
        for (const int end : {0, 1}) {
            const Real x = end ? high - WALL : low, z = OPENING_Z[room + end];
            add_box(scene, {x, WALL, -side}, {x + WALL, top, z - 1});
            add_box(scene, {x, WALL, z + 1}, {x + WALL, top, side});
            add_box(scene, {x, 3, z - 1}, {x + WALL, top, z + 1});
        }
    }
}

// Does nothing for another scene manager.
inline void add_rooms(SceneManager *scene) {
    pcz::Zones *zones = pcz::Zones::of(scene);
    if (!zones) {
        return;
    }
    pcz_zone before = zones->getDefaultZone();
    for (int i = 0; i < 4; i++) {
        pcz_zone room = zones->getDefaultZone();
        if (i < 3) {
            room = zones->createZone("ZoneType_Default", String(1, char('a' + i)));
            zones->setZoneBounds(room, {8.0F * Real(i), 0, -4, 8.0F * Real(i + 1), 4, 4});
        }
        zones->createPortal("opening" + std::to_string(i), before, room, opening(i));
        before = room;
    }
}

// Keeps Ogre's log off the terminal, and its warnings for the tests.
struct Logs final : LogListener {
    Logs() {
        manager.createLog("", true, false, true)->addListener(this);
    }
    void messageLogged(const String &message, LogMessageLevel level, bool /*debug*/,
                       const String & /*log*/, bool & /*skip*/) override {
        if (level > LML_NORMAL && message.rfind("pcz: ", 0) == 0) {
            complaints += message + "\n";
        }
    }
    LogManager manager;
    String complaints;
};

// A scene manager for the length of a test.
struct Scene {
    explicit Scene(const String &type) : manager(Root::getSingleton().createSceneManager(type)) {
    }
    Scene(const Scene &) = delete;
    ~Scene() {
        Root::getSingleton().destroySceneManager(manager);
    }
    SceneManager *operator->() const {
        return manager;
    }
    operator SceneManager *() const {
        return manager;
    }
    SceneManager *manager;
};

#endif
