const int MAX_LAMPS = 16; // as in frame.h
const int MAX_FOG_BANKS = 8;
// These three are as in lamp_shadows.c.
const float LAMP_MAP_SIDE = 256.0;
const float LAMP_NEAREST = 0.002;
const float LAMP_ZOOM = 0.98;

uniform vec4 base_color;
uniform vec3 emissive;
uniform bool has_image;
uniform sampler2D image;
uniform float alpha_cutoff;
uniform bool blended;
uniform float shine;
uniform bool tiled; // a stand-in for a texture that the file only names
uniform vec4 tint;

uniform bool outdoors;
uniform vec3 sun_color;
uniform sampler2DShadow shadow_map;
uniform mat4 to_shadow;
uniform float shadow_texel; // its width in the world; zero if there is no map
uniform float fill; // light from nowhere, so that no room is too dark to read
uniform int lamp_count;
uniform vec4 lamp_places[MAX_LAMPS]; // position, reach
uniform vec4 lamp_colors[MAX_LAMPS]; // colour, cosine of the inner angle
uniform vec4 lamp_cones[MAX_LAMPS];  // direction, cosine of the outer angle
uniform vec4 lamp_extras[MAX_LAMPS]; // first layer of its map or -1, how much bounces
uniform sampler2DArrayShadow lamp_maps;
uniform vec3 ambient; // zero leaves it to daylight or fill
uniform vec4 fog;     // colour, density
uniform int fog_bank_count;
uniform vec4 fog_banks[3 * MAX_FOG_BANKS]; // nearest first: two corners, then colour and density

uniform vec3 parallel_view; // the direction of an orthographic view, else zero

centroid in vec3 position;
centroid in vec3 smooth_normal;
centroid in vec4 color;
in vec3 plane_position;
in vec2 uv;

out vec4 pixel;

// Faint lines where the missing texture would repeat, which show scale and slope.
float tile_lines() {
    vec2 cell = 2.0 * uv;
    vec2 blur = max(fwidth(cell), 1e-5);
    vec2 line = 1.0 - smoothstep(0.4 * blur, 1.6 * blur, 0.5 - abs(fract(cell) - 0.5));
    return 1.0 - 0.3 * max(line.x, line.y) * (1.0 - smoothstep(0.01, 0.15, blur.x + blur.y));
}

// Beyond the shadow map, the outdoors is in the sun and rooms are not.
float sun_share(vec3 normal) {
    vec3 lifted = position + 1.5 * shadow_texel * (normal + sun_direction);
    vec3 at = (to_shadow * vec4(lifted, 1.0)).xyz;
    float beyond = smoothstep(0.9, 0.99, max(abs(at.x), max(abs(at.y), abs(at.z))));
    if (shadow_texel == 0.0 || beyond == 1.0) {
        return float(outdoors);
    }
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = texel * (vec2(i & 1, i >> 1) - 0.5);
        lit += 0.25 * textureLod(shadow_map, 0.5 + 0.5 * at + vec3(offset, 0.0), 0.0);
    }
    return mix(lit, float(outdoors), beyond);
}

vec3 daylight(vec3 normal) {
    float upward = 0.5 + 0.5 * dot(normal, world_up);
    return mix(vec3(0.26, 0.22, 0.19), vec3(0.33, 0.40, 0.54), upward);
}

// Each of a room's six sides gets another shade, and what is near gets a little more.
vec3 fill_light(vec3 normal, vec3 to_viewer, float metres) {
    float sided = 0.5 + 0.5 * dot(normal, normalize(vec3(0.55, 0.3, 0.15) + 0.6 * world_up));
    float near = max(dot(normal, to_viewer), 0.0) / (1.0 + 0.02 * metres * metres);
    return fill * (mix(vec3(0.20, 0.21, 0.26), vec3(0.82, 0.78, 0.70), sided) + 0.45 * near);
}

vec3 reflected(vec3 albedo, vec3 normal, vec3 to_viewer, vec3 to_light) {
    float glint = pow(max(dot(normal, normalize(to_light + to_viewer)), 0.0), 8.0 + 80.0 * shine);
    return (albedo + 0.5 * shine * glint) * max(dot(normal, to_light), 0.0);
}

// `offset` is from the lamp, as a share of its reach.
float lamp_share(float first_layer, vec3 offset, vec3 normal) {
    offset += normal * length(offset) * 4.0 / LAMP_MAP_SIDE;
    vec3 size = abs(offset);
    float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
    vec3 turned = axis == 0.0 ? offset.yzx : axis == 1.0 ? offset.zxy : offset;
    float depth = abs(turned.z);
    return texture(lamp_maps, vec4(0.5 + 0.5 * LAMP_ZOOM * turned.xy / depth,
                                   first_layer + 2.0 * axis + float(turned.z < 0.0),
                                   (1.0 - LAMP_NEAREST / (0.99 * depth)) / (1.0 - LAMP_NEAREST)));
}

vec3 lamplight(vec3 albedo, vec3 normal, vec3 to_viewer) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < lamp_count; i++) {
        vec3 offset = (lamp_places[i].xyz - position) / lamp_places[i].w;
        float square = max(dot(offset, offset), 1e-12);
        vec3 to_lamp = offset * inversesqrt(square);
        float window = max(1.0 - square, 0.0);
        float aim = -dot(to_lamp, lamp_cones[i].xyz);
        float cone = smoothstep(lamp_cones[i].w, lamp_colors[i].w, aim);
        vec3 light = lamp_colors[i].rgb * cone * window * window / (1.0 + 10.0 * square);
        float layer = lamp_extras[i].x;
        float share = layer < 0.0 ? 1.0 : lamp_share(layer, -offset, normal);
        vec3 direct = share * reflected(albedo, normal, to_viewer, to_lamp);
        sum += light * (direct + lamp_extras[i].y * albedo);
    }
    return sum;
}

vec3 through_fog_banks(vec3 light, vec3 to_viewer, float way) {
    vec3 reciprocal = 1.0 / mix(to_viewer, vec3(1e-9), equal(to_viewer, vec3(0.0)));
    for (int i = 3 * (fog_bank_count - 1); i >= 0; i -= 3) {
        vec3 a = (fog_banks[i].xyz - position) * reciprocal;
        vec3 b = (fog_banks[i + 1].xyz - position) * reciprocal;
        vec3 enters = min(a, b), leaves = max(a, b);
        float inside = min(min(leaves.x, leaves.y), min(leaves.z, way)) -
                       max(max(enters.x, enters.y), max(enters.z, 0.0));
        light = mix(fog_banks[i + 2].rgb, light, exp(-fog_banks[i + 2].a * max(inside, 0.0)));
    }
    return light;
}

void main() {
    vec4 albedo = base_color * color * (has_image ? texture(image, uv) : vec4(1.0));
    vec3 face = normalize(cross(dFdx(plane_position / metre), dFdy(plane_position / metre)));
    float lines = tiled ? tile_lines() : 1.0;
    if (albedo.a < alpha_cutoff) {
        discard;
    }
    float brightness = dot(albedo.rgb, vec3(0.33));
    albedo.rgb = lines * mix(albedo.rgb, tint.rgb * (0.45 + brightness), tint.a);

    bool parallel = parallel_view != vec3(0.0);
    vec3 to_viewer = parallel ? -parallel_view : -normalize(position);
    float metres = parallel ? 7.0 : length(position) / metre;
    vec3 normal = gl_FrontFacing ? smooth_normal : -smooth_normal;
    normal = normal == vec3(0.0) ? faceforward(face, -to_viewer, face) : normalize(normal);

    vec3 light = emissive + lamplight(albedo.rgb, normal, to_viewer);
    if (sun_color != vec3(0.0)) {
        vec3 sunshine = sun_color * sun_share(normal);
        light += sunshine * reflected(albedo.rgb, normal, to_viewer, sun_direction);
    }
    if (ambient != vec3(0.0)) {
        light += albedo.rgb * ambient * (0.85 + 0.15 * dot(normal, world_up));
    } else {
        light += albedo.rgb * (outdoors ? daylight(normal) : fill_light(normal, to_viewer, metres));
    }
    if (fog.a > 0.0) {
        light = mix(fog.rgb, light, exp(-fog.a * metres * metre));
    } else if (outdoors) {
        light = mix(HORIZON, light, exp(-metres / 900.0));
    }
    light = through_fog_banks(light, to_viewer, metres * metre);
    pixel = vec4(to_display(light), blended ? albedo.a : 1.0);
}
