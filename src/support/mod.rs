//! Building blocks that know no IR.

pub mod arith;
pub mod cfg;
#[cfg(test)]
pub mod chance;
pub mod debug;
pub mod dominators;
pub mod escape;
pub mod files;
pub mod float;
pub mod frequency;
pub mod loops;
pub mod memory;
pub mod mode;
pub mod named;
pub mod origin;
pub mod source;

use cranelift_entity::SecondaryMap;

/// The name of something in the program or the assembly.
pub type Name = std::sync::Arc<str>;

/// A table that already has a default entry for each of `count` keys, so that no write has to grow it.
pub fn side_table<K: cranelift_entity::EntityRef, V: Clone + Default>(count: usize) -> SecondaryMap<K, V> {
    let mut table = SecondaryMap::new();
    table.resize(count);
    table
}

/// One rule of a verifier.
pub fn require(holds: bool, message: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(message) }
}

/// The edits of edges that keep phis in step, for a function that has a `cfg`, `push_phi_args` and `drop_phi_args`.
macro_rules! edit_edges {
    ($function:ty, $argument:ty) => {
        impl $function {
            /// Adds an edge that brings `args` to the target's phis.
            pub fn add_edge(&mut self, source: Block, target: Block, probability: f32, args: &[$argument]) -> Edge {
                self.push_phi_args(target, args);
                self.cfg.add_edge(source, target, probability)
            }

            /// The caller mends the jump at the end of the source.
            pub fn remove_edge(&mut self, edge: Edge) {
                self.drop_phi_args(edge);
                self.cfg.remove_edge(edge);
            }

            pub fn redirect_edge(&mut self, edge: Edge, target: Block, args: &[$argument]) {
                self.drop_phi_args(edge);
                self.push_phi_args(target, args);
                self.cfg.redirect_edge(edge, target);
            }

            /// Removes the edges that leave unreachable blocks, and gives those blocks.
            fn detach_unreachable_blocks(&mut self) -> Vec<Block> {
                let dead = self.cfg.unreachable_blocks();
                for &block in &dead {
                    while let Some(&edge) = self.cfg.out_edges(block).last() {
                        self.remove_edge(edge);
                    }
                }
                dead
            }
        }
    };
}
pub(crate) use edit_edges;

/// Lets a struct be indexed by the keys of the tables that it holds.
macro_rules! index_by {
    ($owner:ty, $($table:ident: $key:ty => $value:ty),*) => {$(
        impl std::ops::Index<$key> for $owner {
            type Output = $value;

            fn index(&self, key: $key) -> &$value {
                &self.$table[key]
            }
        }

        impl std::ops::IndexMut<$key> for $owner {
            fn index_mut(&mut self, key: $key) -> &mut $value {
                &mut self.$table[key]
            }
        }
    )*};
}
pub(crate) use index_by;
