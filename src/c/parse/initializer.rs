//! Initializers and designators.

use super::{Parsed, Parser};
use crate::c::sema::InitializerBuilder;
use crate::c::token::Punct;
use crate::c::tree::DeclId;
use crate::diagnostics::msg;
use crate::options::Standard;

impl Parser<'_> {
    /// The whole initializer of `decl`.
    pub(super) fn initializer(&mut self, decl: DeclId) -> Parsed<InitializerBuilder> {
        let mut builder = self.sema.begin_initializer(decl);
        self.initializer_element(&mut builder)?;
        Ok(builder)
    }

    /// `assignment-expression | "{" (designation? initializer ("," designation? initializer)* ","?)? "}"`
    fn initializer_element(&mut self, builder: &mut InitializerBuilder) -> Parsed<()> {
        let location = self.location();
        if !self.eat(Punct::LeftBrace) {
            let value = self.assignment_expression()?;
            self.sema.initialize_next(builder, value);
            return Ok(());
        }
        self.sema.open_braces(builder, self.at(Punct::RightBrace), location);
        while !self.at(Punct::RightBrace) {
            self.designation(builder)?;
            self.nested(|parser| parser.initializer_element(builder))?;
            self.sema.repeat_over_ranges(builder);
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        self.expect(Punct::RightBrace)?;
        self.sema.close_braces(builder);
        Ok(())
    }

    /// `("." identifier | "[" constant-expression ("..." constant-expression)? "]")+ "="`, GNU's old
    /// `identifier ":"`, or nothing.
    fn designation(&mut self, builder: &mut InitializerBuilder) -> Parsed<()> {
        let location = self.location();
        if self.peek_ahead(1).is(Punct::Colon)
            && let Some(name) = self.optional_identifier()
        {
            self.advance();
            self.sema.pedantic(location, msg!("obsolete use of designated initializer with ':'"));
            self.sema.designate_member(builder, name, true);
            return Ok(());
        }
        let (mut count, starts_with_index) = (0, self.at(Punct::LeftBracket));
        loop {
            if self.eat(Punct::Dot) {
                let name = self.identifier()?;
                self.sema.designate_member(builder, name, count == 0);
            } else if self.eat(Punct::LeftBracket) {
                let low = self.conditional_expression()?;
                let high = if self.eat(Punct::Ellipsis) { Some(self.conditional_expression()?) } else { None };
                self.expect(Punct::RightBracket)?;
                self.sema.designate_index(builder, low, high, count == 0);
            } else if count == 0 {
                return Ok(());
            } else {
                break;
            }
            count += 1;
        }
        self.sema.require(Standard::C99, location, || msg!("designated initializers"));
        if count == 1 && starts_with_index && !self.at(Punct::Equal) {
            self.sema.pedantic(location, msg!("obsolete use of designated initializer without '='"));
            return Ok(());
        }
        self.expect(Punct::Equal).map(drop)
    }
}
