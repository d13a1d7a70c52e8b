#include "io/model/zone_options.h"

const pcz_type_info *zone_type_info(const document *doc, const pcz_zone_desc *zone) {
    pcz_zone_desc usual = *zone;
    if (!zone->type) {
        pcz_zone_get(doc->world, pcz_world_default_zone(doc->world), &usual);
    }
    return pcz_registry_type(pcz_world_registry(doc->world), usual.type);
}

const pcz_option_info *type_find_option(const pcz_type_info *type, const char *name) {
    for (uint32_t i = 0; type && i < type->option_count; i++) {
        if (strcmp(type->options[i].name, name) == 0) {
            return &type->options[i];
        }
    }
    return NULL;
}

const pcz_option *zone_option_named(const pcz_zone_desc *zone, const char *name) {
    for (uint32_t i = 0; i < zone->option_count; i++) {
        if (strcmp(zone->options[i].name, name) == 0) {
            return &zone->options[i];
        }
    }
    return NULL;
}

pcz_status zone_set_option(document *doc, pcz_zone_desc *zone, pcz_option option) {
    pcz_option *options = ARENA_NEW(&doc->scratch, pcz_option, (size_t)zone->option_count + 1);
    if (!options) {
        return FAIL_MEMORY(doc->error);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < zone->option_count; i++) {
        options[count] = zone->options[i];
        count += strcmp(zone->options[i].name, option.name) != 0;
    }
    options[count] = option;
    zone->options = options;
    zone->option_count = count + (option.kind != 0);
    return PCZ_OK;
}

static pcz_status measure(const document *doc, const pcz_zone_desc *zone, pcz_box *out,
                          pcz_error *error) {
    const pcz_content_desc desc = {.type = zone_type_info(doc, zone)->name,
                                   .options = zone->options,
                                   .option_count = zone->option_count};
    pcz_content *content = NULL;
    *out = box_nothing();
    TRY(pcz_content_create(doc->world, &desc, &content, error));
    pcz_content_geometry_bounds(content, out);
    pcz_content_destroy(content);
    return PCZ_OK;
}

pcz_status zone_measure_surface(const document *doc, const pcz_zone_desc *zone, pcz_box *out) {
    const pcz_type_info *type = zone_type_info(doc, zone);
    *out = box_nothing();
    const pcz_status status =
        type && type->makes_surfaces ? measure(doc, zone, out, doc->error) : PCZ_OK;
    return status == PCZ_ERROR_ARGUMENT ? PCZ_ERROR_FORMAT : status;
}

bool zone_has_surface(const document *doc, const pcz_zone_desc *zone) {
    const pcz_type_info *type = zone_type_info(doc, zone);
    if (type && !type->makes_surfaces) {
        return false;
    }
    for (uint32_t i = 0; i < zone->option_count; i++) {
        if (zone->options[i].kind == PCZ_OPTION_BYTES) {
            return true;
        }
    }
    /* With no data, it is quick to make. If it fails, the world will say so again. */
    pcz_box box;
    return type && measure(doc, zone, &box, NULL) == PCZ_OK && !box_is_empty(&box);
}

pcz_status zone_turn_surface(document *doc, pcz_zone_desc *zone, uint32_t turns) {
    const bool may_have_one =
        zone_type_info(doc, zone) ? zone_has_surface(doc, zone) : zone->option_count > 0;
    if (!may_have_one) {
        return PCZ_OK;
    }
    const pcz_option *given = zone_option_named(zone, PCZ_OPTION_TURNS);
    turns = (turns + (given ? (uint32_t)given->integer : 0)) % 4;
    return zone_set_option(
        doc, zone,
        (pcz_option){PCZ_OPTION_TURNS, turns ? PCZ_OPTION_INTEGER : 0, .integer = turns});
}
