//! A model's levels of detail, which a worker makes only where the GPU is too slow for all of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::{Model, Shared};
use crate::mesh::Bounds;
use crate::render::store::Column;
use crate::render::{Gl, GpuPiece};
use crate::web::js;
use crate::web::task::Task;
use crate::web::viewing::stage;
use crate::web::worker::link::{Link, Module};
use crate::web::worker::protocol::{Job, Reply};

/// Each level has cells this much larger, and so less than half the triangles.
const CELL_GROWTH: f64 = 1.5;
/// The coarsest level has about this many cells along the model's diagonal.
const FEWEST_CELLS: f64 = 30.0;
const MOST_LEVELS: usize = 12;
/// A level that keeps more than this share of the one before is not worth its memory.
const MOST_KEPT: f64 = 0.7;
/// A level with less than this share of the finest's area has lost whole parts to its cells.
const LEAST_AREA: f64 = 0.45;
const WAIT_FOR_PIECES_MS: u32 = 100;

#[derive(Clone, Default)]
struct Level {
    pieces: Vec<Shared<GpuPiece>>,
    cell_size: f64,
    area: f64,
}

#[derive(Default)]
pub struct Levels {
    /// From fine to coarse.
    levels: Vec<Level>,
    /// Whether they were made from a model that was still coming.
    are_provisional: bool,
    building: Option<Task>,
}

/// The distance between `count` points that are spread over a surface in `bounds`, roughly.
pub fn spacing(bounds: Bounds, count: f64) -> f64 {
    let size = bounds.size();
    ((size.x * size.y + size.y * size.z + size.z * size.x) / count)
        .sqrt()
        .max(size.length() / count)
}

impl Levels {
    pub fn count(&self) -> usize {
        self.levels.len()
    }

    /// The pieces and cell size of a level from 1 up, or of the coarsest.
    pub fn get(&self, level: usize) -> Option<(&[Shared<GpuPiece>], f64)> {
        let level = &self.levels[level.min(self.levels.len()).checked_sub(1)?];
        Some((&level.pieces, level.cell_size))
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Shared<GpuPiece>> {
        self.levels.iter().flat_map(|level| &level.pieces)
    }
}

/// Starts on the levels unless that is done. A frame can afford `budget` triangles.
pub fn request(shared: &Shared<Model>, gl: &Gl, budget: f64) {
    let model = &mut *shared.borrow_mut();
    if model.levels.building.is_some() && model.levels.are_provisional == model.is_loading {
        return;
    }
    let (diagonal, indices) = (model.bounds.size().length(), index_count(&model.pieces));
    let cell_sizes = if model.is_loading {
        // Nobody knows yet how large it will be.
        [1.0, 2.0, 4.0, 8.0, 16.0]
            .map(|factor| factor * spacing(model.bounds, budget / 16.0).max(diagonal / 1e5))
            .into()
    } else {
        // A cell gives about two triangles. Zoomed in, only some pieces count against the budget.
        let finest =
            spacing(model.bounds, (indices / 12.0).min(budget * 2.0) / 2.0).max(diagonal / 1e5);
        let sizes = std::iter::successors(Some(finest), |size| {
            (size * CELL_GROWTH < diagonal / FEWEST_CELLS).then_some(size * CELL_GROWTH)
        });
        sizes.take(MOST_LEVELS).collect()
    };
    model.levels.are_provisional = model.is_loading;
    let (model_ref, gl) = (Rc::downgrade(shared), gl.clone());
    model.levels.building =
        Some(Task::spawn(async move { _ = build(model_ref, &gl, cell_sizes).await }));
}

fn index_count(pieces: &[Shared<GpuPiece>]) -> f64 {
    let count = |piece: &GpuPiece| {
        piece.stored.column(Column::Indices).length() / piece.stored.index_bytes()
    };
    pieces.iter().map(|piece| f64::from(count(&piece.borrow()))).sum()
}

/// Gives up without a word if the model goes or the worker fails: the model is then just slower.
async fn build(model: Weak<RefCell<Model>>, gl: &Gl, cell_sizes: Vec<f64>) -> Option<()> {
    let link = Link::open(Module::Core);
    let is_provisional = model.upgrade()?.borrow().is_loading;
    let mut levels: Vec<Level> =
        cell_sizes.iter().map(|&cell_size| Level { cell_size, ..Level::default() }).collect();
    let mut adopted = 0;
    loop {
        let next = model
            .upgrade()?
            .borrow()
            .pieces
            .get(levels[0].pieces.len())
            .map(|piece| piece.borrow().stored.clone());
        let Some(piece) = next else {
            let shared = model.upgrade()?;
            let is_loading = shared.borrow().is_loading;
            if std::mem::replace(&mut adopted, levels[0].pieces.len()) != adopted {
                shared.borrow_mut().adopt(gl, &levels);
            }
            drop(shared);
            if !(is_provisional && is_loading) {
                return Some(());
            }
            js::sleep(WAIT_FOR_PIECES_MS).await;
            continue;
        };
        let Reply::Levels(copies, areas) = link
            .call(&Job::Simplify(piece, cell_sizes.iter().map(|&size| size as f32).collect()))
            .await
        else {
            return None;
        };
        for ((level, copy), area) in levels.iter_mut().zip(copies).zip(areas) {
            level.area += area;
            level.pieces.push(Rc::new(RefCell::new(GpuPiece::new(gl, copy))));
        }
    }
}

impl Model {
    fn adopt(&mut self, gl: &Gl, levels: &[Level]) {
        let mut finer = index_count(&self.pieces);
        self.levels.levels.clear();
        for level in levels.iter().take_while(|level| level.area >= levels[0].area * LEAST_AREA) {
            let count = index_count(&level.pieces);
            if count > 0.0 && count < finer * MOST_KEPT {
                level.pieces.iter().for_each(|piece| self.paint(gl, piece));
                self.levels.levels.push(level.clone());
                finer = count;
            }
        }
        stage::wake();
    }
}
