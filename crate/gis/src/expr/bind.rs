//! From the syntax tree to nodes: finds the fields, checks the types, and refuses what would be silently wrong.

use super::cell::Cell;
use super::compare::{Family, compare};
use super::geometry::Measure;
use super::syntax::{DEEPEST, too_deep, unquote};
use super::{Aggregate, Fault, Inputs, Node, Op, Source, number, quoted};
use alidade_message::{Error, error};
use alidade_project::{FieldType, Layer, Value};
use sqlite3_parser::Bump;
use sqlite3_parser::ast::{Expr as Tree, LikeOperator, Literal, Operator, UnaryOperator};
use std::cmp::Ordering;
use std::ops::Range;

/// Enough for a list of every state in the wrong quotes.
const MOST_FIXES: usize = 60;

#[derive(Clone)]
pub struct Typed {
    pub node: Node,
    /// `None` for a bare NULL.
    pub kind: Option<FieldType>,
    /// Then it has no `kind`. Only [`Binder::bind_any`] lets it through.
    pub is_geometry: bool,
    /// Where a name or a call is in the text.
    pub(super) span: Option<Range<usize>>,
}

impl Typed {
    pub fn new(op: Op, args: Vec<Typed>, kind: Option<FieldType>) -> Typed {
        Typed {
            node: Node { op, args: args.into_iter().map(|arg| arg.node).collect() },
            kind,
            is_geometry: false,
            span: None,
        }
    }

    pub(super) fn test(op: Op, args: Vec<Typed>) -> Typed {
        Typed::new(op, args, Some(FieldType::Boolean))
    }

    pub fn constant(value: Value) -> Typed {
        let kind = match value {
            Value::Null => None,
            Value::Boolean(_) => Some(FieldType::Boolean),
            Value::Int(_) => Some(FieldType::Int64),
            Value::Float(_) => Some(FieldType::Float),
            Value::Text(_) | Value::Json(_) => Some(FieldType::Text),
            Value::Date(_) => Some(FieldType::Date),
            Value::Timestamp(_) => Some(FieldType::Timestamp),
        };
        Typed::new(Op::Constant(Cell::owning(value)), Vec::new(), kind)
    }

    pub fn as_constant(&self) -> Option<Value<'_>> {
        if let Op::Constant(cell) = &self.node.op { Some(cell.value()) } else { None }
    }

    pub fn column_kind(&self) -> FieldType {
        self.kind.unwrap_or(FieldType::Text)
    }

    /// A whole number may be a flag, but the 2 of `kind = 1 OR 2` is a slip.
    pub fn check_condition(&self) -> Result<(), Error> {
        match (self.kind, self.as_constant()) {
            (None | Some(FieldType::Boolean), _) => Ok(()),
            (Some(FieldType::Int32 | FieldType::Int64), None | Some(Value::Int(0 | 1))) => Ok(()),
            _ => Err(error!(
                "invalid_expression",
                "A condition must be true or false, such as pop > 100 or state IN ('AK', 'HI'), on each side of AND and OR too."
            )),
        }
    }

    fn negated_if(self, not: bool) -> Typed {
        if not { Typed::test(Op::Not, vec![self]) } else { self }
    }
}

/// A query's part in binding an expression: it knows the names, the aggregates and the subqueries.
pub trait Outside {
    /// The value of `tree` with the words for it, unless it is for the binder to bind.
    fn bind(&mut self, tree: &Tree, depth: usize) -> Option<Result<(Typed, String), Fault>>;
}

/// Reads expressions over one layer, and gathers what they need.
pub struct Binder<'a> {
    pub(super) layer: &'a Layer,
    pub inputs: Inputs,
    /// Names that stand for other expressions, ahead of the fields.
    pub aliases: Vec<(String, Typed)>,
    /// `None` where aggregates make no sense.
    pub aggregates: Option<Vec<Aggregate>>,
    pub(super) source: Source,
    pub outside: Option<&'a mut dyn Outside>,
    pub depth: usize,
}

impl<'a> Binder<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        let (inputs, source) = Default::default();
        Binder { layer, inputs, aliases: Vec::new(), aggregates: None, source, outside: None, depth: 0 }
    }

    pub fn read(&mut self, text: &str, condition: bool) -> Result<Typed, Fault> {
        // A field's name alone is that field, whatever else it could be read as.
        let is_field = self.layer.data.fields.iter().any(|field| field.name == text);
        let mut text = if is_field && !condition { quoted(text) } else { text.to_owned() };
        let mut fault = match self.read_once(&text, condition) {
            Ok(typed) => return Ok(typed),
            Err(fault) => fault,
        };
        let mut fix = fault.fix.take();
        for _ in 0..MOST_FIXES {
            let Some((span, replacement)) = fix.take() else { break };
            text.replace_range(span, &replacement);
            match self.read_once(&text, condition) {
                Ok(_) => fault.corrected = Some(text.trim().into()),
                Err(next) => fix = next.fix,
            }
        }
        Err(fault)
    }

    fn read_once(&mut self, text: &str, condition: bool) -> Result<Typed, Fault> {
        self.source = Source::new(text)?;
        let (statement, arena) = (self.source.statement()?, Bump::new());
        let tree = self.source.parse(&statement, &arena, self.layer)?;
        if condition { self.condition(tree) } else { self.bind(tree) }
    }

    pub fn bind(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        not_geometry(self.bind_any(tree)?)
    }

    pub fn bind_any(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        if self.depth > DEEPEST {
            return Err(too_deep().into());
        }
        self.depth += 1;
        let typed = match self.outside.as_mut().and_then(|outside| outside.bind(tree, self.depth)) {
            Some(bound) => bound.map(|(typed, words)| Typed { span: Some(self.source.append(&words)), ..typed }),
            None => self.bind_node(tree),
        };
        self.depth -= 1;
        typed
    }

    pub fn condition(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        let typed = self.bind(tree)?;
        typed.check_condition()?;
        Ok(typed)
    }

    /// Binds what stands where people put a value.
    pub(super) fn value(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        not_geometry(self.outcome(tree)?)
    }

    /// A value or a geometry.
    pub(super) fn outcome(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        match tree {
            Tree::Id(name) if self.outside.is_none() => self.name(name.0, true),
            _ => self.bind_any(tree),
        }
    }

    fn bind_node(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        match tree {
            Tree::Literal(literal) => self.literal(literal),
            Tree::Id(name) => self.name(name.0, false),
            Tree::Qualified(layer, name) if unquote(layer.0).to_lowercase() == self.layer.name.to_lowercase() => {
                Ok(Typed { span: None, ..self.name(name.0, false)? })
            }
            Tree::Variable(name @ ("$area" | "$length" | "$perimeter" | "$x" | "$y")) => {
                let error = error!("invalid_expression", "SQL has no {name}.", name = *name);
                Err(Fault::fixed_by(error, self.source.locate(name, false), format!("ST_{}(geometry)", &name[1..])))
            }
            Tree::Parenthesized(inner) if inner.len() == 1 => self.bind_any(&inner[0]),
            Tree::Unary(operator, operand) => self.unary(*operator, operand),
            Tree::Binary(left, operator, right) => self.binary(left, *operator, right),
            Tree::IsNull(operand) => self.is(operand, &Tree::Literal(Literal::Null)),
            Tree::NotNull(operand) => Ok(self.is(operand, &Tree::Literal(Literal::Null))?.negated_if(true)),
            Tree::Between { lhs, not, start, end } => {
                Ok(Typed::test(Op::Between, self.compared(lhs, &[start, end])?).negated_if(*not))
            }
            Tree::InList { lhs, not, rhs } => Ok(self.among(lhs, rhs.unwrap_or_default())?.negated_if(*not)),
            Tree::Like { lhs, not, op: LikeOperator::Like, rhs, escape } => {
                let mut args = vec![self.subject(lhs)?, self.value(rhs)?];
                args.extend(escape.map(|escape| self.value(escape)).transpose()?);
                args.swap(0, 1);
                Ok(self.apply("like", args)?.negated_if(*not))
            }
            Tree::Like { lhs, not, op: op @ (LikeOperator::Regexp | LikeOperator::Glob), rhs, escape: None } => {
                let mut args = vec![self.subject(lhs)?, self.value(rhs)?];
                let is_glob = *op == LikeOperator::Glob;
                args.swap(0, is_glob.into());
                Ok(self.apply(if is_glob { "glob" } else { "regexp_like" }, args)?.negated_if(*not))
            }
            Tree::Case { base, when_then_pairs, else_expr } => {
                let pairs: Vec<_> = when_then_pairs.iter().map(|(test, outcome)| (test, outcome)).collect();
                self.case(*base, &pairs, *else_expr)
            }
            Tree::Cast { expr, type_name } => self.cast(expr, type_name.as_ref().map_or("", |kind| kind.name)),
            Tree::FunctionCall { name, distinctness, args, order_by: None, filter_over } => {
                self.call(name.0, args.unwrap_or_default(), *distinctness, filter_over.as_ref())
            }
            Tree::FunctionCallStar { name, filter_over } => self.call(name.0, &[], None, filter_over.as_ref()),
            _ => Err(unsupported()),
        }
    }

    fn literal(&mut self, literal: &Literal) -> Result<Typed, Fault> {
        match literal {
            Literal::Null => Ok(Typed::constant(Value::Null)),
            Literal::String(text) => Ok(Typed::constant(Value::Text(&unquote(text)))),
            Literal::Numeric(digits) => {
                number::parse(&digits.replace('_', "")).map(Typed::constant).ok_or_else(unsupported)
            }
            Literal::Keyword(word) => self.name(word, false),
            Literal::Blob(_) => Err(unsupported()),
            _ => {
                Err(error!("invalid_expression", "An expression has no clock. Write the date, like '2024-01-31'.")
                    .into())
            }
        }
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &Tree) -> Result<Typed, Fault> {
        match (operator, operand) {
            (UnaryOperator::Not, _) => Ok(self.condition(operand)?.negated_if(true)),
            (UnaryOperator::Positive, _) => self.bind(operand),
            (UnaryOperator::Negative, Tree::Literal(Literal::Numeric(digits))) => {
                self.literal(&Literal::Numeric(&format!("-{digits}")))
            }
            (UnaryOperator::Negative, _) => {
                let args = vec![Typed::constant(Value::Int(0)), self.bind(operand)?];
                self.apply("-", args)
            }
            (UnaryOperator::BitwiseNot, _) => Err(unsupported()),
        }
    }

    fn binary(&mut self, left: &Tree, operator: Operator, right: &Tree) -> Result<Typed, Fault> {
        let symbol = match operator {
            Operator::And | Operator::Or => return self.chain(left, operator, right),
            Operator::Is | Operator::IsNot => return Ok(self.is(left, right)?.negated_if(operator == Operator::IsNot)),
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Modulus => "%",
            Operator::Concat => "||",
            Operator::ArrowRight => "->",
            Operator::ArrowRightShift => "json_extract",
            _ => return self.comparison(left, operator, right),
        };
        if let ("*", Tree::Binary(_, Operator::Divide, Tree::Literal(divisor)), Tree::Literal(factor)) =
            (symbol, bare(left), right)
            && matches!((divisor, factor), (Literal::Numeric(a), Literal::Numeric(b)) if a == b)
        {
            let error =
                error!("invalid_expression", "Division keeps the fraction. To round down, write floor(x / 10) * 10.");
            return Err(error.into());
        }
        let args = vec![self.bind(left)?, self.bind(right)?];
        self.apply(symbol, args)
    }

    /// A run of ANDs or of ORs is one node, so that its length is not a depth.
    fn chain<'t>(&mut self, mut left: &Tree<'t>, operator: Operator, right: &Tree<'t>) -> Result<Typed, Fault> {
        let mut terms = vec![right];
        while let Tree::Binary(before, same, term) = left
            && *same == operator
        {
            terms.push(term);
            left = before;
        }
        terms.push(left);
        let terms = terms.into_iter().rev().map(|term| self.condition(term)).collect::<Result<_, _>>()?;
        Ok(Typed::test(Op::DecidedBy(operator == Operator::Or), terms))
    }

    fn comparison(&mut self, left: &Tree, operator: Operator, right: &Tree) -> Result<Typed, Fault> {
        let answers = answers(operator).ok_or_else(unsupported)?;
        if matches!(left, Tree::Binary(_, inner, _) if self::answers(*inner).is_some()) {
            let error = error!("invalid_expression", "Comparisons cannot be chained. Write a < x AND x < b.");
            return Err(error.into());
        }
        if matches!(right, Tree::Literal(Literal::Null)) {
            let error =
                error!("invalid_expression", "A comparison with NULL is never true. Write IS NULL or IS NOT NULL.");
            return Err(error.into());
        }
        let sides = match (left, right) {
            // In 'name' = kind, the field is on the right.
            (Tree::Literal(_), Tree::Id(_)) => {
                let (mut value, mut subject) = (self.bind(left)?, self.bind(right)?);
                self.unify(&mut [&mut value, &mut subject])?;
                vec![value, subject]
            }
            _ => self.compared(left, &[right])?,
        };
        Ok(Typed::test(Op::Compare(answers), sides))
    }

    fn is(&mut self, left: &Tree, right: &Tree) -> Result<Typed, Fault> {
        let mut sides = match left {
            _ if self.is_own_geometry(left) => vec![self.measure(Measure::Type)?, self.value(right)?],
            _ if matches!(right, Tree::Literal(Literal::Null)) => vec![self.bind_any(left)?, self.value(right)?],
            _ => vec![self.bind(left)?, self.value(right)?],
        };
        self.unify(&mut sides.iter_mut().collect::<Vec<_>>())?;
        // IS TRUE holds for any number but zero.
        if let Some(Value::Boolean(_)) = sides[1].as_constant() {
            sides[0] = sides[0].clone().negated_if(true).negated_if(true);
        }
        Ok(Typed::test(Op::Is, sides))
    }

    fn among(&mut self, subject: &Tree, list: &[Tree]) -> Result<Typed, Fault> {
        let mut args = self.compared(subject, &list.iter().collect::<Vec<_>>())?;
        let mut constants = Vec::new();
        // Times are left out because they have no one order: a day equals each of its moments.
        let sortable = |arg: &mut Typed| {
            arg.as_constant().is_some() && arg.kind.is_some_and(|kind| Family::of(kind) != Family::Time)
        };
        for constant in args.extract_if(1.., sortable) {
            let value = constant.as_constant().unwrap_or(Value::Null);
            let at = constants.partition_point(|known: &Cell| compare(known.value(), value) == Some(Ordering::Less));
            constants.insert(at, Cell::owning(value));
        }
        Ok(Typed::test(Op::In(constants), args))
    }

    /// What is compared with values. In `'state' = 'AK'` it was meant to be a field.
    fn subject(&mut self, tree: &Tree) -> Result<Typed, Fault> {
        if let Tree::Literal(Literal::String(word)) = tree
            && let Some(field) = self.layer.data.field(&unquote(word))
        {
            let error =
                error!("invalid_expression", "In single quotes, {word} is text and not the field.", word = *word);
            return Err(Fault::fixed_by(error, self.source.locate(word, false), quoted(&field.name)));
        }
        self.bind(tree)
    }

    fn compared(&mut self, subject: &Tree, values: &[&Tree]) -> Result<Vec<Typed>, Fault> {
        let mut all = vec![self.subject(subject)?];
        for value in values {
            all.push(self.value(value)?);
        }
        self.unify(&mut all.iter_mut().collect::<Vec<_>>())?;
        Ok(all)
    }

    pub(super) fn case(
        &mut self,
        base: Option<&Tree>,
        pairs: &[(&Tree, &Tree)],
        otherwise: Option<&Tree>,
    ) -> Result<Typed, Fault> {
        let mut base = base.map(|base| self.bind(base)).transpose()?;
        let (mut tests, mut outcomes) = (Vec::new(), Vec::new());
        for (test, outcome) in pairs {
            tests.push(if base.is_some() { self.value(test)? } else { self.condition(test)? });
            outcomes.push(self.outcome(outcome)?);
        }
        outcomes.push(otherwise.map_or(Ok(Typed::constant(Value::Null)), |otherwise| self.outcome(otherwise))?);
        if let Some(base) = &mut base {
            self.unify(&mut tests.iter_mut().chain([base]).collect::<Vec<_>>())?;
        }
        let kind = self.unify_outcomes(&mut outcomes.iter_mut().collect::<Vec<_>>())?;
        let is_geometry = outcomes.iter().any(|outcome| outcome.is_geometry);
        let op = Op::Case { of_base: base.is_some() };
        let (mut args, mut tests) = (Vec::from_iter(base), tests.into_iter());
        for outcome in outcomes {
            args.extend(tests.next());
            args.push(outcome);
        }
        Ok(Typed { is_geometry, ..Typed::new(op, args, kind) })
    }
}

fn not_geometry(typed: Typed) -> Result<Typed, Fault> {
    if typed.is_geometry {
        let error = error!(
            "invalid_expression",
            "Use geometry in an ST_ function, such as ST_Area(geometry), or with IS NULL."
        );
        return Err(error.into());
    }
    Ok(typed)
}

/// What a comparison answers for less, equal and greater.
fn answers(operator: Operator) -> Option<[bool; 3]> {
    Some(match operator {
        Operator::Less => [true, false, false],
        Operator::LessEquals => [true, true, false],
        Operator::Equals => [false, true, false],
        Operator::NotEquals => [true, false, true],
        Operator::GreaterEquals => [false, true, true],
        Operator::Greater => [false, false, true],
        _ => return None,
    })
}

fn bare<'t, 'a>(tree: &'t Tree<'a>) -> &'t Tree<'a> {
    match tree {
        Tree::Parenthesized(inner) if inner.len() == 1 => &inner[0],
        _ => tree,
    }
}

pub(super) fn unsupported() -> Fault {
    error!(
        "invalid_expression",
        "An expression can hold this layer's fields, numbers, 'text', comparisons, AND, OR, NOT, + - * / %, ||, IN (...), BETWEEN, LIKE, REGEXP, IS NULL, CASE, CAST and functions, and nothing else."
    )
    .into()
}
