//! A model's levels of detail, which a worker makes only where the GPU is too slow for all of it.

use alloc::rc::{Rc, Weak};
use core::cell::RefCell;

use glam::DVec3;

use super::{Model, Shared, piece_job};
use crate::math::sqrt;
use crate::mesh::Bounds;
use crate::prelude::*;
use crate::render::{Gl, GpuPiece};
use crate::web::task::Task;
use crate::web::viewing::stage;
use crate::web::waiting::sleep;
use crate::web::worker::link::{Link, Module};
use crate::web::worker::protocol::Job;

/// Each level has cells this much larger, and so less than half the triangles.
const CELL_GROWTH: f64 = 1.5;
/// The coarsest level has about this many cells along the model's diagonal.
const FEWEST_CELLS: f64 = 30.0;
const MOST_LEVELS: usize = 12;
const PROVISIONAL_LEVELS: usize = 5;
/// A level that keeps more than this share of the one before is not worth its memory.
const MOST_KEPT: f64 = 0.7;
/// A level with less than this share of the finest's area has lost whole parts to its cells.
const LEAST_AREA: f64 = 0.45;
const WAIT_FOR_PIECES_MS: u32 = 100;

#[derive(Clone)]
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
    if size == DVec3::ZERO {
        // A box of no size is framed as one of unit size is.
        return 1.0;
    }
    sqrt((size.x * size.y + size.y * size.z + size.z * size.x) / count)
        .max(bounds.diagonal() / count)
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
    let (diagonal, indices) = (model.bounds.diagonal(), index_count(&model.pieces));
    let (count, growth, largest) = if model.is_loading {
        // Nobody knows yet how large it will be.
        (budget / 16.0, 2.0, f64::INFINITY)
    } else {
        // A cell gives about two triangles. Zoomed in, only some pieces count against the budget.
        ((indices / 12.0).min(budget * 2.0) / 2.0, CELL_GROWTH, diagonal / FEWEST_CELLS)
    };
    let (mut levels, mut cell_size) =
        (Vec::new(), spacing(model.bounds, count).max(diagonal / 1e5));
    for _ in 0..if model.is_loading { PROVISIONAL_LEVELS } else { MOST_LEVELS } {
        levels.push(Level { pieces: Vec::new(), cell_size, area: 0.0 });
        cell_size *= growth;
        if cell_size >= largest {
            break;
        }
    }
    model.levels.are_provisional = model.is_loading;
    let (weak, gl) = (Rc::downgrade(shared), gl.clone());
    model.levels.building =
        Some(Task::spawn(Box::pin(async move { _ = build(weak, &gl, levels).await })));
}

fn index_count(pieces: &[Shared<GpuPiece>]) -> f64 {
    pieces.iter().map(|piece| f64::from(piece.borrow().stored.index_count())).sum()
}

/// Gives up without a word if the model goes or the worker fails: the model is then just slower.
async fn build(model: Weak<RefCell<Model>>, gl: &Gl, mut levels: Vec<Level>) -> Option<()> {
    let link = Link::open(Module::Core);
    let mut adopted = 0;
    loop {
        let done = levels[0].pieces.len();
        if let Some(mut job) = piece_job(&model, done, Job::Simplify) {
            for level in &levels {
                job = job.with(&level.cell_size);
            }
            let reply = link.call(job).await.ok()?;
            for level in &mut levels {
                level.pieces.push(GpuPiece::shared(gl, reply.take()));
                level.area += reply.take::<f64>();
            }
        } else if model.upgrade()?.borrow_mut().adopt(gl, &levels, &mut adopted) {
            sleep(WAIT_FOR_PIECES_MS).await;
        } else {
            return Some(());
        }
    }
}

impl Model {
    /// Takes the levels if they have more pieces than `adopted`, and tells whether yet more may come.
    fn adopt(&mut self, gl: &Gl, levels: &[Level], adopted: &mut usize) -> bool {
        if core::mem::replace(adopted, levels[0].pieces.len()) == *adopted {
            return self.is_loading;
        }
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
        self.is_loading
    }
}
