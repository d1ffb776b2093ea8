use super::args::{Args, MOST_CATEGORIES};
use super::style_layer::Classes;
use crate::inspect::cell;
use alidade_gis::classify::{NO_DATA, QUALITATIVE};
use alidade_gis::query::{Frequencies, Groups};
use alidade_message::{count, list, msg, private};
use alidade_project::style::{Category, Coloring};
use alidade_project::{Column, Layer, Value};

pub fn classes(args: &Args, field: String, column: &Column, layer: &Layer) -> Classes {
    let chosen = match &args.values {
        Some(values) => counted(values, column),
        None => commonest(args.classes.or(args.colors.as_ref().map(Vec::len)), column),
    };
    let palette = args.palette(chosen.len(), layer);
    let repeats = palette.is_none() && chosen.len() > QUALITATIVE.len();
    let colors =
        palette.unwrap_or_else(|| QUALITATIVE.iter().cycle().take(chosen.len()).map(|&color| color.into()).collect());
    let colored = || chosen.iter().zip(&colors);
    let categories =
        colored().map(|((value, _), color)| Category { value: value.clone(), color: color.clone() }).collect();
    let legend = colored().map(|((value, rows), color)| (cell(Value::Text(value)), color.clone(), *rows)).collect();
    let other = args.color.clone().unwrap_or(NO_DATA.into());
    let mut classes = Classes::new(Coloring::Categorised { field, categories, other }, legend, column);

    let report = &mut classes.report;
    if repeats {
        report
            .receipt
            .warnings
            .push(msg!("There are more categories than colours that can be told apart, so colours repeat."));
    }
    let absent: Vec<_> = chosen.iter().filter(|(_, rows)| *rows == 0).map(|(value, _)| private(value)).collect();
    let present = column.iter().filter(|value| !value.is_null()).count();
    let others = present - chosen.iter().map(|(_, rows)| rows).sum::<usize>();
    if !absent.is_empty() {
        report.doubt = Some(msg!("No feature has these values: {values}.", values = list(absent)));
    } else if args.values.is_none() && others > 0 {
        let features = count(others, "feature", "features");
        let line = msg!("The rarer values, of {features}, share one colour.", features = features);
        if args.classes.is_none() && others * 2 > present {
            report.doubt = Some(line)
        } else {
            report.receipt.warnings.push(line)
        }
    }
    classes
}

fn counted(values: &[String], column: &Column) -> Vec<(String, usize)> {
    let mut counted: Vec<_> = values.iter().map(|value| (value.clone(), 0)).collect();
    for rows in Groups::by(&[column], column.len()).iter().filter(|rows| !column.get(rows[0]).is_null()) {
        let text = column.get(rows[0]).to_string();
        counted.iter_mut().filter(|(value, _)| *value == text).for_each(|(_, count)| *count += rows.len());
    }
    counted
}

/// In the order of the values. Of too many to list, only as many as there are distinct colours.
fn commonest(most: Option<usize>, column: &Column) -> Vec<(String, usize)> {
    let Frequencies { mut commonest, distinct, .. } = Frequencies::of(column, MOST_CATEGORIES);
    commonest.truncate(most.unwrap_or(if distinct > MOST_CATEGORIES { QUALITATIVE.len() } else { distinct }));
    let mut ordered: Vec<(Value, usize)> = Vec::new();
    for (value, rows) in commonest {
        ordered.insert(ordered.partition_point(|(before, _)| before.total_cmp(value).is_lt()), (value, rows));
    }
    ordered.into_iter().map(|(value, rows)| (value.to_string(), rows)).collect()
}
