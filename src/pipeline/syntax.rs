//! The notation of `passes.def`: a series of `DIRECTIVE (argument, …)` with C comments.

use crate::diagnostics::{Diagnostic, msg};
use crate::support::source::Location;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while1};
use nom::character::complete::{char, multispace1};
use nom::combinator::{opt, recognize};
use nom::multi::{many0_count, separated_list0};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

pub struct Directive<'a> {
    pub name: &'a str,
    pub arguments: Vec<&'a str>,
    pub location: Location,
}

pub fn parse(text: &[u8], start: Location) -> Result<Vec<Directive<'_>>, Diagnostic> {
    let location = |rest: &[u8]| start.plus(text.len() - rest.len());
    let mut rest = blank(text).map_or(text, |(rest, _)| rest);
    let mut directives = Vec::new();
    while !rest.is_empty() {
        let arguments = delimited(punctuation('('), separated_list0(punctuation(','), word), punctuation(')'));
        let Ok((after, (name, arguments))) = terminated((word, arguments), opt(punctuation(';'))).parse(rest) else {
            return Err(Diagnostic::error(
                location(rest),
                msg!("expected a directive such as 'NEXT_PASS (pass_dce);'"),
            ));
        };
        directives.push(Directive { name, arguments, location: location(rest) });
        rest = after;
    }
    Ok(directives)
}

fn blank(input: &[u8]) -> IResult<&[u8], usize> {
    let block_comment = recognize((tag("/*"), take_until("*/"), tag("*/")));
    let line_comment = recognize((tag("//"), take_till(|byte| byte == b'\n')));
    many0_count(alt((multispace1, block_comment, line_comment))).parse(input)
}

fn word(input: &[u8]) -> IResult<&[u8], &str> {
    terminated(take_while1(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_'), blank)
        .map_res(str::from_utf8)
        .parse(input)
}

fn punctuation<'a>(mark: char) -> impl Parser<&'a [u8], Output = char, Error = nom::error::Error<&'a [u8]>> {
    terminated(char(mark), blank)
}
