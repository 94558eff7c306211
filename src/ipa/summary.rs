//! A function's size and time as they depend on its arguments, and its calls.
//!
//! A value that depends only on parameters and constants is recorded as a *formula*. A *region* is the blocks that run
//! only if a branch on a formula goes one way. Given the arguments that a call site knows, `Summary::specialize`
//! evaluates the formulas, and so tells which statements would fold and which regions would die, without the body.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use super::call_graph::{addresses_taken, call_signature};
use super::cost::{Cost, HiddenSize, statement_cost};
use crate::gimple::fold::{FoldContext, evaluate};
use crate::gimple::{Case, Def, Function, Intrinsic, Op, Slot, Stmt, Symbol, Value};
use crate::support::arith::Comparison;
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::target::abi::Signature;

/// Bounds the work of specializing, which is done for every call site.
const MOST_OPERATIONS: usize = 200;

/// What is known of a value when compiling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Known {
    #[default]
    Nothing,
    Constant(u128),
    Address(Symbol, i64),
    /// An address in a caller's frame, whose contents may become values after inlining.
    Local,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FormulaId(u32);
entity_impl!(FormulaId);

enum Formula {
    Param(usize),
    Known(Known),
    Operation { op: Op, from: Mode, to: Mode, args: SmallVec<[FormulaId; 3]> },
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RegionId(u32);
entity_impl!(RegionId);

struct Region {
    guard: Option<Guard>,
    /// Of the statements that no argument can make cheaper, calls apart.
    cost: Cost,
}

/// The branch or switch in `parent` that leads into a region.
struct Guard {
    parent: RegionId,
    test: FormulaId,
    /// `None` for a branch.
    cases: Option<(Arc<[Case]>, Mode)>,
    successor: usize,
}

/// A statement that becomes cheaper when `formula` is known.
struct Dependent {
    region: RegionId,
    formula: FormulaId,
    cost: Cost,
    kind: Dependence,
}

#[derive(Clone, Copy)]
enum Dependence {
    /// It folds away.
    Result,
    /// It is a load or a store, which may go if the address is a local's.
    Address,
    /// It is a division or an indirect call, which gets faster.
    Operand,
}

pub struct CallSite {
    pub stmt: Stmt,
    pub callee: Symbol,
    pub signature: Signature,
    pub region: RegionId,
    /// How often it runs for each call of the function that holds it.
    pub frequency: f32,
    pub cost: Cost,
    args: Vec<Option<FormulaId>>,
}

pub struct Summary {
    pub signature: Arc<Signature>,
    pub calls: Vec<CallSite>,
    /// The symbols that it mentions other than by calling them.
    pub addresses: Vec<Symbol>,
    pub frame_bytes: u64,
    pub has_labels: bool,
    formulas: PrimaryMap<FormulaId, Formula>,
    regions: PrimaryMap<RegionId, Region>,
    dependents: Vec<Dependent>,
}

/// A function as it would be with some arguments known.
pub struct Specialization {
    /// Of all but the direct calls.
    pub cost: Cost,
    values: PrimaryMap<FormulaId, Known>,
    live: PrimaryMap<RegionId, bool>,
}

impl Specialization {
    pub fn reaches(&self, call: &CallSite) -> bool {
        self.live[call.region]
    }

    pub fn arguments(&self, call: &CallSite) -> Vec<Known> {
        call.args.iter().map(|arg| arg.map_or(Known::Nothing, |formula| self.values[formula])).collect()
    }
}

impl Summary {
    pub fn new(func: &Function, hidden: HiddenSize) -> Self {
        let summary = Self {
            signature: func.signature.clone(),
            calls: Vec::new(),
            addresses: addresses_taken(func),
            frame_bytes: 0,
            has_labels: !func.labels.is_empty(),
            formulas: PrimaryMap::new(),
            regions: [Region { guard: None, cost: Cost::default() }].into_iter().collect(),
            dependents: Vec::new(),
        };
        let mut builder = SummaryBuilder {
            func,
            summary,
            formula_of: SecondaryMap::new(),
            region_of: SecondaryMap::new(),
            operations: 0,
            slots: SecondaryMap::new(),
        };
        let frequencies = func.cfg.frequencies();
        for &block in func.cfg.reverse_postorder().iter() {
            let region = builder.enter(block);
            for stmt in func.stmts_in(block) {
                builder.add(stmt, region, frequencies.block(block));
                builder.summary.regions[region].cost.size += hidden.of(func, stmt);
            }
        }
        builder.summary.frame_bytes = builder.slots.values().fold(0, |sum, &bytes| sum.saturating_add(bytes));
        builder.summary
    }

    /// Whether knowing the parameter could make anything here cheaper, or tell a callee something.
    pub fn depends_on_param(&self, index: usize) -> bool {
        self.formulas.values().any(|formula| matches!(formula, Formula::Param(param) if *param == index))
    }

    /// The cost with `arguments` known and no call inlined.
    pub fn total_cost(&self, cx: FoldContext, arguments: &[Known]) -> Cost {
        let specialized = self.specialize(cx, arguments);
        let mut total = specialized.cost;
        self.calls
            .iter()
            .filter(|call| specialized.reaches(call))
            .for_each(|call| total += call.cost.repeated(call.frequency));
        total
    }

    /// `arguments` may be shorter than the parameters; nothing is known of the rest.
    pub fn specialize(&self, cx: FoldContext, arguments: &[Known]) -> Specialization {
        let mut values = PrimaryMap::with_capacity(self.formulas.len());
        for formula in self.formulas.values() {
            values.push(formula.evaluate(cx, arguments, &values));
        }
        let mut cost = Cost::default();
        let mut live = PrimaryMap::with_capacity(self.regions.len());
        for region in self.regions.values() {
            let is_live =
                region.guard.as_ref().is_none_or(|guard| live[guard.parent] && guard.admits(values[guard.test]));
            live.push(is_live);
            if is_live {
                cost += region.cost;
            }
        }
        for dependent in self.dependents.iter().filter(|dependent| live[dependent.region]) {
            let Cost { size, time } = dependent.cost;
            cost += match (dependent.kind, values[dependent.formula]) {
                (_, Known::Nothing) => dependent.cost,
                (Dependence::Result, _) => Cost::default(),
                (Dependence::Address, Known::Local) => Cost { size: size / 2.0, time: time / 2.0 },
                (Dependence::Address, _) => dependent.cost,
                (Dependence::Operand, _) => Cost { size, time: time / 4.0 },
            };
        }
        Specialization { cost, values, live }
    }
}

impl Formula {
    fn evaluate(&self, cx: FoldContext, arguments: &[Known], values: &PrimaryMap<FormulaId, Known>) -> Known {
        let (op, from, to, args) = match self {
            Self::Param(index) => return arguments.get(*index).copied().unwrap_or_default(),
            Self::Known(known) => return *known,
            Self::Operation { op, from, to, args } => (*op, *from, *to, args),
        };
        let constant = |index: usize| if let Known::Constant(bits) = values[args[index]] { Some(bits) } else { None };
        match (op, values[args[0]]) {
            (Op::Intrinsic(Intrinsic::Expect), known) => known,
            (Op::Intrinsic(Intrinsic::IsConstant), Known::Constant(_)) => Known::Constant(1),
            (Op::PointerAdd, Known::Local) if constant(1).is_some() => Known::Local,
            (Op::Compare(test @ (Comparison::Eq | Comparison::Ne)), base @ (Known::Local | Known::Address(..))) => {
                let is_nonnull = !matches!(base, Known::Address(symbol, offset) if !cx.is_nonnull_address(Def::Symbol { symbol, offset }));
                if is_nonnull && constant(1) == Some(0) {
                    Known::Constant((test == Comparison::Ne).into())
                } else {
                    Known::Nothing
                }
            }
            _ => evaluate(cx, op, from, to, constant).map_or(Known::Nothing, Known::Constant),
        }
    }
}

impl Guard {
    fn admits(&self, test: Known) -> bool {
        let Known::Constant(bits) = test else { return true };
        self.successor == taken_successor(self.cases.as_ref().map(|(cases, mode)| (&cases[..], *mode)), bits)
    }
}

/// Which way a switch with these cases and mode, or else a branch, goes on a constant.
fn taken_successor(switch: Option<(&[Case], Mode)>, bits: u128) -> usize {
    switch.map_or(usize::from(bits == 0), |(cases, mode)| Case::successor_for(cases, mode.signed(bits)))
}

struct SummaryBuilder<'a> {
    func: &'a Function,
    summary: Summary,
    formula_of: SecondaryMap<Value, Option<FormulaId>>,
    region_of: SecondaryMap<Block, RegionId>,
    operations: usize,
    /// The size of each slot that is still in use.
    slots: SecondaryMap<Slot, u64>,
}

impl SummaryBuilder<'_> {
    fn enter(&mut self, block: Block) -> RegionId {
        self.region_of[block] = match self.guard(block) {
            guard @ Some(_) => self.summary.regions.push(Region { guard, cost: Cost::default() }),
            None => self.func.cfg.dominators().parent(block).map(|parent| self.region_of[parent]).unwrap_or_default(),
        };
        self.region_of[block]
    }

    fn guard(&self, block: Block) -> Option<Guard> {
        let func = self.func;
        let &[edge] = func.cfg.in_edges(block) else { return None };
        let source = func.cfg.source(edge);
        let terminator = &func[func.terminator(source)];
        let cases = match terminator.op {
            Op::Branch => None,
            Op::Switch(switch) => Some((func.switches[switch].clone(), func.ty(terminator.args[0]).mode)),
            _ => return None,
        };
        let test = self.formula_of[terminator.args[0]]?;
        let successor = func.cfg.out_edges(source).iter().take(MOST_OPERATIONS).position(|&other| other == edge)?;
        Some(Guard { parent: self.region_of[source], test, cases, successor })
    }

    fn has_formula(&self, value: Value) -> bool {
        self.formula_of[value].is_some() || matches!(self.func.def(value), Def::Param(_) | Def::Constant(..))
    }

    fn formula(&mut self, value: Value) -> Option<FormulaId> {
        if self.formula_of[value].is_none() {
            let formula = match self.func.def(value) {
                Def::Param(index) => Formula::Param(index as usize),
                Def::Constant(..) => Formula::Known(Known::Constant(self.func.constant(value)?)),
                Def::Symbol { symbol, offset } => Formula::Known(Known::Address(symbol, offset)),
                Def::Slot { .. } => Formula::Known(Known::Local),
                Def::Stmt(_) | Def::Label(_) | Def::Undefined | Def::Replaced(_) => return None,
            };
            self.formula_of[value] = Some(self.summary.formulas.push(formula));
        }
        self.formula_of[value]
    }

    fn add(&mut self, stmt: Stmt, region: RegionId, frequency: f32) {
        let func = self.func;
        let (args, cost) = (&func[stmt].args, statement_cost(func, stmt));
        for &arg in args {
            if let Def::Slot { slot, .. } = func.def(arg) {
                self.slots[slot] = func.slots[slot].size;
            }
        }
        if let Some(callee) = func.callee(stmt) {
            let args = args[1..].iter().map(|&arg| self.formula(arg)).collect();
            let signature = call_signature(func, stmt).clone();
            return self.summary.calls.push(CallSite { stmt, callee, signature, region, frequency, cost, args });
        }
        let cost = cost.repeated(frequency);
        match self.dependence(stmt) {
            Some((kind, formula)) => self.summary.dependents.push(Dependent { region, formula, cost, kind }),
            None => self.summary.regions[region].cost += cost,
        }
    }

    fn dependence(&mut self, stmt: Stmt) -> Option<(Dependence, FormulaId)> {
        let data = &self.func[stmt];
        let (kind, value) = match data.op {
            Op::Branch | Op::Switch(_) => (Dependence::Result, data.args[0]),
            Op::Load(_) | Op::Store(_) => (Dependence::Address, data.args[0]),
            Op::Unary(_)
            | Op::Binary(..)
            | Op::Compare(_)
            | Op::Convert(_)
            | Op::PointerAdd
            | Op::Select
            | Op::Intrinsic(Intrinsic::Expect | Intrinsic::IsConstant)
                if self.operations < MOST_OPERATIONS && data.args.iter().all(|&arg| self.has_formula(arg)) =>
            {
                let args = data.args.iter().map(|&arg| self.formula(arg)).collect::<Option<_>>()?;
                let (from, to) = (self.func.ty(data.args[0]).mode, self.func.ty(data.result()).mode);
                self.formula_of[data.result()] =
                    Some(self.summary.formulas.push(Formula::Operation { op: data.op, from, to, args }));
                self.operations += 1;
                (Dependence::Result, data.result())
            }
            Op::Binary(binary, _) if binary.is_division() => (Dependence::Operand, data.args[1]),
            Op::Call(_) => (Dependence::Operand, data.args[0]),
            _ => return None,
        };
        self.has_formula(value).then(|| self.formula(value)).flatten().map(|formula| (kind, formula))
    }
}
