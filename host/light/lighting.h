/* What other records, and the update, ask of lights. */
#ifndef PCZ_LIGHT_LIGHTING_H
#define PCZ_LIGHT_LIGHTING_H

#include "world/world.h"

/* Ends its life for the caller, and leaves the rest to the next update. */
void light_kill(pcz_world *world, uint32_t index);

/* Finds the zones that queued lights reach. It runs once, after the last round. */
pcz_status update_lights(pcz_world *world);

/* A gate came, went, moved, opened or shut within a box. */
void lights_note_gate(pcz_world *world, const placed_portal *gate, const pcz_box *box);

/* Only how far it is open has changed. */
void lights_note_openness(pcz_world *world, const placed_portal *gate, const pcz_box *box);

/* The same for the lights that meet the gate from its other side. */
void lights_note_twin(pcz_world *world, const placed_portal *gate);

/* The zone's volume has changed, so a lamp in its doorway may start in another zone. */
void lights_note_volume(pcz_world *world, const zone_record *zone);

/* A zone is about to be published, alive or not. False if memory ran out. */
bool lights_note_zone(pcz_world *world, uint32_t index);

void lighting_release(pcz_world *world);

#endif
