// Between pcz's values, handles and errors, and Ogre's.
#ifndef PCZ_OGRE_BASE_H
#define PCZ_OGRE_BASE_H

#include <pcz/pcz.h>

#include <OgreAxisAlignedBox.h>
#include <OgreQuaternion.h>
#include <memory>
#include <utility>
#include <vector>

namespace pcz {

inline pcz_vec3 to_pcz(const Ogre::Vector3 &v) {
    return {v.x, v.y, v.z};
}

inline pcz_quat to_pcz(const Ogre::Quaternion &q) {
    return {q.x, q.y, q.z, q.w};
}

inline Ogre::Vector3 to_ogre(pcz_vec3 v) {
    return {Ogre::Real(v.x), Ogre::Real(v.y), Ogre::Real(v.z)};
}

inline Ogre::Quaternion to_ogre(pcz_quat q) {
    const Ogre::Quaternion turn{Ogre::Real(q.w), Ogre::Real(q.x), Ogre::Real(q.y), Ogre::Real(q.z)};
    return turn == Ogre::Quaternion::ZERO ? Ogre::Quaternion::IDENTITY : turn;
}

inline Ogre::AxisAlignedBox to_ogre(const pcz_box &box) {
    return {to_ogre(box.min), to_ogre(box.max)};
}

template <class T, auto destroy> struct Destroyer {
    void operator()(T *object) const {
        destroy(object);
    }
};

template <class T, auto destroy> using Owned = std::unique_ptr<T, Destroyer<T, destroy>>;

// Throws the Ogre exception that suits the status.
[[noreturn]] void fail(pcz_status status, const Ogre::String &message);

void log(pcz_log_level level, const Ogre::String &message);

inline void check(pcz_status status) {
    if (status != PCZ_OK) {
        fail(status, pcz_status_text(status));
    }
}

// All that a call such as pcz_world_zones lists.
template <class Handle>
std::vector<Handle> list(uint32_t (*call)(const pcz_world *, Handle *, uint32_t),
                         const pcz_world *world) {
    std::vector<Handle> all(call(world, nullptr, 0));
    call(world, all.data(), static_cast<uint32_t>(all.size()));
    return all;
}

} // namespace pcz

#endif
