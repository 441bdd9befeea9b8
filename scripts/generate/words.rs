//! Made-up text with the statistics of public skills: names of about 3 words, descriptions of about
//! 30, bodies of about 1,000 with a long tail, Zipf's law, and words that recur within a skill.

use fastrand::Rng;

const FILLERS: [&str; 12] = ["the", "the", "and", "to", "a", "of", "for", "in", "with", "when", "is", "or"];
const ENDINGS: [&str; 8] = ["", "", "", "", "", "s", "ing", "ed"];

pub struct Skill {
    pub name: String,
    pub description: String,
    pub body: String,
    pub category: String,
    /// Queries that a person looking for it might type.
    pub keywords: String,
    pub request: String,
}

struct Writer {
    rng: Rng,
    /// The ranks of the words used so far, as often as each was used.
    used: Vec<u64>,
}

impl Skill {
    /// The same skill for the same number, always.
    pub fn new(number: u64) -> Self {
        let mut writer = Writer { rng: Rng::with_seed(number.wrapping_mul(0x9e37_79b9_7f4a_7c15)), used: Vec::new() };
        let name = (0..writer.rng.usize(2..5)).map(|_| spell(writer.word(0.0))).collect::<Vec<_>>().join("-");
        let length = writer.length(33.0, 0.6);
        let description = writer.sentence(length, 0.25, 0.3);
        let mut pick = || spell(writer.used[writer.rng.usize(..writer.used.len().min(12))]);
        let keywords = [pick(), pick(), pick()].join(" ");
        let request = writer.sentence(23, 0.5, 0.4);

        let mut body = format!("# {name}\n");
        for sentence in 0..writer.length(620.0, 1.0).min(40_000) / 12 {
            body += &if sentence % 5 == 4 {
                format!("\n\n## {}\n\n", writer.sentence(3, 0.6, 0.1))
            } else {
                writer.sentence(14, 0.5, 0.25) + ". "
            };
        }
        Self { name, description, body, category: spell(writer.rng.u64(..30).pow(2) / 30), keywords, request }
    }
}

impl Writer {
    /// A log-normal length.
    fn length(&mut self, median: f64, spread: f64) -> usize {
        let normal = (0..12).map(|_| self.rng.f64()).sum::<f64>() - 6.0;
        (median * (normal * spread).exp()) as usize + 4
    }

    /// A word's rank: one of this skill's own again, or one drawn from the language.
    fn word(&mut self, recurrence: f64) -> u64 {
        let rng = &mut self.rng;
        let rank = match rng.f64() {
            chance if chance < recurrence => self.used[rng.usize(..self.used.len())],
            // The commonest 3,000 fall off as 1/rank, and the rest more steeply, without end.
            _ if rng.f64() < 0.8 => (20.0 * 151f64.powf(rng.f64()) - 20.0) as u64,
            _ => (3000.0 * (1.0 - rng.f64()).powf(-1.0 / 0.7)).min(1e15) as u64,
        };
        self.used.push(rank);
        rank
    }

    fn sentence(&mut self, words: usize, recurrence: f64, fillers: f64) -> String {
        let mut word = |_| {
            if self.rng.f64() < fillers {
                return FILLERS[self.rng.usize(..FILLERS.len())].to_owned();
            }
            spell(self.word(recurrence)) + ENDINGS[self.rng.usize(..ENDINGS.len())]
        };
        (0..words).map(&mut word).collect::<Vec<_>>().join(" ")
    }
}

/// A word that can be said, and that no other rank has. Rarer words are longer.
fn spell(rank: u64) -> String {
    const ONSETS: [&str; 23] = [
        "b", "c", "d", "f", "g", "h", "j", "k", "l", "m", "n", "p", "r", "s", "t", "v", "w", "br", "ch", "pl", "st",
        "tr", "qu",
    ];
    let (mut word, mut rest) = (String::new(), rank + 115);
    while rest > 0 {
        word.extend([ONSETS[(rest % 23) as usize], ["a", "e", "i", "o", "u"][(rest / 23 % 5) as usize]]);
        rest /= 115;
    }
    word + ["k", "m", "p", "t", "x", "nd", "rt"][(rank % 7) as usize]
}
