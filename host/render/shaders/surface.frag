const int MAX_LAMPS = 16; // as in frame.h
const int MAX_BEAMS = 4;
const int BEAM_SIZE = 9;
const int MAX_FOG_BANKS = 8;
// These two are as in lamp_shadows.c.
const float LAMP_MAP_SIDE = 256.0;
const float LAMP_ZOOM = 0.98;

uniform vec4 base_color;
uniform vec3 emissive, emissive_tint;
uniform sampler2D emissive_image; // unless the tint is zero
uniform bool has_image;
uniform sampler2D image;
uniform sampler2D detail_image;
uniform vec3 detail; // how often it repeats along u and v, and whether there is one
uniform float alpha_cutoff;
uniform bool blended;
uniform float shine;
uniform bool tiled; // a stand-in for a texture that the file only names
uniform vec4 tint;

uniform bool outdoors;
uniform vec3 sun_color;
uniform sampler2DShadow near_shadows, far_shadows;
uniform mat4 to_near_shadows, to_far_shadows;
uniform float near_texel, far_texel; // their widths in the world; zero if there is no map
uniform float fill; // light from nowhere, so that no room is too dark to read
uniform int lamp_count;
uniform vec4 lamp_places[MAX_LAMPS]; // position, reach
uniform vec4 lamp_colors[MAX_LAMPS]; // colour, cosine of the inner angle
uniform vec4 lamp_cones[MAX_LAMPS];  // direction, cosine of the outer angle
uniform vec4 lamp_extras[MAX_LAMPS]; // first layer of its map or -1, bounce, nearest caster
uniform sampler2DArrayShadow lamp_maps;
uniform int beam_count;
uniform vec4 beams[BEAM_SIZE * MAX_BEAMS]; // a place, a colour and a cone as for lamps, then planes
uniform vec3 ambient; // zero leaves it to daylight or fill
uniform vec4 fog;     // colour, density
uniform int fog_bank_count;
uniform vec4 fog_banks[4 * MAX_FOG_BANKS]; // nearest first: two corners, colour and density, scissor

uniform vec3 parallel_view; // the direction of an orthographic view, else zero

centroid in vec4 weighted_position;
centroid in vec3 smooth_normal;
centroid in vec4 color;
in vec3 plane_position;
in vec2 uv;

out vec4 pixel;

vec3 position;

// Faint lines where the missing texture would repeat, which show scale and slope.
float tile_lines() {
    vec2 cell = 2.0 * uv;
    vec2 blur = max(fwidth(cell), 1e-5);
    vec2 line = 1.0 - smoothstep(0.4 * blur, 1.6 * blur, 0.5 - abs(fract(cell) - 0.5));
    return 1.0 - 0.3 * max(line.x, line.y) * (1.0 - smoothstep(0.01, 0.15, blur.x + blur.y));
}

float map_share(sampler2DShadow map, mat4 to_map, float width, vec3 normal, float otherwise) {
    vec3 lifted = position + 1.5 * width * (normal + sun_direction);
    vec3 at = (to_map * vec4(lifted, 1.0)).xyz;
    float beyond = smoothstep(0.9, 0.99, max(abs(at.x), max(abs(at.y), abs(at.z))));
    if (width == 0.0) {
        return otherwise;
    }
    vec2 texel = 1.0 / vec2(textureSize(map, 0));
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = texel * (vec2(i & 1, i >> 1) - 0.5);
        lit += 0.25 * textureLod(map, 0.5 + 0.5 * at + vec3(offset, 0.0), 0.0);
    }
    return mix(lit, otherwise, beyond);
}

// The far map is too coarse to keep the sun out of a room. Beyond both, the outdoors is in the sun.
float sun_share(vec3 normal) {
    float far = outdoors ? map_share(far_shadows, to_far_shadows, far_texel, normal, 1.0) : 0.0;
    return map_share(near_shadows, to_near_shadows, near_texel, normal, far);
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
float lamp_share(float first_layer, float nearest, vec3 offset, vec3 normal) {
    offset += normal * length(offset) * 4.0 / LAMP_MAP_SIDE;
    vec3 size = abs(offset);
    float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
    vec3 turned = axis == 0.0 ? offset.yzx : axis == 1.0 ? offset.zxy : offset;
    float depth = abs(turned.z);
    return texture(lamp_maps, vec4(0.5 + 0.5 * LAMP_ZOOM * turned.xy / depth,
                                   first_layer + 2.0 * axis + float(turned.z < 0.0),
                                   (1.0 - nearest / (0.99 * depth)) / (1.0 - nearest)));
}

// `offset` is to the lamp, as a share of its reach.
vec3 arriving(vec3 offset, vec4 color, vec4 cone) {
    float square = dot(offset, offset);
    float window = max(1.0 - square, 0.0);
    float aim = -dot(offset * inversesqrt(max(square, 1e-24)), cone.xyz);
    return color.rgb * smoothstep(cone.w, color.w, aim) * window * window / (1.0 + 10.0 * square);
}

vec3 lamplight(vec3 albedo, vec3 normal, vec3 to_viewer) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < lamp_count; i++) {
        vec3 offset = (lamp_places[i].xyz - position) / lamp_places[i].w;
        vec3 to_lamp = offset * inversesqrt(max(dot(offset, offset), 1e-24));
        vec4 extras = lamp_extras[i];
        float share = extras.x < 0.0 ? 1.0 : lamp_share(extras.x, extras.z, -offset, normal);
        vec3 direct = share * reflected(albedo, normal, to_viewer, to_lamp);
        sum += arriving(offset, lamp_colors[i], lamp_cones[i]) * (direct + extras.y * albedo);
    }
    return sum;
}

// Light that came through a mirror or a teleporter, from where it seems to be.
vec3 warped_light(vec3 albedo, vec3 normal, vec3 to_viewer) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < BEAM_SIZE * beam_count; i += BEAM_SIZE) {
        float depth = 0.0;
        for (int k = 3; k < BEAM_SIZE; k++) {
            depth = min(depth, dot(beams[i + k], vec4(position, 1.0)));
        }
        bool sun = beams[i].w == 0.0;
        vec3 offset = sun ? beams[i].xyz : (beams[i].xyz - position) / beams[i].w;
        vec3 light = sun ? beams[i + 1].rgb : arriving(offset, beams[i + 1], beams[i + 2]);
        sum += float(depth == 0.0) * light * reflected(albedo, normal, to_viewer, normalize(offset));
    }
    return sum;
}

vec3 through_fog_banks(vec3 light, vec3 to_viewer, float way) {
    vec3 reciprocal = 1.0 / mix(to_viewer, vec3(1e-9), equal(to_viewer, vec3(0.0)));
    vec4 clip = to_clip * vec4(position, 1.0);
    vec2 screen = clamp(clip.xy / clip.w, -1.0, 1.0);
    for (int i = 4 * (fog_bank_count - 1); i >= 0; i -= 4) {
        if (screen != clamp(screen, fog_banks[i + 3].xy - 0.002, fog_banks[i + 3].zw + 0.002)) {
            continue;
        }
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
    // The weight should be one. But llvmpipe divides a centroid's values by the depth of the pixel's
    // centre, which would sink the edges of triangles into their own shadows.
    float weight = weighted_position.w;
    position = weighted_position.xyz / weight;
    vec4 albedo = base_color * color / weight * (has_image ? texture(image, uv) : vec4(1.0));
    if (detail.z > 0.0) {
        albedo.rgb *= texture(detail_image, uv * detail.xy).rgb;
    }
    vec3 face = normalize(cross(dFdx(plane_position / metre), dFdy(plane_position / metre)));
    vec3 glow = emissive_tint == vec3(0.0) ? vec3(0.0) : emissive_tint * texture(emissive_image, uv).rgb;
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

    vec3 light = emissive + glow + lamplight(albedo.rgb, normal, to_viewer);
    light += warped_light(albedo.rgb, normal, to_viewer);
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
