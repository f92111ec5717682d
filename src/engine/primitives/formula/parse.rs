//! Reading a formula.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/") factor}
//! factor  = ("+" | "-") factor | [count] "d" sides | count | ("min" | "max") "(" sum "," sum ")" | name
//! count   = number | "(" sum ")"
//! name    = ["self." | "target."] word
//! ```

use super::{LARGEST, MOST_DICE, Node, Operator, Variable, Whose};
use crate::engine::primitives::refusal::{Code, Refusal, refusal};

/// The most characters in a formula, which also bounds how deep it nests.
pub const LONGEST: usize = 200;

#[derive(Default)]
pub struct Parser {
    characters: Vec<char>,
    at: usize,
    pub variables: Vec<Variable>,
    pub has_dice: bool,
}

type Parsed = Result<Node, Refusal>;

fn operation(operator: Operator, left: Node, right: Node) -> Node {
    Node::Operation(operator, Box::new([left, right]))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Parser {
    pub fn read(&mut self, text: &str) -> Parsed {
        self.characters = text.chars().take(LONGEST + 1).collect();
        if self.characters.len() > LONGEST {
            return Err(mistake(LONGEST, "it is too long"));
        }
        let tree = self.sum()?;
        match self.peek() {
            None => Ok(tree),
            Some(_) => Err(self.expected("`+`, `-`, `*`, `/` or the end")),
        }
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.characters.get(self.at).copied()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> String {
        let taken: String =
            self.characters.iter().skip(self.at).take_while(|next| test(**next)).collect();
        self.at += taken.chars().count();
        taken
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn require(&mut self, wanted: char) -> Result<(), Refusal> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn expected(&mut self, what: &str) -> Refusal {
        let found =
            self.peek().map_or("the end".into(), |found| format!("`{}`", found.escape_debug()));
        mistake(self.at, &format!("it needs {what}, and has {found}"))
    }

    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        loop {
            let operator = match self.peek() {
                Some('+') => Operator::Add,
                // A word processor turns a hyphen into either of the others.
                Some('-' | '−' | '–') => Operator::Subtract,
                _ => return Ok(sum),
            };
            self.at += 1;
            sum = operation(operator, sum, self.product()?);
        }
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.factor()?;
        loop {
            let operator = match self.peek() {
                Some('*' | '×') => Operator::Multiply,
                Some('/') => Operator::Divide,
                _ => return Ok(product),
            };
            let sign = self.at;
            self.at += 1;
            let factor = self.factor()?;
            if matches!((operator, &factor), (Operator::Divide, Node::Number(0))) {
                return Err(mistake(sign, "it divides by 0"));
            }
            product = operation(operator, product, factor);
        }
    }

    fn factor(&mut self) -> Parsed {
        let (next, start) = (self.peek(), self.at);
        let count = match next {
            Some(sign @ ('+' | '-' | '−' | '–')) => {
                self.at += 1;
                let operator = if sign == '+' { Operator::Add } else { Operator::Subtract };
                return Ok(operation(operator, Node::Number(0), self.factor()?));
            }
            Some('(') => self.bracketed()?,
            Some('0'..='9') => Node::Number(self.number()?),
            _ if self.is_at_dice() => Node::Number(1),
            Some(letter) if is_in_word(letter) => return self.named(),
            _ => return Err(self.expected("a number, dice, a name or `(`")),
        };
        if self.is_at_dice() { self.dice(count, start) } else { Ok(count) }
    }

    fn bracketed(&mut self) -> Parsed {
        self.require('(')?;
        let inner = self.sum()?;
        self.require(')').map(|()| inner)
    }

    fn number(&mut self) -> Result<i32, Refusal> {
        let start = self.at;
        let number = self.take_while(|digit| digit.is_ascii_digit()).parse().ok();
        number
            .filter(|number| *number <= LARGEST)
            .ok_or_else(|| mistake(start, "a number is at most 1000000"))
    }

    /// Whether a `d` and a number come next, as a whole word.
    fn is_at_dice(&self) -> bool {
        let mut word = self.characters.iter().skip(self.at).take_while(|next| is_in_word(**next));
        matches!(word.next(), Some('d' | 'D'))
            && word.clone().next().is_some()
            && word.all(char::is_ascii_digit)
    }

    fn dice(&mut self, count: Node, start: usize) -> Parsed {
        if count.has_dice() {
            return Err(mistake(start, "dice cannot say how many dice to roll"));
        }
        if matches!(count, Node::Number(count) if count > MOST_DICE) {
            return Err(mistake(start, "at most 100 dice are rolled"));
        }
        self.at += 1;
        let size = self.at;
        let sides = u8::try_from(self.number()?).ok().filter(|sides| (2..=100).contains(sides));
        self.has_dice = true;
        Ok(Node::Dice {
            count: Box::new(count),
            sides: sides.ok_or_else(|| mistake(size, "a die has 2 to 100 sides"))?,
        })
    }

    fn named(&mut self) -> Parsed {
        let start = self.at;
        let word = self.take_while(is_in_word).to_lowercase();
        let (of, name) = match (&*word, self.peek()) {
            ("min", Some('(')) => return self.pair(Operator::Min),
            ("max", Some('(')) => return self.pair(Operator::Max),
            (_, Some('(')) => return Err(mistake(start, "the only functions are `min` and `max`")),
            ("self", Some('.')) => (Some(Whose::Owner), self.after_dot()?),
            ("target", Some('.')) => (Some(Whose::Target), self.after_dot()?),
            (_, Some('.')) => {
                return Err(mistake(start, "only `self` and `target` come before a dot"));
            }
            _ => (None, word),
        };
        self.variables.push(Variable { of, name: name.as_str().into(), position: start + 1 });
        Ok(Node::Variable(self.variables.len() - 1))
    }

    fn after_dot(&mut self) -> Result<String, Refusal> {
        self.require('.')?;
        Some(self.take_while(is_in_word))
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.expected("a name"))
    }

    fn pair(&mut self, operator: Operator) -> Parsed {
        self.require('(')?;
        let left = self.sum()?;
        self.require(',')?;
        let right = self.sum()?;
        self.require(')').map(|()| operation(operator, left, right))
    }
}

impl Node {
    fn has_dice(&self) -> bool {
        match self {
            Self::Number(_) | Self::Variable(_) => false,
            Self::Dice { .. } => true,
            Self::Operation(_, operands) => operands.iter().any(Self::has_dice),
        }
    }
}

/// `index` counts characters from 0.
fn mistake(index: usize, what: &str) -> Refusal {
    refusal!(
        Code::INVALID,
        "The formula goes wrong at character {position}: {what}.",
        position = index + 1,
        what = what
    )
}
