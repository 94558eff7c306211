//! The options of a function that has the attribute `optimize`, or that follows `#pragma GCC optimize`.
//!
//! A level changes which optimizations run, and nothing about what the code means: a unit that is compiled without
//! strict aliasing stays so in a function that asks for `O2`.

use super::switches::{SWITCHES, Switch};
use super::table::Group;
use super::{Flags, Options};

/// The switches outside the optimizer's own that may differ from one function to the next.
const MEANINGS: &str = "associative-math cx-limited-range delete-null-pointer-checks finite-math-only jump-tables \
    math-errno omit-frame-pointer reciprocal-math rounding-math signaling-nans signed-zeros strict-aliasing \
    trapping-math trapv unsafe-math-optimizations wrapv";

impl Switch {
    fn follows_level(&self) -> bool {
        matches!(self.group, Group::Optimization) || self.name == "omit-frame-pointer"
    }

    pub(super) fn may_vary(&self) -> bool {
        self.follows_level() || MEANINGS.split_ascii_whitespace().any(|name| name == self.name)
    }
}

impl Options {
    /// Applies one word, such as `O3`, `2`, `no-strict-aliasing` or `-fwrapv`. `None` if it cannot apply to a function.
    pub fn tune(&mut self, word: &str) -> Option<()> {
        let flag = match word.bytes().next()? {
            b'-' => word.to_owned(),
            b'O' => format!("-{word}"),
            first if first.is_ascii_digit() || word == "s" => format!("-O{word}"),
            _ => format!("-f{word}"),
        };
        let parsed = super::parse::Parser::of_flag(&flag)?;
        if flag.starts_with("-O") {
            let before = Flags::defaults_for(self);
            self.level = parsed.options.level;
            let after = Flags::defaults_for(self);
            for switch in SWITCHES.iter().filter(|it| it.follows_level()) {
                if (switch.get)(&self.flags) == (switch.get)(&before) {
                    (switch.set)(&mut self.flags, (switch.get)(&after));
                }
            }
        } else if parsed.options.fp_contract.is_some() {
            self.fp_contract = parsed.options.fp_contract;
        } else if parsed.options.vector_cost_model.is_some() {
            self.vector_cost_model = parsed.options.vector_cost_model;
        } else if parsed.switches.is_empty() {
            return super::ignored::is_ignored(&flag).then_some(());
        }
        parsed.switches.iter().all(|(switch, _)| switch.may_vary()).then_some(())?;
        parsed.switches.into_iter().for_each(|(switch, on)| (switch.set)(&mut self.flags, on));
        Some(())
    }

    /// Whether passes that run under these options keep what code written for `other` may rely on.
    /// Overflow and aliasing are no concern, since each operation and access says what it promises.
    pub fn respects(&self, other: &Self) -> bool {
        let liberties = |options: &Self| {
            let flags = &options.flags;
            [
                flags.associative_math,
                flags.delete_null_pointer_checks,
                flags.finite_math_only,
                flags.reciprocal_math,
                flags.unsafe_math_optimizations,
                !flags.math_errno,
                !flags.rounding_math,
                !flags.signaling_nans,
                !flags.signed_zeros,
                !flags.trapping_math,
                options.contracts_floating_point(),
            ]
        };
        (other.optimize() || !self.optimize())
            && liberties(self).into_iter().zip(liberties(other)).all(|(taken, allowed)| allowed || !taken)
    }
}
