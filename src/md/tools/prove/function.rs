//! Proves that an instruction computes what a C function returns, wherever C defines that.
//!
//! The function's parameters stand for the operands that the instruction reads, in order. It is taken as optimized
//! GIMPLE, which owes nothing to the description, and may branch but not loop, call or use memory.

use std::io;

use hashbrown::HashMap;

use super::solver::{Modelled, Script, Term, all};
use super::state::State;
use super::{Prover, Tally, Verdict};
use crate::diagnostics::msg;
use crate::gimple::{Function, NoWrap, Op, Value};
use crate::md::Access;
use crate::md::matcher::Captures;
use crate::md::tools::samples::Sampler;
use crate::rtl::text::expression;
use crate::rtl::{Code, InsnCode};
use crate::support::arith::BinaryOp;
use crate::support::cfg::{Cfg, Edge};
use crate::support::mode::Mode;

impl Prover<'_> {
    pub fn prove_function(&mut self, code: InsnCode, function: &Function) -> io::Result<Verdict> {
        let machine = self.target.machine();
        let (pattern, mut sampler, mut tally) = (machine.pattern(code), Sampler::new(machine), Tally::default());
        for mut operands in self.combinations(&mut sampler, pattern, &mut tally)? {
            if tally.counter_example.is_some()
                || !sampler.fill_operators(pattern, &mut operands)
                || !sampler.conditions_hold(pattern, &operands)
            {
                continue;
            }
            let mut script = Script::default();
            match violation(&mut script, &mut sampler, code, &operands, function) {
                Ok((violation, text)) => self.decide(&mut tally, &script, &violation, || text)?,
                Err(reason) => tally.note_gap(reason),
            }
        }
        Ok(tally.verdict())
    }
}

/// The formula that the instruction and the function differ, and the instruction as text.
fn violation(
    script: &mut Script,
    sampler: &mut Sampler,
    code: InsnCode,
    operands: &Captures,
    function: &Function,
) -> Modelled<(String, String)> {
    let (machine, pattern) = (sampler.machine, sampler.machine.pattern(code));
    let insn =
        sampler.build(pattern, &pattern.template, operands).ok_or(msg!("the template cannot be built").to_string())?;
    let plain = sampler.func.pool.scalarize(insn).unwrap_or(insn);
    let (pool, access) = (&sampler.func.pool, &machine.constraints(code).access);
    let [result, source] = pool
        .single_set(plain)
        .filter(|[to, _]| pool.code(*to) == Code::Reg)
        .ok_or(msg!("it does not set just one register").to_string())?;
    let is_read = |&number: &usize| access[number] != Access::Write && !pattern.operands[number].is_operator;
    let inputs: Vec<_> = (0..operands.len()).filter(is_read).filter_map(|number| operands[number]).collect();
    if inputs.len() != function.params.len() {
        return Err(msg!(
            "it reads {0} operands, but the function has {1} parameters",
            inputs.len(),
            function.params.len()
        )
        .to_string());
    }
    let (mut state, mut execution) =
        (State::new(machine, &sampler.func), Execution { function, values: HashMap::new(), edges: HashMap::new() });
    for (index, (&x, &parameter)) in inputs.iter().zip(&function.params).enumerate() {
        let (bits, own_bits) = (function.ty(parameter).mode.bits(), pool.mode(x).bits());
        let value = match pool.as_int(x) {
            Some(value) => Term::constant(value.into(), bits),
            None if pool.code(x) == Code::Reg && own_bits <= bits => {
                script.input(&format!("argument {}", index + 1), own_bits)
            }
            None => {
                return Err(
                    msg!("parameter {0} is too narrow for its operand, or that is no register", index + 1).to_string()
                );
            }
        };
        execution.values.insert(parameter, value.resized(bits, false));
        state.preset(x, value);
    }
    let (expected, actual) = (execution.run(script)?, state.value(script, source, pool.mode(result))?);
    if expected.bits != actual.bits {
        return Err(msg!("its result has {0} bits, and the function's {1}", actual.bits, expected.bits).to_string());
    }
    script.inputs.extend([
        (msg!("the function's result").to_string(), expected.clone()),
        (msg!("the pattern's").to_string(), actual.clone()),
    ]);
    let violation = format!("(and {} (not (and {} (= {expected} {actual}))))", expected.defined, actual.defined);
    Ok((violation, msg!("it differs as {0}", expression(machine, pool, insn)).to_string()))
}

struct Execution<'a> {
    function: &'a Function,
    values: HashMap<Value, Term>,
    /// A bit for whether control passes along each edge.
    edges: HashMap<Edge, Term>,
}

impl Execution<'_> {
    /// The value that the function returns.
    fn run(&mut self, script: &mut Script) -> Modelled<Term> {
        let (function, cfg) = (self.function, &self.function.cfg);
        let ([never, always], mut result) = ([0, 1].map(|bit| Term::constant(bit, 1)), None::<Term>);
        for &block in cfg.reverse_postorder().iter() {
            let incoming =
                cfg.in_edges(block).iter().map(|edge| self.edges.get(edge).cloned()).collect::<Option<Vec<_>>>();
            let incoming = incoming.ok_or(msg!("the function has a loop").to_string())?;
            let start = if block == Cfg::ENTRY { &always } else { &never };
            let reached = incoming.iter().fold(start.clone(), |others, edge| script.choose(edge, &always, &others));
            for stmt in function.stmts_in(block).map(|stmt| &function[stmt]) {
                let arguments = stmt.args.iter().map(|&value| self.value(value)).collect::<Modelled<Vec<_>>>()?;
                match (stmt.op, &arguments[..], cfg.out_edges(block)) {
                    (Op::Phi, [first, ..], _) => {
                        let merged = incoming
                            .iter()
                            .zip(&arguments)
                            .fold(first.clone(), |others, (edge, own)| script.choose(edge, own, &others));
                        self.values.insert(stmt.result(), merged);
                    }
                    (Op::Goto, _, &[edge]) => drop(self.edges.insert(edge, reached.clone())),
                    (Op::Branch, [test], &[taken, other]) => {
                        let fails = script.choose(test, &never, &always);
                        self.edges.extend([
                            (taken, script.choose(&reached, test, &never)),
                            (other, script.choose(&reached, &fails, &never)),
                        ]);
                    }
                    (Op::Return, [value], _) => {
                        let otherwise = result.unwrap_or_else(|| Term { defined: "false".into(), ..value.clone() });
                        result = Some(script.choose(&reached, value, &otherwise));
                    }
                    (Op::Unreachable | Op::Nop, ..) => {}
                    _ => {
                        let (result, &first) = stmt
                            .results()
                            .next()
                            .zip(stmt.args.first())
                            .ok_or(msg!("the function has an effect").to_string())?;
                        let value =
                            script.operation(stmt.op, function.ty(result).mode, function.ty(first).mode, &arguments)?;
                        self.values.insert(result, value);
                    }
                }
            }
        }
        result.ok_or_else(|| msg!("the function does not return one value").to_string())
    }

    fn value(&self, value: Value) -> Modelled<Term> {
        let constant = || {
            self.function.constant(value).map(|bits| Term::constant(bits as i128, self.function.ty(value).mode.bits()))
        };
        self.values
            .get(&value)
            .cloned()
            .or_else(constant)
            .ok_or_else(|| msg!("the function calls another, uses memory or reads an undefined value").to_string())
    }
}

impl Script {
    /// A GIMPLE operation whose result has `mode`, and whose first argument has `inner`.
    pub fn operation(&mut self, op: Op, mode: Mode, inner: Mode, arguments: &[Term]) -> Modelled<Term> {
        Ok(match (op, arguments) {
            (Op::Unary(op), [a]) => self.unary(op, mode, a),
            (Op::Binary(op, promises), [a, b]) => {
                let value = self.binary(op, mode, a, b);
                let kept =
                    all(promises.iter().map(|promise| self.keeps(promise, op, [a, b], &value)).collect::<Vec<_>>());
                self.term(value.bits, &value.value, &[&value], &kept)
            }
            (Op::Compare(comparison), [a, b]) => self.compare(comparison, inner, a, b),
            (Op::Convert(conversion), [a]) => self.convert(conversion, mode, a),
            (Op::PointerAdd, [a, b]) => self.binary(BinaryOp::Add, mode, a, b),
            (Op::Select, [test, a, b]) if test.bits == 1 => self.choose(test, a, b),
            _ => return Err(msg!("the function calls another, or uses memory").to_string()),
        })
    }

    /// The formula that an operation keeps one promise.
    fn keeps(&mut self, promise: NoWrap, op: BinaryOp, [a, b]: [&Term; 2], value: &Term) -> String {
        let signed = promise == NoWrap::SIGNED;
        let (left, right) = match (op, promise == NoWrap::EXACT) {
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl, false) => {
                (self.exact(op, signed, a, b), value.resized(value.bits * 2, signed))
            }
            (BinaryOp::Div | BinaryOp::UDiv, true) => (self.binary(BinaryOp::Mul, Mode::DI, value, b), a.clone()),
            (BinaryOp::AShr | BinaryOp::LShr, true) => (self.binary(BinaryOp::Shl, Mode::DI, value, b), a.clone()),
            _ => return "true".into(),
        };
        format!("(= {left} {right})")
    }
}
