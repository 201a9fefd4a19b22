#version 330 core
layout(location = 0) in vec4 place;  // centre and size, in points
layout(location = 1) in float corner;
layout(location = 2) in vec4 colour;
uniform vec3 screen;  // width and height in pixels; pixels per point
out vec2 from_centre;
flat out vec3 shape;
flat out vec4 paint;

void main() {
    vec2 half_size = place.zw * screen.z / 2.0;
    from_centre = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (half_size + 1.0);
    shape = vec3(half_size, corner * screen.z);
    paint = colour;
    gl_Position = vec4((place.xy * screen.z + from_centre) * vec2(2.0, -2.0) / screen.xy, 0.0, 1.0);
}
