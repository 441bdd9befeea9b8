//! Skills as records that can be indexed again.

use skillfind_index_schema::Record;

use super::{Page, View};
use crate::Result;
use crate::index::Doc;
use crate::skill::Flag;

impl View<'_> {
    /// Each skill and copy as a record that can be indexed again.
    pub fn export(&self) -> impl Iterator<Item = Result<Record>> {
        self.ids().map(|id| self.record(id))
    }

    /// One page of [`View::export`], and whether there is a further one.
    pub fn records(&self, page: Page) -> Result<(Vec<Record>, bool)> {
        let (records, more) = page.cut(self.ids(), |id| self.record(id));
        Ok((records.into_iter().collect::<Result<_>>()?, more))
    }

    fn ids(&self) -> impl Iterator<Item = String> {
        self.docs().map(|doc| self.index().row(doc)).flat_map(|row| {
            let copies = row.details().locations.into_iter().skip(1).map(|location| location.id);
            std::iter::once(row.id().to_owned()).chain(copies)
        })
    }

    /// Settings do not travel with a record, so what they close is written into its flags.
    fn record(&self, id: String) -> Result<Record> {
        let entry = self.index().find_id(&id).ok_or_else(|| self.index().damaged("an id is missing"))?;
        let (row, mut record) = (self.index().row(entry.doc as Doc), self.index().record(entry.frame)?);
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
