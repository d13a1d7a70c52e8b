// pcz finds the candidates, and Ogre's own tests of their world boxes decide.
#include "search.h"

#include <OgreEntity.h>
#include <algorithm>

namespace pcz {
namespace {

using Object = Ogre::MovableObject;

pcz_overlap_desc overlap_of(pcz_overlap_kind kind) {
    pcz_overlap_desc desc{};
    desc.kind = kind;
    desc.spread = PCZ_SPREAD_EVERYWHERE;
    return desc;
}

pcz_overlap_desc overlap_of(const Ogre::AxisAlignedBox &box) {
    pcz_overlap_desc desc = overlap_of(PCZ_OVERLAP_BOX);
    desc.half_size = {PCZ_ENDLESS, PCZ_ENDLESS, PCZ_ENDLESS};
    if (box.isFinite()) {
        const pcz_vec3 min = to_pcz(box.getMinimum());
        const pcz_vec3 max = to_pcz(box.getMaximum());
        desc.center = {(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2};
        desc.half_size = {(max.x - min.x) / 2, (max.y - min.y) / 2, (max.z - min.z) / 2};
    }
    return desc;
}

class Search {
  public:
    Search(const Ogre::SceneQuery &owner, World &source) : masks(owner), world(source) {
        pcz_query *new_query = nullptr;
        check(pcz_query_create(nullptr, &new_query));
        query.reset(new_query);
    }

    // Calls `visit` for each candidate that the masks allow, until it returns false.
    template <class Desc, class Visit> bool each(const Desc &desc, Visit visit) {
        world.update();
        const pcz_hits *found = nullptr;
        // Ogre has answers for shapes that pcz refuses, such as a ray with no direction.
        if (run(desc, &found) != PCZ_OK) {
            check(run(overlap_of(Ogre::AxisAlignedBox::BOX_INFINITE), &found));
        }
        mask = masks.getQueryMask();
        type_mask = masks.getQueryTypeMask();
        const uint64_t removals = world.removals;
        for (uint32_t i = 0; i < std::min(found->count, AHEAD); i++) {
            prefetch(found->hits[i]);
        }
        for (uint32_t i = 0; i < found->count; i++) {
            const pcz_hit &hit = found->hits[i];
            if (i + AHEAD < found->count) {
                prefetch(found->hits[i + AHEAD]);
            }
            if (world.removals != removals && world.is_gone(hit.node, removals)) {
                continue;
            }
            // Bones come first, since the listener may destroy the entity.
            Object *object = object_of(hit.id);
            if (hit.id && (((hit.id & ID_ENTITY) && !each_on_bones(*object, visit)) ||
                           (is_wanted(*object) && !visit(object)))) {
                return false;
            }
        }
        return true;
    }

  private:
    static constexpr uint32_t AHEAD = 8;

    static void prefetch(const pcz_hit &hit) {
        for (size_t offset = 0; offset < 192; offset += 64) {
            __builtin_prefetch(reinterpret_cast<const char *>(object_of(hit.id)) + offset);
        }
    }

    pcz_status run(const pcz_overlap_desc &desc, const pcz_hits **out) {
        return pcz_query_overlap(query.get(), world.get(), &desc, out);
    }

    pcz_status run(const pcz_ray_desc &desc, const pcz_hits **out) {
        return pcz_query_ray(query.get(), world.get(), &desc, out);
    }

    bool is_wanted(const Object &object) const {
        return (object.getQueryFlags() & mask) && (object.getTypeFlags() & type_mask);
    }

    // An entity's box holds theirs.
    template <class Visit> bool each_on_bones(const Object &entity, Visit &visit) const {
        const auto children = static_cast<const Ogre::Entity &>(entity).getAttachedObjects();
        return std::all_of(children.begin(), children.end(), [&](Object *child) {
            return (!dynamic_cast<Ogre::Entity *>(child) || each_on_bones(*child, visit)) &&
                   (!is_wanted(*child) || visit(child));
        });
    }

    const Ogre::SceneQuery &masks;
    World &world;
    Owned<pcz_query, pcz_query_destroy> query;
    uint32_t mask = 0, type_mask = 0;
};

template <class Base> struct Query : Base {
    Query(Ogre::SceneManager *manager, World &world) : Base(manager), search(*this, world) {
    }
    Search search;
};

struct BoxQuery final : Query<Ogre::DefaultAxisAlignedBoxSceneQuery> {
    using Query::Query;
    void execute(Ogre::SceneQueryListener *listener) override {
        if (!mAABB.isNull()) {
            search.each(overlap_of(mAABB), [&](Object *object) {
                return !mAABB.intersects(object->getWorldBoundingBox()) ||
                       listener->queryResult(object);
            });
        }
    }
};

struct SphereQuery final : Query<Ogre::DefaultSphereSceneQuery> {
    using Query::Query;
    void execute(Ogre::SceneQueryListener *listener) override {
        pcz_overlap_desc desc = overlap_of(PCZ_OVERLAP_SPHERE);
        desc.center = to_pcz(mSphere.getCenter());
        desc.radius = mSphere.getRadius() * (1 + 1e-6);
        search.each(desc, [&](Object *object) {
            return !mSphere.intersects(object->getWorldBoundingBox()) ||
                   listener->queryResult(object);
        });
    }
};

struct VolumeQuery final : Query<Ogre::DefaultPlaneBoundedVolumeListSceneQuery> {
    using Query::Query;
    void execute(Ogre::SceneQueryListener *listener) override {
        for (auto volume = mVolumes.begin(); volume != mVolumes.end(); ++volume) {
            const Ogre::Real sign = volume->outside == Ogre::Plane::POSITIVE_SIDE ? -1 : 1;
            pcz_plane planes[PCZ_MAX_QUERY_PLANES];
            pcz_overlap_desc desc = overlap_of(PCZ_OVERLAP_PLANES);
            desc.planes = planes;
            for (const Ogre::Plane &plane : volume->planes) {
                if (desc.plane_count < PCZ_MAX_QUERY_PLANES) {
                    planes[desc.plane_count++] = {to_pcz(plane.normal * sign), plane.d * sign};
                }
            }
            // Each object is reported once, for the first volume that it meets.
            const auto visit = [&](Object *object) {
                const auto meets = [&](auto &v) {
                    return v.intersects(object->getWorldBoundingBox());
                };
                return std::find_if(mVolumes.begin(), volume + 1, meets) != volume ||
                       listener->queryResult(object);
            };
            if (!search.each(desc, visit)) {
                return;
            }
        }
    }
};

struct RayQuery final : Query<Ogre::DefaultRaySceneQuery> {
    using Query::Query;
    void execute(Ogre::RaySceneQueryListener *listener) override {
        pcz_ray_desc desc{};
        desc.origin = to_pcz(mRay.getOrigin());
        desc.direction = to_pcz(mRay.getDirection());
        desc.mode = PCZ_RAY_ALL;
        desc.spread = PCZ_SPREAD_EVERYWHERE;
        search.each(desc, [&](Object *object) {
            const auto hit = mRay.intersects(object->getWorldBoundingBox());
            return !hit.first || listener->queryResult(object, hit.second);
        });
    }
};

// pcz_query_pairs would leave out pairs that a wall parts, and objects on bones.
struct PairQuery final : Query<Ogre::DefaultIntersectionSceneQuery> {
    PairQuery(Ogre::SceneManager *manager, World &world)
        : Query(manager, world), nearby(*this, world) {
    }
    void execute(Ogre::IntersectionSceneQueryListener *listener) override {
        search.each(overlap_of(Ogre::AxisAlignedBox::BOX_INFINITE), [&](Object *first) {
            const Ogre::AxisAlignedBox box = first->getWorldBoundingBox();
            return box.isNull() || nearby.each(overlap_of(box), [&](Object *second) {
                return !std::less<>()(first, second) ||
                       !box.intersects(second->getWorldBoundingBox()) ||
                       listener->queryResult(first, second);
            });
        });
    }
    Search nearby;
};

} // namespace

Ogre::AxisAlignedBoxSceneQuery *new_box_query(Ogre::SceneManager *manager, World &world) {
    return new BoxQuery(manager, world);
}

Ogre::SphereSceneQuery *new_sphere_query(Ogre::SceneManager *manager, World &world) {
    return new SphereQuery(manager, world);
}

Ogre::PlaneBoundedVolumeListSceneQuery *new_volume_query(Ogre::SceneManager *manager,
                                                         World &world) {
    return new VolumeQuery(manager, world);
}

Ogre::RaySceneQuery *new_ray_query(Ogre::SceneManager *manager, World &world) {
    return new RayQuery(manager, world);
}

Ogre::IntersectionSceneQuery *new_pair_query(Ogre::SceneManager *manager, World &world) {
    return new PairQuery(manager, world);
}

} // namespace pcz
