//! The alias oracle: whether two accesses can touch the same bytes, and what a statement may do to a place.
//!
//! Three tests separate accesses. They may be different offsets from one pointer. They may lie in different objects:
//! each pointer is traced to a slot, a symbol, a `restrict` parameter or an allocation, and a pointer that cannot be
//! traced reaches only objects whose address has escaped. Or C's effective types may forbid it.
//!
//! Two places with one base are compared for one value of that base, so a walk along a loop's back edge must stop
//! where the base is defined.

use super::alias_types::tags_may_alias;
use crate::gimple::*;
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use hashbrown::HashSet;

/// What a pointer points into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Object {
    Slot(Slot),
    Symbol(Symbol),
    /// What a `restrict` parameter or the result of an allocation points to.
    Fresh(Value),
    /// Something that the caller could name, and so none of this function's own objects.
    FromCaller,
    /// Anything that has escaped.
    #[default]
    Unknown,
    /// Anything at all, for a pointer that is newer than the oracle.
    Untraced,
}

/// What an address is a constant distance from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Slot(Slot),
    Symbol(Symbol),
    Pointer(Value),
}

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub base: Base,
    pub offset: i64,
    /// `None` reaches upward without limit.
    pub size: Option<u64>,
    pub object: Object,
    pub tag: AliasTag,
}

/// The memory that a statement reads, or that it writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footprint {
    Nothing,
    Place(Place),
    /// Whatever this call, `asm`, atomic or builtin can reach.
    Reachable(Stmt),
}

impl Place {
    pub fn end(&self) -> i64 {
        self.size.map_or(i64::MAX, |size| self.offset.saturating_add_unsigned(size))
    }

    pub fn covers(&self, other: &Self) -> bool {
        let are_bounded = self.size.is_some() && other.size.is_some();
        self.base == other.base && are_bounded && self.offset <= other.offset && other.end() <= self.end()
    }

    /// The statement that computes the base.
    pub fn base_stmt(&self, func: &Function) -> Option<Stmt> {
        if let Base::Pointer(pointer) = self.base { func.defining_stmt(pointer) } else { None }
    }
}

/// Splits an address into a base and a constant offset.
pub fn split_address(func: &Function, address: Value) -> (Base, i64) {
    let (mut pointer, mut total) = (func.resolve(address), 0i64);
    // Folding leaves one constant step at most, so a few are plenty.
    for _ in 0..4 {
        match func.def(pointer) {
            Def::Slot { slot, offset } => return (Base::Slot(slot), total.wrapping_add(offset)),
            Def::Symbol { symbol, offset } => return (Base::Symbol(symbol), total.wrapping_add(offset)),
            Def::Stmt(stmt) if func[stmt].op == Op::PointerAdd => {
                let Some(bytes) = func.signed_constant(func.resolve(func[stmt].args[1])) else { break };
                (pointer, total) = (func.resolve(func[stmt].args[0]), total.wrapping_add(bytes as i64));
            }
            _ => break,
        }
    }
    (Base::Pointer(pointer), total)
}

/// It stays right while a pass moves, copies and deletes accesses, but not once one lets an address escape.
pub struct AliasOracle<'a> {
    module: &'a Module,
    uses_types: bool,
    objects: SecondaryMap<Value, Object>,
    known_values: usize,
    escaped: HashSet<Object>,
    /// `longjmp` may come back here, with every slot as some call left it.
    has_setjmp: bool,
}

impl<'a> AliasOracle<'a> {
    pub fn new(cx: FoldContext<'a>, func: &Function) -> Self {
        let mut oracle = Self {
            module: cx.module,
            uses_types: cx.options.flags.strict_aliasing,
            objects: SecondaryMap::with_capacity(func.value_count()),
            known_values: func.value_count(),
            escaped: HashSet::new(),
            has_setjmp: false,
        };
        oracle.trace_pointers(func);
        for stmt in func.all_stmts() {
            oracle.note_escapes(func, stmt);
        }
        oracle
    }

    /// Guesses that a phi points where the arguments seen so far do, and starts again where a back edge says otherwise.
    fn trace_pointers(&mut self, func: &Function) {
        const MOST_GUESSES: usize = 3;
        for (&value, param) in func.params.iter().zip(&func.signature.params) {
            let is_own = param.is_restrict || param.copied_bytes.is_some();
            self.objects[value] = if is_own { Object::Fresh(value) } else { Object::FromCaller };
        }
        let order = func.cfg.reverse_postorder();
        let is_pointer = |stmt: &Stmt| func[*stmt].results().next().is_some_and(|result| func.ty(result).is_pointer);
        let stmts: Vec<Stmt> = order.iter().flat_map(|&block| func.stmts_in(block)).filter(is_pointer).collect();
        let mut refuted = EntitySet::new();
        for round in 0..=MOST_GUESSES {
            let mut seen = EntitySet::with_capacity(func.stmt_count());
            let mut guesses = Vec::new();
            for &stmt in &stmts {
                let is_seen = |arg: &&Value| func.defining_stmt(func.resolve(**arg)).is_none_or(|it| seen.contains(it));
                let data = &func[stmt];
                let is_guess = data.op == Op::Phi && !data.args.iter().all(|arg| is_seen(&arg));
                self.objects[data.result()] = match data.op {
                    Op::Phi if is_guess && (round == MOST_GUESSES || refuted.contains(stmt)) => Object::Unknown,
                    Op::Phi => self.common_object(func, data.args.iter().filter(is_seen)),
                    Op::Select => self.common_object(func, &data.args[1..]),
                    Op::PointerAdd => self.object(func, data.args[0]),
                    _ if func.callee(stmt).is_some_and(|it| self.module.symbols[it].has(FunctionFlags::MALLOC)) => {
                        Object::Fresh(data.result())
                    }
                    _ => Object::Unknown,
                };
                seen.insert(stmt);
                guesses.extend(is_guess.then_some(stmt));
            }
            guesses.retain(|&phi| {
                let guess = self.objects[func[phi].result()];
                guess != Object::Unknown && guess != self.common_object(func, &func[phi].args)
            });
            if guesses.is_empty() {
                return;
            }
            refuted.extend(guesses);
        }
    }

    /// Null and undefined pointers point to nothing, so they have no say.
    fn common_object<'v>(&self, func: &Function, pointers: impl IntoIterator<Item = &'v Value>) -> Object {
        let points = |pointer: &&Value| !matches!(func.def(**pointer), Def::Constant(0, 0) | Def::Undefined);
        let objects = pointers.into_iter().filter(points).map(|&pointer| self.object(func, pointer));
        objects.reduce(|a, b| if a == b { a } else { Object::Unknown }).unwrap_or_default()
    }

    fn note_escapes(&mut self, func: &Function, stmt: Stmt) {
        let data = &func[stmt];
        let leaked = match data.op {
            Op::Load(_) | Op::CopyMemory { .. } | Op::FillMemory(_) | Op::EndLifetime | Op::Compare(_) => return,
            Op::Unary(_) | Op::Binary(..) | Op::PointerAdd | Op::Intrinsic(Intrinsic::Prefetch) => return,
            Op::Phi | Op::Select if self.objects[data.result()] != Object::Unknown => return,
            Op::Store(_) => &data.args[1..],
            Op::Call(_) => {
                let callee = func.callee(stmt).map(|callee| &self.module.symbols[callee]);
                self.has_setjmp |= callee.is_some_and(|callee| callee.has(FunctionFlags::RETURNS_TWICE));
                let summary = self.call_summary(func, stmt);
                let kept = (0..)
                    .zip(&data.args[1..])
                    .filter(|&(index, _)| !summary.is_some_and(|it| it.contains_param(index)));
                return kept.for_each(|(_, &argument)| self.let_escape(func, argument));
            }
            _ => &data.args[..],
        };
        leaked.iter().for_each(|&value| self.let_escape(func, value));
    }

    fn let_escape(&mut self, func: &Function, value: Value) {
        if func.ty(value).is_pointer {
            let object = self.object(func, value);
            if !matches!(object, Object::Unknown | Object::FromCaller) {
                self.escaped.insert(object);
            }
        }
    }

    /// What the `modref` pass found of a call's callee.
    fn call_summary(&self, func: &Function, stmt: Stmt) -> Option<&'a crate::gimple::Footprint> {
        self.module.symbols[func.callee(stmt)?].function()?.footprint.as_deref()
    }

    pub fn object(&self, func: &Function, pointer: Value) -> Object {
        let mut pointer = func.resolve(pointer);
        loop {
            match func.def(pointer) {
                Def::Slot { slot, .. } => return Object::Slot(slot),
                Def::Symbol { symbol, .. } if self.module.symbols[symbol].alias_of.is_some() => return Object::Unknown,
                Def::Symbol { symbol, .. } => return Object::Symbol(symbol),
                Def::Stmt(stmt) if func[stmt].op == Op::PointerAdd && pointer.index() >= self.known_values => {
                    pointer = func.resolve(func[stmt].args[0]);
                }
                _ if pointer.index() >= self.known_values => return Object::Untraced,
                _ => return self.objects[pointer],
            }
        }
    }

    /// Whether other functions, or pointers that cannot be traced, may reach the object.
    /// A callee that keeps no copy of an argument may still use its object during that call.
    pub fn is_exposed(&self, object: Object) -> bool {
        match object {
            Object::Slot(_) | Object::Fresh(_) => self.has_setjmp || self.escaped.contains(&object),
            Object::Symbol(_) | Object::FromCaller | Object::Unknown | Object::Untraced => true,
        }
    }

    fn is_constant(&self, object: Object) -> bool {
        let Object::Symbol(symbol) = object else { return false };
        self.module.symbols[symbol].variable().is_some_and(|variable| variable.is_read_only)
    }

    pub fn place(&self, func: &Function, address: Value, size: Option<u64>, tag: AliasTag) -> Place {
        let (base, offset) = split_address(func, address);
        Place { base, offset, size, object: self.object(func, address), tag }
    }

    /// The place that argument `index` of a load, store, copy or fill points to.
    fn accessed(&self, func: &Function, stmt: Stmt, index: usize, access: Access) -> Footprint {
        let data = &func[stmt];
        let bytes_of = |value| Some(func.ty(value)).filter(|ty| !ty.mode.is_scalable()).map(|ty| ty.bytes().into());
        let size = match data.op {
            Op::Load(_) => bytes_of(data.result()),
            Op::Store(_) => bytes_of(data.args[1]),
            _ => func.constant(func.resolve(data.args[2])).map(|bytes| bytes as u64),
        };
        Footprint::Place(self.place(func, data.args[index], size, access.tag))
    }

    pub fn reads(&self, func: &Function, stmt: Stmt) -> Footprint {
        match func[stmt].op {
            Op::Load(access) => self.accessed(func, stmt, 0, access),
            Op::CopyMemory { access, .. } => self.accessed(func, stmt, 1, access),
            _ => self.reachable(func, stmt, Effects::Reads),
        }
    }

    pub fn writes(&self, func: &Function, stmt: Stmt) -> Footprint {
        match func[stmt].op {
            Op::Store(access) | Op::FillMemory(access) | Op::CopyMemory { access, .. } => {
                self.accessed(func, stmt, 0, access)
            }
            Op::EndLifetime => {
                let place = self.place(func, func[stmt].args[0], None, AliasTag::ANY);
                let Object::Slot(slot) = place.object else { unreachable!("only slots have lifetimes") };
                Footprint::Place(Place { offset: 0, size: Some(func.slots[slot].size), ..place })
            }
            _ => self.reachable(func, stmt, Effects::Any),
        }
    }

    fn reachable(&self, func: &Function, stmt: Stmt, least: Effects) -> Footprint {
        let touches = match func[stmt].op {
            Op::Asm(asm) => {
                let asm = &func.asms[asm];
                let mut operands = asm.outputs.iter().chain(asm.inputs.iter().filter(|_| least == Effects::Reads));
                asm.is_basic || asm.clobbers.iter().any(|it| it == "memory") || operands.any(|it| it.memory.is_some())
            }
            Op::Call(_) | Op::Atomic(..) | Op::TargetBuiltin { .. } | Op::Intrinsic(Intrinsic::StackRestore) => {
                func.effects(self.module, stmt) >= least
            }
            _ => false,
        };
        if touches { Footprint::Reachable(stmt) } else { Footprint::Nothing }
    }

    /// Whether a statement with this `writes` footprint can change the place.
    pub fn may_write(&self, func: &Function, footprint: &Footprint, place: &Place) -> bool {
        self.touches(func, footprint, place, true) && !self.is_constant(place.object)
    }

    /// Whether a statement with this `reads` footprint can see the place.
    pub fn may_read(&self, func: &Function, footprint: &Footprint, place: &Place) -> bool {
        self.touches(func, footprint, place, false)
    }

    fn touches(&self, func: &Function, footprint: &Footprint, place: &Place, writing: bool) -> bool {
        let stmt = match *footprint {
            Footprint::Nothing => return false,
            Footprint::Place(other) => return self.may_alias(&other, place),
            Footprint::Reachable(stmt) => stmt,
        };
        let Some(summary) = self.call_summary(func, stmt) else { return self.is_exposed(place.object) };
        let arguments = &func[stmt].args[1..];
        let is_passed =
            |&it: &Value| func.ty(it).is_pointer && self.objects_may_alias(self.object(func, it), place.object);
        match if writing { &summary.writes } else { &summary.reads } {
            Some(touches) => touches.iter().any(|touch| self.callee_touches(func, arguments, touch, place)),
            None => self.is_exposed(place.object) || arguments.iter().any(is_passed),
        }
    }

    fn callee_touches(&self, func: &Function, arguments: &[Value], touch: &Touch, place: &Place) -> bool {
        let start = match touch.base {
            TouchBase::Param(index) => match arguments.get(index as usize).filter(|&&it| func.ty(it).is_pointer) {
                Some(&argument) => self.place(func, argument, None, touch.tag),
                None => return true,
            },
            TouchBase::Symbol(symbol) if self.module.symbols[symbol].alias_of.is_none() => Place {
                base: Base::Symbol(symbol),
                offset: 0,
                size: None,
                object: Object::Symbol(symbol),
                tag: touch.tag,
            },
            TouchBase::Symbol(_) | TouchBase::Unknown => {
                let types_allow = !self.uses_types || tags_may_alias(&self.module.alias_types, touch.tag, place.tag);
                return types_allow && self.is_exposed(place.object);
            }
        };
        let (offset, size) =
            touch.extent.map_or((i64::MIN, None), |(offset, size)| (start.offset.wrapping_add(offset), Some(size)));
        self.may_alias(&Place { offset, size, ..start }, place)
    }

    pub fn may_alias(&self, a: &Place, b: &Place) -> bool {
        if a.base == b.base {
            return a.offset < b.end() && b.offset < a.end();
        }
        (!self.uses_types || tags_may_alias(&self.module.alias_types, a.tag, b.tag))
            && self.objects_may_alias(a.object, b.object)
    }

    fn objects_may_alias(&self, a: Object, b: Object) -> bool {
        use Object::*;
        match (a, b) {
            _ if a == b => true,
            (Untraced, _) | (_, Untraced) => true,
            (Unknown, other) | (other, Unknown) => self.is_exposed(other),
            (FromCaller, Symbol(_)) | (Symbol(_), FromCaller) => true,
            _ => false,
        }
    }
}
