//! Redundant extension elimination: keeps a narrow value extended from its definition, where that is cheaper than
//! extending it at its uses.
//!
//! The upper bits of a narrow pseudo are undefined, yet many instructions extend their result anyway. This pass finds
//! out by asking whether the extension of a definition's source is an instruction of the same cost. Bitwise operations and
//! phis are free if their operands are, which joins pseudos into webs. A web is widened as a whole if the extensions
//! that it saves outweigh those that it has to add; otherwise only its parts that are entirely free are.
//!
//! A widened pseudo becomes the low part of a new word pseudo, and `cse` tidies up the copies.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::bits::KnownBits;
use crate::rtl::select::{Choice, Selector};
use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Code, Extended, Function, Insn, InsnData, InsnKind, Phi, Reg, Rtx};
use crate::support::cfg::Block;
use crate::support::frequency::Frequencies;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

pub struct Ree {
    /// Before combine, arithmetic stays in its own mode, where a fused pattern is most likely to be written.
    pub early: bool,
}

impl FunctionPass<Function> for Ree {
    fn info(&self) -> PassInfo {
        PassInfo::new(if self.early { "early_ree" } else { "ree" }).requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.ree
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let mut ssa = Ssa::new(func, cx.target);
        let (mut analyses, mut todo) = (None, Todo::SKIP_NESTED);
        let word = cx.target.machine().word_mode();
        let mut extensions = find_extensions(func, &ssa);
        for narrow in Mode::INTEGERS.into_iter().filter(|narrow| narrow.bits() < word.bits()) {
            for code in [Code::SignExtend, Code::ZeroExtend] {
                let is_wanted =
                    |it: &&Extension| it.code == code && func.pool.mode(func.pseudo(it.narrow).rtx) == narrow;
                let wanted: Vec<_> = extensions.iter().filter(is_wanted).copied().collect();
                if wanted.is_empty() || (self.early && code == Code::SignExtend && narrow == Mode::SI) {
                    continue;
                }
                let (bits, frequencies) =
                    analyses.get_or_insert_with(|| (KnownBits::new(func, &ssa), func.cfg.frequencies()));
                let (selector, members, index) = (Selector::new(cx), Vec::new(), SecondaryMap::new());
                let mut webs = Webs { selector, ssa: &ssa, bits, frequencies, code, narrow, word, members, index };
                webs.gather(func, &wanted);
                webs.decide(func, &wanted, cx.options.optimize_size());
                if webs.members.iter().any(|member| member.is_widened) && cx.allows("ree") {
                    webs.widen(func, &wanted);
                    todo = Todo::NONE;
                    ssa = Ssa::new(func, cx.target);
                    extensions = find_extensions(func, &ssa);
                }
            }
        }
        todo
    }
}

/// An insn that only extends an SSA pseudo.
#[derive(Clone, Copy)]
struct Extension {
    insn: Insn,
    result: Reg,
    code: Code,
    narrow: Reg,
}

fn find_extensions(func: &Function, ssa: &Ssa) -> Vec<Extension> {
    let extension = |&insn: &Insn| {
        let (result, source) = ssa.assignment(func, insn)?;
        let code = Some(func.pool.code(source)).filter(|code| matches!(code, Code::SignExtend | Code::ZeroExtend))?;
        let narrow =
            func.pool.as_reg(func.pool.operand(source, 0)).filter(|&reg| reg.is_pseudo() && ssa.is_value(reg))?;
        Some(Extension { insn, result, code, narrow })
    };
    func.cfg.blocks().flat_map(|block| &func[block].insns).filter_map(extension).collect()
}

/// How a narrow pseudo gets its wide twin.
#[derive(Clone, Copy)]
enum Way {
    /// Its definition is replaced, at no extra cost.
    Replace(Insn, Choice),
    Phi(u32),
    /// An extension follows its definition.
    Extend(Insn),
    /// It is undefined, and zero is as good a value as any.
    Zero,
    Impossible,
}

struct Member {
    narrow: Reg,
    wide: Rtx,
    way: Way,
    /// The members whose twins are made from this one's.
    dependents: SmallVec<[usize; 2]>,
    /// Leads to the member that stands for the web.
    parent: usize,
    is_widened: bool,
}

struct Webs<'a> {
    selector: Selector<'a>,
    ssa: &'a Ssa,
    bits: &'a mut KnownBits,
    frequencies: &'a Frequencies,
    code: Code,
    narrow: Mode,
    word: Mode,
    members: Vec<Member>,
    index: SecondaryMap<Reg, Option<usize>>,
}

impl Webs<'_> {
    fn gather(&mut self, func: &mut Function, extensions: &[Extension]) {
        for extension in extensions {
            self.member(func, extension.narrow);
        }
        let mut next = 0;
        while let Some(&Member { narrow, wide, .. }) = self.members.get(next) {
            let mut operands = SmallVec::new();
            self.members[next].way = self.way(func, narrow, wide, &mut operands);
            for operand in operands {
                self.members[operand].dependents.push(next);
                let (web, other) = (self.web(next), self.web(operand));
                self.members[other].parent = web;
            }
            next += 1;
        }
    }

    fn member(&mut self, func: &mut Function, narrow: Reg) -> usize {
        *self.index[narrow].get_or_insert_with(|| {
            let (wide, parent) = (func.new_pseudo(self.word), self.members.len());
            self.members.push(Member {
                narrow,
                wide,
                way: Way::Impossible,
                dependents: SmallVec::new(),
                parent,
                is_widened: true,
            });
            parent
        })
    }

    fn web(&mut self, mut member: usize) -> usize {
        while self.members[member].parent != member {
            let grandparent = self.members[self.members[member].parent].parent;
            self.members[member].parent = grandparent;
            member = grandparent;
        }
        member
    }

    fn way(&mut self, func: &mut Function, narrow: Reg, wide: Rtx, operands: &mut SmallVec<[usize; 4]>) -> Way {
        let insn = match self.ssa[narrow].definition {
            Definition::None => return Way::Zero,
            Definition::Several => return Way::Impossible,
            Definition::Insn(insn) if func[insn].ends_block() => return Way::Impossible,
            Definition::Insn(insn) => insn,
            Definition::Phi(index) => {
                let args = func[self.ssa[narrow].block].phis[index as usize].args.clone();
                operands.extend(args.into_iter().map(|arg| self.member(func, arg)));
                return Way::Phi(index);
            }
        };
        let Some((_, source)) = self.ssa.assignment(func, insn) else { return Way::Extend(insn) };
        let (selector, limit) = (self.selector, self.selector.cost(func, insn));
        let free =
            |func: &mut Function, source| selector.choose_set(func, wide, source).filter(|choice| choice.cost <= limit);
        if func.pool.code(source) != Code::Reg {
            let extended = func.pool.fold_conversion(self.code, self.word, self.narrow, source);
            let alternatives = self.bits.alternatives(func, extended);
            if let Some(choice) =
                alternatives.into_iter().flatten().chain([extended]).find_map(|source| free(func, source))
            {
                return Way::Replace(insn, choice);
            }
        }
        if let Some(choice) = self.distribute(func, source, operands).and_then(|source| free(func, source)) {
            return Way::Replace(insn, choice);
        }
        operands.clear();
        Way::Extend(insn)
    }

    /// The extension of `x`, as the same operation on the twins of its operands.
    fn distribute(&mut self, func: &mut Function, x: Rtx, operands: &mut SmallVec<[usize; 4]>) -> Option<Rtx> {
        use Code::*;
        let (code, signed) = (func.pool.code(x), self.code == SignExtend);
        let mut parts = SmallVec::<[Rtx; 3]>::from_slice(func.pool.operands(x));
        let extended_parts = match code {
            ConstInt => return Some(func.pool.fold_conversion(self.code, self.word, self.narrow, x)),
            Subreg => return self.bits.without_extension(func, self.word, x, signed),
            Reg => {
                let reg = func.pool.as_reg(x).filter(|&reg| reg.is_pseudo() && self.ssa.is_value(reg))?;
                operands.push(self.member(func, reg));
                return operands.last().map(|&member| self.members[member].wide);
            }
            And if func.pool.as_int(parts[1]).is_some_and(|mask| mask >= 0) => {
                parts[0] = func.pool.lowpart(self.word, parts[0], self.narrow)?;
                0..0
            }
            And | Ior | Xor | Umin | Umax => 0..2,
            Smin | Smax if signed => 0..2,
            Not if signed => 0..1,
            Lshiftrt if !signed => 0..1,
            IfThenElse => 1..3,
            _ => return None,
        };
        for index in extended_parts {
            parts[index] = self.distribute(func, parts[index], operands)?;
        }
        Some(func.pool.make(code, self.word, &parts))
    }

    fn decide(&mut self, func: &mut Function, extensions: &[Extension], for_size: bool) {
        let weight = |this: &Self, reg: Reg| if for_size { 1.0 } else { this.frequencies.block(this.ssa[reg].block) };
        let mut gains = vec![0.0; self.members.len()];
        for extension in extensions {
            let member = self.member(func, extension.narrow);
            gains[self.web(member)] += weight(self, extension.result);
        }
        for member in 0..self.members.len() {
            if let Way::Extend(_) = self.members[member].way {
                gains[self.web(member)] -= weight(self, self.members[member].narrow) * 1.01;
            }
        }
        let mut refused: Vec<_> = (0..self.members.len())
            .filter(|&member| match self.members[member].way {
                Way::Extend(_) => gains[self.web(member)] <= 0.0,
                way => matches!(way, Way::Impossible),
            })
            .collect();
        while let Some(member) = refused.pop() {
            if std::mem::take(&mut self.members[member].is_widened) {
                refused.extend(&self.members[member].dependents);
            }
        }
    }

    fn widen(&mut self, func: &mut Function, extensions: &[Extension]) {
        for extension in extensions {
            let member = self.member(func, extension.narrow);
            if self.members[member].is_widened {
                let (result, wide) = (func.pseudo(extension.result).rtx, self.members[member].wide);
                let Some(part) = func.pool.lowpart(func.pool.mode(result), wide, self.word) else { continue };
                if func.pool.mode(result).bits() <= self.word.bits() {
                    func[extension.insn].pattern = func.pool.set(result, part);
                    func[extension.insn].code = None;
                }
            }
        }
        let mut additions = Additions::default();
        for member in self.members.iter().filter(|member| member.is_widened) {
            self.define_twin(func, member, &mut additions);
        }
        additions.apply(func);
    }

    fn define_twin(&self, func: &mut Function, member: &Member, additions: &mut Additions) {
        let (narrow, block) = (func.pseudo(member.narrow).rtx, self.ssa[member.narrow].block);
        let twin = func.pool.as_reg(member.wide).expect("a pseudo");
        func.pseudo_mut(twin).extension = Some(Extended { from: self.narrow, signed: self.code == Code::SignExtend });
        let low_part = func.pool.lowpart(self.narrow, member.wide, self.word).expect("a pseudo has a low part");
        match member.way {
            Way::Replace(insn, choice) => {
                choice.apply(func, insn);
                additions.after[insn].push(copy(func, narrow, low_part, func[insn].origin));
            }
            Way::Extend(insn) => {
                let (raw, origin) = (func.new_pseudo(self.narrow), func[insn].origin);
                func[insn].pattern = func.pool.rewrite(func[insn].pattern, &mut |_, x| (x == narrow).then_some(raw));
                let extended = func.pool.make(self.code, self.word, &[raw]);
                additions.after[insn].push(copy(func, member.wide, extended, origin));
                additions.after[insn].push(copy(func, narrow, low_part, origin));
            }
            Way::Phi(index) => {
                let twin_of = |&arg: &Reg| self.index[arg].and_then(|arg| func.pool.as_reg(self.members[arg].wide));
                let args = func[block].phis[index as usize].args.iter().filter_map(twin_of).collect();
                func[block].phis[index as usize] = Phi { result: twin, args };
                additions.first[block].push(copy(func, narrow, low_part, Origin::default()));
            }
            Way::Zero => {
                let zero = func.pool.int(0);
                additions.first[block].push(copy(func, member.wide, zero, Origin::default()));
            }
            Way::Impossible => {}
        }
    }
}

fn copy(func: &mut Function, destination: Rtx, source: Rtx, origin: Origin) -> Insn {
    let pattern = func.pool.set(destination, source);
    func.new_insn(InsnData::new(InsnKind::Plain, pattern, origin))
}

/// New insns, which are put into their blocks all at once.
#[derive(Default)]
struct Additions {
    first: SecondaryMap<Block, Vec<Insn>>,
    after: SecondaryMap<Insn, Vec<Insn>>,
}

impl Additions {
    fn apply(mut self, func: &mut Function) {
        for block in func.cfg.blocks().collect::<Vec<_>>() {
            let mut insns = std::mem::take(&mut self.first[block]);
            for &insn in &func[block].insns {
                insns.push(insn);
                insns.extend(self.after.get(insn).into_iter().flatten());
            }
            func[block].insns = insns;
        }
    }
}
