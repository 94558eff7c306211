//! Chooses a constraint alternative for each insn, and makes the operands fit it.
//!
//! An operand that does not fit goes through a new pseudo of the right class, and tied operands become one pseudo.
//! The copies that this adds are cheap, because coalescing removes those that turn out needless.
//!
//! Invariant afterwards: an insn meets its constraints wherever in their homes its pseudos end up.

use super::banks::{Home, Homes};
use super::{Access, RegisterFile, impossible};
use crate::diagnostics::Diagnostic;
use crate::gimple::AsmData;
use crate::md::{Access as Direction, Alternative, Constraints, Machine, OperandConstraint, Operands};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Reg, RegSet, Role, Rtx, reject_insn};
use crate::support::mode::Mode;
use hashbrown::HashSet;

/// The registers that insns write before they have read all of their inputs.
#[derive(Default)]
pub struct EarlyClobbers(HashSet<(Insn, Reg)>);

impl EarlyClobbers {
    /// The `clobber` of a hard register counts too, unless it stands alone or belongs to a call.
    #[inline]
    pub fn contains(&self, func: &Function, insn: Insn, reg: Reg, role: Role) -> bool {
        let is_part_of_work = || func.pool.code(func[insn].pattern) != Code::Clobber && func[insn].call().is_none();
        (role == Role::Clobber && reg.is_hard() && is_part_of_work())
            || (role != Role::Use && !self.0.is_empty() && self.0.contains(&(insn, reg)))
    }
}

/// Loading an operand may need an operand loaded in turn, but not for ever.
const DEEPEST_RELOAD: u32 = 4;

/// How an operand comes to meet its constraint.
#[derive(Clone, Copy)]
enum Fit {
    AsItIs,
    /// The pseudo's home shrinks a little, to these starts.
    Narrow(RegSet),
    /// It is the operand of this number.
    Tied(usize),
    /// It is replaced by a pseudo with this home.
    Register(Home),
    /// Its address is loaded into a register.
    Address,
    /// It is replaced by a stack temporary.
    Memory,
}

pub fn run(file: &RegisterFile, func: &mut Function, homes: &mut Homes) -> Result<EarlyClobbers, Box<Diagnostic>> {
    let mut this = Constrainer { file, func, homes, early_clobbers: EarlyClobbers::default(), insns: Vec::new() };
    for &block in this.func.cfg.reverse_postorder().iter() {
        let old = std::mem::take(&mut this.func[block].insns);
        this.insns.reserve(old.len());
        for insn in old {
            let after = this.constrain(insn, 0)?;
            if !this.func[insn].ends_block() {
                this.add_all(after, 1)?;
            } else if !after.is_empty() {
                this.func[block].insns = std::mem::take(&mut this.insns);
                for edge in this.func.cfg.out_edges(block).to_vec() {
                    this.add_all(after.clone(), 1)?;
                    let middle = this.func.split_any_edge(edge);
                    this.func[middle].insns = std::mem::take(&mut this.insns);
                }
                this.insns = std::mem::take(&mut this.func[block].insns);
            }
        }
        this.func[block].insns = std::mem::take(&mut this.insns);
    }
    Ok(this.early_clobbers)
}

/// The constraints and operands of an `asm`, outputs first.
pub fn asm_operands(
    machine: &Machine,
    func: &Function,
    insn: Insn,
    asm: &AsmData,
) -> Result<(Constraints, Operands), Box<Diagnostic>> {
    let strings = Vec::from_iter(asm.outputs.iter().chain(&asm.inputs).map(|it| it.constraint.as_str()));
    let error = |message| Box::new(Diagnostic::error(func[insn].origin.location, message));
    let elements = func.pool.elements(func[insn].pattern).take(strings.len());
    Ok((machine.parse_constraints(&strings).map_err(error)?, elements.map(|x| func.pool.operand(x, 0)).collect()))
}

struct Constrainer<'a> {
    file: &'a RegisterFile<'a>,
    func: &'a mut Function,
    homes: &'a mut Homes,
    early_clobbers: EarlyClobbers,
    /// The new list of the current block.
    insns: Vec<Insn>,
}

/// One insn while its operands are being made to fit.
struct Reloads {
    insn: Insn,
    operands: Operands,
    before: Vec<InsnData>,
    after: Vec<InsnData>,
}

impl Constrainer<'_> {
    fn add_all(&mut self, insns: Vec<InsnData>, depth: u32) -> Result<(), Box<Diagnostic>> {
        for data in insns {
            let insn = self.func.new_insn(data);
            let after = self.constrain(insn, depth)?;
            self.add_all(after, depth + 1)?;
        }
        Ok(())
    }

    /// Adds the insn to the block after what has to precede it, and returns what has to follow it.
    fn constrain(&mut self, insn: Insn, depth: u32) -> Result<Vec<InsnData>, Box<Diagnostic>> {
        let (file, machine, pattern) = (self.file, self.file.machine, self.func[insn].pattern);
        let is_free = matches!(self.func.pool.code(pattern), Code::Use | Code::Clobber | Code::Return);
        if is_free || file.as_copy(&self.func.pool, &self.func[insn]).is_some() {
            self.insns.push(insn);
            return Ok(Vec::new());
        }
        let parsed;
        let (constraints, operands) = if let InsnKind::Asm(asm) = &self.func[insn].kind {
            parsed = asm_operands(machine, self.func, insn, asm)?;
            (&parsed.0, parsed.1.clone())
        } else {
            let Some(code) = machine.recognize_insn(self.func, insn) else { reject_insn(machine, self.func, insn) };
            (machine.constraints(code), machine.operands(&self.func.pool, code, self.func[insn].pattern))
        };
        let is_met = constraints.alternatives.iter().any(|it| self.is_plainly_met(it, &operands));
        if is_met && operands.iter().all(|&x| self.doubtful_address(x).is_none()) {
            self.insns.push(insn);
            return Ok(Vec::new());
        }
        let mut reloads =
            Reloads { insn, operands: Operands::from_slice(&operands), before: Vec::new(), after: Vec::new() };
        let fitted = if is_met {
            (0..operands.len()).try_for_each(|number| self.constrain_address(number, &mut reloads))
        } else {
            let alternative = self.choose(constraints, &mut reloads).filter(|_| depth <= DEEPEST_RELOAD);
            alternative.and_then(|alternative| self.apply(constraints, alternative, &mut reloads))
        };
        fitted.ok_or_else(|| impossible(file, self.func, insn))?;
        if reloads.operands != operands {
            self.replace_operands(insn, &reloads.operands);
        }
        self.add_all(reloads.before, depth + 1)?;
        self.insns.push(insn);
        Ok(reloads.after)
    }

    fn replace_operands(&mut self, insn: Insn, operands: &[Rtx]) {
        let InsnData { pattern, code, .. } = self.func[insn];
        let pool = &mut self.func.pool;
        self.func[insn].pattern = if let Some(code) = code {
            self.file.machine.with_operands(pool, code, pattern, operands)
        } else {
            let mut elements = pool.operands(pattern).to_vec();
            for (element, &operand) in elements.iter_mut().zip(operands) {
                let mut parts = pool.operands(*element).to_vec();
                parts[0] = operand;
                *element = pool.with_operands(*element, &parts);
            }
            pool.with_operands(pattern, &elements)
        };
    }

    /// Whether the operands fit as they are, in one register each or none. Most do, and then there is nothing to weigh.
    fn is_plainly_met(&mut self, alternative: &Alternative, operands: &[Rtx]) -> bool {
        let machine = self.file.machine;
        let mut fits = |(constraint, &x): (&OperandConstraint, &Rtx)| match Access::of(&self.func.pool, x) {
            _ if constraint.early_clobber || constraint.tied_to.is_some() => false,
            _ if constraint.anything => true,
            Some(access) if access.reg.is_pseudo() => {
                let (home, starts) = (self.homes[access.reg], constraint.starts & machine.register_starts(access.mode));
                home.width == 1 && !home.starts.is_empty() && (home.starts - starts).is_empty()
            }
            Some(access) => self.fit_register(constraint, access).is_some(),
            None => machine.satisfies(self.func, constraint, x),
        };
        alternative.enabled && alternative.penalty == 0 && alternative.operands.iter().zip(operands).all(&mut fits)
    }

    /// The cheapest alternative. Commutative operands are swapped if that makes it cheaper.
    fn choose<'c>(&mut self, constraints: &'c Constraints, reloads: &mut Reloads) -> Option<&'c Alternative> {
        let mut best: Option<(u32, &Alternative, Option<usize>)> = None;
        for swap in std::iter::once(None).chain(constraints.commutative.map(Some)) {
            swap.inspect(|&first| reloads.operands.swap(first, first + 1));
            for alternative in constraints.alternatives.iter().filter(|it| it.enabled) {
                if best.is_some_and(|(lowest, ..)| lowest <= alternative.penalty) {
                    continue;
                }
                let mut numbers = 0..reloads.operands.len();
                let add = |sum, number| Some(sum + self.fit(alternative, number, reloads)?.1);
                if let Some(cost) = numbers.try_fold(alternative.penalty, add)
                    && best.is_none_or(|(lowest, ..)| cost < lowest)
                {
                    best = Some((cost, alternative, swap));
                }
            }
            swap.inspect(|&first| reloads.operands.swap(first, first + 1));
        }
        let (_, alternative, swap) = best?;
        swap.inspect(|&first| reloads.operands.swap(first, first + 1));
        Some(alternative)
    }

    /// The mode of an operand, which a constant takes from the pattern.
    fn operand_mode(&self, number: usize, reloads: &Reloads) -> Mode {
        let machine = self.file.machine;
        let described = self.func[reloads.insn].code.map(|code| machine.pattern(code).operands[number].mode);
        let mut modes = std::iter::once(self.func.pool.mode(reloads.operands[number])).chain(described);
        modes.find(|&mode| mode != Mode::VOID).unwrap_or(machine.word_mode())
    }

    /// The best way to meet one constraint, and its cost. A certain move costs four.
    fn fit(&mut self, alternative: &Alternative, number: usize, reloads: &Reloads) -> Option<(Fit, u32)> {
        let (constraint, x) = (&alternative.operands[number], reloads.operands[number]);
        let access = Access::of(&self.func.pool, x);
        if constraint.anything {
            return Some((Fit::AsItIs, 0));
        }
        if let Some(fit) = access.and_then(|access| self.fit_register(constraint, access)) {
            return Some((fit, 0));
        }
        if access.is_none_or(|_| constraint.address) && self.file.machine.satisfies(self.func, constraint, x) {
            return Some((Fit::AsItIs, 0));
        }
        let (pool, mode) = (&self.func.pool, self.operand_mode(number, reloads));
        if let Some(other) = constraint.tied_to {
            if pool.same_value(x, reloads.operands[other]) {
                return Some((Fit::Tied(other), 0));
            }
            let has_registers = !alternative.operands[other].registers.is_empty();
            if has_registers {
                return Some((Fit::Tied(other), if access.is_some() { 1 } else { 4 }));
            }
        }
        if constraint.address || (constraint.memory && pool.code(x) == Code::Mem) {
            return Some((Fit::Address, 3));
        }
        if let Some(home) = Home::new(self.file, constraint.registers, constraint.starts, mode) {
            let may_stay = access.is_some_and(|it| self.homes[it.reg].starts.intersects(home.starts));
            let cost = if pool.code(x) == Code::Scratch {
                0
            } else if may_stay {
                1
            } else {
                4
            };
            return Some((Fit::Register(home), cost));
        }
        (constraint.memory && mode.bytes() > 0).then_some((Fit::Memory, 10))
    }

    fn fit_register(&self, constraint: &OperandConstraint, access: Access) -> Option<Fit> {
        let machine = self.file.machine;
        if access.reg.is_hard() {
            let first = Reg::numbered(access.reg.as_u32() + access.byte / machine.registers().bank(access.reg).size);
            let is_inside = (machine.register_span(first, access.mode) - constraint.registers).is_empty();
            return (is_inside && constraint.starts.contains(first)).then_some(Fit::AsItIs);
        }
        self.narrowed(access, constraint.registers, constraint.starts)
    }

    /// Confining a pseudo to a small class for the sake of one insn would cost more than a copy.
    fn narrowed(&self, access: Access, class: RegSet, starts: RegSet) -> Option<Fit> {
        let home = self.homes[access.reg];
        let bank = self.file.machine.registers().bank(home.starts.iter().next()?).set;
        let fitting = self.file.starts_within(class & bank, starts, access.mode);
        let kept = home.starts & RegSet(fitting.0 >> home.register_offset(&self.func.pool, access));
        (kept.len() * 4 >= home.starts.len() * 3).then_some(Fit::Narrow(kept))
    }

    fn apply(&mut self, constraints: &Constraints, alternative: &Alternative, reloads: &mut Reloads) -> Option<()> {
        let numbers = 0..reloads.operands.len();
        let mut ties = Vec::new();
        if alternative.operands.iter().any(|it| it.tied_to.is_some()) {
            for number in numbers.clone() {
                if let (Fit::Tied(output), _) = self.fit(alternative, number, reloads)? {
                    ties.push((number, output));
                }
            }
        }
        for &(input, output) in &ties {
            let value = reloads.operands[input];
            self.tie(&alternative.operands[output], input, output, reloads)?;
            // Other readers take the copy too, or the original would live beside it and the two could not be joined.
            let is_pseudo = self.func.pool.as_reg(value).is_some_and(|reg| reg.is_pseudo());
            if is_pseudo && !alternative.operands[output].early_clobber {
                let is_free =
                    |&it: &usize| constraints.access[it] == Direction::Read && ties.iter().all(|tie| tie.0 != it);
                for number in numbers.clone().filter(is_free) {
                    if reloads.operands[number] == value {
                        reloads.operands[number] = reloads.operands[input];
                    }
                }
            }
        }
        for number in numbers.clone().filter(|&number| ties.iter().all(|tie| tie.0 != number)) {
            let (constraint, direction) = (&alternative.operands[number], constraints.access[number]);
            let mut fit = self.fit(alternative, number, reloads)?.0;
            if constraint.early_clobber && self.is_read_elsewhere(number, &ties, reloads) {
                let mode = self.operand_mode(number, reloads);
                fit = Fit::Register(Home::new(self.file, constraint.registers, constraint.starts, mode)?);
            }
            let tied = ties.iter().find(|tie| tie.1 == number).map(|tie| tie.0);
            let is_shared = tied.is_some_and(|input| reloads.operands[input] == reloads.operands[number]);
            self.reload(fit, number, if is_shared { Direction::ReadWrite } else { direction }, reloads)?;
            self.constrain_address(number, reloads)?;
            if let Some(input) = tied.filter(|_| is_shared) {
                reloads.operands[input] = reloads.operands[number];
            }
            let written = Access::of(&self.func.pool, reloads.operands[number]);
            if let Some(written) = written.filter(|_| constraint.early_clobber) {
                self.early_clobbers.0.insert((reloads.insn, written.reg));
            }
        }
        Some(())
    }

    fn is_read_elsewhere(&self, number: usize, ties: &[(usize, usize)], reloads: &Reloads) -> bool {
        let Some(written) = Access::of(&self.func.pool, reloads.operands[number]) else { return false };
        let others = reloads.operands.iter().enumerate();
        let mut found = false;
        for (_, &x) in others.filter(|&(other, _)| other != number && !ties.contains(&(other, number))) {
            Access::visit(&self.func.pool, x, &mut |access| found |= access.reg == written.reg);
        }
        found
    }

    /// Makes two operands one register: a new pseudo, or the hard register that an `asm` asks for.
    fn tie(
        &mut self,
        constraint: &OperandConstraint,
        input: usize,
        output: usize,
        reloads: &mut Reloads,
    ) -> Option<()> {
        let [from, to] = [input, output].map(|number| reloads.operands[number]);
        if self.func.pool.same_value(from, to) {
            reloads.operands[input] = to;
            return Some(());
        }
        let output_mode = self.operand_mode(output, reloads);
        let input_mode = Some(self.func.pool.mode(from)).filter(|&mode| mode != Mode::VOID).unwrap_or(output_mode);
        let mode = if input_mode.bits() > output_mode.bits() { input_mode } else { output_mode };
        let is_asm = self.func[reloads.insn].code.is_none();
        let mut named = [to, from].into_iter().filter_map(|x| self.func.pool.as_reg(x));
        let named = named.find(|&reg| is_asm && constraint.starts.contains(reg));
        let home = Home::new(self.file, constraint.registers, constraint.starts, mode);
        let shared = match named {
            Some(reg) => self.func.pool.reg(mode, reg),
            None => self.new_pseudo(home?),
        };
        for (number, own_mode, direction) in
            [(input, input_mode, Direction::Read), (output, output_mode, Direction::Write)]
        {
            let part = match named {
                Some(reg) => self.func.pool.reg(own_mode, reg),
                None => self.func.pool.lowpart(own_mode, shared, mode)?,
            };
            if named.is_some() || number == output || own_mode.bits() == mode.bits() {
                self.substitute(number, part, direction, reloads)?;
                continue;
            }
            // Setting a part would keep the rest alive, so the whole is copied from a narrow pseudo that has as much room.
            self.homes[Reg::numbered(self.func.reg_count() as u32)] = home?;
            let narrow = self.func.new_pseudo(own_mode);
            let widened = self.func.pool.subreg(mode, narrow, 0);
            self.substitute(number, narrow, direction, reloads)?;
            reloads.before.extend(self.move_insns(shared, widened, reloads.insn)?);
            reloads.operands[number] = part;
        }
        Some(())
    }

    fn reload(&mut self, fit: Fit, number: usize, direction: Direction, reloads: &mut Reloads) -> Option<()> {
        let x = reloads.operands[number];
        match fit {
            Fit::AsItIs | Fit::Tied(_) => {}
            Fit::Narrow(starts) => self.homes[Access::of(&self.func.pool, x)?.reg].starts = starts,
            Fit::Register(home) => {
                let pseudo = self.new_pseudo(home);
                self.substitute(number, pseudo, direction, reloads)?;
            }
            Fit::Address => {
                let memory = self.func.pool.unpack(x, Code::Mem);
                let (base, mode) = (self.file.base, self.file.machine.pointer_mode());
                let pointer = self.new_pseudo(Home::new(self.file, base, base, mode)?);
                reloads.before.extend(self.move_insns(pointer, memory.map_or(x, |[address]| address), reloads.insn)?);
                reloads.operands[number] = memory.map_or(pointer, |_| self.func.pool.with_operands(x, &[pointer]));
            }
            Fit::Memory => {
                let mode = self.operand_mode(number, reloads);
                let offset = super::moves::allocate_slot(self.file, self.func, mode);
                let memory = super::moves::slot_memory(self.file, self.func, mode, offset);
                self.substitute(number, memory, direction, reloads)?;
            }
        }
        Some(())
    }

    fn substitute(&mut self, number: usize, new: Rtx, direction: Direction, reloads: &mut Reloads) -> Option<()> {
        let old = std::mem::replace(&mut reloads.operands[number], new);
        if old != new && self.func.pool.code(old) != Code::Scratch {
            if direction != Direction::Write {
                reloads.before.extend(self.move_insns(new, old, reloads.insn)?);
            }
            if direction != Direction::Read {
                reloads.after.extend(self.move_insns(old, new, reloads.insn)?);
            }
        }
        Some(())
    }

    /// The address of `x`, if that is memory, and the address has pseudos other than one in a base register.
    #[inline]
    fn doubtful_address(&self, x: Rtx) -> Option<Rtx> {
        let [address] = self.func.pool.unpack(x, Code::Mem)?;
        let (mut count, mut are_bases) = (0, true);
        Access::visit(&self.func.pool, address, &mut |access| {
            count += 1;
            are_bases &= (self.homes[access.reg].starts - self.file.base).is_empty();
        });
        (count > 1 || !are_bases).then_some(address)
    }

    /// Brings the registers of a memory operand's address into the classes that the addressing mode asks for.
    fn constrain_address(&mut self, number: usize, reloads: &mut Reloads) -> Option<()> {
        let (file, memory) = (self.file, reloads.operands[number]);
        let Some(address) = self.doubtful_address(memory) else { return Some(()) };
        let mode = self.func.pool.mode(memory);
        for (x, class) in file.machine.address_registers(self.func, mode, address).unwrap_or_default() {
            let Some(access) = Access::of(&self.func.pool, x).filter(|it| it.reg.is_pseudo()) else { continue };
            if let Some(Fit::Narrow(starts)) = self.narrowed(access, class, class) {
                self.homes[access.reg].starts = starts;
                continue;
            }
            let pseudo = self.new_pseudo(Home::new(file, class, class, access.mode)?);
            reloads.before.extend(self.move_insns(pseudo, x, reloads.insn)?);
            if self.func.pool.has_side_effects(address) {
                reloads.after.extend(self.move_insns(x, pseudo, reloads.insn)?);
            }
            let replace = &mut |_: &mut _, part| (part == x).then_some(pseudo);
            reloads.operands[number] = self.func.pool.rewrite(reloads.operands[number], replace);
        }
        Some(())
    }

    fn new_pseudo(&mut self, home: Home) -> Rtx {
        self.homes[Reg::numbered(self.func.reg_count() as u32)] = home;
        self.func.new_pseudo(home.mode)
    }

    /// The target's insns for `to = from`. Any temporaries of theirs get the first bank that holds them.
    fn move_insns(&mut self, to: Rtx, from: Rtx, insn: Insn) -> Option<Vec<InsnData>> {
        let (origin, first_new, pool) = (self.func[insn].origin, self.func.reg_count(), &mut self.func.pool);
        if Access::of(pool, to).is_some() && Access::of(pool, from).is_some() {
            return Some(vec![InsnData::new(InsnKind::Plain, pool.set(to, from), origin)]);
        }
        let (mode, code) = (pool.mode(to), pool.code(from));
        let mut emitter = Emitter::new(self.file.target, self.func, origin);
        let is_operand = code.is_constant() || matches!(code, Code::Mem | Code::Reg | Code::Subreg);
        let from = if is_operand { from } else { emitter.force_reg(mode, from) };
        emitter.emit_move(to, from);
        let sequence = std::mem::take(&mut emitter.sequence);
        for reg in (first_new as u32..self.func.reg_count() as u32).map(Reg::numbered) {
            let (usable, mode) = (self.file.usable, self.func.pool.mode(self.func.pseudo(reg).rtx));
            self.homes[reg] = Home::new(self.file, usable, usable, mode)?;
        }
        sequence.into_iter().map(|it| if let Emitted::Insn(data) = it { Some(data) } else { None }).collect()
    }
}
