//! Tokens, and the interner that holds their spellings.
//!
//! The preprocessor turns a whole translation unit into one `Vec<Token>` that ends in `Eof`, and the parser indexes
//! it. Keywords arrive as identifiers, literals as they were spelled, and adjacent strings unjoined. A pragma that
//! the preprocessor does not consume arrives as `PragmaStart`, the tokens after the word `pragma`, and `PragmaEnd`.

use std::borrow::Cow;
use std::hash::BuildHasher;

use cranelift_entity::{EntityRef, entity_impl};
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::support::source::Location;

/// An interned spelling. Symbols are dense, so a `SecondaryMap` makes a table of keywords, macros or bindings.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

impl Symbol {
    /// The empty spelling.
    pub const EMPTY: Self = Self(0);
}

pub struct Interner {
    bytes: Vec<u8>,
    /// Symbol `n` is spelled by `bytes[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
    /// Each symbol beside its hash, which saves reading spellings when the table grows.
    table: HashTable<(u32, Symbol)>,
    hasher: DefaultHashBuilder,
}

impl Default for Interner {
    fn default() -> Self {
        let table = HashTable::with_capacity(3000);
        let mut interner = Self { bytes: Vec::new(), bounds: vec![0], table, hasher: DefaultHashBuilder::default() };
        interner.intern("");
        interner
    }
}

/// The table takes its tags from the top bits of a hash and its buckets from the bottom ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    pub fn intern(&mut self, spelling: impl AsRef<[u8]>) -> Symbol {
        let spelling = spelling.as_ref();
        let hash = self.hasher.hash_one(spelling) as u32;
        self.find(hash, spelling).unwrap_or_else(|| {
            let symbol = Symbol::new(self.bounds.len() - 1);
            self.bytes.extend_from_slice(spelling);
            self.bounds.push(self.bytes.len());
            self.table.insert_unique(spread(hash), (hash, symbol), |entry| spread(entry.0));
            symbol
        })
    }

    /// The symbol for `spelling`, if it has been interned.
    pub fn lookup(&self, spelling: impl AsRef<[u8]>) -> Option<Symbol> {
        self.find(self.hasher.hash_one(spelling.as_ref()) as u32, spelling.as_ref())
    }

    fn find(&self, hash: u32, spelling: &[u8]) -> Option<Symbol> {
        self.table.find(spread(hash), |entry| entry.0 == hash && self.bytes(entry.1) == spelling).map(|entry| entry.1)
    }

    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.bytes[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }

    /// The spelling as text. That of an identifier is always UTF-8, with its `\u` escapes decoded.
    pub fn text(&self, symbol: Symbol) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(symbol))
    }
}

macro_rules! punctuators {
    ($($variant:ident $spelling:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Punct { $($variant),* }

        impl Punct {
            pub fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $spelling),* }
            }
        }
    };
}

punctuators! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Arrow "->" Ellipsis "..." Comma "," Semicolon ";" Colon ":" ColonColon "::" Question "?"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" PlusPlus "++" MinusMinus "--"
    Amp "&" Pipe "|" Caret "^" Tilde "~" Bang "!" AmpAmp "&&" PipePipe "||" ShiftLeft "<<" ShiftRight ">>"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
    Hash "#" HashHash "##"
}

impl Punct {
    /// How tightly a binary operator binds, from 1 for `||` to 10 for `*`. The comma and assignments are not among them.
    pub fn precedence(self) -> Option<u8> {
        use Punct::*;
        Some(match self {
            PipePipe => 1,
            AmpAmp => 2,
            Pipe => 3,
            Caret => 4,
            Amp => 5,
            EqualEqual | BangEqual => 6,
            Less | Greater | LessEqual | GreaterEqual => 7,
            ShiftLeft | ShiftRight => 8,
            Plus | Minus => 9,
            Star | Slash | Percent => 10,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Identifier,
    /// A preprocessing number, which may be neither a valid integer nor a valid floating constant.
    Number,
    /// A character constant, spelled with its prefix and quotes.
    Char,
    /// A string literal, spelled with its prefix and quotes.
    String,
    Punct(Punct),
    /// A stray character or an unterminated literal. The preprocessor reports these, and keeps them from the parser.
    Other,
    PragmaStart,
    PragmaEnd,
    Eof,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        const SPACE_BEFORE = 1;
        const STARTS_LINE = 1 << 1;
        /// Met while the macro that it names was being expanded, so never to be expanded.
        const PAINTED = 1 << 2;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling; `Symbol::EMPTY` for a punctuator that is not a digraph, and for a token without text.
    pub symbol: Symbol,
    pub location: Location,
}
const _: () = assert!(size_of::<Token>() == 12);

impl Token {
    pub fn new(kind: TokenKind, symbol: Symbol, location: Location) -> Self {
        Self { kind, flags: TokenFlags::empty(), symbol, location }
    }

    pub fn is(self, punct: Punct) -> bool {
        self.kind == TokenKind::Punct(punct)
    }

    pub fn identifier(self) -> Option<Symbol> {
        (self.kind == TokenKind::Identifier).then_some(self.symbol)
    }

    pub fn spelling(self, interner: &Interner) -> &[u8] {
        match self.kind {
            TokenKind::Punct(punct) if self.symbol == Symbol::EMPTY => punct.spelling().as_bytes(),
            _ => interner.bytes(self.symbol),
        }
    }

    pub fn text(self, interner: &Interner) -> Cow<'_, str> {
        String::from_utf8_lossy(self.spelling(interner))
    }
}
