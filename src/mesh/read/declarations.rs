//! Follows the statements that name things or set state, from the top of the file to the bottom.

use super::exchange::State;
use crate::format::error::{Code, Error, Result};
use crate::format::limits;
use crate::format::mtl::Embedded;
use crate::format::obj::{Setting, Smoothing};
use crate::format::warning::{self, Warnings};
use crate::mesh::names::Names;
use crate::mesh::{MaterialUse, Numbering, Update};

#[derive(Default)]
pub struct Declarations {
    pub names: Names,
    pub embedded: Embedded,
    libraries: Numbering,
    smoothing: Smoothing,
    /// Whether a `newmtl` has come, and no `endmtl` since.
    is_in_material: bool,
}

impl Declarations {
    /// Gives the state of the section that a setting starts, if it does.
    pub fn follow(
        &mut self,
        setting: Setting,
        line: u32,
        updates: &mut Vec<Update>,
        warnings: &mut Warnings,
    ) -> Result<Option<State>> {
        match setting {
            Setting::Object(name) => self.names.set_object(name),
            Setting::Group(name) => self.names.set_group(name),
            Setting::Material(name) => self.names.set_material(MaterialUse { name, line }),
            Setting::Smoothing(smoothing) => self.smoothing = smoothing,
            Setting::Libraries(names) => updates.extend(self.name_libraries(names, line)?),
            Setting::Other { keyword, rest }
                if self.is_in_material || keyword.eq_ignore_ascii_case(b"newmtl") =>
            {
                self.is_in_material = !keyword.eq_ignore_ascii_case(b"endmtl");
                let Embedded { text, lines } = &mut self.embedded;
                text.extend([&keyword[..], b" ", &rest, b"\n"].concat());
                lines.push(line);
                limits::LIBRARY_BYTES.check(text.len() as u64)?;
            }
            Setting::Other { keyword, .. } => {
                warnings.add_named(warning::UNKNOWN_STATEMENT, line, &keyword)
            }
            Setting::Section => return self.state(updates).map(Some),
        }
        Ok(None)
    }

    /// Gives an update, unless the same names have been met before.
    pub fn name_libraries(&mut self, names: Vec<u8>, line: u32) -> Result<Option<Update>> {
        let is_new = self.libraries.number(&names).1;
        limits::LIBRARIES.check(self.libraries.count())?;
        Ok(is_new.then_some(Update::Libraries(names, line)))
    }

    pub fn names_libraries(&self) -> bool {
        self.libraries.count() > 0
    }

    /// For an element that comes now.
    pub fn state(&mut self, updates: &mut Vec<Update>) -> Result<State> {
        let (part, material) = self.names.current(|used| updates.push(Update::Material(used)));
        limits::PARTS.check(self.names.parts.len() as u64)?;
        limits::MATERIALS.check(self.names.material_numbers.count())?;
        Ok(State { part, material, smoothing: self.smoothing })
    }

    /// Why a file has no vertices.
    pub fn explain_no_vertices(&self, warnings: &Warnings) -> Error {
        if self.is_in_material {
            Code::NotObj.because(
                "This is a material library, not an OBJ model. Open it together with its OBJ file.",
            )
        } else if warnings.has(warning::UNKNOWN_STATEMENT) {
            Code::NotObj.because("This is not an OBJ model: it has no vertices, and other text.")
        } else {
            Code::Empty.because("The file is empty: it has no vertices. Export the model again.")
        }
    }
}
