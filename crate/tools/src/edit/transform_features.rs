use super::choice::{Choice, crs_of};
use super::written;
use crate::correcting::with_suggestion;
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::crs;
use alidade_gis::editing::{Plane, Turn};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Patch, Project, Receipt, Select};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct TransformFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    choice: Choice,
    /// Clockwise.
    degrees: Option<f64>,
    /// Of lengths: 2 gives four times the area.
    scale: Option<f64>,
    /// [lon, lat]. Default: the middle of their box.
    centre: Option<[f64; 2]>,
}

impl Tool for TransformFeatures {
    const NAME: &str = "transform_features";
    const DESCRIPTION: &str = "Rotate or scale features together, about one centre.";
    const SAFETY: Safety = Safety::Destructive;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let features = with_suggestion(Self::NAME, args, |args| args.choice.prepare(scope, true))?;
        args.degrees.take_if(|degrees| *degrees % 360.0 == 0.0);
        args.scale.take_if(|scale| *scale == 1.0);
        if args.scale.is_some_and(|scale| scale <= 0.0) {
            bail!("invalid_arguments", "A scale must be above 0.");
        }
        if args.centre.is_some_and(|[x, y]| x.abs() > 360.0 || y.abs() >= 90.0) {
            bail!("invalid_arguments", "\"centre\" is a longitude and then a latitude, in degrees.");
        }
        let layer = &args.choice.layer;
        Ok(match (args.degrees, args.scale) {
            (None, None) => bail!("invalid_arguments", "Give an angle in \"degrees\", or a \"scale\" other than 1."),
            (Some(degrees), None) => {
                msg!(
                    "Rotate {features} in \"{layer}\" by {degrees}°",
                    features = features,
                    layer = layer,
                    degrees = degrees
                )
            }
            (None, Some(scale)) => {
                msg!("Scale {features} in \"{layer}\" by {scale}", features = features, layer = layer, scale = scale)
            }
            (Some(degrees), Some(scale)) => msg!(
                "Rotate {features} in \"{layer}\" by {degrees}°, and scale by {scale}",
                features = features,
                layer = layer,
                degrees = degrees,
                scale = scale
            ),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let (layer, mut table) = args.choice.load(job, Select::GEOMETRY)?;
        let Some([west, south, east, north]) = crs::extent(&table)?.map(|extent| extent.view) else {
            bail!("no_geometry", "The features have no geometry.");
        };
        let centre = args.centre.unwrap_or([(west + east) / 2.0, (south + north) / 2.0]).into();
        let turn = Turn { centre, clockwise: args.degrees.unwrap_or(0.0), scale: args.scale.unwrap_or(1.0) };
        if let Some((shapes, _)) = &mut table.geometry {
            *shapes = turn.apply(shapes, &Plane::new(crs_of(&layer)?)?)?;
        }
        job.patch(&layer, Patch { replace: Some(&table), ..Patch::default() })?;
        let mut receipt = Receipt::rows(layer.data.rows, layer.data.rows);
        written::warn_of_flaws(&table, &mut receipt);
        written::report(receipt, &[&table])
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        written::delivered(&args.choice.layer, outcome, project)
    }
}
