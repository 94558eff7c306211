//! The `__atomic` and `__sync` builtins. All become operations on unsigned integers, or for other sizes calls of libatomic.

use std::ops::RangeInclusive;

use crate::c::builtins::{Atomic, Builtin};
use crate::c::sema::expr::Purpose;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{ExprId, ExprKind};
use crate::c::types::{IntKind, Type, Variant};

const ACQUIRE: i128 = 2;
const RELEASE: i128 = 3;
const SEQUENTIAL: i128 = 5;

/// The `__sync` builtins take any number of further arguments, and ignore them.
pub fn argument_counts(atomic: Atomic) -> RangeInclusive<usize> {
    match atomic {
        Atomic::Synchronize => 0..=usize::MAX,
        Atomic::Unlock => 1..=usize::MAX,
        Atomic::Lock | Atomic::Modify { legacy: true, .. } => 2..=usize::MAX,
        Atomic::CompareAndSwap { .. } => 3..=usize::MAX,
        Atomic::Load { indirect: false } | Atomic::TestAndSet | Atomic::Clear | Atomic::LockFree { .. } => 2..=2,
        Atomic::Load { .. } | Atomic::Store { .. } | Atomic::Exchange { indirect: false } | Atomic::Modify { .. } => {
            3..=3
        }
        Atomic::Exchange { .. } => 4..=4,
        Atomic::CompareExchange { .. } => 6..=6,
    }
}

/// A call of an atomic builtin on an object of a size that an integer has.
struct Access<'v> {
    name: Name,
    values: &'v [ExprId],
    /// The object's own type.
    ty: Type,
    /// The unsigned integer type of its size.
    word: Type,
}

impl Checker<'_> {
    /// `None` if the arguments have the wrong types.
    pub(super) fn atomic_builtin(&mut self, atomic: Atomic, name: Name, values: &[ExprId]) -> Option<ExprId> {
        let location = name.1;
        let ty = match atomic {
            Atomic::Synchronize => {
                let order = self.int(SEQUENTIAL, Type::INT, location);
                return Some(self.builtin(Builtin::ThreadFence, &[order], Type::VOID, location));
            }
            Atomic::LockFree { always } => return self.lock_free(always, name, values),
            Atomic::TestAndSet | Atomic::Clear => {
                self.types().pointee(self.ty(values[0])).and(Some(Type::int(IntKind::UnsignedChar)))?
            }
            _ => self.types().main(self.types().pointee(self.ty(values[0]))?),
        };
        let (types, size) = (self.types(), self.types().fixed_size(ty).filter(|&size| size > 0)?);
        let indirect = matches!(
            atomic,
            Atomic::Load { indirect: true }
                | Atomic::Store { indirect: true }
                | Atomic::Exchange { indirect: true }
                | Atomic::CompareExchange { indirect: true }
        );
        let is_word = types.is_pointer(ty)
            || types.is_integer(ty) && !(types.is_bool(ty) && matches!(atomic, Atomic::Modify { .. }));
        match types.int_of_bits(size.min(32) as u32 * 8, false) {
            Some(word) if indirect || is_word => self.sized_atomic(atomic, &Access { name, values, ty, word }),
            None if indirect => self.library_atomic(atomic, name, values, size),
            _ => None,
        }
    }

    /// The object is taken to be an unsigned integer of that size, whatever the pointer says.
    pub(super) fn atomic_of_size(
        &mut self,
        atomic: Atomic,
        bytes: u8,
        name: Name,
        values: &[ExprId],
    ) -> Option<ExprId> {
        let word = self
            .types()
            .int_of_bits(8 * u32::from(bytes), false)
            .filter(|_| self.types().is_pointer(self.ty(values[0])))?;
        self.sized_atomic(atomic, &Access { name, values, ty: word, word })
    }

    fn lock_free(&mut self, always: bool, (name, location): Name, values: &[ExprId]) -> Option<ExprId> {
        let (types, size) = (self.types(), self.int_value(values[0]));
        let pointee = types.pointee(self.ty(values[1])).filter(|&pointee| !types.is_void(pointee));
        let is_aligned = |size| pointee.is_none_or(|pointee| i128::from(types.align(pointee)) >= size);
        let is_free = size.is_some_and(|size| {
            size.count_ones() == 1 && size <= types.layout.widest_atomic.into() && is_aligned(size)
        });
        if is_free || always {
            let answer = size.map(|_| self.int(is_free.into(), Type::BOOL, location))?;
            return Some(if always { answer } else { self.keeping_effects(&values[1..], answer) });
        }
        let is_scalar =
            values.iter().all(|&value| types.is_integer(self.ty(value)) || types.is_pointer(self.ty(value)));
        let arguments = is_scalar
            .then(|| [self.convert(values[0], self.types().size_t()), self.convert(values[1], Type::VOID_POINTER)])?;
        Some(self.runtime_call(name, &arguments, Type::BOOL, location))
    }

    fn library_atomic(
        &mut self,
        atomic: Atomic,
        (name, location): Name,
        values: &[ExprId],
        size: u64,
    ) -> Option<ExprId> {
        let is_comparison = matches!(atomic, Atomic::CompareExchange { .. });
        let (pointers, orders) =
            if is_comparison { (&values[..3], &values[4..]) } else { values.split_at(values.len() - 1) };
        let mut arguments = vec![self.int(size.into(), self.types().size_t(), location)];
        for &pointer in pointers {
            self.types().pointee(self.ty(pointer))?;
            arguments.push(self.convert(pointer, Type::VOID_POINTER));
        }
        arguments.extend(orders.iter().map(|&order| self.convert_for(Purpose::Assignment, Type::INT, order, location)));
        let call = self.runtime_call(name, &arguments, if is_comparison { Type::BOOL } else { Type::VOID }, location);
        Some(if is_comparison { self.keeping_effects(&values[3..4], call) } else { call })
    }

    fn converted_argument(&mut self, access: &Access<'_>, index: usize, ty: Type) -> ExprId {
        let value = access.values[index];
        self.convert_for(Purpose::Argument(index + 1, Some(access.name.0)), ty, value, self.location(value))
    }

    /// The place that an argument points to, seen as a word.
    fn word_at(&mut self, access: &Access<'_>, index: usize) -> Option<ExprId> {
        let (types, pointer) = (self.types(), access.values[index]);
        let pointee = types
            .pointee(self.ty(pointer))
            .filter(|&pointee| types.size(pointee) == types.size(access.word) || types.is_void(pointee))?;
        let variant = Variant { may_alias: true, align: Some(types.align(access.ty)), ..Variant::default() };
        let word = if types.is_integer(pointee) && types.is_integer(access.ty) {
            access.word
        } else {
            self.tree.types.with_variant(access.word, variant)
        };
        let ty = self.tree.types.pointer_to(word);
        let pointer = self.convert(pointer, ty);
        Some(self.node(ExprKind::Deref(pointer), word, access.name.1))
    }

    /// An argument that gives a value, itself or if `indirect` by pointing to it.
    fn word_operand(&mut self, access: &Access<'_>, index: usize, indirect: bool) -> Option<ExprId> {
        let value = access.values[index];
        let value = if indirect {
            self.word_at(access, index).map(|place| self.load(place))?
        } else if self.types().is_bool(access.ty) || self.types().is_float(self.ty(value)) {
            self.converted_argument(access, index, access.ty)
        } else {
            Some(value).filter(|_| self.types().is_scalar(self.ty(value)))?
        };
        Some(self.convert(value, access.word))
    }

    /// Yields a word as the object's type, or stores it through the argument `destination`.
    fn word_result(&mut self, access: &Access<'_>, value: ExprId, destination: Option<usize>) -> Option<ExprId> {
        let Some(index) = destination else { return Some(self.convert(value, access.ty)) };
        let place = self.word_at(access, index)?;
        let store = self.node(ExprKind::Assign { place, value }, access.word, access.name.1);
        Some(self.convert(store, Type::VOID))
    }

    fn sized_atomic(&mut self, atomic: Atomic, access: &Access<'_>) -> Option<ExprId> {
        let (location, word, last) = (access.name.1, access.word, access.values.len() - 1);
        let pointer_type = self.tree.types.pointer_to(word);
        let pointer = self.convert(access.values[0], pointer_type);
        let order = match atomic {
            Atomic::Lock => self.int(ACQUIRE, Type::INT, location),
            Atomic::Unlock => self.int(RELEASE, Type::INT, location),
            Atomic::CompareAndSwap { .. } | Atomic::Modify { legacy: true, .. } => {
                self.int(SEQUENTIAL, Type::INT, location)
            }
            _ => self.converted_argument(access, last, Type::INT),
        };
        let operand = match atomic {
            Atomic::Load { indirect } => {
                let value = self.builtin(Builtin::AtomicLoad, &[pointer, order], word, location);
                return self.word_result(access, value, indirect.then_some(1));
            }
            Atomic::CompareExchange { indirect } => {
                let (expected, desired) = (self.word_at(access, 1)?, self.word_operand(access, 2, indirect)?);
                let (expected, success) = (
                    self.address(expected, self.ty(expected), location),
                    self.converted_argument(access, 4, Type::INT),
                );
                let builtin = Builtin::AtomicCompareExchange { weak: self.known_truth(access.values[3]) == Some(true) };
                let stored = self.builtin(builtin, &[pointer, expected, desired, success, order], Type::BOOL, location);
                return Some(self.keeping_effects(&access.values[3..4], stored));
            }
            Atomic::CompareAndSwap { yields_old } => return self.compare_and_swap(access, pointer, order, yields_old),
            Atomic::Clear | Atomic::Unlock | Atomic::TestAndSet => {
                self.int((atomic == Atomic::TestAndSet).into(), word, location)
            }
            Atomic::Store { indirect } | Atomic::Exchange { indirect } => self.word_operand(access, 1, indirect)?,
            _ => self.word_operand(access, 1, false)?,
        };
        let builtin = match atomic {
            Atomic::Store { .. } | Atomic::Clear | Atomic::Unlock => {
                return Some(self.builtin(Builtin::AtomicStore, &[pointer, operand, order], Type::VOID, location));
            }
            Atomic::Modify { operation, yields_old, .. } => Builtin::AtomicModify { operation, yields_old },
            _ => Builtin::AtomicExchange,
        };
        let value = self.builtin(builtin, &[pointer, operand, order], word, location);
        match atomic {
            Atomic::TestAndSet => Some(self.convert(value, Type::BOOL)),
            _ => self.word_result(access, value, (atomic == Atomic::Exchange { indirect: true }).then_some(2)),
        }
    }

    fn compare_and_swap(
        &mut self,
        access: &Access<'_>,
        pointer: ExprId,
        order: ExprId,
        yields_old: bool,
    ) -> Option<ExprId> {
        let (location, expected, desired) =
            (access.name.1, self.word_operand(access, 1, false)?, self.word_operand(access, 2, false)?);
        let seen = self.hidden_variable(access.word, location);
        let (store, place) = (self.store_variable(seen, expected), self.reference(seen, location));
        let address = self.address(place, access.word, location);
        let swapped = self.builtin(
            Builtin::AtomicCompareExchange { weak: false },
            &[pointer, address, desired, order, order],
            Type::BOOL,
            location,
        );
        if !yields_old {
            return Some(self.after([store], swapped));
        }
        let old = self.load_variable(seen, location);
        let old = self.convert(old, access.ty);
        Some(self.after([store, swapped], old))
    }
}
