use crate::Job;
use alidade_formats::{CrsTexts, Host};
use alidade_gis::crs;
use alidade_message::Result;
use alidade_project::Crs;
use serde_json::Value;
use std::{cell::RefCell, rc::Rc};

/// A job, lent to a format's reader or writer.
pub(crate) struct JobHost<'a, 'b>(RefCell<&'a mut Job<'b>>);

impl<'a, 'b> JobHost<'a, 'b> {
    pub fn new(job: &'a mut Job<'b>) -> Self {
        JobHost(RefCell::new(job))
    }
}

impl Host for JobHost<'_, '_> {
    fn ask(&self, service: &str, request: Value, bytes: &[u8]) -> Result<Rc<Vec<u8>>> {
        self.0.borrow_mut().send(service, request, bytes)
    }

    fn crs_texts(&self, crs: &Crs) -> Result<CrsTexts> {
        let crs::Texts { epsg, wkt, esri_wkt, projjson } =
            crs::texts(crs, &mut || self.0.borrow_mut().ask("epsg", Value::Null))?;
        Ok(CrsTexts { epsg, ogc_wkt: Some(wkt), esri_wkt: Some(esri_wkt), projjson: Some(projjson) })
    }
}
