//! The initializers of automatic variables.

use super::Lowering;
use super::alias::Route;
use super::place::Place;
use crate::c::tree::{ExprKind, Initializer, InitializerEntry, StringId};

/// With this many constants, an object is copied from an image instead of being stored piece by piece.
const FEWEST_CONSTANTS_IN_IMAGE: usize = 12;
/// An image that would be nearly all zeros is not worth its space.
const MOST_IMAGE_BYTES_PER_CONSTANT: u64 = 32;

impl Lowering<'_, '_> {
    pub(super) fn initialize(&mut self, object: Place, initializer: &Initializer) {
        initializer.setup.iter().for_each(|&assignment| self.discard(assignment));
        if let Some(image) = self.constant_image(object, initializer) {
            let size = self.size_constant(image.len() as u64);
            let image = self.unit.constant_data(image, object.align);
            let image = Place::new(self.symbol_address(image), object.align, object.ty);
            return self.copy(object, image, size);
        }
        if initializer.clear {
            let size = self.size_of(object.ty);
            self.clear(object, size);
        }
        let is_whole = !initializer.clear && initializer.entries.len() == 1;
        initializer.entries.iter().for_each(|entry| self.initialize_part(object, entry, is_whole));
    }

    fn initialize_part(&mut self, object: Place, entry: &InitializerEntry, is_whole: bool) {
        let expr = self.tree[entry.value];
        let mut part = Place { is_reversed: entry.reversed, ..self.part(object, entry.offset, expr.ty) };
        if self.types.main(expr.ty) != self.types.main(object.ty) {
            part.route = Route::Untyped;
        }
        if let Some(field) = entry.bit_field {
            part = self.member(part, field);
        }
        let value = match expr.kind {
            ExprKind::Load(literal) if let ExprKind::String(string) = self.tree[literal].kind => {
                return self.initialize_characters(Place { ty: self.tree[literal].ty, ..part }, string);
            }
            ExprKind::Call { callee, arguments } if is_whole && !part.is_volatile && self.types.is_record(expr.ty) => {
                self.call_into(callee, self.tree.list(arguments), &expr, Some(part))
            }
            _ => self.value(entry.value),
        };
        self.store_plainly(part, value);
    }

    fn initialize_characters(&mut self, array: Place, string: StringId) {
        let room = self.types.fixed_size(array.ty).unwrap_or(0);
        let bytes = &self.tree.strings[string];
        let length = room.min(bytes.len() as u64);
        // A copy that is aligned like the array can be read by words.
        let align = array.align.min(self.comfortable_align(length, self.align_of(array.ty)));
        let source = self.unit.constant_data(bytes[..length as usize].to_vec(), align);
        let source = Place::new(self.symbol_address(source), align, array.ty);
        let [copied, remaining] = [length, room - length].map(|size| self.size_constant(size));
        self.copy(array, source, copied);
        let rest = self.part(array, length, array.ty);
        self.clear(rest, remaining);
    }

    /// The bytes of an object that is initialized with many constants and nothing else.
    fn constant_image(&self, object: Place, initializer: &Initializer) -> Option<Vec<u8>> {
        let (size, count) = (self.types.fixed_size(object.ty)?, initializer.entries.len());
        if count < FEWEST_CONSTANTS_IN_IMAGE || size > count as u64 * MOST_IMAGE_BYTES_PER_CONSTANT {
            return None;
        }
        let mut image = vec![0; size as usize];
        for entry in &initializer.entries {
            let bits = match (self.tree[entry.value].kind, entry.bit_field) {
                (ExprKind::Int(value), None) => value as u128,
                (ExprKind::Float(bits), None) => bits,
                _ => return None,
            };
            let width = self.types.fixed_size(self.tree[entry.value].ty)? as usize;
            let bytes = &mut image[entry.offset as usize..][..width];
            bytes.copy_from_slice(&bits.to_le_bytes()[..width]);
            if self.types.layout.big_endian != (entry.reversed && !self.types.is_pointer(self.tree[entry.value].ty)) {
                bytes.reverse();
            }
        }
        Some(image)
    }
}
