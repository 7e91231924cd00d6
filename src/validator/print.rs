//! Printing a plan as text that parses back to the same plan.

use crate::plan::Plan;
use crate::report::InvalidPlanError;
use crate::validator::Request;
use crate::validator::Validator;

/// Why a plan cannot be written in a format.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError {
    /// The printed text would not be a valid plan.
    #[error(transparent)]
    Invalid(#[from] InvalidPlanError),
    /// The printed text would parse as a different plan. The string names the part that would differ.
    #[error(
        "{0} would change when the printed plan is parsed; a block must end with a line break, a path must be \
         plain, and a text must not start or end with white space"
    )]
    Altered(String),
}

impl Validator {
    /// Writes a plan in this validator's format. Parsing the text gives the same plan, except for its spans.
    ///
    /// ```
    /// use plangate::{Action, Block, Plan, Schema, Validator};
    ///
    /// let mut create = Action::new("CREATE");
    /// create.fields.insert("file_path", "README.md");
    /// create.blocks.push(Block::new("```sh\nmake\n```\n"));
    /// let mut plan = Plan::new("Add a page");
    /// plan.actions.push(create);
    /// let text = Validator::new().with_schema(Schema::named("coding")?).print(&plan)?;
    /// assert!(text.contains("````\n```sh"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the plan is not valid, or has a value that the format cannot hold.
    pub fn print(&self, plan: &Plan) -> Result<String, PrintError> {
        let text = self.formats.reader().print(plan);
        // Hazards are allowed here, because whoever checks or applies the text decides on them.
        let read = self.check(Request::new(&text).allow_hazards()).into_plan()?;
        let (meant, read) = (plan.without_parse_details(), read.without_parse_details());
        match (1..).zip(&meant.actions).find(|&(number, action)| read.actions.get(number - 1) != Some(action))
        {
            Some((number, _)) => Err(PrintError::Altered(format!("action {number}"))),
            None if meant != read => Err(PrintError::Altered("the text outside the actions".to_owned())),
            None => Ok(text),
        }
    }
}
