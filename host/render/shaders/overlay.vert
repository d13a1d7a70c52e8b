layout(location = 0) in vec3 position;
layout(location = 1) in vec4 vertex_color;

out vec4 color;

void main() {
    color = vertex_color;
    gl_Position = to_clip * vec4(position, 1.0);
}
