//! Rust values as the flat arrays that `postMessage` carries.

use glam::DVec3;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ImageBitmap};

use crate::format::error::{Code, Error};
use crate::prelude::*;
use crate::render::store::{from_bytes, to_bytes};

/// Values that are taken out in the order in which they were put in.
pub struct Message(pub Array);

impl Message {
    /// A message that starts with its kind: a `Job` or a `Reply`.
    pub fn of(kind: impl Wire) -> Self {
        Self(Array::new()).with(&kind)
    }

    pub fn with(self, value: &impl Wire) -> Self {
        value.put(&self);
        self
    }

    pub fn has_more(&self) -> bool {
        self.0.length() > 0
    }

    pub fn take<T: Wire>(&self) -> T {
        T::take(self)
    }
}

pub trait Wire: Sized {
    fn put(&self, message: &Message);
    fn take(message: &Message) -> Self;
}

/// Sends a type as another that is already on the wire.
macro_rules! wire_as {
    ($($kind:ty: $carrier:ty = |$value:ident| $there:expr, $back:expr;)*) => {$(
        impl Wire for $kind {
            fn put(&self, message: &Message) {
                let $value = self;
                <$carrier>::put(&$there, message);
            }

            fn take(message: &Message) -> Self {
                let $value: $carrier = message.take();
                $back
            }
        }
    )*};
}

macro_rules! wire_structs {
    ($($kind:ident { $($field:ident),* })*) => {$(
        impl Wire for $kind {
            fn put(&self, message: &Message) {
                $(self.$field.put(message);)*
            }

            fn take(message: &Message) -> Self {
                Self { $($field: message.take()),* }
            }
        }
    )*};
}

/// For enums with no fields.
macro_rules! wire_enums {
    ($($kind:ident { $first:ident $(, $variant:ident)* })*) => {$(
        wire_as! {
            $kind: u32 = |value| *value as u32 - Self::$first as u32,
                [Self::$first, $(Self::$variant),*][value as usize];
        }
    )*};
}

pub(super) use {wire_as, wire_enums, wire_structs};

impl Wire for JsValue {
    fn put(&self, message: &Message) {
        message.0.push(self);
    }

    fn take(message: &Message) -> Self {
        message.0.shift()
    }
}

wire_as! {
    Array: JsValue = |value| value, value.unchecked_into();
    Blob: JsValue = |value| value, value.unchecked_into();
    ImageBitmap: JsValue = |value| value, value.unchecked_into();
    Uint8Array: JsValue = |value| value, value.unchecked_into();
    f64: JsValue = |value| JsValue::from(*value), value.unchecked_into_f64();
    f32: f64 = |value| f64::from(*value), value as f32;
    u32: f64 = |value| f64::from(*value), value as u32;
    bool: u32 = |value| u32::from(*value), value != 0;
    String: JsValue = |value| JsValue::from(value), value.as_string().unwrap_or_default();
    Vec<u8>: Uint8Array = |value| to_bytes(value), from_bytes(&value);
    DVec3: [f64; 3] = |value| value.to_array(), value.into();
}

impl Wire for Error {
    fn put(&self, message: &Message) {
        (self.code as u32).put(message);
        self.message.put(message);
    }

    fn take(message: &Message) -> Self {
        Code::ALL[message.take::<u32>() as usize].because(&message.take::<String>())
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, message: &Message) {
        self.iter().for_each(|item| item.put(message));
    }

    fn take(message: &Message) -> Self {
        let mut items = [T::default(); N];
        items.iter_mut().for_each(|item| *item = message.take());
        items
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, message: &Message) {
        self.is_some().put(message);
        self.iter().for_each(|item| item.put(message));
    }

    fn take(message: &Message) -> Self {
        message.take::<bool>().then(|| message.take())
    }
}
