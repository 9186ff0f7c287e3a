//! Shader variants, each compiled when a frame first needs it, while the page goes on.

use web_sys::{WebGlProgram, WebGlShader};

use super::gl::{Fence, Gl, Owned};
use super::variant::Variant;
use crate::format::error::{Code, Result};
use crate::scene::texturing::ROLES;

pub const SCENE_BLOCK: u32 = 0;
pub const MAPS_BLOCK: u32 = 1;
pub const FINISHES_UNIT: u32 = ROLES as u32;
/// From `KHR_parallel_shader_compile`.
const COMPLETION_STATUS: u32 = 0x91B1;

struct Program {
    variant: Variant,
    program: Owned<WebGlProgram>,
    /// Until it is linked.
    pending: Option<(Fence, [Option<WebGlShader>; 2])>,
}

pub struct Programs {
    programs: Vec<Program>,
    compiles_in_parallel: bool,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        let compiles_in_parallel =
            matches!(gl.get_extension("KHR_parallel_shader_compile"), Ok(Some(_)));
        Self { programs: Vec::new(), compiles_in_parallel }
    }

    /// Starts on a variant if it is new, and tells whether it can be used. With `may_wait` it can.
    pub fn prepare(&mut self, gl: &Gl, variant: Variant, may_wait: bool) -> Result<bool> {
        let known = self.programs.iter().position(|program| program.variant == variant);
        let index = known.unwrap_or_else(|| {
            self.programs.push(Program::start(gl, variant));
            self.programs.len() - 1
        });
        let program = &mut self.programs[index];
        let (Some(object), Some((fence, shaders))) = (program.program.get(), &program.pending)
        else {
            return Ok(true);
        };
        let is_compiling = || {
            self.compiles_in_parallel
                && gl.get_program_parameter(object, COMPLETION_STATUS) == false
        };
        if !may_wait && (!fence.is_passed() || is_compiling()) {
            return Ok(false);
        }
        if gl.get_program_parameter(object, Gl::LINK_STATUS) == false && !gl.is_context_lost() {
            let logs = shaders.iter().flatten().map(|shader| gl.get_shader_info_log(shader));
            let log: String = logs.chain([gl.get_program_info_log(object)]).flatten().collect();
            return Err(Code::Internal.because(format!("A shader did not compile: {log}")));
        }
        connect(gl, object);
        program.pending = None;
        Ok(true)
    }

    pub fn activate(&self, gl: &Gl, variant: Variant) {
        let program = self.programs.iter().find(|program| program.variant == variant);
        gl.use_program(program.and_then(|program| program.program.get()));
    }
}

impl Program {
    fn start(gl: &Gl, variant: Variant) -> Self {
        let program = Owned::<WebGlProgram>::new(gl);
        let [vertex, fragment] = variant.sources();
        let shaders =
            [(Gl::VERTEX_SHADER, vertex), (Gl::FRAGMENT_SHADER, fragment)].map(|(kind, source)| {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(&shader, &source);
                gl.compile_shader(&shader);
                gl.attach_shader(program.get()?, &shader);
                // It lives on for as long as the program does.
                gl.delete_shader(Some(&shader));
                Some(shader)
            });
        program.get().inspect(|program| gl.link_program(program));
        Self { variant, program, pending: Some((Fence::place(gl), shaders)) }
    }
}

/// Gives a linked program's blocks and samplers their fixed places.
fn connect(gl: &Gl, program: &WebGlProgram) {
    gl.use_program(Some(program));
    for (name, binding) in [("Scene", SCENE_BLOCK), ("Maps", MAPS_BLOCK)] {
        let index = gl.get_uniform_block_index(program, name);
        if index != Gl::INVALID_INDEX {
            gl.uniform_block_binding(program, index, binding);
        }
    }
    let units: [i32; ROLES] = std::array::from_fn(|unit| unit as i32);
    for (name, units) in [("images", &units[..]), ("finishes", &[FINISHES_UNIT as i32])] {
        gl.uniform1iv_with_i32_array(gl.get_uniform_location(program, name).as_ref(), units);
    }
}
