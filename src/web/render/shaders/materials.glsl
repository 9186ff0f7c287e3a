// Five texels for each material: a `scene::surface::Finish`, then the scale and offset of its UVs.
uniform highp sampler2D finishes;

vec4 materialTexel(vec2 material, int texel) {
  return texelFetch(finishes, ivec2(material + 0.5) * ivec2(5, 1) + ivec2(texel, 0), 0);
}
