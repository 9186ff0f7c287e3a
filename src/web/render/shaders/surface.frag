in vec3 vPosition;
centroid in vec3 vNormal;
centroid in vec4 vColour;
centroid in vec3 vSurface;
out vec4 result;

const vec3 CLAY_COLOUR = vec3(0.56, 0.5, 0.45);
const vec3 BACK_COLOUR = vec3(0.85, 0.03, 0.05);
const vec3 HIGHLIGHT_COLOUR = vec3(1.0, 0.42, 0.02);
// From here up a texel is drawn with the solid surfaces.
const float SOLID = 0.99;

vec4 finish(int texel) {
#ifdef LIT
  return materialTexel(vSurface.xy, texel);
#else
  return texel == 0 ? vec4(0.03, 0.03, 0.03, 0.55) : vec4(0.0);
#endif
}

// Gives the light that a surface scatters, and in `mirrored` the light that it reflects or gives off.
vec3 shade(vec3 base, vec3 normal, vec3 toEye, out vec3 mirrored) {
  vec4 specular = finish(0), ambient = finish(1);
  float roughness = specular.a, metallic = ambient.a, openness = 1.0;
#ifdef SPECULAR_MAP
  specular.rgb *= COLOUR(SPECULAR_MAP);
#endif
#ifdef SHININESS_MAP
  float exponent = (2.0 / pow(roughness, 4.0) - 2.0) * max(VALUE(SHININESS_MAP), 0.0);
  roughness = pow(2.0 / (exponent + 2.0), 0.25);
#endif
#ifdef ROUGHNESS_MAP
  roughness = clamp(VALUE(ROUGHNESS_MAP), 0.0, 1.0);
#endif
#ifdef METALLIC_MAP
  metallic = clamp(VALUE(METALLIC_MAP), 0.0, 1.0);
#endif
#ifdef AMBIENT_MAP
  openness = mix(LEAST_OPENNESS, 1.0, VALUE(AMBIENT_MAP));
#endif
  float facing = clamp(dot(normal, toEye), 0.0, 1.0);
  vec3 reflected = reflect(-toEye, normal);
  vec3 share = reflectance(mix(specular.rgb, base, metallic), roughness, facing);
  vec3 scattered = base * (1.0 - metallic) * (1.0 - share);
  mirrored = share * reflectedLight(reflected, roughness) * openness;
#ifdef RARE_FINISH
  vec4 emissive = finish(2), coat = finish(3);
#ifdef EMISSIVE_MAP
  emissive.rgb *= COLOUR(EMISSIVE_MAP);
#endif
  scattered += 0.6 * emissive.a * pow(1.0 - facing, 3.0);
  mirrored += emissive.rgb + coat.x * reflectance(vec3(0.04), coat.y, facing) * reflectedLight(reflected, coat.y);
#endif
  return scattered * diffuseLight(normal, ambient.rgb) * openness;
}

void main() {
#ifdef UVS
  uvAcross = dFdx(vUv);
  uvUp = dFdy(vUv);
#endif
  vec3 toEye = normalize(vec3(0.0, 0.0, 1.0) - perspective * vPosition);
  bool hasNormal = dot(vNormal, vNormal) > 1e-8;
#if defined(POINTS) || defined(LINES)
  vec3 plane = toEye;
  bool isFront = true;
#else
  vec3 plane = normalize(cross(dFdx(vPosition), dFdy(vPosition)) * 1e12 + 1e-12 * toEye);
  bool isFront = gl_FrontFacing;
  hasNormal = hasNormal && !isFlat;
#endif
  vec3 written = hasNormal ? normalize(vNormal) : isFront ? plane : -plane;
  // Either side is lit alike, whichever way the winding or the normals point.
  float lean = dot(written, plane);
  vec3 normal = lean < 0.0 ? -written : written;
#ifdef TRIANGLES
  // A normal that lies in its face has no side, and rounding would pick one for each pixel.
  if (abs(lean) < 0.15) normal = normalize(mix(plane, normal, smoothstep(0.05, 0.15, abs(lean))));
#endif
#if defined(NORMAL_MAP) || defined(HEIGHT_MAP)
  normal = withRelief(normal, vPosition);
#endif

  vec3 base = clamp(vColour.rgb, 0.0, 1.0);
  float alpha = vColour.a;
#ifdef COLOUR_MAP
  base *= COLOUR(COLOUR_MAP);
#endif
#ifdef OPACITY_MAP
  alpha *= clamp(VALUE(OPACITY_MAP), 0.0, 1.0);
#endif
#if defined(CLAY) || defined(BACKFACES)
  base = CLAY_COLOUR;
#endif
#ifdef BACKFACES
  if (isFront == flipsNormals) base = BACK_COLOUR;
#endif
#ifdef CHECKER
  // Red grows with u and green with v, so that a flip or a turn shows.
  vec2 wave = sin(vUv * 16.0 * 3.14159265) / (1e-6 + 25.0 * fwidth(vUv));
  float check = clamp(wave.x, -1.0, 1.0) * clamp(wave.y, -1.0, 1.0);
  base = vec3(0.25 + 0.7 * fract(vInsideUv), 0.55) * (0.62 + 0.38 * check);
#endif
  base = mix(base, HIGHLIGHT_COLOUR, 0.7 * vSurface.z);

#ifdef DEEP
  // A face's back is pushed away a little, so that of two faces back to back the front one shows.
  float depth = logarithmicDepth(1.0 / gl_FragCoord.w);
#if !defined(POINTS) && !defined(LINES)
  depth += (depthPush + (isFront ? 0.0 : 0.25)) * (fwidth(depth) + 1e-6);
#endif
  gl_FragDepth = depth;
#endif
#ifdef SECTION
  if (dot(section, vec4(vPosition, 1.0)) > 0.0) discard;
  if (!isFront) base *= vec3(0.75, 0.45, 0.4);
#endif
#ifdef POINTS
  if (length(gl_PointCoord - 0.5) > 0.5) discard;
#endif
#if defined(GLASS) && defined(OPACITY_MAP)
  if (alpha >= SOLID && vColour.a > 0.998 || alpha < 0.004) discard;
#elif defined(OPACITY_MAP)
  if (alpha < SOLID) discard;
#endif

#if defined(OVERLAY)
  result = vec4(detail.rgb * detail.a, detail.a);
#elif defined(SILHOUETTE)
  result = vec4(pow(1.0 - gl_FragCoord.z, 3.0));
#else
#if defined(NORMALS)
  vec3 shown = normalize(inverse(mat3(normalToView)) * written) * (flipsNormals ? -0.5 : 0.5) + 0.5;
#elif defined(UNLIT) || defined(LINES)
  vec3 shown = encodeSrgb(base);
#else
  vec3 mirrored;
  vec3 light = shade(base, normal, toEye, mirrored);
#if defined(POINTS) && !defined(VERTEX_COLOURS)
  // With neither normals nor colours, only distance can show a cloud's shape.
  if (!hasNormal) light *= mix(1.5, 0.1, gl_FragCoord.z);
#endif
#if defined(GLASS) && !defined(OPACITY_MAP)
  // Glass reflects as much however clear it is.
  float cover = mix(alpha, 1.0, min(dot(mirrored, LUMINANCE), 1.0) * step(0.004, alpha));
  light = (light * alpha + mirrored) / max(cover, 1e-4);
  alpha = cover;
#else
  light += mirrored;
#endif
  vec3 shown = encodeSrgb(toneMap(light * exposure));
#endif
#ifdef GLASS
  // The nearest layer is kept as it is. All layers are also summed, by their optical depth.
  alpha = min(alpha, 0.998);
  result = vec4(shown, 1.0) * (isNearestLayer ? alpha : -log(1.0 - alpha));
#else
  result = vec4(shown, 1.0);
#endif
#endif
}
