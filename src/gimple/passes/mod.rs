//! The GIMPLE passes. `passes.def` gives their order, and `docs/gimple.md` says what each is for.

mod builtins;
mod dce;
mod fab;
mod forbidden_calls;
mod forwprop;
mod fre;
mod numbering;
mod rewrite;
mod ssa;

use super::{FoldContext, Function};
use crate::options::Options;
use crate::pipeline::{FunctionPass, Pass, PassContext, PassInfo, Properties, Todo};

pub const PASSES: &[Pass] = &[
    Pass::Gimple(&Plain(PassInfo::new("ssa").provides(Properties::SSA), |_| true, ssa::run)),
    Pass::Gimple(&on_ssa("sra", |options| options.flags.tree_sra, ssa::run)),
    Pass::Gimple(&on_ssa("forwprop", |options| options.flags.tree_forwprop, forwprop::run)),
    Pass::Gimple(&on_ssa("fre", |options| options.flags.tree_fre, fre::run)),
    Pass::Gimple(&on_ssa("fab", |_| true, fab::run)),
    Pass::Gimple(&on_ssa("forbidden_calls", |_| true, forbidden_calls::run)),
    Pass::Gimple(&on_ssa("dce", |options| options.flags.tree_dce, dce::run)),
];

/// A pass that is a gate and a function.
struct Plain(PassInfo, fn(&Options) -> bool, fn(&mut PassContext, &mut Function) -> Todo);

const fn on_ssa(
    name: &'static str,
    gate: fn(&Options) -> bool,
    run: fn(&mut PassContext, &mut Function) -> Todo,
) -> Plain {
    Plain(PassInfo::new(name).requires(Properties::SSA), gate, run)
}

impl FunctionPass<Function> for Plain {
    fn info(&self) -> PassInfo {
        self.0
    }

    fn gate(&self, options: &Options) -> bool {
        self.1(options)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        self.2(cx, func)
    }
}

impl<'a> PassContext<'a> {
    pub fn folding(&self) -> FoldContext<'a> {
        FoldContext::new(self.module, self.options, self.target.layout())
    }
}
