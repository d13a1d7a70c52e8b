// What a camera sees, and Ogre's five queries.
#ifndef PCZ_OGRE_SEARCH_H
#define PCZ_OGRE_SEARCH_H

#include "blockers.h"

#include <OgreSceneManager.h>

namespace pcz {

class Culler {
  public:
    Culler(Ogre::SceneManager &owner, World &source)
        : manager(owner), world(source), blockers(source) {
    }

    // Fills the render queue. False if pcz cannot make a view of the camera's matrices.
    bool cull(Ogre::Camera *camera, Ogre::VisibleObjectsBoundsInfo *bounds, bool only_casters);

    bool uses_portals = true;
    bool uses_occlusion = false;
    pcz_zone sky_zone{};
    bool is_sky_hidden = false; // in the last cull

  private:
    struct Scratch {
        Owned<pcz_view, pcz_view_destroy> view;
        std::vector<uint64_t> is_seen;   // a bit for each slot
        std::vector<uint32_t> in_answer; // for each slot
        std::vector<pcz_object> objects;

        void sort(const pcz_visible &visible);
    };

    void choose_starts(const Ogre::Camera &camera, pcz_view_desc &desc);
    void draw_boxes(const Ogre::MovableObject &object, bool of_all);

    Ogre::SceneManager &manager;
    World &world;
    Blockers blockers;
    Scratch spare;
    std::vector<pcz_zone> starts;
    uint32_t cull_count = 0;
    bool has_warned = false;
};

// These go through walls, as those of Ogre's own managers do.
Ogre::AxisAlignedBoxSceneQuery *new_box_query(Ogre::SceneManager *manager, World &world);
Ogre::SphereSceneQuery *new_sphere_query(Ogre::SceneManager *manager, World &world);
Ogre::PlaneBoundedVolumeListSceneQuery *new_volume_query(Ogre::SceneManager *manager, World &world);
Ogre::RaySceneQuery *new_ray_query(Ogre::SceneManager *manager, World &world);
Ogre::IntersectionSceneQuery *new_pair_query(Ogre::SceneManager *manager, World &world);

} // namespace pcz

#endif
