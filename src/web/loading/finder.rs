//! Finds a named file among those supplied or, for a model that came by URL, on its server.

use std::cell::RefCell;
use std::rc::Rc;

use super::remote::{Kind, Remote};
use crate::load::{Assets, Miss, Wanted};
use crate::web::model::{File, Files};

pub struct Finder {
    /// The files that were supplied or have been downloaded.
    pub files: RefCell<Files>,
    pub remote: Option<Remote>,
    /// The supplied files that have been found.
    pub taken: RefCell<Vec<Rc<File>>>,
}

pub struct Found {
    pub path: Vec<u8>,
    pub file: Rc<File>,
    /// Whether it has another name than the one that was asked for.
    pub is_guess: bool,
}

impl Finder {
    pub fn new(files: Files, remote: Option<Remote>) -> Self {
        Self { files: RefCell::new(files), remote, taken: RefCell::default() }
    }

    pub async fn open(
        &self,
        wanted: &Wanted,
        kind: Kind,
        assets: &RefCell<Assets>,
    ) -> Result<Found, Miss> {
        if let Some(remote) = &self.remote {
            let (path, blob) = remote.open(wanted, kind).await?;
            let file = File::new(blob, None);
            self.files.borrow_mut().add(&path, file.clone());
            return Ok(Found { path, file, is_guess: false });
        }
        let (files, claims) = (self.files.borrow(), &assets.borrow().claims);
        match files.find(wanted, claims) {
            None if kind == Kind::Image => self.take(files.find_converted(wanted, claims), true),
            found => self.take(found, false),
        }
    }

    /// The one supplied image that nothing names.
    pub fn spare_image(&self, assets: &Assets) -> Result<Found, Miss> {
        self.take(
            self.files.borrow().find_spare(&assets.claims).filter(|_| self.remote.is_none()),
            true,
        )
    }

    fn take(&self, found: Option<(&[u8], &Rc<File>)>, is_guess: bool) -> Result<Found, Miss> {
        let (path, file) = found.ok_or(Miss::Absent)?;
        self.taken.borrow_mut().push(file.clone());
        Ok(Found { path: path.to_vec(), file: file.clone(), is_guess })
    }
}
