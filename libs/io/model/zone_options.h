/* The types and options of a document's zones. */
#ifndef PCZ_IO_MODEL_ZONE_OPTIONS_H
#define PCZ_IO_MODEL_ZONE_OPTIONS_H

#include "io/model/document.h"
#include "io/support/text.h"

/* The type that it names, else the world's default. Null if that is not loaded. */
const pcz_type_info *zone_type_info(const document *doc, const pcz_zone_desc *zone);

/* Null if the type, which may be null, does not declare it. */
const pcz_option_info *type_find_option(const pcz_type_info *type, const char *name);

/* Null if it has none of that name. */
const pcz_option *zone_option_named(const pcz_zone_desc *zone, const char *name);

/* Adds an option, or replaces the one of its name. One whose kind is zero only removes that. */
pcz_status zone_set_option(document *doc, pcz_zone_desc *zone, pcz_option option);

/* Whether its type makes a surface from its options. For one that is not loaded, it is a guess. */
bool zone_has_surface(const document *doc, const pcz_zone_desc *zone);

/* Makes the surface, to measure it. The box is empty if there is none. */
pcz_status zone_measure_surface(const document *doc, const pcz_zone_desc *zone, pcz_box *out);

/* Adds quarter turns about X to a zone's surface, if it may have one. */
pcz_status zone_turn_surface(document *doc, pcz_zone_desc *zone, uint32_t turns);

/* zone_settings.c: options as people write them. Names and kinds are left for the world to refuse,
 * since a plugin may take over those of its earlier versions. */

/* A room's pcz_options. Files are found beside `path`. */
pcz_status zone_read_options(document *doc, const char *path, json_t *property,
                             pcz_zone_desc *zone);

/* Gives a zone those of the load's settings that are for it, unless it has had them. */
pcz_status zone_take_settings(document *doc, doc_zone *zone);

/* The same for every zone. A setting that is for none is an error. */
pcz_status document_take_settings(document *doc);

#endif
