uniform vec4 place; // left, top, width and height, as shares of the screen

out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 screen = 2.0 * (place.xy + uv * place.zw) - 1.0;
    gl_Position = vec4(screen.x, -screen.y, 0.0, 1.0);
}
