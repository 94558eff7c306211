//! Jumps for the order of the blocks, and branch relaxation.
//!
//! A jump's `reach` attribute says how far its label may be. A branch that cannot reach goes round a `jump`, and a
//! `jump` that cannot becomes a `far_jump`. A pattern may instead cope by itself, with a `length` that depends on the distance.

use crate::md::{AttributeId, Machine, Placement};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Pool, Rtx};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::support::side_table;
use crate::target::Target;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

/// Taken as the bytes of every insn where a rough bound will do.
const LONGEST_INSN: u64 = 64;

/// Upper bounds on offsets from the start of the function.
#[derive(Default)]
pub struct Addresses {
    blocks: SecondaryMap<Block, i64>,
    insns: SecondaryMap<Insn, i64>,
}

impl Addresses {
    pub fn distance(&self, from: Insn, to: Block) -> i64 {
        self.blocks[to] - self.insns[from]
    }
}

/// How far each successor is from one insn.
struct Distances(SmallVec<[i64; 2]>);

impl Placement for Distances {
    fn write_name(&self, _: &Pool, _: Rtx, _: &mut String) {}

    fn distance_to(&self, pool: &Pool, label: Rtx) -> i64 {
        pool.successor_in(label).map_or(0, |number| self.0[number])
    }

    fn unique_number(&self) -> u64 {
        0
    }
}

/// Completes the layout, and gives a jump to each block that does not fall into the next.
pub fn follow_layout(target: &dyn Target, func: &mut Function) {
    func.remove_unreachable_blocks();
    let mut is_placed = side_table::<Block, bool>(func.cfg.block_count());
    let (chosen, rest) = (std::mem::take(&mut func.layout), func.cfg.reverse_postorder());
    let all = [Cfg::ENTRY].into_iter().chain(chosen).chain(rest.iter().copied());
    let order: Vec<Block> = all.filter(|&block| !std::mem::replace(&mut is_placed[block], true)).collect();
    for (position, &block) in order.iter().enumerate() {
        func.layout.push(block);
        let next = order.get(position + 1).copied();
        let Some(index) = falling_successor(func, block) else { continue };
        let leads_on = |func: &Function, index: usize| Some(func.cfg.target(func.cfg.out_edges(block)[index])) == next;
        // If neither successor is next, the way past the branch needs a jump as well, so it should be the rarer.
        let odds = |index: usize| func.cfg.probability(func.cfg.out_edges(block)[index]);
        if index == 1 && !leads_on(func, 1) && (leads_on(func, 0) || odds(0) < odds(1)) {
            invert(target.machine(), func, block);
        }
        if leads_on(func, index) {
            continue;
        }
        if func.terminator(block).is_some() {
            let middle = jump_on_edge(target, func, block, index);
            func.layout.push(middle);
        } else {
            append_jump(target, func, block);
        }
    }
}

/// The number of the successor that control reaches by running off the block's end.
fn falling_successor(func: &Function, block: Block) -> Option<usize> {
    let count = func.cfg.out_edges(block).len();
    match func.terminator(block).map(|insn| &func[insn]) {
        None | Some(InsnData { kind: InsnKind::Asm(_), .. }) => (count > 0).then_some(0),
        Some(jump) => (count == 2 && func.pool.successor_in(jump.pattern).is_some()).then_some(1),
    }
}

/// Makes the block's branch test the opposite, if that is an instruction.
fn invert(machine: &Machine, func: &mut Function, block: Block) -> bool {
    let Some(branch) = func.terminator(block) else { return false };
    let old = func[branch].pattern;
    let opposite = func.pool.rewrite(old, &mut |pool, x| {
        let [condition, taken, other] = pool.unpack(x, Code::IfThenElse).filter(|_| pool.successor_in(x).is_some())?;
        let condition = pool.inverted_condition(condition)?;
        Some(pool.with_operands(x, &[condition, taken, other]))
    });
    let Some(found) = machine.recognize(func, opposite).filter(|_| opposite != old) else { return false };
    (func[branch].pattern, func[branch].code) = (found.pattern, Some(found.code));
    func.cfg.swap_successors(block);
    true
}

/// Puts a block that only jumps on one of the block's edges. The caller places it.
fn jump_on_edge(target: &dyn Target, func: &mut Function, block: Block, successor: usize) -> Block {
    let middle = func.split_edge(func.cfg.out_edges(block)[successor]);
    append_jump(target, func, middle);
    middle
}

fn append_jump(target: &dyn Target, func: &mut Function, block: Block) {
    let origin = func[block].insns.last().map(|&insn| func[insn].origin).unwrap_or_default();
    let jump = InsnData::new(InsnKind::Jump, jump_pattern(target, func, "jump"), origin);
    func.append(block, jump);
}

/// The named jump, to successor 0.
fn jump_pattern(target: &dyn Target, func: &mut Function, name: &str) -> Rtx {
    let label = func.pool.numbered(Code::Successor, Mode::VOID, &[], 0);
    let mut emitter = Emitter::new(target, func, Origin::default());
    target.machine().named(name).map(|code| target.machine().generate(&mut emitter, code, &[label]));
    match &emitter.sequence[..] {
        [Emitted::Insn(jump)] => jump.pattern,
        _ => emitter.machine().lacks(format_args!("'{name}'")),
    }
}

fn reach(machine: &Machine, func: &mut Function, id: AttributeId, jump: Insn) -> i64 {
    let code = machine.recognize_insn(func, jump);
    code.map_or(i64::MAX, |code| machine.attribute(func, id, code, func[jump].pattern))
}

/// The block's last insn, if it is a jump that names a label.
pub fn direct_jump(func: &Function, block: Block) -> Option<Insn> {
    let is_direct = |&insn: &Insn| func.pool.successor_in(func[insn].pattern).is_some();
    func.terminator(block).filter(|&insn| func[insn].kind == InsnKind::Jump).filter(is_direct)
}

fn asm_length(target: &dyn Target, insn: &InsnData) -> Option<u64> {
    let InsnKind::Asm(asm) = &insn.kind else { return None };
    let statements = asm.template.split(|byte| b"\n;".contains(byte)).filter(|text| !text.trim_ascii().is_empty());
    Some(statements.count() as u64 * u64::from(target.assembler().longest_statement))
}

fn rough_length(target: &dyn Target, func: &Function) -> i64 {
    let insns = func.cfg.blocks().flat_map(|block| &func[block].insns);
    insns.map(|&insn| asm_length(target, &func[insn]).unwrap_or(LONGEST_INSN)).sum::<u64>() as i64
}

/// Whether the function is so long that it has to have the scratch register that a `far_jump` may use.
pub fn may_need_far_jumps(target: &dyn Target, func: &mut Function) -> bool {
    let (machine, jump) = (target.machine(), jump_pattern(target, func, "jump"));
    let found = machine.attribute_id("reach").zip(machine.recognize(func, jump));
    found.is_some_and(|(id, jump)| rough_length(target, func) > machine.attribute(func, id, jump.code, jump.pattern))
}

fn may_be_out_of_reach(target: &dyn Target, func: &mut Function, id: AttributeId) -> bool {
    let length = rough_length(target, func);
    (0..func.layout.len()).any(|position| {
        direct_jump(func, func.layout[position]).is_some_and(|jump| reach(target.machine(), func, id, jump) < length)
    })
}

/// Brings every label within reach of its jump. Gives the addresses, if that took measuring.
pub fn relax(target: &dyn Target, func: &mut Function) -> Option<Addresses> {
    let machine = target.machine();
    let id = machine.attribute_id("reach").filter(|&id| may_be_out_of_reach(target, func, id))?;
    loop {
        let (addresses, mut changed) = (measure(target, func), false);
        for block in std::mem::take(&mut func.layout) {
            func.layout.push(block);
            let Some(jump) = direct_jump(func, block) else { continue };
            let distance = addresses.distance(jump, func.cfg.target(func.cfg.out_edges(block)[0]));
            if distance.abs() > reach(machine, func, id, jump) {
                lengthen(target, func, block, jump);
                changed = true;
            }
        }
        if !changed {
            return Some(addresses);
        }
    }
}

/// The block is the last of the layout so far.
fn lengthen(target: &dyn Target, func: &mut Function, block: Block, jump: Insn) {
    if func.cfg.out_edges(block).len() == 1 {
        let far = jump_pattern(target, func, "far_jump");
        if func[jump].pattern == far {
            target.machine().reject_rtl("a function is longer than any jump");
        }
        (func[jump].pattern, func[jump].code) = (far, None);
        return;
    }
    let successors: &[usize] = if invert(target.machine(), func, block) { &[1] } else { &[1, 0] };
    for &successor in successors {
        let middle = jump_on_edge(target, func, block, successor);
        func.layout.push(middle);
    }
}

/// Lengths start at their least and only grow, so this ends.
pub fn measure(target: &dyn Target, func: &mut Function) -> Addresses {
    let (machine, mut lengths) = (target.machine(), side_table::<Insn, u32>(func.insn_count()));
    let (mut known, layout) = (Addresses::default(), func.layout.clone());
    // The jumps whose length may depend on a distance. Only they are measured again.
    let mut elastic = Vec::new();
    for &block in &layout {
        for position in 0..func[block].insns.len() {
            let insn = func[block].insns[position];
            let fixed = machine.recognize_insn(func, insn).and_then(|code| machine.fixed_length(code));
            lengths[insn] = fixed.unwrap_or_else(|| length(target, func, block, insn, &known));
            if fixed.is_none() && matches!(func[insn].kind, InsnKind::Jump) {
                elastic.push((block, insn));
            }
        }
    }
    (known.blocks, known.insns) = (side_table(func.cfg.block_count()), side_table(func.insn_count()));
    loop {
        let mut address = 0;
        for &block in &layout {
            known.blocks[block] = address;
            for &insn in &func[block].insns {
                known.insns[insn] = address;
                address += i64::from(lengths[insn]);
            }
        }
        let mut has_grown = false;
        for &(block, jump) in &elastic {
            let needed = length(target, func, block, jump, &known);
            has_grown |= needed > lengths[jump];
            lengths[jump] = lengths[jump].max(needed);
        }
        if !has_grown {
            return known;
        }
    }
}

fn length(target: &dyn Target, func: &mut Function, block: Block, insn: Insn, known: &Addresses) -> u32 {
    if let Some(length) = asm_length(target, &func[insn]) {
        return u32::try_from(length).unwrap_or(u32::MAX);
    }
    let distances = Distances(func.cfg.successors(block).take(2).map(|next| known.distance(insn, next)).collect());
    func[insn].code.map_or(0, |code| target.machine().length(func, code, func[insn].pattern, &distances))
}
