//! Takes one test file through compiling, checking, linking and running, once for each level.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::messages::has_error;
use crate::report::{Check, Outcome, Status};
use crate::scan::{Products, run_final};
use crate::selector::{Expectation, Scope};
use crate::suite::{self, Directive};
use crate::test::{Action, Test};
use crate::tools::{Finished, Tools};
use crate::translation::msg;
use crate::{Result, tcl};

/// Runs the test at `path` once for each of `levels` or, if there are none, for each of its `dg-levels`.
pub fn run_file(path: &Path, levels: &[String], tools: &Tools) -> Vec<Outcome> {
    let outcome =
        |level: &str, check| Outcome { test: format!("{} {level}", path.display()).trim_end().to_owned(), check };
    let file = match TestFile::read(path) {
        Ok(file) => file,
        Err(error) => return vec![outcome("", Check::unresolved(&error))],
    };
    let own_levels = file.directives.iter().rfind(|directive| directive.name == "dg-levels");
    let no_level = [String::new()];
    let choices = [levels, own_levels.map_or(&[], |directive| &directive.arguments)];
    let mut outcomes = Vec::new();
    for level in choices.into_iter().find(|levels| !levels.is_empty()).unwrap_or(&no_level) {
        let checks = file.run(level, tools).unwrap_or_else(|error| vec![Check::unresolved(&error)]);
        outcomes.extend(checks.into_iter().map(|check| outcome(level, check)));
    }
    outcomes
}

struct TestFile {
    path: PathBuf,
    source: String,
    directives: Vec<Directive>,
}

impl TestFile {
    fn read(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let source = suite::read_text(&path)?;
        let mut directives = suite::default_directives(&path)?;
        directives.extend(suite::directives(&source)?);
        Ok(Self { path, source, directives })
    }

    fn run(&self, level: &str, tools: &Tools) -> Result<Vec<Check>> {
        let test = Test::read(&self.path, &self.directives, level, tools)?;
        if test.unsupported {
            return Ok(vec![Check { status: Status::Unsupported, name: String::new(), detail: String::new() }]);
        }
        let folder = tools.working_folder(&self.path)?;
        let timeout = Duration::try_from_secs_f64(tools.timeout.as_secs_f64() * test.timeout_factor.unwrap_or(1.0))?;
        Attempt { file: self, test, tools, folder: folder.path(), timeout }.run()
    }
}

/// One test at one level, in a folder of its own.
struct Attempt<'a> {
    file: &'a TestFile,
    test: Test,
    tools: &'a Tools,
    folder: &'a Path,
    timeout: Duration,
}

impl Attempt<'_> {
    fn run(&self) -> Result<Vec<Check>> {
        let test = &self.test;
        let (stage, suffix) = if test.action == Action::Preprocess { ("-E", "i") } else { ("-S", "s") };
        let output = self.product(suffix);
        let compiled = self.execute(self.compiler().arg(stage).arg(&self.file.path).arg("-o").arg(&output))?;
        let (mut checks, excess) = test.messages.judge(&compiled.output)?;
        let status_fits = compiled.code() == Some(has_error(&compiled.output).into());
        let expectation = expected(test.compile_xfail);
        checks.push(Check::new("(test for excess errors)", excess.is_empty() && status_fits, expectation, || {
            let others = format!("$ {}\n{}", compiled.command, excess.join("\n"));
            if status_fits { others } else { compiled.transcript() }
        }));
        if !compiled.succeeded() {
            let is_explained = test.compile_xfail || !excess.is_empty() || !status_fits;
            if !is_explained && (test.action > Action::Compile || !test.finals.is_empty()) {
                checks.push(Check::unresolved(
                    &msg!("the compilation failed, so the remaining checks cannot be made").into(),
                ));
            }
            return Ok(checks);
        }

        let products = Products { source: &self.file.source, folder: self.folder, output: &output };
        let scope = Scope { tools: self.tools, flags: test.flags.clone() };
        for words in &test.finals {
            checks.extend(run_final(words, &products, &scope).unwrap_or_else(|error| vec![Check::unresolved(&error)]));
        }
        if test.action >= Action::Assemble {
            self.build_and_run(&output, &mut checks)?;
        }
        Ok(checks)
    }

    fn build_and_run(&self, assembly: &Path, checks: &mut Vec<Check>) -> Result<()> {
        let test = &self.test;
        let program = self.product("exe");
        let mut command = self.tools.linker(&test.flags)?.unwrap_or_else(|| {
            let mut compiler = self.compiler();
            compiler.args(["-x", "none"]);
            compiler
        });
        command.arg(assembly).arg("-o").arg(&program);
        let name = if test.action == Action::Assemble {
            command.arg("-c");
            "assembly test"
        } else {
            let is_dynamic = test.flags.iter().any(|flag| matches!(flag.as_str(), "-pie" | "-no-pie" | "-shared"));
            let libraries = test.flags.iter().filter(|flag| flag.starts_with("-l"));
            command.args(&test.additional_sources).args(libraries).arg("-lm").args((!is_dynamic).then_some("-static"));
            "link test"
        };
        let built = self.execute(&mut command)?;
        checks.push(Check::new(name, built.succeeded(), Expectation::Pass, || built.transcript()));
        if test.action == Action::Run && built.succeeded() {
            let ran = self.execute(&mut self.tools.emulator(&test.flags, &program)?)?;
            let passed = ran.status.is_some_and(|status| status.success() != test.should_fail);
            checks.push(Check::new("execution test", passed, expected(test.run_xfail), || ran.transcript()));
            if let Some(pattern) = test.output.as_ref().filter(|_| passed) {
                let detail = || {
                    similar::TextDiff::from_lines(pattern, &ran.output)
                        .unified_diff()
                        .header("expected", "actual")
                        .to_string()
                };
                checks.push(Check::new(
                    "output pattern test",
                    tcl::regex(pattern)?.is_match(&ran.output)?,
                    Expectation::Pass,
                    detail,
                ));
            }
        }
        Ok(())
    }

    fn product(&self, suffix: &str) -> PathBuf {
        self.folder.join(self.file.path.file_name().unwrap_or_default()).with_extension(suffix)
    }

    fn compiler(&self) -> Command {
        let mut command = self.tools.compiler(&["-fdiagnostics-plain-output".to_owned()]);
        command.args(&self.test.flags);
        command
    }

    fn execute(&self, command: &mut Command) -> Result<Finished> {
        self.tools.run(command.current_dir(self.folder), self.timeout)
    }
}

fn expected(xfail: bool) -> Expectation {
    if xfail { Expectation::Fail } else { Expectation::Pass }
}
