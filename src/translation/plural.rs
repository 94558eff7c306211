//! Evaluates a catalog's `Plural-Forms` rule, a C expression in `n` such as `n == 1 ? 0 : n % 10 < 5 ? 1 : 2`.

/// This bounds the recursion. The longest rules in use are a quarter of it.
const LONGEST_RULE: usize = 1000;

type Operator = (&'static str, u8, fn(u64, u64) -> u64);

/// Each with its precedence. One that starts with another comes before it.
const OPERATORS: [Operator; 13] = [
    ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ("&&", 2, |a, b| (a != 0 && b != 0).into()),
    ("==", 3, |a, b| (a == b).into()),
    ("!=", 3, |a, b| (a != b).into()),
    ("<=", 4, |a, b| (a <= b).into()),
    (">=", 4, |a, b| (a >= b).into()),
    ("<", 4, |a, b| (a < b).into()),
    (">", 4, |a, b| (a > b).into()),
    ("+", 5, u64::wrapping_add),
    ("-", 5, u64::wrapping_sub),
    ("*", 6, u64::wrapping_mul),
    ("/", 6, |a, b| a.checked_div(b).unwrap_or(0)),
    ("%", 6, |a, b| a.checked_rem(b).unwrap_or(0)),
];

/// The index of the form that suits `count`. `None` if the rule is malformed.
pub fn form(rule: &str, count: u64) -> Option<usize> {
    let mut reader = Reader { rest: Some(rule.trim()).filter(|rule| rule.len() <= LONGEST_RULE)?, count };
    reader.conditional().filter(|_| reader.rest.is_empty())?.try_into().ok()
}

struct Reader<'a> {
    rest: &'a str,
    count: u64,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(token)?.trim_start();
        Some(())
    }

    fn conditional(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if self.eat("?").is_none() {
            return Some(condition);
        }
        let (then, (), otherwise) = (self.conditional()?, self.eat(":")?, self.conditional()?);
        Some(if condition != 0 { then } else { otherwise })
    }

    /// Takes the operators whose precedence is `above` this.
    fn binary(&mut self, above: u8) -> Option<u64> {
        let mut value = self.primary()?;
        while let Some((token, precedence, apply)) =
            OPERATORS.into_iter().find(|it| self.rest.starts_with(it.0)).filter(|it| it.1 > above)
        {
            self.eat(token)?;
            value = apply(value, self.binary(precedence)?);
        }
        Some(value)
    }

    fn primary(&mut self) -> Option<u64> {
        let token = self.rest.split(|next: char| !next.is_ascii_digit()).next().filter(|digits| !digits.is_empty());
        let token = token.or(self.rest.get(..1))?;
        self.eat(token)?;
        match token {
            "n" => Some(self.count),
            "!" => Some((self.primary()? == 0).into()),
            "(" => self.conditional().filter(|_| self.eat(")").is_some()),
            digits => digits.parse().ok(),
        }
    }
}
