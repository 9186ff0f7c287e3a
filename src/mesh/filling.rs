//! A list for the hottest loops. In a module that is built for size, `Vec::push` is a call.

use core::ops::Deref;

use bytemuck::Zeroable;

use crate::prelude::*;

pub struct Filling<T> {
    room: Vec<T>,
    len: usize,
}

impl<T: Zeroable + Copy> Filling<T> {
    pub fn new() -> Self {
        Self { room: Vec::new(), len: 0 }
    }

    /// Makes the list `N` longer, and gives those items to be written.
    #[inline(always)]
    pub fn append<const N: usize>(&mut self) -> &mut [T; N] {
        let start = self.len;
        self.len += N;
        if self.len > self.room.len() {
            self.grow();
        }
        let Some((_, rest)) = self.room.split_at_mut_checked(start) else { unreachable!() };
        let Some(items) = rest.first_chunk_mut() else { unreachable!() };
        items
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.room.resize(2 * self.len, T::zeroed());
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T> Deref for Filling<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        let Some((items, _)) = self.room.split_at_checked(self.len) else { unreachable!() };
        items
    }
}
