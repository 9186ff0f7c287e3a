//! Numbers keys in the order in which they first come, by open addressing.
//!
//! This is all that the viewer needs of a hash map. A whole one is a larger download.

use crate::prelude::*;

/// Stirs one more word into a hash. No two words give the same result.
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    let mixed = (hash ^ word ^ word >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 32
}

/// It holds only hashes and numbers. Whoever has the keys tells apart those with one hash.
#[derive(Clone, Default)]
pub struct Table {
    /// The low half of a hash, and a number from 1, or 0 where the slot is free.
    slots: Vec<[u32; 2]>,
    count: u32,
}

impl Table {
    /// The number that has this hash and passes `is_key`.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_key: impl Fn(u32) -> bool) -> Option<u32> {
        let mut at = hash as usize;
        loop {
            let &[other, number] = self.slots.get(at & self.slots.len().wrapping_sub(1))?;
            let number = number.checked_sub(1)?;
            if other == hash as u32 && is_key(number) {
                return Some(number);
            }
            at = at.wrapping_add(1);
        }
    }

    /// Gives the next number, from 0, to a key that [`Table::find`] has not found.
    pub fn add(&mut self, hash: u64) -> u32 {
        if self.count as usize >= self.slots.len() / 2 {
            let larger = vec![[0; 2]; (2 * self.slots.len()).max(16)];
            for slot in
                core::mem::replace(&mut self.slots, larger).iter().filter(|slot| slot[1] > 0)
            {
                self.place(*slot);
            }
        }
        self.count += 1;
        self.place([hash as u32, self.count]);
        self.count - 1
    }

    fn place(&mut self, slot: [u32; 2]) {
        let mask = self.slots.len() - 1;
        let mut at = slot[0] as usize & mask;
        while self.slots[at][1] > 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = slot;
    }
}
