//! Describes this format to the fence engine. A path above a fence plays the role of a heading.

use crate::fences::{BlockRole, FoundHeading, Grammar, Move, Rank, Slot};
use crate::language::Language;
use crate::markdown::fence::Fence;
use crate::readers::chat::{Opener, PathLine};
use crate::source::{Line, Source};

pub(super) struct FileGrammar<'a>(pub(super) &'a Source<'a>);

impl Grammar for FileGrammar<'_> {
    /// After a path, the language of that file. `None` in prose.
    type State = Option<Language>;
    type Heading = Language;

    fn start(&self) -> Self::State {
        None
    }

    fn heading(&self, line: Line) -> Option<FoundHeading<Language>> {
        let source = self.0;
        let PathLine::Path(path) = PathLine::read(source.line(line)) else { return None };
        let fence = Fence::parse(source.line(source.next_non_blank(line)?))?;
        // A path may also be the last line of a command or a directory listing inside a file. The bare fence under such
        // a path closes that inner block, and does not start a file.
        let above = source.above(line);
        let is_in_a_block = source.line(line).starts_with(' ')
            || Fence::parse(above).is_some_and(|opener| !opener.is_bare())
            || above.ends_with('/')
            || matches!(PathLine::read(above), PathLine::Path(_));
        if fence.is_bare() && is_in_a_block {
            return None;
        }
        Some(FoundHeading { heading: Language::of_path(path), rank: Rank::Part, end: line + 1 })
    }

    fn after_heading(&self, _: Self::State, language: Language) -> Move<Self::State> {
        Move::Allowed(Some(language))
    }

    fn after_block(&self, state: Self::State) -> Option<(Slot, Self::State)> {
        let role = if state.is_some() { BlockRole::Whole } else { BlockRole::Example };
        Some((Slot { language: state.unwrap_or(Language::Unknown), role }, None))
    }

    fn allows_opener(&self, state: Self::State, opener: Fence) -> bool {
        state.is_some() || Opener::Fence(opener).is_shell()
    }

    fn after_text(&self, state: Self::State) -> Option<Self::State> {
        state.is_none().then_some(None)
    }

    fn may_end(&self, state: Self::State) -> bool {
        state.is_none()
    }
}
