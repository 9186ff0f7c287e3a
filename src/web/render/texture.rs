//! Images on the GPU, and the ways to sample them.

use web_sys::{WebGlSampler, WebGlTexture};

use super::gl::{Gl, Owned};
use crate::scene::texturing::Texture;

const MAX_ANISOTROPY: u32 = 0x84FE;

pub struct GpuTexture {
    pub(super) texture: Owned<WebGlTexture>,
    pub(super) size: [u32; 2],
}

impl GpuTexture {
    /// Makes room for `levels` mipmaps of an image, and leaves it bound.
    pub(super) fn allocate(gl: &Gl, format: u32, size: [u32; 2], levels: u32) -> Self {
        let texture = Owned::new(gl);
        gl.bind_texture(Gl::TEXTURE_2D, texture.get());
        gl.tex_storage_2d(Gl::TEXTURE_2D, levels as i32, format, size[0] as i32, size[1] as i32);
        Self { texture, size }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * 4
    }

    pub(super) fn bind(&self, gl: &Gl, unit: u32, sampler: &Owned<WebGlSampler>) {
        gl.active_texture(Gl::TEXTURE0 + unit);
        gl.bind_texture(Gl::TEXTURE_2D, self.texture.get());
        gl.bind_sampler(unit, sampler.get());
    }
}

pub struct Samplers {
    /// Smooth then crisp, each repeating then clamping.
    images: [Owned<WebGlSampler>; 4],
    /// For tables and depth, which cannot be filtered.
    pub exact: Owned<WebGlSampler>,
    pub smooth: Owned<WebGlSampler>,
}

impl Samplers {
    pub fn new(gl: &Gl) -> Self {
        let has_anisotropy =
            matches!(gl.get_extension("EXT_texture_filter_anisotropic"), Ok(Some(_)));
        let sampler = |minify: u32, magnify: u32, wrap: u32| {
            let sampler = Owned::<WebGlSampler>::new(gl);
            let set = |name, value: u32| {
                sampler.get().inspect(|sampler| gl.sampler_parameteri(sampler, name, value as i32))
            };
            set(Gl::TEXTURE_MIN_FILTER, minify);
            set(Gl::TEXTURE_MAG_FILTER, magnify);
            set(Gl::TEXTURE_WRAP_S, wrap);
            set(Gl::TEXTURE_WRAP_T, wrap);
            // Some drivers let anisotropy override a crisp filter.
            if has_anisotropy && minify == Gl::LINEAR_MIPMAP_LINEAR {
                set(MAX_ANISOTROPY, 8);
            }
            sampler
        };
        let images = [0, 1, 2, 3].map(|kind| {
            let wrap = if kind & 1 == 0 { Gl::REPEAT } else { Gl::CLAMP_TO_EDGE };
            if kind & 2 == 0 {
                sampler(Gl::LINEAR_MIPMAP_LINEAR, Gl::LINEAR, wrap)
            } else {
                sampler(Gl::NEAREST_MIPMAP_LINEAR, Gl::NEAREST, wrap)
            }
        });
        let [exact, smooth] =
            [Gl::NEAREST, Gl::LINEAR].map(|filter| sampler(filter, filter, Gl::CLAMP_TO_EDGE));
        Self { images, exact, smooth }
    }

    pub fn for_texture(&self, texture: &Texture) -> &Owned<WebGlSampler> {
        &self.images[(texture.is_crisp * 2 + texture.sampling.clamps) as usize]
    }
}
