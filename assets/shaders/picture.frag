#version 330 core
in vec2 within;
uniform sampler2D picture;
uniform float opacity;
out vec4 pixel;
void main() { pixel = texture(picture, within) * opacity; }
