//! What there is to tell of a model's libraries and images, once all have come or failed.

use super::{Assets, means_none};
use crate::format::error::Error;
use crate::format::warning::{self, Warnings};
use crate::load::images::State;
use crate::load::libraries::Definition;
use crate::load::{Report, path};
use crate::scene::texturing::drawn_maps;

impl Assets {
    /// What is missing or was repaired.
    pub fn report(&self) -> Result<Report, Error> {
        let mut report = Report::default();
        report.warnings.push((self.model.clone(), Warnings::default()));
        let definitions = self.definitions();
        let undefined: Vec<_> = self
            .uses
            .iter()
            .zip(&definitions[1..])
            .filter(|(used, found)| found.is_none() && !means_none(&used.name))
            .collect();
        let is_stand_in =
            |definition: &&Definition| self.libraries.records[definition.library].is_stand_in();
        let stand_in = definitions.iter().flatten().find(is_stand_in);

        let mut lacks_library = false;
        for record in &self.libraries.records {
            let is_needless = record.is_stand_in() && stand_in.is_none();
            report.warnings.push(match &record.outcome {
                Some(Ok((path, library))) if !is_needless => {
                    (path.clone(), library.warnings.clone())
                }
                _ => Default::default(),
            });
            if let Some(Err(miss)) = &record.outcome
                && !record.is_stand_in()
                && (stand_in.is_none() || !undefined.is_empty())
            {
                report.miss(
                    0,
                    record.line,
                    &record.wanted.written,
                    miss,
                    warning::MISSING_LIBRARY,
                )?;
                lacks_library = true;
            }
        }
        if let Some(stand_in) = stand_in {
            let (line, name) = (self.libraries.records[0].line, path::file_name(stand_in.path));
            report.warn(0, warning::RENAMED_LIBRARY, line, name);
        }
        for (used, _) in undefined.into_iter().filter(|_| !lacks_library) {
            report.warn(0, warning::UNDEFINED_MATERIAL, used.line, &used.name);
        }
        if let Some(only) = definitions[0] {
            report.warn(0, warning::UNASSIGNED_MATERIAL, 0, &only.material.name);
        }
        self.report_images(&definitions, &mut report)?;
        let improvised = self.images.find(b"", b"").filter(|&id| self.images.decoded(id).is_some());
        if let Some(path) = improvised.and_then(|id| self.images.records[id].guess.as_ref()) {
            report.warn(0, warning::GUESSED_TEXTURE, 0, path);
        }
        Ok(report)
    }

    fn report_images(
        &self,
        definitions: &[Option<Definition>],
        report: &mut Report,
    ) -> Result<(), Error> {
        let mut is_reported = vec![false; self.images.records.len()];
        for Definition { material, library, path } in definitions.iter().flatten() {
            for map in drawn_maps(material) {
                let is_first = |&id: &usize| !std::mem::replace(&mut is_reported[id], true);
                let Some(id) = self.images.find(&map.file, path).filter(is_first) else { continue };
                if let Some(path) = &self.images.records[id].guess {
                    report.warn(library + 1, warning::GUESSED_TEXTURE, map.line, path);
                }
                match &self.images.records[id].state {
                    State::Missed(miss) => report.miss(
                        library + 1,
                        map.line,
                        &map.file,
                        miss,
                        warning::MISSING_TEXTURE,
                    )?,
                    State::Found(header, Some((decoding, _))) if header.size != decoding.size => {
                        report.warn(library + 1, warning::TEXTURE_SCALED, map.line, &map.file);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
