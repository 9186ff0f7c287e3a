//! What frames are drawn into, before they go to a canvas or a PNG.

use std::cell::{Cell, OnceCell};

use js_sys::Int32Array;
use wasm_bindgen::JsCast;
use web_sys::{WebGlFramebuffer, WebGlRenderbuffer};

use super::gl::{Buffer, Fence, Gl, Owned};
use super::texture::GpuTexture;
use crate::scene::pace::Antialiasing;

/// Every WebGL 2 has at least this many, for bytes.
const SAMPLES: i32 = 4;

type Framebuffer = Owned<WebGlFramebuffer>;
type Renderbuffer = Owned<WebGlRenderbuffer>;

/// A texture that can be drawn into.
pub struct RenderTexture {
    pub size: [u32; 2],
    pub texture: GpuTexture,
    pub framebuffer: Framebuffer,
}

impl RenderTexture {
    pub fn new(gl: &Gl, format: u32, size: [u32; 2]) -> Self {
        let (texture, framebuffer) = (GpuTexture::allocate(gl, format, size, 1), Owned::new(gl));
        let is_depth = format == Gl::DEPTH_COMPONENT24;
        let point = if is_depth { Gl::DEPTH_ATTACHMENT } else { Gl::COLOR_ATTACHMENT0 };
        gl.bind_framebuffer(Gl::FRAMEBUFFER, framebuffer.get());
        gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, point, Gl::TEXTURE_2D, texture.texture.get(), 0);
        Self { size, texture, framebuffer }
    }

    /// Scales its colour to `size`.
    fn copy_to(&self, gl: &Gl, to: Option<&Framebuffer>, size: [u32; 2]) {
        copy(gl, (&self.framebuffer, self.size), (to, size), Gl::COLOR_BUFFER_BIT);
    }
}

/// Copies colour or depth, which resolves its samples or scales it. `None` is the canvas.
fn copy(gl: &Gl, from: (&Framebuffer, [u32; 2]), to: (Option<&Framebuffer>, [u32; 2]), what: u32) {
    let [[from_x, from_y], [to_x, to_y]] = [from.1, to.1].map(|size| size.map(|side| side as i32));
    gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, from.0.get());
    gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, to.0.and_then(Owned::get));
    let filter = if from.1 == to.1 { Gl::NEAREST } else { Gl::LINEAR };
    gl.blit_framebuffer(0, 0, from_x, from_y, 0, 0, to_x, to_y, what, filter);
}

/// Colour that shares the target's depth and its samples, and the texture that it resolves to.
pub struct Attachment {
    pub framebuffer: Framebuffer,
    pub resolved: RenderTexture,
}

impl Attachment {
    fn new(gl: &Gl, colour: &Renderbuffer, depth: &Renderbuffer, resolved: RenderTexture) -> Self {
        let framebuffer = Owned::new(gl);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, framebuffer.get());
        for (point, buffer) in [(Gl::COLOR_ATTACHMENT0, colour), (Gl::DEPTH_ATTACHMENT, depth)] {
            gl.framebuffer_renderbuffer(Gl::FRAMEBUFFER, point, Gl::RENDERBUFFER, buffer.get());
        }
        Self { framebuffer, resolved }
    }

    pub fn resolve(&self, gl: &Gl) {
        self.copy_to(gl, &self.resolved, Gl::COLOR_BUFFER_BIT);
    }

    fn copy_to(&self, gl: &Gl, texture: &RenderTexture, what: u32) {
        let from = (&self.framebuffer, self.resolved.size);
        copy(gl, from, (Some(&texture.framebuffer), texture.size), what);
    }
}

pub struct Target {
    /// Of the picture that it stands for.
    pub size: [u32; 2],
    pub antialiasing: Antialiasing,
    /// Counts the frames that were started on it, so that one can tell whether it is still there.
    pub frames: Cell<u32>,
    pub(super) solid: Attachment,
    _colour: Renderbuffer,
    depth: Renderbuffer,
    /// For a picture that is drawn larger than it is shown.
    shrunk: Option<RenderTexture>,
    /// Two attachments share one buffer, since ANGLE resolves a framebuffer to the same place each time.
    glass: OnceCell<([Attachment; 2], Renderbuffer)>,
    depth_copy: OnceCell<RenderTexture>,
}

fn renderbuffer(gl: &Gl, format: u32, size: [u32; 2], antialiasing: Antialiasing) -> Renderbuffer {
    let (renderbuffer, [width, height]) = (Owned::new(gl), size.map(|side| side as i32));
    let samples = if antialiasing == Antialiasing::Multi { SAMPLES } else { 0 };
    gl.bind_renderbuffer(Gl::RENDERBUFFER, renderbuffer.get());
    gl.renderbuffer_storage_multisample(Gl::RENDERBUFFER, samples, format, width, height);
    renderbuffer
}

fn can_multisample(gl: &Gl, format: u32) -> bool {
    let counts = gl.get_internalformat_parameter(Gl::RENDERBUFFER, format, Gl::SAMPLES);
    let counts = counts.ok().and_then(|counts| counts.dyn_into::<Int32Array>().ok());
    counts.is_some_and(|counts| counts.to_vec().iter().any(|&count| count >= SAMPLES))
}

impl Target {
    pub(super) fn new(gl: &Gl, size: [u32; 2], antialiasing: Antialiasing) -> Self {
        let drawn = antialiasing.drawn_size(size);
        let [colour, depth] = [Gl::RGBA8, Gl::DEPTH_COMPONENT24]
            .map(|format| renderbuffer(gl, format, drawn, antialiasing));
        Self {
            size,
            antialiasing,
            frames: Cell::new(0),
            solid: Attachment::new(gl, &colour, &depth, RenderTexture::new(gl, Gl::RGBA8, drawn)),
            _colour: colour,
            depth,
            shrunk: (antialiasing == Antialiasing::Super)
                .then(|| RenderTexture::new(gl, Gl::RGBA8, size)),
            glass: OnceCell::new(),
            depth_copy: OnceCell::new(),
        }
    }

    /// Where see-through surfaces are summed, and where the nearest is kept.
    pub(super) fn glass(&self, gl: &Gl) -> &[Attachment; 2] {
        let make = || {
            let has = |name| matches!(gl.get_extension(name), Ok(Some(_)));
            let has_floats = (has("EXT_color_buffer_float") || has("EXT_color_buffer_half_float"))
                && (self.antialiasing != Antialiasing::Multi || can_multisample(gl, Gl::RGBA16F));
            // Without floats the sums saturate, and only the layers behind the nearest are paler.
            let format = if has_floats { Gl::RGBA16F } else { Gl::RGBA8 };
            let size = self.solid.resolved.size;
            let colour = renderbuffer(gl, format, size, self.antialiasing);
            let texture = || RenderTexture::new(gl, format, size);
            ([(); 2].map(|()| Attachment::new(gl, &colour, &self.depth, texture())), colour)
        };
        &self.glass.get_or_init(make).0
    }

    pub(super) fn copy_depth(&self, gl: &Gl) -> &RenderTexture {
        let texture = self.depth_copy.get_or_init(|| {
            RenderTexture::new(gl, Gl::DEPTH_COMPONENT24, self.solid.resolved.size)
        });
        self.solid.copy_to(gl, texture, Gl::DEPTH_BUFFER_BIT);
        texture
    }

    fn picture(&self) -> &RenderTexture {
        self.shrunk.as_ref().unwrap_or(&self.solid.resolved)
    }

    pub(super) fn downsample(&self, gl: &Gl) {
        if let Some(shrunk) = &self.shrunk {
            self.solid.resolved.copy_to(gl, Some(&shrunk.framebuffer), shrunk.size);
        }
    }

    /// Copies the picture to the bottom left of the canvas.
    pub(super) fn present(&self, gl: &Gl) {
        self.picture().copy_to(gl, None, self.size);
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
    size: [u32; 2],
    pub fence: Fence,
    buffer: Buffer,
}

impl Readback {
    /// The pixels from the top row down, with straight alpha. They pass through wasm memory in bands.
    pub fn image(&self, gl: &Gl) -> web_sys::ImageData {
        const BAND_ROWS: u32 = 256;
        let (row_bytes, height) = (self.size[0] * 4, self.size[1]);
        let pixels = js_sys::Uint8ClampedArray::new_with_length(row_bytes * height);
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
        web_sys::ImageData::new_with_js_u8_clamped_array(&pixels, self.size[0])
            .expect("the rows are whole")
    }
}
