//! Loops that use every core, and one thread in a browser.

#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;
use wgpu::WasmNotSend;

/// Below about this many simple items, waking other threads costs more than they save.
#[cfg(not(target_family = "wasm"))]
const WORTH_A_THREAD: usize = 16_384;

/// Calls `work` with the index and the contents of each chunk of `size` items.
pub fn for_each_chunk<T: Send>(items: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    #[cfg(not(target_family = "wasm"))]
    if items.len() > WORTH_A_THREAD {
        let chunks = items.par_chunks_mut(size).with_min_len(WORTH_A_THREAD.div_ceil(size));
        return chunks.enumerate().for_each(|(index, chunk)| work(index, chunk));
    }
    items.chunks_mut(size).enumerate().for_each(|(index, chunk)| work(index, chunk));
}

/// Calls `work` on each of `jobs`, which together hold this many simple `items`.
pub fn for_each<T: Send>(jobs: &mut [T], items: usize, work: impl Fn(&mut T) + Send + Sync) {
    #[cfg(not(target_family = "wasm"))]
    if items > WORTH_A_THREAD {
        return jobs.par_iter_mut().for_each(work);
    }
    #[cfg(target_family = "wasm")]
    let _ = items;
    jobs.iter_mut().for_each(work);
}

/// Runs two jobs that use `device` at once. OpenGL's stay on this thread, as a host's own context may be bound to it.
pub fn both<A: WasmNotSend, B: WasmNotSend>(
    device: &wgpu::Device,
    first: impl FnOnce() -> A + WasmNotSend,
    second: impl FnOnce() -> B + WasmNotSend,
) -> (A, B) {
    #[cfg(not(target_family = "wasm"))]
    if device.adapter_info().backend != wgpu::Backend::Gl {
        return rayon::join(first, second);
    }
    #[cfg(target_family = "wasm")]
    let _ = device;
    (first(), second())
}

/// How many threads share a loop.
pub fn threads() -> usize {
    #[cfg(not(target_family = "wasm"))]
    return rayon::current_num_threads();
    #[cfg(target_family = "wasm")]
    1
}

/// Runs `work` so that the loops inside it start at once, without each waking the thread pool.
pub fn together<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    #[cfg(not(target_family = "wasm"))]
    return rayon::scope(|_| work());
    #[cfg(target_family = "wasm")]
    work()
}
