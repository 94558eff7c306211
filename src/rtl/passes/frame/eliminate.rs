//! Replaces the virtual frame and argument registers by offsets from the stack or frame pointer.
//! For example, `(mem (plus frame 8))` becomes `(mem (plus sp 24))`.

use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::live::RegEffects;
use crate::rtl::{Code, Function, Insn, InsnCode, InsnData, InsnKind, Pool, Reg, Rtx};
use crate::support::cfg::Block;
use crate::target::Target;
use crate::target::frame::{FrameBase, FrameLayout};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// The new form of an insn, and what has to run before it.
struct Edit {
    before: Vec<InsnData>,
    pattern: Rtx,
    code: Option<InsnCode>,
}

/// A register that holds the address of a place in the frame.
#[derive(Clone, Copy)]
struct Anchor {
    reg: Reg,
    place: FrameBase,
}

struct Eliminator<'a> {
    target: &'a dyn Target,
    layout: &'a dyn FrameLayout,
    bases: [(Reg, FrameBase); 2],
    /// One for each user so far.
    edits: Vec<Edit>,
    /// What became of each pattern that needed no anchor. Without optimization most occur many times.
    near: HashMap<Rtx, (Rtx, InsnCode)>,
}

/// `users` are the insns that mention a virtual register, in order. Changes nothing unless it can change them all.
pub fn run(target: &dyn Target, func: &mut Function, layout: &dyn FrameLayout, users: &[(Block, Insn)]) -> bool {
    let registers = target.frame_registers();
    let bases = [(registers.frame, layout.locals()), (registers.arguments, layout.arguments())];
    let (edits, near) = (Vec::with_capacity(users.len()), HashMap::new());
    let mut eliminator = Eliminator { target, layout, bases, edits, near };
    let groups = || users.chunk_by(|a, b| a.0 == b.0);
    if groups().try_for_each(|users| eliminator.plan_block(func, users)).is_none() {
        return false;
    }
    let mut edits = users.iter().zip(eliminator.edits).peekable();
    for block in groups().map(|users| users[0].0) {
        let insns = std::mem::take(&mut func[block].insns);
        func[block].insns.reserve(insns.len());
        for insn in insns {
            if let Some((_, edit)) = edits.next_if(|((_, user), _)| *user == insn) {
                edit.before.into_iter().for_each(|data| _ = func.append(block, data));
                (func[insn].pattern, func[insn].code) = (edit.pattern, edit.code);
                if func.pool.unpack(edit.pattern, Code::Set).is_some_and(|[to, from]| to == from) {
                    func.remove(insn);
                }
            }
            func[block].insns.push(insn);
        }
    }
    true
}

fn insns_of(sequence: Vec<Emitted>) -> Vec<InsnData> {
    sequence.into_iter().filter_map(|it| if let Emitted::Insn(data) = it { Some(data) } else { None }).collect()
}

impl Eliminator<'_> {
    /// `users` are those of one block. Neighbouring far accesses share the scratch register's value.
    fn plan_block(&mut self, func: &mut Function, users: &[(Block, Insn)]) -> Option<()> {
        let (block, mut users, mut held) = (users[0].0, users.iter().peekable(), None::<Anchor>);
        for position in 0..func[block].insns.len() {
            let insn = func[block].insns[position];
            let is_user = users.next_if(|&&(_, user)| user == insn).is_some();
            if is_user && let Some(slot) = self.scalable_slot(func, insn) {
                self.edits.push(self.through_scalable(func, insn, slot)?);
                held = None;
            } else if is_user {
                let near = self.without_anchor(func, insn).or_else(|| self.rebased(func, insn, Some(held?)));
                self.edits.push(near.or_else(|| self.through_destination(func, insn)).or_else(|| {
                    let (edit, anchor) = self.through(func, insn, self.layout.scratch()?)?;
                    held = Some(anchor);
                    Some(edit)
                })?);
            }
            held = held.filter(|anchor| {
                let writes = RegEffects::of(self.target.machine(), func, insn).writes;
                !writes.contains(anchor.reg) && !writes.contains(anchor.place.reg)
            });
        }
        Some(())
    }

    fn without_anchor(&mut self, func: &mut Function, insn: Insn) -> Option<Edit> {
        let old = func[insn].pattern;
        if let Some(&(pattern, code)) = self.near.get(&old) {
            return Some(Edit { before: Vec::new(), pattern, code: Some(code) });
        }
        let edit = self.rebased(func, insn, None)?;
        self.near.extend(edit.code.map(|code| (old, (edit.pattern, code))));
        Some(edit)
    }

    fn scalable_slot(&self, func: &Function, insn: Insn) -> Option<Rtx> {
        let (pool, mut slot) = (&func.pool, None);
        if pool.mentions_scalable(func[insn].pattern) {
            pool.visit_mems(func[insn].pattern, &mut |memory, _| {
                slot = slot.or(pool.mode(memory).is_scalable().then_some(memory))
            });
        }
        slot
    }

    /// The offset of a scalable slot is that at factor one.
    fn through_scalable(&self, func: &mut Function, insn: Insn, slot: Rtx) -> Option<Edit> {
        let InsnData { pattern, origin, .. } = func[insn];
        let (_, offset) = func.pool.split_offset(func.pool.operand(slot, 0));
        let mut emitter = Emitter::new(self.target, func, origin);
        let scratch = self.layout.reach_scalable(&mut emitter, offset.unsigned_abs())?;
        let before = insns_of(emitter.sequence);
        let address = func.pool.reg(self.target.layout().pointer, scratch);
        let reached = func.pool.with_operands(slot, &[address]);
        let pattern = func.pool.rewrite(pattern, &mut |_, x| (x == slot).then_some(reached));
        let found = self.target.machine().recognize(func, pattern)?;
        Some(Edit { before, pattern: found.pattern, code: Some(found.code) })
    }

    /// An address that is wanted in a register can be built there.
    fn through_destination(&self, func: &mut Function, insn: Insn) -> Option<Edit> {
        let [destination, source] = func.pool.unpack(func[insn].pattern, Code::Set)?;
        let is_base = |&reg: &Reg| self.target.machine().base_registers().contains(reg);
        let reg =
            func.pool.as_reg(destination).filter(|&reg| reg != self.target.frame_registers().stack).filter(is_base)?;
        let address = func.pool.unpack(source, Code::Mem).map_or(source, |[address]| address);
        self.place_of(&func.pool, address)?;
        self.through(func, insn, reg).map(|(edit, _)| edit)
    }

    /// Points `scratch` near, or else at, one of the places that the insn names.
    fn through(&self, func: &mut Function, insn: Insn, scratch: Reg) -> Option<(Edit, Anchor)> {
        let mut places = SmallVec::<[FrameBase; 2]>::new();
        let InsnData { pattern, origin, .. } = func[insn];
        func.pool.rewrite(pattern, &mut |pool, x| self.place_of(pool, x).map(|place| places.push(place)).map(|()| x));
        places.into_iter().flat_map(|place| [(place, false), (place, true)]).find_map(|(place, is_exact)| {
            let mut emitter = Emitter::new(self.target, func, origin);
            let mut rest = self.layout.approach(&mut emitter, scratch, place);
            if is_exact {
                let register = emitter.func.pool.reg(self.target.layout().pointer, scratch);
                let sum = emitter.plus_constant(register, std::mem::take(&mut rest));
                let step = emitter.func.pool.set(register, sum);
                emitter.emit(InsnKind::Plain, step);
            }
            let before = insns_of(emitter.sequence);
            let anchor = Anchor { reg: scratch, place: FrameBase { offset: place.offset - rest, ..place } };
            Some((Edit { before, ..self.rebased(func, insn, Some(anchor))? }, anchor))
        })
    }

    /// The insn with its places given from the anchor or their real bases, if it is valid so.
    fn rebased(&self, func: &mut Function, insn: Insn, anchor: Option<Anchor>) -> Option<Edit> {
        let old = func[insn].pattern;
        let pattern = func.pool.rewrite(old, &mut |pool, x| {
            if !pool.mentions_reg(x) {
                return Some(x);
            }
            let (place, mode) = (self.place_of(pool, x)?, pool.mode(x));
            let (reg, offset) = match anchor.filter(|anchor| anchor.place.reg == place.reg) {
                Some(anchor) => (anchor.reg, place.offset - anchor.place.offset),
                None => (place.reg, place.offset),
            };
            let base = pool.reg(mode, reg);
            Some(pool.plus_constant(mode, base, offset))
        });
        let is_instruction = !matches!(func.pool.code(pattern), Code::Use | Code::Clobber);
        let (pattern, code) = match func[insn].kind {
            InsnKind::Asm(_) => (self.suits_asm(func, pattern).then_some(pattern)?, None),
            _ if is_instruction => {
                self.target.machine().recognize(func, pattern).map(|it| (it.pattern, Some(it.code)))?
            }
            _ => (pattern, None),
        };
        Some(Edit { before: Vec::new(), pattern, code })
    }

    fn suits_asm(&self, func: &mut Function, pattern: Rtx) -> bool {
        let pool = &func.pool;
        let elements = pool.elements(pattern).filter(|&element| pool.code(element) != Code::Clobber);
        let operands: Vec<Rtx> = elements.map(|element| pool.operand(element, 0)).collect();
        operands.into_iter().all(|operand| match func.pool.unpack(operand, Code::Mem) {
            Some([address]) => self.target.machine().is_legitimate_address(func, func.pool.mode(operand), address),
            None => func.pool.code(operand) != Code::Plus,
        })
    }

    /// Where `x` points, if it is a virtual register, alone or plus a constant.
    fn place_of(&self, pool: &Pool, x: Rtx) -> Option<FrameBase> {
        let (base, offset) = pool.split_offset(x);
        let reg = pool.as_reg(base)?;
        let &(_, real) = self.bases.iter().find(|&&(virtual_reg, _)| virtual_reg == reg)?;
        Some(FrameBase { offset: real.offset + offset, ..real })
    }
}
