//! The manual page, in roff's `man` macros.

use std::fmt::Display;

use super::{Section, negation_rule};
use crate::diagnostics::msg;

pub fn page(sections: &[Section]) -> String {
    let mut lines = vec![
        r#".\" -*- coding: utf-8 -*-"#.to_owned(),
        format!(r#".TH RGCC 1 "" "rgcc {}""#, env!("CARGO_PKG_VERSION")),
        heading(".SH", msg!("NAME")),
        format!(r"rgcc \- {}", escaped(msg!("an optimizing C compiler whose back ends are text"))),
        heading(".SH", msg!("SYNOPSIS")),
        format!(r"\fBrgcc\fR {}", escaped(msg!("[FLAG]... FILE..."))),
        heading(".SH", msg!("DESCRIPTION")),
        escaped(msg!("rgcc compiles C, and runs the target's assembler and linker. It takes GCC's flags.")),
        escaped(negation_rule()),
        heading(".SH", msg!("OPTIONS")),
    ];
    for section in sections {
        lines.push(heading(".SS", &section.heading));
        for entry in &section.entries {
            lines.push(item(&format!(r"\fB{}\fI{}\fR", escaped(&entry.spelling), escaped(&entry.value)), &entry.help));
        }
    }
    lines.extend([
        heading(".SH", msg!("ENVIRONMENT")),
        item(r"\fBLANGUAGE, LC_ALL, LC_MESSAGES, LANG\fR", msg!("Choose the language of messages")),
        item(r"\fBRGCC_CATALOG\fR", msg!("Take the messages from this .po file")),
        heading(".SH", msg!("EXIT STATUS")),
        escaped(msg!("The status is 0, 1 after an error, or 4 after an internal error.")),
    ]);
    lines.join("\n")
}

fn heading(request: &str, text: impl Display) -> String {
    format!("{request} {}", escaped(text))
}

fn item(term: &str, text: impl Display) -> String {
    format!(".TP\n{term}\n{}", escaped(text))
}

fn escaped(text: impl Display) -> String {
    let text = text.to_string().replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq").replace('"', r"\(dq");
    if text.starts_with('.') { format!(r"\&{text}") } else { text }
}
