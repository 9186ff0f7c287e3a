// Passes over a whole picture.
#ifdef COMPOSITE
uniform highp sampler2D images[2];
#else
uniform highp sampler2D images[1];
#endif
out vec4 result;

// Points that fill the unit disc evenly, by the golden angle.
vec2 spiral(int index, int count, float turn) {
  float angle = 2.39996 * float(index) + turn;
  return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

#ifdef COMPOSITE
// Lays the nearest see-through layer over the mean of those behind it. That is exact for two layers,
// and for any number it does not depend on their order.
void main() {
  vec4 summed = texelFetch(images[0], ivec2(gl_FragCoord.xy), 0);
  vec4 nearest = texelFetch(images[1], ivec2(gl_FragCoord.xy), 0);
  vec4 behind = max(summed + nearest / max(nearest.a, 1e-6) * log(1.0 - min(nearest.a, 0.998)), 0.0);
  vec3 colour = min(behind.rgb / max(behind.a, 1e-6), 1.0);
  result = nearest + (1.0 - nearest.a) * (1.0 - exp(-behind.a)) * vec4(colour, 1.0);
}
#endif

#ifdef BLUR
void main() {
  vec2 size = vec2(textureSize(images[0], 0));
  float sum = 0.0;
  for (int i = 0; i < 96; i++) {
    vec2 offset = spiral(i, 96, 0.0);
    sum += texture(images[0], gl_FragCoord.xy / size + 0.09 * offset * length(offset)).a;
  }
  result = vec4(sum / 96.0);
}
#endif

#ifdef OCCLUSION
// Darkens a pixel by how much of the surface around it rises above its plane.
const int TAPS = 32;

float depthAt(vec2 pixel) {
  return texelFetch(images[0], ivec2(clamp(pixel, vec2(0.0), viewport - 1.0)), 0).r;
}

vec3 positionAt(vec2 pixel) {
  float depth = depthAt(pixel), ndc = 2.0 * depth - 1.0;
  float z = isDeep
    ? (1.0 - wRange.x * pow(wRange.y / wRange.x, depth)) / perspective
    : (ndc - projection[3][2]) / (projection[2][2] + ndc * perspective);
  vec2 screen = 2.0 * (floor(pixel) + 0.5) / viewport - 1.0;
  return vec3(screen * (1.0 - z * perspective) / vec2(projection[0][0], projection[1][1]), z);
}

// The step to whichever neighbour is more likely on the same surface.
vec3 stepAlong(vec3 here, vec2 axis) {
  vec3 ahead = positionAt(gl_FragCoord.xy + axis) - here, behind = here - positionAt(gl_FragCoord.xy - axis);
  return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main() {
  if (depthAt(gl_FragCoord.xy) == 1.0) discard;
  vec3 here = positionAt(gl_FragCoord.xy);
  vec3 normal = normalize(1e6 * cross(stepAlong(here, vec2(1.0, 0.0)), stepAlong(here, vec2(0.0, 1.0))));
  float reach = 0.12 * (1.0 - here.z * perspective) / projection[1][1];
  float turn = 6.2832 * fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.56984)));
  float hidden = 0.0;
  for (int i = 0; i < TAPS; i++) {
    vec2 offset = spiral(i, TAPS, turn);
    vec2 pixel = gl_FragCoord.xy + 0.06 * viewport.y * offset * length(offset);
    vec3 rise = positionAt(pixel) - here;
    float sine = dot(rise, normal) / (length(rise) + 1e-9);
    hidden += max(sine - 0.15, 0.0) * (1.0 - smoothstep(0.5 * reach, 2.0 * reach, length(rise))) * float(depthAt(pixel) < 1.0);
  }
  result = vec4(max(1.0 - 1.6 * hidden / float(TAPS), 0.3));
}
#endif
