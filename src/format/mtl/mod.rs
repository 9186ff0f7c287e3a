//! The MTL parser. It records what a library says; `scene::surface` decides what that means.

mod map;

use super::error::Result;
use super::limits;
use super::text::{Cursor, Lines, lowercase, without_comment};
use super::warning::{self, Warnings};
pub use map::{Channel, Map, Slot};

/// Red, green and blue as written.
pub type Colour = [f32; 3];

/// One `newmtl` block. A field is `None` where its statement is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    /// The name, byte for byte.
    pub name: Vec<u8>,
    /// Whether the library's header names Blender, which has conventions of its own.
    pub from_blender: bool,
    /// Whether it names the Visualization Toolkit, as files from ParaView and 3D Slicer do.
    pub from_vtk: bool,
    /// Whether it stands in the OBJ file itself, as EasyEDA writes it.
    pub is_embedded: bool,
    /// `Ka`
    pub ambient: Option<Colour>,
    /// `Kd`
    pub diffuse: Option<Colour>,
    /// `Ks`
    pub specular: Option<Colour>,
    /// `Ke`
    pub emissive: Option<Colour>,
    /// `Tf` or `Kt`
    pub transmission: Option<Colour>,
    /// `Ns`
    pub shininess: Option<f32>,
    /// `Ni`
    pub refraction: Option<f32>,
    /// `d`
    pub dissolve: Option<f32>,
    /// `Tr`
    pub transparency: Option<f32>,
    /// `illum`
    pub illumination: Option<f32>,
    /// `Pr`
    pub roughness: Option<f32>,
    /// `Pm`
    pub metallic: Option<f32>,
    /// `Ps`
    pub sheen: Option<f32>,
    /// `Pc`
    pub clearcoat: Option<f32>,
    /// `Pcr`
    pub clearcoat_roughness: Option<f32>,
    /// The texture statements, at most one for each slot.
    pub maps: Vec<Map>,
}

impl Material {
    /// The texture in `slot`.
    pub fn map(&self, slot: Slot) -> Option<&Map> {
        self.maps.iter().find(|map| map.slot == slot)
    }
}

/// What one MTL file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    /// The materials in file order. Names may repeat.
    pub materials: Vec<Material>,
    /// What was repaired or skipped.
    pub warnings: Warnings,
}

/// `name` without a comment that lacks the space after its `#`, for a second try at matching it.
pub fn bare_name(name: &[u8]) -> &[u8] {
    without_comment(name, |_, after| !after.first().is_some_and(u8::is_ascii_digit))
}

/// Reads a whole library.
pub fn parse(bytes: &[u8]) -> Result<Library> {
    let mut parser = Parser::default();
    parser.feed(bytes.len(), |spare| spare.copy_from_slice(bytes))?;
    parser.finish()
}

/// The MTL statements that an OBJ file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Embedded {
    /// One on each line.
    pub text: Vec<u8>,
    /// The line that each has in the OBJ file.
    pub lines: Vec<u32>,
}

impl Embedded {
    /// The library that they make.
    pub fn parse(&self) -> Result<Library> {
        let mut statements = Statements::default();
        statements.blank.is_embedded = true;
        let mut lines = Lines::default();
        for (text, &line) in self.text.split_inclusive(|&byte| byte == b'\n').zip(&self.lines) {
            lines.feed(
                text.len(),
                |spare| spare.copy_from_slice(text),
                |cursor| {
                    cursor.line = line;
                    statements.read(cursor)
                },
            )?;
        }
        Ok(statements.library)
    }
}

/// Reads an MTL file in chunks, which may be cut anywhere.
#[derive(Default)]
pub struct Parser {
    lines: Lines,
    statements: Statements,
    bytes_read: u64,
}

impl Parser {
    /// Lets `fill` write the next `length` bytes of the file, and reads them.
    pub fn feed(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) -> Result<()> {
        self.bytes_read += length as u64;
        limits::LIBRARY_BYTES.check(self.bytes_read)?;
        self.lines.feed(length, fill, |cursor| self.statements.read(cursor))
    }

    /// Reads the last line.
    pub fn finish(mut self) -> Result<Library> {
        self.lines.finish(|cursor| self.statements.read(cursor))?;
        Ok(self.statements.library)
    }
}

#[derive(Default)]
struct Statements {
    library: Library,
    /// What the header has said of every material.
    blank: Material,
}

impl Statements {
    fn read(&mut self, cursor: &mut Cursor) -> Result<()> {
        while cursor.has_statements() {
            let line = cursor.line;
            self.statement(cursor);
            if std::mem::take(&mut cursor.met_decimal_comma) {
                self.library.warnings.add(warning::DECIMAL_COMMA, line);
            }
            cursor.next_line();
            limits::MATERIALS.check(self.library.materials.len() as u64)?;
        }
        Ok(())
    }

    fn statement(&mut self, cursor: &mut Cursor) {
        let Library { materials, warnings } = &mut self.library;
        let line = cursor.line;
        let written = cursor.keyword();
        let mut buffer = [0; 16];
        let keyword = lowercase(written, &mut buffer);
        match (keyword, materials.last_mut()) {
            ([b'#', ..], None) => {
                let comment = [keyword, cursor.rest_of_line()].concat().to_ascii_lowercase();
                let names = |program: &[u8]| memchr::memmem::find(&comment, program).is_some();
                self.blank.from_blender |= names(b"blender");
                self.blank.from_vtk |= names(b"visualization") && names(b"toolkit");
            }
            ([] | [b'#', ..], _) => {}
            (b"newmtl", _) => {
                materials.push(Material { name: cursor.name(), ..self.blank.clone() })
            }
            (_, material) => {
                match material.and_then(|material| property(material, keyword, cursor)) {
                    Some(true) => {}
                    Some(false) => _ = warnings.add(warning::BAD_NUMBER, line),
                    None => warnings.add_named(warning::UNKNOWN_STATEMENT, line, written),
                }
                cursor.text();
            }
        }
    }
}

/// Reads one property. Gives `None` for an unknown keyword, else whether its value was good.
fn property(material: &mut Material, keyword: &[u8], cursor: &mut Cursor) -> Option<bool> {
    fn set<T>(field: &mut Option<T>, value: Option<T>) -> bool {
        value.map(|value| *field = Some(value)).is_some()
    }
    Some(match keyword {
        b"ka" => set(&mut material.ambient, colour(cursor)),
        b"kd" => set(&mut material.diffuse, colour(cursor)),
        b"ks" => set(&mut material.specular, colour(cursor)),
        b"ke" => set(&mut material.emissive, colour(cursor)),
        b"tf" | b"kt" => set(&mut material.transmission, colour(cursor)),
        b"ns" => set(&mut material.shininess, scalar(cursor)),
        b"ni" => set(&mut material.refraction, scalar(cursor)),
        b"d" => {
            cursor.eat_word(b"-halo");
            set(&mut material.dissolve, scalar(cursor))
        }
        b"tr" => set(&mut material.transparency, scalar(cursor)),
        b"illum" => set(&mut material.illumination, scalar(cursor)),
        b"pr" => set(&mut material.roughness, scalar(cursor)),
        b"pm" => set(&mut material.metallic, scalar(cursor)),
        b"ps" => set(&mut material.sheen, scalar(cursor)),
        b"pc" => set(&mut material.clearcoat, scalar(cursor)),
        b"pcr" => set(&mut material.clearcoat_roughness, scalar(cursor)),
        b"sharpness" | b"aniso" | b"anisor" | b"map_aat" | b"km" | b"endmtl" => true,
        _ => {
            let slot = match Slot::named(keyword)? {
                Slot::Reflection if material.from_blender => Slot::Metallic,
                slot => slot,
            };
            if let Some(map) = map::read(slot, cursor) {
                material.maps.retain(|other| other.slot != map.slot);
                material.maps.push(map);
            }
            true
        }
    })
}

fn scalar(cursor: &mut Cursor) -> Option<f32> {
    cursor.number().map(|value| value as f32).filter(|value| value.is_finite())
}

/// Reads `r g b`, `grey` or `xyz x y z`.
fn colour(cursor: &mut Cursor) -> Option<Colour> {
    let is_xyz = cursor.eat_word(b"xyz");
    let mut values = [0.0; 3];
    let [x, y, z] = match cursor.numbers(&mut values) {
        1 => [values[0] as f32; 3],
        3 => values.map(|value| value as f32),
        _ => return None,
    };
    // CIE XYZ to the primaries of sRGB, from IEC 61966-2-1.
    const XYZ_TO_RGB: [Colour; 3] =
        [[3.2406, -1.5372, -0.4986], [-0.9689, 1.8758, 0.0415], [0.0557, -0.2040, 1.0570]];
    let colour = if is_xyz { XYZ_TO_RGB.map(|[a, b, c]| a * x + b * y + c * z) } else { [x, y, z] };
    colour.iter().all(|value| value.is_finite()).then_some(colour)
}
