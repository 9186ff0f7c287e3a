layout(location = 0) in vec3 position;
layout(location = 1) in vec3 remainder;
layout(location = 2) in vec4 packedNormal;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 vertexColour;
layout(location = 5) in vec4 paint;
layout(location = 6) in vec4 surface;

out vec3 vPosition;
// At the edge of a thin triangle, the middle of a pixel may lie far outside it.
centroid out vec3 vNormal;
centroid out vec4 vColour;
// It is the same at each corner. `flat` would have ANGLE on Metal rewrite the indices at every draw.
centroid out vec3 vSurface;
#ifdef UVS
out vec2 vUv;
centroid out vec2 vInsideUv;
#endif

void main() {
  // Near the pivot the difference is exact, however far both are from the origin.
  vec4 inView = toView * vec4((position - pivot.xyz) + remainder, 1.0);
  vPosition = inView.xyz;
  gl_Position = projection * inView;
  vNormal = mat3(normalToView) * (packedNormal.xyz * 1023.0 - 512.0) / 511.0 * packedNormal.w;
  vSurface = vec3(surface.x, surface.y + 256.0 * surface.z, surface.w);

  vColour = paint;
#ifdef VERTEX_COLOURS
  // Only a coloured paint tints. A grey one is an exporter's placeholder.
  bool isGrey = max(paint.r, max(paint.g, paint.b)) - min(paint.r, min(paint.g, paint.b)) < GREY_SPREAD;
  vColour.rgb = mix(paint.rgb, vertexColour.rgb * (isGrey ? vec3(1.0) : paint.rgb), vertexColour.a);
#endif
  vColour.rgb = decodeSrgb(vColour.rgb);
#ifdef UVS
  vUv = vec2(uv.x, flipsV ? 1.0 - uv.y : uv.y);
#ifdef PLACEMENTS
  vec4 placement = materialTexel(vSurface.xy, 4);
  vUv = vUv * placement.xy + placement.zw;
#endif
  vInsideUv = vUv;
#endif
#ifdef LINES
  gl_Position = widen(gl_Position, gl_InstanceID);
#endif
#ifdef POINTS
  gl_PointSize = 12.0 * pixelRatio;
#ifndef OVERLAY
  float spacingPx = pointSpacing * projection[1][1] * viewport.y / 2.0 / gl_Position.w;
  gl_PointSize = clamp(2.0 * spacingPx, 2.0 * pixelRatio, gl_PointSize);
#endif
#endif
}
