in vec3 direction;

out vec4 pixel;

void main() {
    vec3 along = normalize(direction);
    float height = dot(along, world_up);
    vec3 light = mix(HORIZON, ZENITH, 1.0 - exp(-3.5 * max(height, 0.0)));
    light *= 1.0 - 0.5 * smoothstep(0.0, 0.4, -height);
    float sunward = max(dot(along, sun_direction), 0.0);
    light += vec3(1.0, 0.8, 0.5) * (0.3 * pow(sunward, 12.0) + 6.0 * pow(sunward, 2000.0));
    pixel = vec4(to_display(light), 1.0);
}
