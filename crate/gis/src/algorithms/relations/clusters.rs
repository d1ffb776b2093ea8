//! What the clustering algorithms share.

use crate::algorithms::Run;
use alidade_message::{count, msg};
use alidade_project::{Column, FieldType, Table, Value};

/// Numbers the clusters from 1, largest first, and adds the number and the size to `table`. `labels` has any small number
/// for each row's cluster, and decides between clusters of the same size.
pub fn add_clusters(table: &mut Table, field: &str, labels: &[Option<usize>], run: &mut Run) {
    let mut sizes = vec![0; labels.iter().flatten().max().map_or(0, |last| last + 1)];
    labels.iter().flatten().for_each(|&label| sizes[label] += 1);
    let mut order: Vec<usize> = (0..sizes.len()).filter(|&label| sizes[label] > 0).collect();
    order.sort_by_key(|&label| std::cmp::Reverse(sizes[label]));
    let mut numbers = vec![0; sizes.len()];
    order.iter().zip(1..).for_each(|(&label, number)| numbers[label] = number);

    let features = |number| count(number, "feature", "features");
    match order.first().zip(order.last()) {
        None => run.warn(msg!("No cluster was found.")),
        Some((&largest, &smallest)) => run.note(msg!(
            "Found {clusters}, of {least} to {most}, and left {rest} in none.",
            clusters = count(order.len(), "cluster", "clusters"),
            least = sizes[smallest],
            most = features(sizes[largest]),
            rest = features(labels.iter().filter(|label| label.is_none()).count())
        )),
    }
    for (name, values) in [(field.to_owned(), numbers), (format!("{field}_size"), sizes)] {
        let cells = labels.iter().map(|label| label.map_or(Value::Null, |label| Value::Int(values[label] as i64)));
        run.add_field(table, &name, Column::from_values(FieldType::Int32, cells));
    }
}
