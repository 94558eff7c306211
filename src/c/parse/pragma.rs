//! The pragmas that the preprocessor passes on.
//!
//! A pragma may stand between any two tokens, so all are taken out of the stream first. Each is obeyed when the parser
//! next reaches the start of a declaration, member or statement.

use std::collections::VecDeque;

use super::Parser;
use crate::c::token::{Token, TokenKind};
use crate::diagnostics::{Warning, msg};
use crate::support::memory::Visibility;
use crate::support::named::Named;
use crate::support::source::Location;

/// Removes the pragmas from `tokens`. Each comes back from its `PragmaStart` on, with the position where it stood.
pub fn extract(tokens: &mut Vec<Token>) -> VecDeque<(usize, Vec<Token>)> {
    let (mut pragmas, mut inside, mut kept) = (VecDeque::<(usize, Vec<Token>)>::new(), false, 0);
    tokens.retain(|&token| {
        match token.kind {
            TokenKind::PragmaStart => {
                inside = true;
                pragmas.push_back((kept, vec![token]));
            }
            TokenKind::PragmaEnd => inside = false,
            _ if inside && let Some(pragma) = pragmas.back_mut() => pragma.1.push(token),
            _ => {
                kept += 1;
                return true;
            }
        }
        false
    });
    pragmas
}

impl Parser<'_> {
    pub(super) fn obey_pragmas(&mut self) {
        let position = self.position;
        while let Some((_, tokens)) = self.pragmas.pop_front_if(|pragma| pragma.0 <= position) {
            let spellings: Vec<_> = tokens[1..].iter().map(|token| token.text(self.sema.names).into_owned()).collect();
            let words: Vec<_> = spellings.iter().map(String::as_str).collect();
            if self.pragma(&words, &tokens).is_none() {
                self.sema.warning(
                    Warning::Pragmas,
                    tokens[0].location,
                    msg!("malformed '#pragma {0}' ignored", words[0]),
                );
            }
        }
    }

    /// `None` if the pragma is malformed. `tokens` has one more at its start than `words`.
    fn pragma(&mut self, words: &[&str], tokens: &[Token]) -> Option<()> {
        let location = tokens[0].location;
        let name = |index: usize| tokens[index + 1].identifier();
        match words {
            [] => {}
            _ if self.sema.pragma_intrinsics(words) => {}
            ["pack", "(", arguments @ .., ")"] => self.pack_pragma(arguments)?,
            ["weak", _] => self.sema.pragma_weak((name(1)?, location), None),
            ["weak", _, "=", _] => self.sema.pragma_weak((name(1)?, location), Some(name(3)?)),
            ["redefine_extname", _, _] => self.sema.pragma_rename(name(1)?, name(2)?),
            ["GCC", "visibility", "push", "(", visibility, ")"] => {
                self.sema.pragmas.visibility.push(Visibility::from_name(visibility)?);
            }
            ["GCC", "visibility", "pop"] => drop(self.sema.pragmas.visibility.pop()?),
            ["GCC", "optimize", arguments @ ..] => self.optimize_pragma(arguments, location)?,
            ["GCC", "push_options"] => self.sema.pragmas.pushed_options.push(self.sema.pragmas.options.clone()),
            ["GCC", "pop_options"] => self.sema.pragmas.options = self.sema.pragmas.pushed_options.pop()?,
            ["GCC", "reset_options"] => self.sema.pragmas.options = None,

            // These only suggest or permit what rgcc need not do.
            ["GCC", "unroll", _, ..]
            | ["GCC", "ivdep" | "novector"]
            | ["STDC", "CX_LIMITED_RANGE", "ON" | "OFF" | "DEFAULT"]
            | ["STDC", "FP_CONTRACT", "ON" | "DEFAULT"]
            | ["STDC", "FENV_ACCESS", "OFF" | "DEFAULT"] => {}
            ["GCC", kind @ "target", ..] => {
                self.sema.warning(
                    Warning::Pragmas,
                    location,
                    msg!("'#pragma GCC {0}' is not supported and is ignored", kind),
                );
            }
            ["scalar_storage_order", ..] => self.sema.error(location, msg!("'#pragma {0}' is not supported", words[0])),
            ["pack" | "weak" | "redefine_extname", ..] | ["GCC", "visibility" | "unroll", ..] => return None,
            ["unroll" | "nounroll", ..] if self.sema.options.cuda => {}
            _ => {
                let message = msg!("ignoring '#pragma {0}'", words[..words.len().min(2)].join(" "));
                self.sema.warning(Warning::UnknownPragmas, location, message);
            }
        }
        Some(())
    }

    /// Strings or numbers, with or without parentheses and commas.
    fn optimize_pragma(&mut self, arguments: &[&str], location: Location) -> Option<()> {
        let list = |&word: &&str| match word.strip_prefix('"') {
            Some(rest) => rest.strip_suffix('"').map(str::to_owned),
            None => word.parse::<u32>().ok().map(|level| level.to_string()),
        };
        let words = arguments.iter().filter(|word| !matches!(**word, "(" | ")" | ","));
        let lists = words.map(list).collect::<Option<Vec<_>>>().filter(|lists| !lists.is_empty())?;
        let before = self.sema.pragmas.options.take();
        self.sema.pragmas.options = Some(self.sema.tuned_options(before, &lists, Warning::Pragmas, location));
        Some(())
    }

    /// `alignment? | "push" ("," identifier)? ("," alignment)? | "pop" ("," identifier)?`
    fn pack_pragma(&mut self, arguments: &[&str]) -> Option<()> {
        let alignment = |text: &str| match text.parse().ok()? {
            0 => Some(None),
            bytes @ (1 | 2 | 4 | 8 | 16) => Some(Some(bytes)),
            _ => None,
        };
        let state = &mut self.sema.pragmas;
        let (label, pack) = match *arguments {
            ["push"] => ("", state.pack),
            ["push", ",", text] if text.starts_with(|first: char| first.is_ascii_digit()) => ("", alignment(text)?),
            ["push", ",", label] => (label, state.pack),
            ["push", ",", label, ",", text] => (label, alignment(text)?),
            ["pop"] | ["pop", ",", _] => {
                let wanted = |entry: &(String, _)| arguments.get(2).is_none_or(|&label| entry.0 == label);
                let index = state.pushed_packs.iter().rposition(wanted)?;
                state.pack = state.pushed_packs.split_off(index)[0].1;
                return Some(());
            }
            [] | [_] => {
                state.pack = arguments.first().map_or(Some(None), |text| alignment(text))?;
                return Some(());
            }
            _ => return None,
        };
        state.pushed_packs.push((label.to_string(), std::mem::replace(&mut state.pack, pack)));
        Some(())
    }
}
