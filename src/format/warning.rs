//! What was repaired or left out, in words that an artist can act on.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A kind of repair. `{}` in its text stands for the names concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The name by which programs know it.
    pub code: &'static str,
    text: &'static str,
}

macro_rules! problems {
    ($($name:ident = $code:literal: $text:literal,)*) => {
        $(#[doc = $text] pub const $name: Problem = Problem { code: $code, text: $text };)*
        const ALL: &[Problem] = &[$($name),*];
    };
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.code.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Problem {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        ALL.iter()
            .copied()
            .find(|problem| problem.code == code)
            .ok_or_else(|| de::Error::custom(code))
    }
}

problems! {
    BAD_NUMBER = "bad-number":
        "Some values are missing or are not numbers, and were left out. Correct them, or export the file again.",
    DECIMAL_COMMA = "decimal-comma":
        "Numbers have decimal commas, which were read as points. Other programs may not open this file.",
    BAD_ELEMENT = "bad-element":
        "Some faces or lines have too few corners or cannot be read, and were left out. If that is the last line, the file is cut short.",
    BAD_VERTEX = "bad-vertex":
        "Some faces, lines or points use a vertex that is missing or broken, and were left out.",
    COUNTS_FROM_ZERO = "counts-from-zero":
        "The file uses vertex 0, but OBJ counts from 1. If the file counts from 0, every face joins the wrong vertices: add 1 to each index.",
    BAD_ATTRIBUTE = "bad-attribute":
        "Some faces use a UV or normal that is missing, broken or far too late in the file, and are drawn without it.",
    TANGLED_FACE = "tangled-face":
        "Some faces cross themselves and may look torn. Split them into faces that do not.",
    FAR_OFF = "far-off":
        "Something lies far off from the bulk of the model, and is out of view. It may be a stray vertex, or a part in other coordinates.",
    FREE_FORM = "free-form":
        "Curves and surfaces were skipped. Convert them to a mesh before you export.",
    UNKNOWN_STATEMENT = "unknown-statement":
        "Some lines were not understood and were skipped. They start with {}.",
    MISSING_LIBRARY = "missing-library":
        "Material library not found: {}. Supply it together with the model.",
    RENAMED_LIBRARY = "renamed-library":
        "The model names no material library that was found, so {} was used.",
    UNDEFINED_MATERIAL = "undefined-material":
        "No library defines the material {}.",
    UNASSIGNED_MATERIAL = "unassigned-material":
        "No face names a material, so the library's only one, {}, was used.",
    INVISIBLE = "invisible":
        "Every material is fully transparent, so the model is drawn opaque. Check the opacity in your program.",
    MISSING_TEXTURE = "missing-texture":
        "Texture not found: {}. Supply it together with the material library.",
    GUESSED_TEXTURE = "guessed-texture":
        "The model does not name {} by that path, but no other image fits, so it was used as a texture.",
    NAME_NOT_UTF8 = "name-not-utf8":
        "Not found, and the name is not UTF-8: {}. Save the file that names it as UTF-8, or use plain letters in the name.",
    OTHER_ORIGIN = "other-origin":
        "Not fetched, because it is on another site than the model: {}. Put a copy beside the file that names it.",
    TIMED_OUT = "timed-out":
        "The server did not answer in time for {}. Load the model again.",
    FETCH_FAILED = "fetch-failed":
        "The request for {} failed or was refused. The file may be missing or private, or the cause may be the connection or CORS.",
    UNREADABLE_FILE = "unreadable-file":
        "Cannot read {}. It may be damaged, have a password, or be another kind of file.",
    UNSUPPORTED_IMAGE = "unsupported-image":
        "The image {} is damaged or in a format that cannot be shown. Put a PNG or JPEG in its place, under the same name.",
    UPLOAD_FAILED = "upload-failed":
        "The graphics card did not take the image {}, so the model is drawn without it.",
    TEXTURE_SCALED = "texture-scaled":
        "Scaled down to fit the graphics card and its memory: {}.",
    NO_UVS = "no-uvs":
        "Some faces with the material {} have no UVs, so they show none of its textures. Unwrap them, and export with UVs.",
    SEVERAL_MODELS = "several-models":
        "There are several models among the files. {} was opened.",
}

/// How many names one message lists, and how long each may be.
const MOST_NAMES: usize = 8;
const MOST_NAME_BYTES: usize = 200;

/// Every occurrence of one problem in one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// What happened.
    pub problem: Problem,
    /// The first line on which it happened, from 1, or 0 where no line is to blame.
    pub line: u32,
    /// How often it happened.
    pub count: u32,
    names: Vec<String>,
}

impl Warning {
    /// Whole sentences for the user.
    pub fn message(&self) -> String {
        let mut names = self.names[..self.names.len().min(MOST_NAMES)].join(", ");
        if self.names.len() > MOST_NAMES {
            names += " and more";
        }
        self.problem.text.replace("{}", &names)
    }
}

/// The warnings about one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Counts one occurrence of a problem.
    #[cold]
    pub fn add(&mut self, problem: Problem, line: u32) -> &mut Warning {
        let known = self.0.iter().position(|warning| warning.problem.code == problem.code);
        let index = known.unwrap_or_else(|| {
            self.0.push(Warning { problem, line, count: 0, names: Vec::new() });
            self.0.len() - 1
        });
        let warning = &mut self.0[index];
        warning.line = warning.line.min(line);
        warning.count = warning.count.saturating_add(1);
        warning
    }

    /// Counts one occurrence of a problem that concerns something with a name.
    #[cold]
    pub fn add_named(&mut self, problem: Problem, line: u32, name: &[u8]) {
        let names = &mut self.add(problem, line).names;
        if names.len() <= MOST_NAMES {
            let name = String::from_utf8_lossy(&name[..name.len().min(MOST_NAME_BYTES)]);
            let quoted = format!("“{name}”");
            if !names.contains(&quoted) {
                names.push(quoted);
            }
        }
    }

    /// Adds those of a chunk that has `lines_before` it. They name nothing.
    pub(crate) fn merge(&mut self, chunk: Self, lines_before: u32) {
        for Warning { problem, line, count, .. } in chunk.0 {
            let warning = self.add(problem, line.wrapping_add(lines_before));
            warning.count = warning.count.saturating_add(count - 1);
        }
    }

    /// Puts them in the order of their lines, whichever was met first.
    pub(crate) fn sort(&mut self) {
        self.0.sort_unstable_by_key(|warning| (warning.line, warning.problem.code));
    }

    /// Whether a problem has been met.
    pub(crate) fn has(&self, problem: Problem) -> bool {
        self.0.iter().any(|warning| warning.problem == problem)
    }

    /// The warnings, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Warning> {
        self.0.iter()
    }
}
