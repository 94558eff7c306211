//! What the shape of an expression alone says about its chances, so that combine seldom asks the recognizer in vain.

use crate::md::Machine;
use crate::rtl::{Code, Pool, Rtx};
use smallvec::SmallVec;

/// The operations that a bit-field is spelled with.
const FIELD_CODES: [Code; 8] = {
    use Code::*;
    [And, Ashift, Lshiftrt, Ashiftrt, ZeroExtend, SignExtend, ZeroExtract, SignExtract]
};

type Parts = SmallVec<[Rtx; 8]>;

#[derive(Clone, Copy)]
pub struct Shapes<'a>(pub &'a Machine);

impl Shapes<'_> {
    /// Whether every nesting of operations in `x` occurs in some pattern, or might if a bit-field were spelled otherwise.
    pub fn could_grow(self, pool: &Pool, x: Rtx) -> bool {
        let parent = pool.code(x);
        let takes_fields = || {
            is_field_code(parent)
                || parent.comparison().is_some()
                || FIELD_CODES.iter().any(|&code| self.0.nests(parent, code))
        };
        parent.is_constant()
            || pool.operands(x).iter().all(|&operand| {
                let child = pool.code(operand);
                let fits = match child {
                    Code::Mem => parent == Code::Set || is_field_code(parent) || self.0.nests(parent, child),
                    _ => self.fits(parent, child) || (is_field_code(child) && takes_fields()),
                };
                fits && (child.arity() == Some(0) || self.could_grow(pool, operand))
            })
    }

    fn fits(self, parent: Code, child: Code) -> bool {
        !is_operation(child) || parent == Code::Set || self.0.nests(parent, child)
    }

    pub fn has_misfits(self, pool: &Pool, x: Rtx) -> bool {
        let parent = pool.code(x);
        let is_or_has_one = |&operand: &Rtx| {
            let child = pool.code(operand);
            child.arity() != Some(0) && (!self.fits(parent, child) || self.has_misfits(pool, operand))
        };
        !parent.is_constant() && pool.operands(x).iter().any(is_or_has_one)
    }

    /// The operations in `x` that no pattern has in such a place.
    fn misfits(self, pool: &Pool, x: Rtx) -> Parts {
        let mut found = Parts::new();
        visit_nestings(pool, x, &mut |parent, child| {
            if !self.fits(parent, pool.code(child)) {
                found.push(child);
            }
        });
        found
    }

    /// The operations inside `set` that could be computed first, leaving two expressions without misfits.
    pub fn cuts(self, pool: &Pool, set: Rtx) -> Parts {
        let mut parts = self.misfits(pool, set);
        match parts.len() {
            0 => visit_nestings(pool, set, &mut |parent, child| {
                if parent != Code::Set && is_operation(pool.code(child)) {
                    parts.push(child);
                }
            }),
            1 => {}
            _ => parts.clear(),
        }
        parts.retain(|part| pool.mode(*part).bits() > 0);
        parts
    }
}

fn visit_nestings(pool: &Pool, x: Rtx, visit: &mut impl FnMut(Code, Rtx)) {
    for &operand in pool.operands(x).iter().filter(|_| !pool.code(x).is_constant()) {
        visit(pool.code(x), operand);
        if pool.code(operand).arity() != Some(0) {
            visit_nestings(pool, operand, visit);
        }
    }
}

pub fn contains(pool: &Pool, x: Rtx, part: Rtx) -> bool {
    x == part || pool.operands(x).iter().any(|&operand| contains(pool, operand, part))
}

fn is_operation(code: Code) -> bool {
    code.arity() != Some(0) && !code.is_constant() && !matches!(code, Code::Subreg | Code::Mem)
}

pub fn is_field_code(code: Code) -> bool {
    code == Code::Subreg || FIELD_CODES.contains(&code)
}

pub fn count_side_effects(pool: &Pool, x: Rtx) -> usize {
    if !pool.has_side_effects(x) {
        return 0;
    }
    let inside = pool.operands(x).iter().map(|&operand| count_side_effects(pool, operand)).sum::<usize>();
    let is_volatile = pool.as_mem(x).map_or(pool.code(x) == Code::UnspecVolatile, |(_, attrs)| attrs.is_volatile);
    (inside + usize::from(is_volatile)).max(1)
}

/// `source` itself, its other spellings, and it with one operand spelled another way.
pub fn spellings(pool: &mut Pool, source: Rtx) -> SmallVec<[Rtx; 8]> {
    let mut all = pool.spellings(source);
    if all.is_empty() && is_operation(pool.code(source)) {
        let mut operands = SmallVec::<[Rtx; 4]>::from_slice(pool.operands(source));
        for index in 0..operands.len() {
            let original = operands[index];
            for spelling in pool.spellings(original) {
                operands[index] = spelling;
                all.push(pool.with_operands(source, &operands));
            }
            operands[index] = original;
        }
    }
    all.insert(0, source);
    all
}
