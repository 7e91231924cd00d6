//! Text that would take the place of a file in another encoding, or of a binary file.

use super::FileResult;
use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::text::is_among;

/// The extensions of formats that are never plain text.
const BINARY_FORMATS: &str = "7z avif bmp bz2 class dll docx epub exe gif gz ico jar jpeg jpg mov mp3 mp4 npy odp ods odt ogg otf \
    parquet pdf png ppt pptx pyc rar sqlite sqlite3 tar tgz tiff ttf wasm wav webm webp whl woff woff2 xls xlsm xlsx xz zip";

pub(super) fn check(cx: Context, file: &FileResult) -> Option<Diagnostic> {
    const BINARY: &str =
        "a plan can write only text: make this file with a program, or choose the name of a text format";
    const ENCODED: &str = "convert the file to UTF-8 with a command first, or change it with a command";
    let (problem, help) = match file.original.map(|original| original.bytes) {
        Some([0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => ("is UTF-16, and would become UTF-8", ENCODED),
        Some(bytes) if memchr::memchr(0, bytes).is_some() => {
            ("is not UTF-8 text, and would be replaced with text", BINARY)
        }
        Some(_) if file.original_text().is_none() => ("is not UTF-8, and would become UTF-8", ENCODED),
        Some([]) | None if has_binary_name(file) => {
            ("has the name of a binary format, and would hold plain text", BINARY)
        }
        _ => return None,
    };
    Some(cx.fault(Rule::ChangedEncoding, file.first_line(), format!("{} {problem}", file.name())).help(help))
}

fn has_binary_name(file: &FileResult) -> bool {
    // A simple PDF can be written as text, and Git LFS keeps a pointer under a binary file's name.
    let is_valid_as_text = file.text.trim().is_empty()
        || ["%PDF-", "version https://git-lfs"].iter().any(|start| file.text.starts_with(start));
    let extension = file.path.rsplit_once('.').map_or("", |(_, extension)| extension);
    is_among(&extension.to_ascii_lowercase(), BINARY_FORMATS) && !is_valid_as_text
}
