#include "render/uploads.h"

#include "render/picture.h"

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

static GLuint make_texture(const pcz_image *image, const uint8_t *rgba) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)image->width, (GLsizei)image->height,
                 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

/* False if memory ran out. An image that is no use is remembered as having no texture. */
static bool upload_image(uploads *table, const pcz_image *image) {
    const size_t size = (size_t)image->width * image->height * 4;
    uint8_t *rgba = reserve(table) ? memory_allocate(&table->allocator, size) : NULL;
    if (!rgba) {
        return false;
    }
    const uint32_t largest = picture_largest_texture();
    pcz_error error = {"it is larger than the OpenGL driver allows"};
    const pcz_status status = image->width <= largest && image->height <= largest
                                  ? pcz_image_decode(image, rgba, &error)
                                  : PCZ_ERROR_LIMIT;
    if (status == PCZ_OK) {
        put(table, (upload){.key = image->key, .texture = make_texture(image, rgba)});
    } else if (status != PCZ_ERROR_MEMORY) {
        message_log(&table->log, PCZ_LOG_WARNING, "image '%s' is drawn white: %s", image->name,
                    error.message);
        put(table, (upload){.key = image->key});
    }
    memory_release(&table->allocator, rgba, size);
    return status != PCZ_ERROR_MEMORY;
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
    const pcz_image *image = surface->material->image;
    const upload *uploaded = image ? find(table, image->key) : NULL;
    gpu_surface out = {
        .texture = uploaded ? uploaded->texture : 0,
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
        const pcz_image *image = mesh->surfaces[i].material->image;
        if (image && !find(table, image->key) && !upload_image(table, image)) {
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
}
