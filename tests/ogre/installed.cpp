// A program that has the installed plugin in its plugins.cfg.
#include <pcz/ogre.h>

#include <OgreRoot.h>
#include <iostream>

int main() {
    Ogre::Root root("plugins.cfg", "", "");
    pcz::Zones *zones = pcz::Zones::of(root.createSceneManager("pcz"));
    zones->setZoneBounds(zones->createZone("bsp", "hall"), {0, 0, 0, 8, 3, 8});
    const bool found = zones->findZoneForPoint({1, 1, 1}).bits == zones->getZoneByName("hall").bits;
    std::cout << (found ? "in the hall\n" : "lost\n");
}
