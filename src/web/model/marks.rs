//! Lines over a model, which the on-demand module finds: its wireframe, and its faults.

use alloc::rc::{Rc, Weak};
use core::cell::RefCell;

use wasm_bindgen::JsValue;

use super::{Model, Shared, tools};
use crate::format::error::Result;
use crate::prelude::*;
use crate::render::{Gl, GpuPiece};
use crate::web::task::{Task, Work};
use crate::web::viewing::Host;
use crate::web::viewing::stage;
use crate::web::worker::link::Module;
use crate::web::worker::protocol::{Job, Marking};
use crate::web::worker::wire::Message;

/// sRGB and opacity for the wireframe, which must show on light and dark, and then for open,
/// non-manifold and inconsistent edges and degenerate faces. `docs/api.md` names them.
const MARK_COLOURS: [[f32; 4]; 5] = [
    [0.1, 0.36, 0.78, 0.85],
    [1.0, 0.1, 0.1, 1.0],
    [0.85, 0.1, 1.0, 1.0],
    [1.0, 0.6, 0.0, 1.0],
    [0.0, 0.75, 0.75, 1.0],
];

#[derive(Default)]
pub struct Marks {
    /// The pieces of each colour.
    pub layers: [Vec<Shared<GpuPiece>>; MARK_COLOURS.len()],
    /// The wireframe that is showing or on its way.
    wireframe: Option<(Marking, Task)>,
    pub shows_faults: bool,
}

impl Marks {
    pub fn is_pending(&self) -> bool {
        self.wireframe.as_ref().is_some_and(|(_, task)| task.is_running())
    }

    /// The pieces to draw, by their colour.
    pub fn shown(&self) -> impl Iterator<Item = (&Vec<Shared<GpuPiece>>, &[f32; 4])> {
        let count = if self.shows_faults { MARK_COLOURS.len() } else { 1 };
        self.layers[..count].iter().zip(&MARK_COLOURS).filter(|(pieces, _)| !pieces.is_empty())
    }
}

/// Starts on another wireframe, or none, unless that is the one that the model has.
pub fn want_wireframe(shared: &Shared<Model>, marking: Option<Marking>, host: &Host) {
    let model = &mut *shared.borrow_mut();
    if model.is_loading || model.marks.wireframe.as_ref().map(|(own, _)| *own) == marking {
        return;
    }
    model.marks.layers[0].clear();
    model.marks.wireframe =
        marking.map(|marking| (marking, host.watch(mark(Rc::downgrade(shared), marking))));
}

/// Finds and shows some marks, and gives the mesh check's figures.
pub fn mark(model: Weak<RefCell<Model>>, marking: Marking) -> Work<Result<JsValue>> {
    tools::run(Module::Extras, vec![model], Message::of(Job::Mark).with(&marking))
}

impl Model {
    /// Shows pieces, each with the number of its colour, in place of earlier marks of those colours.
    pub(super) fn show_marks(&mut self, gl: &Gl, marks: &[(usize, Shared<GpuPiece>)]) {
        marks.iter().for_each(|(colour, _)| self.marks.layers[*colour].clear());
        for (colour, piece) in marks {
            self.paint(gl, piece);
            self.marks.layers[*colour].push(piece.clone());
        }
        self.is_changed = true;
        stage::wake();
    }
}
