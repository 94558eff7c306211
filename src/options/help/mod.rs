//! The flag tables for people: `--help` here, and from the same entries the `manual` page and shell `completions`.

pub mod completions;
pub mod manual;

use super::switches::SWITCHES;
use super::table::{Argument, FLAGS, Flag, Group};
use crate::diagnostics::{Message, Warning, msg, translatable};

const FLAG_COLUMN_WIDTH: usize = 30;

/// Each group with its topic for `--help=`, and its heading.
const GROUPS: [(Group, &str, &str); 9] = [
    (Group::Overall, "common", translatable!("Overall")),
    (Group::Target, "target", translatable!("Target")),
    (Group::Language, "c", translatable!("Language")),
    (Group::Preprocessor, "c", translatable!("Preprocessor")),
    (Group::Diagnostics, "warnings", translatable!("Diagnostics")),
    (Group::Optimization, "optimizers", translatable!("Optimization")),
    (Group::CodeGeneration, "common", translatable!("Code generation")),
    (Group::Linker, "common", translatable!("Linking")),
    (Group::Developer, "common", translatable!("Looking inside")),
];

pub struct Section {
    pub topic: &'static str,
    pub heading: Message,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub spelling: String,
    /// What stands for its value, after the space or `=` that comes between.
    pub value: String,
    /// `no-` after its first letter turns it off.
    pub has_negation: bool,
    pub help: Message,
}

impl Entry {
    pub fn switch(spelling: String, help: Message) -> Self {
        Self { spelling, value: String::new(), has_negation: true, help }
    }

    fn of_flag(flag: &Flag) -> Self {
        let separator = match flag.argument {
            Argument::None | Argument::Joined => "",
            Argument::Either if flag.spelling.starts_with("--") => "=",
            Argument::Either | Argument::Separate => " ",
        };
        let (spelling, value) = (flag.spelling.to_owned(), format!("{separator}{}", flag.value_name));
        Self { spelling, value, has_negation: false, help: Message::of(flag.help) }
    }

    fn of_warning(warning: Warning) -> Self {
        let help = Message::of(warning.help());
        let groups: Vec<_> = warning.enabling_flags().map(|flag| format!("-W{flag}")).collect();
        let help = match groups.is_empty() {
            _ if warning.is_default() => msg!("{0} (on by default)", help),
            true => help,
            false => msg!("{0} (in {1})", help, groups.join(", ")),
        };
        Self::switch(format!("-W{}", warning.name()), help)
    }

    fn line(&self) -> String {
        let (usage, help) = (format!("{}{}", self.spelling, self.value), &self.help);
        match usage.len() < FLAG_COLUMN_WIDTH {
            true => format!("  {usage:FLAG_COLUMN_WIDTH$}{help}\n"),
            false => format!("  {usage}\n  {:FLAG_COLUMN_WIDTH$}{help}\n", ""),
        }
    }
}

/// Every flag. `machine_flags` are the sections of the targets that are of interest.
pub fn sections(machine_flags: Vec<Section>) -> Vec<Section> {
    let section = |(group, topic, heading)| Section { topic, heading: Message::of(heading), entries: entries(group) };
    let mut sections = Vec::from(GROUPS.map(section));
    let after_target = sections.iter().rposition(|section| section.topic == "target").map_or(0, |index| index + 1);
    sections.splice(after_target..after_target, machine_flags);
    sections
}

fn entries(group: Group) -> Vec<Entry> {
    let mut entries: Vec<_> = FLAGS.iter().filter(|flag| flag.group == group).map(Entry::of_flag).collect();
    let switches = SWITCHES.iter().filter(|switch| switch.group == group);
    entries.extend(switches.map(|switch| Entry::switch(format!("-f{}", switch.name), Message::of(switch.help))));
    if group == Group::Diagnostics {
        entries
            .extend(Warning::GROUPS.iter().map(|&(name, help)| Entry::switch(format!("-W{name}"), Message::of(help))));
        entries.extend(Warning::ALL.iter().copied().map(Entry::of_warning));
    }
    entries
}

fn negation_rule() -> Message {
    msg!("A plain -fNAME, -mNAME or -WNAME is turned off by -fno-NAME, -mno-NAME or -Wno-NAME.")
}

/// The whole help, or that for one `topic`.
pub fn text(topic: Option<&str>, sections: &[Section]) -> Result<String, Message> {
    let chosen = sections.iter().filter(|section| topic.is_none_or(|topic| topic == section.topic));
    let list = |section: &Section| String::from_iter(section.entries.iter().map(Entry::line));
    let parts: Vec<_> = chosen.map(|section| format!("{}:\n{}", section.heading, list(section))).collect();
    if parts.is_empty() {
        return Err(msg!("invalid argument '{0}' to '{1}'", topic.unwrap_or_default(), "--help="));
    }
    Ok(format!("{}\n\n{}\n{}", msg!("Usage: rgcc [FLAG]... FILE..."), parts.join("\n"), negation_rule()))
}
