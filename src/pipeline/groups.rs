//! Passes that do nothing themselves: they gate the passes nested in them, or give a dump its usual name.

use super::{FunctionPass, IpaContext, Pass, PassContext, PassInfo, SimpleIpaPass, Todo};
use crate::gimple;
use crate::options::Options;

pub const PASSES: &[Pass] = &[
    Pass::Gimple(&Group("gimple", |_| true)),
    Pass::SimpleIpa(&Group("cgraph", |_| true)),
    Pass::SimpleIpa(&Group("local_optimizations", |_| true)),
    Pass::Gimple(&Group("early_optimizations", Options::optimize)),
    Pass::Gimple(&Group("all_optimizations", Options::optimize)),
    Pass::Gimple(&Group("thorough", Options::is_thorough)),
    Pass::Gimple(&LoopGroup("loop_preparation", Options::optimize)),
    Pass::Gimple(&LoopGroup("loop", |options| options.flags.tree_loop_optimize)),
    Pass::Gimple(&Group("optimized", |_| true)),
    Pass::Rtl(&Group("optimizations", Options::optimize)),
    Pass::Rtl(&Group("postreload", Options::optimize)),
];

struct Group(&'static str, fn(&Options) -> bool);

impl<F> FunctionPass<F> for Group {
    fn info(&self) -> PassInfo {
        PassInfo::new(self.0)
    }

    fn gate(&self, options: &Options) -> bool {
        self.1(options)
    }

    fn execute(&self, _: &mut PassContext, _: &mut F) -> Todo {
        Todo::NONE
    }
}

/// A group that passes over the functions without loops.
struct LoopGroup(&'static str, fn(&Options) -> bool);

impl FunctionPass<gimple::Function> for LoopGroup {
    fn info(&self) -> PassInfo {
        PassInfo::new(self.0)
    }

    fn gate(&self, options: &Options) -> bool {
        self.1(options)
    }

    fn execute(&self, _: &mut PassContext, func: &mut gimple::Function) -> Todo {
        if func.cfg.loops().is_empty() { Todo::SKIP_NESTED } else { Todo::NONE }
    }
}

impl SimpleIpaPass for Group {
    fn info(&self) -> PassInfo {
        PassInfo::new(self.0)
    }

    fn gate(&self, options: &Options) -> bool {
        self.1(options)
    }

    fn execute(&self, _: &mut IpaContext) {}
}
