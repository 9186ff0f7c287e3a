//! Why a load is refused.

use std::fmt;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The kind of an [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
        pub enum Code {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// The name by which programs know this code.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// The server has no such file.
    NotFound = "not-found",
    /// The request failed or was cut off.
    Network = "network",
    /// There is nothing to draw.
    Empty = "empty",
    /// The file is of another kind.
    NotObj = "not-obj",
    /// The file holds only curves and surfaces.
    FreeForm = "free-form",
    /// The file cannot be read or unpacked.
    Unreadable = "unreadable",
    /// The input is past a limit, or memory ran out.
    TooLarge = "too-large",
    /// The browser has no WebGL 2.
    NoWebgl = "no-webgl",
    /// The load was cancelled.
    Aborted = "aborted",
    /// A fault of the viewer's own.
    Internal = "internal",
}

/// A refusal, with a message that says what happened and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[tsify(rename = "Refusal")]
pub struct Error {
    /// What kind of refusal this is.
    pub code: Code,
    /// Whole sentences for the user.
    pub message: String,
}

impl Code {
    /// An error of this kind.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A value, or the reason for refusing the input.
pub type Result<T> = std::result::Result<T, Error>;
