//! Stack frames, prologues and epilogues.
//!
//! From high addresses to low a frame holds: the registers with unnamed arguments, `ra`, the other saved registers by
//! number, an interrupt handler's status registers, locals and spills, vectors, and outgoing arguments. `s0` as a frame pointer points
//! just above `ra`.
//!
//! `sp` goes down in a first step that keeps the saved registers within reach, and then in a second if the frame is
//! large. `ra` is the scratch register throughout, so a function that needs one saves it.

use super::helpers::{emit_integer, toolbox};
use super::integers::{is_small, low_part};
use super::vector::frame::{STATUS, VectorFrame};
use super::{F0, RA, RiscV, S0, SP, T0, T1, calls, vector};
use crate::diagnostics::{Message, msg};
use crate::gimple::FunctionAttributes;
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, InsnKind, Reg, RegSet, Rtx};
use crate::support::mode::Mode;
use crate::target::frame::{Exit, FrameBase, FrameLayout, FrameNeeds};

/// The most that one `addi` both subtracts and adds, keeping `sp` aligned.
const LONGEST_STEP: i64 = 2032;
/// The most that `c.addi16sp` both subtracts and adds.
const LONGEST_COMPRESSED_STEP: i64 = 496;
/// What `th.ipush` saves: `ra`, `t0` to `t2`, `a0` to `a7` and `t3` to `t6`.
const PUSH_ORDER: [u32; 16] = [1, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31];
const PUSHED_BYTES: i64 = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Normal,
    Naked,
    /// The name of the pattern that returns from it.
    Interrupt(&'static str),
}

impl Kind {
    pub fn of(attributes: &FunctionAttributes) -> Result<Self, Message> {
        attributes.target.iter().try_fold(Self::Normal, |earlier, (name, argument)| {
            let kind = match (&**name, argument.as_deref()) {
                ("target" | "riscv_vector_cc", _) => return Ok(earlier),
                ("naked", _) => Self::Naked,
                (_, None | Some("machine")) => Self::Interrupt("mret"),
                (_, Some("supervisor")) => Self::Interrupt("sret"),
                (_, Some("user")) => Self::Interrupt("uret"),
                (_, Some(other)) => {
                    return Err(msg!("an interrupt is \"machine\", \"supervisor\" or \"user\", not \"{0}\"", other));
                }
            };
            let agrees = earlier == Self::Normal || earlier == kind;
            if agrees { Ok(kind) } else { Err(msg!("a function cannot be of two kinds of 'interrupt' or 'naked'")) }
        })
    }
}

/// Where a register is saved. `depth` is its distance below the caller's `sp`.
#[derive(Clone, Copy)]
struct Slot {
    reg: Reg,
    mode: Mode,
    depth: i64,
}

/// What saves the first registers, if not plain stores.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Helper {
    None,
    /// libgcc's `__riscv_save_N`, for `ra` and this many `s` registers.
    Library(u32),
    /// `th.ipush`
    Push,
}

pub struct Layout<'a> {
    target: &'a RiscV,
    kind: Kind,
    saved: RegSet,
    helper: Helper,
    /// How far the helper lowers `sp`.
    helper_bytes: i64,
    /// The registers that the helper does not save.
    slots: Vec<Slot>,
    /// Those that the prologue leaves to others.
    separated: Vec<Slot>,
    fcsr_depth: Option<i64>,
    vectors: VectorFrame,
    /// Those of the vector status registers.
    status_depths: Vec<i64>,
    frame_pointer_depth: Option<i64>,
    has_alloca: bool,
    locals_depth: i64,
    first_step: i64,
    size: i64,
}

impl<'a> Layout<'a> {
    pub fn new(target: &'a RiscV, needs: &FrameNeeds) -> Result<Self, Message> {
        let kind = Kind::of(needs.attributes)?;
        if needs.frame.size.saturating_add(needs.frame.outgoing_bytes) > 1 << (target.settings.arch.xlen - 1).min(48) {
            return Err(msg!("the function's local variables are too large"));
        }
        let mut layout = Self::with_scratch(target, needs, kind, needs.scratch);
        if kind == Kind::Naked && (layout.size > 0 || needs.scratch) {
            return Err(msg!("a naked function has no stack frame, so it can hold only 'asm' statements"));
        }
        if layout.scratch().is_none()
            && (layout.size - layout.first_step > 2 * LONGEST_STEP
                || layout.fcsr_depth.is_some()
                || layout.vectors.saves_status)
        {
            layout = Self::with_scratch(target, needs, kind, true);
        }
        Ok(layout)
    }

    fn with_scratch(target: &'a RiscV, needs: &FrameNeeds, kind: Kind, scratch: bool) -> Self {
        let (frame, abi, registers) = (needs.frame, target.settings.abi, target.machine.registers());
        let stack_align = abi.stack_align().bytes();
        let vectors = VectorFrame::new(target, needs, matches!(kind, Kind::Interrupt(_)));
        let has_alloca = frame.has_alloca || !vectors.is_empty();
        let has_frame_pointer = kind != Kind::Naked && (frame.needs_frame_pointer || has_alloca);
        let mut changed = ((needs.written | needs.clobbered_by_calls) - vector::REGISTERS) | vectors.temporaries();
        changed |=
            RegSet::span(RA, u32::from(scratch || has_frame_pointer)) | RegSet::span(S0, has_frame_pointer.into());
        let saved = match kind {
            Kind::Normal => changed & (registers.call_saved | RegSet::span(RA, 1)),
            Kind::Interrupt(_) => {
                // A callee keeps only as much of a register as the ABI passes in one.
                let partly_kept = |&reg: &Reg| registers.saved_bytes(reg) < registers.bank(reg).size;
                if !needs.clobbered_by_calls.is_empty() {
                    changed |= registers.call_saved.iter().filter(partly_kept).collect();
                }
                changed & ((registers.call_saved - registers.fixed) | calls::clobbered(&target.machine))
            }
            Kind::Naked => RegSet::EMPTY,
        };
        let (helper, by_helper, helper_bytes) = choose_helper(target, needs, kind, saved);
        let top = frame.unnamed_bytes.next_multiple_of(stack_align);
        let mut depth = top + helper_bytes;
        let mut reserve = |bytes: u32| {
            depth = (depth + u64::from(bytes)).next_multiple_of(bytes.into());
            depth as i64
        };
        let slot = |reg: Reg| {
            let bytes = if kind == Kind::Normal && reg >= F0 { abi.float_bytes } else { registers.bank(reg).size };
            let mode = if reg < F0 {
                abi.word
            } else if bytes == 8 {
                Mode::DF
            } else {
                Mode::SF
            };
            Slot { reg, mode, depth: reserve(mode.bytes()) }
        };
        let slots = (saved - by_helper).iter().map(slot).collect();
        let uses_floats = changed.intersects(RegSet::span(F0, 32)) || target.settings.arch.has("zfinx");
        let fcsr_depth = (matches!(kind, Kind::Interrupt(_)) && uses_floats).then(|| reserve(abi.word.bytes()));
        let status_depths = STATUS.iter().filter(|_| vectors.saves_status).map(|_| reserve(abi.word.bytes())).collect();
        let saves = depth.next_multiple_of(stack_align) as i64;
        let outgoing = frame.outgoing_bytes.next_multiple_of(stack_align);
        let size = ((depth + frame.size).next_multiple_of(stack_align) + outgoing) as i64;
        let mut layout = Self {
            target,
            kind,
            saved: saved | by_helper,
            helper,
            helper_bytes: helper_bytes as i64,
            slots,
            separated: Vec::new(),
            fcsr_depth,
            vectors,
            status_depths,
            frame_pointer_depth: has_frame_pointer.then_some(top as i64),
            has_alloca,
            locals_depth: size - outgoing as i64,
            first_step: size,
            size,
        };
        layout.first_step = layout.choose_first_step(saves);
        layout
    }

    /// `saves` is the least that covers the saved registers.
    fn choose_first_step(&self, saves: i64) -> i64 {
        let settings = &self.target.settings;
        let pairs_at = |step| self.accesses(step).filter(|(_, second)| second.is_some()).count();
        let compresses = settings.optimize_size && settings.arch.has("c") && self.slots.len() > 1;
        let compressed_reach = 64 * settings.abi.word_bytes() as i64;
        if self.size > LONGEST_STEP {
            // Leave the second step a single `addi`, or a single `lui`.
            let candidates = [(self.size - LONGEST_STEP).max(saves), self.size % 4096];
            candidates.into_iter().find(|step| (saves..=LONGEST_STEP).contains(step)).unwrap_or(saves)
        } else if pairs_at(saves) > pairs_at(self.size) + 1 || (compresses && self.size > compressed_reach) {
            saves.max((self.size - LONGEST_COMPRESSED_STEP).min(compressed_reach) * i64::from(compresses))
        } else {
            self.size
        }
    }

    /// The slots one by one, or by twos where one instruction reaches both with `sp` at `depth`.
    fn accesses(&self, depth: i64) -> impl Iterator<Item = (Slot, Option<Slot>)> {
        let has_pairs = self.target.settings.arch.has("xtheadmempair");
        let mut slots = self.slots.iter().copied().peekable();
        std::iter::from_fn(move || {
            let upper = slots.next()?;
            let pair_bytes = 2 * i64::from(upper.mode.bytes());
            let is_reached = |offset: i64| offset % pair_bytes == 0 && offset < 4 * pair_bytes;
            let lower = slots.next_if(|lower| has_pairs && lower.reg < F0 && is_reached(depth - lower.depth));
            Some(lower.map_or((upper, None), |lower| (lower, Some(upper))))
        })
    }

    fn word(&self, emitter: &mut Emitter, reg: Reg) -> Rtx {
        emitter.func.pool.reg(self.target.settings.abi.word, reg)
    }

    /// The slot's register and its memory, with `sp` at the first step.
    fn operands(&self, emitter: &mut Emitter, slot: Slot) -> [Rtx; 2] {
        let place = FrameBase { reg: SP, offset: self.first_step - slot.depth };
        [emitter.func.pool.reg(slot.mode, slot.reg), place.save_slot(emitter, slot.mode)]
    }

    fn transfer(&self, emitter: &mut Emitter, slots: impl IntoIterator<Item = Slot>, is_store: bool) {
        let set = |slot| {
            let [reg, mem] = self.operands(emitter, slot);
            if is_store { emitter.func.pool.set(mem, reg) } else { emitter.func.pool.set(reg, mem) }
        };
        let sets: Vec<Rtx> = slots.into_iter().map(set).collect();
        let pattern = if let [set] = *sets { set } else { emitter.func.pool.make(Code::Parallel, Mode::VOID, &sets) };
        emitter.emit(InsnKind::Plain, pattern);
    }

    fn transfer_all(&self, emitter: &mut Emitter, is_store: bool) {
        for (first, second) in self.accesses(self.first_step) {
            self.transfer(emitter, [first].into_iter().chain(second), is_store);
        }
    }

    /// `destination = base + offset`
    fn add(&self, emitter: &mut Emitter, destination: Reg, base: Reg, offset: i64) {
        if offset.abs() > LONGEST_STEP && offset.abs() <= 2 * LONGEST_STEP && !is_small(offset) {
            let first = LONGEST_STEP * offset.signum();
            self.add(emitter, destination, base, first);
            return self.add(emitter, destination, destination, offset - first);
        }
        let scratch = if destination == SP || destination == base { RA } else { destination };
        let [destination, base, scratch] = [destination, base, scratch].map(|reg| self.word(emitter, reg));
        let mode = self.target.settings.abi.word;
        let sum = if is_small(offset) {
            emitter.func.pool.plus_constant(mode, base, offset)
        } else {
            emit_integer(emitter, toolbox(&self.target.settings), scratch, offset);
            emitter.func.pool.make(Code::Plus, mode, &[base, scratch])
        };
        if sum != destination {
            emitter.emit_set(destination, sum);
        }
    }

    /// One insn that lowers `sp` and stores `saved` from the top down.
    fn emit_helper(&self, emitter: &mut Emitter, unspec: &str, operand: u32, saved: &[Reg], clobbered: &[Reg]) {
        let number = self.target.machine.integer(unspec).expect("the description names it") as u32;
        let (abi, sp, pool) = (self.target.settings.abi, self.word(emitter, SP), &mut emitter.func.pool);
        let (operand, lowered) = (pool.int(operand.into()), pool.plus_constant(abi.word, sp, -self.helper_bytes));
        let mut elements =
            vec![pool.numbered(Code::UnspecVolatile, Mode::VOID, &[operand], number), pool.set(sp, lowered)];
        // `th.ipush` first stores `mcause` and `mepc`.
        for (&reg, words) in saved.iter().zip(if self.helper == Helper::Push { 3.. } else { 1.. }) {
            let slot = Slot { reg, mode: abi.word, depth: self.first_step + words * abi.word_bytes() as i64 };
            let [reg, mem] = self.operands(emitter, slot);
            elements.push(emitter.func.pool.set(mem, reg));
        }
        for &reg in clobbered {
            let reg = self.word(emitter, reg);
            elements.push(emitter.func.pool.make(Code::Clobber, Mode::VOID, &[reg]));
        }
        let pattern = emitter.func.pool.make(Code::Parallel, Mode::VOID, &elements);
        emitter.emit(InsnKind::Plain, pattern);
    }

    fn fcsr_slot(&self) -> Option<Slot> {
        self.fcsr_depth.map(|depth| Slot { reg: RA, mode: Mode::SI, depth })
    }

    /// Saves or restores an interrupt handler's vector status. `vl` can be set only together with `vtype`.
    fn transfer_status(&self, emitter: &mut Emitter, is_store: bool) {
        let slot = |reg, depth| Slot { reg, mode: self.target.settings.abi.word, depth };
        let [ra, t0] = [RA, T0].map(|reg| self.word(emitter, reg));
        let mut saved: Vec<_> = STATUS.into_iter().zip(&self.status_depths).collect();
        if !is_store {
            saved.reverse();
        }
        for (name, &depth) in saved {
            if is_store {
                emitter.emit_named(&format!("riscv_save_{name}"), &[ra]);
            }
            self.transfer(emitter, [slot(if name == "vl" && !is_store { T0 } else { RA }, depth)], is_store);
            match name {
                _ if is_store => {}
                "vl" => {}
                "vtype" => emitter.emit_named("riscv_restore_vtype", &[t0, ra]),
                _ => emitter.emit_named(&format!("riscv_restore_{name}"), &[ra]),
            }
        }
    }

    fn transfer_vectors(&self, emitter: &mut Emitter, is_store: bool) {
        self.vectors
            .transfer(emitter, self.locals(), is_store, |emitter, offset| self.add_to_scratch(emitter, offset, T0));
    }

    /// `ra += offset`, which may change `temporary`.
    fn add_to_scratch(&self, emitter: &mut Emitter, offset: i64, temporary: Reg) {
        if is_small(offset) {
            return self.add(emitter, RA, RA, offset);
        }
        self.add(emitter, temporary, RA, offset);
        self.add(emitter, RA, temporary, 0);
    }

    fn base(&self, depth: i64) -> FrameBase {
        match self.frame_pointer_depth {
            // Offsets from sp are positive, so they compress.
            Some(pointer) if self.has_alloca || depth == 0 => FrameBase { reg: S0, offset: pointer - depth },
            _ => FrameBase { reg: SP, offset: self.size - depth },
        }
    }
}

/// The helper, the registers that it saves, and how far it lowers `sp`.
fn choose_helper(target: &RiscV, needs: &FrameNeeds, kind: Kind, saved: RegSet) -> (Helper, RegSet, u64) {
    let (settings, abi) = (&target.settings, target.settings.abi);
    let integers = saved & RegSet::span(Reg::numbered(0), 32);
    // The library would restore a global register variable too.
    let has_fixed = target.machine.registers().fixed.intersects(target.machine.registers().call_saved);
    if kind == Kind::Interrupt("mret") && settings.arch.has("xtheadint") && abi.word == Mode::SI && !abi.is_embedded {
        (Helper::Push, PUSH_ORDER.map(Reg::numbered).into_iter().collect(), PUSHED_BYTES as u64)
    } else if kind == Kind::Normal
        && settings.save_restore
        && !has_fixed
        && needs.frame.unnamed_bytes == 0
        && !integers.is_empty()
    {
        let callee_saved = target.machine.registers().call_saved & RegSet::span(Reg::numbered(0), 32);
        let last = integers.iter().last().unwrap_or(RA);
        let covered: RegSet = callee_saved.iter().filter(|&reg| reg <= last || abi.is_embedded).collect();
        let bytes = (u64::from(covered.len() + 1) * abi.word_bytes()).next_multiple_of(abi.stack_align().bytes());
        (Helper::Library(covered.len()), covered | RegSet::span(RA, 1), bytes)
    } else {
        (Helper::None, RegSet::EMPTY, 0)
    }
}

impl FrameLayout for Layout<'_> {
    fn locals(&self) -> FrameBase {
        self.base(self.locals_depth)
    }

    fn locals_depth(&self) -> i64 {
        self.locals_depth
    }

    fn size(&self) -> u64 {
        self.size as u64
    }

    fn arguments(&self) -> FrameBase {
        self.base(0)
    }

    fn scratch(&self) -> Option<Reg> {
        self.saved.contains(RA).then_some(RA)
    }

    /// Where one instruction saves two registers, neither is worth taking out.
    fn separable(&self) -> RegSet {
        let is_plain = self.can_be_deferred() && self.size == self.first_step && self.frame_pointer_depth.is_none();
        self.accesses(self.first_step)
            .filter(|_| is_plain && !self.target.settings.arch.has("xtheadmempair"))
            .map(|(slot, _)| slot.reg)
            .collect()
    }

    fn separate(&mut self, reg: Reg) {
        self.separated.extend(self.slots.extract_if(.., |slot| slot.reg == reg));
    }

    fn emit_saves(&self, emitter: &mut Emitter, registers: RegSet) {
        self.separated
            .iter()
            .filter(|slot| registers.contains(slot.reg))
            .for_each(|&slot| self.transfer(emitter, [slot], true));
    }

    fn emit_restores(&self, emitter: &mut Emitter, registers: RegSet) {
        self.separated
            .iter()
            .filter(|slot| registers.contains(slot.reg))
            .for_each(|&slot| self.transfer(emitter, [slot], false));
    }

    fn can_be_deferred(&self) -> bool {
        self.kind == Kind::Normal && self.helper == Helper::None && self.size > 0 && self.vectors.is_empty()
    }

    fn must_return(&self) -> bool {
        self.helper != Helper::None || !self.vectors.saved().is_empty()
    }

    fn also_preserved(&self) -> RegSet {
        if matches!(self.kind, Kind::Interrupt(_)) {
            calls::clobbered(&self.target.machine)
        } else {
            self.vectors.saved()
        }
    }

    fn is_scalable(&self) -> bool {
        !self.vectors.is_empty()
    }

    fn reach_scalable(&self, emitter: &mut Emitter, depth: u64) -> Option<Reg> {
        let locals = self.locals();
        let temporary = self.vectors.approach(emitter, locals.reg, depth)?;
        self.add_to_scratch(emitter, locals.offset, temporary);
        Some(RA)
    }

    fn approach(&self, emitter: &mut Emitter, scratch: Reg, place: FrameBase) -> i64 {
        let rest = match place.offset {
            offset if is_small(offset) => 0,
            offset @ 0..4095 => offset - 2047,
            offset @ -4096..0 => offset + 2048,
            offset => low_part(offset),
        };
        self.add(emitter, scratch, place.reg, place.offset - rest);
        rest
    }

    fn emit_prologue(&self, emitter: &mut Emitter) {
        match self.helper {
            Helper::None => {}
            Helper::Push => self.emit_helper(emitter, "UNSPECV_IPUSH", 0, &PUSH_ORDER.map(Reg::numbered), &[]),
            Helper::Library(count) => {
                let saved: Vec<Reg> = self.saved.iter().take(count as usize + 1).collect();
                self.emit_helper(emitter, "UNSPECV_SAVE", count, &saved, &[T0, T1]);
            }
        }
        self.add(emitter, SP, SP, self.helper_bytes - self.first_step);
        self.transfer_all(emitter, true);
        if let Some(slot) = self.fcsr_slot() {
            let [scratch, _] = self.operands(emitter, slot);
            emitter.emit_named("riscv_frcsr", &[scratch]);
            self.transfer(emitter, [slot], true);
        }
        self.transfer_status(emitter, true);
        if let Some(depth) = self.frame_pointer_depth {
            self.add(emitter, S0, SP, self.first_step - depth);
        }
        self.add(emitter, SP, SP, self.first_step - self.size);
        self.vectors.allocate(emitter);
        self.transfer_vectors(emitter, true);
    }

    fn emit_epilogue(&self, emitter: &mut Emitter, exit: Exit) {
        self.transfer_vectors(emitter, false);
        match self.frame_pointer_depth {
            Some(depth) if self.has_alloca => self.add(emitter, SP, S0, depth - self.first_step),
            _ => self.add(emitter, SP, SP, self.size - self.first_step),
        }
        self.transfer_status(emitter, false);
        if let Some(slot) = self.fcsr_slot() {
            let [scratch, _] = self.operands(emitter, slot);
            self.transfer(emitter, [slot], false);
            emitter.emit_named("riscv_fscsr", &[scratch]);
        }
        self.transfer_all(emitter, false);
        self.add(emitter, SP, SP, self.first_step - self.helper_bytes);
        match (self.helper, self.kind) {
            _ if exit == Exit::Onward => {}
            (Helper::Library(count), _) => {
                let count = emitter.func.pool.int(count.into());
                emitter.emit_named("restore_registers", &[count]);
            }
            (Helper::Push, _) => emitter.emit_named("th_ipop", &[]),
            (Helper::None, Kind::Normal) => emitter.emit_named("simple_return", &[]),
            (Helper::None, Kind::Interrupt(name)) => emitter.emit_named(name, &[]),
            (Helper::None, Kind::Naked) => {}
        }
    }
}
