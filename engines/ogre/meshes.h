// A level's meshes, materials and images as Ogre's resources.
#ifndef PCZ_OGRE_MESHES_H
#define PCZ_OGRE_MESHES_H

#include "base.h"

#include <pcz/geometry.h>
#include <pcz/mesh.h>

#include <map>

namespace pcz {

// It takes them out of Ogre's managers again when it goes.
class Meshes {
  public:
    // `prefix` starts the name of each resource.
    explicit Meshes(Ogre::String prefix) : name_prefix(std::move(prefix)) {
    }
    Meshes(const Meshes &) = delete;
    ~Meshes();

    // Made once for each mesh.
    Ogre::MeshPtr of(const pcz_mesh &mesh);
    Ogre::MeshPtr of(const pcz_world *world, const pcz_chunk &chunk);

  private:
    // A material of a zone's own surface, in the form that a mesh's has.
    struct Ground {
        pcz_material material;
        pcz_image image;
    };

    Ogre::MeshPtr make(const pcz_surface *surfaces, uint32_t count);
    const pcz_material *ground_of(const pcz_geometry_material &own);
    Ogre::MaterialPtr material_of(const pcz_material &material, bool has_colors);
    Ogre::TexturePtr texture_of(const pcz_image &image);
    Ogre::String next_name() const;

    Ogre::String name_prefix;
    std::vector<Ogre::ResourcePtr> resources;
    std::map<uint64_t, Ogre::MeshPtr> meshes;
    std::map<const void *, Ogre::TexturePtr> textures; // by their files' bytes
    std::map<const pcz_geometry_material *, Ground> grounds;
    std::map<std::pair<const pcz_material *, bool>, Ogre::MaterialPtr> materials;
};

} // namespace pcz

#endif
