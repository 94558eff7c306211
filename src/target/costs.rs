//! What operations and addresses cost on the target, for GIMPLE passes.
//!
//! The answers come from emitting the operation into a scratch function, so they follow the machine description, overlays too.

use crate::gimple::Symbol;
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, Function};
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::target::Target;
use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Binary(BinaryOp, Mode, Option<u128>),
    Extension(Mode, bool),
    Address(Mode, AddressShape),
}

/// What is added to a base register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AddressShape {
    Offset(i64),
    /// A register, shifted left by this much.
    Index(u32),
    /// Nothing, but the base moves on by this much afterwards.
    PostIncrement(i64),
}

/// A simple instruction costs 4. Answers are remembered, so keep one of these for as long as a pass runs.
pub struct TargetCosts<'a> {
    target: &'a dyn Target,
    scratch: Function,
    answers: HashMap<Question, Option<u32>>,
}

impl<'a> TargetCosts<'a> {
    pub fn new(target: &'a dyn Target) -> Self {
        let mut scratch = Function::new(Symbol::from_u32(0));
        scratch.pool.big_endian = target.layout().big_endian;
        Self { target, scratch, answers: HashMap::new() }
    }

    /// The cost of an operation on a register and a constant, or else on two registers.
    pub fn binary(&mut self, op: BinaryOp, mode: Mode, constant: Option<u128>) -> u32 {
        let answer = self.ask(Question::Binary(op, mode, constant), |emitter| {
            let (a, b) = (emitter.variable(mode), emitter.variable(mode));
            let b = constant.map_or(b, |bits| emitter.constant(mode, bits));
            Some(emitter.cost_of(|emitter| _ = emitter.binary(op, mode, a, b)))
        });
        answer.unwrap_or_default()
    }

    /// The cost of extending a computed value to a word. It is nothing where the target's arithmetic does that anyway.
    pub fn extension(&mut self, mode: Mode, signed: bool) -> u32 {
        let answer = self.ask(Question::Extension(mode, signed), |emitter| {
            let (word, narrow) = (emitter.word_mode(), emitter.variable(mode));
            let is_free = signed && emitter.prefers_sign_extension(mode);
            (!is_free).then(|| emitter.cost_of(|emitter| _ = emitter.convert(word, mode, narrow, signed)))
        });
        answer.unwrap_or_default()
    }

    /// What an address adds to the cost of an access, if the target has such an address.
    pub fn address(&mut self, mode: Mode, shape: AddressShape) -> Option<u32> {
        self.ask(Question::Address(mode, shape), |emitter| {
            let pointer = emitter.pointer_mode();
            let mode = if emitter.is_multiword(mode) { emitter.word_mode() } else { mode };
            let (base, index) = (emitter.pseudo(pointer), emitter.pseudo(pointer));
            let pool = &mut emitter.func.pool;
            let address = match shape {
                AddressShape::Offset(offset) => pool.plus_constant(pointer, base, offset),
                AddressShape::Index(shift) => {
                    let count = pool.int(shift.into());
                    let scaled = pool.fold(Code::Ashift, pointer, &[index, count]);
                    pool.fold(Code::Plus, pointer, &[base, scaled])
                }
                AddressShape::PostIncrement(step) => {
                    let next = pool.plus_constant(pointer, base, step);
                    pool.make(Code::PostModify, pointer, &[base, next])
                }
            };
            emitter.machine().address_cost(emitter.func, mode, address)
        })
    }

    fn ask(&mut self, question: Question, answer: impl FnOnce(&mut Emitter) -> Option<u32>) -> Option<u32> {
        let Self { target, scratch, answers } = self;
        *answers.entry(question).or_insert_with(|| answer(&mut Emitter::new(*target, scratch, Origin::default())))
    }
}
