//! Gives each node of a recipe its vector, or its scalar if all lanes agree.

use super::body::Outcome;
use super::emission::Emission;
use super::recipe::{Expression, Kind, Node};
use crate::diagnostics::{Message, msg};
use crate::gimple::{NoWrap, Op, Type, Value};
use crate::support::arith::BinaryOp::{self, *};
use crate::support::arith::{Comparison, Conversion};
use crate::support::cfg::Block;
use crate::support::mode::Mode;
use crate::target::queries::lanewise_shift;

impl Emission<'_> {
    /// A uniform node, computed before the loop.
    pub fn scalar(&mut self, node: Node) -> Value {
        if let Some(known) = self.scalars[node] {
            return known;
        }
        let Expression { kind, mode, args, .. } = self.body.recipe[node].expression.clone();
        let (args, ty): (Vec<_>, _) = (args.into_iter().map(|arg| self.scalar(arg)).collect(), Type::of(mode));
        let value = match kind {
            Kind::Constant(bits) => self.func.new_constant(ty, bits),
            Kind::Invariant(value) => self.at(self.blocks.setup).bitcast(value, ty),
            Kind::Load(index) => self.uniform_load(index),
            Kind::Plain(op) => self.at(self.blocks.setup).value(op, &args, ty),
            Kind::Induction(_) | Kind::Carried(_) | Kind::Average { .. } | Kind::Distance { .. } => {
                unreachable!("the node is not uniform")
            }
        };
        *self.scalars[node].insert(value)
    }

    pub fn vector(&mut self, node: Node) -> Outcome<Value> {
        if let Some(known) = self.values[node] {
            return Ok(known);
        }
        let Expression { kind, mode, args, guard } = self.body.recipe[node].expression.clone();
        let value = match kind {
            _ if self.body.recipe[node].is_uniform => {
                let scalar = self.scalar(node);
                if mode == Mode::BI { self.uniform_mask(scalar)? } else { self.broadcast(self.blocks.setup, scalar)? }
            }
            Kind::Induction(index) => self.induction(index, mode)?,
            Kind::Load(index) => self.load(index)?,
            _ => self.operation(kind, mode, &args, guard, None)?,
        };
        Ok(*self.values[node].insert(value))
    }

    pub fn broadcast(&mut self, block: Block, scalar: Value) -> Outcome<Value> {
        let lane = self.func.ty(scalar).mode;
        let mode = self.vectors.of(lane);
        let is_small = !mode.is_scalable() && mode.bits() <= u128::BITS && self.vectors.holds(lane);
        let (ones, name) = (mode.mask() / lane.mask(), self.require("vec_duplicate", &[lane], ""));
        match (self.func.constant(scalar), Mode::int(mode.bits())) {
            (Some(bits), _) if is_small => Ok(self.func.new_constant(Type::of(mode), bits * ones)),
            (_, Some(integer)) if name.is_err() && is_small && integer <= self.folding.layout.word => {
                let b = &mut self.at(block);
                let bits = b.bitcast(scalar, Type::of(Mode::int(lane.bits()).unwrap_or(lane)));
                let widened = b.resize(bits, Type::of(integer), false);
                let repeated = b.binary_constant(Mul, widened, ones);
                Ok(b.bitcast(repeated, Type::of(mode)))
            }
            _ => Ok(self.pattern(block, &name?, &[scalar], mode)),
        }
    }

    /// The lane that stands for the loop where any would do.
    pub fn typical_lane(&self) -> Mode {
        let modes = self.body.references.iter().map(|it| it.mode).chain(self.body.reductions.iter().map(|it| it.mode));
        modes.filter_map(|mode| Mode::int(mode.bits())).find(|&mode| self.vectors.holds(mode)).unwrap_or(Mode::SI)
    }

    fn uniform_mask(&mut self, condition: Value) -> Outcome<Value> {
        let (ty, setup) = (Type::of(self.typical_lane()), self.blocks.setup);
        let scalars = [self.at(setup).resize(condition, ty, false), self.func.new_constant(ty, 0)];
        let values = [self.broadcast(setup, scalars[0])?, self.broadcast(setup, scalars[1])?];
        self.plain(Kind::Plain(Op::Compare(Comparison::Ne)), Mode::BI, &values, None, None)
    }

    /// The value of the first lane, and a step more in each of the others.
    fn induction(&mut self, index: usize, lane: Mode) -> Outcome<Value> {
        let (evolution, mode) = (self.body.inductions[index].clone(), self.vectors.of(lane));
        let step = self.stride(&evolution.step, lane);
        let steps = match self.func.constant(step) {
            Some(step) if !mode.is_scalable() && mode.bits() <= u128::BITS => {
                let lanes = (0..mode.lanes()).map(|at| ((step * u128::from(at)) & lane.mask()) << (at * lane.bits()));
                self.func.new_constant(Type::of(mode), lanes.sum())
            }
            _ => {
                let (name, zero) =
                    (self.require("vec_series", &[lane], "")?, self.func.new_constant(Type::of(lane), 0));
                self.pattern(self.blocks.setup, &name, &[zero, step], mode)
            }
        };
        let first = self.cursor(&evolution, Type::of(lane));
        let first = self.broadcast(self.blocks.body, first)?;
        self.plain(Kind::binary(Add), lane, &[steps, first], None, None)
    }

    /// An operation on nodes. The lanes that `guard` or the length leave out are those of `otherwise`.
    pub fn operation(
        &mut self,
        kind: Kind,
        lane: Mode,
        args: &[Node],
        guard: Option<Node>,
        otherwise: Option<Value>,
    ) -> Outcome<Value> {
        if let Some((name, inputs)) = self.fused(kind, lane, args, guard) {
            let values = inputs.into_iter().map(|input| self.vector(input)).collect::<Outcome<Vec<_>>>()?;
            return self.named(&name, self.vectors.of(lane), &values, guard, otherwise);
        }
        if let Kind::Plain(Op::Binary(op, _)) = kind
            && op.is_shift()
            && !self.vectors.is_scalable()
        {
            return self.fixed_shift(op, lane, args[0], args[1]);
        }
        let values = args.iter().map(|&arg| self.vector(arg)).collect::<Outcome<Vec<_>>>()?;
        self.plain(kind, lane, &values, guard, otherwise)
    }

    /// The standard pattern shifts all lanes by one scalar, and that with a `v` in front each by its own count.
    fn fixed_shift(&mut self, op: BinaryOp, lane: Mode, shifted: Node, count: Node) -> Outcome<Value> {
        let (kind, shifted) = (Kind::binary(op), self.vector(shifted)?);
        let (name, count) = match self.vectors.operation(kind, lane, lane) {
            Some(name) if self.body.recipe[count].is_uniform => (name, self.scalar(count)),
            _ => {
                let name = lanewise_shift(self.vectors.machine, Op::Binary(op, NoWrap::empty()), self.vectors.of(lane));
                (name.ok_or_else(|| self.lacks(kind, lane))?, self.vector(count)?)
            }
        };
        self.named(&name, self.vectors.of(lane), &[shifted, count], None, None)
    }

    /// An operation on vectors, by its own pattern. `lane` is that of the result.
    fn plain(
        &mut self,
        kind: Kind,
        lane: Mode,
        values: &[Value],
        guard: Option<Node>,
        otherwise: Option<Value>,
    ) -> Outcome<Value> {
        let (from, body) = (self.func.ty(values[0]).mode.element(), self.blocks.body);
        let (mut mode, is_fixed) = (self.vectors.of(lane), !self.vectors.is_scalable());
        let name = self.vectors.operation(kind, from, lane);
        match kind {
            Kind::Plain(Op::Select) => return self.select(values[0], values[1], values[2]),
            Kind::Plain(Op::Convert(Conversion::Bitcast)) if self.vectors.holds(lane) => {
                return Ok(self.at(body).bitcast(values[0], Type::of(mode)));
            }
            Kind::Plain(Op::Convert(conversion)) if name.is_none() && from.is_int() && lane.is_int() => {
                let between =
                    Mode::int(if conversion == Conversion::Truncate { from.bits() / 2 } else { from.bits() * 2 });
                let between = between.filter(|&it| it != lane).ok_or_else(|| self.lacks(kind, from))?;
                let nearer = self.plain(kind, between, values, None, None)?;
                return self.plain(kind, lane, &[nearer], None, None);
            }
            Kind::Plain(op @ Op::Compare(_)) if is_fixed && name.is_some() && guard.is_none() => {
                let (mask, ones) = (self.vectors.mask, self.vectors.of(Mode::int(from.bits()).unwrap_or(from)));
                let b = &mut self.at(body);
                let holds = b.value(op, values, Type::of(mask));
                return Ok(b.convert(Conversion::SignExtend, holds, Type::of(ones)));
            }
            // A fixed mask is a vector of integers that are all ones or zero.
            _ if is_fixed && lane == Mode::BI => mode = self.vectors.of(from),
            _ => {}
        }
        let is_mixed = is_fixed && values.iter().any(|&value| self.func.ty(value) != self.func.ty(values[0]));
        let name = name.filter(|_| !is_mixed).ok_or_else(|| self.lacks(kind, from))?;
        self.named(&name, mode, values, guard, otherwise)
    }

    fn named(
        &mut self,
        name: &str,
        mode: Mode,
        values: &[Value],
        guard: Option<Node>,
        otherwise: Option<Value>,
    ) -> Outcome<Value> {
        let (mask, mut args) = (self.mask_operand(guard)?, values.to_vec());
        if self.vectors.is_scalable() {
            args.insert(0, mask);
            args.extend([otherwise.unwrap_or_else(|| self.undefined(mode)), self.length]);
        }
        Ok(self.pattern(self.blocks.body, name, &args, mode))
    }

    fn select(&mut self, mask: Value, if_true: Value, if_false: Value) -> Outcome<Value> {
        let (ty, bits, body) = (self.func.ty(if_true), self.func.ty(mask), self.blocks.body);
        if self.vectors.is_scalable() {
            let name = self.require("vcond_mask_len_", &[ty.mode.element()], "")?;
            return Ok(self.pattern(body, &name, &[mask, if_true, if_false, self.length], ty.mode));
        } else if ty.bits() != bits.bits() {
            return Err(self.lacks(Kind::SELECT, ty.mode.element()));
        }
        let [if_true, if_false] = [if_true, if_false].map(|value| self.at(body).bitcast(value, bits));
        let mut combine = |op, a, b| self.plain(Kind::binary(op), bits.mode.element(), &[a, b], None, None);
        let changes = combine(Xor, if_true, if_false)?;
        let chosen = combine(And, changes, mask)?;
        let result = combine(Xor, chosen, if_false)?;
        Ok(self.at(body).bitcast(result, ty))
    }

    fn lacks(&self, kind: Kind, lane: Mode) -> Message {
        let operation = match kind {
            Kind::Plain(Op::Unary(op)) => op.to_string(),
            Kind::Plain(Op::Binary(op, _)) => op.to_string(),
            Kind::Plain(Op::Compare(test)) => test.to_string(),
            Kind::Plain(Op::Convert(conversion)) => conversion.to_string(),
            Kind::Plain(Op::Fma) => "fma".into(),
            _ => "select".into(),
        };
        msg!("the target has no '{0}' for {1}", operation, self.vectors.of(lane))
    }

    /// A pattern that does the operation together with those that give its arguments, and its inputs.
    fn fused(&mut self, kind: Kind, lane: Mode, args: &[Node], guard: Option<Node>) -> Option<(String, Vec<Node>)> {
        let narrow = Mode::int(lane.bits() / 2).filter(|_| lane.is_int());
        match kind {
            Kind::Plain(Op::Binary(op @ (Add | Sub | Mul), _)) if lane != Mode::BI => {
                let orders = [[args[0], args[1]], [args[1], args[0]]];
                let orders = &orders[..if op == Add { 2 } else { 1 }];
                (orders.iter().find_map(|&[addend, product]| self.multiply_add(op, addend, product, guard)))
                    .or_else(|| self.widening(&op.to_string(), narrow?, args, &[]))
                    .or_else(|| {
                        let mut sums = orders.iter().filter(|_| op == Add);
                        sums.find_map(|&[wide, term]| self.widening("sum", narrow?, &[term], &[wide]))
                    })
            }
            Kind::Plain(Op::Convert(Conversion::Truncate)) if self.uses[args[0]] <= 1 => {
                let recipe = &mut self.body.recipe;
                let (op, shifted, count) = recipe.as_binary(args[0]).filter(|it| matches!(it.0, LShr | AShr))?;
                let count = recipe.number(count).filter(|_| lane.double() == Some(recipe.mode(shifted)))?;
                let name = self.vectors.find(&format!("cond_len_narrow_{op}"), &[lane], "")?;
                Some((name, vec![shifted, recipe.constant(lane, count)]))
            }
            _ => None,
        }
    }

    fn multiply_add(
        &mut self,
        op: BinaryOp,
        addend: Node,
        product: Node,
        guard: Option<Node>,
    ) -> Option<(String, Vec<Node>)> {
        let (recipe, data) = (&self.body.recipe, &self.body.recipe[product]);
        let (factors, lane) = (recipe.operands::<2>(Kind::binary(Mul), product)?, recipe.mode(product));
        let is_absorbed =
            self.uses[product] <= 1 && !data.is_uniform && data.expression.guard.is_none_or(|it| Some(it) == guard);
        if op == Mul || !is_absorbed || (lane.is_float() && !self.folding.options.contracts_floating_point()) {
            return None;
        }
        let narrow = Mode::int(lane.bits() / 2).filter(|_| lane.is_int() && op == Add);
        narrow.and_then(|narrow| self.widening("fma", narrow, &factors, &[addend])).or_else(|| {
            let name = match (op, self.vectors.is_scalable()) {
                (Add, true) => self.vectors.find("cond_len_fma", &[lane], ""),
                (_, true) => self.vectors.find("cond_len_fnma", &[lane], ""),
                (_, false) => self.vectors.find(if op == Add { "fma" } else { "fnma" }, &[lane], "4"),
            };
            Some((name?, vec![factors[0], factors[1], addend]))
        })
    }

    /// `cond_len_widen_sNAME` or its unsigned twin, if all of `extended` come from lanes of half the width.
    fn widening(
        &mut self,
        name: &str,
        narrow: Mode,
        extended: &[Node],
        others: &[Node],
    ) -> Option<(String, Vec<Node>)> {
        let recipe = &mut self.body.recipe;
        let is_extension = |&node: &Node| !recipe[node].is_uniform && recipe.as_extension(node).is_some();
        let is_free =
            extended.iter().any(is_extension) && extended.iter().all(|it| recipe[*it].is_uniform || is_extension(it));
        let fit = |&signed: &bool| extended.iter().all(|&node| recipe.fits(node, narrow, signed));
        let signed = [false, true].into_iter().find(fit).filter(|_| is_free)?;
        let name =
            self.vectors.find(&format!("cond_len_widen_{}{name}", if signed { 's' } else { 'u' }), &[narrow], "")?;
        let halves = extended.iter().map(|&node| recipe.resize(node, narrow, false));
        Some((name, halves.chain(others.iter().copied()).collect()))
    }
}
