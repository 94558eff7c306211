//! The alias oracle: whether two accesses can touch the same bytes, and what a statement may do to a place.
//!
//! Three tests separate accesses. They may be different offsets from one pointer. They may lie in different objects:
//! each pointer is traced to a slot, a symbol, a `restrict` parameter or an allocation, and a pointer that cannot be
//! traced reaches only objects whose address has escaped. Or C's effective types may forbid it.
//!
//! Two places with one base are compared for one value of that base, so a walk along a loop's back edge must stop
//! where the base is defined.

use super::alias_types::tags_may_alias;
use super::library::library_call;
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
pub enum Reach {
    Nothing,
    Place(Place),
    /// Anywhere in the objects that a call's arguments point into. There is a bit for each argument.
    Arguments(Stmt, u64),
    /// Whatever this call, `asm`, atomic or builtin can reach.
    Indirect(Stmt),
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
            Def::Stmt(stmt) if matches!(func[stmt].op, Op::PointerAdd) => {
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
            objects: crate::support::side_table(func.value_count()),
            known_values: func.value_count(),
            escaped: HashSet::new(),
            has_setjmp: false,
        };
        oracle.trace_pointers(func);
        func.all_stmts().for_each(|stmt| oracle.note_escapes(func, stmt));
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
        let mut stmts = Vec::with_capacity(func.stmt_count() / 2);
        order.iter().flat_map(|&block| func.stmts_in(block)).filter(is_pointer).for_each(|stmt| stmts.push(stmt));
        let mut refuted = EntitySet::new();
        for round in 0..=MOST_GUESSES {
            let mut seen = EntitySet::with_capacity(func.stmt_count());
            let mut guesses = Vec::new();
            for &stmt in &stmts {
                let is_seen = |arg: &&Value| func.defining_stmt(func.resolve(**arg)).is_none_or(|it| seen.contains(it));
                let data = &func[stmt];
                let is_guess = matches!(data.op, Op::Phi) && !data.args.iter().all(|arg| is_seen(&arg));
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
        let mut contained = 0u64;
        let leaked = match data.op {
            Op::Load(_) | Op::CopyMemory { .. } | Op::FillMemory(_) | Op::EndLifetime | Op::Compare(_) => return,
            Op::Unary(_) | Op::Binary(..) | Op::PointerAdd | Op::Intrinsic(Intrinsic::Prefetch) => return,
            Op::Phi | Op::Select if self.objects[data.result()] != Object::Unknown => return,
            Op::Store(_) => &data.args[1..],
            Op::Call(_) => {
                let callee = func.callee(stmt).map(|callee| &self.module.symbols[callee]);
                self.has_setjmp |= callee.is_some_and(|callee| callee.has(FunctionFlags::RETURNS_TWICE));
                let library = library_call(self.module, func, stmt).map(|library| library.contains);
                contained = library.or_else(|| Some(self.footprint(func, stmt)?.contained_params)).unwrap_or(0);
                &data.args[1..]
            }
            _ => &data.args[..],
        };
        for (index, &pointer) in (0..).zip(leaked).filter(|&(_, &arg)| func.ty(arg).is_pointer) {
            let object = self.object(func, pointer);
            let is_contained = contained.checked_shr(index).is_some_and(|bits| bits & 1 != 0);
            if !is_contained && !matches!(object, Object::Unknown | Object::FromCaller) {
                self.escaped.insert(object);
            }
        }
    }

    pub fn object(&self, func: &Function, pointer: Value) -> Object {
        let mut pointer = func.resolve(pointer);
        loop {
            match func.def(pointer) {
                Def::Slot { slot, .. } => return Object::Slot(slot),
                Def::Symbol { symbol, .. } => return self.symbol(symbol),
                Def::Stmt(stmt) if matches!(func[stmt].op, Op::PointerAdd) && pointer.index() >= self.known_values => {
                    pointer = func.resolve(func[stmt].args[0]);
                }
                _ if pointer.index() >= self.known_values => return Object::Untraced,
                _ => return self.objects[pointer],
            }
        }
    }

    fn symbol(&self, symbol: Symbol) -> Object {
        if self.module.symbols[symbol].alias_of.is_some() { Object::Untraced } else { Object::Symbol(symbol) }
    }

    /// Whether a pointer that cannot be traced may lead to the object.
    fn has_escaped(&self, object: Object) -> bool {
        match object {
            Object::Symbol(symbol) if self.module.symbols[symbol].variable().is_some_and(|it| it.is_unaddressed) => {
                self.escaped.contains(&object)
            }
            _ => self.is_exposed(object),
        }
    }

    /// Whether other functions may reach the object without being given its address.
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
    fn accessed(&self, func: &Function, stmt: Stmt, index: usize, access: Access) -> Reach {
        let data = &func[stmt];
        let bytes_of = |value| Some(func.ty(value)).filter(|ty| !ty.mode.is_scalable()).map(|ty| ty.bytes().into());
        let size = match data.op {
            Op::Load(_) => bytes_of(data.result()),
            Op::Store(_) => bytes_of(data.args[1]),
            _ => func.constant(func.resolve(data.args[2])).map(|bytes| bytes as u64),
        };
        Reach::Place(self.place(func, data.args[index], size, access.tag))
    }

    pub fn reads(&self, func: &Function, stmt: Stmt) -> Reach {
        match func[stmt].op {
            Op::Load(access) => self.accessed(func, stmt, 0, access),
            Op::CopyMemory { access, .. } => self.accessed(func, stmt, 1, access),
            _ => self.reachable(func, stmt, Effects::Reads),
        }
    }

    pub fn writes(&self, func: &Function, stmt: Stmt) -> Reach {
        match func[stmt].op {
            Op::Store(access) | Op::FillMemory(access) | Op::CopyMemory { access, .. } => {
                self.accessed(func, stmt, 0, access)
            }
            Op::EndLifetime => {
                let place = self.place(func, func[stmt].args[0], None, AliasTag::ANY);
                let Object::Slot(slot) = place.object else { unreachable!("only slots have lifetimes") };
                Reach::Place(Place {
                    offset: 0,
                    size: Some(func.slots[slot].size).filter(|_| !func.slots[slot].is_scalable),
                    ..place
                })
            }
            _ => self.reachable(func, stmt, Effects::Any),
        }
    }

    fn reachable(&self, func: &Function, stmt: Stmt, least: Effects) -> Reach {
        if let Some(library) = library_call(self.module, func, stmt) {
            let arguments = if least == Effects::Reads { library.reads } else { library.writes };
            return if arguments == 0 { Reach::Nothing } else { Reach::Arguments(stmt, arguments) };
        }
        let touches = match func[stmt].op {
            Op::Asm(asm) => {
                let asm = &func.asms[asm];
                let mut operands = asm.outputs.iter().chain(asm.inputs.iter().filter(|_| least == Effects::Reads));
                asm.is_basic || asm.clobbers.iter().any(|it| it == "memory") || operands.any(|it| it.memory.is_some())
            }
            Op::Call(_)
            | Op::Atomic(..)
            | Op::TargetBuiltin { .. }
            | Op::Pattern { .. }
            | Op::Intrinsic(Intrinsic::StackRestore) => func.effects(self.module, stmt) >= least,
            _ => false,
        };
        if touches { Reach::Indirect(stmt) } else { Reach::Nothing }
    }

    /// Whether a statement with this `writes` reach can change the place.
    pub fn may_write(&self, func: &Function, reach: &Reach, place: &Place) -> bool {
        self.touches(func, reach, place, |footprint| &footprint.writes) && !self.is_constant(place.object)
    }

    /// Whether a statement with this `reads` reach can see the place.
    pub fn may_read(&self, func: &Function, reach: &Reach, place: &Place) -> bool {
        self.touches(func, reach, place, |footprint| &footprint.reads) || self.is_seen_on_leaving(func, reach, place)
    }

    /// A call may end in `longjmp`, after which the caller can read what a `restrict` parameter points to.
    fn is_seen_on_leaving(&self, func: &Function, reach: &Reach, place: &Place) -> bool {
        let (Object::Fresh(pointer), &Reach::Indirect(stmt)) = (place.object, reach) else { return false };
        matches!(func.def(pointer), Def::Param(index) if func.signature.params[index as usize].is_restrict)
            && matches!(func[stmt].op, Op::Call(_))
            && func.effects(self.module, stmt) == Effects::Any
            && self.footprint(func, stmt).is_none_or(|footprint| footprint.reads.is_none())
    }

    fn touches(
        &self,
        func: &Function,
        reach: &Reach,
        place: &Place,
        list: fn(&Footprint) -> &Option<Vec<Touch>>,
    ) -> bool {
        let through_arguments = |stmt: Stmt, chosen: u64| {
            let arguments = func[stmt].args[1..].iter().take(64).enumerate();
            let mut pointers = arguments.filter(|&(index, &arg)| chosen >> index & 1 != 0 && func.ty(arg).is_pointer);
            pointers.any(|(_, &arg)| self.objects_may_alias(self.object(func, arg), place.object))
        };
        match *reach {
            Reach::Nothing => false,
            Reach::Place(ref other) => self.may_alias(other, place),
            // The call has been folded since, and what took its place may do the same.
            Reach::Arguments(call, _) | Reach::Indirect(call) if matches!(func[call].op, Op::Nop) => true,
            Reach::Arguments(call, chosen) => through_arguments(call, chosen),
            Reach::Indirect(stmt) => match self.footprint(func, stmt).map(|it| (list(it), it.contained_params)) {
                Some((Some(touches), _)) => touches.iter().any(|touch| self.is_touched(func, stmt, touch, place)),
                Some((None, contained)) => self.is_exposed(place.object) || through_arguments(stmt, contained),
                None => self.is_exposed(place.object),
            },
        }
    }

    fn footprint(&self, func: &Function, call: Stmt) -> Option<&'a Footprint> {
        self.module.symbols[func.callee(call)?].function()?.footprint.as_deref()
    }

    fn is_touched(&self, func: &Function, call: Stmt, touch: &Touch, place: &Place) -> bool {
        let types_allow = || !self.uses_types || tags_may_alias(&self.module.alias_types, touch.tag, place.tag);
        let start = match touch.base {
            TouchBase::Param(index) => match func[call].args.get(index as usize + 1) {
                Some(&arg) if func.ty(arg).is_pointer => self.place(func, arg, None, touch.tag),
                _ => return true,
            },
            TouchBase::Symbol(symbol) => {
                Place { base: Base::Symbol(symbol), offset: 0, size: None, object: self.symbol(symbol), tag: touch.tag }
            }
            TouchBase::Unknown => return self.is_exposed(place.object) && types_allow(),
        };
        let (offset, size) = touch.extent.map_or((i64::MIN, None), |it| (start.offset.wrapping_add(it.0), Some(it.1)));
        self.may_alias(&Place { offset, size, ..start }, place)
    }

    pub fn may_alias(&self, a: &Place, b: &Place) -> bool {
        if a.base == b.base {
            return a.offset < b.end() && b.offset < a.end();
        }
        (!self.uses_types || tags_may_alias(&self.module.alias_types, a.tag, b.tag))
            && self.objects_may_alias(a.object, b.object)
    }

    /// Whether two loads or stores can touch the same bytes, in the same iteration of a loop or in different ones.
    pub fn may_share_bytes(&self, func: &Function, a: Stmt, b: Stmt) -> bool {
        let [a, b] = [a, b].map(|stmt| {
            let (Op::Load(access) | Op::Store(access)) = func[stmt].op else { unreachable!("it is a load or a store") };
            (self.object(func, func[stmt].args[0]), access.tag)
        });
        (!self.uses_types || tags_may_alias(&self.module.alias_types, a.1, b.1))
            && self.objects_may_alias(a.0, b.0)
            && !self.is_constant(a.0)
            && !self.is_constant(b.0)
    }

    fn objects_may_alias(&self, a: Object, b: Object) -> bool {
        use Object::*;
        match (a, b) {
            _ if a == b => true,
            (Untraced, _) | (_, Untraced) => true,
            (Unknown, other) | (other, Unknown) | (FromCaller, other @ Symbol(_)) | (other @ Symbol(_), FromCaller) => {
                self.has_escaped(other)
            }
            _ => false,
        }
    }
}
