#version 330 core
in vec2 from_centre;
flat in vec3 shape;
flat in vec4 paint;
out vec4 pixel;

void main() {
    vec2 past = abs(from_centre) - shape.xy + shape.z;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.z;
    pixel = vec4(paint.rgb, paint.a * clamp(0.5 - outside, 0.0, 1.0));
}
