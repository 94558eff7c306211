//! Functions written in Rust that fragments can call, and the conversion of their arguments and results.
//!
//! A native is an ordinary closure over a tuple. Its C signature is derived from its Rust types.

use super::interpreter::Interpreter;
use super::tree::{Integer, Type};
use crate::diagnostics::{Message, msg};
use crate::md::Machine;
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, Function, Rtx};
use crate::support::mode::Mode;
use crate::support::named::Named;

pub type Outcome<T> = Result<T, Message>;

/// What a pure helper may look at. It may add expressions to the pool, and nothing else. Answers are remembered, so of the
/// function they may depend only on its stage.
pub struct Query<'a> {
    pub machine: &'a Machine,
    pub func: &'a mut Function,
}

/// A Rust type that stands for a type of the fragment language.
pub trait Value: Sized {
    const TYPE: Type;

    fn decode(word: i64, strings: &[String]) -> Outcome<Self>;

    fn encode(self, strings: &mut Vec<String>) -> Outcome<i64>;
}

/// A `Value` that is wholly in its word.
pub trait Word: Value + Copy {
    fn word(self) -> i64 {
        self.encode(&mut Vec::new()).unwrap_or_default()
    }
}

macro_rules! words {
    ($($type:ty: $of:expr, |$word:pat_param| $decode:expr, |$value:pat_param| $encode:expr;)*) => {$(
        impl Value for $type {
            const TYPE: Type = $of;

            fn decode($word: i64, _: &[String]) -> Outcome<Self> {
                $decode
            }

            fn encode(self, _: &mut Vec<String>) -> Outcome<i64> {
                let $value = self;
                Ok($encode)
            }
        }

        impl Word for $type {}
    )*};
}

words! {
    (): Type::Void, |_| Ok(()), |()| 0;
    bool: Type::Bool, |word| Ok(word != 0), |value| value.into();
    i32: Type::INT, |word| Ok(word as i32), |value| value.into();
    u32: Type::Integer(Integer::UNSIGNED), |word| Ok(word as u32), |value| value.into();
    i64: Type::LONG, |word| Ok(word), |value| value;
    u64: Type::Integer(Integer::UNSIGNED_LONG), |word| Ok(word as u64), |value| value as i64;
    Mode: Type::Mode, |word| Ok(Mode::from_bits(word as u32)), |mode| mode.to_bits().into();
    Code: Type::Code, |word| Code::ALL.get((word - 1) as usize).copied().ok_or_else(|| msg!("the code is UNKNOWN")),
        |code| code as i64 + 1;
    Option<Code>: Type::Code, |word| Ok(Code::ALL.get((word - 1) as usize).copied()), |code| code.map_or(0, Word::word);
    Rtx: Type::Rtx, |word| decode_rtx(word)?.ok_or_else(|| msg!("the rtx is null")), |x| i64::from(x.as_u32()) + 1;
    Option<Rtx>: Type::Rtx, |word| decode_rtx(word), |x| x.map_or(0, Word::word);
    Insns: Type::Rtx, |word| Ok(Insns(word)), |insns| insns.0;
    Vector: Type::RtxVector, |word| Ok(Vector(decode_rtx(word)?)), |vector| vector.0.word();
    OperandArray: Type::OPERANDS, |word| Ok(OperandArray(word)), |array| array.0;
}

/// What `gen_<pattern>` returns: a pattern, or an expander's sequence, which is a negative word.
#[derive(Clone, Copy)]
pub struct Insns(pub i64);

/// An `rtvec`, held as the `parallel` of its elements.
#[derive(Clone, Copy)]
pub struct Vector(pub Option<Rtx>);

#[derive(Clone, Copy)]
pub struct OperandArray(pub i64);

fn decode_rtx(word: i64) -> Outcome<Option<Rtx>> {
    match word {
        ..0 => Err(msg!("an expander's instructions can only be emitted")),
        0 => Ok(None),
        _ => Ok(Some(Rtx::from_u32(word as u32 - 1))),
    }
}

impl Value for String {
    const TYPE: Type = Type::String;

    fn decode(word: i64, strings: &[String]) -> Outcome<Self> {
        Ok(strings.get((word - 1) as usize).cloned().unwrap_or_default())
    }

    fn encode(self, strings: &mut Vec<String>) -> Outcome<i64> {
        strings.push(self);
        Ok(strings.len() as i64)
    }
}

impl<T: Value> Value for Outcome<T> {
    const TYPE: Type = T::TYPE;

    fn decode(word: i64, strings: &[String]) -> Outcome<Self> {
        Ok(T::decode(word, strings))
    }

    fn encode(self, strings: &mut Vec<String>) -> Outcome<i64> {
        self?.encode(strings)
    }
}

/// A tuple of `Value`s.
pub trait Parameters: Sized {
    const TYPES: &[Type];

    fn decode(words: &[i64], strings: &[String]) -> Outcome<Self>;
}

macro_rules! tuples {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: Value),*> Parameters for ($($name,)*) {
            const TYPES: &[Type] = &[$($name::TYPE),*];

            fn decode(_words: &[i64], _strings: &[String]) -> Outcome<Self> {
                Ok(($($name::decode(_words[$index], _strings)?,)*))
            }
        }
    )*};
}

tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NativeKind {
    /// Depends on its arguments alone, so a call with constant ones is folded.
    Constant,
    Pure,
    /// Pure, and named without parentheses.
    Variable,
    Emitting,
}

type Body = dyn Fn(&mut Interpreter, &[i64]) -> Outcome<i64> + Send + Sync;

pub struct Native {
    pub name: &'static str,
    pub kind: NativeKind,
    pub parameters: &'static [Type],
    pub result: Type,
    pub body: Box<Body>,
}

#[derive(Default)]
pub struct Natives(pub(in crate::md) Vec<Native>);

impl Natives {
    pub(super) fn add<P: Parameters, R: Value>(
        &mut self,
        name: &'static str,
        kind: NativeKind,
        body: impl Fn(&mut Interpreter, P) -> R + Send + Sync + 'static,
    ) {
        let body: Box<Body> = Box::new(move |interpreter, words| {
            let arguments = P::decode(words, &interpreter.strings)?;
            body(interpreter, arguments).encode(&mut interpreter.strings)
        });
        self.0.push(Native { name, kind, parameters: P::TYPES, result: R::TYPE, body });
    }

    /// A function of its arguments alone.
    pub fn constant<P: Parameters, R: Value>(
        &mut self,
        name: &'static str,
        body: impl Fn(P) -> R + Send + Sync + 'static,
    ) {
        self.add(name, NativeKind::Constant, move |_, arguments| body(arguments));
    }

    /// A function that conditions may call.
    pub fn pure<P: Parameters, R: Value>(
        &mut self,
        name: &'static str,
        body: impl Fn(&mut Query, P) -> R + Send + Sync + 'static,
    ) {
        self.add(name, NativeKind::Pure, move |interpreter, arguments| body(&mut interpreter.query(), arguments));
    }

    /// A function that only preparation statements may call.
    pub fn emitting<P: Parameters, R: Value>(
        &mut self,
        name: &'static str,
        body: impl Fn(&mut Emitter, P) -> R + Send + Sync + 'static,
    ) {
        self.add(name, NativeKind::Emitting, move |interpreter, arguments| {
            interpreter.emitter().map(|emitter| body(emitter, arguments))
        });
    }
}
