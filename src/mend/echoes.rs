//! Takes the server's notes to the model out of a reply. A small model reads them back to the person.
//!
//! A sentence is dropped from where it repeats a note: a long run of its words, or the whole of its opening clause.
//! A reply ends where it starts to write a page of its own, in the tags that the real one stands in, or under one of its tables' headings.

use std::collections::BTreeSet;

/// Fewer words in a row may be the same by chance.
const RUN_WORDS: usize = 6;
const CLAUSE_WORDS: usize = 3;
/// Bytes of notes that a reply is compared with.
const NOTE_BYTES: usize = 16 * 1024;
/// Brackets, quotes and emphasis that may stand before a clause's first word.
const LEAD_BYTES: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// In lower case, and without the marks around them.
    sentences: BTreeSet<String>,
    /// Each with its angle brackets.
    tags: Vec<String>,
    /// Each with its line's end.
    headings: Vec<String>,
    bytes: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Words,
    Unknown,
    Echo,
    MadeUpPage,
    MadeUpTable,
}

impl Notes {
    pub(crate) fn add(&mut self, note: &str) {
        for sentence in note.lines().flat_map(|line| line.split(". ")) {
            let sentence =
                sentence.trim_start_matches(['-', '(', ' ']).trim_end_matches(['.', '?', ')', ' ']);
            let is_kept = sentence.contains(' ') && self.bytes + sentence.len() <= NOTE_BYTES;
            if is_kept && self.sentences.insert(sentence.to_ascii_lowercase()) {
                self.bytes += sentence.len();
            }
        }
    }

    pub(crate) fn add_tag(&mut self, name: &str) {
        self.tags.extend([format!("<{name}>"), format!("</{name}>")]);
    }

    pub(crate) fn add_heading(&mut self, line: &str) {
        self.headings.push(format!("{line}\n"));
    }

    /// `text` starts at a word. In the middle of a clause, it is compared only with the starts of sentences.
    fn judge(&self, text: &str, opens_clause: bool, is_over: bool) -> Verdict {
        let judge = |sentence: &String| {
            let inner = sentence.match_indices(' ').filter(|_| opens_clause);
            let inner = inner.filter_map(|(at, _)| sentence.get(at + 1..));
            let verdicts = inner.map(|note| compare(text, note, false, is_over));
            verdicts.fold(compare(text, sentence, true, is_over), Verdict::max)
        };
        self.sentences.iter().map(judge).max().unwrap_or(Verdict::Words)
    }
}

/// `note` is a sentence, or without `is_whole` the end of one.
fn compare(text: &str, note: &str, is_whole: bool, is_over: bool) -> Verdict {
    let (text, note) = (text.as_bytes(), note.as_bytes());
    let same = text.iter().zip(note).take_while(|(a, b)| a.to_ascii_lowercase() == **b).count();
    let mut words = 0;
    for at in 1..=same {
        let (ours, theirs) = (note.get(at), text.get(at).or(is_over.then_some(&b'\n')));
        let is_break = |byte: &u8| b" ,:;.!?)\n".contains(byte);
        if !ours.is_none_or(is_break) || !theirs.is_some_and(|byte| is_break(byte) || *byte == b'*') {
            continue;
        }
        words += usize::from(note.get(at - 1).is_some_and(|byte| !is_break(byte)));
        let ends_clause = match (ours, theirs) {
            (Some(b':'), Some(b':')) => words >= 2,
            (None, Some(end)) => words >= CLAUSE_WORDS && *end != b' ' || note.ends_with(b":"),
            (Some(b','), Some(end)) => words > CLAUSE_WORDS || words == CLAUSE_WORDS && b".!\n".contains(end),
            _ => false,
        };
        if words >= RUN_WORDS || is_whole && ends_clause {
            return Verdict::Echo;
        }
    }
    if same == text.len() && !is_over { Verdict::Unknown } else { Verdict::Words }
}

/// Where in the reply the next character stands.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Sentence,
    Clause,
    Gap,
    Word,
    Echo,
    /// After a mark that ends the echo if a space follows.
    EchoEnding,
    AfterEcho,
    MadeUpPage,
}

#[derive(Debug, Default)]
pub(crate) struct Echoes {
    notes: Notes,
    held: String,
    place: Place,
    pub found: bool,
    pub found_table: bool,
}

impl Echoes {
    pub(crate) fn of(notes: Notes) -> Self {
        Self { notes, ..Self::default() }
    }

    /// Gives the words that can be shown now. With `is_over`, no more will follow.
    pub(crate) fn push(&mut self, more: &str, is_over: bool) -> String {
        let text = std::mem::take(&mut self.held) + more;
        let (mut shown, mut rest) = (String::new(), text.as_str());
        while let Some(c) = rest.chars().next() {
            let mut length = c.len_utf8();
            match self.place {
                Place::Echo | Place::EchoEnding => {
                    self.place = match c {
                        '\n' => Place::AfterEcho,
                        ' ' if self.place == Place::EchoEnding => Place::AfterEcho,
                        ')' | '"' | '*' => self.place,
                        '.' | '!' | '?' => Place::EchoEnding,
                        _ => Place::Echo,
                    }
                }
                Place::AfterEcho if c.is_whitespace() => {}
                Place::MadeUpPage => {}
                _ => match self.read(rest, is_over) {
                    (Verdict::Unknown, _) => break,
                    (Verdict::MadeUpPage, _) => (self.place, self.found) = (Place::MadeUpPage, true),
                    (Verdict::MadeUpTable, _) => (self.place, self.found_table) = (Place::MadeUpPage, true),
                    (Verdict::Echo, _) => {
                        // The start of its sentence has been shown.
                        shown.extend((!self.opens_sentence()).then_some("… "));
                        (self.place, self.found) = (Place::Echo, true);
                    }
                    (Verdict::Words, Some(tag)) => {
                        shown.push_str(tag.trim_matches(['<', '/', '>']));
                        (length, self.place) = (tag.len(), Place::Word);
                    }
                    (Verdict::Words, None) => {
                        shown.push(c);
                        self.place = self.after(c);
                    }
                },
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.held = rest.to_owned();
        shown
    }

    fn opens_sentence(&self) -> bool {
        matches!(self.place, Place::Sentence | Place::AfterEcho)
    }

    fn after(&self, c: char) -> Place {
        match c {
            '.' | '!' | '?' | '\n' | '。' => Place::Sentence,
            ',' | ':' | ';' | '"' | '(' => Place::Clause,
            c if c.is_alphanumeric() => Place::Word,
            _ if self.place == Place::Word => Place::Gap,
            _ if self.place == Place::AfterEcho => Place::Sentence,
            _ => self.place,
        }
    }

    /// Also gives the tag that `text` starts with, which in the middle of a sentence stands for its name.
    fn read<'a>(&self, text: &'a str, is_over: bool) -> (Verdict, Option<&'a str>) {
        if text.starts_with('|') && self.opens_sentence() {
            let mut headings = self.notes.headings.iter();
            if headings.clone().any(|line| text.starts_with(line)) {
                return (Verdict::MadeUpTable, None);
            }
            if !is_over && headings.any(|line| line.starts_with(text)) {
                return (Verdict::Unknown, None);
            }
        }
        if text.starts_with('<') {
            if let Some(tag) = self.notes.tags.iter().find(|tag| text.starts_with(*tag)) {
                let verdict = match text.as_bytes().get(tag.len()) {
                    None if !is_over => Verdict::Unknown,
                    Some(b'\n') if !tag.starts_with("</") => Verdict::MadeUpPage,
                    _ if self.opens_sentence() => Verdict::Echo,
                    _ => Verdict::Words,
                };
                return (verdict, text.get(..tag.len()));
            }
            if !is_over && self.notes.tags.iter().any(|tag| tag.starts_with(text)) {
                return (Verdict::Unknown, None);
            }
        }
        let opens_clause = self.opens_sentence() || self.place == Place::Clause;
        let is_lead = |byte: &u8| opens_clause && b"(\"*_-> ".contains(byte) && !text.starts_with(' ');
        let lead = text.bytes().take(LEAD_BYTES).take_while(is_lead).count();
        let verdict = match text.get(lead..).map(|word| (word, word.chars().next())) {
            Some((_, None)) if !is_over => Verdict::Unknown,
            Some((word, Some(c)))
                if c.is_ascii_alphabetic() && opens_clause
                    || c.is_ascii_uppercase() && self.place == Place::Gap =>
            {
                self.notes.judge(word, opens_clause, is_over)
            }
            _ => Verdict::Words,
        };
        (verdict, None)
    }
}
