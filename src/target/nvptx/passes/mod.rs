//! The passes that only PTX has. `passes.def` in this folder places them, and `docs/ptx.md` says what each is for.
//!
//! Until just before expand every pointer is a generic address, so the shared passes need to know nothing of spaces.
//! Then `lower` writes each address whose space is known as a cast from that space, and `infer_spaces` takes the casts away.

mod check;
mod copies;
mod finish;
mod infer_spaces;
mod lower;
mod merge_accesses;
mod narrow;
mod predicates;
mod reflect;
mod restrict;
mod split_offsets;
mod unit;
mod varargs;

use super::{SPACES, space_name};
use crate::gimple::{Effects, Op};
use crate::md::Machine;
use crate::options::Options;
use crate::pipeline::{IpaContext, Pass, PassInfo, PlainPass, Properties, SimpleIpaPass, on_ssa};
use crate::support::memory::AddressSpace;
use crate::target::Passes;

pub const PASSES: Passes = Passes {
    table: &[
        Pass::SimpleIpa(&OnUnit("constructor_kernels", unit::gather_constructors)),
        Pass::SimpleIpa(&OnUnit("shared_restrict", restrict::run)),
        Pass::SimpleIpa(&OnUnit("check_unit", check::run)),
        Pass::SimpleIpa(&OnUnit("global_space", unit::place_globals)),
        Pass::SimpleIpa(&OnUnit("valid_names", unit::make_names_valid)),
        Pass::Gimple(&on_ssa("reflect", always, reflect::run)),
        Pass::Gimple(&on_ssa("lower_varargs", always, varargs::run)),
        Pass::Gimple(&on_ssa("lower_copies", always, copies::run)),
        Pass::Gimple(&on_ssa("lower_kernel_args", Options::optimize, lower::kernel_arguments)),
        Pass::Gimple(&PlainPass(
            PassInfo::new("lower_objects").requires(Properties::SSA).provides(Properties::TARGET_LOWERED),
            always,
            lower::objects,
        )),
        Pass::Gimple(&on_ssa("split_offsets", Options::optimize, split_offsets::run)),
        Pass::Gimple(&on_ssa("infer_spaces", always, infer_spaces::run)),
        Pass::Rtl(&PlainPass(
            PassInfo::new("predicates").requires(Properties::PSEUDOS),
            Options::optimize,
            predicates::run,
        )),
        Pass::Rtl(&PlainPass(PassInfo::new("narrow").requires(Properties::PSEUDOS), Options::optimize, narrow::run)),
        Pass::Rtl(&PlainPass(
            PassInfo::new("merge_accesses").requires(Properties::PSEUDOS),
            Options::optimize,
            merge_accesses::run,
        )),
        Pass::Rtl(&PlainPass(PassInfo::new("resize").requires(Properties::LAID_OUT), always, finish::resize_registers)),
        Pass::Rtl(&PlainPass(PassInfo::new("exit"), always, finish::add_exits)),
        Pass::Rtl(&PlainPass(
            PassInfo::new("local_frame")
                .requires(Properties::TARGET_LOWERED.union(Properties::LAID_OUT))
                .provides(Properties::FRAMED),
            always,
            finish::address_frame,
        )),
    ],
    insertions: include_str!("passes.def"),
};

struct OnUnit(&'static str, fn(&mut IpaContext));

fn always(_: &Options) -> bool {
    true
}

impl SimpleIpaPass for OnUnit {
    fn info(&self) -> PassInfo {
        PassInfo::new(self.0)
    }

    fn execute(&self, cx: &mut IpaContext) {
        self.1(cx);
    }
}

/// A call of the description's `__builtin_nvptx_NAME`.
fn builtin(machine: &Machine, name: &str, effects: Effects) -> Op {
    let name = format!("__builtin_nvptx_{name}");
    let builtin = machine.builtin_id(&name).unwrap_or_else(|| machine.lacks(format_args!("for '{name}'")));
    Op::TargetBuiltin { builtin, effects }
}

/// The operations that convert an address between one space and the generic one.
#[derive(Clone, Copy)]
struct Casts {
    space: AddressSpace,
    to_generic: Op,
    from_generic: Op,
}

impl Casts {
    fn of(machine: &Machine, space: AddressSpace) -> Self {
        let cast = |stem: &str| builtin(machine, &format!("{stem}_{}", space_name(space)), Effects::None);
        Self { space, to_generic: cast("cvta"), from_generic: cast("cvta_to") }
    }

    fn all(machine: &Machine) -> [Self; 4] {
        SPACES.map(|(space, _)| Self::of(machine, space))
    }
}
