#include "io/codecs/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstdio>
#include <exception>

struct draco_mesh {
    draco::Mesh mesh;
};

bool draco_claimed_size(const void *bytes, size_t size, uint64_t *out) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    uint32_t first = 0;
    uint32_t second = 0;
    uint8_t traversal = 0;
    const bool is_read =
        draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() &&
        header.version_major == 2 && header.version_minor == 2 &&
        header.encoder_type == draco::TRIANGULAR_MESH &&
        (!(header.flags & METADATA_FLAG_MASK) ||
         draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) &&
        (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || buffer.Decode(&traversal)) &&
        draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer);
    *out = uint64_t{first} + second;
    return is_read;
} catch (const std::exception &) {
    return false;
}

pcz_status draco_decode(const void *bytes, size_t size, draco_mesh **out, pcz_error *cause) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    auto decoded = std::make_unique<draco_mesh>();
    const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh);
    std::snprintf(cause->message, sizeof cause->message, "%s", status.error_msg());
    *out = status.ok() ? decoded.release() : nullptr;
    return status.ok() ? PCZ_OK : PCZ_ERROR_FORMAT;
} catch (const std::exception &) {
    std::snprintf(cause->message, sizeof cause->message, "it asks for more memory than there is");
    return PCZ_ERROR_LIMIT;
}

void draco_release(draco_mesh *mesh) {
    delete mesh;
}

uint32_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->mesh.num_points();
}

uint32_t draco_triangle_count(const draco_mesh *mesh) {
    return mesh->mesh.num_faces();
}

void draco_copy_indices(const draco_mesh *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face) {
        for (const draco::PointIndex &corner : mesh->mesh.face(face)) {
            *out++ = corner.value();
        }
    }
}

uint32_t draco_attribute_width(const draco_mesh *mesh, uint32_t id, bool *is_integer) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    *is_integer = attribute && draco::IsDataTypeIntegral(attribute->data_type());
    return attribute ? static_cast<uint8_t>(attribute->num_components()) : 0;
}

bool draco_copy_attribute(draco_mesh *mesh, uint32_t id, float *out) {
    draco::PointAttribute *attribute =
        mesh->mesh.attribute(mesh->mesh.GetAttributeIdByUniqueId(id));
    attribute->set_normalized(false);
    const uint32_t count = mesh->mesh.num_points();
    bool is_whole = attribute->is_mapping_identity() || attribute->indices_map_size() >= count;
    for (draco::PointIndex point(0); is_whole && point < count; ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        is_whole = value.value() < attribute->size() && attribute->ConvertValue(value, out);
        out += attribute->num_components();
    }
    return is_whole;
}
