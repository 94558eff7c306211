//! Follows each pointer in a function back to its parameter, symbol or slot, and lists what is done through it.

use cranelift_entity::SecondaryMap;

use crate::gimple::{Access, Def, Function, Intrinsic, Op, Stmt, Symbol, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    /// Undefined, or not yet reached by the analysis.
    #[default]
    Nothing,
    Param(u32),
    Symbol(Symbol),
    Local,
    Unknown,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Pointer {
    pub base: Base,
    pub offset: Option<i64>,
}

impl Pointer {
    pub const UNKNOWN: Self = Self { base: Base::Unknown, offset: None };

    fn join(self, other: Self) -> Self {
        match (self.base, other.base) {
            (Base::Nothing, _) => other,
            (_, Base::Nothing) => self,
            (base, other_base) if base == other_base => Self { base, offset: self.offset.filter(|_| self == other) },
            _ => Self::UNKNOWN,
        }
    }
}

/// What a statement does with one of its arguments.
#[derive(Clone, Copy)]
pub enum Use {
    Read {
        access: Access,
        bytes: Option<u64>,
    },
    Write {
        access: Access,
        bytes: Option<u64>,
    },
    Argument {
        callee: Symbol,
        index: usize,
    },
    /// The address itself is looked at, as by a comparison.
    Inspect,
    /// Anything after which the object may be reached some other way.
    Escape,
}

/// After this many sweeps without settling, no computed pointer is followed.
const MOST_SWEEPS: usize = 8;

pub struct Pointers<'a> {
    func: &'a Function,
    computed: SecondaryMap<Value, Pointer>,
}

impl<'a> Pointers<'a> {
    pub fn new(func: &'a Function) -> Self {
        let mut pointers = Self { func, computed: SecondaryMap::new() };
        let order = func.cfg.reverse_postorder();
        let stmts = order.iter().flat_map(|&block| func.stmts_in(block));
        let derivations: Vec<_> = stmts.filter(|&stmt| is_derivation(func, stmt)).collect();
        if (0..MOST_SWEEPS).all(|_| pointers.sweep(&derivations)) {
            pointers.computed = SecondaryMap::with_default(Pointer::UNKNOWN);
        }
        pointers
    }

    /// Whether anything changed.
    fn sweep(&mut self, derivations: &[Stmt]) -> bool {
        let mut changed = false;
        for &stmt in derivations {
            let (args, result) = (&self.func[stmt].args, self.func[stmt].result());
            let derived = match self.func[stmt].op {
                Op::PointerAdd => {
                    let Pointer { base, offset } = self.get(args[0]);
                    let moved = offset
                        .zip(self.func.signed_constant(args[1]))
                        .and_then(|(offset, by)| offset.checked_add(by as i64));
                    Pointer { base, offset: moved }
                }
                op => args[usize::from(op == Op::Select)..]
                    .iter()
                    .fold(Pointer::default(), |sum, &arg| sum.join(self.get(arg))),
            };
            let joined = self.computed[result].join(derived);
            changed |= std::mem::replace(&mut self.computed[result], joined) != joined;
        }
        changed
    }

    pub fn get(&self, value: Value) -> Pointer {
        let (base, offset) = match self.func.def(value) {
            Def::Stmt(stmt) if is_derivation(self.func, stmt) => return self.computed[value],
            Def::Symbol { symbol, offset } => (Base::Symbol(symbol), offset),
            Def::Param(index) if self.func.ty(value).is_pointer => (Base::Param(index), 0),
            Def::Slot { .. } => return Pointer { base: Base::Local, offset: None },
            Def::Undefined => return Pointer::default(),
            Def::Stmt(_) | Def::Param(_) | Def::Constant(..) | Def::Label(_) | Def::Replaced(_) => {
                return Pointer::UNKNOWN;
            }
        };
        Pointer { base, offset: Some(offset) }
    }

    /// Calls `visit` for each argument of `stmt` that it does more with than derive a followed pointer.
    pub fn visit_uses(&self, stmt: Stmt, mut visit: impl FnMut(Pointer, Use)) {
        let (func, data) = (self.func, &self.func[stmt]);
        let bytes_of = |value| Some(func.ty(value)).filter(|ty| !ty.mode.is_scalable()).map(|ty| u64::from(ty.bytes()));
        let block_bytes = || func.constant(data.args[2]).map(|bytes| bytes as u64);
        let is_address = |arg| func.ty(arg).is_pointer || matches!(func.def(arg), Def::Symbol { .. });
        for (index, &arg) in data.args.iter().enumerate().filter(|&(_, &arg)| is_address(arg)) {
            let pointer = self.get(arg);
            let usage = match (data.op, index) {
                (Op::Load(access), 0) => Use::Read { access, bytes: bytes_of(data.result()) },
                (Op::Store(access), 0) => Use::Write { access, bytes: bytes_of(data.args[1]) },
                (Op::CopyMemory { access, .. } | Op::FillMemory(access), 0) => {
                    Use::Write { access, bytes: block_bytes() }
                }
                (Op::CopyMemory { access, .. }, 1) => Use::Read { access, bytes: block_bytes() },
                (Op::Compare(_) | Op::EndLifetime | Op::Intrinsic(Intrinsic::Prefetch | Intrinsic::IsConstant), _) => {
                    Use::Inspect
                }
                (Op::Call(_), 1..) if let Some(callee) = func.callee(stmt) => {
                    Use::Argument { callee, index: index - 1 }
                }
                _ if is_derivation(func, stmt) && self.get(data.result()).base == pointer.base => continue,
                _ => Use::Escape,
            };
            visit(pointer, usage);
        }
    }
}

pub fn is_derivation(func: &Function, stmt: Stmt) -> bool {
    matches!(func[stmt].op, Op::PointerAdd | Op::Phi | Op::Select) && func.ty(func[stmt].result()).is_pointer
}
