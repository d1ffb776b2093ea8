use crate::{Job, Scope, correcting};
use alidade_message::{Result, bail, count, error, list, msg};
use alidade_project::{Layer, Project, Receipt, decode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;
use ts_rs::TS;

const LONGEST_TITLE: usize = 200;
const LONGEST_NOTE: usize = 600;

/// The arguments that say what is on a page.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Page {
    /// Default: the project's.
    title: Option<String>,
    /// A subtitle.
    note: Option<String>,
    paper: Option<Paper>,
    /// Default: landscape.
    orientation: Option<Orientation>,
    /// Frame this layer. Default: the person's view.
    layer: Option<String>,
    /// Or frame west, south, east, north.
    bbox: Option<Vec<f64>>,
    /// Draw only these. Default: the visible ones.
    layers: Option<Vec<String>>,
    /// Default: true.
    legend: Option<bool>,
    /// The basemap's. Default: true.
    place_names: Option<bool>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    #[default]
    Landscape,
    Portrait,
}

/// What the service `page` is asked. It answers with a [`DrawnPage`] as one line of JSON, and then the picture.
#[derive(Serialize, TS)]
pub struct PageRequest {
    /// It need not be the one that the map is showing.
    project: Project,
    title: String,
    note: String,
    paper: Paper,
    orientation: Orientation,
    /// The map shows at least this, in WGS84.
    bbox: [f64; 4],
    legend: bool,
    place_names: bool,
    dots_per_inch: u32,
    encoding: PageEncoding,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PageEncoding {
    Png,
    Jpeg,
    /// A JPEG in base64.
    ForModel,
}

#[derive(Deserialize, TS)]
pub struct DrawnPage {
    /// Width and height of the paper, in points.
    pub size: [f32; 2],
    /// Width and height of the picture.
    pub pixels: [i32; 2],
    /// What the map's frame holds, in WGS84.
    pub bbox: Option<[f64; 4]>,
    pub lines: Vec<PageLine>,
    /// The layers of which the map leaves some features out.
    pub thinned: Vec<String>,
    /// The legend's rows that found no room.
    pub rows_left_out: usize,
    /// Whether the project has a background that is not all on the page.
    pub lacks_background: bool,
}

/// A line of text in the picture. `x` and `y` are the left end of its baseline, in points from the top left.
#[derive(Deserialize, TS)]
pub struct PageLine {
    pub text: String,
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub size: f32,
}

impl Page {
    pub fn check(&mut self, scope: &mut Scope) -> Result<()> {
        self.layer.take_if(|name| name.trim().is_empty());
        self.bbox.take_if(|bbox| bbox.is_empty());
        self.layers.take_if(|names| names.is_empty());
        for name in self.layer.iter_mut().chain(self.layers.iter_mut().flatten()) {
            correcting::layer(scope, name)?;
        }
        for (name, text, most) in [("title", &self.title, LONGEST_TITLE), ("note", &self.note, LONGEST_NOTE)] {
            if text.as_ref().is_some_and(|text| text.chars().count() > most) {
                bail!("invalid_arguments", "A page's {name} has at most {most} characters.", name = name, most = most);
            }
        }
        self.frame(scope.project, scope.environment.view).map(drop)
    }

    /// A page of the person's view keeps that view, wherever they look by the time that it is drawn.
    pub fn keep_view(&mut self, view: Option<[f64; 4]>) {
        if self.layer.is_none() && self.bbox.is_none() {
            self.bbox = view.map(Vec::from);
        }
    }

    fn frame(&self, project: &Project, view: Option<[f64; 4]>) -> Result<[f64; 4]> {
        match (&self.layer, self.bbox.as_deref()) {
            (Some(_), Some(_)) => bail!("invalid_arguments", "Frame either a layer or a bbox, not both."),
            (Some(name), None) => extent_of(project.find(name)?)
                .ok_or_else(|| error!("no_geometry", "Layer \"{layer}\" has no shapes to frame.", layer = name)),
            (None, Some(&[west, south, east, north]))
                if west.abs().max(east.abs()) <= 360.0 && -90.0 <= south && south <= north && north <= 90.0 =>
            {
                Ok([west, south, east, north])
            }
            (None, Some(_)) => bail!("invalid_arguments", "A bbox is west, south, east and north, in degrees."),
            (None, None) => view.ok_or_else(|| error!("no_map", "No map is attached, so there is none to print.")),
        }
    }

    /// The project with only the page's layers visible.
    pub fn shown(&self, project: &Project) -> Project {
        let mut project = project.clone();
        if let Some(names) = &self.layers {
            for layer in &mut project.layers {
                Rc::make_mut(layer).visible = names.contains(&layer.name);
            }
        }
        project
    }

    pub fn title<'a>(&'a self, project: &'a Project) -> &'a str {
        self.title.as_ref().unwrap_or(&project.title).trim()
    }

    /// What can be said of the page before it is drawn.
    pub fn receipt(&self, project: &Project) -> Receipt {
        let (project, mut receipt) = (&self.shown(project), Receipt::default());
        match drawn_layers(project).map(|layer| &layer.name).collect::<Vec<_>>() {
            names if names.is_empty() => receipt.warnings.push(msg!("No layer is showing, so the page has none.")),
            names => receipt.notes.push(msg!("On the page: {layers}.", layers = list(names))),
        }
        if let Some(hidden) =
            self.layer.as_ref().and_then(|name| project.holder_of(name)).filter(|layer| !layer.visible)
        {
            receipt.warnings.push(msg!("Layer \"{layer}\" is hidden, so it is not on the page.", layer = &hidden.name));
        }
        receipt
    }

    /// Has the attached map draw the job's project. Gives the picture, and what is on it.
    pub fn draw(
        &self,
        job: &mut Job,
        dots_per_inch: u32,
        encoding: PageEncoding,
    ) -> Result<(Vec<u8>, DrawnPage, Receipt)> {
        let request = PageRequest {
            project: self.shown(&job.project),
            title: self.title(&job.project).into(),
            note: self.note.as_deref().unwrap_or_default().trim().into(),
            paper: self.paper.unwrap_or_default(),
            orientation: self.orientation.unwrap_or_default(),
            bbox: self.frame(&job.project, job.environment.view)?,
            legend: self.legend != Some(false),
            place_names: self.place_names != Some(false),
            dots_per_inch,
            encoding,
        };
        let answer = job.ask("page", serde_json::to_value(request).expect("a request is JSON"))?;
        let (line, picture) = answer.split_at(answer.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let drawn = serde_json::from_slice::<Value>(line).and_then(|line| decode::<DrawnPage>(&line));
        let drawn = drawn.map_err(|_| error!("no_picture", "The map gave no picture of the page."))?;

        let mut receipt = self.receipt(&job.project);
        if !drawn.thinned.is_empty() {
            let layers = list(&drawn.thinned);
            receipt.warnings.push(msg!("Thinned at this scale, as the page says: {layers}.", layers = layers));
        }
        if drawn.rows_left_out > 0 {
            let rows = count(drawn.rows_left_out, "row", "rows");
            receipt.warnings.push(msg!("The legend has no room for {rows}.", rows = rows));
        }
        if drawn.lacks_background {
            receipt
                .warnings
                .push(msg!("The background is not all on the page: it was not allowed, or failed to load."));
        }
        Ok((picture.into(), drawn, receipt))
    }
}

/// From the top.
pub fn drawn_layers(project: &Project) -> impl Iterator<Item = &Rc<Layer>> {
    project.layers.iter().rev().filter(|layer| layer.visible && extent_of(layer).is_some())
}

fn extent_of(layer: &Layer) -> Option<[f64; 4]> {
    Some(layer.data.geometry.as_ref()?.extent?.view)
}
