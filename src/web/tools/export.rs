//! Has the on-demand module write a scene as GLB.

use glam::DMat4;
use web_sys::Blob;

use super::hand_over;
use crate::format::error::Result;
use crate::web::js::promise::text;
use crate::web::model::Model;
use crate::web::protocol::extras::{ExportedModel, ExtrasJob};
use crate::web::session::{Session, Weight};
use crate::web::store::{Packed, StoredPiece};

/// A model as it is shown now. Its pieces are shared and not copied.
pub struct Snapshot(ExportedModel, Vec<StoredPiece>);

impl Snapshot {
    pub fn new(Model { data, sources, .. }: &Model, flips_v: bool) -> Self {
        let geometry = data.geometry.as_ref().expect("the model is read");
        let hidden: Vec<u8> = data.parts.iter().map(|part| part.is_hidden.into()).collect();
        let names = sources.uses.iter().map(|used| text(&used.name));
        let names = std::iter::once("default".into()).chain(names);
        let model = ExportedModel {
            name: text(&sources.path),
            placement: data.placement,
            flips_v,
            part_numbers: Packed::new(&data.part_numbers),
            part_names: geometry.parts.names.clone(),
            hidden_parts: Packed::new(&hidden),
            materials: names.zip(data.shown_surfaces().into_iter().flatten()).collect(),
            images: (0..sources.images.len()).map(|id| sources.image(id)).collect(),
        };
        Self(model, data.pieces.clone())
    }
}

pub async fn to_glb(models: Vec<Snapshot>, orientation: DMat4) -> Result<Blob> {
    let mut session = Session::open(Weight::Heavy);
    for Snapshot(model, pieces) in models {
        hand_over(&mut session, pieces).await?;
        session.call(|to| ExtrasJob::AddModel(model, to)).await?;
    }
    Ok(session.call(|reply_to| ExtrasJob::Export { orientation, reply_to }).await?.0)
}
