//! Stores each doc's meaning under its nearest topic, so that a search need read only a few topics.

use std::cmp::Reverse;

use skillfind_index_schema::JaggedBuilder;
use skillfind_index_schema::derived::section;

use crate::index::Doc;
use crate::meaning::{self, Vector};

/// The sections, by name.
pub(super) fn build(vectors: Vec<Vector>) -> [(&'static str, Vec<u8>); 3] {
    let mut docs_of_topics = vec![Vec::new(); meaning::topics().len()];
    let mut dots = Vec::new();
    for (vector, doc) in vectors.iter().zip(0 as Doc..) {
        vector.dots(meaning::topics().iter(), &mut dots);
        let nearest = dots.drain(..).enumerate().min_by_key(|&(_, dot)| Reverse(dot));
        docs_of_topics[nearest.map_or(0, |(topic, _)| topic)].push(doc);
    }
    let mut topic_docs = JaggedBuilder::default();
    for docs in &docs_of_topics {
        topic_docs.push(docs);
    }
    let (mut by_topic, mut places) = (Vec::with_capacity(size_of_val(&*vectors)), vec![0u32; vectors.len()]);
    for (&doc, place) in topic_docs.lists().items().iter().zip(0..) {
        by_topic.extend_from_slice(bytemuck::bytes_of(&vectors[doc as usize]));
        places[doc as usize] = place;
    }
    [
        (section::VECTORS, by_topic),
        (section::VECTOR_PLACES, bytemuck::cast_slice(&places).to_vec()),
        (section::TOPIC_DOCS, topic_docs.to_bytes()),
    ]
}
