//! Lines over a model, which the on-demand module finds: its wireframe, and its faults.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use wasm_bindgen::JsValue;

use super::{Model, Shared};
use crate::format::error::{Code, Result};
use crate::render::{GpuPiece, Layer};
use crate::web::task::{Inbox, Task};
use crate::web::viewing::stage;
use crate::web::worker::link::{Link, Module};
use crate::web::worker::protocol::{Job, Marking, Reply};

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

    pub fn layers(&self, model: &Layer) -> impl Iterator<Item = Layer> {
        let count = if self.shows_faults { MARK_COLOURS.len() } else { 1 };
        self.layers
            .iter()
            .zip(MARK_COLOURS)
            .take(count)
            .filter(|(pieces, _)| !pieces.is_empty())
            .map(|(pieces, colour)| Layer {
                pieces: pieces.clone(),
                point_spacing: f64::from(f32::MAX.sqrt()),
                overlay: Some(colour),
                ..*model
            })
    }
}

/// Starts on another wireframe, or none, unless that is the one that the model has.
pub fn want_wireframe(
    shared: &Shared<Model>,
    marking: Option<Marking>,
    fail: impl FnOnce(JsValue) + 'static,
) {
    let model = &mut *shared.borrow_mut();
    if model.is_loading || model.marks.wireframe.as_ref().map(|(own, _)| *own) == marking {
        return;
    }
    let weak = Rc::downgrade(shared);
    let work =
        |marking| async move { _ = mark(weak, marking).await.map_err(|error| fail(error.into())) };
    model.marks.wireframe = marking.map(|marking| (marking, Task::spawn(work(marking))));
    model.marks.layers[0].clear();
}

/// Hands a model's pieces to a worker, one at a time so that no copy holds up the page.
pub async fn hand_over(model: &Weak<RefCell<Model>>, link: &Link) -> Result<()> {
    for count in 0.. {
        let shared = model.upgrade().ok_or(Code::Aborted.because("The model was removed."))?;
        let Some(piece) =
            shared.borrow().pieces.get(count).map(|piece| piece.borrow().stored.clone())
        else {
            break;
        };
        drop(shared);
        link.value(&Job::Take(piece)).await?;
    }
    Ok(())
}

/// Finds and shows some marks, and gives the mesh check's figures.
pub async fn mark(model: Weak<RefCell<Model>>, marking: Marking) -> Result<JsValue> {
    let (link, inbox) = (Link::open(Module::Extras), Inbox::new());
    hand_over(&model, &link).await?;
    let sender = inbox.clone();
    link.start(&Job::Mark(marking), move |reply| sender.post(reply));
    let gl = stage::with(|stage| stage.renderer.gl.clone())?;
    let mut layers = Marks::default().layers;
    let figures = loop {
        match inbox.next().await {
            Reply::Marks(colour, piece) => {
                layers[colour as usize].push(Rc::new(RefCell::new(GpuPiece::new(&gl, piece))))
            }
            last => break last.into_value()?,
        }
    };
    if let Some(model) = model.upgrade() {
        let mut model = model.borrow_mut();
        layers.iter().flatten().for_each(|piece| model.paint(&gl, piece));
        let own = if marking == Marking::Faults { 1..MARK_COLOURS.len() } else { 0..1 };
        model.marks.layers[own.clone()].swap_with_slice(&mut layers[own]);
        model.is_changed = true;
        stage::wake();
    }
    Ok(figures)
}
