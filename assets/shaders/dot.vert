#version 330 core
layout(location = 0) in vec2 degrees;
uniform vec4 screen;  // width and height in pixels; pixels per degree; the sprite's size
flat out vec2 centre;

void main() {
    vec2 pixels = degrees * vec2(screen.z, -screen.z);
    centre = pixels + screen.xy / 2.0;
    gl_PointSize = screen.w;
    gl_Position = vec4(2.0 * pixels / screen.xy, 0.0, 1.0);
}
