//! Reading a target's `-m` flags. Each target lists its own in a `FlagTable`.

use super::{Error, nearest};
use crate::diagnostics::{Message, msg};
use crate::md::{Core, Description};
use crate::options::Options;
use crate::options::help::{Entry, Section};

/// Flags are named without their `-m`.
pub struct FlagTable {
    /// What `--help=target` calls the target.
    pub title: &'static str,
    /// The flags that take a value, each with a word for it and its help.
    pub valued: &'static [(&'static str, &'static str, &'static str)],
    /// The flags that `no-` turns off, each with its help.
    pub switches: &'static [(&'static str, &'static str)],
    /// Switches of GCC's that choose among equivalent sequences.
    pub without_effect: &'static [&'static str],
    /// Whole flags that are known in just this spelling, such as those that ask for what is always so.
    pub exact: &'static [&'static str],
}

/// The `-m` flags of a command line. Of two that disagree, the later holds.
#[derive(Clone, Copy)]
pub struct Flags<'a>(pub &'a [String]);

impl FlagTable {
    /// The command line's flags, if the table has them all.
    pub fn read<'a>(&self, options: &'a Options) -> Result<Flags<'a>, Message> {
        let switches = || self.switches.iter().map(|switch| switch.0).chain(self.without_effect.iter().copied());
        let valued = || self.valued.iter().map(|flag| flag.0);
        for flag in options.machine_flags.iter().filter(|flag| !self.exact.contains(&flag.as_str())) {
            let (name, is_known) = match flag.split_once('=') {
                Some((name, _)) => (name, valued().any(|known| known == name)),
                None => {
                    let name = flag.strip_prefix("no-").unwrap_or(flag);
                    (name, switches().any(|known| known == name))
                }
            };
            if !is_known {
                return Err(match nearest(name, switches().chain(valued())).filter(|&other| other != name) {
                    Some(other) => msg!("unrecognized command-line option '-m{0}'; did you mean '-m{1}'?", flag, other),
                    None => msg!("unrecognized command-line option '-m{0}'; --help=target lists them", flag),
                });
            }
        }
        Ok(Flags(&options.machine_flags))
    }

    pub fn help(&self) -> Section {
        let switch = |name: &str, help| Entry::switch(format!("-m{name}"), Message::of(help));
        let valued = self.valued.iter().map(|&(name, value, help)| Entry {
            value: format!("={value}"),
            has_negation: false,
            ..switch(name, help)
        });
        let entries = valued.chain(self.switches.iter().map(|&(name, help)| switch(name, help))).collect();
        Section { topic: "target", heading: msg!("{0} options", self.title), entries }
    }
}

impl<'a> Flags<'a> {
    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rev().find_map(|flag| flag.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Message> {
        let parse = |text: &str| text.parse().map_err(|_| msg!("'-m{0}=' needs a number, not '{1}'", name, text));
        self.value(name).map(parse).transpose()
    }

    pub fn switch(&self, name: &str) -> Option<bool> {
        self.0.iter().rfind(|flag| flag.strip_prefix("no-").unwrap_or(flag) == name).map(|flag| flag == name)
    }

    /// The `define_core` that `-mFLAG=` names. The name `help` lists them all.
    pub fn core<'d>(&self, flag: &str, description: &'d Description) -> Result<Option<&'d Core>, Error> {
        self.value(flag).map(|name| find_core(flag, name, description)).transpose()
    }
}

pub fn find_core<'a>(flag: &str, name: &str, description: &'a Description) -> Result<&'a Core, Error> {
    let cores = description.cores();
    if name == "help" {
        let row =
            |core: &Core| format!("  {:<18}{:<36}{}\n", core.name, core.summary, core.arch.as_deref().unwrap_or(""));
        return Err(Error::Listing(format!(
            "{}\n{}",
            msg!("Cores for -m{0}:", flag),
            cores.iter().map(row).collect::<String>()
        )));
    }
    cores.iter().find(|core| core.name == name).ok_or_else(|| {
        Error::Option(match nearest(name, cores.iter().map(|core| &*core.name)) {
            Some(other) => msg!("'-m{0}={1}': unknown core; did you mean '{2}'?", flag, name, other),
            None => msg!("'-m{0}={1}': unknown core; -m{0}=help lists them", flag, name),
        })
    })
}
