//! The builtins about memory: `alloca`, `__builtin_prefetch` and `__builtin_object_size`.

use crate::c::builtins::Builtin;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{DeclFlags, ExprFlags, ExprId, ExprKind};
use crate::c::types::{FieldId, Type, Types};

impl Checker<'_> {
    pub(super) fn alloca(&mut self, (name, location): Name, arguments: &[ExprId], ty: Type) -> ExprId {
        let bits = arguments.get(1).map(|&bits| {
            self.constant_argument(name, 1, bits, |bits| (8..1 << 31).contains(&bits) && bits.count_ones() == 1)
        });
        let align = bits
            .and_then(|bits| self.int_value(bits))
            .map_or(self.types().layout.largest_align.into(), |bits| bits / 8);
        let align = self.int(align, self.types().size_t(), location);
        // The memory outlives the block, so the arrays that lie above it on the stack have to stay too.
        if !self.functions.is_empty() {
            self.leave_all().into_iter().for_each(|variable| self.tree[variable].flags |= DeclFlags::KEEPS_STACK);
        }
        self.builtin(Builtin::Alloca, &[arguments[0], align], ty, location)
    }

    pub(super) fn prefetch(&mut self, (name, location): Name, arguments: &[ExprId]) -> ExprId {
        let [write, locality] = [(1, 0, 1), (2, 3, 3)].map(|(index, default, greatest)| match arguments.get(index) {
            Some(&given) => self.constant_argument(name, index, given, |value| (0..=greatest).contains(&value)),
            None => self.int(default, Type::INT, location),
        });
        self.builtin(Builtin::Prefetch, &[arguments[0], write, locality], Type::VOID, location)
    }

    pub(super) fn object_size(&mut self, (name, location): Name, arguments: &[ExprId], ty: Type) -> ExprId {
        let (pointer, kind) =
            (arguments[0], self.constant_argument(name, 1, arguments[1], |kind| (0..=3).contains(&kind)));
        let (innermost, unknown) =
            self.int_value(kind).map_or((false, 0), |kind| (kind & 1 == 1, if kind < 2 { -1 } else { 0 }));
        match self.bytes_after(pointer, innermost) {
            Some(bytes) => self.int(bytes.max(0), ty, location),
            None if self.has(pointer, ExprFlags::SIDE_EFFECTS) || self.functions.is_empty() => {
                self.int(unknown, ty, location)
            }
            None => self.builtin(Builtin::ObjectSize, &[pointer, kind], ty, location),
        }
    }

    /// How many bytes follow `pointer` in its object, or in the `innermost` member, where the source shows that.
    fn bytes_after(&mut self, pointer: ExprId, innermost: bool) -> Option<i128> {
        match self.tree[pointer].kind {
            ExprKind::Convert(inner) if self.types().is_pointer(self.ty(inner)) => self.bytes_after(inner, innermost),
            ExprKind::PointerAdd(base, bytes) => Some(self.bytes_after(base, innermost)? - self.int_value(bytes)?),
            ExprKind::AddressOf(place) => self.bytes_from(place, innermost),
            _ => None,
        }
    }

    fn bytes_from(&mut self, place: ExprId, innermost: bool) -> Option<i128> {
        let (types, ty) = (self.types(), self.ty(place));
        match self.tree[place].kind {
            ExprKind::Element { base, offset } => Some(self.bytes_from(base, innermost)? - self.int_value(offset)?),
            // An array at the end of its record may stand for a longer one.
            ExprKind::Member { base, field }
                if !innermost || types.is_array(ty) && self.root(place).is_none() && is_at_end(types, field) =>
            {
                let offset = i128::from(types[field].offset);
                Some(self.bytes_from(base, false)? - offset)
            }
            ExprKind::Deref(pointer) => self.bytes_after(pointer, innermost),
            _ if types.record(ty).is_some_and(|record| record.has_flexible_array) => None,
            _ => types.fixed_size(ty).map(i128::from),
        }
    }
}

fn is_at_end(types: &Types, field: FieldId) -> bool {
    let record = &types[types[field].record];
    record.is_union || record.fields.last() == Some(&field)
}
