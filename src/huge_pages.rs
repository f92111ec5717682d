//! One submission runs code from about a thousand ordinary pages, which the processor is slow to look up.

const PAGE: usize = 4096;

unsafe extern "C" {
    /// The linker puts these at the start and the end of the program's code.
    static _start: u8;
    static etext: u8;
}

/// Asks Linux to map the code in huge pages. A kernel that cannot refuses, and nothing changes.
pub fn map_code() {
    let start = (&raw const _start).map_addr(|address| address / PAGE * PAGE);
    let length = (&raw const etext).addr().saturating_sub(start.addr());
    // SAFETY: this advice changes how memory is mapped, and never what it holds.
    unsafe { libc::madvise(start.cast_mut().cast(), length, libc::MADV_COLLAPSE) };
}
