uniform mat4 to_eye;
uniform mat3 normal_to_eye;
uniform vec4 view_clip, echo_clip; // a child view's plane, and an echo's

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal; // zero for flat shading
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;

// Centroids, because a thin triangle's pixel centre can lie far outside it.
centroid out vec4 weighted_position;
centroid out vec3 smooth_normal;
centroid out vec4 color;
out vec3 plane_position;
out vec2 uv;

void main() {
    weighted_position = to_eye * vec4(vertex_position, 1.0);
    vec3 position = weighted_position.xyz;
    plane_position = position;
    smooth_normal = normal_to_eye * vertex_normal;
    uv = vertex_uv;
    color = vertex_color;
    gl_ClipDistance[0] = dot(view_clip, vec4(position, 1.0));
    gl_ClipDistance[1] = dot(echo_clip, vec4(position, 1.0));
    gl_Position = to_clip * vec4(position, 1.0);
}
