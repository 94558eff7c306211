//! Moves out of loops what only became visible in RTL: constants, addresses of symbols and slots, and extensions.
//!
//! A constant always moves if that saves work, since the allocator can build it again where registers run out.
//! Anything else moves only if it takes the place of its operand, or if the loop is small enough to have registers to spare.

use crate::md::SIMPLE_COST;
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::select::Selector;
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, Pool, Reg, Rtx, SymbolFlags};
use crate::support::cfg::Block;
use crate::support::frequency::Frequencies;
use crate::support::loops::{Loop, Loops};
use cranelift_entity::SecondaryMap;
use std::sync::Arc;

/// In insns.
const SMALL_LOOP: usize = 80;
/// An insn has to run this many times as often where it is as where it would go.
const WORTH_MOVING: f32 = 1.5;

pub struct Invariants;

impl FunctionPass<Function> for Invariants {
    fn info(&self) -> PassInfo {
        PassInfo::new("invariants").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.move_loop_invariants
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        if func.cfg.loops().is_empty() {
            return Todo::NONE;
        }
        let preheaders = make_preheaders(func);
        let (loops, frequencies) = (func.cfg.loops(), func.cfg.frequencies());
        let mut sizes = SecondaryMap::<Loop, usize>::new();
        loops
            .order()
            .iter()
            .for_each(|&block| loops.innermost(block).into_iter().for_each(|it| sizes[it] += func[block].insns.len()));
        loops.iter().for_each(|it| loops.parent(it).into_iter().for_each(|parent| sizes[parent] += sizes[it]));
        let (ssa, computed_with) = (Ssa::new(func, cx.target), computed_with(func));
        let mut mover =
            Mover { selector: Selector::new(cx), ssa, loops: &loops, frequencies, preheaders, sizes, computed_with };

        for &block in loops.order().iter().filter(|&&block| loops.depth(block) > 0) {
            let mut insns = std::mem::take(&mut func[block].insns);
            insns.retain(|&insn| {
                let Some((reg, to)) = mover.destination(func, insn, block).filter(|_| cx.allows("rtl_invariants"))
                else {
                    return true;
                };
                cx.detail(format_args!("{insn} moves from {block} to {to}"));
                let at = func.end_of_body(to);
                func[to].insns.insert(at, insn);
                mover.ssa[reg].block = to;
                false
            });
            func[block].insns = insns;
        }
        Todo::NONE
    }
}

/// The block before each loop header that is entered by one edge, or else the header's dominator.
fn make_preheaders(func: &mut Function) -> SecondaryMap<Block, Option<Block>> {
    let (loops, dominators) = (func.cfg.loops(), func.cfg.dominators());
    let mut preheaders = SecondaryMap::new();
    for it in loops.iter() {
        let header = loops.header(it);
        let entries: Vec<_> =
            func.cfg.in_edges(header).iter().copied().filter(|&edge| !loops.is_back_edge(&func.cfg, edge)).collect();
        preheaders[header] = match entries[..] {
            [edge] if func.cfg.is_critical(edge) && func[header].label.is_none() => Some(func.split_edge(edge)),
            [edge] => Some(func.cfg.source(edge)),
            _ => dominators.parent(header),
        };
    }
    preheaders
}

/// The pseudos that some insn does more with than copy. Hoisting any other would just trade it for a move.
fn computed_with(func: &Function) -> SecondaryMap<Reg, bool> {
    let (pool, mut used) = (&func.pool, SecondaryMap::new());
    for &insn in func.cfg.blocks().flat_map(|block| &func[block].insns) {
        let pattern = func[insn].pattern;
        if !pool
            .unpack(pattern, Code::Set)
            .is_some_and(|[to, from]| pool.code(to) == Code::Reg && pool.code(from) == Code::Reg)
        {
            pool.visit_regs(pattern, &mut |reg, _, role| used[reg] |= role == crate::rtl::Role::Use);
        }
    }
    used
}

struct Mover<'a> {
    selector: Selector<'a>,
    ssa: Ssa,
    loops: &'a Loops,
    frequencies: Arc<Frequencies>,
    preheaders: SecondaryMap<Block, Option<Block>>,
    sizes: SecondaryMap<Loop, usize>,
    computed_with: SecondaryMap<Reg, bool>,
}

impl Mover<'_> {
    /// The pseudo that `insn` defines, and the coldest preheader that it should move to.
    fn destination(&self, func: &mut Function, insn: Insn, block: Block) -> Option<(Reg, Block)> {
        let (reg, source) = self.ssa.assignment(func, insn)?;
        let mut operands = smallvec::SmallVec::<[Reg; 4]>::new();
        func.pool.visit_regs(source, &mut |reg, _, _| operands.extend(reg.is_pseudo().then_some(reg)));
        let is_outside = |it| operands.iter().all(|&operand| !self.loops.contains(it, self.ssa[operand].block));
        let innermost = self.loops.innermost(block).filter(|&it| is_outside(it))?;
        let is_literal = operands.is_empty() || func.pseudo(reg).equivalent.is_some();
        let may_trap = if func.pool.mentions_mem(source) {
            (!is_literal && !has_symbolic_address(&func.pool, source)) || may_miss_its_symbol(&func.pool, source)
        } else {
            func.pool.may_trap(source)
        };
        if may_trap
            || !self.ssa.is_pure(func, source)
            || (!self.computed_with[reg] && self.selector.cost(func, insn) <= SIMPLE_COST)
        {
            return None;
        }
        let is_free = is_literal || operands.iter().any(|&operand| self.ssa[operand].uses == 1);
        let around = std::iter::successors(Some(innermost), |&it| self.loops.parent(it));
        let mut best = block;
        for it in around.take_while(|&it| is_outside(it) && (is_free || self.sizes[it] <= SMALL_LOOP)) {
            let preheader = self.preheaders[self.loops.header(it)]?;
            if self.frequencies.block(preheader) * WORTH_MOVING <= self.frequencies.block(best) {
                best = preheader;
            }
        }
        (best != block).then_some((reg, best))
    }
}

fn has_symbolic_address(pool: &Pool, x: Rtx) -> bool {
    pool.as_mem(x).is_some_and(|(address, _)| pool.code(address) == Code::LoSum)
}

/// Whether `x` reads through the address of a symbol that may be null, or at an offset that may be past its end.
fn may_miss_its_symbol(pool: &Pool, x: Rtx) -> bool {
    let mut may_miss = false;
    pool.visit_mems(x, &mut |mem, _| {
        let address = pool.operand(mem, 0);
        let (base, offset) = pool.split_offset(pool.unpack(address, Code::LoSum).map_or(address, |[_, low]| low));
        may_miss |= pool.as_symbol(base).is_some_and(|symbol| {
            let is_inside = offset == 0 || symbol.size.is_some_and(|size| offset.cast_unsigned() < size);
            symbol.flags.contains(SymbolFlags::WEAK) || !is_inside
        });
    });
    may_miss
}
