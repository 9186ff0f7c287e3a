//! Carries out the requests for libraries and images.

use alloc::rc::Rc;
use core::cell::RefCell;

use web_sys::ImageBitmap;

use super::finder::Finder;
use crate::format::error::{Code, Error};
use crate::format::image::{Header, Traits};
use crate::format::limits;
use crate::format::mtl::Library;
use crate::format::sniff;
use crate::load::{Assets, Decoding, Miss, Request, Wanted};
use crate::prelude::*;
use crate::render::{Fence, Gl, GpuTexture};
use crate::web::model::ImageFiles;
use crate::web::viewing::stage;
use crate::web::worker::link::{Link, Module};
use crate::web::worker::protocol::{Encoded, Job};
use crate::web::worker::wire::Message;

pub struct Opener {
    pub finder: Rc<Finder>,
    pub assets: RefCell<Assets>,
    pub gl: Gl,
    /// The core worker and the extras worker, each started when first needed.
    links: RefCell<[Option<Link>; 2]>,
    pub images: RefCell<ImageFiles>,
    /// By image id.
    pub textures: RefCell<Vec<Option<Rc<GpuTexture>>>>,
}

fn miss(error: Error) -> Miss {
    match error.code {
        Code::TooLarge => Miss::Refused(error),
        Code::Unreadable => Miss::Unreadable,
        Code::Network => Miss::Failed,
        _ => Miss::Unsupported,
    }
}

/// Puts `item` at `index`, however short the list is.
fn put<T>(list: &RefCell<Vec<Option<T>>>, index: usize, item: T) {
    let mut list = list.borrow_mut();
    while list.len() <= index {
        list.push(None);
    }
    list[index] = Some(item);
}

impl Opener {
    /// For the model at `path`. `core` is a worker that is running already.
    pub fn new(path: &[u8], finder: Rc<Finder>, core: Option<Link>) -> Result<Rc<Self>, Error> {
        Ok(Rc::new(Self {
            finder,
            gl: stage::gl()?,
            assets: RefCell::new(Assets::new(path, stage::longest_side())),
            links: RefCell::new([core, None]),
            images: RefCell::default(),
            textures: RefCell::default(),
        }))
    }

    fn call(
        &self,
        module: Module,
        job: Message,
    ) -> impl Future<Output = Result<Message, Error>> + use<> {
        let link = &mut self.links.borrow_mut()[module as usize];
        link.take_if(|link| link.is_broken());
        link.get_or_insert_with(|| Link::open(module)).call(job)
    }

    pub fn stop_workers(&self) {
        self.links.take();
    }

    pub async fn answer(&self, request: &Request) {
        match *request {
            Request::Library(id, ref wanted) => {
                let outcome = self.library(wanted).await;
                self.assets.borrow_mut().library_opened(id, outcome);
            }
            Request::Image(id, ref wanted) => {
                let outcome = self.image(id, wanted).await;
                self.assets.borrow_mut().image_opened(id, outcome);
            }
            Request::Decode(id, decoding) => {
                let outcome = self.decode(id, decoding).await;
                self.assets.borrow_mut().image_decoded(id, decoding, outcome);
            }
        }
    }

    async fn library(&self, wanted: &Wanted) -> Result<(Vec<u8>, Library), Miss> {
        let (path, file) = self.finder.open(wanted, &limits::LIBRARY_BYTES).await?;
        let (bytes, head) =
            file.contents().await.map_err(miss)?.bytes().unwrapped().await.map_err(miss)?;
        // What rules out an OBJ rules out an MTL too.
        sniff::expect_obj(&head).map_err(|_| Miss::Unreadable)?;
        Ok((path, bytes.parse_mtl().await.map_err(miss)?))
    }

    async fn image(&self, id: usize, wanted: &Wanted) -> Result<(Vec<u8>, Header), Miss> {
        let (path, file) = self.finder.open(wanted, &limits::IMAGE_BYTES).await?;
        let mut module = Module::Core;
        loop {
            if let Some(&Encoded { header, .. }) = file.image.get() {
                put(&self.images, id, (path.clone(), file));
                return Ok((path, header));
            }
            let job = Message::of(Job::Probe).with(&file.contents().await.map_err(miss)?);
            let reply = self.call(module, job).await.map_err(miss)?;
            if reply.has_more() {
                _ = file.image.set(reply.take());
            }
            module = Module::Extras;
        }
    }

    async fn decode(&self, id: usize, decoding: Decoding) -> Result<Traits, Miss> {
        let (gl, file) =
            (&self.gl, self.images.borrow()[id].as_ref().ok_or(Miss::Absent)?.1.clone());
        if let Some((done, traits, texture)) = &*file.texture.borrow()
            && let Some(texture) = texture.upgrade().filter(|_| *done == decoding)
        {
            put(&self.textures, id, texture);
            return Ok(*traits);
        }
        let encoded = file.image.get().ok_or(Miss::Absent)?;
        let job = Message::of(Job::Decode).with(encoded).with(&decoding);
        let reply = self.call(Module::for_image(encoded), job).await.map_err(miss)?;
        let (image, traits): (ImageBitmap, Traits) = (reply.take(), reply.take());
        let texture =
            Rc::new(GpuTexture::for_image(gl, decoding.size, decoding.usage.storage(traits)));
        let (mut top, mut earlier) = (0, None);
        while let Some(next) = texture.upload_from(gl, &image, top) {
            top = next;
            // With more than two slices on their way, the next upload would make the page wait.
            if let Some(fence) = earlier.replace(Fence::place(gl)) {
                stage::wait_for(&fence).await;
            }
        }
        image.close();
        file.texture.replace(Some((decoding, traits, Rc::downgrade(&texture))));
        put(&self.textures, id, texture);
        Ok(traits)
    }
}
