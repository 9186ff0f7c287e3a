//! Turns MTL's maps into the images that glTF has. The sums are those of the surface shader.

use glam::{FloatExt, Vec3, Vec4};

use crate::format::image::{Pixels, Traits};
use crate::scene::surface::{decode_srgb, encode_srgb};
use crate::scene::texturing::{LEAST_OPENNESS, RELIEF_HEIGHT, Role, STEEPEST_RELIEF, Texture};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// From a colour and an opacity.
    Colour,
    /// From a colour whose alpha must not count, though the material is blended.
    SolidColour,
    /// From a roughness or a shininess, and a metalness. Holds the material's own roughness.
    Metal {
        roughness: f32,
    },
    /// From normals or heights.
    Relief,
    Occlusion,
}

/// How to make one image.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub(super) purpose: Purpose,
    /// What it is made from.
    pub sources: [Option<Texture>; 2],
}

struct Source<'a> {
    texture: Texture,
    pixels: &'a Pixels,
}

impl Source<'_> {
    /// The texel at the same place as pixel `at` of an image of `size`, which repeats.
    fn texel(&self, at: [u32; 2], size: [u32; 2]) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            u64::from(at[axis] % size[axis]) * u64::from(self.pixels.size[axis])
                / u64::from(size[axis])
        });
        let texel =
            self.pixels.rgba.as_chunks::<4>().0[(y * u64::from(self.pixels.size[0]) + x) as usize];
        Vec4::from(texel.map(f32::from)) / 255.0
    }

    fn adjust(&self, value: f32) -> f32 {
        self.texture.sampling.base + self.texture.sampling.gain * value
    }

    fn value(&self, at: [u32; 2], size: [u32; 2]) -> f32 {
        self.adjust(self.texel(at, size).dot(self.texture.sampling.channel.into()))
    }
}

impl Recipe {
    pub(super) fn makes_same_image(&self, other: &Self) -> bool {
        let essence = |source: Option<Texture>| {
            source.map(|texture| {
                (
                    texture.role,
                    texture.image,
                    texture.sampling.channel,
                    texture.sampling.base,
                    texture.sampling.gain,
                )
            })
        };
        self.purpose == other.purpose && self.sources.map(essence) == other.sources.map(essence)
    }

    /// The image that serves as it is, if there is one.
    pub fn unchanged_image(&self) -> Option<u32> {
        let [Some(colour), opacity] = self.sources else { return None };
        let is_own_alpha =
            |opacity: Texture| opacity.image == colour.image && opacity.sampling.channel[3] == 1.0;
        let is_unadjusted = self
            .sources
            .iter()
            .flatten()
            .all(|texture| (texture.sampling.base, texture.sampling.gain) == (0.0, 1.0));
        (self.purpose == Purpose::Colour && is_unadjusted && opacity.is_none_or(is_own_alpha))
            .then_some(colour.image)
    }

    /// Makes the image from the pixels of its sources.
    pub fn bake(&self, pixels: &[Option<Pixels>; 2]) -> Pixels {
        let [first, second] = [0, 1]
            .map(|at| Some(Source { texture: self.sources[at]?, pixels: pixels[at].as_ref()? }));
        let size = [0, 1]
            .map(|axis| pixels.iter().flatten().map(|pixels| pixels.size[axis]).max().unwrap_or(1));
        let is = |role: Role| self.sources[0].is_some_and(|texture| texture.role == role as u32);
        let is_encoded = is(Role::Normal)
            && first
                .as_ref()
                .is_some_and(|source| Traits::of(&source.pixels.rgba, size).is_srgb_encoded());
        let value = |source: &Option<Source>, at| {
            source.as_ref().map_or(1.0, |source| source.value(at, size))
        };

        let texel = |at: [u32; 2]| match (self.purpose, &first) {
            (Purpose::Colour | Purpose::SolidColour, colour) => {
                let adjusted = |source: &Source| {
                    source
                        .texel(at, size)
                        .truncate()
                        .map(|value| encode_srgb(source.adjust(decode_srgb(value))))
                };
                colour.as_ref().map_or(Vec3::ONE, adjusted).extend(value(&second, at))
            }
            (Purpose::Metal { roughness }, _) => {
                let from_shininess = |share: f32| {
                    (2.0 / ((2.0 / roughness.powi(4) - 2.0) * share.max(0.0) + 2.0)).powf(0.25)
                };
                let roughness = if is(Role::Shininess) {
                    from_shininess(value(&first, at))
                } else {
                    value(&first, at)
                };
                Vec4::new(1.0, roughness, value(&second, at), 1.0)
            }
            (Purpose::Relief, Some(normals)) if is(Role::Normal) => normals
                .texel(at, size)
                .truncate()
                .map(|value| if is_encoded { decode_srgb(value) } else { value })
                .extend(1.0),
            (Purpose::Relief, _) => {
                let ([x, y], [width, height]) = (at, size);
                let fall = |from, to, side: u32| {
                    let fall = (value(&first, from) - value(&first, to)) * RELIEF_HEIGHT;
                    (fall * side as f32 / 2.0).clamp(-STEEPEST_RELIEF, STEEPEST_RELIEF)
                };
                let slope = Vec3::new(
                    fall([x + width - 1, y], [x + 1, y], width),
                    fall([x, y + 1], [x, y + height - 1], height),
                    1.0,
                );
                (slope.normalize() * 0.5 + 0.5).extend(1.0)
            }
            (Purpose::Occlusion, _) => {
                Vec3::splat(FloatExt::lerp(LEAST_OPENNESS, 1.0, value(&first, at))).extend(1.0)
            }
        };
        let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
        Pixels {
            size,
            rgba: places
                .flat_map(|at| (texel(at) * 255.0 + 0.5).to_array().map(|value| value as u8))
                .collect(),
        }
    }
}
