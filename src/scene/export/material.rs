//! A surface as a glTF material.

use serde_json::{Value, json};

use super::Exporter;
use super::bake::{Purpose, Recipe};
use crate::scene::surface::{Surface, decode_srgb};
use crate::scene::texturing::{Role, Texture};

/// What a primitive has, which decides how it uses its material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colouring {
    pub has_uvs: bool,
    /// A texture or vertex colours give the colour, which the material only tints.
    pub is_tint: bool,
}

/// What a specular colour of 1 reflects in `KHR_materials_specular`.
const DEFAULT_REFLECTANCE: f32 = 0.04;

impl Exporter {
    pub(super) fn material(
        &mut self,
        name: &str,
        surface: &Surface,
        colouring: Colouring,
    ) -> usize {
        let finish = surface.finish;
        let get = |role| surface.textures.get(role).copied().filter(|_| colouring.has_uvs);
        let [red, green, blue] =
            if colouring.is_tint { surface.tint } else { surface.colour }.map(decode_srgb);
        let is_solid = surface.opacity < 1.0 && get(Role::Opacity).is_none();
        let gloss = get(Role::Roughness).or(get(Role::Shininess));
        let relief = get(Role::Normal).or(get(Role::Height));
        let [colour, metal, normal, occlusion, emissive, specular] = [
            (
                if is_solid { Purpose::SolidColour } else { Purpose::Colour },
                [get(Role::Colour), get(Role::Opacity)],
            ),
            (Purpose::Metal { roughness: finish.roughness }, [gloss, get(Role::Metallic)]),
            (Purpose::Relief, [relief, None]),
            (Purpose::Occlusion, [get(Role::Ambient), None]),
            (Purpose::Colour, [get(Role::Emissive), None]),
            (Purpose::Colour, [get(Role::Specular), None]),
        ]
        .map(|(purpose, sources)| self.texture(Recipe { purpose, sources }));

        let glow = finish.emissive.into_iter().fold(1.0, f32::max);
        let mut material = json!({
            "name": name,
            "doubleSided": true,
            "alphaMode": match get(Role::Opacity) {
                _ if surface.opacity < 1.0 => "BLEND",
                Some(texture) if texture.is_crisp != 0 => "MASK",
                Some(_) => "BLEND",
                None => "OPAQUE",
            },
            "pbrMetallicRoughness": {
                "baseColorFactor": ([red, green, blue, surface.opacity].map(|value| value.min(1.0))),
                "baseColorTexture": colour,
                "metallicFactor": finish.metallic,
                "roughnessFactor": if gloss.is_some() { 1.0 } else { finish.roughness },
                "metallicRoughnessTexture": metal,
            },
            "normalTexture": normal,
            "occlusionTexture": occlusion,
            "emissiveFactor": finish.emissive.map(|value| value / glow),
            "emissiveTexture": emissive,
        });
        if let Some(relief) = relief {
            material["normalTexture"]["scale"] = relief.sampling.strength.into();
        }
        let [coat, coat_roughness, ..] = finish.clearcoat;
        let specular_colour = finish.specular.map(|value| value / DEFAULT_REFLECTANCE);
        let extensions = [
            (
                "specular",
                true,
                json!({ "specularColorFactor": specular_colour, "specularColorTexture": specular }),
            ),
            ("emissive_strength", glow > 1.0, json!({ "emissiveStrength": glow })),
            (
                "clearcoat",
                coat > 0.0,
                json!({ "clearcoatFactor": coat, "clearcoatRoughnessFactor": coat_roughness }),
            ),
            (
                "sheen",
                finish.sheen > 0.0,
                json!({ "sheenColorFactor": ([finish.sheen; 3]), "sheenRoughnessFactor": 0.5 }),
            ),
        ];
        for (name, _, values) in extensions.into_iter().filter(|(_, is_used, _)| *is_used) {
            let name = format!("KHR_materials_{name}");
            self.glb.uses(&name);
            material["extensions"][name] = values;
        }
        drop_nulls(&mut material);
        self.glb.push("materials", material)
    }

    /// A reference to the texture that `recipe` makes, or null if it has no sources.
    fn texture(&mut self, recipe: Recipe) -> Value {
        let Some(&Texture { is_crisp, sampling, .. }) = recipe.sources.iter().flatten().next()
        else {
            return Value::Null;
        };
        let source =
            self.recipes.iter().position(|known| known.makes_same_image(&recipe)).unwrap_or_else(
                || {
                    self.recipes.push(recipe);
                    self.recipes.len() - 1
                },
            );
        // WebGL's numbers for repeating or clamping, and for smooth or crisp.
        let (wrap, magnify) = (
            if sampling.clamps == 0 { 10497 } else { 33071 },
            if is_crisp == 0 { 9729 } else { 9728 },
        );
        let sampler = self.glb.push(
            "samplers",
            json!({ "wrapS": wrap, "wrapT": wrap, "magFilter": magnify, "minFilter": 9987 }),
        );
        let mut reference = json!({ "index": self.glb.push("textures", json!({ "source": source, "sampler": sampler })) });
        let ([scale_u, scale_v], [offset_u, offset_v]) = (sampling.scale, sampling.offset);
        if (sampling.scale, sampling.offset) != ([1.0; 2], [0.0; 2]) {
            self.glb.uses("KHR_texture_transform");
            // In glTF v runs down the image.
            let transform = json!({ "scale": [scale_u, scale_v], "offset": [offset_u, 1.0 - scale_v - offset_v] });
            reference["extensions"]["KHR_texture_transform"] = transform;
        }
        reference
    }
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, value| !value.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}
