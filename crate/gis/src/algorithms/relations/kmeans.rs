//! Each feature belongs to the cluster whose centre is nearest, and each centre is the mean of its features. Places are
//! compared in space, so it holds in any CRS, across 180° and at the poles. A line or polygon counts as its centroid.
//!
//! The result is the same on every run, whatever the order of the rows: it is the best of up to 100 seeded starts, which
//! is good but not always the best possible. Clusters are numbered from 1, largest first. There are fewer than `k` if there
//! are fewer places than that. A row without geometry gets null.

use super::clusters::add_clusters;
use super::distances::warn_of_empty;
use crate::algorithms::joining::new_name;
use crate::algorithms::surface::Reader;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::{centre::centroid_by, means, ruler::Ruler};
use alidade_message::{Message, Result, count, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Kmeans;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// How many clusters.
    #[schemars(range(min = 1, max = 1000))]
    k: usize,
    /// The new field. By default "cluster".
    field: Option<String>,
}

impl Algorithm for Kmeans {
    const NAME: &str = "kmeans";
    const DESCRIPTION: &str = "The features, parted into k compact groups, with their `cluster` and `cluster_size`.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        new_name(&mut params.field, "cluster")?;
        Ok(msg!(
            "Part \"{layer}\" into {clusters}",
            layer = &inputs.layer("layer").name,
            clusters = count(params.k, "cluster", "clusters")
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let mut table = run.table("layer");
        let mut reader = Reader::new(&table);
        let (ruler, mut centres) = (Ruler::new(reader.crs)?, Vec::with_capacity(table.len()));
        for row in 0..table.len() {
            if let Some(centre) = centroid_by(&ruler, &reader.read(row))? {
                centres.push((ruler.to_degrees(centre)?, row));
            }
        }
        reader.report(run);
        warn_of_empty(&reader.missing, "layer", run);

        centres.sort_unstable_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let at_one_place = || centres.chunk_by(|a, b| a.0 == b.0);
        let places: Vec<_> = at_one_place().map(|rows| (rows[0].0, rows.len() as f64)).collect();
        let mut labels = vec![None; table.len()];
        if places.len() < params.k {
            run.warn(msg!(
                "The features are at only {places}, so there are fewer clusters.",
                places = count(places.len(), "place", "places")
            ));
        }
        if !places.is_empty() {
            let clusters = means::clusters(&places, params.k.min(places.len()), &|done| run.progress(done));
            for (rows, label) in at_one_place().zip(clusters) {
                rows.iter().for_each(|&(_, row)| labels[row] = Some(label));
            }
        }
        add_clusters(&mut table, params.field.as_deref().unwrap_or("cluster"), &labels, run);
        Ok(table)
    }
}
