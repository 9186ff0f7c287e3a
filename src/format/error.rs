//! Why a load is refused.

use core::fmt;
use core::ops::Deref;

use crate::prelude::*;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The kind of an [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// Every code, in order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name by which programs know this code.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The code with this name.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|code| code.name() == name)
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

/// A refusal. It is one pointer, so that a `Result` travels in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Refusal>);

/// What an [`Error`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// What kind of refusal this is.
    pub code: Code,
    /// Whole sentences for the user, which say what happened and what to do.
    pub message: String,
}

impl Deref for Error {
    type Target = Refusal;

    fn deref(&self) -> &Refusal {
        &self.0
    }
}

impl Code {
    /// An error of this kind.
    #[cold]
    pub fn because(self, message: &str) -> Error {
        self.because_of(&[message])
    }

    /// Like [`Code::because`], with a message in several parts.
    #[cold]
    pub fn because_of(self, parts: &[&str]) -> Error {
        Error(Box::new(Refusal { code: self, message: parts.concat() }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

/// A value, or the reason for refusing the input.
pub type Result<T> = core::result::Result<T, Error>;
