// Reads a material's textures. Each `*_MAP` that is defined is its index in `maps`.
#ifdef UVS
in vec2 vUv;
centroid in vec2 vInsideUv;
// How UVs change across and up the screen. These are taken first, since a discard spoils them.
vec2 uvAcross, uvUp;

// Laid out as `scene::texturing::Sampling`.
struct Sampling {
  vec2 scale;
  vec2 offset;
  vec4 channel;
  float base;
  float gain;
  float strength;
  float conversion;
  vec3 around;
  bool clamps;
};
layout(std140) uniform Maps { Sampling maps[ROLES]; };
uniform sampler2D images[ROLES];

#define TEXEL(map, uv) texel(images[map], maps[map], uv)
#define COLOUR(map) stamp(maps[map], adjust(maps[map], TEXEL(map, vInsideUv).rgb))
#define VALUE_AT(map, uv) adjust(maps[map], vec3(dot(TEXEL(map, uv), maps[map].channel))).x
#define VALUE(map) stamp(maps[map], vec3(VALUE_AT(map, vInsideUv))).x

vec4 texel(sampler2D image, Sampling map, vec2 uv) {
  uv = uv * map.scale + map.offset;
  // Images start at their top row, and v runs upwards.
  vec2 scale = vec2(map.scale.x, -map.scale.y);
  vec4 value = textureGrad(image, vec2(uv.x, 1.0 - uv.y), uvAcross * scale, uvUp * scale);
#ifdef CONVERSION
  if (map.conversion > 1.5) value.rgb /= max(value.a, 1e-4);
  if (map.conversion > 0.5) value.rgb = decodeSrgb(value.rgb);
  if (map.conversion < -0.5) value.rgb = encodeSrgb(value.rgb);
#endif
  return value;
}

vec3 adjust(Sampling map, vec3 value) {
  return map.base + map.gain * value;
}

// Whether this pixel is beside a map that shows only once. UVs that end at its edge may be rounded past it.
bool isAround(Sampling map) {
#ifdef STAMPS
  vec2 fromMiddle = abs(vInsideUv * map.scale + map.offset - 0.5);
  return map.clamps && max(fromMiddle.x, fromMiddle.y) > 0.501;
#else
  return false;
#endif
}

vec3 stamp(Sampling map, vec3 value) {
  return isAround(map) ? map.around : value;
}

// Tilts a normal by slopes along a map's u and v. The directions come from how UVs change on the
// screen, so they need no tangents and are right where UVs are mirrored. The method is that of
// Schüler, "Normal Mapping Without Precomputed Tangents".
vec3 tilt(vec3 normal, vec3 position, Sampling map, vec2 slope) {
  vec3 alongX = cross(dFdy(position), normal), alongY = cross(normal, dFdx(position));
  float handedness = sign(dot(dFdx(position), alongX));
  vec2 uvX = uvAcross * map.scale, uvY = uvUp * map.scale;
  vec3 u = alongX * uvX.x + alongY * uvY.x, v = alongX * uvX.y + alongY * uvY.y;
  vec3 lean = slope.x * u / (length(u) + 1e-18) + slope.y * v / (length(v) + 1e-18);
  return isAround(map) ? normal : normalize(normal + handedness * map.strength * lean);
}

vec3 withRelief(vec3 normal, vec3 position) {
#ifdef NORMAL_MAP
  vec3 stored = TEXEL(NORMAL_MAP, vInsideUv).xyz * 2.0 - 1.0;
  normal = tilt(normal, position, maps[NORMAL_MAP], stored.xy / max(stored.z, 0.05));
#endif
#ifdef HEIGHT_MAP
  vec2 scale = maps[HEIGHT_MAP].scale;
  vec2 reach = max(1.0 / vec2(textureSize(images[HEIGHT_MAP], 0)), 0.5 * fwidth(vUv * scale));
  vec2 du = vec2(reach.x / scale.x, 0.0), dv = vec2(0.0, reach.y / scale.y);
  vec2 fall = vec2(
    VALUE_AT(HEIGHT_MAP, vInsideUv - du) - VALUE_AT(HEIGHT_MAP, vInsideUv + du),
    VALUE_AT(HEIGHT_MAP, vInsideUv - dv) - VALUE_AT(HEIGHT_MAP, vInsideUv + dv));
  normal = tilt(normal, position, maps[HEIGHT_MAP], clamp(RELIEF_HEIGHT * fall / (2.0 * reach), -STEEPEST_RELIEF, STEEPEST_RELIEF));
#endif
  return normal;
}
#endif
