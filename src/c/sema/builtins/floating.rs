//! The builtins behind `<math.h>`, `<complex.h>` and `<tgmath.h>`. `None` means that the arguments have the wrong types.

use crate::c::builtins::{Builtin, FloatClass, FloatTest};
use crate::c::sema::Checker;
use crate::c::tree::{BinaryOp, Comparison, ExprFlags, ExprId, ExprKind};
use crate::c::types::{FloatKind, Type, TypeKind};
use crate::diagnostics::msg;
use crate::support::float;
use crate::support::source::Location;

impl Checker<'_> {
    fn float_constant(&mut self, bits: u128, ty: Type, location: Location) -> ExprId {
        self.node(ExprKind::Float(bits), ty, location)
    }

    pub(super) fn infinity(&mut self, ty: Type, location: Location) -> ExprId {
        self.float_constant(float::infinity(self.types().mode(ty)), ty, location)
    }

    /// `None` unless the payload is a literal number.
    pub(super) fn nan(&mut self, quiet: bool, payload: ExprId, ty: Type, location: Location) -> Option<ExprId> {
        let payload = match str::from_utf8(self.literal_text(payload)?).ok()? {
            "" => 0,
            text if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) => {
                u128::from_str_radix(digits, 16).ok()?
            }
            text => u128::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok()?,
        };
        let mode = self.types().mode(ty);
        let quiet_bit = 1 << (float::precision(mode) - 2);
        let fraction = match payload & (quiet_bit - 1) {
            0 if self.target.has_legacy_nans() => quiet_bit - 1 + if quiet { 0 } else { quiet_bit },
            low if self.target.has_legacy_nans() => low | if quiet { 0 } else { quiet_bit },
            low if quiet => low | quiet_bit,
            0 => quiet_bit >> 1,
            low => low,
        };
        Some(self.float_constant(float::infinity(mode) | fraction, ty, location))
    }

    pub(super) fn classify_float(&mut self, class: FloatClass, value: ExprId, location: Location) -> Option<ExprId> {
        let mut setup = Vec::new();
        let value = self.types().is_float(self.ty(value)).then(|| self.shared(value, &mut setup))?;
        let test = self.is_in_class(class, value, location);
        Some(self.after(setup, test))
    }

    /// `value` may be evaluated more than once.
    fn is_in_class(&mut self, class: FloatClass, value: ExprId, location: Location) -> ExprId {
        let (ty, mode) = (self.ty(value), self.types().mode(self.ty(value)));
        let (magnitude, infinity) = (self.operation(Builtin::Abs, &[value], ty, location), self.infinity(ty, location));
        match class {
            FloatClass::Nan => self.compare(Comparison::Unordered, value, value, Type::INT, location),
            FloatClass::Finite => self.compare(Comparison::QuietLess, magnitude, infinity, Type::INT, location),
            FloatClass::Infinite => self.compare(Comparison::Equal, magnitude, infinity, Type::INT, location),
            FloatClass::SignedInfinite => {
                let negative = self.float_constant(float::infinity(mode) | float::sign_bit(mode), ty, location);
                let [above, below] =
                    [infinity, negative].map(|end| self.compare(Comparison::Equal, value, end, Type::INT, location));
                self.binary(BinaryOp::Subtract, above, below, location)
            }
            FloatClass::Signaling => self.is_signaling(value, location),
            FloatClass::Normal => {
                let least = self.float_constant(1 << (float::precision(mode) - 1), ty, location);
                let large_enough = self.compare(Comparison::QuietLessEqual, least, magnitude, Type::INT, location);
                let finite = self.is_in_class(FloatClass::Finite, value, location);
                self.binary(BinaryOp::And, large_enough, finite, location)
            }
        }
    }

    /// A signaling NaN is all that lies, as an integer, between infinity and the first quiet NaN, or else beyond the last.
    fn is_signaling(&mut self, value: ExprId, location: Location) -> ExprId {
        let mode = self.types().mode(self.ty(value));
        let (infinity, quiet_bit) = (float::infinity(mode), 1 << (float::precision(mode) - 2));
        let Some(word) = self.types().int_of_bits(mode.bits(), false) else {
            return self.fail(location, msg!("'__builtin_issignaling' of this type is not supported on this target"));
        };
        let bits = match self.float_value(value) {
            Some(bits) => self.int(bits as i128, word, location),
            None => self.node(ExprKind::Bitcast(value), word, location),
        };
        let (first, count) = match self.target.has_legacy_nans() {
            true => (infinity + quiet_bit, quiet_bit),
            false => (infinity + 1, quiet_bit - 1),
        };
        let [mask, first, count] =
            [float::sign_bit(mode) - 1, first, count].map(|number| self.int(number as i128, word, location));
        let magnitude = self.binary(BinaryOp::And, bits, mask, location);
        let above = self.binary(BinaryOp::Subtract, magnitude, first, location);
        self.compare(Comparison::Less, above, count, Type::INT, location)
    }

    /// `__builtin_powi`, which libgcc computes.
    pub(super) fn integer_power(&mut self, arguments: &[ExprId], ty: Type, location: Location) -> ExprId {
        let working = self.types().common_real(ty, Type::FLOAT);
        let name = self.names.intern(format!("__powi{}2", self.types().mode(working)).to_lowercase());
        let base = self.convert(arguments[0], working);
        let power = self.runtime_call(name, &[base, arguments[1]], working, location);
        self.convert(power, ty)
    }

    /// The arguments are the results for NaN, infinite, normal, subnormal and zero, then the value.
    pub(super) fn fpclassify(&mut self, values: &[ExprId], location: Location) -> Option<ExprId> {
        let (&value, results) = values.split_last()?;
        if !self.types().is_float(self.ty(value))
            || !results.iter().all(|&result| self.types().is_integer(self.ty(result)))
        {
            return None;
        }
        let mut setup = Vec::new();
        let (value, mut chosen) = (self.shared(value, &mut setup), self.convert(results[4], Type::INT));
        let [nan, infinite, normal] = [FloatClass::Nan, FloatClass::Infinite, FloatClass::Normal]
            .map(|class| self.is_in_class(class, value, location));
        for (test, &result) in [nan, infinite, normal, self.condition(value)].into_iter().zip(results).rev() {
            let result = self.convert(result, Type::INT);
            chosen = self.select(test, result, chosen, location);
        }
        Some(self.after(setup, chosen))
    }

    pub(super) fn compare_floats(
        &mut self,
        test: FloatTest,
        left: ExprId,
        right: ExprId,
        location: Location,
    ) -> Option<ExprId> {
        let is_real = self.types().is_real(self.ty(left)) && self.types().is_real(self.ty(right));
        let ty = is_real.then(|| self.common_type(left, right)).filter(|&ty| self.types().is_float(ty))?;
        let mut setup = Vec::new();
        let [left, right] = [left, right].map(|value| {
            let converted = self.convert(value, ty);
            self.shared(converted, &mut setup)
        });
        let mut compare = |comparison, one, other| self.compare(comparison, one, other, Type::INT, location);
        let result = match test {
            FloatTest::Less => compare(Comparison::QuietLess, left, right),
            FloatTest::LessEqual => compare(Comparison::QuietLessEqual, left, right),
            FloatTest::Greater => compare(Comparison::QuietLess, right, left),
            FloatTest::GreaterEqual => compare(Comparison::QuietLessEqual, right, left),
            FloatTest::Unordered => compare(Comparison::Unordered, left, right),
            FloatTest::LessGreater => {
                let (less, greater) =
                    (compare(Comparison::QuietLess, left, right), compare(Comparison::QuietLess, right, left));
                self.binary(BinaryOp::Or, less, greater, location)
            }
        };
        Some(self.after(setup, result))
    }

    pub(super) fn make_complex(&mut self, real: ExprId, imaginary: ExprId, location: Location) -> Option<ExprId> {
        let part = self.types().main(self.ty(real));
        let ty = (self.types().is_float(part) && part == self.types().main(self.ty(imaginary)))
            .then(|| self.complex_of(part))?;
        let number = self.node(ExprKind::Complex { real, imaginary }, ty, location);
        if !self.has(number, ExprFlags::NOT_CONSTANT) {
            return Some(self.reduce(number));
        }
        Some(number)
    }

    /// `__builtin_tgmath (functions..., arguments...)` calls the function that suits the arguments (C17 7.25).
    pub(super) fn tgmath(&mut self, values: &[ExprId]) -> Option<ExprId> {
        let types = self.types();
        let signature = |function: ExprId| types.signature(types.pointee(self.ty(function))?).cloned();
        let (functions, arguments) = values.split_at(values.len().checked_sub(signature(values[0])?.parameters.len())?);
        let signatures: Vec<_> = functions.iter().map(|&function| signature(function)).collect::<Option<_>>()?;
        let varies = |&index: &usize| {
            signatures.iter().any(|other| other.parameters.get(index) != signatures[0].parameters.get(index))
        };
        let generic: Vec<_> = (0..arguments.len()).filter(varies).collect();
        let part = |ty| types.main(types.element(ty).unwrap_or(ty));
        let given: Vec<_> = generic.iter().map(|&index| self.ty(arguments[index])).collect();
        let has_extended = given
            .iter()
            .any(|&ty| matches!(types.kind(part(ty)), TypeKind::Float(FloatKind::Float32x | FloatKind::Float64x)));
        let for_integer = if has_extended { Type::float(FloatKind::Float32x) } else { Type::DOUBLE };
        let reals = given.iter().map(|&ty| if types.is_float(part(ty)) { part(ty) } else { for_integer });
        let real = reals
            .reduce(|one, other| types.common_real(one, other))
            .filter(|_| given.iter().all(|&ty| types.is_arithmetic(ty)))?;
        let offered: Vec<_> =
            signatures.iter().map(|signature| signature.parameters.get(generic[0]).copied()).collect::<Option<_>>()?;
        let complex = given.iter().any(|&ty| types.is_complex(ty)) || offered.iter().all(|&ty| types.is_complex(ty));
        let find = |suits: &dyn Fn(Type) -> bool| {
            offered.iter().position(|&ty| types.is_complex(ty) == complex && suits(part(ty)))
        };
        // Functions that round to one narrower type need not exist for every argument type.
        let narrows =
            signatures.iter().all(|other| other.result == signatures[0].result) && types.is_float(signatures[0].result);
        let chosen = find(&|ty| ty == real)
            .or_else(|| find(&|ty| narrows && types.mode(ty).bits() >= types.mode(real).bits()))?;
        let callee = if let ExprKind::AddressOf(function) = self.tree[functions[chosen]].kind {
            function
        } else {
            functions[chosen]
        };
        Some(self.call(callee, arguments.to_vec()))
    }
}
