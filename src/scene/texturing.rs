//! What a material's texture statements mean, and how their images are best kept.

use bytemuck::{Contiguous, Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::surface::is_grey;
use crate::format::image::Traits;
use crate::format::mtl::{Channel, Map, Material, Slot};

/// What a texture does in the shader. The value is its texture unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Contiguous, Serialize)]
#[serde(rename_all = "lowercase")]
#[repr(u32)]
#[expect(missing_docs, reason = "each is named for what it controls")]
pub enum Role {
    #[serde(rename = "color")]
    Colour,
    Opacity,
    Specular,
    Shininess,
    Roughness,
    Metallic,
    Emissive,
    Ambient,
    Normal,
    Height,
}

/// How many roles there are.
pub const ROLES: usize = Role::MAX_VALUE as usize + 1;

impl Role {
    /// Every role, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map_while(Self::from_integer)
    }
}

// The shaders and the GLB's images both follow these.

/// How much red, green and blue give to brightness, from Rec. 709.
pub const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];
/// From black to white, a height map rises by this share of its width, whatever its resolution.
pub const RELIEF_HEIGHT: f32 = 0.01;
/// The steepest slope that a height map gives.
pub const STEEPEST_RELIEF: f32 = 2.0;
/// The share of the light that is left where an ambient map is black.
pub const LEAST_OPENNESS: f32 = 0.4;

/// How an image's pixels are kept on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// As they are, for data.
    Raw,
    /// As sRGB, so that they are filtered as light.
    Srgb,
    /// Multiplied by their alpha, so that the colour of clear pixels never seeps into an edge.
    Premultiplied,
}

/// A decoded image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    /// Which one it is.
    pub id: u32,
    /// What it looks like.
    pub traits: Traits,
    /// How it is kept.
    pub storage: Storage,
}

/// How the materials use one image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Some map shows its colours.
    pub as_colour: bool,
    /// Some map needs even its clear pixels.
    pub ignores_alpha: bool,
    /// Some map depends on its mean colour.
    pub needs_mean: bool,
}

impl Usage {
    /// Adds the use that `map` of `material` makes.
    pub fn add(&mut self, material: &Material, map: &Map) {
        self.as_colour |= matches!(map.slot, Slot::Colour | Slot::Emissive | Slot::Specular);
        self.needs_mean |= match map.slot {
            Slot::Colour => material.diffuse.is_some_and(|colour| !is_grey(colour)),
            slot => matches!(slot, Slot::Bump | Slot::Normal),
        };
        self.ignores_alpha |= match map.slot {
            Slot::Colour => !colour_alpha_is_opacity(material),
            Slot::Opacity => map.channel.is_some_and(|channel| channel != Channel::Alpha),
            _ => true,
        };
    }

    /// The best storage for an image with this usage.
    pub fn storage(self, traits: Traits) -> Storage {
        match self {
            Self { ignores_alpha: false, .. } if traits.has_alpha => Storage::Premultiplied,
            Self { as_colour: true, .. } => Storage::Srgb,
            _ => Storage::Raw,
        }
    }
}

/// Blender writes `map_d` whenever alpha is used. Elsewhere the colour's alpha is the default.
fn colour_alpha_is_opacity(material: &Material) -> bool {
    match (material.map(Slot::Opacity), material.map(Slot::Colour)) {
        (Some(opacity), Some(colour)) => opacity.file == colour.file,
        _ => !material.from_blender,
    }
}

/// The maps of `material` that change its picture, and so are worth fetching.
pub fn drawn_maps(material: &Material) -> impl Iterator<Item = &Map> {
    material.maps.iter().filter(|map| match map.slot {
        Slot::Ambient => {
            let is_colour =
                material.map(Slot::Colour).is_some_and(|colour| colour.file == map.file);
            !is_colour
                && material.ambient != Some([0.0; 3])
                && material.map(Slot::Occlusion).is_none()
        }
        Slot::Sheen | Slot::Displacement | Slot::Decal | Slot::Reflection | Slot::Other => false,
        _ => true,
    })
}

/// How one map is read, laid out as the shader's `Sampling` has it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Sampling {
    /// Multiplies UVs.
    pub scale: [f32; 2],
    /// Is then added to them.
    pub offset: [f32; 2],
    /// Weights that turn a texel into one value.
    pub channel: [f32; 4],
    /// Is added to each value.
    pub base: f32,
    /// Multiplies it first.
    pub gain: f32,
    /// Multiplies the slopes of relief.
    pub strength: f32,
    /// What a texel needs: -1 encoding as sRGB, 1 decoding, 2 dividing by alpha and decoding.
    pub conversion: f32,
    /// The value outside the image, where that does not repeat.
    pub around: [f32; 3],
    /// 1 if the image is a stamp, which shows once, or 0 if it repeats.
    pub clamps: u32,
}

/// One texture in use.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Texture {
    /// A [`Role`].
    pub role: u32,
    /// An [`Image::id`].
    pub image: u32,
    /// 1 if pixels show as squares, else 0.
    pub is_crisp: u32,
    /// How it is read.
    pub sampling: Sampling,
}

/// The scale and offset that leave UVs as they are.
pub const UNPLACED: [f32; 4] = [1.0, 1.0, 0.0, 0.0];

/// A material's textures. Materials with equal ones share draw calls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Textures(pub Vec<Texture>);

impl Textures {
    pub(super) fn new(material: &Material, image: &dyn Fn(&Map) -> Option<Image>) -> Self {
        let mut textures = Self::default();
        let colour = material.map(Slot::Colour).and_then(image);
        for (map, image) in drawn_maps(material).filter_map(|map| Some((map, image(map)?))) {
            let role = match map.slot {
                Slot::Colour => Role::Colour,
                // An opaque image that is also the colour has no opacity to give.
                Slot::Opacity
                    if colour == Some(image)
                        && !image.traits.has_alpha
                        && map.channel.is_none() =>
                {
                    continue;
                }
                Slot::Opacity => Role::Opacity,
                Slot::Specular => Role::Specular,
                // Blender writes its roughness image as `map_Ns`.
                Slot::Shininess if !material.from_blender => Role::Shininess,
                Slot::Shininess | Slot::Roughness => Role::Roughness,
                Slot::Metallic => Role::Metallic,
                Slot::Emissive => Role::Emissive,
                Slot::Ambient | Slot::Occlusion => Role::Ambient,
                Slot::Bump if !image.traits.is_normal_map() || map.channel.is_some() => {
                    Role::Height
                }
                _ => Role::Normal,
            };
            textures.add(role, map, image);
        }
        if let (Some(map), Some(image)) = (material.map(Slot::Colour), colour)
            && image.traits.has_alpha
            && colour_alpha_is_opacity(material)
        {
            textures.add(
                Role::Opacity,
                &Map { channel: None, range: [0.0, 1.0], ..map.clone() },
                image,
            );
        }
        textures
    }

    fn add(&mut self, role: Role, map: &Map, image: Image) {
        if self.get(role).is_some() {
            return;
        }
        let wants_linear = match role {
            Role::Colour | Role::Specular | Role::Emissive => true,
            Role::Normal => image.traits.is_srgb_encoded(),
            _ => false,
        };
        let conversion = match (image.storage, wants_linear) {
            (Storage::Srgb, false) => -1.0,
            (Storage::Raw, true) => 1.0,
            (Storage::Premultiplied, true) => 2.0,
            _ => 0.0,
        };
        let usual = if role == Role::Opacity && image.traits.has_alpha {
            Channel::Alpha
        } else {
            Channel::Luminance
        };
        let channel = match map.channel.unwrap_or(usual) {
            Channel::Red => [1.0, 0.0, 0.0, 0.0],
            Channel::Green => [0.0, 1.0, 0.0, 0.0],
            Channel::Blue => [0.0, 0.0, 1.0, 0.0],
            Channel::Alpha => [0.0, 0.0, 0.0, 1.0],
            Channel::Luminance => [LUMINANCE[0], LUMINANCE[1], LUMINANCE[2], 0.0],
        };
        let Map { scale, offset, strength, range: [base, gain], .. } = *map;
        self.0.push(Texture {
            role: role as u32,
            image: image.id,
            is_crisp: (image.traits.is_pixel_art && !matches!(role, Role::Normal | Role::Height))
                .into(),
            sampling: Sampling {
                scale,
                offset,
                channel,
                base,
                gain,
                strength,
                conversion,
                around: [1.0; 3],
                clamps: map.clamp.into(),
            },
        });
    }

    /// Takes out the scale and offset, if all have the same, and gives them as one vector.
    pub(super) fn take_placement(&mut self) -> [f32; 4] {
        let placement =
            |texture: &Texture| bytemuck::cast([texture.sampling.scale, texture.sampling.offset]);
        let common = self.0.first().map(placement);
        let Some(common) =
            common.filter(|first| self.0.iter().all(|texture| placement(texture) == *first))
        else {
            return UNPLACED;
        };
        for Texture { sampling, .. } in &mut self.0 {
            [sampling.scale, sampling.offset] = bytemuck::cast(UNPLACED);
        }
        common
    }

    /// The texture that has `role`.
    pub fn get(&self, role: Role) -> Option<&Texture> {
        self.0.iter().find(|texture| texture.role == role as u32)
    }
}
