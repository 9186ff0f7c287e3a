//! One load, on the page's thread: pieces from the worker, libraries and images as they are named.

mod finder;
mod opening;
pub mod source;

use alloc::rc::Rc;

use wasm_bindgen::JsValue;

use super::js;
use super::model::{Model, Shared};
use super::task::{self, Inbox, Task, Work};
use super::viewing::stage;
use super::waiting::{Slicer, sleep};
use super::worker::link::{self, Link, Module};
use super::worker::protocol::{Reply, describe};
use super::worker::wire::Message;
use crate::format::error::{Code, Result};
use crate::load::Report;
use crate::mesh::MaterialUse;
use crate::prelude::*;
use crate::render::store::from_bytes;
use crate::render::{Fence, Gl};
use finder::Finder;
use opening::Opener;
use source::{Files, Start, no_files};

/// Silence is counted in ticks and not by the clock, so that a computer's sleep is not held against a server.
const TICK_MS: u32 = 250;
/// The model itself is given up after 60 s.
const MODEL_PATIENCE_TICKS: u32 = 240;
/// A slow model is shown as it comes, and brought up to date this often.
const PREVIEW_TICKS: u32 = 2;
/// A model is slow once it has taken this long, or looks like needing half as long again.
const PATIENT_TICKS: u32 = 6;
/// The share of the progress bar that reading the model's own file takes.
const READING_SHARE: f64 = 0.8;
/// Smaller models do not exhaust a GPU, and asking it means waiting for it.
const RISKY_BYTES: u64 = 256 << 20;

/// Hears how a load is going.
pub trait Watcher {
    fn progress(&self, share: f64, stage: &str);
    /// The model has something to show, though it is not complete.
    fn preview(&self, model: &Shared<Model>);
}

/// For loads that nobody waits for.
impl Watcher for () {
    fn progress(&self, _: f64, _: &str) {}
    fn preview(&self, _: &Shared<Model>) {}
}

struct Load<'a> {
    model: &'a Shared<Model>,
    watcher: &'a dyn Watcher,
    opener: Rc<Opener>,
    /// The worker's replies, and `null` whenever a request has been answered.
    inbox: Inbox,
    under_way: Vec<Task>,
    read_share: f64,
    is_reading: bool,
    ticks: u32,
    model_silence: u32,
}

/// Reads the new model that a `LoadRequest` starts with, and its files.
pub async fn load(
    mut start: Start,
    request: &JsValue,
    watcher: &dyn Watcher,
) -> Result<Shared<Model>> {
    let (mut read_share, mut is_unzipped) = (0.0, false);
    loop {
        let job = start.job().await?;
        let link = Link::open(Module::Core);
        let replies = link.start(job);
        // Setting up WebGL blocks this thread, and a worker cannot start while it is blocked.
        link::open(replies.clone().await)?;
        let opener = Opener::new(&start.path, start.finder, Some(link))?;
        let model = Model::shared(start.path, start.has_siblings);
        let mut load = Load::new(&model, watcher, opener, replies, read_share);
        let Some(zip) = load.run().await? else {
            load.finish().await?;
            return Ok(model.clone());
        };
        // A zip may hold itself.
        start = Start::inside(request, Some(zip).filter(|_| !is_unzipped)).await?;
        (read_share, is_unzipped) = (load.read_share, true);
    }
}

/// Finds a model's libraries and images again, among those that it has and `newer` ones.
/// Tells whether it has done so, which it has not if those are of no use.
pub async fn complete(model: &Shared<Model>, newer: &Files, watcher: &dyn Watcher) -> Result<bool> {
    let opener = {
        let model = model.borrow();
        let opener = Opener::new(&model.path, Finder::new(model.files.with(newer), None), None)?;
        let mut assets = opener.assets.borrow_mut();
        for (names, line) in &model.libraries {
            assets.name_libraries(names, *line)?;
        }
        model.uses.iter().for_each(|material| assets.use_material(material.clone()));
        assets.finish_reading();
        drop(assets);
        opener
    };
    let mut load = Load::new(model, watcher, opener, Inbox::default(), 1.0);
    load.is_reading = false;
    load.run().await?;
    if newer.iter().next().is_some() && !newer.iter().any(|(_, file)| file.is_opened.get()) {
        return Ok(false);
    }
    load.finish().await?;
    Ok(true)
}

/// Makes a model's materials again, for a context that has been restored.
pub fn restore(model: Shared<Model>) -> Work<Result<JsValue>> {
    Box::pin(async move { complete(&model, &no_files(), &()).await.map(JsValue::from) })
}

impl<'a> Load<'a> {
    fn new(
        model: &'a Shared<Model>,
        watcher: &'a dyn Watcher,
        opener: Rc<Opener>,
        inbox: Inbox,
        read_share: f64,
    ) -> Self {
        Self {
            model,
            watcher,
            opener,
            inbox,
            under_way: Vec::new(),
            read_share,
            is_reading: true,
            ticks: 0,
            model_silence: 0,
        }
    }

    /// Runs until everything has come or failed. Gives the zip, if the model turns out to be one.
    async fn run(&mut self) -> Result<Option<web_sys::Blob>> {
        let (mut slicer, mut clock) = (Slicer::new(), sleep(TICK_MS));
        while !self.start_requests() {
            let news = task::until(|| clock.take().or_else(|| self.inbox.take())).await;
            if news.is_undefined() {
                clock = sleep(TICK_MS);
                self.tick()?;
            } else if !news.is_null() {
                let (kind, reply) = link::open(news)?;
                if kind == Reply::Zip {
                    return Ok(Some(reply.take()));
                }
                // An upload would block for as long as the GPU is on a slow frame.
                stage::wait_until(&|| !stage::is_drawing_slowly()).await;
                self.hear(kind, &reply)?;
            }
            slicer.breathe().await;
        }
        Ok(None)
    }

    /// Starts what can be started, and tells whether all is settled.
    fn start_requests(&mut self) -> bool {
        let mut assets = self.opener.assets.borrow_mut();
        while let Some(request) = assets.next_request() {
            let (opener, inbox) = (self.opener.clone(), self.inbox.clone());
            self.under_way.retain(Task::is_running);
            self.under_way.push(Task::spawn(Box::pin(async move {
                opener.answer(&request).await;
                inbox.post(&JsValue::NULL);
            })));
        }
        assets.is_settled()
    }

    fn hear(&mut self, kind: Reply, reply: &Message) -> Result<()> {
        self.model_silence = 0;
        let Opener { finder, assets, gl, .. } = &*self.opener;
        let (mut model, mut assets) = (self.model.borrow_mut(), assets.borrow_mut());
        match kind {
            Reply::Answered => finder.moved(b"", &reply.take::<String>()),
            Reply::Progress => self.read_share = self.read_share.max(reply.take()),
            Reply::Libraries => {
                let (names, line): (Vec<u8>, u32) = (reply.take(), reply.take());
                assets.name_libraries(&names, line)?;
                model.libraries.push((names, line));
            }
            Reply::Materials => {
                let (names, lines): (Vec<u8>, Vec<u32>) = (reply.take(), from_bytes(&reply.take()));
                for (name, &line) in names.split(|&byte| byte == b'\n').zip(&lines) {
                    let material = MaterialUse { name: name.to_vec(), line };
                    assets.use_material(material.clone());
                    model.uses.push(material);
                }
            }
            Reply::Piece => model.add_piece(gl, reply.take()),
            Reply::Patch => {
                model.pieces[reply.take::<u32>() as usize].borrow_mut().replace(
                    gl,
                    reply.take(),
                    reply.take(),
                );
            }
            Reply::Done => {
                model.set_facts(reply.take());
                (self.is_reading, self.read_share) = (false, 1.0);
                assets.finish_reading();
            }
            _ => {}
        }
        drop(assets);
        if matches!(kind, Reply::Progress | Reply::Done) {
            self.report_progress();
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        let Opener { finder, assets, gl, textures, .. } = &*self.opener;
        if let Some(remote) = &finder.remote {
            remote.tick();
            self.model_silence += u32::from(self.is_reading);
        }
        if self.model_silence > MODEL_PATIENCE_TICKS {
            return Err(Code::Network.because("The server sent nothing for a minute. Try again."));
        }
        self.report_progress();
        // Drawing a model that is nearly there would only hold it up.
        let ticks_left = f64::from(self.ticks) * (1.0 - self.read_share) / self.read_share;
        let is_worth_showing =
            ticks_left > f64::from(PATIENT_TICKS) / 2.0 || self.ticks >= PATIENT_TICKS;
        if self.ticks.is_multiple_of(PREVIEW_TICKS)
            && is_worth_showing
            && self.model.borrow().is_loading
        {
            let mut model = self.model.borrow_mut();
            let has_something = model.preview(gl, assets.borrow().surfaces(), &textures.borrow());
            drop(model);
            if has_something {
                self.watcher.preview(self.model);
            }
        }
        Ok(())
    }

    fn report_progress(&self) {
        let share = READING_SHARE * self.read_share
            + (0.99 - READING_SHARE) * self.read_share * self.opener.assets.borrow().progress();
        self.watcher.progress(share, if self.is_reading { "geometry" } else { "materials" });
    }

    /// Paints the model with its final materials, and records what there is to tell.
    async fn finish(&mut self) -> Result<()> {
        let Opener { finder, assets, gl, images, textures, .. } = &*self.opener;
        self.under_way.clear();
        self.opener.stop_workers();
        let count = {
            let mut model = self.model.borrow_mut();
            let mut report = assets.borrow().report()?;
            let mut surfaces = assets.borrow().surfaces();
            model.review(&mut surfaces, &mut report);
            (model.files, model.images) = (finder.files.replace(no_files()), images.take());
            model.report = describe_report(&report);
            model.set_surfaces(gl, surfaces, &textures.borrow());
            model.pieces.len()
        };
        let mut slicer = Slicer::new();
        for piece in 0..count {
            self.model.borrow().paint_piece(gl, piece);
            // A model that stays even if this is cancelled must not be left half painted.
            if self.model.borrow().is_loading {
                slicer.breathe().await;
            }
        }
        self.model.borrow_mut().finish_loading(gl);

        if self.model.borrow().gpu_bytes() > RISKY_BYTES {
            stage::wait_for(&Fence::place(gl)).await;
            if gl.get_error() == Gl::OUT_OF_MEMORY {
                return Err(Code::TooLarge.because(
                    "The graphics card's memory ran out. Export the model with fewer faces.",
                ));
            }
        }
        Ok(())
    }
}

/// `RawReport` in `www/element/info.ts`.
fn describe_report(report: &Report) -> JsValue {
    let files = report
        .warnings
        .iter()
        .enumerate()
        .filter(|(index, (_, warnings))| *index == 0 || warnings.iter().next().is_some());
    let files = files.map(|(_, (path, warnings))| {
        js::object! {
            "file": js::text(path),
            "warnings": describe(warnings),
        }
    });
    js::object! {
        "missing": js::text(&report.missing.join(&b'\n')),
        "files": files.collect::<js_sys::Array>(),
    }
}
