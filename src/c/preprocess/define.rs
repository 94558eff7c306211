//! `#define` and `#undef`: checks a definition, and works out once what each token of its body is for.

use std::ops::Range;

use cranelift_entity::entity_impl;
use cranelift_entity::packed_option::PackedOption;

use super::Preprocessor;
use super::builtin::BuiltinMacro;
use crate::c::token::{Punct, Symbol, Token, TokenFlags, TokenKind};
use crate::diagnostics::{Diagnostic, Message, Warning, msg};
use crate::options::{MacroDump, Standard};
use crate::support::source::Location;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MacroId(u32);
entity_impl!(MacroId, "macro");

/// What the preprocessor knows about an identifier.
#[derive(Clone, Copy, Default)]
pub struct Name {
    pub definition: PackedOption<MacroId>,
    /// While a definition is being read, one more than the index of the parameter of this name.
    parameter: u16,
    /// Poisoned, or one of the two names that only a variadic macro may use.
    pub is_restricted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroKind {
    Object,
    Function,
    /// The last parameter takes all the remaining arguments.
    Variadic,
    Builtin(BuiltinMacro),
}

pub struct Macro {
    pub name: Symbol,
    pub kind: MacroKind,
    pub location: Location,
    pub parameters: Range<usize>,
    pub body: Range<usize>,
    /// No token of the body has a role.
    pub is_plain: bool,
    pub is_being_expanded: bool,
    pub is_used: bool,
}

impl Macro {
    pub fn new(name: Symbol, kind: MacroKind, location: Location) -> Self {
        let (parameters, body) = (0..0, 0..0);
        Self { name, kind, location, parameters, body, is_plain: true, is_being_expanded: false, is_used: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Parameter(u16),
    /// The `#` before a parameter or `__VA_OPT__`.
    Stringify,
    Paste,
    /// `__VA_OPT__`, with the number of tokens between its parentheses.
    Optional(u32),
}

#[derive(Clone, Copy)]
pub struct BodyToken {
    pub token: Token,
    pub role: Role,
}

type Checked<T> = Result<T, (Location, Message)>;

impl Preprocessor<'_> {
    pub(super) fn definition(&self, name: Symbol) -> Option<MacroId> {
        self.names[name].definition.expand()
    }

    /// Whether `name` is a macro, which counts as a use of it.
    pub(super) fn test_defined(&mut self, name: Symbol) -> bool {
        match self.definition(name) {
            Some(id) => self.mark_used(id),
            None if self.options.macro_dump == Some(MacroDump::Used) && self.shown_undefined.insert(name) => {
                self.print_after_line(&[b"#undef ", self.interner.bytes(name)].concat());
            }
            None => {}
        }
        self.definition(name).is_some()
    }

    #[inline]
    pub(super) fn mark_used(&mut self, id: MacroId) {
        let is_first_use = !std::mem::replace(&mut self.macros[id].is_used, true);
        if is_first_use
            && self.options.macro_dump == Some(MacroDump::Used)
            && !matches!(self.macros[id].kind, MacroKind::Builtin(_))
        {
            self.shown_undefined.remove(&self.macros[id].name);
            self.print_after_line(&self.definition_text(id));
        }
    }

    #[cold]
    pub(super) fn report_restricted_name(&mut self, token: Token) {
        if token.symbol == self.words.va_args || token.symbol == self.words.va_opt {
            let message = msg!("'{0}' can only appear in the expansion of a variadic macro", self.text(token));
            self.diagnostics.pedwarn(None, token.location, message);
        } else if !self.skipping {
            self.error(token.location, msg!("attempt to use poisoned '{0}'", self.text(token)));
        }
    }

    /// The name that must follow `#directive`.
    pub(super) fn macro_name(&mut self, directive: Token) -> Option<Token> {
        let name = self.lex();
        let message = match name.kind {
            TokenKind::Identifier => return Some(name),
            TokenKind::Eof => msg!("no macro name given in #{0} directive", self.text(directive)),
            _ => msg!("macro names must be identifiers"),
        };
        self.error(name.location, message);
        None
    }

    fn definable_name(&mut self, directive: Token) -> Option<Token> {
        let name = self.macro_name(directive)?;
        if name.symbol == self.words.defined {
            self.error(name.location, msg!("'defined' cannot be used as a macro name"));
            return None;
        }
        Some(name)
    }

    pub(super) fn define(&mut self, directive: Token) {
        let Some(name) = self.definable_name(directive) else { return };
        let mut definition = Macro::new(name.symbol, MacroKind::Object, name.location);
        let (first_parameter, first_token) = (self.parameters.len(), self.bodies.len());
        let result = self.read_definition(&mut definition);
        for &parameter in &self.parameters[first_parameter..] {
            self.names[parameter].parameter = 0;
        }
        self.restrict_variadic_names();
        if let Err((location, message)) = result {
            return self.error(location, message);
        }
        definition.parameters = first_parameter..self.parameters.len();
        definition.body = first_token..self.bodies.len();
        definition.is_plain = self.bodies[first_token..].iter().all(|item| item.role == Role::Plain);
        let id = self.macros.push(definition);
        if let Some(old) = std::mem::replace(&mut self.names[name.symbol].definition, id.into()).expand() {
            self.check_redefinition(old, id);
        }
        match self.options.macro_dump {
            Some(MacroDump::WithText) => self.print_directive(name.location, &self.definition_text(id)),
            Some(MacroDump::Names) => {
                self.print_directive(name.location, format!("#define {}", self.text(name)).as_bytes())
            }
            None | Some(MacroDump::Only | MacroDump::Used) => {}
        }
    }

    pub(super) fn undefine(&mut self, directive: Token) {
        let Some(name) = self.definable_name(directive) else { return };
        self.expect_end_of_directive(directive);
        if let Some(old) = self.names[name.symbol].definition.take() {
            self.warn_if_unused(old);
            if matches!(self.macros[old].kind, MacroKind::Builtin(_)) {
                let message = msg!("undefining '{0}'", self.text(name));
                self.diagnostics.warning(Warning::BuiltinMacroRedefined, name.location, message);
            }
        }
        if matches!(self.options.macro_dump, Some(MacroDump::WithText | MacroDump::Names)) {
            self.print_directive(name.location, format!("#undef {}", self.text(name)).as_bytes());
        }
    }

    fn read_definition(&mut self, definition: &mut Macro) -> Checked<()> {
        let mut token = self.lex();
        if token.is(Punct::LeftParen) && token.flags.is_empty() {
            definition.kind = self.read_parameters()?;
            token = self.lex();
        } else if token.kind != TokenKind::Eof && token.flags.is_empty() && self.since(Standard::C99) {
            self.diagnostics.pedwarn(None, token.location, msg!("ISO C99 requires whitespace after the macro name"));
        }
        token.flags = TokenFlags::empty();
        let first = self.bodies.len();
        while token.kind != TokenKind::Eof {
            let role = match token.kind {
                TokenKind::Identifier if let Some(index) = self.names[token.symbol].parameter.checked_sub(1) => {
                    Role::Parameter(index)
                }
                TokenKind::Identifier
                    if token.symbol == self.words.va_opt && definition.kind == MacroKind::Variadic =>
                {
                    Role::Optional(0)
                }
                TokenKind::Punct(Punct::Hash) if definition.kind != MacroKind::Object => Role::Stringify,
                TokenKind::Punct(Punct::HashHash) => Role::Paste,
                _ => Role::Plain,
            };
            self.bodies.push(BodyToken { token, role });
            token = self.lex();
        }
        self.check_operators(first..self.bodies.len())
    }

    fn read_parameters(&mut self) -> Checked<MacroKind> {
        let first = self.parameters.len();
        loop {
            let name = self.lex();
            let mut next = match name.kind {
                TokenKind::Punct(Punct::RightParen) if self.parameters.len() == first => {
                    return Ok(MacroKind::Function);
                }
                TokenKind::Identifier => self.lex(),
                TokenKind::Punct(Punct::Ellipsis) => name,
                TokenKind::Eof => return Err((name.location, msg!("expected parameter name before end of line"))),
                _ => return Err((name.location, msg!("expected parameter name, found '{0}'", self.text(name)))),
            };
            self.add_parameter(name, self.parameters.len() - first)?;
            let is_variadic = next.is(Punct::Ellipsis);
            if is_variadic {
                self.allow_variadic_names(name);
                next = self.lex();
            }
            match next.kind {
                TokenKind::Punct(Punct::RightParen) if is_variadic => return Ok(MacroKind::Variadic),
                TokenKind::Punct(Punct::RightParen) => return Ok(MacroKind::Function),
                _ if is_variadic => return Err((next.location, msg!("expected ')' after '...'"))),
                TokenKind::Punct(Punct::Comma) => {}
                _ => return Err((next.location, msg!("expected ',' or ')' in macro parameter list"))),
            }
        }
    }

    fn add_parameter(&mut self, name: Token, index: usize) -> Checked<()> {
        let symbol = name.identifier().unwrap_or(self.words.va_args);
        if self.names[symbol].parameter != 0 {
            return Err((name.location, msg!("duplicate macro parameter '{0}'", self.text(name))));
        }
        self.names[symbol].parameter =
            u16::try_from(index + 1).map_err(|_| (name.location, msg!("more than {0} macro parameters", u16::MAX)))?;
        self.parameters.push(symbol);
        Ok(())
    }

    pub(super) fn restrict_variadic_names(&mut self) {
        self.names[self.words.va_args].is_restricted = true;
        self.names[self.words.va_opt].is_restricted = true;
    }

    fn allow_variadic_names(&mut self, parameter: Token) {
        self.names[self.words.va_opt].is_restricted = false;
        self.names[self.words.va_args].is_restricted = parameter.kind == TokenKind::Identifier;
        let message = match parameter.kind {
            TokenKind::Identifier => msg!("ISO C does not permit named variadic macros"),
            _ if self.since(Standard::C99) => return,
            _ => msg!("anonymous variadic macros were introduced in C99"),
        };
        if self.diagnostics.is_enabled(Warning::Pedantic) {
            self.diagnostics.pedwarn(Warning::VariadicMacros, parameter.location, message);
        }
    }

    /// Checks the operands of `#`, `##` and `__VA_OPT__`, and measures each of the last.
    fn check_operators(&mut self, body: Range<usize>) -> Checked<()> {
        for index in body.clone() {
            let BodyToken { token, role } = self.bodies[index];
            let next = self.bodies[index + 1..body.end].first().map(|item| item.role);
            match role {
                Role::Paste if index == body.start || next.is_none() => {
                    return Err((token.location, msg!("'##' cannot appear at either end of a macro expansion")));
                }
                Role::Stringify if matches!(next, Some(Role::Parameter(_) | Role::Optional(_))) => {}
                Role::Stringify if self.syntax.assembler => self.bodies[index].role = Role::Plain,
                Role::Stringify => return Err((token.location, msg!("'#' is not followed by a macro parameter"))),
                Role::Optional(_) => {
                    if !self.since(Standard::C23) && !self.is_gnu() {
                        self.pedantic(token.location, msg!("'__VA_OPT__' is not available until C23"));
                    }
                    let length = optional_length(&self.bodies[index + 1..body.end]);
                    self.bodies[index].role = Role::Optional(length.map_err(|message| (token.location, message))?);
                }
                Role::Plain | Role::Parameter(_) | Role::Paste => {}
            }
        }
        Ok(())
    }

    fn check_redefinition(&mut self, old: MacroId, new: MacroId) {
        self.warn_if_unused(old);
        let (old, new) = (&self.macros[old], &self.macros[new]);
        let essence = |item: &BodyToken| (item.token.kind, item.token.symbol, item.token.flags);
        let body = |definition: &Macro| self.bodies[definition.body.clone()].iter().map(essence);
        let same_parameters = self.parameters[old.parameters.clone()] == self.parameters[new.parameters.clone()];
        if old.kind == new.kind && same_parameters && body(old).eq(body(new)) {
            return;
        }
        let message = msg!("'{0}' redefined", self.interner.text(new.name));
        self.diagnostics.report(match old.kind {
            MacroKind::Builtin(_) => Diagnostic::pedwarn(Warning::BuiltinMacroRedefined, new.location, message),
            _ => Diagnostic::pedwarn(None, new.location, message)
                .with_note(old.location, msg!("this is the location of the previous definition")),
        });
    }

    fn warn_if_unused(&mut self, id: MacroId) {
        let Macro { name, location, is_used, .. } = self.macros[id];
        if !is_used
            && self.diagnostics.is_enabled(Warning::UnusedMacros)
            && self.sources.position(location).is_some_and(|position| position.file == self.main_file_name)
        {
            let message = msg!("macro '{0}' is not used", self.interner.text(name));
            self.diagnostics.warning(Warning::UnusedMacros, location, message);
        }
    }

    fn current_macros(&self) -> impl Iterator<Item = MacroId> {
        self.macros.keys().filter(|&id| self.definition(self.macros[id].name) == Some(id))
    }

    pub(super) fn warn_of_unused_macros(&mut self) {
        if self.diagnostics.is_enabled(Warning::UnusedMacros) {
            self.current_macros().collect::<Vec<_>>().into_iter().for_each(|id| self.warn_if_unused(id));
        }
    }

    fn definition_text(&self, id: MacroId) -> Vec<u8> {
        let definition = &self.macros[id];
        let mut text = [b"#define ", self.interner.bytes(definition.name)].concat();
        if definition.kind != MacroKind::Object {
            let named =
                |&name: &Symbol| self.interner.bytes(if name == self.words.va_args { Symbol::EMPTY } else { name });
            let names: Vec<_> = self.parameters[definition.parameters.clone()].iter().map(named).collect();
            text.push(b'(');
            text.extend(names.join(&b','));
            text.extend(if definition.kind == MacroKind::Variadic { "...)" } else { ")" }.bytes());
        }
        text.push(b' ');
        text.extend(self.spell(self.bodies[definition.body.clone()].iter().map(|item| item.token)));
        text
    }

    /// What `-dM` prints.
    pub(super) fn all_definitions(&self) -> Vec<u8> {
        let written = self.current_macros().filter(|&id| !matches!(self.macros[id].kind, MacroKind::Builtin(_)));
        written.flat_map(|id| self.definition_text(id).into_iter().chain([b'\n'])).collect()
    }
}

/// The number of tokens inside the parentheses that start `rest`, which follows `__VA_OPT__`.
fn optional_length(rest: &[BodyToken]) -> Result<u32, Message> {
    if !rest.first().is_some_and(|item| item.token.is(Punct::LeftParen)) {
        return Err(msg!("'__VA_OPT__' must be followed by an open parenthesis"));
    }
    let mut depth = 0;
    let close = rest.iter().position(|item| {
        depth += i32::from(item.token.is(Punct::LeftParen)) - i32::from(item.token.is(Punct::RightParen));
        depth == 0
    });
    let inside = &rest[1..close.ok_or_else(|| msg!("unterminated '__VA_OPT__'"))?];
    if inside.iter().any(|item| matches!(item.role, Role::Optional(_))) {
        return Err(msg!("'__VA_OPT__' may not appear in a '__VA_OPT__'"));
    }
    if [inside.first(), inside.last()].into_iter().flatten().any(|item| item.role == Role::Paste) {
        return Err(msg!("'##' cannot appear at either end of '__VA_OPT__'"));
    }
    Ok(inside.len() as u32)
}
