//! Which characters of a name, as it is written, a typed key stands for.

use super::letters::PlainName;
use super::names::{folded_key, is_kept, starts_word};

/// How a name spells a key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    /// All in a row, from the start of a word.
    Run,
    /// With the first letters of its words.
    Initials,
    /// In order, as far as it goes.
    Scattered,
}

impl Spelling {
    /// The characters of `name` that spell `key`, counted from `first`.
    #[inline]
    pub(crate) fn positions(self, name: &str, first: u32, key: &str) -> Vec<u32> {
        if key.is_empty() || self == Self::Run && key.is_ascii() && name.starts_with(key) {
            return (first..first + key.len() as u32).collect();
        }
        let Some(plain) = PlainName::new(name.as_bytes()).filter(|_| self != Self::Initials) else {
            return self.scan(name, first, key);
        };
        let mut positions = Vec::with_capacity(key.len());
        if self == Self::Scattered {
            positions.extend(plain.places_in_order(key.as_bytes()).map(|place| first + place));
        } else {
            for place in plain.places_of(key.as_bytes()[0]) {
                let (at, c) = (place as usize, char::from(name.as_bytes()[place as usize]));
                if starts_word(name, at, c) && run(&name[at..], first + place, key, &mut positions) {
                    break;
                }
            }
        }
        positions
    }

    /// Like [`Spelling::positions`], for any name, a character at a time.
    fn scan(self, name: &str, first: u32, key: &str) -> Vec<u32> {
        let (mut positions, mut rest) = (Vec::with_capacity(key.len()), key);
        for ((at, c), position) in name.char_indices().zip(first..) {
            let Step::Matches(after) = Step::of(c, rest) else { continue };
            if self != Self::Scattered && !starts_word(name, at, c) {
                continue;
            }
            let is_spelt = if self == Self::Run {
                run(&name[at..], position, key, &mut positions)
            } else {
                positions.push(position);
                rest = after;
                rest.is_empty()
            };
            if is_spelt {
                break;
            }
        }
        positions
    }
}

/// Whether `name` starts with `key`, in which case `positions` are the characters that spell it.
#[inline]
fn run(name: &str, first: u32, mut key: &str, positions: &mut Vec<u32>) -> bool {
    for (c, position) in name.chars().zip(first..) {
        match Step::of(c, key) {
            Step::Separator => continue,
            Step::Differs => break,
            Step::Matches(rest) => key = rest,
        }
        positions.push(position);
        if key.is_empty() {
            return true;
        }
    }
    positions.clear();
    false
}

/// What one character of a name does to the start of a key.
enum Step<'k> {
    Separator,
    Differs,
    /// With what is left of the key.
    Matches(&'k str),
}

impl<'k> Step<'k> {
    #[inline(always)]
    fn of(c: char, key: &'k str) -> Self {
        if !c.is_ascii() {
            Self::of_folded(&folded_key(c), key)
        } else if key.as_bytes().first() == Some(&(c as u8).to_ascii_lowercase()) {
            Self::Matches(&key[1..])
        } else if is_kept(c) {
            Self::Differs
        } else {
            Self::Separator
        }
    }

    /// One character may stand for several, and the key may end among them.
    fn of_folded(own: &str, key: &'k str) -> Self {
        match key.strip_prefix(own) {
            _ if own.is_empty() => Self::Separator,
            Some(rest) => Self::Matches(rest),
            None if own.starts_with(key) => Self::Matches(""),
            None => Self::Differs,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_the_scan() {
        let mut rng = fastrand::Rng::with_seed(17);
        for _ in 0..3000 {
            let letters = &['a', 'b', 'B', 'c', '1', '+', '-', 'é'][..rng.usize(2..=8)];
            let name: String = (0..rng.usize(..60)).map(|_| rng.choice(letters).unwrap()).collect();
            let typed = if rng.bool() { name.clone() } else { (0..9).map(|_| rng.choice(letters).unwrap()).collect() };
            let key: String = crate::text::name_key(&typed).chars().take(rng.usize(1..9)).collect();
            for spelling in [Spelling::Run, Spelling::Scattered] {
                assert_eq!(spelling.positions(&name, 2, &key), spelling.scan(&name, 2, &key), "{key} in {name}");
            }
        }
    }

    #[test]
    fn positions_count_the_characters_as_they_are_written() {
        assert_eq!(Spelling::Run.positions("re-Résumé Straße", 0, "resumes"), [3, 4, 5, 6, 7, 8, 10]);
        assert_eq!(Spelling::Run.positions("Straße", 2, "strasse"), [2, 3, 4, 5, 6, 7]);
        assert_eq!(Spelling::Run.positions("scroll-rollBack", 0, "roll"), [7, 8, 9, 10]);
        assert_eq!(Spelling::Run.positions("caféMenu", 0, "me"), [4, 5]);
        assert_eq!(Spelling::Initials.positions("arm rollBack", 0, "arb"), [0, 4, 8]);
        assert_eq!(Spelling::Scattered.positions("整理-notes", 0, "理nsx"), [1, 3, 7]);
    }
}
