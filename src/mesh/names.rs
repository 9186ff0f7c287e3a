//! Numbers the parts and materials, as the first element of each comes.

use rustc_hash::FxHashMap;

/// An object or group that has elements.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The name on the `o` line, if any.
    pub object: String,
    /// The names on the `g` line, if any.
    pub group: String,
    /// Corners less two, summed over its faces.
    pub triangles: u32,
    /// False if every one of its elements had to be left out.
    pub holds_something: bool,
}

impl Part {
    /// The most telling of its names.
    pub fn name(&self) -> &str {
        match (&*self.object, &*self.group) {
            ("", "") => "default",
            (object, "" | "default") if !object.is_empty() => object,
            (_, group) => group,
        }
    }
}

/// A material that some element uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialUse {
    /// Its name, byte for byte.
    pub name: Vec<u8>,
    /// The first `usemtl` line that gave it to an element.
    pub line: u32,
}

/// Numbers names from 0 in the order in which they first come.
#[derive(Clone, Default)]
pub struct Numbering(FxHashMap<Vec<u8>, u32>);

impl Numbering {
    /// The number for `name`, and whether it is new.
    pub fn number(&mut self, name: &[u8]) -> (u32, bool) {
        if let Some(number) = self.find(name) {
            return (number, false);
        }
        let number = self.0.len() as u32;
        self.0.insert(name.to_vec(), number);
        (number, true)
    }

    /// The number that `name` has been given, if any.
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        self.0.get(name).copied()
    }

    /// How many names there are.
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }
}

/// Names are cut to this, since each part keeps a copy of its object's.
const MOST_NAME_BYTES: usize = 256;

/// The names in force, and the numbers given so far.
#[derive(Default)]
pub struct Names {
    object: Vec<u8>,
    group: Vec<u8>,
    /// A `usemtl` that no element has used yet.
    unused_material: Option<MaterialUse>,
    part: Option<u32>,
    material: u32,
    part_numbers: Numbering,
    pub material_numbers: Numbering,
    pub parts: Vec<Part>,
}

impl Names {
    pub fn set_object(&mut self, mut name: Vec<u8>) {
        name.truncate(MOST_NAME_BYTES);
        self.object = name;
        self.set_group(Vec::new());
    }

    pub fn set_group(&mut self, name: Vec<u8>) {
        (self.group, self.part) = (name, None);
    }

    pub fn set_material(&mut self, material: MaterialUse) {
        self.unused_material = Some(material);
    }

    /// The part and material of the next element. `announce` hears of each new material.
    pub fn current(&mut self, announce: impl FnOnce(MaterialUse)) -> (u32, u32) {
        if self.unused_material.is_some()
            && let Some(material) = self.number_material()
        {
            announce(material);
        }
        (self.part.unwrap_or_else(|| self.number_part()), self.material)
    }

    #[cold]
    fn number_material(&mut self) -> Option<MaterialUse> {
        let material = self.unused_material.take()?;
        let (number, is_new) = self.material_numbers.number(&material.name);
        self.material = number + 1;
        is_new.then_some(material)
    }

    #[cold]
    fn number_part(&mut self) -> u32 {
        let (number, is_new) =
            self.part_numbers.number(&[&self.object[..], &self.group].join(&b'\n'));
        if is_new {
            let [object, group] =
                [&self.object, &self.group].map(|name| String::from_utf8_lossy(name).into_owned());
            self.parts.push(Part { object, group, ..Part::default() });
        }
        *self.part.insert(number)
    }
}
