//! Reads a loop into a recipe: its accesses in order, its reductions, and what it leaves behind.
//!
//! Branches become conditions. A phi within the body is the tree of the branches that lead to it, and an access, or an
//! operation that may trap, is masked by the same tree for its block. Nodes are made only on demand, so the arithmetic
//! of addresses and counters never becomes any.

use super::super::evolution::{Evolution, Evolutions, View};
use super::super::shape::Shape;
use super::super::trips::Trips;
use super::recipe::{Kind, Node, Recipe};
use super::reductions::Reduction;
use crate::diagnostics::{Message, msg};
use crate::gimple::analysis::facts;
use crate::gimple::{Access, Function, Op, Stmt, Value};
use crate::options::Flags;
use crate::pipeline::PassContext;
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::cfg::{Block, Edge};
use crate::support::memory::AddressSpace;
use crate::support::mode::Mode;
use hashbrown::HashMap;

const MOST_BLOCKS: usize = 32;
const MOST_STATEMENTS: usize = 300;
const MOST_ACCESSES: usize = 48;

/// The error says why the loop stays as it is.
pub type Outcome<T> = Result<T, Message>;

#[derive(Clone, PartialEq)]
pub enum Address {
    Linear(Evolution),
    /// An invariant pointer, and an offset in bytes that the loop computes.
    Indexed(Value, Node),
}

#[derive(Clone)]
pub struct Reference {
    /// One statement, or several stores of which an iteration does at most one.
    pub stmts: Vec<Stmt>,
    pub access: Access,
    pub mode: Mode,
    pub address: Address,
    pub mask: Option<Node>,
    /// What a store writes.
    pub stored: Option<Node>,
}

impl Reference {
    pub fn evolution(&self) -> Option<&Evolution> {
        if let Address::Linear(evolution) = &self.address { Some(evolution) } else { None }
    }

    pub fn constant_step(&self) -> Option<i128> {
        self.evolution()?.step.as_constant()
    }

    pub fn size(&self) -> i128 {
        self.mode.bytes().into()
    }

    /// Whether it is a load that can be done once, before the loop.
    pub fn is_uniform(&self) -> bool {
        self.constant_step() == Some(0) && self.mask.is_none()
    }
}

/// Where a value comes from that is used after the loop, or that the scalar loop resumes with.
#[derive(Clone)]
pub enum Final {
    Linear(Evolution),
    /// By its index.
    Reduction(usize),
    LastLane(Node),
}

#[derive(Clone)]
pub struct Body {
    pub recipe: Recipe,
    pub trips: Trips,
    pub references: Vec<Reference>,
    pub inductions: Vec<Evolution>,
    pub reductions: Vec<Reduction>,
    /// For each phi of the header, and for each of the exit's target.
    pub resumed: Vec<Final>,
    pub results: Vec<Final>,
}

pub(super) struct Reader<'a> {
    pub func: &'a Function,
    pub shape: &'a Shape,
    pub flags: &'a Flags,
    pub recipe: Recipe,
    evolutions: Evolutions<'a>,
    references: Vec<Reference>,
    inductions: Vec<Evolution>,
    nodes: HashMap<Value, Node>,
}

impl Body {
    pub fn read(cx: &PassContext, func: &Function, shape: &Shape) -> Outcome<Self> {
        check_form(func, shape)?;
        let (mut evolutions, pointer) = (Evolutions::new(func, shape), cx.target.layout().pointer);
        let trips = Trips::of(&mut evolutions, shape.exits[0], true).filter(|trips| trips.fits(pointer.bits()));
        let trips = trips.ok_or_else(|| msg!("the number of iterations cannot be computed beforehand"))?;
        let (recipe, references, inductions, nodes) = Default::default();
        let mut reader =
            Reader { func, shape, flags: &cx.options.flags, recipe, evolutions, references, inductions, nodes };
        reader.read_accesses()?;
        // Memory runs out before the count of such a loop can wrap round to zero.
        let is_bounded = |it: &Reference| it.mask.is_none() && it.constant_step().is_some_and(|step| step != 0);
        let is_small = trips.constant().map_or(trips.mode < pointer, |count| count < pointer.mask());
        if !is_small && !reader.references.iter().any(is_bounded) {
            return Err(msg!("the number of iterations may be too large to count"));
        }
        let (mut reductions, mut resumed) = (Vec::new(), Vec::new());
        for phi in func.live_phis(shape.header) {
            resumed.push(match reader.evolutions.of(func[phi].result(), View::Bits) {
                Some(evolution) => Final::Linear(evolution),
                None => {
                    reductions.push(reader.reduction(phi)?);
                    Final::Reduction(reductions.len() - 1)
                }
            });
        }
        let results = func.live_phis(func.cfg.target(shape.exits[0]));
        let results = results.map(|phi| reader.result(func[phi].args[0], &reductions)).collect::<Outcome<_>>()?;
        let Reader { recipe, references, inductions, .. } = reader;
        let mut body = Self { recipe, trips, references, inductions, reductions, resumed, results };
        let roots: Vec<_> = body.roots().map(|root| *root).collect();
        if roots.iter().any(|&root| body.recipe[root].carries) {
            return Err(msg!("it uses the partial results of a reduction"));
        }
        Ok(body)
    }

    /// The nodes whose values leave the recipe.
    pub fn roots(&mut self) -> impl Iterator<Item = &mut Node> {
        let accesses = self.references.iter_mut().flat_map(|it| {
            let offset = if let Address::Indexed(_, offset) = &mut it.address { Some(offset) } else { None };
            [it.mask.as_mut(), it.stored.as_mut(), offset].into_iter().flatten()
        });
        let terms = self.reductions.iter_mut().flat_map(|it| &mut it.terms);
        let lanes =
            self.results.iter_mut().filter_map(|it| if let Final::LastLane(node) = it { Some(node) } else { None });
        accesses.chain(terms.flat_map(|term| term.operands.iter_mut().chain(&mut term.mask))).chain(lanes)
    }
}

fn check_form(func: &Function, shape: &Shape) -> Outcome<()> {
    let (&[exit], Some(back)) = (&shape.exits[..], shape.back) else {
        return Err(msg!("it has more than one exit or more than one way round"));
    };
    let (test, latch) = (func.cfg.source(exit), func.cfg.source(back));
    if test != latch && !(func.cfg.predecessors(latch).eq([test]) && func.stmts_in(latch).count() == 1) {
        return Err(msg!("its exit is not at its end"));
    }
    if shape.blocks().len() > MOST_BLOCKS || shape.stmts(func).count() > MOST_STATEMENTS {
        return Err(msg!("it is too large"));
    }
    for (index, &block) in shape.blocks().iter().enumerate() {
        if func[block].label.is_some() || func.cfg.successors(block).any(|it| shape.blocks()[1..=index].contains(&it)) {
            return Err(msg!("its control flow is too complicated"));
        }
    }
    shape.stmts(func).try_for_each(|stmt| match func[stmt].op {
        Op::Load(access) | Op::Store(access) if access.is_volatile => Err(msg!("it has a volatile access")),
        Op::Load(access) | Op::Store(access) if access.space == AddressSpace::GENERIC => Ok(()),
        Op::Call(_) => Err(msg!("it has a call")),
        Op::Phi | Op::Goto | Op::Branch => Ok(()),
        op if op.is_arithmetic() && !matches!(op, Op::Checked { .. }) => Ok(()),
        _ => Err(msg!("it has a statement with no vector form")),
    })
}

impl Reader<'_> {
    fn read_accesses(&mut self) -> Outcome<()> {
        let (func, shape) = (self.func, self.shape);
        for stmt in shape.stmts(func) {
            let (Op::Load(access) | Op::Store(access)) = func[stmt].op else { continue };
            let is_store = func[stmt].args.len() == 2;
            let mode = self.lane_mode(if is_store { func[stmt].args[1] } else { func[stmt].result() })?;
            let address = self.address(func[stmt].args[0])?;
            let mut stmts = vec![stmt];
            let is_twin = |last: &mut Reference| {
                let is_exclusive = |&it: &Stmt| !reaches(func, shape, func[it].block, func[stmt].block);
                let is_alike = last.stored.is_some() && last.mode == mode && last.address == address;
                is_store && is_alike && last.access == access && last.stmts.iter().all(is_exclusive)
            };
            stmts.extend(self.references.pop_if(is_twin).into_iter().flat_map(|twin| twin.stmts));
            let blocks: Vec<_> = stmts.iter().map(|&stmt| func[stmt].block).collect();
            let stored = is_store.then(|| self.stored(&stmts)).transpose()?;
            let mut reference = Reference { stmts, access, mode, address, mask: self.mask(&blocks)?, stored };
            if !is_store && reference.mask.is_some() && self.is_always_accessed(&reference) {
                reference.mask = None;
            }
            if is_store && (reference.evolution().is_none() || reference.constant_step() == Some(0)) {
                return Err(msg!("the address of a store does not advance by a fixed step"));
            } else if u64::from(mode.bytes()) > access.align.bytes() {
                return Err(msg!("it has a misaligned access"));
            } else if self.references.len() == MOST_ACCESSES {
                return Err(msg!("it is too large"));
            } else if !is_store {
                let load = self.recipe.leaf(Kind::Load(self.references.len()), mode, reference.is_uniform(), None);
                self.nodes.insert(func[stmt].result(), load);
            }
            self.references.push(reference);
        }
        Ok(())
    }

    /// Whether every iteration touches the same bytes anyway, so that reading them cannot fault.
    fn is_always_accessed(&mut self, load: &Reference) -> bool {
        let (func, shape) = (self.func, self.shape);
        shape.stmts(func).filter(|&stmt| shape.runs_every_iteration(func, func[stmt].block)).any(|stmt| {
            let moved = match func[stmt].op {
                Op::Load(_) => func[stmt].result(),
                Op::Store(_) => func[stmt].args[1],
                _ => return false,
            };
            let address = self.evolutions.of(func[stmt].args[0], View::Bits);
            func.ty(moved).mode == load.mode && address.is_some() && address.as_ref() == load.evolution()
        })
    }

    fn stored(&mut self, stores: &[Stmt]) -> Outcome<Node> {
        let func = self.func;
        if let &[only] = stores {
            return self.node(func[only].args[1]);
        }
        let value =
            |edge| stores.iter().find(|&&it| func[it].block == func.cfg.target(edge)).map(|&it| func[it].args[1]);
        self.decide(None, |this, edge| value(edge).map(|value| this.node(value)).transpose())
    }

    fn address(&mut self, pointer: Value) -> Outcome<Address> {
        if let Some(evolution) = self.evolutions.of(pointer, View::Bits) {
            return Ok(Address::Linear(evolution));
        }
        let (func, mut base, mut total) = (self.func, pointer, None);
        while let Some(sum) = func.defining_stmt(base).filter(|_| !self.shape.is_invariant(func, base)) {
            if func[sum].op != Op::PointerAdd {
                return Err(msg!("an address is neither linear nor an offset from a fixed pointer"));
            }
            let offset = self.node(func[sum].args[1])?;
            total = Some(total.map_or(offset, |total| self.recipe.binary(BinaryOp::Add, total, offset)));
            base = func[sum].args[0];
        }
        total.map(|offset| Address::Indexed(base, offset)).ok_or_else(|| msg!("it has a statement with no vector form"))
    }

    fn result(&mut self, value: Value, reductions: &[Reduction]) -> Outcome<Final> {
        let is_gathered = |it: &Reduction| self.shape.next(self.func, it.phi) == Some(value);
        Ok(match (reductions.iter().position(is_gathered), self.evolutions.of(value, View::Bits)) {
            (Some(index), _) => Final::Reduction(index),
            (None, Some(evolution)) => Final::Linear(evolution),
            (None, None) => Final::LastLane(self.node(value)?),
        })
    }

    /// The lanes that come to any of the blocks, unless all do.
    fn mask(&mut self, blocks: &[Block]) -> Outcome<Option<Node>> {
        let func = self.func;
        if blocks.iter().any(|&block| self.shape.runs_every_iteration(func, block)) {
            return Ok(None);
        }
        let (yes, no) = (self.recipe.constant(Mode::BI, 1), self.recipe.constant(Mode::BI, 0));
        let mask = self.decide(Some(no), |_, edge| Ok(blocks.contains(&func.cfg.target(edge)).then_some(yes)))?;
        Ok(Some(mask).filter(|&mask| mask != yes))
    }

    /// What `settle` gives for the first edge that an iteration takes, of those for which it gives anything.
    /// An iteration that takes none has `otherwise`, or does not matter.
    fn decide(
        &mut self,
        otherwise: Option<Node>,
        mut settle: impl FnMut(&mut Self, Edge) -> Outcome<Option<Node>>,
    ) -> Outcome<Node> {
        let (func, blocks) = (self.func, self.shape.blocks());
        let mut outcomes = vec![otherwise; blocks.len()];
        for (index, &block) in blocks.iter().enumerate().rev() {
            let mut ways = Vec::new();
            for &edge in func.cfg.out_edges(block) {
                let onward = blocks.iter().position(|&it| it == func.cfg.target(edge)).filter(|&at| at > index);
                ways.push(settle(self, edge)?.or(onward.map_or(otherwise, |at| outcomes[at])));
            }
            outcomes[index] = match ways[..] {
                [Some(if_true), Some(if_false)] if if_true != if_false => {
                    let condition = self.node(func[func.terminator(block)].args[0])?;
                    Some(self.recipe.select(condition, if_true, if_false))
                }
                _ => ways.into_iter().flatten().next(),
            };
        }
        outcomes[0].ok_or_else(|| msg!("its control flow is too complicated"))
    }

    fn lane_mode(&self, value: Value) -> Outcome<Mode> {
        let ty = self.func.ty(value);
        let is_lane = !ty.mode.is_vector() && ty.bits() <= 64;
        is_lane.then_some(ty.mode).ok_or_else(|| msg!("no vector has lanes of type {0}", ty))
    }

    pub fn node(&mut self, value: Value) -> Outcome<Node> {
        if let Some(&known) = self.nodes.get(&value) {
            return Ok(known);
        }
        let (func, mode) = (self.func, self.lane_mode(value)?);
        let node = match func.defining_stmt(value).filter(|_| !self.shape.is_invariant(func, value)) {
            None if let Some(bits) = func.constant(value) => self.recipe.constant(mode, bits as i128),
            None => self.recipe.leaf(Kind::Invariant(value), mode, true, facts::of(func, value)),
            Some(_) if let Some(evolution) = self.evolutions.varying(value) => {
                self.inductions.push(evolution);
                self.recipe.leaf(Kind::Induction(self.inductions.len() - 1), mode, false, facts::of(func, value))
            }
            Some(phi) if func[phi].op == Op::Phi && func[phi].block == self.shape.header => {
                self.recipe.leaf(Kind::Carried(phi), mode, false, None)
            }
            Some(phi) if func[phi].op == Op::Phi => self.decide(None, |this, edge| {
                let arrives = func.cfg.target(edge) == func[phi].block;
                arrives.then(|| this.node(func.value_along(edge, value))).transpose()
            })?,
            Some(stmt) => self.operation(stmt, mode)?,
        };
        self.nodes.insert(value, node);
        Ok(node)
    }

    fn operation(&mut self, stmt: Stmt, mode: Mode) -> Outcome<Node> {
        let data = &self.func[stmt];
        let args = data.args.iter().map(|&arg| self.node(arg)).collect::<Outcome<Vec<_>>>()?;
        let from = self.recipe.mode(args[0]);
        let may_trap = match data.op {
            Op::Select | Op::Unary(UnaryOp::Neg | UnaryOp::Abs) | Op::Convert(Conversion::Bitcast) => false,
            _ if from.is_float() || mode.is_float() => self.flags.trapping_math,
            Op::Binary(op, _) => op.is_division() && self.recipe.number(args[1]).is_none_or(|divisor| divisor <= 0),
            _ => false,
        };
        let guard = if may_trap { self.mask(&[data.block])? } else { None };
        let recipe = &mut self.recipe;
        Ok(match data.op {
            Op::Binary(op, _) if guard.is_some() => recipe.apply(Kind::binary(op), mode, &args, guard),
            Op::Binary(op, _) => recipe.binary(op, args[0], args[1]),
            Op::Unary(op) if guard.is_none() => recipe.unary(op, args[0]),
            Op::PointerAdd => recipe.binary(BinaryOp::Add, args[0], args[1]),
            Op::Compare(_) if from == Mode::BI => return Err(msg!("it has a statement with no vector form")),
            Op::Compare(test) if from.is_int() => recipe.compare(test, args[0], args[1]),
            Op::Select => recipe.select(args[0], args[1], args[2]),
            Op::Convert(Conversion::Truncate) if mode == Mode::BI => {
                let (bit, zero) = (recipe.binary_constant(BinaryOp::And, args[0], 1), recipe.constant(from, 0));
                recipe.compare(Comparison::Ne, bit, zero)
            }
            Op::Convert(conversion) if from.is_int() && mode.is_int() => {
                recipe.resize(args[0], mode, conversion == Conversion::SignExtend)
            }
            op => recipe.apply(Kind::Plain(op), mode, &args, guard),
        })
    }
}

/// Whether one iteration can come to `from` and then to `to`.
fn reaches(func: &Function, shape: &Shape, from: Block, to: Block) -> bool {
    let mut reached = vec![from];
    for &block in shape.blocks().iter().take_while(|&&block| block != to) {
        if reached.contains(&block) {
            reached.extend(func.cfg.successors(block));
        }
    }
    reached.contains(&to)
}
