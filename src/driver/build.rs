//! Carries out one command line: which stages each input goes through, and where their products go.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::installation::Installation;
use super::link::Link;
use super::output::{self, STANDARD_STREAM};
use super::programs::{Assembly, Programs};
use super::session::{Session, Translated, Unit};
use super::source::{Source, adapt_options};
use super::{arguments, dependencies, file_error, print_message, query, text_link};
use crate::c::preprocess::Dependency;
use crate::diagnostics::{Message, msg};
use crate::options::{Input, Language, MacroDump, Options, Stage};
use crate::support::files::Scratch;
use crate::target::Target;
use crate::target::toolchain::TextLinker;

/// Whether the command succeeded.
pub fn run(command_line: Vec<OsString>) -> bool {
    let mut messages = io::stderr();
    let wants_color = messages.is_terminal() && std::env::var_os("TERM").is_some_and(|terminal| terminal != "dumb");
    let mut session = Session::new(&mut messages);
    let outcome = arguments::expand(command_line).and_then(|words| match session.configure(&words, wants_color) {
        Some((options, target)) => {
            // The program is about to end, and taking the machine description apart is a tenth of a small file's time.
            let target = ManuallyDrop::new(target);
            Build { options: &options, target: &**target, session: &mut session, rule_files: Vec::new() }.run()
        }
        None => Ok(()),
    });
    if let Err(message) = outcome {
        session.error(message);
    }
    !session.failed
}

struct Build<'a, 'messages> {
    options: &'a Options,
    target: &'a dyn Target,
    session: &'a mut Session<'messages>,
    /// The files that gather the make rules of all inputs, each with its text so far.
    rule_files: Vec<(PathBuf, String)>,
}

/// What the linker gets for one input.
enum Linkable {
    Word(OsString),
    /// With the object's name under `-save-temps`.
    Assembly(Assembly, PathBuf),
}

impl<'a> Build<'a, '_> {
    fn run(&mut self) -> Result<(), Message> {
        let driver = &self.options.driver;
        if let Some(query) = &driver.query {
            let answer = query::answer(query, self.target, Installation::find(driver, self.target).as_ref())?;
            return output::write(Path::new(STANDARD_STREAM), (answer + "\n").as_bytes());
        }
        if driver.verbose || driver.dry_run {
            self.describe_self();
            if driver.inputs.is_empty() {
                return Ok(());
            }
        }
        self.check_files()?;
        let mut linkables = Vec::new();
        for input in &driver.inputs {
            match self.process(input) {
                Ok(linkable) => linkables.extend(linkable),
                Err(message) => self.session.error(message),
            }
        }
        for (path, text) in &self.rule_files {
            output::write(path, text.as_bytes())?;
        }
        if driver.stage == Stage::Link && !self.session.failed { self.link(linkables) } else { Ok(()) }
    }

    /// Build systems read the header folders from this text, so it is not translated.
    fn describe_self(&self) {
        let preprocessor = &self.options.preprocessor;
        let lines = |lists: &[&Vec<PathBuf>]| -> String {
            lists.iter().copied().flatten().map(|folder| format!(" {}\n", folder.display())).collect()
        };
        print_message(&format!("Target: {}\n{}", self.target.triple(), query::version_line()));
        if !self.options.driver.inputs.is_empty() {
            let (library, after) = (&preprocessor.library_folders, &preprocessor.after_folders);
            print_message(&format!(
                "#include \"...\" search starts here:\n{}#include <...> search starts here:\n{}End of search list.",
                lines(&[&preprocessor.quote_folders]),
                lines(&[&preprocessor.include_folders, &preprocessor.system_folders, library, after])
            ));
        }
    }

    fn check_files(&self) -> Result<(), Message> {
        let driver = &self.options.driver;
        let files = driver.inputs.iter().filter_map(|input| match input {
            Input::File { path, language } => Some((path, *language)),
            Input::Linker(_) => None,
        });
        let is_source = |(path, language): &(&PathBuf, _)| matches!(Source::new(path, *language, driver), Ok(Some(_)));
        if files.clone().next().is_none() && (driver.stage != Stage::Link || driver.inputs.is_empty()) {
            return Err(msg!("no input files"));
        }
        let Some(output) = &driver.output else { return Ok(()) };
        if !matches!(driver.stage, Stage::Link | Stage::CheckSyntax) && files.clone().filter(is_source).count() > 1 {
            return Err(msg!("cannot specify '-o' with '-c', '-S' or '-E' with multiple files"));
        }
        if output == STANDARD_STREAM && driver.stage >= Stage::Assemble {
            return Err(msg!("cannot write an object or a program to standard output"));
        }
        let place = output.canonicalize().ok().filter(|place| place.is_file());
        match files.clone().find(|(path, _)| place.is_some() && path.canonicalize().ok() == place) {
            Some((path, _)) => Err(msg!("input file '{0}' is the same as output file", path.display())),
            None => Ok(()),
        }
    }

    /// Takes `input` through every stage before linking.
    fn process(&mut self, input: &Input) -> Result<Option<Linkable>, Message> {
        let driver = &self.options.driver;
        let (path, language) = match input {
            Input::Linker(word) => return Ok(Some(Linkable::Word(word.into()))),
            Input::File { path, language } => (path, *language),
        };
        let source = Source::new(path, language, driver)?;
        let Some(source) =
            source.filter(|source| source.language != Language::Assembly || driver.stage >= Stage::Assemble)
        else {
            if driver.stage != Stage::Link {
                self.session.warning(msg!("{0}: linker input file unused because linking not done", path.display()));
            }
            return Ok(Some(Linkable::Word(path.into())));
        };
        let assembly = match source.language {
            Language::Assembly if source.is_standard_input() => Assembly::Text(source.read()?.bytes().to_vec()),
            Language::Assembly => {
                path.metadata().map(|_| Assembly::File(path.clone())).map_err(|error| file_error(path, &error))?
            }
            _ if driver.dry_run => Assembly::Text(Vec::new()),
            _ => match self.translate(&source)? {
                Some(text) => Assembly::Text(text),
                None => return Ok(None),
            },
        };
        match (driver.stage, assembly) {
            (Stage::Link, assembly) => return Ok(Some(Linkable::Assembly(assembly, source.auxiliary("o")))),
            (Stage::Assemble, assembly) if self.target.text_linker().is_some() => {
                if !driver.dry_run {
                    output::write(&source.output(), &text_link::text_of(assembly)?)?;
                }
            }
            (Stage::Compile, Assembly::Text(text))
                if !driver.dry_run
                    && let Some(linker) = self.target.text_linker() =>
            {
                output::write(&source.output(), &text_link::link(linker, self.target.triple(), vec![text], false)?)?;
            }
            (Stage::Assemble, assembly) => {
                Programs { options: self.options, installation: &self.installation()? }
                    .assemble(&assembly, &source.output())?;
            }
            (Stage::Preprocess | Stage::Compile, Assembly::Text(text)) if !driver.dry_run => {
                output::write(&source.output(), &text)?
            }
            (Stage::Preprocess | Stage::CheckSyntax | Stage::Compile, _) => {}
        }
        Ok(None)
    }

    /// The preprocessed text or the assembly. `None` if there is none to write, as after errors.
    fn translate(&mut self, source: &Source) -> Result<Option<Vec<u8>>, Message> {
        let driver = &self.options.driver;
        let mut options = self.options.clone();
        adapt_options(&mut options, source.language, source.dump_base());
        let unit = Unit {
            options: &options,
            target: self.target,
            name: &source.name(),
            language: source.language,
            text: source.read()?,
        };

        if source.language == Language::PreprocessedC {
            dependencies::check_markers(unit.name, unit.text.bytes(), &self.compiler_inputs())?;
        }
        if driver.save_temporaries && driver.stage > Stage::Preprocess && source.language == Language::C {
            // Its messages would come twice.
            if let Some(Translated { text, .. }) = Session::new(&mut io::sink()).translate(&unit, Stage::Preprocess) {
                output::write(&source.auxiliary("i"), &text)?;
            }
        }
        let translated = self.session.translate(&unit, driver.stage);
        if let Some((suffix, reports)) = self.session.log.take_file() {
            output::write(&options.dumps.base.with_added_extension(suffix), reports.as_bytes())?;
        }
        let Some(Translated { mut text, headers }) = translated else {
            return Ok(None);
        };
        if driver.save_temporaries && driver.stage > Stage::Compile {
            output::write(&source.auxiliary("s"), &text)?;
        }
        let preprocessor = &options.preprocessor;
        if driver.stage == Stage::Preprocess
            && !preprocessor.no_line_markers
            && preprocessor.macro_dump != Some(MacroDump::Only)
        {
            text.splice(..0, dependencies::markers(unit.name, &self.compiler_inputs())?.into_bytes());
        }
        let wishes = &options.preprocessor.dependencies;
        if wishes.wanted {
            self.add_make_rule(source, &headers);
        }
        Ok((!wishes.instead_of_output).then_some(text))
    }

    /// The user's files that change the compiler itself.
    fn compiler_inputs(&self) -> Vec<&'a Path> {
        self.target.machine().description().overlay_files().chain(self.options.passes_file.as_deref()).collect()
    }

    fn add_make_rule(&mut self, source: &Source, headers: &[Dependency]) {
        let (driver, wishes) = (&self.options.driver, &self.options.preprocessor.dependencies);
        let headers = headers.iter().filter(|header| !(header.is_system && wishes.skip_system_headers));
        let files: Vec<_> = headers.map(|header| header.path.as_path()).chain(self.compiler_inputs()).collect();
        let target = driver
            .output
            .clone()
            .filter(|_| driver.stage > Stage::Preprocess)
            .unwrap_or_else(|| source.with_suffix("o"));
        let rule =
            dependencies::rule(wishes, &target, Some(source.path).filter(|_| !source.is_standard_input()), &files);
        let path = wishes.file.clone().unwrap_or_else(|| match &driver.output {
            _ if wishes.instead_of_output => source.output(),
            Some(output) => output.with_extension("d"),
            None => source.with_suffix("d"),
        });
        match self.rule_files.last_mut().filter(|file| file.0 == path) {
            Some(file) => file.1 += &rule,
            None => self.rule_files.push((path, rule)),
        }
    }

    fn installation(&self) -> Result<Installation<'a>, Message> {
        Installation::find(&self.options.driver, self.target)
            .ok_or_else(|| msg!("{0} has no GNU assembler or linker; use -S", self.target.triple()))
    }

    fn link_text(&self, linker: &TextLinker, linkables: Vec<Linkable>) -> Result<(), Message> {
        let (driver, mut units) = (&self.options.driver, Vec::new());
        for linkable in linkables {
            let assembly = match linkable {
                Linkable::Word(word) => text_link::object(&word)?,
                Linkable::Assembly(assembly, _) => Some(assembly),
            };
            units.extend(assembly.map(text_link::text_of).transpose()?);
        }
        if driver.dry_run {
            return Ok(());
        }
        let program = text_link::link(linker, self.target.triple(), units, true)?;
        output::write(driver.output.as_deref().unwrap_or(Path::new("a.out")), &program)
    }

    fn link(&mut self, linkables: Vec<Linkable>) -> Result<(), Message> {
        if let Some(linker) = self.target.text_linker() {
            return self.link_text(linker, linkables);
        }
        let driver = &self.options.driver;
        let installation = self.installation()?;
        let programs = Programs { options: self.options, installation: &installation };
        let link = Link::new(driver, &installation);
        if let Some(doubt) = link.check_libraries()? {
            self.session.warning(doubt);
        }
        let temporary_folder = std::env::temp_dir();
        let scratch = Scratch::new_in(&temporary_folder).map_err(|error| file_error(&temporary_folder, &error))?;
        let mut inputs = Vec::new();
        for (index, linkable) in linkables.into_iter().enumerate() {
            inputs.push(match linkable {
                Linkable::Word(word) => word,
                Linkable::Assembly(assembly, saved_name) => {
                    let object = if driver.save_temporaries { saved_name } else { scratch.path(format!("{index}.o")) };
                    programs.assemble(&assembly, &object)?;
                    object.into()
                }
            });
        }
        if self.session.failed {
            return Ok(());
        }
        programs.link(&link.arguments(inputs)?, driver.output.as_deref().unwrap_or(Path::new("a.out")))
    }
}
