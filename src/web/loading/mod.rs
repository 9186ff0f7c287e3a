//! Loads on the page's thread: pieces from a worker, libraries and images as they are named.

mod finder;
mod opener;
mod remote;
mod review;
mod run;
mod silence;
pub mod source;
pub mod texture;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::model::{Files, Model, Shared};
use super::protocol::core::CoreJob;
use super::session::{Session, Weight, spare_cores};
use crate::format::error::Result;
use crate::load::Claims;
use finder::Finder;
use opener::Opener;
use run::Run;
use source::Start;

/// Hears how a load is going.
pub trait Watcher {
    fn progress(&self, _share: f64, _is_reading: bool) {}
    /// The model has something to show, though it is not complete.
    fn preview(&self, _model: &Shared<Model>) {}
}

/// For loads that nobody waits for.
impl Watcher for () {}

/// Reads a new model and its files. If it turns out to be a zip, `entry` picks among the models there.
pub async fn load(mut start: Start, entry: &str, watcher: &dyn Watcher) -> Result<Shared<Model>> {
    let (mut read_share, mut is_unzipped) = (0.0, false);
    loop {
        let mut reading = Session::open(Weight::Heavy)
            .stream(|to| CoreJob::Read(start.origin, spare_cores(), to));
        // Setting up WebGL blocks this thread, and a worker cannot start while it is blocked.
        reading.next().await?;
        let opener = Opener::new(&start.sources.path, start.finder)?;
        let model = Model::new(start.sources);
        let mut run = Run::new(&model, watcher, &opener, Some(reading), read_share);
        let Some(zip) = run.settle().await? else {
            run.finish().await?;
            return Ok(model.clone());
        };
        // A zip may hold itself.
        start = Start::inside(Some(zip).filter(|_| !is_unzipped), entry).await?;
        (read_share, is_unzipped) = (run.read_share, true);
    }
}

/// Finds a model's libraries and images again, among those that it has and `newer` ones. `others`
/// are the names that its neighbours in the scene have, if it has any.
/// Tells whether it has done so, which it has not if the newer ones are of no use.
pub async fn complete(
    model: &Shared<Model>,
    newer: &Files,
    others: Option<&Claims>,
    watcher: &dyn Watcher,
) -> Result<bool> {
    let opener = {
        let model @ Model { sources, .. } = &*model.borrow();
        let files = sources.files.with(newer, others.is_none());
        let mut opener = Opener::new(&sources.path, Finder::new(files, None))?;
        let assets = opener.assets.get_mut();
        others.into_iter().for_each(|others| assets.claims.extend(others));
        for (names, line) in &sources.libraries {
            assets.name_libraries(names, *line)?;
        }
        sources.uses.iter().for_each(|material| assets.use_material(material.clone()));
        opener.finish_reading(model)?;
        opener
    };
    let mut run = Run::new(model, watcher, &opener, None, 1.0);
    run.settle().await?;
    let taken: FxHashSet<_> = opener.finder.taken.take().iter().map(Rc::as_ptr).collect();
    if newer.iter().next().is_some()
        && !newer.iter().any(|(_, file)| taken.contains(&Rc::as_ptr(file)))
    {
        return Ok(false);
    }
    run.finish().await?;
    Ok(true)
}
