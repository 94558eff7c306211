//! Runs compiled fragments.
//!
//! One interpreter serves one query, such as a recognition with all of its predicates and conditions, and allocates
//! nothing unless strings are made. A fault is raised, so evaluation has no error path to pay for.

use std::fmt::Write;

use smallvec::SmallVec;

use super::native::{Outcome, Query, Value, Word};
use super::tree::{Callee, Expression, Fragment, Statement};
use crate::diagnostics::{Message, msg};
use crate::md::error::fault;
use crate::md::{Machine, Placement};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Code, Function, InsnCode, Pool, RegSet, Rtx};
use crate::support::mode::Mode;
use crate::support::source::Location;

/// The length of `operands` where a fragment may assign to it.
pub const MAX_OPERANDS: usize = 30;
const MAX_STEPS: u32 = 1_000_000;
/// The most that the heights of all running fragments may add up to, which keeps the Rust stack small.
const MAX_HEIGHT: u32 = 800;
const MAX_STRING_LENGTH: usize = 1 << 16;

thread_local! {
    /// The height of the fragments that are waiting for a helper, which may start an interpreter of its own.
    static OUTER_HEIGHT: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

/// Restores `OUTER_HEIGHT`, also when a fault unwinds.
struct OuterHeight(u32);

impl Drop for OuterHeight {
    fn drop(&mut self) {
        OUTER_HEIGHT.set(self.0);
    }
}

/// How a statement ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(i64),
    Done,
    Fail,
}

enum Host<'a, 'e> {
    /// Registers and variables are described without any function. One is made up if RTL is asked for all the same.
    Detached(Option<Box<Function>>),
    Function(&'a mut Function),
    Emitter(&'a mut Emitter<'e>),
}

/// The instruction whose attributes or text are being worked out.
#[derive(Clone, Copy)]
pub struct CurrentInsn {
    pub code: InsnCode,
    pub pattern: Rtx,
    pub alternative: usize,
    pub operands: i64,
}

pub struct Interpreter<'a, 'e> {
    pub machine: &'a Machine,
    host: Host<'a, 'e>,
    /// Off while a condition runs on behalf of an expander.
    pub may_emit: bool,
    stack: SmallVec<[i64; 48]>,
    /// Where the slots of the running fragment start.
    base: usize,
    steps: u32,
    height: u32,
    pub strings: Vec<String>,
    /// What expanders called through `gen_<pattern>` emitted.
    pub sequences: Vec<Vec<Emitted>>,
    pub insn: Option<CurrentInsn>,
    pub placement: Option<&'a dyn Placement>,
    /// The lines that `output_asm_insn` printed.
    pub printed: String,
    /// In a peephole, the registers that are live before each instruction.
    pub live: &'a [RegSet],
}

impl<'a, 'e> Interpreter<'a, 'e> {
    #[inline]
    fn with_host(machine: &'a Machine, host: Host<'a, 'e>) -> Self {
        Self {
            machine,
            host,
            may_emit: false,
            stack: SmallVec::new(),
            base: 0,
            steps: 0,
            height: OUTER_HEIGHT.get(),
            strings: Vec::new(),
            sequences: Vec::new(),
            insn: None,
            placement: None,
            printed: String::new(),
            live: &[],
        }
    }

    pub fn detached(machine: &'a Machine) -> Self {
        Self::with_host(machine, Host::Detached(None))
    }

    pub fn new(machine: &'a Machine, func: &'a mut Function) -> Self {
        Self::with_host(machine, Host::Function(func))
    }

    pub fn emitting(machine: &'a Machine, emitter: &'a mut Emitter<'e>) -> Self {
        Self::with_host(machine, Host::Emitter(emitter))
    }

    #[inline]
    pub fn func(&mut self) -> &mut Function {
        match &mut self.host {
            Host::Detached(func) => func.get_or_insert_with(made_up_function),
            Host::Function(func) => func,
            Host::Emitter(emitter) => emitter.func,
        }
    }

    #[inline]
    pub fn pool(&mut self) -> &mut Pool {
        &mut self.func().pool
    }

    pub fn query(&mut self) -> Query<'_> {
        Query { machine: self.machine, func: self.func() }
    }

    pub fn emitter(&mut self) -> Outcome<&mut Emitter<'e>> {
        match &mut self.host {
            Host::Emitter(emitter) if self.may_emit => Ok(emitter),
            _ => Err(msg!("only preparation statements can emit instructions")),
        }
    }

    pub fn raise(&self, location: Location, message: Message) -> ! {
        self.machine.raise(fault(location, message))
    }

    /// Lends `action` an array of `length` elements that starts with `operands`.
    pub fn with_array<T>(
        &mut self,
        operands: impl IntoIterator<Item = Option<Rtx>>,
        length: usize,
        action: impl FnOnce(&mut Self, i64) -> T,
    ) -> T {
        let start = self.stack.len();
        self.stack.extend(operands.into_iter().map(Word::word));
        self.stack.resize(self.stack.len().max(start + length), 0);
        let result = action(self, array(start, self.stack.len() - start));
        self.stack.truncate(start);
        result
    }

    pub fn read_array(&self, array: i64) -> Outcome<SmallVec<[Option<Rtx>; 8]>> {
        let words = &self.stack[array as u32 as usize..][..(array >> 32) as usize];
        let used = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        words[..used].iter().map(|&word| Value::decode(word, &[])).collect()
    }

    /// Runs a fragment that returns a value.
    pub fn call(&mut self, fragment: &Fragment, arguments: &[i64]) -> i64 {
        match self.run(fragment, arguments) {
            Flow::Return(value) => value,
            _ if fragment.returns_value => self.raise(fragment.location, msg!("this ended without returning a value")),
            _ => 0,
        }
    }

    pub fn run(&mut self, fragment: &Fragment, arguments: &[i64]) -> Flow {
        if let Some(value) = fragment.constant() {
            return Flow::Return(value);
        }
        self.nested(fragment.height, fragment.location, |this| {
            let base = std::mem::replace(&mut this.base, this.stack.len());
            arguments.iter().for_each(|&argument| this.stack.push(argument));
            this.stack.resize(this.base + fragment.slots as usize, 0);
            let flow = this.execute(&fragment.body, fragment.location);
            this.stack.truncate(std::mem::replace(&mut this.base, base));
            flow
        })
    }

    /// Counts `action` against the limits on recursion and steps.
    pub fn nested<T>(&mut self, height: u32, location: Location, action: impl FnOnce(&mut Self) -> T) -> T {
        self.step(location);
        self.height += height + 2;
        if self.height > MAX_HEIGHT {
            self.raise(location, msg!("this recurses too deeply"));
        }
        let result = action(self);
        self.height -= height + 2;
        result
    }

    fn step(&mut self, location: Location) {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            self.raise(location, msg!("this ran for more than {0} steps", MAX_STEPS));
        }
    }

    fn execute(&mut self, statement: &Statement, at: Location) -> Flow {
        match statement {
            Statement::Evaluate(expression) => {
                self.evaluate(expression);
                Flow::Next
            }
            Statement::Block(statements) => self.execute_all(statements, at),
            Statement::If(test, branches) => {
                let taken = &branches[usize::from(self.evaluate(test) == 0)];
                self.execute(taken, at)
            }
            Statement::Loop { test, tests_first, step, body } => {
                let mut skips_test = !tests_first;
                while std::mem::take(&mut skips_test) || self.evaluate(test) != 0 {
                    self.step(at);
                    match self.execute(body, at) {
                        Flow::Next | Flow::Continue => self.evaluate(step),
                        Flow::Break => break,
                        flow => return flow,
                    };
                }
                Flow::Next
            }
            Statement::Switch { value, cases, body } => {
                let value = self.evaluate(value);
                let case = |label| cases.iter().find(|case| case.0 == label).map(|case| case.1);
                match self.execute_all(&body[case(Some(value)).or(case(None)).unwrap_or(body.len())..], at) {
                    Flow::Break => Flow::Next,
                    flow => flow,
                }
            }
            Statement::Break => Flow::Break,
            Statement::Continue => Flow::Continue,
            Statement::Return(value) => Flow::Return(self.evaluate(value)),
            Statement::Done => Flow::Done,
            Statement::Fail => Flow::Fail,
        }
    }

    fn execute_all(&mut self, statements: &[Statement], at: Location) -> Flow {
        statements
            .iter()
            .map(|statement| self.execute(statement, at))
            .find(|flow| *flow != Flow::Next)
            .unwrap_or(Flow::Next)
    }

    /// Half of all expressions are leaves, which are not worth a call.
    #[inline(always)]
    fn evaluate(&mut self, expression: &Expression) -> i64 {
        match expression {
            Expression::Constant(value) => *value,
            Expression::Local(slot) => self.stack[self.base + *slot as usize],
            _ => self.compute(expression),
        }
    }

    fn compute(&mut self, expression: &Expression) -> i64 {
        match expression {
            Expression::Constant(_) | Expression::Local(_) => self.evaluate(expression),
            Expression::String(text) => self.string(text.to_string()),
            Expression::Element(..) => {
                let place = self.place(expression);
                self.stack[place]
            }
            Expression::Array { first, length } => array(self.base + *first as usize, *length as usize),
            Expression::Assign(parts) => {
                let (value, place) = (self.evaluate(&parts[1]), self.place(&parts[0]));
                self.stack[place] = value;
                value
            }
            Expression::Binary(operator, integer, parts, location) => {
                let (left, right) = (self.evaluate(&parts[0]), self.evaluate(&parts[1]));
                let result = operator.apply(*integer, left, right);
                result.unwrap_or_else(|| self.raise(*location, msg!("cannot divide or shift by {0}", right)))
            }
            Expression::Convert(integer, value) => integer.wrap(self.evaluate(value)),
            Expression::Conditional(parts) => {
                let taken = &parts[1 + usize::from(self.evaluate(&parts[0]) == 0)];
                self.evaluate(taken)
            }
            Expression::Sequence(parts) => {
                self.evaluate(&parts[0]);
                self.evaluate(&parts[1])
            }
            Expression::Call(callee, arguments, location) => {
                let mut words = SmallVec::<[i64; 4]>::new();
                for argument in arguments {
                    words.push(self.evaluate(argument));
                }
                self.dispatch(callee, &words).unwrap_or_else(|message| self.raise(*location, message))
            }
        }
    }

    fn string(&mut self, text: String) -> i64 {
        self.strings.push(text);
        self.strings.len() as i64
    }

    /// The index into the stack of a variable or an element.
    fn place(&mut self, expression: &Expression) -> usize {
        match expression {
            Expression::Local(slot) => self.base + *slot as usize,
            Expression::Element(parts, location) => {
                let (array, index) = (self.evaluate(&parts[0]), self.evaluate(&parts[1]));
                if !(0..array >> 32).contains(&index) {
                    self.raise(*location, msg!("there is no element {0} in an array of {1}", index, array >> 32));
                }
                array as u32 as usize + index as usize
            }
            _ => unreachable!("the compiler lets only places be assigned"),
        }
    }

    fn dispatch(&mut self, callee: &Callee, words: &[i64]) -> Outcome<i64> {
        let machine = self.machine;
        let rtx = |index: usize| Rtx::decode(words[index], &[]);
        let all_from = |first: usize| (first..words.len()).map(rtx).collect::<Outcome<SmallVec<[Rtx; 8]>>>();
        Ok(match callee {
            Callee::Native(index) => {
                let native = &machine.natives[*index as usize];
                let _restore = OuterHeight(OUTER_HEIGHT.replace(self.height + 8));
                (native.body)(self, words).map_err(|message| msg!("in '{0}': {1}", native.name, message))?
            }
            Callee::Function(index) => {
                self.call(machine.or_raise(machine.function_body(&machine.functions[*index as usize])), words)
            }
            Callee::Predicate(id) => self.test_predicate(*id, rtx(0)?, Mode::decode(words[1], &[])?).word(),
            Callee::Constraint(id) => self.test_constraint(*id, rtx(0)?).word(),
            Callee::Attribute(id) => {
                self.attribute(*id, self.insn.ok_or_else(|| msg!("there is no instruction here"))?)
            }
            Callee::Generate(code) => self.generate_value(*code, &all_from(0)?)?,
            Callee::Unavailable(name) => return Err(msg!("there is no pattern '{0}' with these options", name)),
            Callee::Operation(code) => self.pool().make(*code, Mode::decode(words[0], &[])?, &all_from(1)?).word(),
            Callee::Vector => self.pool().make(Code::Parallel, Mode::VOID, &all_from(1)?).word(),
            Callee::Format => self.format(words).map(|text| self.string(text))?,
        })
    }

    fn format(&self, words: &[i64]) -> Outcome<String> {
        let (template, mut arguments) = (String::decode(words[0], &self.strings)?, words[1..].iter().copied());
        let (mut text, mut characters) = (String::new(), template.chars());
        while let Some(character) = characters.next() {
            let mut argument = || arguments.next().ok_or_else(|| msg!("the format has too few arguments"));
            let written = match (character, if character == '%' { characters.find(|&it| it != 'l') } else { None }) {
                ('%', Some('d')) => write!(text, "{}", argument()?),
                ('%', Some('u')) => write!(text, "{}", argument()? as u64),
                ('%', Some('x')) => write!(text, "{:x}", argument()?),
                ('%', Some('c')) => text.write_char(char::from(argument()? as u8)),
                ('%', Some('s')) => text.write_str(&String::decode(argument()?, &self.strings)?),
                ('%', Some('%')) => text.write_char('%'),
                ('%', _) => return Err(msg!("a format knows only %d, %u, %x, %c, %s and %%")),
                _ => text.write_char(character),
            };
            if written.is_err() || text.len() > MAX_STRING_LENGTH {
                return Err(msg!("the text is longer than {0} bytes", MAX_STRING_LENGTH));
            }
        }
        Ok(text)
    }
}

fn array(start: usize, length: usize) -> i64 {
    (start | length << 32) as i64
}

#[cold]
fn made_up_function() -> Box<Function> {
    Box::new(Function::new(crate::gimple::Symbol::from_u32(0)))
}
