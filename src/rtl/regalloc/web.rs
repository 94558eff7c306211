//! A web: pseudos that never hold different values at once, and so are allocated as one.

use super::RegisterFile;
use super::banks::Home;
use super::steps::{Point, Steps};
use crate::rtl::{Code, Function, InsnKind, Pool, Reg, Rtx};
use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

/// What a load or store costs where it competes with computing a value again. A simple insn costs one.
const MEMORY_ACCESS: f32 = 1.3;

/// The points from `start` up to, but not including, `end`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Segment {
    pub start: Point,
    pub end: Point,
}

/// Sorted and disjoint.
pub type Segments = SmallVec<[Segment; 2]>;

/// Adds a segment that starts no earlier than the last one, fusing the two if they touch.
pub fn append(segments: &mut Segments, start: Point, end: Point) {
    match segments.last_mut() {
        Some(last) if last.end >= start => last.end = last.end.max(end),
        _ => segments.push(Segment { start, end }),
    }
}

pub fn segment_at(segments: &[Segment], point: Point) -> Option<Segment> {
    segments.get(segments.partition_point(|it| it.end <= point)).copied().filter(|it| it.start <= point)
}

/// All that one step does with a web. One register serves for all of it.
#[derive(Clone, Copy)]
pub struct Use {
    pub step: u32,
    pub reads: bool,
    pub writes: bool,
    pub is_early_clobber: bool,
    pub need: Need,
    /// The other end of a copy, which it would be good to share a register with.
    pub partner: PackedOption<Reg>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A bare `clobber`, which starts an undefined value.
    Nothing,
    /// A copy, which can as well be a load or a store.
    AnyPlace,
    Register,
}

impl Use {
    pub fn start(&self) -> Point {
        2 * self.step + u32::from(!self.reads && !self.is_early_clobber)
    }

    pub fn end(&self) -> Point {
        2 * self.step + 1 + u32::from(self.writes)
    }

    pub fn absorb(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.is_early_clobber |= other.is_early_clobber;
        self.need = self.need.max(other.need);
        self.partner = self.partner.expand().or(other.partner.expand()).into();
    }
}

/// Sorted by step.
pub type Uses = SmallVec<[Use; 3]>;

/// Where a web is while no register holds it.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    /// One register holds it throughout.
    None,
    /// At this offset from the frame register.
    Stack(u64),
    /// Nowhere: a `set` from `value` in the mode of `pseudo` brings it back.
    Recomputed { pseudo: Rtx, value: Rtx },
}

/// Over these points the web is in `reg`.
#[derive(Clone, Copy)]
pub struct Stay {
    pub start: Point,
    pub end: Point,
    pub reg: Reg,
}

#[derive(Clone)]
pub struct Web {
    pub home: Home,
    pub segments: Segments,
    pub uses: Uses,
    pub backing: Backing,
    /// What it costs to bring the web back to a register once.
    pub reload_cost: f32,
    /// What it would cost to store it after each write.
    pub store_cost: f32,
    /// The result of allocation: the one register of a web that was not split, or else its sorted stays.
    pub reg: Option<Reg>,
    pub stays: Vec<Stay>,
}

impl Web {
    pub fn new(home: Home) -> Self {
        let (segments, uses, stays) = (Segments::new(), Uses::new(), Vec::new());
        Self { home, segments, uses, backing: Backing::None, reload_cost: 1.0, store_cost: 0.0, reg: None, stays }
    }

    pub fn is_live_at(&self, point: Point) -> bool {
        segment_at(&self.segments, point).is_some()
    }

    pub fn use_at(&self, step: u32) -> Option<&Use> {
        self.uses.binary_search_by_key(&step, |it| it.step).ok().map(|index| &self.uses[index])
    }

    /// The register that holds the web at a point where it is live.
    pub fn register_at(&self, point: Point) -> Option<Reg> {
        self.reg.or_else(|| {
            let stay = self.stays.get(self.stays.partition_point(|it| it.end <= point))?;
            (stay.start <= point).then_some(stay.reg)
        })
    }

    /// The one write of a web that has a single value, which that write dominates.
    pub fn only_write(&self) -> Option<&Use> {
        let mut writes = self.uses.iter().filter(|it| it.writes);
        let write = writes.next().filter(|it| !it.reads && it.need != Need::Nothing)?;
        (writes.next().is_none() && !self.is_live_at(0)).then_some(write)
    }
}

/// A web is named by one of its pseudos.
pub struct Webs {
    webs: Vec<Web>,
    /// A union-find forest over the same indices.
    leaders: Vec<Reg>,
}

fn index(reg: Reg) -> usize {
    reg.index() - Reg::FIRST_PSEUDO as usize
}

impl Webs {
    /// A web for each pseudo.
    pub fn new(webs: Vec<Web>) -> Self {
        Self { leaders: (Reg::FIRST_PSEUDO..).take(webs.len()).map(Reg::numbered).collect(), webs }
    }

    pub fn pseudos(&self) -> impl Iterator<Item = Reg> + use<> {
        (Reg::FIRST_PSEUDO..).take(self.webs.len()).map(Reg::numbered)
    }

    /// The webs that are live somewhere.
    pub fn iter(&self) -> impl Iterator<Item = (Reg, &Web)> {
        self.pseudos().zip(&self.webs).filter(|(_, web)| !web.segments.is_empty())
    }

    pub fn leader(&self, mut reg: Reg) -> Reg {
        while self.leaders[index(reg)] != reg {
            reg = self.leaders[index(reg)];
        }
        reg
    }

    /// Makes `member`'s web a part of `leader`'s, and returns what it was.
    pub fn merge_into(&mut self, member: Reg, leader: Reg) -> Web {
        self.leaders[index(member)] = leader;
        std::mem::replace(&mut self.webs[index(member)], Web::new(Home::NONE))
    }

    /// Finds what spilling would cost each web, and which are better computed again than stored.
    pub fn weigh(&mut self, file: &RegisterFile, func: &mut Function, steps: &Steps) {
        for web in self.webs.iter_mut().filter(|web| !web.uses.is_empty()) {
            let weights =
                |wanted: fn(&&Use) -> bool| web.uses.iter().filter(wanted).map(|it| steps.weight_at(it.start())).sum();
            let (reads, writes): (f32, f32) =
                (weights(|it| it.reads), weights(|it| it.writes && it.need != Need::Nothing));
            web.store_cost = writes;
            let Some((backing, cost)) = recomputation(file, func, steps, web) else { continue };
            if cost * (reads - writes / 2.0) > MEMORY_ACCESS * (reads + writes) {
                continue;
            }
            (web.backing, web.reload_cost, web.store_cost) = (backing, cost / MEMORY_ACCESS, 0.0);
            for it in &mut web.uses {
                let copies_straight = it.partner.expand().is_some_and(|reg| web.home.starts.contains(reg));
                if it.writes {
                    it.need = Need::AnyPlace;
                } else if !copies_straight || web.home.width > 1 {
                    it.need = Need::Register;
                }
            }
        }
    }
}

impl std::ops::Index<Reg> for Webs {
    type Output = Web;

    fn index(&self, reg: Reg) -> &Web {
        &self.webs[index(self.leader(reg))]
    }
}

impl std::ops::IndexMut<Reg> for Webs {
    fn index_mut(&mut self, reg: Reg) -> &mut Web {
        let leader = self.leader(reg);
        &mut self.webs[index(leader)]
    }
}

/// How one insn without inputs gives the web's value, and at what cost.
fn recomputation(file: &RegisterFile, func: &mut Function, steps: &Steps, web: &Web) -> Option<(Backing, f32)> {
    let is_brief = matches!(web.segments[..], [only] if only.end - only.start <= 2);
    let &[insn] = steps.insns(web.only_write().filter(|_| !is_brief)?.step) else { return None };
    let mut pattern = func[insn].pattern;
    let [pseudo, mut value] = func.pool.unpack(pattern, Code::Set).filter(|_| func[insn].kind == InsnKind::Plain)?;
    let (reg, mut code) = (func.pool.as_reg(pseudo)?, func[insn].code?);
    if func.pool.has_side_effects(value) {
        return None;
    }
    if !is_invariant(file, &func.pool, value) {
        value = func.pseudo(reg).equivalent.filter(|&it| is_invariant(file, &func.pool, it))?;
        pattern = func.pool.set(pseudo, value);
        let is_general = web.home.starts.intersects(file.machine.registers().general);
        code = file.machine.recognize(func, pattern).filter(|it| is_general && it.pattern == pattern)?.code;
    }
    let cost = file.machine.cost(func, code, pattern, file.for_size) as f32 / 4.0;
    let cost = if func.pool.mentions_mem(value) { cost.min(MEMORY_ACCESS) } else { cost };
    Some((Backing::Recomputed { pseudo, value }, cost))
}

/// Whether `x` has the same value throughout the function.
fn is_invariant(file: &RegisterFile, pool: &Pool, x: Rtx) -> bool {
    match pool.code(x) {
        Code::Reg => pool.as_reg(x).is_some_and(|reg| reg == file.frame.frame || reg == file.frame.arguments),
        Code::Mem => {
            pool.as_mem(x).is_some_and(|(address, attrs)| attrs.is_read_only && is_invariant(file, pool, address))
        }
        Code::Plus | Code::LoSum | Code::SignExtend | Code::ZeroExtend => {
            pool.operands(x).iter().all(|&operand| is_invariant(file, pool, operand))
        }
        code => code.is_constant(),
    }
}
