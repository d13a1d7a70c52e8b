/* The lights that touch what a view sees. */
#include "scene/handle.h"
#include "vis/view.h"

bool gather_lights(pcz_view *view) {
    const walk *way = &view->walk;
    view->lights.count = 0;
    if (way->world->lights.count == 0) {
        return true;
    }
    bool done = marks_fit(&way->allocator, &view->light_marks, way->world->lights.count);
    for (uint32_t i = 0; done && i < way->reached.count; i++) {
        const id_array *lights = &way->world->zones.items[way->reached.items[i].zone].lights;
        done = array_reserve(&way->allocator, &view->lights, lights->count);
        for (uint32_t j = 0; done && j < lights->count; j++) {
            if (marks_add_new(&view->light_marks, lights->items[j])) {
                array_put(&view->lights, light_handle(way->world, lights->items[j]));
            }
        }
    }
    for (uint32_t i = 0; i < view->lights.count; i++) {
        marks_wipe(&view->light_marks, handle_index(view->lights.items[i].bits));
    }
    return done;
}
