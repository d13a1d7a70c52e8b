// The pcz world behind one scene manager. Ogre keeps the hierarchy, so each object is a root node
// here, at the centre of its world box.
#ifndef PCZ_OGRE_WORLD_H
#define PCZ_OGRE_WORLD_H

#include "base.h"

namespace pcz {

// An object's id is its address, with these in the low bits.
enum : uint64_t {
    ID_ENTITY = 1,   // it may have objects on its bones
    ID_AS_GIVEN = 2, // its flags say where it is seen from, so World adds none
    ID_TAGS = 3
};

inline Ogre::MovableObject *object_of(uint64_t id) {
    return reinterpret_cast<Ogre::MovableObject *>(id & ~ID_TAGS); // NOLINT(*-no-int-to-ptr)
}

struct Placement {
    pcz_vec3 position;
    pcz_box bounds;
};

class World {
  public:
    // `callback` is told of each object that a new zone or volume reaches.
    explicit World(void (*callback)(Ogre::MovableObject *));

    pcz_world *get() const {
        return world.get();
    }
    pcz_registry *get_registry() const {
        return registry.get();
    }
    void check(pcz_status status) const;

    // Begins again. No object may be left.
    void clear();

    // A null `home` is found by volume. A null box makes a node that is followed but never found.
    pcz_node add(uint64_t id, const Ogre::AxisAlignedBox &box, const Ogre::Vector3 &origin,
                 pcz_zone home, uint32_t flags);
    void move(pcz_node node, const Ogre::AxisAlignedBox &box, const Ogre::Vector3 &origin);
    void set_flags(pcz_node node, uint64_t id, uint32_t flags);
    void set_home(pcz_node node, pcz_zone home);
    void remove(pcz_node node);

    // Call it when a zone has been made or given a volume.
    void note_zone(pcz_zone zone);

    // A level's shut door opens for good once what stands in it has moved or gone.
    void note_door(pcz_portal door);
    void open_doors_within(const Ogre::AxisAlignedBox &box);

    // Does nothing unless there has been an edit.
    void update() {
        if (is_stale) {
            carry_out_edits();
        }
    }
    pcz_world *edit() {
        is_stale = true;
        return get();
    }

    // A listener may destroy objects while an answer is gone through. `since` is the count of
    // removals when the answer was made.
    bool is_gone(pcz_node node, uint64_t since) const;
    uint64_t removals = 0;

    // Boxes grow by this too, from when they are next placed.
    double skin = 0;

    // Of the default zone, and of any that names none.
    Ogre::String zone_type = "octree";

    // Cameras and other frustums are not indexed, since they are large and hardly ever drawn.
    std::vector<Ogre::MovableObject *> frustums;

  private:
    struct Move {
        pcz_node node;
        Placement to;
    };

    void carry_out_edits();
    void send_moves();
    void take_in(pcz_zone zone);
    void review(pcz_node node);

    void (*on_new_zone)(Ogre::MovableObject *);
    Owned<pcz_registry, pcz_registry_destroy> registry;
    Owned<pcz_world, pcz_world_destroy> world;
    Owned<pcz_query, pcz_query_destroy> query;
    bool is_stale = true;
    bool has_zones = false;

    std::vector<Move> moves;
    std::vector<pcz_zone> new_zones;
    std::vector<std::pair<pcz_node, pcz_zone>> new_homes;
    std::vector<pcz_node> unreviewed;
    std::vector<pcz_portal> doors;
};

} // namespace pcz

#endif
