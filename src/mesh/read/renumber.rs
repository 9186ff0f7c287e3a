//! Numbers the positions that a chunk uses from 0, so that they fit in one short list.

use crate::format::obj::Corner;

const MOST_SLOTS: usize = 1 << 17;

/// Neighbouring faces look in neighbouring slots, and so in the cache. The high bits count too, or a
/// column of a grid whose width is a power of two would crowd into a few.
#[inline(always)]
fn hash(index: u32) -> usize {
    index as usize + index as usize / MOST_SLOTS * 40_503
}

/// A hash table with chains.
#[derive(Default)]
pub struct Renumbering {
    /// For each slot, the newest number whose index belongs there.
    newest: Vec<u32>,
    /// For each number, its index and the next older number in its slot.
    entries: Vec<[u32; 2]>,
}

impl Renumbering {
    /// Gives each corner the number of its position, and lists the index that each number stands for.
    pub fn renumber(&mut self, corners: &mut [Corner]) -> Vec<u32> {
        let Self { newest, entries } = self;
        let slots = corners.len().next_power_of_two().min(MOST_SLOTS);
        newest.clear();
        newest.resize(slots, u32::MAX);
        entries.clear();
        for Corner { position, .. } in corners {
            let newest = &mut newest[hash(*position) & (slots - 1)];
            let mut number = *newest;
            *position = loop {
                match entries.get(number as usize) {
                    Some(&[index, _]) if index == *position => break number,
                    Some(&[_, older]) => number = older,
                    None => {
                        entries.push([*position, *newest]);
                        *newest = entries.len() as u32 - 1;
                        break *newest;
                    }
                }
            };
        }
        entries.iter().map(|&[index, _]| index).collect()
    }
}
