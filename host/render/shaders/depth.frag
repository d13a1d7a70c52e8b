// For a shadow map, which has only depth.
void main() {
}
