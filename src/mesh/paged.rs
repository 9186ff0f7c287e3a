//! A list that grows without moving, since wasm memory never gives back what a move leaves behind.

use std::ops::{Index, IndexMut};

const PAGE_ITEMS: usize = 1 << 13;

pub struct Paged<T> {
    pages: Vec<Box<[T; PAGE_ITEMS]>>,
    len: u32,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), len: 0 }
    }
}

impl<T: Copy> Paged<T> {
    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn get(&self, index: u32) -> Option<T> {
        (index < self.len).then(|| self[index])
    }

    /// Appends `item` and gives its index.
    pub fn push(&mut self, item: T) -> u32 {
        let index = self.len;
        if (index as usize).is_multiple_of(PAGE_ITEMS) {
            self.add_page(item);
        }
        self[index] = item;
        self.len += 1;
        index
    }

    #[cold]
    fn add_page(&mut self, filler: T) {
        self.pages.extend(vec![filler; PAGE_ITEMS].try_into().ok());
    }
}

impl<T> Index<u32> for Paged<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.pages[index as usize / PAGE_ITEMS][index as usize % PAGE_ITEMS]
    }
}

impl<T> IndexMut<u32> for Paged<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.pages[index as usize / PAGE_ITEMS][index as usize % PAGE_ITEMS]
    }
}
