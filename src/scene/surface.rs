//! What an MTL material means. The rule is to show what its author saw.

use bytemuck::Contiguous;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::texturing::{Image, Role, Textures};
use crate::format::mtl::{Colour, Map, Material, Slot};

/// For faces with no material, in sRGB.
const DEFAULT_COLOUR: Colour = [0.8; 3];
/// How much of the light that meets it head on a plastic or painted surface reflects.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;

/// A colour whose channels are closer than this is grey, and so tints nothing.
pub const GREY_SPREAD: f32 = 0.02;

/// A colour this close to a texture's mean in each channel stands for it, and so tints nothing.
const MEAN_SPREAD: f32 = 0.05;

/// How light plays on a surface, laid out as the shader's table has it. Colours are linear.
#[derive(
    Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable, Serialize, Deserialize,
)]
#[repr(C)]
pub struct Finish {
    /// Reflectance head on, where the surface is not metal.
    pub specular: Colour,
    /// From 0 for a mirror to 1.
    pub roughness: f32,
    /// `Ka`, which lifts the shadows a little.
    pub ambient: Colour,
    /// From 0 to 1.
    pub metallic: f32,
    /// Light that the surface gives off.
    pub emissive: Colour,
    /// A cloth's pale rim.
    pub sheen: f32,
    /// The strength and roughness of a varnish, then two unused numbers.
    pub clearcoat: [f32; 4],
}

impl Finish {
    /// Whether it uses more than its first two texels, as few materials do.
    pub fn is_rare(&self) -> bool {
        greatest(self.emissive) + self.sheen + self.clearcoat[0] > 0.0
    }
}

/// A material as it is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// The sRGB colour where there is no colour texture.
    pub colour: Colour,
    /// The sRGB colour that multiplies the colour texture.
    pub tint: Colour,
    /// From 0 for clear to 1.
    pub opacity: f32,
    /// Everything else that is the same all over.
    pub finish: Finish,
    /// The textures that arrived.
    pub textures: Textures,
}

impl Default for Surface {
    fn default() -> Self {
        Self::new(&default_material(), &|_| None)
    }
}

/// What faces with no material are taken to have.
pub fn default_material() -> Material {
    Material { specular: Some([0.7; 3]), ..Material::default() }
}

impl Surface {
    /// Interprets `material`. `image` gives the decoded image for a map, if there is one.
    pub fn new(material: &Material, image: &dyn Fn(&Map) -> Option<Image>) -> Self {
        let textures = Textures::new(material, image);
        let mean = material.map(Slot::Colour).and_then(image).map(|image| image.traits.mean);
        let to_srgb = |colour: Colour| {
            colour.map(|value| if material.from_blender { encode_srgb(value) } else { value })
        };
        let written = material.diffuse.map(|colour| to_srgb(unit_range(colour)));
        // Beside a texture, black is a placeholder even if the texture never comes.
        let is_placeholder =
            |colour: &Colour| material.map(Slot::Colour).is_some() && greatest(*colour) < 0.02;
        // SketchUp writes the texture's own mean, for programs that show no textures.
        let is_mean = |colour: Colour| {
            mean.is_some_and(|mean| Vec3::from(mean).abs_diff_eq(colour.into(), MEAN_SPREAD))
        };
        let mut surface = Self {
            colour: written.filter(|colour| !is_placeholder(colour)).unwrap_or(DEFAULT_COLOUR),
            tint: written
                .filter(|&colour| !is_grey(colour) && !is_mean(colour))
                .unwrap_or([1.0; 3]),
            opacity: opacity(material),
            finish: finish(material, &textures),
            textures,
        };
        surface.show_around_stamps(&finish(material, &Textures::default()));
        surface
    }

    /// Gives it an sRGB colour, which also tints any texture, and an opacity.
    pub fn recolour(&mut self, [colour @ .., opacity]: [f32; 4]) {
        (self.colour, self.tint, self.opacity) = (colour, colour, opacity);
        for texture in
            self.textures.0.iter_mut().filter(|texture| texture.role == Role::Colour as u32)
        {
            texture.sampling.around = [1.0; 3];
        }
    }

    /// Around a clamped map the material shows as it would with none, when it has the `bare` finish.
    fn show_around_stamps(&mut self, bare: &Finish) {
        let is_given = |colour| [f32::from(greatest(colour) > 0.0); 3];
        for texture in self.textures.0.iter_mut().filter(|texture| texture.sampling.clamps != 0) {
            texture.sampling.around = match Role::from_integer(texture.role) {
                Some(Role::Colour) if self.tint != self.colour => self.colour.map(decode_srgb),
                Some(Role::Specular) => is_given(bare.specular),
                Some(Role::Emissive) => is_given(bare.emissive),
                Some(Role::Roughness) => [bare.roughness; 3],
                Some(Role::Metallic) => [bare.metallic; 3],
                _ => continue,
            };
        }
    }
}

fn greatest([red, green, blue]: Colour) -> f32 {
    red.max(green).max(blue)
}

pub(super) fn is_grey(colour: Colour) -> bool {
    greatest(colour) + greatest(colour.map(|value| -value)) < GREY_SPREAD
}

/// Some scripts write colours from 0 to 255.
fn unit_range(colour: Colour) -> Colour {
    let is_bytes = greatest(colour) > 8.0;
    colour.map(|value| if is_bytes { value / 255.0 } else { value }.clamp(0.0, 1.0))
}

/// Linear light to sRGB, from IEC 61966-2-1.
pub fn encode_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// sRGB to linear light.
pub fn decode_srgb(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn opacity(material: &Material) -> f32 {
    let opacity = match (material.dissolve, material.transparency, material.transmission) {
        // Older Blenders leave all of the opacity to its map.
        (Some(0.0), ..) if material.map(Slot::Opacity).is_some() => 1.0,
        // EasyEDA writes `d 0` for opaque.
        (Some(0.0), ..) if material.is_embedded => 1.0,
        (Some(dissolve), ..) => dissolve,
        (None, Some(opacity), _) if material.from_vtk => opacity,
        // Scan tools write a lone `Tr 1` for opaque.
        (None, Some(1.0), _) => 1.0,
        (None, Some(transparency), _) => 1.0 - transparency,
        // Maya writes opacity as `Tf` alone.
        (None, None, Some(filter))
            if material.illumination == Some(4.0) && greatest(filter) > 0.0 =>
        {
            filter.iter().sum::<f32>() / 3.0
        }
        _ => 1.0,
    };
    opacity.clamp(0.0, 1.0)
}

fn finish(material: &Material, textures: &Textures) -> Finish {
    let blender = material.from_blender;
    let has = |role: Role| textures.get(role).is_some();
    let unit = |value: Option<f32>| value.map(|value| value.clamp(0.0, 1.0));
    // A map stands in for a colour that is black or absent.
    let or_map = |colour: Option<Colour>, role: Role| {
        colour.filter(|&colour| greatest(colour) > 0.0).or(has(role).then_some([1.0; 3]))
    };
    let illumination = material.illumination.map(|model| model as u32);
    let is_pbr = material.roughness.or(material.metallic).is_some()
        || has(Role::Metallic)
        || has(Role::Roughness);

    let strength = match illumination {
        Some(0 | 1) if !is_pbr => 0.0,
        // Blender's specular 0.5 is a plain dielectric. Other programs write about 0.7 for one.
        _ if blender || is_pbr => 2.0 * DIELECTRIC_REFLECTANCE,
        Some(3 | 5 | 8) => 0.3,
        // So broad a highlight would be a haze, and exporters that write it mean none.
        _ if material.shininess.is_some_and(|exponent| exponent < 2.0) => 0.0,
        _ => 1.5 * DIELECTRIC_REFLECTANCE,
    };
    let from_index = |index: f32| ((index - 1.0) / (index + 1.0)).powi(2);
    let specular = match or_map(material.specular, Role::Specular) {
        Some(colour) => unit_range(colour).map(|value| value * strength),
        None if is_pbr && material.specular.is_none() => {
            [material
                .refraction
                .filter(|&index| index > 1.0)
                .map_or(DIELECTRIC_REFLECTANCE, from_index); 3]
        }
        None => [0.0; 3],
    };

    let from_shininess = |exponent: f32| {
        let exponent = exponent.clamp(0.0, 1000.0);
        if blender {
            1.0 - (exponent / 1000.0).sqrt()
        } else {
            (2.0 / (exponent + 2.0)).sqrt().sqrt()
        }
    };
    let roughness =
        unit(material.roughness).or(material.shininess.map(from_shininess)).unwrap_or(0.55);
    // Without its PBR extension, Blender writes a metal as a mirror with the metalness in `Ka`.
    let blender_metal =
        material.ambient.filter(|_| blender && matches!(illumination, Some(3 | 6))).map(greatest);
    let emissive = or_map(material.emissive, Role::Emissive).unwrap_or_default();
    Finish {
        specular,
        roughness: if has(Role::Roughness) { 1.0 } else { roughness },
        emissive: emissive.map(|value| {
            if blender { value.max(0.0) } else { decode_srgb(value.clamp(0.0, 10.0)) }
        }),
        metallic: if has(Role::Metallic) {
            1.0
        } else {
            unit(material.metallic.or(blender_metal)).unwrap_or(0.0)
        },
        ambient: unit_range(material.ambient.unwrap_or_default()),
        sheen: unit(material.sheen).unwrap_or(0.0),
        clearcoat: [
            unit(material.clearcoat).unwrap_or(0.0),
            unit(material.clearcoat_roughness).unwrap_or(0.03),
            0.0,
            0.0,
        ],
    }
}
