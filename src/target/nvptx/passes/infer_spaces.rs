//! `infer_spaces`: lets each access whose pointer can only lead into one space use that space's own instructions.
//!
//! A cast to generic has the space that it casts from, and additions, selects and phis have that of their pointers, if
//! those agree. Such values are from then on addresses in their space, and any other use of one gets a cast of its own.

use super::super::{CONSTANT, GLOBAL, SHARED};
use super::Casts;
use crate::diagnostics::{Diagnostic, msg};
use crate::gimple::analysis::uses::UseLists;
use crate::gimple::passes::dce;
use crate::gimple::{Access, Def, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;
use crate::support::memory::AddressSpace;
use cranelift_entity::SecondaryMap;

/// These builtins take an address, and then its space.
const ATOMIC_BUILTINS: &str = "__builtin_nvptx_atomic_";

struct Spaces {
    casts: [Casts; 4],
    /// `None` is a value that may yet be in any space.
    known: SecondaryMap<Value, Option<AddressSpace>>,
}

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let spaces = Spaces::infer(func, Casts::all(cx.target.machine()));
    let order = func.cfg.reverse_postorder();
    for &block in order.iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            spaces.rewrite(cx, func, stmt);
            func[block].stmts.push(stmt);
        }
    }
    for &block in order.iter() {
        func[block].phis.clone().into_iter().for_each(|phi| spaces.rewrite_phi(func, phi));
    }
    func.sweep();
    dce::run(cx, func)
}

/// The pointers whose space a statement's result has.
fn sources(func: &Function, stmt: Stmt) -> Option<&[Value]> {
    let data = &func[stmt];
    let pointers = match data.op {
        Op::PointerAdd => &data.args[..1],
        Op::Select => &data.args[1..],
        Op::Phi => &data.args[..],
        _ => return None,
    };
    func.ty(data.result()).is_pointer.then_some(pointers)
}

impl Spaces {
    fn infer(func: &Function, casts: [Casts; 4]) -> Self {
        let mut this = Self { casts, known: SecondaryMap::with_default(Some(AddressSpace::GENERIC)) };
        let mut pending = Vec::new();
        for stmt in func.all_stmts() {
            if let Some(cast) = casts.iter().find(|cast| cast.to_generic == func[stmt].op) {
                this.known[func[stmt].result()] = Some(cast.space);
            } else if sources(func, stmt).is_some() {
                this.known[func[stmt].result()] = None;
                pending.push(stmt);
            }
        }
        let uses = UseLists::new(func);
        while let Some(stmt) = pending.pop() {
            let Some(pointers) = sources(func, stmt) else { continue };
            let defined = pointers.iter().filter(|&&pointer| func.def(pointer) != Def::Undefined);
            let spaces = defined.filter_map(|&pointer| this.known[pointer]);
            let space = spaces.reduce(|a, b| if a == b { a } else { AddressSpace::GENERIC });
            let result = func[stmt].result();
            if std::mem::replace(&mut this.known[result], space) != space {
                pending.extend(uses.of(result));
            }
        }
        this
    }

    /// The casts of the value's space, if it has one.
    fn of(&self, value: Value) -> Option<Casts> {
        self.casts.into_iter().find(|cast| Some(cast.space) == self.known[value])
    }

    /// The address in its own space.
    fn specific(&self, func: &Function, value: Value) -> Value {
        self.of(value).and_then(|casts| func.operand_of(casts.to_generic, value)).unwrap_or(value)
    }

    /// The generic address, and the new statement for `block` that computes it, if one is needed.
    fn generic(&self, func: &mut Function, value: Value, user: Stmt, block: Block) -> (Value, Option<Stmt>) {
        let Some(casts) = self.of(value) else { return (value, None) };
        if let Some(specific) = func.operand_of(casts.to_generic, value) {
            return (func.operand_of(casts.from_generic, specific).unwrap_or(value), None);
        }
        let cast = func.new_stmt(block, casts.to_generic, &[value], &[func.ty(value)], func[user].origin);
        (func[cast].result(), Some(cast))
    }

    /// The statement's block is being rebuilt.
    fn rewrite(&self, cx: &mut PassContext, func: &mut Function, stmt: Stmt) {
        let (block, kept) = (func[stmt].block, self.use_own_space(cx, func, stmt));
        for index in 0..func[stmt].args.len() {
            let arg = func[stmt].args[index];
            let (new, cast) =
                if index < kept { (self.specific(func, arg), None) } else { self.generic(func, arg, stmt, block) };
            func[block].stmts.extend(cast);
            func[stmt].args[index] = new;
        }
    }

    /// Makes the statement take addresses in their own space if it can. Returns for how many of its first arguments it does.
    fn use_own_space(&self, cx: &mut PassContext, func: &mut Function, stmt: Stmt) -> usize {
        if sources(func, stmt).is_some() {
            return if self.of(func[stmt].result()).is_some() { usize::MAX } else { 0 };
        }
        let Some(casts) = func[stmt].args.first().and_then(|&first| self.of(first)) else { return 0 };
        let (space, op) = (casts.space, func[stmt].op);
        match op {
            Op::Store(_) if space == CONSTANT => {
                let message = msg!("constant memory cannot be written by device code");
                cx.report(Diagnostic::error(func[stmt].origin.location, message));
            }
            Op::Load(access) => func[stmt].op = Op::Load(Access { space, ..access }),
            Op::Store(access) => func[stmt].op = Op::Store(Access { space, ..access }),
            // An address just below a small space would wrap, which would upset an order.
            Op::Compare(comparison) if comparison.is_equality() || space == GLOBAL => {
                return if self.known[func[stmt].args[1]] == Some(space) { 2 } else { 0 };
            }
            _ if op == casts.from_generic => {
                let specific = self.specific(func, func[stmt].args[0]);
                func.replace_stmt(stmt, specific);
            }
            Op::TargetBuiltin { builtin, .. }
                if [GLOBAL, SHARED].contains(&space)
                    && cx.target.machine().builtin(builtin).name.starts_with(ATOMIC_BUILTINS) =>
            {
                let number = func.new_constant(func.ty(func[stmt].args[1]), space.0.into());
                func[stmt].args[1] = number;
            }
            _ => return 0,
        }
        1
    }

    fn rewrite_phi(&self, func: &mut Function, phi: Stmt) {
        let is_specific = self.of(func[phi].result()).is_some();
        for index in 0..func[phi].args.len() {
            let (arg, source) = (func[phi].args[index], func.cfg.source(func.cfg.in_edges(func[phi].block)[index]));
            let (new, cast) =
                if is_specific { (self.specific(func, arg), None) } else { self.generic(func, arg, phi, source) };
            let end = func[source].stmts.len() - 1;
            func[source].stmts.splice(end..end, cast);
            func[phi].args[index] = new;
        }
    }
}
