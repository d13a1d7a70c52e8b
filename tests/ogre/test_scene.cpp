// Edits and queries, against the default scene manager's.
#include "headless.h"

#include <random>

namespace {

struct Dice {
    std::mt19937 engine;
    size_t below(size_t limit) {
        return engine() % limit;
    }
    Real between(Real low, Real high) {
        return low + (high - low) * Real(below(100003)) / 100003;
    }
    Vector3 within(Real reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    Vector3 near_house() {
        return Vector3(12, 2, 0) + within(1) * Vector3(16, 3, 6);
    }
};

// The same seed makes the same edits to any scene.
struct Editor {
    SceneManager *scene;
    Dice dice;
    std::vector<SceneNode *> nodes{};
    std::vector<Entity *> entities{};
    int made = 0;

    void add() {
        const bool is_child = !nodes.empty() && dice.below(3) == 0;
        SceneNode *node =
            is_child ? nodes[dice.below(nodes.size())]->createChildSceneNode(dice.within(2))
                     : add_node(scene, dice.near_house());
        nodes.push_back(node);
        for (size_t i = dice.below(3); i > 0; i--) {
            const bool is_puppet = dice.below(8) == 0;
            entities.push_back(
                scene->createEntity(std::to_string(made++), is_puppet ? "puppet" : "cube"));
            entities.back()->setQueryFlags(1U << dice.below(3));
            node->attachObject(entities.back());
            if (is_puppet) {
                Entity *held = scene->createEntity(std::to_string(made++), "cube");
                entities.back()->attachObjectToBone("hand", held, Quaternion::IDENTITY,
                                                    dice.within(3));
            }
        }
    }

    void adopt(SceneNode *node, SceneNode *parent) {
        for (const Node *above = parent; above; above = above->getParent()) {
            parent = above == node ? nullptr : parent;
        }
        if (node->getParent()) {
            node->getParent()->removeChild(node);
        }
        if (parent) {
            parent->addChild(node);
        }
    }

    void edit() {
        const size_t index = dice.below(nodes.size());
        SceneNode *node = nodes[index];
        SceneNode *other = nodes[dice.below(nodes.size())];
        Entity *&entity = entities[dice.below(entities.size())];
        switch (dice.below(16)) {
        case 0:
            return adopt(node, other);
        case 1:
            return adopt(node, dice.below(4) ? scene->getRootSceneNode() : nullptr);
        case 2:
            scene->destroySceneNode(node);
            nodes.erase(nodes.begin() + long(index));
            return add();
        case 3:
            scene->destroyEntity(entity);
            entity = entities.back();
            entities.pop_back();
            return add();
        case 4:
            entity->detachFromParent();
            return node->attachObject(entity);
        case 5:
            if (node->numAttachedObjects() > 0) {
                dice.below(2) ? node->detachObject(static_cast<unsigned short>(0))
                              : node->detachObject(node->getAttachedObject(0)->getName());
            }
            return;
        case 6:
            return dice.below(2) ? node->detachAllObjects() : node->removeAllChildren();
        case 7:
            return node->setScale(Vector3(dice.below(6) ? dice.between(-2, 2) : 0));
        case 8:
            return node->rotate(dice.within(1).normalisedCopy(), Radian(1));
        case 9:
            node->translate(dice.within(1));
            return node->_update(true, false);
        case 10:
            return node->setPosition(node->getParent() == scene->getRootSceneNode()
                                         ? dice.near_house()
                                         : dice.within(2));
        default:
            return node->translate(dice.within(1));
        }
    }
};

Names names_of(SceneManager *scene, RegionSceneQuery *query) {
    Names names;
    for (const MovableObject *object : query->execute().movables) {
        names.insert(object->getName());
    }
    scene->destroyQuery(query);
    return names;
}

// The answers to one query of each kind but the sphere, and the scene's bounds.
std::vector<Names> answers_of(SceneManager *scene, Dice dice) {
    const Vector3 at = dice.near_house();
    const uint32 mask = 1 + uint32(dice.below(7));
    PlaneBoundedVolumeList volumes(2);
    volumes[1].outside = Plane::POSITIVE_SIDE;
    for (int i = 0; i < 6; i++) {
        volumes[i % 2].planes.emplace_back(dice.within(1).normalisedCopy(), at + dice.within(2));
    }
    std::vector<Names> answers = {
        names_of(scene, scene->createAABBQuery({at - 3, at + 3}, mask)),
        names_of(scene, scene->createAABBQuery(AxisAlignedBox::BOX_INFINITE, mask)),
        names_of(scene, scene->createPlaneBoundedVolumeQuery(volumes, mask)),
        {},
        {}};
    RaySceneQuery *ray = scene->createRayQuery({at, dice.within(1) * Vector3(5, 0.2F, 1)}, mask);
    for (const RaySceneQueryResultEntry &hit : ray->execute()) {
        answers[3].insert(hit.movable->getName() + " at " + std::to_string(hit.distance));
    }
    scene->destroyQuery(ray);
    IntersectionSceneQuery *pairs = scene->createIntersectionQuery(mask);
    for (const auto &[a, b] : pairs->execute().movables2movables) {
        answers[4].insert(std::min(a->getName(), b->getName()) + " and " +
                          std::max(a->getName(), b->getName()));
    }
    scene->destroyQuery(pairs);
    return answers;
}

// The default manager tests bounding spheres. We test boxes, as Ogre's other managers do.
void check_sphere(SceneManager *scene, const Sphere &sphere) {
    Names expected;
    for (const auto &[name, object] : scene->getMovableObjects("Entity")) {
        if (object->isInScene() && sphere.intersects(object->getWorldBoundingBox())) {
            expected.insert(name);
        }
    }
    assert_true(names_of(scene, scene->createSphereQuery(sphere)) == expected);
}

// Whether a line from the eye reaches a point through no wall but at an opening.
bool is_in_sight(const Vector3 &eye, const Vector3 &point) {
    const Ray line(eye, point - eye);
    const auto room_at = [&](Real t) {
        const Vector3 p = line.getPoint(t);
        return AxisAlignedBox(0, 0, -4, 24, 4, 4).contains(p) ? std::min(int(p.x / 8), 2) : -1;
    };
    for (int step = 0; step < 500; step++) {
        const Real t = Real(step) / 500;
        const Vector3 p = line.getPoint(t);
        const int i = std::clamp(int(std::lround(p.x / 8)), 0, 3);
        const bool is_in_opening = std::abs(p.x - 8.0F * Real(i)) < 0.1F && p.y > 0.4F &&
                                   p.y < 2.9F && std::abs(p.z - OPENING_Z[i]) < 0.9F;
        if (room_at(t) != room_at(t + 1.0F / 500) && !is_in_opening) {
            return false;
        }
    }
    return true;
}

void test_random_edits(void **) {
    size_t found[5] = {}, in_sight = 0, ours = 0, theirs = 0;
    for (uint32 seed = 1; seed <= 6; seed++) {
        const Scene plain("DefaultSceneManager"), zoned("pcz");
        Editor editors[] = {{plain, {std::mt19937(seed)}}, {zoned, {std::mt19937(seed)}}};
        Camera *cameras[] = {add_camera(plain, "eye"), add_camera(zoned, "eye")};
        Dice dice{std::mt19937(seed + 100)};
        for (int frame = 0; frame < 40; frame++) {
            const Vector3 eye = dice.near_house(), target = dice.near_house();
            for (int i = 0; i < 2; i++) {
                for (int k = 0; k < (frame ? 12 : seed % 2 ? 150 : 50); k++) {
                    frame ? editors[i].edit() : editors[i].add();
                }
                aim(cameras[i], eye, target);
            }
            if (frame == int(seed) * 3 - 3) {
                add_rooms(zoned);
            }
            const Names all = seen_by(cameras[0]), seen = seen_by(cameras[1]);
            theirs += all.size();
            ours += seen.size();
            for (const String &name : all) {
                const Entity *entity = zoned->getEntity(name);
                const Vector3 center = entity->getWorldBoundingBox().getCenter();
                if (!entity->isParentTagPoint() && cameras[1]->isVisible(center) &&
                    is_in_sight(eye, center)) {
                    assert_int_equal(seen.count(name), 1);
                    in_sight++;
                }
            }
            for (const String &name : seen) {
                assert_true(zoned->getEntity(name)->isInScene());
            }
            const auto expected = answers_of(plain, dice), answers = answers_of(zoned, dice);
            for (size_t kind = 0; kind < 5; kind++) {
                assert_same(answers[kind], expected[kind]);
                found[kind] += answers[kind].size();
            }
            check_sphere(zoned, {dice.near_house(), dice.between(0, 6)});
            for (const auto &[name, object] : zoned->getMovableObjects("Entity")) {
                AxisAlignedBox whole = zoned->getRootSceneNode()->_getWorldAABB();
                whole.setExtents(whole.getMinimum() - 1e-3F, whole.getMaximum() + 1e-3F);
                assert_true(!object->isInScene() || object->isParentTagPoint() ||
                            whole.contains(object->getWorldBoundingBox()));
            }
        }
    }
    assert_in_range(*std::min_element(found, found + 5), 100, SIZE_MAX);
    assert_in_range(in_sight, 500, SIZE_MAX);
    assert_in_range(ours, 0, theirs * 3 / 4);
    assert_string_equal(logs->complaints.c_str(), "");
}

void test_odd_shapes_and_cameras(void **) {
    const Scene scene("pcz");
    Camera *camera = add_camera(scene, "eye");
    const Entity *near = add_crate(scene, {0, 0, -5});
    const Entity *far = add_box(scene, Vector3(1e20F), Vector3(2e20F));
    assert_true(sees(camera, near));
    RaySceneQuery *still = scene->createRayQuery({{0, 0, -5}, Vector3::ZERO});
    assert_int_equal(still->execute().size(), 1);
    scene->destroyQuery(still);
    assert_true(names_of(scene, scene->createAABBQuery({Vector3(1e19F), Vector3(3e20F)})) ==
                Names{far->getName()});
    assert_true(names_of(scene, scene->createAABBQuery({})).empty());

    camera->setCustomViewMatrix(true, Affine3::getScale(0, 1, 1));
    assert_true(sees(camera, near));
    assert_true(std::exchange(logs->complaints, "").find("'eye'") != String::npos);
}

void test_a_listener_destroys_what_is_yet_to_be_reported(void **) {
    struct Wrecker final : SceneQueryListener {
        bool queryResult(MovableObject *object) override {
            count++;
            object->_getManager()->destroyAllEntities();
            return true;
        }
        bool queryResult(SceneQuery::WorldFragment * /*fragment*/) override {
            return true;
        }
        int count = 0;
    } wrecker;
    const Scene scene("pcz");
    for (int i = 0; i < 40; i++) {
        add_crate(scene, Vector3(Real(i)));
    }
    scene->_updateSceneGraph(nullptr);
    RegionSceneQuery *all = scene->createAABBQuery(AxisAlignedBox::BOX_INFINITE);
    all->execute(&wrecker);
    scene->destroyQuery(all);
    assert_int_equal(wrecker.count, 1);
}

// As under an overlay.
void test_nodes_under_one_of_ogres_own(void **) {
    const Scene scene("pcz");
    SceneNode top(nullptr);
    SceneNode *child = scene->createSceneNode();
    SceneNode *grandchild = child->createChildSceneNode();
    grandchild->attachObject(scene->createEntity("cube"));
    top.addChild(child);
    for (const Real x : {1.0F, 2.0F}) {
        grandchild->setPosition(x, 0, 0);
        top._update(true, false);
        assert_true(top._getWorldAABB().getCenter() == Vector3(x, 0, 0));
    }
    assert_true(names_of(scene, scene->createAABBQuery(AxisAlignedBox::BOX_INFINITE)).empty());
}

} // namespace

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): it then fails
    const CMUnitTest tests[] = {
        cmocka_unit_test(test_random_edits),
        cmocka_unit_test(test_odd_shapes_and_cameras),
        cmocka_unit_test(test_a_listener_destroys_what_is_yet_to_be_reported),
        cmocka_unit_test(test_nodes_under_one_of_ogres_own),
    };
    return run_headless(tests, argc, argv);
}
