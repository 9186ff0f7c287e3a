//! Rust values as the flat arrays that `postMessage` carries, with their buffers moved and not copied.

use glam::DVec3;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ImageBitmap};

use crate::format::error::{Code, Error};

/// A message being written or read.
#[derive(Default)]
pub struct Message {
    pub values: Array,
    /// What may be moved to the other side, if the sender has no more use for it.
    pub movable: Array,
    read: u32,
}

impl Message {
    pub fn of(id: u32, body: &impl Wire) -> Self {
        let message = Self::default();
        id.put(&message);
        body.put(&message);
        message
    }

    pub fn open<T: Wire>(values: JsValue) -> (u32, T) {
        let mut message = Self { values: values.unchecked_into(), ..Self::default() };
        (Wire::take(&mut message), Wire::take(&mut message))
    }

    fn next(&mut self) -> JsValue {
        self.read += 1;
        self.values.get(self.read - 1)
    }
}

pub trait Wire: Sized {
    fn put(&self, message: &Message);
    fn take(message: &mut Message) -> Self;
}

/// Sends a type as another that is already on the wire.
macro_rules! wire_as {
    ($($kind:ty: $carrier:ty = |$value:ident| $there:expr, $back:expr;)*) => {$(
        impl Wire for $kind {
            fn put(&self, message: &$crate::web::worker::wire::Message) {
                let $value = self;
                <$carrier>::put(&$there, message);
            }

            fn take(message: &mut $crate::web::worker::wire::Message) -> Self {
                let $value = <$carrier>::take(message);
                $back
            }
        }
    )*};
}

macro_rules! wire_structs {
    ($($kind:ident { $($field:ident),* })*) => {$(
        impl Wire for $kind {
            fn put(&self, message: &$crate::web::worker::wire::Message) {
                $(self.$field.put(message);)*
            }

            fn take(message: &mut $crate::web::worker::wire::Message) -> Self {
                Self { $($field: Wire::take(message)),* }
            }
        }
    )*};
}

macro_rules! wire_enums {
    ($($kind:ident { $($variant:ident $(($($field:ident),*))?),* })*) => {$(
        const _: () = {
            enum Tag { $($variant),* }
            impl Wire for $kind {
                fn put(&self, message: &$crate::web::worker::wire::Message) {
                    match self {$(
                        Self::$variant $(($($field),*))? => {
                            (Tag::$variant as u32).put(message);
                            $($($field.put(message);)*)?
                        }
                    )*}
                }

                fn take(message: &mut $crate::web::worker::wire::Message) -> Self {
                    let tag = u32::take(message);
                    $(if tag == Tag::$variant as u32 {
                        $($(let $field = Wire::take(message);)*)?
                        return Self::$variant $(($($field),*))?;
                    })*
                    unreachable!("both sides are built from this code")
                }
            }
        };
    )*};
}

pub(super) use {wire_as, wire_enums, wire_structs};

impl Wire for JsValue {
    fn put(&self, message: &Message) {
        message.values.push(self);
    }

    fn take(message: &mut Message) -> Self {
        message.next()
    }
}

impl Wire for Uint8Array {
    fn put(&self, message: &Message) {
        message.values.push(self);
        message.movable.push(&self.buffer());
    }

    fn take(message: &mut Message) -> Self {
        message.next().unchecked_into()
    }
}

impl Wire for ImageBitmap {
    fn put(&self, message: &Message) {
        message.values.push(self);
        message.movable.push(self);
    }

    fn take(message: &mut Message) -> Self {
        message.next().unchecked_into()
    }
}

wire_as! {
    f64: JsValue = |value| JsValue::from(*value), value.as_f64().unwrap_or_default();
    f32: f64 = |value| f64::from(*value), value as f32;
    u32: f64 = |value| f64::from(*value), value as u32;
    bool: f64 = |value| f64::from(*value), value != 0.0;
    String: JsValue = |value| JsValue::from(value), value.as_string().unwrap_or_default();
    Vec<u8>: Uint8Array = |value| Uint8Array::from(&value[..]), value.to_vec();
    Blob: JsValue = |value| JsValue::from(value), value.unchecked_into();
    Code: String = |value| value.name().into(), Code::named(&value).unwrap_or(Code::Internal);
    DVec3: [f64; 3] = |value| value.to_array(), value.into();
}

wire_structs! {
    Error { code, message }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    fn put(&self, message: &Message) {
        self.iter().for_each(|item| item.put(message));
    }

    fn take(message: &mut Message) -> Self {
        std::array::from_fn(|_| T::take(message))
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, message: &Message) {
        self.is_some().put(message);
        self.iter().for_each(|item| item.put(message));
    }

    fn take(message: &mut Message) -> Self {
        bool::take(message).then(|| T::take(message))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, message: &Message) {
        (self.len() as u32).put(message);
        self.iter().for_each(|item| item.put(message));
    }

    fn take(message: &mut Message) -> Self {
        (0..u32::take(message)).map(|_| T::take(message)).collect()
    }
}
