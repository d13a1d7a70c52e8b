// Each of Ogre's features draws the same picture with pcz as with the default scene manager.
#include "stage.h"

#include <OgreBillboardSet.h>
#include <OgreHardwarePixelBuffer.h>
#include <OgreHighLevelGpuProgram.h>
#include <OgreHighLevelGpuProgramManager.h>
#include <OgreInstancedEntity.h>
#include <OgreParticle.h>
#include <OgreParticleSystem.h>
#include <OgreRenderTexture.h>
#include <OgreRenderWindow.h>
#include <OgreShadowCameraSetupLiSPSM.h>
#include <OgreStaticGeometry.h>
#include <OgreSubEntity.h>
#include <OgreTechnique.h>
#include <OgreTextureManager.h>
#include <OgreViewport.h>

#include <functional>
#include <random>

namespace {

constexpr uint32 WIDTH = 160, HEIGHT = 90;
constexpr size_t FEW_PIXELS = 4;

Logs *logs;
RenderTarget *target;

struct Shot {
    Vector3 eye, target;
};

const std::vector<Shot> HOUSE_SHOTS = {
    {{1, 2, 2}, {8, 1.5F, -1}},           // through two rooms
    {{14, 2, -2}, {13, 1, 3}},            // at walls alone
    {{21, 2, 1}, {28, 1, -1}},            // out of the window
    {{8, 1.7F, -2}, {16, 1.5F, 1}},       // in a doorway
    {{-9, 6, 11}, {8, 1, 0}},             // outdoors
    {{-4, 1.8F, 0.6F}, {8, 1.5F, -1.5F}}, // in at the front door
    {{12, 2, 4.02F}, {20, 2, 3}},         // just outside a wall, which the near plane cuts
};

struct Picture {
    std::vector<uint32> pixels;
    size_t batches;
};

Picture take_picture(Camera *camera, const Shot &shot) {
    aim(camera, shot.eye, shot.target);
    // Some shadow cameras and bones go by the frame before.
    for (int frame = 0; frame < 2; frame++) {
        Root::getSingleton().renderOneFrame(0);
    }
    Picture picture{std::vector<uint32>(size_t{WIDTH} * HEIGHT),
                    target->getStatistics().batchCount};
    const PixelBox box(WIDTH, HEIGHT, 1, PF_BYTE_RGBA, picture.pixels.data());
    target->copyContentsToMemory(box, box);
    return picture;
}

size_t difference(const Picture &a, const Picture &b) {
    size_t count = 0;
    for (size_t i = 0; i < a.pixels.size(); i++) {
        int most = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            most = std::max(
                most, std::abs(int(a.pixels[i] >> shift & 255) - int(b.pixels[i] >> shift & 255)));
        }
        count += most > 2;
    }
    return count;
}

Viewport *show(Camera *camera) {
    target->removeAllViewports();
    camera->setAspectRatio(Real(WIDTH) / HEIGHT);
    Viewport *viewport = target->addViewport(camera);
    viewport->setBackgroundColour(ColourValue(1, 0, 1));
    return viewport;
}

// Crates of three colours, in the rooms and round the house.
void each_crate(uint32 seed, int count,
                const std::function<void(const Vector3 &, const String &)> &add) {
    std::mt19937 random(seed);
    const auto between = [&](Real low, Real high) {
        return low + (high - low) * Real(random() % 10007) / 10007;
    };
    for (int i = 0; i < count; i++) {
        add({between(-4, 28), between(0.5F, 3), between(-6, 6)}, "paint" + std::to_string(i % 3));
    }
}

Light *add_light(SceneManager *scene, Light::LightTypes type, const Vector3 &position,
                 const Vector3 &direction) {
    Light *light = scene->createLight();
    light->setType(type);
    light->setDiffuseColour(0.5F, 0.45F, 0.4F);
    light->setAttenuation(14, 1, 0, 0);
    light->setSpotlightRange(Degree(60), Degree(80));
    add_node(scene, position)->attachObject(light);
    light->getParentSceneNode()->setDirection(direction, Node::TS_WORLD);
    return light;
}

using Feature = std::function<void(SceneManager *, Camera *, Viewport *)>;

std::vector<Picture> pictures_of(const String &type, const Feature &feature) {
    const Scene scene(type);
    scene->setAmbientLight(ColourValue(0.4F, 0.4F, 0.4F));
    add_light(scene, Light::LT_DIRECTIONAL, Vector3::ZERO, {3, -4, -2});
    add_box(scene, {-20, -1, -20}, {44, -0.01F, 20}, "paint1")->setCastShadows(false);
    add_walls(scene);
    each_crate(1, 90, [&](const Vector3 &at, const String &paint) {
        add_box(scene, at - 0.25F, at + 0.25F, paint);
    });
    add_rooms(scene);
    Camera *camera = add_camera(scene, "eye");
    feature(scene, camera, show(camera));
    std::vector<Picture> pictures;
    pictures.reserve(HOUSE_SHOTS.size());
    for (const Shot &shot : HOUSE_SHOTS) {
        pictures.push_back(take_picture(camera, shot));
    }
    target->removeAllViewports();
    return pictures;
}

const Feature NOTHING = [](SceneManager *, Camera *, Viewport *) {};

// Returns the share of the default manager's batches that pcz drew.
double compare(const std::vector<Picture> &expected, const std::vector<Picture> &pictures) {
    size_t worst = 0, theirs = 0, ours = 0;
    for (size_t i = 0; i < pictures.size(); i++) {
        const size_t wrong = difference(expected[i], pictures[i]);
        if (wrong > FEW_PIXELS) {
            print_error("shot %zu: %zu pixels differ\n", i, wrong);
        }
        worst = std::max(worst, wrong);
        theirs += expected[i].batches;
        ours += pictures[i].batches;
    }
    assert_in_range(worst, 0, FEW_PIXELS);
    assert_string_equal(std::exchange(logs->complaints, "").c_str(), "");
    return double(ours) / double(theirs);
}

// The feature must itself change what is seen, indoors and out.
double check(const Feature &feature) {
    static const std::vector<Picture> plain = pictures_of("DefaultSceneManager", NOTHING);
    const std::vector<Picture> expected = pictures_of("DefaultSceneManager", feature);
    size_t changed[2] = {};
    for (size_t i = 0; i < plain.size(); i++) {
        changed[i >= 4] += difference(plain[i], expected[i]);
    }
    assert_true(changed[0] > 10 * FEW_PIXELS && changed[1] > 10 * FEW_PIXELS);
    return compare(expected, pictures_of("pcz", feature));
}

void test_entities(void **) {
    assert_true(compare(pictures_of("DefaultSceneManager", NOTHING), pictures_of("pcz", NOTHING)) <
                0.75);
}

void test_hierarchies(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        SceneNode *top = add_node(scene, {-3, 2, 0});
        SceneNode *link = top;
        for (int i = 0; i < 24; i++) {
            link = link->createChildSceneNode(Vector3(1.3F, 0, 0),
                                              Quaternion(Degree(25), Vector3::UNIT_X));
            link->createChildSceneNode(Vector3::UNIT_Y)->attachObject(scene->createEntity("cube"));
        }
        Root::getSingleton().renderOneFrame(0);
        top->translate(0.5F, 0, -1);
        top->setScale(1, 0.6F, 0.8F);
    });
}

void test_bone_attachments(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        each_crate(2, 12, [&](const Vector3 &at, const String &paint) {
            Entity *puppet = scene->createEntity("puppet");
            Entity *held = scene->createEntity("cube");
            held->setMaterialName(paint);
            puppet->attachObjectToBone("hand", held);
            add_node(scene, at)->attachObject(puppet);
            Bone *hand = puppet->getSkeleton()->getBone("hand");
            hand->setManuallyControlled(true);
            hand->setPosition(4, 0.2F, 0.3F); // often in the next room
            puppet->_updateAnimation();
        });
    });
}

void test_static_geometry(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        StaticGeometry *geometry = scene->createStaticGeometry("crates");
        geometry->setRegionDimensions(Vector3(5));
        Entity *crate = scene->createEntity("cube");
        each_crate(3, 60, [&](const Vector3 &at, const String &paint) {
            crate->setMaterialName(paint);
            geometry->addEntity(crate, at, Quaternion::IDENTITY, Vector3(0.7F));
        });
        geometry->build();
    });
}

void test_instancing(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        scene->createInstanceManager("crates", "cube", RGN_DEFAULT,
                                     InstanceManager::HWInstancingBasic, 3);
        int count = 0;
        each_crate(4, 30, [&](const Vector3 &at, const String &) {
            InstancedEntity *crate = scene->createInstancedEntity("instanced", "crates");
            if (count++ % 2) {
                add_node(scene, at)->attachObject(crate);
            } else {
                crate->setPosition(at);
            }
        });
    });
}

void test_particles_and_billboards(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        each_crate(5, 20, [&](const Vector3 &at, const String &) {
            ParticleSystem *sparks = scene->createParticleSystem();
            sparks->setMaterialName("glow");
            sparks->setDefaultDimensions(0.4F, 0.4F);
            add_node(scene, at)->attachObject(sparks);
            sparks->_update(0.01F);
            for (int i = -1; i < 2; i++) {
                Particle *spark = sparks->createParticle();
                spark->mPosition = at;
                spark->mDirection = {Real(2 * i), 0.3F, Real(i)};
                spark->mTimeToLive = 100;
            }
            sparks->_update(1);

            BillboardSet *sign = scene->createBillboardSet(1);
            sign->setMaterialName("glow");
            sign->setDefaultDimensions(0.5F, 0.5F);
            sign->createBillboard(0, 0.5F, 1);
            add_node(scene, at)->attachObject(sign);
        });
    });
}

void test_visibility_masks(void **) {
    check([](SceneManager *scene, Camera *, Viewport *viewport) {
        uint32 count = 0;
        each_crate(6, 60, [&](const Vector3 &at, const String &paint) {
            add_box(scene, at - 0.4F, at + 0.4F, paint)->setVisibilityFlags(1U << count++ % 3);
        });
        scene->setVisibilityMask(3);
        viewport->setVisibilityMask(6);
    });
}

void add_lamps(SceneManager *scene) {
    add_light(scene, Light::LT_POINT, {11, 3, 0.5F}, -Vector3::UNIT_Y);
    add_light(scene, Light::LT_SPOTLIGHT, {-3, 3, 1}, {1, -0.3F, -0.2F});
}

void test_lights(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) { add_lamps(scene); });
}

template <ShadowTechnique technique> void test_stencil_shadows(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        scene->setShadowTechnique(technique);
        scene->setShadowDirectionalLightExtrusionDistance(50);
        Root::getSingleton().renderOneFrame(0); // the default manager has no spheres until then
        for (const auto &[name, object] : scene->getMovableObjects("Entity")) {
            object->getWorldBoundingSphere(true);
        }
        add_lamps(scene);
    });
}

template <bool is_warped> void test_texture_shadows(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        scene->setShadowTechnique(SHADOWTYPE_TEXTURE_MODULATIVE);
        scene->setShadowTextureSettings(128, 2);
        scene->setShadowFarDistance(30);
        scene->setShadowDirectionalLightExtrusionDistance(50);
        if (is_warped) {
            scene->setShadowCameraSetup(LiSPSMShadowCameraSetup::create());
        }
        add_light(scene, Light::LT_SPOTLIGHT, {-3, 3, 1}, {1, -0.3F, -0.2F});
        // Only what casts none receives these shadows.
        for (const Real x : {0.5F, 8.5F, 16.5F}) {
            add_box(scene, {x, WALL, -3.5F}, {x + 7, 0.3F, 3.5F})->setCastShadows(false);
        }
        for (const auto &[name, object] : scene->getMovableObjects("Entity")) {
            object->setCastShadows(object->getCastShadows() &&
                                   object->getParentNode()->getPosition().y < 3.8F); // no roof's
        }
    });
}

template <bool is_clipped> void test_reflections(void **) {
    for (const Plane &mirror : {Plane(Vector3::UNIT_Z, -3.7F), Plane(Vector3::UNIT_Y, 0.3F)}) {
        check([&](SceneManager *, Camera *camera, Viewport *) {
            camera->enableReflection(mirror);
            if (is_clipped) {
                camera->enableCustomNearClipPlane(mirror);
            }
        });
    }
}

void test_custom_projections(void **) {
    check([](SceneManager *, Camera *camera, Viewport *) {
        camera->setProjectionType(PT_ORTHOGRAPHIC);
        camera->setOrthoWindowHeight(7);
    });
    check([](SceneManager *, Camera *camera, Viewport *) {
        camera->setFrustumOffset(0.5F, -0.2F);
        camera->setFarClipDistance(0);
    });
    check([](SceneManager *, Camera *camera, Viewport *) {
        Matrix4 sheared = camera->getProjectionMatrix();
        sheared[0][1] = 0.4F;
        camera->setCustomProjectionMatrix(true, sheared);
    });
    check([](SceneManager *, Camera *camera, Viewport *) { camera->setNearClipDistance(3); });
}

void test_the_sky(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        scene->setSkyBox(true, "sky", 50, false);
        if (pcz::Zones *zones = pcz::Zones::of(scene)) {
            zones->setSkyZone(zones->getDefaultZone());
        }
    });
    check([](SceneManager *scene, Camera *, Viewport *) {
        scene->setSkyDome(true, "glow", 10, 8, 50, true, Quaternion::IDENTITY, 4, 4);
    });
    check([](SceneManager *scene, Camera *, Viewport *) {
        scene->setSkyPlane(true, Plane(-Vector3::UNIT_Y, -30), "glow");
        if (pcz::Zones *zones = pcz::Zones::of(scene)) {
            zones->setSkyZone(zones->getDefaultZone());
        }
    });
}

void test_the_sky_is_skipped_indoors(void **) {
    const Feature sky = [](SceneManager *scene, Camera *, Viewport *) {
        scene->setSkyPlane(true, Plane(-Vector3::UNIT_Y, -30), "glow");
    };
    const auto zoned = pictures_of("pcz", [&](SceneManager *scene, Camera *c, Viewport *v) {
        sky(scene, c, v);
        pcz::Zones::of(scene)->setSkyZone(pcz::Zones::of(scene)->getDefaultZone());
    });
    const auto always = pictures_of("pcz", sky);
    assert_int_equal(zoned[1].batches + 1, always[1].batches);
    assert_int_equal(zoned[2].batches, always[2].batches);
}

void test_endless_objects_and_wireframes(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        ManualObject *corner = scene->createManualObject();
        corner->setUseIdentityProjection(true);
        corner->setUseIdentityView(true);
        corner->begin("glow");
        for (const Vector3 &point : {Vector3(0, 0, -1), Vector3(1, 0, -1), Vector3(1, 1, -1)}) {
            corner->position(point);
        }
        corner->end();
        corner->setBoundingBox(AxisAlignedBox::BOX_INFINITE);
        scene->getRootSceneNode()->attachObject(corner);
    });
    check([](SceneManager *, Camera *camera, Viewport *) { camera->setPolygonMode(PM_WIREFRAME); });
}

void test_bounding_boxes(void **) {
    check([](SceneManager *scene, Camera *, Viewport *) {
        each_crate(7, 30, [&](const Vector3 &at, const String &) {
            SceneNode *group = add_node(scene, at);
            group->showBoundingBox(true);
            group->createChildSceneNode(Vector3::ZERO, Quaternion(Degree(30), Vector3::UNIT_Y))
                ->attachObject(scene->createEntity("cube"));
        });
    });
}

void test_occlusion(void ** /*state*/) {
    const Scene scene("pcz");
    Camera *camera = add_camera(scene, "eye");
    show(camera);
    Entity *wall = add_box(scene, {-9, -9, -0.3F}, {9, 9, 0}, "paint0");
    SceneNode *hinge = wall->getParentSceneNode();
    hinge->yaw(Degree(10));
    add_box(scene, {-1, -1, -6}, {1, 1, -5}, "paint1");
    const Shot shot{{0, 0, 5}, {0, 0, 0}};
    const auto batches_after = [&](int frames) {
        for (; frames > 0; frames--) {
            Root::getSingleton().renderOneFrame(0);
        }
        return target->getStatistics().batchCount;
    };
    const Picture plain = take_picture(camera, shot);
    assert_int_equal(plain.batches, 2);
    const bool on = true;
    assert_true(scene->setOption("Occlusion", &on));
    assert_int_equal(batches_after(3), 1);
    assert_int_equal(difference(take_picture(camera, shot), plain), 0);

    wall->setVisible(false);
    assert_int_equal(batches_after(1), 1);
    wall->setVisible(true);
    assert_int_equal(batches_after(3), 1);
    hinge->yaw(Degree(80));
    assert_int_equal(batches_after(1), 2);
    hinge->yaw(Degree(-80));
    assert_int_equal(batches_after(3), 1);
    const MaterialPtr glass = wall->getSubEntity(0)->getMaterial()->clone("pane");
    glass->setSceneBlending(SBT_TRANSPARENT_ALPHA);
    wall->setMaterial(glass);
    assert_int_equal(batches_after(1), 2);
    assert_int_equal(batches_after(3), 2);
}

// The default manager gets a copy of each entity. Returns as `compare` does.
double compare_level(SceneManager *level, const std::vector<Shot> &shots) {
    const Scene copy("DefaultSceneManager");
    for (const auto &[name, object] : level->getMovableObjects("Entity")) {
        const Node *source = object->getParentNode();
        SceneNode *node = add_node(copy, source->_getDerivedPosition());
        node->setOrientation(source->_getDerivedOrientation());
        node->setScale(source->_getDerivedScale());
        node->attachObject(copy->createEntity(static_cast<Entity *>(object)->getMesh()));
    }
    const auto pictures_in = [&](SceneManager *scene) {
        scene->setAmbientLight(ColourValue(0.5F, 0.5F, 0.5F));
        add_light(scene, Light::LT_DIRECTIONAL, Vector3::ZERO, {3, -4, -2});
        Camera *camera = add_camera(scene, "eye");
        show(camera);
        std::vector<Picture> pictures;
        pictures.reserve(shots.size());
        for (const Shot &shot : shots) {
            pictures.push_back(take_picture(camera, shot));
        }
        target->removeAllViewports();
        return pictures;
    };
    return compare(pictures_in(copy), pictures_in(level));
}

void test_the_town(void **) {
    const Scene town("pcz");
    town->setWorldGeometry(TOWN);
    std::vector<Shot> shots;
    size_t count = 0;
    for (const auto &[name, object] : town->getMovableObjects("Entity")) {
        if (StringUtil::endsWith(name, "/walls") && count++ % 2 == 0) {
            const Vector3 eye = object->getWorldBoundingBox(true).getCenter();
            shots.push_back(
                {eye, eye + Vector3(std::sin(Real(count)), -0.1F, std::cos(Real(count)))});
        }
    }
    assert_in_range(shots.size(), 20, 30);
    shots.push_back({{-10, 25, 30}, {30, 0, 0}});
    const ViewPoint start = town->getSuggestedViewpoint();
    shots.push_back({start.position, start.position - start.orientation.zAxis()});
    assert_true(compare_level(town, shots) < 0.5);
}

#ifdef FOUND_HOUSE
void test_found_zones(void **) {
    const Scene house("pcz");
    house->setWorldGeometry(FOUND_HOUSE);
    add_box(house, {11.8F, 1, 2.6F}, {12.2F, 1.4F, 4.4F}); // from a room, out through its wall
    std::vector<Shot> shots = HOUSE_SHOTS;
    // The last had its near plane in solid, where found zones promise nothing.
    shots.back() = {{10, 2, 6}, {12, 1.2F, 4}};
    assert_true(compare_level(house, shots) < 0.75);
}
#endif

// Its image is red to the west and blue to the east.
void test_terrain_has_its_texture(void **) {
    const Scene lawn("pcz");
    lawn->setWorldGeometry(LAWN);
    lawn->setAmbientLight(ColourValue::White);
    Camera *camera = add_camera(lawn, "eye");
    show(camera);
    const auto colour_at = [&](Real x) {
        Picture picture = take_picture(camera, {{x, 2, 11}, {x, 0, 10}});
        return PixelBox(WIDTH, HEIGHT, 1, PF_BYTE_RGBA, picture.pixels.data())
            .getColourAt(WIDTH / 2, HEIGHT / 2, 0);
    };
    const ColourValue west = colour_at(5), east = colour_at(15);
    target->removeAllViewports();
    assert_true(west.r > 0.8 && west.g + west.b < 0.2 && east.b > 0.8 && east.r + east.g < 0.2);
}

Pass *make_material(const String &name, const ColourValue &colour) {
    Pass *pass =
        MaterialManager::getSingleton().create(name, RGN_DEFAULT)->getTechnique(0)->getPass(0);
    pass->setAmbient(colour);
    pass->setDiffuse(colour);
    return pass;
}

// Each side has a colour of its own.
void make_sky() {
    const TexturePtr sides = TextureManager::getSingleton().createManual(
        "sky", RGN_DEFAULT, TEX_TYPE_CUBE_MAP, 1, 1, 0, PF_BYTE_RGBA);
    for (size_t side = 0; side < 6; side++) {
        uint8 colour[] = {0, uint8(40 * side), 200, 255};
        sides->getBuffer(side)->blitFromMemory(PixelBox(1, 1, 1, PF_BYTE_RGBA, colour));
    }
    Pass *pass = make_material("sky", ColourValue::White);
    pass->setLightingEnabled(false);
    pass->setDepthWriteEnabled(false);
    pass->createTextureUnitState()->setTexture(sides);
}

void make_materials() {
    make_sky();
    make_material("paint0", ColourValue(1, 0.2F, 0.2F));
    make_material("paint1", ColourValue(0.2F, 1, 0.2F));
    make_material("paint2", ColourValue(0.2F, 0.2F, 1));
    make_material("glow", ColourValue::Black)->setSelfIllumination(1, 1, 0);
    auto &programs = HighLevelGpuProgramManager::getSingleton();
    programs.createProgram("place", RGN_DEFAULT, "glsl", GPT_VERTEX_PROGRAM)->setSource(R"(
        #version 120
        attribute vec4 vertex;
        attribute vec4 uv1;
        attribute vec4 uv2;
        attribute vec4 uv3;
        uniform mat4 to_clip;
        varying vec4 tint;
        void main() {
            gl_Position = to_clip * vec4(dot(uv1, vertex), dot(uv2, vertex), dot(uv3, vertex), 1);
            tint = vertex + 0.5;
        })");
    programs.createProgram("tint", RGN_DEFAULT, "glsl", GPT_FRAGMENT_PROGRAM)
        ->setSource("varying vec4 tint; void main() { gl_FragColor = tint; }");
    Pass *instanced = make_material("instanced", ColourValue::White);
    instanced->setVertexProgram("place");
    instanced->setFragmentProgram("tint");
    instanced->getVertexProgramParameters()->setNamedAutoConstant(
        "to_clip", GpuProgramParameters::ACT_VIEWPROJ_MATRIX);
}

} // namespace

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): it then fails
    Logs own_logs;
    logs = &own_logs;
    Root root("", "", "");
    root.loadPlugin(OGRE_PLUGINS "/RenderSystem_GL");
    root.loadPlugin(PCZ_PLUGIN);
    root.setRenderSystem(root.getAvailableRenderers().at(0));
    root.initialise(false);
    root.createRenderWindow("pcz", 16, 16, false)->setAutoUpdated(false);
    auto &resources = ResourceGroupManager::getSingleton();
    resources.addResourceLocation(OGRE_MEDIA "/ShadowVolume", "FileSystem", RGN_INTERNAL);
    resources.initialiseAllResourceGroups();
    target = TextureManager::getSingleton()
                 .createManual("picture", RGN_DEFAULT, TEX_TYPE_2D, WIDTH, HEIGHT, 0, PF_BYTE_RGBA,
                               TU_RENDERTARGET)
                 ->getBuffer()
                 ->getRenderTarget();
    make_meshes();
    make_materials();

    const CMUnitTest tests[] = {
        cmocka_unit_test(test_entities),
        cmocka_unit_test(test_hierarchies),
        cmocka_unit_test(test_bone_attachments),
        cmocka_unit_test(test_static_geometry),
        cmocka_unit_test(test_instancing),
        cmocka_unit_test(test_particles_and_billboards),
        cmocka_unit_test(test_visibility_masks),
        cmocka_unit_test(test_lights),
        cmocka_unit_test(test_stencil_shadows<SHADOWTYPE_STENCIL_MODULATIVE>),
        cmocka_unit_test(test_stencil_shadows<SHADOWTYPE_STENCIL_ADDITIVE>),
        cmocka_unit_test(test_texture_shadows<false>),
        cmocka_unit_test(test_texture_shadows<true>),
        cmocka_unit_test(test_reflections<false>),
        cmocka_unit_test(test_reflections<true>),
        cmocka_unit_test(test_custom_projections),
        cmocka_unit_test(test_the_sky),
        cmocka_unit_test(test_the_sky_is_skipped_indoors),
        cmocka_unit_test(test_endless_objects_and_wireframes),
        cmocka_unit_test(test_bounding_boxes),
        cmocka_unit_test(test_occlusion),
        cmocka_unit_test(test_the_town),
        cmocka_unit_test(test_terrain_has_its_texture),
#ifdef FOUND_HOUSE
        cmocka_unit_test(test_found_zones),
#endif
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
