//! Finds the definition that each name refers to, the atoms that the program needs, and a distinct name for each label.
//!
//! A program may define a function that the runtime has too. Each then keeps its own.

use super::read::{Binding, Item, Section, Unit, is_in_name};
use crate::diagnostics::{Message, msg};
use hashbrown::{HashMap, HashSet};

/// What SPIM takes for an instruction wherever it stands, and the labels of its own and of our start-up code.
const RESERVED: &str = "main __start __eoth abs add addi addiu addu and andi b bal bc1f bc1fl bc1t bc1tl bc2f bc2fl bc2t \
    bc2tl beq beql beqz bge bgeu bgez bgezal bgezall bgezl bgt bgtu bgtz bgtzl ble bleu blez blezl blt bltu bltz bltzal \
    bltzall bltzl bne bnel bnez break cache cfc0 cfc1 cfc2 clo clz cop2 ctc0 ctc1 ctc2 deret di div divu ehb ei eret ext ins \
    j jal jalr jr la lb lbu ld ldc1 ldc2 ldxc1 lh lhu li ll lui luxc1 lw lwc1 lwc2 lwl lwr lwxc1 madd maddu mfc0 mfc1 mfc2 \
    mfhc1 mfhc2 mfhi mflo move movf movn movt movz msub msubu mtc0 mtc1 mtc2 mthc1 mthc2 mthi mtlo mul mulo mulou mult multu \
    neg negu nop nor not or ori pref prefx rdhwr rdpgpr rem remu rfe rol ror rotr rotrv sb sc sd sdbbp sdc1 sdc2 sdxc1 seb \
    seh seq sge sgeu sgt sgtu sh sle sleu sll sllv slt slti sltiu sltu sne sra srav srl srlv ssnop sub subu suxc1 sw swc1 \
    swc2 swl swr swxc1 sync synci syscall teq teqi tge tgei tgeiu tgeu tlbp tlbr tlbwi tlbwr tlt tlti tltiu tltu tne tnei \
    ulh ulhu ulw ush usw wrpgpr wsbh xor xori";

/// A label, and the index of its unit.
type Symbol<'a> = (usize, &'a str);

pub struct Program<'a> {
    /// The runtime is the last.
    pub units: Vec<Unit<'a>>,
    /// The atoms that are kept: the indices of each one's unit, and of the atom in that.
    pub atoms: Vec<(usize, usize)>,
    /// The label that each name or alias in a unit stands for, and the index of its atom.
    labels: HashMap<Symbol<'a>, (Symbol<'a>, usize)>,
    globals: HashMap<&'a str, (Binding, usize)>,
    spellings: HashMap<Symbol<'a>, String>,
}

/// The text in pieces, each with whether it is the name of a symbol.
pub fn pieces(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let end = text.find(|letter| is_in_name(letter) != is_in_name(first)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(end);
        Some((piece, is_in_name(first) && first != '$' && !first.is_ascii_digit()))
    })
}

impl<'a> Program<'a> {
    /// A program with a `main` has to be complete, whatever `is_whole` says.
    pub fn new(units: Vec<Unit<'a>>, is_whole: bool) -> Result<Self, Message> {
        let (labels, globals, spellings) = Default::default();
        let mut program = Self { units, atoms: Vec::new(), labels, globals, spellings };
        (0..program.units.len()).try_for_each(|unit| program.define(unit))?;
        if is_whole && !program.has_main() {
            return Err(msg!("undefined reference to '{0}'", "main"));
        }
        program.keep_what_is_reached()?;
        program.choose_spellings();
        Ok(program)
    }

    pub fn runtime(&self) -> usize {
        self.units.len() - 1
    }

    pub fn has_main(&self) -> bool {
        self.globals.contains_key("main")
    }

    /// What `name` in a unit is called in the program. A weak symbol that nothing defines is zero.
    pub fn spelling<'s>(&'s self, unit: usize, name: &'a str) -> &'s str {
        match self.resolve(unit, name).and_then(|(symbol, _)| self.spellings.get(&symbol)) {
            Some(spelling) => spelling,
            None if self.is_weak(unit, name) => "0",
            None => name,
        }
    }

    /// What a label is called where it stands, even if a definition elsewhere takes its place.
    pub fn label(&self, unit: usize, name: &'a str) -> &str {
        &self.spellings[&(unit, name)]
    }

    fn is_weak(&self, unit: usize, name: &str) -> bool {
        self.units[unit].bindings.get(name) == Some(&Binding::Weak)
    }

    fn define(&mut self, index: usize) -> Result<(), Message> {
        let (unit, is_runtime) = (&self.units[index], index == self.runtime());
        let mut defined = Vec::new();
        for (atom, item) in
            unit.atoms.iter().enumerate().flat_map(|(at, atom)| atom.items.iter().map(move |it| (at, it)))
        {
            if let &Item::Label(name) = item {
                if self.labels.insert((index, name), ((index, name), atom)).is_some() {
                    return Err(msg!("multiple definition of '{0}'", name));
                }
                defined.push(name);
            }
        }
        for &(alias, original) in &unit.aliases {
            let label = self.labels.get(&(index, original)).copied();
            self.labels.insert((index, alias), label.ok_or_else(|| msg!("undefined reference to '{0}'", original))?);
            defined.push(alias);
        }
        for (name, &binding) in defined.into_iter().filter_map(|name| Some((name, unit.bindings.get(name)?))) {
            match self.globals.get(name).map(|earlier| earlier.0) {
                Some(_) if is_runtime => {}
                Some(Binding::Global) if binding == Binding::Global => {
                    return Err(msg!("multiple definition of '{0}'", name));
                }
                Some(earlier) if earlier >= binding => {}
                _ => _ = self.globals.insert(name, (binding, index)),
            }
        }
        Ok(())
    }

    fn resolve(&self, unit: usize, name: &'a str) -> Option<(Symbol<'a>, usize)> {
        let own = self.labels.get(&(unit, name));
        let own = own.filter(|_| unit == self.runtime() || !self.units[unit].bindings.contains_key(name));
        own.or_else(|| self.labels.get(&(self.globals.get(name)?.1, name))).copied()
    }

    fn keep_what_is_reached(&mut self) -> Result<(), Message> {
        let own = (0..self.runtime()).flat_map(|unit| (0..self.units[unit].atoms.len()).map(move |atom| (unit, atom)));
        let mut pending = Vec::from_iter(own);
        let has_destructors =
            pending.iter().any(|&(unit, atom)| matches!(self.units[unit].atoms[atom].section, Section::Destructors(_)));
        let for_start = [("exit", self.has_main()), ("atexit", has_destructors)].into_iter().filter(|it| it.1);
        pending.extend(for_start.filter_map(|(name, _)| self.resolve(self.runtime(), name)).map(|it| (it.0.0, it.1)));
        let mut kept: HashSet<_> = pending.iter().copied().collect();
        while let Some((unit, atom)) = pending.pop() {
            let texts = self.units[unit].atoms[atom].items.iter().filter_map(|item| match *item {
                Item::Instruction { operands: text, .. } | Item::Value(_, text) => Some(text),
                _ => None,
            });
            for (name, _) in texts.flat_map(pieces).filter(|piece| piece.1) {
                match self.resolve(unit, name) {
                    Some(((owner, _), atom)) => pending.extend(kept.insert((owner, atom)).then_some((owner, atom))),
                    None if self.is_weak(unit, name) || !self.has_main() => {}
                    None => return Err(msg!("undefined reference to '{0}'", name)),
                }
            }
        }
        self.atoms = kept.into_iter().collect();
        self.atoms.sort_unstable();
        Ok(())
    }

    /// A label keeps its name if it can, and otherwise gets a suffix that no name in C has.
    fn choose_spellings(&mut self) {
        let mut taken: HashSet<String> = RESERVED.split_whitespace().map(str::to_owned).collect();
        for &(unit, atom) in &self.atoms {
            for item in &self.units[unit].atoms[atom].items {
                let &Item::Label(name) = item else { continue };
                let plain = name.replace(|letter: char| letter == '$' || !letter.is_ascii(), "_");
                let numbered = (unit..).map(|number| format!("{plain}.{number}"));
                let free =
                    std::iter::once(plain.clone()).chain(numbered).find(|spelling| taken.insert(spelling.clone()));
                self.spellings.insert((unit, name), free.unwrap_or(plain));
            }
        }
    }
}
