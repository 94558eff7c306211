//! `--help`, made from the flag tables.

use super::switches::SWITCHES;
use super::table::{Argument, FLAGS, Flag, Group};
use crate::diagnostics::{Message, Warning, msg};

const FLAG_COLUMN_WIDTH: usize = 30;

/// The whole help, or that for one `topic`. `target_flags` is the help for the `-m` flags.
pub fn text(topic: Option<&str>, target_flags: &str) -> Result<String, Message> {
    let sections = [
        (Group::Overall, "common", msg!("Overall:")),
        (Group::Target, "target", msg!("Target:")),
        (Group::Language, "c", msg!("Language:")),
        (Group::Preprocessor, "c", msg!("Preprocessor:")),
        (Group::Diagnostics, "warnings", msg!("Diagnostics:")),
        (Group::Optimization, "optimizers", msg!("Optimization:")),
        (Group::CodeGeneration, "common", msg!("Code generation:")),
        (Group::Linker, "common", msg!("Linking:")),
        (Group::Developer, "common", msg!("Looking inside:")),
    ];
    let chosen = sections.iter().filter(|section| topic.is_none_or(|topic| topic == section.1));
    let extra = |group| if group == Group::Target { target_flags } else { "" };
    let body: String =
        chosen.map(|&(group, _, ref heading)| format!("\n{heading}\n{}{}", section(group), extra(group))).collect();
    if body.is_empty() {
        return Err(msg!("invalid argument '{0}' to '{1}'", topic.unwrap_or_default(), "--help="));
    }
    let negation = msg!("A plain -fNAME or -WNAME is turned off by -fno-NAME or -Wno-NAME.");
    Ok(format!("{}\n{body}\n{negation}", msg!("Usage: rgcc [FLAG]... FILE...")))
}

fn section(group: Group) -> String {
    let flags = FLAGS.iter().filter(|flag| flag.group == group).map(|flag| (usage(flag), flag.help));
    let switches = SWITCHES
        .iter()
        .filter(|switch| switch.group == group)
        .map(|switch| (format!("-f{}", switch.name), switch.help));
    let warnings = Warning::ALL
        .iter()
        .filter(|_| group == Group::Diagnostics)
        .map(|warning| (format!("-W{}", warning.name()), warning.help()));
    flags.chain(switches).chain(warnings).map(|(usage, help)| line(&usage, help.trim_end_matches('.'))).collect()
}

fn usage(flag: &Flag) -> String {
    let separator = match flag.argument {
        Argument::None | Argument::Joined => "",
        Argument::Either if flag.spelling.starts_with("--") => "=",
        Argument::Either | Argument::Separate => " ",
    };
    format!("{}{separator}{}", flag.spelling, flag.value_name)
}

fn line(usage: &str, help: &str) -> String {
    if usage.len() < FLAG_COLUMN_WIDTH {
        format!("  {usage:FLAG_COLUMN_WIDTH$}{help}\n")
    } else {
        format!("  {usage}\n  {:FLAG_COLUMN_WIDTH$}{help}\n", "")
    }
}
