//! `#embed` and `__has_embed`.

use std::io::Read;
use std::path::Path;

use super::Preprocessor;
use super::include::HeaderName;
use crate::c::token::{Punct, Symbol, Token, TokenFlags, TokenKind};
use crate::diagnostics::msg;
use crate::options::Standard;

/// Each byte becomes two tokens, and those are limited.
const MAX_EMBEDDED_BYTES: u64 = super::MAX_TOKENS as u64 / 2;

#[derive(Default)]
struct Parameters {
    limit: Option<u64>,
    prefix: Vec<Token>,
    suffix: Vec<Token>,
    if_empty: Vec<Token>,
    /// The first parameter that rgcc does not know.
    unknown: Option<Token>,
}

impl Preprocessor<'_> {
    /// The expanded tokens up to the `)` that closes a `(` already read.
    pub(super) fn parenthesized_tokens(&mut self) -> Option<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        loop {
            let token = self.next_expanded();
            match token.kind {
                TokenKind::Punct(Punct::RightParen) if depth == 0 => return Some(tokens),
                TokenKind::Punct(Punct::RightParen) => depth -= 1,
                TokenKind::Punct(Punct::LeftParen) => depth += 1,
                TokenKind::Eof => {
                    self.error(token.location, msg!("expected ')'"));
                    self.unread(token);
                    return None;
                }
                _ => {}
            }
            tokens.push(token);
        }
    }

    /// Reads parameters up to and including a token of the kind `end`.
    fn embed_parameters(&mut self, end: TokenKind) -> Option<Parameters> {
        let mut parameters = Parameters::default();
        let mut token = self.next_expanded();
        while token.kind != end {
            let name = token;
            if name.kind != TokenKind::Identifier {
                self.error(name.location, msg!("expected an embed parameter"));
                self.unread(name);
                return None;
            }
            token = self.next_expanded();
            let has_vendor = token.is(Punct::ColonColon);
            if has_vendor {
                self.next_expanded();
                token = self.next_expanded();
            }
            let mut argument = None;
            if token.is(Punct::LeftParen) {
                argument = Some(self.parenthesized_tokens()?);
                token = self.next_expanded();
            }
            match (self.text(name).trim_matches('_'), argument.filter(|_| !has_vendor)) {
                ("limit", Some(tokens)) => parameters.limit = Some(self.evaluate_count(&tokens, name)?),
                ("prefix", Some(tokens)) => parameters.prefix = tokens,
                ("suffix", Some(tokens)) => parameters.suffix = tokens,
                ("if_empty", Some(tokens)) => parameters.if_empty = tokens,
                _ => parameters.unknown = parameters.unknown.or(Some(name)),
            }
        }
        Some(parameters)
    }

    /// At most `limit` bytes of a resource, which may be an endless device.
    fn read_resource(&mut self, header: &HeaderName, limit: u64) -> Option<Vec<u8>> {
        let probe = |_: &mut Self, path: &Path| {
            if !path.exists() || path.is_dir() {
                return Ok(None);
            }
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        };
        let (bytes, place) = self.search(header, false, probe)?;
        self.files.depend_on(&place.path, place.is_system);
        Some(bytes)
    }

    pub(super) fn embed(&mut self, directive: Token) {
        if !self.since(Standard::C23) {
            self.pedantic(directive.location, msg!("#embed before C23 is an extension"));
        }
        let tokens = self.embedded_tokens(directive);
        self.finish_directive();
        // Macros in the parameters have been expanded already.
        let finished = |token: Token| Token { flags: token.flags | TokenFlags::PAINTED, ..token };
        self.pending.extend(tokens.into_iter().flatten().rev().map(finished));
        if let Some(first) = self.pending.last_mut() {
            first.flags |= TokenFlags::STARTS_LINE;
        }
    }

    fn embedded_tokens(&mut self, directive: Token) -> Option<Vec<Token>> {
        let header = self.header_name(directive)?;
        let parameters = self.embed_parameters(TokenKind::Eof)?;
        if let Some(name) = parameters.unknown {
            self.error(name.location, msg!("unknown or incomplete embed parameter '{0}'", self.text(name)));
            return None;
        }
        let limit = parameters.limit.unwrap_or(u64::MAX).min(MAX_EMBEDDED_BYTES + 1);
        let Some(bytes) = self.read_resource(&header, limit) else {
            self.report_missing(&header);
            return None;
        };
        if bytes.len() as u64 > MAX_EMBEDDED_BYTES {
            self.fatal(header.location, msg!("cannot embed more than {0} bytes", MAX_EMBEDDED_BYTES));
            return None;
        } else if bytes.is_empty() {
            return Some(parameters.if_empty);
        }
        let comma = Token::new(TokenKind::Punct(Punct::Comma), Symbol::EMPTY, directive.location);
        let numbers: Vec<_> = (0..=u8::MAX).map(|value| self.number_token(value.into(), directive.location)).collect();
        let mut tokens = parameters.prefix;
        tokens.extend(bytes.iter().flat_map(|&byte| [comma, numbers[usize::from(byte)]]).skip(1));
        tokens.extend(parameters.suffix);
        Some(tokens)
    }

    /// The value of `__has_embed`, whose `(` has been read.
    pub(super) fn has_embed(&mut self, operator: Token) -> Option<u32> {
        let header = self.header_name(operator)?;
        let parameters = self.embed_parameters(TokenKind::Punct(Punct::RightParen))?;
        let first_byte = self.read_resource(&header, parameters.limit.unwrap_or(1).min(1));
        Some(match first_byte.filter(|_| parameters.unknown.is_none()) {
            None => 0,
            Some(bytes) if bytes.is_empty() => 2,
            Some(_) => 1,
        })
    }
}
