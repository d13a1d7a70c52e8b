#include "render/uploads.h"

#include "render/picture.h"

enum { PIXEL_BUDGET = 1 << 27, SIDE_PAST_BUDGET = 512 };

static const upload *find(const uploads *table, uint64_t key) {
    const uint32_t index = key_map_find(&table->by_key, key);
    return index == NONE ? NULL : &table->all.items[index];
}

/* Makes room for one more. */
static bool reserve(uploads *table) {
    return array_reserve(&table->allocator, &table->all, 1) &&
           key_map_reserve(&table->allocator, &table->by_key, 1);
}

static void put(uploads *table, upload entry) {
    key_map_put(&table->by_key, entry.key, table->all.count);
    array_put(&table->all, entry);
}

typedef struct pixels {
    uint8_t *rgba;
    uint32_t width, height;
} pixels;

static void halve(pixels *image) {
    const size_t width = (image->width + 1) / 2, height = (image->height + 1) / 2;
    for (size_t i = 0; i < 4 * width * height; i++) {
        const size_t x = i / 4 % width * 2, y = i / 4 / width * 2;
        const uint8_t *from = image->rgba + 4 * (y * image->width + x) + i % 4;
        const size_t right = x + 1 < image->width ? 4 : 0;
        const size_t down = y + 1 < image->height ? 4 * (size_t)image->width : 0;
        image->rgba[i] =
            (uint8_t)((from[0] + from[right] + from[down] + from[right + down] + 2) / 4);
    }
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
}

static GLuint make_texture(uploads *table, const pcz_image *source, uint8_t *rgba) {
    pixels image = {.width = source->width, .height = source->height};
    image.rgba = rgba;
    const bool fits = table->pixel_count + (uint64_t)image.width * image.height <= PIXEL_BUDGET;
    const uint32_t largest = fits ? picture_largest_texture() : SIDE_PAST_BUDGET;
    while (image.width > largest || image.height > largest) {
        halve(&image);
    }
    if (image.width != source->width || image.height != source->height) {
        message_log(&table->log, PCZ_LOG_WARNING, "image '%s' is drawn at %u by %u: %s",
                    source->name, image.width, image.height,
                    fits ? "it is larger than the OpenGL driver allows"
                         : "the images before it have used up 128 Mi pixels");
    }
    table->pixel_count += (uint64_t)image.width * image.height;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)image.width, (GLsizei)image.height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

/* False if memory ran out. An image that is no use is remembered as having no texture. */
static bool upload_image(uploads *table, const pcz_image *image) {
    if (!image || find(table, image->key)) {
        return true;
    }
    const size_t size = (size_t)image->width * image->height * 4;
    uint8_t *rgba = reserve(table) ? memory_allocate(&table->allocator, size) : NULL;
    if (!rgba) {
        return false;
    }
    pcz_error error;
    const pcz_status status = pcz_image_decode(image, rgba, &error);
    if (status == PCZ_OK) {
        put(table, (upload){.key = image->key, .texture = make_texture(table, image, rgba)});
    } else if (status != PCZ_ERROR_MEMORY) {
        message_log(&table->log, PCZ_LOG_WARNING, "image '%s' is drawn white: %s", image->name,
                    error.message);
        put(table, (upload){.key = image->key});
    }
    memory_release(&table->allocator, rgba, size);
    return status != PCZ_ERROR_MEMORY;
}

static GLuint texture_of(const uploads *table, const pcz_image *image) {
    const upload *uploaded = image ? find(table, image->key) : NULL;
    return uploaded ? uploaded->texture : 0;
}

static uint64_t key_of_bytes(pcz_geometry_image image) {
    uint64_t key = key_mix(UINT64_MAX, image.byte_count);
    for (uint64_t i = 0; i < image.byte_count; i++) {
        key = key_mix(key, ((const uint8_t *)image.bytes)[i]);
    }
    return key;
}

bool uploads_zone_image(uploads *table, uint64_t key, const char *name, pcz_geometry_image image,
                        GLuint *texture) {
    const upload *known = find(table, key);
    *texture = known ? known->texture : 0;
    if (known || !image.bytes) {
        return true;
    }
    pcz_image file = {key_of_bytes(image), name, .bytes = image.bytes,
                      .byte_count = image.byte_count};
    pcz_error error;
    if (pcz_image_measure(&file, &error) != PCZ_OK) {
        message_log(&table->log, PCZ_LOG_WARNING, "an image of '%s' is drawn white: %s", name,
                    error.message);
    } else if (!upload_image(table, &file)) {
        return false;
    }
    *texture = texture_of(table, &file);
    if (!reserve(table)) {
        return false;
    }
    put(table, (upload){.key = key, .texture = *texture});
    return true;
}

/* One buffer holds the indices, then each attribute that the surface has. */
gpu_surface uploads_surface(const uploads *table, const pcz_surface *surface) {
    static const GLint widths[ATTRIBUTE_COUNT] = {3, 3, 2, 4};
    const float *const arrays[ATTRIBUTE_COUNT] = {surface->positions, surface->normals,
                                                  surface->uvs, surface->colors};
    GLintptr starts[ATTRIBUTE_COUNT + 1] = {(GLintptr)(3 * sizeof(GLuint)) *
                                            surface->triangle_count};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        const GLintptr stride = arrays[i] ? widths[i] * (GLintptr)sizeof(float) : 0;
        starts[i + 1] = starts[i] + stride * surface->vertex_count;
    }
    gpu_surface out = {
        .texture = texture_of(table, surface->material->image),
        .emissive_texture = texture_of(table, surface->material->emissive_image),
        .look = look_of_material(surface->material),
    };
    glGenVertexArrays(1, &out.vertex_array);
    glBindVertexArray(out.vertex_array);
    glGenBuffers(1, &out.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, out.buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, out.buffer);
    glBufferData(GL_ARRAY_BUFFER, starts[ATTRIBUTE_COUNT], NULL, GL_STATIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, starts[0], surface->indices);
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (arrays[i]) {
            glBufferSubData(GL_ARRAY_BUFFER, starts[i], starts[i + 1] - starts[i], arrays[i]);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
            glVertexAttribPointer(i, widths[i], GL_FLOAT, GL_FALSE, 0, (const void *)starts[i]);
            glEnableVertexAttribArray(i);
        }
    }
    return out;
}

const gpu_surface *uploads_mesh(uploads *table, const pcz_mesh *mesh) {
    const upload *known = find(table, mesh->key);
    if (known) {
        return known->surfaces;
    }
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        const pcz_material *material = mesh->surfaces[i].material;
        if (!upload_image(table, material->image) ||
            !upload_image(table, material->emissive_image)) {
            return NULL;
        }
    }
    const size_t size = mesh->surface_count * sizeof(gpu_surface);
    gpu_surface *surfaces = reserve(table) ? memory_allocate(&table->allocator, size) : NULL;
    if (!surfaces) {
        return NULL;
    }
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        surfaces[i] = uploads_surface(table, &mesh->surfaces[i]);
    }
    put(table,
        (upload){.key = mesh->key, .surfaces = surfaces, .surface_count = mesh->surface_count});
    return surfaces;
}

const gpu_surface *uploads_pose(uploads *poses, const uploads *table, const pcz_level *level,
                                pcz_node node) {
    const upload *known = find(poses, node.bits);
    if (known) {
        return known->surfaces;
    }
    const pcz_mesh *mesh = pcz_level_mesh(level, node);
    size_t most = 0;
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        most = mesh->surfaces[i].vertex_count > most ? mesh->surfaces[i].vertex_count : most;
    }
    float *vertices =
        reserve(poses) ? memory_allocate(&poses->allocator, 6 * most * sizeof(float)) : NULL;
    gpu_surface *surfaces =
        vertices ? memory_allocate(&poses->allocator, mesh->surface_count * sizeof *surfaces)
                 : NULL;
    for (uint32_t i = 0; surfaces && i < mesh->surface_count; i++) {
        pcz_surface posed = mesh->surfaces[i];
        if (pcz_level_pose(level, node, i, vertices, vertices + 3 * most) == PCZ_OK) {
            posed.positions = vertices;
            posed.normals = posed.normals ? vertices + 3 * most : NULL;
        }
        surfaces[i] = uploads_surface(table, &posed);
    }
    memory_release(&poses->allocator, vertices, 6 * most * sizeof(float));
    if (surfaces) {
        put(poses,
            (upload){.key = node.bits, .surfaces = surfaces, .surface_count = mesh->surface_count});
    }
    return surfaces;
}

void gpu_surface_release(const gpu_surface *surface) {
    glDeleteVertexArrays(1, &surface->vertex_array);
    glDeleteBuffers(1, &surface->buffer);
}

void uploads_clear(uploads *table) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        const upload *cell = &table->all.items[i];
        glDeleteTextures(1, &cell->texture);
        for (uint32_t k = 0; k < cell->surface_count; k++) {
            gpu_surface_release(&cell->surfaces[k]);
        }
    }
    uploads_forget(table);
}

void uploads_forget(uploads *table) {
    for (uint32_t i = 0; i < table->all.count; i++) {
        const upload *cell = &table->all.items[i];
        memory_release(&table->allocator, cell->surfaces,
                       cell->surface_count * sizeof(gpu_surface));
    }
    array_release(&table->allocator, &table->all);
    key_map_release(&table->allocator, &table->by_key);
    table->pixel_count = 0;
}
