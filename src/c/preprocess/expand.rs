//! Macro expansion.
//!
//! Using a macro pushes its body, with the arguments put in, onto the stack of pending tokens, and disables the macro
//! until those tokens have been read. A name that is read while its macro is disabled is *painted*, and is never
//! expanded afterwards; that is what ends recursion. An argument is expanded on its own, above an `Eof` that keeps it
//! from reaching the tokens below.

use std::ops::Range;

use super::Preprocessor;
use super::define::{BodyToken, MacroId, MacroKind, Role};
use crate::c::token::{Punct, Symbol, Token, TokenFlags, TokenKind};
use crate::diagnostics::{Diagnostic, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// How deeply uses of macros may nest in each other's arguments.
const MAX_ARGUMENT_DEPTH: usize = 1000;
/// The most tokens that one use of a macro in the source may make, counting those that are expanded further.
const MAX_EXPANSION_WORK: usize = 1 << 24;
/// A buffer with room for more tokens than this is not kept for the next use of a macro.
const LARGEST_SPARE_BUFFER: usize = 1 << 16;

const SPACING: TokenFlags = TokenFlags::SPACE_BEFORE.union(TokenFlags::STARTS_LINE);
/// Stands for an empty operand of `##` until pasting is over.
const PLACEMARKER: TokenKind = TokenKind::Eof;

#[derive(Clone)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
    /// The spacing of any macros at its end that expanded to nothing.
    trailing: TokenFlags,
}

impl Argument {
    fn new(written: Range<usize>) -> Self {
        Self { written, expanded: None, trailing: TokenFlags::empty() }
    }
}

/// A macro whose tokens are still pending.
pub(super) struct Active {
    pub id: MacroId,
    /// How many other tokens lie below them.
    floor: usize,
    /// The spacing of whatever came to nothing at their end, which goes to the token after them.
    trailing: TokenFlags,
}

/// One use of a macro.
struct Invocation {
    /// Holds the ranges of `arguments`.
    tokens: Vec<Token>,
    arguments: Vec<Argument>,
    is_variadic: bool,
    /// Whether `, ## __VA_ARGS__` loses its comma.
    drops_comma: bool,
    used_at: Location,
    /// Where the body starts in the definition, and in this expansion.
    body: Option<(Location, Location)>,
}

impl Invocation {
    fn place(&self, token: Token) -> Token {
        let location = self.body.map_or(self.used_at, |(written, here)| here.plus(token.location.offset_from(written)));
        Token { location, ..token }
    }
}

impl Preprocessor<'_> {
    fn end_finished_expansions(&mut self) {
        while let Some(Active { id, trailing, .. }) = self.active.pop_if(|it| it.floor >= self.pending.len()) {
            self.macros[id].is_being_expanded = false;
            self.carried_flags |= trailing;
        }
    }

    #[inline]
    pub(super) fn next_unexpanded(&mut self) -> Token {
        self.end_finished_expansions();
        let Some(mut token) = self.pending.pop() else { return self.next_from_file() };
        if token.identifier().and_then(|name| self.definition(name)).is_some_and(|id| self.macros[id].is_being_expanded)
        {
            token.flags |= TokenFlags::PAINTED;
        }
        token
    }

    #[inline]
    fn expandable(&self, token: Token) -> Option<MacroId> {
        self.definition(token.identifier()?).filter(|_| !token.flags.contains(TokenFlags::PAINTED))
    }

    #[inline]
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let is_outermost = self.pending.is_empty();
            let mut token = self.next_unexpanded();
            if is_outermost {
                (self.outermost, self.expansion_work) = (token.location, 0);
            }
            token.flags |= std::mem::take(&mut self.carried_flags);
            match self.expandable(token) {
                Some(id) if self.expand(id, token) => {}
                _ => return token,
            }
        }
    }

    /// Adds the expanded tokens up to the next `Eof`, which is consumed. Gives the spacing before that.
    fn expand_to_end(&mut self, tokens: &mut Vec<Token>) -> TokenFlags {
        self.open_arguments += 1;
        let end = loop {
            match self.next_expanded() {
                token if token.kind == TokenKind::Eof => break token,
                _ if self.stopped => {}
                token => tokens.push(token),
            }
        };
        self.open_arguments -= 1;
        end.flags & TokenFlags::SPACE_BEFORE
    }

    /// Runs `work`, which expands macros in the middle of an expansion, unless that would nest too deeply.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.nesting == MAX_ARGUMENT_DEPTH {
            self.fatal(self.outermost, msg!("macro arguments nested more than {0} deep", MAX_ARGUMENT_DEPTH));
            return None;
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        Some(result)
    }

    /// Makes `tokens` the next to be read, followed by an `Eof`.
    fn push_isolated(&mut self, tokens: &[Token], end: Location) {
        self.end_finished_expansions();
        self.pending.push(Token::new(TokenKind::Eof, Symbol::EMPTY, end));
        self.pending.extend(tokens.iter().rev());
    }

    pub(super) fn expand_tokens(&mut self, tokens: &[Token], end: Location) -> Vec<Token> {
        let mut expanded = Vec::new();
        self.push_isolated(tokens, end);
        self.expand_to_end(&mut expanded);
        expanded
    }

    /// Consumes the next expanded token if it is of the given kind.
    pub(super) fn take_expanded(&mut self, kind: TokenKind) -> Option<Token> {
        let token = self.next_expanded();
        if token.kind != kind {
            self.unread(token);
        }
        (token.kind == kind).then_some(token)
    }

    /// Makes `token`, the last one read, the next one again.
    pub(super) fn unread(&mut self, token: Token) {
        // The lexer repeats its own `Eof`; that of an argument has to be put back.
        if token.kind != TokenKind::Eof || self.open_arguments > 0 {
            self.pending.push(token);
        }
    }

    /// Consumes a `(` if that comes next.
    pub(super) fn take_left_paren(&mut self) -> bool {
        let found = match self.pending.last() {
            Some(token) => token.is(Punct::LeftParen),
            None => self.file.lexer.peek(self.diagnostics) == Some(b'('),
        };
        found && self.next_unexpanded().is(Punct::LeftParen)
    }

    /// Replaces a use of a macro, whose name has been read. False if `name` stands for itself after all.
    fn expand(&mut self, id: MacroId, name: Token) -> bool {
        let kind = self.macros[id].kind;
        let mut invocation = Invocation {
            tokens: Vec::new(),
            arguments: Vec::new(),
            is_variadic: kind == MacroKind::Variadic,
            drops_comma: false,
            used_at: name.location,
            body: None,
        };
        match kind {
            _ if self.stopped => return false,
            MacroKind::Builtin(builtin) => return self.expand_builtin(builtin, name),
            MacroKind::Object => {}
            _ if self.take_left_paren() && self.read_arguments(id, &mut invocation) => {}
            MacroKind::Function | MacroKind::Variadic => return false,
        }
        let body = self.macros[id].body.clone();
        if !body.is_empty() && !self.options.hide_expansions {
            let [first, last] = [body.start, body.end - 1].map(|index| self.bodies[index].token.location);
            let here = self.sources.add_expansion(first, last.offset_from(first) as u32 + 1, name.location);
            invocation.body = here.map(|here| (first, here));
        }
        let (floor, mut trailing) = (self.pending.len(), TokenFlags::empty());
        if self.macros[id].is_plain {
            self.pending.extend(self.bodies[body].iter().rev().map(|item| invocation.place(item.token)));
        } else {
            let mut result = self.spare_buffers.pop().unwrap_or_default();
            trailing = self.substitute(body, &mut invocation, &mut result);
            if !self.stopped {
                self.pending.extend(result.drain(..).rev().filter(|token| token.kind != PLACEMARKER));
            }
            self.keep_spare(result);
        }
        if kind != MacroKind::Object {
            self.keep_spare(invocation.tokens);
        }
        if let Some(first) = self.pending[floor..].last_mut() {
            first.flags -= SPACING;
        }
        self.carried_flags = name.flags & SPACING;
        self.macros[id].is_being_expanded = true;
        self.mark_used(id);
        self.active.push(Active { id, floor, trailing });
        self.count_work(self.pending.len() - floor + 1);
        true
    }

    fn keep_spare(&mut self, mut buffer: Vec<Token>) {
        if buffer.capacity() <= LARGEST_SPARE_BUFFER {
            buffer.clear();
            self.spare_buffers.push(buffer);
        }
    }

    fn count_work(&mut self, tokens: usize) {
        self.expansion_work += tokens;
        if self.expansion_work > MAX_EXPANSION_WORK {
            self.fatal(self.outermost, msg!("macro expansion makes more than {0} tokens", MAX_EXPANSION_WORK));
        }
    }

    /// Reads up to the `)` that closes a use of `id`. False after an error.
    fn read_arguments(&mut self, id: MacroId, invocation: &mut Invocation) -> bool {
        let (wanted, earlier_directive) = (self.macros[id].parameters.len(), self.last_directive);
        let (mut depth, mut start) = (0usize, 0);
        invocation.tokens = self.spare_buffers.pop().unwrap_or_default();
        loop {
            let mut token = self.next_unexpanded();
            let in_last = invocation.is_variadic && invocation.arguments.len() + 1 == wanted;
            let closes = depth == 0 && token.is(Punct::RightParen);
            if closes || (depth == 0 && !in_last && token.is(Punct::Comma)) {
                invocation.arguments.push(Argument::new(start..invocation.tokens.len()));
                start = invocation.tokens.len();
                if closes {
                    if self.last_directive != earlier_directive {
                        self.pedantic(self.last_directive, msg!("a directive within macro arguments is not portable"));
                    }
                    return self.check_argument_count(id, invocation, token.location);
                }
                continue;
            }
            match token.kind {
                TokenKind::Punct(Punct::LeftParen) => depth += 1,
                TokenKind::Punct(Punct::RightParen) => depth -= 1,
                TokenKind::Eof => {
                    let name = self.interner.text(self.macros[id].name);
                    self.error(invocation.used_at, msg!("unterminated argument list invoking macro '{0}'", name));
                    self.unread(token);
                    return false;
                }
                _ => {}
            }
            if token.flags.contains(TokenFlags::STARTS_LINE) {
                token.flags = (token.flags - SPACING) | TokenFlags::SPACE_BEFORE;
            }
            invocation.tokens.push(token);
        }
    }

    fn check_argument_count(&mut self, id: MacroId, invocation: &mut Invocation, close: Location) -> bool {
        let definition = &self.macros[id];
        let (given, wanted) = (invocation.arguments.len(), definition.parameters.len());
        let is_bare = given == 1 && invocation.tokens.is_empty();
        if given == wanted || (wanted == 0 && is_bare) {
            invocation.drops_comma = is_bare && self.is_gnu();
            return true;
        }
        if invocation.is_variadic && given + 1 == wanted {
            if !self.since(Standard::C23) && !self.sources.is_system(definition.location) {
                self.pedantic(close, msg!("ISO C99 requires at least one argument for the '...' in a variadic macro"));
            }
            invocation.arguments.push(Argument::new(0..0));
            invocation.drops_comma = true;
            return true;
        }
        let name = self.interner.text(definition.name);
        let message = if given < wanted {
            msg!("macro '{0}' requires {1} arguments, but only {2} given", name, wanted, given)
        } else {
            msg!("macro '{0}' passed {1} arguments, but takes just {2}", name, given, wanted)
        };
        let note = msg!("macro '{0}' defined here", name);
        self.diagnostics.report(Diagnostic::error(close, message).with_note(definition.location, note));
        false
    }

    /// The range of `invocation.tokens` that holds an argument with its macros expanded.
    fn expanded_argument(&mut self, index: usize, invocation: &mut Invocation) -> Range<usize> {
        let Argument { written, expanded, .. } = invocation.arguments[index].clone();
        if let Some(expanded) = expanded {
            return expanded;
        }
        let mut expanded = written.clone();
        if invocation.tokens[written.clone()].iter().any(|&token| self.expandable(token).is_some()) {
            self.count_work(written.len());
            expanded.start = invocation.tokens.len();
            // Each level of nesting holds its arguments, so large ones give up their spare room.
            if written.len() > LARGEST_SPARE_BUFFER.max(invocation.tokens.len() / 2) {
                invocation.tokens = invocation.tokens.clone();
            }
            self.nested(|this| {
                this.push_isolated(&invocation.tokens[written], invocation.used_at);
                invocation.arguments[index].trailing = this.expand_to_end(&mut invocation.tokens);
            });
            expanded.end = invocation.tokens.len();
        }
        invocation.arguments[index].expanded = Some(expanded.clone());
        expanded
    }

    /// Appends `body` to `result`, with arguments put in and `#` and `##` carried out. Gives the spacing left at its end.
    fn substitute(&mut self, body: Range<usize>, invocation: &mut Invocation, result: &mut Vec<Token>) -> TokenFlags {
        let (mut index, mut after_paste, mut spacing) = (body.start, false, TokenFlags::empty());
        while index < body.end && !self.stopped {
            let BodyToken { token, role } = self.bodies[index];
            if role == Role::Paste {
                (index, after_paste) = (index + 1, true);
                continue;
            }
            let end = index + self.operand_length(index);
            let is_pasted = after_paste || (end < body.end && self.bodies[end].role == Role::Paste);
            let after_comma = after_paste && self.bodies[index - 2].token.is(Punct::Comma);
            let is_rest = invocation.is_variadic && role == Role::Parameter(invocation.arguments.len() as u16 - 1);
            if after_comma && is_rest {
                after_paste = false;
                result.truncate(result.len() - usize::from(invocation.drops_comma));
            }
            let start = result.len();
            self.substitute_operand(index, is_pasted, invocation, result);
            if is_pasted && result.len() == start {
                result.push(Token::new(PLACEMARKER, Symbol::EMPTY, invocation.used_at));
            }
            // After its comma, the list keeps the spacing that it was written with.
            if !(after_comma && is_rest) {
                spacing |= token.flags;
                if let Some(first) = result.get_mut(start) {
                    first.flags = (first.flags - SPACING) | std::mem::take(&mut spacing);
                }
            }
            if let (Role::Parameter(parameter), false) = (role, is_pasted) {
                spacing |= invocation.arguments[usize::from(parameter)].trailing;
            }
            if std::mem::take(&mut after_paste)
                && let Some(pasted) = self.paste(result[start - 1], result[start], invocation.used_at)
            {
                result[start - 1] = pasted;
                result.remove(start);
            }
            if self.expansion_work + result.len() > MAX_EXPANSION_WORK {
                self.count_work(result.len());
            }
            index = end;
        }
        spacing & TokenFlags::SPACE_BEFORE
    }

    /// How many tokens of a body, from `index` on, are replaced as one.
    fn operand_length(&self, index: usize) -> usize {
        match self.bodies[index].role {
            Role::Stringify => 1 + self.operand_length(index + 1),
            Role::Optional(inside) => inside as usize + 3,
            Role::Plain | Role::Parameter(_) | Role::Paste => 1,
        }
    }

    fn substitute_operand(
        &mut self,
        index: usize,
        as_written: bool,
        invocation: &mut Invocation,
        result: &mut Vec<Token>,
    ) {
        let BodyToken { token, role } = self.bodies[index];
        match role {
            Role::Plain | Role::Paste => result.push(invocation.place(token)),
            Role::Parameter(parameter) => {
                let range = match usize::from(parameter) {
                    parameter if as_written => invocation.arguments[parameter].written.clone(),
                    parameter => self.expanded_argument(parameter, invocation),
                };
                result.extend_from_slice(&invocation.tokens[range]);
            }
            Role::Optional(inside) => {
                if !self.expanded_argument(invocation.arguments.len() - 1, invocation).is_empty() {
                    self.substitute(index + 2..index + 2 + inside as usize, invocation, result);
                }
            }
            Role::Stringify => {
                let start = result.len();
                self.substitute_operand(index + 1, true, invocation, result);
                let string = self.stringify(&result[start..], invocation.place(token).location);
                result.truncate(start);
                result.push(string);
            }
        }
    }

    fn stringify(&mut self, tokens: &[Token], location: Location) -> Token {
        let mut text = vec![b'"'];
        for token in tokens.iter().filter(|token| token.kind != PLACEMARKER) {
            if text.len() > 1 && token.flags.intersects(SPACING) {
                text.push(b' ');
            }
            let is_literal = matches!(token.kind, TokenKind::String | TokenKind::Char);
            for &byte in token.spelling(self.interner) {
                text.extend((is_literal && matches!(byte, b'"' | b'\\')).then_some(b'\\'));
                text.extend(if byte == b'\n' { b"\\n".as_slice() } else { std::slice::from_ref(&byte) });
            }
        }
        if text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            self.diagnostics.warning(None, location, msg!("invalid string literal, ignoring final '\\'"));
            text.pop();
        }
        text.push(b'"');
        self.count_work(text.len());
        Token::new(TokenKind::String, self.interner.intern(text), location)
    }

    /// The one token that `left` and `right` make together, if they do.
    fn paste(&mut self, left: Token, right: Token, used_at: Location) -> Option<Token> {
        let flags = left.flags & SPACING;
        if left.kind == PLACEMARKER {
            return Some(Token { flags: (right.flags - SPACING) | flags, ..right });
        } else if right.kind == PLACEMARKER {
            return Some(left);
        }
        let text = [left.spelling(self.interner), right.spelling(self.interner)].concat();
        let length = text.len();
        self.count_work(length);
        if left.kind == TokenKind::Identifier && right.kind == TokenKind::Identifier {
            return Some(Token { symbol: self.interner.intern(text), flags, ..left });
        }
        match self.tokenize(text, left.location)[..] {
            [token] if token.spelling(self.interner).len() == length => return Some(Token { flags, ..token }),
            _ if self.syntax.assembler => {}
            _ => {
                let location = if self.options.hide_expansions { used_at } else { left.location };
                let [left, right] = [left, right].map(|token| self.text(token));
                let message = msg!("pasting '{0}' and '{1}' does not give a valid preprocessing token", left, right);
                self.error(location, message);
            }
        }
        None
    }

    /// The text of `tokens`, with one space wherever they had any.
    pub(super) fn spell(&self, tokens: impl IntoIterator<Item = Token>) -> Vec<u8> {
        let mut text = Vec::new();
        for token in tokens {
            text.extend((!text.is_empty() && token.flags.intersects(SPACING)).then_some(b' '));
            text.extend_from_slice(token.spelling(self.interner));
        }
        text
    }
}
