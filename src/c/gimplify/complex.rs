//! Complex arithmetic on pairs of values.

use super::{CType, Lowering, Operand};
use crate::c::tree::BinaryOp::{self, Add, Divide, Multiply, Subtract};
use crate::gimple::{Effects, Value};
use crate::support::arith::Comparison;

type Parts = [Value; 2];

impl Lowering<'_, '_> {
    pub(super) fn complex_binary(&mut self, op: BinaryOp, left: Parts, right: Parts, ty: CType) -> Parts {
        let part = self.component(ty);
        let is_careful = self.func.ty(left[0]).is_float() && !self.unit.options.flags.cx_limited_range;
        let ([a, b], [c, d]) = (left, right);
        match op {
            Multiply => {
                let product = [self.products(Subtract, [a, c, b, d], part), self.products(Add, [a, d, b, c], part)];
                if is_careful { self.recover_infinities(product, left, right, ty) } else { product }
            }
            Divide if is_careful => self.complex_library_call("div", left, right, ty),
            Divide => {
                let norm = self.products(Add, [c, c, d, d], part);
                let scaled = [self.products(Add, [a, c, b, d], part), self.products(Subtract, [b, c, a, d], part)];
                scaled.map(|value| self.scalar_binary(Divide, value, norm, part))
            }
            _ => [self.scalar_binary(op, a, c, part), self.scalar_binary(op, b, d, part)],
        }
    }

    /// `a * b op c * d`
    fn products(&mut self, op: BinaryOp, [a, b, c, d]: [Value; 4], ty: CType) -> Value {
        let (first, second) = (self.scalar_binary(Multiply, a, b, ty), self.scalar_binary(Multiply, c, d, ty));
        self.scalar_binary(op, first, second, ty)
    }

    /// The schoolbook product of infinities can be a NaN where Annex G wants an infinity; the library gets it right.
    fn recover_infinities(&mut self, product: Parts, left: Parts, right: Parts, ty: CType) -> Parts {
        let has_nan = self.compare(Comparison::Unordered, product[0], product[1]);
        let arms = self.choose(has_nan, |this, is_nan| {
            Operand::Complex(if is_nan { this.complex_library_call("mul", left, right, ty) } else { product })
        });
        arms.parts()
    }

    fn complex_library_call(&mut self, operation: &str, left: Parts, right: Parts, ty: CType) -> Parts {
        // The library names a complex mode after its parts: `dc` for two of `df`.
        let name = format!("__{operation}{}3", self.func.ty(left[0]).to_string().replace('f', "c"));
        let arguments =
            [left[0], left[1], right[0], right[1]].map(|value| (Operand::Scalar(value), self.component(ty)));
        let effects = if self.unit.is_returned_in_memory(ty) { Effects::Any } else { Effects::Reads };
        self.call_runtime(&name, effects, &arguments, ty).parts()
    }
}
