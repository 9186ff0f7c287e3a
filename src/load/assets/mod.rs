//! Decides what to fetch and decode next, while the model is still being read.

mod report;

use std::collections::VecDeque;

use super::images::{Decoding, Images, Opened, State};
use super::libraries::{Definition, Libraries};
use super::wanted::library_names;
use super::{Claims, Miss, Wanted};
use crate::format::error::Error;
use crate::format::image::Traits;
use crate::format::limits;
use crate::format::mtl::{Embedded, Library, Map, Material, Slot};
use crate::mesh::MaterialUse;
use crate::scene::surface::{Surface, default_material};
use crate::scene::texturing::drawn_maps;

const MOST_OPENING: usize = 12;
const MOST_DECODING: usize = 3;
/// Up to this many materials, their images are started before any face is known to use them.
const MOST_MATERIALS_AHEAD: usize = 64;

/// Something for the caller to do, and to answer with the method named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Find and parse a library: [`Assets::library_opened`].
    Library(usize, Wanted),
    /// Find an image and read its header: [`Assets::image_opened`].
    Image(usize, Wanted),
    /// Do that for the one supplied image that nothing names, if there is one.
    SpareImage(usize),
    /// Decode an image that was found: [`Assets::image_decoded`].
    Decode(usize, Decoding),
}

/// The libraries and images of one model.
#[derive(Default)]
pub struct Assets {
    /// The files that this model names, and any that the caller knows others to.
    pub claims: Claims,
    /// Whether any face has UVs.
    pub has_uvs: bool,
    /// Decodes images as they come. Otherwise all are opened first, so that none is decoded twice to fit the budget.
    is_hurried: bool,
    /// For a model that has UVs and no library: the default material, with the spare image.
    improvised: Option<Material>,
    model: Vec<u8>,
    gpu_side: u32,
    libraries: Libraries,
    images: Images,
    uses: Vec<MaterialUse>,
    is_read: bool,
    /// How many of the libraries have been asked for.
    libraries_asked: usize,
    /// The images to open, or else those to decode.
    queue: VecDeque<(usize, Option<Decoding>)>,
    opening: usize,
    decoding: usize,
    /// Images that matter and are queued or under way.
    awaited: usize,
    is_stale: bool,
}

impl Assets {
    /// For the model at path `model`, on a GPU whose textures may be `gpu_side` pixels long.
    pub fn new(model: &[u8], gpu_side: u32) -> Self {
        Self { model: model.to_vec(), gpu_side, ..Self::default() }
    }

    /// Hears of an `mtllib` line.
    pub fn name_libraries(&mut self, names: &[u8], line: u32) -> Result<(), Error> {
        for name in library_names(names) {
            let wanted = Wanted::library(&name, &self.model);
            self.claims.add(&wanted);
            self.libraries.add(wanted, line);
            limits::LIBRARIES.check(self.libraries.records.len() as u64)?;
        }
        Ok(())
    }

    /// Hears of the materials that the model itself defines.
    pub fn embed(&mut self, embedded: &Embedded) -> Result<(), Error> {
        if !embedded.lines.is_empty() {
            let library = embedded.parse()?;
            self.claim_images(&self.model.clone(), &library);
            self.libraries.add_embedded(&self.model, library);
        }
        Ok(())
    }

    fn claim_images(&mut self, path: &[u8], library: &Library) {
        for map in library.materials.iter().flat_map(|material| &material.maps) {
            self.claims.add(&Wanted::texture(&map.file, path, &self.model));
        }
    }

    /// Has the images that have come so far decoded, for a model that is shown before it is complete.
    pub fn hurry(&mut self) {
        self.is_hurried = true;
        self.plan();
    }

    fn want_stand_in(&mut self) {
        self.libraries.add(Wanted::stand_in_library(&self.model), 0);
    }

    /// Hears of the next material that some element uses.
    pub fn use_material(&mut self, material: MaterialUse) {
        self.uses.push(material);
        self.is_stale = true;
    }

    /// Hears that the model has been read to its end. Images that no face uses stop mattering.
    pub fn finish_reading(&mut self) {
        self.is_read = true;
        if self.libraries.records.is_empty()
            && self.uses.iter().any(|material| !means_none(&material.name))
        {
            self.want_stand_in();
        }
        self.plan();
    }

    /// The next thing to do, if one can start now.
    pub fn next_request(&mut self) -> Option<Request> {
        if self.is_stale && self.awaited == 0 {
            self.plan();
        }
        let mut unasked = self.libraries.records.iter().enumerate().skip(self.libraries_asked);
        if let Some((id, record)) = unasked.find(|(_, record)| record.outcome.is_none()) {
            return (self.opening < MOST_OPENING).then(|| {
                self.opening += 1;
                self.libraries_asked = id + 1;
                Request::Library(id, record.wanted.clone())
            });
        }
        let &(id, decoding) = self.queue.front()?;
        let (under_way, most) = match decoding {
            Some(_) => (&mut self.decoding, MOST_DECODING),
            None => (&mut self.opening, MOST_OPENING),
        };
        if *under_way >= most {
            return None;
        }
        *under_way += 1;
        self.queue.pop_front();
        let record = &mut self.images.records[id];
        record.is_busy = true;
        Some(match decoding {
            Some(decoding) => Request::Decode(id, decoding),
            None if record.wants_spare => Request::SpareImage(id),
            None => Request::Image(id, record.wanted.clone()),
        })
    }

    /// Answers [`Request::Library`] with the path at which it was found and what it holds.
    pub fn library_opened(&mut self, id: usize, outcome: Result<(Vec<u8>, Library), Miss>) {
        self.opening -= 1;
        match &outcome {
            Ok((path, library)) => self.claim_images(path, library),
            // Some servers refuse a request for a file that they lack.
            Err(Miss::Absent | Miss::OtherOrigin | Miss::Failed) => self.want_stand_in(),
            Err(_) => {}
        }
        self.libraries.settle(id, outcome);
        self.is_stale = true;
        if self.libraries.pending == 0 || self.libraries.count() <= MOST_MATERIALS_AHEAD {
            self.plan();
        }
    }

    /// Answers [`Request::Image`] or [`Request::SpareImage`].
    pub fn image_opened(&mut self, id: usize, outcome: Result<Opened, Miss>) {
        self.opening -= 1;
        self.release(id);
        match outcome {
            Ok(opened) => {
                match limits::IMAGE_PIXELS.check(opened.header.size.map(u64::from).iter().product())
                {
                    Ok(()) => self.images.found(id, opened),
                    Err(error) => {
                        self.images.records[id].state = State::Missed(Miss::Refused(error))
                    }
                }
            }
            Err(miss) => self.images.records[id].state = State::Missed(miss),
        }
    }

    /// Answers [`Request::Decode`].
    pub fn image_decoded(&mut self, id: usize, decoding: Decoding, outcome: Result<Traits, Miss>) {
        self.decoding -= 1;
        self.release(id);
        match (&mut self.images.records[id].state, outcome) {
            (State::Found(_, done), Ok(traits)) => *done = Some((decoding, traits)),
            (state, Err(miss)) => *state = State::Missed(miss),
            _ => {}
        }
    }

    fn release(&mut self, id: usize) {
        let record = &mut self.images.records[id];
        record.is_busy = false;
        self.awaited -= usize::from(record.usage.is_some());
        self.is_stale = true;
    }

    /// Queues the next round: every image that is not yet opened, or else, with all sizes known,
    /// every one that is not yet decoded.
    fn plan(&mut self) {
        self.is_stale = false;
        self.queue.clear();
        self.images.records.iter_mut().for_each(|record| record.usage = None);
        let is_ahead = !self.is_read && self.libraries.count() <= MOST_MATERIALS_AHEAD;
        let definitions = if is_ahead {
            (0..self.libraries.count()).map(|number| self.libraries.definition(number)).collect()
        } else {
            definitions(&self.libraries, &self.uses, self.is_read)
        };
        for Definition { material, path, .. } in definitions.into_iter().flatten() {
            for map in drawn_maps(material) {
                let id = self
                    .images
                    .add(&map.file, path, || Wanted::texture(&map.file, path, &self.model));
                self.images.records[id].usage.get_or_insert_default().add(material, map);
            }
        }

        let has_libraries = self.is_read && self.libraries.pending == 0;
        if has_libraries && self.has_uvs && self.libraries.count() == 0 && self.uses.len() <= 1 {
            self.improvise();
        }

        self.awaited = 0;
        for (id, record) in
            self.images.records.iter().enumerate().filter(|(_, record)| record.usage.is_some())
        {
            let is_new = !record.is_busy && matches!(record.state, State::Named);
            if is_new {
                self.queue.push_back((id, None));
            }
            self.awaited += usize::from(is_new || record.is_busy);
        }
        if self.awaited == 0
            && has_libraries
            && let Some(id) = self.images.try_spare()
        {
            self.queue.push_back((id, None));
            self.awaited += 1;
        }
        if self.awaited == 0 || self.is_hurried {
            for (id, decoding) in self.images.to_decode(self.gpu_side).into_iter().rev() {
                self.queue.push_front((id, Some(decoding)));
                self.awaited += 1;
            }
        }
    }

    /// Asks for the spare image as the texture of a model that has no library.
    fn improvise(&mut self) {
        let map = Map::new(Slot::Colour, Vec::new(), 0);
        let material = self.improvised.insert(Material { maps: vec![map], ..default_material() });
        let id = self.images.add(b"", b"", || Wanted::library(b"", b""));
        let record = &mut self.images.records[id];
        record.wants_spare = true;
        record.usage.get_or_insert_default().add(material, &material.maps[0]);
    }

    /// Whether the model is read and every file that it needs has come or failed.
    pub fn is_settled(&self) -> bool {
        self.is_read && self.libraries.pending == 0 && self.awaited == 0 && !self.is_stale
    }

    /// The share of the work on images that is done.
    pub fn progress(&self) -> f64 {
        let records = self.images.records.iter().filter(|record| record.usage.is_some());
        let done = |record: &super::images::Record| match record.state {
            State::Named => 0.0,
            State::Found(_, None) => 0.6,
            _ => 1.0,
        };
        let libraries = self.libraries.records.len() - self.libraries.pending;
        (records.clone().map(done).sum::<f64>() + libraries as f64)
            / (records.count() + self.libraries.records.len()).max(1) as f64
    }

    fn definitions(&self) -> Vec<Option<Definition<'_>>> {
        definitions(&self.libraries, &self.uses, self.is_read)
    }

    /// Each material's surface, by the numbers that spans use, with the images that have come. It
    /// is `None` while a library may yet define it.
    pub fn surfaces(&self) -> Vec<Option<Surface>> {
        let with_images = |material: &Material, path: &[u8]| {
            Surface::new(material, &|map| self.images.decoded(self.images.find(&map.file, path)?))
        };
        let has_libraries = self.libraries.pending == 0;
        let surface = |(number, definition): (usize, Option<Definition<'_>>)| match (
            definition,
            &self.improvised,
        ) {
            (Some(Definition { material, path, .. }), _) => {
                has_libraries.then(|| with_images(material, path))
            }
            (None, Some(improvised)) => Some(with_images(improvised, b"")),
            (None, None) => (number == 0 || has_libraries && self.is_read).then(Surface::default),
        };
        self.definitions().into_iter().enumerate().map(surface).collect()
    }
}

/// The definition for each material number. Faces with no material get one only where a whole file
/// has no `usemtl` and its libraries leave no choice.
fn definitions<'a>(
    libraries: &'a Libraries,
    uses: &[MaterialUse],
    is_read: bool,
) -> Vec<Option<Definition<'a>>> {
    let has_no_choice = is_read && uses.is_empty() && libraries.count() == 1;
    let unassigned = libraries.definition(0).filter(|_| has_no_choice);
    std::iter::once(unassigned).chain(uses.iter().map(|used| libraries.find(&used.name))).collect()
}

/// What Blender writes for faces with no material.
fn means_none(name: &[u8]) -> bool {
    matches!(name, b"" | b"(null)" | b"None")
}
