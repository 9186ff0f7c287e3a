//! The GLB container and its accessors, after the glTF 2.0 specification.

use bytemuck::Pod;

use serde_json::{Map, Value, json};

use super::error::{Code, Result};

/// A type that an accessor's numbers can have.
pub trait Component: Pod {
    /// Its `componentType`.
    const TYPE: u32;
}

impl Component for u16 {
    const TYPE: u32 = 5123;
}

impl Component for u32 {
    const TYPE: u32 = 5125;
}

impl Component for f32 {
    const TYPE: u32 = 5126;
}

const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// A glTF document with one binary buffer.
#[derive(Default)]
pub struct Glb {
    root: Map<String, Value>,
    binary: Vec<u8>,
}

impl Glb {
    /// Adds to one of the document's lists, and gives the index there.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let Value::Array(items) = self.root.entry(list).or_insert(json!([])) else {
            unreachable!("only lists are added")
        };
        items.push(item);
        items.len() - 1
    }

    /// Declares an extension that is in use.
    pub fn uses(&mut self, extension: &str) {
        if !self
            .root
            .get("extensionsUsed")
            .and_then(Value::as_array)
            .is_some_and(|used| used.contains(&extension.into()))
        {
            self.push("extensionsUsed", extension.into());
        }
    }

    /// Stores bytes, and gives their buffer view.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Stores a vertex attribute, or indices where `N` is 1. `extra` holds further fields of the accessor.
    pub fn accessor<T: Component, const N: usize>(
        &mut self,
        values: &[[T; N]],
        mut extra: Value,
    ) -> usize {
        let target = if N == 1 { INDEX_BUFFER } else { VERTEX_BUFFER };
        extra["bufferView"] =
            self.view(bytemuck::cast_slice(values.as_flattened()), Some(target)).into();
        extra["componentType"] = T::TYPE.into();
        extra["count"] = values.len().into();
        extra["type"] = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1].into();
        self.push("accessors", extra)
    }

    /// The file, in two parts to be joined.
    pub fn finish(mut self) -> Result<[Vec<u8>; 2]> {
        if self.binary.is_empty() {
            return Err(Code::Empty.because("There is nothing to export."));
        }
        self.push("buffers", json!({ "byteLength": self.binary.len() }));
        self.root.insert("asset".into(), json!({ "version": "2.0", "generator": "objview" }));
        self.root.insert("scene".into(), 0.into());
        let mut text = Value::Object(self.root).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |length: usize| (length as u32).to_le_bytes();
        let total = 28 + text.len() + self.binary.len();
        let head = [
            b"glTF",
            &word(2)[..],
            &word(total),
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
        ];
        Ok([head.concat(), self.binary])
    }
}
