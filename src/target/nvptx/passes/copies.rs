//! `lower_copies`: turns block copies and fills, and calls of `memcpy`, `memmove` and `memset`, into loads and stores.
//!
//! There is no library to call, and each of the accesses can then be given its own space.

use crate::gimple::{Access, Builder, Function, Module, Op, Stmt, Type, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, Comparison};
use crate::support::cfg::Block;
use crate::support::memory::Align;
use crate::support::mode::Mode;

/// A block of more pieces gets a loop.
const MOST_PIECES: u64 = 32;
const SIZE: Type = Type::of(Mode::DI);

#[derive(Clone, Copy)]
struct Transfer {
    to: Value,
    /// An address, or what each piece of a fill gets.
    source: Value,
    bytes: Value,
    access: Access,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Copy,
    Move,
    Fill,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    for &block in func.cfg.reverse_postorder().iter() {
        let mut current = block;
        // The terminator goes last, so the successors wait in a block of their own once a loop is needed.
        let mut waiting = None;
        for stmt in std::mem::take(&mut func[block].stmts) {
            func.resolve_args(stmt);
            let Some(transfer) = Transfer::of(cx.module, func, stmt) else {
                func[stmt].block = current;
                func[current].stmts.push(stmt);
                continue;
            };
            let origin = func[stmt].origin;
            let mut builder = Builder::at_end(cx.folding(), func, current, origin);
            transfer.lower(&mut builder, &mut waiting);
            current = builder.block;
            func[stmt].results().for_each(|result| func.replace_value(result, transfer.to));
            func.remove(stmt);
        }
        if let Some(waiting) = waiting {
            func.cfg.move_successors(waiting, current);
            func.cfg.remove_block(waiting);
        }
    }
    Todo::NONE
}

impl Transfer {
    fn of(module: &Module, func: &Function, stmt: Stmt) -> Option<Self> {
        let data = &func[stmt];
        let (kind, access, args) = match data.op {
            Op::CopyMemory { access, may_overlap: false } => (Kind::Copy, access, &data.args[..]),
            Op::CopyMemory { access, may_overlap: true } => (Kind::Move, access, &data.args[..]),
            Op::FillMemory(access) => (Kind::Fill, access, &data.args[..]),
            _ => {
                let callee = &module.symbols[func.callee(stmt)?];
                let kinds = [("memcpy", Kind::Copy), ("memmove", Kind::Move), ("memset", Kind::Fill)];
                let (_, kind) = kinds.into_iter().find(|it| it.0 == &*callee.name)?;
                (!callee.is_defined).then_some((kind, Access::aligned(Align::BYTE), &data.args[1..]))?
            }
        };
        let &[to, source, bytes] = args else { return None };
        let fits = func.ty(to).is_pointer
            && func.ty(bytes).is_int()
            && (if kind == Kind::Fill { func.ty(source).is_int() } else { func.ty(source).is_pointer })
            && data.results().all(|result| func.ty(result).is_pointer);
        fits.then_some(Self { to, source, bytes, access, kind })
    }

    fn lower(mut self, builder: &mut Builder, waiting: &mut Option<Block>) {
        self.bytes = builder.resize(self.bytes, SIZE, false);
        let size = builder.func.constant(self.bytes).map(|size| size as u64);
        let width = size.map_or(1, |size| self.access.align.at_offset(size as i64).bytes().min(8));
        let ty = Type::of(Mode::INTEGERS[width.ilog2() as usize]);
        if self.kind == Kind::Fill {
            let byte = builder.resize(self.source, Type::I8, false);
            let wide = builder.resize(byte, ty, false);
            self.source = builder.binary_constant(BinaryOp::Mul, wide, ty.mode.mask() / 0xff);
        }
        match size {
            Some(size) if size / width <= MOST_PIECES => {
                let pieces: Vec<_> = (0..size as i64)
                    .step_by(width as usize)
                    .map(|offset| (builder.int(SIZE, offset), self.access.align.at_offset(offset)))
                    .collect();
                self.transfer_pieces(builder, ty, &pieces);
            }
            _ => {
                if waiting.is_none() {
                    let block = *waiting.insert(builder.func.add_block());
                    builder.func.cfg.move_successors(builder.block, block);
                }
                self.transfer_in_loop(builder, ty);
            }
        }
    }

    /// Each piece is an offset and an alignment. All are read before any is written.
    fn transfer_pieces(self, builder: &mut Builder, ty: Type, pieces: &[(Value, Align)]) {
        let read = |&(offset, align): &(Value, Align)| {
            if self.kind == Kind::Fill {
                return self.source;
            }
            let address = builder.pointer_add(self.source, offset);
            builder.load(Access { align, ..self.access }, address, ty)
        };
        let values: Vec<_> = pieces.iter().map(read).collect();
        for (&(offset, align), value) in pieces.iter().zip(values) {
            let address = builder.pointer_add(self.to, offset);
            builder.store(Access { align, ..self.access }, address, value);
        }
    }

    /// Leaves the builder in the block after the loop.
    fn transfer_in_loop(self, builder: &mut Builder, ty: Type) {
        let width = i64::from(ty.bytes());
        let (mut first, mut end, mut step) = (builder.int(SIZE, 0), self.bytes, builder.int(SIZE, width));
        if self.kind == Kind::Move {
            let (is_backward, back) =
                (builder.compare(Comparison::Gtu, self.to, self.source), builder.int(SIZE, -width));
            let last = builder.binary(BinaryOp::Add, self.bytes, back);
            first = builder.select(is_backward, last, first);
            end = builder.select(is_backward, back, end);
            step = builder.select(is_backward, back, step);
        }
        let [entry, body, latch, after] = [(); 4].map(|()| builder.func.add_block());
        let has_bytes = builder.compare_constant(Comparison::Ne, self.bytes, 0);
        builder.branch(has_bytes, entry, after);
        let phi = builder.func.append(body, Op::Phi, &[], &[SIZE], builder.origin);
        let offset = builder.func[phi].result();
        builder.block = entry;
        builder.goto(body, &[first]);
        builder.block = body;
        self.transfer_pieces(builder, ty, &[(offset, self.access.align.at_offset(width))]);
        let next = builder.binary(BinaryOp::Add, offset, step);
        let goes_on = builder.compare(Comparison::Ne, next, end);
        builder.branch(goes_on, latch, after);
        builder.block = latch;
        builder.goto(body, &[next]);
        builder.block = after;
    }
}
