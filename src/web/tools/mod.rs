//! Work that a worker does on whole models.

pub mod export;
pub mod levels;
pub mod marks;

use super::protocol::extras::ExtrasJob;
use super::session::Session;
use super::store::StoredPiece;
use crate::format::error::Result;

/// Copies pieces to a worker one at a time, so that no copy holds up the page.
async fn hand_over(session: &mut Session<ExtrasJob>, pieces: Vec<StoredPiece>) -> Result<()> {
    for piece in pieces {
        session.call(|to| ExtrasJob::Keep(piece, to)).await?;
    }
    Ok(())
}
