//! The command line of `rgcc-md`. It loads a target as `rgcc` would, and compiles in memory where a command is about C.
//!
//! Not here: what the commands find out, which is in `md::tools`.

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};

use super::session::{Session, Unit};
use super::source::{Source, adapt_options};
use crate::diagnostics::{Message, msg, msg_plural, translatable};
use crate::md::tools::{self, Decoder, InsnCode, Prover, Recording, Report, Selection, Verdict};
use crate::options::{Language, Options, Stage};
use crate::target::Target;
use crate::translation::parse_command_line;

/// Checks, lists, explains, proves and measures machine descriptions.
#[derive(Parser)]
#[command(name = "rgcc-md", version, after_help = FLAGS_HELP)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

const FLAGS_HELP: &str = translatable!(
    "Flags of rgcc (--md=FILE, -march=, --target=, -O, -I, -D, ...) may stand anywhere, and FILE.md is \
    short for --md=FILE.md.\nThe default is -O2 and, without -march, every extension of the overlays.\n\
    A PATTERN is a name, a mnemonic, an extension or FILE:LINE, and may use *."
);

#[derive(Subcommand)]
enum Command {
    /// Report every fault in the overlays or, if there are none, in the built-in description
    Check,
    /// List patterns, one a line
    List {
        patterns: Vec<String>,
        /// Also those that the options leave out
        #[arg(long)]
        all: bool,
    },
    /// Print patterns with their iterators expanded
    Show {
        #[arg(required = true)]
        patterns: Vec<String>,
    },
    /// Say where a pattern matched, and where it nearly did and why not
    Explain { pattern: String, file: PathBuf },
    /// Print an overlay with one instruction for a function's largest expression
    Suggest { file: PathBuf, function: String },
    /// Prove that splits, peepholes or the rules of match.pd[:LINE] keep the meaning, or that an instruction equals a C function (needs z3)
    Prove {
        pattern: Option<String>,
        #[arg(requires = "function")]
        file: Option<PathBuf>,
        function: Option<String>,
        /// The work that z3 may spend on one question; the default takes about a second
        #[arg(long, default_value_t = 2_000_000, require_equals = true, value_parser = clap::value_parser!(u32).range(1..))]
        effort: u32,
    },
    /// Count the uses of the overlays' instructions, and compare bytes and estimated cycles without them
    Report {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Copy the output of objdump -d, naming the instructions that have a define_encoding
    Decode,
}

/// The failure has been reported.
struct Failed;

type Outcome<T = ()> = Result<T, Failed>;

struct Tool<'a> {
    session: Session<'a>,
    flags: Vec<String>,
}

struct Loaded {
    options: Options,
    target: Box<dyn Target>,
}

/// Returns whether the command succeeded and found nothing wrong.
pub fn run(command_line: Vec<OsString>) -> bool {
    let (own, flags) = separate_flags(command_line);
    let (command, mut messages) = (parse_command_line::<CommandLine>(own).command, io::stderr());
    let mut tool = Tool { session: Session::new(&mut messages), flags };
    let outcome = crate::md::Error::catch(|| tool.run(command));
    tool.described(outcome).flatten().is_ok()
}

fn separate_flags(command_line: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let mut words = command_line.into_iter();
    let (mut own, mut flags) = (Vec::from_iter(words.next()), vec!["-O2".to_owned()]);
    while let Some(word) = words.next() {
        match word.to_string_lossy().into_owned() {
            text if matches!(&*text, "--all" | "--json" | "--help" | "-h" | "--version" | "-V") => own.push(word),
            text if text.starts_with("--effort") => own.push(word),
            text if matches!(&*text, "--md" | "--target" | "-I" | "-D" | "-U" | "-include" | "-isystem") => {
                flags.extend(
                    std::iter::once(text).chain(words.next().map(|value| value.to_string_lossy().into_owned())),
                );
            }
            text if text.starts_with('-') => flags.push(text),
            text if text.ends_with(".md") => flags.push(format!("--md={text}")),
            _ => own.push(word),
        }
    }
    (own, flags)
}

impl Tool<'_> {
    fn run(&mut self, command: Command) -> Outcome {
        let loaded = self.load(&self.flags.clone())?;
        let (machine, only_overlays) = (loaded.target.machine(), !loaded.options.overlays.is_empty());
        match command {
            Command::Check => self.described(tools::lint(&*loaded.target, only_overlays)),
            Command::List { patterns, all } => {
                let selection = Selection {
                    words: &patterns,
                    only_overlays: only_overlays && patterns.is_empty(),
                    includes_disabled: all,
                };
                let codes = self.described(machine.select(&selection))?;
                self.print(&String::from_iter(codes.into_iter().map(|code| machine.summary(code) + "\n")))
            }
            Command::Show { patterns } => {
                let shown: Vec<_> =
                    self.select(&loaded, &patterns)?.into_iter().map(|code| machine.show(code)).collect();
                self.print(&shown.join("\n"))
            }
            Command::Explain { pattern, file } => {
                let (codes, mut recording) = (self.select(&loaded, &[pattern])?, self.compile(&loaded, &file)?);
                let sources = self.session.sources();
                self.print(&String::from_iter(
                    codes.into_iter().map(|code| tools::explain(machine, code, &mut recording, sources).0),
                ))
            }
            Command::Suggest { file, function } => self.suggest(&file, &function),
            Command::Prove { pattern, file, function, effort } => {
                self.prove(&loaded, pattern, file.zip(function), effort)
            }
            Command::Report { files, json } => self.report(&loaded, &files, json),
            Command::Decode => self.decode(&loaded),
        }
    }

    fn fail<T>(&mut self, message: Message) -> Outcome<T> {
        self.session.error(message);
        Err(Failed)
    }

    fn described<T>(&mut self, result: Result<T, crate::md::Error>) -> Outcome<T> {
        result.map_err(|error| self.session.description_error(&error)).or(Err(Failed))
    }

    fn print(&mut self, text: &str) -> Outcome {
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => self.fail(msg!("{0}", error)),
            result => result.or(Err(Failed)),
        }
    }

    fn load(&mut self, flags: &[String]) -> Outcome<Loaded> {
        let (options, target) =
            self.session.configure_with(flags, false, |options| options.inspects_description = true).ok_or(Failed)?;
        Ok(Loaded { options, target })
    }

    /// The patterns that the options allow or, if there are none, those that they leave out.
    fn select(&mut self, loaded: &Loaded, words: &[String]) -> Outcome<Vec<InsnCode>> {
        let select = |includes_disabled| {
            loaded.target.machine().select(&Selection { words, includes_disabled, only_overlays: false })
        };
        self.described(select(false).or_else(|_| select(true)))
    }

    fn compile(&mut self, loaded: &Loaded, file: &Path) -> Outcome<Recording> {
        let (recorder, mut options) = (loaded.target.machine().start_recording(), loaded.options.clone());
        let source = Source::new(file, Some(Language::C), &loaded.options.driver)
            .or_else(|error| self.fail(error))?
            .ok_or(Failed)?;
        let (text, name) = (source.read().or_else(|error| self.fail(error))?, source.name());
        adapt_options(&mut options, Language::C, source.dump_base());
        let unit = Unit { options: &options, target: &*loaded.target, name: &name, language: Language::C, text };
        self.session.translate(&unit, Stage::Compile).map(|_| recorder.take()).ok_or(Failed)
    }

    /// Only the history of `function`.
    fn compile_function(&mut self, loaded: &Loaded, file: &Path, function: &str) -> Outcome<Recording> {
        let mut recording = self.compile(loaded, file)?;
        recording.retain(|history| *history.name == *function);
        if recording.is_empty() {
            return self.fail(msg!(
                "{0} gives no code for a function '{1}'; a static one may have been inlined",
                file.display(),
                function
            ));
        }
        Ok(recording)
    }

    fn suggest(&mut self, file: &Path, function: &str) -> Outcome {
        let explorer = self.session.configure_with(&self.flags, false, |options| options.explores_expressions = true);
        let loaded = &explorer.map(|(options, target)| Loaded { options, target }).ok_or(Failed)?;
        let mut recording = self.compile_function(loaded, file, function)?;
        let (name, overlays) = tools::suggestions(loaded.target.machine(), &mut recording[0]);
        for overlay in overlays {
            let saved = tempfile::NamedTempFile::new()
                .and_then(|mut saved| saved.write_all(overlay.as_bytes()).map(|()| saved));
            let saved = saved.or_else(|error| self.fail(msg!("{0}", error)))?;
            let trial =
                self.load(&[&self.flags[..], &[format!("--md={}", saved.path().display()), "-w".into()]].concat())?;
            let (machine, mut recording) = (trial.target.machine(), self.compile_function(&trial, file, function)?);
            if machine
                .named(&name)
                .is_some_and(|code| tools::explain(machine, code, &mut recording, self.session.sources()).1)
            {
                return self.print(&overlay);
            }
        }
        self.fail(msg!("'{0}' has no expression of several instructions that reads at most three registers", function))
    }

    fn prove(
        &mut self,
        loaded: &Loaded,
        pattern: Option<String>,
        function: Option<(PathBuf, String)>,
        effort: u32,
    ) -> Outcome {
        let machine = loaded.target.machine();
        let recording = function.map(|(file, name)| self.compile_function(loaded, &file, &name)).transpose()?;
        let function = recording.as_ref().and_then(|recording| recording[0].optimized.as_ref());
        let mut prover = Prover::new(&*loaded.target, effort)
            .or_else(|error| self.fail(msg!("cannot run z3 ({0}); on Debian, install z3", error)))?;
        let mut counts = [0; 3];
        if let Some(chosen) = pattern.as_ref().filter(|it| it.starts_with("match.pd")) {
            for (line, rules) in tools::rules_by_line() {
                let title = format!("match.pd:{line}");
                if chosen == "match.pd" || *chosen == title {
                    counts[self.announce(&title, prover.prove_rules(&rules))?] += 1;
                }
            }
        } else {
            let only_overlays = pattern.is_none() && !loaded.options.overlays.is_empty();
            for code in self.described(machine.select(&Selection {
                words: pattern.as_slice(),
                only_overlays,
                includes_disabled: false,
            }))? {
                let verdict = match function {
                    Some(function) if machine.is_instruction(code) => prover.prove_function(code, function),
                    None if prover.is_replacement(code) => prover.prove_replacement(code),
                    _ => continue,
                };
                counts[self.announce(&machine.title(code), verdict)?] += 1;
            }
        }
        match (counts.iter().sum(), pattern) {
            (0, Some(pattern)) => {
                return self.fail(msg!(
                    "'{0}' is no split, peephole or rule, nor an instruction followed by a C file and a function",
                    pattern
                ));
            }
            (1, _) => {}
            _ => self
                .print(&format!("{}\n", msg!("{0} proved, {1} unknown, {2} wrong", counts[0], counts[1], counts[2])))?,
        }
        if counts[2] == 0 { Ok(()) } else { Err(Failed) }
    }

    /// Prints a verdict, and returns 0 for proved, 1 for unknown and 2 for wrong.
    fn announce(&mut self, title: &str, verdict: io::Result<Verdict>) -> Outcome<usize> {
        let (kind, text) = match verdict.or_else(|error| self.fail(msg!("z3 failed: {0}", error)))? {
            Verdict::Proved { cases } => (0, msg_plural!(cases, "proved ({0} case)", "proved ({0} cases)", cases)),
            Verdict::Unknown(reason) => (1, msg!("unknown: {0}", reason)),
            Verdict::Refuted(example) => (2, msg!("counter-example: {0}", example.replace('\n', "\n  "))),
        };
        self.print(&format!("{title}: {text}\n")).map(|()| kind)
    }

    fn report(&mut self, loaded: &Loaded, files: &[PathBuf], json: bool) -> Outcome {
        let machine = loaded.target.machine();
        let is_new = |name: &&str| {
            machine.description().extensions().iter().any(|it| it.from_overlay && name.starts_with(&it.name))
        };
        let strip = |options: &mut Options| {
            options.overlays.clear();
            for flag in options.machine_flags.iter_mut().filter(|flag| flag.starts_with("arch=")) {
                *flag = flag.split('_').filter(|name| !is_new(name)).collect::<Vec<_>>().join("_");
            }
        };
        let (mut discarded, mut report) = (io::sink(), Report::new(machine));
        let mut quiet = Tool { session: Session::new(&mut discarded), flags: Vec::new() };
        let stock =
            quiet.session.configure_with(&self.flags, false, strip).map(|(options, target)| Loaded { options, target });
        for file in files {
            let with = (machine, self.compile(loaded, file)?);
            match stock.as_ref().and_then(|stock| Some((stock.target.machine(), quiet.compile(stock, file).ok()?))) {
                Some(without) => report.add(&file.to_string_lossy(), with, without),
                None => {
                    self.session.warning(msg!(
                        "{0} needs the overlays, so it is compared with their emulation",
                        file.display()
                    ));
                    let emulated = self.load(&[&self.flags[..], &["-fmd-emulate".into(), "-w".into()]].concat())?;
                    report.add(
                        &file.to_string_lossy(),
                        with,
                        (emulated.target.machine(), self.compile(&emulated, file)?),
                    );
                }
            }
        }
        self.print(&if json { report.json() } else { report.text() })
    }

    fn decode(&mut self, loaded: &Loaded) -> Outcome {
        let decoder = self.described(Decoder::of(loaded.target.machine()))?;
        let mut out = io::BufWriter::new(io::stdout().lock());
        let copied = io::stdin().lock().split(b'\n').try_for_each(|line| {
            let line = line?;
            let named = str::from_utf8(&line).ok().and_then(|line| decoder.filter(line.trim_end_matches('\r')));
            out.write_all(named.as_ref().map_or(&line, |named| named.as_bytes())).and_then(|()| out.write_all(b"\n"))
        });
        match copied.and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => self.fail(msg!("{0}", error)),
            _ => Ok(()),
        }
    }
}
