// For the tests that have no render system: starting Ogre, and asking what a camera sees.
#ifndef TESTS_OGRE_HEADLESS_H
#define TESTS_OGRE_HEADLESS_H

#include "stage.h"

#include <OgreDefaultHardwareBufferManager.h>
#include <OgreMeshManager.h>

#include <numeric>

using Names = std::multiset<String>;

inline Logs *logs;

// Ogre asks a listener about each object that a cull gives it.
struct Sightings final : MovableObject::Listener {
    bool objectRendering(const MovableObject *object, const Camera * /*camera*/) override {
        names.insert(object->getName());
        return false;
    }
    Names names;
};
inline Sightings sightings;

inline Names seen_by(Camera *camera) {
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

inline bool sees(Camera *camera, const MovableObject *object) {
    return seen_by(camera).count(object->getName()) == 1;
}

inline void assert_same(const Names &names, const Names &expected) {
    const auto text_of = [](const Names &all) {
        return std::accumulate(all.begin(), all.end(), String(),
                               [](const String &text, auto &name) { return text + name + ", "; });
    };
    assert_string_equal(text_of(names).c_str(), text_of(expected).c_str());
}

inline Entity *add_crate(SceneManager *scene, const Vector3 &at) {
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

template <size_t Count> int run_headless(const CMUnitTest (&tests)[Count], int argc, char **argv) {
    Logs own_logs;
    logs = &own_logs;
    std::unique_ptr<DefaultHardwareBufferManager> buffers; // outlasts the meshes
    Root root("", "", "");
    buffers = std::make_unique<DefaultHardwareBufferManager>();
    MaterialManager::getSingleton().initialise();
    root.loadPlugin(PCZ_PLUGIN);
    make_meshes();

    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    add_walls(root.createSceneManager("pcz")); // left for Ogre's shutdown to destroy
    return failures;
}

#endif
