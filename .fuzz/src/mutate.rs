//! Edits of whole words and lines. Edits of bytes alone seldom leave an input that gets past the parser.

/// Changes the first `size` bytes of `data`, and gives their new number.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if size == 0 || random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    let (text, by_lines) = (&data[..size], random.bool());
    let mut pieces: Vec<&[u8]> = match by_lines {
        true => text.split_inclusive(|&byte| byte == b'\n').collect(),
        false => text.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)).collect(),
    };
    let place = random.usize(..pieces.len());
    let alike = Vec::from_iter(pieces.iter().copied().filter(|it| by_lines || class(it[0]) == class(pieces[place][0])));
    let other = alike[random.usize(..alike.len())];
    match random.u8(..if by_lines { 3 } else { 8 }) {
        0 => _ = pieces.remove(place),
        1 => pieces.insert(place, other),
        _ => pieces[place] = other,
    }
    let changed = pieces.concat();
    let size = changed.len().min(most);
    data[..size].copy_from_slice(&changed[..size]);
    size
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Tells numbers, names, blanks and punctuation apart.
fn class(first: u8) -> [bool; 3] {
    [first.is_ascii_digit(), is_in_word(first), first.is_ascii_whitespace()]
}
