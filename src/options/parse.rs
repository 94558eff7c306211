//! Reads a command line in GCC's syntax against the flag tables.

use super::ignored::is_ignored;
use super::refused::is_refused;
use super::switches::{SWITCHES, Switch, implied_switches};
use super::table::{Argument, FLAGS, Flag};
use super::{Dialect, Flags, Input, Language, OptimizationLevel, Options, Stage, Standard};
use crate::diagnostics::{Message, msg};

impl Options {
    /// Reads `arguments`, which do not include the program's name, and reports every faulty one.
    pub fn parse(arguments: &[impl AsRef<str>]) -> Result<Self, Vec<Message>> {
        let mut parser = Parser::default();
        parser.read(&mut arguments.iter().map(AsRef::as_ref));
        parser.read_preprocessor_flags();
        parser.finish()
    }
}

#[derive(Default)]
pub struct Parser {
    pub options: Options,
    /// The `-x` in force.
    pub language: Option<Language>,
    /// The words of `-Wp,` and `-Xpreprocessor`.
    pub preprocessor_flags: Vec<String>,
    /// Switches wait for the end, because they override the defaults of an `-O` that comes later.
    pub(super) switches: Vec<(&'static Switch, bool)>,
    /// The last `-O` is `-Ofast`.
    is_fast: bool,
    errors: Vec<Message>,
}

impl Parser {
    /// What one flag says, if it is valid.
    pub(super) fn of_flag(flag: &str) -> Option<Self> {
        let mut parser = Self::default();
        parser.read_flag(flag, &mut std::iter::empty()).ok()?;
        parser.add_level_switches();
        Some(parser)
    }

    fn read(&mut self, words: &mut dyn Iterator<Item = &str>) {
        while let Some(word) = words.next() {
            if word == "-" || !word.starts_with('-') {
                self.options.driver.inputs.push(Input::File { path: word.into(), language: self.language });
            } else if let Err(error) = self.read_flag(word, words) {
                self.errors.push(error);
            }
        }
    }

    fn read_flag(&mut self, word: &str, words: &mut dyn Iterator<Item = &str>) -> Result<(), Message> {
        if let Some(name) = word.strip_prefix("-f") {
            let (name, on) = name.strip_prefix("no-").map_or((name, true), |name| (name, false));
            if self.set_switch(name, on).is_some() {
                return Ok(());
            }
        }
        // GCC takes its long single-dash flags with two dashes as well.
        let found =
            find_flag(word).or_else(|| word.strip_prefix('-').filter(|rest| rest.len() > 4).and_then(find_long));
        let Some((flag, joined)) = found else {
            return if is_ignored(word) {
                Ok(())
            } else if is_refused(word) {
                Err(msg!("'{0}' is not supported", word))
            } else if let Some(known) = suggest(word) {
                Err(msg!("unrecognized command-line option '{0}'; did you mean '{1}'?", word, known))
            } else {
                Err(msg!("unrecognized command-line option '{0}'", word))
            };
        };
        let value = match joined {
            Some(value) => value,
            None => words.next().ok_or_else(|| msg!("missing argument to '{0}'", word))?,
        };
        (flag.apply)(self, value).ok_or_else(|| msg!("invalid argument '{0}' to '{1}'", value, flag.spelling))
    }

    /// Here `-MD` and `-MMD` take the file's name, as they do for GCC's preprocessor.
    fn read_preprocessor_flags(&mut self) {
        let words = std::mem::take(&mut self.preprocessor_flags);
        let mut words = words.iter().flat_map(|word| {
            [Some(word.as_str()), matches!(word.as_str(), "-MD" | "-MMD").then_some("-MF")].into_iter().flatten()
        });
        self.read(&mut words);
    }

    pub fn set_level(&mut self, level: OptimizationLevel, is_fast: bool) {
        (self.options.level, self.is_fast) = (level, is_fast);
    }

    /// What `-Ofast` implies is a default, which the switches that were written override wherever they stand.
    fn add_level_switches(&mut self) {
        if self.is_fast {
            let written = std::mem::take(&mut self.switches);
            self.set_switch("fast-math", true);
            self.switches.extend(written);
        }
    }

    fn finish(mut self) -> Result<Options, Vec<Message>> {
        self.add_level_switches();
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        let mut options = self.options;
        options.flags = Flags::defaults_for(&options);
        for (switch, on) in self.switches {
            (switch.set)(&mut options.flags, on);
            options.named_switches.push(switch.name);
        }
        options.warnings.permissive = options.flags.permissive;
        options.preprocessor.trigraphs |= options.dialect == Dialect::Iso && options.standard < Standard::C23;
        Ok(options)
    }

    /// Records `-fNAME` or `-fno-NAME`; `None` if there is no such switch.
    pub fn set_switch(&mut self, name: &str, on: bool) -> Option<()> {
        let switch = SWITCHES.iter().find(|switch| switch.name == name);
        self.switches.extend(switch.map(|switch| (switch, on)));
        if name == "trapv" && on {
            self.set_switch("wrapv", false)?;
        }
        let implied = implied_switches(name);
        for &(name, value) in implied {
            self.set_switch(name, value == on)?;
        }
        (switch.is_some() || !implied.is_empty()).then_some(())
    }

    pub fn stop_at(&mut self, stage: Stage) {
        self.options.driver.stage = self.options.driver.stage.min(stage);
    }

    pub fn want_dependencies(&mut self, instead_of_output: bool, skip_system_headers: bool) {
        let dependencies = &mut self.options.preprocessor.dependencies;
        dependencies.wanted = true;
        dependencies.instead_of_output |= instead_of_output;
        dependencies.skip_system_headers = skip_system_headers;
        if instead_of_output {
            self.stop_at(Stage::Preprocess);
        }
    }

    pub fn pass_to_linker(&mut self, words: impl IntoIterator<Item: Into<String>>) {
        self.options.driver.inputs.extend(words.into_iter().map(|word| Input::Linker(word.into())));
    }
}

/// The longest flag that `word` spells, and its value unless that is the next word.
fn find_flag(word: &str) -> Option<(&'static Flag, Option<&str>)> {
    let matches = FLAGS.iter().filter_map(|flag| {
        let rest = word.strip_prefix(flag.spelling)?;
        let value = match (flag.argument, rest.is_empty()) {
            (Argument::None, true) | (Argument::Joined, _) => Some(rest),
            (Argument::Separate | Argument::Either, true) => None,
            (Argument::Either, false) if flag.spelling.starts_with("--") => Some(rest.strip_prefix('=')?),
            (Argument::Either, false) => Some(rest),
            (Argument::None | Argument::Separate, false) => return None,
        };
        Some((flag, value))
    });
    matches.max_by_key(|(flag, _)| flag.spelling.len())
}

fn find_long(word: &str) -> Option<(&'static Flag, Option<&str>)> {
    find_flag(word).filter(|(flag, _)| flag.spelling.len() > 4)
}

/// The known flag that is spelled most like `word`, if any is close.
fn suggest(word: &str) -> Option<String> {
    let (name, value) = word.split_once('=').map_or((word, String::new()), |(name, value)| (name, format!("={value}")));
    let switches = SWITCHES.iter().flat_map(|switch| [format!("-f{}", switch.name), format!("-fno-{}", switch.name)]);
    let flags = FLAGS.iter().map(|flag| flag.spelling.trim_end_matches('=').to_owned());
    let (distance, best) =
        flags.chain(switches).map(|known| (strsim::damerau_levenshtein(name, &known), known)).min()?;
    (distance > 0 && distance <= name.len() / 3).then(|| best + &value)
}
