//! What a test's directives ask for, at one optimization level.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::messages::{ExpectedMessage, MessageRules};
use crate::selector::{Expectation, Scope};
use crate::suite::Directive;
use crate::tools::Tools;
use crate::translation::msg;
use crate::{Result, tcl};

/// How far a test is taken.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Preprocess,
    #[default]
    Compile,
    Assemble,
    Link,
    Run,
}

#[derive(Default)]
pub struct Test {
    pub action: Action,
    pub unsupported: bool,
    pub flags: Vec<String>,
    pub additional_sources: Vec<PathBuf>,
    pub messages: MessageRules,
    pub compile_xfail: bool,
    pub run_xfail: bool,
    /// `dg-shouldfail`: the program must end with a status other than 0.
    pub should_fail: bool,
    /// The `dg-output` patterns, joined.
    pub output: Option<String>,
    pub timeout_factor: Option<f64>,
    /// The words of each `dg-final`.
    pub finals: Vec<Vec<String>>,
}

impl Test {
    pub fn read(path: &Path, directives: &[Directive], level: &str, tools: &Tools) -> Result<Self> {
        let named_lines = directives.iter().filter(|directive| directive.name == "dg-line");
        let mut reader = Reader {
            tools,
            folder: path.parent().unwrap_or(path),
            level,
            options: Vec::new(),
            additional_options: Vec::new(),
            named_lines: named_lines.filter_map(|line| Some((line.arguments.first()?.as_str(), line.line))).collect(),
            test: Self::default(),
        };
        // Flags come first, since the other directives may depend on them.
        let (flags, others): (Vec<_>, Vec<_>) =
            directives.iter().partition(|directive| directive.name.ends_with("-options"));
        for directive in flags.into_iter().chain(others) {
            reader
                .apply(directive)
                .map_err(|error| msg!("line {0}: {1}: {2}", directive.line, directive.name, error))?;
        }
        Ok(Self { flags: reader.scope().flags, ..reader.test })
    }
}

struct Reader<'a> {
    tools: &'a Tools,
    folder: &'a Path,
    level: &'a str,
    options: Vec<String>,
    additional_options: Vec<String>,
    named_lines: HashMap<&'a str, usize>,
    test: Test,
}

impl<'a> Reader<'a> {
    fn scope(&self) -> Scope<'a> {
        let mut flags = self.tools.flags.clone();
        flags.extend(self.level.split_whitespace().map(str::to_owned));
        flags.extend(self.options.iter().chain(&self.additional_options).cloned());
        Scope { tools: self.tools, flags }
    }

    fn flags(&self, text: &str) -> Result<Vec<String>> {
        let folder = self.folder.to_string_lossy();
        let words = shlex::split(text).ok_or(msg!("unbalanced quotes"))?;
        Ok(words.iter().map(|word| word.replace("$subdir", ".").replace("$srcdir", &folder)).collect())
    }

    fn apply(&mut self, directive: &Directive) -> Result<()> {
        let (scope, arguments) = (self.scope(), directive.arguments.as_slice());
        let first = || arguments.first().ok_or(msg!("an argument is missing"));
        let selected = || match arguments {
            [_, _, _, ..] => Err(msg!("too many arguments").into()),
            _ => scope.applies(arguments.get(1)),
        };
        let condition = || scope.holds_with_flags(arguments.get(1..).unwrap_or_default());
        match directive.name.strip_prefix("dg-").unwrap_or_default() {
            "do" => self.set_action(first()?, &arguments[1..])?,
            "options" if selected()? => self.options = self.flags(first()?)?,
            "additional-options" if selected()? => self.additional_options.extend(self.flags(first()?)?),
            "add-options" => self.additional_options.extend(self.flags(Tools::options_for(first()?)?)?),
            "additional-sources" if selected()? => {
                self.test.additional_sources.extend(first()?.split_whitespace().map(|name| self.folder.join(name)));
            }
            "require-effective-target" if selected()? => self.require(first()?)?,
            "require-alias" | "require-visibility" | "require-weak" => {
                self.require(&directive.name["dg-require-".len()..])?
            }
            "skip-if" => self.test.unsupported |= condition()?,
            "xfail-if" => self.test.compile_xfail |= condition()?,
            "xfail-run-if" => self.test.run_xfail |= condition()?,
            "shouldfail" => self.test.should_fail |= arguments.len() < 2 || condition()?,
            "output" if selected()? => self.test.output.get_or_insert_default().push_str(first()?),
            "timeout-factor" if selected()? => self.test.timeout_factor = Some(first()?.parse()?),
            "prune-output" => self.test.messages.pruned.push(tcl::regex(first()?)?),
            "excess-errors" => self.test.compile_xfail |= selected()?,
            kind @ ("error" | "warning" | "note" | "message" | "bogus") => self.expect_message(kind, directive)?,
            "final" => self.test.finals.push(tcl::words(first()?)?),
            // These did not apply.
            "options"
            | "additional-options"
            | "additional-sources"
            | "require-effective-target"
            | "output"
            | "timeout-factor" => {}
            // Levels and line names have been read already, and programs get the emulator's large stack.
            "levels" | "line" | "require-stack-size" => {}
            _ => return Err(msg!("unknown directive").into()),
        }
        Ok(())
    }

    fn require(&mut self, keyword: &str) -> Result<()> {
        self.test.unsupported |= !self.tools.is_effective_target(&self.scope().flags, keyword)?;
        Ok(())
    }

    fn set_action(&mut self, name: &str, selector: &[String]) -> Result<()> {
        self.test.action = match name {
            "preprocess" => Action::Preprocess,
            "compile" => Action::Compile,
            "assemble" => Action::Assemble,
            "link" => Action::Link,
            "run" => Action::Run,
            _ => return Err(msg!("unknown action '{0}'", name).into()),
        };
        match self.scope().expectation(Some(&selector.join(" ")))? {
            Expectation::Skip => self.test.unsupported = true,
            Expectation::Fail if self.test.action == Action::Run => self.test.run_xfail = true,
            Expectation::Fail => self.test.compile_xfail = true,
            Expectation::Pass => {}
        }
        Ok(())
    }

    /// The arguments are `PATTERN [COMMENT [SELECTOR [LINE]]]`.
    fn expect_message(&mut self, kind: &str, directive: &Directive) -> Result<()> {
        let arguments = &directive.arguments;
        let line = match arguments.get(3).map(|text| text.trim()) {
            None | Some(".") => directive.line,
            Some(text) if let Some(offset) = text.strip_prefix('.') => {
                directive.line.saturating_add_signed(offset.parse()?)
            }
            Some(text) if let Some(&line) = self.named_lines.get(text) => line,
            Some(text) => text.parse().map_err(|_| msg!("unknown line '{0}'", text))?,
        };
        let expectation = self.scope().expectation(arguments.get(2))?;
        if expectation != Expectation::Skip {
            let pattern = arguments.first().ok_or(msg!("a pattern is missing"))?;
            self.test.messages.expected.push(ExpectedMessage::new(kind, pattern, line, expectation)?);
        }
        Ok(())
    }
}
