#version 330 core
// The disc is measured from its true centre, so it does not matter how a driver snaps or sizes the sprite.
flat in vec2 centre;
uniform vec2 edge;  // coverage is edge.x minus edge.y times the squared distance, between 0 and 1
out vec4 pixel;

void main() {
    vec2 away = gl_FragCoord.xy - centre;
    // The root undoes the monitor's gamma, nearly, so that a dot gives the same light wherever it falls between pixels.
    pixel = vec4(sqrt(clamp(edge.x - edge.y * dot(away, away), 0.0, 1.0)));
}
