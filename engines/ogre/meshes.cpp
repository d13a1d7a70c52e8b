#include "meshes.h"

#include <OgreManualObject.h>
#include <OgreMaterialManager.h>
#include <OgreMesh.h>
#include <OgreTechnique.h>
#include <OgreTextureManager.h>
#include <cmath>

namespace pcz {
namespace {

const Ogre::String &group() {
    return Ogre::ResourceGroupManager::DEFAULT_RESOURCE_GROUP_NAME;
}

// Ogre's plain materials light colours as they are shown, and not in linear space.
Ogre::ColourValue shown(const float *linear, float alpha) {
    const auto part = [&](int i) { return std::pow(std::max(linear[i], 0.0F), 1 / 2.2F); };
    return Ogre::ColourValue(part(0), part(1), part(2), alpha);
}

Ogre::TextureAddressingMode addressing_of(pcz_wrap wrap) {
    return wrap == PCZ_WRAP_CLAMP    ? Ogre::TAM_CLAMP
           : wrap == PCZ_WRAP_MIRROR ? Ogre::TAM_MIRROR
                                     : Ogre::TAM_WRAP;
}

Ogre::Vector3 vector_at(const float *values, size_t index) {
    return {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

void add_vertex(Ogre::ManualObject &shape, const pcz_surface &surface, size_t index,
                const Ogre::Vector3 &normal) {
    shape.position(vector_at(surface.positions, index));
    shape.normal(normal);
    if (surface.uvs) {
        shape.textureCoord(surface.uvs[2 * index], surface.uvs[2 * index + 1]);
    }
    if (surface.colors) {
        const float *own = surface.colors + 4 * index;
        const float *base = surface.material->color;
        shape.colour((shown(own, own[3]) * shown(base, base[3])).saturateCopy());
    }
}

void add_triangles(Ogre::ManualObject &shape, const pcz_surface &surface) {
    const uint32_t index_count = 3 * surface.triangle_count;
    shape.estimateVertexCount(surface.normals ? surface.vertex_count : index_count);
    shape.estimateIndexCount(index_count);
    for (uint32_t i = 0; surface.normals && i < surface.vertex_count; i++) {
        add_vertex(shape, surface, i, vector_at(surface.normals, i));
    }
    for (uint32_t i = 0; i < index_count; i++) {
        if (!surface.normals) {
            const uint32_t *corners = surface.indices + i - i % 3;
            const auto corner = [&](int k) { return vector_at(surface.positions, corners[k]); };
            add_vertex(shape, surface, surface.indices[i],
                       Ogre::Math::calculateBasicFaceNormal(corner(0), corner(1), corner(2)));
        }
        shape.index(surface.normals ? surface.indices[i] : i);
    }
}

} // namespace

Meshes::~Meshes() {
    for (const Ogre::ResourcePtr &resource : resources) {
        if (resource->getCreator()->resourceExists(resource->getHandle())) {
            resource->getCreator()->remove(resource);
        }
    }
}

Ogre::String Meshes::next_name() const {
    return name_prefix + std::to_string(resources.size());
}

// Null with no render system, or if the image is damaged.
Ogre::TexturePtr Meshes::texture_of(const pcz_image &image) {
    auto [entry, is_new] = textures.try_emplace(image.bytes);
    if (!is_new || !Ogre::TextureManager::getSingletonPtr()) {
        return entry->second;
    }
    std::vector<uint8_t> pixels(size_t{4} * image.width * image.height);
    pcz_error error;
    if (pcz_image_decode(&image, pixels.data(), &error) != PCZ_OK) {
        log(PCZ_LOG_WARNING, error.message);
        return nullptr;
    }
    Ogre::Image decoded;
    decoded.loadDynamicImage(pixels.data(), image.width, image.height, Ogre::PF_BYTE_RGBA);
    entry->second = Ogre::TextureManager::getSingleton().loadImage(next_name(), group(), decoded);
    resources.push_back(entry->second);
    return entry->second;
}

Ogre::MaterialPtr Meshes::material_of(const pcz_material &material, bool has_colors) {
    Ogre::MaterialPtr &made = materials[{&material, has_colors}];
    if (made) {
        return made;
    }
    made = Ogre::MaterialManager::getSingleton().create(next_name(), group());
    resources.push_back(made);
    Ogre::Pass *pass = made->getTechnique(0)->getPass(0);
    pass->setAmbient(shown(material.color, 1));
    pass->setDiffuse(shown(material.color, material.color[3]));
    pass->setSelfIllumination(shown(material.emissive, 1));
    pass->setVertexColourTracking(has_colors ? Ogre::TVC_AMBIENT | Ogre::TVC_DIFFUSE
                                             : Ogre::TVC_NONE);
    if (material.double_sided) {
        pass->setCullingMode(Ogre::CULL_NONE);
    }
    if (material.alpha_mode == PCZ_ALPHA_BLEND) {
        pass->setSceneBlending(Ogre::SBT_TRANSPARENT_ALPHA);
        pass->setDepthWriteEnabled(false);
    } else if (material.alpha_mode == PCZ_ALPHA_MASK) {
        const float cutoff = std::min(material.alpha_cutoff, 1.0F);
        pass->setAlphaRejectSettings(Ogre::CMPF_GREATER_EQUAL, static_cast<uint8_t>(255 * cutoff));
    }
    if (const auto texture = material.image ? texture_of(*material.image) : nullptr) {
        Ogre::TextureUnitState *unit = pass->createTextureUnitState();
        unit->setTexture(texture);
        if (material.flags & PCZ_MATERIAL_NEAREST) {
            unit->setTextureFiltering(Ogre::FT_MAG, Ogre::FO_POINT);
        }
        unit->setTextureAddressingMode(addressing_of(material.wrap_u),
                                       addressing_of(material.wrap_v), Ogre::TAM_WRAP);
    }
    return made;
}

Ogre::MeshPtr Meshes::make(const pcz_surface *surfaces, uint32_t count) {
    Ogre::ManualObject shape(name_prefix);
    for (const pcz_surface *surface = surfaces; surface != surfaces + count; surface++) {
        shape.begin(material_of(*surface->material, surface->colors != nullptr));
        add_triangles(shape, *surface);
        shape.end();
    }
    Ogre::MeshPtr mesh = shape.convertToMesh(next_name(), group());
    resources.push_back(mesh);
    mesh->_setBounds(shape.getBoundingBox(), false); // Ogre's padding would reach through walls
    return mesh;
}

Ogre::MeshPtr Meshes::of(const pcz_mesh &mesh) {
    Ogre::MeshPtr &made = meshes[mesh.key];
    if (!made) {
        made = make(mesh.surfaces, mesh.surface_count);
    }
    return made;
}

const pcz_material *Meshes::ground_of(const pcz_geometry_material &own) {
    auto [entry, is_new] = grounds.try_emplace(&own);
    auto &[material, image] = entry->second;
    if (!is_new) {
        return &material;
    }
    std::copy_n(own.color, 3, material.color);
    std::copy_n(own.emissive, 3, material.emissive);
    material.color[3] = 1;
    material.wrap_u = material.wrap_v =
        own.flags & PCZ_GEOMETRY_CLAMP ? PCZ_WRAP_CLAMP : PCZ_WRAP_REPEAT;
    material.flags = own.flags & PCZ_GEOMETRY_NEAREST ? PCZ_MATERIAL_NEAREST : 0;
    image = {0, own.name, nullptr, own.image.bytes, own.image.byte_count, 0, 0};
    pcz_error error;
    if (image.bytes && pcz_image_measure(&image, &error) == PCZ_OK) {
        material.image = &image;
    } else if (image.bytes) {
        log(PCZ_LOG_WARNING, error.message);
    }
    return &material;
}

Ogre::MeshPtr Meshes::of(const pcz_world *world, const pcz_chunk &chunk) {
    const size_t vertex_count = chunk.vertex_count, triangle_count = chunk.triangle_count;
    std::vector<float> floats(12 * vertex_count);
    std::vector<uint32_t> words(4 * triangle_count);
    pcz_chunk_arrays all{};
    all.positions = floats.data();
    all.normals = all.positions + 3 * vertex_count;
    all.uvs = all.normals + 3 * vertex_count;
    all.colors = all.uvs + 2 * vertex_count;
    all.indices = words.data();
    all.materials = all.indices + 3 * triangle_count;
    pcz_geometry_materials list;
    check(pcz_zone_materials(world, chunk.zone, &list));
    check(pcz_chunk_painted_mesh(world, &chunk, &all));

    std::map<uint32_t, std::vector<uint32_t>> indices_by_material;
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        indices_by_material[all.materials[i / 3]].push_back(all.indices[i]);
    }
    std::vector<pcz_surface> surfaces;
    for (const auto &[material, indices] : indices_by_material) {
        pcz_surface &surface = surfaces.emplace_back();
        surface.positions = all.positions;
        surface.normals = all.normals;
        surface.uvs = all.uvs;
        surface.colors = all.colors;
        surface.indices = indices.data();
        surface.vertex_count = chunk.vertex_count;
        surface.triangle_count = static_cast<uint32_t>(indices.size() / 3);
        surface.material = ground_of(list.materials[material]);
    }
    return make(surfaces.data(), static_cast<uint32_t>(surfaces.size()));
}

} // namespace pcz
