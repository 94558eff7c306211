//! Chooses the register bank of each pseudo: the one in which its insns need the fewest moves.
//!
//! Pseudos that copies and phis relate choose together. So a `double` that is only loaded, merged and passed in an
//! integer register never visits a floating-point one.

use super::coupling::Couplings;
use super::{Access, RegisterFile};
use crate::md::{Bank, Constraints};
use crate::rtl::{Code, Function, Insn, InsnKind, Pool, Reg, RegSet, Rtx};
use crate::support::mode::Mode;
use cranelift_entity::{EntityRef, SecondaryMap};

/// The cost of a bank that a constraint allows only with `*` or a penalty. A move between banks costs one.
const DISLIKE: f32 = 0.05;

/// Where a pseudo may live.
#[derive(Clone, Copy)]
pub struct Home {
    /// The registers at which it may start, all in one bank.
    pub starts: RegSet,
    /// The widest mode in which it is read. Spills keep all of that.
    pub mode: Mode,
    /// How many registers it takes.
    pub width: u32,
}

pub type Homes = SecondaryMap<Reg, Home>;

impl Home {
    pub const NONE: Self = Self { starts: RegSet::EMPTY, mode: Mode::VOID, width: 1 };

    /// A home in the first bank that has room among `starts`.
    pub fn new(file: &RegisterFile, class: RegSet, starts: RegSet, mode: Mode) -> Option<Self> {
        file.machine.registers().banks().iter().find_map(|bank| {
            let starts = file.starts_within(class & bank.set, starts, mode);
            Some(Self { starts, mode, width: file.machine.register_count(starts.iter().next()?, mode) })
        })
    }

    fn bytes_per_register(self) -> u32 {
        self.mode.bytes().div_ceil(self.width)
    }

    /// How many registers after the first one the access starts.
    pub fn register_offset(self, pool: &Pool, access: Access) -> u32 {
        if self.width == 1 { 0 } else { access.offset_in(pool, self.mode) / self.bytes_per_register() }
    }

    /// Whether the access names all of the registers.
    pub fn is_whole(self, access: Access) -> bool {
        self.width == 1 || access.mode.bytes() == self.mode.bytes()
    }

    /// Those of `starts` at which a call keeps all of the value, if it keeps any. Some ABIs save only a part of a register.
    pub fn wholly_saved(self, file: &RegisterFile, starts: RegSet) -> RegSet {
        let registers = file.machine.registers();
        let saved = (starts & registers.call_saved).iter();
        starts - saved.filter(|&reg| registers.saved_bytes(reg) * self.width < self.mode.bytes()).collect()
    }

    /// Whether registers alone can be named for the access. The low bits of a floating-point register are no narrower value.
    fn can_name(self, file: &RegisterFile, pool: &Pool, access: Access) -> bool {
        let (unit, bytes) = (self.bytes_per_register(), access.mode.bytes());
        let within = access.offset_in(pool, self.mode) % unit;
        let has_low_parts = self.starts.intersects(file.machine.registers().general) || self.mode.is_vector();
        let low_part = if pool.big_endian { unit.saturating_sub(bytes) } else { 0 };
        within == low_part && (bytes >= unit || has_low_parts)
    }
}

pub fn choose(file: &RegisterFile, func: &mut Function) -> Homes {
    let banks = Vec::from_iter(file.machine.registers().banks().iter().filter(|it| it.set.intersects(file.usable)));
    let count = func.reg_count();
    let mut chooser = Chooser {
        file,
        costs: vec![0.0; count * banks.len()],
        banks,
        leaders: (0..count).map(Reg::new).collect(),
        subregs: Vec::new(),
        whole_banks: Vec::new(),
        couplings: (!file.base.intersects(file.machine.registers().general)).then(Couplings::default),
    };
    let (order, frequencies) = (func.cfg.reverse_postorder(), func.cfg.frequencies());
    for &block in order.iter() {
        for phi in &func[block].phis {
            phi.args.iter().for_each(|&arg| chooser.join(phi.result, arg));
        }
        let weight = file.weight(frequencies.block(block));
        for position in 0..func[block].insns.len() {
            let insn = func[block].insns[position];
            chooser.survey(func, insn, weight);
        }
    }
    chooser.decide(func)
}

struct Chooser<'a> {
    file: &'a RegisterFile<'a>,
    banks: Vec<&'a Bank>,
    /// A row for each register, with a column for each bank.
    costs: Vec<f32>,
    /// A union-find forest, in which a leader has the lowest number of its family.
    leaders: Vec<Reg>,
    subregs: Vec<Access>,
    /// The home that each mode has in each column's bank, as far as asked for.
    whole_banks: Vec<((usize, Mode), Option<Home>)>,
    /// Only where addresses have a bank of their own.
    couplings: Option<Couplings>,
}

impl Chooser<'_> {
    fn leader(&mut self, mut reg: Reg) -> Reg {
        while self.leaders[reg.index()] != reg {
            self.leaders[reg.index()] = self.leaders[self.leaders[reg.index()].index()];
            reg = self.leaders[reg.index()];
        }
        reg
    }

    fn join(&mut self, a: Reg, b: Reg) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.leaders[a.max(b).index()] = a.min(b);
    }

    fn survey(&mut self, func: &mut Function, insn: Insn, weight: f32) {
        let (file, machine) = (self.file, self.file.machine);
        if func.pool.mentions_subreg(func[insn].pattern) {
            Access::visit(&func.pool, func[insn].pattern, &mut |access| {
                if access.mode != access.inner_mode {
                    self.subregs.push(access);
                }
            });
        }
        if let Some([to, from]) = file.as_copy(&func.pool, &func[insn]) {
            self.survey_copy(to, from, weight);
        } else if let InsnKind::Asm(asm) = &func[insn].kind {
            if let Ok((constraints, operands)) = super::constrain::asm_operands(machine, func, insn, asm) {
                self.survey_operands(func, &constraints, &operands, weight);
            }
        } else if let Some(code) = machine.recognize_insn(func, insn) {
            let operands = machine.operands(&func.pool, code, func[insn].pattern);
            self.survey_operands(func, machine.constraints(code), &operands, weight);
        }
    }

    fn survey_copy(&mut self, to: Access, from: Access, weight: f32) {
        let machine = self.file.machine;
        let is_word = |mode: Mode| mode.is_int() && mode.bytes() <= machine.word_mode().bytes();
        let are_alike = to.inner_mode == from.inner_mode || (is_word(to.inner_mode) && is_word(from.inner_mode));
        if are_alike && to.reg.is_pseudo() && from.reg.is_pseudo() {
            return self.join(to.reg, from.reg);
        }
        for (own, other) in [(to, from), (from, to)] {
            if own.reg.is_pseudo() && other.reg.is_hard() {
                self.charge(own.reg, RegSet::span(other.reg, 1), RegSet::EMPTY, weight);
            } else if own.reg.is_pseudo() && other.inner_mode.is_int() {
                self.charge(own.reg, machine.registers().general, RegSet::EMPTY, weight * 0.9);
            }
        }
    }

    fn survey_operands(&mut self, func: &mut Function, constraints: &Constraints, operands: &[Rtx], weight: f32) {
        if let Some(couplings) = &mut self.couplings {
            couplings.add(self.file, func, constraints, operands, weight);
        }
        let (pool, is_coupled) = (&func.pool, self.couplings.is_some());
        for (number, &x) in operands.iter().enumerate() {
            if pool.code(x) == Code::Mem {
                let base = self.file.base;
                Access::visit(pool, x, &mut |access| self.charge(access.reg, base, RegSet::EMPTY, weight));
            }
            let Some(access) = Access::of(pool, x).filter(|it| it.reg.is_pseudo() && !is_coupled) else { continue };
            let (mut liked, mut allowed) = (RegSet::EMPTY, RegSet::EMPTY);
            for alternative in constraints.alternatives.iter().filter(|it| it.enabled) {
                let constraint = &alternative.operands[alternative.operands[number].tied_to.unwrap_or(number)];
                allowed |= constraint.registers;
                if alternative.penalty == 0 {
                    liked |= constraint.preferred;
                }
            }
            self.charge(access.reg, liked, allowed, weight);
        }
    }

    fn charge(&mut self, reg: Reg, liked: RegSet, allowed: RegSet, weight: f32) {
        let row = &mut self.costs[reg.index() * self.banks.len()..];
        for (bank, cost) in self.banks.iter().zip(row).filter(|(bank, _)| !bank.set.intersects(liked)) {
            *cost += weight * if bank.set.intersects(allowed) { DISLIKE } else { 1.0 };
        }
    }

    fn decide(mut self, func: &Function) -> Homes {
        let (file, columns) = (self.file, self.banks.len());
        let pseudos = (Reg::FIRST_PSEUDO..func.reg_count() as u32).map(Reg::numbered);
        let mut homes = Homes::with_default(Home::NONE);
        homes.resize(func.reg_count());
        let own_modes = pseudos.clone().map(|reg| (reg, func.pool.mode(func.pseudo(reg).rtx)));
        let subregs = std::mem::take(&mut self.subregs);
        for (reg, mode) in own_modes.chain(subregs.iter().map(|it| (it.reg, it.mode))) {
            let home = &mut homes[self.leader(reg)];
            if mode.bits() > home.mode.bits() {
                home.mode = mode;
            }
        }
        for access in subregs {
            let leader = self.leader(access.reg);
            for column in 0..columns {
                let home = self.whole_bank(column, homes[leader].mode);
                let holds_part = self.whole_bank(column, access.inner_mode).is_some();
                if !(holds_part && home.is_some_and(|home| home.can_name(file, &func.pool, access))) {
                    self.costs[leader.index() * columns + column] = f32::INFINITY;
                }
            }
        }
        for reg in pseudos.clone() {
            let leader = self.leader(reg);
            for column in (0..columns).filter(|_| leader != reg) {
                self.costs[leader.index() * columns + column] += self.costs[reg.index() * columns + column];
            }
        }
        if let Some(couplings) = self.couplings.take() {
            let leaders = Vec::from_iter((0..func.reg_count()).map(|index| self.leader(Reg::new(index))));
            couplings.settle(file, func, &self.banks, &leaders, &mut self.costs);
        }
        for reg in pseudos {
            let leader = self.leader(reg);
            homes[reg] = if leader == reg { self.cheapest(reg, homes[reg].mode) } else { homes[leader] };
        }
        homes
    }

    fn whole_bank(&mut self, column: usize, mode: Mode) -> Option<Home> {
        if let Some(&(_, home)) = self.whole_banks.iter().find(|it| it.0 == (column, mode)) {
            return home;
        }
        let home = Home::new(self.file, self.banks[column].set, self.banks[column].set, mode);
        self.whole_banks.push(((column, mode), home));
        home
    }

    fn cheapest(&mut self, reg: Reg, mode: Mode) -> Home {
        let (mut best, mut lowest) = (Home { mode, ..Home::NONE }, f32::INFINITY);
        for column in 0..self.banks.len() {
            let cost = self.costs[reg.index() * self.banks.len() + column];
            if cost < lowest
                && let Some(home) = self.whole_bank(column, mode)
            {
                (best, lowest) = (home, cost);
            }
        }
        best
    }
}
