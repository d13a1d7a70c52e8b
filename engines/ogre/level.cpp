#include "level.h"

#include <OgreEntity.h>
#include <OgreMesh.h>
#include <algorithm>

namespace pcz {
namespace {

constexpr const char *ROOT_NAME = "pcz/level";

// Terrain becomes plain meshes that are off by no more than its size over this.
constexpr double GROUND_DETAIL = 32768;

// A found zone may stop just short of its walls: by no more than this share of a usual room.
constexpr double SKIN = 1e-3;

pcz_node_desc desc_of(const LevelFile &file, pcz_node node) {
    pcz_node_desc desc;
    check(pcz_node_get(file.world.get(), node, &desc));
    return desc;
}

pcz_zone_desc desc_of(const LevelFile &file, pcz_zone zone) {
    pcz_zone_desc desc;
    check(pcz_zone_get(file.world.get(), zone, &desc));
    return desc;
}

pcz_portal_info info_of(const LevelFile &file, pcz_portal portal) {
    pcz_portal_info info;
    check(pcz_portal_get(file.world.get(), portal, &info));
    return info;
}

Ogre::String name_of(const LevelFile &file, pcz_node node) {
    const char *name = pcz_level_name(file.level.get(), node);
    return name && *name ? file.node_prefix + name : "pcz/node" + std::to_string(PCZ_SLOT(node));
}

// An outer portal leads to whatever lies outside it, which may be several zones.
std::vector<pcz_zone> targets_of(const LevelFile &file, pcz_portal portal,
                                 const pcz_portal_desc &desc) {
    if (!(desc.flags & PCZ_PORTAL_OUTER)) {
        return {desc.target};
    }
    pcz_query *new_query = nullptr;
    check(pcz_query_create(nullptr, &new_query));
    const Owned<pcz_query, pcz_query_destroy> query(new_query);
    const pcz_exits *found = nullptr;
    check(pcz_query_exits(new_query, file.world.get(), desc.zone, nullptr, &found));
    std::vector<pcz_zone> targets;
    for (const pcz_exit *exit = found->exits; exit != found->exits + found->count; exit++) {
        if (exit->portal.bits == portal.bits) {
            targets.push_back(exit->target);
        }
    }
    return targets;
}

void set_world_pose(Ogre::SceneNode *node, const pcz_transform &transform) {
    Ogre::Matrix3 axes;
    axes.FromAxes(to_ogre(transform.x), to_ogre(transform.y), to_ogre(transform.z));
    Ogre::Matrix3 rotation;
    Ogre::Vector3 scale;
    Ogre::Vector3 shear;
    axes.QDUDecomposition(rotation, scale, shear);
    if (!Ogre::Quaternion(rotation).isNaN()) {
        node->setScale(scale / node->getParent()->_getDerivedScale());
        node->_setDerivedOrientation(Ogre::Quaternion(rotation));
        node->_setDerivedPosition(to_ogre(transform.origin));
    }
}

Ogre::ViewPoint viewpoint_of(const LevelFile &file) {
    pcz_camera camera;
    check(pcz_level_start(file.level.get(), &camera));
    const Ogre::Vector3 forward = to_ogre(camera.forward);
    const Ogre::Vector3 up = to_ogre(camera.up);
    return {to_ogre(camera.eye),
            Ogre::Quaternion(Ogre::Math::lookRotation(
                forward.isZeroLength() ? Ogre::Vector3::UNIT_Z : -forward.normalisedCopy(),
                up.isZeroLength() ? Ogre::Vector3::UNIT_Y : up))};
}

double skin_of(const LevelFile &file) {
    std::vector<double> sizes;
    for (const pcz_zone zone : list(pcz_world_zones, file.world.get())) {
        pcz_box bounds;
        if (desc_of(file, zone).volume.kind == PCZ_VOLUME_TREE &&
            pcz_zone_bounds(file.world.get(), zone, &bounds) == PCZ_OK &&
            to_ogre(bounds).getSize().length() < PCZ_MAX_COORDINATE) {
            sizes.push_back(to_ogre(bounds).getSize().length());
        }
    }
    std::sort(sizes.begin(), sizes.end());
    return sizes.empty() ? 0 : SKIN * sizes[sizes.size() / 2];
}

Ogre::String resource_prefix(const Ogre::SceneManager &manager) {
    return "pcz/" + manager.getName() + "/";
}

} // namespace

LevelFile::LevelFile(const World &scene, const Ogre::String &path, const Ogre::String *bytes,
                     bool with_entities, const char *zone_type)
    : node_prefix(with_entities ? "" : "pcz/") {
    pcz_world_desc world_desc{};
    world_desc.zone_type = zone_type;
    pcz_world *new_world = nullptr;
    check(pcz_world_create(scene.get_registry(), &world_desc, &new_world));
    world.reset(new_world);
    pcz_level_desc level_desc{};
    level_desc.up = {0, 1, 0};
    level_desc.flags = PCZ_LEVEL_NO_BLOCKERS;
    pcz_level *new_level = nullptr;
    check(pcz_level_create(new_world, &level_desc, &new_level));
    level.reset(new_level);

    pcz_load_desc desc{};
    desc.zone_type = zone_type;
    desc.flags = with_entities ? 0 : PCZ_LOAD_ZONES_ONLY;
    desc.bytes = bytes ? bytes->data() : nullptr;
    desc.byte_count = bytes ? bytes->size() : 0;
    if (const pcz_status status = pcz_level_load(new_level, path.c_str(), &desc, nullptr)) {
        fail(status, pcz_level_error(new_level));
    }
    for (uint32_t i = 0; const pcz_finding *finding = pcz_level_finding(new_level, i); i++) {
        log(finding->severity, path + ": " + finding->subject + ": " + finding->message);
    }
    check(pcz_world_update(new_world, nullptr));
}

Level::Level(Ogre::SceneManager &owner, Zones &owner_zones, World &scene)
    : manager(owner), zones(owner_zones), world(scene), meshes(resource_prefix(owner)) {
}

void Level::check_names(const LevelFile &file, const Level *old) const {
    const auto refuse = [&](const Ogre::String &kind, const Ogre::String &name) {
        if (!old || !old->names.count(kind + name)) {
            fail(PCZ_ERROR_DUPLICATE,
                 "the level has a " + kind + " named '" + name + "', and so has the scene");
        }
    };
    const pcz_world *source = file.world.get();
    for (const pcz_node node : list(pcz_world_nodes, source)) {
        const Ogre::String name = name_of(file, node);
        if (manager.hasSceneNode(name) || manager.hasEntity(name)) {
            refuse("node", name);
        }
    }
    for (const pcz_zone zone : list(pcz_world_zones, source)) {
        const char *name = desc_of(file, zone).name;
        if (name && zone.bits != pcz_world_default_zone(source).bits &&
            zones.getZoneByName(name).bits) {
            refuse("zone", name);
        }
    }
    for (const pcz_portal portal : list(pcz_world_portals, source)) {
        const char *name = info_of(file, portal).desc.name;
        if (name && zones.getPortalByName(name).bits) {
            refuse("portal", name);
        }
    }
}

Node *Level::add_node(const Ogre::String &name, Ogre::SceneNode *parent) {
    nodes.emplace_back(name, static_cast<Node *>(parent->createChildSceneNode(name)));
    names.insert("node" + name);
    return nodes.back().second;
}

void Level::add_entity(Node *node, const Ogre::MeshPtr &mesh) {
    entities.emplace_back(node->getName(), manager.createEntity(node->getName(), mesh));
    node->attachObject(entities.back().second);
}

// What has no node rides on its zone's carrier, or else on the level as a whole.
Node *Level::node_of(const LevelFile &file, pcz_node source, pcz_zone zone) const {
    source = source.bits || !zone.bits ? source : desc_of(file, zone).carrier;
    return nodes[source.bits ? desc_of(file, source).id : 0].second;
}

void Level::add_nodes(const LevelFile &file) {
    pcz_world *source = file.world.get();
    std::vector<pcz_node> order;
    for (const pcz_node node : list(pcz_world_nodes, source)) {
        if (!desc_of(file, node).parent.bits) {
            order.push_back(node);
        }
    }
    for (size_t i = 0; i < order.size(); i++) {
        const pcz_node_desc desc = desc_of(file, order[i]);
        check(pcz_node_set_id(source, order[i], nodes.size()));
        Node *parent = node_of(file, desc.parent, {});
        Node *node = add_node(name_of(file, order[i]), parent);
        node->setPosition(to_ogre(desc.position));
        node->setOrientation(to_ogre(desc.rotation));
        node->setScale(to_ogre(desc.scale));
        // Ogre does not turn a parent's scale into its child's axes, as glTF does.
        const Ogre::Vector3 &above = parent->_getDerivedScale();
        if (above != Ogre::Vector3(above.x)) {
            pcz_transform transform;
            check(pcz_node_world_transform(source, order[i], &transform));
            set_world_pose(node, transform);
        }
        const size_t end = order.size();
        uint32_t count = 0;
        check(pcz_node_children(source, order[i], nullptr, 0, &count));
        order.resize(end + count);
        check(pcz_node_children(source, order[i], order.data() + end, count, &count));
    }
}

void Level::settle(const LevelFile &file, pcz_node source) {
    const pcz_node_desc desc = desc_of(file, source);
    const pcz_mesh *mesh = pcz_level_mesh(file.level.get(), source);
    if (!mesh || !desc.mask) {
        return;
    }
    Node *node = node_of(file, source, {});
    const Ogre::MeshPtr shape = meshes.of(*mesh);
    add_entity(node, shape);
    const bool is_global = desc.bounds.max.x >= PCZ_ENDLESS || desc.bounds.max.y >= PCZ_ENDLESS ||
                           desc.bounds.max.z >= PCZ_ENDLESS;
    if (!is_global) {
        // The file's bounds may be larger than the mesh, to reach the zones that see it.
        Ogre::AxisAlignedBox box = shape->getBounds();
        if (desc.bounds.min.x <= desc.bounds.max.x) {
            box.merge(to_ogre(desc.bounds));
        }
        shape->_setBounds(box, false);
        node->settle(zone_copies.at(desc.zone.bits),
                     desc.flags &
                         (PCZ_NODE_NO_VISITS | PCZ_NODE_VISITS_BY_VOLUME | PCZ_NODE_OUTER_WALL));
    }
}

void Level::add_zone(const LevelFile &file, pcz_zone source) {
    pcz_zone_desc desc = desc_of(file, source);
    pcz_box ground;
    const bool has_ground = pcz_zone_geometry_bounds(file.world.get(), source, &ground) == PCZ_OK;
    if (source.bits == pcz_world_default_zone(file.world.get()).bits) {
        zone_copies[source.bits] = zones.getDefaultZone();
    } else {
        Node *node = node_of(file, desc.volume.node, source);
        if (desc.volume.kind == PCZ_VOLUME_ENCLOSURE) {
            desc.volume.kind = PCZ_VOLUME_BOX;
            desc.volume.box = desc_of(file, desc.volume.node).bounds;
        }
        if (has_ground) {
            desc.type = nullptr;
            desc.option_count = 0;
        }
        desc.carrier = desc.volume.node = {};
        zone_copies[source.bits] = zones.createZone(desc, node);
        names.insert(Ogre::String("zone") + (desc.name ? desc.name : ""));
    }
    if (has_ground && file.node_prefix.empty()) {
        add_ground(file, source, ground);
    }
}

void Level::add_ground(const LevelFile &file, pcz_zone source, const pcz_box &bounds) {
    const pcz_world *from = file.world.get();
    const double error = to_ogre(bounds).getSize().length() / GROUND_DETAIL;
    uint32_t count = 0;
    check(pcz_zone_chunks(from, source, nullptr, error, nullptr, 0, &count));
    std::vector<pcz_chunk> chunks(count);
    check(pcz_zone_chunks(from, source, nullptr, error, chunks.data(), count, &count));
    for (const pcz_chunk &chunk : chunks) {
        if (chunk.triangle_count > 0) {
            Node *node =
                add_node("pcz/ground" + std::to_string(nodes.size()), node_of(file, {}, source));
            set_world_pose(node, chunk.to_world);
            add_entity(node, meshes.of(from, chunk));
            node->settle(zone_copies.at(source.bits), PCZ_NODE_NO_VISITS);
        }
    }
}

void Level::add_portal(const LevelFile &file, pcz_portal source) {
    const pcz_portal_info info = info_of(file, source);
    const Ogre::String name = info.desc.name ? info.desc.name : "";
    if (info.desc.flags & (PCZ_PORTAL_MIRROR | PCZ_PORTAL_WARP)) {
        log(PCZ_LOG_INFO, "the mirror or teleporter '" + name + "' is left out");
        return;
    }
    if (!info.is_first) {
        return;
    }
    pcz_portal_desc desc = info.desc;
    desc.node = {};
    desc.zone = zone_copies.at(desc.zone.bits);
    desc.flags &= ~uint32_t{PCZ_PORTAL_OUTER};
    for (const pcz_zone target : targets_of(file, source, info.desc)) {
        desc.target = target.bits ? zone_copies.at(target.bits) : pcz_zone{};
        portals.push_back(zones.createPortal(desc, node_of(file, info.desc.node, info.desc.zone)));
        world.check(pcz_portal_set_openness(world.edit(), portals.back(), info.openness));
        if (info.openness == 0 && target.bits) {
            world.note_door(portals.back());
        }
        desc.name = nullptr;
    }
    names.insert("portal" + name);
}

void Level::build(const LevelFile &file) {
    const pcz_world *source = file.world.get();
    world.skin = skin_of(file);
    manager.getRootSceneNode()->needUpdate();
    add_node(ROOT_NAME, manager.getRootSceneNode());
    add_nodes(file);
    for (const pcz_zone zone : list(pcz_world_zones, source)) {
        add_zone(file, zone);
    }
    for (const pcz_portal portal : list(pcz_world_portals, source)) {
        add_portal(file, portal);
    }
    world.update(); // or its own zones would unsettle its entities
    for (const pcz_node node : list(pcz_world_nodes, source)) {
        settle(file, node);
    }
    viewpoint = viewpoint_of(file);
    zones.getWorld(); // settles each entity where the file has it, before the program can move it
}

void Level::remove() {
    for (const pcz_portal portal : portals) {
        pcz_portal_destroy(world.edit(), portal);
    }
    for (const auto &[source, zone] : zone_copies) {
        pcz_zone_desc desc;
        if (zone.bits != zones.getDefaultZone().bits &&
            pcz_zone_get(world.get(), zone, &desc) == PCZ_OK) {
            zones.destroyZone(zone);
        }
    }
    for (const auto &[name, entity] : entities) {
        if (manager.hasEntity(name) && manager.getEntity(name) == entity) {
            manager.destroyEntity(entity);
        }
    }
    for (const auto &[name, node] : nodes) {
        if (manager.hasSceneNode(name) && manager.getSceneNode(name) == node) {
            manager.destroySceneNode(node);
        }
    }
}

} // namespace pcz
