//! Finds a named file among those supplied or, for a model that came by URL, on its server.

use std::cell::RefCell;
use std::rc::Rc;

use super::remote::Remote;
use crate::format::limits::Limit;
use crate::load::{Miss, Wanted};
use crate::web::model::{File, Files};

pub struct Finder {
    /// The files that were supplied or have been downloaded.
    pub files: RefCell<Files>,
    pub remote: Option<Remote>,
}

impl Finder {
    pub fn new(files: Files, remote: Option<Remote>) -> Self {
        Self { files: RefCell::new(files), remote }
    }

    /// The file and the path at which it was found. A download past `limit` is refused.
    pub async fn open(&self, wanted: &Wanted, limit: &Limit) -> Result<(Vec<u8>, Rc<File>), Miss> {
        if let Some(remote) = &self.remote {
            let (path, blob) = remote.open(wanted, limit).await?;
            let file = File::new(blob, None);
            self.files.borrow_mut().add(&path, file.clone());
            return Ok((path, file));
        }
        let files = self.files.borrow();
        let (path, file) = files.find(wanted).ok_or(Miss::Absent)?;
        file.is_opened.set(true);
        Ok((path.to_vec(), file.clone()))
    }
}
