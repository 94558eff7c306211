//! Builds SMT-LIB scripts over bit-vectors, and has z3 decide them.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use hashbrown::HashSet;

/// A bit-vector, and the condition on which it means anything. A shift by too much, say, does not.
#[derive(Clone)]
pub struct Term {
    pub value: String,
    pub bits: u32,
    pub defined: String,
}

impl std::fmt::Display for Term {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.value)
    }
}

impl Term {
    fn total(value: String, bits: u32) -> Self {
        Self { value, bits, defined: "true".into() }
    }

    pub fn constant(value: i128, bits: u32) -> Self {
        let width = bits.min(128);
        Self::total(format!("(_ bv{} {width})", value as u128 & u128::MAX >> (128 - width)), width).resized(bits, true)
    }

    pub fn extract(&self, position: u32, bits: u32) -> Self {
        let value = format!("((_ extract {} {position}) {self})", position + bits - 1);
        Self { value, bits, defined: self.defined.clone() }
    }

    pub fn resized(&self, bits: u32, signed: bool) -> Self {
        match bits.cmp(&self.bits) {
            std::cmp::Ordering::Less => self.extract(0, bits),
            std::cmp::Ordering::Equal => self.clone(),
            std::cmp::Ordering::Greater => {
                let value =
                    format!("((_ {}_extend {}) {self})", if signed { "sign" } else { "zero" }, bits - self.bits);
                Self { value, bits, defined: self.defined.clone() }
            }
        }
    }

    /// The formula that it is not zero.
    pub fn is_true(&self) -> String {
        format!("(distinct {self} {})", Self::constant(0, self.bits))
    }
}

pub fn all<S: AsRef<str>>(formulas: impl IntoIterator<Item = S>) -> String {
    let parts: Vec<_> =
        formulas.into_iter().filter(|it| it.as_ref() != "true").map(|it| it.as_ref().to_owned()).collect();
    if parts.is_empty() { "true".into() } else { format!("(and true {})", parts.join(" ")) }
}

/// Why something cannot be put to the solver.
pub type Modelled<T> = Result<T, String>;

#[derive(Default)]
pub struct Script {
    text: String,
    names: u32,
    declared: HashSet<String>,
    /// What a counter-example shows: a label, and a term.
    pub inputs: Vec<(String, Term)>,
    /// Something that stands for any function at all. A proof still holds, but a counter-example may not be real.
    pub abstraction: Option<String>,
}

impl Script {
    pub fn declare(&mut self, name: &str, arguments: &str, sort: &str) -> bool {
        let is_new = self.declared.insert(name.into());
        if is_new {
            _ = writeln!(self.text, "(declare-fun {name} ({arguments}) {sort})");
        }
        is_new
    }

    /// The same term whenever `label` is the same.
    pub fn input(&mut self, label: &str, bits: u32) -> Term {
        let term = Term::total(format!("|in {label}|"), bits);
        if self.declare(&term.value, "", &format!("(_ BitVec {bits})")) {
            self.inputs.push((label.into(), term.clone()));
        }
        term
    }

    pub fn arbitrary(&mut self, bits: u32) -> Term {
        self.names += 1;
        let term = Term::total(format!("t{}", self.names), bits);
        self.declare(&term.value, "", &format!("(_ BitVec {bits})"));
        term
    }

    /// Names an expression, so that using it twice does not double the text.
    pub fn define(&mut self, sort: &str, expression: &str) -> String {
        self.names += 1;
        _ = writeln!(self.text, "(define-fun t{} () {sort} {expression})", self.names);
        format!("t{}", self.names)
    }

    /// A term that is defined where all of `operands` are, and `condition` holds.
    pub fn term(&mut self, bits: u32, value: &str, operands: &[&Term], condition: &str) -> Term {
        let defined = all(operands.iter().map(|it| &*it.defined).chain([condition]));
        let defined = if defined == "true" { defined } else { self.define("Bool", &defined) };
        Term { value: self.define(&format!("(_ BitVec {bits})"), value), bits, defined }
    }

    pub fn choose(&mut self, condition: &Term, then: &Term, otherwise: &Term) -> Term {
        let test = condition.is_true();
        let defined = format!("(ite {test} {} {})", then.defined, otherwise.defined);
        self.term(then.bits, &format!("(ite {test} {then} {otherwise})"), &[condition], &defined)
    }

    /// The result of a function about which nothing is known but that it is one.
    pub fn opaque(&mut self, name: &str, operands: &[&Term], bits: u32) -> Term {
        self.abstraction.get_or_insert_with(|| name.into());
        let sorts: String = operands.iter().map(|it| format!("(_ BitVec {})", it.bits)).collect();
        let function = format!("|{name} {sorts} {bits}|");
        self.declare(&function, &sorts, &format!("(_ BitVec {bits})"));
        let arguments: String = operands.iter().map(|it| format!(" {it}")).collect();
        self.term(
            bits,
            &if operands.is_empty() { function } else { format!("({function}{arguments})") },
            operands,
            "true",
        )
    }
}

pub enum Answer {
    Impossible,
    /// With the values of the script's inputs.
    Possible(Vec<(String, String)>),
    Unknown,
}

pub struct Solver {
    process: Child,
    answers: BufReader<ChildStdout>,
    /// The work allowed for one question, in z3's units. Unlike a time, it gives the same verdict on every machine.
    effort: u32,
}

impl Solver {
    pub fn start(effort: u32) -> io::Result<Self> {
        let mut process = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, answers, effort })
    }

    /// Sends commands, and returns all that they print.
    fn exchange(&mut self, commands: &str) -> io::Result<String> {
        const END: &str = "end of answer";
        writeln!(self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{commands}\n(echo \"{END}\")")?;
        let mut answer = String::new();
        for line in (&mut self.answers).lines() {
            match line? {
                line if line.contains(END) && answer.contains("(error") => return Err(io::Error::other(answer)),
                line if line.contains(END) => return Ok(answer),
                line => answer += &line,
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    pub fn can_hold(&mut self, script: &Script, formula: &str) -> io::Result<Answer> {
        let check = "(check-sat-using (then (! simplify :som true) solve-eqs (if is-qfbv qfbv smt)))";
        let answer = match &*self.exchange(&format!(
            "(push)\n{}(assert {formula})\n(set-option :rlimit {})\n{check}\n(set-option :rlimit 0)",
            script.text, self.effort
        ))? {
            "unsat" => Answer::Impossible,
            "sat" => {
                let values = script.inputs.iter().map(|(label, term)| {
                    let value = self.exchange(&format!("(eval {term} :completion true)"))?;
                    Ok((label.clone(), value.replace('#', "0")))
                });
                Answer::Possible(values.collect::<io::Result<_>>()?)
            }
            _ => Answer::Unknown,
        };
        self.exchange("(pop)").map(|_| answer)
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        // It ends when its input does.
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}
