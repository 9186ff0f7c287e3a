// A neutral studio that moves with the camera: a soft dome, and a key, a fill and a rim light.
// Each light is a direction and its strength. A surface that faces the camera gets about 1 in all.
const vec4 LIGHTS[3] = vec4[](
  vec4(-0.46, 0.60, 0.655, 0.80),
  vec4(0.80, -0.05, 0.598, 0.24),
  vec4(0.35, 0.55, -0.758, 0.35)
);

vec3 diffuseLight(vec3 normal, vec3 ambient) {
  vec3 light = (0.24 + 0.09 * normal.y) * (1.0 + 0.15 * ambient);
  for (int i = 0; i < 3; i++) light += LIGHTS[i].w * max(dot(normal, LIGHTS[i].xyz), 0.0);
  return light;
}

// The studio as a surface of this roughness mirrors it. Each light is a spherical Gaussian, which
// widens with roughness and keeps its energy.
float reflectedLight(vec3 direction, float roughness) {
  float alpha = roughness * roughness;
  float blur = 0.04 + 1.5 * alpha;
  float light = mix(0.2, 0.62, smoothstep(-blur, blur, direction.y + 0.2)) + 0.12 * direction.y;
  float sharpness = 1.0 / (0.025 + 2.0 * alpha * alpha);
  float peak = 0.5 * sharpness / (1.0 - exp(-2.0 * sharpness));
  for (int i = 0; i < 3; i++) {
    light += LIGHTS[i].w * peak * exp(sharpness * (dot(direction, LIGHTS[i].xyz) - 1.0));
  }
  return light;
}

// Schlick's Fresnel term, with less of a rim on rough surfaces and none on those with no sheen at all.
vec3 reflectance(vec3 headOn, float roughness, float facing) {
  float grazing = min(50.0 * dot(headOn, LUMINANCE), 1.0) * (1.0 - roughness);
  return mix(headOn, max(headOn, grazing), pow(1.0 - facing, 5.0));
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
