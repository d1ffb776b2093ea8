use super::choice::{Choice, crs_of};
use super::placing::{Touching, read_wkt};
use super::written;
use crate::correcting::with_suggestion;
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::editing::{Grip, Plane, cut_out, new_corners, reshape};
use alidade_gis::geometry::flaw;
use alidade_message::{Message, Result, bail, count, msg, private};
use alidade_project::{Layer, Patch, Project, Receipt, Select, Shapes, Table};
use geo_types::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In metres. A vertex that is further from where it was said to be may not be the one that was meant.
const WORTH_A_NOTE: f64 = 1.0;

pub struct ReshapeFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    choice: Choice,
    vertices: Option<Vec<Vertex>>,
    /// Or a whole new geometry for one feature.
    wkt: Option<String>,
    /// Or a WKT polygon to cut out, such as a hole.
    cut_out: Option<String>,
    /// Leave features that share the vertices as they are.
    alone: Option<bool>,
    #[serde(flatten)]
    touching: Touching,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Vertex {
    action: Action,
    /// [lon, lat]. The nearest vertex is meant, or for add the nearest edge.
    at: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Move,
    Add,
    Delete,
}

impl Tool for ReshapeFeatures {
    const NAME: &str = "reshape_features";
    const DESCRIPTION: &str = "Move, add or delete vertices. A shared border changes for its neighbours too.";
    const SAFETY: Safety = Safety::Destructive;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let features = with_suggestion(Self::NAME, args, |args| args.choice.prepare(scope, true))?;
        args.touching.prepare(scope)?;
        args.vertices.take_if(|vertices| vertices.is_empty());
        let ways = [args.vertices.is_some(), args.wkt.is_some(), args.cut_out.is_some()];
        if ways.iter().filter(|&&is| is).count() != 1 {
            bail!("invalid_arguments", "Give one of \"vertices\", \"wkt\" and \"cut_out\".");
        }
        if args.vertices.iter().flatten().any(|vertex| vertex.action == Action::Move && vertex.to.is_none()) {
            bail!("invalid_arguments", "A vertex that moves needs \"to\".");
        }
        Ok(msg!("Reshape {features} in \"{layer}\"", features = features, layer = &args.choice.layer))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let (layer, chosen) = args.choice.load(job, Select::GEOMETRY)?;
        let mut receipt = Receipt::rows(layer.data.rows, layer.data.rows);
        let table = match (&args.wkt, &args.cut_out) {
            (Some(wkt), _) => args.replaced(wkt, &chosen, &layer, job)?,
            (_, Some(area)) => args.without(area, &chosen, &layer, job, &mut receipt)?,
            _ => args.with_new_vertices(&chosen, &layer, job, &mut receipt)?,
        };
        let now = table.shapes().into_iter().flat_map(Shapes::iter).flatten().filter(|_| args.alone != Some(true));
        let before = job.load_features(&layer, &table.ids, Select::GEOMETRY)?;
        let corners = new_corners(now, before.shapes().map_or(&[], Shapes::vertices));
        let replaced = args.touching.with_neighbours(&table, &corners, job, &layer, &mut receipt)?;
        job.patch(&layer, Patch { replace: Some(&replaced), ..Patch::default() })?;
        written::warn_of_flaws(&table, &mut receipt);
        let features = count(table.len(), "feature", "features");
        let summary = msg!("Reshape {features} in \"{layer}\"", features = features, layer = &layer.name);
        Ok(Report { summary: Some(summary), ..written::report(receipt, &[&table])? })
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        written::delivered(&args.choice.layer, outcome, project)
    }
}

impl Args {
    fn replaced(&self, wkt: &str, chosen: &Table, layer: &Layer, job: &mut Job) -> Result<Table> {
        if chosen.len() > 1 {
            let features = count(chosen.len(), "feature", "features");
            bail!("invalid_arguments", "A new geometry is for one feature, not for {features}.", features = features);
        }
        let mut shapes = read_wkt(wkt)?;
        shapes.get(0).map_or(Ok(()), |shape| written::check_given(shape, layer))?;
        self.touching.place(shapes.vertices_mut(), job, layer, chosen.shapes().unwrap_or(&Shapes::default()))?;
        written::features(layer, chosen.ids.clone(), &shapes)
    }

    fn without(
        &self,
        area: &str,
        chosen: &Table,
        layer: &Layer,
        job: &mut Job,
        receipt: &mut Receipt,
    ) -> Result<Table> {
        let (mut area, none, geographic) = (read_wkt(area)?, Shapes::default(), crs_of(layer)?.is_geographic());
        let own = chosen.shapes().unwrap_or(&none);
        self.touching.place(area.vertices_mut(), job, layer, own)?;
        let (mut ids, mut shapes, mut repaired) = (Vec::new(), Shapes::default(), 0);
        for (&id, shape) in chosen.ids.iter().zip(own.iter()) {
            let Some((shape, area)) = shape.zip(area.get(0)) else { continue };
            let Some(rest) = cut_out(shape, area, geographic) else { continue };
            if rest.get(0).is_none() {
                bail!("nothing_left", "Nothing would be left of feature {id}. Delete it instead.", id = id);
            }
            ids.push(id);
            shapes.push(rest.get(0));
            if flaw(shape, geographic).is_some() {
                repaired += 1;
            }
        }
        if ids.is_empty() {
            bail!("nothing_cut", "The area to cut out overlaps none of the polygons.");
        }
        if repaired > 0 {
            let features = count(repaired, "invalid feature", "invalid features");
            receipt.warnings.push(msg!("Repaired {features} before cutting.", features = features));
        }
        written::features(layer, ids, &shapes)
    }

    fn with_new_vertices(&self, chosen: &Table, layer: &Layer, job: &mut Job, receipt: &mut Receipt) -> Result<Table> {
        let (plane, none) = (Plane::new(crs_of(layer)?)?, Shapes::default());
        let (own, vertices) = (chosen.shapes().unwrap_or(&none), self.vertices.as_deref().unwrap_or_default());
        let mut places: Vec<Coord> = vertices.iter().map(|vertex| vertex.to.unwrap_or(vertex.at).into()).collect();
        self.touching.place(&mut places, job, layer, own)?;
        let mut grips = Vec::new();
        for (vertex, to) in vertices.iter().zip(places) {
            let mut grip = Grip::new(plane.place(vertex.at.into())?, vertex.action == Action::Add, own, &plane)?;
            grip.to = (vertex.action != Action::Delete).then_some(to);
            if vertex.action != Action::Add && grip.off > WORTH_A_NOTE {
                let metres = private(grip.off.round());
                receipt.notes.push(msg!("The nearest vertex was {metres} m from the place given.", metres = metres));
            }
            grips.push(grip);
        }
        let mut near = |window| self.touching.near(job, layer, window);
        let reshaped = reshape(chosen, &grips, &plane, if self.alone == Some(true) { None } else { Some(&mut near) })?;
        let followed = reshaped.ids.iter().filter(|id| !chosen.ids.contains(id)).count();
        if followed > 0 {
            let neighbours = count(followed, "neighbour", "neighbours");
            receipt.notes.push(msg!("The shared border changes for {neighbours} too.", neighbours = neighbours));
        }
        written::features(layer, reshaped.ids, &reshaped.shapes)
    }
}
