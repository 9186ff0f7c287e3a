//! The loop of one load.

use std::ops::RangeInclusive;

use futures::future::{FutureExt, OptionFuture};
use futures::stream::FuturesUnordered;
use futures::{StreamExt, select_biased};
use web_sys::Blob;

use super::Watcher;
use super::opener::Opener;
use super::review::review;
use crate::format::error::{Code, Result};
use crate::format::mtl::Embedded;
use crate::mesh::MaterialUse;
use crate::web::js::time::{Slicer, Timer};
use crate::web::model::{Model, Shared, no_files};
use crate::web::protocol::core::{CoreJob, Reading};
use crate::web::render::{Fence, Gl, context};
use crate::web::session::{Replies, Session, Weight, spare_cores};

/// Silence is counted in ticks and not by the clock, so that a computer's sleep is not held against a server.
const TICK_MS: u32 = 250;
/// A slow model is shown as it comes. Each preview slows the load, so the wait for the next is a third
/// of the time so far, within these bounds.
const PREVIEW_TICKS: RangeInclusive<u32> = 2..=8;
/// A model is slow once it has taken this long, or looks like needing half as long again.
const PATIENT_TICKS: u32 = 6;
/// The share of the progress bar that reading the model's own file takes.
const READING_SHARE: f64 = 0.8;
/// Smaller models do not exhaust a GPU, and asking it means waiting for it.
const RISKY_BYTES: u64 = 256 << 20;

pub struct Run<'a> {
    model: &'a Shared<Model>,
    watcher: &'a dyn Watcher,
    opener: &'a Opener,
    /// Until the model's own file is read.
    reading: Option<Replies<CoreJob, Reading>>,
    /// They tell the worker that leads of whatever goes wrong.
    helpers: Vec<Replies<CoreJob, ()>>,
    pub read_share: f64,
    ticks: u32,
    next_preview_tick: u32,
}

impl<'a> Run<'a> {
    pub fn new(
        model: &'a Shared<Model>,
        watcher: &'a dyn Watcher,
        opener: &'a Opener,
        reading: Option<Replies<CoreJob, Reading>>,
        read_share: f64,
    ) -> Self {
        Self {
            model,
            watcher,
            opener,
            reading,
            helpers: Vec::new(),
            read_share,
            ticks: 0,
            next_preview_tick: *PREVIEW_TICKS.start(),
        }
    }

    /// Runs until everything has come or failed. Gives the zip, if the model turns out to be one.
    pub async fn settle(&mut self) -> Result<Option<Blob>> {
        let (opener, mut under_way) = (self.opener, FuturesUnordered::new());
        let (mut slicer, mut clock) = (Slicer::new(), Timer::new(TICK_MS).fuse());
        loop {
            while let Some(request) = opener.assets.borrow_mut().next_request() {
                under_way.push(opener.answer(request));
            }
            if opener.assets.borrow().is_settled() {
                return Ok(None);
            }
            let news =
                OptionFuture::from(self.reading.as_mut().map(|replies| replies.next().fuse()));
            select_biased! {
                () = clock => {
                    clock = Timer::new(TICK_MS).fuse();
                    self.tick()?;
                }
                () = under_way.select_next_some() => {}
                news = { news } => {
                    context::wait_out_slow_frame().await;
                    if let Some(news) = news && let Some(zip) = self.hear(news?)? {
                        return Ok(Some(zip));
                    }
                }
            }
            slicer.breathe().await;
        }
    }

    fn hear(&mut self, news: Reading) -> Result<Option<Blob>> {
        let Opener { finder, assets, gl, .. } = self.opener;
        finder.remote.iter().for_each(|remote| remote.silence.end());
        let mut model = self.model.borrow_mut();
        match news {
            Reading::Started => {}
            Reading::Answered { url } => {
                finder.remote.iter().for_each(|remote| remote.moved(b"", &url))
            }
            Reading::Progress { share } => {
                self.read_share = self.read_share.max(share);
                self.report_progress();
            }
            Reading::Libraries { names, line } => {
                let names = names.to_vec();
                assets.borrow_mut().name_libraries(&names, line)?;
                model.sources.libraries.push((names, line));
            }
            Reading::Materials { names, lines } => {
                for (name, line) in names.to_vec().split(|&byte| byte == b'\n').zip(lines.to_vec())
                {
                    let material = MaterialUse { name: name.to_vec(), line };
                    assets.borrow_mut().use_material(material.clone());
                    model.sources.uses.push(material);
                }
            }
            Reading::Embedded { text, lines } => {
                model.sources.embedded = Embedded { text: text.to_vec(), lines: lines.to_vec() };
            }
            Reading::WantsHelp(ports) if spare_cores() > 0 => self
                .helpers
                .push(Session::open(Weight::Heavy).stream(|to| CoreJob::Help(ports, to))),
            Reading::WantsHelp(_) => {}
            Reading::Sketch(piece) => model.set_sketch(gl, piece),
            Reading::Piece(piece) => model.add_piece(gl, piece),
            Reading::Uvs { piece, uvs, spans } => {
                model.patch_piece(gl, piece, |piece| (piece.uvs, piece.spans) = (uvs, spans))
            }
            Reading::Normals { piece, normals } => {
                model.patch_piece(gl, piece, |piece| piece.normals = normals)
            }
            Reading::Colours { piece, colours } => {
                model.patch_piece(gl, piece, |piece| piece.colours = colours)
            }
            Reading::Zip(zip) => {
                self.reading = None;
                return Ok(Some(zip.0));
            }
            Reading::Done { geometry, bulk } => {
                model.data.finish_reading(geometry, bulk);
                self.opener.finish_reading(&model)?;
                (self.reading, self.helpers, self.read_share) = (None, Vec::new(), 1.0);
                self.report_progress();
            }
        }
        Ok(None)
    }

    fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        let Opener { finder, assets, gl, textures, .. } = self.opener;
        if let Some(remote) = &finder.remote {
            remote.silence.tick();
            if self.reading.is_some() && remote.silence.is_hopeless() {
                return Err(
                    Code::Network.because("The server sent nothing for a minute. Try again.")
                );
            }
            // This is in time for the next preview. Among files at hand, none is slower than the rest.
            if self.ticks >= PATIENT_TICKS - 1 && self.ticks + 1 == self.next_preview_tick {
                assets.borrow_mut().hurry();
            }
        }
        self.report_progress();
        // Drawing a model that is nearly there would only hold it up.
        let ticks_left = f64::from(self.ticks) * (1.0 - self.read_share) / self.read_share;
        let is_slow = ticks_left > f64::from(PATIENT_TICKS) / 2.0 || self.ticks >= PATIENT_TICKS;
        if self.ticks < self.next_preview_tick {
            return Ok(());
        }
        self.next_preview_tick +=
            (self.ticks / 3).clamp(*PREVIEW_TICKS.start(), *PREVIEW_TICKS.end());
        if is_slow
            && self.model.borrow().is_loading
            && self.model.borrow_mut().preview(gl, assets.borrow().surfaces(), &textures.borrow())
        {
            self.watcher.preview(self.model);
        }
        Ok(())
    }

    fn report_progress(&self) {
        let share = READING_SHARE * self.read_share
            + (0.99 - READING_SHARE) * self.read_share * self.opener.assets.borrow().progress();
        self.watcher.progress(share, self.reading.is_some());
    }

    /// Paints the model with its final materials, and records what there is to tell.
    pub async fn finish(self) -> Result<()> {
        let Opener { finder, assets, gl, images, textures } = self.opener;
        let (count, is_new) = {
            let model = &mut *self.model.borrow_mut();
            let (mut report, mut surfaces) =
                (assets.borrow().report()?, assets.borrow().surfaces());
            review(model, &mut surfaces, &mut report);
            model.sources.claims = assets.borrow().claims.clone();
            model.sources.files = finder.files.replace(no_files());
            (model.sources.images, model.sources.report) = (images.take(), report);
            model.set_surfaces(gl, surfaces, &textures.borrow());
            (model.gpu.pieces.len(), model.is_loading)
        };
        let mut slicer = Slicer::new();
        for piece in 0..count {
            {
                let Model { gpu, data, .. } = &*self.model.borrow();
                gpu.paint(gl, &gpu.pieces[piece], &data.parts);
            }
            // A model that stays even if this is cancelled must not be left half painted.
            if is_new {
                slicer.breathe().await;
            }
        }
        self.model.borrow_mut().paint_from(gl, count);
        self.model.borrow_mut().is_loading = false;

        if self.model.borrow().gpu.bytes() > RISKY_BYTES {
            context::wait_for(&Fence::place(gl)).await;
            if gl.get_error() == Gl::OUT_OF_MEMORY {
                return Err(Code::TooLarge.because(
                    "The graphics card's memory ran out. Export the model with fewer faces.",
                ));
            }
        }
        Ok(())
    }
}
