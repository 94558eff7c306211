//! Multiplication by constants, and the high halves of products.

use super::Emitter;
use crate::rtl::{Code, Rtx};
use crate::support::arith::{BinaryOp, UnaryOp};
use crate::support::mode::Mode;
use smallvec::SmallVec;

/// One step from the product so far, `p`, toward a multiple of `x`.
#[derive(Clone, Copy)]
enum Step {
    /// `p << n`
    Shift(u32),
    /// `(p << n) ± x`
    WithFactor(u32, BinaryOp),
    /// `(p << n) ± p`
    WithProduct(u32, BinaryOp),
    Negate,
}

type Recipe = SmallVec<[Step; 8]>;

/// Collects the ways of reaching `target` from 1 in at most `budget` steps. `rest` holds the later steps, last first.
fn find_recipes(target: u128, budget: u32, rest: &mut Recipe, found: &mut Vec<Recipe>) {
    if target == 1 {
        return found.push(rest.iter().rev().copied().collect());
    }
    if budget == 0 {
        return;
    }
    let mut after = |step, earlier| {
        rest.push(step);
        find_recipes(earlier, budget - 1, rest, found);
        rest.pop();
    };
    if target.is_multiple_of(2) {
        return after(Step::Shift(target.trailing_zeros()), target >> target.trailing_zeros());
    }
    for (op, even) in [(BinaryOp::Add, target - 1), (BinaryOp::Sub, target + 1)] {
        after(Step::WithFactor(even.trailing_zeros(), op), even >> even.trailing_zeros());
    }
    for shift in 1..target.ilog2().min(16) {
        for (op, factor) in [(BinaryOp::Add, (1 << shift) + 1), (BinaryOp::Sub, (1 << shift) - 1)] {
            if factor > 1 && target.is_multiple_of(factor) {
                after(Step::WithProduct(shift, op), target / factor);
            }
        }
    }
}

impl Emitter<'_> {
    /// Shifts and adds, if they are cheaper than a multiplication.
    pub(super) fn multiply_by_constant(&mut self, mode: Mode, x: Rtx, bits: u128) -> Option<Rtx> {
        const MOST_RECIPES_COSTED: usize = 4;
        if bits.is_power_of_two() {
            return Some(self.binary_constant(BinaryOp::Shl, mode, x, bits.ilog2().into()));
        }
        let value = mode.signed(bits);
        let can_multiply = self.has_operation(BinaryOp::Mul, self.word_mode());
        let mut recipes = Vec::new();
        let mut last_steps: Recipe = (value < 0).then_some(Step::Negate).into_iter().collect();
        find_recipes(value.unsigned_abs(), if can_multiply { 3 } else { 6 }, &mut last_steps, &mut recipes);
        recipes.sort_by_key(Recipe::len);
        recipes.first()?;

        let (x, mut factor) = (self.force_value(mode, x), self.constant(mode, bits));
        if !self.for_size && !self.is_multiword(mode) {
            // Where speed matters, the constant is loaded outside the loop.
            factor = self.pseudo(mode);
        }
        let to_beat = self.cost_of(|this| _ = this.plain_binary(BinaryOp::Mul, mode, x, factor));
        let costed =
            recipes.iter().take(MOST_RECIPES_COSTED).map(|it| (self.cost_of(|this| _ = this.follow(it, mode, x)), it));
        let (cost, recipe) = costed.min_by_key(|&(cost, _)| cost)?;
        (cost < to_beat).then(|| self.follow(recipe, mode, x))
    }

    /// A value in registers.
    pub(super) fn force_value(&mut self, mode: Mode, x: Rtx) -> Rtx {
        if self.is_group(x) { x } else { self.force_reg(mode, x) }
    }

    fn follow(&mut self, recipe: &[Step], mode: Mode, x: Rtx) -> Rtx {
        recipe.iter().fold(x, |product, &step| match step {
            Step::Shift(count) => self.binary_constant(BinaryOp::Shl, mode, product, count.into()),
            Step::WithFactor(count, op) => self.shift_and_add(op, mode, product, count, x),
            Step::WithProduct(count, op) => self.shift_and_add(op, mode, product, count, product),
            Step::Negate => self.unary(UnaryOp::Neg, mode, product),
        })
    }

    /// `(a << count) ± b`, as one instruction if there is one.
    fn shift_and_add(&mut self, op: BinaryOp, mode: Mode, a: Rtx, count: u32, b: Rtx) -> Rtx {
        let modes = std::iter::once(mode).chain(self.promotions(mode));
        for wide in modes.filter(|_| mode.bits() <= self.word_mode().bits()).collect::<SmallVec<[Mode; 4]>>() {
            let (result, amount) = (self.pseudo(wide), self.int(count.into()));
            let (a, b) = (self.lowpart(wide, mode, a), self.lowpart(wide, mode, b));
            let shifted = self.func.pool.make(Code::Ashift, wide, &[a, amount]);
            let sum = self.func.pool.make(op.into(), wide, &[shifted, b]);
            let set = self.func.pool.set(result, sum);
            if self.try_insn(set) {
                return self.lowpart(mode, wide, result);
            }
        }
        let shifted = self.binary_constant(BinaryOp::Shl, mode, a, count.into());
        self.binary(op, mode, shifted, b)
    }

    /// The low and the high half of a product.
    pub fn full_product(&mut self, signed: bool, mode: Mode, a: Rtx, b: Rtx) -> [Rtx; 2] {
        let high = if signed { BinaryOp::MulHigh } else { BinaryOp::UMulHigh };
        let is_one_instruction =
            |double| self.find(if signed { "mul" } else { "umul" }, &[mode, double], "3").is_some();
        if (!self.has_operation(high, mode)
            || (mode == self.word_mode() && mode.double().is_some_and(is_one_instruction)))
            && let Some(halves) = self.widening_product(signed, mode, a, b)
        {
            return halves;
        }
        [self.plain_binary(BinaryOp::Mul, mode, a, b), self.binary(high, mode, a, b)]
    }

    fn widening_product(&mut self, signed: bool, mode: Mode, a: Rtx, b: Rtx) -> Option<[Rtx; 2]> {
        let double = mode.double()?;
        let (wide, product) = if let Some(wide) = self.promotions(mode).next() {
            let (a, b) = (self.convert(wide, mode, a, signed), self.convert(wide, mode, b, signed));
            (wide, self.binary(BinaryOp::Mul, wide, a, b))
        } else {
            let code = self.find(if signed { "mul" } else { "umul" }, &[mode, double], "3")?;
            (double, self.try_pattern(code, double, &[(mode, a), (mode, b)])?)
        };
        let high = self.binary_constant(BinaryOp::LShr, wide, product, mode.bits().into());
        Some([product, high].map(|half| self.lowpart(mode, wide, half)))
    }

    /// The high half of a product, where no pattern gives just that.
    pub(super) fn multiply_high(&mut self, signed: bool, mode: Mode, a: Rtx, b: Rtx) -> Rtx {
        use BinaryOp::*;
        if let Some([_, high]) = self.widening_product(signed, mode, a, b) {
            return high;
        }
        if signed {
            // Reading a negative factor as unsigned adds the other factor to the high half.
            let unsigned = self.binary(UMulHigh, mode, a, b);
            return [(a, b), (b, a)].into_iter().fold(unsigned, |high, (one, other)| {
                let is_negative = self.sign_mask(mode, one);
                let excess = self.binary(And, mode, is_negative, other);
                self.binary(Sub, mode, high, excess)
            });
        }
        let (a, b) = (self.halves(mode, a), self.halves(mode, b));
        let lowest = self.binary(Mul, mode, a[0], b[0]);
        let [_, carry] = self.halves(mode, lowest);
        let first = self.multiply_add(mode, a[1], b[0], carry);
        let [middle, first_carry] = self.halves(mode, first);
        let second = self.multiply_add(mode, a[0], b[1], middle);
        let [_, second_carry] = self.halves(mode, second);
        let high = self.multiply_add(mode, a[1], b[1], first_carry);
        self.binary(Add, mode, high, second_carry)
    }

    /// The low and the high half of the bits, each zero-extended.
    fn halves(&mut self, mode: Mode, x: Rtx) -> [Rtx; 2] {
        let half = mode.bits() / 2;
        [
            self.binary_constant(BinaryOp::And, mode, x, (1 << half) - 1),
            self.binary_constant(BinaryOp::LShr, mode, x, half.into()),
        ]
    }

    fn multiply_add(&mut self, mode: Mode, a: Rtx, b: Rtx, addend: Rtx) -> Rtx {
        let product = self.binary(BinaryOp::Mul, mode, a, b);
        self.binary(BinaryOp::Add, mode, product, addend)
    }
}
