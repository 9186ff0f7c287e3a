//! Carries out the requests for libraries and images.

use std::cell::RefCell;
use std::rc::Rc;

use super::finder::Finder;
use crate::format::error::{Code, Error};
use crate::format::image::{Header, Traits};
use crate::format::limits;
use crate::format::mtl::{self, Library};
use crate::format::sniff;
use crate::load::{Decoding, Miss, Request, Wanted};
use crate::render::{Fence, Gl, GpuTexture};
use crate::web::model::ImageFiles;
use crate::web::viewing::stage;
use crate::web::worker::link::{Link, Module};
use crate::web::worker::protocol::{Job, Reply};

pub enum Answer {
    Library(usize, Result<(Vec<u8>, Library), Miss>),
    Image(usize, Result<(Vec<u8>, Header), Miss>),
    Decoded(usize, Decoding, Result<(Traits, Rc<GpuTexture>), Miss>),
}

pub struct Opener {
    pub finder: Finder,
    /// The core worker and the extras worker, each started when first needed.
    links: RefCell<[Option<Rc<Link>>; 2]>,
    pub images: RefCell<ImageFiles>,
}

fn miss(error: Error) -> Miss {
    match error.code {
        Code::TooLarge => Miss::Refused(error),
        Code::Unreadable => Miss::Unreadable,
        Code::Network => Miss::Failed,
        _ => Miss::Unsupported,
    }
}

fn unexpected(reply: Reply) -> Miss {
    if let Reply::Failed(error) = reply { miss(error) } else { Miss::Unsupported }
}

impl Opener {
    pub fn new(finder: Finder) -> Self {
        Self { finder, links: RefCell::default(), images: RefCell::default() }
    }

    pub fn core(&self) -> Rc<Link> {
        self.link(Module::Core)
    }

    fn link(&self, module: Module) -> Rc<Link> {
        let link = &mut self.links.borrow_mut()[module as usize];
        link.take_if(|link| link.is_broken());
        link.get_or_insert_with(|| Rc::new(Link::open(module))).clone()
    }

    pub fn stop_workers(&self) {
        self.links.take();
    }

    pub async fn answer(&self, request: Request, gl: &Gl) -> Answer {
        match request {
            Request::Library(id, wanted) => Answer::Library(id, self.library(&wanted).await),
            Request::Image(id, wanted) => Answer::Image(id, self.image(id, &wanted).await),
            Request::Decode(id, decoding) => {
                Answer::Decoded(id, decoding, self.decode(id, decoding, gl).await)
            }
        }
    }

    async fn library(&self, wanted: &Wanted) -> Result<(Vec<u8>, Library), Miss> {
        let (path, file) = self.finder.open(wanted, limits::LIBRARY_BYTES).await?;
        let (bytes, head) =
            file.contents().await.map_err(miss)?.bytes().unwrapped().await.map_err(miss)?;
        // What rules out an OBJ rules out an MTL too.
        sniff::expect_obj(&head).map_err(|_| Miss::Unreadable)?;
        let mut parser = mtl::Parser::default();
        bytes
            .parse(&mut |slice| parser.feed(slice.length() as usize, |spare| slice.copy_to(spare)))
            .await
            .map_err(miss)?;
        Ok((path, parser.finish().map_err(miss)?))
    }

    async fn image(&self, id: usize, wanted: &Wanted) -> Result<(Vec<u8>, Header), Miss> {
        let (path, file) = self.finder.open(wanted, limits::IMAGE_BYTES).await?;
        let header = match file.image.get() {
            Some(image) => image.header,
            None => match self.core().call(&Job::Probe(file.contents().await.map_err(miss)?)).await
            {
                Reply::Probed(image) => file.image.get_or_init(|| image).header,
                other => return Err(unexpected(other)),
            },
        };
        let mut images = self.images.borrow_mut();
        let length = images.len().max(id + 1);
        images.resize(length, None);
        images[id] = Some((path.clone(), file));
        Ok((path, header))
    }

    async fn decode(
        &self,
        id: usize,
        decoding: Decoding,
        gl: &Gl,
    ) -> Result<(Traits, Rc<GpuTexture>), Miss> {
        let (_, file) = self.images.borrow()[id].clone().ok_or(Miss::Absent)?;
        if let Some((done, traits, texture)) = &*file.texture.borrow()
            && let Some(texture) = texture.upgrade().filter(|_| *done == decoding)
        {
            return Ok((*traits, texture));
        }
        let encoded = file.image.get().ok_or(Miss::Absent)?;
        let module = Module::for_image(encoded);
        let (image, traits) =
            match self.link(module).call(&Job::Decode(encoded.clone(), decoding)).await {
                Reply::Decoded(image, traits) => (image, traits),
                other => return Err(unexpected(other)),
            };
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
        Ok((traits, texture))
    }
}
