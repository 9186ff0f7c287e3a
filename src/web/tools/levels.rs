//! A model's levels of detail, which a worker makes only where the GPU is too slow for all of it.

use crate::format::error::Result;
use crate::web::js::time::Timer;
use crate::web::model::{Level, Model, Shared, spacing};
use crate::web::protocol::core::CoreJob;
use crate::web::render::{Gl, GpuPiece, SharedPiece, context};
use crate::web::session::{Session, Weight};
use crate::web::store::Packed;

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

struct Candidate {
    level: Level,
    area: f64,
}

fn index_count(pieces: &[SharedPiece]) -> f64 {
    pieces.iter().map(|piece| f64::from(piece.borrow().index_count())).sum()
}

/// From fine to coarse, where a frame can afford `budget` triangles.
fn cell_sizes(Model { data, gpu, .. }: &Model, budget: f64) -> Vec<f64> {
    let diagonal = data.bulk.diagonal();
    let (cells, growth, most, largest) = if data.is_read() {
        // A cell gives about two triangles. Zoomed in, only some pieces count against the budget.
        let cells = (index_count(&gpu.pieces) / 12.0).min(budget * 2.0) / 2.0;
        (cells, CELL_GROWTH, MOST_LEVELS, diagonal / FEWEST_CELLS)
    } else {
        // Nobody knows yet how large it will be.
        (budget / 16.0, 2.0, PROVISIONAL_LEVELS, f64::INFINITY)
    };
    let finest = spacing(data.bulk, cells).max(diagonal / 1e5);
    let coarser = |size: &f64| Some(size * growth).filter(|&size| size < largest);
    std::iter::successors(Some(finest), coarser).take(most).collect()
}

/// Keeps up with a model that is still being read. `on_change` hears whenever it has new levels.
pub async fn build(model: &Shared<Model>, budget: f64, on_change: fn()) -> Result<()> {
    let (gl, sizes) = (context::gl()?, cell_sizes(&model.borrow(), budget));
    let cell_sizes = Packed::new(&sizes.iter().map(|&size| size as f32).collect::<Vec<_>>());
    let candidate =
        |cell_size| Candidate { level: Level { pieces: Vec::new(), cell_size }, area: 0.0 };
    let mut candidates: Vec<_> = sizes.into_iter().map(candidate).collect();
    let (mut session, mut adopted) = (Session::open(Weight::Heavy), 0);
    loop {
        let done = candidates[0].level.pieces.len();
        let next = model.borrow().data.pieces.get(done).cloned();
        if let Some(piece) = next {
            let cell_sizes = cell_sizes.clone();
            let copies = session.call(|reply_to| CoreJob::Simplify { piece, cell_sizes, reply_to });
            for (candidate, copy) in candidates.iter_mut().zip(copies.await?) {
                candidate.level.pieces.push(GpuPiece::new(&gl, copy.piece));
                candidate.area += copy.area;
            }
        } else if adopted < done {
            adopt(&mut model.borrow_mut(), &gl, &candidates);
            adopted = done;
            on_change();
        } else if model.borrow().data.is_read() {
            return Ok(());
        } else {
            Timer::new(WAIT_FOR_PIECES_MS).await;
        }
    }
}

fn adopt(Model { data, gpu, .. }: &mut Model, gl: &Gl, candidates: &[Candidate]) {
    let mut finer = index_count(&gpu.pieces);
    gpu.levels.clear();
    let is_whole = |candidate: &&Candidate| candidate.area >= candidates[0].area * LEAST_AREA;
    for Candidate { level, .. } in candidates.iter().take_while(is_whole) {
        let count = index_count(&level.pieces);
        if count > 0.0 && count < finer * MOST_KEPT {
            level.pieces.iter().for_each(|piece| gpu.paint(gl, piece, &data.parts));
            gpu.levels.push(level.clone());
            finer = count;
        }
    }
}
