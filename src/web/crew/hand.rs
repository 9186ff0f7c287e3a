//! Has chunks read, here or by a helper.

use std::mem::take;

use futures::FutureExt;
use futures::future::join;
use web_sys::MessagePort;

use super::line::Line;
use super::shuttle::Shuttle;
use crate::format::error::Result;
use crate::mesh::read::{Answer, ChunkReader, Request};
use crate::web::io::parse::slices;
use crate::web::js::crash::guard;

pub struct Hand {
    pub shuttle: Shuttle,
    place: Place,
}

enum Place {
    Here(Box<ChunkReader>),
    Away(Line),
}

impl Hand {
    pub fn here(fills_flat: bool) -> Self {
        Self {
            shuttle: Shuttle::default(),
            place: Place::Here(ChunkReader::new(fills_flat).into()),
        }
    }

    /// Waits for a helper to take up the other port, which may never happen.
    pub async fn away(port: MessagePort) -> Self {
        let mut line = Line::new(port);
        Self { shuttle: line.receive().await, place: Place::Away(line) }
    }

    pub fn is_away(&self) -> bool {
        matches!(self.place, Place::Away(_))
    }

    /// The request that follows an answer or, with none, the first of the chunk in the shuttle.
    pub async fn work(&mut self, answer: Option<Answer>) -> Result<Request> {
        match &mut self.place {
            Place::Here(reader) => step(reader, answer, &self.shuttle),
            Place::Away(line) => {
                answer.inspect(|answer| self.shuttle.pack(answer));
                self.shuttle = line.exchange(take(&mut self.shuttle)).await;
                self.shuttle.unpack()
            }
        }
    }
}

fn step(reader: &mut ChunkReader, answer: Option<Answer>, text: &Shuttle) -> Result<Request> {
    if let Some(answer) = answer {
        return Ok(reader.resume(answer));
    }
    let mut parser = reader.parser();
    for slice in slices(&text.0) {
        parser.feed(slice.length() as usize, |spare| slice.copy_to(spare))?;
    }
    reader.start(parser)
}

/// Is a helper for as long as it is polled. With two hands, one works while the other awaits its turn.
pub async fn help(ports: [MessagePort; 2], fills_flat: bool) {
    let [first, second] = ports.map(|port| serve(Line::new(port), fills_flat));
    join(first, second).await;
}

async fn serve(mut line: Line, fills_flat: bool) {
    let (mut reader, mut shuttle) = (ChunkReader::new(fills_flat), Shuttle::default());
    let mut is_in_chunk = false;
    loop {
        shuttle = line.exchange(shuttle).await;
        let work = async {
            let request = step(&mut reader, is_in_chunk.then(|| shuttle.unpack()), &shuttle);
            is_in_chunk = !matches!(request, Ok(Request::Finish(_)));
            shuttle.pack(&request);
        };
        // The lead must hear of a crash too, or it would wait for ever.
        if let Err(crash) = guard(work.boxed_local()).await {
            shuttle.pack(&Result::<Request>::Err(crash));
        }
    }
}
