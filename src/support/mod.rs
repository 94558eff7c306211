//! Building blocks that know no IR.

pub mod arith;
pub mod cfg;
#[cfg(test)]
pub mod chance;
pub mod debug;
pub mod dominators;
pub mod escape;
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
