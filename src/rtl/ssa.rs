//! Where each pseudo is set and how often it is read, for the passes that run before allocation.

use super::{Code, Function, Insn, InsnKind, Reg, RegSet, Role, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::target::Target;
use cranelift_entity::SecondaryMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Definition {
    /// An undefined value.
    #[default]
    None,
    Insn(Insn),
    /// The position among its block's phis.
    Phi(u32),
    /// Not an SSA value.
    Several,
}

#[derive(Clone, Copy)]
pub struct RegInfo {
    pub definition: Definition,
    pub block: Block,
    pub uses: u32,
}

pub struct Ssa {
    regs: SecondaryMap<Reg, RegInfo>,
    /// The hard registers that never change.
    constant: RegSet,
}

crate::support::index_by!(Ssa, regs: Reg => RegInfo);

impl Ssa {
    pub fn new(func: &Function, target: &dyn Target) -> Self {
        let frame = target.frame_registers();
        let mut regs = SecondaryMap::with_default(RegInfo { definition: Definition::None, block: Cfg::ENTRY, uses: 0 });
        regs.resize(func.reg_count());
        let mut ssa = Self { regs, constant: [frame.frame, frame.arguments].into_iter().collect() };
        for block in func.cfg.blocks() {
            for (index, phi) in (0..).zip(&func[block].phis) {
                ssa.define(phi.result, Definition::Phi(index), block);
                phi.args.iter().for_each(|&arg| ssa[arg].uses += 1);
            }
            func[block].insns.iter().for_each(|&insn| ssa.add_insn(func, insn, block));
        }
        ssa
    }

    pub fn add_insn(&mut self, func: &Function, insn: Insn, block: Block) {
        func[insn].visit_regs(&func.pool, &mut |reg, _, role| match role {
            Role::Use => self[reg].uses += 1,
            Role::Def => self.define(reg, Definition::Insn(insn), block),
            Role::Update | Role::Clobber => self[reg].definition = Definition::Several,
        });
    }

    fn define(&mut self, reg: Reg, definition: Definition, block: Block) {
        let info = &mut self[reg];
        info.definition = if info.definition == Definition::None { definition } else { Definition::Several };
        info.block = block;
    }

    /// Whether the register has the same value wherever its definition dominates.
    pub fn is_value(&self, reg: Reg) -> bool {
        if reg.is_hard() { self.constant.contains(reg) } else { self[reg].definition != Definition::Several }
    }

    pub fn reads_only_values(&self, func: &Function, x: Rtx) -> bool {
        let mut all = true;
        func.pool.visit_regs(x, &mut |reg, _, role| all &= role == Role::Use && self.is_value(reg));
        all
    }

    /// Whether `x` gives the same result wherever its registers are defined, and does nothing else.
    pub fn is_pure(&self, func: &Function, x: Rtx) -> bool {
        let mut read_only = true;
        func.pool.visit_mems(x, &mut |mem, _| {
            read_only &= func.pool.as_mem(mem).is_some_and(|(_, attrs)| attrs.is_read_only)
        });
        read_only && !func.pool.has_side_effects(x) && self.reads_only_values(func, x)
    }

    /// The pseudo and the source of an insn that does nothing but define one SSA value.
    #[inline]
    pub fn assignment(&self, func: &Function, insn: Insn) -> Option<(Reg, Rtx)> {
        let (pool, data) = (&func.pool, &func[insn]);
        let pattern = std::slice::from_ref(&data.pattern);
        let is_parallel = pool.code(data.pattern) == Code::Parallel;
        let (&first, others) = if is_parallel { pool.operands(data.pattern) } else { pattern }.split_first()?;
        let [destination, source] = pool.unpack(first, Code::Set)?;
        let reg = pool.as_reg(destination).filter(|&reg| reg.is_pseudo() && self.is_value(reg))?;
        let clobbers_scratch = |x| pool.unpack(x, Code::Clobber).is_some_and(|[x]| pool.code(x) == Code::Scratch);
        (matches!(data.kind, InsnKind::Plain) && others.iter().copied().all(clobbers_scratch)).then_some((reg, source))
    }

    /// The insn and the source of an `assignment` to `reg`.
    pub fn source(&self, func: &Function, reg: Reg) -> Option<(Insn, Rtx)> {
        let Definition::Insn(insn) = self[reg].definition else { return None };
        self.assignment(func, insn).filter(|&(defined, _)| defined == reg).map(|(_, source)| (insn, source))
    }
}
