uniform sampler2D ink;

in vec2 uv;

out vec4 pixel;

void main() {
    pixel = mix(vec4(0.02, 0.03, 0.05, 0.7), vec4(1.0), texture(ink, uv).r);
}
