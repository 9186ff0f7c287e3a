//! Copies images to the GPU, a slice at a time so that a large one never holds up the page.

use std::cell::Cell;
use std::ops::Range;

use js_sys::Uint8Array;

use super::gl::{Fence, Gl};
use super::target::RenderTexture;
use super::{GpuTexture, context};
use crate::scene::texturing::Storage;
use crate::web::js::Js;
use crate::web::js::time::now_ms;
use crate::web::protocol::Texels;

const SLICE_PIXELS: u32 = 1 << 20;
/// A browser copies what one call sends. Up to this much, it has memory at hand for the copy.
const BAND_PIXELS: u32 = 1 << 17;
/// An image with fewer rows than this is a palette, whose entries must not run together.
const PALETTE_ROWS: u32 = 5;
/// Copying a slice's worth of pixels takes longer than this, and copying one row far less.
const SLOW_ROW_MS_PER_SLICE: f64 = 0.5;

thread_local! {
    /// Whether a few rows of a bitmap cost less than all of it, once that has been tried.
    static SLICES_BITMAPS: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Why the GPU did not take an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UploadError {
    OutOfMemory,
    Refused,
}

impl GpuTexture {
    pub async fn upload(gl: &Gl, texels: &Texels, storage: Storage) -> Result<Self, UploadError> {
        let size @ [width, height] = match texels {
            Texels::Bitmap(_, bitmap) => [bitmap.width(), bitmap.height()],
            Texels::Rgba(size, _) => *size,
        };
        let mut rows = (SLICE_PIXELS / width).max(1);
        let levels =
            if width.min(height) < PALETTE_ROWS { 1 } else { width.max(height).ilog2() + 1 };
        let format = if storage == Storage::Srgb { Gl::SRGB8_ALPHA8 } else { Gl::RGBA8 };
        let texture = Self::allocate(gl, format, size, levels);
        if rows < height {
            // Asking for an error waits for all that the GPU has yet to do, and a browser clears a
            // whole texture when it is first written to.
            let texel = Texels::Rgba([1; 2], Js(Uint8Array::new_with_length(4)));
            texture.upload_part(gl, &texel, 1, 0..1)?;
            context::wait_for(&Fence::place(gl)).await;
        }
        let mut earlier = None;
        if height > 2 * rows
            && matches!(texels, Texels::Bitmap(..))
            && !texture.slices_bitmap(gl, texels)?
        {
            rows = height;
        }
        let is_cheap_to_cut =
            matches!(texels, Texels::Rgba(..)) || SLICES_BITMAPS.get() == Some(true);
        let band = if is_cheap_to_cut { (BAND_PIXELS / width).max(1) } else { rows };
        for top in (0..height).step_by(rows as usize) {
            let bottom = height.min(top + rows);
            for start in (top..bottom).step_by(band as usize) {
                texture.upload_rows(gl, texels, start..bottom.min(start + band))?;
            }
            if top == 0 {
                check(gl)?;
            }
            // With more than two slices on their way, the next upload would make the page wait.
            if top + rows < height
                && let Some(fence) = earlier.replace(Fence::place(gl))
            {
                context::wait_for(&fence).await;
            }
        }
        gl.generate_mipmap(Gl::TEXTURE_2D);
        Ok(texture)
    }

    /// In WebKit and Firefox, any part of a bitmap costs as much as the whole.
    fn slices_bitmap(&self, gl: &Gl, texels: &Texels) -> Result<bool, UploadError> {
        if let Some(slices) = SLICES_BITMAPS.get() {
            return Ok(slices);
        }
        let slices_in_all = f64::from(self.size[0] * self.size[1]) / f64::from(SLICE_PIXELS);
        let mut is_quick = false;
        // One try may be slow by accident.
        for _ in 0..3 {
            let start_ms = now_ms();
            self.upload_rows(gl, texels, 1..2)?;
            is_quick = now_ms() - start_ms < SLOW_ROW_MS_PER_SLICE * slices_in_all;
            if is_quick {
                break;
            }
        }
        // A refusal is quick too.
        check(gl)?;
        SLICES_BITMAPS.set(Some(is_quick));
        Ok(is_quick)
    }

    fn upload_rows(&self, gl: &Gl, texels: &Texels, rows: Range<u32>) -> Result<(), UploadError> {
        self.upload_part(gl, texels, self.size[0], rows)
    }

    fn upload_part(
        &self,
        gl: &Gl,
        texels: &Texels,
        width: u32,
        rows: Range<u32>,
    ) -> Result<(), UploadError> {
        let (top, width, height) = (rows.start as i32, width as i32, rows.len() as i32);
        let (target, format, kind) = (Gl::TEXTURE_2D, Gl::RGBA, Gl::UNSIGNED_BYTE);
        gl.bind_texture(target, self.texture.get());
        gl.pixel_storei(Gl::UNPACK_SKIP_ROWS, top);
        let outcome = match texels {
            Texels::Bitmap(_, bitmap) => gl
                .tex_sub_image_2d_with_i32_and_i32_and_u32_and_type_and_image_bitmap(
                    target, 0, 0, top, width, height, format, kind, bitmap,
                ),
            Texels::Rgba(_, bytes) => gl
                .tex_sub_image_2d_with_i32_and_i32_and_u32_and_type_and_opt_array_buffer_view(
                    target,
                    0,
                    0,
                    top,
                    width,
                    height,
                    format,
                    kind,
                    Some(bytes),
                ),
        };
        gl.pixel_storei(Gl::UNPACK_SKIP_ROWS, 0);
        outcome.map_err(|_| UploadError::Refused)
    }
}

fn check(gl: &Gl) -> Result<(), UploadError> {
    match gl.get_error() {
        Gl::NO_ERROR | Gl::CONTEXT_LOST_WEBGL => Ok(()),
        Gl::OUT_OF_MEMORY => Err(UploadError::OutOfMemory),
        _ => Err(UploadError::Refused),
    }
}

/// What the GPU gets from an image of one pixel.
pub fn uploaded_texel(gl: &Gl, texels: &Texels) -> [u8; 4] {
    let (target, mut texel) = (RenderTexture::new(gl, Gl::RGBA8, [1; 2]), [0; 4]);
    if target.texture.upload_rows(gl, texels, 0..1).is_ok() {
        // This throws only for an array of the wrong type.
        _ = gl.read_pixels_with_opt_u8_array(
            0,
            0,
            1,
            1,
            Gl::RGBA,
            Gl::UNSIGNED_BYTE,
            Some(&mut texel),
        );
    }
    texel
}
