// Zones and portals for Ogre's scene manager "pcz". There is nothing to link: every call goes to
// the plugin. A failure throws an Ogre::Exception. docs/ogre.md is the guide.
#ifndef PCZ_OGRE_H
#define PCZ_OGRE_H

#include <pcz/portal.h>
#include <pcz/zone.h>

#include <OgreSceneManager.h>
#include <vector>

namespace pcz {

// The scene manager owns it. Handles go stale when the scene is cleared.
class Zones {
  public:
    // Null if the scene manager is of another type.
    static Zones *of(Ogre::SceneManager *manager) {
        Zones *zones = nullptr;
        return manager->getOption("pcz::Zones/1", &zones) ? zones : nullptr;
    }

    // Zones

    // With a `node`, the volume is in its coordinates and moves with it. The descriptor names no
    // pcz node and no carrier.
    virtual pcz_zone createZone(const pcz_zone_desc &desc, Ogre::SceneNode *node = nullptr) = 0;

    // A zone with no volume yet. The type may be "ZoneType_Default" or "ZoneType_Octree" too.
    pcz_zone createZone(const Ogre::String &type, const Ogre::String &name) {
        pcz_zone_desc desc{};
        desc.type = type.c_str();
        desc.name = name.c_str();
        return createZone(desc);
    }

    // What was in it goes to the zone round it.
    virtual void destroyZone(pcz_zone zone) = 0;

    // The handle is null if there is none.
    virtual pcz_zone getZoneByName(const Ogre::String &name) const = 0;
    virtual pcz_zone getDefaultZone() const = 0;
    virtual pcz_zone findZoneForPoint(const Ogre::Vector3 &point) = 0;

    // Gives a zone a box for its volume, in the coordinates of `node` or else the world's. The zone
    // takes in what stands there.
    virtual void setZoneBounds(pcz_zone zone, const Ogre::AxisAlignedBox &box,
                               Ogre::SceneNode *node = nullptr) = 0;

    // The same, with the box that the node's own objects have now. They are anchored to the zone.
    virtual void setEnclosureNode(pcz_zone zone, Ogre::SceneNode *node) = 0;

    // Ogre's two sky queues are then drawn only while that zone is in view. A null zone ends this.
    virtual void setSkyZone(pcz_zone zone) = 0;

    // Portals

    // With a `node`, the shape is in its coordinates, moves with it, and is destroyed with it. The
    // descriptor names no pcz node. Mirrors and outer portals are refused.
    virtual pcz_portal createPortal(const pcz_portal_desc &desc,
                                    Ogre::SceneNode *node = nullptr) = 0;

    // Both sides of a convex opening. The corners run anticlockwise as seen from `zone`. A null
    // `target` makes one side, for connectPortalsToTargetZonesByLocation.
    pcz_portal createPortal(const Ogre::String &name, pcz_zone zone, pcz_zone target,
                            const std::vector<Ogre::Vector3> &corners,
                            Ogre::SceneNode *node = nullptr) {
        return createPolygon(name, zone, target, 0, corners, node);
    }

    // A convex polygon that hides what is wholly behind it.
    pcz_portal createAntiPortal(const Ogre::String &name, pcz_zone zone,
                                const std::vector<Ogre::Vector3> &corners,
                                Ogre::SceneNode *node = nullptr) {
        return createPolygon(name, zone, {}, PCZ_PORTAL_ANTI, corners, node);
    }

    // Destroys both sides, or an anti-portal.
    virtual void destroyPortal(pcz_portal portal) = 0;

    // The handle is null if there is none.
    virtual pcz_portal getPortalByName(const Ogre::String &name) const = 0;

    // Joins the lone sides that lie face to face, and returns those left over.
    virtual std::vector<pcz_portal> connectPortalsToTargetZonesByLocation() = 0;

    // Opens or shuts a door, from both sides, or switches an anti-portal on or off.
    virtual void setPortalEnabled(pcz_portal portal, bool enabled) = 0;
    virtual bool getPortalEnabled(pcz_portal portal) const = 0;

    // Nodes. These apply to a node's own objects, and not to its children's.

    // Needed only where volumes cannot tell. From there on, portals decide as the node moves.
    virtual void setNodeHomeZone(Ogre::SceneNode *node, pcz_zone zone) = 0;
    virtual pcz_zone getHomeZone(Ogre::SceneNode *node) = 0;

    // Keeps the node in that zone wherever it goes. A null zone frees it.
    virtual void anchorToHomeZone(Ogre::SceneNode *node, pcz_zone zone) = 0;

    // If false, it is seen only in its home, even where its box reaches into another zone.
    virtual void allowToVisit(Ogre::SceneNode *node, bool allowed) = 0;

    // The C API, for a program that links libpcz

    // Brought up to date, for queries that stop at walls, paths and sound. Valid until the scene is
    // cleared.
    virtual const pcz_world *getWorld() = 0;

    // The object behind an id in one of its answers.
    virtual Ogre::MovableObject *getObject(uint64_t id) const = 0;

  protected:
    ~Zones() = default;

  private:
    pcz_portal createPolygon(const Ogre::String &name, pcz_zone zone, pcz_zone target,
                             uint32_t flags, const std::vector<Ogre::Vector3> &corners,
                             Ogre::SceneNode *node) {
        std::vector<pcz_vec3> points;
        points.reserve(corners.size());
        for (const Ogre::Vector3 &corner : corners) {
            points.push_back({corner.x, corner.y, corner.z});
        }
        pcz_portal_desc desc{};
        desc.name = name.empty() ? nullptr : name.c_str();
        desc.zone = zone;
        desc.target = target;
        desc.flags = flags;
        desc.shape.corners = points.data();
        desc.shape.corner_count = static_cast<uint32_t>(points.size());
        return createPortal(desc, node);
    }
};

} // namespace pcz

#endif
