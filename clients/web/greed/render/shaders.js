// The shaders. In the world's picture alpha is a rank, and a pixel beside a higher rank becomes outline.

import { P } from "../art/art.js";

const COMMON = `
precision highp float;
const vec3 HAZE = vec3(${P.INK});
uniform vec3 sight;  // The mech's place from the focus, and how far it sees.

float haze(vec2 place) {
  vec2 away = abs(place - sight.xy);
  return clamp((max(away.x, away.y) - sight.z) / 3.0, 0.0, 1.0);
}
`;

export const MODEL = {
  vertexShader: `${COMMON}
in vec3 position;
in vec4 paint;
uniform mat4 matrix;
uniform vec3 offset;
uniform vec3 eye;
uniform float pull;
out vec4 colour;

void main() {
  vec3 at = position + offset;
  gl_Position = matrix * vec4(at + normalize(eye - at) * pull, 1);
  colour = vec4(mix(paint.rgb, HAZE, haze(at.xy)), paint.a);
}`,
  fragmentShader: `
precision mediump float;
in vec4 colour;
out vec4 result;
void main() { result = colour; }`,
};

export const GROUND = {
  vertexShader: `${COMMON}
in vec3 position;  // In its patch, with z in levels.
uniform mat4 matrix;
uniform vec3 offset;
uniform float levelHeight;
out vec4 varied;

void main() {
  vec3 at = vec3(position.xy, position.z * levelHeight) + offset;
  gl_Position = matrix * vec4(at, 1);
  varied = vec4(position.xy / 16.0, at.xy);
}`,
  fragmentShader: `${COMMON}
uniform sampler2D picture;  // Alpha is 0 on land, and on water says when a pixel glints.
uniform float time;
in vec4 varied;
out vec4 result;

void main() {
  vec4 ground = texture(picture, varied.xy);
  float glint = step(0.01, ground.a) * (abs(fract(ground.a + time) - 0.5) - 0.25) * 0.3;
  result = vec4(mix(ground.rgb + glint, HAZE, haze(varied.zw)), 0);
}`,
};

export const OUTLINE = {
  vertexShader: `
in vec3 position;
void main() { gl_Position = vec4(position, 1); }`,
  fragmentShader: `${COMMON}
uniform sampler2D picture;
uniform vec2 texel;
out vec4 result;

void main() {
  vec2 at = gl_FragCoord.xy * texel, across = vec2(texel.x, 0), up = vec2(0, texel.y);
  vec4 here = texture(picture, at);
  float rank = max(
    max(texture(picture, at + across).a, texture(picture, at - across).a),
    max(texture(picture, at + up).a, texture(picture, at - up).a));
  float strength = here.a > 0.6 ? 0.4 : rank > 0.6 ? 0.92 : 0.55;
  result = vec4(mix(here.rgb, HAZE, step(here.a + 0.01, rank) * strength), 1);
}`,
};
