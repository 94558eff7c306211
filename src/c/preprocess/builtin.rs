//! The macros whose value depends on where or how they are used, such as `__LINE__` and `__has_include`.

use std::path::Path;
use std::time::SystemTime;

use chrono::{DateTime, Local, NaiveDateTime};

use super::Preprocessor;
use super::define::{Macro, MacroKind};
use super::print::quoted;
use crate::c::literal::{Decoder, Encoding};
use crate::c::token::{Punct, Token, TokenFlags, TokenKind};
use crate::c::{attributes, builtins};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// The last second of the year 9999.
const LATEST_EPOCH: i64 = 253_402_300_799;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltinMacro {
    File,
    FileName,
    BaseFile,
    Line,
    Counter,
    IncludeLevel,
    Date,
    Time,
    Timestamp,
    /// Carried out only when it reaches the output.
    Pragma,
    Query(Query),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Include { next: bool },
    Embed,
    Attribute { standard_syntax: bool },
    Builtin,
    Feature { or_extension: bool },
}

const BUILTIN_MACROS: &[(&str, BuiltinMacro)] = &[
    ("__FILE__", BuiltinMacro::File),
    ("__FILE_NAME__", BuiltinMacro::FileName),
    ("__BASE_FILE__", BuiltinMacro::BaseFile),
    ("__LINE__", BuiltinMacro::Line),
    ("__COUNTER__", BuiltinMacro::Counter),
    ("__INCLUDE_LEVEL__", BuiltinMacro::IncludeLevel),
    ("__DATE__", BuiltinMacro::Date),
    ("__TIME__", BuiltinMacro::Time),
    ("__TIMESTAMP__", BuiltinMacro::Timestamp),
    ("_Pragma", BuiltinMacro::Pragma),
    ("__has_include", BuiltinMacro::Query(Query::Include { next: false })),
    ("__has_include_next", BuiltinMacro::Query(Query::Include { next: true })),
    ("__has_embed", BuiltinMacro::Query(Query::Embed)),
    ("__has_attribute", BuiltinMacro::Query(Query::Attribute { standard_syntax: false })),
    ("__has_cpp_attribute", BuiltinMacro::Query(Query::Attribute { standard_syntax: false })),
    ("__has_c_attribute", BuiltinMacro::Query(Query::Attribute { standard_syntax: true })),
    ("__has_builtin", BuiltinMacro::Query(Query::Builtin)),
    ("__has_feature", BuiltinMacro::Query(Query::Feature { or_extension: false })),
    ("__has_extension", BuiltinMacro::Query(Query::Feature { or_extension: true })),
];

/// The first standard in which `__has_feature(name)` holds.
fn feature_since(name: &str) -> Option<Standard> {
    match name.trim_matches('_') {
        "attribute_deprecated_with_message" | "enumerator_attributes" | "tls" => Some(Standard::C89),
        "c_alignas" | "c_alignof" | "c_atomic" | "c_generic_selections" | "c_static_assert" | "c_thread_local" => {
            Some(Standard::C11)
        }
        _ => None,
    }
}

impl Preprocessor<'_> {
    pub(super) fn define_builtin_macros(&mut self) {
        for &(name, builtin) in BUILTIN_MACROS {
            let name = self.interner.intern(name);
            let id = self.macros.push(Macro::new(name, MacroKind::Builtin(builtin), Location::UNKNOWN));
            self.names[name].definition = id.into();
        }
    }

    pub(super) fn number_token(&mut self, value: u32, location: Location) -> Token {
        Token::new(TokenKind::Number, self.interner.intern(value.to_string()), location)
    }

    fn string_token(&mut self, text: &str, location: Location) -> Token {
        Token::new(TokenKind::String, self.interner.intern(quoted(text)), location)
    }

    /// The text that `token` stands for, if it is a string without a prefix.
    pub(super) fn plain_string(&mut self, token: Token) -> Option<String> {
        let spelling = token.spelling(self.interner);
        if token.kind != TokenKind::String || Encoding::of(spelling) != Encoding::Plain {
            return None;
        }
        let mut units = Vec::new();
        Decoder {
            options: self.all_options,
            diagnostics: self.diagnostics,
            location: token.location,
            extension: false,
        }
        .append_units(spelling, Encoding::Plain, &mut units);
        Some(String::from_utf8_lossy(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>()).into_owned())
    }

    /// Makes the value of the macro that `name` names the next token. False if `name` stands for itself.
    pub(super) fn expand_builtin(&mut self, builtin: BuiltinMacro, name: Token) -> bool {
        let location = name.location;
        let position = self.sources.position(location);
        let line = position.map_or(0, |position| position.line);
        let file = position.map_or("", |position| position.file);
        let file = if builtin == BuiltinMacro::BaseFile { &self.main_file_name } else { file };
        let file = crate::options::map_prefix(&self.options.prefix_maps, file);
        let value = match builtin {
            BuiltinMacro::Pragma => return false,
            BuiltinMacro::File | BuiltinMacro::BaseFile => self.string_token(&file, location),
            BuiltinMacro::FileName => {
                self.string_token(&Path::new(&file).file_name().unwrap_or_default().to_string_lossy(), location)
            }
            BuiltinMacro::Line => self.number_token(line, location),
            BuiltinMacro::IncludeLevel => self.number_token(self.includers.len() as u32, location),
            BuiltinMacro::Counter => {
                self.counter += 1;
                self.number_token(self.counter - 1, location)
            }
            BuiltinMacro::Date | BuiltinMacro::Time | BuiltinMacro::Timestamp => self.time_token(builtin, name),
            BuiltinMacro::Query(query) => {
                let answer = self.nested(|this| this.answer(query, name)).flatten();
                self.number_token(answer.unwrap_or(0), location)
            }
        };
        self.pending.push(Token { flags: name.flags - TokenFlags::PAINTED, ..value });
        true
    }

    pub(super) fn current_file_time(&self) -> Option<SystemTime> {
        self.files[self.file.id?].path.metadata().ok()?.modified().ok()
    }

    /// Now, unless `SOURCE_DATE_EPOCH` asks for a reproducible build.
    fn start_time(&mut self, location: Location) -> NaiveDateTime {
        let Ok(epoch) = std::env::var("SOURCE_DATE_EPOCH") else { return Local::now().naive_local() };
        let seconds = epoch.parse().ok().filter(|seconds| (0..=LATEST_EPOCH).contains(seconds));
        if seconds.is_none() {
            self.error(location, msg!("SOURCE_DATE_EPOCH must be an integer from 0 to {0}", LATEST_EPOCH));
        }
        seconds.and_then(DateTime::from_timestamp_secs).unwrap_or_default().naive_utc()
    }

    fn time_token(&mut self, builtin: BuiltinMacro, name: Token) -> Token {
        let message = msg!("macro '{0}' might prevent reproducible builds", self.text(name));
        self.diagnostics.warning(Warning::DateTime, name.location, message);
        let start = self.start_time.unwrap_or_else(|| self.start_time(name.location));
        self.start_time = Some(start);
        let text = match builtin {
            BuiltinMacro::Date => start.format("%b %e %Y").to_string(),
            BuiltinMacro::Time => start.format("%T").to_string(),
            _ => match self.current_file_time() {
                Some(time) => DateTime::<Local>::from(time).format("%a %b %e %T %Y").to_string(),
                None => "??? ??? ?? ??:??:?? ????".to_owned(),
            },
        };
        self.string_token(&text, name.location)
    }

    fn answer(&mut self, query: Query, operator: Token) -> Option<u32> {
        if self.take_expanded(TokenKind::Punct(Punct::LeftParen)).is_none() {
            self.error(operator.location, msg!("missing '(' after '{0}'", self.text(operator)));
            return None;
        }
        if matches!(query, Query::Include { .. } | Query::Embed) && !self.file.lexer.in_directive {
            self.error(operator.location, msg!("'{0}' used outside of a directive", self.text(operator)));
        }
        match query {
            Query::Embed => self.has_embed(operator),
            Query::Include { next } => {
                let header = self.header_name(operator)?;
                if self.take_expanded(TokenKind::Punct(Punct::RightParen)).is_none() {
                    self.error(operator.location, msg!("missing ')' after the operand of '{0}'", self.text(operator)));
                }
                Some(self.find(&header, next).is_some().into())
            }
            Query::Attribute { standard_syntax } => {
                let (namespace, name) = self.queried_name(operator, true)?;
                let is_targets = !standard_syntax && self.target.claims_attribute(name.trim_matches('_'));
                Some(attributes::version(namespace.as_deref(), &name, standard_syntax).max(is_targets.into()))
            }
            Query::Builtin => {
                Some(builtins::is_builtin(&self.queried_name(operator, false)?.1, self.all_options).into())
            }
            Query::Feature { or_extension } => {
                let since = feature_since(&self.queried_name(operator, false)?.1);
                Some(since.is_some_and(|standard| or_extension || self.since(standard)).into())
            }
        }
    }

    /// The namespace and name that a query asks about, read up to its `)`.
    fn queried_name(&mut self, operator: Token, may_have_namespace: bool) -> Option<(Option<String>, String)> {
        let tokens = self.parenthesized_tokens()?;
        let word = |token: Token| token.identifier().map(|_| self.text(token));
        let name = match tokens[..] {
            [name] => word(name).map(|name| (None, name)),
            [namespace, ref scope @ .., name] if may_have_namespace && self.spell(scope.iter().copied()) == b"::" => {
                word(namespace).map(Some).zip(word(name))
            }
            _ => None,
        };
        if name.is_none() {
            self.error(operator.location, msg!("'{0}' requires an identifier", self.text(operator)));
        }
        name
    }
}
