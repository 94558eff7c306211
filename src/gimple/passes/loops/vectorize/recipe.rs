//! What one lane computes: the body of a loop as expressions without control flow.
//!
//! Equal expressions are one node, so idioms are found by comparing ids. A node has the mode of one lane, in which a
//! pointer is an integer and a condition is `BI`. Nothing here knows how many lanes there will be.

use crate::gimple::analysis::facts::Facts;
use crate::gimple::{NoWrap, Op, Stmt, Type, Value};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::mode::Mode;
use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::HashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(u32);
entity_impl!(Node, "node");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(u128),
    Invariant(Value),
    /// By its index in the body's list, as for `Load`.
    Induction(usize),
    Load(usize),
    /// What a reduction's phi has gathered so far.
    Carried(Stmt),
    /// An arithmetic operation, without promises.
    Plain(Op),
    /// Half the sum, which does not overflow.
    Average {
        signed: bool,
        rounds_up: bool,
    },
    /// The larger less the smaller, without sign.
    Distance {
        signed: bool,
    },
}

impl Kind {
    pub const SELECT: Self = Self::Plain(Op::Select);

    pub fn binary(op: BinaryOp) -> Self {
        Self::Plain(Op::Binary(op, NoWrap::empty()))
    }

    pub fn unary(op: UnaryOp) -> Self {
        Self::Plain(Op::Unary(op))
    }

    pub fn convert(conversion: Conversion) -> Self {
        Self::Plain(Op::Convert(conversion))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expression {
    pub kind: Kind,
    pub mode: Mode,
    pub args: SmallVec<[Node; 3]>,
    /// The lanes in which an operation that may trap is to be done. The others are undefined.
    pub guard: Option<Node>,
}

#[derive(Clone)]
pub struct NodeData {
    pub expression: Expression,
    /// Every lane of every iteration has the same value, which scalar code computes before the loop.
    pub is_uniform: bool,
    /// It depends on a reduction's phi.
    pub carries: bool,
    /// The bits of the widest data that it is computed from. Working in fewer would mean narrowing that first.
    pub source_bits: u32,
    facts: Option<Facts>,
}

#[derive(Clone, Default)]
pub struct Recipe {
    nodes: PrimaryMap<Node, NodeData>,
    known: HashMap<Expression, Node>,
}

impl std::ops::Index<Node> for Recipe {
    type Output = NodeData;

    fn index(&self, node: Node) -> &NodeData {
        &self.nodes[node]
    }
}

impl Recipe {
    pub fn mode(&self, node: Node) -> Mode {
        self[node].expression.mode
    }

    /// The arguments, if the node is of this kind.
    pub fn operands<const N: usize>(&self, kind: Kind, node: Node) -> Option<[Node; N]> {
        let expression = &self[node].expression;
        (expression.kind == kind).then(|| expression.args[..].try_into().ok())?
    }

    pub fn as_binary(&self, node: Node) -> Option<(BinaryOp, Node, Node)> {
        let Expression { kind: Kind::Plain(Op::Binary(op, _)), args, .. } = &self[node].expression else { return None };
        Some((*op, args[0], args[1]))
    }

    pub fn as_comparison(&self, node: Node) -> Option<(Comparison, Node, Node)> {
        let Expression { kind: Kind::Plain(Op::Compare(test)), args, .. } = &self[node].expression else { return None };
        Some((*test, args[0], args[1]))
    }

    /// What the node extends, and whether with sign.
    pub fn as_extension(&self, node: Node) -> Option<(Node, bool)> {
        let extended = |conversion, signed| self.operands(Kind::convert(conversion), node).map(|[it]| (it, signed));
        extended(Conversion::SignExtend, true).or_else(|| extended(Conversion::ZeroExtend, false))
    }

    /// A constant, read with sign.
    pub fn number(&self, node: Node) -> Option<i128> {
        let Kind::Constant(bits) = self[node].expression.kind else { return None };
        Some(self.mode(node).signed(bits))
    }

    /// The least and the greatest number that an integer can be.
    pub fn range(&self, node: Node, signed: bool) -> (i128, i128) {
        match self[node].facts {
            Some(facts) if signed => (facts.smin.into(), facts.smax.into()),
            Some(facts) => (facts.umin.into(), facts.umax.into()),
            None => (i128::MIN, i128::MAX),
        }
    }

    pub fn is_nonnegative(&self, node: Node) -> bool {
        self.range(node, true).0 >= 0
    }

    /// Whether the node is the extension of its low part in `mode`.
    pub fn fits(&self, node: Node, mode: Mode, signed: bool) -> bool {
        let ((low, high), (lowest, highest)) = (self.range(node, signed), mode.limits(signed));
        lowest <= low && high <= highest
    }

    fn add(&mut self, data: NodeData) -> Node {
        *self.known.entry(data.expression.clone()).or_insert_with(|| self.nodes.push(data))
    }

    pub fn leaf(&mut self, kind: Kind, mode: Mode, is_uniform: bool, facts: Option<Facts>) -> Node {
        let is_data = !is_uniform && !matches!(kind, Kind::Induction(_));
        self.add(NodeData {
            expression: Expression { kind, mode, args: SmallVec::new(), guard: None },
            is_uniform,
            carries: matches!(kind, Kind::Carried(_)),
            source_bits: if is_data { mode.bits() } else { 0 },
            facts: facts.or_else(|| Facts::any(Type::of(mode))),
        })
    }

    pub fn constant(&mut self, mode: Mode, number: i128) -> Node {
        let bits = number as u128 & mode.mask();
        let facts = Facts::any(Type::of(mode)).map(|any| any.with_value(bits as u64));
        self.leaf(Kind::Constant(bits), mode, true, facts)
    }

    /// The node for an operation as it stands, but for the order of operands that commute.
    pub fn apply(&mut self, mut kind: Kind, mode: Mode, args: &[Node], guard: Option<Node>) -> Node {
        let mut args = SmallVec::<[Node; 3]>::from_slice(args);
        let rank = |node: Node| (self[node].is_uniform, self.number(node).is_some(), node);
        if let Kind::Plain(op) = kind
            && let Some(swapped) = op.swapped().filter(|_| rank(args[0]) > rank(args[1]))
        {
            kind = Kind::Plain(swapped);
            args.swap(0, 1);
        }
        let inputs = || args.iter().chain(&guard).map(|&arg| &self[arg]);
        let is_uniform = matches!(kind, Kind::Plain(_)) && guard.is_none() && inputs().all(|it| it.is_uniform);
        let carries = inputs().any(|it| it.carries);
        let source_bits = match inputs().any(|it| it.expression.mode.is_float()) {
            true => mode.bits(),
            false => inputs().filter(|it| it.expression.mode != Mode::BI).map(|it| it.source_bits).max().unwrap_or(0),
        };
        let facts = Facts::any(Type::of(mode)).map(|any| self.derive(kind, &args, any).unwrap_or(any));
        self.add(NodeData {
            expression: Expression { kind, mode, args, guard },
            is_uniform,
            carries,
            source_bits,
            facts,
        })
    }

    fn derive(&self, kind: Kind, args: &[Node], any: Facts) -> Option<Facts> {
        let of = |index: usize| self[args[index]].facts;
        Some(match kind {
            Kind::Plain(Op::Unary(op)) => of(0)?.unary(op),
            Kind::Plain(Op::Binary(op, promises)) => of(0)?.binary(op, promises, of(1)?),
            Kind::Plain(Op::Convert(conversion)) => of(0)?.convert(conversion, any),
            Kind::Plain(Op::Select) => of(1)?.join(of(2)?),
            Kind::Distance { signed } => {
                let (a, b) = (self.range(args[0], signed), self.range(args[1], signed));
                any.assume(Comparison::Leu, any.with_value((a.1 - b.0).max(b.1 - a.0) as u64))?
            }
            _ => return None,
        })
    }

    pub fn unary(&mut self, op: UnaryOp, node: Node) -> Node {
        let mode = self.mode(node);
        match op {
            UnaryOp::Not if let Some([inner]) = self.operands(Kind::unary(op), node) => inner,
            UnaryOp::Not if let Some((test, a, b)) = self.as_comparison(node).filter(|it| self.mode(it.1).is_int()) => {
                self.compare(test.inverted(self.mode(a)), a, b)
            }
            UnaryOp::Neg if let Some((a, b)) = self.difference(node) => self.binary(BinaryOp::Sub, b, a),
            UnaryOp::Abs if let Some((a, b)) = self.exact_difference(node) => self.distance(true, a, b),
            _ => self.apply(Kind::unary(op), mode, &[node], None),
        }
    }

    /// Where either reading will do, a minimum or maximum is the signed one.
    pub fn binary(&mut self, op: BinaryOp, a: Node, b: Node) -> Node {
        let op = match op {
            BinaryOp::UMin if self.is_nonnegative(a) && self.is_nonnegative(b) => BinaryOp::Min,
            BinaryOp::UMax if self.is_nonnegative(a) && self.is_nonnegative(b) => BinaryOp::Max,
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if self.number(b) == Some(0) => return a,
            _ => op,
        };
        self.apply(Kind::binary(op), self.mode(a), &[a, b], None)
    }

    pub fn binary_constant(&mut self, op: BinaryOp, a: Node, number: i128) -> Node {
        let b = self.constant(self.mode(a), number);
        self.binary(op, a, b)
    }

    pub fn distance(&mut self, signed: bool, a: Node, b: Node) -> Node {
        self.apply(Kind::Distance { signed }, self.mode(a), &[a.min(b), a.max(b)], None)
    }

    /// Compares two integers.
    pub fn compare(&mut self, test: Comparison, a: Node, b: Node) -> Node {
        let test = if self.is_nonnegative(a) && self.is_nonnegative(b) { test.with_sign(false) } else { test };
        let against_zero = match (test, self.number(b)) {
            (_, Some(0)) if !test.is_unsigned() => Some(test),
            (Comparison::Gt, Some(-1)) => Some(Comparison::Ge),
            (Comparison::Lt, Some(1)) => Some(Comparison::Le),
            _ => None,
        };
        let (test, (a, b)) = against_zero.zip(self.exact_difference(a)).unwrap_or((test, (a, b)));
        self.apply(Kind::Plain(Op::Compare(test)), Mode::BI, &[a, b], None)
    }

    fn difference(&self, node: Node) -> Option<(Node, Node)> {
        self.operands(Kind::binary(BinaryOp::Sub), node).filter(|_| self.mode(node).is_int()).map(|[a, b]| (a, b))
    }

    /// The operands of a subtraction that cannot overflow.
    fn exact_difference(&self, node: Node) -> Option<(Node, Node)> {
        let (a, b) = self.difference(node)?;
        self[a].facts?.promises(BinaryOp::Sub, self[b].facts?).contains(NoWrap::SIGNED).then_some((a, b))
    }

    /// Truncates or extends an integer. What cannot be negative is extended without sign.
    pub fn resize(&mut self, node: Node, to: Mode, signed: bool) -> Node {
        let from = self.mode(node);
        let signed = signed && !self.is_nonnegative(node);
        if from == to {
            return node;
        } else if let Some(number) = self.number(node) {
            return self.constant(to, if signed { number } else { (number as u128 & from.mask()) as i128 });
        } else if from == Mode::BI {
            let (one, zero) = (self.constant(to, if signed { -1 } else { 1 }), self.constant(to, 0));
            return self.select(node, one, zero);
        }
        let narrows = to.bits() < from.bits();
        match (self.as_extension(node), self.operands(Kind::convert(Conversion::Truncate), node)) {
            (Some((inner, was_signed)), _) if narrows || signed || !was_signed => self.resize(inner, to, was_signed),
            (_, Some([inner])) if narrows => self.resize(inner, to, false),
            _ if narrows => self.apply(Kind::convert(Conversion::Truncate), to, &[node], None),
            _ if signed => self.apply(Kind::convert(Conversion::SignExtend), to, &[node], None),
            _ => self.apply(Kind::convert(Conversion::ZeroExtend), to, &[node], None),
        }
    }

    pub fn select(&mut self, condition: Node, if_true: Node, if_false: Node) -> Node {
        let mode = self.mode(if_true);
        if if_true == if_false {
            if_true
        } else if let Some([opposite]) = self.operands(Kind::unary(UnaryOp::Not), condition) {
            self.select(opposite, if_false, if_true)
        } else if mode == Mode::BI {
            self.select_conditions(condition, if_true, if_false)
        } else if let Some(idiom) = self.recognize_choice(condition, if_true, if_false) {
            idiom
        } else {
            self.apply(Kind::SELECT, mode, &[condition, if_true, if_false], None)
        }
    }

    fn select_conditions(&mut self, condition: Node, if_true: Node, if_false: Node) -> Node {
        let opposite = self.unary(UnaryOp::Not, condition);
        match [if_true, if_false].map(|node| self.number(node).map(|number| number != 0)) {
            [Some(holds), Some(_)] => [opposite, condition][usize::from(holds)],
            [Some(true), None] => self.binary(BinaryOp::Or, condition, if_false),
            [Some(false), None] => self.binary(BinaryOp::And, opposite, if_false),
            [None, Some(true)] => self.binary(BinaryOp::Or, opposite, if_true),
            [None, Some(false)] => self.binary(BinaryOp::And, condition, if_true),
            [None, None] => {
                let first = self.binary(BinaryOp::And, condition, if_true);
                let second = self.binary(BinaryOp::And, opposite, if_false);
                self.binary(BinaryOp::Or, first, second)
            }
        }
    }
}
