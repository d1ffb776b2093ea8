use super::choice::{Choice, crs_of};
use super::placing::{Touching, features_in, read_wkt};
use super::written;
use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::crs::shapes_in;
use alidade_gis::editing::{new_corners, split};
use alidade_gis::geometry::{Bounds, Parts, split::Blades};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Layer, Patch, Project, Receipt, Select, Shapes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct SplitFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    choice: Choice,
    /// The line, in longitude and latitude.
    wkt: Option<String>,
    /// Or a layer whose lines or outlines cut.
    overlay: Option<String>,
    #[serde(flatten)]
    touching: Touching,
}

impl Tool for SplitFeatures {
    const NAME: &str = "split_features";
    const DESCRIPTION: &str = "Cut lines or polygons with a line: those chosen, or else all that it crosses.";
    const SAFETY: Safety = Safety::Write;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let features = with_suggestion(Self::NAME, args, |args| {
            args.overlay.iter_mut().try_for_each(|name| crs_of(&*correcting::layer(scope, name)?).map(drop))?;
            args.choice.prepare(scope, false)
        })?;
        args.touching.prepare(scope)?;
        let layer = &args.choice.layer;
        Ok(match (&args.wkt, &args.overlay) {
            (Some(_), None) => msg!("Split {features} in \"{layer}\" by a line", features = features, layer = layer),
            (None, Some(overlay)) => msg!(
                "Split {features} in \"{layer}\" by \"{overlay}\"",
                features = features,
                layer = layer,
                overlay = overlay
            ),
            _ => bail!("invalid_arguments", "Give either \"wkt\" or \"overlay\"."),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let (layer, none) = (job.layer(&args.choice.layer)?, Shapes::default());
        let geographic = crs_of(&layer)?.is_geographic();
        let chosen = args.choice.is_made().then(|| args.choice.load(job, Select::GEOMETRY)).transpose()?;
        let cutters =
            args.cutters(&layer, chosen.as_ref().and_then(|(_, table)| table.shapes()).unwrap_or(&none), job)?;
        let chosen = match chosen {
            Some((_, table)) => table,
            None => features_in(job, &layer, Bounds::of(cutters.vertices()))?,
        };
        let blades = Blades::new(&cutters.iter().flatten().map(Parts::of).collect::<Vec<_>>(), geographic);

        let (mut ids, mut largest, mut repaired) = (Vec::new(), Shapes::default(), 0);
        let (mut parents, mut others) = (Vec::new(), Shapes::default());
        for (row, shape) in chosen.shapes().unwrap_or(&none).iter().enumerate() {
            (job.progress)(row as f64 / chosen.len() as f64);
            let Some((pieces, was_invalid)) = shape.and_then(|shape| split(shape, &blades, geographic)) else {
                continue;
            };
            largest.push(pieces.get(0));
            pieces.iter().skip(1).for_each(|piece| others.push(piece));
            ids.push(chosen.ids[row]);
            parents.resize(others.len(), chosen.ids[row]);
            repaired += usize::from(was_invalid);
        }
        if ids.is_empty() {
            bail!("nothing_cut", "The line cuts nothing. It has to cross a line, or a polygon from border to border.");
        }
        let kept = written::features(&layer, ids, &largest)?;
        let mut added = job.load_features(&layer, &parents, Select::ATTRIBUTES)?;
        added.geometry = written::features(&layer, parents, &others)?.geometry;
        written::clear_file_ids(&mut added);

        let mut receipt = Receipt::rows(layer.data.rows, layer.data.rows + added.len());
        receipt.notes.push(msg!(
            "Cut {features} into {pieces}. Each piece has its feature's values.",
            features = count(kept.len(), "feature", "features"),
            pieces = count(kept.len() + added.len(), "piece", "pieces")
        ));
        let corners =
            new_corners(largest.iter().chain(others.iter()).flatten(), chosen.shapes().unwrap_or(&none).vertices());
        let replaced = args.touching.with_neighbours(&kept, &corners, job, &layer, &mut receipt)?;
        added.ids = job.patch(&layer, Patch { replace: Some(&replaced), append: Some(&added), remove: &[] })?;
        if repaired > 0 {
            let features = count(repaired, "invalid feature", "invalid features");
            receipt.warnings.push(msg!("Repaired {features} before cutting.", features = features));
        }
        let features = count(kept.len(), "feature", "features");
        let summary = msg!("Split {features} in \"{layer}\"", features = features, layer = &layer.name);
        Ok(Report { summary: Some(summary), ..written::report(receipt, &[&kept, &added])? })
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        written::delivered(&args.choice.layer, outcome, project)
    }
}

impl Args {
    /// In the layer's plane.
    fn cutters(&self, layer: &Layer, chosen: &Shapes, job: &mut Job) -> Result<Shapes> {
        if let Some(overlay) = &self.overlay {
            let table = job.load(&*job.layer(overlay)?, Select::GEOMETRY)?;
            return Ok(shapes_in(&table, crs_of(layer)?)?.into_owned());
        }
        let mut line = read_wkt(self.wkt.as_deref().unwrap_or_default())?;
        self.touching.place(line.vertices_mut(), job, layer, chosen)?;
        Ok(line)
    }
}
