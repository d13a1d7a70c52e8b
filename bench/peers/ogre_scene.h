// A workload set up in Ogre's PCZSceneManager.
#ifndef PCZ_BENCH_OGRE_SCENE_H
#define PCZ_BENCH_OGRE_SCENE_H

#include "peer.h"

#include <Ogre.h>
#include <OgrePCZSceneManager.h>
#include <OgrePCZSceneNode.h>
#include <unordered_map>

inline Ogre::Vector3 to_ogre(vec3s v) {
    return {v.x, v.y, v.z};
}

// The least that a MovableObject can be: a box that reports its id in place of being drawn.
class Item final : public Ogre::MovableObject {
  public:
    Item(uint32_t item_id, const Ogre::Vector3 &half, Answer &into)
        : id(item_id), radius(half.length()), box(-half, half), answer(into) {
    }
    const Ogre::String &getMovableType() const override {
        static const Ogre::String type = "Item";
        return type;
    }
    const Ogre::AxisAlignedBox &getBoundingBox() const override {
        return box;
    }
    Ogre::Real getBoundingRadius() const override {
        return radius;
    }
    Ogre::uint32 getTypeFlags() const override {
        return Ogre::SceneManager::ENTITY_TYPE_MASK;
    }
    // Skips the work on distance and level of detail.
    void _notifyCurrentCamera(Ogre::Camera * /*camera*/) override {
    }
    bool isVisible() const override {
        return true;
    }
    void _updateRenderQueue(Ogre::RenderQueue * /*queue*/) override {
        report();
    }
    void visitRenderables(Ogre::Renderable::Visitor * /*visitor*/, bool /*debug*/) override {
    }
    void report() const {
        answer.add(id);
    }

  private:
    uint32_t id;
    Ogre::Real radius;
    Ogre::AxisAlignedBox box;
    Answer &answer;
};

struct Reporter final : Ogre::SceneQueryListener, Ogre::RaySceneQueryListener {
    bool queryResult(Ogre::MovableObject *object) override {
        static_cast<Item *>(object)->report();
        return true;
    }
    bool queryResult(Ogre::MovableObject *object, Ogre::Real /*distance*/) override {
        return queryResult(object);
    }
    bool queryResult(Ogre::SceneQuery::WorldFragment * /*fragment*/) override {
        return true;
    }
    bool queryResult(Ogre::SceneQuery::WorldFragment * /*fragment*/,
                     Ogre::Real /*distance*/) override {
        return true;
    }
};

Ogre::Camera *make_camera(Ogre::SceneManager &manager, const workload_camera &lens, size_t number);

inline Ogre::Quaternion orientation_of(const workload_camera &lens) {
    return {to_ogre(lens.right), to_ogre(lens.up), -to_ogre(lens.forward)};
}

class OgreScene {
  public:
    OgreScene(Ogre::PCZSceneManager &owner, const workload &source, Answer &into,
              bool turning = false)
        : nodes(source.objects.count), manager(owner), load(source), answer(into), turns(turning) {
    }

    void build(int octree_depth, uint32_t lights, uint32_t moving_lights);
    void move(const vec3s *positions);
    uint32_t home(uint32_t object) const;

    std::vector<Ogre::PCZSceneNode *> nodes;
    std::vector<Ogre::PCZone *> zones;
    std::vector<Ogre::Camera *> cameras;

  private:
    void add_zone(const workload_zone &zone, int octree_depth);
    Ogre::Portal *add_side(const workload_portal &portal, bool back);
    void turn(uint32_t id);
    void add_object(uint32_t id);
    void add_light(uint32_t index, uint32_t count, uint32_t moving);
    void add_camera(const workload_camera &lens);
    Ogre::PCZSceneNode *add_node(uint32_t parent, vec3s position);
    Ogre::PCZSceneNode *place(Ogre::MovableObject *object, uint32_t zone, uint32_t parent,
                              vec3s position);

    Ogre::PCZSceneManager &manager;
    const workload &load;
    Answer &answer;
    bool turns;
    uint32_t frame = 0;
    std::vector<Ogre::PCZSceneNode *> portal_nodes;
    std::unordered_map<const Ogre::PCZone *, uint32_t> zone_ids;
};

#endif
