//! A model's materials on the GPU: a table of finishes, and its sets of textures.

use std::cell::Cell;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};

use super::gl::{Buffer, Gl};
use super::program::{FINISHES_UNIT, MAPS_BLOCK};
use super::texture::{GpuTexture, Samplers};
use crate::scene::paint::Palette;
use crate::scene::surface::Finish;
use crate::scene::texturing::{ROLES, Sampling, Texture, UNPLACED};

const ENTRIES_IN_A_ROW: usize = 256;

/// What the shaders' `materialTexel` reads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    finish: Finish,
    placement: [f32; 4],
}

pub struct Materials {
    pub palette: Palette,
    /// Whether any material glows, or has a sheen or a varnish.
    pub(super) has_rare_finish: bool,
    /// Whether any has a scale or an offset in the table.
    pub(super) has_placements: bool,
    /// By image id.
    images: Vec<Option<Rc<GpuTexture>>>,
    finishes: GpuTexture,
    samplings: Buffer,
    /// What that holds. Most sets are read alike, and filling it takes longer than a small draw.
    sent: Cell<Option<[Sampling; ROLES]>>,
}

impl Materials {
    pub fn new(gl: &Gl, palette: Palette, images: Vec<Option<Rc<GpuTexture>>>) -> Self {
        let rows = palette.surfaces.len().div_ceil(ENTRIES_IN_A_ROW).max(1);
        let mut table = vec![Entry::zeroed(); rows * ENTRIES_IN_A_ROW];
        for ((entry, surface), &placement) in
            table.iter_mut().zip(&palette.surfaces).zip(&palette.placements)
        {
            surface
                .as_ref()
                .inspect(|surface| *entry = Entry { finish: surface.finish, placement });
        }
        let size =
            [(ENTRIES_IN_A_ROW * size_of::<Entry>() / size_of::<[f32; 4]>()) as u32, rows as u32];
        let finishes = GpuTexture::allocate(gl, Gl::RGBA32F, size, 1);
        let floats = js_sys::Float32Array::from(bytemuck::cast_slice::<_, f32>(&table));
        // This throws only for an array of the wrong type.
        _ = gl.tex_sub_image_2d_with_i32_and_i32_and_u32_and_type_and_opt_array_buffer_view(
            Gl::TEXTURE_2D,
            0,
            0,
            0,
            size[0] as i32,
            size[1] as i32,
            Gl::RGBA,
            Gl::FLOAT,
            Some(&floats),
        );
        Self {
            has_rare_finish: table.iter().any(|entry| entry.finish.is_rare()),
            has_placements: palette.placements.iter().any(|&placement| placement != UNPLACED),
            palette,
            images,
            finishes,
            samplings: Buffer::new(gl),
            sent: Cell::default(),
        }
    }

    fn textures(&self, set: u32) -> &[Texture] {
        &self.palette.texture_sets[set as usize].0
    }

    /// By role, whether a set of textures fills it.
    pub(super) fn roles(&self, set: u32) -> [bool; ROLES] {
        let mut roles = [false; ROLES];
        for texture in self.textures(set) {
            roles[texture.role as usize] = true;
        }
        roles
    }

    /// Whether any texture of a set is read in a way that passes `test`.
    pub(super) fn samples_any(&self, set: u32, test: fn(&Sampling) -> bool) -> bool {
        self.textures(set).iter().any(|texture| test(&texture.sampling))
    }

    pub(super) fn bind(&self, gl: &Gl, samplers: &Samplers, set: u32) {
        self.finishes.bind(gl, FINISHES_UNIT, &samplers.exact);
        let mut samplings = [Sampling::zeroed(); ROLES];
        for texture in self.textures(set) {
            samplings[texture.role as usize] = texture.sampling;
            if let Some(Some(image)) = self.images.get(texture.image as usize) {
                image.bind(gl, texture.role, samplers.for_texture(texture));
            }
        }
        if self.sent.replace(Some(samplings)) != Some(samplings) {
            self.samplings.fill(Gl::UNIFORM_BUFFER, bytemuck::cast_slice(&samplings));
        }
        gl.bind_buffer_base(Gl::UNIFORM_BUFFER, MAPS_BLOCK, self.samplings.get());
    }
}
