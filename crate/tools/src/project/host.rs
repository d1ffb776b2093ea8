use crate::Job;
use alidade_formats::Host;
use alidade_message::Result;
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
}
