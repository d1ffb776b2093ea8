//! Rows stay in their order. A key that is null or blank, in any of its fields, matches nothing. The target's geometry is
//! not joined.
//!
//! - **Text against numbers** is compared as numbers, so `'02020'` matches `2020`, whose leading zero was lost. Text
//!   against dates is compared as dates. The receipt says so.
//! - **Text against text** must be the same. If more rows would match but for leading zeros, letter case or spaces, the
//!   receipt counts them, and `loose` matches them. An exact match always comes first.
//! - **A key that the target repeats** takes its first row, and the receipt quotes such keys. `one_to_many` makes a row
//!   for each instead, and the rows get new ids. To add them up, `aggregate` the target first.
//! - **Unmatched keys** on both sides are counted and quoted. `keep` makes a layer of either side's, with its own fields.

use crate::algorithms::joining::{Matches, chosen_fields};
use crate::algorithms::keys::{Ignoring, Keys, Pairing};
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use alidade_message::{Message, Result, bail, count, list, msg};
use alidade_project::{FieldType, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Join;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The layer or table that the fields come from.
    target: String,
    /// The fields whose values identify a row.
    #[schemars(length(min = 1))]
    on: Vec<String>,
    /// Those of the other side, if their names differ.
    target_on: Option<Vec<String>>,
    /// The fields to add. By default all but the keys.
    fields: Option<Vec<String>>,
    /// Put before the added fields' names.
    prefix: Option<String>,
    /// Which rows. By default all, a left join; matched is an inner join.
    keep: Option<Keep>,
    /// A row for every match, not only the first.
    one_to_many: Option<bool>,
    /// Also match keys that differ in leading zeros, letter case or spaces.
    loose: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Keep {
    All,
    Matched,
    Unmatched,
    UnmatchedTarget,
}

impl Algorithm for Join {
    const NAME: &str = "join";
    const DESCRIPTION: &str = "Add the fields of a table or another layer to the layer's rows, where their keys match.";
    const GROUP: Group = Group::Tables;
    const INPUTS: &[Input] = &[
        Input::new("layer", Takes::Rows).with_fields(&["on"]),
        Input::new("target", Takes::Rows).with_fields(&["target_on", "fields"]),
    ];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let (layer, target) = (&inputs.layer("layer").name, inputs.layer("target"));
        if params.target_on.is_none() {
            let same = params.on.iter().map(|name| target.field(name).map(|field| field.name.clone()));
            let same =
                same.collect::<Result<_>>().map_err(|error| error.then(msg!("Name its key in \"target_on\".")))?;
            params.target_on = Some(same);
        }
        if params.target_on.as_ref().map(Vec::len) != Some(params.on.len()) {
            bail!("invalid_arguments", "\"target_on\" needs one field for each of \"on\".");
        }
        let (target, on) = (&target.name, list(&params.on));
        let (layer, target) =
            if params.keep == Some(Keep::UnmatchedTarget) { (target, layer) } else { (layer, target) };
        Ok(match params.keep.unwrap_or(Keep::All) {
            Keep::All => msg!("Join \"{target}\" to \"{layer}\" on {on}", target = target, layer = layer, on = on),
            Keep::Matched => msg!(
                "Join \"{target}\" to the rows of \"{layer}\" that match on {on}",
                target = target,
                layer = layer,
                on = on
            ),
            _ => msg!(
                "Find the rows of \"{layer}\" with no match in \"{target}\" on {on}",
                layer = layer,
                target = target,
                on = on
            ),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (table, target) = (run.table("layer"), run.table("target"));
        let target_on = params.target_on.unwrap_or_default();
        let keys = Keys::new([&table, &target], [&params.on, &target_on]);
        note_types(run, &keys, [&params.on, &target_on]);
        let mut pairing = keys.pair(Ignoring::default());
        run.progress(0.3);
        match_near_keys(run, &keys, &mut pairing, params.loose == Some(true));
        run.progress(0.6);
        let [unmatched, unused] = report(run, &keys, &pairing, target.len(), params.one_to_many == Some(true));

        let keep = params.keep.unwrap_or(Keep::All);
        if matches!(keep, Keep::Unmatched | Keep::UnmatchedTarget) {
            run.expect_no_rows();
        }
        match keep {
            Keep::Unmatched => return Ok(table.take(&unmatched)),
            Keep::UnmatchedTarget => {
                run.count_rows_in(target.len());
                return Ok(target.take(&unused));
            }
            Keep::All | Keep::Matched => {}
        }
        let (mut matches, most) =
            (Matches::new(&table, &target), if params.one_to_many == Some(true) { usize::MAX } else { 1 });
        for row in 0..table.len() {
            pairing.of(row).iter().take(most).try_for_each(|&other| matches.push(&table, row, Some(other)))?;
            if pairing.of(row).is_empty() && keep == Keep::All {
                matches.push(&table, row, None)?;
            }
        }
        let is_chosen = params.fields.is_some();
        let mut names = chosen_fields(params.fields, &target);
        names.retain(|name| is_chosen || !target_on.contains(name));
        let mut result = matches.rows_of(table);
        matches.add_fields(run, &mut result, &target, &names, params.prefix.as_deref());
        Ok(result)
    }
}

fn note_types(run: &mut Run, keys: &Keys, names: [&[String]; 2]) {
    for (at, text) in (0..names[0].len()).flat_map(|at| [(at, 0), (at, 1)]) {
        let (column, other) = (keys.sides[text][at], keys.sides[1 - text][at].kind());
        if column.kind() != FieldType::Text
            || !(other.is_numeric() || matches!(other, FieldType::Date | FieldType::Timestamp))
        {
            continue;
        }
        let layers = [run.layer("layer"), run.layer("target")];
        let [texts, others] = [text, 1 - text]
            .map(|side| msg!("{field} of \"{layer}\"", field = &names[side][at], layer = &layers[side].name));
        let has_zeros = column.iter().any(|value| matches!(value.to_string().as_bytes(), [b'0', b'0'..=b'9', ..]));
        run.note(match other.is_numeric() {
            true if has_zeros => msg!(
                "The keys were compared as numbers: {texts} is text with leading zeros, and {others} is a number without them.",
                texts = texts,
                others = others
            ),
            true => msg!("The key {texts} is text and {others} is a number. They were compared as numbers.", texts = texts, others = others),
            false => msg!("The key {texts} is text and {others} is a time. They were compared as times.", texts = texts, others = others),
        });
    }
}

/// Reports the rows that only a loose comparison matches, and matches them if `loose`.
fn match_near_keys(run: &mut Run, keys: &Keys, pairing: &mut Pairing, loose: bool) {
    let mut rows: Vec<usize> = (0..pairing.group_of.len()).filter(|&row| pairing.group_of[row].is_none()).collect();
    if rows.is_empty() {
        return;
    }
    let near = keys.pair(Ignoring::ALL);
    rows.retain(|&row| near.group_of[row].is_some());
    if rows.is_empty() {
        return;
    }
    let all = Ignoring::ALL;
    let causes = [
        (Ignoring { zeros: false, ..all }, msg!("leading zeros")),
        (Ignoring { case: false, ..all }, msg!("letter case")),
        (Ignoring { spaces: false, ..all }, msg!("spaces")),
    ];
    let causes = causes.into_iter().filter_map(|(but_one, cause)| {
        let stricter = keys.pair(but_one);
        let &row = rows.iter().find(|&&row| stricter.group_of[row].is_none())?;
        Some(msg!(
            "{cause} ({key} and {other})",
            cause = cause,
            key = keys.shown(0, row),
            other = keys.shown(1, near.of(row)[0])
        ))
    });
    let (causes, number) = (list(causes), count(rows.len(), "row", "rows"));
    if !loose {
        return run.warn(msg!(
            "Another {rows} would match but for {causes}. Set \"loose\" to match them.",
            rows = number,
            causes = causes
        ));
    }
    run.note(msg!("Matched {rows} in spite of {causes}.", rows = number, causes = causes));
    let exact_groups = pairing.groups.len();
    near.groups.iter().for_each(|group| pairing.groups.push(group));
    rows.into_iter().for_each(|row| pairing.group_of[row] = near.group_of[row].map(|group| exact_groups + group));
}

/// Returns the unmatched rows of each side.
fn report(run: &mut Run, keys: &Keys, pairing: &Pairing, target_rows: usize, one_to_many: bool) -> [Vec<usize>; 2] {
    let (mut takers, mut used) = (vec![Vec::new(); pairing.groups.len()], vec![false; target_rows]);
    let mut unmatched = [Vec::new(), Vec::new()];
    for (row, group) in pairing.group_of.iter().enumerate() {
        group.map_or(&mut unmatched[0], |group| &mut takers[group]).push(row);
    }
    let taken = || pairing.groups.iter().zip(&takers).filter(|(_, takers)| !takers.is_empty());
    taken().flat_map(|(group, _)| group).for_each(|&row| used[row] = true);
    unmatched[1].extend((0..target_rows).filter(|&row| !used[row]));

    let (rows, layers) = (|number| count(number, "row", "rows"), [run.layer("layer"), run.layer("target")]);
    let all = pairing.group_of.len();
    run.note(msg!("Of {all}, {matched} matched.", all = rows(all), matched = rows(all - unmatched[0].len())));
    for side in [0, 1] {
        let (missing, strays): (Vec<usize>, Vec<usize>) =
            unmatched[side].iter().partition(|&&row| keys.is_missing(side, row));
        let layer = &layers[side].name;
        if !unmatched[side].is_empty() {
            run.receipt().unmatched.push(Join::INPUTS[side].param.into());
        }
        if !strays.is_empty() {
            run.warn(msg!(
                "In \"{layer}\", {rows} had no match, such as {keys}.",
                layer = layer,
                rows = rows(strays.len()),
                keys = keys.examples(side, &strays)
            ));
        }
        if !missing.is_empty() {
            run.warn(msg!("In \"{layer}\", {rows} had no key to match.", layer = layer, rows = rows(missing.len())));
        }
    }

    let repeats = |side: usize, firsts: Vec<usize>| {
        let (number, examples) = (count(firsts.len(), "key", "keys"), keys.examples(side, &firsts));
        let layer = &layers[side].name;
        (!firsts.is_empty()).then(|| {
            msg!("\"{layer}\" repeats {keys}, such as {examples}.", layer = layer, keys = number, examples = examples)
        })
    };
    if let Some(repeats) = repeats(1, taken().filter(|(group, _)| group.len() > 1).map(|(group, _)| group[0]).collect())
    {
        run.warn(repeats.then(match one_to_many {
            true => msg!("A row with such a key comes once for each match, so its own figures count more than once."),
            false => msg!("The first row of each was joined. Aggregate it first, or set \"one_to_many\"."),
        }));
    }
    // An exact and a loose key can reach one row through different groups.
    let mut sharers = std::collections::BTreeMap::<usize, Vec<usize>>::new();
    taken().for_each(|(group, takers)| sharers.entry(group[0]).or_default().extend(takers));
    if let Some(repeats) = repeats(0, sharers.values().filter(|rows| rows.len() > 1).map(|rows| rows[0]).collect()) {
        run.note(repeats.then(msg!("Those rows share a match, so adding up a joined field counts it more than once.")));
    }
    unmatched
}
