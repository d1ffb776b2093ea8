use super::{IN_CORE, Output, Run};
use alidade_message::{Message, Result, engine, error};
use alidade_project::{Layer, Table};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::rc::Rc;

pub trait Algorithm {
    const NAME: &str;
    /// One line, for the model and the toolbox.
    const DESCRIPTION: &str;
    const GROUP: Group;
    /// The params that name layers. The first is the one that the output is made from.
    const INPUTS: &[Input];

    /// Its doc comments become the schema. Keep it flat: no tuples, no enums with data.
    type Params: Serialize + DeserializeOwned + JsonSchema;

    /// Checks and normalises `params` from manifests alone, and returns the step's summary. The layers and fields
    /// that [`Algorithm::INPUTS`] declares have been checked, and have their exact names.
    fn prepare(params: &mut Self::Params, inputs: &Inputs) -> Result<Message>;

    /// Whatever it drops, repairs or leaves unmatched, it tells `run`.
    fn run(params: Self::Params, run: &mut Run) -> Result<Table>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    Shapes,
    Overlay,
    Relations,
    Tables,
    Quality,
}

/// What a layer must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
    /// A plain table will do.
    Rows,
    Geometry,
    Points,
    Lines,
    Polygons,
}

/// A param that names a layer, or a list of layers.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Input {
    pub param: &'static str,
    pub takes: Takes,
    /// The params that name a field of this layer, or a list of them.
    pub fields: &'static [&'static str],
    /// Whether only those fields are loaded.
    pub drops_other_fields: bool,
}

impl Input {
    pub const fn new(param: &'static str, takes: Takes) -> Input {
        Input { param, takes, fields: &[], drops_other_fields: false }
    }

    /// These params name fields of it. All of its fields are loaded.
    pub const fn with_fields(self, fields: &'static [&'static str]) -> Input {
        Input { fields, ..self }
    }

    /// The algorithm reads no field but those that these params name.
    pub const fn only_fields(self, fields: &'static [&'static str]) -> Input {
        Input { fields, drops_other_fields: true, ..self }
    }

    /// A layer with no geometry in any row fits, so that an empty result does not break the steps after it.
    pub fn check(&self, layer: &Layer) -> Result<()> {
        let (name, param) = (&layer.name, self.param);
        let lacks = |dimension| {
            layer.data.geometry.as_ref().is_some_and(|geometry| !geometry.kinds.is_empty())
                && !layer.data.has_dimension(dimension)
        };
        Err(match self.takes {
            Takes::Rows => return Ok(()),
            _ if layer.data.geometry.is_none() => {
                error!(
                    "wrong_geometry",
                    "\"{param}\" needs geometry, and \"{name}\" is a plain table.",
                    param = param,
                    name = name
                )
            }
            Takes::Points if lacks(0) => {
                error!(
                    "wrong_geometry",
                    "\"{param}\" needs points, and \"{name}\" has none.",
                    param = param,
                    name = name
                )
            }
            Takes::Lines if lacks(1) => {
                error!(
                    "wrong_geometry",
                    "\"{param}\" needs lines, and \"{name}\" has none.",
                    param = param,
                    name = name
                )
            }
            Takes::Polygons if lacks(2) => {
                error!(
                    "wrong_geometry",
                    "\"{param}\" needs polygons, and \"{name}\" has none.",
                    param = param,
                    name = name
                )
            }
            _ => return Ok(()),
        })
    }
}

/// The layers of one call, each with the input that it is for.
#[derive(Clone, Default)]
pub struct Inputs(pub Vec<(&'static Input, Rc<Layer>)>);

impl Inputs {
    /// # Panics
    /// Unless `param` is a required input.
    pub fn layer(&self, param: &str) -> &Rc<Layer> {
        &self.0.iter().find(|(input, _)| input.param == param).expect("a required input was given").1
    }
}

/// An [`Algorithm`] with its types erased.
pub struct Definition {
    pub name: &'static str,
    pub description: &'static str,
    pub group: Group,
    pub inputs: &'static [Input],
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    prepare: fn(&mut Value, &Inputs) -> Result<Message>,
    run: fn(&Value, &mut Run) -> Result<Table>,
}

impl Definition {
    /// Stands in the core for an algorithm that only the engine holds.
    const ELSEWHERE: Definition = Definition {
        name: "",
        description: "",
        group: Group::Tables,
        inputs: &[],
        schema: |_| unreachable!("the core has its schemas ready-made"),
        prepare: |_, _| Err(engine::missed()),
        run: |_, _| Err(engine::missed()),
    };

    pub const fn of<A: Algorithm>() -> Self {
        if !engine::holds(A::NAME, IN_CORE) {
            return Definition { name: A::NAME, ..Definition::ELSEWHERE };
        }
        Definition {
            name: A::NAME,
            description: A::DESCRIPTION,
            group: A::GROUP,
            inputs: A::INPUTS,
            schema: if engine::IS_HERE { A::Params::json_schema } else { Definition::ELSEWHERE.schema },
            prepare: |json, inputs| {
                let mut params = alidade_project::decode(json).map_err(invalid)?;
                let summary = A::prepare(&mut params, inputs)?;
                *json = serde_json::to_value(params).map_err(invalid)?;
                Ok(summary)
            },
            run: |json, run| A::run(alidade_project::decode(json).map_err(invalid)?, run),
        }
    }

    /// Its rules and edge cases in Markdown, which are the `//!` comment of its file.
    pub fn rules(&self) -> &'static str {
        const RULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));
        RULES.iter().find(|(name, _)| *name == self.name).map_or("", |(_, rules)| rules)
    }

    /// Finds the layers with `find`, checks them and the fields, and normalises `params`, which fit the schema.
    pub fn prepare(
        &self,
        params: &mut Value,
        find: &mut dyn FnMut(&mut String) -> Result<Rc<Layer>>,
    ) -> Result<(Inputs, Message)> {
        let mut inputs = Inputs::default();
        for input in self.inputs {
            for name in Self::names_in(params, input.param) {
                let layer = find(name)?;
                input.check(&layer)?;
                inputs.0.push((input, layer));
            }
        }
        for (input, layer) in &inputs.0 {
            for param in input.fields {
                for name in Self::names_in(params, param) {
                    *name = layer.field(name)?.name.clone();
                }
            }
        }
        let summary = (self.prepare)(params, &inputs)?;
        if let Some(params) = params.as_object_mut() {
            params.retain(|_, value| !value.is_null());
        }
        Ok((inputs, summary))
    }

    /// `params` were prepared.
    pub fn run(&self, params: &Value, mut run: Run) -> Result<Output> {
        let table = (self.run)(params, &mut run)?;
        Ok(run.finish(table))
    }

    /// The name, or the list of names, that a param holds.
    pub fn names_in<'a>(params: &'a mut Value, param: &str) -> impl Iterator<Item = &'a mut String> + use<'a> {
        let values = match params.get_mut(param) {
            Some(Value::Array(values)) => values.as_mut_slice(),
            Some(value) => std::slice::from_mut(value),
            None => &mut [],
        };
        values.iter_mut().filter_map(|value| if let Value::String(name) = value { Some(name) } else { None })
    }
}

fn invalid(cause: serde_json::Error) -> alidade_message::Error {
    error!("invalid_arguments", "The parameters are not valid: {cause}.", cause = cause.to_string())
}
