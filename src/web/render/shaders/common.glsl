// Shared by every shader. View space is as `scene::lens` describes it, and `render::variant` defines the constants.
precision highp float;
precision highp int;

// Laid out as `render::uniforms::Uniforms`.
layout(std140) uniform Scene {
  mat4 toView;
  mat4 normalToView;
  mat4 projection;
  // What is taken from a position before `toView`.
  vec4 pivot;
  vec4 section;
  // An overlay's colour, or the ground's grid offset, grid scale and shadow strength.
  vec4 detail;
  vec2 viewport;
  vec2 wRange;
  float perspective;
  float exposure;
  float pixelRatio;
  float pointSpacing;
  float depthPush;
  bool isDeep;
  bool isFlat;
  bool flipsNormals;
  bool flipsV;
  bool isNearestLayer;
};

vec3 decodeSrgb(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 encodeSrgb(vec3 c) {
  return mix(c * 12.92, 1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

float logarithmicDepth(float w) {
  return log2(w / wRange.x) / log2(wRange.y / wRange.x);
}

// Lines are one pixel wide in WebGL, so each is drawn several times, a pixel apart.
vec4 widen(vec4 clip, int copy) {
  float across = ceil(pixelRatio);
  vec2 offset = vec2(copy % int(across), copy / int(across)) - (across - 1.0) / 2.0;
  return clip + vec4(2.0 * offset / viewport * clip.w, 0.0, 0.0);
}
