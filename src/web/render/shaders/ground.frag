in vec3 vPlace;
in vec3 vAxis;
uniform sampler2D images[1];
out vec4 result;

// How much of this pixel the lines at whole numbers cover. They fade out before they crowd.
float gridLines(vec2 cells) {
  vec2 perPixel = fwidth(cells);
  vec2 cover = clamp(0.5 + 0.5 * pixelRatio - abs(fract(cells + 0.5) - 0.5) / perPixel, 0.0, 1.0);
  return max(cover.x, cover.y) * (1.0 - smoothstep(0.05, 0.25, max(perPixel.x, perPixel.y)));
}

void main() {
#ifdef AXES
  result = vec4(mat3(0.9, 0.2, 0.25, 0.3, 0.7, 0.15, 0.2, 0.45, 0.95) * vAxis, 1.0);
#else
  float shadow = 0.6 * detail.w * texture(images[0], 0.5 + 0.5 * vPlace.xz).a;
  vec2 cells = vPlace.xz * detail.z + detail.xy;
  float line = detail.z > 0.0 ? 0.55 * gridLines(cells) * (1.0 - smoothstep(0.6, 1.0, length(vPlace.xz))) : 0.0;
  result = vec4(vec3(0.5 * line), line + shadow * (1.0 - line));
#endif
  gl_FragDepth = isDeep ? logarithmicDepth(1.0 / gl_FragCoord.w) : gl_FragCoord.z;
}
