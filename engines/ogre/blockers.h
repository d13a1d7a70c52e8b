// Occlusion: still, opaque entities hide what is behind them.
//
// A pcz node here does not turn, so each blocker is an entity's triangles as they now lie. Whatever
// hides anything is in the view's answer, so only those entities need checking for changes.
#ifndef PCZ_OGRE_BLOCKERS_H
#define PCZ_OGRE_BLOCKERS_H

#include "world.h"

#include <OgreEntity.h>

namespace pcz {

class Blockers {
  public:
    explicit Blockers(World &source) : world(source) {
    }

    // Gives blockers to the large entities of an answer that have not moved since they were last
    // seen. False if it took one away, so that the answer may lack something.
    bool review(const pcz_visible &visible, const Ogre::Vector3 &eye);

  private:
    struct Sighting {
        pcz_node node{};
        const Ogre::Mesh *mesh = nullptr;
        size_t mesh_state = 0;
        Ogre::Affine3 pose = Ogre::Affine3::ZERO;
        Ogre::AxisAlignedBox box;
        uint64_t opaque_parts = 0;
        bool has_blocker = false;
    };

    void give_blocker(const Ogre::Entity &entity, Sighting &seen);

    World &world;
    std::vector<Sighting> sightings; // for each slot
};

} // namespace pcz

#endif
