//! The two parts of Tcl that directives are written in: lists of words, and regular expressions.

use fancy_regex::Regex;
use nom::branch::alt;
use nom::bytes::complete::is_not;
use nom::character::complete::{anychar, char, multispace0, none_of};
use nom::combinator::{all_consuming, recognize};
use nom::multi::{many0, many0_count, many1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::Result;
use crate::translation::msg;

/// Splits a list into its words, with one layer of braces or quotes removed from each.
pub fn words(text: &str) -> Result<Vec<String>> {
    let mut list = all_consuming(terminated(word_list, multispace0));
    Ok(list.parse(text).map_err(|_| msg!("unbalanced braces or quotes in: {0}", text.trim()))?.1)
}

/// Reads `{ word... }` from the start of `text`, and returns the words and what follows.
pub fn command(text: &str) -> Result<(Vec<String>, &str)> {
    let mut command = delimited(char('{'), word_list, (multispace0, char('}')));
    let (rest, words) = command.parse(text).map_err(|_| msg!("unbalanced braces or quotes in: {0}", text.trim()))?;
    Ok((words, rest))
}

fn word_list(text: &str) -> IResult<&str, Vec<String>> {
    let quoted = delimited(char('"'), many0(alt((escape, none_of("\"")))), char('"')).map(String::from_iter);
    let bare = many1(alt((escape, none_of(" \t\r\n\"{}")))).map(String::from_iter);
    many0(preceded(multispace0, alt((braced.map(str::to_owned), quoted, bare)))).parse(text)
}

fn escape(text: &str) -> IResult<&str, char> {
    let meaning = |letter| match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other => other,
    };
    preceded(char('\\'), anychar).map(meaning).parse(text)
}

/// The text between a brace and its partner, untouched. Counting keeps deep nesting off the stack.
fn braced(text: &str) -> IResult<&str, &str> {
    let (inner, _) = char('{').parse(text)?;
    let (mut rest, mut depth) = (inner, 1);
    while depth > 0 {
        let (at_brace, _) = many0_count(alt((is_not("\\{}"), recognize(escape)))).parse(rest)?;
        let (after, brace) = alt((char('{'), char('}'))).parse(at_brace)?;
        depth += if brace == '{' { 1 } else { -1 };
        rest = after;
    }
    Ok((rest, &inner[..inner.len() - rest.len() - 1]))
}

/// Compiles one of Tcl's regular expressions, in which `.` matches a newline unless `(?n)` comes first.
pub fn regex(pattern: &str) -> Result<Regex> {
    let (mode, body) = pattern.strip_prefix("(?n)").map_or(("(?s)", pattern), |body| ("(?m)", body));
    Regex::new(&format!("{mode}{}", translate(body)))
        .map_err(|error| msg!("bad pattern {0}: {1}", format!("{pattern:?}"), error).into())
}

/// Respells a Tcl regular expression for `fancy_regex`.
pub fn translate(pattern: &str) -> String {
    let mut out = String::new();
    // The length of `out` where the members of the open bracket expression start.
    let mut class_start = None;
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        let after = &rest[character.len_utf8()..];
        let mut taken = character.len_utf8();
        match (character, class_start) {
            ('\\', _) if let Some(escaped) = after.chars().next() => {
                taken += escaped.len_utf8();
                match escaped {
                    'm' => out.push_str(r"\<"),
                    'M' => out.push_str(r"\>"),
                    'y' => out.push_str(r"\b"),
                    'Y' => out.push_str(r"\B"),
                    'Z' => out.push_str(r"\z"),
                    _ if escaped.is_ascii_alphanumeric() => out.push_str(&rest[..taken]),
                    _ => out.push_str(&format!(r"\x{{{:x}}}", u32::from(escaped))),
                }
            }
            ('[', None) => {
                taken += usize::from(after.starts_with('^'));
                out.push_str(&rest[..taken]);
                class_start = Some(out.len());
            }
            ('[', Some(_)) if let Some(end) = rest.find(":]").filter(|_| after.starts_with(':')) => {
                taken = end + 2;
                out.push_str(&rest[..taken]);
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class_start = None;
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', character]),
            ('{', None) if !after.starts_with(|next: char| next.is_ascii_digit()) => out.push_str(r"\{"),
            _ => out.push(character),
        }
        rest = &rest[taken..];
    }
    out
}
