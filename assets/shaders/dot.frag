#version 330 core
// The disc is measured from its true centre, so it does not matter how a driver snaps or sizes the sprite.
flat in vec2 centre;
uniform float reach;  // where coverage falls to 0, in pixels
out vec4 pixel;

void main() {
    // The root undoes the monitor's gamma, nearly, so that a dot gives the same light wherever it falls between pixels.
    pixel = vec4(sqrt(clamp(reach - distance(gl_FragCoord.xy, centre), 0.0, 1.0)));
}
