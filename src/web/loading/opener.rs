//! Carries out the requests for libraries and images.

use std::cell::RefCell;
use std::rc::Rc;

use super::finder::{Finder, Found};
use super::remote::Kind;
use super::texture;
use crate::format::error::{Code, Error};
use crate::format::image::Traits;
use crate::format::mtl::Library;
use crate::format::sniff;
use crate::load::{Assets, Decoding, Miss, Opened, Request, Wanted};
use crate::web::io::parse;
use crate::web::js::time::Slicer;
use crate::web::model::{ImageFiles, Model, Textures};
use crate::web::protocol::core::CoreJob;
use crate::web::render::{Gl, context};
use crate::web::session::{Session, Weight};

pub struct Opener {
    pub finder: Finder,
    pub assets: RefCell<Assets>,
    pub gl: Gl,
    pub images: RefCell<ImageFiles>,
    pub textures: RefCell<Textures>,
}

fn miss(error: Error) -> Miss {
    match error.code {
        // A fault of ours is not to be blamed on the file.
        Code::TooLarge | Code::Internal => Miss::Refused(error),
        Code::Unreadable => Miss::Unreadable,
        Code::Network => Miss::Failed,
        _ => Miss::Unsupported,
    }
}

/// Puts `item` at `index`, however short the list is.
fn put<T>(list: &RefCell<Vec<Option<T>>>, index: usize, item: T) {
    let mut list = list.borrow_mut();
    if list.len() <= index {
        list.resize_with(index + 1, || None);
    }
    list[index] = Some(item);
}

impl Opener {
    /// For the model at `path`.
    pub fn new(path: &[u8], finder: Finder) -> Result<Self, Error> {
        let (gl, (images, textures)) = (context::gl()?, Default::default());
        let assets = RefCell::new(Assets::new(path, context::longest_side()));
        Ok(Self { finder, assets, gl, images, textures })
    }

    /// Hears what only the end of a model's file tells.
    pub fn finish_reading(&self, Model { data, sources, .. }: &Model) -> Result<(), Error> {
        let mut assets = self.assets.borrow_mut();
        assets.has_uvs = data.pieces.iter().any(|piece| piece.uvs.bytes.length() > 0);
        assets.embed(&sources.embedded)?;
        assets.finish_reading();
        Ok(())
    }

    pub async fn answer(&self, request: Request) {
        match request {
            Request::Library(id, wanted) => {
                let outcome = self.library(&wanted).await;
                self.assets.borrow_mut().library_opened(id, outcome);
            }
            Request::Image(id, wanted) => {
                let outcome = self
                    .image(id, self.finder.open(&wanted, Kind::Image, &self.assets).await)
                    .await;
                self.assets.borrow_mut().image_opened(id, outcome);
            }
            Request::SpareImage(id) => {
                let found = self.finder.spare_image(&self.assets.borrow());
                let outcome = self.image(id, found).await;
                self.assets.borrow_mut().image_opened(id, outcome);
            }
            Request::Decode(id, decoding) => {
                let outcome = self.decode(id, decoding).await;
                self.assets.borrow_mut().image_decoded(id, decoding, outcome);
            }
        }
    }

    async fn library(&self, wanted: &Wanted) -> Result<(Vec<u8>, Library), Miss> {
        let Found { path, file, .. } =
            self.finder.open(wanted, Kind::Library, &self.assets).await?;
        let (bytes, head) =
            file.contents().await.map_err(miss)?.bytes().unwrapped().await.map_err(miss)?;
        // What rules out an OBJ rules out an MTL too.
        sniff::expect_obj(&head).map_err(|_| Miss::Unreadable)?;
        let mut slicer = Slicer::new();
        Ok((path, parse::mtl(bytes, async || slicer.breathe().await).await.map_err(miss)?))
    }

    async fn image(&self, id: usize, found: Result<Found, Miss>) -> Result<Opened, Miss> {
        let Found { path, file, is_guess } = found?;
        let header = match file.image.get() {
            Some(encoded) => encoded.header,
            None => {
                let contents = file.contents().await.map_err(miss)?;
                let encoded = Session::open(Weight::Light)
                    .call(|to| CoreJob::Probe(contents, to))
                    .await
                    .map_err(miss)?;
                file.image.get_or_init(|| encoded).header
            }
        };
        put(&self.images, id, (path.clone(), file));
        Ok(Opened { path, header, is_guess })
    }

    async fn decode(&self, id: usize, decoding: Decoding) -> Result<Traits, Miss> {
        let file = self.images.borrow()[id].as_ref().ok_or(Miss::Absent)?.1.clone();
        if let Some((done, traits, texture)) = &*file.texture.borrow()
            && let Some(texture) = texture.upgrade().filter(|_| *done == decoding)
        {
            put(&self.textures, id, texture);
            return Ok(*traits);
        }
        let made = texture::make(&self.gl, file.image.get().ok_or(Miss::Absent)?, decoding).await;
        let (texture, traits) = made.map_err(miss)?.ok_or(Miss::NotUploaded)?;
        let texture = Rc::new(texture);
        file.texture.replace(Some((decoding, traits, Rc::downgrade(&texture))));
        put(&self.textures, id, texture);
        Ok(traits)
    }
}
