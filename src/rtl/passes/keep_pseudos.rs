//! Takes the allocator's place on a target whose assembler has virtual registers: leaves SSA form, ties the operands
//! of each `asm`, and puts the blocks in order. Final then prints the pseudos themselves.
//!
//! Each phi gets a *carrier*, which is set at the end of every predecessor and copied at the top of the phi's block.
//! Carriers are read nowhere else, so neither the order of the copies nor the way that a branch goes matters.

use crate::gimple::AsmData;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Rtx};
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use cranelift_entity::EntitySet;

pub struct KeepPseudos;

impl FunctionPass<Function> for KeepPseudos {
    fn info(&self) -> PassInfo {
        PassInfo::new("keep_pseudos")
            .requires(Properties::PSEUDOS)
            .provides(Properties::LAID_OUT)
            .destroys(Properties::PSEUDOS)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        func.remove_unreachable_blocks();
        let ssa = Ssa::new(func, cx.target);
        for &block in func.cfg.reverse_postorder().iter() {
            for insn in std::mem::take(&mut func[block].insns) {
                if let InsnKind::Asm(asm) = func[insn].kind.clone() {
                    tie_operands(func, block, insn, &asm);
                }
                func[block].insns.push(insn);
            }
            lower_phis(func, &ssa, block);
        }
        func.bypass_empty_blocks();
        func.layout = func.cfg.loops().order().to_vec();
        Todo::NONE
    }
}

fn lower_phis(func: &mut Function, ssa: &Ssa, block: Block) {
    if func[block].phis.is_empty() {
        return;
    }
    let phis = std::mem::take(&mut func[block].phis);
    let carriers = Vec::from_iter(phis.iter().map(|phi| func.new_pseudo(func.pool.mode(func.pseudo(phi.result).rtx))));
    let mut sources = EntitySet::<Block>::new();
    for (index, edge) in func.cfg.in_edges(block).to_vec().into_iter().enumerate() {
        // Two edges from one block may bring different values, and an `asm goto` may itself compute one.
        let source = func.cfg.source(edge);
        let ends_in_asm = func.terminator(source).is_some_and(|jump| func[jump].kind != InsnKind::Jump);
        let place = if sources.insert(source) && !ends_in_asm { source } else { func.split_any_edge(edge) };
        for (phi, &carrier) in phis.iter().zip(&carriers) {
            let pattern = match ssa[phi.args[index]].definition {
                Definition::None => func.pool.make(Code::Clobber, Mode::VOID, &[carrier]),
                _ => func.pool.set(carrier, func.pseudo(phi.args[index]).rtx),
            };
            let (copy, end) = (plain(func, pattern), func.end_of_body(place));
            func[place].insns.insert(end, copy);
        }
    }
    let copies = Vec::from_iter(phis.iter().zip(carriers).map(|(phi, carrier)| {
        let pattern = func.pool.set(func.pseudo(phi.result).rtx, carrier);
        plain(func, pattern)
    }));
    func[block].insns.splice(..0, copies);
}

/// Copies each input that must share an output's register into that output. The block is being rebuilt.
fn tie_operands(func: &mut Function, block: Block, insn: Insn, asm: &AsmData) {
    let mut elements = Vec::from_iter(func.pool.elements(func[insn].pattern));
    for (position, input) in (asm.outputs.len()..).zip(&asm.inputs) {
        let Ok(number) = input.constraint.parse::<usize>() else { continue };
        let [output, value] = [number, position].map(|at| func.pool.operand(elements[at], 0));
        let (mode, from) = (func.pool.mode(output), func.pool.mode(value));
        let value = func.pool.lowpart(mode, value, if from == Mode::VOID { mode } else { from }).unwrap_or(value);
        let pattern = func.pool.set(output, value);
        let copy = plain(func, pattern);
        func[block].insns.push(copy);
        elements[position] = func.pool.make(Code::Use, Mode::VOID, &[output]);
    }
    func[insn].pattern = func.pool.make(Code::Parallel, Mode::VOID, &elements);
}

fn plain(func: &mut Function, pattern: Rtx) -> Insn {
    func.new_insn(InsnData::new(InsnKind::Plain, pattern, Origin::default()))
}
