//! Loop-invariant motion: what gives the same result in every iteration is computed once, in the preheader.
//!
//! Each value that moves holds a register for the whole loop. So the most profitable go first, and once the registers
//! run out, only those that take more work than a reload. Inner loops come first, and their preheaders belong to the loops around them.

use super::pressure::spare_registers;
use super::shape::{Shape, normalize};
use super::{size_of, store_motion};
use crate::gimple::analysis::alias::{AliasOracle, Base, Place, Reach};
use crate::gimple::{Effects, Function, Linkage, Module, Op, Stmt, text};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Conversion, UnaryOp};
use crate::support::cfg::Block;
use crate::support::frequency::Frequencies;
use hashbrown::{HashMap, HashSet};

/// In a loop with more accesses than this, no load or store moves.
const MOST_ACCESSES: usize = 400;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if !normalize(func) {
        return Todo::NONE;
    }
    let (oracle, frequencies) = (AliasOracle::new(cx.folding(), func), func.cfg.frequencies());
    let mut updater = None;
    for shape in &Shape::all(func) {
        let memory = LoopMemory::of(cx.module, func, shape, &oracle);
        hoist(cx, func, &memory, &frequencies);
        store_motion::promote(cx, func, &memory, &mut updater);
    }
    Todo::CLEANUP_CFG
}

/// What a loop does to memory, and where in it an access is sure to happen.
pub struct LoopMemory<'a> {
    pub shape: &'a Shape,
    pub oracle: &'a AliasOracle<'a>,
    module: &'a Module,
    /// `None` if there are too many.
    pub writes: Option<Vec<(Stmt, Reach)>>,
    /// The statements that run whenever the loop is entered.
    certain: HashSet<Stmt>,
}

impl<'a> LoopMemory<'a> {
    fn of(module: &'a Module, func: &Function, shape: &'a Shape, oracle: &'a AliasOracle<'a>) -> Self {
        let writes =
            shape.stmts(func).map(|stmt| (stmt, oracle.writes(func, stmt))).filter(|it| it.1 != Reach::Nothing);
        let writes = Some(writes.take(MOST_ACCESSES + 1).collect::<Vec<_>>()).filter(|it| it.len() <= MOST_ACCESSES);
        let ends = shape.exits.iter().chain(func.cfg.in_edges(shape.header)).filter(|&&edge| edge != shape.entry);
        let last_certain =
            ends.map(|&edge| func.cfg.source(edge)).reduce(|a, b| shape.dominators.common_ancestor(a, b));
        let is_certain = |block: Block| last_certain.is_some_and(|last| shape.dominators.dominates(block, last));
        // An inner loop may go on for ever if it does something that can be observed.
        let is_in_inner_loop = |stmt: Stmt| shape.loops.innermost(func[stmt].block) != Some(shape.id);
        let may_not_return = |stmt: Stmt| match func[stmt].op {
            Op::Load(access) | Op::Store(access) => access.is_volatile && is_in_inner_loop(stmt),
            Op::Atomic(..) => is_in_inner_loop(stmt),
            op => {
                matches!(op, Op::Call(_) | Op::Asm(_) | Op::Intrinsic(_)) && func.effects(module, stmt) == Effects::Any
            }
        };
        let certain = shape
            .stmts(func)
            .take_while(|&stmt| !may_not_return(stmt))
            .filter(|&stmt| is_certain(func[stmt].block))
            .collect();
        Self { shape, oracle, module, writes, certain }
    }

    pub fn is_certain(&self, stmt: Stmt) -> bool {
        self.certain.contains(&stmt)
    }

    /// Whether the place lies within a variable, so that reading it cannot fault.
    pub fn is_always_readable(&self, func: &Function, place: &Place) -> bool {
        let size = match place.base {
            Base::Slot(slot) => Some(func.slots[slot].size),
            Base::Symbol(symbol) => Some(&self.module.symbols[symbol])
                .filter(|it| it.linkage != Linkage::Weak)
                .and_then(|it| it.variable()?.size),
            Base::Pointer(_) => None,
        };
        size.is_some_and(|size| place.offset >= 0 && place.end() as u64 <= size)
    }

    /// Whether the statement could run in the preheader, given its arguments there.
    fn can_hoist(&self, cx: &PassContext, func: &Function, stmt: Stmt) -> bool {
        let data = &func[stmt];
        match data.op {
            Op::Load(access) if !access.is_volatile => {
                let Reach::Place(place) = self.oracle.reads(func, stmt) else { return false };
                (self.is_certain(stmt) || self.is_always_readable(func, &place))
                    && self
                        .writes
                        .as_ref()
                        .is_some_and(|it| !it.iter().any(|(_, write)| self.oracle.may_write(func, write, &place)))
            }
            Op::Call(_) | Op::TargetBuiltin { .. } => {
                self.is_certain(stmt) && func.effects(self.module, stmt) == Effects::None
            }
            Op::Binary(op, _) if op.is_division() && func.ty(data.args[0]).is_int() => {
                self.is_certain(stmt) || func.signed_constant(data.args[1]).is_some_and(|divisor| divisor > 0)
            }
            Op::Select | Op::Convert(Conversion::Bitcast) | Op::Unary(UnaryOp::Neg | UnaryOp::Abs) => true,
            op if op.is_arithmetic() => {
                let may_raise = data.args.iter().any(|&arg| func.ty(arg).is_float()) && cx.options.flags.trapping_math;
                !may_raise || self.is_certain(stmt)
            }
            _ => false,
        }
    }
}

/// The work that a statement is, in simple instructions.
fn work(func: &Function, stmt: Stmt) -> u32 {
    match func[stmt].op {
        Op::Binary(op, _) if op.is_division() => 8,
        Op::Binary(BinaryOp::Mul, _) => 2,
        _ => size_of(func, stmt),
    }
}

fn hoist(cx: &mut PassContext, func: &mut Function, memory: &LoopMemory, frequencies: &Frequencies) {
    let shape = memory.shape;
    let gain = |block| frequencies.block(block) / frequencies.block(shape.preheader).max(f32::MIN_POSITIVE);
    // For each statement that can move, its work together with that of the others that it needs.
    let (mut movable, mut works, mut wanted) = (Vec::new(), HashMap::<Stmt, u32>::new(), Vec::new());
    for stmt in shape.stmts(func) {
        let inner = || {
            func[stmt]
                .args
                .iter()
                .filter(|&&arg| !shape.is_invariant(func, arg))
                .filter_map(|&arg| func.defining_stmt(func.resolve(arg)))
        };
        match inner().try_fold(work(func, stmt), |sum, it| Some(sum.saturating_add(*works.get(&it)?))) {
            Some(total)
                if func[stmt].op != Op::Phi && gain(func[stmt].block) > 1.0 && memory.can_hoist(cx, func, stmt) =>
            {
                works.insert(stmt, total);
                movable.push(stmt);
            }
            _ => wanted.extend(inner()),
        }
    }
    wanted.retain(|stmt| works.contains_key(stmt));
    if wanted.is_empty() {
        return;
    }
    let benefit = |stmt: &Stmt| works[stmt] as f32 * frequencies.block(func[*stmt].block);
    wanted.sort_by(|a, b| benefit(b).total_cmp(&benefit(a)).then(a.cmp(b)));
    wanted.dedup();
    let mut spare = spare_registers(cx, func, shape, frequencies);
    wanted.retain(|stmt| {
        let takes_register = works[stmt] > 0 && func[*stmt].results().any(|result| func.ty(result).mode.is_int());
        let is_frequent = frequencies.block(func[*stmt].block) * 3.0 > frequencies.block(shape.header);
        let moves = !takes_register || spare > 0 || (works[stmt] > 1 && is_frequent && !cx.options.optimize_size());
        spare -= i32::from(moves && takes_register);
        moves && cx.allows("lim")
    });

    let mut moving: HashSet<Stmt> = wanted.into_iter().collect();
    for &stmt in movable.iter().rev() {
        if moving.contains(&stmt) {
            moving.extend(
                func[stmt]
                    .args
                    .iter()
                    .filter_map(|&arg| func.defining_stmt(func.resolve(arg)))
                    .filter(|it| works.contains_key(it)),
            );
        }
    }
    for &block in shape.blocks() {
        func[block].stmts.retain(|stmt| !moving.contains(stmt));
    }
    for stmt in movable.into_iter().filter(|stmt| moving.contains(stmt)) {
        if cx.wants_details() {
            cx.detail(format_args!(
                "moved out of the loop at {}: {}",
                shape.header,
                text::statement(cx.module, func, stmt)
            ));
        }
        func[stmt].block = shape.preheader;
        let end = func[shape.preheader].stmts.len() - 1;
        func[shape.preheader].stmts.insert(end, stmt);
    }
}
