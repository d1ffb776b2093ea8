//! Checks that leave the likely correction in the argument when they fail, so that an error can end with a call that
//! is known to pass.

use crate::{Scope, suggest};
use alidade_gis::expr::{Expr, nearest_name};
use alidade_message::Result;
use alidade_project::{FieldType, Layer};
use serde::Serialize;
use std::rc::Rc;

/// A call seldom has more slips than this.
const MOST_CORRECTIONS: usize = 6;

/// Runs `check`. If it fails, but passes with the corrections that it made, the error suggests that call.
pub fn with_suggestion<A: Serialize, T>(
    tool: &str,
    args: &mut A,
    mut check: impl FnMut(&mut A) -> Result<T>,
) -> Result<T> {
    let check: &mut dyn FnMut(&mut A) -> Result<T> = &mut check;
    let error = match check(args) {
        // A step that waits is queued with its arguments as they are.
        Err(error) if error.kind != "waiting" => error,
        result => return result,
    };
    Err(if (0..MOST_CORRECTIONS).any(|_| check(args).is_ok()) { suggest(error, tool, args) } else { error })
}

pub fn layer(scope: &mut Scope, name: &mut String) -> Result<Rc<Layer>> {
    let found = scope.layer(name);
    if found.as_ref().is_err_and(|error| error.kind == "unknown_layer") {
        correct(name, &mut scope.project.layers.iter().map(|layer| &layer.name));
    }
    found
}

/// Gives `name` its exact spelling.
pub fn field(layer: &Layer, name: &mut String) -> Result<FieldType> {
    let found = layer.field(name);
    match found {
        Ok(field) => name.clone_from(&field.name),
        Err(_) => correct(name, &mut layer.data.fields.iter().map(|field| &field.name)),
    }
    found.map(|field| field.kind)
}

pub fn condition(layer: &Layer, text: &mut String) -> Result<Expr> {
    Expr::condition(text, layer).map_err(|fault| {
        fault.corrected.into_iter().for_each(|corrected| *text = corrected);
        *fault.error
    })
}

fn correct(name: &mut String, names: &mut dyn Iterator<Item = &String>) {
    if let Some(nearest) = nearest_name(names, name) {
        name.clone_from(nearest);
    }
}
