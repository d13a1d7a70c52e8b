/* What other records, and the update, ask of lights. */
#ifndef PCZ_LIGHT_LIGHTING_H
#define PCZ_LIGHT_LIGHTING_H

#include "world/world.h"

/* Ends its life for the caller, and leaves the rest to the next update. */
void light_kill(pcz_world *world, uint32_t index);

/* Finds the zones that queued lights reach. It runs once, after the last round. */
pcz_status update_lights(pcz_world *world);

/* A portal came, went or moved in a zone, or the zone itself went. */
void lights_note_zone(pcz_world *world, const zone_record *zone);

/* A gate is about to take its side's state, and with it these stops and this openness. */
void lights_note_gate(pcz_world *world, const placed_portal *gate, uint32_t stops, double openness);

/* A sky zone came or went. */
void lights_note_sky(pcz_world *world);

void lighting_release(pcz_world *world);

#endif
