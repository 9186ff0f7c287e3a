//! One load, on the page's thread: pieces from the worker, libraries and images as they are named.

mod finder;
mod opening;
pub mod source;

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsValue;

use super::js::{self, Slicer};
use super::model::{Model, Shared};
use super::task::{Inbox, Task};
use super::viewing::stage;
use super::worker::protocol::{Job, Reply, describe};
use crate::format::error::{Code, Result};
use crate::load::{Assets, Miss, Report, Request};
use crate::mesh::MaterialUse;
use crate::render::store::{Column, from_bytes};
use crate::render::{Fence, Gl, GpuTexture};
use finder::Finder;
use opening::{Answer, Opener};
use source::Start;

/// Silence is counted in ticks and not by the clock, so that a computer's sleep is not held against a server.
const TICK_MS: u32 = 250;
/// Libraries and images are given up after 15 s in which none of them got a byte.
const ASSET_PATIENCE_TICKS: u32 = 60;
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

enum Event {
    Worker(Reply),
    Answer(Answer),
    Tick,
}

struct Load<'a> {
    model: &'a Shared<Model>,
    watcher: &'a dyn Watcher,
    gl: Gl,
    opener: Rc<Opener>,
    assets: Assets,
    inbox: Inbox<Event>,
    under_way: Vec<(Request, Task)>,
    textures: Vec<Option<Rc<GpuTexture>>>,
    read_share: f64,
    is_reading: bool,
    ticks: u32,
    model_silence: u32,
}

/// Reads a new model and its files.
pub async fn load(mut start: Start, watcher: &dyn Watcher) -> Result<Shared<Model>> {
    let mut read_share = 0.0;
    loop {
        let model = Rc::new(RefCell::new(Model::new(start.path.clone())));
        let mut load =
            Load::new(&model, start.finder.clone(), Some(&start.job().await?), watcher).await?;
        load.read_share = read_share;
        match load.run().await? {
            Some(zip) => start = start.inside(zip).await?,
            None => {
                load.finish(start.several_models()).await?;
                return Ok(model.clone());
            }
        }
        read_share = load.read_share;
    }
}

/// Finds a model's libraries and images again, among those that it has and `files`.
pub async fn complete(
    model: &Shared<Model>,
    files: Vec<(Vec<u8>, web_sys::Blob)>,
    watcher: &dyn Watcher,
) -> Result<()> {
    let has_new_files = !files.is_empty();
    let mut supplied = model.borrow().files.clone();
    supplied.start_batch();
    let known = supplied.iter().count();
    source::supply(&mut supplied, files).await?;
    let mut load = Load::new(model, Finder::new(supplied, None), None, watcher).await?;
    for (names, line) in &model.borrow().libraries {
        load.assets.name_libraries(names, *line)?;
    }
    model.borrow().uses.iter().for_each(|material| load.assets.use_material(material.clone()));
    load.assets.finish_reading();
    load.run().await?;
    if has_new_files && !load.opener.finder.has_opened_any_after(known) {
        return Err(Code::NotObj.because("There is no OBJ model among these files, and the model that is showing names none of them."));
    }
    load.finish(false).await
}

impl<'a> Load<'a> {
    async fn new(
        model: &'a Shared<Model>,
        finder: Finder,
        job: Option<&Job>,
        watcher: &'a dyn Watcher,
    ) -> Result<Self> {
        let (inbox, opener) = (Inbox::new(), Rc::new(Opener::new(finder)));
        if let Some(job) = job {
            let sender = inbox.clone();
            opener.core().start(job, move |reply| sender.post(Event::Worker(reply)));
            // Setting up WebGL blocks this thread, and a worker cannot start while it is blocked.
            if let Event::Worker(Reply::Failed(error)) = inbox.next().await {
                return Err(error);
            }
        }
        let (gl, longest_side) =
            stage::with(|stage| (stage.renderer.gl.clone(), stage.renderer.longest_side))?;
        Ok(Self {
            assets: Assets::new(&model.borrow().path, longest_side),
            model,
            watcher,
            gl,
            opener,
            inbox,
            under_way: Vec::new(),
            textures: Vec::new(),
            read_share: if job.is_some() { 0.0 } else { 1.0 },
            is_reading: job.is_some(),
            ticks: 0,
            model_silence: 0,
        })
    }

    /// Runs until everything has come or failed. Gives the zip, if the model turns out to be one.
    async fn run(&mut self) -> Result<Option<web_sys::Blob>> {
        let inbox = self.inbox.clone();
        let _clock = Task::spawn(async move {
            loop {
                js::sleep(TICK_MS).await;
                inbox.post(Event::Tick);
            }
        });
        let mut slicer = Slicer::new();
        loop {
            while let Some(request) = self.assets.next_request() {
                self.start(request);
            }
            if self.assets.is_settled() {
                return Ok(None);
            }
            match self.inbox.next().await {
                Event::Worker(Reply::Zip(zip)) => return Ok(Some(zip)),
                Event::Worker(reply) => {
                    // An upload would block for as long as the GPU is on a slow frame.
                    stage::wait_until(|| !stage::is_drawing_slowly()).await;
                    self.hear(reply)?;
                }
                Event::Answer(answer) => self.answer(answer),
                Event::Tick => self.tick()?,
            }
            slicer.breathe().await;
        }
    }

    fn hear(&mut self, reply: Reply) -> Result<()> {
        self.model_silence = 0;
        let mut model = self.model.borrow_mut();
        match reply {
            Reply::Answered(url) => self.opener.finder.moved(b"", &url),
            Reply::Progress(share) => {
                self.read_share = self.read_share.max(share);
                self.report_progress();
            }
            Reply::Libraries(names, line) => {
                self.assets.name_libraries(&names, line)?;
                model.libraries.push((names, line));
            }
            Reply::Materials(names, lines) => {
                for (name, line) in names.split(|&byte| byte == b'\n').zip(from_bytes(&lines)) {
                    let material = MaterialUse { name: name.to_vec(), line };
                    self.assets.use_material(material.clone());
                    model.uses.push(material);
                }
            }
            Reply::Piece(piece) => model.add_piece(&self.gl, piece),
            Reply::Normals(piece, bytes) => {
                model.pieces[piece as usize].borrow_mut().replace(&self.gl, Column::Normals, bytes)
            }
            Reply::Colours(piece, bytes) => {
                model.pieces[piece as usize].borrow_mut().replace(&self.gl, Column::Colours, bytes)
            }
            Reply::Read(facts) => {
                model.set_facts(facts);
                (self.is_reading, self.read_share) = (false, 1.0);
                self.assets.finish_reading();
                self.report_progress();
            }
            Reply::Failed(error) => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, request: Request) {
        let (opener, inbox, gl, own) =
            (self.opener.clone(), self.inbox.clone(), self.gl.clone(), request.clone());
        self.under_way.retain(|(_, task)| task.is_running());
        self.under_way.push((
            request,
            Task::spawn(async move { inbox.post(Event::Answer(opener.answer(own, &gl).await)) }),
        ));
    }

    fn answer(&mut self, answer: Answer) {
        match answer {
            Answer::Library(id, outcome) => self.assets.library_opened(id, outcome),
            Answer::Image(id, outcome) => self.assets.image_opened(id, outcome),
            Answer::Decoded(id, decoding, outcome) => {
                self.textures.resize(self.textures.len().max(id + 1), None);
                let keep = |(traits, texture)| {
                    self.textures[id] = Some(texture);
                    traits
                };
                self.assets.image_decoded(id, decoding, outcome.map(keep));
            }
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        self.model_silence += u32::from(self.is_reading && self.opener.finder.is_remote());
        if self.model_silence > MODEL_PATIENCE_TICKS {
            return Err(Code::Network.because("The server sent nothing for a minute. Try again."));
        }
        if self.opener.finder.count_silence() > ASSET_PATIENCE_TICKS {
            self.give_up_fetches();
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
            let has_something = model.preview(&self.gl, self.assets.surfaces(), &self.textures);
            drop(model);
            if has_something {
                self.watcher.preview(self.model);
            }
        }
        Ok(())
    }

    /// Fails what is under way and what is queued behind it, which would only wait as long again.
    fn give_up_fetches(&mut self) {
        self.under_way.retain(|(_, task)| task.is_running());
        let mut requests: Vec<_> = std::mem::take(&mut self.under_way)
            .into_iter()
            .map(|(request, task)| (request, Some(task)))
            .collect();
        while let Some((request, task)) =
            requests.pop().or_else(|| Some((self.assets.next_request()?, None)))
        {
            match (request, task) {
                (Request::Library(id, _), _) => self.assets.library_opened(id, Err(Miss::TimedOut)),
                (Request::Image(id, _), _) => self.assets.image_opened(id, Err(Miss::TimedOut)),
                (request, Some(task)) => self.under_way.push((request, task)),
                (request, None) => self.start(request),
            }
        }
    }

    fn report_progress(&self) {
        let share = READING_SHARE * self.read_share
            + (0.99 - READING_SHARE) * self.read_share * self.assets.progress();
        self.watcher.progress(share, if self.is_reading { "geometry" } else { "materials" });
    }

    /// Paints the model with its final materials, and records what there is to tell.
    async fn finish(&mut self, has_several_models: bool) -> Result<()> {
        let mut report = self.assets.report()?;
        self.under_way.clear();
        self.opener.stop_workers();
        let count = {
            let mut model = self.model.borrow_mut();
            model.has_siblings |= has_several_models;
            let mut surfaces = self.assets.surfaces();
            model.review(&mut surfaces, &mut report);
            (model.files, model.images) = (self.opener.finder.files(), self.opener.images.take());
            model.report = describe_report(&report);
            model.set_surfaces(&self.gl, surfaces, &self.textures);
            model.pieces.len()
        };
        let mut slicer = Slicer::new();
        for piece in 0..count {
            self.model.borrow().paint_piece(&self.gl, piece);
            // A model that stays even if this is cancelled must not be left half painted.
            if self.model.borrow().is_loading {
                slicer.breathe().await;
            }
        }
        self.model.borrow_mut().finish_loading(&self.gl);

        if self.model.borrow().gpu_bytes() > RISKY_BYTES {
            stage::wait_for(&Fence::place(&self.gl)).await;
            if self.gl.get_error() == Gl::OUT_OF_MEMORY {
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
        js::object(&[("file", js::text(path)), ("warnings", describe(warnings))])
    });
    js::object(&[
        ("missing", js::text(&report.missing.join(&b'\n'))),
        ("files", files.collect::<js_sys::Array>().into()),
    ])
}
