"""The shaders. In the world's picture alpha is a rank, and a pixel beside a higher rank becomes outline."""

_CAMERA = """
uniform mat4 matrix;
uniform vec3 focus;
"""
_HAZE = """
const vec3 HAZE = vec3(0.078, 0.075, 0.122);
uniform vec3 sight;  // The mech's place, and how far it sees.

float haze(vec2 place) {
    vec2 away = abs(place - sight.xy);
    return clamp((max(away.x, away.y) - sight.z) / 3.0, 0.0, 1.0);
}
"""

MODEL_VERTEX = f"""{_CAMERA}{_HAZE}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 paint;
layout(location = 3) in float motion;
layout(location = 4) in vec4 place;  // and yaw
layout(location = 5) in vec4 tint;   // and rank, or opacity
layout(location = 6) in vec4 pose;   // scale, phase, stride, flash
uniform vec3 sun;
uniform vec4 eye;  // and how far towards it to pull a model, so that a tree does not hide a unit
flat out vec4 colour;
out float hazed;

void main() {{
    float rotor = step(1.5, motion), leg = motion * (1.0 - rotor);
    float yaw = place.w + rotor * pose.y, swing = leg * pose.z * sin(pose.y);
    float c = cos(yaw), s = sin(yaw);
    mat3 turn = mat3(c, s, 0, s, -c, 0, 0, 0, 1);
    vec3 offset = turn * (corner + vec3(0, swing, max(0.0, 0.5 * swing))) * pose.x;
    vec3 at = place.xyz - focus + offset;
    gl_Position = matrix * vec4(at + normalize(eye.xyz - at) * eye.w, 1);
    vec3 own = paint.rgb * mix(vec3(1), tint.rgb, paint.a);
    vec3 lit = own * mix(vec3(0.5, 0.52, 0.66), vec3(1.1, 1.08, 1.04), max(0.0, dot(turn * normal, sun)));
    lit = pose.w < 0.0 ? own : mix(lit, vec3(1), pose.w);
    colour = vec4(lit, tint.a);
    hazed = haze(place.xy + offset.xy);
}}
"""
MODEL_FRAGMENT = f"""{_HAZE}
flat in vec4 colour;
in float hazed;
out vec4 result;
void main() {{ result = vec4(mix(colour.rgb, HAZE, hazed), colour.a); }}
"""

GROUND_VERTEX = f"""{_CAMERA}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec2 texel;
uniform float level_height;
out vec4 varied;

void main() {{
    gl_Position = matrix * vec4(vec3(corner.xy, corner.z * level_height) - focus, 1);
    varied = vec4(texel, corner.xy);
}}
"""
GROUND_FRAGMENT = f"""{_HAZE}
uniform sampler2D picture;  // Alpha is 0 on land, and on water says when a pixel glints.
uniform float time;
in vec4 varied;
out vec4 result;

void main() {{
    vec4 ground = texture(picture, varied.xy);
    float glint = step(0.01, ground.a) * (abs(fract(ground.a + time) - 0.5) - 0.25) * 0.3;
    result = vec4(mix(ground.rgb + glint, HAZE, haze(varied.zw)), 0);
}}
"""

FULLSCREEN_VERTEX = """
out vec2 texel;

void main() {
    texel = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(texel * 2.0 - 1.0, 0, 1);
}
"""
# Software OpenGL runs this twice as fast as glBlitFramebuffer.
ENLARGE_FRAGMENT = """
uniform sampler2D picture;
in vec2 texel;
out vec4 result;
void main() { result = texture(picture, texel); }
"""
OUTLINE_FRAGMENT = f"""{_HAZE}
uniform sampler2D picture;
out vec4 result;

void main() {{
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 here = texelFetch(picture, at, 0);
    float rank = max(
        max(texelFetch(picture, at + ivec2(1, 0), 0).a, texelFetch(picture, at - ivec2(1, 0), 0).a),
        max(texelFetch(picture, at + ivec2(0, 1), 0).a, texelFetch(picture, at - ivec2(0, 1), 0).a));
    float strength = here.a > 0.6 ? 0.4 : rank > 0.6 ? 0.92 : 0.55;
    result = vec4(mix(here.rgb, HAZE, step(here.a + 0.01, rank) * strength), 1);
}}
"""

CANVAS_VERTEX = """
layout(location = 0) in vec2 corner;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 tint;
uniform vec2 size;
out vec2 at;
flat out vec4 colour;

void main() {
    gl_Position = vec4((corner / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
    at = texel;
    colour = tint;
}
"""
CANVAS_FRAGMENT = """
uniform sampler2D picture;
in vec2 at;
flat in vec4 colour;
out vec4 result;
void main() { result = texture(picture, at) * colour; }
"""
