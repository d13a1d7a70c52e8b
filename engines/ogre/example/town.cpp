// Walks a level in Ogre. It includes no pcz header and links no pcz library.
#include <OgreApplicationContext.h>
#include <OgreCamera.h>
#include <OgreCameraMan.h>
#include <OgreOverlaySystem.h>
#include <OgreRenderWindow.h>
#include <OgreRoot.h>
#include <OgreViewport.h>

#include <iostream>

namespace {

class Town final : public OgreBites::ApplicationContext, public OgreBites::InputListener {
  public:
    Town() : OgreBites::ApplicationContext("pcz in Ogre") {
    }

    void open(const Ogre::String &level) {
        Ogre::SceneManager *scene = getRoot()->createSceneManager("pcz");
        scene->setWorldGeometry(level);

        Ogre::Camera *camera = scene->createCamera("eye");
        Ogre::SceneNode *head = scene->getRootSceneNode()->createChildSceneNode();
        head->attachObject(camera);
        head->setPosition(scene->getSuggestedViewpoint().position);
        head->setOrientation(scene->getSuggestedViewpoint().orientation);

        camera->setNearClipDistance(0.05F);
        camera->setAutoAspectRatio(true);
        getRenderWindow()->addViewport(camera)->setBackgroundColour(
            Ogre::ColourValue(0.55F, 0.7F, 0.9F));
        add_daylight(scene);

        walker = std::make_unique<OgreBites::CameraMan>(head);
        walker->setTopSpeed(4);
        addInputListener(walker.get());
        addInputListener(this);
    }

    void walk() {
        setWindowGrab(true);
        getRoot()->startRendering();
    }

    // Holds W down for a second, and saves what is then seen.
    void walk_and_save(const Ogre::String &path) {
        OgreBites::KeyboardEvent forward{};
        forward.keysym.sym = 'w';
        walker->keyPressed(forward);
        for (int frame = 0; frame < 5; frame++) {
            getRoot()->renderOneFrame(0.2F);
        }
        getRenderWindow()->update(false);
        getRenderWindow()->writeContentsToFile(path);
        std::cout << path << ": " << getRenderWindow()->getStatistics().batchCount << " batches\n";
    }

    bool keyPressed(const OgreBites::KeyboardEvent &key) override {
        if (key.keysym.sym == OgreBites::SDLK_ESCAPE) {
            getRoot()->queueEndRendering();
        }
        return false;
    }

  private:
    static void add_daylight(Ogre::SceneManager *scene) {
        scene->setAmbientLight(Ogre::ColourValue(0.55F, 0.55F, 0.6F));
        Ogre::Light *sun = scene->createLight();
        sun->setType(Ogre::Light::LT_DIRECTIONAL);
        sun->setDiffuseColour(0.6F, 0.55F, 0.45F);
        Ogre::SceneNode *node = scene->getRootSceneNode()->createChildSceneNode();
        node->attachObject(sun);
        node->setDirection(-1, -3, -2);
    }

    // These three stand in for ogre.cfg, its dialog and resources.cfg.
    void createRoot() override {
        mRoot = new Ogre::Root(PLUGINS_CFG, "", "");
        mOverlaySystem = new Ogre::OverlaySystem;
    }
    bool oneTimeConfig() override {
        Ogre::RenderSystem *system = mRoot->getAvailableRenderers().at(0);
        system->setConfigOption("Full Screen", "No");
        mRoot->setRenderSystem(system);
        return true;
    }
    void locateResources() override {
    }

    std::unique_ptr<OgreBites::CameraMan> walker;
};

} // namespace

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-') {
        std::cerr << "usage: ogre-town LEVEL [PICTURE.png]\n"
                     "W, A, S, D and the mouse move, and Escape quits.\n";
        return 2;
    }
    try {
        Ogre::LogManager logs;
        logs.createLog("", true, false, true);
        Town town;
        town.initApp();
        town.open(argv[1]);
        if (argc == 3) {
            town.walk_and_save(argv[2]);
        } else {
            town.walk();
        }
        town.closeApp();
    } catch (const std::exception &error) {
        std::cerr << "ogre-town: " << error.what() << '\n';
        return 1;
    }
}
