//! The preprocessor: from the main file to the tokens that the parser reads, or to the text that `-E` prints.
//!
//! Tokens come from two places: the lexer of the innermost open file, and `pending`, a stack of tokens that macros
//! have produced and that wait to be scanned again. A directive can only come from the lexer, so it always runs with
//! that stack empty.
//!
//! Not here: the values of literals and the meaning of most pragmas, which belong to the parser.
//! Checked by: `testsuite/cpp`.

mod assertion;
mod builtin;
mod conditional;
mod define;
mod directive;
mod embed;
mod expand;
mod expression;
mod files;
mod include;
mod lexer;
mod pragma;
mod predefined;
mod print;
mod splice;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hashbrown::{HashMap, HashSet};

pub use self::print::quoted;

use self::define::{BodyToken, Macro, MacroId, Name};
use self::files::Files;
use self::include::OpenFile;
use self::lexer::{Lexer, Syntax};
use self::print::Printer;
use self::splice::JoinedText;
use crate::c::token::{Interner, Punct, Symbol, Token, TokenFlags, TokenKind};
use crate::diagnostics::{Diagnostic, Diagnostics, Message, Warning, msg};
use crate::options::{Dialect, MacroDump, Options, PreprocessorOptions, Standard};
use crate::support::source::{Location, SourceMap, SourceText};
use crate::target::Target;

/// The most tokens in a translation unit once its macros are expanded.
const MAX_TOKENS: usize = 1 << 25;

/// What one run of the preprocessor works with.
pub struct Environment<'a> {
    pub options: &'a Options,
    pub target: &'a dyn Target,
    pub sources: &'a mut SourceMap,
    pub interner: &'a mut Interner,
    pub diagnostics: &'a mut Diagnostics,
}

/// A file that was read, for `-M`.
#[derive(Clone, Debug)]
pub struct Dependency {
    pub path: PathBuf,
    pub is_system: bool,
}

pub struct Preprocessed<T> {
    /// `None` after a fatal error.
    pub output: Option<T>,
    /// In the order of first use, without the main file and rgcc's own headers.
    pub dependencies: Vec<Dependency>,
    /// For `-H`, each header that was entered, after its depth from 1.
    pub includes: Vec<(usize, PathBuf)>,
}

/// The tokens of the translation unit whose main file is `text`. The last is `Eof`.
pub fn tokens(environment: Environment<'_>, name: &str, text: Arc<SourceText>) -> Preprocessed<Vec<Token>> {
    let mut preprocessor = Preprocessor::new(environment, None);
    preprocessor.output.reserve(text.bytes().len() / 8);
    preprocessor.run(name, text);
    let output = (!preprocessor.stopped).then_some(preprocessor.output);
    Preprocessed { output, dependencies: preprocessor.files.dependencies, includes: preprocessor.includes }
}

/// What `-E` prints for the translation unit whose main file is `text`.
pub fn text(environment: Environment<'_>, name: &str, text: Arc<SourceText>) -> Preprocessed<Vec<u8>> {
    let printer = Printer::new(&environment.options.preprocessor);
    let mut preprocessor = Preprocessor::new(environment, Some(printer));
    preprocessor.run(name, text);
    let output = match preprocessor.printer.take() {
        _ if preprocessor.stopped => None,
        _ if preprocessor.options.macro_dump == Some(MacroDump::Only) => Some(preprocessor.all_definitions()),
        printer => printer.map(Printer::finish),
    };
    Preprocessed { output, dependencies: preprocessor.files.dependencies, includes: preprocessor.includes }
}

/// The identifiers that mean something to the preprocessor outside a directive's name.
struct Words {
    defined: Symbol,
    va_args: Symbol,
    va_opt: Symbol,
    pragma_operator: Symbol,
}

struct Preprocessor<'a> {
    all_options: &'a Options,
    options: &'a PreprocessorOptions,
    target: &'a dyn Target,
    sources: &'a mut SourceMap,
    interner: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    syntax: Syntax,
    /// Only line markers and pragmas are left to act on.
    is_preprocessed: bool,
    words: Words,

    files: Files,
    /// The innermost open file, and those that include it.
    file: OpenFile,
    includers: Vec<OpenFile>,
    includes: Vec<(usize, PathBuf)>,
    main_file_name: String,
    main_file_start: Location,
    /// Inside a conditional group that is not taken.
    skipping: bool,
    last_directive: Location,

    names: SecondaryMap<Symbol, Name>,
    macros: PrimaryMap<MacroId, Macro>,
    bodies: Vec<BodyToken>,
    parameters: Vec<Symbol>,
    /// The stacks of `#pragma push_macro`.
    pushed_macros: HashMap<Symbol, Vec<Option<MacroId>>>,
    /// The names that `-dU` has last shown as undefined.
    shown_undefined: HashSet<Symbol>,
    assertions: HashMap<Symbol, HashSet<Vec<u8>>>,
    counter: u32,
    /// When `__DATE__` or `__TIME__` was first used.
    start_time: Option<chrono::NaiveDateTime>,

    /// Tokens to be scanned again; the next is last.
    pending: Vec<Token>,
    /// The macros being expanded, each with the length that `pending` has when its tokens are used up.
    active: Vec<expand::Active>,
    /// The spacing of the macro names that have vanished since the last token.
    carried_flags: TokenFlags,
    /// How many arguments and queries are being expanded, and how many `Eof`s on `pending` end them.
    nesting: usize,
    open_arguments: usize,
    /// The outermost macro use or token being worked on, and how many tokens it has produced so far.
    outermost: Location,
    expansion_work: usize,
    spare_buffers: Vec<Vec<Token>>,

    output: Vec<Token>,
    printer: Option<Printer>,
    /// Reading a file for its macros only.
    discarding: bool,
    /// A fatal error has been reported, and every read gives `Eof`.
    stopped: bool,
}

fn syntax(options: &Options, printing: bool) -> Syntax {
    let since = |standard| options.standard >= standard;
    let assembler = options.preprocessor.assembly;
    let gnu = options.dialect == Dialect::Gnu;
    Syntax {
        line_comments: since(Standard::C99) || gnu,
        digraphs: since(Standard::C94) || gnu,
        c99_tokens: since(Standard::C99) || gnu,
        unicode_literals: since(Standard::C11) || (gnu && since(Standard::C99)),
        raw_strings: gnu && since(Standard::C99) && !assembler,
        c23_tokens: since(Standard::C23),
        colon_colon: since(Standard::C23) || gnu,
        dollars: options.flags.dollars_in_identifiers && !assembler,
        keep_comments: printing && options.preprocessor.keep_comments,
        assembler,
    }
}

impl<'a> Preprocessor<'a> {
    fn new(environment: Environment<'a>, printer: Option<Printer>) -> Self {
        let Environment { options, target, sources, interner, diagnostics } = environment;
        let syntax = syntax(options, printer.is_some());
        let words = Words {
            defined: interner.intern("defined"),
            va_args: interner.intern("__VA_ARGS__"),
            va_opt: interner.intern("__VA_OPT__"),
            pragma_operator: interner.intern("_Pragma"),
        };
        Self {
            all_options: options,
            options: &options.preprocessor,
            target,
            sources,
            interner,
            diagnostics,
            syntax,
            is_preprocessed: options.flags.preprocessed,
            words,
            files: Files::new(&options.preprocessor),
            file: OpenFile::none(syntax),
            includers: Vec::new(),
            includes: Vec::new(),
            main_file_name: String::new(),
            main_file_start: Location::UNKNOWN,
            skipping: false,
            last_directive: Location::UNKNOWN,
            names: SecondaryMap::new(),
            macros: PrimaryMap::new(),
            bodies: Vec::new(),
            parameters: Vec::new(),
            pushed_macros: HashMap::new(),
            shown_undefined: HashSet::new(),
            assertions: HashMap::new(),
            counter: 0,
            start_time: None,
            pending: Vec::new(),
            active: Vec::new(),
            carried_flags: TokenFlags::empty(),
            nesting: 0,
            open_arguments: 0,
            outermost: Location::UNKNOWN,
            expansion_work: 0,
            spare_buffers: Vec::new(),
            output: Vec::new(),
            printer,
            discarding: false,
            stopped: false,
        }
    }

    fn run(&mut self, name: &str, text: Arc<SourceText>) {
        self.main_file_name = name.to_owned();
        let last_byte = text.bytes().len() - 1;
        let Some(main_file) = self.open_main_file(name, text) else { return };
        self.main_file_start = main_file.start;
        let end = main_file.start.plus(last_byte);
        self.print_file_change(main_file.start, None);
        if !self.is_preprocessed {
            self.restrict_variadic_names();
            self.define_builtin_macros();
            self.read_command_line();
            self.print_file_change(main_file.start, None);
        }
        self.read_file(main_file);
        self.warn_of_unused_macros();
        if !self.stopped {
            self.output.push(Token::new(TokenKind::Eof, Symbol::EMPTY, end));
        }
    }

    /// Reads a file that no other includes, and all that it includes.
    fn read_file(&mut self, file: OpenFile) {
        self.file = file;
        loop {
            let token = self.next_expanded();
            match token.kind {
                TokenKind::Eof if self.leave_file() => {}
                TokenKind::Eof => return,
                TokenKind::Identifier if token.symbol == self.words.pragma_operator => self.pragma_operator(token),
                _ => self.emit(token),
            }
        }
    }

    #[inline]
    fn emit(&mut self, token: Token) {
        if self.discarding {
            return;
        }
        match &mut self.printer {
            Some(printer) => printer.token(token, self.outermost, self.sources, self.interner),
            None if token.kind == TokenKind::Other => self.report_stray(token),
            None if self.output.len() >= MAX_TOKENS => {
                self.fatal(token.location, msg!("more than {0} tokens after preprocessing", MAX_TOKENS))
            }
            None if self.output.try_reserve(1).is_ok() => self.output.push(token),
            None => self.fatal(token.location, msg!("out of memory after {0} tokens", self.output.len())),
        }
    }

    #[cold]
    fn report_stray(&mut self, token: Token) {
        let spelling = token.spelling(self.interner);
        let message = match spelling.iter().find(|byte| matches!(byte, b'"' | b'\'')) {
            Some(&quote) => msg!("missing terminating {0} character", char::from(quote)),
            None if spelling[0].is_ascii_graphic() => msg!("stray '{0}' in program", char::from(spelling[0])),
            None => msg!("stray '\\{0}' in program", format!("{:o}", spelling[0])),
        };
        self.error(token.location, message);
    }

    /// The next token of the current file, whatever it is.
    #[inline]
    fn lex(&mut self) -> Token {
        let token = self.file.lexer.next(self.interner, self.diagnostics);
        if token.kind == TokenKind::Identifier && self.names[token.symbol].is_restricted {
            self.report_restricted_name(token);
        }
        token
    }

    /// The next token of the current file that is not part of a directive.
    #[inline]
    fn next_from_file(&mut self) -> Token {
        while !self.stopped {
            let token = self.lex();
            if !(token.is(Punct::Hash) && token.flags.contains(TokenFlags::STARTS_LINE)) {
                return token;
            }
            self.directives(token);
            if let Some(produced) = self.pending.pop() {
                return produced;
            }
        }
        Token::new(TokenKind::Eof, Symbol::EMPTY, self.outermost)
    }

    /// The tokens that `text` is made of, all placed at `location`.
    fn tokenize(&mut self, text: Vec<u8>, location: Location) -> Vec<Token> {
        let mut lexer = Lexer::new(Rc::new(JoinedText::verbatim(text)), location, self.syntax);
        let mut unheard = Diagnostics::new(Default::default());
        lexer.in_directive = true;
        let tokens = std::iter::repeat_with(|| lexer.next(self.interner, &mut unheard));
        let place = |token: Token| Token { location, flags: token.flags & TokenFlags::SPACE_BEFORE, ..token };
        tokens.take_while(|token| token.kind != TokenKind::Eof).map(place).collect()
    }

    fn since(&self, standard: Standard) -> bool {
        self.all_options.standard >= standard
    }

    fn is_gnu(&self) -> bool {
        self.all_options.dialect == Dialect::Gnu
    }

    fn text(&self, token: Token) -> String {
        token.text(self.interner).into_owned()
    }

    fn error(&mut self, location: Location, message: Message) {
        if !self.stopped {
            self.diagnostics.error(location, message);
            self.stopped = self.diagnostics.is_full();
        }
    }

    fn pedantic(&mut self, location: Location, message: Message) {
        self.diagnostics.pedwarn(Warning::Pedantic, location, message);
    }

    fn fatal(&mut self, location: Location, message: Message) {
        self.stop(Diagnostic::fatal(location, message));
    }

    fn stop(&mut self, reason: Diagnostic) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.diagnostics.report(reason);
        }
    }
}
