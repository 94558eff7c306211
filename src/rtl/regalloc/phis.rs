//! Leaves SSA form. Each phi gets a *carrier*: a new pseudo that is set on every incoming edge, and copied to the
//! phi's result at the top of the block. Carriers are read nowhere else, so the order of the copies does not matter.

use super::banks::Homes;
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Reg, Role};
use crate::support::cfg::{Block, Edge};
use crate::support::loops::Loops;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use cranelift_entity::EntitySet;

pub fn lower(func: &mut Function, homes: &mut Homes) {
    let joins = Vec::from_iter(func.cfg.blocks().filter(|&block| !func[block].phis.is_empty()));
    if joins.is_empty() {
        return;
    }
    let (defined, loops) = (defined_registers(func), func.cfg.loops());
    for block in joins {
        let phis = std::mem::take(&mut func[block].phis);
        let mut carriers = Vec::with_capacity(phis.len());
        for phi in &phis {
            homes[Reg::numbered(func.reg_count() as u32)] = homes[phi.result];
            carriers.push(func.new_pseudo(func.pool.mode(func.pseudo(phi.result).rtx)));
        }
        for (index, edge) in func.cfg.in_edges(block).to_vec().into_iter().enumerate() {
            let source = func.cfg.source(edge);
            let place = if copies_fit_in_source(func, &loops, edge) { source } else { func.split_any_edge(edge) };
            let origin = func[source].insns.last().map_or(Origin::default(), |&insn| func[insn].origin);
            for (phi, &carrier) in phis.iter().zip(&carriers) {
                let pattern = if defined.contains(phi.args[index]) {
                    func.pool.set(carrier, func.pseudo(phi.args[index]).rtx)
                } else {
                    func.pool.make(Code::Clobber, Mode::VOID, &[carrier])
                };
                let (insn, end) =
                    (func.new_insn(InsnData::new(InsnKind::Plain, pattern, origin)), func.end_of_body(place));
                func[place].insns.insert(end, insn);
            }
        }
        let origin = func[block].insns.first().map_or(Origin::default(), |&insn| func[insn].origin);
        let copies = Vec::from_iter(phis.iter().zip(carriers).map(|(phi, carrier)| {
            let pattern = func.pool.set(func.pseudo(phi.result).rtx, carrier);
            func.new_insn(InsnData::new(InsnKind::Plain, pattern, origin))
        }));
        func[block].insns.splice(..0, copies);
    }
}

fn defined_registers(func: &Function) -> EntitySet<Reg> {
    let mut defined = EntitySet::with_capacity(func.reg_count());
    for block in func.cfg.blocks() {
        defined.extend(func[block].phis.iter().map(|phi| phi.result));
        for &insn in &func[block].insns {
            defined.extend(written_registers(func, insn));
        }
    }
    defined
}

fn written_registers(func: &Function, insn: Insn) -> impl Iterator<Item = Reg> {
    let mut written = smallvec::SmallVec::<[Reg; 4]>::new();
    func[insn].visit_regs(&func.pool, &mut |reg, _, role| written.extend((role != Role::Use).then_some(reg)));
    written.into_iter()
}

/// A block on a loop's likely back edge would add a jump to every trip, so there the copies go before the branch.
fn copies_fit_in_source(func: &Function, loops: &Loops, edge: Edge) -> bool {
    let source: Block = func.cfg.source(edge);
    let Some(jump) = func.terminator(source) else { return true };
    let &[first, second] = func.cfg.out_edges(source) else { return false };
    let other = if edge == first { second } else { first };
    written_registers(func, jump).next().is_none()
        && loops.is_back_edge(&func.cfg, edge)
        && func.cfg.target(other) != func.cfg.target(edge)
        && func.cfg.probability(edge) >= func.cfg.probability(other)
}
