// For a shadow map: the depth of a masked surface, where that is not cut away.
uniform vec4 base_color;
uniform bool has_image;
uniform sampler2D image;
uniform float alpha_cutoff;

centroid in vec4 color;
in vec2 uv;

out vec4 pixel;

void main() {
    if (base_color.a * color.a * (has_image ? texture(image, uv).a : 1.0) < alpha_cutoff) {
        discard;
    }
    pixel = vec4(0.0, 0.0, 0.0, 1.0);
}
