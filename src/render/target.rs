//! What frames are drawn into, before they go to a canvas or a PNG.

use core::cell::{Cell, OnceCell};

use web_sys::{WebGlFramebuffer, WebGlRenderbuffer};

use super::gl::{Buffer, Fence, Gl, Owned};
use super::texture::GpuTexture;
use crate::prelude::*;
use crate::scene::pace::Sampling;

/// Every WebGL 2 has at least this many.
const SAMPLES: i32 = 4;

type Framebuffer = Owned<WebGlFramebuffer>;
type Renderbuffer = Owned<WebGlRenderbuffer>;

/// A texture that can be drawn into.
pub struct Sheet {
    pub size: [u32; 2],
    pub texture: GpuTexture,
    pub framebuffer: Framebuffer,
}

impl Sheet {
    pub fn new(gl: &Gl, format: u32, size: [u32; 2]) -> Self {
        let sheet = Self {
            size,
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

/// Copies colour or depth, which resolves its samples or scales it. `None` is the canvas.
fn copy(gl: &Gl, from: (&Framebuffer, [u32; 2]), to: (Option<&Framebuffer>, [u32; 2]), what: u32) {
    let [[from_x, from_y], [to_x, to_y]] = [from.1, to.1].map(|size| size.map(|side| side as i32));
    gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, from.0.get());
    gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, to.0.and_then(Owned::get));
    gl.blit_framebuffer(
        0,
        0,
        from_x,
        from_y,
        0,
        0,
        to_x,
        to_y,
        what,
        if from.1 == to.1 { Gl::NEAREST } else { Gl::LINEAR },
    );
}

/// Colour that shares the target's depth and its samples, and the sheet that it resolves to.
pub struct Easel {
    pub framebuffer: Framebuffer,
    pub sheet: Sheet,
}

impl Easel {
    fn new(gl: &Gl, colour: &Renderbuffer, depth: &Renderbuffer, sheet: Sheet) -> Self {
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
        Self { framebuffer, sheet }
    }

    pub fn resolve(&self, gl: &Gl) {
        self.copy_to(gl, &self.sheet, Gl::COLOR_BUFFER_BIT);
    }

    fn copy_to(&self, gl: &Gl, sheet: &Sheet, what: u32) {
        copy(
            gl,
            (&self.framebuffer, self.sheet.size),
            (Some(&sheet.framebuffer), sheet.size),
            what,
        );
    }
}

pub struct Target {
    /// Of the picture that it stands for.
    pub size: [u32; 2],
    pub sampling: Sampling,
    /// Counts the frames that were started on it, so that one can tell whether it is still there.
    pub frames: Cell<u32>,
    pub(super) solid: Easel,
    _colour: Renderbuffer,
    depth: Renderbuffer,
    /// For a picture that is drawn larger than it is shown.
    shrunk: Option<Sheet>,
    /// Two easels share one buffer, since ANGLE resolves a framebuffer to the same place each time.
    glass: OnceCell<([Easel; 2], Renderbuffer)>,
    depth_copy: OnceCell<Sheet>,
}

fn renderbuffer(
    gl: &Gl,
    format: u32,
    [width, height]: [u32; 2],
    sampling: Sampling,
) -> Renderbuffer {
    let (renderbuffer, samples) =
        (Owned::new(gl), if sampling == Sampling::Multi { SAMPLES } else { 0 });
    gl.bind_renderbuffer(Gl::RENDERBUFFER, renderbuffer.get());
    gl.renderbuffer_storage_multisample(
        Gl::RENDERBUFFER,
        samples,
        format,
        width as i32,
        height as i32,
    );
    renderbuffer
}

impl Target {
    pub(super) fn new(gl: &Gl, size: [u32; 2], sampling: Sampling) -> Self {
        let drawn = sampling.drawn_size(size);
        let [colour, depth] = [Gl::RGBA8, Gl::DEPTH_COMPONENT24]
            .map(|format| renderbuffer(gl, format, drawn, sampling));
        Self {
            size,
            sampling,
            frames: Cell::new(0),
            solid: Easel::new(gl, &colour, &depth, Sheet::new(gl, Gl::RGBA8, drawn)),
            _colour: colour,
            depth,
            shrunk: (sampling == Sampling::Super).then(|| Sheet::new(gl, Gl::RGBA8, size)),
            glass: OnceCell::new(),
            depth_copy: OnceCell::new(),
        }
    }

    /// Where see-through surfaces are summed, and where the nearest is kept.
    pub(super) fn glass(&self, gl: &Gl) -> &[Easel; 2] {
        let make = || {
            let has = |name| matches!(gl.get_extension(name), Ok(Some(_)));
            // Without floats the sums saturate, and only the layers behind the nearest are paler.
            let format = if has("EXT_color_buffer_float") || has("EXT_color_buffer_half_float") {
                Gl::RGBA16F
            } else {
                Gl::RGBA8
            };
            let size = self.solid.sheet.size;
            let colour = renderbuffer(gl, format, size, self.sampling);
            (
                [(); 2]
                    .map(|()| Easel::new(gl, &colour, &self.depth, Sheet::new(gl, format, size))),
                colour,
            )
        };
        &self.glass.get_or_init(make).0
    }

    pub(super) fn copy_depth(&self, gl: &Gl) -> &Sheet {
        let sheet = self
            .depth_copy
            .get_or_init(|| Sheet::new(gl, Gl::DEPTH_COMPONENT24, self.solid.sheet.size));
        self.solid.copy_to(gl, sheet, Gl::DEPTH_BUFFER_BIT);
        sheet
    }

    fn picture(&self) -> &Sheet {
        self.shrunk.as_ref().unwrap_or(&self.solid.sheet)
    }

    pub(super) fn finish(&self, gl: &Gl) {
        if let Some(shrunk) = &self.shrunk {
            let drawn = &self.solid.sheet;
            copy(
                gl,
                (&drawn.framebuffer, drawn.size),
                (Some(&shrunk.framebuffer), shrunk.size),
                Gl::COLOR_BUFFER_BIT,
            );
        }
    }

    /// Copies the picture to the bottom left of the canvas.
    pub(super) fn present(&self, gl: &Gl) {
        copy(
            gl,
            (&self.picture().framebuffer, self.picture().size),
            (None, self.size),
            Gl::COLOR_BUFFER_BIT,
        );
    }

    /// Starts to read the picture, without waiting for it.
    pub fn read_back(&self, gl: &Gl) -> Readback {
        let ([width, height], buffer) = (self.size.map(|side| side as i32), Buffer::new(gl));
        gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, self.picture().framebuffer.get());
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
