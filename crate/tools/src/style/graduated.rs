use super::args::{Args, Method};
use super::style_layer::Classes;
use alidade_gis::classify::{NO_DATA, Numbers, class_of};
use alidade_message::{msg, private};
use alidade_project::style::Coloring;
use alidade_project::{Column, FieldType, Layer, Value};

/// Above this share of the features in one class, a better method is worth a look.
const LOPSIDED: f64 = 0.95;

pub fn classes(args: &mut Args, field: String, column: &Column, layer: &Layer) -> Classes {
    let numbers = || column.iter().filter_map(Value::as_f64);
    let asked = args.classes.unwrap_or(1);
    let edges = match (Numbers::new(numbers().collect()), args.method) {
        (None, _) => vec![0.0, 0.0],
        (Some(all), Some(Method::Manual)) => all.enclosing(args.breaks.clone().unwrap_or_default()),
        (Some(all), Some(Method::EqualInterval)) => all.equal_intervals(asked),
        (Some(all), Some(Method::NaturalBreaks)) => all.natural_breaks(asked),
        (Some(all), _) => all.quantiles(asked),
    };
    let mut counts = vec![0; edges.len() - 1];
    numbers().for_each(|number| counts[class_of(&edges, number)] += 1);

    args.ramp.get_or_insert_default();
    let colors = args.palette(counts.len(), layer).unwrap_or_default();
    let is_whole = column.kind() != FieldType::Float;
    let label = |at: usize| match (edges[at], edges[at + 1]) {
        (lower, upper) if at == 0 && lower == upper => format!("{upper}"),
        (lower, upper) if at == 0 => format!("{lower} to {upper}"),
        (lower, upper) if lower == upper => format!("over {lower}"),
        (lower, upper) if is_whole && lower.floor() + 1.0 == upper => format!("{upper}"),
        (lower, upper) if is_whole && lower.floor() + 1.0 < upper => format!("{} to {upper}", lower.floor() + 1.0),
        (lower, upper) => format!("over {lower} to {upper}"),
    };
    let legend = (0..counts.len()).map(|at| (label(at).into(), colors[at].clone(), counts[at])).collect();
    let no_data = args.color.clone().unwrap_or(NO_DATA.into());
    let mut classes = Classes::new(Coloring::Graduated { field, edges, colors, no_data }, legend, column);

    let (classed, largest) = (counts.iter().sum::<usize>(), counts.iter().copied().max().unwrap_or(0));
    if counts.len() < asked && classed > 0 {
        let note = msg!(
            "There are too few different values for more classes than {classes}.",
            classes = private(counts.len())
        );
        classes.report.receipt.notes.push(note);
    }
    if counts.contains(&0) && classed > 0 {
        classes.report.receipt.warnings.push(msg!("Not every class has a feature in it."));
    }
    if args.method == Some(Method::EqualInterval) && largest as f64 > LOPSIDED * classed as f64 {
        let doubt = msg!("Nearly all features are in one class. Quantiles would tell them apart.");
        classes.report.doubt.get_or_insert(doubt);
    }
    classes
}
