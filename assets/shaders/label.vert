#version 330 core
uniform vec4 place;  // the top left corner and the size, in clip space
out vec2 within;

void main() {
    within = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(place.xy + within * place.zw, 0.0, 1.0);
}
