#version 330 core
in vec2 within;
uniform sampler2D coverage;
uniform vec4 paint;
out vec4 pixel;

void main() { pixel = vec4(paint.rgb, paint.a * texture(coverage, within).r); }
