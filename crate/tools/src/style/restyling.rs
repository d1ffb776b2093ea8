//! What the tools that change a layer's style have in common.

use crate::{Job, Outcome, Report, Scope, correcting};
use alidade_message::{Message, Result, bail, count, msg, private};
use alidade_project::style::Legend;
use alidade_project::{Column, Edit, Layer, Project, Style, Value};
use serde::Serialize;
use std::rc::Rc;

/// Finds a layer that is drawn. The step builds on its style.
pub fn layer(scope: &mut Scope, name: &mut String) -> Result<Rc<Layer>> {
    let layer = correcting::layer(scope, name)?;
    scope.read_style(&layer);
    if layer.data.geometry.is_none() {
        bail!(
            "no_geometry",
            "Layer \"{layer}\" is a table, so it is not drawn. Join it to a layer with geometry, and style that.",
            layer = &layer.name
        );
    }
    Ok(layer)
}

pub fn number_field(layer: &Layer, field: &mut String) -> Result<()> {
    let kind = correcting::field(layer, field)?;
    if !kind.is_numeric() {
        bail!(
            "invalid_arguments",
            "{field} is of type {kind}, not a number. Calculate a number field from it first.",
            field = &*field,
            kind = kind.name()
        );
    }
    Ok(())
}

/// Says which values of a field of amounts count for nothing. Gives the greatest, if any is above 0.
pub fn check_amounts(column: &Column, report: &mut Report) -> Option<f64> {
    let numbers = || column.iter().filter_map(Value::as_f64).filter(|number| number.is_finite());
    let (missing, negative) = (column.len() - numbers().count(), numbers().filter(|&number| number < 0.0).count());
    if missing > 0 {
        let features = count(missing, "feature", "features");
        report.receipt.warnings.push(msg!("There is no value for {features}.", features = features));
    }
    if negative > 0 {
        let warning = msg!("Negative values are taken as 0. They number {count}.", count = private(negative));
        report.receipt.warnings.push(warning);
    }
    let most = numbers().filter(|&number| number > 0.0).reduce(f64::max);
    report.doubt = most.is_none().then(|| msg!("The field has no value above 0."));
    most
}

/// As the schema spells it.
pub fn name_of(option: impl Serialize) -> Option<String> {
    serde_json::to_value(option).ok()?.as_str().map(String::from)
}

pub fn finish(job: &mut Job, layer: &Layer, mut style: Style, mut report: Report) -> Result<Report> {
    if style.legend_field() != layer.style.legend_field() && style.legend != Legend::default() {
        style.legend = Legend::default();
        report.receipt.notes.push(msg!("The legend is now of something else, so its wording was removed."));
    }
    job.edit(Edit::SetStyle(layer.id.clone(), Box::new(style)))?;
    let unseen = unseen(&*job.layer(&layer.name)?, &job.project);
    report.receipt.warnings.extend(unseen.and_then(|why| report.doubt.replace(why)));
    Ok(report)
}

/// The layer's style, if setting that is all that the step did.
pub fn style_set<'a>(layer: &str, outcome: &Outcome, project: &'a Project) -> Option<&'a Style> {
    let layer = project.holder_of(layer)?;
    matches!(&outcome.edits[..], [Edit::SetStyle(id, style)] if *id == layer.id && **style == layer.style)
        .then_some(&layer.style)
}

/// Why the layer cannot be seen on the map.
pub fn unseen(layer: &Layer, project: &Project) -> Option<Message> {
    let shapes = |layer: &Layer| {
        layer.data.geometry.as_ref().filter(|geometry| geometry.extent.is_some()).map(|geometry| geometry.chunks)
    };
    let mut above = project.layers.iter().rev().take_while(|other| other.id != layer.id);
    if shapes(layer).is_none() {
        Some(msg!("The layer has no geometry to draw."))
    } else if !layer.visible {
        Some(msg!("The layer is hidden."))
    } else if layer.style.opacity == Some(0.0) && layer.style.outline.is_none() && layer.style.labels.is_none() {
        Some(msg!("The layer is fully transparent."))
    } else {
        let cover =
            above.find(|other| other.visible && other.style.opacity != Some(0.0) && shapes(other) == shapes(layer))?;
        Some(msg!("\"{cover}\" has the same shapes and is drawn over it.", cover = &cover.name))
    }
}
