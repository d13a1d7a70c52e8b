#include "world.h"

#include <OgreException.h>
#include <OgreLogManager.h>
#include <algorithm>
#include <cmath>

extern "C" {
const pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_octree_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_bsp_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_terrain_entry(uint32_t host_abi);
}

namespace pcz {
namespace {

// Boxes grow by this share of their coordinates. Ogre's tests in floats then never find what pcz
// does not, and a wall that is flush with its zone's volume reaches outside it.
constexpr double ROUNDING = 2e-6;

// From this share of its zone's diagonal, an object may be an outer wall.
constexpr double WALL_SIZE = 0.4;

// How far from the middle of a door its leaf may be, as a share of the door's diagonal.
constexpr Ogre::Real LEAF_DEPTH = 0.1F;

constexpr pcz_box ENDLESS = {{-PCZ_ENDLESS, -PCZ_ENDLESS, -PCZ_ENDLESS},
                             {PCZ_ENDLESS, PCZ_ENDLESS, PCZ_ENDLESS}};

double magnitude(pcz_vec3 v) {
    return std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
}

double diagonal(const pcz_box &box) {
    return std::hypot(box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z);
}

// Ogre draws an object whose box is NaN, so that and any box past pcz's limits are endless.
[[gnu::always_inline]] inline Placement placement_of(const Ogre::AxisAlignedBox &box,
                                                     const Ogre::Vector3 &origin, double skin) {
    if (box.isNull()) {
        return {magnitude(to_pcz(origin)) < PCZ_MAX_COORDINATE ? to_pcz(origin) : pcz_vec3{}, {}};
    }
    const pcz_vec3 min = to_pcz(box.getMinimum());
    const pcz_vec3 max = to_pcz(box.getMaximum());
    const double size = magnitude(min) + magnitude(max);
    if (box.isInfinite() || !(size < PCZ_MAX_COORDINATE)) {
        return {{}, ENDLESS};
    }
    const double margin = ROUNDING * size / 2 + skin + 1e-30;
    const pcz_vec3 half = {std::abs(max.x - min.x) / 2 + margin,
                           std::abs(max.y - min.y) / 2 + margin,
                           std::abs(max.z - min.z) / 2 + margin};
    return {{(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2},
            {{-half.x, -half.y, -half.z}, half}};
}

// pcz takes all that is outside a plane tree to be solid, but round a found zone it may be open
// air.
bool sticks_out_of_tree(const pcz_world *world, const pcz_node_desc &node) {
    pcz_zone_desc home;
    if (pcz_zone_get(world, node.zone, &home) != PCZ_OK || home.volume.kind != PCZ_VOLUME_TREE) {
        return false;
    }
    const auto &[min, max] = node.bounds;
    for (int i = 0; i < 8; i++) {
        const pcz_vec3 corner = {node.position.x + (i & 1 ? max.x : min.x),
                                 node.position.y + (i & 2 ? max.y : min.y),
                                 node.position.z + (i & 4 ? max.z : min.z)};
        pcz_zone zone{};
        if (pcz_world_locate(world, corner, &zone) == PCZ_OK &&
            zone.bits == pcz_world_default_zone(world).bits) {
            return true;
        }
    }
    return false;
}

} // namespace

void fail(pcz_status status, const Ogre::String &message) {
    using Ogre::Exception;
    const auto code = status == PCZ_ERROR_NOT_FOUND     ? Exception::ERR_ITEM_NOT_FOUND
                      : status == PCZ_ERROR_DUPLICATE   ? Exception::ERR_DUPLICATE_ITEM
                      : status == PCZ_ERROR_IO          ? Exception::ERR_FILE_NOT_FOUND
                      : status == PCZ_ERROR_UNSUPPORTED ? Exception::ERR_NOT_IMPLEMENTED
                      : status == PCZ_ERROR_MEMORY || status == PCZ_ERROR_INTERNAL
                          ? Exception::ERR_INTERNAL_ERROR
                          : Exception::ERR_INVALIDPARAMS;
    log(PCZ_LOG_ERROR, message);
    OGRE_EXCEPT(code, message, "pcz");
}

void log(pcz_log_level level, const Ogre::String &message) {
    if (auto *logs = Ogre::LogManager::getSingletonPtr()) {
        logs->logMessage("pcz: " + message, level == PCZ_LOG_ERROR     ? Ogre::LML_CRITICAL
                                            : level == PCZ_LOG_WARNING ? Ogre::LML_WARNING
                                                                       : Ogre::LML_NORMAL);
    }
}

// The shipped zone types are linked in, so that the plugin needs no other file to find them.
World::World(void (*callback)(Ogre::MovableObject *)) : on_new_zone(callback) {
    pcz_registry_desc desc{};
    desc.log.write = [](void *, pcz_log_level level, const char *text) { log(level, text); };
    pcz_registry *new_registry = nullptr;
    pcz::check(pcz_registry_create(&desc, &new_registry));
    registry.reset(new_registry);
    for (const auto entry : {pcz_zone_default_entry, pcz_zone_octree_entry, pcz_zone_bsp_entry,
                             pcz_zone_terrain_entry}) {
        pcz::check(pcz_registry_add(new_registry, entry));
    }
    if (pcz_registry_load_defaults(new_registry, nullptr, 0) != PCZ_OK) {
        log(PCZ_LOG_WARNING, pcz_registry_error(new_registry));
    }
    pcz_query *new_query = nullptr;
    pcz::check(pcz_query_create(nullptr, &new_query));
    query.reset(new_query);
    clear();
}

void World::check(pcz_status status) const {
    if (status != PCZ_OK) {
        fail(status, pcz_world_error(get()));
    }
}

void World::clear() {
    pcz_world_desc desc{};
    desc.zone_type = zone_type.c_str();
    pcz_world *new_world = nullptr;
    if (const pcz_status status = pcz_world_create(registry.get(), &desc, &new_world)) {
        fail(status, pcz_registry_error(registry.get()));
    }
    world.reset(new_world);
    is_stale = true;
    has_zones = false;
    skin = 0;
    new_zones.clear();
    new_homes.clear();
    unreviewed.clear();
    doors.clear();
}

pcz_node World::add(uint64_t id, const Ogre::AxisAlignedBox &box, const Ogre::Vector3 &origin,
                    pcz_zone home, uint32_t flags) {
    const Placement placement = placement_of(box, origin, skin);
    pcz_node_desc desc{};
    desc.id = id;
    desc.position = placement.position;
    desc.bounds = placement.bounds;
    desc.flags = flags | PCZ_NODE_QUIET;
    pcz_node node{};
    check(pcz_node_create(edit(), &desc, &node));
    if (home.bits) {
        set_home(node, home);
    }
    if (has_zones) {
        unreviewed.push_back(node);
    }
    return node;
}

void World::move(pcz_node node, const Ogre::AxisAlignedBox &box, const Ogre::Vector3 &origin) {
    Move &next = moves.emplace_back(); // filled in place, since a copy would wait for its stores
    next.node = node;
    next.to = placement_of(box, origin, skin);
    is_stale = true;
}

void World::send_moves() {
    if (moves.empty()) {
        return;
    }
    pcz_node_arrays arrays{};
    arrays.nodes = {&moves[0].node, sizeof(Move), 0};
    arrays.positions = {&moves[0].to.position, sizeof(Move), 0};
    arrays.bounds = {&moves[0].to.bounds, sizeof(Move), 0};
    const pcz_status status =
        pcz_node_set_many(get(), &arrays, static_cast<uint32_t>(moves.size()));
    moves.clear();
    check(status);
}

void World::set_flags(pcz_node node, uint64_t id, uint32_t flags) {
    check(pcz_node_set_id(edit(), node, id));
    check(pcz_node_set_flags(edit(), node, flags | PCZ_NODE_QUIET));
    if (has_zones) {
        unreviewed.push_back(node);
    }
}

void World::set_home(pcz_node node, pcz_zone home) {
    new_homes.emplace_back(node, home);
    is_stale = true;
}

void World::remove(pcz_node node) {
    send_moves();
    removals++;
    check(pcz_node_destroy(edit(), node));
}

bool World::is_gone(pcz_node node, uint64_t since) const {
    pcz_node_desc desc;
    return removals != since && pcz_node_get(get(), node, &desc) != PCZ_OK;
}

void World::note_zone(pcz_zone zone) {
    new_zones.push_back(zone);
    is_stale = true;
    if (!has_zones) {
        unreviewed = list(pcz_world_nodes, get());
        has_zones = true;
    }
}

void World::note_door(pcz_portal door) {
    doors.push_back(door);
}

void World::open_doors_within(const Ogre::AxisAlignedBox &box) {
    const auto open = [&](pcz_portal door) {
        pcz_portal_place place;
        if (pcz_portal_world_place(get(), door, &place) != PCZ_OK) {
            return false;
        }
        const Ogre::AxisAlignedBox opening = to_ogre(place.bounds);
        return box.distance(opening.getCenter()) <= LEAF_DEPTH * opening.getSize().length() &&
               pcz_portal_set_openness(edit(), door, 1) == PCZ_OK;
    };
    doors.erase(std::remove_if(doors.begin(), doors.end(), open), doors.end());
}

void World::take_in(pcz_zone zone) {
    pcz_zone_desc desc;
    pcz_box bounds;
    if (pcz_zone_get(get(), zone, &desc) != PCZ_OK || desc.volume.kind == PCZ_VOLUME_NONE ||
        pcz_zone_bounds(get(), zone, &bounds) != PCZ_OK) {
        return;
    }
    const Placement placement = placement_of(to_ogre(bounds), Ogre::Vector3::ZERO, skin);
    pcz_overlap_desc overlap{};
    overlap.kind = PCZ_OVERLAP_BOX;
    overlap.spread = PCZ_SPREAD_EVERYWHERE;
    overlap.center = placement.position;
    overlap.half_size = placement.bounds.max;
    const pcz_hits *hits = nullptr;
    pcz::check(pcz_query_overlap(query.get(), get(), &overlap, &hits));
    for (uint32_t i = 0; i < hits->count; i++) {
        on_new_zone(object_of(hits->hits[i].id));
        unreviewed.push_back(hits->hits[i].node);
    }
    check(pcz_world_relocate(get(), bounds));
}

// Ogre says nothing of what its meshes are, so each is taken to show wherever its box reaches, and
// a large one to be seen from outside its room.
void World::review(pcz_node node) {
    pcz_node_desc desc;
    pcz_box room;
    if (pcz_node_get(get(), node, &desc) != PCZ_OK || !desc.id || (desc.id & ID_AS_GIVEN) ||
        pcz_zone_bounds(get(), desc.zone, &room) != PCZ_OK) {
        return;
    }
    const bool is_wall =
        diagonal(desc.bounds) >= WALL_SIZE * diagonal(room) || sticks_out_of_tree(get(), desc);
    const uint32_t flags =
        desc.flags | PCZ_NODE_VISITS_BY_VOLUME | (is_wall ? PCZ_NODE_OUTER_WALL : 0);
    if (flags != desc.flags) {
        check(pcz_node_set_flags(get(), node, flags));
    }
}

// Each later step needs the one before it published. Most frames have only the first.
void World::carry_out_edits() {
    send_moves();
    check(pcz_world_update(get(), nullptr));
    const auto step = [&](auto &pending, auto carry_out) {
        if (!pending.empty()) {
            std::for_each(pending.begin(), pending.end(), carry_out);
            pending = {};
            check(pcz_world_update(get(), nullptr));
        }
    };
    step(new_zones, [&](pcz_zone zone) { take_in(zone); });
    // The node or the zone may have gone since.
    step(new_homes, [&](auto home) { pcz_node_set_zone(get(), home.first, home.second); });
    step(unreviewed, [&](pcz_node node) { review(node); });
    is_stale = false;
}

} // namespace pcz
