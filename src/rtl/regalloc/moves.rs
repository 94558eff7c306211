//! Turns moves that are meant to happen at once into insns, each from the target's move patterns.
//!
//! Stores go first and loads last, so only moves between registers can be in each other's way. A cycle among those
//! is broken with a free register, or else through the stack, as is a move between banks that have no direct one.

use super::RegisterFile;
use crate::rtl::{Function, Insn, InsnCode, InsnData, InsnKind, MemAttrs, MemBase, Reg, RegSet, Rtx};
use crate::support::cfg::Edge;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Before(u32),
    Edge(Edge),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Reg),
    /// At this offset from the frame register.
    Stack(u64),
    /// The source of a `set` that needs no other register.
    Value(Rtx),
}

/// At least one end is a register.
#[derive(Clone, Copy)]
pub struct Move {
    pub to: Place,
    pub from: Place,
    pub mode: Mode,
}

fn slot_alignment(file: &RegisterFile, mode: Mode) -> Align {
    Align::of(mode.bytes().into()).min(file.target.stack_align())
}

pub fn allocate_slot(file: &RegisterFile, func: &mut Function, mode: Mode) -> u64 {
    if mode.is_scalable() {
        let bytes = file.machine.spill_bytes(mode).into();
        return func.frame.allocate_scalable(bytes, Align::of(bytes).min(Align::of(8))).cast_unsigned();
    }
    func.frame.allocate(mode.bytes().into(), slot_alignment(file, mode))
}

pub fn slot_memory(file: &RegisterFile, func: &mut Function, mode: Mode, offset: u64) -> Rtx {
    let pointer_mode = file.machine.pointer_mode();
    let frame = func.pool.reg(pointer_mode, file.frame.frame);
    let address = func.pool.plus_constant(pointer_mode, frame, offset as i64);
    func.pool.mem(mode, address, MemAttrs { base: MemBase::Spill, ..MemAttrs::aligned(slot_alignment(file, mode)) })
}

pub struct Mover<'a> {
    file: &'a RegisterFile<'a>,
    pub func: &'a mut Function,
    /// The new list of the current block.
    pub insns: Vec<Insn>,
    pub origin: Origin,
    codes: HashMap<(Place, Place, Mode), Option<InsnCode>>,
    /// Stack temporaries, and whether the current moves are using each.
    temporaries: Vec<(Mode, u64, bool)>,
}

impl<'a> Mover<'a> {
    pub fn new(file: &'a RegisterFile, func: &'a mut Function) -> Self {
        Self {
            file,
            func,
            insns: Vec::new(),
            origin: Origin::default(),
            codes: HashMap::new(),
            temporaries: Vec::new(),
        }
    }

    /// Emits all of `moves`, and leaves that list empty. `spare` registers hold nothing before or after.
    pub fn emit_all(&mut self, moves: &mut Vec<Move>, mut spare: RegSet) {
        moves.retain(|it| it.to != it.from);
        if moves.is_empty() {
            return;
        }
        self.temporaries.iter_mut().for_each(|it| it.2 = false);
        for it in moves.iter_mut() {
            if let (Place::Register(to), Place::Register(from)) = (it.to, it.from)
                && !self.has_direct_move(to, from, it.mode)
            {
                self.set_aside(it, RegSet::EMPTY);
            }
        }
        moves.extract_if(.., |it| !matches!(it.to, Place::Register(_))).for_each(|it| self.emit(it));
        while let Some(first) = moves.iter().position(|it| matches!(it.from, Place::Register(_))) {
            let is_ready = |index: usize| {
                let written = self.span(moves[index].to, moves[index].mode);
                let mut others = moves.iter().enumerate().filter(|&(other, _)| other != index);
                others.all(|(_, it)| !self.span(it.from, it.mode).intersects(written))
            };
            match (first..moves.len()).find(|&index| matches!(moves[index].from, Place::Register(_)) && is_ready(index))
            {
                Some(index) => self.emit(moves.remove(index)),
                None => {
                    self.set_aside(&mut moves[first], spare);
                    spare = spare - self.span(moves[first].from, moves[first].mode);
                }
            }
        }
        moves.drain(..).for_each(|it| self.emit(it));
    }

    fn span(&self, place: Place, mode: Mode) -> RegSet {
        if let Place::Register(reg) = place { self.file.machine.register_span(reg, mode) } else { RegSet::EMPTY }
    }

    fn has_direct_move(&self, to: Reg, from: Reg, mode: Mode) -> bool {
        let machine = self.file.machine;
        machine.registers().bank(to).set.contains(from)
            || machine.move_cost(mode, RegSet::span(from, 1), RegSet::span(to, 1)).is_some()
    }

    /// Copies the source of a move to a spare register or to the stack, and lets the move take it from there.
    fn set_aside(&mut self, it: &mut Move, spare: RegSet) {
        let Place::Register(source) = it.from else { return };
        let class = spare & self.file.machine.registers().bank(source).set;
        let aside = match self.file.starts_within(class, class, it.mode).iter().next() {
            Some(reg) => Place::Register(reg),
            None => Place::Stack(self.temporary(it.mode)),
        };
        self.emit(Move { to: aside, ..*it });
        it.from = aside;
    }

    fn temporary(&mut self, mode: Mode) -> u64 {
        let index = self.temporaries.iter().position(|it| it.0 == mode && !it.2).unwrap_or_else(|| {
            self.temporaries.push((mode, allocate_slot(self.file, self.func, mode), false));
            self.temporaries.len() - 1
        });
        self.temporaries[index].2 = true;
        self.temporaries[index].1
    }

    /// A bank may lack the mode but have another of the same size. A group with no pattern moves register by register.
    fn emit(&mut self, it: Move) {
        let mut alike = Mode::INTEGERS.into_iter().chain(Mode::FLOATS).filter(|mode| mode.bytes() == it.mode.bytes());
        if self.try_to_emit(it) || alike.any(|mode| self.try_to_emit(Move { mode, ..it })) {
            return;
        }
        let machine = self.file.machine;
        let count = self.span(it.to, it.mode).len().max(self.span(it.from, it.mode).len());
        let parts = if it.mode.is_scalable() { it.mode.fields() } else { count };
        let mode = if it.mode.is_scalable() { Some(it.mode.field()) } else { Mode::int(it.mode.bits() / count) };
        let mode = mode.filter(|_| parts > 1);
        let mode =
            mode.unwrap_or_else(|| machine.reject_rtl(format_args!("no pattern moves a value of mode {}", it.mode)));
        let (width, bytes) = (count / parts, machine.spill_bytes(mode));
        let part = |place, index: u32| match place {
            Place::Register(reg) => Place::Register(Reg::numbered(reg.as_u32() + index * width)),
            Place::Stack(offset) => Place::Stack(offset + u64::from(index * bytes)),
            Place::Value(_) => {
                machine.reject_rtl(format_args!("no pattern computes a value of mode {} again", it.mode))
            }
        };
        let goes_up = matches!((it.to, it.from), (Place::Register(to), Place::Register(from)) if to > from);
        for index in (0..parts).map(|index| if goes_up { parts - 1 - index } else { index }) {
            self.emit(Move { to: part(it.to, index), from: part(it.from, index), mode });
        }
    }

    /// Frame layout mends offsets that are out of range, so a move is recognized as if its slot were the first.
    fn try_to_emit(&mut self, it: Move) -> bool {
        let near = |place| if let Place::Stack(_) = place { Place::Stack(0) } else { place };
        let key = (near(it.to), near(it.from), it.mode);
        let code = self.codes.get(&key).copied().unwrap_or_else(|| {
            let starts = self.file.machine.register_starts(it.mode);
            let fits = |place| !matches!(place, Place::Register(reg) if !starts.contains(reg));
            let pattern = (fits(it.to) && fits(it.from)).then(|| self.pattern(Move { to: key.0, from: key.1, ..it }));
            let code =
                pattern.and_then(|pattern| self.file.machine.recognize(self.func, pattern)).map(|found| found.code);
            self.codes.insert(key, code);
            code
        });
        if code.is_some() {
            let data = InsnData { code, ..InsnData::new(InsnKind::Plain, self.pattern(it), self.origin) };
            self.insns.push(self.func.new_insn(data));
        }
        code.is_some()
    }

    fn pattern(&mut self, it: Move) -> Rtx {
        let [to, from] = [it.to, it.from].map(|place| match place {
            Place::Register(reg) => self.func.pool.reg(it.mode, reg),
            Place::Stack(offset) => slot_memory(self.file, self.func, it.mode, offset),
            Place::Value(value) => value,
        });
        self.func.pool.set(to, from)
    }
}
