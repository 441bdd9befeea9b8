//! Skills as records that can be indexed again.

use skillfind_index_schema::Record;

use super::{Page, View};
use crate::Result;
use crate::index::Row;
use crate::skill::Flag;

impl View<'_> {
    /// Each skill and copy as a record that can be indexed again.
    pub fn export(&self) -> impl Iterator<Item = Result<Record>> {
        self.copies().map(|copy| self.record(copy))
    }

    /// One page of [`View::export`], and whether there is a further one.
    pub fn records(&self, page: Page) -> Result<(Vec<Record>, bool)> {
        let (records, more) = page.cut(self.copies(), |copy| self.record(copy));
        Ok((records.into_iter().collect::<Result<_>>()?, more))
    }

    fn copies(&self) -> impl Iterator<Item = (Row<'_>, String)> {
        self.docs()
            .map(|doc| self.index().row(doc))
            .flat_map(|row| row.locations().into_iter().map(move |copy| (row, copy.id)))
    }

    /// Settings do not travel with a record, so what they close is written into its flags.
    fn record(&self, (row, id): (Row<'_>, String)) -> Result<Record> {
        let entry = self.index().find_id(&id).ok_or_else(|| self.index().damaged("an id is missing"))?;
        let mut record = self.index().record(entry.frame)?;
        for (flag, is_open) in
            [(Flag::UserInvocable, row.user_invocable()), (Flag::DisableModelInvocation, row.model_invocable())]
        {
            if !is_open || row.is_disabled() {
                flag.close(&mut record.frontmatter);
            }
        }
        Ok(Record { id, ..record })
    }
}
