//! ISA strings: reads `-march`, and writes the canonical form that the assembler gets.
//! For example, `rv64gc_xthead` is `rv64i2p1_m2p0_…_xtheadba1p0_…`.
//!
//! Not here: which extensions exist and what they imply, which the description says.

use crate::diagnostics::{Message, msg};
use crate::md::Description;
use crate::target::nearest;
use std::fmt::{self, Write};

/// The canonical order of single letters, which is also that of the groups of `z` extensions.
const LETTERS: &str = "iemafdqlcbkjtpvnh";
const GENERAL: [&str; 7] = ["i", "m", "a", "f", "d", "zicsr", "zifencei"];

const PROFILES: [(&str, &str); 4] = [
    ("rvi20u32", "rv32i"),
    ("rvi20u64", "rv64i"),
    ("rva20u64", "rv64imafdc_ziccamoa_ziccif_zicclsm_ziccrse_zicntr_zicsr_za128rs"),
    (
        "rva22u64",
        "rv64imafdc_zic64b_zicbom_zicbop_zicboz_ziccamoa_ziccif_zicclsm_ziccrse_zicntr_zicsr_zihintpause_zihpm_za64rs_\
         zfhmin_zba_zbb_zbs_zkt",
    ),
];

#[derive(Clone, Debug)]
pub struct Arch {
    pub xlen: u32,
    /// In canonical order, with all that they imply.
    pub extensions: Vec<Enabled>,
}

#[derive(Clone, Debug)]
pub struct Enabled {
    pub name: String,
    pub version: Version,
    /// The string named it, so naming it again is a mistake.
    is_explicit: bool,
}

/// Major and minor.
pub type Version = (u32, u32);

impl Arch {
    /// The error is the reason alone, without the string.
    pub fn parse(text: &str, description: &Description) -> Result<Self, Message> {
        if text.contains(|c: char| !(c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')) {
            return Err(msg!("an ISA string has only lower-case letters, digits and underscores"));
        }
        let profile = PROFILES.iter().find_map(|(name, base)| Some((*base, text.strip_prefix(name)?)));
        let (base, additions) = profile.unwrap_or((text, ""));
        let (xlen, rest) = match base.split_at_checked(4) {
            Some(("rv32", rest)) => (32, rest),
            Some(("rv64", rest)) => (64, rest),
            _ => return Err(msg!("it must begin with 'rv32', 'rv64' or the name of a profile")),
        };
        if !rest.starts_with(['i', 'e', 'g']) {
            return Err(msg!("the first extension must be 'i', 'e' or 'g'"));
        }
        let mut arch = Self { xlen, extensions: Vec::new() };
        arch.add_all(rest, description)?;
        if profile.is_some() {
            arch.extensions.iter_mut().for_each(|extension| extension.is_explicit = false);
            arch.add_all(additions, description)?;
        }
        arch.close(description)?;
        Ok(arch)
    }

    pub fn has(&self, name: &str) -> bool {
        self.extensions.iter().any(|extension| extension.name == name)
    }

    /// What `.attribute arch` says: the extensions that a stock assembler knows, with their versions.
    pub fn for_assembler(&self, description: &Description) -> String {
        let known = self.extensions.iter().filter_map(|Enabled { name, version: (major, minor), .. }| {
            Some(format!("{}{major}p{minor}", description.extension(name)?.assembler_name.as_ref()?))
        });
        format!("rv{}{}", self.xlen, known.collect::<Vec<_>>().join("_"))
    }

    fn add_all(&mut self, text: &str, description: &Description) -> Result<(), Message> {
        for mut word in text.split('_') {
            while !word.is_empty() {
                let (name, version) = take_extension(&mut word, description);
                self.add(name, version, description)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, version: Option<Version>, description: &Description) -> Result<(), Message> {
        let name = match name {
            "g" => return GENERAL.iter().try_for_each(|name| self.imply(name, description)),
            "v" if version == Some((0, 7)) => return self.add("xtheadvector", None, description),
            "xthead" if self.xlen == 64 => "xtheadc",
            "xthead" if self.has("e") => "xtheadse",
            "xthead" => "xtheade",
            _ => name,
        };
        self.imply(name, description)?;
        let name = description.extension(name).map_or(name, |extension| &extension.name);
        for extension in self.extensions.iter_mut().filter(|extension| extension.name == name) {
            if std::mem::replace(&mut extension.is_explicit, true) {
                return Err(msg!("the extension '{0}' appears twice", name));
            }
            extension.version = version.unwrap_or(extension.version);
        }
        Ok(())
    }

    fn imply(&mut self, name: &str, description: &Description) -> Result<(), Message> {
        let Some(extension) = description.extension(name) else {
            let known = description.extensions().iter().map(|extension| &*extension.name).chain(["xthead"]);
            return Err(match nearest(name, known).filter(|_| name.len() > 1) {
                Some(other) => msg!("unknown extension '{0}'; did you mean '{1}'?", name, other),
                None => msg!("unknown extension '{0}'; -march=help lists them", name),
            });
        };
        if !self.has(&extension.name) {
            let mut numbers = extension.version.split('.').map(|number| number.parse().unwrap_or(0));
            let version = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
            self.extensions.push(Enabled { name: extension.name.clone(), version, is_explicit: false });
        }
        Ok(())
    }

    /// Adds what the extensions imply, checks them against each other, and sorts them.
    fn close(&mut self, description: &Description) -> Result<(), Message> {
        let mut done = 0;
        while let Some(extension) = self.extensions.get(done).and_then(|it| description.extension(&it.name)) {
            extension.implies.iter().try_for_each(|name| self.imply(name, description))?;
            done += 1;
        }
        for extension in self.extensions.iter().filter_map(|it| description.extension(&it.name)) {
            if let Some(other) = extension.conflicts.iter().find(|other| self.has(other)) {
                return Err(msg!("'{0}' and '{1}' exclude each other", extension.name, other));
            }
        }
        self.extensions.sort_by(|a, b| (rank(&a.name), &a.name).cmp(&(rank(&b.name), &b.name)));
        Ok(())
    }
}

/// A string that reads back as the same architecture.
impl fmt::Display for Arch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spelled = self.extensions.iter().map(|it| format!("{}{}p{}", it.name, it.version.0, it.version.1));
        write!(out, "rv{}{}", self.xlen, spelled.collect::<Vec<_>>().join("_"))
    }
}

fn rank(name: &str) -> (u8, usize) {
    let letter = |index: usize| name.get(index..=index).and_then(|it| LETTERS.find(it)).unwrap_or(LETTERS.len());
    match name.as_bytes() {
        [_] => (0, letter(0)),
        [b'z', ..] => (1, letter(1)),
        [b's', ..] => (2, 0),
        _ => (3, 0),
    }
}

/// Takes one name and its version off `word`, which has no underscore. A long name runs to the end.
fn take_extension<'a>(word: &mut &'a str, description: &Description) -> (&'a str, Option<Version>) {
    if !word.starts_with(['z', 's', 'x']) {
        let (name, rest) = word.split_at(1);
        *word = rest;
        return (name, take_version(word));
    }
    let whole = std::mem::take(word);
    let split_at = |length: usize| {
        let mut rest = &whole[length..];
        take_version(&mut rest).filter(|_| rest.is_empty()).map(|version| (&whole[..length], Some(version)))
    };
    // Names may end in digits themselves.
    let versioned = (1..whole.len()).filter(|_| description.extension(whole).is_none()).find_map(split_at);
    versioned.unwrap_or((whole, None))
}

/// Takes `2` or `2p1` off the front.
fn take_version(text: &mut &str) -> Option<Version> {
    fn number(text: &str) -> Option<(u32, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Some((digits.parse().ok()?, rest))
    }
    let (major, rest) = number(text)?;
    let (minor, rest) = rest.strip_prefix('p').and_then(number).unwrap_or((0, rest));
    *text = rest;
    Some((major, minor))
}

/// What `-march=help` prints.
pub fn listing(description: &Description) -> String {
    let mut text = format!("{}\n", msg!("Extensions for -march:"));
    for extension in description.extensions() {
        let _ = writeln!(text, "  {:<16}{:<6}{}", extension.name, extension.version, extension.summary);
    }
    let _ = writeln!(text, "  {:<22}xtheadc on RV64, xtheadse on RV32E, and otherwise xtheade", "xthead");
    let _ = writeln!(text, "Profiles: {}", PROFILES.map(|(name, _)| name).join(" "));
    text
}
