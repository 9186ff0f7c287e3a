//! A list that grows without moving, since wasm memory never gives back what a move leaves behind.

use std::ops::{Index, IndexMut};

const PAGE_ITEMS: usize = 1 << 13;

pub struct Paged<T> {
    pages: Vec<Vec<T>>,
    len: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), len: 0 }
    }
}

impl<T: Copy> Paged<T> {
    pub fn len(&self) -> u32 {
        self.len as u32
    }

    pub fn get(&self, index: u32) -> Option<T> {
        self.pages.get(index as usize / PAGE_ITEMS)?.get(index as usize % PAGE_ITEMS).copied()
    }

    pub fn extend(&mut self, mut items: &[T]) {
        while !items.is_empty() {
            if self.len.is_multiple_of(PAGE_ITEMS) {
                self.pages.push(Vec::with_capacity(PAGE_ITEMS));
            }
            let page = &mut self.pages[self.len / PAGE_ITEMS];
            let fitting;
            (fitting, items) = items.split_at(items.len().min(PAGE_ITEMS - page.len()));
            page.extend_from_slice(fitting);
            self.len += fitting.len();
        }
    }

    /// Makes it at least `len` long.
    pub fn pad(&mut self, len: u32, filler: T) {
        while self.len() < len {
            self.extend(&[filler; 256][..256.min(len - self.len()) as usize]);
        }
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE_ITEMS][index % PAGE_ITEMS]
    }
}

impl<T> IndexMut<usize> for Paged<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pages[index / PAGE_ITEMS][index % PAGE_ITEMS]
    }
}
