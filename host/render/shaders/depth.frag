// For a shadow map, which has only depth, and for emptying a warp's outline.
out vec4 pixel;

void main() {
    pixel = vec4(0.0, 0.0, 0.0, 1.0);
}
