//! Lines over a model, which the on-demand module finds: its wireframe, and its faults.

use super::hand_over;
use crate::format::error::Result;
use crate::mesh::Mark;
use crate::web::model::{Model, Overlay, Shared};
use crate::web::protocol::extras::{ExtrasJob, Marking, MeshCheck};
use crate::web::render::{GpuPiece, context};
use crate::web::session::{Session, Weight};

/// Shows the edges that have `mark`.
pub async fn wireframe(model: &Shared<Model>, mark: Mark) -> Result<()> {
    let (overlays, _) = find(model, vec![mark]).await?;
    model.borrow_mut().gpu.wireframe = overlays;
    Ok(())
}

/// Checks the mesh, and keeps its faults to be shown.
pub async fn check(model: &Shared<Model>) -> Result<MeshCheck> {
    let faults =
        vec![Mark::Open, Mark::NonManifold, Mark::Inconsistent, Mark::Degenerate, Mark::InsideOut];
    let (overlays, check) = find(model, faults).await?;
    model.borrow_mut().gpu.faults = overlays;
    Ok(check)
}

async fn find(model: &Shared<Model>, marks: Vec<Mark>) -> Result<(Vec<Overlay>, MeshCheck)> {
    let (mut session, pieces) = (Session::open(Weight::Heavy), model.borrow().data.pieces.clone());
    hand_over(&mut session, pieces).await?;
    let mut replies = session.stream(|to| ExtrasJob::Mark(marks, to));
    let (gl, mut overlays) = (context::gl()?, Vec::<Overlay>::new());
    let check = loop {
        let (mark, piece) = match replies.next().await? {
            // Each is uploaded as it comes, since all at once would hold up the page.
            Marking::Piece(mark, piece) => (mark, GpuPiece::new(&gl, piece)),
            Marking::Done(check) => break check,
        };
        match overlays.last_mut() {
            Some(overlay) if overlay.mark == mark => overlay.pieces.push(piece),
            _ => overlays.push(Overlay { mark, pieces: vec![piece] }),
        }
    };
    let model = &mut *model.borrow_mut();
    for piece in overlays.iter().flat_map(|overlay| &overlay.pieces) {
        model.gpu.paint(&gl, piece, &model.data.parts);
    }
    model.is_changed |= !overlays.is_empty();
    Ok((overlays, check))
}
