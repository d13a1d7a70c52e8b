// A scene node that keeps a pcz node for each of its objects.
#ifndef PCZ_OGRE_NODE_H
#define PCZ_OGRE_NODE_H

#include "world.h"

#include <OgreSceneNode.h>

namespace pcz {

class Node final : public Ogre::SceneNode {
  public:
    Node(Ogre::SceneManager *creator, World &owner, const Ogre::String &name);
    ~Node() override;

    void attachObject(Ogre::MovableObject *object) override;
    Ogre::MovableObject *detachObject(unsigned short index) override;
    Ogre::MovableObject *detachObject(const Ogre::String &name) override;
    void detachObject(Ogre::MovableObject *object) override;
    void detachAllObjects() override;
    void needUpdate(bool force_parent = false) override;
    void _update(bool with_children, bool parent_changed) override;
    void _updateBounds() override;

    // A pcz node with this one's world pose, for portals and volumes to ride on.
    pcz_node pivot();

    // As of the world's last update. Null if it has no objects and was given none.
    pcz_zone home() const;
    pcz_zone home_of(const Ogre::MovableObject *object) const;
    void set_home(pcz_zone zone);
    void set_flag(uint32_t flag, bool on);

    // Its object keeps a level's own home and flags until its box changes.
    void settle(pcz_zone zone, uint32_t flags);
    // It then finds its zones as any other object does.
    void unsettle();
    void forget_zones();

    Node *own_parent() const {
        return parent;
    }
    uint32_t last_drawn = 0; // the cull that last gave it to the debug drawer

  private:
    struct Tracked {
        uint64_t id = 0;
        pcz_node node{}; // null while it has no box, or is outside the scene graph
    };

    // Few nodes have any of this.
    struct Zoning {
        pcz_node pivot{};
        pcz_zone home{}; // for objects that are yet to be placed
        uint32_t flags = 0;
        uint32_t settled_flags = 0; // zero unless it is settled
        bool is_in_place = false;   // it is where its level put it
        Ogre::AxisAlignedBox first_box;
    };

    static constexpr uint32_t UNLISTED = UINT32_MAX;

    void setParent(Ogre::Node *new_parent) override;
    void updateFromParentImpl() const override;
    void leave_parent();
    void release_subtree();
    void release(Tracked &tracked);
    void untrack(const Ogre::MovableObject *object);
    void place_objects();
    void place(Tracked &tracked, const Ogre::AxisAlignedBox &box);
    void update_poses(bool with_children, bool parent_changed);
    void fit_box();
    void follow_zoning(const Ogre::AxisAlignedBox &box);
    void pose_pivot();
    void leave_place();
    void send_flags();
    uint32_t flags() const;
    uint64_t tagged_id(const Tracked &tracked) const;
    Zoning &zoned();

    template <class Self, class Visit> static void each_tracked(Self &self, Visit visit) {
        if (self.first.id) {
            visit(self.first);
            for (auto &tracked : self.others) {
                visit(tracked);
            }
        }
    }

    uint32_t place_in_parent = UNLISTED; // in its `changed_children`
    bool has_changed = true;             // Ogre clears its own flags after its listeners have run
    Node *parent = nullptr; // null too if the parent is of another kind, as an overlay's
    World &world;
    Tracked first; // kept here to save most nodes a cache miss
    std::unique_ptr<Zoning> zoning;
    std::vector<Tracked> others;
    std::vector<Node *> changed_children; // in place of Ogre's std::set; null where one has left
};

} // namespace pcz

#endif
