//! A priority queue for items that mostly come in order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// Gives the least first. An item that is no less than the one before costs no sifting.
pub(super) struct Queue<T> {
    sorted: VecDeque<T>,
    others: BinaryHeap<Reverse<T>>,
}

impl<T: Ord> Default for Queue<T> {
    fn default() -> Self {
        Self { sorted: VecDeque::new(), others: BinaryHeap::new() }
    }
}

impl<T: Ord> Queue<T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        match self.sorted.back() {
            Some(last) if item < *last => self.others.push(Reverse(item)),
            _ => self.sorted.push_back(item),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        match self.others.peek() {
            Some(Reverse(other)) if self.sorted.front().is_none_or(|first| other < first) => {
                self.others.pop().map(|other| other.0)
            }
            _ => self.sorted.pop_front(),
        }
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<&T> {
        match (self.sorted.front(), self.others.peek()) {
            (Some(first), Some(Reverse(other))) => Some(first.min(other)),
            (first, other) => first.or(other.map(|other| &other.0)),
        }
    }

    pub fn len(&self) -> usize {
        self.sorted.len() + self.others.len()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.sorted.clear();
        self.others.clear();
    }
}
