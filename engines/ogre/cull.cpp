#include "node.h"
#include "search.h"

#include <OgreCamera.h>
#include <algorithm>

namespace pcz {
namespace {

// A volume may stop short of a mirror on its wall by this share of its diagonal.
constexpr Ogre::Real WALL_DEPTH = 0.05F;

pcz_matrices matrices_of(const Ogre::Frustum &frustum) {
    const Ogre::Matrix4 view(frustum.getViewMatrix());
    const Ogre::Matrix4 &projection = frustum.getProjectionMatrix();
    pcz_matrices matrices{};
    for (size_t i = 0; i < 16; i++) {
        matrices.view[i] = view[i % 4][i / 4];
        matrices.projection[i] = projection[i % 4][i / 4];
    }
    return matrices;
}

bool has_own_near_plane(const Ogre::Camera &camera) {
    const Ogre::Matrix4 &projection = camera.getProjectionMatrix();
    return camera.isCustomNearClipPlaneEnabled() || projection[2][0] != 0 || projection[2][1] != 0;
}

// A reflected eye is behind the mirror, and looks in through the backs of the walls.
bool is_stopped_by_walls(const Ogre::Camera &camera) {
    return !camera.getCullingFrustum() && camera.getPolygonMode() == Ogre::PM_SOLID &&
           (!camera.isReflected() || has_own_near_plane(camera));
}

bool cuts(const Ogre::Plane &plane, const pcz_box &bounds) {
    const Ogre::Vector3 min = to_ogre(bounds.min);
    const Ogre::Vector3 max = to_ogre(bounds.max);
    const Ogre::Real reach =
        plane.normal.absDotProduct(max - min) / 2 + WALL_DEPTH * min.distance(max);
    return !(std::abs(plane.getDistance(min.midPoint(max))) > reach); // NaN if it has no volume
}

// The reads of an object and then of its node would each wait for memory.
void prefetch_after(const pcz_object *object, const pcz_object *end) {
    if (end - object > 16) {
        const char *far = reinterpret_cast<const char *>(object_of(object[16].id));
        __builtin_prefetch(far);
        __builtin_prefetch(far + 64);
        const Ogre::Node *node = object_of(object[8].id)->getParentNode();
        __builtin_prefetch(reinterpret_cast<const char *>(node) + sizeof(Ogre::SceneNode));
    }
}

} // namespace

// The order of drawing decides between surfaces at one depth. The order of slots is the scene
// graph's, until nodes are used again, and does not change with the view.
void Culler::Scratch::sort(const pcz_visible &visible) {
    for (uint32_t i = 0; i < visible.object_count; i++) {
        const size_t slot = PCZ_SLOT(visible.objects[i].node);
        if (slot >= in_answer.size()) {
            is_seen.resize(slot / 64 + 1);
            in_answer.resize(64 * is_seen.size());
        }
        is_seen[slot / 64] |= uint64_t{1} << slot % 64;
        in_answer[slot] = i;
    }
    objects.clear();
    for (size_t word = 0; objects.size() < visible.object_count; word++) {
        for (uint64_t bits = std::exchange(is_seen[word], 0); bits; bits &= bits - 1) {
            objects.push_back(visible.objects[in_answer[64 * word + __builtin_ctzll(bits)]]);
        }
    }
}

void Culler::choose_starts(const Ogre::Camera &camera, pcz_view_desc &desc) {
    starts.clear();
    const auto *node = dynamic_cast<const Node *>(camera.getParentNode());
    const pcz_zone home =
        node && node->getCreator() == &manager ? node->home_of(&camera) : pcz_zone{};
    pcz_zone_desc zone;
    if (home.bits && home.bits != pcz_world_default_zone(world.get()).bits &&
        pcz_zone_get(world.get(), home, &zone) == PCZ_OK) {
        // A home with a volume is only one more start, since the eye need not be at its node.
        (zone.volume.kind == PCZ_VOLUME_NONE ? desc.camera.zone : starts.emplace_back()) = home;
    }
    if (has_own_near_plane(camera)) {
        const Ogre::Plane &plane = camera.getFrustumPlane(Ogre::FRUSTUM_PLANE_NEAR);
        for (const pcz_zone each : list(pcz_world_zones, world.get())) {
            pcz_box bounds;
            if (pcz_zone_bounds(world.get(), each, &bounds) == PCZ_OK && cuts(plane, bounds)) {
                starts.push_back(each);
            }
        }
        desc.flags |= PCZ_VIEW_NO_ANTI_PORTALS; // one may be nearer than that plane
    }
    desc.zones = starts.data();
    desc.zone_count = static_cast<uint32_t>(starts.size());
}

void Culler::draw_boxes(const Ogre::MovableObject &object, bool of_all) {
    for (auto *node = static_cast<Node *>(object.getParentNode()); node;
         node = node->own_parent()) {
        if ((of_all || node->getShowBoundingBox()) && node->last_drawn != cull_count) {
            node->last_drawn = cull_count;
            manager.getDebugDrawer()->drawSceneNode(node);
        }
    }
}

bool Culler::cull(Ogre::Camera *camera, Ogre::VisibleObjectsBoundsInfo *bounds, bool only_casters) {
    world.update();
    // An object may draw the scene again while it is queued, so each cull holds its own scratch.
    Scratch scratch = std::move(spare);
    auto &view = scratch.view;
    if (!view) {
        pcz_view *new_view = nullptr;
        check(pcz_view_create(nullptr, &new_view));
        view.reset(new_view);
    }
    const Ogre::Frustum *other = camera->getCullingFrustum();
    const pcz_matrices matrices = matrices_of(other ? *other : *camera);
    pcz_view_desc desc{};
    desc.camera.matrices = &matrices;
    // Ogre's light goes through any wall that casts no shadow, so casters are not culled by walls.
    if (uses_portals && !only_casters && is_stopped_by_walls(*camera)) {
        choose_starts(*camera, desc);
    } else {
        desc.flags = PCZ_VIEW_NO_PORTALS | PCZ_VIEW_NO_ANTI_PORTALS;
    }
    const bool occludes = uses_occlusion && !only_casters && is_stopped_by_walls(*camera);
    desc.flags |= occludes ? PCZ_VIEW_OCCLUSION : 0;
    is_sky_hidden = false;
    const pcz_visible *visible = nullptr;
    pcz_status status = pcz_view_cull(view.get(), world.get(), &desc, &visible);
    while (status == PCZ_OK && occludes &&
           !blockers.review(*visible, camera->getDerivedPosition())) {
        world.update();
        status = pcz_view_cull(view.get(), world.get(), &desc, &visible);
    }
    if (status != PCZ_OK) {
        if (!std::exchange(has_warned, true)) {
            log(PCZ_LOG_WARNING, "Ogre culls for the camera '" + camera->getName() +
                                     "' itself: " + pcz_view_error(view.get()));
        }
        return false;
    }

    Ogre::RenderQueue *queue = manager.getRenderQueue();
    const bool all_boxes = manager.getShowBoundingBoxes() || manager.getDisplaySceneNodes();
    const auto queue_up = [&](Ogre::MovableObject *object) {
        if (manager.getDebugDrawer()) {
            draw_boxes(*object, all_boxes);
        }
        queue->processVisibleObject(object, camera, only_casters, bounds);
    };
    cull_count++;
    const uint64_t removals = world.removals;
    scratch.sort(*visible);
    const pcz_object *end = scratch.objects.data() + scratch.objects.size();
    for (const pcz_object *object = scratch.objects.data(); object != end; object++) {
        if (world.removals == removals) {
            prefetch_after(object, end);
        } else if (world.is_gone(object->node, removals)) {
            continue;
        }
        queue_up(object_of(object->id));
    }
    for (size_t i = 0; i < world.frustums.size(); i++) {
        Ogre::MovableObject *frustum = world.frustums[i];
        if (frustum->getVisible() && camera->isVisible(frustum->getWorldBoundingBox())) {
            queue_up(frustum);
        }
    }
    is_sky_hidden = sky_zone.bits && !(desc.flags & PCZ_VIEW_NO_PORTALS) &&
                    std::none_of(visible->zones, visible->zones + visible->zone_count,
                                 [&](auto &seen) { return seen.zone.bits == sky_zone.bits; });
    spare = std::move(scratch);
    return true;
}

} // namespace pcz
