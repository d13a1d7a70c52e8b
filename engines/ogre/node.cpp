#include "node.h"

#include <OgreEntity.h>
#include <OgreFrustum.h>
#include <algorithm>

namespace pcz {
namespace {

// A node with more children than this only grows its box when some of them move, since to fit it
// again would read them all.
constexpr size_t FEW_CHILDREN = 64;

// In a Tracked's id alone. Ogre's objects are aligned to at least eight bytes.
constexpr uint64_t IS_FRUSTUM = 4;

Ogre::MovableObject *tracked_object(uint64_t id) {
    return object_of(id & ~IS_FRUSTUM);
}

void prefetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch(static_cast<const char *>(start) + offset);
    }
}

} // namespace

Node::Node(Ogre::SceneManager *creator, World &owner, const Ogre::String &name)
    : SceneNode(creator, name), world(owner) {
}

// Ogre's own destructors undo the links, but by then this is no longer a Node.
Node::~Node() {
    each_tracked(*this, [&](Tracked &tracked) { release(tracked); });
    forget_zones();
    leave_parent();
    for (Ogre::Node *child : mChildren) {
        if (auto *own = dynamic_cast<Node *>(child)) {
            own->leave_parent();
        }
    }
}

// Objects

void Node::attachObject(Ogre::MovableObject *object) {
    SceneNode::attachObject(object);
    unsettle();
    const Tracked tracked{reinterpret_cast<uintptr_t>(object) |
                          (dynamic_cast<Ogre::Entity *>(object) ? uint64_t{ID_ENTITY} : 0) |
                          (dynamic_cast<Ogre::Frustum *>(object) ? IS_FRUSTUM : 0)};
    (first.id ? others.emplace_back() : first) = tracked;
}

Ogre::MovableObject *Node::detachObject(unsigned short index) {
    Ogre::MovableObject *object = SceneNode::detachObject(index);
    untrack(object);
    return object;
}

Ogre::MovableObject *Node::detachObject(const Ogre::String &name) {
    const auto named = std::find_if(mObjectsByName.begin(), mObjectsByName.end(),
                                    [&](auto *object) { return object->getName() == name; });
    if (named != mObjectsByName.end()) {
        untrack(*named);
    }
    return SceneNode::detachObject(name);
}

void Node::detachObject(Ogre::MovableObject *object) {
    untrack(object);
    SceneNode::detachObject(object);
}

void Node::detachAllObjects() {
    each_tracked(*this, [&](Tracked &tracked) { release(tracked); });
    first = {};
    others.clear();
    SceneNode::detachAllObjects();
}

void Node::untrack(const Ogre::MovableObject *object) {
    Tracked *found = nullptr;
    each_tracked(*this, [&](Tracked &tracked) {
        found = tracked_object(tracked.id) == object ? &tracked : found;
    });
    if (found) {
        release(*found);
        *found = others.empty() ? Tracked{} : others.back();
        others.resize(others.empty() ? 0 : others.size() - 1);
    }
}

void Node::release(Tracked &tracked) {
    if (!tracked.node.bits) {
        return;
    }
    leave_place();
    world.remove(tracked.node);
    tracked.node = {};
    if (tracked.id & IS_FRUSTUM) {
        auto &all = world.frustums;
        all.erase(std::find(all.begin(), all.end(), tracked_object(tracked.id)));
    }
}

void Node::place(Tracked &tracked, const Ogre::AxisAlignedBox &box) {
    const bool is_frustum = tracked.id & IS_FRUSTUM;
    const Ogre::AxisAlignedBox &indexed = is_frustum ? Ogre::AxisAlignedBox::BOX_NULL : box;
    if (!is_frustum && box.isNull()) {
        release(tracked);
    } else if (tracked.node.bits) {
        world.move(tracked.node, indexed, mDerivedPosition);
    } else {
        tracked.node = world.add(tagged_id(tracked), indexed, mDerivedPosition,
                                 zoning ? zoning->home : pcz_zone{}, flags());
        if (is_frustum) {
            world.frustums.push_back(tracked_object(tracked.id));
        }
    }
}

void Node::place_objects() {
    Ogre::AxisAlignedBox all;
    each_tracked(*this, [&](const Tracked &tracked) {
        const Ogre::AxisAlignedBox &box = tracked_object(tracked.id)->getWorldBoundingBox(true);
        if (!(tracked.id & IS_FRUSTUM)) {
            all.merge(box);
        }
    });
    if (isInSceneGraph()) {
        // Ogre draws an object that has no box along with the others on its node.
        each_tracked(*this, [&](Tracked &tracked) {
            const Ogre::AxisAlignedBox &own = tracked_object(tracked.id)->getWorldBoundingBox();
            place(tracked, own.isNull() ? all : own);
        });
    }
    if (zoning) {
        follow_zoning(all);
    }
}

// The hierarchy

void Node::setParent(Ogre::Node *new_parent) {
    leave_parent();
    auto *own = dynamic_cast<Node *>(new_parent);
    parent = own && &own->world == &world ? own : nullptr;
    const bool was_in_graph = isInSceneGraph();
    SceneNode::setParent(new_parent);
    if (was_in_graph && !isInSceneGraph()) {
        release_subtree();
    }
}

void Node::leave_parent() {
    if (place_in_parent != UNLISTED) {
        parent->changed_children[place_in_parent] = nullptr;
    }
    place_in_parent = UNLISTED;
    parent = nullptr;
}

void Node::release_subtree() {
    each_tracked(*this, [&](Tracked &tracked) { release(tracked); });
    for (Ogre::Node *child : mChildren) {
        if (auto *own = dynamic_cast<Node *>(child)) {
            own->release_subtree();
        }
    }
}

void Node::needUpdate(bool force_parent) {
    has_changed = true;
    if (!parent) {
        SceneNode::needUpdate(force_parent);
        return;
    }
    mNeedParentUpdate = mNeedChildUpdate = mCachedTransformOutOfDate = true;
    Node *node = this;
    for (; node->parent && node->place_in_parent == UNLISTED; node = node->parent) {
        node->place_in_parent = static_cast<uint32_t>(node->parent->changed_children.size());
        node->parent->changed_children.push_back(node);
    }
    if (!node->parent && node->mParent) {
        node->mParent->requestUpdate(node, force_parent);
    }
}

// Most nodes are under a root that does not move, and need none of Ogre's arithmetic.
void Node::updateFromParentImpl() const {
    if (!parent || parent->mNeedParentUpdate ||
        parent->mDerivedOrientation != Ogre::Quaternion(1, 0, 0, 0) ||
        parent->mDerivedPosition != Ogre::Vector3(0) || parent->mDerivedScale != Ogre::Vector3(1)) {
        SceneNode::updateFromParentImpl();
        return;
    }
    mDerivedOrientation = getOrientation();
    mDerivedPosition = getPosition();
    mDerivedScale = getScale();
    mCachedTransformOutOfDate = true;
    mNeedParentUpdate = false;
    for (Ogre::MovableObject *object : mObjectsByName) {
        object->_notifyMoved();
    }
}

// SceneNode's would also merge every child's box.
void Node::update_poses(bool with_children, bool parent_changed) {
    Ogre::Node::_update(with_children, parent_changed); // NOLINT(bugprone-parent-virtual-call)
}

void Node::_update(bool with_children, bool parent_changed) {
    const bool all_change = std::exchange(has_changed, false) || mNeedChildUpdate ||
                            parent_changed || !mChildrenToUpdate.empty();
    // A listener may change a child again while this runs. That waits for the next update.
    const size_t count = with_children ? changed_children.size() : 0;
    const auto take = [&](size_t i) {
        Node *child = std::exchange(changed_children[i], nullptr);
        if (child) {
            child->place_in_parent = UNLISTED;
        }
        return child;
    };
    for (size_t i = 0; all_change && i < count; i++) {
        take(i);
    }
    if (all_change) {
        // Its own objects are placed before its children's, which is how Ogre draws them.
        update_poses(false, parent_changed);
        place_objects();
        mNeedChildUpdate = true;
    }
    update_poses(with_children, false);

    for (size_t i = 0; !all_change && i < std::min(count, changed_children.size()); i++) {
        if (i + 8 < count && changed_children[i + 8] && changed_children[i + 4]) {
            prefetch(changed_children[i + 8], sizeof(Node));
            prefetch(tracked_object(changed_children[i + 4]->first.id),
                     sizeof(Ogre::MovableObject));
        }
        if (Node *child = take(i)) {
            child->_update(true, false);
            mWorldAABB.merge(child->mWorldAABB);
        }
    }
    if (count > 0) {
        auto &list = changed_children;
        list.erase(std::remove(list.begin(), list.end(), nullptr), list.end());
        for (size_t i = 0; i < list.size(); i++) {
            list[i]->place_in_parent = static_cast<uint32_t>(i);
        }
    }
    if (all_change || mChildren.size() <= FEW_CHILDREN) {
        fit_box();
    }
}

void Node::_updateBounds() {
    place_objects();
    fit_box();
}

void Node::fit_box() {
    mWorldAABB.setNull();
    each_tracked(*this, [&](const Tracked &tracked) {
        mWorldAABB.merge(tracked_object(tracked.id)->getWorldBoundingBox());
    });
    for (const Ogre::Node *child : mChildren) {
        mWorldAABB.merge(static_cast<const SceneNode *>(child)->_getWorldAABB());
    }
}

// Zones

Node::Zoning &Node::zoned() {
    if (!zoning) {
        zoning = std::make_unique<Zoning>();
    }
    return *zoning;
}

void Node::forget_zones() {
    if (zoning && zoning->pivot.bits) {
        world.remove(zoning->pivot);
    }
    zoning.reset();
}

pcz_node Node::pivot() {
    if (!zoned().pivot.bits) {
        zoning->pivot = world.add(0, Ogre::AxisAlignedBox::BOX_NULL, Ogre::Vector3::ZERO, {},
                                  PCZ_NODE_ANCHORED);
        pose_pivot();
    }
    return zoning->pivot;
}

void Node::pose_pivot() {
    const pcz_node node = zoning->pivot;
    if (pcz_node_set_position(world.edit(), node, to_pcz(_getDerivedPosition())) != PCZ_OK ||
        pcz_node_set_rotation(world.edit(), node, to_pcz(_getDerivedOrientation())) != PCZ_OK ||
        pcz_node_set_scale(world.edit(), node, to_pcz(_getDerivedScale())) != PCZ_OK) {
        log(PCZ_LOG_ERROR, "the portals and volumes on the node '" + getName() +
                               "' cannot follow it: " + pcz_world_error(world.get()));
    }
}

void Node::follow_zoning(const Ogre::AxisAlignedBox &box) {
    if (zoning->pivot.bits) {
        pose_pivot();
    }
    if (!first.node.bits) {
        return;
    }
    if (zoning->first_box.isNull()) {
        zoning->first_box = box;
    } else if (zoning->first_box != box) {
        leave_place();
    }
    if (!(zoning->flags & PCZ_NODE_ANCHORED)) {
        zoning->home = {};
    }
}

uint32_t Node::flags() const {
    return zoning ? zoning->flags | zoning->settled_flags : 0;
}

uint64_t Node::tagged_id(const Tracked &tracked) const {
    const bool as_given = (tracked.id & IS_FRUSTUM) || (flags() & PCZ_NODE_NO_VISITS) ||
                          (zoning && zoning->settled_flags);
    return (tracked.id & ~IS_FRUSTUM) | (as_given ? uint64_t{ID_AS_GIVEN} : 0);
}

void Node::send_flags() {
    each_tracked(*this, [&](const Tracked &tracked) {
        if (tracked.node.bits) {
            world.set_flags(tracked.node, tagged_id(tracked), flags());
        }
    });
}

void Node::set_flag(uint32_t flag, bool on) {
    unsettle();
    zoned().flags = on ? zoned().flags | flag : zoned().flags & ~flag;
    send_flags();
}

void Node::settle(pcz_zone zone, uint32_t level_flags) {
    zoned().home = zone;
    zoned().flags = level_flags & PCZ_NODE_OUTER_WALL;
    zoned().settled_flags = level_flags | PCZ_NODE_ANCHORED;
    zoned().is_in_place = true;
}

void Node::unsettle() {
    if (zoning && std::exchange(zoning->settled_flags, 0)) {
        send_flags();
    }
}

void Node::leave_place() {
    if (zoning && std::exchange(zoning->is_in_place, false) && zoning->first_box.isFinite()) {
        world.open_doors_within(zoning->first_box);
    }
    unsettle();
}

void Node::set_home(pcz_zone zone) {
    zoned().home = zone;
    each_tracked(*this, [&](const Tracked &tracked) {
        if (tracked.node.bits) {
            world.set_home(tracked.node, zone);
        }
    });
    needUpdate();
}

pcz_zone Node::home_of(const Ogre::MovableObject *object) const {
    pcz_zone zone{};
    each_tracked(*this, [&](const Tracked &tracked) {
        if (!zone.bits && tracked.node.bits && (!object || tracked_object(tracked.id) == object)) {
            pcz::check(pcz_node_home(world.get(), tracked.node, &zone));
        }
    });
    return zone;
}

pcz_zone Node::home() const {
    const pcz_zone zone = home_of(nullptr);
    return zone.bits || !zoning ? zone : zoning->home;
}

} // namespace pcz
