//! The GIMPLE passes. `passes.def` gives their order, and `docs/gimple.md` says what each is for.

mod alignment;
mod assumptions;
mod bswap;
mod builtins;
pub mod dce;
mod dse;
mod fab;
mod fma;
mod forbidden_calls;
mod forwprop;
mod fre;
mod hoist;
mod loops;
mod numbering;
mod phiopt;
mod pre;
mod predict;
mod reassoc;
mod rewrite;
mod sink;
mod ssa;
mod store_merging;
mod switch_conversion;
mod tailcall;
mod thread;
mod uncross;
mod vrp;

use super::{FoldContext, Type};
use crate::options::Options;
use crate::pipeline::{Pass, PassContext, PassInfo, PlainPass, Properties, on_ssa};
use crate::support::mode::Mode;

pub const PASSES: &[Pass] = &[
    Pass::Gimple(&PlainPass(PassInfo::new("ssa").provides(Properties::SSA), |_| true, ssa::run)),
    Pass::Gimple(&on_ssa("sra", |options| options.flags.tree_sra, ssa::run)),
    Pass::Gimple(&on_ssa("forwprop", |options| options.flags.tree_forwprop, forwprop::run)),
    Pass::Gimple(&on_ssa("fre", |options| options.flags.tree_fre, fre::run)),
    Pass::Gimple(&on_ssa("fab", |_| true, fab::run)),
    Pass::Gimple(&on_ssa("forbidden_calls", |_| true, forbidden_calls::run)),
    Pass::Gimple(&on_ssa("dce", |options| options.flags.tree_dce, dce::run)),
    Pass::Gimple(&on_ssa("reassoc", |options| options.flags.tree_reassoc, reassoc::run)),
    Pass::Gimple(&on_ssa("bswap", |options| options.flags.expensive_optimizations, bswap::run)),
    Pass::Gimple(&on_ssa("store_merging", |options| options.flags.store_merging, store_merging::run)),
    Pass::Gimple(&on_ssa("uncross", |options| options.flags.tree_sink, uncross::run)),
    Pass::SimpleIpa(&switch_conversion::SwitchConversion),
    Pass::Gimple(&on_ssa("hoist", |options| options.flags.tree_pre, hoist::run)),
    Pass::Gimple(&on_ssa("dse", |options| options.flags.tree_dse, dse::run)),
    Pass::Gimple(&on_ssa("profile_estimate", Options::optimize, predict::run)),
    Pass::Gimple(&on_ssa("vrp", |options| options.flags.tree_vrp || options.flags.tree_bit_ccp, vrp::run)),
    Pass::Gimple(&on_ssa("ethread", |options| options.flags.thread_jumps, thread::run_early)),
    Pass::Gimple(&on_ssa("thread", |options| options.flags.thread_jumps, thread::run)),
    Pass::Gimple(&on_ssa("phiopt", |options| options.flags.ssa_phiopt, phiopt::run)),
    Pass::Gimple(&on_ssa("ifcvt", |options| options.flags.if_conversion, phiopt::run_late)),
    Pass::Gimple(&on_ssa("pre", |options| options.flags.tree_pre, pre::run)),
    Pass::Gimple(&on_ssa("sink", |options| options.flags.tree_sink, sink::run)),
    Pass::Gimple(&on_ssa("assumptions", Options::optimize, assumptions::run)),
    Pass::Gimple(&on_ssa("fma", |options| options.optimize() && options.contracts_floating_point(), fma::run)),
    Pass::Gimple(&on_ssa("tailr", |options| options.flags.optimize_sibling_calls, tailcall::eliminate_recursion)),
    Pass::Gimple(&on_ssa("tailc", |options| options.flags.optimize_sibling_calls, tailcall::mark)),
    Pass::Gimple(&on_ssa("alignment", |options| options.flags.tree_bit_ccp, alignment::run)),
    Pass::Gimple(&on_ssa("ch", |options| options.flags.tree_ch, loops::header_copying::run)),
    Pass::Gimple(&on_ssa("lim", |options| options.flags.tree_loop_im, loops::invariants::run)),
    Pass::Gimple(&on_ssa("unswitch", |options| options.flags.unswitch_loops, loops::unswitching::run)),
    Pass::Gimple(&on_ssa("ldist", |options| options.flags.tree_loop_distribute_patterns, loops::idioms::run)),
    Pass::Gimple(&on_ssa("sccp", |options| options.flags.tree_scev_cprop, loops::final_values::run)),
    Pass::Gimple(&on_ssa("cunroll", |options| options.flags.tree_loop_optimize, loops::unrolling::unroll_completely)),
    Pass::Gimple(&on_ssa("evect", |options| options.flags.tree_loop_vectorize, loops::vectorize::run_early)),
    Pass::Gimple(&on_ssa("vect", |options| options.flags.tree_loop_vectorize, loops::vectorize::run)),
    Pass::Gimple(&on_ssa("unroll", |options| options.flags.unroll_loops, loops::unrolling::unroll_partially)),
    Pass::Gimple(&on_ssa("ivopts", |options| options.flags.ivopts, loops::ivopts::run)),
];

impl<'a> PassContext<'a> {
    pub fn folding(&self) -> FoldContext<'a> {
        FoldContext {
            machine: Some(self.target.machine()),
            ..FoldContext::new(self.module, self.options, self.target.layout())
        }
    }
}

/// Whether the target has a standard pattern, such as `smin` and `3`, for the mode or for a word that holds it.
fn target_has(cx: &PassContext, name: &str, mode: Mode, suffix: &str) -> bool {
    let word = cx.target.layout().word;
    let has = |mode| cx.target.machine().named(&format!("{name}{}{suffix}", Type::of(mode))).is_some();
    has(mode) || (mode.is_int() && mode.bits() < word.bits() && has(word))
}
