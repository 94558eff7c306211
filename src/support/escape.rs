//! The string syntax of both IRs' text, which is that of `<[u8]>::escape_ascii`.

use nom::branch::alt;
use nom::bytes::complete::{is_not, take};
use nom::character::complete::{char, one_of};
use nom::combinator::value;
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use std::fmt::{Display, from_fn};

pub fn quoted(bytes: &[u8]) -> impl Display {
    from_fn(move |f| write!(f, "\"{}\"", bytes.escape_ascii()))
}

/// The bytes that the text up to the next bare quote, newline or substitute (`SourceText::text`) stands for.
pub fn unescape(input: &str) -> IResult<&str, Vec<u8>> {
    let hex = preceded(char('x'), take(2usize).map_res(|digits| u8::from_str_radix(digits, 16)));
    let named = alt((value(b'\n', char('n')), value(b'\r', char('r')), value(b'\t', char('t'))));
    let escape = preceded(char('\\'), alt((hex, named, one_of("\\\"'").map(|mark| mark as u8))));
    let plain = is_not("\\\"\n\x1a").map(|text: &str| text.as_bytes().to_vec());
    many0(alt((escape.map(|byte| vec![byte]), plain))).map(|pieces| pieces.concat()).parse(input)
}
