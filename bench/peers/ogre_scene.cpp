#include "ogre_scene.h"

#include <OgrePortal.h>

using namespace Ogre;

void OgreScene::add_zone(const workload_zone &zone, int octree_depth) {
    PCZone *made = manager.createZone(zone.octree ? "ZoneType_Octree" : "ZoneType_Default",
                                      "z" + std::to_string(zones.size()));
    if (zone.octree) {
        // A cube is faster than the zone's own flat box.
        const float side = glms_vec3_max(zone.max - zone.min);
        AxisAlignedBox cube(to_ogre(zone.min), to_ogre(zone.min) + Vector3(side));
        made->setOption("Size", &cube);
        made->setOption("Depth", &octree_depth);
    }
    zone_ids[made] = static_cast<uint32_t>(zones.size());
    zones.push_back(made);
}

PCZSceneNode *OgreScene::add_node(uint32_t parent, vec3s position) {
    SceneNode *above = manager.getRootSceneNode();
    if (parent != WORKLOAD_NONE) {
        above = nodes[parent];
        position = position - load.objects.items[parent].center;
    }
    return static_cast<PCZSceneNode *>(above->createChildSceneNode(to_ogre(position)));
}

PCZSceneNode *OgreScene::place(MovableObject *object, uint32_t zone, uint32_t parent,
                               vec3s position) {
    PCZSceneNode *node = add_node(parent, position);
    node->attachObject(object);
    // Records the position, or the first frame would be taken for a move from the origin.
    node->_update(true, true);
    manager.addPCZSceneNode(node, zones[zone]);
    return node;
}

Portal *OgreScene::add_side(const workload_portal &portal, bool back) {
    const vec3s center = (portal.corners[0] + portal.corners[2]) * 0.5F;
    Portal *side = manager.createPortal("p" + std::to_string(portal_nodes.size()));
    for (int i = 0; i < 4; i++) {
        side->setCorner(i, to_ogre(portal.corners[back ? 3 - i : i] - center));
    }
    side->setQueryFlags(0);
    side->setTargetZone(zones[back ? portal.from : portal.to]);
    zones[back ? portal.to : portal.from]->_addPortal(side);
    // The node only carries the portal, so it is kept out of the zone's list of things to cull.
    PCZSceneNode *node = add_node(workload_portal_carrier(&load, &portal), center);
    node->enable(false);
    portal_nodes.push_back(node);
    side->setNode(node);
    side->updateDerivedValues();
    return side;
}

void OgreScene::turn(uint32_t id) {
    if (turns) {
        nodes[id]->setOrientation(Quaternion(Radian(workload_yaw(id, frame)), Vector3::UNIT_Y));
    }
}

// Ogre's zones do not move, so what is in a carried one becomes a child of the carrier.
void OgreScene::add_object(uint32_t id) {
    if (nodes[id]) {
        return;
    }
    const workload_object &object = load.objects.items[id];
    const uint32_t parent =
        object.parent != WORKLOAD_NONE ? object.parent : load.zones.items[object.zone].carrier;
    Item *item = new Item(id, to_ogre(object.half), answer);
    nodes[id] = place(item, object.zone, parent, object.center);
    turn(id);
}

Camera *make_camera(SceneManager &manager, const workload_camera &lens, size_t number) {
    Camera *camera = manager.createCamera("c" + std::to_string(number));
    camera->setFOVy(Degree(lens.fov_degrees));
    camera->setAspectRatio(lens.aspect);
    camera->setNearClipDistance(lens.z_near);
    camera->setFarClipDistance(lens.z_far);
    camera->setQueryFlags(0);
    camera->setVisible(false);
    return camera;
}

void OgreScene::add_camera(const workload_camera &lens) {
    Camera *camera = make_camera(manager, lens, cameras.size());
    // The eye is given in the last frame, so in a carried zone it rides there.
    const uint32_t carrier = load.zones.items[lens.zone].carrier;
    const vec3s eye = lens.eye - workload_shift(&load, carrier, load.frames);
    place(camera, lens.zone, carrier, eye)->setOrientation(orientation_of(lens));
    cameras.push_back(camera);
}

void OgreScene::add_light(uint32_t index, uint32_t count, uint32_t moving) {
    const uint32_t id = workload_light_object(&load, index, count, moving);
    Light *light = manager.createLight("l" + std::to_string(index));
    light->setAttenuation(WORKLOAD_LIGHT_RANGE, 1, 0, 0);
    if (index < moving) {
        nodes[id]->attachObject(light);
    } else {
        place(light, load.objects.items[id].zone, WORKLOAD_NONE, load.objects.items[id].center);
    }
}

void OgreScene::build(int octree_depth, uint32_t lights, uint32_t moving_lights) {
    if (moving_lights > std::min(lights, load.movers.count) ||
        (lights > 0 && load.objects.count == 0)) {
        throw std::runtime_error("lights need objects, and each moving one a mover");
    }
    manager.init("ZoneType_Default");
    for (uint32_t id = 0; id < load.zones.count; id++) {
        add_zone(load.zones.items[id], octree_depth);
    }
    for (uint32_t id = 0; id < load.zones.count; id++) {
        if (load.zones.items[id].carrier != WORKLOAD_NONE) {
            add_object(load.zones.items[id].carrier);
        }
    }
    for (uint32_t i = 0; i < load.portals.count; i++) {
        Portal *front = add_side(load.portals.items[i], false);
        Portal *back = add_side(load.portals.items[i], true);
        front->setTargetPortal(back);
        back->setTargetPortal(front);
    }
    for (uint32_t id = 0; id < load.objects.count; id++) {
        add_object(id);
    }
    for (uint32_t i = 0; i < lights; i++) {
        add_light(i, lights, moving_lights);
    }
    for (uint32_t i = 0; i < load.cameras.count; i++) {
        add_camera(load.cameras.items[i]);
    }
    manager._updateSceneGraph(cameras.front());
    // Ogre never clears this on a disabled node, and a portal that "moves" dirties its whole zone.
    for (PCZSceneNode *node : portal_nodes) {
        node->setMoved(false);
    }
}

void OgreScene::move(const vec3s *positions) {
    frame++;
    for (uint32_t i = 0; i < load.movers.count; i++) {
        nodes[load.movers.items[i].object]->setPosition(to_ogre(positions[i]));
        turn(load.movers.items[i].object);
    }
    manager._updateSceneGraph(cameras.front());
}

uint32_t OgreScene::home(uint32_t object) const {
    const auto found = zone_ids.find(nodes[object]->getHomeZone());
    return found == zone_ids.end() ? WORKLOAD_NONE : found->second;
}
