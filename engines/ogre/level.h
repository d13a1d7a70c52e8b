// World geometry. A file is read into a world of its own and copied from there, because Ogre's
// nodes cannot be carried by zones or moved by teleporters as the file's are.
#ifndef PCZ_OGRE_LEVEL_H
#define PCZ_OGRE_LEVEL_H

#include "meshes.h"
#include "node.h"

#include <pcz/level.h>
#include <pcz/ogre.h>

#include <set>

namespace pcz {

struct LevelFile {
    // Changes nothing in `scene`. A null `bytes` reads the path.
    LevelFile(const World &scene, const Ogre::String &path, const Ogre::String *bytes,
              bool with_entities, const char *zone_type);

    Owned<pcz_world, pcz_world_destroy> world;
    Owned<pcz_level, pcz_level_destroy> level;
    Ogre::String node_prefix; // keeps clear of the names of a program that has its own objects
};

// What a file became in the scene.
class Level {
  public:
    Level(Ogre::SceneManager &owner, Zones &owner_zones, World &scene);

    // Throws if the file has a name that the scene has, unless `old` gave it that.
    void check_names(const LevelFile &file, const Level *old) const;
    void build(const LevelFile &file);

    // Destroys what the program has left of it.
    void remove();

    Ogre::ViewPoint viewpoint{Ogre::Vector3::ZERO, Ogre::Quaternion::IDENTITY};

  private:
    Node *add_node(const Ogre::String &name, Ogre::SceneNode *parent);
    void add_entity(Node *node, const Ogre::MeshPtr &mesh);
    void add_nodes(const LevelFile &file);
    void add_zone(const LevelFile &file, pcz_zone source);
    void add_ground(const LevelFile &file, pcz_zone source, const pcz_box &bounds);
    void add_portal(const LevelFile &file, pcz_portal source);
    void settle(const LevelFile &file, pcz_node source);
    Node *node_of(const LevelFile &file, pcz_node source, pcz_zone zone) const;

    Ogre::SceneManager &manager;
    Zones &zones;
    World &world;
    Meshes meshes;
    std::vector<std::pair<Ogre::String, Node *>> nodes; // a file's node has its place here as id
    std::vector<std::pair<Ogre::String, Ogre::Entity *>> entities;
    std::map<uint64_t, pcz_zone> zone_copies;
    std::vector<pcz_portal> portals;
    std::set<Ogre::String> names;
};

} // namespace pcz

#endif
