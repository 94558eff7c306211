//! Keeps a double word in its pair of registers between the few instructions that take it whole.
//!
//! Where a target has no move for the mode, expand holds such a value as two words, and packs them for each such
//! instruction. This pass finds the pair that the words came from: a result, two argument registers, or two phis, which
//! it joins. It needs a pattern that copies one pair to another, although the allocator leaves no such insn.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::Emitter;
use crate::rtl::ssa::{Definition, Ssa};
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, Phi, Reg, Rtx};
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::target::Target;
use hashbrown::HashMap;

/// How many copies, or phis, are followed back.
const LONGEST_SEARCH: usize = 16;

/// In the order of their addresses.
type Words = [Rtx; 2];

pub struct Pairs;

impl FunctionPass<Function> for Pairs {
    fn info(&self) -> PassInfo {
        PassInfo::new("pairs").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let (machine, word) = (cx.target.machine(), cx.target.layout().word);
        let Some(mode) = word.double().filter(|_| machine.has_emulable_parts()) else { return Todo::NONE };
        let mut pseudos = (Reg::FIRST_PSEUDO..func.reg_count() as u32).map(|it| func.pseudo(Reg::numbered(it)).rtx);
        let Some(sample) = pseudos.find(|&it| func.pool.mode(it) == mode) else { return Todo::NONE };
        let copy = func.pool.set(sample, sample);
        if machine.recognize(func, copy).is_some() {
            let ssa = Ssa::new(func, cx.target);
            let (known, before, joined) = Default::default();
            Joiner { target: cx.target, func, ssa, word, mode, known, before, joined }.run();
        }
        Todo::NONE
    }
}

struct Joiner<'a> {
    target: &'a dyn Target,
    func: &'a mut Function,
    ssa: Ssa,
    word: Mode,
    mode: Mode,
    known: HashMap<Words, Rtx>,
    /// New insns, by the one that they go before.
    before: HashMap<Insn, Insn>,
    /// The phis of words that are now parts of a pair.
    joined: Vec<(Block, Reg, Rtx)>,
}

impl Joiner<'_> {
    fn run(mut self) {
        let blocks = self.func.cfg.reverse_postorder();
        let insns = Vec::from_iter(blocks.iter().map(|&block| self.func[block].insns.clone()));
        for window in insns.iter().flat_map(|insns| insns.windows(3)) {
            self.replace_pack(window[0], [window[1], window[2]]);
        }
        for (block, result, part) in std::mem::take(&mut self.joined) {
            let Some(index) = self.func[block].phis.iter().position(|phi| phi.result == result) else { continue };
            self.func[block].phis.remove(index);
            let insn = self.new_set(self.func.pseudo(result).rtx, part, Origin::default());
            self.func[block].insns.insert(0, insn);
        }
        for &block in blocks.iter() {
            let insns = std::mem::take(&mut self.func[block].insns).into_iter();
            self.func[block].insns =
                insns.flat_map(|insn| self.before.remove(&insn).into_iter().chain([insn])).collect();
        }
        self.ssa = Ssa::new(self.func, self.target);
        for window in insns.iter().flat_map(|insns| insns.windows(2)) {
            self.replace_passing([window[0], window[1]]);
        }
    }

    /// The destinations and the sources of two plain sets.
    fn sets(&self, insns: [Insn; 2]) -> Option<[Words; 2]> {
        let set = |insn: Insn| {
            let data = &self.func[insn];
            self.func.pool.unpack::<2>(data.pattern, Code::Set).filter(|_| data.kind == InsnKind::Plain)
        };
        let (first, second) = (set(insns[0])?, set(insns[1])?);
        Some([[first[0], second[0]], [first[1], second[1]]])
    }

    /// The pseudo whose two parts these are.
    fn as_parts(&self, words: Words) -> Option<Rtx> {
        let pool = &self.func.pool;
        let (whole, _) = pool.as_subreg(words[0])?;
        let is_part = |x, byte| pool.mode(x) == self.word && pool.as_subreg(x) == Some((whole, byte));
        let is_pair = pool.mode(whole) == self.mode && pool.as_reg(whole)?.is_pseudo();
        (is_pair && is_part(words[0], 0) && is_part(words[1], self.word.bytes())).then_some(whole)
    }

    /// The pair that two neighbouring hard registers make.
    fn as_hard_pair(&mut self, words: Words) -> Option<Rtx> {
        let (pool, machine) = (&mut self.func.pool, self.target.machine());
        let (first, second) = (pool.as_reg(words[0])?, pool.as_reg(words[1])?);
        let is_free = |reg| (machine.registers().general - machine.registers().fixed).contains(reg);
        let are_words = words.iter().all(|&x| pool.mode(x) == self.word) && is_free(first) && is_free(second);
        (are_words && second.as_u32() == first.as_u32() + 1 && machine.register_starts(self.mode).contains(first))
            .then(|| pool.reg(self.mode, first))
    }

    fn replace_pack(&mut self, clobber: Insn, sets: [Insn; 2]) -> Option<()> {
        let [packed] = self.func.pool.unpack(self.func[clobber].pattern, Code::Clobber)?;
        let [_, sources] = self.sets(sets).filter(|it| self.as_parts(it[0]) == Some(packed))?;
        let whole = self.whole(sources, 0)?;
        self.func.remove(clobber);
        self.merge(sets, packed, whole);
        Some(())
    }

    fn replace_passing(&mut self, sets: [Insn; 2]) -> Option<()> {
        let [destinations, sources] = self.sets(sets)?;
        let whole = self.as_parts(sources.map(|x| self.original(x)))?;
        let pair = self.as_hard_pair(destinations)?;
        self.merge(sets, pair, whole);
        Some(())
    }

    fn merge(&mut self, sets: [Insn; 2], destination: Rtx, source: Rtx) {
        self.func.remove(sets[0]);
        self.change(sets[1], destination, source);
    }

    fn change(&mut self, insn: Insn, destination: Rtx, source: Rtx) {
        self.func[insn].pattern = self.func.pool.set(destination, source);
        self.func[insn].code = None;
    }

    fn new_set(&mut self, destination: Rtx, source: Rtx, origin: Origin) -> Insn {
        let pattern = self.func.pool.set(destination, source);
        self.func.new_insn(InsnData::new(InsnKind::Plain, pattern, origin))
    }

    /// What a word is a copy of: a pseudo, or a part of one, that never changes.
    fn original(&self, x: Rtx) -> Rtx {
        let pool = &self.func.pool;
        let copied = |&x: &Rtx| {
            let (_, source) = self.ssa.source(self.func, pool.as_reg(x)?)?;
            let reg = pool.as_reg(pool.as_subreg(source).map_or(source, |it| it.0))?;
            (reg.is_pseudo() && self.ssa.is_value(reg)).then_some(source)
        };
        std::iter::successors(Some(x), copied).take(LONGEST_SEARCH).last().unwrap_or(x)
    }

    /// A pair that holds these words wherever they are defined.
    fn whole(&mut self, words: Words, depth: usize) -> Option<Rtx> {
        let words = words.map(|x| self.original(x));
        if let Some(whole) = self.as_parts(words) {
            return self.func.pool.as_reg(whole).filter(|&reg| self.ssa.is_value(reg)).map(|_| whole);
        }
        if let Some(&known) = self.known.get(&words) {
            return Some(known);
        }
        let pseudo = |x| self.func.pool.as_reg(x).filter(|reg| reg.is_pseudo());
        let (first, second) = (self.ssa[pseudo(words[0])?], self.ssa[pseudo(words[1])?]);
        match (first.definition, second.definition) {
            _ if first.block != second.block || words[0] == words[1] || depth == LONGEST_SEARCH => None,
            (Definition::Insn(low), Definition::Insn(high)) => self.join_received(first.block, [low, high]),
            (Definition::Phi(low), Definition::Phi(high)) => self.join_phis(first.block, [low, high], words, depth),
            _ => None,
        }
    }

    /// Reads two hard registers at once, if one is read right after the other.
    fn join_received(&mut self, block: Block, insns: [Insn; 2]) -> Option<Rtx> {
        let [destinations, sources] = self.sets(insns)?;
        let pair = self.as_hard_pair(sources)?;
        self.func[block].insns.windows(2).find(|window| **window == insns)?;
        let whole = self.func.new_pseudo(self.mode);
        let copy = self.new_set(whole, pair, self.func[insns[0]].origin);
        self.before.insert(insns[0], copy);
        for (index, part) in self.parts(whole).into_iter().enumerate() {
            self.change(insns[index], destinations[index], part);
        }
        Some(whole)
    }

    fn parts(&mut self, whole: Rtx) -> Words {
        [0, self.word.bytes()].map(|byte| self.func.pool.subreg(self.word, whole, byte))
    }

    /// One phi for two, if along some edge they get the parts of a pair or other phis.
    fn join_phis(&mut self, block: Block, indices: [u32; 2], words: Words, depth: usize) -> Option<Rtx> {
        let func = &*self.func;
        let phis = indices.map(|index| &func[block].phis[index as usize]);
        let sources = Vec::from_iter(func.cfg.in_edges(block).iter().map(|&edge| func.cfg.source(edge)));
        let args = Vec::from_iter((0..sources.len()).map(|edge| phis.map(|phi| func.pseudo(phi.args[edge]).rtx)));
        let is_phi = |x| func.pool.as_reg(x).is_some_and(|reg| matches!(self.ssa[reg].definition, Definition::Phi(_)));
        let may_be_whole = |words: &Words| self.as_parts(words.map(|x| self.original(x))).is_some() || is_phi(words[0]);
        let ends_in_asm = |&it: &Block| func.terminator(it).is_some_and(|it| matches!(func[it].kind, InsnKind::Asm(_)));
        if !args.iter().any(may_be_whole) || sources.iter().any(ends_in_asm) {
            return None;
        }
        let (results, whole) = (phis.map(|phi| phi.result), self.func.new_pseudo(self.mode));
        self.known.insert(words, whole);
        let mut phi = Phi { result: self.func.pool.as_reg(whole)?, args: Default::default() };
        for (source, words) in sources.into_iter().zip(args) {
            let arg = self.whole(words, depth + 1).unwrap_or_else(|| self.pack_at_end(source, words));
            phi.args.extend(self.func.pool.as_reg(arg));
        }
        self.func[block].phis.push(phi);
        for (result, part) in results.into_iter().zip(self.parts(whole)) {
            self.joined.push((block, result, part));
        }
        Some(whole)
    }

    fn pack_at_end(&mut self, block: Block, words: Words) -> Rtx {
        let (whole, end) = (self.func.new_pseudo(self.mode), self.func.end_of_body(block));
        let parts = self.parts(whole);
        let clobber = self.func.pool.make(Code::Clobber, Mode::VOID, &[whole]);
        let mut emitter = Emitter::new(self.target, self.func, Origin::default());
        emitter.emit(InsnKind::Plain, clobber);
        parts.into_iter().zip(words).for_each(|(part, word)| emitter.emit_move(part, word));
        emitter.insert(block, end);
        whole
    }
}
