// A neutral studio that moves with the camera: a soft dome, and a key, a fill and a rim light.
// A surface that faces the camera gets about 1 in all.
const mat3 LIGHT_DIRECTIONS = mat3(-0.52, 0.56, 0.645, 0.80, -0.05, 0.598, 0.35, 0.55, -0.758);
const vec3 LIGHT_STRENGTHS = vec3(1.0, 0.2, 0.3);
// The rim light meets every table top at a grazing angle, and would turn it white.
const vec3 GLINTS = vec3(1.0, 1.0, 0.15);

vec3 diffuseLight(vec3 normal, vec3 ambient) {
  return (0.17 + 0.05 * normal.y) * (1.0 + 0.15 * ambient) + dot(max(normal * LIGHT_DIRECTIONS, 0.0), LIGHT_STRENGTHS);
}

// The studio as a surface of this roughness mirrors it. Each light is a lobe of the form
// 1 / (width + 1 - cos)^2, which widens with roughness and keeps its energy.
float reflectedLight(vec3 direction, float roughness) {
  float alpha = roughness * roughness;
  float dome = 0.41 + 0.21 * clamp((direction.y + 0.2) / (0.04 + 1.5 * alpha), -1.0, 1.0) + 0.12 * direction.y;
  float width = 0.02 + 2.0 * alpha * alpha;
  vec3 falloff = 1.0 / (width + 1.0 - direction * LIGHT_DIRECTIONS);
  return dome + 0.25 * width * (width + 2.0) * dot(falloff * falloff, LIGHT_STRENGTHS * GLINTS);
}

// Schlick's Fresnel term, with less of a rim on rough surfaces and none on those with no sheen at all.
vec3 reflectance(vec3 headOn, float roughness, float facing) {
  float grazing = min(50.0 * dot(headOn, LUMINANCE), 1.0) * (1.0 - roughness) * (1.0 - 0.7 * roughness);
  float away = 1.0 - facing;
  return mix(headOn, max(headOn, grazing), away * away * away * away * away);
}

// Leaves colours alone up to a knee, then rolls brighter ones off towards white with their hue kept.
vec3 toneMap(vec3 colour) {
  const float KNEE = 0.8;
  float peak = max(colour.r, max(colour.g, colour.b));
  if (peak <= KNEE) return colour;
  float mapped = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  float excess = max(peak - 1.0, 0.0);
  return mix(colour * mapped / peak, vec3(mapped), excess / (excess + 6.0));
}
