//! A feature is a core if at least `min_points` features, itself included, lie within `distance_m` of it. Cores within that
//! distance of each other make a cluster. Any other feature joins the cluster of its nearest core within that distance, or
//! else is noise and gets null. With `min_points` of 1 there is no noise, and a cluster is all that is linked by short gaps.
//!
//! Distances are those of `nearest`, so lines and polygons are clustered by the gaps between them. Clusters are numbered
//! from 1, largest first, then from west to east. The order of the rows does not matter.

use super::clusters::add_clusters;
use super::distances::{Space, given, in_place_order};
use crate::algorithms::joining::new_name;
use crate::algorithms::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::near::Neighbours;
use alidade_message::{Message, Result, msg};
use alidade_project::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MIN_POINTS: usize = 5;

pub struct Dbscan;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// The longest gap between neighbours in a cluster.
    #[schemars(range(min = 0))]
    distance_m: f64,
    /// The fewest features within that distance, itself included, that make one a core. By default 5.
    #[schemars(range(min = 1))]
    min_points: Option<usize>,
    /// The new field. By default "cluster".
    field: Option<String>,
    /// Measure in the plane of this CRS, not on the ground.
    planar_crs: Option<String>,
}

impl Algorithm for Dbscan {
    const NAME: &str = "dbscan";
    const DESCRIPTION: &str =
        "The features, with the `cluster` and `cluster_size` of each dense group. Noise gets null.";
    const GROUP: Group = Group::Relations;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry)];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        new_name(&mut params.field, "cluster")?;
        Ok(msg!(
            "Cluster \"{layer}\" where {least} or more lie within {distance}",
            layer = &inputs.layer("layer").name,
            least = *params.min_points.get_or_insert(MIN_POINTS),
            distance = given(params.distance_m)
        ))
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let (mut table, reach, least) =
            (run.table("layer"), params.distance_m, params.min_points.unwrap_or(MIN_POINTS));
        let figures = Space::new(params.planar_crs.as_deref(), &[&table], run)?.figures(&table, "layer", run)?;
        let rows: Vec<_> =
            in_place_order(&table).into_iter().filter_map(|row| Some((row, figures.get(row)?))).collect();

        let (all, mut cores, mut others) = (Neighbours::new(&figures, 0..table.len()), Vec::new(), Vec::new());
        for (done, &(row, figure)) in rows.iter().enumerate() {
            let mut neighbours = 0;
            all.within(figure, reach, &mut |_| {
                neighbours += 1;
                neighbours < least
            });
            if neighbours >= least { &mut cores } else { &mut others }.push((row, figure));
            run.progress(0.5 * done as f64 / rows.len() as f64);
        }

        // Each core is taken from the index once, so a dense cluster costs no more than a thin one.
        let index = Neighbours::new(&figures, cores.iter().map(|core| core.0));
        let (mut labels, mut taken, mut reached, mut done) =
            (vec![None; table.len()], index.none_taken(), Vec::new(), 0);
        for (label, &(seed, figure)) in cores.iter().enumerate() {
            if labels[seed].is_none() {
                index.take_within(figure, reach, &mut taken, &mut reached);
            }
            while let Some(row) = reached.pop() {
                labels[row] = Some(label);
                figures.get(row).into_iter().for_each(|core| index.take_within(core, reach, &mut taken, &mut reached));
                done += 1;
                run.progress(0.5 + 0.5 * f64::from(done) / rows.len() as f64);
            }
        }
        let mut found = Vec::new();
        for (row, figure) in others {
            index.nearest(figure, 1, reach, None, &mut found);
            labels[row] = found.first().and_then(|core| labels[core.row]);
        }
        add_clusters(&mut table, params.field.as_deref().unwrap_or("cluster"), &labels, run);
        Ok(table)
    }
}
