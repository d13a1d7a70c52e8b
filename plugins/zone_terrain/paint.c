/* One picture stretched over the whole terrain, and another that repeats. */
#include "common/services.h"
#include "zone_terrain/terrain.h"

enum { DEFAULT_DETAIL_CELLS = 8 };

static const double MOST_REPEATS = 1e6;

static pcz_geometry_image image_of(const pcz_index_desc *desc, const char *name) {
    const pcz_option *option = zone_find_option(desc, name);
    return option && option->byte_count > 0
               ? (pcz_geometry_image){option->bytes, option->byte_count}
               : (pcz_geometry_image){0};
}

pcz_status terrain_read_material(terrain *land, const pcz_index_desc *desc) {
    static const float grass[3] = {0.2f, 0.3f, 0.1f}, white[3] = {1, 1, 1};
    const pcz_option *given = zone_find_option(desc, "detail_repeats");
    const double repeats = given ? given->real : (double)land->columns / DEFAULT_DETAIL_CELLS;
    if (!(repeats > 0 && repeats <= MOST_REPEATS)) {
        return terrain_refuse(land, "option \"detail_repeats\" must be above zero, up to 1e6");
    }
    pcz_geometry_material *material = &land->material;
    *material = (pcz_geometry_material){
        .name = "terrain",
        .roughness = 1,
        .flags = PCZ_GEOMETRY_CLAMP,
        .image = image_of(desc, "texture"),
        .detail_image = image_of(desc, "detail_texture"),
        .detail_repeats = {(float)repeats, (float)(repeats * land->size[2] / land->size[0])}};
    memcpy(material->color, material->image.bytes || material->detail_image.bytes ? white : grass,
           sizeof material->color);
    return PCZ_OK;
}

void terrain_paint(const terrain *land, const pcz_geometry_mesh *mesh,
                   const pcz_geometry_paint *paint) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        paint->uvs[2 * i] = (float)(mesh->positions[3 * i] / land->size[0]);
        paint->uvs[2 * i + 1] = (float)(mesh->positions[3 * i + 2] / land->size[2]);
    }
}
