uniform mat3 screen_axes; // right, up and forward

out vec3 direction;

// One triangle that covers the screen.
void main() {
    vec2 screen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    direction = screen_axes * vec3(screen, 1.0);
    gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;
    gl_Position = vec4(screen, 1.0, 1.0);
}
