//! What frames are drawn into, before they go to a canvas or a PNG.

use std::cell::{Cell, OnceCell};

use web_sys::{WebGlFramebuffer, WebGlRenderbuffer};

use super::gl::{Buffer, Fence, Gl, Owned};
use super::texture::GpuTexture;

/// Every WebGL 2 has at least this many.
const SAMPLES: i32 = 4;

type Framebuffer = Owned<WebGlFramebuffer>;
type Renderbuffer = Owned<WebGlRenderbuffer>;

/// A texture that can be drawn into.
pub struct Sheet {
    pub texture: GpuTexture,
    pub framebuffer: Framebuffer,
}

impl Sheet {
    pub fn new(gl: &Gl, format: u32, size: [u32; 2]) -> Self {
        let sheet = Self {
            texture: GpuTexture::allocate(gl, format, size, 1),
            framebuffer: Owned::new(gl),
        };
        let attachment = if format == Gl::DEPTH_COMPONENT24 {
            Gl::DEPTH_ATTACHMENT
        } else {
            Gl::COLOR_ATTACHMENT0
        };
        gl.bind_framebuffer(Gl::FRAMEBUFFER, sheet.framebuffer.get());
        gl.framebuffer_texture_2d(
            Gl::FRAMEBUFFER,
            attachment,
            Gl::TEXTURE_2D,
            sheet.texture.texture.get(),
            0,
        );
        sheet
    }
}

/// Colour that shares the target's depth and its samples.
pub struct Easel {
    pub framebuffer: Framebuffer,
    _colour: Renderbuffer,
}

/// What see-through surfaces need.
pub struct Glass {
    pub easel: Easel,
    pub summed: Sheet,
    pub nearest: Sheet,
}

pub struct Target {
    pub size: [u32; 2],
    pub is_smooth: bool,
    /// Counts the frames that were started on it, so that one can tell whether it is still there.
    pub frames: Cell<u32>,
    depth: Renderbuffer,
    pub(super) solid: Easel,
    pub(super) picture: Sheet,
    glass: OnceCell<Glass>,
    depth_copy: OnceCell<Sheet>,
}

fn renderbuffer(gl: &Gl, format: u32, [width, height]: [u32; 2], is_smooth: bool) -> Renderbuffer {
    let renderbuffer = Owned::new(gl);
    gl.bind_renderbuffer(Gl::RENDERBUFFER, renderbuffer.get());
    gl.renderbuffer_storage_multisample(
        Gl::RENDERBUFFER,
        if is_smooth { SAMPLES } else { 0 },
        format,
        width as i32,
        height as i32,
    );
    renderbuffer
}

impl Easel {
    fn new(gl: &Gl, colour: Renderbuffer, depth: &Renderbuffer) -> Self {
        let framebuffer = Owned::new(gl);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, framebuffer.get());
        gl.framebuffer_renderbuffer(
            Gl::FRAMEBUFFER,
            Gl::COLOR_ATTACHMENT0,
            Gl::RENDERBUFFER,
            colour.get(),
        );
        gl.framebuffer_renderbuffer(
            Gl::FRAMEBUFFER,
            Gl::DEPTH_ATTACHMENT,
            Gl::RENDERBUFFER,
            depth.get(),
        );
        Self { framebuffer, _colour: colour }
    }
}

impl Target {
    pub(super) fn new(gl: &Gl, size: [u32; 2], is_smooth: bool) -> Self {
        let depth = renderbuffer(gl, Gl::DEPTH_COMPONENT24, size, is_smooth);
        Self {
            size,
            is_smooth,
            frames: Cell::new(0),
            solid: Easel::new(gl, renderbuffer(gl, Gl::RGBA8, size, is_smooth), &depth),
            depth,
            picture: Sheet::new(gl, Gl::RGBA8, size),
            glass: OnceCell::new(),
            depth_copy: OnceCell::new(),
        }
    }

    pub(super) fn glass(&self, gl: &Gl) -> &Glass {
        self.glass.get_or_init(|| {
            let has = |name| matches!(gl.get_extension(name), Ok(Some(_)));
            // Without floats the sums saturate, and only the layers behind the nearest are paler.
            let format = if has("EXT_color_buffer_float") || has("EXT_color_buffer_half_float") {
                Gl::RGBA16F
            } else {
                Gl::RGBA8
            };
            let easel =
                Easel::new(gl, renderbuffer(gl, format, self.size, self.is_smooth), &self.depth);
            Glass {
                easel,
                summed: Sheet::new(gl, format, self.size),
                nearest: Sheet::new(gl, format, self.size),
            }
        })
    }

    pub(super) fn depth_copy(&self, gl: &Gl) -> &Sheet {
        self.depth_copy.get_or_init(|| Sheet::new(gl, Gl::DEPTH_COMPONENT24, self.size))
    }

    /// Copies colour or depth, and so resolves its samples. `None` is the canvas.
    pub(super) fn copy(&self, gl: &Gl, from: &Framebuffer, to: Option<&Framebuffer>, what: u32) {
        let [width, height] = self.size.map(|side| side as i32);
        gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, from.get());
        gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, to.and_then(Owned::get));
        gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, what, Gl::NEAREST);
    }

    /// Turns the solid things into the picture.
    pub(super) fn resolve(&self, gl: &Gl) {
        self.copy(
            gl,
            &self.solid.framebuffer,
            Some(&self.picture.framebuffer),
            Gl::COLOR_BUFFER_BIT,
        );
    }

    /// Starts to read the picture, without waiting for it.
    pub fn read_back(&self, gl: &Gl) -> Readback {
        let ([width, height], buffer) = (self.size.map(|side| side as i32), Buffer::new(gl));
        gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, self.picture.framebuffer.get());
        gl.bind_buffer(Gl::PIXEL_PACK_BUFFER, buffer.get());
        gl.buffer_data_with_i32(Gl::PIXEL_PACK_BUFFER, width * height * 4, Gl::STREAM_READ);
        // This throws only for a view of the wrong type, and none is given.
        _ = gl.read_pixels_with_i32(0, 0, width, height, Gl::RGBA, Gl::UNSIGNED_BYTE, 0);
        gl.bind_buffer(Gl::PIXEL_PACK_BUFFER, None);
        Readback { size: self.size, buffer, fence: Fence::place(gl) }
    }
}

/// A picture on its way from the GPU.
pub struct Readback {
    pub size: [u32; 2],
    pub fence: Fence,
    buffer: Buffer,
}

impl Readback {
    /// The pixels from the top row down, with straight alpha. They pass through wasm memory in bands.
    pub fn pixels(&self, gl: &Gl) -> js_sys::Uint8Array {
        const BAND_ROWS: u32 = 256;
        let (row_bytes, height) = (self.size[0] * 4, self.size[1]);
        let pixels = js_sys::Uint8Array::new_with_length(row_bytes * height);
        gl.bind_buffer(Gl::PIXEL_PACK_BUFFER, self.buffer.get());
        for bottom in (0..height).step_by(BAND_ROWS as usize) {
            let mut band = vec![0; (BAND_ROWS.min(height - bottom) * row_bytes) as usize];
            gl.get_buffer_sub_data_with_i32_and_u8_array(
                Gl::PIXEL_PACK_BUFFER,
                (bottom * row_bytes) as i32,
                &mut band,
            );
            for [colour @ .., alpha] in
                band.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255))
            {
                let alpha = u32::from(*alpha);
                *colour = colour
                    .map(|value| ((u32::from(value) * 255 + alpha / 2) / alpha).min(255) as u8);
            }
            for (row, y) in band.chunks(row_bytes as usize).zip((0..height - bottom).rev()) {
                pixels.subarray(y * row_bytes, (y + 1) * row_bytes).copy_from(row);
            }
        }
        gl.bind_buffer(Gl::PIXEL_PACK_BUFFER, None);
        pixels
    }
}
