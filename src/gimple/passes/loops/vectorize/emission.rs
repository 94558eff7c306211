//! Writes the vector loop into blocks that nothing leads to yet.
//!
//! This is also how the vectorizer finds out whether the target can do a loop: it stops at the first pattern that is
//! missing. What was written is then weighed, and either linked in or thrown away.

use super::super::affine::Affine;
use super::super::evolution::Evolution;
use super::body::{Body, Outcome};
use super::dependences::Dependences;
use super::recipe::Node;
use super::vectors::Vectors;
use crate::diagnostics::msg;
use crate::gimple::{Builder, Def, Effects, FoldContext, Function, Op, Stmt, Type, Value};
use crate::support::arith::BinaryOp;
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use cranelift_entity::SecondaryMap;

/// In the order in which they run. Only `body` is repeated.
#[derive(Clone, Copy)]
pub struct Blocks {
    pub check: Block,
    pub setup: Block,
    pub body: Block,
    pub finish: Block,
}

/// A phi of the vector loop.
pub struct Carried {
    pub initial: Value,
    pub current: Value,
    pub next: Value,
}

/// A scalar that advances with the iterations.
struct Cursor {
    evolution: Evolution,
    carried: usize,
}

pub struct Emission<'a> {
    pub folding: FoldContext<'a>,
    pub func: &'a mut Function,
    pub vectors: Vectors<'a>,
    pub body: Body,
    pub dependences: &'a Dependences,
    pub blocks: Blocks,
    pub origin: Origin,
    /// One vector holds all the iterations, so there is no loop.
    pub is_single_pass: bool,
    /// How many lanes the current iteration has.
    pub length: Value,
    pub carried: Vec<Carried>,
    /// How many accesses and sums take time for each lane.
    pub serial_operations: u32,
    pub uses: SecondaryMap<Node, u32>,
    pub values: SecondaryMap<Node, Option<Value>>,
    pub scalars: SecondaryMap<Node, Option<Value>>,
    /// For each load that has been done, its value.
    pub loaded: Vec<Option<Value>>,
    cursors: Vec<Cursor>,
}

impl Body {
    /// How often each node is an argument or a root. Those that are neither count as zero.
    pub fn count_uses(&mut self) -> SecondaryMap<Node, u32> {
        let (mut uses, mut pending) = (SecondaryMap::new(), self.roots().map(|root| *root).collect::<Vec<_>>());
        while let Some(node) = pending.pop() {
            uses[node] += 1;
            if uses[node] == 1 {
                let expression = &self.recipe[node].expression;
                pending.extend(expression.args.iter().chain(&expression.guard));
            }
        }
        uses
    }
}

impl<'a> Emission<'a> {
    pub fn new(
        folding: FoldContext<'a>,
        func: &'a mut Function,
        vectors: Vectors<'a>,
        mut body: Body,
        dependences: &'a Dependences,
        blocks: Blocks,
        origin: Origin,
    ) -> Self {
        let lanes = vectors.least_lanes();
        let most = dependences.most_lanes.map_or(lanes, |most| most.min(lanes));
        Self {
            is_single_pass: vectors.is_scalable() && body.trips.constant().is_some_and(|trips| trips < most.into()),
            length: func.new_constant(Type::of(folding.layout.pointer), lanes.into()),
            uses: body.count_uses(),
            loaded: vec![None; body.references.len()],
            folding,
            func,
            vectors,
            body,
            dependences,
            blocks,
            origin,
            carried: Vec::new(),
            serial_operations: 0,
            values: SecondaryMap::new(),
            scalars: SecondaryMap::new(),
            cursors: Vec::new(),
        }
    }

    pub fn at(&mut self, block: Block) -> Builder<'_> {
        Builder::at_end(self.folding, self.func, block, self.origin)
    }

    /// The type of counts and lengths.
    pub fn count_type(&self) -> Type {
        Type::of(self.folding.layout.pointer)
    }

    pub fn undefined(&mut self, mode: Mode) -> Value {
        self.func.invariant(Def::Undefined, Type::of(mode))
    }

    /// An operand that stands for all lanes if there is no mask.
    pub fn mask_operand(&mut self, mask: Option<Node>) -> Outcome<Value> {
        match mask {
            Some(_) if !self.vectors.is_scalable() => Err(msg!("the target has no masks for its conditional part")),
            Some(mask) => self.vector(mask),
            None => Ok(self.undefined(self.vectors.mask)),
        }
    }

    /// The name of a pattern that the loop cannot do without.
    pub fn require(&self, prefix: &str, lanes: &[Mode], suffix: &str) -> Outcome<String> {
        let lacking =
            || msg!("the target has no '{0}' for {1}", prefix.trim_end_matches('_'), self.vectors.of(lanes[0]));
        self.vectors.find(prefix, lanes, suffix).ok_or_else(lacking)
    }

    pub fn statement(&mut self, block: Block, name: &str, effects: Effects, args: &[Value], results: &[Type]) -> Stmt {
        let op = self.func.pattern(name, effects);
        self.func.append(block, op, args, results, self.origin)
    }

    /// The result of a pattern that only computes.
    pub fn pattern(&mut self, block: Block, name: &str, args: &[Value], result: Mode) -> Value {
        let stmt = self.statement(block, name, Effects::None, args, &[Type::of(result)]);
        self.func[stmt].result()
    }

    /// Adds a value that goes round the loop, and gives its index. It stays the same until its `next` is set.
    pub fn carry(&mut self, initial: Value) -> usize {
        let mut current = initial;
        if !self.is_single_pass {
            let ty = self.func.ty(initial);
            let phi = self.func.append(self.blocks.body, Op::Phi, &[], &[ty], self.origin);
            current = self.func[phi].result();
        }
        self.carried.push(Carried { initial, current, next: current });
        self.carried.len() - 1
    }

    /// What a linear value is in the first lane.
    pub fn cursor(&mut self, evolution: &Evolution, ty: Type) -> Value {
        let is_alike = |it: &Cursor| {
            let has_type = self.func.ty(self.carried[it.carried].current) == ty;
            has_type && it.evolution.step == evolution.step && it.evolution.base.terms == evolution.base.terms
        };
        let index = self.cursors.iter().position(is_alike).unwrap_or_else(|| {
            let initial = evolution.base.build(&mut self.at(self.blocks.setup), ty);
            let carried = self.carry(initial);
            self.cursors.push(Cursor { evolution: evolution.clone(), carried });
            self.cursors.len() - 1
        });
        let Cursor { evolution: first, carried } = &self.cursors[index];
        let (current, offset) = (self.carried[*carried].current, evolution.base.constant - first.base.constant);
        let offset = self.func.new_constant(Type::of(ty.mode), offset as u128);
        advance(&mut self.at(self.blocks.body), current, offset)
    }

    /// A step, computed before the loop.
    pub fn stride(&mut self, step: &Affine, mode: Mode) -> Value {
        step.build(&mut self.at(self.blocks.setup), Type::of(mode))
    }

    pub fn step_cursors(&mut self) {
        for Cursor { evolution, carried } in std::mem::take(&mut self.cursors) {
            let (current, length) = (self.carried[carried].current, self.length);
            let mode = self.func.ty(current).mode;
            let step = self.stride(&evolution.step, mode);
            self.carried[carried].next = after(&mut self.at(self.blocks.body), current, step, length);
        }
    }
}

/// Adds to an integer or a pointer.
fn advance(b: &mut Builder, value: Value, amount: Value) -> Value {
    if b.func.ty(value).is_pointer { b.pointer_add(value, amount) } else { b.binary(BinaryOp::Add, value, amount) }
}

/// `start + step * count`
pub fn after(b: &mut Builder, start: Value, step: Value, count: Value) -> Value {
    let count = b.resize(count, b.func.ty(step), false);
    let amount = b.binary(BinaryOp::Mul, count, step);
    advance(b, start, amount)
}
