//! Has chunks read, here or by a helper.

use futures::FutureExt;
use futures::future::join;
use js_sys::Uint8Array;
use web_sys::{Blob, MessagePort};

use super::line::Line;
use super::shuttle::Shuttle;
use crate::format::error::Result;
use crate::mesh::read::{Answer, ChunkReader, Request};
use crate::web::io::stream::Bytes;
use crate::web::io::{parse, unreadable};
use crate::web::js::crash::guard;

/// Where a chunk's text is.
pub enum Text {
    InShuttle,
    /// In a file, which the thread that parses it reads for itself.
    Slice(Blob),
}

impl From<Option<Blob>> for Text {
    fn from(slice: Option<Blob>) -> Self {
        slice.map_or(Self::InShuttle, Self::Slice)
    }
}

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
        Self { shuttle: Shuttle::default(), place: Place::Here(ChunkReader::new(fills_flat).into()) }
    }

    /// Waits for a helper to take up the other port, which may never happen.
    pub async fn away(port: MessagePort) -> Self {
        let (mut line, mut shuttle) = (Line::new(port), Shuttle::default());
        line.receive(&mut shuttle).await;
        Self { shuttle, place: Place::Away(line) }
    }

    pub fn is_away(&self) -> bool {
        matches!(self.place, Place::Away(_))
    }

    pub async fn start(&mut self, text: Text) -> Result<Request> {
        match (&mut self.place, text) {
            (Place::Here(reader), text) => start(reader, text, &self.shuttle).await,
            (Place::Away(line), text) => {
                let slice = if let Text::Slice(slice) = text { Some(slice) } else { None };
                line.exchange(&mut self.shuttle, slice).await;
                self.shuttle.unpack()
            }
        }
    }

    pub async fn resume(&mut self, answer: Answer) -> Result<Request> {
        match &mut self.place {
            Place::Here(reader) => Ok(reader.resume(answer)),
            Place::Away(line) => {
                self.shuttle.fill(&Shuttle::encode(&answer));
                line.exchange(&mut self.shuttle, None).await;
                self.shuttle.unpack()
            }
        }
    }
}

async fn start(reader: &mut ChunkReader, text: Text, shuttle: &Shuttle) -> Result<Request> {
    let mut parser = reader.parser();
    let feed = |slice: Uint8Array| parser.feed(slice.length() as usize, |spare| slice.copy_to(spare));
    match text {
        Text::InShuttle => parse::slices(&shuttle.0).try_for_each(feed)?,
        Text::Slice(slice) => parse::drain(Bytes::new([slice.stream()], unreadable()), feed, async || {}).await?,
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
        let slice = line.exchange(&mut shuttle, None).await;
        let step = async {
            if is_in_chunk {
                return Ok(reader.resume(shuttle.unpack()));
            }
            start(&mut reader, slice.into(), &shuttle).await
        };
        // The lead hears of a crash too, or it would wait for ever.
        let step = step.map(|request| {
            let goes_on = request.as_ref().is_ok_and(|request| !matches!(request, Request::Finish(_)));
            (goes_on, Shuttle::encode(&request))
        });
        let message;
        (is_in_chunk, message) = guard(step.boxed_local())
            .await
            .unwrap_or_else(|crash| (false, Shuttle::encode(&Result::<Request>::Err(crash))));
        shuttle.fill(&message);
    }
}
