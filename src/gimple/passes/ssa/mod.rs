//! Turns slots into SSA values, with scalar replacement of aggregates.
//!
//! A slot qualifies if it is only ever accessed at constant offsets. Its block copies and fills become loads and
//! stores. Then it is cut into parts, each of which becomes a variable. An access that is not exactly one part, as in
//! type punning, is made up from the parts that it overlaps.
//!
//! Without optimization, C variables stay in memory, and only the gimplifier's temporaries are promoted.

mod copies;
mod survey;

use crate::gimple::bytes::int_of_bytes;
use crate::gimple::ssa_update::SsaUpdater;
use crate::gimple::{Builder, Def, Function, Op, Slot, Stmt, Type, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::cfg::Block;
use crate::support::origin::Origin;
use cranelift_entity::SecondaryMap;
use std::ops::Range;
use survey::{Part, Survey};

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    func.remove_unreachable_blocks();
    func.sweep();
    let mut survey = Survey::new(cx, func);
    if copies::lower(cx, func, &survey) {
        func.sweep();
        survey = Survey::new(cx, func);
    }
    let mut promotion = Promotion::default();
    for (slot, usage) in survey.slots.iter().filter(|(_, usage)| usage.is_used && usage.transfers.is_empty()) {
        if let Some(parts) = usage.parts(cx.folding()).filter(|_| cx.allows("ssa")) {
            cx.detail(format_args!("{slot} becomes {} value(s)", parts.len()));
            let first = promotion.variables.len();
            promotion.variables.extend(parts.into_iter().map(Variable::new));
            promotion.slots[slot] = Some(first..promotion.variables.len());
        }
    }
    if promotion.slots.is_empty() {
        return Todo::NONE;
    }
    for &block in func.cfg.reverse_postorder().iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            let b = &mut Builder::at_end(cx.folding(), func, block, func[stmt].origin);
            if !promotion.rewrite(b, stmt) {
                func[block].stmts.push(stmt);
            }
        }
    }
    promotion.connect(func);
    Todo::CLEANUP_CFG
}

struct Variable {
    part: Part,
    /// The newest value, and the block in which it holds.
    current: Option<(Block, Value)>,
    at_exits: Vec<(Block, Value)>,
    /// Deleted statements whose results stand for the value on entry to their blocks.
    at_entries: Vec<Stmt>,
}

impl Variable {
    fn new(part: Part) -> Self {
        Self { part, current: None, at_exits: Vec::new(), at_entries: Vec::new() }
    }

    fn read(&mut self, b: &mut Builder) -> Value {
        if let Some((_, value)) = self.current.filter(|current| current.0 == b.block) {
            return value;
        }
        let stand_in = b.func.new_stmt(b.block, Op::Nop, &[], &[self.part.ty], Origin::default());
        self.at_entries.push(stand_in);
        self.current.insert((b.block, b.func[stand_in].result())).1
    }

    fn write(&mut self, block: Block, value: Value) {
        self.current = Some((block, value));
        self.at_exits.push((block, value));
    }
}

#[derive(Default)]
struct Promotion {
    variables: Vec<Variable>,
    slots: SecondaryMap<Slot, Option<Range<usize>>>,
}

impl Promotion {
    /// Returns whether the statement accessed a promoted slot, and is gone.
    fn rewrite(&mut self, b: &mut Builder, stmt: Stmt) -> bool {
        let op = b.func[stmt].op;
        let Some(&address) = b.func[stmt].args.first() else { return false };
        let Def::Slot { slot, offset } = b.func.def(address) else { return false };
        let Some(range) = self.slots[slot].clone() else { return false };
        let variables = &mut self.variables[range];
        match op {
            Op::Load(_) => {
                let wanted = Part { offset: offset as u64, ty: b.func.ty(b.func[stmt].result()) };
                let value = load(b, variables, wanted);
                b.func.replace_value(b.func[stmt].result(), value);
            }
            Op::Store(_) => store(b, variables, offset as u64, b.func.resolve(b.func[stmt].args[1])),
            _ => variables.iter_mut().for_each(|it| it.write(b.block, b.undefined(it.part.ty))),
        }
        b.func.remove(stmt);
        true
    }

    fn connect(self, func: &mut Function) {
        let mut updater = None;
        for variable in self.variables.into_iter().filter(|variable| !variable.at_entries.is_empty()) {
            let updater = updater.get_or_insert_with(|| SsaUpdater::new(func));
            updater.define(variable.part.ty, variable.at_exits);
            for stand_in in variable.at_entries {
                let value = updater.value_at_entry(func, func[stand_in].block);
                func.replace_value(func[stand_in].result(), value);
            }
        }
    }
}

/// Either one variable holds all of `wanted`, or `wanted` holds all of each.
fn overlapping(variables: &mut [Variable], wanted: Part) -> &mut [Variable] {
    let first = variables.partition_point(|it| it.part.end() <= wanted.offset);
    let count = variables[first..].partition_point(|it| it.part.offset < wanted.end());
    &mut variables[first..first + count]
}

fn load(b: &mut Builder, variables: &mut [Variable], wanted: Part) -> Value {
    match overlapping(variables, wanted) {
        [whole] => {
            let value = whole.read(b);
            b.extract(value, wanted.offset - whole.part.offset, wanted.ty)
        }
        pieces => {
            let ty: Type = int_of_bytes(wanted.ty.bytes().into()).expect("the survey checked the type");
            let mut bits = b.constant(ty, 0);
            for piece in pieces {
                let value = piece.read(b);
                bits = b.insert(bits, piece.part.offset - wanted.offset, value);
            }
            b.bitcast(bits, wanted.ty)
        }
    }
}

fn store(b: &mut Builder, variables: &mut [Variable], offset: u64, value: Value) {
    let stored = Part { offset, ty: b.func.ty(value) };
    for variable in overlapping(variables, stored) {
        let part = variable.part;
        let new = if part.ty.bytes() <= stored.ty.bytes() {
            b.extract(value, part.offset - offset, part.ty)
        } else {
            let old = variable.read(b);
            b.insert(old, offset - part.offset, value)
        };
        variable.write(b.block, new);
    }
}
