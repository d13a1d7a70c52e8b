// The scene manager "pcz", and the plugin that gives it to Ogre.
#include "level.h"
#include "search.h"

#include <OgreParticleSystemManager.h>
#include <OgrePlugin.h>
#include <OgreRoot.h>

namespace pcz {
namespace {

using Ogre::String;

const String TYPE_NAME = "pcz";
const String ZONE_TYPE = "ZoneType";

const char *type_named(const char *type) {
    const String name = type ? type : "";
    return name == "ZoneType_Default" ? "default" : name == "ZoneType_Octree" ? "octree" : type;
}

// Ogre's destructor destroys the nodes, so the world is in a base that outlasts it.
struct WorldOwner {
    // What a level says of an object holds only among that level's zones.
    World world{[](Ogre::MovableObject *object) {
        static_cast<Node *>(object->getParentNode())->unsettle();
    }};
};

class ZoneEditor final : public Zones {
  public:
    ZoneEditor(Ogre::SceneManager &owner, World &scene, Culler &scene_culler)
        : manager(owner), world(scene), culler(scene_culler) {
    }

    pcz_zone createZone(const pcz_zone_desc &given, Ogre::SceneNode *node) override {
        if (given.carrier.bits || given.volume.node.bits) {
            fail(PCZ_ERROR_ARGUMENT, "a zone's volume rides on a scene node, and not a pcz node");
        }
        pcz_zone_desc desc = given;
        desc.type = type_named(desc.type);
        desc.volume.node = desc.volume.kind == PCZ_VOLUME_NONE ? pcz_node{} : pivot_of(node);
        pcz_zone zone{};
        world.check(pcz_zone_create(world.edit(), &desc, &zone));
        world.note_zone(zone);
        return zone;
    }

    void destroyZone(pcz_zone zone) override {
        world.check(pcz_zone_destroy(world.edit(), zone));
        culler.sky_zone = zone.bits == culler.sky_zone.bits ? pcz_zone{} : culler.sky_zone;
    }

    pcz_zone getZoneByName(const String &name) const override {
        pcz_zone zone{};
        return pcz_zone_find(world.get(), name.c_str(), &zone) == PCZ_OK ? zone : pcz_zone{};
    }

    pcz_zone getDefaultZone() const override {
        return pcz_world_default_zone(world.get());
    }

    pcz_zone findZoneForPoint(const Ogre::Vector3 &point) override {
        pcz_zone zone{};
        check(pcz_world_locate(getWorld(), to_pcz(point), &zone));
        return zone;
    }

    void setZoneBounds(pcz_zone zone, const Ogre::AxisAlignedBox &box,
                       Ogre::SceneNode *node) override {
        if (!box.isFinite()) {
            fail(PCZ_ERROR_ARGUMENT, "a zone's box is null or infinite");
        }
        pcz_volume volume{};
        volume.kind = PCZ_VOLUME_BOX;
        volume.node = pivot_of(node);
        volume.box = {to_pcz(box.getMinimum()), to_pcz(box.getMaximum())};
        world.check(pcz_zone_set_volume(world.edit(), zone, &volume));
        world.note_zone(zone);
    }

    void setEnclosureNode(pcz_zone zone, Ogre::SceneNode *node) override {
        Ogre::AxisAlignedBox box;
        for (const Ogre::MovableObject *object : own(node).getAttachedObjects()) {
            box.merge(object->getBoundingBox());
        }
        setZoneBounds(zone, box, node);
        anchorToHomeZone(node, zone);
    }

    void setSkyZone(pcz_zone zone) override {
        culler.sky_zone = zone.bits ? living(zone) : zone;
    }

    pcz_portal createPortal(const pcz_portal_desc &given, Ogre::SceneNode *node) override {
        if (given.node.bits || (given.flags & (PCZ_PORTAL_MIRROR | PCZ_PORTAL_OUTER))) {
            fail(PCZ_ERROR_ARGUMENT,
                 "a portal in Ogre has no pcz node, and is no mirror or outer one");
        }
        pcz_portal_desc desc = given;
        desc.node = pivot_of(node);
        pcz_portal portal{};
        world.check(pcz_portal_create(world.edit(), &desc, &portal));
        return portal;
    }

    void destroyPortal(pcz_portal portal) override {
        world.check(pcz_portal_destroy(world.edit(), portal));
    }

    pcz_portal getPortalByName(const String &name) const override {
        pcz_portal portal{};
        return pcz_portal_find(world.get(), name.c_str(), &portal) == PCZ_OK ? portal
                                                                             : pcz_portal{};
    }

    std::vector<pcz_portal> connectPortalsToTargetZonesByLocation() override {
        std::vector<pcz_portal> left = list(pcz_world_portals, getWorld());
        auto count = static_cast<uint32_t>(left.size());
        world.check(pcz_portal_link_all(world.edit(), 0, left.data(), count, &count));
        left.resize(count);
        return left;
    }

    void setPortalEnabled(pcz_portal portal, bool enabled) override {
        world.check(pcz_portal_set_openness(world.edit(), portal, enabled ? 1 : 0));
    }

    bool getPortalEnabled(pcz_portal portal) const override {
        pcz_portal_info info;
        check(pcz_portal_get(world.get(), portal, &info));
        return info.openness > 0;
    }

    void setNodeHomeZone(Ogre::SceneNode *node, pcz_zone zone) override {
        own(node).set_home(living(zone));
    }

    pcz_zone getHomeZone(Ogre::SceneNode *node) override {
        getWorld();
        const pcz_zone home = own(node).home();
        return home.bits ? home : findZoneForPoint(node->_getDerivedPosition());
    }

    void anchorToHomeZone(Ogre::SceneNode *node, pcz_zone zone) override {
        if (zone.bits) {
            setNodeHomeZone(node, zone);
        }
        own(node).set_flag(PCZ_NODE_ANCHORED, zone.bits != 0);
    }

    void allowToVisit(Ogre::SceneNode *node, bool allowed) override {
        own(node).set_flag(PCZ_NODE_NO_VISITS, !allowed);
    }

    const pcz_world *getWorld() override {
        manager.getRootSceneNode()->_update(true, false);
        world.update();
        return world.get();
    }

    Ogre::MovableObject *getObject(uint64_t id) const override {
        return object_of(id);
    }

  private:
    Node &own(Ogre::SceneNode *node) const {
        auto *found = dynamic_cast<Node *>(node);
        if (!found || found->getCreator() != &manager) {
            fail(PCZ_ERROR_ARGUMENT, "the node is null, or belongs to another scene manager");
        }
        return *found;
    }

    pcz_node pivot_of(Ogre::SceneNode *node) const {
        return node ? own(node).pivot() : pcz_node{};
    }

    pcz_zone living(pcz_zone zone) const {
        pcz_zone_desc desc;
        check(pcz_zone_get(world.get(), zone, &desc));
        return zone;
    }

    Ogre::SceneManager &manager;
    World &world;
    Culler &culler;
};

class Manager final : private WorldOwner, public Ogre::SceneManager {
  public:
    explicit Manager(const String &name)
        : SceneManager(name), culler(*this, world), zones(*this, world, culler) {
    }

    const String &getTypeName() const override {
        return TYPE_NAME;
    }

    void clearScene() override {
        SceneManager::clearScene();
        static_cast<Node *>(getRootSceneNode())->forget_zones();
        level.reset();
        world.clear();
        culler.sky_zone = {};
    }

    // Drawing

    void _updateSceneGraph(Ogre::Camera *camera) override {
        SceneManager::_updateSceneGraph(camera);
        world.update();
    }

    void _findVisibleObjects(Ogre::Camera *camera, Ogre::VisibleObjectsBoundsInfo *bounds,
                             bool only_casters) override {
        if (!culler.cull(camera, bounds, only_casters)) {
            SceneManager::_findVisibleObjects(camera, bounds, only_casters);
        }
    }

    // True skips the queue.
    bool fireRenderQueueStarted(Ogre::uint8 queue, const String &name) override {
        const bool is_sky =
            queue == Ogre::RENDER_QUEUE_SKIES_EARLY || queue == Ogre::RENDER_QUEUE_SKIES_LATE;
        return (is_sky && culler.is_sky_hidden) ||
               SceneManager::fireRenderQueueStarted(queue, name);
    }

    // Queries

    Ogre::AxisAlignedBoxSceneQuery *createAABBQuery(const Ogre::AxisAlignedBox &box,
                                                    Ogre::uint32 mask) override {
        auto *query = masked(new_box_query(this, world), mask);
        query->setBox(box);
        return query;
    }

    Ogre::SphereSceneQuery *createSphereQuery(const Ogre::Sphere &sphere,
                                              Ogre::uint32 mask) override {
        auto *query = masked(new_sphere_query(this, world), mask);
        query->setSphere(sphere);
        return query;
    }

    Ogre::PlaneBoundedVolumeListSceneQuery *
    createPlaneBoundedVolumeQuery(const Ogre::PlaneBoundedVolumeList &volumes,
                                  Ogre::uint32 mask) override {
        auto *query = masked(new_volume_query(this, world), mask);
        query->setVolumes(volumes);
        return query;
    }

    Ogre::RaySceneQuery *createRayQuery(const Ogre::Ray &ray, Ogre::uint32 mask) override {
        auto *query = masked(new_ray_query(this, world), mask);
        query->setRay(ray);
        return query;
    }

    Ogre::IntersectionSceneQuery *createIntersectionQuery(Ogre::uint32 mask) override {
        return masked(new_pair_query(this, world), mask);
    }

    // World geometry

    // A file in a folder is read by its path, so that it finds the files that it refers to.
    void setWorldGeometry(const String &name) override {
        auto &resources = Ogre::ResourceGroupManager::getSingleton();
        if (!resources.resourceExistsInAnyGroup(name)) {
            load(name, nullptr);
            return;
        }
        const String &world_group = resources.getWorldResourceGroupName();
        const bool in_world_group = resources.resourceGroupExists(world_group) &&
                                    resources.resourceExists(world_group, name);
        const String &group =
            in_world_group ? world_group : resources.findGroupContainingResource(name);
        const Ogre::FileInfoListPtr files = resources.findResourceFileInfo(group, name);
        if (!files->empty() && files->front().archive->getType() == "FileSystem") {
            load(files->front().archive->getName() + "/" + files->front().filename, nullptr);
        } else {
            const String bytes = resources.openResource(name, group)->getAsString();
            load(name, &bytes);
        }
    }

    // `type` is an extension such as "glb", for a stream whose name has none.
    void setWorldGeometry(Ogre::DataStreamPtr &stream, const String &type) override {
        if (!stream) {
            fail(PCZ_ERROR_ARGUMENT, "the level's stream is null");
        }
        const String bytes = stream->getAsString();
        load(type.empty() ? stream->getName() : stream->getName() + "." + type, &bytes);
    }

    Ogre::ViewPoint getSuggestedViewpoint(bool random) override {
        return level ? level->viewpoint : SceneManager::getSuggestedViewpoint(random);
    }

    // Options

    bool setOption(const String &key, const void *value) override {
        bool *flag = flag_named(key);
        const std::vector<pcz_zone> typed = zones_named(key);
        if (!value || (!flag && typed.empty())) {
            return false;
        }
        if (flag) {
            *flag = *static_cast<const bool *>(value);
            return true;
        }
        const String type = type_named(static_cast<const String *>(value)->c_str());
        for (const pcz_zone zone : typed) {
            world.check(pcz_zone_set_type(world.edit(), zone, type.c_str(), nullptr, 0));
        }
        if (key == ZONE_TYPE) {
            world.zone_type = type;
            overrules_levels = true;
        }
        return true;
    }

    bool getOption(const String &key, void *value) override {
        const std::vector<pcz_zone> typed = zones_named(key);
        if (key == "pcz::Zones/1") {
            *static_cast<Zones **>(value) = &zones;
        } else if (const bool *flag = flag_named(key)) {
            *static_cast<bool *>(value) = *flag;
        } else if (!typed.empty()) {
            pcz_zone_desc desc;
            check(pcz_zone_get(world.get(), typed.front(), &desc));
            *static_cast<String *>(value) = desc.type;
        } else {
            return false;
        }
        return true;
    }

    bool hasOption(const String &key) const override {
        return const_cast<Manager *>(this)->flag_named(key) || !zones_named(key).empty();
    }

    bool getOptionKeys(Ogre::StringVector &keys) override {
        keys.insert(keys.end(), {ZONE_TYPE, "UsePortals", "Occlusion", "WorldEntities"});
        return true;
    }

    bool getOptionValues(const String &key, Ogre::StringVector &values) override {
        if (zones_named(key).empty()) {
            return false;
        }
        for (uint32_t i = 0; const auto *plugin = pcz_registry_plugin(world.get_registry(), i);
             i++) {
            for (uint32_t k = 0; k < plugin->type_count; k++) {
                values.emplace_back(plugin->types[k]->name);
            }
        }
        return true;
    }

  private:
    Ogre::SceneNode *createSceneNodeImpl() override {
        return new Node(this, world, Ogre::BLANKSTRING);
    }

    Ogre::SceneNode *createSceneNodeImpl(const String &name) override {
        return new Node(this, world, name);
    }

    template <class Query> static Query *masked(Query *query, Ogre::uint32 mask) {
        query->setQueryMask(mask);
        return query;
    }

    bool *flag_named(const String &key) {
        return key == "UsePortals"      ? &culler.uses_portals
               : key == "Occlusion"     ? &culler.uses_occlusion
               : key == "WorldEntities" ? &makes_entities
                                        : nullptr;
    }

    // "ZoneType" is for all zones, the default one first, and "ZoneType/hall" for one.
    std::vector<pcz_zone> zones_named(const String &key) const {
        if (key == ZONE_TYPE) {
            return list(pcz_world_zones, world.get());
        }
        const bool names_one = key.rfind(ZONE_TYPE + "/", 0) == 0;
        const pcz_zone zone =
            names_one ? zones.getZoneByName(key.substr(ZONE_TYPE.size() + 1)) : pcz_zone{};
        return zone.bits ? std::vector{zone} : std::vector<pcz_zone>{};
    }

    // The old level stays until the new one has been read and found to fit.
    void load(const String &path, const String *bytes) {
        const LevelFile file(world, path, bytes, makes_entities,
                             overrules_levels ? world.zone_type.c_str() : nullptr);
        auto next = std::make_unique<Level>(*this, zones, world);
        next->check_names(file, level.get());
        if (level) {
            level->remove();
            level.reset();
        }
        try {
            next->build(file);
        } catch (...) {
            next->remove();
            throw;
        }
        level = std::move(next);
    }

    Culler culler;
    ZoneEditor zones;
    std::unique_ptr<Level> level;
    bool makes_entities = true;
    bool overrules_levels = false; // their zones get the chosen type, whatever the file says
};

class Plugin final : public Ogre::Plugin, private Ogre::SceneManagerFactory {
  public:
    const String &getName() const override {
        return TYPE_NAME;
    }
    // Unlike Ogre's own plugins, it needs no window first.
    void install() override {
        Ogre::Root::getSingleton().addSceneManagerFactory(this);
        has_factory = true;
    }
    void initialise() override {
    }
    void shutdown() override {
        if (std::exchange(has_factory, false)) {
            Ogre::Root::getSingleton().removeSceneManagerFactory(this);
        }
    }
    // With no window, shutdown is never called. Root's destructor then comes here when its list of
    // factories has gone, and so has its particle manager, which can be asked.
    void uninstall() override {
        if (Ogre::ParticleSystemManager::getSingletonPtr()) {
            shutdown();
        }
    }

  private:
    bool has_factory = false;

#if OGRE_VERSION_MAJOR < 14
    void initMetaData() const override {
        mMetaData.typeName = TYPE_NAME;
        mMetaData.worldGeometrySupported = true;
    }
#else
    const String &getTypeName() const override {
        return TYPE_NAME;
    }
#endif
    Ogre::SceneManager *createInstance(const String &name) override {
        return new Manager(name);
    }
    void destroyInstance(Ogre::SceneManager *manager) override {
        delete manager;
    }
};

Plugin plugin;

} // namespace
} // namespace pcz

extern "C" PCZ_EXPORT void dllStartPlugin() {
    Ogre::Root::getSingleton().installPlugin(&pcz::plugin);
}

extern "C" PCZ_EXPORT void dllStopPlugin() {
    Ogre::Root::getSingleton().uninstallPlugin(&pcz::plugin);
}
