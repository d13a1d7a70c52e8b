#version 330 core
// Goes before every shader. Positions are relative to the eye, in the world's axes.

uniform mat4 to_clip;
uniform vec3 world_up;
uniform float metre;
uniform vec3 sun_direction; // towards it

const vec3 HORIZON = vec3(0.80, 0.83, 0.86);
const vec3 ZENITH = vec3(0.13, 0.33, 0.80);

// Rolls off highlights, and encodes as sRGB.
vec3 to_display(vec3 light) {
    const float KNEE = 0.6;
    vec3 excess = max(light - KNEE, 0.0);
    light = max(min(light, KNEE), 0.0) + (1.0 - KNEE) * excess / (1.0 - KNEE + excess);
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}
