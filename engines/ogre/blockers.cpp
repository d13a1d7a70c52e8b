#include "blockers.h"

#include <OgreMesh.h>
#include <OgreRenderQueue.h>
#include <OgreSubEntity.h>
#include <OgreSubMesh.h>
#include <OgreTechnique.h>
#include <algorithm>
#include <cstring>

namespace pcz {
namespace {

// An entity's diagonal, as a share of its distance.
constexpr Ogre::Real LEAST_SIZE = 0.05F;

constexpr size_t MOST_PARTS = 64;

bool is_opaque(const Ogre::Technique *technique) {
    const Ogre::Pass *pass = technique->getNumPasses() > 0 ? technique->getPass(0) : nullptr;
    return pass && !pass->isTransparent() && pass->getDepthWriteEnabled() &&
           pass->getDepthCheckEnabled() && pass->getColourWriteEnabled() &&
           pass->getAlphaRejectFunction() == Ogre::CMPF_ALWAYS_PASS &&
           pass->getPolygonMode() == Ogre::PM_SOLID &&
           pass->getCullingMode() != Ogre::CULL_ANTICLOCKWISE;
}

// A program of the material's own may move vertices or discard pixels. Those that Ogre generates
// are in later techniques.
bool is_opaque(const Ogre::SubEntity &part) {
    const Ogre::Material::Techniques &all = part.getMaterial()->getTechniques();
    return part.isVisible() && !all.empty() &&
           std::all_of(all.begin(), all.end(), [](auto *each) { return is_opaque(each); }) &&
           !all[0]->getPass(0)->isProgrammable();
}

// A bit for each of its sub-entities that is surely drawn as its mesh has it.
uint64_t opaque_parts_of(const Ogre::Entity &entity) {
    if (!entity.isVisible() || entity.getListener() || entity.getRenderingDistance() > 0 ||
        entity.getRenderingMinPixelSize() > 0 || entity.hasSkeleton() ||
        entity.hasVertexAnimation() || entity.getMesh()->getNumLodLevels() > 1 ||
        entity.getRenderQueueGroup() != Ogre::RENDER_QUEUE_MAIN ||
        !(entity._getParentNodeFullTransform().linear().determinant() > 0)) {
        return 0;
    }
    uint64_t parts = 0;
    for (size_t i = 0; i < std::min<size_t>(entity.getNumSubEntities(), MOST_PARTS); i++) {
        parts |= uint64_t{is_opaque(*entity.getSubEntity(i))} << i;
    }
    return parts;
}

struct Triangles {
    std::vector<float> positions;
    std::vector<uint32_t> indices;

    void add(const Ogre::SubMesh &part, const Ogre::Affine3 &pose);
};

void Triangles::add(const Ogre::SubMesh &part, const Ogre::Affine3 &pose) {
    const Ogre::VertexData *vertices =
        part.useSharedVertices ? part.parent->sharedVertexData : part.vertexData;
    const Ogre::IndexData *order = part.indexData;
    const Ogre::VertexElement *position =
        vertices ? vertices->vertexDeclaration->findElementBySemantic(Ogre::VES_POSITION) : nullptr;
    if (!position || position->getType() != Ogre::VET_FLOAT3 || !order || !order->indexBuffer ||
        part.operationType != Ogre::RenderOperation::OT_TRIANGLE_LIST) {
        return;
    }
    const auto &buffer = vertices->vertexBufferBinding->getBuffer(position->getSource());
    const size_t stride = buffer->getVertexSize();
    std::vector<unsigned char> bytes(vertices->vertexCount * stride);
    buffer->readData(vertices->vertexStart * stride, bytes.size(), bytes.data());
    const auto first = static_cast<uint32_t>(positions.size() / 3);
    for (size_t at = position->getOffset(); at < bytes.size(); at += stride) {
        float own[3];
        std::memcpy(own, &bytes[at], sizeof own);
        const Ogre::Vector3 point = pose * Ogre::Vector3(own[0], own[1], own[2]);
        positions.insert(positions.end(), point.ptr(), point.ptr() + 3);
    }
    const size_t size = order->indexBuffer->getIndexSize();
    bytes.resize(order->indexCount / 3 * 3 * size);
    order->indexBuffer->readData(order->indexStart * size, bytes.size(), bytes.data());
    for (size_t at = 0; at < bytes.size(); at += size) {
        uint16_t narrow = 0;
        uint32_t wide = 0;
        std::memcpy(size == sizeof narrow ? static_cast<void *>(&narrow) : &wide, &bytes[at], size);
        indices.push_back(first + narrow + wide);
    }
}

} // namespace

// A mesh that pcz refuses hides nothing, and is not tried again until it changes.
void Blockers::give_blocker(const Ogre::Entity &entity, Sighting &seen) {
    pcz_node_desc node;
    world.check(pcz_node_get(world.get(), seen.node, &node));
    Ogre::Affine3 pose = seen.pose;
    pose.setTrans(pose.getTrans() - to_ogre(node.position));
    Triangles all;
    for (size_t i = 0; i < MOST_PARTS; i++) {
        if (seen.opaque_parts >> i & 1) {
            all.add(*entity.getMesh()->getSubMesh(i), pose);
        }
    }
    pcz_blocker_desc desc{};
    desc.positions = all.positions.data();
    desc.vertex_count = static_cast<uint32_t>(all.positions.size() / 3);
    desc.indices = all.indices.data();
    desc.triangle_count = static_cast<uint32_t>(all.indices.size() / 3);
    pcz_blocker blocker{};
    seen.has_blocker = true;
    if (pcz_blocker_create(world.edit(), &desc, &blocker) == PCZ_OK) {
        const pcz_status status = pcz_node_set_blocker(world.edit(), seen.node, blocker);
        pcz_blocker_release(world.edit(), blocker);
        world.check(status);
    }
}

bool Blockers::review(const pcz_visible &visible, const Ogre::Vector3 &eye) {
    bool is_sound = true;
    for (const pcz_object *at = visible.objects; at != visible.objects + visible.object_count;
         at++) {
        const size_t slot = PCZ_SLOT(at->node);
        sightings.resize(std::max(sightings.size(), slot + 1));
        Sighting &seen = sightings[slot];
        const bool had_blocker = seen.has_blocker && seen.node.bits == at->node.bits;
        const Ogre::AxisAlignedBox &box = object_of(at->id)->getWorldBoundingBox();
        if (!(at->id & ID_ENTITY) ||
            !(had_blocker ||
              (box.isFinite() && box.getSize().length() >= LEAST_SIZE * box.distance(eye)))) {
            continue;
        }
        const auto &entity = *static_cast<const Ogre::Entity *>(object_of(at->id));
        const Sighting now{at->node,
                           entity.getMesh().get(),
                           entity.getMesh()->getStateCount(),
                           entity._getParentNodeFullTransform(),
                           box,
                           opaque_parts_of(entity),
                           false};
        if (now.node.bits != seen.node.bits || now.mesh != seen.mesh ||
            now.mesh_state != seen.mesh_state || now.pose != seen.pose || now.box != seen.box ||
            now.opaque_parts != seen.opaque_parts) {
            seen = now;
            if (had_blocker) {
                world.check(pcz_node_set_blocker(world.edit(), at->node, {}));
                is_sound = false;
            }
        } else if (!had_blocker && seen.opaque_parts) {
            give_blocker(entity, seen);
        }
    }
    return is_sound;
}

} // namespace pcz
