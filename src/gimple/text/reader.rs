//! The tokens of GIMPLE text, and the small phrases that declarations and bodies share.

use crate::diagnostics::{Message, msg, translatable};
use crate::gimple::Type;
use crate::support::escape::unescape;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::{Extension, Param, Part, Signature};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while, take_while1};
use nom::character::complete::{char, digit1, hex_digit1, multispace1};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::number::complete::recognize_float;
use nom::sequence::{delimited, preceded};
use std::str::FromStr;

/// What is wrong with the text, and how many bytes before its end.
pub struct Fault {
    pub remaining: usize,
    pub message: String,
}

pub type Outcome<T> = Result<T, Fault>;

pub fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// Invariant: `rest` starts with neither white space nor a comment.
#[derive(Clone, Copy)]
pub struct Reader<'t> {
    rest: &'t str,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        let line_comment = preceded(alt((tag("//"), tag(";;"))), take_while(|c| c != '\n'));
        let blank = alt((multispace1::<_, ()>, line_comment, delimited(tag("/*"), take_until("*/"), tag("*/"))));
        Self { rest: many0_count(blank).parse(text).map_or(text, |(rest, _)| rest) }
    }

    fn take<T>(&mut self, mut parser: impl Parser<&'t str, Output = T, Error = ()>) -> Option<T> {
        let (rest, output) = parser.parse(self.rest).ok()?;
        *self = Self::new(rest);
        Some(output)
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn fault(&self, message: Message) -> Fault {
        Fault { remaining: self.rest.len(), message: message.to_string() }
    }

    /// Gives what `read` finds, or says that `what` was expected where it started.
    pub fn require<T>(&mut self, what: impl Into<Message>, read: impl FnOnce(&mut Self) -> Option<T>) -> Outcome<T> {
        let start = *self;
        read(self).ok_or_else(|| start.fault(msg!("expected {0}", what.into())))
    }

    pub fn is_at(&self, token: &str) -> bool {
        let continues_word = |after: &str| token.ends_with(is_word_character) && after.starts_with(is_word_character);
        self.rest.strip_prefix(token).is_some_and(|after| !continues_word(after))
    }

    /// Steps over a keyword or punctuation, if it is next.
    pub fn accept(&mut self, token: &str) -> bool {
        self.is_at(token) && self.take(tag(token)).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.accept(token) { Ok(()) } else { Err(self.fault(msg!("expected '{0}'", token))) }
    }

    /// Reads what follows `keyword`, if that is next.
    pub fn setting<T>(&mut self, keyword: &str, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<Option<T>> {
        self.accept(keyword).then(|| read(self)).transpose()
    }

    pub fn optional_word(&mut self) -> Option<&'t str> {
        self.take(take_while1(is_word_character))
    }

    pub fn word(&mut self) -> Outcome<&'t str> {
        self.require(translatable!("a name"), Self::optional_word)
    }

    pub fn optional_numeral(&mut self) -> Option<&'t str> {
        self.take(alt((recognize((tag("0x"), hex_digit1)), recognize_float)))
    }

    pub fn number<T: FromStr>(&mut self) -> Outcome<T> {
        self.require(translatable!("a number in range"), |reader| reader.optional_numeral()?.parse().ok())
    }

    /// A word such as `tag3`, whose number is below `limit`.
    pub fn numbered(&mut self, prefix: &str, limit: usize) -> Outcome<usize> {
        self.require(msg!("a known {0}", prefix), |reader| {
            reader.take(preceded(tag(prefix), digit1))?.parse().ok().filter(|&number| number < limit)
        })
    }

    pub fn is_at_numbered(&self, prefix: &str) -> bool {
        (tag::<_, _, ()>(prefix), digit1).parse(self.rest).is_ok()
    }

    pub fn displacement(&mut self) -> Outcome<i64> {
        if self.is_at("+") || self.is_at("-") { self.number() } else { Ok(0) }
    }

    pub fn align(&mut self) -> Outcome<Align> {
        self.require(translatable!("a power of two"), |reader| {
            reader.number().ok().filter(|bytes: &u64| bytes.is_power_of_two()).map(Align::of)
        })
    }

    pub fn bytes(&mut self) -> Outcome<Vec<u8>> {
        let text = |input| unescape(input).map_err(|error| error.map(drop));
        self.require(translatable!("a string"), |reader| reader.take(delimited(char('"'), text, char('"'))))
    }

    pub fn string(&mut self) -> Outcome<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    pub fn ty(&mut self) -> Outcome<Type> {
        self.require(translatable!("a type"), |reader| {
            let (star, name) = reader.take((opt(char('*')), take_while1(is_word_character)))?;
            let mode = Mode::parse(&name.to_uppercase().replace('X', "x"))?;
            let is_valid = (mode.element().is_int() || mode.element().is_float())
                && (mode.is_scalable() || mode.fields() == 1)
                && (star.is_none() || mode.is_int());
            is_valid.then_some(Type { mode, is_pointer: star.is_some() })
        })
    }

    /// Items separated by commas, up to and over `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `before_param` reads what precedes each parameter's type.
    pub fn signature(&mut self, mut before_param: impl FnMut(&mut Self) -> Outcome<()>) -> Outcome<Signature> {
        self.expect("(")?;
        let params = self.list(")", |reader| before_param(reader).and_then(|()| reader.param()))?;
        self.expect("->")?;
        self.expect("(")?;
        Ok(Signature { params, results: self.list(")", Self::param)?, named: self.setting("named", Self::number)? })
    }

    fn param(&mut self) -> Outcome<Param> {
        let ty = self.ty()?;
        let extensions = [("signed", Extension::Sign), ("unsigned", Extension::Zero)];
        let extension = extensions.into_iter().find(|it| self.accept(it.0)).map_or(Extension::None, |it| it.1);
        let mut param = Param::new(ty, extension);
        param.align = self.setting("align", Self::align)?.unwrap_or(param.align);
        param.copied_bytes = self.setting("copied", Self::number)?;
        let part = self.setting("at", Self::number)?.zip(self.setting("of", Self::number)?);
        param.part = part.map(|(offset, whole)| Part { offset, whole });
        param.is_restrict = self.accept("restrict");
        param.is_static_chain = self.accept("static_chain");
        Ok(param)
    }
}
