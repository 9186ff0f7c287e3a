//! GPU objects that free themselves.

use std::cell::Cell;

use web_sys::{
    WebGlBuffer, WebGlFramebuffer, WebGlProgram, WebGlRenderbuffer, WebGlSampler, WebGlSync,
    WebGlTexture, WebGlVertexArrayObject,
};

pub type Gl = web_sys::WebGl2RenderingContext;

thread_local! {
    pub(super) static GENERATION: Cell<u32> = const { Cell::new(0) };
}

/// Counts the times that a context has been made or restored, each of which voids all earlier objects.
pub fn generation() -> u32 {
    GENERATION.get()
}

pub trait Object: Sized {
    fn create(gl: &Gl) -> Option<Self>;
    fn delete(&self, gl: &Gl);
}

macro_rules! objects {
    ($($object:ident: $create:ident $arguments:tt, $delete:ident;)*) => {$(
        impl Object for $object {
            fn create(gl: &Gl) -> Option<Self> {
                gl.$create $arguments
            }

            fn delete(&self, gl: &Gl) {
                gl.$delete(Some(self));
            }
        }
    )*};
}

objects! {
    WebGlBuffer: create_buffer(), delete_buffer;
    WebGlFramebuffer: create_framebuffer(), delete_framebuffer;
    WebGlProgram: create_program(), delete_program;
    WebGlRenderbuffer: create_renderbuffer(), delete_renderbuffer;
    WebGlSampler: create_sampler(), delete_sampler;
    WebGlSync: fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0), delete_sync;
    WebGlTexture: create_texture(), delete_texture;
    WebGlVertexArrayObject: create_vertex_array(), delete_vertex_array;
}

/// Holds nothing if the context was lost, in which case every call is ignored anyway.
pub struct Owned<T: Object> {
    gl: Gl,
    object: Option<T>,
    generation: u32,
}

impl<T: Object> Owned<T> {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), object: T::create(gl), generation: generation() }
    }

    pub fn get(&self) -> Option<&T> {
        self.object.as_ref().filter(|_| self.generation == generation())
    }
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        if let Some(object) = self.get() {
            object.delete(&self.gl);
        }
    }
}

pub type Buffer = Owned<WebGlBuffer>;

impl Buffer {
    /// Binds the buffer to `target` and replaces its contents.
    pub fn fill(&self, target: u32, bytes: &[u8]) {
        self.gl.bind_buffer(target, self.get());
        self.gl.buffer_data_with_u8_array(target, bytes, Gl::STATIC_DRAW);
    }

    /// Like [`Buffer::fill`], from outside wasm memory.
    pub fn fill_from(&self, target: u32, bytes: &js_sys::Uint8Array) {
        self.gl.bind_buffer(target, self.get());
        self.gl.buffer_data_with_array_buffer_view(target, bytes, Gl::STATIC_DRAW);
    }
}

/// Tells when the GPU has done all that came before it. Asking the GPU anything else sooner would
/// make the page wait.
pub type Fence = Owned<WebGlSync>;

impl Fence {
    pub fn place(gl: &Gl) -> Self {
        let fence = Self::new(gl);
        gl.flush();
        fence
    }

    pub fn is_passed(&self) -> bool {
        self.get()
            .is_none_or(|sync| self.gl.get_sync_parameter(sync, Gl::SYNC_STATUS) != Gl::UNSIGNALED)
    }
}
