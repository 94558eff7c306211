//! Replaces calls by copies of their callees' bodies.
//!
//! Constants are folded while copying, so the branches that they decide, and all behind them, are never made.
//! A caller's block is rebuilt front to back, which keeps the work linear however many calls it has.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use crate::gimple::fold::FoldContext;
use crate::gimple::{Builder, CallData, Def, Function, Intrinsic, Label, Op, Slot, Stmt, Value};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::debug::FrameVariable;
use crate::support::origin::{InlineSite, InlinedCall, Origin};

use crate::target::Targets;

type Values = SmallVec<[Value; 4]>;

/// Inlines each call for which `choose` gives the callee's body, and says whether there was one.
/// The calls in the copies are not offered.
pub fn inline_calls<'a>(
    cx: FoldContext<'a>,
    targets: Targets,
    func: &mut Function,
    mut choose: impl FnMut(&Function, Stmt) -> Option<&'a Function>,
) -> bool {
    let mut changed = false;
    for &block in func.cfg.reverse_postorder().iter() {
        let stmts = &func[block].stmts;
        let chosen = |(index, &stmt)| Some((index, func.callee(stmt).and_then(|_| choose(func, stmt))?));
        let callees: Vec<(usize, &Function)> = stmts.iter().enumerate().filter_map(chosen).collect();
        let Some(&(first, _)) = callees.first() else { continue };
        let tail = func.split_block(block, stmts.len() - 1);
        let mut callees = callees.into_iter().peekable();
        let mut current = block;
        for (index, stmt) in (first..).zip(func[block].stmts.split_off(first)) {
            func.resolve_args(stmt);
            if let Some((_, callee)) = callees.next_if(|&(at, _)| at == index) {
                let first_copy = func.stmt_count();
                current = Splice::new(cx, func, stmt, callee).run(stmt, current);
                adopt_builtins(cx, targets, func, callee, first_copy);
            } else {
                func[stmt].block = current;
                func[current].stmts.push(stmt);
            }
        }
        Builder::at_end(cx, func, current, Origin::default()).goto(tail, &[]);
        changed = true;
    }
    changed
}

/// The ids of builtins in the copy are those of the callee's target.
fn adopt_builtins(cx: FoldContext, targets: Targets, func: &mut Function, callee: &Function, first_copy: usize) {
    let [host, guest] = [func.symbol, callee.symbol].map(|symbol| &cx.module.symbols[symbol]);
    for stmt in (first_copy..func.stmt_count()).map(Stmt::new) {
        if let Op::TargetBuiltin { builtin, .. } = &mut func[stmt].op {
            *builtin = targets.adopt_builtin(host, guest, *builtin);
        }
    }
}

/// The copy of one of the callee's blocks, from when the first edge reaches it.
#[derive(Clone)]
struct Arrival {
    block: Block,
    /// What each edge brings to the phis, until those are made.
    incoming: Vec<Values>,
}

struct Splice<'a, 'f> {
    cx: FoldContext<'a>,
    func: &'f mut Function,
    callee: &'a Function,
    /// The site of the call itself. The callee's own sites follow it.
    site: InlineSite,
    values: SecondaryMap<Value, Option<Value>>,
    slots: SecondaryMap<Slot, Option<Slot>>,
    /// The number of the copy of the callee's first label. The others follow it.
    first_label: u32,
    arrivals: SecondaryMap<Block, Option<Arrival>>,
    /// The blocks that an edge reaches after they have been copied.
    is_header: SecondaryMap<Block, bool>,
    /// False if a loop has two entries, where a block that seemed dead could be reached later.
    may_prune: bool,
    /// The copies of the returning blocks, which have no terminator yet.
    returns: Vec<(Block, Values)>,
}

impl<'a, 'f> Splice<'a, 'f> {
    fn new(cx: FoldContext<'a>, func: &'f mut Function, call: Stmt, callee: &'a Function) -> Self {
        let name = cx.module.symbols[callee.symbol].name.clone();
        let site = func.inline_sites.push(InlinedCall { callee: name, call: func[call].origin });
        let (values, slots, arrivals, is_header) = Default::default();
        let first_label = func.labels.len() as u32;
        callee.labels.keys().for_each(|_| _ = func.labels.push(()));
        let mut splice = Self {
            cx,
            func,
            callee,
            site,
            values,
            slots,
            first_label,
            arrivals,
            is_header,
            may_prune: true,
            returns: Vec::new(),
        };
        for inner in callee.inline_sites.values() {
            let call = splice.origin(inner.call);
            splice.func.inline_sites.push(InlinedCall { callee: inner.callee.clone(), call });
        }
        for (&param, &argument) in callee.params.iter().zip(&splice.func[call].args[1..]) {
            splice.values[param] = Some(argument);
        }
        splice.find_headers();
        splice
    }

    fn find_headers(&mut self) {
        let cfg = &self.callee.cfg;
        let mut is_seen = SecondaryMap::<Block, bool>::new();
        for &block in cfg.reverse_postorder().iter() {
            is_seen[block] = true;
            for header in cfg.successors(block).filter(|&successor| is_seen[successor]) {
                self.is_header[header] = true;
                self.may_prune &= cfg.dominators().dominates(header, block);
            }
        }
    }

    /// Appends the copy to `start`, and returns the block in which the caller goes on.
    fn run(mut self, call: Stmt, start: Block) -> Block {
        let origin = self.func[call].origin;
        let pointer = self.cx.pointer_type();
        let allocates = self.callee.all_stmts().any(|stmt| self.callee[stmt].op == Op::Intrinsic(Intrinsic::Alloca));
        let saved_stack =
            allocates.then(|| self.func.append(start, Op::Intrinsic(Intrinsic::StackSave), &[], &[pointer], origin));

        self.arrivals[Cfg::ENTRY] = Some(Arrival { block: start, incoming: Vec::new() });
        for &block in self.callee.cfg.reverse_postorder().iter() {
            self.copy_block(block);
        }
        let end = self.join_returns(call);
        self.func.remove(call);

        if let Some(save) = saved_stack {
            self.func.append(end, Op::Intrinsic(Intrinsic::StackRestore), &[self.func[save].result()], &[], origin);
        }
        for variable in &self.callee.variables {
            let site = self.origin(Origin { site: variable.site, ..origin }).site;
            self.func.variables.extend(self.slots[variable.place].map(|place| FrameVariable {
                site,
                place,
                ..*variable
            }));
        }
        for &slot in self.slots.values().flatten() {
            let address = self.func.invariant(Def::Slot { slot, offset: 0 }, pointer);
            self.func.append(end, Op::EndLifetime, &[address], &[], origin);
        }
        end
    }

    fn join_returns(&mut self, call: Stmt) -> Block {
        let (returns, origin) = (std::mem::take(&mut self.returns), self.func[call].origin);
        let end = if let [(only, _)] = returns[..] { only } else { self.func.add_block() };
        for &(block, _) in returns.iter().filter(|&&(block, _)| block != end) {
            Builder::at_end(self.cx, self.func, block, origin).goto(end, &[]);
        }
        for (index, result) in self.func[call].results().enumerate() {
            let (values, ty): (Values, _) =
                (returns.iter().map(|(_, values)| values[index]).collect(), self.func.ty(result));
            let value = match values[..] {
                [] => self.func.invariant(Def::Undefined, ty),
                [only] => only,
                _ => {
                    let phi = self.func.append(end, Op::Phi, &values, &[ty], origin);
                    self.func[phi].result()
                }
            };
            self.func.replace_value(result, value);
        }
        end
    }

    fn copy_block(&mut self, block: Block) {
        let callee = self.callee;
        let Some(arrival) = &mut self.arrivals[block] else { return };
        let (copy, incoming) = (arrival.block, std::mem::take(&mut arrival.incoming));
        for (index, &phi) in callee[block].phis.iter().enumerate() {
            let args: Values = incoming.iter().map(|values| values[index]).collect();
            if self.is_header[block] || args.iter().any(|&arg| arg != args[0]) {
                self.append(copy, phi, Op::Phi, &args);
            } else {
                self.values[callee[phi].result()] = Some(args[0]);
            }
        }
        let (&terminator, body) = callee[block].stmts.split_last().expect("a block ends in a terminator");
        body.iter().for_each(|&stmt| self.copy_statement(copy, stmt));
        self.copy_terminator(copy, terminator);
    }

    fn copy_statement(&mut self, copy: Block, stmt: Stmt) {
        let data = &self.callee[stmt];
        let args = self.arguments(stmt);
        // Other folds look at definitions, and must not see a loop's phis while they lack arguments.
        let is_foldable = match data.op {
            Op::Select | Op::Intrinsic(Intrinsic::Expect | Intrinsic::IsConstant) => {
                self.func.constant(args[0]).is_some()
            }
            Op::Unary(_) | Op::Binary(..) | Op::Compare(_) | Op::Convert(_) | Op::PointerAdd => {
                args.iter().all(|&arg| self.func.is_invariant(arg))
            }
            _ => false,
        };
        if is_foldable {
            let origin = self.origin(data.origin);
            let mut builder = Builder::at_end(self.cx, self.func, copy, origin);
            self.values[data.result()] = Some(builder.value(data.op, &args, self.callee.ty(data.result())));
        } else {
            self.append(copy, stmt, data.op, &args);
        }
    }

    fn copy_terminator(&mut self, copy: Block, stmt: Stmt) {
        let (callee, args) = (self.callee, self.arguments(stmt));
        let (op, edges) = (callee[stmt].op, callee.cfg.out_edges(callee[stmt].block));
        let test = args.first().and_then(|&arg| self.func.signed_constant(arg)).filter(|_| self.may_prune);
        let only_edge = match (op, test) {
            (Op::Return, _) => return self.returns.push((copy, args)),
            (Op::Goto, _) => edges[0],
            (Op::Branch | Op::Switch(_), Some(selector)) => callee.taken_edge(callee[stmt].block, selector),
            _ => {
                self.append(copy, stmt, op, &args);
                return edges.iter().for_each(|&edge| self.copy_edge(copy, edge, callee.cfg.probability(edge)));
            }
        };
        let target = callee.cfg.target(only_edge);
        if callee.cfg.in_edges(target).len() == 1 && callee[target].label.is_none() {
            self.arrivals[target] = Some(Arrival { block: copy, incoming: vec![self.edge_arguments(only_edge)] });
        } else {
            self.append(copy, stmt, Op::Goto, &[]);
            self.copy_edge(copy, only_edge, 1.0);
        }
    }

    fn copy_edge(&mut self, source: Block, edge: Edge, probability: f32) {
        let (args, target) = (self.edge_arguments(edge), self.callee.cfg.target(edge));
        let label = self.callee[target].label.map(|label| self.label(label));
        let arrival =
            self.arrivals[target].get_or_insert_with(|| Arrival { block: self.func.add_block(), incoming: Vec::new() });
        self.func[arrival.block].label = label;
        self.func.add_edge(source, arrival.block, probability, &args);
        arrival.incoming.push(args);
    }

    /// Appends a statement with the results and the origin of the callee's `original`.
    fn append(&mut self, block: Block, original: Stmt, op: Op, args: &[Value]) {
        let (callee, origin) = (self.callee, self.origin(self.callee[original].origin));
        let op = match op {
            Op::Call(call) => Op::Call(self.func.calls.push(CallData { is_tail: false, ..callee.calls[call].clone() })),
            Op::Switch(switch) => Op::Switch(self.func.switches.push(callee.switches[switch].clone())),
            Op::Asm(asm) => Op::Asm(self.func.asms.push(callee.asms[asm].clone())),
            Op::Pattern { name, effects } => self.func.pattern(&callee.patterns[name], effects),
            _ => op,
        };
        let types: SmallVec<[_; 2]> = callee[original].results().map(|result| callee.ty(result)).collect();
        let stmt = self.func.append(block, op, args, &types, origin);
        for (result, copy) in callee[original].results().zip(self.func[stmt].results()) {
            self.values[result] = Some(copy);
        }
    }

    fn arguments(&mut self, stmt: Stmt) -> Values {
        self.callee[stmt].args.iter().map(|&arg| self.value(arg)).collect()
    }

    fn edge_arguments(&mut self, edge: Edge) -> Values {
        self.callee.edge_args(edge).into_iter().map(|arg| self.value(arg)).collect()
    }

    fn value(&mut self, value: Value) -> Value {
        if let Some(copy) = self.values[value] {
            return copy;
        }
        let def = match self.callee.def(value) {
            Def::Slot { slot, offset } => {
                let slot =
                    *self.slots[slot].get_or_insert_with(|| self.func.slots.push(self.callee.slots[slot].clone()));
                Def::Slot { slot, offset }
            }
            Def::Label(label) => Def::Label(self.label(label)),
            def @ (Def::Constant(..) | Def::Symbol { .. } | Def::Undefined) => def,
            def @ (Def::Stmt(_) | Def::Param(_) | Def::Replaced(_)) => {
                unreachable!("{def:?} has no copy")
            }
        };
        *self.values[value].insert(self.func.invariant(def, self.callee.ty(value)))
    }

    fn label(&self, label: Label) -> Label {
        Label::from_u32(self.first_label + label.as_u32())
    }

    fn origin(&self, origin: Origin) -> Origin {
        let distance = origin.site.expand().map_or(0, |inner| inner.as_u32() + 1);
        Origin { location: origin.location, site: InlineSite::from_u32(self.site.as_u32() + distance).into() }
    }
}
