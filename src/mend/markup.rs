//! Reads markup piece by piece, for as long as it is nothing but calls: JSON, fences and tags.

use super::envelope::{self, Opening, WrittenCall};
use serde_json::{Map, Value};

/// No tag, fence line or opening of a call is longer.
const PIECE_BYTES: usize = 160;
const PARAMETER_END: &str = "</parameter>";

/// Whether a name stands for a tool on offer.
pub(crate) type Offered<'a> = &'a dyn Fn(&str) -> bool;

/// What the words before some markup leave open.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Place {
    pub mid_line: bool,
    pub mid_sentence: bool,
    /// A block of code is being shown, in which nothing is a call.
    pub in_code: bool,
}

#[derive(Debug, Default)]
pub(super) struct Markup {
    /// How many of its bytes have been read.
    pub read: usize,
    place: Place,
    /// It has a tagged call that follows a whole sentence and ends its line, and so is no quotation.
    stands_apart: bool,
    /// Words have followed such a call. They were written without its result, so they are dropped.
    runs_on: bool,
    calls: Vec<WrittenCall>,
    open: Option<Open>,
    named: Option<Named>,
    /// A tag has said that calls follow, so one to an unknown tool is a call too, for the gate to explain.
    announced: bool,
    fenced: bool,
    listed: bool,
}

/// A tool that a tag has named, with the parameters given in tags since.
#[derive(Debug)]
struct Named {
    name: String,
    parameters: Map<String, Value>,
    /// The tag is only the tool's name. With no arguments, `<filter>` is more likely SVG than a call.
    needs_arguments: bool,
}

/// A value that is being read, from this byte on.
#[derive(Debug)]
enum Open {
    Json { from: usize, scan: JsonScan, vetted: bool },
    Parameter { from: usize, key: String },
}

#[derive(Debug, Default)]
pub(super) struct JsonScan {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

pub(super) enum Progress {
    Read,
    NeedsMore,
    /// The bytes read so far are words.
    NotACall,
}

impl Markup {
    pub(super) fn new(place: Place) -> Self {
        Self { place, ..Self::default() }
    }

    /// Reads one more piece of `text`, which starts where the markup does.
    pub(super) fn step(&mut self, text: &str, offered: Offered) -> Progress {
        if self.runs_on {
            return Progress::NeedsMore;
        }
        match self.piece(text, offered) {
            Progress::NotACall if self.stands_apart => {
                self.runs_on = true;
                Progress::NeedsMore
            }
            progress => progress,
        }
    }

    fn piece(&mut self, text: &str, offered: Offered) -> Progress {
        if let Some(open) = self.open.take() {
            return self.value(open, text, offered);
        }
        let rest = text.get(self.read..).unwrap_or_default();
        let head = rest.get(..rest.floor_char_boundary(PIECE_BYTES)).unwrap_or_default();
        let unfinished = if rest.len() < PIECE_BYTES { Progress::NeedsMore } else { Progress::NotACall };
        let Some(first) = head.chars().next() else { return Progress::NeedsMore };
        let progress = match first {
            '<' | '[' => self.bracket(head, offered),
            '`' => self.fence(head),
            '{' => {
                let vetted = self.named.is_some();
                self.open = Some(Open::Json { from: self.read, scan: JsonScan::default(), vetted });
                Progress::Read
            }
            ']' if std::mem::take(&mut self.listed) => self.skip(1),
            ',' | ';' if !self.calls.is_empty() => self.skip(1),
            '}' if self.announced && !self.calls.is_empty() => self.skip(1),
            c if c.is_whitespace() => {
                let is_tagged_call = self.announced && !self.fenced && !self.calls.is_empty();
                self.stands_apart |=
                    c == '\n' && is_tagged_call && !self.place.mid_sentence && self.is_closed(text);
                self.skip(c.len_utf8())
            }
            // As in `[TOOL_CALLS]find[ARGS]{…}`.
            c if is_name(c) && self.announced && self.named.is_none() => {
                match head.split_once(|c| !is_name(c) && !".:".contains(c)) {
                    Some((name, _)) if offered(name) => {
                        self.name(name, false);
                        self.skip(name.len())
                    }
                    Some(_) => Progress::NotACall,
                    None => Progress::NeedsMore,
                }
            }
            _ => Progress::NotACall,
        };
        if let Progress::NeedsMore = progress { unfinished } else { progress }
    }

    fn is_closed(&self, text: &str) -> bool {
        text.get(..self.read).is_some_and(|read| read.ends_with('>'))
    }

    fn skip(&mut self, bytes: usize) -> Progress {
        self.read += bytes;
        Progress::Read
    }

    fn bracket(&mut self, head: &str, offered: Offered) -> Progress {
        let (angled, after) = (head.starts_with('<'), head.get(1..).unwrap_or_default());
        let in_tag = |c: char| match angled {
            true => c.is_alphanumeric() || " _-.:=/|\"'▁｜".contains(c),
            false => c.is_ascii_uppercase() || "_/".contains(c),
        };
        let starts_a_tag = |c: char| c.is_alphabetic() || "|｜".contains(c) || c == '/' && self.read > 0;
        if angled && after.starts_with(|c| !starts_a_tag(c)) {
            return Progress::NotACall;
        }
        match after.find(|c| !in_tag(c)).and_then(|end| after.split_at_checked(end)) {
            None => Progress::NeedsMore,
            Some(("", _)) if !angled && !std::mem::replace(&mut self.listed, true) => self.skip(1),
            Some((tag, rest)) if !tag.is_empty() && rest.starts_with(if angled { '>' } else { ']' }) => {
                self.read += tag.len() + 2;
                self.tag(tag, offered);
                Progress::Read
            }
            Some(_) => Progress::NotACall,
        }
    }

    fn fence(&mut self, head: &str) -> Progress {
        let label = head.trim_start_matches('`');
        let ticks = head.len() - label.len();
        let Some(end) = label.find(|c| ticks < 3 || !is_name(c)) else { return Progress::NeedsMore };
        // Backticks inside a sentence quote what they hold.
        if self.place.in_code || ticks < 3 && !self.fenced && (self.place.mid_line || self.read > 0) {
            self.read += if self.read == 0 { ticks } else { 0 };
            return Progress::NotACall;
        }
        self.fenced = !self.fenced;
        self.skip(if self.fenced { ticks + end } else { ticks })
    }

    /// Takes what is between a tag's brackets. Models mismatch their tags, so none has to be closed.
    fn tag(&mut self, tag: &str, offered: Offered) {
        if tag.starts_with('/') {
            return self.close_named();
        }
        let kind = tag.split([' ', '=']).next().unwrap_or_default();
        match (kind, tag.split_once('=').map(|(_, value)| value.trim_matches([' ', '"', '\'', '/']))) {
            ("parameter", Some(key)) if self.named.is_some() => {
                self.open = Some(Open::Parameter { from: self.read, key: key.to_owned() });
            }
            ("function" | "invoke" | "tool" | "tool_call", Some(name)) if self.announced || offered(name) => {
                self.name(name, false)
            }
            _ if announces(kind) => self.announced = true,
            (name, None) if self.named.is_none() && offered(name) => self.name(name, true),
            _ => {}
        }
    }

    fn name(&mut self, name: &str, needs_arguments: bool) {
        self.close_named();
        self.named = Some(Named { name: name.to_owned(), parameters: Map::new(), needs_arguments });
    }

    fn close_named(&mut self) {
        if let Some(Named { name, parameters, needs_arguments }) = self.named.take()
            && !(needs_arguments && parameters.is_empty())
        {
            self.calls.push(WrittenCall { name, arguments: Value::from(parameters).to_string() });
        }
    }

    fn value(&mut self, mut open: Open, text: &str, offered: Offered) -> Progress {
        match &mut open {
            Open::Parameter { from, key } => {
                let unread =
                    text.floor_char_boundary(self.read.saturating_sub(PARAMETER_END.len())).max(*from);
                if let Some(at) = text.get(unread..).and_then(|rest| rest.find(PARAMETER_END)) {
                    let given = text.get(*from..unread + at).unwrap_or_default().trim_matches('\n');
                    self.named.as_mut().map(|named| named.parameters.insert(key.clone(), given.into()));
                    self.read = unread + at;
                    return self.skip(PARAMETER_END.len());
                }
                self.read = text.len();
            }
            Open::Json { from, scan, vetted } => {
                if !*vetted {
                    let head = text.get(*from..text.floor_char_boundary(*from + PIECE_BYTES));
                    *vetted = match envelope::opening(head.unwrap_or_default()) {
                        None if text.len() < *from + PIECE_BYTES => false,
                        Some(Opening::Possible) => true,
                        Some(Opening::Named(name)) if self.announced || offered(name) => true,
                        _ => {
                            self.read = *from + 1;
                            return Progress::NotACall;
                        }
                    };
                }
                let unread = text.as_bytes().get(self.read..).filter(|_| *vetted).unwrap_or_default();
                if let Some(at) = unread.iter().position(|byte| scan.ends_at(*byte)) {
                    self.read += at + 1;
                    let is_call = self.json(text.get(*from..self.read).unwrap_or_default(), offered);
                    return if is_call { Progress::Read } else { Progress::NotACall };
                }
                self.read += unread.len();
            }
        }
        self.open = Some(open);
        Progress::NeedsMore
    }

    /// Takes an object, whole or broken. Returns whether it is a call or a call's arguments.
    fn json(&mut self, json: &str, offered: Offered) -> bool {
        let as_written = |name: &str| vec![WrittenCall { name: name.to_owned(), arguments: json.to_owned() }];
        let is_broken = || serde_json::from_str::<serde::de::IgnoredAny>(json).is_err();
        let calls = match self.named.take() {
            Some(named) => Some(as_written(&named.name)),
            None => envelope::calls(json).or_else(|| match envelope::opening(json)? {
                // The gate tells the model what is wrong with it.
                Opening::Named(name) if is_broken() => Some(as_written(name)),
                _ => None,
            }),
        };
        let calls = calls.filter(|calls| self.announced || calls.iter().all(|call| offered(&call.name)));
        calls.map(|calls| self.calls.extend(calls)).is_some()
    }

    /// `text` ends here. Gives its calls, unless it is words. A call that broke off before its name gives none.
    pub(super) fn finish(mut self, text: &str, offered: Offered) -> Option<Vec<WrittenCall>> {
        let rest = text.get(self.read..).unwrap_or_default();
        match self.open.take() {
            _ if self.runs_on => {}
            Some(Open::Json { from, scan, .. }) => {
                let json = text.get(from..)?;
                // A model often leaves out the last brace, after arguments that are whole.
                let lacks_a_brace = |(_, tail): &(&str, &str)| {
                    scan.depth == 1 && tail.trim_start().chars().next().is_none_or(|c| "<`".contains(c))
                };
                let closed =
                    json.rsplit_once('}').filter(|split| self.named.is_none() && lacks_a_brace(split));
                let closed = closed.map(|(head, _)| format!("{head}}}}}"));
                if !self.json(closed.as_deref().unwrap_or(json), offered) && !self.announced {
                    return None;
                }
            }
            Some(Open::Parameter { .. }) => {
                self.calls.push(WrittenCall { name: self.named.take()?.name, arguments: text.to_owned() });
            }
            None if rest.chars().all(|c| c == '`') && (self.fenced || rest.len() != 1) => {}
            None if rest.starts_with('<') => {}
            None if self.stands_apart => {}
            None => return None,
        }
        self.close_named();
        let broke_off = self.announced && !self.place.mid_line && !text.starts_with('`');
        (broke_off || !self.calls.is_empty()).then_some(self.calls)
    }
}

impl JsonScan {
    pub(super) fn ends_at(&mut self, byte: u8) -> bool {
        match (self.in_string, byte) {
            _ if std::mem::take(&mut self.escaped) => {}
            (true, b'\\') => self.escaped = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'{' | b'[') => self.depth += 1,
            (false, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth == 0
    }
}

fn announces(tag: &str) -> bool {
    let letters = tag.to_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    ["tool", "tools", "tooluse", "function", "functions", "pythontag"].contains(&letters.as_str())
        || ["toolcall", "functioncall"].iter().any(|word| letters.contains(word))
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}
