//! The builtins of GNU's vector extension. `None` means that the arguments have the wrong types.

use crate::c::builtins::Builtin;
use crate::c::sema::Checker;
use crate::c::tree::{ExprId, ExprKind};
use crate::c::types::{Type, TypeKind};
use crate::diagnostics::msg;
use crate::support::source::Location;

impl Checker<'_> {
    fn vector_shape(&self, ty: Type) -> Option<(Type, u32)> {
        if let TypeKind::Vector { element, lanes } = self.types().kind(ty) { Some((element, lanes)) } else { None }
    }

    pub fn convert_vector(&mut self, vector: ExprId, ty: Type, location: Location) -> ExprId {
        let (value, ty) = (self.operand(vector), self.tree.types.unqualified(ty));
        match (self.vector_shape(self.ty(value)), self.vector_shape(ty)) {
            (Some(from), Some(to)) if from.1 == to.1 => self.node(ExprKind::Convert(value), ty, location),
            _ if self.is_error(value) || ty.is_error() => self.erroneous(location),
            _ => self.fail(
                location,
                msg!("'__builtin_convertvector' needs two vector types with the same number of elements"),
            ),
        }
    }

    /// `(vector, mask)` or `(first, second, mask)`.
    pub(super) fn shuffle(&mut self, values: &[ExprId], location: Location) -> Option<ExprId> {
        let ((&mask, vectors), ty, mut setup) = (values.split_last()?, self.ty(values[0]), Vec::new());
        let ((_, lanes), (index, mask_lanes)) = (self.vector_shape(ty)?, self.vector_shape(self.ty(mask))?);
        let fits = lanes == mask_lanes
            && self.types().is_integer(index)
            && self.types().size(ty) == self.types().size(self.ty(mask));
        let (first, second) = match *vectors {
            [only] if fits => [self.shared(only, &mut setup); 2].into(),
            [first, second] if fits && self.compatible(ty, self.ty(second)) => (first, second),
            _ => return None,
        };
        let shuffled = self.builtin(Builtin::Shuffle, &[first, second, mask], ty, location);
        Some(self.after(setup, shuffled))
    }

    /// `(first, second, indexes...)`, where -1 asks for any value.
    pub(super) fn shuffle_vector(&mut self, values: &[ExprId], location: Location) -> Option<ExprId> {
        let (vectors, indexes) = values.split_at(2);
        let ((element, split), (other, rest)) =
            (self.vector_shape(self.ty(vectors[0]))?, self.vector_shape(self.ty(vectors[1]))?);
        let mut setup = Vec::new();
        let vectors = (element == other && indexes.len().is_power_of_two())
            .then(|| [0, 1].map(|which| self.shared(vectors[which], &mut setup)))?;
        let ty = self.tree.types.intern(TypeKind::Vector { element, lanes: indexes.len() as u32 });
        let result = self.hidden_variable(ty, location);
        let mut builder = self.begin_initializer(result);
        self.open_braces(&mut builder, false, location);
        for &index in indexes {
            let index =
                self.int_value(index).filter(|index| (-1..i128::from(split + rest)).contains(index))?.max(0) as u32;
            let position = self.int((if index < split { index } else { index - split }).into(), Type::INT, location);
            let lane = self.subscript(vectors[usize::from(index >= split)], position, location);
            self.initialize_next(&mut builder, lane);
        }
        self.finish_initializer(builder);
        let literal = self.literal_place(result);
        let value = self.load(literal);
        Some(self.after(setup, value))
    }
}
