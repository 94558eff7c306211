//! `merge_accesses`: joins two or four loads, or stores, of adjacent places into one `.v2` or `.v4` instruction.
//!
//! The first place must be aligned to the size of the whole. Loads move up to the first of them and stores down to the
//! last, so nothing between may write what the loads read, or touch what the stores write.

use crate::pipeline::{PassContext, Todo};
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, InsnKind, Pool, Rtx};
use crate::support::memory::{AddressSpace, Align};
use crate::support::mode::Mode;
use smallvec::SmallVec;

/// How many insns either way a neighbour is looked for.
const REACH: usize = 48;
const WIDEST: i64 = 16;

/// Some bytes at a constant distance from a register or a symbol.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    space: AddressSpace,
    base: Rtx,
    offset: i64,
    bytes: i64,
}

#[derive(Clone, Copy)]
struct Access {
    place: Place,
    align: Align,
    is_store: bool,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let ssa = Ssa::new(func, cx.target);
    for &block in func.cfg.reverse_postorder().iter() {
        let insns = func[block].insns.clone();
        let mut accesses: Vec<_> = insns.iter().map(|&insn| Access::of(func, &ssa, insn)).collect();
        for lanes in [4, 2] {
            for position in 0..insns.len() {
                if let Some(group) = find_group(func, &insns, &accesses, position, lanes)
                    && merge(cx, func, &insns, &group, accesses[position].is_some_and(|it| it.is_store))
                {
                    group.iter().for_each(|&member| accesses[member] = None);
                }
            }
        }
    }
    Todo::NONE
}

impl Place {
    fn of(pool: &Pool, mem: Rtx) -> Option<Self> {
        let (address, attrs) = pool.as_mem(mem)?;
        let (base, offset) = pool.split_offset(address);
        Some(Self { space: attrs.space, base, offset, bytes: pool.mode(mem).bytes().into() })
    }

    /// `self` has a base that never changes.
    fn is_apart_from(self, other: Self) -> bool {
        if self.space != other.space {
            return ![self.space, other.space].contains(&AddressSpace::GENERIC);
        }
        self.base == other.base
            && (self.offset + self.bytes <= other.offset || other.offset + other.bytes <= self.offset)
    }
}

impl Access {
    fn of(func: &Function, ssa: &Ssa, insn: Insn) -> Option<Self> {
        let pool = &func.pool;
        let [destination, source] = pool.unpack(func[insn].pattern, Code::Set)?;
        let is_store = pool.code(destination) == Code::Mem;
        let (mem, value) = if is_store { (destination, source) } else { (source, destination) };
        let (_, attrs) = pool.as_mem(mem)?;
        let is_movable = !attrs.is_volatile && ssa.reads_only_values(func, mem) && ssa.reads_only_values(func, value);
        is_movable.then_some(Self { place: Place::of(pool, mem)?, align: attrs.align, is_store })
    }
}

/// The positions of the access at `first` and of those that follow it in memory, if they can be made together.
fn find_group(
    func: &Function,
    insns: &[Insn],
    accesses: &[Option<Access>],
    first: usize,
    lanes: i64,
) -> Option<SmallVec<[usize; 4]>> {
    let Access { place, align, is_store } = accesses[first]?;
    let whole = Place { bytes: lanes * place.bytes, ..place };
    if whole.bytes > WIDEST.min(align.bytes() as i64) {
        return None;
    }
    let member = |lane: i64| {
        let wanted = Place { offset: place.offset + lane * place.bytes, ..place };
        let is_wanted = |&at: &usize| accesses[at].is_some_and(|it| it.place == wanted && it.is_store == is_store);
        (first.saturating_sub(REACH)..insns.len().min(first + REACH))
            .filter(is_wanted)
            .min_by_key(|at| at.abs_diff(first))
    };
    let group: SmallVec<[usize; 4]> = (0..lanes).map(member).collect::<Option<_>>()?;
    let mut between = (*group.iter().min()?..*group.iter().max()?).filter(|at| !group.contains(at));
    let is_clear = between.all(|at| !interferes(func, insns[at], whole, is_store));
    is_clear.then_some(group)
}

fn interferes(func: &Function, insn: Insn, place: Place, is_store: bool) -> bool {
    let (pool, pattern) = (&func.pool, func[insn].pattern);
    if func[insn].kind == InsnKind::Deleted {
        return false;
    }
    let mut interferes = func[insn].kind != InsnKind::Plain || pool.has_side_effects(pattern);
    pool.visit_mems(pattern, &mut |mem, is_written| {
        interferes |= (is_store || is_written) && !Place::of(pool, mem).is_some_and(|other| place.is_apart_from(other));
    });
    interferes
}

fn merge(cx: &mut PassContext, func: &mut Function, insns: &[Insn], group: &[usize], is_store: bool) -> bool {
    let sets: SmallVec<[Rtx; 4]> = group.iter().map(|&at| func[insns[at]].pattern).collect();
    let pattern = func.pool.make(Code::Parallel, Mode::VOID, &sets);
    let kept = if is_store { group.iter().max() } else { group.iter().min() };
    let found = cx.target.machine().recognize(func, pattern).filter(|_| cx.allows("merge_accesses"));
    let (Some(found), Some(&kept)) = (found, kept) else { return false };
    let insn = insns[kept];
    cx.detail(format_args!("{insn} makes {} accesses", group.len()));
    group.iter().filter(|&&at| at != kept).for_each(|&at| func.remove(insns[at]));
    (func[insn].pattern, func[insn].code) = (found.pattern, Some(found.code));
    true
}
