//! The register file: banks, classes, which registers hold which modes, and the cost of moving between them.

use std::sync::{OnceLock, RwLock};

use hashbrown::HashMap;

use super::Machine;
use super::error::{Arguments, Checked, fault, unknown_name};
use super::fragment::tree::{Fragment, Type};
use super::fragment::{Interpreter, Symbol, Word};
use super::sexpr::{Node, parse_integer};
use crate::diagnostics::{msg, translatable};
use crate::rtl::{Pool, Reg, RegSet, Rtx};
use crate::support::mode::Mode;

const MAX_BANKS: usize = 16;
const COUNT: usize = Reg::FIRST_PSEUDO as usize;
const MODE_AND_REGNO: &[(&str, Type)] = &[("mode", Type::Mode), ("regno", Type::INT)];

/// A `define_registers`.
pub struct Bank {
    pub name: Box<str>,
    pub set: RegSet,
    /// Bytes in each register.
    pub size: u32,
    holds: Option<Fragment>,
    count: Option<Fragment>,
}

#[derive(Clone, Default)]
struct Register {
    name: Box<str>,
    bank: usize,
    saved_bytes: u32,
    dwarf: Option<u32>,
}

struct MoveCost {
    ends: [RegSet; 2],
    cost: Fragment,
}

#[derive(Clone, Copy)]
struct ModeFit {
    starts: RegSet,
    /// How many registers a value takes in each bank.
    counts: [u8; MAX_BANKS],
}

#[derive(Default)]
pub struct Registers {
    pub all: RegSet,
    pub general: RegSet,
    pub fixed: RegSet,
    /// Those of which some part survives a call.
    pub call_saved: RegSet,
    /// Every register that is not fixed, the most wanted first.
    pub order: Vec<Reg>,
    banks: Vec<Bank>,
    registers: Vec<Register>,
    by_name: HashMap<Box<str>, Reg>,
    classes: Vec<(Box<str>, RegSet)>,
    move_costs: Vec<MoveCost>,
    scalar_fits: [OnceLock<ModeFit>; 16],
    vector_fits: RwLock<HashMap<Mode, ModeFit>>,
}

impl Registers {
    pub fn name(&self, reg: Reg) -> &str {
        &self.registers[reg.as_u32() as usize].name
    }

    /// The register with this name or alias.
    pub fn lookup(&self, name: &str) -> Option<Reg> {
        self.by_name.get(name).copied()
    }

    /// Every name and alias in the first bank, in alphabetical order, with the register's place in it.
    pub(super) fn general_names(&self) -> Vec<(&str, usize)> {
        let place = |reg: Reg| self.banks.first()?.set.iter().position(|other| other == reg);
        let mut names = Vec::from_iter(self.by_name.iter().filter_map(|(name, &reg)| Some((&**name, place(reg)?))));
        names.sort_unstable();
        names
    }

    pub fn class(&self, name: &str) -> Option<RegSet> {
        self.classes.iter().rfind(|class| *class.0 == *name).map(|class| class.1)
    }

    pub(super) fn class_numbered(&self, number: i64) -> Option<RegSet> {
        self.classes.get(number as usize).map(|class| class.1)
    }

    pub fn banks(&self) -> &[Bank] {
        &self.banks
    }

    pub fn bank(&self, reg: Reg) -> &Bank {
        &self.banks[self.registers[reg.as_u32() as usize].bank]
    }

    /// How many bytes of the register survive a call.
    pub fn saved_bytes(&self, reg: Reg) -> u32 {
        self.registers[reg.as_u32() as usize].saved_bytes
    }

    pub fn dwarf(&self, reg: Reg) -> Option<u32> {
        self.registers[reg.as_u32() as usize].dwarf
    }

    /// The registers of a list of names, ranges and classes, in order.
    fn list(&self, node: &Node) -> Checked<Vec<Reg>> {
        let mut list = Vec::new();
        for name in names_in(node)? {
            match (self.lookup(&name), self.class(&name)) {
                (Some(reg), _) => list.push(reg),
                (_, Some(set)) => list.extend(set.iter()),
                _ => return Err(unknown_name(node.location, translatable!("register"), &name, self.by_name.keys())),
            }
        }
        Ok(list)
    }
}

/// The words of a string, with `a0..a7` spelled out.
fn names_in(node: &Node) -> Checked<Vec<String>> {
    let mut names = Vec::new();
    for word in node.raw().split_whitespace().filter(|word| *word != "\\") {
        let Some((first, last)) = word.split_once("..") else {
            names.push(word.to_owned());
            continue;
        };
        let prefix = first.trim_end_matches(|it: char| it.is_ascii_digit());
        let number = |name: &str| name.strip_prefix(prefix)?.parse::<u8>().ok();
        let range = number(first).zip(number(last)).filter(|(first, last)| first <= last);
        let (first, last) =
            range.ok_or_else(|| fault(node.location, msg!("'{0}' is not a range such as 'a0..a7'", word)))?;
        names.extend((first..=last).map(|number| format!("{prefix}{number}")));
    }
    Ok(names)
}

impl Machine {
    pub fn registers(&self) -> &Registers {
        &self.register_file
    }

    /// The registers at which a value of `mode` can start.
    pub fn register_starts(&self, mode: Mode) -> RegSet {
        self.fit(mode, |fit| fit.starts)
    }

    #[inline]
    pub fn register_count(&self, reg: Reg, mode: Mode) -> u32 {
        self.fit(mode, |fit| fit.counts[self.register_file.registers[reg.as_u32() as usize].bank].into())
    }

    /// The registers that a value of `mode` takes if it starts at the hard register `reg`.
    #[inline]
    pub fn register_span(&self, reg: Reg, mode: Mode) -> RegSet {
        RegSet::span(reg, self.register_count(reg, mode))
    }

    /// How many bytes a spilled value takes. A scalable one takes whole registers, whose size at factor one this gives.
    pub fn spill_bytes(&self, mode: Mode) -> u32 {
        let first = mode.is_scalable().then(|| self.register_starts(mode).iter().next()).flatten();
        first.map_or(mode.bytes(), |reg| self.register_count(reg, mode) * self.register_file.bank(reg).size)
    }

    pub fn hard_registers_in(&self, pool: &Pool, x: Rtx) -> RegSet {
        let mut set = RegSet::EMPTY;
        pool.visit_regs(x, &mut |reg, x, _| {
            if reg.is_hard() {
                set |= self.register_span(reg, pool.mode(x));
            }
        });
        set
    }

    /// The worst cost of a move between the sets, or `None` if one has to go through memory.
    pub fn move_cost(&self, mode: Mode, from: RegSet, to: RegSet) -> Option<u32> {
        let joins =
            |[a, b]: [RegSet; 2]| (a.intersects(from) && b.intersects(to)) || (a.intersects(to) && b.intersects(from));
        let costs = self.register_file.move_costs.iter().filter(|it| joins(it.ends));
        let worst =
            costs.map(|it| Interpreter::detached(self).call(&it.cost, &[mode.word()])).max_by_key(|&cost| cost as u64);
        u32::try_from(worst.unwrap_or(2)).ok()
    }

    #[inline(always)]
    fn fit<T>(&self, mode: Mode, part: impl FnOnce(&ModeFit) -> T) -> T {
        match self.register_file.scalar_fits.get(mode.to_bits() as usize) {
            Some(fit) => part(fit.get_or_init(|| self.compute_fit(mode))),
            None => part(&self.vector_fit(mode)),
        }
    }

    #[inline(never)]
    fn vector_fit(&self, mode: Mode) -> ModeFit {
        let file = &self.register_file;
        let known = file.vector_fits.read().ok().and_then(|fits| fits.get(&mode).copied());
        known.unwrap_or_else(|| {
            let fit = self.compute_fit(mode);
            file.vector_fits.write().map_or(fit, |mut fits| *fits.entry(mode).or_insert(fit))
        })
    }

    fn compute_fit(&self, mode: Mode) -> ModeFit {
        let mut fit = ModeFit { starts: RegSet::EMPTY, counts: [1; MAX_BANKS] };
        let mut interpreter = Interpreter::detached(self);
        for (bank, count) in self.register_file.banks.iter().zip(&mut fit.counts) {
            let described = bank.count.as_ref().map(|count| interpreter.call(count, &[mode.word()]));
            *count = described.unwrap_or(mode.bytes().div_ceil(bank.size).into()).clamp(1, COUNT as i64) as u8;
            for reg in bank.set.iter().take((bank.set.len() + 1).saturating_sub((*count).into()) as usize) {
                if bank
                    .holds
                    .as_ref()
                    .is_none_or(|holds| interpreter.call(holds, &[mode.word(), reg.as_u32().into()]) != 0)
                {
                    fit.starts.insert(reg);
                }
            }
        }
        fit
    }

    fn add_class(&mut self, name: &str, set: RegSet) {
        self.symbols.insert(name.into(), Symbol::Constant(self.register_file.classes.len() as i64, Type::INT));
        self.register_file.classes.push((name.into(), set));
    }

    /// Reads every `define_registers`, then every `define_register_class` and `define_move_cost`.
    pub(super) fn define_register_file(&mut self, banks: &[&Node], others: &[&Node]) -> Checked<()> {
        self.register_file.registers = vec![Register::default(); COUNT];
        self.add_class("NO_REGS", RegSet::EMPTY);
        for bank in banks {
            self.define_bank(Arguments::of(bank)?)?;
        }
        self.add_class("ALL_REGS", self.register_file.all);
        self.add_class("GENERAL_REGS", self.register_file.banks.first().map_or(RegSet::EMPTY, |bank| bank.set));
        for node in others {
            let mut form = Arguments::of(node)?;
            if form.head == "define_register_class" {
                let (name, members) =
                    (form.name(translatable!("the class's name"))?, form.text(translatable!("a list of registers"))?);
                self.add_class(name, self.register_file.list(members)?.into_iter().collect());
            } else {
                let mut end = || {
                    let node = form.text(translatable!("a register class"))?;
                    self.register_file.list(node).map(RegSet::from_iter)
                };
                let (ends, cost) = ([end()?, end()?], form.text(translatable!("a cost"))?);
                let cost = self.compile(cost, &MODE_AND_REGNO[..1], Type::INT)?;
                self.register_file.move_costs.push(MoveCost { ends, cost });
            }
            form.finish()?;
        }
        let file = &mut self.register_file;
        file.general = file.class("GENERAL_REGS").unwrap_or_default();
        for name in &self.fixed_by_flags {
            // The calling convention and the prologue have uses for the others.
            let reg = file.lookup(name).filter(|&reg| (file.call_saved | file.fixed).contains(reg));
            let refusal = || fault(Default::default(), msg!("'-ffixed-{0}' does not name a call-saved register", name));
            file.fixed.insert(reg.ok_or_else(refusal)?);
        }
        let mut left = file.all - file.fixed;
        file.order.retain(|&reg| (left.contains(reg), left.remove(reg)).0);
        Ok(())
    }

    fn define_bank(&mut self, mut form: Arguments) -> Checked<()> {
        let (name, first) = (
            form.name(translatable!("the bank's name"))?,
            form.name(translatable!("the number of its first register"))?,
        );
        let mut properties = form.vector(translatable!("a vector of properties"))?.iter().map(Arguments::of);
        let names = match properties.next().transpose()? {
            Some(mut property) if property.head == "names" => {
                names_in(property.text(translatable!("a list of names"))?)?
            }
            _ => return Err(fault(form.location, msg!("a bank's first property is 'names'"))),
        };
        let file = &mut self.register_file;
        let first = parse_integer(first).filter(|first| (0..=COUNT as i64 - names.len().max(1) as i64).contains(first));
        let set = first.map(|first| RegSet::span(Reg::numbered(first as u32), names.len() as u32));
        let set = set.filter(|set| !set.intersects(file.all) && file.banks.len() < MAX_BANKS).ok_or_else(|| {
            fault(
                form.location,
                msg!("registers have distinct numbers below {0}, in at most {1} banks", COUNT, MAX_BANKS),
            )
        })?;
        for (reg, name) in set.iter().zip(names) {
            file.by_name.insert(name.as_str().into(), reg);
            file.registers[reg.as_u32() as usize] =
                Register { name: name.into(), bank: file.banks.len(), ..Register::default() };
        }
        file.all |= set;
        self.add_class(name, set);
        let mut bank = Bank { name: name.into(), set, size: self.word_mode().bytes(), holds: None, count: None };
        for property in properties {
            self.bank_property(&mut bank, property?)?;
        }
        self.register_file.order.extend(set.iter());
        self.register_file.banks.push(bank);
        form.finish()
    }

    fn bank_property(&mut self, bank: &mut Bank, mut property: Arguments) -> Checked<()> {
        let value = property.node(translatable!("a value"))?;
        let extra = property.optional_text(translatable!("a string"))?;
        let extra_or = |default| extra.map_or(Ok(default), |node| self.constant(node, Type::LONG));
        match property.head {
            "size" => bank.size = self.constant(value, Type::INT)?.max(1) as u32,
            "holds" => bank.holds = Some(self.compile(value, MODE_AND_REGNO, Type::Bool)?),
            "count" => bank.count = Some(self.compile(value, &MODE_AND_REGNO[..1], Type::INT)?),
            "aliases" => {
                self.register_file.by_name.extend(names_in(value)?.into_iter().map(Box::from).zip(bank.set.iter()))
            }
            "alias" => {
                let named = self.register_file.list(extra.unwrap_or(value))?;
                self.register_file.by_name.extend(named.first().map(|&reg| (value.raw().into(), reg)));
            }
            "dwarf" => {
                for (reg, number) in bank.set.iter().zip(self.constant(value, Type::INT)? as u32..) {
                    self.register_file.registers[reg.as_u32() as usize].dwarf = Some(number);
                }
            }
            "fixed" if extra_or(1)? == 0 => {}
            "fixed" => self.register_file.fixed |= self.register_file.list(value)?.into_iter().collect(),
            "call_saved" => {
                let bytes = extra_or(bank.size.into())?;
                for reg in self.register_file.list(value)?.into_iter().filter(|_| bytes > 0) {
                    self.register_file.registers[reg.as_u32() as usize].saved_bytes = bytes as u32;
                    self.register_file.call_saved.insert(reg);
                }
            }
            "order" if extra_or(1)? == 0 => {}
            "order" => self.register_file.list(value).map(|list| self.register_file.order.extend(list))?,
            other => {
                let known = ["aliases", "alias", "size", "dwarf", "holds", "count", "fixed", "call_saved", "order"];
                return Err(unknown_name(property.location, translatable!("property"), other, known));
            }
        }
        property.finish()
    }
}
