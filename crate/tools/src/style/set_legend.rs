use super::restyling;
use crate::correcting::with_suggestion;
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::style::Legend;
use alidade_project::{Layer, Project, Style};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LONGEST_TITLE: usize = 120;

pub struct SetLegend;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// In place of the layer's and field's names. "" brings them back.
    title: Option<String>,
    /// Write 0.05 as 5%.
    percent: Option<bool>,
}

impl Tool for SetLegend {
    const NAME: &str = "set_legend";
    const DESCRIPTION: &str = "Word a layer's legend, after styling it.";
    const SAFETY: Safety = Safety::Write;
    const VISUAL: bool = true;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let layer = with_suggestion(Self::NAME, args, |args| restyling::layer(scope, &mut args.layer))?;
        args.title = args.title.as_ref().map(|title| title.split_whitespace().collect::<Vec<_>>().join(" "));
        if args.title.as_ref().is_some_and(|title| title.chars().count() > LONGEST_TITLE) {
            bail!("invalid_arguments", "A legend's title has at most {most} characters.", most = LONGEST_TITLE);
        }
        if args.percent == Some(true) && !layer.style.has_figures() {
            bail!(
                "invalid_arguments",
                "Percentages are for a layer that is coloured by classes of a number, or is in one colour and sized by a number."
            );
        }
        let layer = &args.layer;
        Ok(match (args.title.as_deref(), args.percent) {
            (None, None) => bail!("invalid_arguments", "Give a \"title\", or \"percent\"."),
            (None | Some(""), _) => msg!("Change the legend of \"{layer}\"", layer = layer),
            (Some(title), _) => msg!("Title the legend of \"{layer}\" \"{title}\"", layer = layer, title = title),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let style = Style { legend: args.legend_of(&layer), ..layer.style.clone() };
        restyling::finish(job, &layer, style, Report::default())
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        let style = restyling::style_set(&args.layer, outcome, project);
        style.zip(project.holder_of(&args.layer)).is_some_and(|(style, layer)| style.legend == args.legend_of(layer))
    }
}

impl Args {
    fn legend_of(&self, layer: &Layer) -> Legend {
        let old = &layer.style.legend;
        Legend {
            title: self.title.as_ref().unwrap_or(&old.title).clone(),
            percent: self.percent.unwrap_or(old.percent),
        }
    }
}
