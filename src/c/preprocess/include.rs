//! `#include`, and the stack of open files.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::conditional::Conditional;
use super::files::{Candidate, FileId};
use super::lexer::{Lexer, Syntax};
use super::print::FileChange;
use super::splice::JoinedText;
use super::{Preprocessor, predefined};
use crate::c::token::{Punct, Symbol, Token, TokenKind};
use crate::diagnostics::{Diagnostic, FixIt, Warning, msg};
use crate::options::MacroOption;
use crate::support::source::{Location, SourceText};

const MAX_INCLUDE_DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inclusion {
    Plain,
    /// `#include_next`
    Next,
    /// `#import`
    Once,
}

pub struct HeaderName {
    pub path: PathBuf,
    pub is_quoted: bool,
    pub location: Location,
}

pub struct OpenFile {
    pub lexer: Lexer,
    pub id: Option<FileId>,
    pub start: Location,
    pub first_token: Location,
    pub is_system: bool,
    next_folder: Option<usize>,
    pub conditionals: Vec<Conditional>,
    /// The macro of an include guard whose `#endif` is being read.
    pub closed_guard: Option<Symbol>,
}

impl OpenFile {
    fn new(lexer: Lexer, start: Location) -> Self {
        Self {
            lexer,
            id: None,
            start,
            first_token: Location::UNKNOWN,
            is_system: false,
            next_folder: None,
            conditionals: Vec::new(),
            closed_guard: None,
        }
    }

    /// Stands in before the first file is opened.
    pub fn none(syntax: Syntax) -> Self {
        Self::new(Lexer::new(Rc::new(JoinedText::verbatim(Vec::new())), Location::UNKNOWN, syntax), Location::UNKNOWN)
    }
}

impl Preprocessor<'_> {
    fn wants_trigraphs(&self) -> bool {
        self.options.trigraphs && !self.is_preprocessed
    }

    /// The value of `result`; a failure is fatal, and is blamed on the file `path`.
    pub(super) fn or_fatal<T>(&mut self, result: io::Result<T>, path: &Path, location: Location) -> Option<T> {
        result.map_err(|error| self.fatal(location, msg!("{0}: {1}", path.display(), error))).ok()
    }

    fn open(&mut self, id: FileId, is_system: bool, included_from: Location) -> Option<OpenFile> {
        let file = &mut self.files[id];
        file.was_entered = true;
        let (path, joined) = (file.path.clone(), file.joined.clone());
        let start = self.sources.add_file(&path.to_string_lossy(), file.text.clone(), included_from);
        let start = self.or_fatal(start, &path, included_from)?;
        if is_system {
            self.sources.add_line_marker(start, 1, None, true);
        }
        let mut lexer = Lexer::new(joined, start, self.syntax);
        if !self.syntax.keep_comments {
            lexer.peek(self.diagnostics);
        }
        let first_token = lexer.location(self.diagnostics);
        Some(OpenFile { id: Some(id), first_token, is_system, ..OpenFile::new(lexer, start) })
    }

    pub(super) fn open_main_file(&mut self, name: &str, text: Arc<SourceText>) -> Option<OpenFile> {
        let id = self.files.add(Path::new(name), text, self.wants_trigraphs());
        self.open(id, false, Location::UNKNOWN)
    }

    /// Reads directives that rgcc wrote itself, as a file called `name`.
    fn read_generated(&mut self, name: &str, directives: String, is_system: bool) {
        let path = Path::new(name);
        let Some(text) = self.or_fatal(SourceText::new(directives.into_bytes()), path, Location::UNKNOWN) else {
            return;
        };
        let id = self.files.add(path, text, false);
        if let Some(file) = self.open(id, is_system, Location::UNKNOWN) {
            self.print_file_change(file.start, None);
            self.read_file(file);
        }
    }

    /// Everything that comes before the main file: predefined macros, `-D`, `-U`, `-imacros` and `-include`.
    pub(super) fn read_command_line(&mut self) {
        let options = self.options;
        self.read_generated("<built-in>", predefined::directives(self.all_options, self.target), true);
        let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
        let directives = options.macros.iter().map(|option| match option {
            MacroOption::Define(text) if text.contains('=') => {
                format!("#define {}\n\n", first_line(text).replacen('=', " ", 1))
            }
            MacroOption::Define(name) => format!("#define {} 1\n", first_line(name)),
            MacroOption::Undefine(name) => format!("#undef {}\n", first_line(name)),
        });
        self.read_generated("<command-line>", directives.collect(), false);

        let header =
            |path: &Path, is_quoted| HeaderName { path: path.to_owned(), is_quoted, location: Location::UNKNOWN };
        let library_macros = header(Path::new("stdc-predef.h"), false);
        if !self.all_options.flags.freestanding
            && !options.no_standard_includes
            && self.find(&library_macros, false).is_some()
        {
            self.read_forced_header(&library_macros);
        }
        self.discarding = true;
        options.macro_files.iter().for_each(|path| self.read_forced_header(&header(path, true)));
        self.discarding = false;
        options.forced_includes.iter().for_each(|path| self.read_forced_header(&header(path, true)));
    }

    fn read_forced_header(&mut self, header: &HeaderName) {
        self.file = OpenFile::none(self.syntax);
        if let Some(file) = self.open_header(header, Inclusion::Plain) {
            self.print_file_change(file.start, None);
            self.read_file(file);
        }
    }

    /// The `<name>` or `"name"` that `operator` takes, written out or made by macros.
    pub(super) fn header_name(&mut self, operator: Token) -> Option<HeaderName> {
        let written = if self.pending.is_empty() { self.file.lexer.header_name(self.diagnostics) } else { None };
        let (text, location) = written.or_else(|| self.expanded_header_name(operator))?;
        if text.len() == 2 {
            self.error(location, msg!("empty filename in '{0}'", self.text(operator)));
            return None;
        }
        let path = String::from_utf8_lossy(&text[1..text.len() - 1]).into_owned().into();
        Some(HeaderName { path, is_quoted: text[0] == b'"', location })
    }

    fn expanded_header_name(&mut self, operator: Token) -> Option<(Vec<u8>, Location)> {
        let mut last = self.next_expanded();
        let (location, mut tokens) = (last.location, vec![last]);
        if last.is(Punct::Less) {
            while !last.is(Punct::Greater) && last.kind != TokenKind::Eof {
                last = self.next_expanded();
                tokens.push(last);
            }
        }
        let text = self.spell(tokens);
        if matches!(text[..], [b'"', .., b'"'] | [b'<', .., b'>']) {
            return Some((text, location));
        }
        self.error(location, msg!("'{0}' expects \"FILENAME\" or <FILENAME>", self.text(operator)));
        self.unread(last);
        None
    }

    /// Tries `probe` on each place where `header` may be, in order, until it finds something or fails.
    pub(super) fn search<T>(
        &mut self,
        header: &HeaderName,
        next: bool,
        probe: impl Fn(&mut Self, &Path) -> io::Result<Option<T>>,
    ) -> Option<(T, Candidate)> {
        let resume = self.file.next_folder.filter(|_| next);
        let mut index = resume.unwrap_or(if header.is_quoted { 0 } else { self.files.first_bracket_folder });
        let mut beside = ((header.is_quoted && resume.is_none()) || header.path.is_absolute()).then(|| {
            let folder = self.file.id.and_then(|id| self.files[id].path.parent()).unwrap_or(Path::new(""));
            Candidate { path: folder.join(&header.path), is_system: false, next_folder: Some(0) }
        });
        loop {
            let candidate = beside.take().or_else(|| {
                index += 1;
                self.files.candidate(index - 1, &header.path)
            })?;
            let found = probe(self, &candidate.path);
            if let Some(found) = self.or_fatal(found, &candidate.path, header.location)? {
                return Some((found, Candidate { is_system: candidate.is_system || self.file.is_system, ..candidate }));
            }
        }
    }

    pub(super) fn find(&mut self, header: &HeaderName, next: bool) -> Option<(FileId, Candidate)> {
        self.search(header, next, |this, path| this.files.load(path, this.wants_trigraphs()))
    }

    pub(super) fn report_missing(&mut self, header: &HeaderName) {
        if self.options.dependencies.allow_missing {
            return self.files.depend_on(&header.path, !header.is_quoted || self.file.is_system);
        }
        let mut error =
            Diagnostic::fatal(header.location, msg!("{0}: No such file or directory", header.path.display()));
        let folder = self.file.id.and_then(|id| self.files[id].path.parent()).filter(|_| header.is_quoted);
        if let Some(meant) = self.files.nearest(&header.path, folder) {
            let spelled =
                if header.is_quoted { format!("\"{}\"", meant.display()) } else { format!("<{}>", meant.display()) };
            error.message = msg!("{0}; did you mean '{1}'?", error.message, meant.display());
            error = error.with_fix_it(FixIt::Replace(spelled));
        }
        let advice = self.options.missing_library.clone().filter(|_| !header.is_quoted);
        error.notes.extend(advice.map(|advice| (Location::UNKNOWN, advice)));
        self.stop(error);
    }

    /// `None` if the header is missing, or if reading it again would add nothing.
    fn open_header(&mut self, header: &HeaderName, inclusion: Inclusion) -> Option<OpenFile> {
        let Some((id, place)) = self.find(header, inclusion == Inclusion::Next) else {
            self.report_missing(header);
            return None;
        };
        let is_guarded = self.files[id].guard.is_some_and(|guard| self.definition(guard).is_some());
        let is_spent =
            is_guarded || self.files.is_once_only(id) || (inclusion == Inclusion::Once && self.files[id].was_entered);
        if inclusion == Inclusion::Once {
            self.files.mark_once_only(id);
        }
        if is_spent {
            return None;
        }
        self.files.depend_on(&place.path, place.is_system);
        if self.options.print_includes && header.location != Location::UNKNOWN {
            self.includes.push((self.includers.len() + 1, place.path));
        }
        Some(OpenFile { next_folder: place.next_folder, ..self.open(id, place.is_system, header.location)? })
    }

    pub(super) fn include(&mut self, inclusion: Inclusion, directive: Token) {
        if inclusion != Inclusion::Plain {
            self.pedantic(directive.location, msg!("#{0} is an extension", self.text(directive)));
        }
        if inclusion == Inclusion::Once {
            self.diagnostics.warning(Warning::Deprecated, directive.location, msg!("#import is deprecated"));
        }
        let header = self.header_name(directive);
        if let Some(header) = &header {
            if self.options.keep_includes {
                let (open, close) = if header.is_quoted { ('"', '"') } else { ('<', '>') };
                let text = format!("#{} {open}{}{close}", self.text(directive), header.path.display());
                self.print_directive(directive.location, text.as_bytes());
            }
            let extra = self.next_expanded();
            self.report_extra_token(extra, directive);
        }
        self.finish_directive();
        if self.includers.len() == MAX_INCLUDE_DEPTH {
            return self.fatal(directive.location, msg!("#include nested more than {0} deep", MAX_INCLUDE_DEPTH));
        }
        if let Some(file) = header.and_then(|header| self.open_header(&header, inclusion)) {
            if let Some(printer) = self.printer.as_mut().filter(|_| !self.discarding) {
                printer.move_to(directive.location, self.sources);
            }
            self.print_file_change(file.start, Some(FileChange::Enter));
            self.includers.push(std::mem::replace(&mut self.file, file));
        }
    }

    /// At the end of a file, goes back to the one that included it. False if there is none.
    pub(super) fn leave_file(&mut self) -> bool {
        self.report_open_conditionals();
        let Some(includer) = self.includers.pop() else { return false };
        self.file = includer;
        let next_line = self.file.lexer.next_line(self.diagnostics);
        self.print_file_change(next_line, Some(FileChange::Return));
        true
    }
}
