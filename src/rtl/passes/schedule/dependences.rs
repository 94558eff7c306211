//! Which insns of a region have to stay in order, and how many cycles apart.

use crate::md::Machine;
use crate::rtl::{Code, Function, Insn, InsnKind, MemAttrs, MemBase, Pool, Reg, Role, Rtx, Stage};
use crate::support::side_table;
use crate::target::Target;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Node {
    pub reservation: Option<usize>,
    /// Later nodes, each with a latency.
    pub successors: SmallVec<[(u32, u32); 4]>,
    pub predecessors: u32,
    /// The cycles on the longest path from here to the end.
    pub priority: u32,
}

/// The nodes are in the region's present order.
pub struct Graph {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Default)]
struct RegState {
    /// The rest is stale unless this is the current region's number.
    region: u32,
    writer: Option<u32>,
    readers: SmallVec<[u32; 4]>,
}

struct Access {
    node: u32,
    is_write: bool,
    attrs: MemAttrs,
    /// A register, the node that last set it, and an offset from it.
    address: Option<(Reg, Option<u32>, i64)>,
    bytes: i64,
}

pub struct Dependences<'a> {
    machine: &'a Machine,
    target: &'a dyn Target,
    regs: SecondaryMap<Reg, RegState>,
    region: u32,
    /// For a pseudo that feeds a phi along a back edge, the phi's result.
    successor_of: SecondaryMap<Reg, Option<Reg>>,
}

impl<'a> Dependences<'a> {
    pub fn new(target: &'a dyn Target, func: &Function) -> Self {
        let mut successor_of = SecondaryMap::new();
        let loops = func.cfg.loops();
        for phi in loops.iter().flat_map(|it| &func[loops.header(it)].phis) {
            phi.args.iter().for_each(|&arg| successor_of[arg] = Some(phi.result));
        }
        // A phi may get the low part of the pseudo that is really computed.
        let may_have_phis = func.stage == Stage::Pseudos;
        for &insn in func.cfg.blocks().filter(|_| may_have_phis).flat_map(|block| &func[block].insns) {
            let pool = &func.pool;
            let Some([part, whole]) = pool.unpack(func[insn].pattern, Code::Set) else { continue };
            if let Some((part, whole)) =
                pool.as_reg(part).zip(pool.as_lowpart(whole).and_then(|whole| pool.as_reg(whole)))
            {
                successor_of[whole] = successor_of[whole].or(successor_of[part]);
            }
        }
        Self { machine: target.machine(), target, regs: side_table(func.reg_count()), region: 0, successor_of }
    }

    pub fn can_move(&self, func: &Function, insn: Insn) -> bool {
        let (pool, pattern, frame) = (&func.pool, func[insn].pattern, self.target.frame_registers());
        let mut is_pinned = false;
        pool.visit_regs(pattern, &mut |reg, _, role| {
            // Before allocation, moving a use of a hard register would keep it from other values for longer.
            let is_allocatable =
                func.stage == Stage::Pseudos && reg.is_hard() && !self.machine.registers().fixed.contains(reg);
            let is_frame = reg == frame.stack || (reg == frame.hard_frame && func.frame.needs_frame_pointer);
            is_pinned |= is_allocatable || (is_frame && role != Role::Use);
        });
        matches!(func[insn].kind, InsnKind::Plain)
            && !matches!(pool.code(pattern), Code::Use | Code::Clobber)
            && !is_pinned
            && !is_barrier(pool, pattern)
    }

    /// `next` is the insn after the region, which waits for whatever it reads.
    pub fn graph(&mut self, func: &mut Function, region: &[Insn], next: Option<Insn>) -> Graph {
        self.region += 1;
        let mut graph = Graph { nodes: Vec::with_capacity(region.len()) };
        let (mut accesses, mut last_scalable) = (Vec::new(), None);
        for (index, &insn) in (0..).zip(region) {
            let reservation = self
                .machine
                .recognize_insn(func, insn)
                .and_then(|code| self.machine.reservation(func, code, func[insn].pattern));
            graph.nodes.push(Node { reservation, ..Node::default() });
            self.order_memory(&func.pool, func[insn].pattern, index, &mut accesses, &mut graph);
            self.order_registers(&func.pool, func[insn].pattern, index, &mut graph);
            // Mixing vector insns of different shapes would cost switches between them, and registers.
            // A switch may overwrite the scratch register, so what uses that keeps its place among them.
            let mut is_chained = func.pool.mentions_scalable(func[insn].pattern);
            if let Some(scratch) = func.frame.scalable_scratch {
                func[insn].visit_regs(&func.pool, &mut |reg, _, _| is_chained |= reg == scratch);
            }
            if is_chained {
                last_scalable.replace(index).into_iter().for_each(|earlier| graph.link(earlier, index, 0));
            }
        }
        let model = self.machine.pipeline_model();
        if let Some(next) = next {
            func[next].visit_regs(&func.pool, &mut |reg, _, _| {
                self.state(reg).writer.into_iter().for_each(|writer| graph.nodes[writer as usize].priority = 1);
            });
        }
        for index in (0..region.len()).rev() {
            let node = &graph.nodes[index];
            let own = node.priority + model.latency(node.reservation, None);
            graph.nodes[index].priority = node
                .successors
                .iter()
                .map(|&(to, latency)| graph.nodes[to as usize].priority + latency)
                .fold(own, u32::max);
        }
        graph
    }

    fn state(&mut self, reg: Reg) -> &mut RegState {
        let state = &mut self.regs[reg];
        if state.region != self.region {
            *state = RegState { region: self.region, ..RegState::default() };
        }
        state
    }

    fn order_registers(&mut self, pool: &Pool, pattern: Rtx, node: u32, graph: &mut Graph) {
        let mut mentions = SmallVec::<[(Reg, Role); 8]>::new();
        pool.visit_regs(pattern, &mut |reg, x, role| match reg.is_hard() {
            true => mentions.extend(self.machine.register_span(reg, pool.mode(x)).iter().map(|reg| (reg, role))),
            false => mentions.push((reg, role)),
        });
        let model = self.machine.pipeline_model();
        for &(reg, _) in mentions.iter().filter(|(_, role)| matches!(role, Role::Use | Role::Update)) {
            let state = self.state(reg);
            state.readers.push(node);
            if let Some(writer) = state.writer {
                let [from, to] = [writer, node].map(|index| graph.nodes[index as usize].reservation);
                graph.link(writer, node, model.latency(from, to));
            }
        }
        for &(reg, _) in mentions.iter().filter(|(_, role)| *role != Role::Use) {
            // The next value of a variable stays behind the uses of its present one, so that both can share a register.
            if let Some(present) = self.successor_of[reg] {
                self.state(present).readers.iter().for_each(|&reader| graph.link(reader, node, 0));
            }
            let state = self.state(reg);
            state.readers.drain(..).chain(state.writer.replace(node)).for_each(|earlier| graph.link(earlier, node, 0));
        }
    }

    fn order_memory(&mut self, pool: &Pool, pattern: Rtx, node: u32, accesses: &mut Vec<Access>, graph: &mut Graph) {
        pool.visit_mems(pattern, &mut |mem, is_write| {
            let Some((address, attrs)) = pool.as_mem(mem) else { return };
            let ((base, offset), mode) = (pool.split_offset(address), pool.mode(mem));
            let is_sized = mode.bytes() > 0 && !mode.is_scalable();
            let address = pool.as_reg(base).filter(|_| is_sized).map(|reg| (reg, self.state(reg).writer, offset));
            let access = Access { node, is_write, attrs, address, bytes: mode.bytes().into() };
            for earlier in accesses.iter().filter(|earlier| earlier.conflicts_with(&access)) {
                graph.link(earlier.node, node, u32::from(earlier.is_write));
            }
            accesses.push(access);
        });
    }
}

impl Graph {
    fn link(&mut self, from: u32, to: u32, latency: u32) {
        if from != to {
            self.nodes[from as usize].successors.push((to, latency));
            self.nodes[to as usize].predecessors += 1;
        }
    }
}

impl Access {
    fn conflicts_with(&self, other: &Self) -> bool {
        let (a, b) = (self.attrs, other.attrs);
        if a.is_volatile && b.is_volatile {
            return true;
        }
        let is_elsewhere = match (a.base, b.base) {
            (MemBase::Unknown, base) | (base, MemBase::Unknown) => base == MemBase::Spill,
            // Two symbols may be aliases of one another.
            (MemBase::Symbol(_), MemBase::Symbol(_)) => false,
            (a, b) => a != b,
        };
        let is_beside =
            self.address.zip(other.address).is_some_and(|((a, a_writer, a_offset), (b, b_writer, b_offset))| {
                (a, a_writer) == (b, b_writer)
                    && (a_offset.saturating_add(self.bytes) <= b_offset
                        || b_offset.saturating_add(other.bytes) <= a_offset)
            });
        (self.is_write || other.is_write) && !a.is_read_only && !b.is_read_only && !is_elsewhere && !is_beside
    }
}

fn is_barrier(pool: &Pool, x: Rtx) -> bool {
    pool.has_side_effects(x)
        && (matches!(pool.code(x), Code::UnspecVolatile | Code::TrapIf)
            || pool.operands(x).iter().any(|&operand| is_barrier(pool, operand)))
}
