//! Gimplification: lowers the typed tree to GIMPLE.
//! For example, `p->count++` becomes a load of `p`, a load through it, an `add` and a store.
//!
//! Every variable gets a stack slot, which the `ssa` pass later turns into values. What GIMPLE lacks is spelled out
//! here: bit-fields become shifts and masks, a complex number becomes two values, a vector is worked on lane by lane,
//! and a struct argument becomes the scalars that the target's calling convention asks for.
//!
//! Lowering starts from the definitions that other units can see, and reaches the rest as they are named, so the
//! unused inline functions of headers cost nothing.
//!
//! Not here: checking. The tree is valid, and the only errors are for what cannot be compiled.
//! Checked by: `testsuite/execute`.

mod abi;
mod alias;
mod arithmetic;
mod asm;
mod atomic;
mod bit_field;
mod builtin;
mod call;
mod complex;
mod condition;
mod debug;
mod emit;
mod expression;
mod forwarding;
mod function;
mod initializer;
mod nested;
mod nonlocal;
mod overflow;
mod place;
mod statement;
mod symbols;
mod vector;

use std::collections::VecDeque;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;

use self::alias::AliasTable;
use self::debug::Describer;
use self::forwarding::Instance;
use self::function::Local;
use self::nested::Frame;
use self::place::Place;
use super::token::Interner;
use super::tree::{DeclId, LabelId, Tree};
use super::types::{Type as CType, Types};
use crate::diagnostics::Diagnostics;
use crate::gimple::{Function, Label, Module, Symbol, Value};
use crate::options::Options;
use crate::support::Name;
use crate::support::cfg::Block;
use crate::support::memory::Align;
use crate::support::source::Location;
use crate::target::Target;
use crate::target::abi::CallPlan;

pub fn gimplify(
    tree: &Tree,
    interner: &Interner,
    options: &Options,
    target: &dyn Target,
    diagnostics: &mut Diagnostics,
) -> Module {
    let mut unit = Unit {
        tree,
        interner,
        options,
        unit_options: options,
        target,
        diagnostics,
        module: Module { top_level_asm: tree.top_level_asm.clone(), ..Module::default() },
        symbols: SecondaryMap::new(),
        symbols_by_name: HashMap::new(),
        constants: HashMap::new(),
        to_define: VecDeque::new(),
        instances: HashMap::new(),
        alias_table: AliasTable::default(),
        plans: HashMap::new(),
        locals: SecondaryMap::new(),
        label_blocks: SecondaryMap::new(),
        label_numbers: HashMap::new(),
        addressed_labels: HashMap::new(),
        frames: HashMap::new(),
        describer: Describer::new(tree, interner, options),
    };
    unit.number_labels();
    unit.find_nested_functions();
    unit.define_all();
    Module { debug_info: unit.finish_debug_info(), ..unit.module }
}

/// The state of lowering a translation unit.
struct Unit<'a> {
    tree: &'a Tree,
    interner: &'a Interner,
    /// Those of the function that is being lowered.
    options: &'a Options,
    unit_options: &'a Options,
    target: &'a dyn Target,
    diagnostics: &'a mut Diagnostics,
    module: Module,
    symbols: SecondaryMap<DeclId, PackedOption<Symbol>>,
    symbols_by_name: HashMap<Name, Symbol>,
    /// String literals and the images of constant initializers.
    constants: HashMap<(Vec<u8>, Align), Symbol>,
    /// What has been named, and has a definition that is still to be lowered.
    to_define: VecDeque<(Instance, Symbol)>,
    instances: HashMap<Instance, Symbol>,
    alias_table: AliasTable,
    /// How to call each prototyped function type that takes no variable arguments.
    plans: HashMap<CType, Rc<CallPlan>>,
    /// All functions share these two tables. An entry holds only for the function that it names.
    locals: SecondaryMap<DeclId, Option<(Symbol, Local)>>,
    label_blocks: SecondaryMap<LabelId, Option<(Symbol, Block)>>,
    label_numbers: HashMap<LabelId, Label>,
    /// Each function's labels whose address is taken, in the order of their numbers.
    addressed_labels: HashMap<DeclId, Vec<LabelId>>,
    frames: HashMap<DeclId, Frame>,
    describer: Option<Describer<'a>>,
}

/// The state of lowering one function.
struct Lowering<'u, 'a> {
    unit: &'u mut Unit<'a>,
    tree: &'a Tree,
    types: &'a Types,
    decl: DeclId,
    func: Function,
    plan: Rc<CallPlan>,
    /// Where statements go; `None` after a jump, until something needs a block.
    block: Option<Block>,
    location: Location,
    /// What the innermost `Modify` read, and the type of the place.
    old: (Operand, CType),
    /// The slots of the enclosing blocks whose lifetimes are worth ending.
    scoped_slots: Vec<Value>,
    /// The same for the temporaries of the enclosing statements.
    temporaries: Vec<Value>,
    /// Each computed `goto`'s block, which still lacks its terminator, and its destination.
    computed_gotos: Vec<(Block, Value)>,
    /// The slot that nested functions reach, if there are any.
    frame: Option<Value>,
    calls_setjmp: bool,
    /// In an instance, the variable arguments.
    forwarded: Option<Vec<Place>>,
    /// The body asks for those and has none, so it cannot stand as a function.
    lacks_forwarded: bool,
}

/// The value of a C expression.
#[derive(Clone, Copy)]
enum Operand {
    Void,
    Scalar(Value),
    Complex([Value; 2]),
    /// A struct, union, array or vector, which is read from here when it is used.
    Memory(Place),
}

impl Operand {
    fn scalar(self) -> Value {
        let Self::Scalar(value) = self else { unreachable!("the checker lets only a scalar stand here") };
        value
    }

    fn parts(self) -> [Value; 2] {
        let Self::Complex(parts) = self else { unreachable!("the checker lets only a complex number stand here") };
        parts
    }
}
