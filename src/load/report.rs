//! What went wrong with a model's libraries and textures.

use crate::format::error::Error;
use crate::format::warning::{self, Problem, Warnings};
use crate::mesh::Numbering;

/// Why a file did not come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It is in none of the places where it might be.
    Absent,
    /// It is absent, and its name is a URL on another origin.
    OtherOrigin,
    /// Its request failed.
    Failed,
    /// Its server stopped answering.
    TimedOut,
    /// It is there, but cannot be read.
    Unreadable,
    /// It is there, but is no image that can be shown.
    Unsupported,
    /// It is there, but the GPU did not take it.
    NotUploaded,
    /// It is past a limit, which ends the load.
    Refused(Error),
}

/// Missing files, and warnings by the file that they are about.
#[derive(Default)]
pub struct Report {
    /// Files that were named but not found, as the model spells them.
    pub missing: Vec<Vec<u8>>,
    /// Each file's path and warnings. The model's own come first.
    pub warnings: Vec<(Vec<u8>, Warnings)>,
    missing_names: Numbering,
}

impl Report {
    /// Reports that `name`, on `line` of file number `file`, did not come. `absent` is the usual problem.
    pub(super) fn miss(
        &mut self,
        file: usize,
        line: u32,
        name: &[u8],
        miss: &Miss,
        absent: Problem,
    ) -> Result<(), Error> {
        let problem = match miss {
            Miss::Absent if str::from_utf8(name).is_err() => warning::NAME_NOT_UTF8,
            Miss::Absent => absent,
            Miss::OtherOrigin => warning::OTHER_ORIGIN,
            Miss::Failed => warning::FETCH_FAILED,
            Miss::TimedOut => warning::TIMED_OUT,
            Miss::Unreadable => warning::UNREADABLE_FILE,
            Miss::Unsupported => warning::UNSUPPORTED_IMAGE,
            Miss::NotUploaded => warning::UPLOAD_FAILED,
            Miss::Refused(error) => {
                return Err(error
                    .code
                    .because(format!("{}: {error}", String::from_utf8_lossy(name))));
            }
        };
        self.warn(file, problem, line, name);
        if !matches!(miss, Miss::Unreadable | Miss::Unsupported | Miss::NotUploaded)
            && self.missing_names.number(name).1
        {
            self.missing.push(name.to_vec());
        }
        Ok(())
    }

    /// Adds a warning about file number `file`.
    pub fn warn(&mut self, file: usize, problem: Problem, line: u32, name: &[u8]) {
        self.warnings[file].1.add_named(problem, line, name);
    }
}
