//! The attributes that make a different type: `mode` and `vector_size`.

use super::Attribute;
use crate::c::attributes::{AttributeKind as Kind, without_underscores};
use crate::c::sema::Checker;
use crate::c::types::{FloatKind, Type, TypeKind, Variant};
use crate::diagnostics::{msg, msg_plural};
use crate::support::mode::Mode;

const MAX_LANES: u64 = 1 << 16;

impl Checker<'_> {
    pub(super) fn shaped_type<'l>(&mut self, mut ty: Type, list: impl IntoIterator<Item = &'l Attribute>) -> Type {
        for attribute in list {
            let shaped = match attribute.info.kind {
                _ if ty.is_error() => break,
                Kind::Mode => self.type_with_mode(ty, attribute),
                Kind::VectorSize => {
                    self.number_argument(attribute, 0).and_then(|bytes| self.vector_type(ty, bytes, attribute))
                }
                _ => continue,
            };
            let variant = Variant { typedef: None, align: None, ..self.types().variant(ty) };
            let shaped = self.tree.types.with_variant(shaped.unwrap_or(Type::ERROR), variant);
            ty = self.tree.types.qualified(shaped, ty.qualifiers());
        }
        ty
    }

    fn vector_type(&mut self, element: Type, bytes: u64, attribute: &Attribute) -> Option<Type> {
        let types = self.types();
        let size = types.fixed_size(element).filter(|_| types.is_real(element) && !types.is_bool(element));
        let Some(lanes) = size.filter(|&size| bytes.is_multiple_of(size)).map(|size| bytes / size) else {
            self.error(
                attribute.location,
                msg_plural!(
                    bytes,
                    "a vector of {0} byte cannot be made of '{1}'",
                    "a vector of {0} bytes cannot be made of '{1}'",
                    bytes,
                    self.spell(element)
                ),
            );
            return None;
        };
        if !lanes.is_power_of_two() || lanes > MAX_LANES {
            self.error(
                attribute.location,
                msg!("the number of vector components, {0}, is not a power of two up to {1}", lanes, MAX_LANES),
            );
            return None;
        }
        let element = types.int_kind(element).map_or(types.main(element), Type::int);
        Some(self.tree.types.intern(TypeKind::Vector { element, lanes: lanes as u32 }))
    }

    fn type_with_mode(&mut self, ty: Type, attribute: &Attribute) -> Option<Type> {
        let (types, name) = (self.types(), without_underscores(&self.text(attribute.word)).to_string());
        let mode = match name.as_str() {
            "byte" => Some(Mode::QI),
            "word" | "unwind_word" | "libgcc_cmp_return" | "libgcc_shift_count" => Some(types.layout.word),
            "pointer" => Some(types.layout.pointer),
            _ if types.is_complex(ty) => Mode::parse(&name.replace('C', "F")),
            _ => Mode::parse(&name),
        };
        let (part, lane) = (types.element(ty).filter(|_| types.is_complex(ty)), mode.unwrap_or(Mode::VOID).element());
        let scalar = if types.is_float(part.unwrap_or(ty)) {
            let kinds = [FloatKind::Float16, FloatKind::Float, FloatKind::Double, FloatKind::LongDouble];
            kinds
                .map(Type::float)
                .into_iter()
                .find(|&candidate| types.mode(candidate) == lane && types.is_available(candidate))
        } else if types.is_integer(ty) && lane.is_int() {
            types.int_of_bits(lane.bits(), types.is_signed(ty))
        } else {
            Some(ty).filter(|_| types.is_pointer(ty) && lane == types.layout.pointer)
        };
        match (scalar, mode) {
            (Some(scalar), Some(mode)) if mode.is_vector() => self.vector_type(scalar, mode.bytes().into(), attribute),
            (Some(scalar), _) if part.is_some() => Some(self.complex_of(scalar)),
            (Some(scalar), _) => Some(scalar),
            (None, _) => {
                self.error(
                    attribute.location,
                    msg!("mode '{0}' cannot be applied to type '{1}'", name, self.spell(ty)),
                );
                None
            }
        }
    }
}
